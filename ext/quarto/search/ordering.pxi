# Move ordering for Quarto. A score is a sum of fitted weights, and the lowest goes first.

cdef Bytes16 TYPE_BY_TRAITS
cdef Shorts CELL_NUMBERS


cdef set_up_ordering():
    global TYPE_BY_TRAITS, CELL_NUMBERS
    TYPE_BY_TRAITS = vector_of([-64, 0, 1, 2, 3, 3, 3, 3, 3])
    CELL_NUMBERS = widen(vector_of(range(16)))


cdef inline const OrderWeights* weights_for(const Board[Lines]& board, int plies) noexcept nogil:
    return board.weights + 17 * (plies & 1) + count_bits(board.empty)


cdef inline Lines weigh(Bytes16 by_type, Lines shared, Lines spare) noexcept nogil:
    """Look up each line's weight by its type, which is its numbers of gaps and of shared traits.

    A line that is full, or shares no trait, weighs nothing.
    """
    return look_up(by_type, look_up(TYPE_BY_TRAITS, bits_by_byte(shared)) + spare)


cdef inline Shorts cell_scores(
    const OrderWeights* weights, const Board[Lines]& board, int hand, Bytes32 gifts
) noexcept nogil:
    cdef const Gather[Lines]* by_cell = &board.geometry.by_cell
    cdef Lines change = subtract_wrapping(
        weigh(weights.lines, board.shared & traits_of(hand, board.shared), board.spare - 4),
        weigh(weights.lines, board.shared, board.spare),
    )
    cdef Lines total = shuffle(change, by_cell.steps[0])
    cdef int step
    for step in range(1, gather_steps(change)):
        total = add_wrapping(total, shuffle(change, by_cell.steps[step]))
    return widen(total) + widen(look_up(weights.gifts, gift_counts(gifts))) * 4


cdef inline int gift_score(
    const OrderWeights* weights, const Board[Lines]& board, Bytes16 vacant, int piece,
    Bytes32 replies,
) noexcept nogil:
    cdef Lines matching = board.shared & traits_of(piece, board.shared)
    return (
        sum_of(look_up(weights.replies, gift_counts(replies)) & vacant)
        + sum_of(weigh(weights.matches, matching, board.spare))
    )


cdef inline Shorts cell_queue(Shorts scores, Bytes32 gifts) noexcept nogil:
    """Make a priority queue of score << 4 | cell. A cell that leaves no safe gift gets all ones."""
    return (scores + shorts(1024)) << 4 | CELL_NUMBERS | widen(is_zero(merge_halves(gifts)))


cdef inline int take_best_cell(Shorts* queue) noexcept nogil:
    cdef int cell = least(queue[0]) & 15
    queue[0] = queue[0] | equal(CELL_NUMBERS, shorts(cell))
    return cell
