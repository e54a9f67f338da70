# Counting FOUR's move sequences.

cdef u64 count_two_moves(const Board* board, const int* placements, int count) noexcept nogil:
    """A move's colour only bars the replies of that colour, so the colours share their counts."""
    cdef u8 colours_on[FORM_COUNT * FRAME_CELLS]
    cdef Board after
    cdef u64 total = 0
    cdef u32 colours, pieces, weights
    cdef int placement, place, form
    memset(colours_on, 0, sizeof(colours_on))
    for placement in placements[:count]:
        colours_on[placement % sizeof(colours_on)] |= 1 << placement // sizeof(colours_on)
    for placement in placements[:count]:
        place = placement % sizeof(colours_on)
        colours, colours_on[place] = colours_on[place], 0
        if colours:
            after, form = board[0], FORMS[place // FRAME_CELLS]
            play_form(&after, form, place % FRAME_CELLS)
            # A reply follows each of these moves but the one in its own colour.
            weights = count_bits(colours) * 0x01010101 - (colours * 0x00204081 & 0x01010101)
            pieces = board.theirs & ~of_shape(shape_of_form(form))
            if count_bits(colours) == 1:
                pieces &= ~of_colour(lowest_bit(colours))
            total += count_for(&after, pieces, weights)
    return total


cdef u64 count_sequences(Worker* worker, const Board* board, int depth) noexcept nogil:
    cdef int* placements = <int*>worker.scratch + MOST_LEGAL_MOVES * (depth - 1)
    cdef Board after
    cdef u64 total = 0
    cdef int placement, count = list_placements(board, placements)
    worker.nodes += count
    if depth == 1 or must_halt(worker, COUNT_POLL_NODES):
        return count
    if depth == 2:
        return count_two_moves(board, placements, count)
    for placement in placements[:count]:
        after = board_after(board, placement)
        total += count_sequences(worker, &after, depth - 1)
        if worker.halted:
            break
    return total


cdef int count_task(Worker* worker) noexcept nogil:
    cdef const Count* count = <const Count*>worker.team.question
    if reserve_scratch(worker, count.depth * MOST_LEGAL_MOVES * sizeof(int)):
        count.total[0] = count_sequences(worker, <const Board*>count.position, count.depth)
    return YES
