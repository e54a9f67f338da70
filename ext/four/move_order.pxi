# Which move of FOUR to try first, by the small network and by what succeeded lately.

cdef enum:
    SURE_ODDS = OUTPUT_ONE
    LOW_COST = 5 * OUTPUT_ONE
    COST_SLACK = 3 * OUTPUT_ONE // 10
    HIGH_COST = 7 * OUTPUT_ONE  # too high for a proof that never takes a move back


cdef inline int list_moves(const Spots* by_colour, int* moves) noexcept nogil:
    cdef Cursor cursor
    cdef int colour, count = 0
    for colour in range(4):
        cursor = cursor_over(by_colour[colour])
        while advance(&cursor):
            moves[count] = 4 * cursor.spot + colour
            count += 1
    return count


cdef inline Killer* killer_of(Worker* worker, int plies, int last_piece) noexcept nogil:
    return &scratch_of(worker).killers[plies % LONGEST_GAME][last_piece]


cdef inline bint still_looks_good(
    Worker* worker, const Position[Spots]& position, const Killer* killer
) noexcept nogil:
    """A legal killer that looks sure and cheap saves judging all the other moves."""
    cdef Row hidden = hidden_layer(worker, position, killer.move)
    return output(hidden, ODDS, killer.move) > SURE_ODDS and (
        output(hidden, COST_IF_GOOD, killer.move) < max(<int>LOW_COST, killer.cost + COST_SLACK)
    )


cdef inline int list_ranked_moves(
    Worker* worker, const Position[Spots]& position, const Spots* by_colour, int* moves
) noexcept nogil:
    """For `take_best`."""
    cdef int index, move, count = list_moves(by_colour, moves)
    for index in range(count if count > 1 else 0):
        move = moves[index]
        moves[index] |= <u32>-output(hidden_layer(worker, position, move), RANK, move) >> 6 << 14
    return count


cdef inline int take_best(int* moves, int* count) noexcept nogil:
    return take_least(moves, count) & (1 << 14) - 1


cdef int sure_move(
    Worker* worker, const Position[FewerSpots]& position, int plies, int last_piece
) noexcept nogil:
    """A legal move that looks like a cheap win, or NO_MOVE."""
    cdef Killer* killer = killer_of(worker, plies, last_piece)
    cdef int move = killer.move
    if worker.nodes > scratch_of(worker).node_limit:
        return NO_MOVE
    if has_spot(legal_spots(position, move & 3), move >> 2) and killer.cost < HIGH_COST:
        if still_looks_good(worker, position, killer):
            return move
    cdef FewerSpots by_colour[4]
    cdef int* moves = scratch_of(worker).moves[plies]
    if not find_useful_moves(position, by_colour):
        return NO_MOVE
    cdef int count = list_ranked_moves(worker, position, by_colour, moves)
    move = take_best(moves, &count)
    cdef Row hidden = hidden_layer(worker, position, move)
    cdef int cost = output(hidden, COST_IF_GOOD, move)
    if output(hidden, ODDS, move) <= SURE_ODDS or cost >= HIGH_COST:
        return NO_MOVE
    killer[0] = Killer(move, cost)
    return move
