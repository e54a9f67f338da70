# Quarto's moves, on bitboards.
#
# An action is 18 * cell + its follow-up, which is a piece to give, NOTHING or CALL (the call of
# "Quarto!"). NO_CELL places nothing.

cpdef enum:
    NO_PIECE = -1
    NO_CELL = 16
    NOTHING = 16
    CALL = 17
    ACTIONS_PER_CELL = 18
    ACTION_COUNT = (NO_CELL + 1) * ACTIONS_PER_CELL
    ALL_CELLS = 0xFFFF

cpdef enum:  # how the last move left the game
    QUIET    # nothing of note
    MISSED   # it completed a line without calling it, so the opponent may claim the win
    CALLED   # its player won by completing a line
    CLAIMED  # its player won by calling a line that the opponent had missed

cdef struct Quarto:  # Python keeps a position as these sixteen bytes
    u64 planes        # bit 16 * attribute + cell: the piece on that cell has that attribute
    u16 empty         # the set of empty cells
    u16 pool          # the pieces off the board, the one in hand too
    signed char hand  # the piece to place, or NO_PIECE
    u8 mark           # QUIET, MISSED, CALLED or CLAIMED
    u8 rules          # see patterns.pxi
    u8 calls          # whether a line wins only when it is called

cdef extern from *:
    const u64 EACH_PLANE "0x0001000100010001ULL"


cdef inline const Rules* rules_of(const Quarto* position) noexcept nogil:
    return &RULES[position.rules]


cdef inline u64 planes_of(int piece) noexcept nogil:
    """Return the planes of a board with only this piece, on cell 0."""
    return (piece * 0x0000200040008001ULL) & EACH_PLANE


cdef inline int piece_on(u64 planes, int cell) noexcept nogil:
    return (planes >> cell & EACH_PLANE) * 0x0001000200040008ULL >> 48


cdef u32 pool_of(u64 planes, u32 empty) noexcept nogil:
    cdef u32 filled = ALL_CELLS ^ empty, pool = ALL_CELLS
    while filled:
        pool &= ~(1 << piece_on(planes, take_lowest(&filled)))
    return pool


cdef inline int shared_attributes(u64 planes, u32 cells) noexcept nogil:
    cdef u32 having
    cdef int attribute, shared = 0
    for attribute in range(4):
        having = planes >> 16 * attribute & cells
        shared |= ((having == 0) | (having == cells)) << attribute
    return shared


cdef u32 winning_cells(const Quarto* position) noexcept nogil:
    """The cells where the piece in hand completes a line."""
    cdef const Rules* rules = rules_of(position)
    cdef u64 unlike_hand = position.planes ^ planes_of(position.hand) * (ALL_CELLS ^ position.empty)
    unlike_hand |= planes_of(15 ^ rules.counted) * ALL_CELLS
    cdef const u32* lines
    cdef u32 line, gaps, is_alike, cells = 0
    cdef int first, index, attribute
    for first in range(0, rules.pattern.line_count, 16):  # no branch, so it compiles to vectors
        lines = rules.pattern.lines + first
        for index in range(16):
            line, is_alike = lines[index], 0  # past the last line it is empty
            gaps = line & position.empty
            for attribute in range(4):
                is_alike |= line & <u32>(unlike_hand >> 16 * attribute) == 0
            cells |= gaps & -(is_alike & (gaps & (gaps - 1) == 0))
    return cells


cdef inline bint is_over(const Quarto* position) noexcept nogil:
    return position.mark >= CALLED or not position.empty


cdef inline u32 follow_ups_of(const Quarto* position, bint completes_line) noexcept nogil:
    """Return the set of follow-ups that are legal after a placement."""
    cdef u32 gifts = position.pool & ~(0 if position.hand == NO_PIECE else 1 << position.hand)
    cdef u32 follow_ups = gifts if gifts else 1 << NOTHING
    if completes_line:
        return follow_ups | 1 << CALL if position.calls else 1 << NOTHING
    return follow_ups


cdef int list_actions(const Quarto* position, int* actions) noexcept nogil:
    """Write the legal actions in rising order, and return their number."""
    if is_over(position):
        return 0
    cdef bint placing = position.hand != NO_PIECE
    cdef u32 cells = position.empty if placing else 1 << NO_CELL
    cdef u32 winning = winning_cells(position) if placing else 0
    cdef u32 follow_ups
    cdef int cell, count = 0
    while cells:
        cell = take_lowest(&cells)
        follow_ups = follow_ups_of(position, winning >> cell & 1)
        while follow_ups:
            actions[count] = ACTIONS_PER_CELL * cell + take_lowest(&follow_ups)
            count += 1
    if position.mark == MISSED:
        actions[count] = ACTIONS_PER_CELL * NO_CELL + CALL
        count += 1
    return count


cdef inline int count_actions(const Quarto* position) noexcept nogil:
    if is_over(position):
        return 0
    if position.hand == NO_PIECE:
        return count_bits(position.pool)
    cdef int cells = count_bits(position.empty), winning = count_bits(winning_cells(position))
    cdef int quiet = cells if position.calls else cells - winning
    return quiet * max(cells - 1, 1) + winning + (position.mark == MISSED)


cdef inline Quarto play(const Quarto* position, int action) noexcept nogil:
    cdef int cell = action // ACTIONS_PER_CELL, follow_up = action % ACTIONS_PER_CELL
    cdef Quarto after = position[0]
    after.hand = follow_up if follow_up < NOTHING else NO_PIECE
    after.mark = CLAIMED if follow_up == CALL else QUIET
    if cell == NO_CELL:
        return after
    after.planes |= planes_of(position.hand) << cell
    after.empty ^= 1 << cell
    after.pool ^= 1 << position.hand
    if not position.calls:
        if follow_up == NOTHING and winning_cells(position) >> cell & 1:
            after.mark = CALLED
    elif follow_up == CALL:
        after.mark = CALLED
    elif follow_up != NOTHING and winning_cells(position) >> cell & 1:
        after.mark = MISSED
    return after
