# How a player picks a move. It takes the first that will do, in a random order, so all that will
# do are equally likely.

cdef enum:
    CARELESS_SAMPLE = 8
    NO_SEARCH_PLIES = 2  # a win or a loss in one move takes no search, so no limit hides it
    NOT_FOUND = -1

cdef struct Choice:  # a position's actions, shuffled only as far as they have been read
    Packed position
    u64 stream
    int count
    int shuffled
    int actions[ACTION_COUNT]


cdef inline void start_choice(Choice* choice, const Packed* position, u64 seed) noexcept nogil:
    choice.position, choice.stream, choice.shuffled = position[0], seed, 0
    choice.count = list_legal(position, choice.actions)


cdef int start_choice_among(Choice* choice, bytes packed, list actions) except -1:
    """These keep their order."""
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
    cdef int* rest
    cdef int drawn
    while choice.shuffled <= index:
        rest = choice.actions + choice.shuffled
        drawn = random_below(choice.count - choice.shuffled, &choice.stream)
        rest[0], rest[drawn] = rest[drawn], rest[0]
        choice.shuffled += 1
    return choice.actions[index]


cdef int ask_any(Team* team, const Packed* position, int plies, int* action) except -1 nogil:
    """As `ask`, but the game may be over. The rules alone answer for one ply, with no action."""
    cdef Standing found = standing_of(position)
    if found.is_over:
        return YES if found.winner < 0 and not plies & 1 else NO
    if plies <= 1:
        return YES if not plies or wins_at_once(position) else NO
    return ask(team, position, plies, action)


cdef int next_proven_move(
    Team* team, Choice* choice, int plies, int first, bint must_move
) except -2 nogil:
    """The index of the next action that is proven to win within odd plies, or to survive even ones.

    The limit ends the quest, unless an action is owed and lies in plain sight.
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
    """A win at once, or else the worst of a few moves, as far as the next reply shows.

    Mere chance would be too strong: in FOUR it wins a third of its games against a novice.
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
    """Any move that wins soonest, or else loses latest, as far as `sight` moves show."""
    cdef int plies, answer, found, winning = NO_ACTION
    cdef int safest = 0  # the moves before it lose sooner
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
