# The look-ahead: a best-first search on the evaluation, for a position that is not yet proven.
#
# It descends by the moves that look best, with an exploration bonus for those that it has seldom
# visited, and expands the leaf by evaluating every move. Small endgames go to the exact search.
# Only the best few moves of a position are kept, so the results are estimates and never proofs.

cdef enum:
    KEPT_MOVES = 16
    SMALL_ENDGAME = 4 * UNIT  # the exact search is tried up to this log of the expected nodes,
    ENDGAME_NODES = 250       # and gets at most this many
    SET_UP_NODES = 30         # what numbering an endgame's spots is counted as

cdef struct LookAheadNode:  # a move, from the point of view of the player who makes it
    u16 placement
    short odds        # the backed-up log odds of a win; ±CERTAIN means settled
    short first_odds  # the static evaluation
    short cost        # the log of the nodes that a proof is expected to take
    u16 count         # the number of replies that are kept
    u32 visits
    u32 replies       # the index in `nodes` of the first reply

cdef struct LookAheadTree:
    Record record          # the root position
    LookAheadNode* nodes   # the first stands for the move that led to the root
    u32 count
    u32 capacity
    bint wants_every_move  # go on after the root is settled, and explore its moves more widely
    u64 error_sum          # the sum of the changes that expanding a node made to its odds
    u32 error_count        # the number of terms in that sum


cdef inline bint is_settled(const LookAheadNode* node) noexcept nogil:
    return node.odds >= CERTAIN or node.odds <= -CERTAIN


cdef inline LookAheadNode evaluated_move(const Board* board, int placement) noexcept nogil:
    cdef Board after = board_after(board, placement)
    cdef Evaluation evaluation = evaluate(&after)
    return LookAheadNode(
        placement, -evaluation.odds, -evaluation.odds, likely_cost(evaluation), 0, 0, 0
    )


cdef bint make_room(Worker* worker, LookAheadTree* tree) noexcept nogil:
    """Make room for one more node's replies, and a spare for sorting.

    False means no more memory.
    """
    cdef u64 capacity = 2 * (tree.count + KEPT_MOVES)
    if tree.count + KEPT_MOVES < tree.capacity:
        return True
    capacity = min(capacity, tree_memory(worker) // sizeof(LookAheadNode), <u64>1 << 30)
    if tree.count + KEPT_MOVES >= capacity:
        return False
    cdef void* nodes = realloc(tree.nodes, capacity * sizeof(LookAheadNode))
    if nodes:
        tree.nodes, tree.capacity = <LookAheadNode*>nodes, capacity
    return nodes != NULL


cdef void add_replies(
    Worker* worker, LookAheadTree* tree, LookAheadNode* node, const Board* board
) noexcept nogil:
    """Evaluate every move, and keep the best few as the node's replies, in falling order."""
    cdef int placements[MOST_LEGAL_MOVES]
    cdef LookAheadNode* kept = tree.nodes + tree.count
    cdef LookAheadNode reply
    cdef int index, placement, count = list_placements(board, placements)
    node.replies = tree.count
    for placement in placements[:count]:
        reply, index = evaluated_move(board, placement), node.count
        while index and kept[index - 1].odds < reply.odds:
            kept[index] = kept[index - 1]
            index -= 1
        kept[index] = reply
        node.count = min(node.count + 1, <int>KEPT_MOVES)
    tree.count += node.count
    worker.nodes += count


cdef bint solve_endgame(Worker* worker, LookAheadNode* node, const Record* record) noexcept nogil:
    """Try a short exact search of the node's position, and return whether it settled the node."""
    cdef Position[Narrow] position
    cdef Grounds[Narrow] grounds
    cdef Scratch* scratch = prepare_scratch(worker, record)
    if not scratch or width_for(scratch.listing.most) != NARROW:
        return False
    number_spots(&position, &scratch.narrow, &scratch.listing, record, &scratch.coverage, NULL)
    worker.nodes += SET_UP_NODES
    scratch.node_limit = worker.nodes + ENDGAME_NODES
    reduce_position(&position)
    cdef int answer = succeeds(worker, position, Descent(LONGEST_GAME + 1, False), &grounds)
    if answer != UNKNOWN:
        node.odds = -CERTAIN if answer == YES else CERTAIN
    return answer != UNKNOWN


cdef LookAheadNode* reply_to_visit(
    const LookAheadTree* tree, const LookAheadNode* node, int breadth
) noexcept nogil:
    """Return the unsettled reply with the best odds plus exploration bonus, or NULL.

    The bonus scales with the evaluation's mean error, which is small in the opening.
    """
    cdef double bonus = sqrt(bit_length(node.visits)) * (
        breadth * tree.error_sum // tree.error_count
    )
    cdef LookAheadNode* best = NULL
    cdef LookAheadNode* reply
    cdef int index, score, best_score = 0
    for index in range(node.count):
        reply = &tree.nodes[node.replies + index]
        score = reply.odds + <int>(bonus / sqrt(1 + reply.visits))
        if not is_settled(reply) and (not best or score > best_score):
            best, best_score = reply, score
    return best


cdef void back_up(const LookAheadTree* tree, LookAheadNode* node) noexcept nogil:
    """Set the node's odds from its best reply, by negamax.

    The static evaluation keeps a share, since the maximum of many noisy estimates is too high.
    """
    cdef int index, best = -CERTAIN
    for index in range(node.count):
        best = max(best, <int>tree.nodes[node.replies + index].odds)
    node.odds = -best
    if not is_settled(node):
        node.odds += (node.first_odds + best) // <int>(1 + node.visits)


cdef bint extend(Worker* worker, LookAheadTree* tree, Board board) noexcept nogil:
    """Expand the leaf of the most promising line.

    Returns False if there is nothing left to expand.
    """
    cdef LookAheadNode* line[LONGEST_GAME + 1]
    cdef LookAheadNode* node = tree.nodes
    cdef Record record = tree.record
    cdef int depth = 0, change
    if is_settled(node) and not tree.wants_every_move:
        return False
    while node.count:
        line[depth] = node
        node.visits += 1
        node = reply_to_visit(tree, node, 5 if depth == 0 and tree.wants_every_move else 2)
        if not node:
            return False
        record = record_after(&record, action_of(&board, node.placement))
        board = board_after(&board, node.placement)
        depth += 1
    node.visits = 1
    if node.cost > SMALL_ENDGAME or not solve_endgame(worker, node, &record):
        add_replies(worker, tree, node, &board)
        back_up(tree, node)
        change = node.odds - node.first_odds
        tree.error_sum += min(max(change, -change), 2 * UNIT)
        tree.error_count += 1
    while depth:
        depth -= 1
        back_up(tree, line[depth])
    return True


cdef int look_ahead_task(Worker* worker) noexcept nogil:
    """Grow the tree, on the first worker alone. YES means that it can grow no further."""
    cdef LookAheadTree* tree = <LookAheadTree*>worker.team.question
    if worker != worker.team.workers:
        return UNKNOWN
    cdef Board board = board_of(&tree.record)
    while not must_halt(worker, 1):
        if not make_room(worker, tree) or not extend(worker, tree, board):
            return YES
    return UNKNOWN
