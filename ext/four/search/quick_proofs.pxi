# Quick proofs try only one planned move at each of the mover's turns, and refute each reply by the
# real rules. At an odd horizon that is a quick win. At an even one it is a hold, which shows that
# the mover survives. A failure proves nothing.
#
# The opponent is allowed every open spot, touching or not, so a piece on the board can only narrow
# its choice. This permits a kind of null move, in which it discards a piece without placing it. A
# proof against the discard holds against each placement of that piece outside the zone of the
# proof's grounds (`zone_of`).

cdef enum:
    QUICK_PLIES = 2 * QUICK_MOVES - 1
    HOLD_PLIES = 2  # longer holds save nodes, but their failed tries cost more time than that


cdef inline int quick_plies(int plies) noexcept nogil:
    """Return the horizon of the quick proof to try for a question. Any win is also a survival."""
    if plies & 1:
        return min(plies, <int>QUICK_PLIES)
    return plies if plies <= HOLD_PLIES else <int>QUICK_PLIES


cdef int quick_proof(
    Worker* worker, const Position[Spots]& position, int plies, Grounds[Spots]* grounds
) noexcept nogil:
    """Return a move that is proven to succeed at the horizon, and write its grounds, or NO_MOVE."""
    cdef Position[Spots] after
    cdef int move = (
        winning_move(position, (plies + 1) >> 1) if plies & 1 else holding_move(position, plies)
    )
    if move == NO_MOVE:
        return NO_MOVE
    if IS_CHECKING:
        require(has_spot(legal_spots(position, move & 3), move >> 2), "a planned move is legal")
    worker.steps += 2
    if plies:
        play(&after, position, move)
        if not fails_quickly(worker, after, plies - 1, grounds):
            return NO_MOVE
    else:  # to survive no plies, it is enough to have a move
        clear_grounds(grounds, position)
    success_grounds(grounds, position, move)
    return move


cdef inline bint fails_quickly(
    Worker* worker, const Position[Spots]& position, int plies, Grounds[Spots]* grounds
) noexcept nogil:
    """Try to refute every move by a quick proof.

    True comes with grounds, and False proves nothing.
    """
    cdef u32 alive = pieces_with_room(position), pieces = position.allowed & alive
    if pieces and not plies:
        return False
    cdef u32 playable = position.theirs & pieces_in_touch(position), finishers
    cdef Refutations[Spots] refuted
    cdef Position[Spots] after
    cdef Spots spots
    cdef int colour, piece, move
    begin_refuting(&refuted, position)
    while pieces:
        piece = take_lowest(&pieces)
        colour, spots = piece >> 2, position.open[piece >> 2] & LANES_OF[1 << (piece & 3)]
        finishers = winners_in_one(playable & ~banned_by(piece), position.mine & alive ^ 1 << piece)
        if finishers:  # the commonest win against a discard: ban every piece that has a spot
            move = move_with(position, finishers)
            rest_on_move(grounds_of(&refuted), position, move)
            rest_on_pieces(
                grounds_of(&refuted), position, position.mine & ~alive & ~banned_by(piece_of(move))
            )
            keep_only(&refuted, piece, links_of(position, move >> 2).clash)
        elif first_spot(spots, piece & 3) != last_spot(spots, piece & 3):
            after = position
            pass_turn(&after, position, piece)
            if quick_proof(worker, after, plies - 1, grounds) != NO_MOVE:
                join_grounds(grounds_of(&refuted), grounds)
                keep_only(&refuted, piece, zone_of(grounds, after, colour))
            elif plies & 1:  # a hold that fails against the discard seldom beats every placement
                return False
        while any_spot(spots & refuted.left[colour]):
            spots = spots & refuted.left[colour]
            move = 4 * first_spot(spots, piece & 3) + colour
            play(&after, position, move)
            if quick_proof(worker, after, plies - 1, grounds) == NO_MOVE:
                return False
            refute(&refuted, position, move, after, grounds)
    if IS_CHECKING:
        check_refuted(&refuted, position)
    failure_grounds(&refuted, position, grounds)
    return True
