# The two questions that give a value, as quartofour/_core/questions.py explains them.

cdef enum:
    PLIES_TO_WIN = 99  # no game is as long as these
    PLIES_TO_DRAW = 98
    FIRST_ROUND_NODES = 2000  # for each move of an analysis under a limit

cdef struct Range:  # the values that are still possible, for the mover
    int lowest
    int highest


cdef inline int next_question(const Range* known) noexcept nogil:
    """Can the mover reach the highest value that is still possible?"""
    return PLIES_TO_WIN if known.highest else PLIES_TO_DRAW


cdef inline void take_answer(Range* known, bint is_reached, bint can_draw) noexcept nogil:
    if is_reached:
        known.lowest = known.highest
    else:
        known.highest -= 1 if can_draw else 2
