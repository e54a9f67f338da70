# The tree of the proof-number search. Each branch keeps an estimate of the work that either answer
# would take. It starts from the small network's, and the evaluation gives a second opinion on
# costly moves. A move succeeds if its branch fails. So, for a position:
#
#     to_succeed = the least `to_fail` of its branches
#     to_fail    = the sum of their `to_succeed`

from libc.math cimport exp, sqrt


cdef enum:
    STEPS = 16  # of the two tables below, to each unit of the network's outputs
    MOST_STEPS = 24 * STEPS
    MIDDLING_WORK = 2500  # a larger move gets the evaluation's second opinion,
    LARGE_WORK = 150000   # and a larger position gets it for all its moves
    WORK_OF_A_NODE = 27 * OUTPUT_ONE // 10  # its log: the evaluation's costs are in nodes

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
    u64 size  # in bytes, of the replies and of the Defence that lies behind them
    Branch* replies


cdef void set_up_estimates() noexcept nogil:
    cdef int step
    for step in range(MOST_STEPS + 1):
        WORK_OF[step] = exp(step / <double>STEPS)
        DOUBT_OF[step] = (1 + exp(12 - step / <double>STEPS)) ** 2


cdef void forget_replies(Worker* worker, Branch* branch) noexcept nogil:
    cdef int index
    for index in range(branch.count):
        forget_replies(worker, &branch.replies[index])
    scratch_of(worker).tree_bytes -= branch.size
    free_aligned(branch.replies)
    branch.replies = NULL
    branch.count = branch.size = 0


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
    return Branch(move, UNKNOWN, False, 0, 0, to_succeed, to_fail, 0, NULL)


cdef inline float work_of(const Branch* branch) noexcept nogil:
    return min(branch.to_succeed, branch.to_fail)


cdef inline Branch judged_branch(
    Worker* worker, const Position[Spots]& position, int move, int plies
) noexcept nogil:
    cdef Neurons hidden = hidden_layer(worker, position, move)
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


cdef inline Defence[Spots]* defence_of(
    const Branch* branch, const Position[Spots]& position
) noexcept nogil:
    return <Defence[Spots]*>(branch.replies + branch.count)


cdef void check_layout(const Layout* layout, const Position[Spots]& position) noexcept nogil:
    cdef int placements[MOST_LEGAL_MOVES]
    cdef int colour, shape, count = 0
    for colour in range(4):
        for shape in range(4):
            count += counts_by_shape(legal_spots(position, colour))[shape]
    require(count == list_placements(&layout.board, placements), "the spots give the rules' moves")


cdef bint sprout(
    Worker* worker, const Position[Spots]& position, Branch* branch, int plies,
    const Record* root,
) noexcept nogil:
    """Give the branch its defence, and a reply for each useful move. Only a root has a record."""
    cdef Scratch* scratch = scratch_of(worker)
    cdef int* moves = scratch.moves[plies]
    cdef Defence[Spots] defence
    cdef int index, count = list_useful_moves(&defence, position, moves)
    if IS_CHECKING:
        check_layout(&scratch.layouts[plies], position)
    if root:
        count = drop_mirror_images(&scratch.listing, root, moves, count)
    static_assert(sizeof(Branch) % sizeof(Lanes) == 0)  # so that the defence is aligned
    cdef u32 size = count * sizeof(Branch) + sizeof(defence)
    branch.replies = <Branch*>allocate_aligned(size)
    if not branch.replies:
        run_out_of_memory(worker)
        return False
    scramble(branch.replies, size)
    branch.count = branch.unsettled = count
    branch.size = size
    scratch.tree_bytes += size
    memcpy(defence_of(branch, position), &defence, sizeof(defence))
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
