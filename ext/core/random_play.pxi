# Random play. Each row has its own random stream, so its result does not depend on the batch's
# size.

cdef inline u64 next_random(u64* stream) noexcept nogil:
    """SplitMix64, by Steele, Lea and Flood."""
    stream[0] += 0x9E3779B97F4A7C15ULL
    cdef u64 bits = (stream[0] ^ stream[0] >> 30) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
    return bits ^ bits >> 31


cdef inline int random_below(int end, u64* stream) noexcept nogil:
    return <u128>next_random(stream) * end >> 64


cdef int random_action(const u64* legal, u64* stream) noexcept nogil:
    cdef int word, count = 0
    for word in range(ACTION_WORDS):
        count += count_bits(legal[word])
    if not count:
        return NO_ACTION
    cdef int skipped = random_below(count, stream)
    word = 0
    while skipped >= count_bits(legal[word]):
        skipped -= count_bits(legal[word])
        word += 1
    cdef int level, below, is_above, bit = 0
    for level in reversed(range(6)):  # a binary search for the chosen bit, with no branch
        below = count_bits(legal[word] >> bit & (1ULL << (1 << level)) - 1)
        is_above = skipped >= below
        skipped, bit = skipped - (below & -is_above), bit + (is_above << level)
    return 64 * word + bit


cdef bint play_randomly(Packed* position, int plies, u64* stream) noexcept nogil:
    """Play so many random moves, and return whether the game is still unfinished."""
    cdef u64 legal[ACTION_WORDS]
    cdef int action
    for _ in range(plies):
        find_legal(position, legal)
        action = random_action(legal, stream)
        if action == NO_ACTION:
            return False
        position[0] = packed_after(position, action)
    return not standing_of(position).is_over


def write_random_actions(bytes rows not None, bytes known, u64 seed, array not None):
    cdef Py_ssize_t row, count = count_rows(rows)
    cdef const Packed* given = first_row(rows)
    cdef long long* out = <long long*>memory_of(array, 8 * count)
    cdef const u64* sets = known_sets(known, count)
    cdef u64 spare[ACTION_WORDS]
    cdef u64 stream
    with nogil:
        for row in range(count):
            poll_interrupt(row)
            stream = next_random(&seed)
            out[row] = random_action(legal_set(given, row, sets, spare), &stream)


def random_rows(
    bytes packed not None, int plies, Py_ssize_t count, u64 seed, bint quiet, u64 games_each
):
    """Return unfinished random positions, or None once they average over `games_each` tries."""
    cdef Packed start = unpack(packed)
    cdef bytes results = new_rows(NULL, count)
    cdef Packed* out = first_row(results)
    cdef Py_ssize_t row = 0
    cdef u64 games = 0, stream = next_random(&seed)
    with nogil:
        while row < count and games < games_each * (row + 1):
            games += 1
            if not games & 0x1FF:
                check_signals()
            out[row] = start
            if play_randomly(out + row, plies, &stream) and not (quiet and wins_at_once(out + row)):
                row, stream = row + 1, next_random(&seed)
    return results if row == count else None
