# Table keys for FOUR: a hash of 128 bits. The table keeps 57 bits of each half, and the top
# of one half chooses the bucket.

cdef u64 HASH_CONSTANTS[4 * 16]  # one for each word of a set


cdef inline u64 fold_product(u64 first, u64 second) noexcept nogil:
    cdef u128 product = <u128>first * second
    return <u64>product ^ <u64>(product >> 64)


cdef inline u128 mix_hash(u128 value, u64 tag) noexcept nogil:
    """Mix the bits. Each round is invertible, so two values with the same tag never collide."""
    cdef u64 low_half = <u64>value, high_half = <u64>(value >> 64)
    low_half += fold_product(high_half ^ HASH_CONSTANTS[4], tag ^ HASH_CONSTANTS[5])
    high_half += fold_product(low_half ^ tag, HASH_CONSTANTS[6])
    low_half += fold_product(high_half, HASH_CONSTANTS[7])
    return <u128>high_half << 64 | low_half


cdef inline u128 digest(const Spots& spots) noexcept nogil:
    """The NH hash: add a constant to each word, multiply them in pairs, and sum the products."""
    cdef u128 total = 0
    cdef int word
    for word in range(0, 4 * part_count(spots), 2):
        total += <u128>(word_of(spots, word) + HASH_CONSTANTS[word]) * (
            word_of(spots, word + 1) + HASH_CONSTANTS[word + 1]
        )
    return total


cdef inline u32 hash_of_hands(u32 mine, u32 theirs) noexcept nogil:
    return (mine << 16 | theirs) * 0x9E3779B1U  # one to one


cdef inline int horizon_of(const Position[Spots]& position, int plies) noexcept nogil:
    """Encode the horizon for a key.

    An empty hand ends the game, so all longer horizons are equal.
    """
    cdef bint endless = plies >> 1 >= min(count_bits(position.mine), count_bits(position.theirs))
    return 1 if endless else 2 + plies


cdef inline Key key_of(const Position[Spots]& position, int plies) noexcept nogil:
    """Return a reduced position's key.

    It is a sum over the colours, so their order does not matter.
    """
    cdef Spots touching = position.touching & all_spots(position)
    cdef u64 hands = position.mine | <u64>position.theirs << 16 | <u64>position.allowed << 32
    cdef u128 key = mix_hash(
        digest(touching) + position.numbering.identity, horizon_of(position, plies) << 4
    )
    cdef int colour
    for colour in range(4):
        key += mix_hash(digest(position.open[colour]), hands >> 4 * colour & 0x000F000F000FULL)
    return Key(<u64>(key >> 64), <u64>key & ~<u64>(EXACT_KEY | EFFORT_AND_ANSWER))


cdef void set_up_hash() noexcept nogil:
    cdef u64 golden = 0x9E3779B97F4A7C15ULL, state = 1
    cdef int index
    for index in range(4 * 16):
        state = fold_product(state + golden, golden)
        HASH_CONSTANTS[index] = state | 1
