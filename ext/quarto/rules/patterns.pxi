# The rules that a game of Quarto is played under. Everything else in this unit derives from them.
#
# A position names its rules in one byte:
#
#     7   6    5        4       3                        0
#     [ 0 | torus | squares | the attributes that do not count ]
#
# Its upper half numbers the pattern, which is the set of cell groups that count as lines. Cell 4 *
# row + column is bit 4 * row + column of a line.

from itertools import permutations, product


cpdef enum:
    SQUARES = 1 << 4
    TORUS = 1 << 5
    PATTERN_COUNT = 4

cdef enum:
    MOST_LINES = 32  # the search has a byte for each, in one vector
    MOST_MAPS = 128  # the torus's 16 shifts, times 8 turns and flips

cdef cppclass Pattern:  # a set of lines, with the symmetries of the board that preserve it
    Bytes16 maps[MOST_MAPS]  # [map][cell]: where its piece comes from; map 0 is the identity
    u32 lines[MOST_LINES]    # each is a set of cells
    int map_count
    int line_count

cdef struct Rules:
    Pattern* pattern
    int pattern_number
    int counted  # the attributes that make a line complete
    int number   # for keys and weights: it tells the pattern and how many attributes count

cdef Pattern PATTERNS[PATTERN_COUNT]
cdef Rules RULES[16 * PATTERN_COUNT]


cdef u32 shifted(u32 cells, int down, int right) noexcept:
    """Shift a set of cells, wrapping around the edges as on a torus."""
    cdef u32 wrapping = 0x1111 * (0xF0 >> right & 0xF)
    cells = (cells & ~wrapping) << right | (cells & wrapping) >> 4 - right
    return (cells << 4 * down | cells >> 16 - 4 * down) & 0xFFFF


cdef list lines_for(int options):
    lines = [0x000F << 4 * row for row in range(4)] + [0x1111 << column for column in range(4)]
    lines += [0x8421, 0x1248]
    if options & SQUARES:
        lines += [0x0033 << corner for corner in (5, 0, 1, 2, 4, 6, 8, 9, 10)]
    if options & TORUS:
        lines = [shifted(line, shift // 4, shift % 4) for line in lines for shift in range(16)]
    return list(dict.fromkeys(lines))


cdef bint keeps_lines(const Pattern* pattern, Bytes16 sources) noexcept:
    cdef u32 image
    cdef int line, other, cell
    for line in range(pattern.line_count):
        image = 0
        for cell in range(16):
            image |= (pattern.lines[line] >> sources[cell] & 1) << cell
        for other in range(pattern.line_count):
            if image == pattern.lines[other]:
                break
        else:
            return False
    return True


cdef set_up_pattern(Pattern* pattern, list lines):
    """Store the lines, and find their symmetries among all permutations of rows and of columns,
    transposed or not.
    """
    cdef Bytes16 sources = bytes16(0)
    cdef const char* rows
    cdef const char* columns
    cdef int cell, row, column
    cdef bint transposed
    if len(lines) > MOST_LINES:
        raise OverflowError("a pattern has too many lines")
    for line in lines:
        pattern.lines[pattern.line_count] = line
        pattern.line_count += 1
    orders = list(map(bytes, permutations(range(4))))
    for rows, columns, transposed in product(orders, orders, (False, True)):
        for cell in range(16):
            row, column = rows[cell // 4], columns[cell % 4]
            sources[cell] = 4 * column + row if transposed else 4 * row + column
        if keeps_lines(pattern, sources):
            if pattern.map_count == MOST_MAPS:
                raise OverflowError("a pattern has too many symmetries")
            pattern.maps[pattern.map_count] = sources
            pattern.map_count += 1


cdef set_up_rules():
    cdef int pattern, ignored
    for pattern in range(PATTERN_COUNT):
        set_up_pattern(&PATTERNS[pattern], lines_for(16 * pattern))
        for ignored in range(15):
            RULES[16 * pattern + ignored] = Rules(
                &PATTERNS[pattern], pattern, 15 ^ ignored, 4 * pattern + count_bits(ignored)
            )
