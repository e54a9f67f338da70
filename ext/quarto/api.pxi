# Quarto's kernels as Python sees them. A position is the tuple
# (planes, empty, hand, squares, calls, mark), and everything is checked on its way in.

cdef Quarto unpack_quarto(tuple packed) except *:
    cdef Quarto position
    position.planes, position.empty, position.hand = packed[:3]
    position.squares, position.calls, position.mark = packed[3:]
    cdef u32 filled = ALL_CELLS & ~position.empty
    position.pool = ALL_CELLS
    while filled:
        position.pool &= ~(1 << piece_on(position.planes, take_lowest(&filled)))
    if not (
        position.empty <= ALL_CELLS
        and not position.planes & position.empty * EACH_PLANE
        and count_bits(position.pool) == count_bits(position.empty)
        and NO_PIECE <= position.hand < 16
        and (position.hand == NO_PIECE or position.pool >> position.hand & 1)
        and QUIET <= position.mark <= CLAIMED
    ):
        raise ValueError("not a Quarto position")
    return position


cdef tuple pack_quarto(Quarto position):
    return (
        position.planes, position.empty, position.hand,
        position.squares, position.calls, position.mark,
    )


def quarto_moves(tuple packed not None):
    cdef Quarto position = unpack_quarto(packed)
    cdef int moves[17 * MOVES_PER_CELL]
    return [moves[index] for index in range(quarto_list_moves(&position, moves))]


def quarto_after(tuple packed not None, int move):
    """The position after a move, or None if the move is illegal."""
    cdef Quarto position = unpack_quarto(packed)
    cdef int moves[17 * MOVES_PER_CELL]
    for index in range(quarto_list_moves(&position, moves)):
        if moves[index] == move:
            return pack_quarto(quarto_play(&position, move))
    return None


def quarto_complete_lines(tuple packed not None):
    cdef Quarto position = unpack_quarto(packed)
    return [
        LINES[line]
        for line in range(line_count(position.squares))
        if not LINES[line] & position.empty and share_attribute(position.planes, LINES[line])
    ]


cdef Quarto least_quarto(Quarto position) noexcept:
    position.planes = least_image(
        pieces_of(&position), &position.empty, position.hand, position.squares
    )
    position.hand, position.pool = min(position.hand, 0), 0
    return position


def quarto_canonical(tuple packed not None):
    return pack_quarto(least_quarto(unpack_quarto(packed)))


def quarto_move_to(tuple packed not None, tuple target not None):
    """A move that leads to the target, up to symmetry, or None."""
    cdef Quarto position = unpack_quarto(packed), goal = least_quarto(unpack_quarto(target)), after
    cdef int moves[17 * MOVES_PER_CELL]
    for index in range(quarto_list_moves(&position, moves)):
        after = least_quarto(quarto_play(&position, moves[index]))
        if memcmp(&after, &goal, sizeof(Quarto)) == 0:
            return moves[index]
    return None


def quarto_move_like(tuple packed not None, int move):
    """The move that matches a move of the canonical position."""
    return quarto_move_to(packed, quarto_after(quarto_canonical(packed), move))


def quarto_book_key(tuple packed not None):
    """Names a position up to symmetry, if it has a piece in hand and at most four placed."""
    cdef Quarto position = least_quarto(unpack_quarto(packed))
    cdef u64 filled = ALL_CELLS ^ position.empty
    return filled << 16 | extract_bits(position.planes, filled * EACH_PLANE)


def quarto_perft(tuple packed not None, int depth, on_report):
    cdef Quarto position = unpack_quarto(packed)
    return run_count(count_quarto, &position, depth, on_report)


cdef QuartoQuestion quarto_question(Quarto position, int plies) except *:
    if position.hand == NO_PIECE or quarto_is_over(&position) or plies < 0:
        raise ValueError("the search needs a piece in hand")
    cdef int empties = count_bits(position.empty)
    return QuartoQuestion(position, min(plies, empties - ((empties ^ plies) & 1)))


def quarto_ask(Search search not None, tuple packed not None, int plies):
    """Can the mover win (odd `plies`) or survive (even)? Returns the answer and a move."""
    cdef QuartoQuestion question = quarto_question(unpack_quarto(packed), plies)
    cdef Quarto* position = &question.position
    cdef u32 winning = winning_cells(position)
    if position.mark == MISSED:
        return True, MOVES_PER_CELL * NO_CELL + CALL
    if winning:
        return True, MOVES_PER_CELL * lowest_bit(winning) + (CALL if position.calls else NOTHING)
    if count_bits(position.empty) == 1:
        return plies % 2 == 0, MOVES_PER_CELL * lowest_bit(position.empty) + NOTHING
    if plies <= 1:
        return plies == 0, NO_MOVE
    return search.run(quarto_task, &question)


def set_quarto_weights(bytes weights not None):
    if len(weights) != sizeof(QUARTO_WEIGHTS):
        raise ValueError(f"Quarto's weights take {sizeof(QUARTO_WEIGHTS)} bytes")
    memcpy(QUARTO_WEIGHTS, <const char*>weights, sizeof(QUARTO_WEIGHTS))
