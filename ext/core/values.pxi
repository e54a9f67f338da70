# One position's value in one call, since a small solve takes less time than Python's part would.

def plain_value(search, bytes packed not None, bint can_draw):
    """The value, a best action, the nodes and the seconds; None if the search does not take it."""
    cdef double started = now()
    cdef Packed position = unpack(packed)
    if not is_searchable(&position) or standing_of(&position)[1]:
        return None
    cdef Team* team = team_of(search)
    cdef Question question
    cdef Range known = Range(-1, 1)
    cdef int action = NO_ACTION, answer
    team.begin(team, INFINITY, ~0ULL)
    while known.lowest < known.highest:
        answer = pose(&question, &position, next_question(&known), &action)
        if answer == UNKNOWN:
            answer = ask_team(team, &question, &action)
        take_answer(&known, answer == YES, can_draw)
    if action == NO_ACTION:  # where the search names no move, all are alike
        action = actions(packed)[0]
    return known.lowest, action, team.nodes, now() - started
