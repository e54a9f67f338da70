# Quick proofs of short wins. Most games of FOUR are decided by the pieces in hand, so the winner
# takes its moves from the hand game: FOUR with endless room, where only the bans count.
# The hand game only suggests. Each move is played, and each reply is refuted, by the real rules.

cdef enum:
    QUICK_MOVES = 3
    MANY_PLACEMENTS = 4  # of one piece: enough to repay a quick proof against all of them

# A plan has bit 16 * (n - 1) + piece if that piece wins the hand game within n of one's own moves.
# An entry is plan << 16 | check. Plans depend on no board, so all searches share them for good.
cdef u64 PLANS[QUICK_MOVES - 1][1 << 16]
cdef Shorts REPLIES_TO  # [piece]

cdef extern from *:
    const u64 EVERY_LENGTH "0x000100010001ULL"


cdef void set_up_plans() noexcept nogil:
    cdef int piece
    for piece in range(16):
        REPLIES_TO[piece] = <short>~banned_by(piece)


cdef inline u64 plan_for(u32 mine, u32 theirs, int moves) noexcept nogil:
    if moves == 1:
        return (mine & signs(equal(shorts(theirs) & REPLIES_TO, shorts(0)))) * EVERY_LENGTH
    cdef u32 hashed = (mine << 16 | theirs) * 0x9E3779B1U  # one to one
    cdef u64* slot = &PLANS[moves - 2][hashed >> 16]
    cdef u64 entry = load_shared(slot)
    if <u16>entry != <u16>hashed or not <u16>hashed:  # an unused entry has the check 0
        entry = make_plan(mine, theirs, moves) << 16 | <u16>hashed
        store_shared(slot, entry)
    return entry >> 16


cdef u64 make_plan(u32 mine, u32 theirs, int moves) noexcept nogil:
    cdef u64 plan = 0, answers
    cdef u32 pieces = mine, replies
    cdef int piece, reply, length
    while pieces:
        piece = take_lowest(&pieces)
        replies = theirs & ~banned_by(piece)
        if count_bits(replies) > moves + 1:
            continue  # too many replies to be quick
        length = 1
        while replies and length <= moves:
            reply = take_lowest(&replies)
            answers = plan_for(mine ^ 1 << piece, theirs ^ 1 << reply, moves - 1)
            length = max(length, 2 + lowest_bit(answers & ~(banned_by(reply) * EVERY_LENGTH)) // 16)
        if length <= moves:
            plan |= EVERY_LENGTH << 16 * (length - 1) + piece
    return plan & (1ULL << 48) - 1


cdef inline int planned_move(const Position[Spots]& position, int moves) noexcept nogil:
    cdef u32 mine = 0, theirs = position.theirs & pieces_with_room(position)
    cdef int colour, shape, piece
    for colour in range(4):
        mine |= shapes_of(position.open[colour] & position.touching) << 4 * colour
    mine &= position.mine
    cdef u64 winners = plan_for(mine, theirs, moves) & position.allowed * EVERY_LENGTH
    if not winners:
        return crowding_move(position, mine, theirs, moves)

    # Of the fastest pieces, take the smallest, and put it in the way of their large ones.
    cdef u32 fastest = <u16>(winners >> (lowest_bit(winners) & 48))
    piece = lowest_bit(fastest & of_shape(0) or fastest & of_shape(1) or fastest)
    cdef Spots spots = position.open[piece >> 2] & position.touching & LANES_OF[1 << (piece & 3)]
    cdef Spots their_spots, blocking
    if theirs & ~banned_by(piece):
        their_spots = spots_for(position, position.theirs)
        for shape in range(3, 0, -1):
            blocking = (
                spots
                & links_of(position, first_spot(their_spots, shape)).clash
                & links_of(position, last_spot(their_spots, shape)).clash
            )
            if any_spot(blocking):
                spots = blocking
    return 4 * first_spot(spots, piece & 3) + (piece >> 2)


cdef inline int crowding_move(
    const Position[Spots]& position, u32 mine, u32 theirs, int moves
) noexcept nogil:
    """A move that wins the hand game by taking the last spots of the opponent's pieces."""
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
        while advance(&trial):
            move = 4 * trial.spot + colour
            play(&after, position, move)
            left, piece = pieces_with_room(after), piece_of(move)
            if plan_for(mine & (left | 1 << piece), theirs & left, moves) >> 32 + piece & 1:
                return move
    return NO_MOVE


cdef inline void clear_zone(Spots* zone, const Position[Spots]& position) noexcept nogil:
    """Quicker than `memset`, which compilers turn into a slow string instruction."""
    cdef int colour
    for colour in range(4):
        zone[colour] = position.touching & LANES_OF[0]


cdef int quick_win(
    Worker* worker, const Position[Spots]& position, int moves, Spots* zone
) noexcept nogil:
    """A move that wins within so many of the mover's moves, or NO_MOVE, which proves nothing.

    `zone[colour]` gains the placements that would close a spot which the winner uses. The opponent
    is allowed every open spot, touching or not, so a piece on the board can only narrow its choice.
    Hence a win against a piece that is merely thrown away holds against each placement of that
    piece outside the win's zone.
    """
    cdef int move = planned_move(position, moves) if moves else NO_MOVE
    if move == NO_MOVE:
        return NO_MOVE
    cdef Position[Spots] after, replied
    cdef Spots inner_zone[4]
    cdef Spots spots
    cdef Cursor reply
    cdef int colour, piece
    worker.steps += 1
    for colour in range(4):
        zone[colour] = zone[colour] | links_of(position, move >> 2).clash
    zone[move & 3] = zone[move & 3] | links_of(position, move >> 2).beside
    play(&after, position, move)
    cdef u32 pieces = after.allowed & pieces_with_room(after)
    while pieces:
        piece = take_lowest(&pieces)
        spots = after.open[piece >> 2] & LANES_OF[1 << (piece & 3)]
        if first_spot(spots, piece & 3) != last_spot(spots, piece & 3):
            replied = after
            pass_turn(&replied, after, piece)
            clear_zone(inner_zone, position)
            if quick_win(worker, replied, moves - 1, inner_zone) != NO_MOVE:
                spots = spots & inner_zone[piece >> 2]
                for colour in range(4):
                    zone[colour] = zone[colour] | inner_zone[colour]
        reply = cursor_over(spots)
        while advance(&reply):
            play(&replied, after, 4 * reply.spot + (piece >> 2))
            if quick_win(worker, replied, moves - 1, zone) == NO_MOVE:
                return NO_MOVE
    return move


cdef inline int quick_moves(int plies) noexcept nogil:
    """The longest quick win that answers a question. Any win is a way to survive."""
    return min((plies + 1) >> 1, <int>QUICK_MOVES) if plies & 1 else <int>QUICK_MOVES


cdef inline int short_win(
    Worker* worker, const Position[Spots]& position, int plies
) noexcept nogil:
    """A move that answers the question at once, or NO_MOVE."""
    cdef int move = immediate_win(position)
    if move != NO_MOVE or plies == 1:
        return move
    cdef Spots zone[4]
    clear_zone(zone, position)
    return quick_win(worker, position, quick_moves(plies), zone)


cdef void drop_idle_moves(
    Worker* worker, const Position[Spots]& position, Spots* moves, int plies
) noexcept nogil:
    """Remove the moves that fail since they do nothing against a quick win of the opponent.

    If the opponent wins once a piece is thrown away, the same win follows each placement of that
    piece outside the win's zone, as in `quick_win`. The win is short enough for the horizon.
    """
    cdef Position[Spots] passed = position
    cdef Spots zone[4]
    cdef Lanes counts
    cdef int colour, shape
    for colour in range(4):
        counts = counts_by_shape(moves[colour])
        for shape in range(4):
            if counts[shape] >= MANY_PLACEMENTS:
                pass_turn(&passed, position, 4 * colour + shape)
                clear_zone(zone, position)
                if quick_win(worker, passed, quick_moves(plies - 1), zone) != NO_MOVE:
                    moves[colour] = moves[colour] & (zone[colour] | LANES_OF[15 ^ 1 << shape])
