# A FOUR position as Python keeps it: where each piece lies, from the bounding box's corner.

cpdef enum:
    NO_LAST = 32

cdef enum:
    IS_FORM = 0b1110_1000_1010_1010  # a bit for each of FORMS

cdef struct Placed:
    u8 form  # 0 while the piece is in hand
    u8 x
    u8 y

cdef struct Record:
    u8 size            # the largest width and height that the rules allow
    u8 shapes          # the set of shapes in play
    u8 last            # the last piece played, as an index into `pieces`, or NO_LAST
    Placed pieces[32]  # [16 * player + piece]


cdef inline u32 placed_slots(const Record* record) noexcept nogil:
    """Return the set of indices of the placed pieces.

    A loop over it avoids mispredicted branches.
    """
    cdef u32 slots = 0
    cdef int index
    for index in reversed(range(32)):
        slots += slots + (record.pieces[index].form != 0)
    return slots


cdef inline (int, int) box_around(const Record* record, u32 slots) noexcept nogil:
    cdef int width = 0, height = 0
    cdef Placed piece
    while slots:
        piece = record.pieces[take_lowest(&slots)]
        width = max(width, piece.x + form_width(piece.form))
        height = max(height, piece.y + form_height(piece.form))
    return width, height


cdef (int, int) box_of(const Record* record) noexcept nogil:
    return box_around(record, placed_slots(record))


cdef bint is_valid(const Record* record) noexcept nogil:
    """Whether the kernels can take the record safely.

    The rules between its pieces are not checked.
    """
    cdef int index, form, width, height
    for index in range(32):
        form = record.pieces[index].form
        if form and (form > 15 or not IS_FORM >> form & 1 or shape_of_form(form) != index & 3):
            return False
    width, height = box_of(record)
    return (
        max(width, height, 3) <= record.size <= LARGEST_SIZE
        and record.shapes < 16
        and (record.last < NO_LAST if width else record.last == NO_LAST)
        and (record.last == NO_LAST or record.pieces[record.last].form)
    )


cdef inline int player_of(const Record* record) noexcept nogil:
    return record.last < 16


cdef Board board_of(const Record* record) noexcept nogil:
    cdef Board board
    cdef Placed piece
    cdef u128 cells
    cdef u32 slots = placed_slots(record), hands = 0x11111111U * record.shapes & ~slots
    cdef int index, player = player_of(record)
    memset(&board, 0, sizeof(board))
    board.size = record.size
    board.width, board.height = box_around(record, slots)
    cdef int origin = FRAME * margin(board.height) + margin(board.width)
    while slots:
        index = take_lowest(&slots)
        piece = record.pieces[index]
        cells = form_cells(piece.form, origin + FRAME * piece.y + piece.x)
        board.near_colour[index >> 2 & 3] |= cells
        board.near_shape[index & 3] |= cells
    for index in range(4):
        board.occupied |= board.near_shape[index]
        board.near_colour[index] = on_or_beside(board.near_colour[index])
        board.near_shape[index] = on_or_beside(board.near_shape[index])
    board.mine, board.theirs = <u16>(hands >> 16 * player), <u16>(hands >> 16 * (1 - player))
    board.allowed = board.mine
    if record.last != NO_LAST:
        board.allowed &= ~banned_by(record.last & 15)
    return board


cdef inline int action_of(const Board* board, int placement) noexcept nogil:
    return placement + FRAME * (MARGIN - margin(board.height)) + MARGIN - margin(board.width)


cdef Record record_after(const Record* record, int action) noexcept nogil:
    cdef int form = FORMS[action // FRAME_CELLS % FORM_COUNT], index
    cdef int x = action % FRAME - MARGIN, y = action % FRAME_CELLS // FRAME - MARGIN
    cdef int colour = action // FRAME_CELLS // FORM_COUNT
    cdef Record after = record[0]
    cdef u32 slots = placed_slots(record) if (x | y) < 0 else 0
    while slots:
        index = take_lowest(&slots)
        after.pieces[index].x -= min(x, 0)
        after.pieces[index].y -= min(y, 0)
    after.last = 16 * player_of(record) + 4 * colour + shape_of_form(form)
    after.pieces[after.last] = Placed(form, max(x, 0), max(y, 0))
    return after


cdef Placed turned(Placed piece, int turn, int width, int height) noexcept nogil:
    """Return a piece's image under one of the eight rotations and reflections of a box."""
    cdef int form = piece.form
    if form and turn & 1:
        piece.x = width - piece.x - form_width(form)
        form = (form & 5) << 1 | form >> 1 & 5 if form_width(form) == 2 else form
    if form and turn & 2:
        piece.y = height - piece.y - form_height(form)
        form = (form & 3) << 2 | form >> 2 if form_height(form) == 2 else form
    if turn & 4:
        return Placed(form & 9 | (form & 2) << 1 | form >> 1 & 2, piece.y, piece.x)
    return Placed(form, piece.x, piece.y)


cdef inline int slot_of(int colour, int member) noexcept nogil:
    """Return the index in `Record.pieces` of one of a colour's eight pieces."""
    return 16 * (member >> 2) + 4 * colour + (member & 3)


cdef Record canonical_record(const Record* record) noexcept nogil:
    """Return the least image of the record under rotations, reflections and swaps of colours."""
    if record.last == NO_LAST:
        return record[0]
    cdef Record least_image, image = record[0]
    cdef Placed by_colour[4][8]
    cdef int turn, colour, other, member, rank, width, height
    cdef int last_colour = record.last >> 2 & 3
    width, height = box_of(record)
    image.last = record.last & ~12
    for turn in range(8):
        for colour in range(4):  # the last piece's colour comes first
            for member in range(8):
                by_colour[colour ^ last_colour][member] = turned(
                    record.pieces[slot_of(colour, member)], turn, width, height
                )
        for colour in range(4):  # the others follow in falling order
            rank = colour != 0
            for other in range(1, 4 if colour else 0):
                rank += memcmp(by_colour[other], by_colour[colour], 24) >= (other >= colour)
            for member in range(8):
                image.pieces[slot_of(rank, member)] = by_colour[colour][member]
        if turn == 0 or memcmp(&image, &least_image, sizeof(Record)) < 0:
            least_image = image
    return least_image
