# Generates and orders the moves of a node above the last cells.

cdef enum:
    STEERED_CELLS = 12    # from this many empty cells, the defender prefers transpositions
    STEERING_SCORE = 800  # the bonus for a move whose replies the table has all refuted
    LEAST_SCORE = -(1 << 14)


cdef inline Bytes16 with_kind(
    const Board[Lines]& board, Bytes16 pieces, int cell, int piece
) noexcept nogil:
    return pieces | cell_bytes(1 << cell) & bytes16(piece & board.kinds - 1)


cdef inline Key placement_key(
    const Rules* rules, const Board[Lines]& board, Bytes16 pieces, int cell, int hand, int plies
) noexcept nogil:
    """Return the key of the question whether some gift succeeds once the hand is on the cell."""
    static_assert(16 - KEYED_CELLS + 1 <= MOST_KEYED_PIECES)
    pieces = with_kind(board, pieces, cell, hand)
    return key_of(rules, pieces, board.empty ^ 1 << cell, NO_PIECE, plies)


cdef inline u32 distinct_gifts(u32 pool, int hand, int kinds) noexcept nogil:
    """Return the gifts, less those that are symmetric to another.

    If two attributes split the used pieces in the same way, swapping them changes nothing but the
    gift. Two such gifts would be searched side by side, too early for the table to help.
    """
    cdef u32 unlike[4]  # [attribute]: the pieces that differ from the hand in it
    cdef u32 gifts = pool, used = ALL_CELLS ^ pool
    cdef int first, second
    unlike[0], unlike[1], unlike[2], unlike[3] = 0xAAAA, 0xCCCC, 0xF0F0, 0xFF00
    for first in range(4):
        unlike[first] ^= -(hand >> first & 1)
        for second in range(first):
            if not (unlike[first] ^ unlike[second]) & used and 1 << first < kinds:
                gifts &= unlike[first] | ~unlike[second]
    return gifts


cdef int steering_score(
    const Tree* tree, const Board[Lines]& board, Bytes16 pieces, int hand, u32 cells, int plies
) noexcept nogil:
    """Favour a move by the share of the opponent's placements that the table has already refuted.
    """
    cdef int answer, refuted = 0, count = count_bits(cells)
    while cells and refuted >= 0:
        answer = probe(
            tree.worker.table,
            placement_key(tree.rules, board, pieces, take_lowest(&cells), hand, plies),
        )
        refuted = -16 if answer == YES else refuted + (answer == NO)
    return -STEERING_SCORE * refuted // max(count, 1)


cdef inline u32 open_cells(
    Tree* tree, Node* node, const Board[Lines]& board, u32 cells, int* proven
) noexcept nogil:
    """Return the cells that the table has not refuted.

    If it has proven one, return only that one, and set `proven`.
    """
    cdef u32 rest = cells
    cdef int cell, answer
    while rest:
        cell = take_lowest(&rest)
        node.keys[cell] = placement_key(tree.rules, board, node.pieces, cell, node.hand, node.plies)
        prefetch(bucket_of(tree.worker.table, node.keys[cell]))
    rest = cells
    while rest:
        cell = take_lowest(&rest)
        answer = probe(tree.worker.table, node.keys[cell])
        if answer == YES:
            proven[0] = cell << 4
            return 1 << cell
        cells ^= (answer == NO) << cell
    return cells


cdef int rank_moves(Tree* tree, Node* node, const Board[Lines]& board) noexcept nogil:
    """Fill the node's ranks with its safe moves and return -1, or return a move that succeeds
    without a search.

    Only a root needs the move itself, so below a root its gift may be wrong.
    """
    cdef int hand = node.hand, plies = node.plies, proven = -1
    cdef Bytes32 replies, gifts = safe_gifts(dangers_of(board), board, hand)
    cdef u32 pieces, cells = cells_with_gifts(gifts)
    if node.empties >= KEYED_CELLS:
        cells = open_cells(tree, node, board, cells, &proven)
        if proven >= 0 and node.parent:
            return proven
    cdef const OrderWeights* weights = weights_for(board, plies)
    cdef Shorts by_cell = cell_scores(weights, board, hand, gifts)
    cdef u32 distinct = distinct_gifts(board.pool, hand, board.kinds)
    # In a wide pattern there are too few table hits for `steering_score` to pay.
    cdef bint steers = Lines is Bytes16 and node.empties >= STEERED_CELLS and not plies & 1
    cdef Board[Lines] after
    cdef Dangers dangers
    cdef int cell, piece, score, count = 0
    node.gives_in_lanes = (
        tree.searches.top == 8 and node.empties == 9 and plies & 1 and node.parent != NULL
    )
    while cells and node.gives_in_lanes:
        cell = take_lowest(&cells)
        node.gifts[cell] = gifts_at(gifts, cell) & distinct
        node.ranks[count] = (by_cell[cell] - LEAST_SCORE) << 8 | cell << 4
        count += 1
    while cells:
        cell = take_lowest(&cells)
        after, pieces = place(board, cell, hand), gifts_at(gifts, cell) & distinct
        dangers, node.unrefuted[cell] = dangers_of(after), count_bits(pieces)
        while pieces:
            piece = take_lowest(&pieces)
            replies = safe_gifts(dangers, after, piece)
            if not any_bit(replies) and node.empties > 2:  # the opponent has no safe gift
                return cell << 4 | piece
            score = by_cell[cell] + gift_score(weights, after, dangers.vacant, piece, replies)
            if steers:
                score += steering_score(
                    tree, after, with_kind(board, node.pieces, cell, hand), piece,
                    cells_with_gifts(replies), plies - 1,
                )
            node.ranks[count] = (score - LEAST_SCORE) << 8 | cell << 4 | piece
            count += 1
    memset(node.ranks + count, 0, 64)
    node.rank_count = node.listed = count
    return -1
