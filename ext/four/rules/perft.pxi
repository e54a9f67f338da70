# Counting FOUR's move sequences.

cdef struct Clearance:
    u128 corners[FORM_COUNT][4]  # [form][colour]: clear of that colour


cdef void find_clearance(Clearance* clear, const Board* board) noexcept nogil:
    cdef u128 near
    cdef int number, colour
    for colour in range(4):
        near = board.near_colour[colour]
        for number in range(FORM_COUNT):
            clear.corners[number][colour] = ~corners(FORMS[number], near, False)


cdef inline u64 count_replies(
    const Board* board, const Clearance* clear, u32 pieces, u32 colours
) noexcept nogil:
    """Count the replies with `pieces`, summed over one placement in each of `colours`.

    A reply counts once for each of those colours but its own, which the move bans.
    """
    cdef u128 usable
    cdef u64 counts[4]
    cdef u64 total = 0
    cdef int number, shape, colour
    counts[0] = counts[1] = counts[2] = counts[3] = 0
    for number in range(FORM_COUNT):
        shape = shape_of_form(FORMS[number])
        if pieces & of_shape(shape):
            usable = corners_in_some_colour(board, FORMS[number])
            for colour in range(4):
                if pieces >> 4 * colour + shape & 1:
                    counts[colour] += count_cells(usable & clear.corners[number][colour])
    for colour in range(4):
        total += counts[colour] * count_bits(colours & ~(1 << colour))
    return total


cdef u64 count_two_moves(const Board* board, const int* placements, int count) noexcept nogil:
    """Count the sequences of two moves.

    A move's colour only bars the replies of that colour, so moves that differ only in colour share
    one count.
    """
    cdef u8 colours_on[FORM_COUNT * FRAME_CELLS]
    cdef Board after
    cdef u64 total = 0
    cdef u32 colours, pieces
    cdef Clearance clear[2]  # in this frame, and in one that has slid
    cdef bint has_slid
    cdef int placement, place, form
    memset(colours_on, 0, sizeof(colours_on))
    find_clearance(clear, board)
    for placement in placements[:count]:
        colours_on[placement % sizeof(colours_on)] |= 1 << placement // sizeof(colours_on)
    for placement in placements[:count]:
        place = placement % sizeof(colours_on)
        colours, colours_on[place] = colours_on[place], 0
        if colours:
            after, form = board[0], FORMS[place // FRAME_CELLS]
            play_form(&after, form, place % FRAME_CELLS)
            pieces = board.theirs & ~of_shape(shape_of_form(form))
            has_slid = memcmp(after.near_colour, board.near_colour, sizeof(after.near_colour)) != 0
            if has_slid:
                find_clearance(clear + 1, &after)
            total += count_replies(&after, clear + has_slid, pieces, colours)
    return total


cdef u128 count_sequences(Worker* worker, const Board* board, int depth) noexcept nogil:
    cdef int* placements = <int*>worker.scratch + MOST_LEGAL_MOVES * (depth - 1)
    cdef Board after
    cdef u128 total = 0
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


cdef u128 count_from(Worker* worker, const Record* record, int depth) noexcept nogil:
    cdef Board board = board_of(record)
    if not reserve_scratch(worker, depth * MOST_LEGAL_MOVES * sizeof(int)):
        return 0
    return count_sequences(worker, &board, depth)
