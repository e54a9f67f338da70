# Move ordering for FOUR's depth-first search, by the move network and the killer heuristic.

cdef enum:
    LOW_COST = 3 * OUTPUT_ONE          # a killer is cheap below this log of work,
    COST_SLACK = 3 * OUTPUT_ONE // 10  # or within this much of its cost last time

# The networks judge who wins in the end, which says little about a near horizon.
cdef enum:
    NEAR_PLIES = 8       # up to here a defender trusts its killer, and nothing is evaluated
    UNORDERED_PLIES = 3  # up to here, where a quick proof fails, nearly always every move does


cdef inline Killer* killer_of(Worker* worker, const Position[Spots]& position) noexcept nogil:
    return &scratch_of(worker).killers[hash_of_hands(position.mine, position.theirs) >> 21]


cdef inline bint looks_winning(const Neurons& hidden, int move) noexcept nogil:
    return output(hidden, ODDS, move) > 0


cdef inline bint still_looks_good(
    Worker* worker, const Position[Spots]& position, const Killer* killer, int plies
) noexcept nogil:
    """Whether the killer is legal, and looks winning and cheap.

    Then the other moves need no rating.
    """
    if not has_spot(legal_spots(position, killer.move & 3), killer.move >> 2):
        return False
    if plies <= NEAR_PLIES and not plies & 1:
        return True
    cdef Neurons hidden = hidden_layer(worker, position, killer.move)
    return looks_winning(hidden, killer.move) and (
        output(hidden, COST_IF_GOOD, killer.move) < max(<int>LOW_COST, killer.cost + COST_SLACK)
    )


cdef inline int list_ranked_moves(
    Worker* worker, const Refutations[Spots]* refuted, const Position[Spots]& position, int* moves
) noexcept nogil:
    """List the unrefuted moves for `take_best`, each with its negated rank above its 14 bits."""
    cdef int index, move, count = list_moves(refuted, position, moves)
    for index in range(count if count > 1 else 0):
        move = moves[index]
        moves[index] |= <u32>-output(hidden_layer(worker, position, move), RANK, move) >> 6 << 14
    return count


cdef inline int take_best(int* moves, int* count) noexcept nogil:
    return take_least(moves, count) & (1 << 14) - 1
