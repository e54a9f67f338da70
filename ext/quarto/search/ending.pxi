# The ending, which is the last four cells, as a branch-free formula. It covers the whole game tree,
# so it is exact.
#
# The giver picks a piece p. The opponent puts it on a cell a, and gives back q. The giver puts q
# on a cell b, and gives x or y for the cells c and d. So the giver succeeds if
#
#     for some safe p,  for every a and q,  q wins at once or some b is good.
#
# Byte 4 * p + a of a vector stands for one p and a, each numbered 0 to 3. The other pieces are then
# p ^ 1, p ^ 2 and p ^ 3, and the other cells likewise, so that one step serves all sixteen. A
# wide vector works on two endings, one in each half.

cdef u16 INDEX_OF_BYTE[2][256]  # the two bytes' entries add up to a four-element set's index
cdef u32 TRAITS_OF_FOUR[1820]  # [index of a set of four pieces]: a byte of traits for each
cdef Bytes32 RELATIVE_GAPS[16]            # [set of offsets]: the set of the cells a ^ offset
cdef Bytes32 RELATIVE_PIECE[4]            # [offset]: the piece p ^ offset


cdef inline size_t index_of_four(u32 cells) noexcept nogil:
    return <size_t>INDEX_OF_BYTE[0][cells & 255] + INDEX_OF_BYTE[1][cells >> 8]


cdef inline Gather[Lines]* gaps_gather(
    const Geometry[Lines]* geometry, size_t subset
) noexcept nogil:
    """Return the Gather for four empty cells.

    Its byte s collects the lines whose gaps are subset s.
    """
    return <Gather[Lines]*>geometry.by_gaps + subset


cdef inline Bytes16 lines_by_gaps(const Board[Lines]& board, u32 cell, u32 hand) noexcept nogil:
    """Place the hand with five cells empty, and return the lines' traits by their set of gaps."""
    cdef size_t subset = index_of_four(board.empty ^ 1 << cell)
    return or_gathered(gaps_gather(board.geometry, subset)[0], shared_after(board, cell, hand))


cdef inline Lines with_gaps(Lines lines, int offsets) noexcept nogil:
    return shuffle(lines, as_wide_as(RELATIVE_GAPS[offsets], lines))


cdef inline Lines after_first(Lines lines, int offsets, Lines p) noexcept nogil:
    """The traits of the lines that have these gaps once p is on a."""
    return with_gaps(lines, offsets) | with_gaps(lines, offsets | 1) & p


cdef inline bint ending_succeeds(Lines lines, u32 pool, bint attacking) noexcept nogil:
    """Evaluate the formula above: can the giver win, if `attacking`, or else avoid losing?"""
    cdef Lines listed = as_wide_as(quads(TRAITS_OF_FOUR[index_of_four(pool)]), lines)
    cdef Lines traits[4]  # [offset]
    cdef int offset
    for offset in range(4):
        traits[offset] = shuffle(listed, as_wide_as(RELATIVE_PIECE[offset], lines))
    cdef Lines p = traits[0]
    cdef Lines one_gap[3]  # [b]: the traits of the lines whose one gap is b
    cdef Lines two_gaps[3]  # [b]: of those whose gaps are the two cells other than b
    cdef Lines three_gaps = after_first(lines, 14, p)
    cdef Lines q, x, y, at_c, at_d, hot, both, good, danger
    cdef Lines fails = with_gaps(lines, 1) & p
    cdef int b, c, d, given
    for b in range(3):
        one_gap[b] = after_first(lines, 2 << b, p)
        two_gaps[b] = after_first(lines, 14 ^ 2 << b, p)
    for given in range(3):
        q = traits[1 + given]
        x, y = traits[1 + (given + 1) % 3], traits[1 + (given + 2) % 3]
        good = (one_gap[0] | one_gap[1] | one_gap[2]) & q
        danger = as_wide_as(bytes32(-1), lines)
        for b in range(3):
            c, d = (b + 1) % 3, (b + 2) % 3
            if attacking:
                # One piece must be safe, and the other must win on whichever cell is left.
                at_c, at_d = one_gap[c] | two_gaps[d] & q, one_gap[d] | two_gaps[c] & q
                hot, both = at_c | at_d, (two_gaps[b] | three_gaps & q) & (x & y)
                good = good | is_zero(hot & x) & (minimum(at_c & y, at_d & y) | both)
                good = good | is_zero(hot & y) & (minimum(at_c & x, at_d & x) | both)
            else:
                # One safe piece is enough, because the last placement is the giver's own.
                hot = (one_gap[c] | one_gap[d]) | (two_gaps[c] | two_gaps[d]) & q
                danger = minimum(danger, minimum(hot & x, hot & y))
        fails = fails | (is_zero(good) if attacking else is_zero(good) & danger)
    return any_zero_quad(fails)


cdef inline u32 next_set_of_four(u32 members) noexcept nogil:
    """Return the next larger set of four (Gosper's hack), which is also the next by index."""
    cdef u32 carried = members + (members & -members)
    return carried | (members ^ carried) >> 2 + lowest_bit(members)


cdef void set_up_gaps(Geometry[Lines]* geometry, const Pattern* pattern) noexcept nogil:
    cdef u32 gaps, empty = 15
    cdef int subset, line
    memset(geometry.by_gaps, -1, sizeof(geometry.by_gaps))
    for subset in range(1820):
        for line in range(pattern.line_count):
            gaps = extract_bits(pattern.lines[line], empty)
            if gaps:
                add_to_gather(gaps_gather(geometry, subset), geometry.bytes[line], gaps)
        empty = next_set_of_four(empty)


cdef set_up_endings():
    cdef u32 rest, members = 15
    cdef int subset, index
    for subset in range(1820):
        # Sets with the same upper byte are adjacent, and their lower bytes run through the same
        # sequence for every upper byte of as many bits. So the index is a sum of two look-ups.
        if not INDEX_OF_BYTE[1][members >> 8] and members >> 8:
            INDEX_OF_BYTE[1][members >> 8] = subset
        INDEX_OF_BYTE[0][members & 255] = subset - INDEX_OF_BYTE[1][members >> 8]
        rest = members
        for index in range(4):
            TRAITS_OF_FOUR[subset] |= <u32><u8>TRAITS[take_lowest(&rest)][0] << 8 * index
        members = next_set_of_four(members)
    for index in range(PATTERN_COUNT):
        if IS_NARROW[index]:
            set_up_gaps(<Geometry[Bytes16]*>&GEOMETRIES[index], &PATTERNS[index])
        else:
            set_up_gaps(&GEOMETRIES[index], &PATTERNS[index])
    for offsets in range(16):
        by_cell = [sum([1 << (a ^ k) for k in range(4) if offsets >> k & 1]) for a in range(4)]
        RELATIVE_GAPS[offsets] = twice(vector_of(by_cell * 4))
    for offset in range(4):
        RELATIVE_PIECE[offset] = twice(vector_of([(byte // 4) ^ offset for byte in range(16)]))
