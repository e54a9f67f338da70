# Among moves of one value, finds the one after which the opponent most easily goes wrong.

cdef enum:
    FIRST_SAMPLE = 6  # replies to each move; it doubles as the moves are halved

cdef struct Trap:  # a move, and how the replies that have been tried so far turned out
    int action
    int tried
    int wrong
    int wrong_in_one
    u64 seed  # of the replies' order


cdef inline double score_of(const Trap* trap) noexcept nogil:
    """The chance that a careless opponent errs, plus that of one who sees a loss in one."""
    cdef double hidden = trap.wrong - trap.wrong_in_one
    cdef int careful = trap.tried - trap.wrong_in_one
    return <double>trap.wrong / max(trap.tried, 1) + hidden / max(careful, 1)


cdef int try_replies(
    Team* team, const Packed* position, Trap* trap, int sample, int plies
) except -1 nogil:
    """Returns False at the limit. A reply that the limit leaves open counts as right."""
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
    """The best come first, and equals keep their order."""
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
    """Sample every move's replies, keep the better half, and sample more. The best ends first."""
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
