# Tracks which moves of a position have been refuted. One refutation also covers every other
# placement of its piece that leaves the same grounds, even one that is not legal here. The fewer
# spots are left uncovered in the end, the more positions the proof holds for.

cdef cppclass Refutations[T]:
    Grounds[T] grounds  # the union of the grounds of the refutations so far
    T left[4]           # [colour]: the spots that no refutation covers, whether open or not


cdef inline Grounds[Spots]* grounds_of(Refutations[Spots]* refuted) noexcept nogil:
    return <Grounds[Spots]*>&refuted.grounds


cdef inline void begin_refuting(
    Refutations[Spots]* refuted, const Position[Spots]& position
) noexcept nogil:
    cdef int colour
    clear_grounds(grounds_of(refuted), position)
    for colour in range(4):
        refuted.left[colour] = lanes_for(position, position.allowed, colour)


cdef inline Spots moves_left(
    const Refutations[Spots]* refuted, const Position[Spots]& position, int colour
) noexcept nogil:
    return refuted.left[colour] & position.open[colour] & position.touching


cdef void check_untried(
    const Refutations[Spots]* refuted, const Position[Spots]& position, int move
) noexcept nogil:
    require(has_spot(legal_spots(position, move & 3), move >> 2), "a tried move is legal")
    require(has_spot(refuted.left[move & 3], move >> 2), "a tried move is not refuted yet")


cdef void check_refuted(
    const Refutations[Spots]* refuted, const Position[Spots]& position
) noexcept nogil:
    cdef int colour
    for colour in range(4):
        require(not any_spot(moves_left(refuted, position, colour)), "a failure refutes each move")


cdef inline void keep_only(Refutations[Spots]* refuted, int piece, Spots placements) noexcept nogil:
    """Mark all placements of the piece as refuted, except these."""
    refuted.left[piece >> 2] = refuted.left[piece >> 2] & (
        placements | LANES_OF[15 ^ 1 << (piece & 3)]
    )


cdef inline int list_moves(
    const Refutations[Spots]* refuted, const Position[Spots]& position, int* moves
) noexcept nogil:
    cdef Spots spots
    cdef Cursor cursor
    cdef int colour, count = 0
    scramble(moves, MOST_LEGAL_MOVES * sizeof(int))
    for colour in range(4):
        spots = moves_left(refuted, position, colour)
        cursor = cursor_over(spots)
        while next_spot(&cursor):
            require(count < MOST_LEGAL_MOVES, "a list of moves has room")
            moves[count] = 4 * cursor.spot + colour
            count += 1
    return count


cdef inline Spots zone_of(
    const Grounds[Spots]* grounds, const Position[Spots]& position, int colour
) noexcept nogil:
    """Return the placements of a colour that would close or touch a spot among the grounds.

    Links are symmetric, so these are the links of the grounds' own spots.
    """
    cdef Spots zone = no_spots(position), spots = zone
    cdef int other
    for other in range(4):
        spots = spots | grounds.open[other] & position.open[other]
    cdef Cursor cursor = cursor_over(spots)
    while next_spot(&cursor):
        zone = zone | links_of(position, cursor.spot).clash
    spots = grounds.open[colour] & position.open[colour] | grounds.touching & ~position.touching
    cursor = cursor_over(spots)
    while next_spot(&cursor):
        zone = zone | links_of(position, cursor.spot).beside
    return zone


cdef inline Spots with_same_effect(
    Spots placements, const Grounds[Spots]* grounds, const Position[Spots]& position,
    const Position[Spots]& after, int colour,
) noexcept nogil:
    """Keep the placements that close and touch every ground that the move to `after` did.

    It returns the empty set as soon as no legal one is left.
    """
    cdef Spots own = grounds.open[colour] & position.open[colour] & ~after.open[colour]
    cdef Spots touched = grounds.touching & after.touching & ~position.touching
    cdef Spots closed = no_spots(position), legal = position.open[colour] & position.touching
    cdef Cursor cursor
    cdef int step, other
    for step in range(1, 4):
        other = colour ^ step
        closed = closed | grounds.open[other] & position.open[other] & ~after.open[other]
    if not any_spot(closed | own | touched):
        return placements
    cursor = cursor_over(closed)
    while any_spot(placements & legal) and next_spot(&cursor):
        placements = placements & links_of(position, cursor.spot).clash
    cursor = cursor_over(own)
    while any_spot(placements & legal) and next_spot(&cursor):
        placements = placements & (
            links_of(position, cursor.spot).clash | links_of(position, cursor.spot).beside
        )
    cursor = cursor_over(touched)
    while any_spot(placements & legal) and next_spot(&cursor):
        placements = placements & links_of(position, cursor.spot).beside
    return placements if any_spot(placements & legal) else no_spots(position)


cdef void refute(
    Refutations[Spots]* refuted, const Position[Spots]& position, int move,
    const Position[Spots]& after, Grounds[Spots]* grounds,
) noexcept nogil:
    """Mark a move as refuted, given the grounds of the opponent's success after it.

    Another placement of the piece is refuted too if it has the same effect on those grounds and
    lies outside their zone, since the same proof then holds after it.
    """
    cdef int colour = move & 3, other
    refuted.left[colour] = refuted.left[colour] & ~only_spot(position, move >> 2)
    cdef Spots alike = refuted.left[colour] & LANES_OF[1 << shape_of(move >> 2)]
    alike = with_same_effect(alike, grounds, position, after, colour)
    if any_spot(alike):
        alike = alike & ~zone_of(grounds, after, colour)
    if any_spot(alike):  # drop only the grounds that all of these placements establish
        refuted.left[colour] = refuted.left[colour] & ~alike
        for other in range(4):
            grounds.open[other] = grounds.open[other] & (after.open[other] | ~position.open[other])
        grounds.touching = grounds.touching & (position.touching | ~after.touching)
    else:
        grounds_before(grounds, position, move)
    join_grounds(grounds_of(refuted), grounds)


cdef inline void failure_grounds(
    const Refutations[Spots]* refuted, const Position[Spots]& position, Grounds[Spots]* grounds
) noexcept nogil:
    """Write the grounds of a position whose legal moves are all refuted.

    They are the grounds of the refutations, and the bits that keep each uncovered spot illegal.
    """
    cdef int colour
    grounds.touching = refuted.grounds.touching
    for colour in range(4):
        grounds.open[colour] = (
            refuted.grounds.open[colour] | refuted.left[colour] & ~position.open[colour]
        )
        grounds.touching = grounds.touching | refuted.left[colour] & position.open[colour]
