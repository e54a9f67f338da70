# The duel: the game of the singles and dominoes alone, without a board. They nearly always find
# room, so it often tells how a game will end. It is only a feature of the networks.

cdef u8 DUEL_WINNERS[256][256]  # [mine][theirs]: the winning pieces, with bit 2 * colour + shape
cdef u8 DUEL_CLASS[256]  # [hand]: 3 * its singles + its dominoes, each counted up to two


cdef inline u32 duel_hand(u32 pieces) noexcept nogil:
    """Pack the singles and dominoes of a set of pieces into a byte."""
    pieces = pieces & 0x0303 | pieces >> 2 & 0x0C0C
    return pieces & 0x0F | pieces >> 4 & 0xF0


cdef void set_up_duel() noexcept nogil:
    cdef int first, second
    for first in range(256):
        DUEL_CLASS[first] = 3 * min(count_bits(first & 0x55), 2) + min(count_bits(first & 0xAA), 2)
        for second in range(first + 1):  # a move makes one hand smaller, so its entry is known
            DUEL_WINNERS[first][second] = duel_winners(first, second)
            DUEL_WINNERS[second][first] = duel_winners(second, first)


cdef u32 duel_winners(u32 mine, u32 theirs) noexcept nogil:
    cdef u32 winners = 0, pieces = mine, banned
    cdef int piece
    while pieces:
        piece = take_lowest(&pieces)
        banned = 0x55 << (piece & 1) | 3 << (piece & 6)
        winners |= (not DUEL_WINNERS[theirs][mine ^ 1 << piece] & ~banned) << piece
    return winners
