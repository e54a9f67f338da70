# Finds the value of every move of a position. Symmetric moves share one child.
#
# Under a limit the work goes in rounds, each four times as long as the last, so that a hard move
# cannot starve the easy ones.

cdef struct Child:  # a position after one move, which stands for all that are symmetric to it
    SolveState known  # from the opponent's point of view
    int action        # the first action that leads here
    u64 nodes         # the work spent on it
    double seconds

cdef struct Analysis:
    SolveState root
    bint is_timed          # whether to measure each child's seconds
    int action_count
    int child_count
    int room               # the capacity of `children`
    Child* children
    PositionSet canonical  # the children's canonical positions, in the same order
    int actions[ACTION_COUNT]  # the legal ones
    int child_of[ACTION_COUNT]  # [action]: an index into `children`

ctypedef int (*Finder)(Team*, SolveState*) except -1 nogil


cdef Analysis* new_analyses(int count) except NULL:
    cdef Analysis* analyses = <Analysis*>malloc(max(count, 1) * sizeof(Analysis))
    cdef int index
    if not analyses:
        raise MemoryError("cannot allocate an analysis")
    for index in range(count):
        analyses[index].is_timed, analyses[index].room = False, 0
        analyses[index].children = NULL
        analyses[index].canonical = PositionSet(NULL, NULL, 0, 0)
    return analyses


cdef void free_analyses(Analysis* analyses, int count) noexcept nogil:
    cdef int index
    for index in range(count if analyses else 0):
        free(analyses[index].children)
        free_set(&analyses[index].canonical)
    free(analyses)


cdef int list_children(Analysis* analysis) except -1 nogil:
    cdef const Packed* root = &analysis.root.position
    cdef Packed after
    cdef Child* child
    cdef int action
    empty_set(&analysis.canonical)
    analysis.action_count, analysis.child_count = list_legal(root, analysis.actions), 0
    if analysis.room < analysis.action_count:
        free(analysis.children)
        analysis.children = <Child*>malloc(analysis.action_count * sizeof(Child))
        if not analysis.children:
            with gil:
                raise MemoryError("cannot allocate an analysis")
        analysis.room = analysis.action_count
    for action in analysis.actions[:analysis.action_count]:
        after = packed_after(root, action)
        analysis.child_of[action] = add_canonical(&analysis.canonical, &after)
        if analysis.child_of[action] == analysis.child_count:
            child = analysis.children + analysis.child_count
            start_solve(&child.known, &after)
            child.action, child.nodes, child.seconds = action, 0, 0
            analysis.child_count += 1
    return 0


cdef inline Child* child_after(const Analysis* analysis, int action) noexcept nogil:
    return analysis.children + analysis.child_of[action]


cdef int share_bounds(Analysis* analysis) except -1 nogil:
    """Propagate the bounds between the root and its children, by negamax.

    The root is worth as much as its best move, no move is worth more than the root, and the root's
    own action is worth at least the lower bound that it proved.
    """
    cdef SolveState* root = &analysis.root
    cdef SolveState* after
    cdef int index, highest = root.lowest
    if root.action != NO_ACTION:
        after = &child_after(analysis, root.action).known
        after.highest = min(after.highest, -root.lowest)
    for index in range(analysis.child_count):
        after = &analysis.children[index].known
        after.lowest = max(after.lowest, -root.highest)
        if after.lowest > after.highest:
            raise_contradiction(&root.position, "its value is not that of its best move")
        highest = max(highest, -after.lowest)
        if -after.highest > root.lowest:
            root.lowest, root.action = -after.highest, analysis.children[index].action
    root.highest = highest
    return 0


cdef int work_on_child(
    Team* team, const Analysis* analysis, Child* child, Finder find, u64 nodes
) except -1 nogil:
    """Run `find` on a child for at most `nodes`, and charge the work to that child."""
    cdef u64 nodes_before = team.nodes
    cdef double started = now() if analysis.is_timed else 0
    if nodes != ALL_NODES:
        allow(team, nodes, 1)
        if is_spent(team):  # stop at once, without even looking for a guess
            store_shared(&team.stopped, True)
    find(team, &child.known)
    child.nodes += team.nodes - nodes_before
    child.seconds += now() - started if analysis.is_timed else 0
    must_halt(team.workers, NODES_BETWEEN_POLLS)  # a short search may never poll
    return 0


cdef int work_on_root(Team* team, Analysis* analysis, u64 nodes) except -1 nogil:
    """Search for the root's value.

    That is far quicker than solving all its moves, and bounds them.
    """
    cdef u64 nodes_before = team.nodes
    cdef double started = now() if analysis.is_timed else 0
    if nodes != ALL_NODES:
        allow(team, nodes, 1)
    find_value(team, &analysis.root)
    cdef Child* best = child_after(analysis, best_action(&analysis.root))
    best.nodes += team.nodes - nodes_before
    best.seconds += now() - started if analysis.is_timed else 0
    share_bounds(analysis)
    return 0


cdef inline int group_children(Team* team, Group* group, Analysis* analysis) except -1 nogil:
    cdef int index
    for index in range(analysis.child_count):
        add_to_group(team, group, &analysis.children[index].known)
    return 0


cdef inline bint needs_work(const SolveState* known, Finder find) noexcept nogil:
    if find == find_value:
        return lacks_value(known)
    if find == find_distance:
        return is_decisive(known) and known.distance < 0
    return is_decisive(known) and known.line_length != known.distance


cdef int work_on_all(Team* team, Analysis* analysis, Finder find, bint in_rounds) except -1 nogil:
    """Run `find` on every child of an unfinished root, until all are done or the limit is reached.

    `find` is `find_value`, or after that `find_distance` or `find_line`.
    """
    cdef u64 nodes = FIRST_ROUND_NODES if in_rounds else ALL_NODES
    cdef Child* child
    cdef int index
    cdef bint is_done = False
    while not is_done:
        is_done = True
        if find == find_value:
            work_on_root(team, analysis, nodes * analysis.child_count if in_rounds else nodes)
        for index in range(analysis.child_count):
            child = analysis.children + index
            if needs_work(&child.known, find):
                work_on_child(team, analysis, child, find, nodes)
                is_done &= not needs_work(&child.known, find)
        share_bounds(analysis)
        if in_rounds:
            nodes = min(4 * nodes, <u64>1 << 48)
            allow(team, ALL_NODES, 1)
        is_done = is_done or is_spent(team)
    return 0
