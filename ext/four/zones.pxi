# Proofs that try one move for the winner, and refute each reply by the real rules. The move comes
# from a plan, or in a longer proof from the small network. A failure proves nothing.
#
# A proof has a zone: for each colour, the placements that would close a spot which the winner uses.
# The loser is allowed every open spot, touching or not, so a piece on the board can only narrow its
# choice. Hence a win against a piece that is merely thrown away holds against each placement of
# that piece outside the win's zone.

cdef enum:
    QUICK_PLIES = 2 * QUICK_MOVES - 1
    LONG_PLIES = QUICK_PLIES + 2  # the least horizon of a proof that is not quick
    MANY_PLACEMENTS = 4  # of one piece: enough to repay a quick proof against all of them,
    MORE_PLACEMENTS = 7  # and a longer one


cdef inline void clear_zone(Spots* zone, const Position[Spots]& position) noexcept nogil:
    """Quicker than `memset`, which compilers turn into a slow string instruction."""
    cdef int colour
    for colour in range(4):
        zone[colour] = position.touching & LANES_OF[0]


cdef inline void guard(Spots* zone, const Position[Spots]& position, int move) noexcept nogil:
    cdef Links[Spots]* links = links_of(position, move >> 2)
    cdef int colour
    for colour in range(4):
        zone[colour] = zone[colour] | links.clash
    zone[move & 3] = zone[move & 3] | links.beside


cdef inline int quick_plies(int plies) noexcept nogil:
    """The horizon of the longest quick win that answers a question. Any win is a way to survive."""
    return min(plies, <int>QUICK_PLIES) if plies & 1 else <int>QUICK_PLIES


cdef int zoned_win(
    Worker* worker, const Position[Spots]& position, int plies, int last_piece, Spots* zone
) noexcept nogil:
    """A move that answers the question, or NO_MOVE. The zone gains the proof's."""
    cdef int quick = quick_plies(plies), move = planned_move(position, (quick + 1) >> 1)
    worker.nodes += plies >= LONG_PLIES
    if move != NO_MOVE and beats_every_reply(worker, position, move, quick, zone):
        return move
    if Spots is not Wide and plies >= LONG_PLIES:
        move = sure_move(worker, position, plies, last_piece)
        if move != NO_MOVE and beats_every_reply(worker, position, move, plies, zone):
            return move
    return NO_MOVE


cdef bint beats_every_reply(
    Worker* worker, const Position[Spots]& position, int move, int plies, Spots* zone
) noexcept nogil:
    cdef Position[Spots] after, replied
    cdef Spots inner_zone[4]
    cdef Spots spots
    cdef Cursor reply
    cdef int colour, piece, finish, horizon
    worker.steps += 1
    guard(zone, position, move)
    play(&after, position, move)
    cdef u32 alive = pieces_with_room(after), pieces = after.allowed & alive
    if not pieces or plies == 1:
        return not pieces
    cdef u32 playable = after.theirs & pieces_in_touch(after), finishers
    while pieces:
        piece = take_lowest(&pieces)
        spots = after.open[piece >> 2] & LANES_OF[1 << (piece & 3)]
        finishers = <u16>plan_for(playable & ~banned_by(piece), after.mine & alive ^ 1 << piece, 1)
        if finishers:  # the commonest win against a piece thrown away: ban all that is left
            finish = move_with(after, finishers)
            guard(zone, position, finish)
            spots = spots & links_of(position, finish >> 2).clash
        elif first_spot(spots, piece & 3) != last_spot(spots, piece & 3):
            horizon = plies - 2
            if horizon >= LONG_PLIES and counts_by_shape(spots)[piece & 3] < MORE_PLACEMENTS:
                horizon = QUICK_PLIES
            replied = after
            pass_turn(&replied, after, piece)
            clear_zone(inner_zone, position)
            if zoned_win(worker, replied, horizon, piece, inner_zone) != NO_MOVE:
                spots = spots & inner_zone[piece >> 2]
                for colour in range(4):
                    zone[colour] = zone[colour] | inner_zone[colour]
        reply = cursor_over(spots)
        while advance(&reply):
            play(&replied, after, 4 * reply.spot + (piece >> 2))
            if zoned_win(worker, replied, plies - 2, piece, zone) == NO_MOVE:
                return False
    return True


cdef inline int short_win(
    Worker* worker, const Position[Spots]& position, int plies
) noexcept nogil:
    """A move that answers the question at once, or NO_MOVE."""
    cdef int move = immediate_win(position)
    if move != NO_MOVE or plies == 1:
        return move
    cdef Spots zone[4]
    clear_zone(zone, position)
    return zoned_win(worker, position, quick_plies(plies), 0, zone)


cdef void drop_idle_moves(
    Worker* worker, const Position[Spots]& position, Spots* moves, int plies
) noexcept nogil:
    """Remove the moves that lie outside the zone of the opponent's win against their piece."""
    cdef Position[Spots] passed = position
    cdef Spots zone[4]
    cdef Lanes counts
    cdef int colour, shape, horizon
    for colour in range(4):
        counts = counts_by_shape(moves[colour])
        for shape in range(4):
            if counts[shape] >= MANY_PLACEMENTS:
                horizon = plies - 1 if counts[shape] >= MORE_PLACEMENTS else quick_plies(plies - 1)
                pass_turn(&passed, position, 4 * colour + shape)
                clear_zone(zone, position)
                if zoned_win(worker, passed, horizon, 4 * colour + shape, zone) != NO_MOVE:
                    moves[colour] = moves[colour] & (zone[colour] | LANES_OF[15 ^ 1 << shape])
