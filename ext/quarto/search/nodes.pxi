# The open nodes of the search above the last cells, and the scheduling of their moves.
#
# Many moves are searched at a time, one in each lane. A node offers its next move by joining one of
# several queues, the tiers. With no move pending, it joins tier 0. Otherwise the move is
# speculative, since it is wasted if a pending one succeeds, and its tier is the logarithm of a
# tuned estimate of that risk. An idle lane takes a move from the lowest tier.

cdef enum:
    TIERS = 8
    MOST_NODES = 10 * LANE_COUNT + 16  # each lane has at most one ancestor at each ply
    KEYED_CELLS = 10    # from this many empty cells, the table holds each placement's answer
    ONE_AT_A_TIME = 14  # from this many, or one more for the attacker, no move is speculative
    SETTLED = 255       # in `unrefuted`: the table has the answer already

cdef struct ListLink:  # of a circular doubly linked list
    ListLink* next
    ListLink* previous

cdef cppclass Node:
    ListLink link         # its place in a tier; it comes first, so a link can be cast to its node
    Node* next_free       # while it is on the free list
    Node* parent          # NULL for a root
    Query* query          # the query that a root answers
    int move              # the parent's move that led here, as cell << 4 | piece
    int hand              # the piece to place
    int plies             # the horizon
    int empties           # the number of empty cells
    int rank_count        # the length of `ranks`
    int listed  # its child searches: one for each move and each part that a lane split off
    int pending           # how many of those are running
    int failed            # how many have been refuted
    u32 last              # the entry of `ranks` that was tried last
    bint is_closed        # it is answered or abandoned, and is freed once no child is pending
    bint is_collector     # it has no board or moves: it joins the answers of a split lane's parts
    Key key               # where to store its answer for other workers, if `check` is not 0
    Bytes16 pieces        # [cell]: the kind of the piece there
    Board[Bytes32] board  # a Board[Bytes16] reuses this storage
    bint gives_in_lanes   # its moves are only placements, and a lane tries the gifts
    u16 gifts[16]         # [cell]: the safe gifts, if `gives_in_lanes`
    u8 unrefuted[16]      # [cell]: how many of its gifts are not yet refuted, or SETTLED
    Key keys[16]          # [cell]: the table key of that placement
    u32 ranks[256]        # score << 8 | move, unsorted; the lowest is tried first

cdef struct Origin:  # where the answer of a lane or a new node must go
    Node* parent
    Query* query  # set only for a root, which has no parent
    int move      # the parent's move that is being searched

cdef cppclass Tree:  # the whole state of one worker's search
    LaneSearches searches
    Origin origins[LANE_COUNT]  # [lane]
    u32 idle                # the set of lanes without work
    ListLink offers[TIERS]  # [tier]: the nodes that have a move to hand out
    u32 tiers               # the set of tiers that may be non-empty
    int unanswered          # the number of queries that are still open
    Worker* worker
    const Rules* rules
    Node* free_nodes        # the free list
    int node_count          # how many of `nodes` have ever been used
    Node nodes[MOST_NODES]


cdef inline Tree* new_tree(Worker* worker, const Quarto* root) noexcept nogil:
    """Start an empty tree in scratch. If there is no memory, halt the search and return NULL."""
    cdef Tree* tree = <Tree*>reserve_scratch(worker, sizeof(Tree))
    cdef int tier
    if not tree:
        return NULL
    tree.worker, tree.rules = worker, rules_of(root)
    tree.idle, tree.tiers, tree.node_count = (1ULL << LANE_COUNT) - 1, 0, 0
    tree.free_nodes = NULL
    for tier in range(TIERS):
        tree.offers[tier] = ListLink(&tree.offers[tier], &tree.offers[tier])
    return tree


cdef inline Node* new_node(Tree* tree, Origin origin, int empties) noexcept nogil:
    cdef Node* node = tree.free_nodes
    if node:
        tree.free_nodes = node.next_free
    else:
        require(tree.node_count < MOST_NODES, "the tree has room")
        node = tree.nodes + tree.node_count
        tree.node_count += 1
    scramble(node, sizeof(Node))
    node.link, node.empties = ListLink(&node.link, &node.link), empties
    node.parent, node.query, node.move = origin.parent, origin.query, origin.move
    node.rank_count = node.listed = node.pending = node.failed = 0
    node.last = node.is_closed = node.is_collector = node.key.check = 0
    return node


cdef inline void withdraw(Node* node) noexcept nogil:
    """Take the node out of its tier, if it is in one."""
    node.link.previous.next, node.link.next.previous = node.link.next, node.link.previous
    node.link = ListLink(&node.link, &node.link)


cdef inline void offer(Tree* tree, Node* node) noexcept nogil:
    """Queue the node in the tier of its risk, unless it has no move left or the risk is too high.
    """
    cdef bint attacking = node.plies & 1
    if node.pending + node.failed == node.listed:
        return
    if node.pending and node.empties >= ONE_AT_A_TIME + attacking:
        return
    # The defender's first move mostly succeeds, and the attacker's mostly fails.
    cdef u32 doubt = 512 if not attacking else 12 if 11 <= node.empties <= 12 else 112
    cdef u32 risk = node.pending * doubt // (4 + (node.failed * node.failed << 2 * attacking))
    cdef int tier = bit_length(risk | (node.pending != 0))
    cdef ListLink* head = tree.offers + tier
    if tier < TIERS:
        node.link = ListLink(head.next, head)
        head.next.previous = head.next = &node.link
        tree.tiers |= 1 << tier


cdef inline void close_node(Tree* tree, Node* node) noexcept nogil:
    node.is_closed = True
    if not node.pending:
        node.next_free, tree.free_nodes = tree.free_nodes, node


cdef inline u32 next_move(Node* node) noexcept nogil:
    """Take the move with the lowest rank above the last one tried.

    The subtraction is unsigned, so lower ranks, and the zeros after the list, wrap to large steps.
    """
    cdef u32 least_step = ~0U, lowest = node.last + 1
    cdef int index
    for index in range(node.rank_count + 15 & ~15):
        require((index < node.rank_count) == (node.ranks[index] != 0), "zeros end the ranks")
        least_step = min(least_step, node.ranks[index] - lowest)
    require(lowest + least_step > node.last, "a node has an untried move")
    node.last = lowest + least_step
    return node.last & 255


cdef void check_verdict(const Tree* tree, const Node* node, bint succeeds) noexcept nogil:
    """Check that a failed node tried every move, and that the recursion agrees with the lanes.

    A wrong answer this far down seldom changes the root's, so tests of the root would miss it.
    """
    cdef Worker uncounted
    cdef bint expected
    cdef int index
    for index in range(0 if succeeds else node.rank_count):
        require(node.ranks[index] <= node.last, "a node fails only once it has tried each move")
    require(succeeds or not node.pending, "a node fails only once it has each move's answer")
    if node.empties == 9 and tree.searches.top:
        uncounted.nodes = 0
        if IS_NARROW[tree.rules.pattern_number]:
            expected = lower_position_succeeds(
                &uncounted, (<Board[Bytes16]*>&node.board)[0], node.hand, node.plies
            )
        else:
            expected = lower_position_succeeds(&uncounted, node.board, node.hand, node.plies)
        require(succeeds == expected, "the lanes agree with the recursion")


cdef inline void back_up_answer(Tree* tree, Origin origin, bint succeeds, int reply) noexcept nogil:
    """Pass up whether the origin's move succeeds, through each ancestor that this decides.

    A node succeeds with its first successful move, and fails once all its moves have failed. If the
    move fails, `reply` is the opponent's move that refutes it.
    """
    cdef Node* node = origin.parent
    cdef int cell
    while node:
        cell, reply = origin.move >> 4, origin.move
        require(node.pending > 0, "an answer is for a pending move")
        if node.empties >= KEYED_CELLS and node.unrefuted[cell] != SETTLED:
            require(<u32>(node.unrefuted[cell] - 1) < 15, "a placement counts its open gifts")
            node.unrefuted[cell] = SETTLED if succeeds else node.unrefuted[cell] - 1
            if succeeds or not node.unrefuted[cell]:
                remember(tree.worker, node.keys[cell], succeeds, 1 << 2 * (node.empties - 8))
        withdraw(node)
        node.pending, node.failed = node.pending - 1, node.failed + 1
        if node.is_closed:
            close_node(tree, node)
            return
        if not succeeds and node.failed < node.listed:
            offer(tree, node)
            return
        if IS_CHECKING:
            check_verdict(tree, node, succeeds)
        if node.key.check:
            remember(tree.worker, node.key, succeeds, 1 << 2 * (node.empties - 8))
        origin, succeeds = Origin(node.parent, node.query, node.move), not succeeds
        close_node(tree, node)
        node = origin.parent
    require(origin.query.answer == UNKNOWN, "a question is answered once")
    origin.query.answer = NO if succeeds else YES
    if not succeeds:
        origin.query.action = real_action(<const Quarto*>origin.query.position, reply)
    tree.unanswered -= 1
