# The last four cells, as a formula without a branch. It covers the whole tree, so it is exact.
#
# The giver picks a piece p. The opponent puts it on a cell a, and gives back q. The giver puts q
# on a cell b, and gives x or y for the cells c and d. So the giver succeeds if
#
#     for some safe p,  for every a and q,  q wins at once or some b is good.
#
# Pieces and cells are numbered 0 to 3, so the others are p ^ 1, p ^ 2 and p ^ 3, and likewise for
# a. The formula takes one step for each q, and works on all the rest at once:
#
#     byte 4 * a + j    the cell a ^ j; j = 0 repeats j = 3
#     bit p             a truth about x
#     bit 4 + p         the same about y
#
# A wide vector works on two endings, one in each half.

cdef cppclass LastPieces:  # for four pieces, by the lower and upper nibble of a line's traits
    Bytes16 singles_and_triples[2]  # bit i: piece i shares a trait; bit 4 + i: all but i do
    Bytes16 pairs[2]                # bit 2 * (k - 1): 0 and k do; the next bit: the other two do

cdef cppclass Step:  # tables that turn those masks into truths about x and y, for one q
    Bytes32 single   # x fits
    Bytes32 with_p   # x and p do
    Bytes32 with_q   # x and q do
    Bytes32 triple   # x, p and q do

cdef enum:  # the sets of gaps that each byte fetches, for its cell c = a ^ j
    ONLY_A
    ONLY_C
    A_AND_C
    NEITHER_A_NOR_C
    ALL_BUT_C
    ALL_BUT_A
    ALL_FOUR
    NEXT_CELL  # and the bytes of the two other cells
    CELL_AFTER_NEXT
    OTHER_PAIR_OF_CELLS
    FETCH_COUNT

cdef u16 RANKS[1 << 16]            # [set of four]: its place among those sets
cdef LastPieces LAST_PIECES[1820]  # [rank]
cdef Bytes16 FOURSOMES[1820]       # [rank]: leaves a line with four gaps the traits of all four
cdef Step STEPS[3]                 # [n]: x is p ^ n + 1, and y and q follow in the cycle 1, 2, 3
cdef Bytes32 FETCHES[FETCH_COUNT]
cdef Bytes32 FIRST_NIBBLES


cdef inline Gather[Lines]* gaps_gather(const Geometry[Lines]* geometry, size_t rank) noexcept nogil:
    """For four empty cells: byte s gathers the lines whose gaps are the subset s of them."""
    return <Gather[Lines]*>geometry.by_gaps + rank


cdef inline Bytes16 lines_by_gaps(const Board[Lines]& board, u32 cell, u32 hand) noexcept nogil:
    """The traits of the lines after a fifth-last placement, by their set of gaps."""
    cdef size_t rank = RANKS[board.empty ^ 1U << cell]
    return unite(gaps_gather(board.geometry, rank)[0], shared_after(board, cell, hand))


cdef inline Lines fetch(Lines source, int what) noexcept nogil:
    return shuffle(source, as_wide_as(FETCHES[what], source))


cdef inline Lines spread(const Bytes32& table, Lines masks) noexcept nogil:
    return shuffle(as_wide_as(table, masks), masks)


cdef inline bint ending_succeeds(Lines lines, size_t pool_rank, bint attacking) noexcept nogil:
    cdef const LastPieces* pieces = LAST_PIECES + pool_rank
    if attacking:
        lines = lines & in_each_half(FOURSOMES[pool_rank], lines)
    cdef Lines lower = lines & 15, upper = high_nibbles(lines)
    cdef Lines singles = (
        look_up(pieces.singles_and_triples[0], lower)
        | look_up(pieces.singles_and_triples[1], upper)
    )
    cdef Lines pairs = look_up(pieces.pairs[0], lower) | look_up(pieces.pairs[1], upper)
    cdef Lines triples = high_nibbles(singles)
    cdef Lines single = fetch(singles, ONLY_C) & 15, triple = fetch(triples, ALL_BUT_C)
    cdef Lines alone[3]     # x wins on the byte's cell, without q
    cdef Lines together[3]  # x and q win on the two cells other than the byte's
    cdef Lines two, at_c, at_d, hot, sure, in_the_end, good, succeeding = ~fetch(singles, ONLY_A)
    cdef Step* step
    cdef int n
    for n in range(3):
        step, two = STEPS + n, shift_right(pairs, 2 * n) & 15
        alone[n] = spread(step.single, single) | spread(step.with_p, fetch(two, A_AND_C))
        together[n] = spread(step.with_q, fetch(two, NEITHER_A_NOR_C))
        together[n] = together[n] | spread(step.triple, triple)
    for n in range(3):
        # Here a byte's cell is c. Then d is the next one, and b the one after that.
        if attacking:
            # One piece must be safe, and the other must win on whichever cell is left.
            at_c = alone[n] | fetch(together[n], NEXT_CELL)
            at_d = fetch(alone[n], NEXT_CELL) | together[n]
            hot, sure = at_c | at_d, at_c & at_d
            in_the_end = fetch(together[(n + 1) % 3], CELL_AFTER_NEXT) | (
                fetch(triples, ALL_BUT_A) | fetch(triples, ALL_FOUR)
            )
            good = ~hot & (shift_right(sure, 4) | in_the_end)
            good = good | ~shift_right(hot, 4) & (sure | in_the_end)
        else:
            # One safe piece is enough, because the last placement is the giver's own.
            hot = alone[n] | together[n]
            hot = hot | fetch(hot, NEXT_CELL)
            good = ~(hot & shift_right(hot, 4))
        good = good | alone[(n + 2) % 3]  # q wins at once
        good = good | shift_right(good, 8)
        succeeding = succeeding & (good | shift_right(good, 16))
    succeeding = succeeding & shift_right(succeeding, 32)
    succeeding = succeeding & fetch(succeeding, OTHER_PAIR_OF_CELLS)
    return any_bit(succeeding & as_wide_as(FIRST_NIBBLES, lines))


cdef inline u32 next_set_of_four(u32 members) noexcept nogil:
    """In rising order, which is the order of their ranks."""
    cdef u32 carried = members + (members & -members)
    return carried | (members ^ carried) >> 2 + lowest_bit(members)


cdef void set_up_gaps(Geometry[Lines]* geometry, const Pattern* pattern) noexcept nogil:
    cdef u32 gaps, empty = 15
    cdef int rank, line
    memset(geometry.by_gaps, -1, sizeof(geometry.by_gaps))
    for rank in range(1820):
        for line in range(pattern.line_count):
            gaps = extract_bits(pattern.lines[line], empty)
            if gaps:
                add_to_gather(gaps_gather(geometry, rank), geometry.bytes[line], gaps)
        empty = next_set_of_four(empty)


cdef inline int pair_bit(int piece, int offset) noexcept nogil:
    """Of the pair of a piece and that piece ^ offset."""
    return 2 * (offset - 1) + (piece != 0 and piece != offset)


cdef void set_up_last_pieces(int rank, u32 pool) noexcept nogil:
    cdef LastPieces* pieces = LAST_PIECES + rank
    cdef int listed[4]
    cdef int trait, piece, offset, nibble, having, triples, pairs, of_all = 0
    for piece in range(4):
        listed[piece] = take_lowest(&pool)
    for trait in range(8):
        having = triples = pairs = 0
        for piece in range(4):
            having |= (TRAITS[listed[piece]][0] >> trait & 1) << piece
        for piece in range(4):
            triples |= (having | 1 << piece == 15) << piece
            for offset in range(1, 4):
                if having >> piece & having >> (piece ^ offset) & 1:
                    pairs |= 1 << pair_bit(piece, offset)
        of_all |= (having == 15) << trait
        for nibble in range(16):
            if nibble >> trait % 4 & 1:
                (<u8*>pieces.singles_and_triples)[trait // 4 * 16 + nibble] |= having | triples << 4
                # The first two bits stand again at the top, so that each step finds a nibble.
                (<u8*>pieces.pairs)[trait // 4 * 16 + nibble] |= pairs | pairs << 6
    FOURSOMES[rank] = bytes16(-1)
    FOURSOMES[rank][15] = of_all


cdef void set_up_step(Step* step, int n) noexcept nogil:
    cdef int byte, bit, p, x, y, q = 1 + (n + 2) % 3, pairs
    for byte in range(32):
        pairs = (byte & 15) << 2 * n
        pairs |= pairs >> 6
        for bit in range(8):
            p, x, y = bit % 4, 1 + (n + bit // 4) % 3, 1 + (n + 1 - bit // 4) % 3
            step.single[byte] = step.single[byte] | (byte >> (p ^ x) & 1) << bit
            step.with_p[byte] = step.with_p[byte] | (pairs >> pair_bit(p, x) & 1) << bit
            step.with_q[byte] = step.with_q[byte] | (pairs >> pair_bit(p ^ q, y) & 1) << bit
            step.triple[byte] = step.triple[byte] | (byte >> (p ^ y) & 1) << bit


cdef void set_up_endings() noexcept nogil:
    cdef u32 members = 15
    cdef int rank, n, byte, a, j, c
    for rank in range(1820):
        RANKS[members] = rank
        set_up_last_pieces(rank, members)
        members = next_set_of_four(members)
    for n in range(3):
        set_up_step(STEPS + n, n)
    for byte in range(32):
        a, j = byte // 4 % 4, byte % 4 or 3
        c = a ^ j
        FETCHES[<int>ONLY_A][byte] = 1 << a
        FETCHES[<int>ONLY_C][byte] = 1 << c
        FETCHES[<int>A_AND_C][byte] = 1 << a | 1 << c
        FETCHES[<int>NEITHER_A_NOR_C][byte] = 15 ^ 1 << a ^ 1 << c
        FETCHES[<int>ALL_BUT_C][byte] = 15 ^ 1 << c
        FETCHES[<int>ALL_BUT_A][byte] = 15 ^ 1 << a
        FETCHES[<int>ALL_FOUR][byte] = 15
        FETCHES[<int>NEXT_CELL][byte] = 4 * a + 1 + j % 3
        FETCHES[<int>CELL_AFTER_NEXT][byte] = 4 * a + 1 + (j + 1) % 3
        FETCHES[<int>OTHER_PAIR_OF_CELLS][byte] = byte % 16 ^ 8
        FIRST_NIBBLES[byte] = 15 * (byte % 16 == 0)
