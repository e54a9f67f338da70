# The grounds of a proof are the bits of a position that it depends on. This is the basis of
# partition search: the proof holds in every position with the same hands that agrees in those bits.
# The winner is whoever the answer favours.
#
#     a spot among the grounds is   because
#     open, or touching             the winner plays it somewhere in the proof
#     closed, or out of touch       it would give the loser a move that the proof does not refute

cdef cppclass Grounds[T]:
    T open[4]   # [colour]: a mask of the bits of `Position.open` that matter
    T touching  # the same for `Position.touching`
    int piece   # the piece of the first move, if the mover succeeds


cdef inline Spots no_spots(const Position[Spots]& position) noexcept nogil:
    """Return the empty set.

    This beats `memset`, which compilers turn into a slow string instruction.
    """
    return position.touching & LANES_OF[0]


cdef inline Spots lanes_for(const Position[Spots]& position, u32 pieces, int colour) noexcept nogil:
    """Every spot of the pieces of that colour, open or not."""
    return no_spots(position) | LANES_OF[shapes_in(pieces, colour)]


cdef inline Spots only_spot(const Position[Spots]& position, int spot) noexcept nogil:
    cdef Spots spots = no_spots(position)
    spots.parts[0 if Spots is Narrow else spot >> 8] = (
        lanes(1ULL << (spot & 63)) & LANES_OF[1 << shape_of(spot)]
    )
    return spots


cdef inline void clear_grounds(
    Grounds[Spots]* grounds, const Position[Spots]& position
) noexcept nogil:
    cdef int colour
    for colour in range(4):
        grounds.open[colour] = no_spots(position)
    grounds.touching = no_spots(position)


cdef inline void rest_on_pieces(
    Grounds[Spots]* grounds, const Position[Spots]& position, u32 pieces
) noexcept nogil:
    """Add every spot of these pieces to the grounds."""
    cdef int colour
    for colour in range(4):
        grounds.open[colour] = grounds.open[colour] | LANES_OF[shapes_in(pieces, colour)]


cdef inline void rest_on_all(
    Grounds[Spots]* grounds, const Position[Spots]& position
) noexcept nogil:
    """Make the whole position the grounds, for an answer that came without any."""
    clear_grounds(grounds, position)
    rest_on_pieces(grounds, position, position.mine | position.theirs)
    grounds.touching = all_spots(position)


cdef inline void rest_on_move(
    Grounds[Spots]* grounds, const Position[Spots]& position, int move
) noexcept nogil:
    """Add the bits that make a move legal to the grounds."""
    cdef Spots spot = only_spot(position, move >> 2)
    grounds.open[move & 3] = grounds.open[move & 3] | spot
    grounds.touching = grounds.touching | spot


cdef inline void join_grounds(Grounds[Spots]* total, const Grounds[Spots]* grounds) noexcept nogil:
    cdef int colour
    for colour in range(4):
        total.open[colour] = total.open[colour] | grounds.open[colour]
    total.touching = total.touching | grounds.touching


cdef inline void grounds_before(
    Grounds[Spots]* grounds, const Position[Spots]& position, int move
) noexcept nogil:
    """Carry grounds back over a move.

    The bits that the move itself sets need not hold before it.
    """
    cdef Links[Spots]* links = links_of(position, move >> 2)
    cdef Spots own = grounds.open[move & 3] & ~(links.clash | links.beside)
    cdef int colour
    for colour in range(4):
        grounds.open[colour] = grounds.open[colour] & ~links.clash
    grounds.open[move & 3] = own
    grounds.touching = grounds.touching & ~links.beside


cdef inline void success_grounds(
    Grounds[Spots]* grounds, const Position[Spots]& position, int move
) noexcept nogil:
    """Turn the grounds of the opponent's failure after a move into those of the mover's success."""
    grounds_before(grounds, position, move)
    rest_on_move(grounds, position, move)
    grounds.piece = piece_of(move)
