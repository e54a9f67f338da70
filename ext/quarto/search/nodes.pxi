# The open nodes of the search above the last cells, and the order in which they offer their moves.
#
# Many moves are being searched at a time, one in each lane. A node that waits for nothing offers
# its next move in tier 0. Otherwise that move is wasted if a pending one succeeds, and its tier is
# the logarithm of a tuned guess at that risk. An idle lane takes from the lowest tier.

cdef enum:
    TIERS = 8
    MOST_NODES = 10 * LANE_COUNT + 16  # each lane has at most one ancestor at each ply
    KEYED_CELLS = 10    # from this many empty cells, the table holds each placement's answer
    ONE_AT_A_TIME = 14  # and from this many, one more for the attacker, no move is a guess
    SETTLED = 255       # in `unrefuted`: the table has the answer already

cdef struct ListLink:
    ListLink* next
    ListLink* previous

cdef cppclass Node:
    ListLink link             # among the offers
    Node* next_free      # while it is spare
    Node* parent          # NULL for a root
    Query* query          # of a root
    int move              # the parent's, as cell << 4 | piece
    int hand
    int plies
    int empties
    int rank_count        # the length of `ranks`
    int listed            # its searches: one for each rank and each part that a lane split off,
    int pending           # those that are running,
    int failed            # and those that are refuted
    u32 last              # the rank of the last one tried
    bint is_closed        # it takes no more moves, and is spare once none is pending
    bint is_collector     # it has no board or moves: it joins the answers of a split lane's parts
    Key key               # for other workers
    Bytes16 pieces
    Board[Bytes32] board  # a narrow one lies in the room of a wide one
    bint gives_in_lanes   # its moves are only placements, and a lane tries the gifts
    u16 gifts[16]         # [cell]
    u8 unrefuted[16]      # [cell]: how many of its moves
    Key keys[16]          # [cell]
    u32 ranks[256]        # score << 8 | move, the lowest first

cdef struct Origin:  # of the search in a lane
    Node* parent
    Query* query  # of a root, which has no parent
    int move      # the parent's

cdef cppclass Tree:
    LaneSearches searches
    Origin origins[LANE_COUNT]
    u32 idle              # a set of lanes
    ListLink offers[TIERS]
    u32 tiers             # those that may hold an offer
    int unanswered
    Worker* worker
    const Rules* rules
    Node* free_nodes
    int node_count
    Node nodes[MOST_NODES]


cdef inline Tree* new_tree(Worker* worker, const Quarto* root) noexcept nogil:
    """NULL halts the search."""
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
    node.link.previous.next, node.link.next.previous = node.link.next, node.link.previous
    node.link = ListLink(&node.link, &node.link)


cdef inline void offer(Tree* tree, Node* node) noexcept nogil:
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
    """The lowest rank above the last. Lower ones, and the zeros after the list, wrap round."""
    cdef u32 least_step = ~0U, lowest = node.last + 1
    cdef int index
    for index in range(node.rank_count + 15 & ~15):
        require((index < node.rank_count) == (node.ranks[index] != 0), "zeros end the ranks")
        least_step = min(least_step, node.ranks[index] - lowest)
    require(lowest + least_step > node.last, "a node has an untried move")
    node.last = lowest + least_step
    return node.last & 255


cdef void check_verdict(const Tree* tree, const Node* node, bint succeeds) noexcept nogil:
    """A failure has tried every move. And the recursion must agree with the lanes, since a wrong
    answer this far down seldom changes the root's."""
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
    """Whether the origin's move succeeds goes up the tree, as far as that decides anything.

    If it does not, `reply` is the opponent's move that refutes it.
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
