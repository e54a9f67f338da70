# The depth-first search of FOUR, for small subtrees. Its question is:
#
#     odd `plies`:   can the mover win within that many moves?
#     even `plies`:  can the mover survive that many moves, and then still move?
#
# There are no draws, so with a long horizon both mean "does the mover win?". An answer comes with
# its grounds, and is UNKNOWN only past the node limit.

cdef struct Descent:  # what the search of a position is told from above
    int plies         # the horizon
    bint is_all_node  # every move is expected to fail, so ordering them would be wasted


cdef inline int succeeds(
    Worker* worker, const Position[Spots]& position, Descent descent, Grounds[Spots]* grounds
) noexcept nogil:
    """Answer the question at the top of this file: YES, NO, or UNKNOWN past `scratch.node_limit`.

    The position must be reduced (`reduce_position`), and the horizon at least one ply. After YES or
    NO, `grounds` holds the bits that the proof rests on.
    """
    cdef Scratch* scratch = scratch_of(worker)
    cdef u64 before = worker.nodes
    cdef int answer, plies = descent.plies
    cdef Key key
    require(<u32>(plies - 1) <= LONGEST_GAME, "a horizon is from one ply to the whole game")
    require(not position.allowed & ~pieces_with_room(position), "a position is reduced")
    scramble(grounds, sizeof(grounds[0]))
    worker.nodes += 1
    if plies == 1:
        return answer_one_ply(position, grounds)
    if Spots is Narrow:
        answer = probe_proofs(proof_cache_of(worker), position, plies, grounds)
        if answer != UNKNOWN:
            return answer
    if not descent.is_all_node and (
        quick_proof(worker, position, quick_plies(plies), grounds) != NO_MOVE
    ):
        answer = YES
    elif worker.nodes > scratch.node_limit:
        return UNKNOWN
    elif Spots is Narrow:
        answer = some_move_succeeds(worker, position, descent, grounds)
    else:
        key = key_of(position, plies)
        answer = probe_table(worker, position, key, grounds)
        if answer == UNKNOWN:
            answer = descend(worker, position, descent, grounds)
            if answer != UNKNOWN:
                remember_hashed(worker, key, answer, worker.nodes - before)
    if Spots is Narrow and answer != UNKNOWN:
        store_proof(proof_cache_of(worker), position, plies, answer, grounds)
    return answer


cdef inline int probe_table(
    Worker* worker, const Position[Spots]& position, Key key, Grounds[Spots]* grounds
) noexcept nogil:
    """Probe the transposition table.

    It keeps no grounds, so its answer rests on the whole position.
    """
    rest_on_all(grounds, position)
    return probe_hashed(worker.table, key)


cdef inline int descend(
    Worker* worker, const Position[Spots]& position, Descent descent, Grounds[Spots]* grounds
) noexcept nogil:
    """Search the moves, after renumbering into the narrowest sets that hold the position.

    `grounds` must already hold the whole position, since a narrower search leaves it unchanged.
    """
    cdef Width width = width_for(most_of_a_shape(position))
    if Spots is not Narrow and width == NARROW:
        return descend_narrower(worker, position, &scratch_of(worker).narrow, descent)
    if Spots is Wide and width == MEDIUM:
        return descend_narrower(worker, position, &scratch_of(worker).medium, descent)
    return some_move_succeeds(worker, position, descent, grounds)


cdef int descend_narrower(
    Worker* worker, const Position[Spots]& position, Numbering[FewerSpots]* numbering,
    Descent descent,
) noexcept nogil:
    cdef Position[FewerSpots] narrower
    cdef Grounds[FewerSpots] grounds
    renumber(&narrower, numbering, position)
    return some_move_succeeds(worker, narrower, descent, &grounds)


cdef inline int take_result(
    Refutations[Spots]* refuted, const Position[Spots]& position, int move,
    const Position[Spots]& after, int answer, Grounds[Spots]* grounds,
) noexcept nogil:
    """Turn the opponent's answer in the reduced position after a move into the move's result.

    It updates the grounds, and the refutations if the move fails. The proof never saw the loser's
    pieces that the reduction dropped, so it holds only where they still have no spot.
    """
    if answer == NO:
        rest_on_pieces(grounds, position, position.theirs ^ after.mine)
        success_grounds(grounds, position, move)
        return YES
    if answer == YES:
        rest_on_pieces(grounds, position, position.mine ^ 1 << piece_of(move) ^ after.theirs)
        refute(refuted, position, move, after, grounds)
        return NO
    return UNKNOWN


cdef int move_succeeds(
    Worker* worker, Refutations[Spots]* refuted, const Position[Spots]& position, int move,
    int plies, bint should_win, Grounds[Spots]* grounds,
) noexcept nogil:
    cdef Position[Spots] after
    if IS_CHECKING:
        check_untried(refuted, position, move)
    play(&after, position, move)
    reduce_position(&after)
    cdef int answer = succeeds(worker, after, Descent(plies - 1, should_win), grounds)
    return take_result(refuted, position, move, after, answer, grounds)


cdef int some_move_succeeds(
    Worker* worker, const Position[Spots]& position, Descent descent, Grounds[Spots]* grounds
) noexcept nogil:
    """Try the killer move, and then the others in the network's order, until one succeeds."""
    cdef int plies = descent.plies
    cdef Killer* killer = killer_of(worker, position)
    cdef int* moves = scratch_of(worker).moves[plies]
    cdef int count, move = killer.move, answer = NO
    cdef Refutations[Spots] refuted
    cdef Neurons hidden
    begin_refuting(&refuted, position)
    if descent.is_all_node or plies <= UNORDERED_PLIES:  # so the order does not matter
        drop_blunders(&refuted, position)
        for move in moves[:list_moves(&refuted, position, moves)]:
            if answer == NO and has_spot(refuted.left[move & 3], move >> 2):
                answer = move_succeeds(worker, &refuted, position, move, plies, False, grounds)
    else:
        if still_looks_good(worker, position, killer, plies):
            answer = move_succeeds(worker, &refuted, position, move, plies, True, grounds)
        count = list_ranked_moves(worker, &refuted, position, moves) if answer == NO else 0
        while count and answer == NO:
            move = take_best(moves, &count)
            if has_spot(refuted.left[move & 3], move >> 2):
                hidden = hidden_layer(worker, position, move)
                answer = move_succeeds(
                    worker, &refuted, position, move, plies, looks_winning(hidden, move), grounds
                )
                if answer != NO:
                    killer[0] = Killer(move, output(hidden, COST_IF_GOOD, move))
    if answer == NO:
        if IS_CHECKING:
            check_refuted(&refuted, position)
        failure_grounds(&refuted, position, grounds)
    return answer
