# The driver, which turns a search's yes and no into a value, a distance and a principal variation.
#
# A search answers one question. With odd plies: can the mover win within that many moves? With even
# plies: can the mover survive that many? Each `find_` function here stops at the team's limit,
# keeps what it has proven in a SolveState, and resumes when called again. Answers that contradict
# each other raise an error.

cdef struct SolveState:  # what has been proven about one position, for its player to move
    Packed position
    int lowest                # the bounds on the value: -1 is a loss, 0 a draw and 1 a win
    int highest
    int action  # it achieves `lowest`; while that is a loss, it is the search's best guess
    int distance              # the plies to the end of a won or lost game, or -1 if unknown
    int line_length           # how much of `line` has been found
    short line[LONGEST_GAME]  # the principal variation

cdef object look_up_in_book = None
cdef int most_pieces_in_book = -1
cdef object make_contradiction = None


def set_book(look_up, int most_pieces):
    global look_up_in_book, most_pieces_in_book
    look_up_in_book, most_pieces_in_book = look_up, most_pieces


def set_contradiction(make):
    global make_contradiction
    make_contradiction = make


cdef int raise_contradiction(const Packed* position, const char* finding) except -1 with gil:
    raise make_contradiction(pack(position[0]), finding.decode())


cdef void start_solve(SolveState* known, const Packed* position) noexcept nogil:
    """Start with what the rules alone say: a finished game has its value, and any other is open."""
    cdef Standing found = standing_of(position)
    known.position, known.action, known.line_length = position[0], NO_ACTION, 0
    known.lowest, known.highest, known.distance = -1, 1, -1
    if found.is_over and found.winner < 0:
        known.lowest = known.highest = 0
    elif found.is_over:
        known.highest, known.distance = -1, 0


cdef inline bint lacks_value(const SolveState* known) noexcept nogil:
    return known.lowest < known.highest


cdef inline bint is_decisive(const SolveState* known) noexcept nogil:
    return known.lowest == known.highest != 0


cdef inline int best_action(const SolveState* known) noexcept nogil:
    """Return the best known action. If the search named none, any legal action is as good."""
    return known.action if known.action != NO_ACTION else first_legal(&known.position)


cdef int ask_book(const Packed* position, int plies, int* action) except -1 with gil:
    found = look_up_in_book(pack(position[0]), plies)
    if found is None:
        return UNKNOWN
    action[0] = found[1]
    return YES if found[0] else NO


cdef int ask_children(Team* team, const Packed* position, int plies, int* action) except -1 nogil:
    """Answer for a position that the search cannot take, by asking about each distinct child."""
    cdef int listed[ACTION_COUNT]
    cdef PositionSet children = PositionSet(NULL, NULL, 0, 0)
    cdef Packed child
    cdef int index, reply, answer = YES, count = 0
    try:
        for index in range(list_legal(position, listed)):
            child = packed_after(position, listed[index])
            if add_canonical(&children, &child) == count:
                listed[count] = listed[index]
                count += 1
    finally:
        free_set(&children)
    while count and answer == YES:
        count -= 1  # the last actions come first: where pieces differ in size, they are the largest
        child = packed_after(position, listed[count])
        answer = NO if standing_of(&child).is_over else ask(team, &child, plies - 1, &reply)
    if answer == YES:
        return NO
    action[0] = listed[count]
    return YES if answer == NO else UNKNOWN


cdef int ask(Team* team, const Packed* position, int plies, int* action) except -1 nogil:
    """Can the mover win within odd `plies`, or survive even `plies`?

    The game must not be over. The book is tried first, then the search. The result is YES or NO, or
    UNKNOWN if the limit stopped the search. After YES, `action` proves it, unless `plies` is 0.
    Otherwise it is a guess or NO_ACTION.
    """
    cdef Question question
    cdef int answer = UNKNOWN if plies else YES
    action[0] = NO_ACTION
    if plies and team.uses_book and count_placed(position) <= most_pieces_in_book:
        team.workers.next_poll = 0  # poll soon, since the book takes time but counts no nodes
        answer = ask_book(position, plies, action)
    if answer != UNKNOWN:
        return answer
    if not is_searchable(position):
        return UNKNOWN if is_stopped(team) else ask_children(team, position, plies, action)
    answer = pose_question(&question, position, plies, action)
    if answer != UNKNOWN or is_stopped(team):
        return answer
    answer = team.run(team, search_task, &question, action)
    if IS_CHECKING and (answer == YES or action[0] != NO_ACTION):
        require(is_legal(position, action[0]), "a search names a legal action")
    return answer


cdef inline int next_question(const SolveState* known) noexcept nogil:
    """Return the horizon that asks whether the mover can achieve the upper bound."""
    return PLIES_TO_WIN if known.highest else PLIES_TO_DRAW


cdef inline void take_answer(SolveState* known, int answer, int action) noexcept nogil:
    """Narrow the bounds by the answer to `next_question`."""
    if action != NO_ACTION and (answer == YES or known.lowest < 0):
        known.action = action
    if answer == YES:
        known.lowest = known.highest
    elif answer == NO:
        known.highest -= 1 if CAN_DRAW else 2


cdef int find_value(Team* team, SolveState* known) except -1 nogil:
    cdef int action, answer = NO
    while lacks_value(known) and answer != UNKNOWN:
        answer = ask(team, &known.position, next_question(known), &action)
        take_answer(known, answer, action)
    return 0


cdef int find_distance(Team* team, SolveState* known) except -1 nogil:
    """Iterative deepening: lengthen the horizon until the winner wins within it."""
    cdef bint is_won = known.lowest > 0
    cdef int answer, action, plies = 1 if is_won else 2
    while is_decisive(known) and known.distance < 0:
        if plies > LONGEST_GAME:
            raise_contradiction(
                &known.position, "it has a winner, but no win within the longest game"
            )
        answer = ask(team, &known.position, plies, &action)
        if answer == UNKNOWN:
            break
        if answer == YES and action != NO_ACTION:
            known.action = action
        if answer == is_won:
            known.distance = plies
        plies += 2
    return 0


cdef int find_line(Team* team, SolveState* known) except -1 nogil:
    """Find the distance, and then the principal variation: best play to the end of the game."""
    cdef Packed position = known.position
    cdef int step, left, action, answer
    find_distance(team, known)
    for step in range(known.distance):
        if step == known.line_length:
            # The winner wins within `left` moves, and the loser survives all but the last two.
            left, action, answer = known.distance - step, known.action, YES
            if step and not standing_of(&position).is_over:
                answer = ask(team, &position, left if left % 2 else left - 2, &action)
            if answer == UNKNOWN:
                return 0
            action = action if action != NO_ACTION else first_legal(&position)
            if answer == NO or not is_legal(&position, action):
                raise_contradiction(&known.position, "its line of best play breaks off")
            known.line[step] = action
            known.line_length += 1
        position = packed_after(&position, known.line[step])
    if known.distance > 0 and standing_of(&position).winner < 0:
        raise_contradiction(&known.position, "its line of best play does not end in a win")
    return 0
