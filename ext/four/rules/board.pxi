# FOUR's rules, on bitboards.
#
# A piece is 4 * colour + shape, where the shape is its number of cells less one. A form is a shape
# in one orientation, written as the cells that it covers in a 2×2 block:   1 2
#                                                                           4 8
# Cell (x, y) is bit 11 * y + x of a frame that slides to keep a margin around the bounding box.
#
# A move has three encodings, each with its own name:
#
#     a placement   121 * (8 * colour + the form's number) + its block's top left cell in that frame
#     an action     the same in a frame whose margin is always two cells: what Python sees
#     a move        4 * spot + colour, in the search alone (spots.pxi)

cpdef enum:
    MARGIN = 2  # no piece reaches further from the box
    FRAME = 11  # the box and its margins, as far as the largest size allows
    FRAME_CELLS = 121
    FORM_COUNT = 8
    LARGEST_SIZE = 9
    ACTION_COUNT = 4 * FORM_COUNT * FRAME_CELLS
    # Every legal piece lies in the frame, which has room for 121 singles, 220 dominoes, 400 Ls and
    # 100 squares. The last move bans a colour, and a shape: at best the square.
    MOST_LEGAL_MOVES = 3 * (121 + 220 + 400)

cdef extern from *:
    """
    static constexpr int FORMS[] = {1, 3, 5, 7, 11, 13, 14, 15};
    """
    const int FORMS[FORM_COUNT]  # a constant to the C++ compiler, which unrolls the loops over it

cdef struct Board:
    u128 occupied        # the cells that pieces cover
    u128 near_colour[4]  # the cells on or beside a piece of that colour
    u128 near_shape[4]   # the same for a shape
    u32 mine             # the pieces that the mover holds
    u32 theirs
    u32 allowed          # mine, less those that the last move bans
    int width            # of the bounding box of the pieces; 0 on an empty board
    int height
    int size             # the largest width and height that the rules allow

cdef u128 COLUMNS_IN_REACH[LARGEST_SIZE + 1][LARGEST_SIZE + 1]  # [size][width]
cdef u128 ROWS_IN_REACH[LARGEST_SIZE + 1][LARGEST_SIZE + 1]     # [size][height]
cdef u128 NOT_FIRST_COLUMN


cdef inline int shape_of_form(int form) noexcept nogil:
    return count_bits(form) - 1


cdef inline int form_width(int form) noexcept nogil:
    return 2 if form & 10 else 1


cdef inline int form_height(int form) noexcept nogil:
    return 2 if form & 12 else 1


cdef inline u32 of_colour(int colour) noexcept nogil:
    return 0xF << 4 * colour


cdef inline u32 of_shape(int shape) noexcept nogil:
    return 0x1111 << shape


cdef inline u32 banned_by(int piece) noexcept nogil:
    return of_colour(piece >> 2) | of_shape(piece & 3)


cdef inline int margin(int extent) noexcept nogil:
    """Return the margin around a box of this extent.

    It holds any legal piece and the box's border.
    """
    return 2 if extent <= FRAME - 4 else 1


cdef inline u128 form_cells(int form, int corner) noexcept nogil:
    return <u128>(form & 3 | form >> 2 << FRAME) << corner


cdef inline u128 on_or_beside(u128 cells) noexcept nogil:
    return cells | cells << 1 | cells >> 1 | cells << FRAME | cells >> FRAME


cdef inline u128 put_form(Board* board, int form, int corner) noexcept nogil:
    """Add a piece without its colour. Returns the cells on or beside it."""
    cdef u128 cells = form_cells(form, corner), near = on_or_beside(cells)
    board.occupied |= cells
    board.near_shape[shape_of_form(form)] |= near
    return near


cdef inline u128 corners(int form, u128 cells, bint every) noexcept nogil:
    """Return the corners at which every (or some) cell of the form lies in the set.

    A corner is the top left cell of the form's 2×2 block.
    """
    cdef u128 right = (cells & NOT_FIRST_COLUMN if every else cells) >> 1
    cdef u128 found = ~<u128>0 if every else 0
    cdef u128 shifted[4]
    cdef int index
    shifted[0], shifted[1], shifted[2], shifted[3] = cells, right, cells >> FRAME, right >> FRAME
    for index in range(4):
        if form >> index & 1:
            found = found & shifted[index] if every else found | shifted[index]
    return found


cdef inline u128 corners_in_some_colour(const Board* board, int form) noexcept nogil:
    """Return the corners where the form may go, by every rule except that of the colours."""
    cdef const u128* near = &board.near_shape[0]
    cdef u128 usable = (
        COLUMNS_IN_REACH[board.size][board.width]
        & ROWS_IN_REACH[board.size][board.height]
        & ~(board.occupied | near[shape_of_form(form)])
    )
    return corners(form, usable, True) & corners(form, near[0] | near[1] | near[2] | near[3], False)


cdef inline u128 legal_corners(const Board* board, int colour, int form) noexcept nogil:
    return corners_in_some_colour(board, form) & ~corners(form, board.near_colour[colour], False)


cdef inline int count_cells(u128 cells) noexcept nogil:
    return count_bits(<u64>cells) + count_bits(<u64>(cells >> 64))


cdef int list_placements(const Board* board, int* placements) noexcept nogil:
    """Write the legal placements in rising order, and return their number."""
    cdef int colour, number, form, half, count = 0
    cdef u128 found
    cdef u64 bits
    for colour in range(4):
        for number in range(FORM_COUNT):
            form = FORMS[number]
            if not board.allowed >> 4 * colour + shape_of_form(form) & 1:
                continue
            found = legal_corners(board, colour, form) if board.width else 1 << 2 * FRAME + 2
            for half in range(2):
                bits = <u64>(found >> 64 * half)
                while bits:
                    placements[count] = (
                        FRAME_CELLS * (FORM_COUNT * colour + number) + 64 * half + lowest_bit(bits)
                    )
                    count += 1
                    bits &= bits - 1
    return count


cdef inline u128 slid(u128 cells, int shift) noexcept nogil:
    return cells << shift if shift > 0 else cells >> -shift


cdef inline u128 play_form(Board* board, int form, int corner) noexcept nogil:
    """Grow the box and slide the frame to suit, and then do as `put_form` does."""
    cdef int x = corner % FRAME, y = corner // FRAME, index
    cdef int left = min(x, margin(board.width)), top = min(y, margin(board.height))
    board.width = max(x + form_width(form), margin(board.width) + board.width) - left
    board.height = max(y + form_height(form), margin(board.height) + board.height) - top
    cdef int shift = margin(board.width) - left + FRAME * (margin(board.height) - top)
    if shift:
        board.occupied = slid(board.occupied, shift)
        for index in range(4):
            board.near_colour[index] = slid(board.near_colour[index], shift)
            board.near_shape[index] = slid(board.near_shape[index], shift)
    return put_form(board, form, corner + shift)


cdef inline Board board_after(const Board* board, int placement) noexcept nogil:
    cdef int form = FORMS[placement // FRAME_CELLS % FORM_COUNT]
    cdef int piece = 4 * (placement // FRAME_CELLS // FORM_COUNT) + shape_of_form(form)
    cdef Board after = board[0]
    cdef u128 near = play_form(&after, form, placement % FRAME_CELLS)
    after.near_colour[piece >> 2] |= near
    after.mine, after.theirs = board.theirs, board.mine ^ 1 << piece
    after.allowed = after.mine & ~banned_by(piece)
    return after


cdef void set_up_reach() noexcept nogil:
    global NOT_FIRST_COLUMN
    cdef int size, extent, cell, low, high
    static_assert(FRAME == LARGEST_SIZE + MARGIN)
    static_assert(FRAME_CELLS <= 8 * sizeof(u128))
    static_assert(2 * 16 <= LONGEST_GAME)  # each move takes one of the pieces
    for cell in range(FRAME_CELLS):
        NOT_FIRST_COLUMN |= <u128>(cell % FRAME != 0) << cell
        for size in range(LARGEST_SIZE + 1):
            for extent in range(size + 1):
                low, high = margin(extent) + extent - size, margin(extent) + size
                COLUMNS_IN_REACH[size][extent] |= <u128>(low <= cell % FRAME < high) << cell
                ROWS_IN_REACH[size][extent] |= <u128>(low <= cell // FRAME < high) << cell
