# Sets traps: among moves of equal value, it finds the one after which the opponent most easily
# errs.

cdef enum:
    FIRST_SAMPLE = 6  # the replies sampled for each move; it doubles whenever the moves are halved

cdef struct Trap:  # a move, and how the replies that have been tried so far turned out
    int action
    int tried         # the replies sampled
    int wrong         # those that are mistakes
    int wrong_in_one  # the mistakes that allow a win in one move
    u64 seed          # fixes the order of the replies


cdef inline double score_of(const Trap* trap) noexcept nogil:
    """Add the error rates of a random opponent and of one who avoids every loss in one move."""
    cdef double hidden = trap.wrong - trap.wrong_in_one
    cdef int careful = trap.tried - trap.wrong_in_one
    return <double>trap.wrong / max(trap.tried, 1) + hidden / max(careful, 1)


cdef int try_replies(
    Team* team, const Packed* position, Trap* trap, int sample, int plies
) except -1 nogil:
    """Sample up to `sample` replies. One is wrong if the trap's player then succeeds at `plies`.

    Returns False at the limit. A reply that the limit leaves unproven counts as right.
    """
    cdef Choice replies
    cdef Packed after = packed_after(position, trap.action)
    cdef int action, answer
    start_choice(&replies, &after, trap.seed)
    while trap.tried < min(sample, replies.count):
        after = packed_after(&replies.position, action_at(&replies, trap.tried))
        answer = ask_any(team, &after, 1, &action)
        trap.wrong_in_one += answer == YES
        if answer != YES:
            answer = ask_any(team, &after, plies, &action)
        trap.tried, trap.wrong = trap.tried + 1, trap.wrong + (answer == YES)
        if answer == UNKNOWN or is_spent(team):
            return False
    return True


cdef void sort_traps(Trap* traps, int count) noexcept nogil:
    """Sort by falling score. The sort is stable."""
    cdef Trap trap
    cdef int index, slot
    for index in range(1, count):
        trap, slot = traps[index], index
        while slot and score_of(traps + slot - 1) < score_of(&trap):
            traps[slot] = traps[slot - 1]
            slot -= 1
        traps[slot] = trap


cdef int halve_traps(
    Team* team, const Packed* position, Trap* traps, int count, int plies
) except -1 nogil:
    """Successive halving: sample each move's replies, keep the better half, and sample more.

    The best move ends up at index 0.
    """
    cdef int index, sample = FIRST_SAMPLE
    while count > 1:
        index = 0
        while index < count and try_replies(team, position, traps + index, sample, plies):
            index += 1
        sort_traps(traps, count)
        count, sample = (count + 1) // 2 if index == count else 1, 2 * sample
    return 0


def best_trap(search, bytes packed not None, list actions not None, int plies, u64 seed):
    cdef Team* team = team_of(search)
    cdef PositionSet children = PositionSet(NULL, NULL, 0, 0)
    cdef Choice choice
    cdef Packed child
    cdef int action, count = 0
    start_choice_among(&choice, packed, actions)
    cdef Trap* traps = <Trap*>malloc((choice.count + 1) * sizeof(Trap))
    if not traps:
        raise MemoryError("cannot allocate the traps")
    try:
        with nogil:
            traps[0].action = NO_ACTION
            for action in choice.actions[:choice.count]:
                child = packed_after(&choice.position, action)
                if add_canonical(&children, &child) == count:
                    traps[count] = Trap(action, 0, 0, 0, next_random(&seed))
                    count += 1
            halve_traps(team, &choice.position, traps, count, plies)
        search.raise_error()
        return traps[0].action
    finally:
        free_set(&children)
        free(traps)
