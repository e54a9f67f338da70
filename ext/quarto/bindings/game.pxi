# Quarto's side of the interface in core/game.pxi. docs/learning.md lists the planes.

ctypedef Quarto Packed

cpdef enum:
    CAN_DRAW = 1

cdef enum:
    PLANE_COUNT = 13
    ARRAY_SIZE = 16 * PLANE_COUNT
    ACTION_WORDS = ACTION_COUNT // 64 + 1

ARRAY_SHAPE = 4, 4, PLANE_COUNT
FORMAT = b"quarto 1\n"  # stored positions are this, and then Quartos, little-endian


cdef void find_legal(const Quarto* position, u64* legal) noexcept nogil:
    cdef bint placing = position.hand != NO_PIECE
    cdef u32 cells = 0 if is_over(position) else position.empty if placing else 1 << NO_CELL
    cdef u32 winning = winning_cells(position) if placing else 0
    cdef u64 follow_ups[4]  # [whether the cell is open + 2 * whether it completes a line]
    follow_ups[0] = follow_ups[2] = 0
    follow_ups[1], follow_ups[3] = follow_ups_of(position, False), follow_ups_of(position, True)
    cdef u64 here, found[ACTION_WORDS]
    cdef u32 cell, first
    memset(found, 0, sizeof(found))
    for cell in range(NO_CELL):  # the compiler unrolls it, and then no branch is left
        here, first = (
            follow_ups[cells >> cell & 1 | winning << 1 >> cell & 2], ACTIONS_PER_CELL * cell
        )
        found[first // 64] |= here << first % 64
        if first % 64 > 64 - ACTIONS_PER_CELL:
            found[first // 64 + 1] |= here >> 64 - first % 64
    here = follow_ups[cells >> NO_CELL] | <u64>(position.mark == MISSED) << CALL
    found[ACTION_WORDS - 1] |= here << ACTIONS_PER_CELL * NO_CELL % 64
    memcpy(legal, found, sizeof(found))


cdef inline Quarto packed_after(const Quarto* position, int action) noexcept nogil:
    return play(position, action)


cdef inline Quarto canonical_of(const Quarto* position) noexcept nogil:
    return canonical_position(position[0])


cdef inline int options_of(const Quarto* position) noexcept nogil:
    return position.rules << 8 | position.calls


cdef inline int count_placed(const Quarto* position) noexcept nogil:
    return 16 - count_bits(position.empty)


cdef inline bint is_searchable(const Quarto* position) noexcept nogil:
    return position.hand != NO_PIECE


cdef inline Standing standing_of(const Quarto* position) noexcept nogil:
    """Player 0 gives the first piece, and so places the second."""
    cdef int placer = count_placed(position) & 1, winner = placer ^ (position.mark == CLAIMED)
    if position.mark >= CALLED:
        return Standing(1 - winner, True, winner)
    if position.hand == NO_PIECE and position.empty:  # the placer has yet to give
        return Standing(placer, False, -1)
    return Standing(1 - placer, position.empty == 0, -1)


cdef bint wins_at_once(const Quarto* position) noexcept nogil:
    return position.hand != NO_PIECE and (position.mark == MISSED or winning_cells(position) != 0)


cdef inline u64 piece_bytes(int piece) noexcept nogil:
    """Return a piece's planes as five bytes, lowest first: 1, then its attributes, height to fill.
    """
    return (piece * 0x0000000100804020ULL & 0x0000000101010100ULL) | 1


cdef void write_planes(const Quarto* position, int viewer, u8* planes) noexcept nogil:
    """No piece has an owner, so both players see the same."""
    cdef u64 here, everywhere = 0 if position.hand == NO_PIECE else piece_bytes(position.hand)
    cdef int cell
    everywhere |= <u64>(position.rules & SQUARES != 0) << 40 | <u64>position.calls << 48
    everywhere |= <u64>(position.mark == MISSED) << 56
    for cell in range(16):
        here = piece_bytes(piece_on(position.planes, cell)) ^ position.empty >> cell & 1
        memcpy(planes + PLANE_COUNT * cell, &here, 8)
        memcpy(planes + PLANE_COUNT * cell + 5, &everywhere, 8)


cdef bint has_complete_line(const Quarto* position) noexcept nogil:
    cdef const Rules* rules = rules_of(position)
    cdef u32 line
    for line in rules.pattern.lines[:rules.pattern.line_count]:
        if not line & position.empty and shared_attributes(position.planes, line) & rules.counted:
            return True
    return False


cdef bint is_valid(const Quarto* position) noexcept nogil:
    cdef u32 pool = pool_of(position.planes, position.empty)
    return (
        position.pool == pool
        and not position.planes & position.empty * EACH_PLANE
        and count_bits(pool) == count_bits(position.empty)
        and NO_PIECE <= position.hand < 16
        and (position.hand == NO_PIECE or pool >> position.hand & 1)
        and position.mark <= CLAIMED
        and position.rules < 16 * PATTERN_COUNT
        and position.rules & 15 != 15
        and position.calls <= 1
    )


cdef bint is_lawful(const Quarto* position) noexcept nogil:
    if not is_valid(position):
        return False
    if position.mark == QUIET:
        return position.calls or not has_complete_line(position)
    return (
        has_complete_line(position)
        and (position.calls or position.mark == CALLED)
        and (position.hand != NO_PIECE) == (position.mark == MISSED)
    )


cdef inline int count_images(const Quarto* position) noexcept nogil:
    """Count the symmetries.

    Attributes that count permute among themselves, and so do the others.
    """
    cdef int counted = count_bits(rules_of(position).counted)
    cdef int orders = 24 if counted == 4 else 4 if counted == 2 else 6
    return rules_of(position).pattern.map_count * orders * 16


cdef Quarto image_of(
    const Quarto* position, int symmetry, const int* actions, int count, short* mapped
) noexcept nogil:
    """Apply a symmetry, whose number encodes, from its lowest digit up, the attributes to flip,
    their permutation and the map of the board.
    """
    cdef const Rules* rules = rules_of(position)
    cdef int bits[4]  # the counted attributes first
    cdef int new_bits[4]
    cdef int pieces[ACTIONS_PER_CELL]
    cdef int cells[NO_CELL + 1]
    cdef int index, piece, cell, action, counted = 0, flips = symmetry % 16
    for index in range(4):
        if rules.counted >> index & 1:
            bits[counted] = index
            counted += 1
        else:
            bits[3 - index + counted] = index
    memcpy(new_bits, bits, sizeof(bits))
    symmetry = reorder(new_bits + counted, 4 - counted, reorder(new_bits, counted, symmetry // 16))
    for piece in range(16):
        pieces[piece] = flips
        for index in range(4):
            pieces[piece] ^= (piece >> bits[index] & 1) << new_bits[index]
    pieces[NOTHING], pieces[CALL], cells[NO_CELL] = NOTHING, CALL, NO_CELL

    cdef Quarto image = position[0]
    image.planes = image.empty = 0
    for cell in range(16):
        index = rules.pattern.maps[symmetry][cell]
        cells[index] = cell
        if position.empty >> index & 1:
            image.empty |= 1 << cell
        else:
            image.planes |= planes_of(pieces[piece_on(position.planes, index)]) << cell
    image.pool = pool_of(image.planes, image.empty)
    if position.hand != NO_PIECE:
        image.hand = pieces[position.hand]
    for action in actions[:count]:
        cell = cells[action // ACTIONS_PER_CELL]
        mapped[action] = ACTIONS_PER_CELL * cell + pieces[action % ACTIONS_PER_CELL]
    return image


cdef int pose_question(
    Question* question, const Quarto* position, int plies, int* action
) noexcept nogil:
    """Fill in the question, with its horizon cut to the end of the game but of the same parity.

    Returns the answer, and sets its action, if that takes no search. Otherwise returns UNKNOWN.
    """
    cdef int empties = count_bits(position.empty)
    cdef u32 winning = winning_cells(position)
    question[0] = Question(position[0], min(plies, empties - ((empties ^ plies) & 1)))
    if position.mark == MISSED:
        action[0] = ACTIONS_PER_CELL * NO_CELL + CALL
        return YES
    if winning:
        action[0] = ACTIONS_PER_CELL * lowest_bit(winning) + (CALL if position.calls else NOTHING)
        return YES
    if empties == 1:
        action[0] = ACTIONS_PER_CELL * lowest_bit(position.empty) + NOTHING
        return NO if plies % 2 else YES
    action[0] = NO_ACTION
    return UNKNOWN if plies > 1 else NO if plies else YES


cdef inline bint suits_a_group(const Quarto* position) noexcept nogil:
    """An earlier position fills the SIMD lanes by itself, and a later one is too small for them."""
    return 6 <= count_bits(position.empty) <= 10 and is_searchable(position)


cdef int search_group(Worker* worker) noexcept nogil:
    """Answer the queries on the first worker, in batches of equal horizon and empty cells."""
    cdef const Queries* group = <const Queries*>worker.team.question
    cdef Query* queries = group.first
    cdef Question question
    cdef int index, alike, first = 0
    if worker != worker.team.workers:
        return UNKNOWN
    for index in range(group.count):
        queries[index].answer = pose_question(
            &question, <const Quarto*>queries[index].position, queries[index].plies,
            &queries[index].action,
        )
        queries[index].plies = question.plies
        if queries[index].answer != UNKNOWN:
            queries[first], queries[index] = queries[index], queries[first]
            first += 1
    while first < group.count and not worker.halted:
        alike = first
        for index in range(first, group.count):
            if can_share_tree(queries + first, queries + index):
                queries[alike], queries[index] = queries[index], queries[alike]
                alike += 1
        search_queries(worker, queries + first, alike - first)
        first = alike
    return YES
