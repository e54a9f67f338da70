# What the evaluation sees of a position: the hands, and the room that is left for each piece.
#
# It works on the rules' bitboards, so the opening costs no more than the endgame. A feature is the
# index of a row of weights. All colours use the same rows for their own features, so the order of
# the colours does not matter. Player 0 is the mover.
#
# A spot is a shape on given cells. A piece's holders are the players who have it in hand. An amount
# is a count on a log scale. A packing is how many pieces fit together, found greedily.

cdef enum:
    AMOUNTS = 15   # the number of different amounts
    MOST_FITS = 5  # a packing stops at this many pieces
    COLOUR_FEATURES = 10
    BOARD_FEATURES = 49

cdef enum:  # where each kind of a colour's features starts
    HAND_ROWS = 0                                 # [banned][my shapes][their shapes]
    WINNER_ROWS = HAND_ROWS + 512                 # [banned][my winners of the duel][theirs]
    OPEN_ROWS = WINNER_ROWS + 32                  # [shape][holders][banned][amount of spots]
    SPREAD_ROWS = OPEN_ROWS + 4 * 4 * 2 * AMOUNTS  # [shape][holders][spots apart][touching]
    COLOUR_ROW_COUNT = SPREAD_ROWS + 4 * 4 * 4 * 4

cdef enum:  # and of the board's. A side is a shape and a player.
    HELD_ROWS = 0                 # [shape][banned][my count][their count]
    LEGAL_ROWS = HELD_ROWS + 4 * 2 * 25  # [shape][amount of legal moves]
    SHARED_ROWS = LEGAL_ROWS + 4 * AMOUNTS  # [shape][both players' packing]
    AMOUNT_ROWS = SHARED_ROWS + 4 * 9  # [side][amount of spots]
    FIT_ROWS = AMOUNT_ROWS + 8 * AMOUNTS  # [side][count held][packing]
    CALM_ROWS = FIT_ROWS + 8 * 5 * (MOST_FITS + 1)  # the same, avoiding the rival's large pieces
    SAFE_ROWS = CALM_ROWS + 8 * 5 * (MOST_FITS + 1)  # [side][amount clear of all their pieces]
    SLACK_ROWS = SAFE_ROWS + 8 * AMOUNTS  # [how far the box may grow: less][and more]
    HOLE_ROWS = SLACK_ROWS + 81   # [amount of usable cells in the box]
    SPACE_ROWS = HOLE_ROWS + AMOUNTS  # [cells that are not yet covered, in twos]
    TOTAL_ROWS = SPACE_ROWS + 41  # [my pieces][their pieces]
    OUTCOME_ROWS = TOTAL_ROWS + 17 * 17  # [my kind of duel winners][theirs]
    BOARD_ROW_COUNT = OUTCOME_ROWS + 81

cdef struct Description:  # the active features of one position
    u16 of_colour[4][COLOUR_FEATURES]
    u16 of_board[BOARD_FEATURES]

cdef struct Census:  # intermediate results, which the features of different shapes share
    u128 free           # the empty cells within reach
    u128 touched        # the cells on or beside a piece
    u128 corners[2][FORM_COUNT]  # [player]: where some piece of theirs has a spot
    u128 covered[2][4]  # [player][shape]: the cells of those spots
    u32 alive           # the pieces with a spot
    int moves           # the number of legal moves

cdef u8 AMOUNT_OF[128]


cdef set_up_amounts():
    for count in range(128):
        AMOUNT_OF[count] = sum(
            [count >= least for least in (1, 2, 3, 4, 5, 7, 9, 12, 16, 22, 30, 42, 60, 90)]
        )


cdef inline int amount_of(int count) noexcept nogil:
    return AMOUNT_OF[min(count, 127)]


cdef inline int first_form(int shape) noexcept nogil:
    """Return the number of a shape's first form.

    Its others follow, up to the next shape's first.
    """
    return min((1 << shape) - 1, <int>FORM_COUNT)


cdef inline u128 cells_under(int form, u128 starts) noexcept nogil:
    cdef u128 cells = 0
    cdef int index
    for index in range(4):
        if form >> index & 1:
            cells |= starts << (index & 1) + FRAME * (index >> 1)
    return cells


cdef inline int count_fits(
    const u128* starts, int shape, u128 taken, int most, bint may_touch
) noexcept nogil:
    """Count how many pieces of a shape fit together, up to `most`, by greedy packing."""
    cdef u128 left[FORM_COUNT]
    cdef u128 every, first, cells
    cdef int count, number
    for count in range(most):
        every = cells = 0
        for number in range(first_form(shape), first_form(shape + 1)):
            left[number] = starts[number] & ~corners(FORMS[number], taken, False)
            every |= left[number]
        if not every:
            return count
        first = every & -every
        for number in range(first_form(shape), first_form(shape + 1)):
            cells |= cells_under(FORMS[number], first & left[number])
            first &= ~left[number]
        taken |= cells if may_touch else on_or_beside(cells)
    return most


cdef inline void describe_pieces(
    Description* description, Census* census, const Board* board, int shape
) noexcept nogil:
    """Write the features of a shape's spots in each colour, and add the spots to the census."""
    cdef u128 starts[FORM_COUNT]
    cdef u128 usable
    cdef int colour, number, player, piece, holders, spots, touching, apart, banned, legal = 0
    for colour in range(4):
        piece = 4 * colour + shape
        holders = (board.mine >> piece & 1) + 2 * (board.theirs >> piece & 1)
        spots = touching = apart = 0
        if holders:
            usable = census.free & ~(board.near_shape[shape] | board.near_colour[colour])
            for number in range(first_form(shape), first_form(shape + 1)):
                starts[number] = corners(FORMS[number], usable, True)
                spots += count_cells(starts[number])
                touching += count_cells(
                    starts[number] & corners(FORMS[number], census.touched, False)
                )
                for player in range(2):
                    if holders >> player & 1:
                        census.corners[player][number] |= starts[number]
            apart = count_fits(starts, shape, 0, 3, True) if shape else min(spots, 3)
        holders = holders if spots else 0
        banned = holders & 1 and not board.allowed >> piece & 1
        census.alive |= (spots != 0) << piece
        legal += touching if board.allowed >> piece & 1 else 0
        description.of_colour[colour][shape] = (
            OPEN_ROWS + ((4 * shape + holders) * 2 + banned) * AMOUNTS + amount_of(spots)
        )
        description.of_colour[colour][4 + shape] = (
            SPREAD_ROWS + 16 * (4 * shape + holders) + 4 * apart
            + (touching > 0) + (touching > 2) + (touching > 8)
        )
    for player in range(2):
        for number in range(first_form(shape), first_form(shape + 1)):
            census.covered[player][shape] |= cells_under(
                FORMS[number], census.corners[player][number]
            )
    census.moves += legal
    description.of_board[shape] = LEGAL_ROWS + AMOUNTS * shape + amount_of(legal)


cdef inline void describe_shape(
    Description* description, Census* census, const Board* board, int shape
) noexcept nogil:
    """Write the features of each player's room for a shape, and of how much the other can spoil."""
    cdef u16* rows = &description.of_board[4 + 10 * shape]
    cdef u128 shared[FORM_COUNT]
    cdef const u128* starts
    cdef const u128* rival
    cdef u128 by_large, by_any
    cdef int held[2]
    cdef int player, number, side, spots, safe, fits, calm
    held[0] = count_bits(board.mine & census.alive & of_shape(shape))
    held[1] = count_bits(board.theirs & census.alive & of_shape(shape))
    for player in range(2):
        starts, rival = census.corners[player], census.covered[1 - player]
        by_large = rival[2] | rival[3] | (on_or_beside(rival[shape]) if shape >= 2 else 0)
        by_any = by_large | rival[0] | rival[1]
        side, spots, safe = 2 * shape + player, 0, 0
        for number in range(first_form(shape), first_form(shape + 1)):
            spots += count_cells(starts[number])
            safe += count_cells(starts[number] & ~corners(FORMS[number], by_any, False))
            shared[number] = census.corners[0][number] | census.corners[1][number]
        fits = count_fits(starts, shape, 0, min(held[player] + 1, <int>MOST_FITS), False)
        calm = count_fits(starts, shape, by_large, held[player], False)
        rows[4 * player] = AMOUNT_ROWS + AMOUNTS * side + amount_of(spots)
        rows[4 * player + 1] = FIT_ROWS + (5 * side + held[player]) * (MOST_FITS + 1) + fits
        rows[4 * player + 2] = CALM_ROWS + (5 * side + held[player]) * (MOST_FITS + 1) + calm
        rows[4 * player + 3] = SAFE_ROWS + AMOUNTS * side + amount_of(safe)
    cdef bint banned = not board.allowed & of_shape(shape)
    rows[8] = HELD_ROWS + 25 * (2 * shape + banned) + 5 * held[0] + held[1]
    rows[9] = SHARED_ROWS + 9 * shape + count_fits(shared, shape, 0, held[0] + held[1], False)


cdef inline void describe_hands(
    Description* description, Census* census, const Board* board
) noexcept nogil:
    cdef u32 mine = board.mine & census.alive, theirs = board.theirs & census.alive
    cdef u32 my_winners = DUEL_WINNERS[duel_hand(mine)][duel_hand(theirs)]
    cdef u32 their_winners = DUEL_WINNERS[duel_hand(theirs)][duel_hand(mine)]
    cdef int colour, banned
    my_winners &= duel_hand(board.allowed)
    for colour in range(4):
        banned = not board.allowed & of_colour(colour)
        description.of_colour[colour][8] = (
            HAND_ROWS + 256 * banned + 16 * (mine >> 4 * colour & 15) + (theirs >> 4 * colour & 15)
        )
        description.of_colour[colour][9] = (
            WINNER_ROWS + 16 * banned
            + 4 * (my_winners >> 2 * colour & 3) + (their_winners >> 2 * colour & 3)
        )
    description.of_board[44] = TOTAL_ROWS + 17 * count_bits(mine) + count_bits(theirs)
    description.of_board[45] = OUTCOME_ROWS + 9 * DUEL_CLASS[my_winners] + DUEL_CLASS[their_winners]


cdef inline void describe_box(
    Description* description, Census* census, const Board* board
) noexcept nogil:
    cdef int width = board.width, height = board.height, size = board.size
    cdef u128 holes = COLUMNS_IN_REACH[width][width] & ROWS_IN_REACH[height][height] & (
        census.covered[0][1] | census.covered[0][2] | census.covered[1][1] | census.covered[1][2]
    )
    description.of_board[46] = (
        SLACK_ROWS + 9 * (size - max(width, height)) + size - min(width, height)
    )
    description.of_board[47] = HOLE_ROWS + amount_of(count_cells(holes))
    description.of_board[48] = SPACE_ROWS + (size * size - count_cells(board.occupied)) // 2


cdef int describe(Description* description, const Board* board) noexcept nogil:
    """Find the features of a position with a piece on the board. Returns its number of moves."""
    cdef Census census
    cdef int width = board.width, height = board.height
    memset(&census, 0, sizeof(census))
    # The frame shows two cells beyond the box. The slack tells how much more room there is.
    census.free = (
        COLUMNS_IN_REACH[min(board.size, width + 2)][width]
        & ROWS_IN_REACH[min(board.size, height + 2)][height]
        & ~board.occupied
    )
    census.touched = on_or_beside(board.occupied)
    # One call for each shape lets the compiler unroll the loops over its forms.
    describe_pieces(description, &census, board, 0)
    describe_pieces(description, &census, board, 1)
    describe_pieces(description, &census, board, 2)
    describe_pieces(description, &census, board, 3)
    describe_shape(description, &census, board, 0)
    describe_shape(description, &census, board, 1)
    describe_shape(description, &census, board, 2)
    describe_shape(description, &census, board, 3)
    describe_hands(description, &census, board)
    describe_box(description, &census, board)
    return census.moves
