# Proof-number search, above the small subtrees. A wrong first guess near the root is costly, so
# each branch keeps an estimate of the work that either answer would take, starting from the
# network's, and the search turns to another move when the estimate grows.
#
# A move succeeds if its branch fails. So, for a position:
#
#     to_succeed = the least `to_fail` of its branches        to_fail = the sum of their `to_succeed`
#
# The estimates only steer. An answer comes from the `answer` fields alone.

from libc.math cimport expf, sqrtf

cdef struct Branch:
    int move
    u8 answer
    u8 is_small
    u16 count
    float to_succeed
    float to_fail
    Branch* replies

cdef struct FourQuestion:
    Record record
    int plies


cdef void forget_replies(Worker* worker, Branch* branch) noexcept nogil:
    cdef int index
    for index in range(branch.count):
        forget_replies(worker, &branch.replies[index])
    scratch_of(worker).branches -= branch.count
    free(branch.replies)
    branch.replies = NULL
    branch.count = 0


cdef inline float exponential(int output, float lowest, float highest) noexcept nogil:
    return expf(min(max(<float>output / <float>OUTPUT_ONE, lowest), highest))


cdef Branch judged_branch(Worker* worker, const Room[Spots]& room, int move, int plies) noexcept nogil:
    cdef Row hidden = hidden_layer(worker, room, move)
    cdef float odds = exponential(output(hidden, ODDS, move), -12, 12)
    cdef float if_good = exponential(output(hidden, COST_IF_GOOD, move), 0, 1 + 1.5 * plies)
    cdef float if_bad = exponential(output(hidden, COST_IF_BAD, move), 0, 1 + 1.5 * plies)
    # Each cost is divided by its chance to the power 1.5.
    cdef float doubt_if_good = 1 + 1 / odds, doubt_if_bad = 1 + odds
    cdef Branch branch
    branch.move, branch.answer, branch.count = move, UNKNOWN, 0
    branch.replies = NULL
    branch.is_small = if_good * odds + if_bad < TUNE[3] * (1 + odds)
    branch.to_succeed = if_bad * doubt_if_bad * sqrtf(doubt_if_bad)
    branch.to_fail = if_good * doubt_if_good * sqrtf(doubt_if_good)
    return branch


cdef bint sprout(
    Worker* worker, const Room[Spots]& room, Branch* branch, int plies, const int* moves, int count
) noexcept nogil:
    cdef int index
    branch.replies = <Branch*>malloc(max(count, 1) * sizeof(Branch))
    if not branch.replies:
        run_out_of_memory(worker)
        return False
    branch.count = count
    scratch_of(worker).branches += count
    for index in range(count):
        branch.replies[index] = judged_branch(worker, room, moves[index], plies)
    return True


cdef inline int sum_up(Branch* branch, Branch** best, float* second_best) noexcept nogil:
    """Update the branch's estimates from its replies, and return its answer."""
    cdef Branch* reply
    cdef int index
    best[0] = NULL
    second_best[0] = INFINITY
    branch.to_succeed, branch.to_fail = INFINITY, 0
    for index in range(branch.count):
        reply = &branch.replies[index]
        if reply.answer == NO:
            best[0] = reply
            return YES
        if reply.answer == UNKNOWN:
            branch.to_fail += reply.to_succeed
            second_best[0] = min(second_best[0], max(reply.to_fail, branch.to_succeed))
            if not best[0] or reply.to_fail < branch.to_succeed:
                best[0], branch.to_succeed = reply, reply.to_fail
    return UNKNOWN if best[0] else NO


cdef Branch* free_reply(
    Worker* worker, const Room[Spots]& room, Branch* branch, Branch* best, int plies
) noexcept nogil:
    """The most promising reply that no other worker is on, or else the best one."""
    cdef Branch* chosen = NULL
    cdef Branch* reply
    cdef Room[Spots] after
    cdef int index
    for index in range(-1, branch.count):
        reply = &branch.replies[index] if index >= 0 else best
        if reply.answer == UNKNOWN and (not chosen or reply.to_fail < chosen.to_fail):
            play(&after, room, reply.move)
            tidy(&after)
            if not workers_at(worker, four_key(after, plies - 1)):
                chosen = reply
    return chosen if chosen else best


cdef int work_on_replies(
    Worker* worker, const Room[Spots]& room, Branch* branch, int plies, float succeed_limit,
    float fail_limit,
) noexcept nogil:
    """Go on until the answer is known, or an estimate passes its limit."""
    cdef Spots by_colour[4]
    cdef int moves[MOST_LEGAL_MOVES]
    if not branch.replies:
        find_useful_moves(room, by_colour)
        if not sprout(worker, room, branch, plies, moves, list_moves(by_colour, moves)):
            return UNKNOWN

    cdef Room[Spots] after
    cdef Branch* reply
    cdef float second_best, limit
    cdef int answer
    while True:
        answer = sum_up(branch, &reply, &second_best)
        if worker.depth == 0 and reply:
            worker.move = action_of_move(&scratch_of(worker).listing, reply.move)
        if answer != UNKNOWN or branch.to_succeed > succeed_limit or branch.to_fail > fail_limit:
            return answer
        if must_halt(worker, 100):
            return UNKNOWN
        limit = min(succeed_limit, TUNE[5] * <float>0.1 * second_best)
        # Where the mover looks lost, every move must be refuted, so the workers split them.
        if worker.team.size > 1 and branch.to_fail < branch.to_succeed * TUNE[6] * 0.1:
            reply = free_reply(worker, room, branch, reply, plies)
            limit = max(limit, 2 * reply.to_fail)
        play(&after, room, reply.move)
        explore(
            worker, &after, reply, plies - 1, fail_limit - branch.to_fail + reply.to_succeed, limit
        )
        if scratch_of(worker).branches * sizeof(Branch) > worker.team.spare_memory:
            forget_replies(worker, reply)


cdef int renumber_and_work(
    Worker* worker, const Room[Spots]& room, Numbering[FewerSpots]* numbering, Branch* branch,
    int plies, float succeed_limit, float fail_limit,
) noexcept nogil:
    cdef Room[FewerSpots] narrower
    renumber(&narrower, numbering, room)
    return work_on_replies(worker, narrower, branch, plies, succeed_limit, fail_limit)


cdef void explore(
    Worker* worker, Room[Spots]* room, Branch* branch, int plies, float succeed_limit,
    float fail_limit,
) noexcept nogil:
    cdef Scratch* scratch = scratch_of(worker)
    cdef u64 before = worker.nodes
    cdef int answer = UNKNOWN
    if not branch.replies:
        scratch.node_limit = worker.nodes + TUNE[4] if branch.is_small else 0
        branch.answer = four_succeeds(worker, room, plies, piece_of(branch.move), False)
        if branch.answer != UNKNOWN:
            return
    worker.nodes += 1
    tidy(room)
    cdef Key key = four_key(room[0], plies)
    answer = probe(worker.table, key)
    if answer == UNKNOWN:
        enter(worker, key)
        if Spots is not Narrow and most_of_a_shape(room[0]) <= 64:
            answer = renumber_and_work(
                worker, room[0], &scratch.narrow, branch, plies, succeed_limit, fail_limit
            )
        elif Spots is Wide and most_of_a_shape(room[0]) <= 128:
            answer = renumber_and_work(
                worker, room[0], &scratch.medium, branch, plies, succeed_limit, fail_limit
            )
        else:
            answer = work_on_replies(worker, room[0], branch, plies, succeed_limit, fail_limit)
        if answer != UNKNOWN:
            remember(worker, key, answer, worker.nodes - before)
        answer = leave(worker, answer)
    branch.answer = answer
    if answer != UNKNOWN:
        forget_replies(worker, branch)
