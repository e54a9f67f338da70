# Numbers a record's open spots, which gives each its bit in a set, and renumbers them into narrower
# sets as they close.

cdef enum:
    GRID = 32    # the side of a grid that holds every spot, and the cells beside it
    BOX_START = 11  # where the bounding box starts on it
    # Of one shape. Around one single cell, a block's corner has 16 × 16 places, and an L 4 forms.
    MOST_SPOTS = 4 * (2 * LARGEST_SIZE - 2) * (2 * LARGEST_SIZE - 2)

cdef struct Spot:
    u16 corner      # the top left cell of its 2×2 block, on the grid
    u8 form_number  # an index into FORMS
    u8 colours      # the set of colours that it is open to
    u8 touching     # whether it is beside a piece
    u16 crowding    # how many placements compete for its cells

cdef struct SpotList:  # the open spots of a root
    Spot spots[4][MOST_SPOTS]  # [shape]
    int counts[4]  # [shape]
    int most       # the largest of the counts
    int size       # the game's size

cdef cppclass Compaction[T]:  # how to close the gaps between the spots that are kept
    T kept
    T steps[6]      # [i]: the spots that move down by 2 ** i
    u8 counts[64]   # [word]: how many are kept

cdef cppclass Coverage[T]:  # the spots that cover each place, while they are being numbered
    T by_cell[GRID * GRID]
    T by_column[GRID]
    T by_row[GRID]
    T far_from_column[GRID]
    T far_from_row[GRID]


cdef inline int cells_of(int form, int corner, int* cells) noexcept nogil:
    cdef u32 rest = form
    cdef int index, count = 0
    while rest:
        index = take_lowest(&rest)
        cells[count] = corner + (index & 1) + GRID * (index >> 1)
        count += 1
    return count


cdef inline int spot_number(int shape, int index) noexcept nogil:
    return 256 * (index >> 6) + 64 * shape + (index & 63)


cdef inline const Spot* listed_spot(const SpotList* listing, int spot) noexcept nogil:
    return &listing.spots[shape_of(spot)][64 * (spot >> 8) + (spot & 63)]


cdef int action_of_move(const SpotList* listing, int move) noexcept nogil:
    if move == NO_MOVE:
        return NO_ACTION
    cdef const Spot* spot = listed_spot(listing, move >> 2)
    cdef int x = spot.corner % GRID - BOX_START + MARGIN
    cdef int y = spot.corner // GRID - BOX_START + MARGIN
    return FRAME_CELLS * (FORM_COUNT * (move & 3) + spot.form_number) + FRAME * y + x


cdef void sort_by_crowding(Spot* spots, int count) noexcept nogil:
    """A stable radix sort, in two passes of six bits.

    That suffices: a cell's demand is at most 4 × 21.
    """
    cdef Spot spare[MOST_SPOTS]
    cdef Spot* source = spots
    cdef Spot* target = spare
    cdef u16 starts[65]
    cdef int shift, index, digit
    for shift in range(0, 12, 6):
        memset(starts, 0, sizeof(starts))
        for index in range(count):
            starts[1 + (source[index].crowding >> shift & 63)] += 1
        for digit in range(64):
            starts[digit + 1] += starts[digit]
        for index in range(count):
            digit = source[index].crowding >> shift & 63
            target[starts[digit]] = source[index]
            starts[digit] += 1
        source, target = target, source


cdef void list_spots(SpotList* listing, const Record* record) noexcept nogil:
    """List the open spots, the least crowded first, since quick proofs on those are hard to spoil.
    """
    cdef u16 marks[GRID * GRID]  # bits 0-3: beside that colour; 4-7: beside that shape; 8: covered
    cdef u16 demand[GRID * GRID]
    cdef int cells[4]
    cdef int index, cell, x, y, number, form, shape, around, width, height, size = record.size
    cdef Board board = board_of(record)
    cdef u32 pieces = board.mine | board.theirs, colours
    cdef Placed piece
    cdef Spot* spot
    memset(marks, 0, sizeof(marks))
    memset(demand, 0, sizeof(demand))
    for index in range(32):
        piece = record.pieces[index]
        around = 1 << (index >> 2 & 3) | 16 << (index & 3)
        x, y = BOX_START + piece.x, BOX_START + piece.y
        for cell in cells[:cells_of(piece.form, y * GRID + x, cells)]:
            marks[cell] |= 256
            marks[cell - 1] |= around
            marks[cell + 1] |= around
            marks[cell - GRID] |= around
            marks[cell + GRID] |= around

    memset(listing.counts, 0, sizeof(listing.counts))
    for y in range(BOX_START + board.height - size, BOX_START + size):
        for x in range(BOX_START + board.width - size, BOX_START + size):
            for number in range(FORM_COUNT):
                form, shape, around = FORMS[number], shape_of_form(FORMS[number]), 0
                if max(x + form_width(form), y + form_height(form)) > BOX_START + size:
                    continue
                for cell in cells[:cells_of(form, y * GRID + x, cells)]:
                    around |= marks[cell]
                colours = (pieces >> shape & of_shape(0)) * 0x249 >> 9 & 15 & ~around
                if colours and not around & (256 | 16 << shape):
                    listing.spots[shape][listing.counts[shape]] = Spot(
                        y * GRID + x, number, colours, around != 0, 0
                    )
                    listing.counts[shape] += 1
                    for cell in cells[:shape + 1]:
                        demand[cell] += count_bits(colours)

    listing.size, listing.most = size, 0
    for shape in range(4):
        listing.most = max(listing.most, listing.counts[shape])
        for index in range(listing.counts[shape]):
            spot = &listing.spots[shape][index]
            for cell in cells[:cells_of(FORMS[spot.form_number], spot.corner, cells)]:
                spot.crowding += demand[cell]
        sort_by_crowding(listing.spots[shape], listing.counts[shape])


cdef void number_spots(
    Position[Spots]* position, Numbering[Spots]* numbering, const SpotList* listing,
    const Record* record, Coverage[Wide]* spare, Worker* polling,
) noexcept nogil:
    """Build a root's position, and the links between its spots.

    Wide sets take milliseconds. So if `polling` is a worker, it is polled, and may halt the work
    before it is complete.
    """
    static_assert(8 * sizeof(Wide) >= 4 * MOST_SPOTS)
    cdef Coverage[Spots]* coverage = <Coverage[Spots]*>spare
    cdef Spots* covering = coverage.by_cell
    cdef Spots* by_column = coverage.by_column
    cdef Spots* by_row = coverage.by_row
    cdef Spots* far_from_column = coverage.far_from_column
    cdef Spots* far_from_row = coverage.far_from_row
    cdef Links[Spots]* links
    cdef const Spot* listed
    cdef int cells[4]
    cdef int shape, index, spot, colour, cell, other
    cdef Board board = board_of(record)
    memset(position, 0, sizeof(position[0]))
    memset(coverage, 0, sizeof(coverage[0]))
    position.numbering = numbering
    position.mine, position.theirs, position.allowed = board.mine, board.theirs, board.allowed
    numbering.pairs[0] = numbering.pairs[1] = ~position.touching
    numbering.identity = listing.size

    for shape in range(4):
        for index in range(listing.counts[shape]):
            spot = spot_number(shape, index)
            listed = listed_spot(listing, spot)
            numbering.identity = mix_hash(
                numbering.identity, listed.corner << 3 | listed.form_number
            )
            for colour in range(4):
                if listed.colours >> colour & 1:
                    flip_spot(position.open[colour], spot)
            if listed.touching:
                flip_spot(position.touching, spot)
            for cell in cells[:cells_of(FORMS[listed.form_number], listed.corner, cells)]:
                flip_spot(covering[cell], spot)
    for index in range(2, BOX_START + listing.size):
        for other in range(2, BOX_START + listing.size):
            by_row[index] = by_row[index] | covering[GRID * index + other]
            by_column[index] = by_column[index] | covering[GRID * other + index]
    for index in range(2, BOX_START + listing.size):
        for other in range(2, BOX_START + listing.size):
            if max(index - other, other - index) >= listing.size:
                far_from_row[index] = far_from_row[index] | by_row[other]
                far_from_column[index] = far_from_column[index] | by_column[other]

    for shape in range(4):
        for index in range(listing.counts[shape]):
            listed = listed_spot(listing, spot_number(shape, index))
            if Spots is Wide and polling and index % 32 == 31:
                polling.team.poll(polling)
                if polling.halted:
                    return
            links = links_of(position[0], spot_number(shape, index))
            memset(links, 0, sizeof(links[0]))
            for cell in cells[:cells_of(FORMS[listed.form_number], listed.corner, cells)]:
                links.beside = (
                    links.beside | covering[cell - 1] | covering[cell + 1]
                    | covering[cell - GRID] | covering[cell + GRID]
                )
                links.clash = (
                    links.clash | covering[cell]
                    | far_from_column[cell % GRID] | far_from_row[cell // GRID]
                )
            links.clash = links.clash | links.beside & LANES_OF[1 << shape]


cdef inline int most_of_a_shape(const Position[Spots]& position) noexcept nogil:
    cdef Lanes counts = counts_by_shape(all_spots(position))
    return max(counts[0], counts[1], counts[2], counts[3])


cdef void plan_compaction(Compaction[Spots]* plan, const Spots& kept) noexcept nogil:
    """Plan a parallel bit extraction, like PEXT.

    Each kept spot moves down by the number of gaps below it, one binary digit of that in each step.
    """
    cdef Lanes spots, gaps, is_odd, moving
    cdef int part, step, reach, word
    plan.kept = kept
    for part in range(part_count(kept)):
        spots = kept.parts[part]
        gaps = ~spots << 1
        for step in range(6):
            is_odd = gaps
            for reach in range(6):
                is_odd = is_odd ^ is_odd << (1 << reach)
            moving = plan.steps[step].parts[part] = spots & is_odd
            spots = spots ^ moving | moving >> (1 << step)
            gaps = gaps & ~is_odd
    for word in range(4 * part_count(kept)):
        plan.counts[word] = count_bits(word_of(kept, word))


cdef void compact(
    FewerSpots& target, const Spots& spots, const Compaction[Spots]* plan
) noexcept nogil:
    """Copy a set, closing the gaps between the kept spots."""
    cdef u128 bits[4]
    cdef Lanes packed, moving
    cdef int shape, part, step
    bits[0] = bits[1] = bits[2] = bits[3] = 0
    for part in reversed(range(part_count(spots))):
        packed = spots.parts[part] & plan.kept.parts[part]
        for step in range(6):
            moving = packed & plan.steps[step].parts[part]
            packed = packed ^ moving | moving >> (1 << step)
        for shape in range(4):
            if FewerSpots is Narrow:  # a count of 64 leaves no room for any other
                bits[shape] = <u64>bits[shape] << (plan.counts[4 * part + shape] & 63)
            else:
                bits[shape] <<= plan.counts[4 * part + shape]
            bits[shape] |= packed[shape]
    for shape in range(4):
        for part in range(part_count(target)):
            words_of(target)[4 * part + shape] = <u64>(bits[shape] >> 64 * part)


cdef void renumber(
    Position[FewerSpots]* narrower, Numbering[FewerSpots]* numbering,
    const Position[Spots]& position,
) noexcept nogil:
    """Copy a position into narrower sets, leaving out its closed spots.

    The same position always gets the same numbers, so the moves in the proof tree stay valid.
    """
    cdef Spots kept = all_spots(position)
    cdef Cursor old = cursor_over(kept)
    cdef Links[FewerSpots]* links
    cdef int counts[4]
    cdef int index, shape
    cdef Compaction[Spots] plan
    require(most_of_a_shape(position) <= 64 * part_count(narrower.touching), "the spots fit")
    scramble(numbering.places, sizeof(numbering.places))
    scramble(numbering.pairs, (1 + 8 * sizeof(FewerSpots)) * sizeof(Links[FewerSpots]))
    plan_compaction(&plan, kept)
    for index in range(4):
        counts[index] = 0
        compact(narrower.open[index], position.open[index], &plan)
    compact(narrower.touching, position.touching, &plan)
    narrower.numbering = numbering
    narrower.mine, narrower.theirs = position.mine, position.theirs
    narrower.allowed = position.allowed
    numbering.identity = mix_hash(position.numbering.identity + mix_hash(digest(kept), 1), 2)
    numbering.pairs[0] = numbering.pairs[1] = narrower.touching | LANES_OF[15]
    while next_spot(&old):
        shape = shape_of(old.spot)
        links = links_of(narrower[0], spot_number(shape, counts[shape]))
        counts[shape] += 1
        compact(links.clash, links_of(position, old.spot).clash, &plan)
        compact(links.beside, links_of(position, old.spot).beside, &plan)
