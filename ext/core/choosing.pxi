# How the built-in players pick a move. They try the moves in a random order and take the first that
# is good enough, so all such moves are equally likely.

cdef enum:
    CARELESS_SAMPLE = 8  # the moves that the careless player looks through for a blunder
    NO_SEARCH_PLIES = 2  # a win or a loss in one move takes no search, so it is found past a limit
    NOT_FOUND = -1

cdef struct Choice:  # a position's actions, shuffled lazily as they are read
    Packed position
    u64 stream    # the state of the random numbers
    int count
    int shuffled  # this many of the first actions are in their final order
    int actions[ACTION_COUNT]


cdef inline void start_choice(Choice* choice, const Packed* position, u64 seed) noexcept nogil:
    choice.position, choice.stream, choice.shuffled = position[0], seed, 0
    choice.count = list_legal(position, choice.actions)


cdef int start_choice_among(Choice* choice, bytes packed, list actions) except -1:
    """Start a choice among the given actions, which are tried in their given order."""
    cdef u64 legal[ACTION_WORDS]
    choice.position, choice.count, choice.shuffled = unpack(packed), 0, len(actions)
    find_legal(&choice.position, legal)
    for action in actions:
        if choice.count == ACTION_COUNT or not has_action(legal, action):
            raise ValueError("the actions must be legal and distinct")
        choice.actions[choice.count] = action
        choice.count += 1
    return 0


cdef inline int action_at(Choice* choice, int index) noexcept nogil:
    """Return the action at this index, extending the Fisher-Yates shuffle as far as needed."""
    cdef int* rest
    cdef int drawn
    while choice.shuffled <= index:
        rest = choice.actions + choice.shuffled
        drawn = random_below(choice.count - choice.shuffled, &choice.stream)
        rest[0], rest[drawn] = rest[drawn], rest[0]
        choice.shuffled += 1
    return choice.actions[index]


cdef int ask_any(Team* team, const Packed* position, int plies, int* action) except -1 nogil:
    """Like `ask`, but the game may be over.

    A horizon of up to one ply is answered from the rules, and then `action` is not set.
    """
    cdef Standing found = standing_of(position)
    if found.is_over:
        return YES if found.winner < 0 and not plies & 1 else NO
    if plies <= 1:
        return YES if not plies or wins_at_once(position) else NO
    return ask(team, position, plies, action)


cdef int next_proven_move(
    Team* team, Choice* choice, int plies, int first, bint must_move
) except -2 nogil:
    """Return the index of the next action, from `first` on, that is proven to win within odd
    `plies` or to survive even `plies`, or else NOT_FOUND.

    It stops at the limit. If the caller must have a move, wins and losses in one move are still
    checked, since they need no search.
    """
    cdef Packed child
    cdef int index, reply, answer
    for index in range(first, choice.count):
        if not (must_move and plies <= NO_SEARCH_PLIES) and is_spent(team):
            break
        child = packed_after(&choice.position, action_at(choice, index))
        answer = ask_any(team, &child, plies - 1, &reply) if plies else NO
        if answer != YES:
            return index if answer == NO else NOT_FOUND
    return NOT_FOUND


cdef int choose_carelessly(Team* team, Choice* choice) except -1 nogil:
    """Win at once if possible. Otherwise prefer, among a few moves, one that loses at once.

    Random play would be too strong: in FOUR it wins a third of its games against a novice.
    """
    cdef Packed child
    cdef int index, reply
    if wins_at_once(&choice.position):
        return action_at(choice, next_proven_move(team, choice, 1, 0, True))
    for index in range(min(choice.count, <int>CARELESS_SAMPLE)):
        child = packed_after(&choice.position, action_at(choice, index))
        if ask_any(team, &child, 1, &reply) == YES:
            return action_at(choice, index)
    return action_at(choice, 0)


cdef int choose_to_depth(Team* team, Choice* choice, int sight) except -1 nogil:
    """Return a move that wins soonest, or else loses latest, looking `sight` plies ahead."""
    cdef int plies, answer, found, winning = NO_ACTION
    cdef int safest = 0  # the moves before this index are known to lose sooner
    for plies in range(1, sight, 2):
        answer = ask_any(team, &choice.position, plies, &winning)
        found = NOT_FOUND if answer == NO else next_proven_move(team, choice, plies, safest, True)
        if found != NOT_FOUND:
            return action_at(choice, found)
        if answer == YES and not is_spent(team):
            raise_contradiction(&choice.position, "it is won, but none of its moves wins")
        if answer == YES:
            return winning
        found = next_proven_move(team, choice, plies + 1, safest, True)
        if found == NOT_FOUND:
            break
        safest = found
    return action_at(choice, safest)


def write_choices(search, bytes rows not None, int sight, u64 seed, array not None):
    cdef Py_ssize_t row, count = count_rows(rows)
    cdef const Packed* given = first_row(rows)
    cdef short* out = <short*>memory_of(array, 2 * count)
    cdef Team* team = team_of(search)
    cdef Choice choice
    with nogil:
        for row in range(count):
            if row & 0xFF == 0xFF:  # a row without a search never polls
                check_signals()
                team.poll(team.workers)
            start_choice(&choice, given + row, next_random(&seed))
            if not choice.count:
                out[row] = NO_ACTION
            elif sight:
                out[row] = choose_to_depth(team, &choice, sight)
            else:
                out[row] = choose_carelessly(team, &choice)
            if team.cancelled:
                with gil:
                    search.raise_error()
            if row + 1 < count:
                start_limit(team)


def reaching(search, bytes packed not None, list actions not None, int plies, bint only_one):
    cdef Team* team = team_of(search)
    cdef Choice choice
    cdef int index, count = 0
    start_choice_among(&choice, packed, actions)
    with nogil:
        index = next_proven_move(team, &choice, plies, 0, True)
        while index != NOT_FOUND:
            choice.actions[count] = choice.actions[index]
            count += 1
            index = NOT_FOUND if only_one else next_proven_move(
                team, &choice, plies, index + 1, False
            )
    search.raise_error()
    return [action for action in choice.actions[:count]]
