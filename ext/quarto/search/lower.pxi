# The recursive search of the last cells, for when the lanes would be mostly idle. It uses no table
# and builds no list of moves. Each `succeeds` answers the question of tree.pxi, and `gifts` is what
# `safe_gifts` gave. `last_six_win` and `last_six_hold` are specialised for the attacker and the
# defender.

cdef inline bint last_five_succeed(
    Worker* worker, const Board[Lines]& board, u32 hand, Bytes32 gifts, bint attacking
) noexcept nogil:
    cdef u32 first, last, cells = cells_with_gifts(gifts), pool = board.pool ^ 1U << hand
    cdef Bytes16 lines
    worker.nodes += 1
    while cells:
        worker.nodes += 1
        first, last = lowest_bit(cells), bit_length(cells) - 1
        lines = lines_by_gaps(board, first, hand)
        if HAS_WIDE_VECTORS:
            if ending_succeeds(join(lines, lines_by_gaps(board, last, hand)), pool, attacking):
                return True
        elif ending_succeeds(lines, pool, attacking) or (
            last != first and ending_succeeds(lines_by_gaps(board, last, hand), pool, attacking)
        ):
            return True
        cells &= (cells - 1) & ~(1 << last)
    return False


cdef inline bint last_six_succeed(
    Worker* worker, const Board[Lines]& board, int hand, Bytes32 gifts, bint attacking
) noexcept nogil:
    cdef const OrderWeights* weights = board.weights + 17 * attacking + 6
    cdef Shorts queue[1]
    queue[0] = cell_queue(cell_scores(weights, board, hand, gifts), gifts)
    cdef Board[Lines] after
    cdef Dangers dangers
    cdef u32 pieces
    cdef u32 cell, piece
    for _ in range(count_bits(cells_with_gifts(gifts))):
        cell = take_best_cell(queue)
        after, pieces = place(board, cell, hand), gifts_at(gifts, cell)
        dangers = dangers_of(after)
        while True:
            piece = take_lowest(&pieces)
            if not last_five_succeed(
                worker, after, piece, safe_gifts(dangers, after, piece), not attacking
            ):
                return True
            if not pieces:
                break
    return False


cdef bint last_six_win(
    Worker* worker, const Board[Lines]& board, int hand, Bytes32 gifts
) noexcept nogil:
    return last_six_succeed(worker, board, hand, gifts, True)


cdef bint last_six_hold(
    Worker* worker, const Board[Lines]& board, int hand, Bytes32 gifts
) noexcept nogil:
    return last_six_succeed(worker, board, hand, gifts, False)


cdef inline bint reply_succeeds(
    Worker* worker, const Board[Lines]& board, int hand, Bytes32 gifts, int plies
) noexcept nogil:
    """Answer for the player who has just received `hand`.

    A player with no safe gift loses in two plies. With one, it survives two plies. Nobody wins in
    one, since the hand is safe.
    """
    worker.nodes += 1
    if plies == 0 or not any_bit(gifts):
        return plies == 0
    if plies <= 2:
        return plies == 2
    if plies >= 5 and count_bits(board.empty) == 6:
        if plies == 5:
            return last_six_win(worker, board, hand, gifts)
        return last_six_hold(worker, board, hand, gifts)
    return lower_succeeds(worker, board, hand, gifts, plies)


cdef inline bint some_gift_succeeds(
    Worker* worker, const OrderWeights* weights, const Board[Lines]& board, u32 pieces, int plies
) noexcept nogil:
    cdef Dangers dangers = dangers_of(board)
    cdef Bytes32 replies[16]
    cdef int scores[16]
    cdef int piece, score, count = 0
    if plies & 1 or plies <= 6:  # sorting does not pay for the attacker, nor near the end
        while pieces:
            piece = take_lowest(&pieces)
            if not reply_succeeds(
                worker, board, piece, safe_gifts(dangers, board, piece), plies - 1
            ):
                return True
        return False
    while pieces:
        piece = take_lowest(&pieces)
        replies[piece] = safe_gifts(dangers, board, piece)
        score = gift_score(weights, board, dangers.vacant, piece, replies[piece])
        scores[count] = 16 * score + piece
        count += 1
    while count:
        piece = take_least(scores, &count) & 15
        if not reply_succeeds(worker, board, piece, replies[piece], plies - 1):
            return True
    return False


cdef bint lower_succeeds(
    Worker* worker, const Board[Lines]& board, int hand, Bytes32 gifts, int plies
) noexcept nogil:
    """Try the cells in the order of their scores, and for each cell its safe gifts."""
    cdef const OrderWeights* weights = weights_for(board, plies)
    cdef Shorts queue[1]
    queue[0] = cell_queue(cell_scores(weights, board, hand, gifts), gifts)
    cdef int cell
    for _ in range(count_bits(cells_with_gifts(gifts))):
        cell = take_best_cell(queue)
        if some_gift_succeeds(
            worker, weights, place(board, cell, hand), gifts_at(gifts, cell), plies
        ):
            return True
    return False


cdef bint lower_position_succeeds(
    Worker* worker, const Board[Lines]& board, int hand, int plies
) noexcept nogil:
    cdef Bytes32 gifts = safe_gifts(dangers_of(board), board, hand)
    if count_bits(board.empty) == 5 and plies >= 4:
        return last_five_succeed(worker, board, hand, gifts, plies == 5)
    return reply_succeeds(worker, board, hand, gifts, plies)
