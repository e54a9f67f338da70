# Exact cut-offs that look one or two moves ahead, for whole sets of moves at a time. A spot stops
# another if playing it makes the other illegal as the very next move.

cdef inline Spots stopped_by(const Position[Spots]& position, int spot, int shape) noexcept nogil:
    """Return the spots that this one stops in the other colours. The relation is symmetric."""
    return links_of(position, spot).clash | LANES_OF[1 << shape]


cdef inline Spots may_stop_all(
    const Position[Spots]& position, Spots tries, Spots targets
) noexcept nogil:
    """Narrow `tries` to the spots that might stop every target.

    Only the first and last target of each shape are tested. A spot that stops all targets stops
    those too, so none is lost.
    """
    cdef int shape
    for shape in range(4):
        tries = tries & stopped_by(position, first_spot(targets, shape), shape)
        tries = tries & stopped_by(position, last_spot(targets, shape), shape)
    return tries


cdef inline int immediate_win(const Position[Spots]& position) noexcept nogil:
    """Return a move that leaves no reply, or NO_MOVE."""
    cdef Spots replies, tries
    cdef Cursor trial
    cdef int colour
    for colour in range(4):
        replies = spots_for(position, position.theirs & ~of_colour(colour))
        tries = may_stop_all(position, legal_spots(position, colour), replies & position.touching)
        trial = cursor_over(tries)
        while next_spot(&trial):
            if not any_spot(
                replies
                & ~stopped_by(position, trial.spot, shape_of(trial.spot))
                & (position.touching | links_of(position, trial.spot).beside)
            ):
                return 4 * trial.spot + colour
    return NO_MOVE


cdef int answer_one_ply(const Position[Spots]& position, Grounds[Spots]* grounds) noexcept nogil:
    """Answer whether the mover wins at once, with grounds.

    A NO rests on a few replies, chosen so that every move leaves one of them legal. If they do not
    cover every move, it rests on the whole position.
    """
    cdef int move = immediate_win(position), colour
    cdef Position[Spots] after
    cdef Refutations[Spots] refuted
    if move != NO_MOVE:
        play(&after, position, move)
        begin_refuting(&refuted, after)
        failure_grounds(&refuted, after, grounds)
        success_grounds(grounds, position, move)
        return YES
    cdef Spots stopped
    cdef u32 replies = position.theirs & pieces_in_touch(position)
    begin_refuting(&refuted, position)
    while replies:
        move = move_with(position, replies)
        replies ^= 1 << piece_of(move)
        stopped = stopped_by(position, move >> 2, shape_of(move >> 2))
        for colour in range(4):
            if colour != move & 3 and any_spot(moves_left(&refuted, position, colour) & ~stopped):
                refuted.left[colour] = refuted.left[colour] & stopped
                rest_on_move(grounds_of(&refuted), position, move)
    failure_grounds(&refuted, position, grounds)
    for colour in range(4):
        if any_spot(moves_left(&refuted, position, colour)):
            rest_on_all(grounds, position)
    return NO


cdef inline void drop_blunders_of(
    Refutations[Spots]* refuted, const Position[Spots]& position, int piece
) noexcept nogil:
    """Mark as refuted the placements of the piece that lose in two moves.

    Suppose that a reply, legal already, stops every spot of the mover's other pieces. It then wins
    against each placement that leaves it playable, so only those that clash with it can be good.
    """
    cdef int colour = piece >> 2, shape = piece & 3, step, other, third
    cdef Spots mine, replies, stopped, moves = legal_spots(position, colour) & LANES_OF[1 << shape]
    cdef Cursor reply
    cdef u32 rest
    for step in range(1, 4):
        other = colour ^ step
        rest = position.mine & ~(1 << piece | of_colour(other))
        mine = spots_for(position, rest)
        replies = spots_in(position, position.theirs & ~of_shape(shape), other) & position.touching
        replies = may_stop_all(position, replies, mine)
        reply = cursor_over(replies)
        while next_spot(&reply):
            stopped = stopped_by(position, reply.spot, shape_of(reply.spot))
            if not any_spot(mine & ~stopped) and any_spot(moves & ~stopped):
                moves = moves & stopped
                keep_only(refuted, piece, stopped)
                rest_on_move(grounds_of(refuted), position, 4 * reply.spot + other)
                for third in range(4):  # the spots that the reply does not stop must stay closed
                    refuted.grounds.open[third] = (
                        refuted.grounds.open[third] | ~stopped & LANES_OF[shapes_in(rest, third)]
                    )
                if not any_spot(moves):
                    return


cdef void drop_blunders(
    Refutations[Spots]* refuted, const Position[Spots]& position
) noexcept nogil:
    cdef u32 pieces = position.allowed & pieces_in_touch(position)
    while pieces:
        drop_blunders_of(refuted, position, take_lowest(&pieces))


cdef inline bint colours_are_alike(
    const Position[Spots]& position, int first, int second
) noexcept nogil:
    cdef u64 hands = position.mine | <u64>position.theirs << 16 | <u64>position.allowed << 32
    return not (
        (hands >> 4 * first ^ hands >> 4 * second) & 0x000F000F000FULL
        or any_spot(position.open[first] ^ position.open[second])
    )


cdef int list_useful_moves(
    Refutations[Spots]* refuted, const Position[Spots]& position, int* moves
) noexcept nogil:
    """Start the refutations, and list the moves that need a search. Returns their number.

    It leaves out the moves that lose in two, and those of a colour that is interchangeable with an
    earlier one, since they have the same answers.
    """
    cdef u32 pair
    cdef int colour, earlier
    begin_refuting(refuted, position)
    drop_blunders(refuted, position)
    for colour in range(4):
        for earlier in range(colour if position.allowed & of_colour(colour) else 0):
            if colours_are_alike(position, earlier, colour):
                refuted.left[colour] = no_spots(position)
                pair = (position.mine | position.theirs) & (of_colour(earlier) | of_colour(colour))
                rest_on_pieces(grounds_of(refuted), position, pair)
    return list_moves(refuted, position, moves)
