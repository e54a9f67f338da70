# Quarto's symmetries, and exact table keys.
#
# A map of the board that takes lines to lines keeps the game the same. So does flipping an
# attribute of every piece, or swapping two attributes that both count or both do not. The canonical
# position is the least image under these symmetries: it has the least set of empty cells, one
# chosen piece flipped to 0, and its planes sorted.

cdef enum:
    MAPS_PER_WORD = 48
    ORBIT_WORDS = 3
    MOST_KEYED_PIECES = 7  # what the key's 28 bits of planes hold

# [pattern][word][empty cells]: the least image of that set of cells in the low 16 bits, and above
# them which of the word's 48 maps give it. The words are filled on demand. Each is valid by itself,
# so threads need no lock.
cdef u64 ORBITS[PATTERN_COUNT][ORBIT_WORDS][1 << 16]
cdef u64 MEMBERS_OF[256]  # [byte]: the indices of its set bits, a byte for each, the least first


cdef u64 find_orbit(const Rules* rules, int word, u32 empty) noexcept nogil:
    cdef u32 image, least_image = 1 << 16
    cdef u64 maps = 0
    cdef int index
    for index in range(rules.pattern.map_count):
        image = signs(shuffle(cell_bytes(empty), rules.pattern.maps[index]))
        if image < least_image:
            least_image, maps = image, 0
        if image == least_image and index // MAPS_PER_WORD == word:
            maps |= 1ULL << index % MAPS_PER_WORD
    store_shared(&ORBITS[rules.pattern_number][word][empty], maps << 16 | least_image)
    return maps << 16 | least_image


cdef inline void put_in_order(u64* planes, int first, int second, int counted) noexcept nogil:
    if not (counted >> first ^ counted >> second) & 1:
        planes[first], planes[second] = (
            max(planes[first], planes[second]), min(planes[first], planes[second])
        )


cdef inline u64 sorted_planes(Bytes16 image, u32 cells, int counted, int width) noexcept nogil:
    cdef u64 planes[4]
    cdef int first, second
    for first in range(4):
        planes[first] = cells & signs(shift_left(image, 7 - first))
    for first in range(3):
        for second in range(first + 1, 4):
            put_in_order(planes, first, second, counted)
    return planes[0] | planes[1] << width | planes[2] << 2 * width | planes[3] << 3 * width


cdef inline Bytes16 few_members(u32 cells) noexcept nogil:
    """List a set of at most eight cells, a byte for each."""
    cdef int count = count_bits(cells & 255)
    cdef u64 later = MEMBERS_OF[cells >> 8] + 0x0808080808080808ULL
    return bytes_of_word(MEMBERS_OF[cells & 255] | later << 4 * count << 4 * count)


cdef inline u64 least_image(
    const Rules* rules, Bytes16 pieces, u32* empty, int hand, bint for_key
) noexcept nogil:
    """Return the planes of the least image, and replace `empty` by its image.

    The attributes are flipped so that the hand becomes piece 0, or without a hand the first piece
    on the board does. For a key the planes leave out the empty cells, and all four are sorted,
    since the search's pieces have only zeros in those that do not count.
    """
    cdef u64 orbit, least_planes = ~0ULL
    cdef u32 before = empty[0], filled
    cdef Bytes16 image, listed
    cdef int word = 0
    while MAPS_PER_WORD * word < rules.pattern.map_count:
        orbit = load_shared(&ORBITS[rules.pattern_number][word][before])
        orbit = orbit or find_orbit(rules, word, before)
        empty[0], orbit = orbit & ALL_CELLS, orbit >> 16
        filled = ALL_CELLS ^ empty[0]
        if for_key:
            listed, filled = few_members(filled), (1 << count_bits(filled)) - 1
        while orbit:
            image = shuffle(pieces, rules.pattern.maps[MAPS_PER_WORD * word + lowest_bit(orbit)])
            orbit &= orbit - 1
            if for_key:
                image = shuffle(image, listed)
            if hand == NO_PIECE:
                image = image ^ shuffle(image, bytes16(lowest_bit(filled) & 15))
            else:
                image = image ^ bytes16(hand)
            least_planes = min(least_planes, sorted_planes(
                image, filled, 15 if for_key else rules.counted,
                MOST_KEYED_PIECES if for_key else 16,
            ))
        word += 1
    return least_planes


cdef Key key_of(const Rules* rules, Bytes16 kinds, u32 empty, int hand, int plies) noexcept nogil:
    # The key is the whole question, so two never share one. An entry has 57 bits for it:
    #
    #     [ planes 28 | empty 16 | plies 5 | rules 7 | has a hand ]
    static_assert(4 * PATTERN_COUNT <= 1 << 7)
    static_assert(4 * MOST_KEYED_PIECES + 16 + 5 + 7 + 1 <= 64 - 7)
    static_assert(ORBIT_WORDS * MAPS_PER_WORD >= MOST_MAPS)
    cdef u64 packed = least_image(rules, kinds, &empty, hand, True) << 16
    packed = (packed | empty) << 13 | plies << 8 | rules.number << 1 | (hand != NO_PIECE)
    return Key(packed * 0x9E3779B97F4A7C15ULL, packed << 7 | EXACT_KEY)


cdef Bytes16 pieces_of(const Quarto* position) noexcept nogil:
    cdef Bytes16 pieces = bytes16(0)
    cdef int attribute
    for attribute in range(4):
        pieces = pieces | cell_bytes(position.planes >> 16 * attribute) & bytes16(1 << attribute)
    return pieces


cdef Quarto canonical_position(Quarto position) noexcept nogil:
    cdef u32 empty = position.empty
    position.planes = least_image(
        rules_of(&position), pieces_of(&position), &empty, position.hand, False
    )
    position.empty, position.hand = empty, min(position.hand, 0)
    position.pool = pool_of(position.planes, empty)
    return position


cdef void set_up_keys() noexcept nogil:
    cdef int byte, member
    for byte in range(256):
        for member in range(7, -1, -1):
            if byte >> member & 1:
                MEMBERS_OF[byte] = MEMBERS_OF[byte] << 8 | member
