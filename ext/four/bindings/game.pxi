# FOUR's side of the interface in core/game.pxi. docs/learning.md lists the planes.

ctypedef Record Packed

cpdef enum:
    CAN_DRAW = 0

cdef enum:
    COLOUR_PLANES = 0
    SHAPE_PLANES = 4
    OWNER_PLANES = 8
    LAST_PLANE = 10
    REACH_PLANE = 11
    HAND_PLANES = 12
    SIZE_PLANES = 44
    PLANE_COUNT = 51
    ARRAY_SIZE = FRAME_CELLS * PLANE_COUNT
    ACTION_WORDS = ACTION_COUNT // 64 + 1

ARRAY_SHAPE = FRAME, FRAME, PLANE_COUNT
FORMAT = b"four 1\n"  # stored positions are this, and then Records


cdef inline void add_actions(u64* legal, u32 first, u128 cells) noexcept nogil:
    cdef u64 lower = <u64>cells, upper = <u64>(cells >> 64), shift = first % 64
    legal += first // 64
    legal[0] |= lower << shift
    legal[1] |= upper << shift | lower >> 1 >> 63 - shift
    legal[2] |= upper >> 1 >> 63 - shift


cdef void find_legal(const Record* record, u64* legal) noexcept nogil:
    cdef Board board = board_of(record)
    cdef u128 found[FORM_COUNT]
    cdef u128 cells, near
    cdef int number, form, colour, first, shift = action_of(&board, 0) & 63
    for number in range(FORM_COUNT):
        found[number] = corners_in_some_colour(&board, FORMS[number]) << shift
        if not board.width:
            found[number] = 1 << FRAME * MARGIN + MARGIN
    memset(legal, 0, 8 * ACTION_WORDS)
    for colour in range(4):
        if not board.allowed & of_colour(colour):
            continue
        near = board.near_colour[colour] << shift
        for number in range(FORM_COUNT):
            form, first = FORMS[number], FRAME_CELLS * (FORM_COUNT * colour + number)
            cells = found[number] & ~corners(form, near, False)
            cells &= -<u128>(board.allowed >> 4 * colour + shape_of_form(form) & 1)
            add_actions(legal, first, cells)


cdef inline Record packed_after(const Record* record, int action) noexcept nogil:
    return record_after(record, action)


cdef inline Record canonical_of(const Record* record) noexcept nogil:
    return canonical_record(record)


cdef inline int options_of(const Record* record) noexcept nogil:
    return record.size << 8 | record.shapes


cdef bint is_stuck(const Board* board) noexcept nogil:
    """Whether the mover has no legal move.

    It stops at the first form that fits, to save a count.
    """
    cdef u128 found, fitting
    cdef int number, form, colour
    for number in range(FORM_COUNT):
        form, fitting = FORMS[number], 0
        found = corners_in_some_colour(board, form)
        for colour in range(4):
            fitting |= found & ~corners(form, board.near_colour[colour], False) & -<u128>(
                board.allowed >> 4 * colour + shape_of_form(form) & 1
            )
        if fitting:
            return False
    return board.width > 0


cdef Standing standing_of(const Record* record) noexcept nogil:
    cdef Board board = board_of(record)
    cdef int player = player_of(record)
    cdef bint is_lost = is_stuck(&board)
    return Standing(player, is_lost, 1 - player if is_lost else -1)


cdef bint wins_at_once(const Record* record) noexcept nogil:
    cdef Board child, board = board_of(record)
    cdef Record first
    cdef int placements[MOST_LEGAL_MOVES]
    cdef int placement
    for placement in placements[:list_placements(&board, placements)]:
        if board.width:
            child = board_after(&board, placement)
        else:  # the first piece has no box to grow
            first = record_after(record, action_of(&board, placement))
            child = board_of(&first)
        if is_stuck(&child):
            return True
    return False


cdef void write_planes(const Record* record, int viewer, u8* planes) noexcept nogil:
    """Write the planes as `viewer` sees them, or with -1 as the mover does."""
    cdef u8 everywhere[64]
    cdef u8* cell
    cdef Placed piece
    cdef u32 form, slots = placed_slots(record), hands = 0x11111111U * record.shapes & ~slots
    cdef int index, bit, x, y, width, height, size = record.size
    viewer = player_of(record) if viewer < 0 else viewer
    hands = hands >> 16 | hands << 16 if viewer else hands
    memset(everywhere, 0, sizeof(everywhere))
    spread_bits(&hands, 32, everywhere + HAND_PLANES)
    everywhere[SIZE_PLANES + size - 3] = 1
    for index in range(FRAME_CELLS - 1):  # whole vectors, whose ends the next cell overwrites
        memcpy(planes + PLANE_COUNT * index, everywhere, sizeof(everywhere))
    memcpy(planes + ARRAY_SIZE - PLANE_COUNT, everywhere, PLANE_COUNT)

    planes += PLANE_COUNT * (FRAME * MARGIN + MARGIN)  # a1
    width, height = box_around(record, slots)
    for y in range(max(-MARGIN, height - size) if width else 0, min(height + MARGIN, size)):
        for x in range(max(-MARGIN, width - size) if width else 0, min(width + MARGIN, size)):
            planes[PLANE_COUNT * (FRAME * y + x) + REACH_PLANE] = 1
    while slots:
        index = take_lowest(&slots)
        piece = record.pieces[index]
        form = piece.form
        for _ in range(4):  # a smaller piece repeats its last cell, to save a branch
            bit = lowest_bit(form)
            form ^= (form & (form - 1) != 0) << bit
            cell = planes + PLANE_COUNT * (FRAME * (piece.y + (bit >> 1)) + piece.x + (bit & 1))
            cell[COLOUR_PLANES + (index >> 2 & 3)] = cell[SHAPE_PLANES + (index & 3)] = 1
            cell[OWNER_PLANES + (index >> 4 ^ viewer)] = 1
            cell[LAST_PLANE] = index == record.last


cdef bint is_lawful(const Record* record) noexcept nogil:
    """Whether the pieces obey the rules between them, are connected, and fit the player to move."""
    if not is_valid(record) or not record.shapes:
        return False
    cdef Board board
    cdef Placed piece
    cdef u128 before, banned, cells, reached = 0
    cdef int index, corner, lead = 0, left = FRAME, top = FRAME
    memset(&board, 0, sizeof(board))
    for index in range(32):
        piece = record.pieces[index]
        if not piece.form:
            if piece.x or piece.y:
                return False
            continue
        corner = FRAME * (piece.y + 1) + piece.x + 1
        cells = form_cells(piece.form, corner)
        banned = board.occupied | board.near_colour[index >> 2 & 3] | board.near_shape[index & 3]
        if cells & banned or not record.shapes >> (index & 3) & 1:
            return False
        board.near_colour[index >> 2 & 3] |= put_form(&board, piece.form, corner)
        lead += 1 if index < 16 else -1
        left, top, reached = min(left, <int>piece.x), min(top, <int>piece.y), cells
    before = 0
    while reached != before:
        before, reached = reached, board.occupied & on_or_beside(reached)
    cdef bint is_in_corner = left == top == 0 or not reached
    return is_in_corner and reached == board.occupied and lead == player_of(record)


cdef inline int count_images(const Record* record) noexcept nogil:
    return 8 * 24


cdef Record image_of(
    const Record* record, int symmetry, const int* actions, int count, short* mapped
) noexcept nogil:
    """Symmetry 8 * order + turn reorders the colours, and turns or flips the box."""
    cdef Record image = record[0]
    cdef Placed piece
    cdef int colours[4]
    cdef int index, action, number, width, height, turn = symmetry % 8
    for index in range(4):
        colours[index] = index
    reorder(colours, 4, symmetry // 8)
    width, height = box_of(record)
    for index in range(32):
        image.pieces[index & ~12 | colours[index >> 2 & 3] << 2] = turned(
            record.pieces[index], turn, width, height
        )
    if width:
        image.last = record.last & ~12 | colours[record.last >> 2 & 3] << 2
    for action in actions[:count]:
        number = action // FRAME_CELLS % FORM_COUNT
        piece = Placed(FORMS[number], action % FRAME, action % FRAME_CELLS // FRAME)
        piece = turned(piece, turn, width + 2 * MARGIN, height + 2 * MARGIN)
        if not width:  # the first piece always lies at a1
            piece.x = piece.y = MARGIN
        number = count_bits(IS_FORM & ((1 << piece.form) - 1))
        number += FORM_COUNT * colours[action // FRAME_CELLS // FORM_COUNT]
        mapped[action] = FRAME_CELLS * number + FRAME * piece.y + piece.x
    return image


cdef inline int count_placed(const Record* record) noexcept nogil:
    return count_bits(placed_slots(record))


cdef inline bint is_searchable(const Record* record) noexcept nogil:
    return record.last != NO_LAST


cdef int pose_question(
    Question* question, const Record* record, int plies, int* action
) noexcept nogil:
    memset(question, 0, sizeof(Question))
    question.record, question.plies = record[0], min(plies, LONGEST_GAME + 1)
    return UNKNOWN


cdef inline bint suits_a_group(const Record* record) noexcept nogil:
    return False


cdef Task search_group = NULL
