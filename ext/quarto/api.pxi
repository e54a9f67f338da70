# Quarto's kernels as Python sees them. A position is the bytes of a Quarto, checked on its way in.

cdef bint is_valid(const Quarto* position) noexcept nogil:
    cdef u32 pool = pool_of(position.planes, position.empty)
    return (
        position.pool == pool
        and not position.planes & position.empty * EACH_PLANE
        and count_bits(pool) == count_bits(position.empty)
        and NO_PIECE <= position.hand < 16
        and (position.hand == NO_PIECE or pool >> position.hand & 1)
        and position.mark <= CLAIMED
        and position.rules < 16 * PATTERN_COUNT
        and position.rules & 15 != 15
        and position.calls <= 1
    )


cdef Quarto unpack(bytes packed) except *:
    cdef Quarto position
    if len(packed) == sizeof(Quarto):
        memcpy(&position, <const char*>packed, sizeof(Quarto))
        if is_valid(&position):
            return position
    raise ValueError("not a Quarto position")


cdef bytes pack(Quarto position):
    return (<const char*>&position)[:sizeof(Quarto)]


def actions(bytes packed not None):
    cdef Quarto position = unpack(packed)
    cdef int listed[ACTION_COUNT]
    return [action for action in listed[:list_actions(&position, listed)]]


def after(bytes packed not None, int action):
    """The position after an action, or None if it is illegal."""
    cdef Quarto position = unpack(packed)
    cdef int listed[ACTION_COUNT]
    for index in range(list_actions(&position, listed)):
        if listed[index] == action:
            return pack(play(&position, action))
    return None


def complete_lines(bytes packed not None):
    """Each as its set of cells, and the attributes that count and that its pieces share."""
    cdef Quarto position = unpack(packed)
    cdef const Rules* rules = rules_of(&position)
    cdef u32 line, shared
    found = []
    for line in rules.pattern.lines[:rules.pattern.line_count]:
        shared = shared_attributes(position.planes, line) & rules.counted
        if shared and not line & position.empty:
            found.append((line, shared))
    return found


def canonical(bytes packed not None):
    return pack(least_position(unpack(packed)))


def action_to(bytes packed not None, bytes target not None):
    """An action that leads to the target, up to symmetry, or None."""
    cdef Quarto position = unpack(packed), goal = least_position(unpack(target)), child
    cdef int listed[ACTION_COUNT]
    for index in range(list_actions(&position, listed)):
        child = least_position(play(&position, listed[index]))
        if memcmp(&child, &goal, sizeof(Quarto)) == 0:
            return listed[index]
    return None


def book_key(bytes packed not None):
    """Names a position up to symmetry, if it has a piece in hand and at most four placed."""
    cdef Quarto position = least_position(unpack(packed))
    cdef u64 filled = ALL_CELLS ^ position.empty
    return filled << 16 | extract_bits(position.planes, filled * EACH_PLANE)


def perft(search, bytes packed not None, int depth):
    cdef Quarto position = unpack(packed)
    return run_count(search, count_task, &position, depth)


cdef int pose(Question* question, const Quarto* position, int plies, int* action) noexcept nogil:
    """Fill in the question. If it takes no search, give its answer and action."""
    cdef int empties = count_bits(position.empty)
    cdef u32 winning = winning_cells(position)
    question[0] = Question(position[0], min(plies, empties - ((empties ^ plies) & 1)))
    if position.mark == MISSED:
        action[0] = ACTIONS_PER_CELL * NO_CELL + CALL
        return YES
    if winning:
        action[0] = ACTIONS_PER_CELL * lowest_bit(winning) + (CALL if position.calls else NOTHING)
        return YES
    if empties == 1:
        action[0] = ACTIONS_PER_CELL * lowest_bit(position.empty) + NOTHING
        return NO if plies % 2 else YES
    action[0] = NO_ACTION
    return UNKNOWN if plies > 1 else NO if plies else YES


cdef Quarto searchable(bytes packed, int plies) except *:
    cdef Quarto position = unpack(packed)
    if position.hand == NO_PIECE or is_over(&position) or plies < 0:
        raise ValueError("the search needs a piece in hand")
    return position


def ask(search, bytes packed not None, int plies):
    """Can the mover win (odd `plies`) or survive (even)? Returns the answer and an action."""
    cdef Quarto position = searchable(packed, plies)
    cdef Team* team = team_of(search)
    cdef Question question
    cdef int action, answer = pose(&question, &position, plies, &action)
    return team.run(team, search_task, &question) if answer == UNKNOWN else (answer == YES, action)


def set_weights(bytes weights not None):
    if len(weights) != sizeof(WEIGHTS):
        raise ValueError(f"Quarto's weights take {sizeof(WEIGHTS)} bytes")
    memcpy(WEIGHTS, <const char*>weights, sizeof(WEIGHTS))
