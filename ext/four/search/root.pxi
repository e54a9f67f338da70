# The root of a FOUR search.

cdef struct Question:
    Record record
    int plies             # the horizon
    Subproofs* subproofs  # as in Scratch


cdef void note_leads(Scratch* scratch, const ProofNode* root) noexcept nogil:
    """Save the answer and the numbers of each root move, for Python to read through `leads`."""
    cdef ProofNode reply
    for reply in root.replies[:root.count]:
        scratch.leads[scratch.lead_count] = Lead(
            action_of_move(&scratch.listing, reply.move), reply.answer, reply.proof_number,
            reply.disproof_number,
        )
        scratch.lead_count += 1


cdef int search_root(
    Worker* worker, const Question* question, Numbering[Spots]* numbering
) noexcept nogil:
    """Answer the question of depth_first.pxi for a root, on sets of this width.

    The position must have a piece on the board and a legal move, and `prepare_scratch` must have
    listed its spots. The result is UNKNOWN only if the worker has halted. After YES,
    `worker.action` is an action that succeeds.
    """
    cdef const SpotList* listing = &scratch_of(worker).listing
    cdef Position[Spots] position
    cdef Grounds[Spots] grounds
    cdef int answer = UNKNOWN, plies = question.plies
    cdef ProofNode root
    memset(&root, 0, sizeof(root))
    number_spots(
        &position, numbering, listing, &question.record, &scratch_of(worker).coverage, worker
    )
    if worker.halted:
        return UNKNOWN
    reduce_position(&position)
    worker.nodes += 1
    cdef int move = immediate_win(position)
    if move == NO_MOVE and plies > 1:
        move = quick_proof(worker, position, quick_plies(plies), &grounds)
    worker.action = action_of_move(listing, move)
    if move != NO_MOVE or plies == 1:
        return move != NO_MOVE
    scratch_of(worker).layouts[plies] = root_layout(numbering, listing, &question.record)
    if expand(worker, position, &root, plies, &question.record):
        answer = work_on_replies(
            worker, position, ProofTask(&root, plies, INFINITY, INFINITY), &grounds
        )
    if plies > LONGEST_GAME:
        note_leads(scratch_of(worker), &root)
    free_replies(worker, &root)
    require(scratch_of(worker).tree_bytes == 0, "the tree's bytes add up")
    return answer


cdef Scratch* prepare_scratch(Worker* worker, const Record* record) noexcept nogil:
    if not reserve_scratch(worker, sizeof(Scratch)):
        return NULL
    cdef Scratch* scratch = scratch_of(worker)
    memset(scratch.killers, 0, sizeof(scratch.killers))
    scratch.tree_bytes = scratch.lead_count = 0
    scratch.leads_root = record[0]
    scratch.subproofs = NULL
    list_spots(&scratch.listing, record)
    return scratch if prepare_proof_cache(worker) else NULL


cdef int search_task(Worker* worker) noexcept nogil:
    cdef const Question* question = <const Question*>worker.team.question
    cdef Scratch* scratch = prepare_scratch(worker, &question.record)
    if not scratch:
        return UNKNOWN
    if worker == worker.team.workers:  # one writer is enough
        scratch.subproofs = question.subproofs
    cdef Width width = width_for(scratch.listing.most)
    if width == NARROW:
        return search_root(worker, question, &scratch.narrow)
    if width == MEDIUM:
        return search_root(worker, question, &scratch.medium)
    return search_root(worker, question, &scratch.wide)
