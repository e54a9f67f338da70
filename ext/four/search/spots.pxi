# The search's view of FOUR has no board. A spot is a shape on given cells.
#
# Every rule but "touch something" forbids a pair of pieces: they overlap, they lie side by side
# with one shape or colour, or they are too far apart for the box (which fits exactly when every two
# pieces fit). So a position is the set of spots still open to each colour. A move is a few ANDs.
#
# A set of spots has one 64-bit SIMD lane for each shape, and spot s is bit s % 64 of word s // 64:
#
#     part 0:  [ 64 singles | 64 dominoes | 64 Ls | 64 squares ]
#     part 1:  [ 64 singles | 64 dominoes | 64 Ls | 64 squares ]  ...
#
# Spots never reopen, so the search renumbers them into fewer parts as soon as they fit.
# A move is 4 * spot + colour.

ctypedef fused Spots:  # a set of spots, by its width
    Narrow  # up to 64 of each shape
    Medium  # up to 128
    Wide  # up to 1,024

ctypedef fused FewerSpots:
    Narrow
    Medium

cdef cppclass Links[T]:  # what playing one spot does to the others
    T clash   # the spots that a piece here closes to every colour
    T beside  # those that it touches, and so closes to its own colour

cdef cppclass Numbering[T]:  # an assignment of spots to bits, which all positions below it share
    u128 identity                # a hash of the spots and their order
    u16 places[256 * 16]         # [spot]: its place, 8 * its corner on the grid + its form's number
    T pairs[2 * (1 + 256 * 16)]  # the Links of NO_SPOT, which clashes with all, and of each spot

cdef cppclass Position[T]:
    T open[4]    # [colour]: the spots that no placed piece forbids
    T touching   # the spots beside some piece
    Numbering[T]* numbering
    u32 mine     # the pieces that the mover holds
    u32 theirs   # those of the opponent
    u32 allowed  # mine, less those that the last move bans

cdef struct Cursor:  # an iterator over a set of spots
    const u64* words
    u64 words_left  # the set of non-empty words still to visit
    u64 bits        # what is left of the current word
    int spot        # the current spot

cdef enum:
    NO_SPOT = -1
    NO_MOVE = -1

cdef Lanes LANES_OF[16]  # [set of shapes]: a mask of all their spots


cdef void set_up_lanes() noexcept nogil:
    cdef int shapes, shape
    for shapes in range(16):
        for shape in range(4):
            LANES_OF[shapes][shape] = ~0ULL if shapes >> shape & 1 else 0


cdef inline int part_count(const Spots& spots) noexcept nogil:
    return sizeof(Spots) // sizeof(Lanes)


cdef inline u64 word_of(const Spots& spots, int word) noexcept nogil:
    return words_of(spots)[word]


cdef inline int shape_of(int spot) noexcept nogil:
    return spot >> 6 & 3


cdef inline int piece_of(int move) noexcept nogil:
    return 4 * (move & 3) + shape_of(move >> 2)


cdef inline int shapes_in(u32 pieces, int colour) noexcept nogil:
    return pieces >> 4 * colour & 15


cdef inline Lanes merge_parts(const Spots& spots) noexcept nogil:
    cdef Lanes merged = spots.parts[0]
    cdef int part
    for part in range(1, part_count(spots)):
        merged = merged | spots.parts[part]
    return merged


cdef inline bint any_spot(Spots spots) noexcept nogil:
    return any_bit(merge_parts(spots))


cdef inline u32 shapes_of(Spots spots) noexcept nogil:
    return 15 ^ signs(is_zero(merge_parts(spots)))


cdef inline bint has_spot(const Spots& spots, int spot) noexcept nogil:
    return spot < 256 * part_count(spots) and word_of(spots, spot >> 6) >> (spot & 63) & 1


cdef inline void flip_spot(Spots& spots, int spot) noexcept nogil:
    words_of(spots)[spot >> 6] ^= 1ULL << (spot & 63)


cdef inline Lanes counts_by_shape(const Spots& spots) noexcept nogil:
    cdef Bytes32 counts = bits_by_byte(as_bytes(spots.parts[0]))
    cdef int part
    for part in range(1, part_count(spots)):
        counts = counts + bits_by_byte(as_bytes(spots.parts[part]))
    return sum_by_lane(counts)


cdef inline int first_spot(const Spots& spots, int shape) noexcept nogil:
    cdef int word = shape
    while word < 4 * part_count(spots) - 4 + shape and not word_of(spots, word):
        word += 4
    return (64 * word + lowest_bit(word_of(spots, word))) | -<int>(not word_of(spots, word))


cdef inline int last_spot(const Spots& spots, int shape) noexcept nogil:
    cdef int word = 4 * part_count(spots) - 4 + shape
    while word > shape and not word_of(spots, word):
        word -= 4
    return 64 * word | bit_length(word_of(spots, word)) - 1


cdef inline Cursor cursor_over(const Spots& spots) noexcept nogil:
    """Start an iteration for `next_spot`. The set must outlive the cursor."""
    cdef u64 words = 0
    cdef int part
    for part in range(part_count(spots)):
        words |= <u64>(15 ^ signs(is_zero(spots.parts[part]))) << 4 * part
    return Cursor(words_of(spots), words, 0, 0)


cdef inline bint next_spot(Cursor* cursor) noexcept nogil:
    if not cursor.bits:
        if not cursor.words_left:
            return False
        cursor.spot = 64 * lowest_bit(cursor.words_left)
        cursor.bits = cursor.words[cursor.spot >> 6]
        cursor.words_left &= cursor.words_left - 1
    cursor.spot = cursor.spot & ~63 | lowest_bit(cursor.bits)
    cursor.bits &= cursor.bits - 1
    return True


cdef inline Links[Spots]* links_of(const Position[Spots]& position, int spot) noexcept nogil:
    return <Links[Spots]*>position.numbering.pairs + 1 + spot


cdef inline Spots spots_in(const Position[Spots]& position, u32 pieces, int colour) noexcept nogil:
    return position.open[colour] & LANES_OF[shapes_in(pieces, colour)]


cdef inline Spots spots_for(const Position[Spots]& position, u32 pieces) noexcept nogil:
    return (
        spots_in(position, pieces, 0) | spots_in(position, pieces, 1)
        | spots_in(position, pieces, 2) | spots_in(position, pieces, 3)
    )


cdef inline Spots legal_spots(const Position[Spots]& position, int colour) noexcept nogil:
    return spots_in(position, position.allowed, colour) & position.touching


cdef inline u32 pieces_with_room(const Position[Spots]& position) noexcept nogil:
    """Return the pieces that have an open spot."""
    return (
        shapes_of(position.open[0]) | shapes_of(position.open[1]) << 4
        | shapes_of(position.open[2]) << 8 | shapes_of(position.open[3]) << 12
    )


cdef inline u32 pieces_in_touch(const Position[Spots]& position) noexcept nogil:
    """Return the pieces that have an open spot beside a placed piece."""
    cdef u32 pieces = 0
    cdef int colour
    for colour in range(4):
        pieces |= shapes_of(position.open[colour] & position.touching) << 4 * colour
    return pieces


cdef inline void pass_turn(
    Position[Spots]* after, const Position[Spots]& position, int piece
) noexcept nogil:
    """Take the piece from the mover's hand and pass the turn, without changing any spot."""
    after.numbering = position.numbering
    after.mine, after.theirs = position.theirs, position.mine ^ 1 << piece
    after.allowed = after.mine & ~banned_by(piece)


cdef inline void play(
    Position[Spots]* after, const Position[Spots]& position, int move
) noexcept nogil:
    cdef Links[Spots]* links = links_of(position, move >> 2)
    cdef int colour
    for colour in range(4):
        after.open[colour] = position.open[colour] & ~links.clash
    after.open[move & 3] = position.open[move & 3] & ~(links.clash | links.beside)
    after.touching = position.touching | links.beside
    pass_turn(after, position, piece_of(move))


cdef inline void reduce_position(Position[Spots]* position) noexcept nogil:
    """Drop the spots that no piece in hand can use, and the pieces that have no open spot.

    Neither can come back, so the answer is unchanged, and more positions share a key.
    """
    cdef int colour
    for colour in range(4):
        position.open[colour] = spots_in(position[0], position.mine | position.theirs, colour)
    cdef u32 pieces = pieces_with_room(position[0])
    position.mine &= pieces
    position.theirs &= pieces
    position.allowed &= pieces


cdef inline Spots all_spots(const Position[Spots]& position) noexcept nogil:
    return position.open[0] | position.open[1] | position.open[2] | position.open[3]
