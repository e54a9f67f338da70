# FOUR, as the loops over rows ask for it (core/rows.pxi). docs/learning.md lists the planes.

ctypedef Record Packed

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


cdef void find_legal(const Record* record, u64* legal) noexcept nogil:
    cdef Board board = board_of(record)
    cdef int placements[MOST_LEGAL_MOVES]
    cdef int placement, action
    memset(legal, 0, 8 * ACTION_WORDS)
    for placement in placements[:list_placements(&board, placements)]:
        action = action_of(&board, placement)
        legal[action >> 6] |= 1ULL << (action & 63)


cdef inline Record packed_after(const Record* record, int action) noexcept nogil:
    return record_after(record, action)


cdef inline Record least_packed(const Record* record) noexcept nogil:
    return least_record(record)


cdef inline int options_of(const Record* record) noexcept nogil:
    return record.size << 8 | record.shapes


cdef bint is_stuck(const Board* board) noexcept nogil:
    return board.width > 0 and count_placements(board) == 0


cdef (int, bint, int) standing_of(const Record* record) noexcept nogil:
    cdef Board board = board_of(record)
    cdef int player = player_of(record)
    cdef bint is_lost = is_stuck(&board)
    return player, is_lost, 1 - player if is_lost else -1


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
    """With a viewer of -1, the mover sees it."""
    cdef u8 everywhere[PLANE_COUNT]
    cdef Placed piece
    cdef u8* cell
    cdef int index, bit, x, y, width, height, size = record.size
    if viewer < 0:
        viewer = player_of(record)
    memset(everywhere, 0, PLANE_COUNT)
    everywhere[SIZE_PLANES + size - 3] = 1
    for index in range(32):
        everywhere[HAND_PLANES + (index ^ 16 * viewer)] = (
            record.shapes >> (index & 3) & (record.pieces[index].form == 0)
        )
    for index in range(FRAME_CELLS):
        memcpy(planes + PLANE_COUNT * index, everywhere, PLANE_COUNT)

    planes += PLANE_COUNT * (FRAME * MARGIN + MARGIN)  # a1
    width, height = box_of(record)
    for y in range(max(-MARGIN, height - size) if width else 0, min(height + MARGIN, size)):
        for x in range(max(-MARGIN, width - size) if width else 0, min(width + MARGIN, size)):
            planes[PLANE_COUNT * (FRAME * y + x) + REACH_PLANE] = 1
    for index in range(32):
        piece = record.pieces[index]
        for bit in range(4 if piece.form else 0):
            if piece.form >> bit & 1:
                cell = planes + PLANE_COUNT * (FRAME * (piece.y + bit // 2) + piece.x + bit % 2)
                cell[COLOUR_PLANES + (index >> 2 & 3)] = cell[SHAPE_PLANES + (index & 3)] = 1
                cell[OWNER_PLANES + (index >> 4 ^ viewer)] = 1
                cell[LAST_PLANE] = index == record.last


cdef bint is_lawful(const Record* record) noexcept nogil:
    if not is_valid(record) or not record.shapes:
        return False
    cdef Board board
    cdef Placed piece
    cdef u128 before, banned, cells, reached = 0
    cdef int index, lead = 0, left = FRAME, top = FRAME
    memset(&board, 0, sizeof(board))
    for index in range(32):
        piece = record.pieces[index]
        if not piece.form:
            if piece.x or piece.y:
                return False
            continue
        before = board.occupied
        banned = board.near_colour[index >> 2 & 3] | board.near_shape[index & 3]
        cells = put_form(&board, piece.form, FRAME * (piece.y + 1) + piece.x + 1)
        board.near_colour[index >> 2 & 3] |= cells
        cells = board.occupied ^ before
        if cells & banned or count_cells(cells) <= index & 3 or ~record.shapes >> (index & 3) & 1:
            return False
        lead += 1 if index < 16 else -1
        left, top, reached = min(left, <int>piece.x), min(top, <int>piece.y), cells
    before = 0
    while reached != before:
        before = reached
        reached |= board.occupied & (before << 1 | before >> 1 | before << FRAME | before >> FRAME)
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
    cdef int index, count = 0
    for index in range(32):
        count += record.pieces[index].form != 0
    return count


cdef inline bint is_searchable(const Record* record) noexcept nogil:
    return record.last != NO_LAST


cdef int pose(Question* question, const Record* record, int plies, int* action) noexcept nogil:
    memset(question, 0, sizeof(Question))
    question.record, question.plies = record[0], min(plies, LONGEST_GAME + 1)
    return UNKNOWN
