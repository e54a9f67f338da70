# The table of partition search. A pattern is a proof on narrow sets, with its grounds. It answers
# for each position of the same numbering, hands and horizon that agrees with it in those grounds.
#
# Each worker has its own. A new pattern takes the place of the oldest in a ring, and a shelf lists
# those of one pair of hands. Nine in ten fail because a spot that their winner plays is closed, so
# a shelf's entry holds the likeliest such spots:
#
#     63                42 41               18 17                 0
#     [ the first dominoes | the first singles | the place in the ring ]

cdef enum:
    PLACE_BITS = 18
    SHELF_SIZE = 62
    PATTERNS_A_SHELF = 4  # in the ring, for each shelf
    FEWEST_PATTERNS = 256
    FIRST_PATTERNS = 4096  # the part in use then grows, so small solves stay in the cache

cdef struct Pattern:
    Narrow grounds[5]  # `open`, and then `touching`
    Narrow bits[5]     # of the position that was proven
    u128 tag    # the whole of it; a shelf has only the low half
    u32 pieces  # the one that succeeds, or all that fail
    int answer
    u64 hands   # only the checking build reads it; it gives the struct one size in every build

cdef struct Shelf:
    u64 tag
    u64 count
    u64 entries[SHELF_SIZE]  # the latest to be useful comes first

cdef struct Patterns:  # it starts the worker's cache, and the ring and the shelves follow it
    Pattern* ring
    Shelf* shelves
    u64 capacity
    u64 in_use
    u64 next_place
    u64 salt  # part of each tag: a new one forgets all patterns at no cost


cdef inline Patterns* patterns_of(const Worker* worker) noexcept nogil:
    return <Patterns*>worker.cache


cdef bint prepare_patterns(Worker* worker) noexcept nogil:
    """They last from one question to the next, until the transposition table is cleared."""
    cdef u64 each = sizeof(Pattern) + sizeof(Shelf) // PATTERNS_A_SHELF
    cdef u64 count = min(2 * worker.team.spare_memory // each, <u64>1 << PLACE_BITS)
    cdef u64 salt = (1 + load_shared(&worker.table.clears)) * HASH_CONSTANTS[0]
    count = max(count - count % PATTERNS_A_SHELF, <u64>FEWEST_PATTERNS)
    cdef Patterns* patterns = <Patterns*>reserve_cache(worker, sizeof(Shelf) + count * each)
    if not patterns:
        return False
    if patterns.salt != salt:
        patterns.ring = <Pattern*>(<Shelf*>patterns + 1)  # a whole shelf's room keeps the alignment
        patterns.shelves = <Shelf*>(patterns.ring + count)
        patterns.capacity, patterns.in_use = count, min(count, <u64>FIRST_PATTERNS)
        patterns.next_place, patterns.salt = 0, salt
    return True


cdef inline (Shelf*, u128) shelf_and_tag(
    const Patterns* patterns, const Position[Narrow]& position, int plies
) noexcept nogil:
    """The high half of the tag chooses the shelf. Within a numbering, tags are exact."""
    cdef u64 hands = <u64>horizon_of(position, plies) << 32 | position.mine << 16 | position.theirs
    cdef u128 slot = <u64>(position.numbering.identity >> 64) + hands * HASH_CONSTANTS[1]
    return (
        patterns.shelves + <u64>(slot * (patterns.in_use // PATTERNS_A_SHELF) >> 64),
        slot << 64 | (<u64>position.numbering.identity + hands) ^ patterns.salt,
    )


cdef inline u64 first_spots(Narrow spots) noexcept nogil:
    return word_of(spots, 1) << 42 | word_of(spots, 0) << 40 >> 22


cdef inline bint answers(const Pattern* pattern, const Position[Narrow]& position) noexcept nogil:
    cdef Narrow differs = (position.touching ^ pattern.bits[4]) & pattern.grounds[4]
    cdef int colour
    for colour in range(4):
        differs = differs | (position.open[colour] ^ pattern.bits[colour]) & pattern.grounds[colour]
    return not any_spot(differs) and not (
        pattern.pieces & ~position.allowed if pattern.answer else position.allowed & ~pattern.pieces
    )


cdef inline int recall(
    Patterns* patterns, const Position[Narrow]& position, int plies, Grounds[Narrow]* grounds
) noexcept nogil:
    """The answer and its grounds, or UNKNOWN."""
    cdef u64 closed = first_spots(~all_spots(position)), entry, index
    cdef u128 tag
    cdef Shelf* shelf
    cdef Pattern* pattern
    cdef int colour
    shelf, tag = shelf_and_tag(patterns, position, plies)
    for index in range(shelf.count if shelf.tag == <u64>tag else 0):
        entry = shelf.entries[index]
        if entry & closed:
            continue
        pattern = &patterns.ring[entry & (1 << PLACE_BITS) - 1]
        if answers(pattern, position) and pattern.tag == tag:  # or else the ring has replaced it
            require(pattern.hands == position.mine << 16 | position.theirs, "a pattern's hands fit")
            memmove(shelf.entries + 1, shelf.entries, index * sizeof(entry))
            shelf.entries[0] = entry
            for colour in range(4):
                grounds.open[colour] = pattern.grounds[colour]
            grounds.touching = pattern.grounds[4]
            return pattern.answer
    return UNKNOWN


cdef void grow_patterns(Patterns* patterns) noexcept nogil:
    """Copy each shelf to every place that its hands may now choose."""
    cdef u64 index, before = patterns.in_use
    patterns.in_use = min(4 * before, patterns.capacity)
    for index in reversed(range(1, patterns.in_use // PATTERNS_A_SHELF)):
        patterns.shelves[index] = patterns.shelves[index * before // patterns.in_use]


cdef inline void keep(
    Patterns* patterns, const Position[Narrow]& position, int plies, int answer,
    const Grounds[Narrow]* grounds,
) noexcept nogil:
    cdef u64 place = patterns.next_place
    cdef Shelf* shelf
    cdef Pattern* pattern = &patterns.ring[place]
    cdef Narrow played = no_spots(position)
    cdef int colour
    shelf, pattern.tag = shelf_and_tag(patterns, position, plies)
    require(place < patterns.in_use, "a pattern lies in the part in use")
    if IS_CHECKING and answer:
        require(position.allowed >> (grounds.piece & 31) & 1, "a win names an allowed piece")
    if IS_CHECKING:
        pattern.hands = position.mine << 16 | position.theirs
    pattern.answer = answer
    pattern.pieces = 1 << grounds.piece if answer else position.allowed
    for colour in range(4):
        pattern.grounds[colour], pattern.bits[colour] = grounds.open[colour], position.open[colour]
        played = played | grounds.open[colour] & position.open[colour]
    pattern.grounds[4], pattern.bits[4] = grounds.touching, position.touching
    cdef bint is_ours = shelf.tag == <u64>pattern.tag
    shelf.count = min(shelf.count + 1, <u64>SHELF_SIZE) if is_ours else 1
    memmove(shelf.entries + 1, shelf.entries, (shelf.count - 1) * sizeof(place))
    shelf.tag, shelf.entries[0] = <u64>pattern.tag, first_spots(played) | place
    patterns.next_place += 1
    if patterns.next_place == patterns.capacity:
        patterns.next_place = 0
    elif patterns.next_place == patterns.in_use:
        grow_patterns(patterns)
