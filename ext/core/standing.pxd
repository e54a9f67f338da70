cdef struct Standing:  # whose turn it is, and whether and how the game has ended
    int player  # to move; after a win, the loser
    bint is_over
    int winner  # or -1
