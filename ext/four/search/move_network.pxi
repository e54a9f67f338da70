# The move network: a small neural network that rates a move of FOUR from the position after it. It
# only chooses what to try first. Each feature selects one row of weights, and the sum of those rows
# is the hidden layer.

cdef enum:  # the outputs
    RANK          # higher is tried earlier
    ODDS          # the log odds that the move wins
    COST_IF_GOOD  # the log of the work to prove that it wins
    COST_IF_BAD   # or that it loses

cdef enum:
    BINS = 17             # a count of spots falls into one of these, on a log scale
    OUTPUT_ONE = 64 * 64  # weights are in 64ths

cpdef enum:
    HIDDEN = 32     # neurons
    MOST_ROWS = 47  # the features of one move

cdef enum:  # where each kind of feature starts
    PIECE_ROWS = 0                  # [shape][holders][banned colour][bin of open spots]
    ROOM_ROWS = PIECE_ROWS + 32 * BINS  # [shape][whose room][bin of spots]
    COLOUR_ROWS = ROOM_ROWS + 16 * BINS  # [banned][my shapes][their shapes]
    SHAPE_ROWS = COLOUR_ROWS + 512  # [shape][banned][my count][their count]
    PACKING_ROWS = SHAPE_ROWS + 200  # [shape][player][count held][count that fits]
    DUEL_ROWS = PACKING_ROWS + 200  # [shape played][my winners][their winners]
    OUTPUT_ROWS = DUEL_ROWS + 4 * 81  # [output][shape played]
    ROW_COUNT = OUTPUT_ROWS + 16

cdef struct RowList:
    u16 rows[MOST_ROWS]
    int count

ctypedef fused Features:
    Neurons  # the search sums the rows
    RowList  # the fitter lists them

cdef Neurons NETWORK[ROW_COUNT]
cdef Bytes16 BIN_BY_ONES, BIN_BY_EIGHTS  # a count's bin is the sum of the two look-ups
cdef Shorts PIECE_BITS, FIRST_PIECE_ROWS, FIRST_ROOM_ROWS  # element 4 * shape + colour


cdef inline Shorts bins_of(const Spots* sets) noexcept nogil:
    """Element 4 * shape + i of the result is the bin of that shape's count in the i-th of four
    sets.
    """
    cdef Shorts counts = as_shorts(
        counts_by_shape(sets[0]) | counts_by_shape(sets[1]) << 16
        | counts_by_shape(sets[2]) << 32 | counts_by_shape(sets[3]) << 48
    )
    return as_shorts(
        look_up(BIN_BY_ONES, as_bytes(minimum(counts, shorts(15))))
        + look_up(BIN_BY_EIGHTS, as_bytes(minimum(counts >> 3, shorts(15))))
    )


cdef inline Shorts holding(u32 pieces) noexcept nogil:
    return equal(shorts(pieces) & PIECE_BITS, PIECE_BITS)


cdef inline int packing(const Position[Spots]& position, Spots spots, int shape) noexcept nogil:
    """Count how many pieces of a shape fit together, up to four, by greedy packing."""
    cdef int count = 0
    cdef u64 left = word_of(spots, shape)
    for _ in range(4):
        if Spots is Narrow:
            count += left != 0
            left &= ~word_of(links_of(position, 64 * shape + (lowest_bit(left) & 63)).clash, shape)
        else:
            count += first_spot(spots, shape) != NO_SPOT
            spots = spots & ~links_of(position, first_spot(spots, shape)).clash
    return count


cdef inline void switch_on(Features* features, u32 row) noexcept nogil:
    if Features is Neurons:
        features.first = features.first + NETWORK[row].first
        features.second = features.second + NETWORK[row].second
    else:
        features.rows[features.count] = row
        features.count += 1


cdef inline void find_shape_features(
    Features* features, const Position[Spots]& position, const Spots* rooms, Shorts* rows,
    int shape, int played,
) noexcept nogil:
    cdef int mine = count_bits(position.mine & of_shape(shape)), index
    cdef int theirs = count_bits(position.theirs & of_shape(shape))
    cdef int packing_rows = PACKING_ROWS + 50 * shape
    for index in range(4 * shape, 4 * shape + 4):
        switch_on(features, <u16>rows[0][index])
        switch_on(features, <u16>rows[1][index])
    switch_on(features, SHAPE_ROWS + 50 * shape + 25 * (shape == played) + 5 * mine + theirs)
    if shape:
        switch_on(features, packing_rows + 5 * mine + packing(position, rooms[0], shape))
        switch_on(features, packing_rows + 25 + 5 * theirs + packing(position, rooms[1], shape))


cdef inline void find_features(
    Features* features, const Position[Spots]& before, int move
) noexcept nogil:
    cdef Position[Spots] position
    play(&position, before, move)
    cdef u32 alive = pieces_with_room(position), banned = of_colour(move & 3)
    cdef u32 held = before.mine | before.theirs
    cdef int played = shape_of(move >> 2), colour
    cdef Spots rooms[4]
    rooms[0] = spots_for(position, position.mine)
    rooms[1] = spots_for(position, position.theirs)
    rooms[2] = spots_for(position, position.mine & ~banned) & position.touching
    rooms[3] = rooms[1] & position.touching
    position.mine &= alive
    position.theirs &= alive

    cdef Shorts holders = (
        holding(position.theirs) & 4 | holding(position.mine) & 2 | holding(banned) & 1
    )
    cdef Shorts rows[2]
    cdef Shorts bins = bins_of(position.open) & holding(position.mine | position.theirs)
    rows[0] = FIRST_PIECE_ROWS + holders * <int>BINS + bins
    rows[1] = FIRST_ROOM_ROWS + bins_of(rooms)
    keep_in_memory(rows)
    find_shape_features(features, position, rooms, rows, 0, played)
    find_shape_features(features, position, rooms, rows, 1, played)
    if held & (of_shape(2) | of_shape(3)):
        find_shape_features(features, position, rooms, rows, 2, played)
    if held & of_shape(3):
        find_shape_features(features, position, rooms, rows, 3, played)
    for colour in range(4):
        switch_on(
            features,
            COLOUR_ROWS + 256 * (colour == move & 3)
            + 16 * shapes_in(position.mine, colour) + shapes_in(position.theirs, colour),
        )
    cdef u32 mine = duel_hand(position.mine), theirs = duel_hand(position.theirs)
    cdef u32 my_class = DUEL_CLASS[DUEL_WINNERS[mine][theirs] & duel_hand(position.allowed)]
    switch_on(
        features, DUEL_ROWS + 81 * played + 9 * my_class + DUEL_CLASS[DUEL_WINNERS[theirs][mine]]
    )


cdef Neurons hidden_layer(Worker* worker, const Position[Spots]& position, int move) noexcept nogil:
    cdef Neurons total
    worker.steps += 1
    total.first = total.second = shorts(0)
    find_features(&total, position, move)
    total.first, total.second = maximum(total.first, shorts(0)), maximum(total.second, shorts(0))
    return total


cdef inline int output(const Neurons& hidden, int kind, int move) noexcept nogil:
    cdef Neurons* weights = &NETWORK[OUTPUT_ROWS + 4 * kind + shape_of(move >> 2)]
    return dot(hidden.first, weights.first, hidden.second, weights.second)


cdef set_up_features():
    global BIN_BY_ONES, BIN_BY_EIGHTS
    cdef int index
    BIN_BY_ONES = vector_of([0, 1, 2, 3, 4, 5, 5, 6, 6, 7, 7, 7, 8, 8, 8, 8])
    BIN_BY_EIGHTS = vector_of([0, 0, 1, 2, 3, 4, 5, 5, 6, 6, 6, 7, 7, 7, 7, 8])
    for index in range(16):
        PIECE_BITS[index] = <short>(1 << 4 * (index % 4) + index // 4)
        FIRST_PIECE_ROWS[index] = PIECE_ROWS + index // 4 * 8 * BINS
        FIRST_ROOM_ROWS[index] = ROOM_ROWS + index * BINS
