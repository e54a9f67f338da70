# Pieces that differ only in attributes that do not count are of one kind. They complete the same
# lines, so the search tries only one of each kind.
#
# The search renumbers the pieces as kind + kinds * copy, with the attributes that count in the low
# bits. The copies of a kind that are left are always its first ones, and only the last is given.
# With all four attributes, each piece is its own kind and keeps its number.

cdef inline int kind_of(int piece, int counted) noexcept nogil:
    return piece if counted == 15 else extract_bits(piece, counted)


cdef inline int kind_count(const Rules* rules) noexcept nogil:
    return 1 << count_bits(rules.counted)


cdef inline u32 last_copies(u32 pool, int kinds) noexcept nogil:
    return pool & ~(pool >> kinds)


cdef inline int last_copy(u32 pool, int kind, int kinds) noexcept nogil:
    while pool >> kind + kinds & 1:
        kind += kinds
    return kind


cdef Quarto renumbered(const Quarto* position) noexcept nogil:
    cdef const Rules* rules = rules_of(position)
    cdef Quarto result = position[0]
    cdef u32 filled = ALL_CELLS ^ position.empty
    cdef int cell, piece, kinds = kind_count(rules)
    result.planes, result.pool = 0, ALL_CELLS
    while filled:
        cell = take_lowest(&filled)
        piece = kind_of(piece_on(position.planes, cell), rules.counted)
        piece = last_copy(result.pool, piece, kinds)
        result.planes |= planes_of(piece) << cell
        result.pool ^= 1 << piece
    result.hand = last_copy(result.pool, kind_of(position.hand, rules.counted), kinds)
    return result


cdef int real_action(const Quarto* position, int move) noexcept nogil:
    """Convert a move of the renumbered position, cell << 4 | piece, to an action of the real one.
    """
    cdef const Rules* rules = rules_of(position)
    cdef int cell = move >> 4, given = move & 15
    cdef u32 pieces = position.pool ^ 1 << position.hand
    while kind_of(lowest_bit(pieces), rules.counted) != given % kind_count(rules):
        pieces &= pieces - 1
    return ACTIONS_PER_CELL * cell + lowest_bit(pieces)
