# Heuristic plans for quick proofs. Most games of FOUR are decided by the pieces in hand, so a plan
# comes from the hand game: FOUR with endless room, where only the bans count. A plan only suggests
# a move, which quick_proofs.pxi must then prove.

cdef enum:
    QUICK_MOVES = 3  # the longest plan

# A plan has bit 16 * (n - 1) + piece if that piece wins the hand game within n of one's own moves.
# Plans of three moves are cached as plan << 16 | check. They depend on no board, so all searches
# share them.
cdef u64 PLANS[1 << 16]
cdef Shorts REPLIES_TO, ALL_BUT  # [piece]

cdef extern from *:
    const u64 EVERY_LENGTH "0x000100010001ULL"


cdef void set_up_plans() noexcept nogil:
    cdef int piece
    for piece in range(16):
        REPLIES_TO[piece], ALL_BUT[piece] = <short>~banned_by(piece), <short>~(1 << piece)


cdef inline u32 winners_in_one(u32 mine, u32 theirs) noexcept nogil:
    """Return my pieces that ban all of theirs, and so win the hand game at once."""
    return mine & signs(equal(shorts(theirs) & REPLIES_TO, shorts(0)))


cdef inline u32 winners_in_two(u32 mine, u32 theirs) noexcept nogil:
    """Return my pieces that win the hand game in two moves.

    Each vector element tries one of them.
    """
    cdef Shorts unanswered = shorts(0), finishers
    cdef u32 replies = theirs
    cdef int reply
    while replies:
        reply = take_lowest(&replies)
        finishers = shorts(winners_in_one(mine & ~banned_by(reply), theirs ^ 1 << reply)) & ALL_BUT
        unanswered = unanswered | equal(finishers, shorts(0)) & shorts(1 << reply)
    return mine & signs(equal(unanswered & REPLIES_TO, shorts(0)))


cdef u32 winners_in_three(u32 mine, u32 theirs) noexcept nogil:
    cdef u32 winners = 0, pieces = mine, replies
    cdef int piece, reply
    while pieces:
        piece = take_lowest(&pieces)
        replies = theirs & ~banned_by(piece)
        while replies:
            reply = take_lowest(&replies)
            if not winners_in_two(mine ^ 1 << piece, theirs ^ 1 << reply) & ~banned_by(reply):
                break
        else:
            winners |= 1 << piece
    return winners


cdef inline u64 plan_for(u32 mine, u32 theirs, int moves) noexcept nogil:
    if moves == 1:
        return winners_in_one(mine, theirs) * EVERY_LENGTH
    if moves == 2:
        return winners_in_one(mine, theirs) | winners_in_two(mine, theirs) * (EVERY_LENGTH - 1)
    cdef u32 hashed = hash_of_hands(mine, theirs)
    cdef u64* slot = &PLANS[hashed >> 16]
    cdef u64 entry = load_shared(slot)
    if <u16>entry != <u16>hashed or not <u16>hashed:  # an unused entry has the check 0
        entry = (
            <u16>hashed | <u64>winners_in_one(mine, theirs) << 16
            | <u64>winners_in_two(mine, theirs) << 32 | <u64>winners_in_three(mine, theirs) << 48
        )
        store_shared(slot, entry)
    return entry >> 16


cdef inline int move_with(const Position[Spots]& position, u32 pieces) noexcept nogil:
    """Return a move with a single, else a domino, else any of the pieces, on its least crowded
    spot.
    """
    cdef int piece = lowest_bit(pieces & of_shape(0) or pieces & of_shape(1) or pieces)
    return 4 * first_spot(position.open[piece >> 2] & position.touching, piece & 3) + (piece >> 2)


cdef inline int holding_move(const Position[Spots]& position, int plies) noexcept nogil:
    """Return a move that should survive 0 or 2 plies, or NO_MOVE.

    It plays the largest piece that leaves an answer to every reply in the hand game. Singles and
    dominoes are the better answers, since a reply seldom closes all their spots.
    """
    cdef u32 mine = position.mine & pieces_in_touch(position), playable = mine & position.allowed
    if not playable:
        return NO_MOVE
    if not plies:
        return move_with(position, playable)
    cdef u32 theirs = position.theirs & pieces_with_room(position), answers, pieces
    cdef int attempt, shape, piece
    for attempt in range(2):
        answers = mine if attempt else mine & (of_shape(0) | of_shape(1))
        for shape in reversed(range(4)):
            pieces = playable & of_shape(shape)
            while pieces:
                piece = take_lowest(&pieces)
                if not winners_in_one(theirs & ~banned_by(piece), answers & ~(1 << piece)):
                    return move_with(position, 1 << piece)
    return NO_MOVE


cdef inline int winning_move(const Position[Spots]& position, int moves) noexcept nogil:
    """Return a move that should win within so many of the mover's own, or NO_MOVE."""
    cdef u32 mine = position.mine & pieces_in_touch(position)
    cdef u32 theirs = position.theirs & pieces_with_room(position)
    cdef u64 winners = plan_for(mine, theirs, moves) & position.allowed * EVERY_LENGTH
    if not winners:
        return crowding_move(position, mine, theirs, moves)
    return move_with(position, <u16>(winners >> (lowest_bit(winners) & 48)))  # the fastest


cdef inline int crowding_move(
    const Position[Spots]& position, u32 mine, u32 theirs, int moves
) noexcept nogil:
    """Return a move that wins the hand game by closing the last spots of some opposing pieces, or
    NO_MOVE.
    """
    cdef Spots in_any_colour = position.touching & LANES_OF[0], near_both, tries
    cdef Spots in_colour[4]
    cdef Links[Spots]* first
    cdef Links[Spots]* last
    cdef u32 large = theirs & ~of_shape(0), fragile = 0, left
    cdef int colour, piece, move
    for colour in range(4):
        in_colour[colour] = in_any_colour
    while large:
        piece = take_lowest(&large)
        first = links_of(position, first_spot(position.open[piece >> 2], piece & 3))
        last = links_of(position, last_spot(position.open[piece >> 2], piece & 3))
        near_both = (first.clash | first.beside) & (last.clash | last.beside)
        in_any_colour = in_any_colour | first.clash & last.clash
        in_colour[piece >> 2] = in_colour[piece >> 2] | near_both
        fragile |= any_spot(near_both) << piece
    if not fragile:
        return NO_MOVE
    cdef u32 hopeful = plan_for(mine, theirs ^ fragile, moves) >> 32 & position.allowed
    if not hopeful:
        return NO_MOVE

    cdef Position[Spots] after
    cdef Cursor trial
    for colour in range(4):
        tries = spots_in(position, hopeful, colour) & position.touching
        tries = tries & (in_any_colour | in_colour[colour])
        trial = cursor_over(tries)
        while next_spot(&trial):
            move = 4 * trial.spot + colour
            play(&after, position, move)
            left, piece = pieces_with_room(after), piece_of(move)
            if plan_for(mine & (left | 1 << piece), theirs & left, moves) >> 32 + piece & 1:
                return move
    return NO_MOVE
