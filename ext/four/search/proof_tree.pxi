# The tree of the proof-number search. A node's proof and disproof numbers estimate the work to show
# that its mover succeeds, and that it fails. They start from the move network's estimates, and
# costly moves also get the evaluation's. A move succeeds if the opponent then fails, so:
#
#     proof_number    = the least disproof_number of the node's unsettled replies
#     disproof_number = the sum of their proof_number

from libc.math cimport exp, sqrt


cdef enum:
    TICKS = 16  # the entries of the two tables below for each unit of the network's outputs
    MOST_TICKS = 24 * TICKS
    MIDDLING_WORK = 2500  # a costlier move also gets the evaluation's estimate
    LARGE_WORK = 150000   # all moves of a costlier position do
    WORK_OF_A_NODE = 27 * OUTPUT_ONE // 10  # as a log; the evaluation counts in nodes

# The cheapest-looking of many moves is mostly costlier than it looks, by about this factor.
cdef float WINNERS_CURSE = 1.5

cdef float WORK_OF[MOST_TICKS + 1]  # [log of the work, in ticks]
cdef float PENALTY_OF[MOST_TICKS + 1]  # [log odds + 12, in ticks]: 1 / chance², a factor of work

cdef struct ProofNode:  # a position, from the point of view of its mover
    u16 move            # the parent's move that leads here
    u8 answer           # YES, NO or UNKNOWN
    u8 is_evaluated     # the numbers include the evaluation's estimate
    u16 count           # the number of replies
    u16 unsettled       # how many are not yet refuted; those come first
    float proof_number
    float disproof_number
    u32 nodes           # those spent on it so far, which only training reads
    u32 size            # the bytes of the replies, and of the Refutations stored after them
    ProofNode* replies  # the children, or NULL until the node is expanded


cdef void set_up_estimates() noexcept nogil:
    cdef int tick
    for tick in range(MOST_TICKS + 1):
        WORK_OF[tick] = exp(tick / <double>TICKS)
        PENALTY_OF[tick] = (1 + exp(12 - tick / <double>TICKS)) ** 2


cdef void free_replies(Worker* worker, ProofNode* node) noexcept nogil:
    """Free the node's subtree. The node keeps its numbers, and can be expanded again."""
    cdef int index
    for index in range(node.count):
        free_replies(worker, &node.replies[index])
    scratch_of(worker).tree_bytes -= node.size
    free_aligned(node.replies)
    node.replies = NULL
    node.count = node.size = 0


cdef inline int ticks_of(int output, int most) noexcept nogil:
    return min(max(output, 0) // (OUTPUT_ONE // TICKS), most, <int>MOST_TICKS)


cdef inline ProofNode new_proof_node(
    int move, int plies, int odds, int if_good, int if_bad
) noexcept nogil:
    """Make the leaf after a move. Each number is its expected work over its chance squared.

    The disproof number also allows for the winner's curse. `odds`, `if_good` and `if_bad` are the
    move network's outputs, for the player who makes the move.
    """
    cdef int most = TICKS + 3 * TICKS * plies // 2  # a near horizon bounds the work
    cdef int tick = ticks_of(odds + 12 * OUTPUT_ONE, MOST_TICKS)
    cdef float proof_number = WORK_OF[ticks_of(if_bad, most)] * PENALTY_OF[MOST_TICKS - tick]
    cdef float disproof_number = WORK_OF[ticks_of(if_good, most)] * PENALTY_OF[tick] * WINNERS_CURSE
    return ProofNode(move, UNKNOWN, False, 0, 0, proof_number, disproof_number, 0, 0, NULL)


cdef inline float work_of(const ProofNode* node) noexcept nogil:
    """Return the estimated work to answer the node either way."""
    return min(node.proof_number, node.disproof_number)


cdef inline ProofNode node_from_network(
    Worker* worker, const Position[Spots]& position, int move, int plies
) noexcept nogil:
    cdef Neurons hidden = hidden_layer(worker, position, move)
    return new_proof_node(
        move, plies, output(hidden, ODDS, move), output(hidden, COST_IF_GOOD, move),
        output(hidden, COST_IF_BAD, move),
    )


cdef ProofNode node_from_evaluation(
    Worker* worker, const Position[Spots]& position, int move, int plies
) noexcept nogil:
    cdef Layout after = layout_after(&scratch_of(worker).layouts[plies], on_grid(position, move))
    cdef Evaluation evaluation = evaluate(&after.board)
    cdef int scale = OUTPUT_ONE // UNIT
    cdef ProofNode node = new_proof_node(
        move, plies, -scale * evaluation.odds, scale * evaluation.if_lost + WORK_OF_A_NODE,
        scale * evaluation.if_won + WORK_OF_A_NODE,
    )
    node.is_evaluated = True
    worker.nodes += 1
    return node


cdef inline bint needs_evaluation(const ProofNode* node, int plies) noexcept nogil:
    if node.is_evaluated or node.replies or plies <= NEAR_PLIES:
        return False
    return work_of(node) > MIDDLING_WORK


cdef inline void blend_evaluation(
    Worker* worker, const Position[Spots]& position, ProofNode* node, int plies
) noexcept nogil:
    """Replace each number by its geometric mean with the evaluation's estimate.

    The two networks err differently, so their mean is better than either.
    """
    cdef ProofNode second = node_from_evaluation(worker, position, node.move, plies)
    node.proof_number = sqrt(<double>node.proof_number * second.proof_number)
    node.disproof_number = sqrt(<double>node.disproof_number * second.disproof_number)
    node.is_evaluated = True


cdef inline ProofNode* update_numbers(ProofNode* node, float* second_best) noexcept nogil:
    """Recompute the node's numbers from its unsettled replies, and return the most-proving one.

    `second_best` receives the second least disproof number among them.
    """
    cdef float least = INFINITY, second = INFINITY, total = 0, disproof_number
    cdef int index, best = 0
    for index in range(node.unsettled):
        disproof_number = node.replies[index].disproof_number
        total += node.replies[index].proof_number
        best = index if disproof_number < least else best
        second = min(second, max(disproof_number, least))
        least = min(least, disproof_number)
    node.proof_number, node.disproof_number, second_best[0] = least, total, second
    return &node.replies[best]


cdef inline size_t bytes_of_replies(size_t count) noexcept nogil:
    """Rounded up to whole vectors, so that the Refutations after them are aligned."""
    return (count * sizeof(ProofNode) + sizeof(Lanes) - 1) // sizeof(Lanes) * sizeof(Lanes)


cdef inline Refutations[Spots]* refutations_of(
    const ProofNode* node, const Position[Spots]& position
) noexcept nogil:
    return <Refutations[Spots]*>(<char*>node.replies + bytes_of_replies(node.count))


cdef void check_layout(const Layout* layout, const Position[Spots]& position) noexcept nogil:
    cdef int placements[MOST_LEGAL_MOVES]
    cdef int colour, shape, count = 0
    for colour in range(4):
        for shape in range(4):
            count += counts_by_shape(legal_spots(position, colour))[shape]
    require(count == list_placements(&layout.board, placements), "the spots give the rules' moves")


cdef bint expand(
    Worker* worker, const Position[Spots]& position, ProofNode* node, int plies,
    const Record* root,
) noexcept nogil:
    """Give the node its Refutations, and a child for each useful move. False means no memory.

    `root` is the position's record at the root, where symmetric moves are dropped, and else NULL.
    """
    cdef Scratch* scratch = scratch_of(worker)
    cdef int* moves = scratch.moves[plies]
    cdef Refutations[Spots] refuted
    cdef int index, count = list_useful_moves(&refuted, position, moves)
    if IS_CHECKING:
        check_layout(&scratch.layouts[plies], position)
    if root:
        count = drop_mirror_images(&scratch.listing, root, moves, count)
    cdef u32 size = bytes_of_replies(count) + sizeof(refuted)
    node.replies = <ProofNode*>allocate_aligned(size)
    if not node.replies:
        run_out_of_memory(worker)
        return False
    scramble(node.replies, size)
    node.count = node.unsettled = count
    node.size = size
    scratch.tree_bytes += size
    memcpy(refutations_of(node, position), &refuted, sizeof(refuted))
    for index in range(count):
        if Spots is Wide:  # the move network is slow on wide sets
            node.replies[index] = node_from_evaluation(worker, position, moves[index], plies)
        else:
            node.replies[index] = node_from_network(worker, position, moves[index], plies)
    cdef float expected = work_of(node), second_best
    if Spots is not Wide and count and plies > NEAR_PLIES:
        update_numbers(node, &second_best)
        for index in range(count if max(expected, work_of(node)) > LARGE_WORK else 0):
            blend_evaluation(worker, position, &node.replies[index], plies)
    return True
