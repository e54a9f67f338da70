# The Quarto search. It answers one question, and the opponent's is always its opposite:
#
#     odd `plies`:   can the mover win within that many moves?    (the attacker)
#     even `plies`:  can the mover survive that many moves?       (the defender)
#
# `plies` is at most the number of empty cells. With that number or one less it reaches the last
# placement that matters, and the question is whether the mover can win, or draw, at all.
#
# The piece in hand is always safe: giving any other loses at once, so only safe gifts are tried. A
# tree of open nodes (nodes.pxi) hands the last eight cells to the SIMD lanes (lanes.pxi). A search
# that would leave most lanes idle uses the recursion of lower.pxi instead, and the tree is then a
# single path.

cdef enum:
    UPPER_CELLS = 9  # the recursion takes over below this many empty cells, one more if attacking
    SHARED_CELLS = 10     # above this many, the workers split a node's moves
    DEFERRED = 1 << 28    # added to a move's rank while another worker has it
    SAFER_TIERS = 0b1111  # an idle lane takes a move from these tiers before splitting a search
    LEAST_GROUP = 16      # this many queries fill the lanes without speculation
    POLL_NODES = 2000

cdef struct Question:
    Quarto position
    int plies  # the horizon


cdef inline int take_lane(Tree* tree, Origin origin) noexcept nogil:
    require(tree.idle != 0, "a lane is idle")
    cdef int lane = take_lowest(&tree.idle)
    if IS_CHECKING:
        scramble_lane(&tree.searches, lane)
    tree.origins[lane] = origin
    return lane


cdef inline void open_lane(
    Tree* tree, Origin origin, const Board[Lines]& board, u32 gifts
) noexcept nogil:
    require(count_bits(board.empty) == tree.searches.top, "every lane starts at the same ply")
    load_lane(&tree.searches, take_lane(tree, origin), board, gifts)


cdef inline void open_position(
    Tree* tree, Origin origin, const Board[Lines]& board, Bytes16 pieces, int hand, int plies,
    Key key,
) noexcept nogil:
    """Start to search a position: in a lane, by the recursion, or as a new node of the tree."""
    cdef int move, empties = count_bits(board.empty)
    if empties == tree.searches.top:
        open_lane(tree, origin, board, 1 << hand)
        return
    if origin.parent and not tree.searches.top:
        if empties < UPPER_CELLS + (plies & 1) or plies <= 2:
            back_up_answer(
                tree, origin, not lower_position_succeeds(tree.worker, board, hand, plies), 0
            )
            return
    cdef Node* node = new_node(tree, origin, empties)
    (<Board[Lines]*>&node.board)[0] = board
    node.pieces, node.hand, node.plies, node.key = pieces, hand, plies, key
    move = rank_moves(tree, node, board)
    if node.rank_count:
        offer(tree, node)
        return
    close_node(tree, node)
    back_up_answer(tree, origin, move < 0, move)


cdef bint is_deferred(Tree* tree, Node* node, Key key) noexcept nogil:
    """Claim the node's current move in the table, or defer it if it is claimed already.

    A move is deferred at most once. A node's first move never is, so all workers help with it: it
    often succeeds, and then no other matters.
    """
    cdef Key claim = Key(~key.slot, key.check | 31 << 15)  # no question has so many plies
    cdef int index
    if probe(tree.worker.table, claim) == UNKNOWN:
        remember(tree.worker, claim, True, 1)
    elif node.last < DEFERRED and node.pending + node.failed:
        for index in range(node.rank_count):
            if node.ranks[index] == node.last:
                node.ranks[index] += DEFERRED
        return True
    return False


cdef void check_move(const Node* node, const Board[Lines]& board, int move) noexcept nogil:
    cdef Bytes32 safe = safe_gifts(dangers_of(board), board, node.hand)
    cdef u32 gifts = node.gifts[move >> 4] if node.gives_in_lanes else 1 << (move & 15)
    require(not node.is_closed and not node.is_collector, "only an open node offers a move")
    require(gifts and not gifts & ~gifts_at(safe, move >> 4), "a tried move is legal and safe")


cdef inline void try_move(Tree* tree, Node* node, const Board[Lines]& board) noexcept nogil:
    """Start the node's next move, unless the table answers it or another worker has claimed it."""
    cdef Node* parent = node.parent
    withdraw(node)
    if parent and parent.is_closed:  # the answer is no longer needed
        close_node(tree, node)
        parent.pending -= 1
        close_node(tree, parent)
        return
    cdef int move = next_move(node), cell = move >> 4, piece = move & 15, answer = UNKNOWN
    if IS_CHECKING:
        check_move(node, board, move)
    cdef Origin origin = Origin(node, NULL, move)
    cdef Bytes16 pieces = with_kind(board, node.pieces, cell, node.hand)
    cdef Key key = Key(0, 0)
    if node.empties >= KEYED_CELLS:  # a transposition may have answered this placement
        answer = probe(tree.worker.table, node.keys[cell])
        if answer == YES and not parent:  # a root must still find the gift
            answer = UNKNOWN
        if answer != UNKNOWN:
            node.unrefuted[cell] = SETTLED
        elif tree.worker.team.size > 1 and node.empties > SHARED_CELLS:
            key = key_of(
                tree.rules, pieces, board.empty ^ 1 << cell, piece & board.kinds - 1, node.plies - 1
            )
            answer = probe(tree.worker.table, key)
            if answer != UNKNOWN:
                answer = NO if answer == YES else YES
            elif is_deferred(tree, node, key):
                offer(tree, node)
                return
    if not parent and not node.pending:
        node.query.action = real_action(<const Quarto*>node.query.position, move)
        tree.worker.action = node.query.action
    node.pending += 1
    tree.worker.nodes += 1
    if answer != UNKNOWN:
        back_up_answer(tree, origin, answer == YES, 0)
        return
    offer(tree, node)
    if node.gives_in_lanes:
        open_lane(tree, origin, place(board, cell, node.hand), node.gifts[cell])
        return
    open_position(tree, origin, place(board, cell, node.hand), pieces, piece, node.plies - 1, key)


cdef void split_lane(Tree* tree, int source) noexcept nogil:
    """Share a long search among idle lanes.

    Each takes one of its untried gifts, or if there are none, its untried top moves that give one
    piece.
    """
    cdef LaneSearches* searches = &tree.searches
    cdef PlyFrame* frame = searches.frames + searches.top - 5
    cdef Node* node = tree.origins[source].parent
    cdef int piece, left = 0
    if not node or node.is_closed:
        return
    if searches.gifts[source]:
        while searches.gifts[source] and tree.idle:
            node.listed, node.pending = node.listed + 1, node.pending + 1
            move_gift(searches, source, take_lane(tree, tree.origins[source]))
        return
    if not node.is_collector:
        node = new_node(tree, tree.origins[source], searches.top)
        node.is_collector = node.listed = node.pending = 1
        tree.origins[source].parent = node
    for piece in range(searches.top - 1):
        if frame.untried[piece][source] and tree.idle:
            node.listed, node.pending = node.listed + 1, node.pending + 1
            copy_moves(searches, source, take_lane(tree, tree.origins[source]), piece)
        left |= frame.untried[piece][source]
    if not left:
        searches.has_moves[source] = searches.has_moves[source] & ~ply_bit(searches.top)


cdef void check_counts(const Tree* tree) noexcept nogil:
    """Check that each pending move is in a busy lane or an open node."""
    cdef int below[MOST_NODES]
    cdef const Node* node
    cdef int index
    memset(below, 0, sizeof(below))
    for index in range(LANE_COUNT):
        require(count_bits(tree.searches.at[index]) == (not tree.idle >> index & 1),
                "a busy lane is at one ply, and an idle one at none")
        if tree.searches.at[index] and tree.origins[index].parent:
            below[tree.origins[index].parent - &tree.nodes[0]] += 1
    for index in range(tree.node_count):
        node = tree.nodes + index
        if node.parent and not node.is_closed:
            below[node.parent - &tree.nodes[0]] += 1
    for index in range(tree.node_count):
        node = tree.nodes + index
        require(node.pending == below[index], "a node counts its pending moves")
        require(node.pending + node.failed <= node.listed, "a node tries no more than it lists")


cdef u32 run_lanes(Tree* tree) noexcept nogil:
    """Run the lanes for a while, and back up those that end. Returns the lanes worth splitting."""
    cdef LaneSearches* searches = &tree.searches
    if IS_CHECKING:
        check_counts(tree)
    searches.nodes = 0
    cdef u32 ended = advance_lanes(searches, tree.idle)
    cdef u32 lost = lanes_with(searches.at, ODD_LOST if searches.top & 1 else EVEN_LOST)
    cdef Origin origin
    cdef int lane, move = 0
    cdef bint is_part
    searches.at = searches.at & 255 - ENDED
    searches.gifts = searches.gifts & ~is_zero(searches.at)
    tree.idle |= ended
    tree.worker.nodes += searches.nodes
    while ended:
        lane = take_lowest(&ended)
        origin = tree.origins[lane]
        is_part = origin.parent and origin.parent.is_collector
        if origin.query and not lost >> lane & 1:
            move = last_top_move(searches, lane, (<const Quarto*>origin.query.position).empty)
        back_up_answer(tree, origin, lost >> lane & 1 ^ is_part, move)
    return lengthy_lanes(searches)


cdef void adopt_shared_answers(Tree* tree) noexcept nogil:
    """Close each open node that another worker has answered in the table, and back up that answer.
    """
    cdef Node* node
    cdef Origin origin
    cdef int index, answer
    for index in range(tree.node_count):
        node = tree.nodes + index
        answer = probe(tree.worker.table, node.key) if node.key.check else UNKNOWN
        if answer != UNKNOWN and not node.is_closed:
            origin = Origin(node.parent, node.query, node.move)
            withdraw(node)
            close_node(tree, node)
            back_up_answer(tree, origin, answer == NO, 0)


cdef inline void open_root(
    Tree* tree, Query* query, const Geometry[Lines]* geometry
) noexcept nogil:
    cdef Quarto position = renumbered(<const Quarto*>query.position)
    cdef Board[Lines] board = board_of(&position, geometry)
    cdef Origin origin = Origin(NULL, query, 0)
    tree.worker.nodes += 1
    open_position(
        tree, origin, board, pieces_of(&position) & bytes16(board.kinds - 1), position.hand,
        query.plies, Key(0, 0),
    )


cdef void grow_tree(
    Tree* tree, Query* queries, int count, const Geometry[Lines]* geometry
) noexcept nogil:
    """The main loop, which runs until every query is answered or the worker halts.

    An idle lane gets, in this order: a move that is surely needed, a new query, a low-risk
    speculative move, a part of a long search, or any other move on offer.
    """
    cdef Worker* worker = tree.worker
    cdef ListLink* head
    cdef Node* node
    cdef u32 lengthy = 0
    cdef int opened = 0
    while tree.unanswered:
        head = tree.offers + lowest_bit(tree.tiers | 1 << TIERS)
        if not tree.idle:
            lengthy = run_lanes(tree)
        elif tree.tiers and head.next == head:
            tree.tiers &= tree.tiers - 1
        elif not tree.tiers & 1 and opened < count:
            open_root(tree, queries + opened, geometry)
            opened += 1
        elif not tree.tiers & SAFER_TIERS and lengthy:
            split_lane(tree, take_lowest(&lengthy))
        elif tree.tiers:
            node = <Node*>head.next
            try_move(tree, node, (<Board[Lines]*>&node.board)[0])
        else:
            lengthy = run_lanes(tree)
        if worker.nodes >= worker.next_poll and tree.unanswered:
            if must_halt(worker, POLL_NODES):
                return
            if worker.team.size > 1:
                adopt_shared_answers(tree)


cdef inline bint can_share_tree(const Query* one, const Query* other) noexcept nogil:
    cdef int empties = count_bits((<const Quarto*>one.position).empty)
    return one.plies == other.plies and empties == count_bits((<const Quarto*>other.position).empty)


cdef inline bint suits_lanes(int pattern, int empties, int plies, int count) noexcept nogil:
    """Whether to use the lanes, which need a horizon within the last three cells.

    The other conditions are where they were measured to pay. On a torus most variations end early
    in a win, which wastes the speculative moves.
    """
    if empties < 6 or empties - plies > 3 or 16 * pattern == SQUARES | TORUS:
        return False
    if count >= LEAST_GROUP:
        return True
    return 16 * pattern != TORUS and empties - (not plies & 1) >= (11 if pattern else 10)


cdef void search_queries(Worker* worker, Query* queries, int count) noexcept nogil:
    """Answer the question at the top of this file for each query.

    The queries are those that `pose_question` has left open, so no mover can win at once. They have
    the same rules, horizon and number of empty cells. Each gets YES, with an action that proves it,
    or NO. If the worker halts, some stay UNKNOWN.
    """
    cdef const Quarto* position = <const Quarto*>queries[0].position
    cdef Tree* tree = new_tree(worker, position)
    if not tree:
        return
    cdef int empties = count_bits(position.empty), plies = queries[0].plies
    cdef LaneSearches* searches = &tree.searches
    tree.unanswered = count
    cdef int pattern = tree.rules.pattern_number
    searches.at = searches.gifts = in_all_lanes(0)
    searches.line_count = tree.rules.pattern.line_count
    searches.last_look, searches.even_attacks = empties - plies + 2, (empties + plies) & 1
    searches.has_copies = tree.rules.counted != 15
    searches.top = min(empties, 8) if suits_lanes(pattern, empties, plies, count) else 0
    if IS_NARROW[pattern]:
        grow_tree(tree, queries, count, <const Geometry[Bytes16]*>&GEOMETRIES[pattern])
    else:
        grow_tree(tree, queries, count, &GEOMETRIES[pattern])


cdef int search_task(Worker* worker) noexcept nogil:
    cdef const Question* question = <const Question*>worker.team.question
    cdef Query query = Query(&question.position, question.plies, UNKNOWN, NO_ACTION)
    search_queries(worker, &query, 1)
    worker.action = query.action
    return query.answer
