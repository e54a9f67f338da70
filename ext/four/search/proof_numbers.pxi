# Depth-first proof-number search (df-pn), above the small subtrees. A wrong first guess near the
# root is costly, so the search turns to another move when the current one's numbers pass a
# threshold.
#
# The numbers only choose what to search. A node is answered only by its replies' proven answers.

cdef enum:
    POLL_NODES = 25
    SMALL_WORK = 4000  # a node with less estimated work goes to the depth-first search,
    SMALL_NODES = 500  # for at most so many nodes
    WIDE_PLIES = 6     # and on wide sets only up to this horizon, or a small stack would overflow
    NEAR_FACTOR = 4    # near the horizon, where the numbers guide less, "small" is so much larger

cdef float PATIENCE = 1.2  # a move is left when it looks this many times as costly as the next best
cdef float PATIENCE_IF_LOST = 10  # the same where every move is expected to fail

cdef struct ProofTask:  # search a node until it is answered, or one of its numbers passes its limit
    ProofNode* node
    int plies             # the horizon
    float proof_limit     # the threshold of its proof number
    float disproof_limit  # the threshold of its disproof number


cdef ProofNode* unclaimed_reply(
    Worker* worker, const Position[Spots]& position, ProofNode* node, ProofNode* best, int plies
) noexcept nogil:
    """Return the most promising reply that no other worker is searching, or else `best`."""
    cdef ProofNode* chosen = NULL
    cdef ProofNode* reply
    cdef Position[Spots] after
    cdef int index
    for index in range(-1, node.unsettled):
        reply = &node.replies[index] if index >= 0 else best
        if not chosen or reply.disproof_number < chosen.disproof_number:
            play(&after, position, reply.move)
            reduce_position(&after)
            if not workers_at(worker, key_of(after, plies - 1)):
                chosen = reply
    return chosen if chosen else best


cdef void settle_refuted(
    Worker* worker, ProofNode* node, const Refutations[Spots]* refuted
) noexcept nogil:
    """Settle the replies whose moves are now refuted, and move them behind the unsettled ones."""
    cdef ProofNode* reply
    cdef ProofNode* last
    cdef int index
    for index in reversed(range(node.unsettled)):
        reply = &node.replies[index]
        if not has_spot(refuted.left[reply.move & 3], reply.move >> 2):
            free_replies(worker, reply)
            reply.answer = YES
            node.unsettled -= 1
            last = &node.replies[node.unsettled]
            reply[0], last[0] = last[0], reply[0]


cdef int work_on_replies(
    Worker* worker, const Position[Spots]& position, ProofTask task, Grounds[Spots]* grounds
) noexcept nogil:
    """The df-pn loop: expand the node if need be, and keep searching its most-proving reply.

    The result is as for `explore`. At the root, `worker.action` follows the current move.
    """
    cdef Scratch* scratch = scratch_of(worker)
    cdef ProofNode* node = task.node
    if not node.replies and not expand(worker, position, node, task.plies, NULL):
        return UNKNOWN
    cdef Refutations[Spots]* refuted = refutations_of(node, position)
    cdef Position[Spots] after
    cdef ProofNode* reply
    cdef float second_best, limit, disproof_limit
    cdef bint looks_lost
    cdef int answer
    cdef u64 nodes_before
    while node.unsettled:
        reply = update_numbers(node, &second_best)
        if needs_evaluation(reply, task.plies):
            blend_evaluation(worker, position, reply, task.plies)
            continue
        if worker.depth == 0:
            worker.action = action_of_move(&scratch.listing, reply.move)
        if must_halt(worker, 1 if Spots is Wide else POLL_NODES) or (
            node.proof_number > task.proof_limit or node.disproof_number > task.disproof_limit
        ):
            return UNKNOWN
        # Where the mover looks lost, every move must be refuted, so the workers split them.
        looks_lost = node.disproof_number < node.proof_number
        limit = second_best * (PATIENCE_IF_LOST if looks_lost else PATIENCE)
        limit = min(limit, task.proof_limit)
        if looks_lost and shares_position(worker):
            reply, limit = unclaimed_reply(worker, position, node, reply, task.plies), INFINITY
        if IS_CHECKING:
            check_untried(refuted, position, reply.move)
        play(&after, position, reply.move)
        reduce_position(&after)
        disproof_limit = task.disproof_limit - node.disproof_number + reply.proof_number
        nodes_before = worker.nodes
        answer = explore(
            worker, after, on_grid(position, reply.move),
            ProofTask(reply, task.plies - 1, disproof_limit, limit), grounds,
        )
        reply.answer = answer
        reply.nodes += worker.nodes - nodes_before
        if scratch.subproofs and answer != UNKNOWN:
            note_subproof(
                scratch.subproofs,
                layout_after(&scratch.layouts[task.plies], on_grid(position, reply.move)),
                answer == YES, reply.nodes,
            )
        if answer != UNKNOWN or scratch.tree_bytes > tree_memory(worker):
            free_replies(worker, reply)
        answer = take_result(refuted, position, reply.move, after, answer, grounds)
        if answer == YES:
            if worker.depth == 0:
                worker.action = action_of_move(&scratch.listing, reply.move)
            return YES
        if answer == NO:
            settle_refuted(worker, node, refuted)
    if IS_CHECKING and worker.depth:  # the root leaves out mirror images
        check_refuted(refuted, position)
    failure_grounds(refuted, position, grounds)
    return NO


cdef int work_on_narrower(
    Worker* worker, const Position[Spots]& position, Numbering[FewerSpots]* numbering,
    ProofTask task,
) noexcept nogil:
    cdef Position[FewerSpots] narrower
    cdef Grounds[FewerSpots] grounds
    renumber(&narrower, numbering, position)
    carry_places(numbering, position)
    return work_on_replies(worker, narrower, task, &grounds)


cdef int explore(
    Worker* worker, const Position[Spots]& position, int grid_move, ProofTask task,
    Grounds[Spots]* grounds,
) noexcept nogil:
    """Answer the question of depth_first.pxi for the position of `task.node`.

    The position must be reduced. `grid_move` (see `on_grid`) is the move that led to it, and
    `scratch.layouts[task.plies + 1]` must hold the board before that move.

    YES and NO are proven, and come with their grounds. UNKNOWN means that the worker has halted, or
    that one of the node's numbers has passed its threshold. The node then has new numbers.
    """
    cdef Scratch* scratch = scratch_of(worker)
    cdef u64 before = worker.nodes
    cdef int factor = NEAR_FACTOR if task.plies <= NEAR_PLIES else 1
    cdef bint is_small = not task.node.replies and work_of(task.node) < factor * SMALL_WORK
    if Spots is Wide and task.plies > WIDE_PLIES:
        is_small = False
    scratch.node_limit = worker.nodes + factor * SMALL_NODES if is_small else 0
    cdef int answer = succeeds(worker, position, Descent(task.plies, False), grounds)
    if answer != UNKNOWN:
        return answer
    cdef Key key = key_of(position, task.plies)
    answer = probe_table(worker, position, key, grounds)
    if answer != UNKNOWN:
        return answer
    scratch.layouts[task.plies] = layout_after(&scratch.layouts[task.plies + 1], grid_move)
    enter(worker, key)
    cdef Width width = NARROW if Spots is Narrow else width_for(most_of_a_shape(position))
    if Spots is not Narrow and width == NARROW:
        answer = work_on_narrower(worker, position, &scratch.narrow, task)
    elif Spots is Wide and width == MEDIUM:
        answer = work_on_narrower(worker, position, &scratch.medium, task)
    else:
        answer = work_on_replies(worker, position, task, grounds)
    if answer == UNKNOWN:
        rest_on_all(grounds, position)  # another worker may have the answer
    else:
        remember_hashed(worker, key, answer, worker.nodes - before)
        if Spots is Narrow:
            store_proof(proof_cache_of(worker), position, task.plies, answer, grounds)
    return leave(worker, answer)
