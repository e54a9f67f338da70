# Quick wins: short proofs that try only one planned move for the winner, and refute each reply by
# the real rules. A failure proves nothing.
#
# The loser is allowed every open spot, touching or not, so a piece on the board can only narrow its
# choice. This permits a kind of null move, in which the loser discards a piece without placing it.
# A win against the discard holds against each placement of that piece outside the zone of the win's
# grounds (`zone_of`).

cdef enum:
    QUICK_PLIES = 2 * QUICK_MOVES - 1


cdef inline int quick_plies(int plies) noexcept nogil:
    """Return the horizon of the longest quick win that answers a question.

    Any win is a survival.
    """
    return min(plies, <int>QUICK_PLIES) if plies & 1 else <int>QUICK_PLIES


cdef int quick_win(
    Worker* worker, const Position[Spots]& position, int plies, Grounds[Spots]* grounds
) noexcept nogil:
    """Return a move that is proven to win within `plies`, and write its grounds, or return NO_MOVE.
    """
    cdef int move = planned_move(position, (plies + 1) >> 1)
    cdef Position[Spots] after
    if move == NO_MOVE:
        return NO_MOVE
    if IS_CHECKING:
        require(has_spot(legal_spots(position, move & 3), move >> 2), "a planned move is legal")
    worker.steps += 2
    play(&after, position, move)
    if not loses_quickly(worker, after, plies - 1, grounds):
        return NO_MOVE
    success_grounds(grounds, position, move)
    return move


cdef inline bint loses_quickly(
    Worker* worker, const Position[Spots]& position, int plies, Grounds[Spots]* grounds
) noexcept nogil:
    """Try to refute every move by a quick win.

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
            if quick_win(worker, after, plies - 1, grounds) != NO_MOVE:
                join_grounds(grounds_of(&refuted), grounds)
                keep_only(&refuted, piece, zone_of(grounds, after, colour))
        while any_spot(spots & refuted.left[colour]):
            spots = spots & refuted.left[colour]
            move = 4 * first_spot(spots, piece & 3) + colour
            play(&after, position, move)
            if quick_win(worker, after, plies - 1, grounds) == NO_MOVE:
                return False
            refute(&refuted, position, move, after, grounds)
    if IS_CHECKING:
        check_refuted(&refuted, position)
    failure_grounds(&refuted, position, grounds)
    return True
