# One position's value in one call, since a small solve takes less time than Python's part would.

def plain_value(search, bytes packed not None, bint can_draw):
    """The value, a best action, the nodes and the seconds; None if the search does not take it."""
    cdef double started = now()
    cdef Packed position = unpack(packed)
    if not is_searchable(&position) or standing_of(&position)[1]:
        return None
    cdef Team* team = team_of(search)
    cdef Question question
    cdef int action, answer, value = 1  # the highest that is still possible
    team.begin(team, INFINITY, ~0ULL)
    while value >= 0:
        answer = pose(&question, &position, PLIES_TO_WIN if value else PLIES_TO_DRAW, &action)
        if answer == UNKNOWN:
            answer = ask_team(team, &question, &action)
        if answer == YES:
            break
        value -= 1 if can_draw else 2
    if action == NO_ACTION:  # where the search names no move, all are alike
        action = actions(packed)[0]
    return value, action, team.nodes, now() - started
