# The search's view of Quarto: a byte for each line, so that all lines change in one step.
#
# A piece has four of eight traits: bits 0-3 for the attributes that it has, and bits 4-7 for those
# that it lacks. A line's byte holds the traits that all of its pieces share.
#
# The hand is the piece to place, a gift is the piece then handed to the opponent, and a line's gaps
# are its empty cells.

ctypedef fused Lines:  # a byte for each line; Bytes16 is used wherever the pattern fits it
    Bytes16  # at most three lines through a cell
    Bytes32  # at most four in each half

cdef cppclass Gather[T]:  # shuffles that, combined, collect several lines into each byte
    T steps[4]

cdef cppclass Geometry[T]:  # a pattern's lines, assigned to the bytes of a vector
    T apart[16]           # [cell]: all ones for the lines that do not pass through it
    T start_spare         # `Board.spare` for the empty board
    T gaps[2][256]  # [half of the board][its empty cells]: each line's gaps, packed into low bits
    Gather[T] by_cell     # byte c collects the lines through cell c
    Neurons alignment[1]  # so that no Gather below straddles more cache lines than it must
    T by_gaps[4 * 1820]   # a Gather for each set of four empty cells; see ending.pxi
    u8 bytes[MOST_LINES]  # [line]: its byte in the vector

cdef cppclass Board[T]:
    T shared   # [line]: the traits that all its pieces share
    T spare    # [line]: 4 * (its empty cells - 1), which is negative in a full line
    const Geometry[T]* geometry
    const OrderWeights* weights  # [17 * attacking + empty cells]
    u32 empty  # the set of empty cells
    u32 pool   # the pieces off the board, the hand too
    int kinds  # the number of kinds of pieces; see kinds.pxi

cdef Geometry[Bytes32] GEOMETRIES[PATTERN_COUNT]  # a Geometry[Bytes16] reuses a wide one's storage
cdef bint IS_NARROW[PATTERN_COUNT]  # whether the pattern's lines fit Bytes16
cdef Bytes32 TRAITS[16]  # [piece], in every byte
cdef Bytes32 PIECES_WITH[2]  # [nibble of a trait byte][its value]: pieces 0-7, then pieces 8-15
cdef Bytes16 CELL_BITS, CELL_BYTES
cdef Bytes32 HALVES
cdef Bytes16 SWAPS[4]


cdef inline Lines traits_of(u32 piece, const Lines& lines) noexcept nogil:
    return as_wide_as(TRAITS[piece], lines)


cdef inline int gather_steps(const Lines& lines) noexcept nogil:
    return 3 if Lines is Bytes16 else 4


cdef inline Bytes16 or_gathered(const Gather[Lines]& gather, Lines lines) noexcept nogil:
    cdef Lines united = shuffle(lines, gather.steps[0])
    cdef int step
    for step in range(1, gather_steps(lines)):
        united = united | shuffle(lines, gather.steps[step])
    return merge_halves(united)


cdef inline Lines shared_after(const Board[Lines]& board, u32 cell, u32 piece) noexcept nogil:
    return board.shared & (traits_of(piece, board.shared) | board.geometry.apart[cell])


cdef inline Board[Lines] place(const Board[Lines]& board, u32 cell, u32 piece) noexcept nogil:
    cdef Board[Lines] after = board
    after.shared = shared_after(board, cell, piece)
    after.spare = board.spare - (~board.geometry.apart[cell] & 4)
    after.empty ^= 1 << cell
    after.pool ^= 1 << piece
    return after


cdef Board[Lines] board_of(const Quarto* position, const Geometry[Lines]* geometry) noexcept nogil:
    """Build the board of a renumbered position.

    Traits that do not count start cleared in all lines.
    """
    cdef Board[Lines] board
    cdef u32 filled = ALL_CELLS ^ position.empty
    cdef int cell
    board.geometry, board.weights = geometry, WEIGHTS[rules_of(position).number]
    board.kinds = kind_count(rules_of(position))
    board.spare = geometry.start_spare
    board.shared = ~is_zero(board.spare)
    board.shared = board.shared & (
        traits_of(0, board.spare) ^ traits_of(board.kinds - 1, board.spare)
    )
    board.empty = board.pool = ALL_CELLS
    while filled:
        cell = take_lowest(&filled)
        board = place(board, cell, piece_on(position.planes, cell))
    return board


# A piece is safe if it cannot complete a line. Giving any other piece loses at once.

cdef cppclass Dangers:  # what makes a gift unsafe, for each cell where the hand may go
    Bytes16 elsewhere  # [cell]: the traits that win on some other cell
    Bytes16 created    # [cell]: the traits that will win, if a piece with them fills this cell
    Bytes16 vacant     # [cell]: all ones if it is empty


cdef inline Bytes16 cell_bytes(u32 cells) noexcept nogil:
    return equal(shuffle(low(as_bytes(shorts(cells))), CELL_BYTES) & CELL_BITS, CELL_BITS)


cdef inline Dangers dangers_of(const Board[Lines]& board) noexcept nogil:
    cdef const Gather[Lines]* by_cell = &board.geometry.by_cell
    cdef Dangers dangers
    dangers.vacant = cell_bytes(board.empty)
    dangers.created = or_gathered(by_cell[0], board.shared & is_zero(board.spare - 4))
    # OR together the other fifteen cells: one neighbour, then the next two, four and eight.
    cdef Bytes16 group = (
        or_gathered(by_cell[0], board.shared & is_zero(board.spare)) & dangers.vacant
    )
    cdef Bytes16 other_group
    cdef int level
    dangers.elsewhere = bytes16(0)
    for level in range(4):
        other_group = shuffle(group, SWAPS[level])
        dangers.elsewhere = dangers.elsewhere | other_group
        group = group | other_group
    return dangers


cdef inline Bytes32 safe_gifts(
    const Dangers& dangers, const Board[Lines]& board, int hand
) noexcept nogil:
    """For each cell, return the pieces that are safe to give once the hand is placed there.

    Byte `cell` holds pieces 0-7, and byte 16 + `cell` holds pieces 8-15.
    """
    cdef Bytes32 winning = twice(
        dangers.elsewhere | dangers.created & traits_of(hand, dangers.created)
    )
    cdef Bytes32 unsafe = (
        shuffle(PIECES_WITH[0], winning & 15) | shuffle(PIECES_WITH[1], high_nibbles(winning))
    )
    cdef u32 pieces = last_copies(board.pool ^ 1 << hand, board.kinds)
    return shuffle(as_bytes(shorts(pieces)), HALVES) & twice(dangers.vacant) & ~unsafe


cdef inline u32 gifts_at(Bytes32& gifts, size_t cell) noexcept nogil:
    return <u8>gifts[cell] | <u8>gifts[16 + cell] << 8


cdef inline u32 cells_with_gifts(Bytes32 gifts) noexcept nogil:
    return ALL_CELLS ^ signs(is_zero(merge_halves(gifts)))


cdef inline Bytes16 gift_counts(Bytes32 gifts) noexcept nogil:
    cdef Bytes32 counts = bits_by_byte(gifts)
    return low(counts) + high(counts)


cdef void add_to_gather(Gather[Lines]* gather, int source, int target) noexcept nogil:
    cdef int step = 0
    target += source & 16
    while gather.steps[step][target] >= 0:
        step += 1
    gather.steps[step][target] = source & 15


cdef bint build_geometry(Geometry[Lines]* geometry, const Pattern* pattern) noexcept nogil:
    """Assign each line a byte in the first half with room. Returns False if they do not all fit."""
    cdef u32 crowded[2]  # [half]: the cells that can take no more lines
    cdef int used[2]
    cdef int line, cell, half, byte, last_step = gather_steps(geometry.start_spare) - 1
    crowded[0] = crowded[1] = used[0] = used[1] = 0
    memset(geometry.apart, -1, sizeof(geometry.apart))
    memset(geometry.gaps, 0, sizeof(geometry.gaps))
    geometry.start_spare = ~geometry.apart[0]
    memset(&geometry.by_cell, -1, sizeof(geometry.by_cell))
    for line in range(pattern.line_count):
        for half in range(<int>sizeof(Lines) // 16):
            if used[half] < 16 and not crowded[half] & pattern.lines[line]:
                break
        else:
            return False
        byte = geometry.bytes[line] = 16 * half + used[half]
        used[half] += 1
        geometry.start_spare[byte] = 12
        for cell in range(512):
            geometry.gaps[cell >> 8][cell & 255][byte] = extract_bits(
                pattern.lines[line] >> 8 * (cell >> 8), cell & 255
            )
        for cell in range(16):
            if pattern.lines[line] >> cell & 1:
                geometry.apart[cell][byte] = 0
                add_to_gather(&geometry.by_cell, byte, cell)
                crowded[half] |= (geometry.by_cell.steps[last_step][16 * half + cell] >= 0) << cell
    return True


cdef set_up_boards():
    global CELL_BITS, CELL_BYTES, HALVES
    cdef int number, piece, nibble, value
    CELL_BITS = vector_of([1 << cell % 8 for cell in range(16)])
    CELL_BYTES = vector_of([cell // 8 for cell in range(16)])
    HALVES = join(bytes16(0), bytes16(1))
    for level in range(4):
        SWAPS[level] = vector_of([cell ^ 1 << level for cell in range(16)])
    for number in range(PATTERN_COUNT):
        IS_NARROW[number] = build_geometry(
            <Geometry[Bytes16]*>&GEOMETRIES[number], &PATTERNS[number]
        )
        if not IS_NARROW[number] and not build_geometry(&GEOMETRIES[number], &PATTERNS[number]):
            raise OverflowError("a pattern has too many lines through one cell")
    for piece in range(16):
        TRAITS[piece] = bytes32(piece | (15 ^ piece) << 4)
        for nibble in range(2):
            for value in range(16):
                if TRAITS[piece][0] >> 4 * nibble & value:
                    (<u8*>(PIECES_WITH + nibble))[piece // 8 * 16 + value] |= 1 << piece % 8
