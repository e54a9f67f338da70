# The search's view of Quarto: a byte for each line, so that all lines change in one step.
#
# A piece has four of eight traits: bits 0-3 for the attributes that it has, and bits 4-7 for those
# that it lacks. A line's byte holds the traits that all of its pieces share.

ctypedef fused Lines:
    Bytes16  # the ten plain lines
    Bytes32  # those and the middle square, then the other eight squares

cdef cppclass Board[T]:
    T shared
    T spare  # 4 * (empty cells - 1), which is negative in a full line
    u32 empty
    u32 pool

cdef cppclass Gather[T]:
    # Shuffles that bring lines together. At most three plain lines or four squares meet.
    T steps[4]

cdef cppclass Geometry[T]:
    T traits[16]   # [piece], in every byte
    T through[16]  # [cell], all ones for the lines through it
    T start_spare
    Gather[T] by_cell

cdef Geometry[Bytes16] PLAIN
cdef Geometry[Bytes32] SQUARES
cdef Bytes32 PIECES_WITH[2]  # [nibble of a trait byte][its value]: pieces 0-7, then pieces 8-15
cdef Bytes16 CELL_BITS, CELL_BYTES
cdef Bytes32 HALVES
cdef Bytes16 SWAPS[4]


cdef inline Geometry[Lines]* geometry(const Lines& lines) noexcept nogil:
    if Lines is Bytes16:
        return &PLAIN
    else:
        return &SQUARES


cdef inline int gather_steps(const Lines& lines) noexcept nogil:
    return 3 if Lines is Bytes16 else 4


cdef inline Bytes16 unite(const Gather[Lines]& gather, Lines lines) noexcept nogil:
    cdef Lines united = shuffle(lines, gather.steps[0])
    cdef int step
    for step in range(1, gather_steps(lines)):
        united = united | shuffle(lines, gather.steps[step])
    return merge_halves(united)


cdef inline Lines shared_after(const Board[Lines]& board, int cell, int piece) noexcept nogil:
    cdef Geometry[Lines]* shape = geometry(board.shared)
    return board.shared & (shape.traits[piece] | ~shape.through[cell])


cdef inline Board[Lines] place(const Board[Lines]& board, int cell, int piece) noexcept nogil:
    cdef Board[Lines] after
    after.shared = shared_after(board, cell, piece)
    after.spare = board.spare - (geometry(board.shared).through[cell] & 4)
    after.empty = board.empty ^ 1 << cell
    after.pool = board.pool ^ 1 << piece
    return after


cdef Board[Lines] board_of(const Quarto* position, const Geometry[Lines]* shape) noexcept nogil:
    cdef Board[Lines] board
    cdef u32 filled = ALL_CELLS ^ position.empty
    cdef int cell
    board.spare = shape.start_spare
    board.shared = ~is_zero(board.spare)
    board.empty = board.pool = ALL_CELLS
    while filled:
        cell = take_lowest(&filled)
        board = place(board, cell, piece_on(position.planes, cell))
    return board


# A piece is safe if it cannot complete a line. Giving any other piece loses at once.

cdef cppclass Dangers:
    Bytes16 elsewhere  # [cell]: the traits that win on some other cell
    Bytes16 created    # [cell]: the traits that will win, if a piece with them fills this cell
    Bytes16 vacant     # [cell]: all ones if it is empty


cdef inline Bytes16 cell_bytes(u32 cells) noexcept nogil:
    return equal(shuffle(low(as_bytes(shorts(cells))), CELL_BYTES) & CELL_BITS, CELL_BITS)


cdef inline Dangers dangers_of(const Board[Lines]& board) noexcept nogil:
    cdef Gather[Lines]* by_cell = &geometry(board.shared).by_cell
    cdef Dangers dangers
    dangers.vacant = cell_bytes(board.empty)
    dangers.created = unite(by_cell[0], board.shared & is_zero(board.spare - 4))
    # Unite the other fifteen cells: one neighbour, then the next two, four and eight.
    cdef Bytes16 group = unite(by_cell[0], board.shared & is_zero(board.spare)) & dangers.vacant
    cdef Bytes16 other_group
    cdef int level
    dangers.elsewhere = bytes16(0)
    for level in range(4):
        other_group = shuffle(group, SWAPS[level])
        dangers.elsewhere = dangers.elsewhere | other_group
        group = group | other_group
    return dangers


cdef inline Bytes32 safe_gifts(const Dangers& dangers, u32 pool, int hand) noexcept nogil:
    """For each cell, the pieces that are safe once the hand is there: 0-7, then 8-15."""
    cdef Bytes32 winning = twice(dangers.elsewhere | dangers.created & PLAIN.traits[hand])
    cdef Bytes32 unsafe = (
        shuffle(PIECES_WITH[0], winning & 15) | shuffle(PIECES_WITH[1], high_nibbles(winning))
    )
    return shuffle(as_bytes(shorts(pool ^ 1 << hand)), HALVES) & twice(dangers.vacant) & ~unsafe


cdef inline u32 gifts_at(Bytes32& gifts, int cell) noexcept nogil:
    return <u8>gifts[cell] | <u8>gifts[16 + cell] << 8


cdef inline u32 cells_with_gifts(Bytes32 gifts) noexcept nogil:
    return ALL_CELLS ^ signs(is_zero(merge_halves(gifts)))


cdef inline Bytes16 gift_counts(Bytes32 gifts) noexcept nogil:
    cdef Bytes32 counts = bits_by_byte(gifts)
    return low(counts) + high(counts)


cdef inline int byte_of_line(int line) noexcept nogil:
    return line if line <= 10 else line + 5


cdef void clear_gather(Gather[Lines]* gather) noexcept nogil:
    memset(gather, -1, sizeof(gather[0]))


cdef void add_to_gather(Gather[Lines]* gather, int line, int target) noexcept nogil:
    cdef int source = byte_of_line(line), step = 0
    target += source & 16
    while gather.steps[step][target] >= 0:
        step += 1
    gather.steps[step][target] = source & 15


cdef void set_up_geometry(Geometry[Lines]* shape) noexcept nogil:
    cdef int line, cell, piece
    clear_gather(&shape.by_cell)
    for piece in range(16):
        memset(shape.traits + piece, piece | (15 ^ piece) << 4, sizeof(Lines))
    for line in range(line_count(Lines is Bytes32)):
        shape.start_spare[byte_of_line(line)] = 12
        for cell in range(16):
            if LINES[line] >> cell & 1:
                shape.through[cell][byte_of_line(line)] = -1
                add_to_gather(&shape.by_cell, line, cell)


cdef set_up_boards():
    global CELL_BITS, CELL_BYTES, HALVES
    cdef int piece, nibble, value
    CELL_BITS = vector_of([1 << cell % 8 for cell in range(16)])
    CELL_BYTES = vector_of([cell // 8 for cell in range(16)])
    HALVES = join(bytes16(0), bytes16(1))
    for level in range(4):
        SWAPS[level] = vector_of([cell ^ 1 << level for cell in range(16)])
    set_up_geometry(&PLAIN)
    set_up_geometry(&SQUARES)
    for piece in range(16):
        for nibble in range(2):
            for value in range(16):
                if PLAIN.traits[piece][0] >> 4 * nibble & value:
                    (<u8*>(PIECES_WITH + nibble))[piece // 8 * 16 + value] |= 1 << piece % 8
