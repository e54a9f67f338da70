# Quarto's symmetries, and exact table keys.
#
# A map of the board that takes lines to lines keeps the game the same. So does flipping an
# attribute of every piece, or swapping two attributes. The least image of a position has the least
# set of empty cells, one chosen piece flipped to 0, and its four planes sorted.

from itertools import permutations, product


cdef Bytes16 BOARD_MAPS[2][32]  # [squares][map][cell]: the cell that its piece comes from
cdef int BOARD_MAP_COUNT[2]
cdef u64 ORBITS[2][1 << 16]     # [squares][empty cells]: maps to the least image << 16 | that image


cdef u64 find_orbit(bint squares, u32 empty) noexcept nogil:
    cdef u32 image, least_image = 1 << 16
    cdef u64 maps = 0
    cdef int index
    for index in range(BOARD_MAP_COUNT[squares]):
        image = signs(shuffle(cell_bytes(empty), BOARD_MAPS[squares][index]))
        if image < least_image:
            least_image, maps = image, 0
        if image == least_image:
            maps |= 1ULL << index
    store_shared(&ORBITS[squares][empty], maps << 16 | least_image)
    return maps << 16 | least_image


cdef inline void put_in_order(u64* first, u64* second) noexcept nogil:
    first[0], second[0] = min(first[0], second[0]), max(first[0], second[0])


cdef inline u64 least_image(Bytes16 pieces, u32* empty, int hand, bint squares) noexcept nogil:
    """Returns its planes, and maps `empty`. The hand becomes 0, or else the first piece does."""
    cdef u64 orbit = load_shared(&ORBITS[squares][empty[0]])
    if not orbit:
        orbit = find_orbit(squares, empty[0])
    empty[0] = orbit & ALL_CELLS
    cdef u32 maps = orbit >> 16, filled = ALL_CELLS ^ empty[0]
    cdef u64 least_planes = ~0ULL
    cdef u64 planes[4]
    cdef Bytes16 image
    cdef int attribute
    while maps:
        image = shuffle(pieces, BOARD_MAPS[squares][take_lowest(&maps)])
        if hand == NO_PIECE:
            image = image ^ shuffle(image, bytes16(lowest_bit(filled)))
        else:
            image = image ^ bytes16(hand)
        for attribute in range(4):
            planes[attribute] = filled & ~signs(is_zero(image & bytes16(1 << attribute)))
        put_in_order(&planes[0], &planes[1])
        put_in_order(&planes[2], &planes[3])
        put_in_order(&planes[0], &planes[2])
        put_in_order(&planes[1], &planes[3])
        put_in_order(&planes[1], &planes[2])
        least_planes = min(
            least_planes, planes[0] << 48 | planes[1] << 32 | planes[2] << 16 | planes[3]
        )
    return least_planes


cdef inline Key key_of(
    Bytes16 pieces, u32 empty, int hand, bint squares, int plies
) noexcept nogil:
    # The key is the whole question, so two never share one. It has room for eight pieces:
    #
    #     [ planes 32 | empty 16 | plies 5 | squares | has a hand ]
    cdef u64 planes = least_image(pieces, &empty, hand, squares)
    cdef u64 packed = extract_bits(planes, (ALL_CELLS ^ empty) * EACH_PLANE) << 16 | empty
    packed = packed << 7 | plies << 2 | squares << 1 | (hand != NO_PIECE)
    return Key(packed * 0x9E3779B97F4A7C15ULL, packed << 7 | EXACT_KEY)


cdef inline Bytes16 with_piece(Bytes16 pieces, int cell, int piece) noexcept nogil:
    return pieces | cell_bytes(1 << cell) & bytes16(piece)


cdef Bytes16 pieces_of(const Quarto* position) noexcept nogil:
    cdef Bytes16 pieces = bytes16(0)
    cdef int attribute
    for attribute in range(4):
        pieces = pieces | cell_bytes(position.planes >> 16 * attribute) & bytes16(1 << attribute)
    return pieces


cdef Quarto least_position(Quarto position) noexcept nogil:
    cdef u32 empty = position.empty
    position.planes = least_image(pieces_of(&position), &empty, position.hand, position.squares)
    position.empty, position.hand, position.pool = empty, min(position.hand, 0), ALL_CELLS
    cdef u32 filled = ALL_CELLS ^ empty
    while filled:
        position.pool ^= 1 << piece_on(position.planes, take_lowest(&filled))
    return position


cdef set_up_board_maps(bint squares):
    cdef Bytes16 sources = bytes16(0)
    cdef int cell, row, column
    lines = {LINES[line] for line in range(line_count(squares))}
    for rows, columns, transposed in product(*[list(permutations(range(4)))] * 2, (False, True)):
        for cell in range(16):
            row, column = rows[cell // 4], columns[cell % 4]
            sources[cell] = 4 * column + row if transposed else 4 * row + column
        for line in lines:
            if signs(shuffle(cell_bytes(line), sources)) not in lines:
                break
        else:
            BOARD_MAPS[squares][BOARD_MAP_COUNT[squares]] = sources
            BOARD_MAP_COUNT[squares] += 1
