# Proof-number search, above the small subtrees. A wrong first guess near the root is costly, so
# each branch keeps an estimate of the work that either answer would take, starting from a
# network's, and the search turns to another move when the estimate grows. The evaluation gives
# a second opinion on costly moves.
#
# A move succeeds if its branch fails. So, for a position:
#
#     to_succeed = the least `to_fail` of its branches
#     to_fail    = the sum of their `to_succeed`
#
# The estimates only steer. An answer comes from the `answer` fields alone.

from libc.math cimport INFINITY, exp, sqrt
from libc.stdlib cimport free, malloc


cdef enum:
    STEPS = 16  # of the two tables below, to each unit of the network's outputs
    MOST_STEPS = 24 * STEPS
    POLL_NODES = 25
    SMALL_WORK = 1200  # a smaller estimate goes to the depth-first search,
    SMALL_NODES = 500  # for at most so many nodes
    MIDDLING_WORK = 5000  # a larger move gets the evaluation's second opinion,
    LARGE_WORK = 200000   # and a larger position gets it for all its moves
    WORK_OF_A_NODE = 26 * OUTPUT_ONE // 10  # its log: the evaluation's costs are in nodes

cdef float PATIENCE = 1.6  # a move is left when it looks this many times as costly as the next
cdef float PATIENCE_IF_LOST = 4
cdef float WORK_OF[MOST_STEPS + 1]   # [its log]
cdef float DOUBT_OF[MOST_STEPS + 1]  # [log odds, from -12]: one over the square of the chance

cdef struct Branch:
    u16 move
    u8 answer
    u8 is_evaluated
    u16 count
    u16 unsettled  # these replies come first
    float to_succeed
    float to_fail
    Branch* replies

cdef struct Exploration:  # the arguments of `work_on_replies`
    Branch* branch
    int plies
    float succeed_limit
    float fail_limit


cdef void set_up_estimates() noexcept nogil:
    cdef int step
    for step in range(MOST_STEPS + 1):
        WORK_OF[step] = exp(step / <double>STEPS)
        DOUBT_OF[step] = (1 + exp(12 - step / <double>STEPS)) ** 2


cdef void forget_replies(Worker* worker, Branch* branch) noexcept nogil:
    cdef int index
    for index in range(branch.count):
        forget_replies(worker, &branch.replies[index])
    scratch_of(worker).branches -= branch.count
    free(branch.replies)
    branch.replies = NULL
    branch.count = 0


cdef inline void allow_small_search(Worker* worker) noexcept nogil:
    scratch_of(worker).node_limit = worker.nodes + SMALL_NODES


cdef inline int steps_of(int output, int most) noexcept nogil:
    return min(max(output, 0) // (OUTPUT_ONE // STEPS), most, <int>MOST_STEPS)


cdef inline Branch new_branch(
    int move, int plies, int odds, int if_good, int if_bad
) noexcept nogil:
    """The estimates are those of the player who moves, in the units of the small network."""
    cdef int most = STEPS + 3 * STEPS * plies // 2  # a near horizon bounds the work
    cdef int step = steps_of(odds + 12 * OUTPUT_ONE, MOST_STEPS)
    cdef float to_succeed = WORK_OF[steps_of(if_bad, most)] * DOUBT_OF[MOST_STEPS - step]
    cdef float to_fail = WORK_OF[steps_of(if_good, most)] * DOUBT_OF[step]
    return Branch(move, UNKNOWN, False, 0, 0, to_succeed, to_fail, NULL)


cdef inline float work_of(const Branch* branch) noexcept nogil:
    return min(branch.to_succeed, branch.to_fail)


cdef inline Branch judged_branch(
    Worker* worker, const Position[Spots]& position, int move, int plies
) noexcept nogil:
    cdef Row hidden = hidden_layer(worker, position, move)
    return new_branch(
        move, plies, output(hidden, ODDS, move), output(hidden, COST_IF_GOOD, move),
        output(hidden, COST_IF_BAD, move),
    )


cdef Branch evaluated_branch(
    Worker* worker, const Position[Spots]& position, int move, int plies
) noexcept nogil:
    cdef Layout after = layout_after(&scratch_of(worker).layouts[plies], on_grid(position, move))
    cdef Judgement judgement = judge(&after.board)
    cdef int scale = OUTPUT_ONE // UNIT
    cdef Branch branch = new_branch(
        move, plies, -scale * judgement.odds, scale * judgement.if_lost + WORK_OF_A_NODE,
        scale * judgement.if_won + WORK_OF_A_NODE,
    )
    branch.is_evaluated = True
    worker.nodes += 1
    return branch


cdef inline void add_second_opinion(
    Worker* worker, const Position[Spots]& position, Branch* branch, int plies
) noexcept nogil:
    """The two networks err differently, so their mean is better than either."""
    cdef Branch second = evaluated_branch(worker, position, branch.move, plies)
    branch.to_succeed = sqrt(<double>branch.to_succeed * second.to_succeed)
    branch.to_fail = sqrt(<double>branch.to_fail * second.to_fail)
    branch.is_evaluated = True


cdef inline Branch* sum_up(Branch* branch, float* second_best) noexcept nogil:
    """Update the branch's estimates from its unsettled replies, and return the most promising."""
    cdef float least = INFINITY, second = INFINITY, total = 0, to_fail
    cdef int index, best = 0
    for index in range(branch.unsettled):
        to_fail = branch.replies[index].to_fail
        total += branch.replies[index].to_succeed
        best = index if to_fail < least else best
        second = min(second, max(to_fail, least))
        least = min(least, to_fail)
    branch.to_succeed, branch.to_fail, second_best[0] = least, total, second
    return &branch.replies[best]


cdef bint sprout(
    Worker* worker, const Position[Spots]& position, Branch* branch, int plies, const int* moves,
    int count,
) noexcept nogil:
    cdef int index
    branch.replies = <Branch*>malloc(max(count, 1) * sizeof(Branch))
    if not branch.replies:
        run_out_of_memory(worker)
        return False
    branch.count = branch.unsettled = count
    scratch_of(worker).branches += count
    for index in range(count):
        if Spots is Wide:  # which would slow the small network
            branch.replies[index] = evaluated_branch(worker, position, moves[index], plies)
        else:
            branch.replies[index] = judged_branch(worker, position, moves[index], plies)
    cdef float expected = work_of(branch), second_best
    if Spots is not Wide and count:
        sum_up(branch, &second_best)
        for index in range(count if max(expected, work_of(branch)) > LARGE_WORK else 0):
            add_second_opinion(worker, position, &branch.replies[index], plies)
    return True


cdef Branch* free_reply(
    Worker* worker, const Position[Spots]& position, Branch* branch, Branch* best, int plies
) noexcept nogil:
    """The most promising reply that no other worker is on, or else the best one."""
    cdef Branch* chosen = NULL
    cdef Branch* reply
    cdef Position[Spots] after
    cdef int index
    for index in range(-1, branch.unsettled):
        reply = &branch.replies[index] if index >= 0 else best
        if not chosen or reply.to_fail < chosen.to_fail:
            play(&after, position, reply.move)
            tidy(&after)
            if not workers_at(worker, key_of(after, plies - 1)):
                chosen = reply
    return chosen if chosen else best


cdef int work_on_replies(
    Worker* worker, const Position[Spots]& position, Branch* branch, int plies, float succeed_limit,
    float fail_limit,
) noexcept nogil:
    """Go on until the answer is known, or an estimate passes its limit."""
    cdef Spots by_colour[4]
    cdef int* moves = scratch_of(worker).moves[plies]
    if not branch.replies:
        find_useful_moves(position, by_colour)
        if branch.to_fail < branch.to_succeed:
            allow_small_search(worker)
            drop_idle_moves(worker, position, by_colour, plies)
        if not sprout(worker, position, branch, plies, moves, list_moves(by_colour, moves)):
            return UNKNOWN

    cdef Position[Spots] after
    cdef Branch* reply
    cdef float second_best, limit
    cdef Branch* last
    cdef bint looks_lost
    while branch.unsettled:
        reply = sum_up(branch, &second_best)
        if not reply.is_evaluated and not reply.replies and work_of(reply) > MIDDLING_WORK:
            add_second_opinion(worker, position, reply, plies)
            continue
        if worker.depth == 0:
            worker.action = action_of_move(&scratch_of(worker).listing, reply.move)
        if must_halt(worker, 1 if Spots is Wide else POLL_NODES) or (
            branch.to_succeed > succeed_limit or branch.to_fail > fail_limit
        ):
            return UNKNOWN
        # Where the mover looks lost, every move must be refuted, so the workers split them.
        looks_lost = branch.to_fail < branch.to_succeed
        limit = min(succeed_limit, second_best * (PATIENCE_IF_LOST if looks_lost else PATIENCE))
        if looks_lost and has_company(worker):
            reply, limit = free_reply(worker, position, branch, reply, plies), INFINITY
        play(&after, position, reply.move)
        explore(
            worker, &after, reply, on_grid(position, reply.move), plies - 1,
            fail_limit - branch.to_fail + reply.to_succeed, limit,
        )
        if scratch_of(worker).branches * sizeof(Branch) > worker.team.spare_memory:
            forget_replies(worker, reply)
        if reply.answer == NO:
            if worker.depth == 0:
                worker.action = action_of_move(&scratch_of(worker).listing, reply.move)
            return YES
        if reply.answer == YES:
            branch.unsettled -= 1
            last = &branch.replies[branch.unsettled]
            reply[0], last[0] = last[0], reply[0]
    return NO


cdef void explore(
    Worker* worker, Position[Spots]* position, Branch* branch, int grid_move, int plies,
    float succeed_limit, float fail_limit,
) noexcept nogil:
    cdef Scratch* scratch = scratch_of(worker)
    cdef u64 before = worker.nodes
    cdef Exploration exploration = Exploration(branch, plies, succeed_limit, fail_limit)
    cdef int answer = UNKNOWN
    if not branch.replies:
        scratch.node_limit = 0
        if work_of(branch) < SMALL_WORK:
            allow_small_search(worker)
        branch.answer = succeeds(worker, position, plies, piece_of(branch.move), False)
        if branch.answer != UNKNOWN:
            return
    worker.nodes += 1
    tidy(position)
    cdef Key key = key_of(position[0], plies)
    answer = probe(worker.table, key)
    if answer == UNKNOWN:
        scratch.layouts[plies] = layout_after(&scratch.layouts[plies + 1], grid_move)
        enter(worker, key)
        answer = in_fewest_parts(worker, position[0], &exploration)
        if answer != UNKNOWN:
            remember(worker, key, answer, worker.nodes - before)
        answer = leave(worker, answer)
    branch.answer = answer
    if answer != UNKNOWN:
        forget_replies(worker, branch)
