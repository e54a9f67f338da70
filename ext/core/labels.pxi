# Runs the driver over many rows. Solving a late position takes less time than acquiring the GIL, so
# the whole loop runs without it.

cpdef enum:  # what the arrays of values hold in place of a value
    ILLEGAL = -128
    UNPROVEN = -127

cdef enum:
    ROWS_TOGETHER = 256

cdef struct Labels:  # the output arrays, by row; the last three may be NULL
    signed char* values
    short* best_actions
    signed char* distances
    signed char* action_values     # [row][action]
    signed char* action_distances  # [row][action]; filled only together with `action_values`


cdef inline int value_in(const SolveState* known, int sign) noexcept nogil:
    return UNPROVEN if lacks_value(known) else sign * known.lowest


cdef inline bint joins_group(const Packed* position, const Packed* suited) noexcept nogil:
    """Whether a row may be solved together with `suited`, which suits a group.

    It must suit one too, or have at least as many pieces placed.
    """
    return suits_a_group(position) or count_placed(position) >= count_placed(suited)


cdef int write_action_distances(
    Team* team, Analysis* analysis, signed char* by_action, bint is_limited
) except -1 nogil:
    cdef int action, distance
    memset(by_action, -1, ACTION_COUNT)
    if analysis.child_count:
        work_on_all(team, analysis, find_distance, is_limited)
    for action in analysis.actions[:analysis.action_count]:
        distance = child_after(analysis, action).known.distance
        by_action[action] = distance + (distance >= 0)  # it counts the move itself
    return 0


cdef int label_row(
    Team* team, Analysis* analysis, const Labels* labels, Py_ssize_t row, bint is_limited
) except -1 nogil:
    cdef SolveState* root = &analysis.root
    cdef signed char* by_action
    cdef int action
    if labels.action_values:
        by_action = labels.action_values + ACTION_COUNT * row
        memset(by_action, ILLEGAL, ACTION_COUNT)
        if analysis.child_count:
            work_on_all(team, analysis, find_value, is_limited)
            for action in analysis.actions[:analysis.action_count]:
                by_action[action] = value_in(&child_after(analysis, action).known, -1)
    else:
        find_value(team, root)
    if labels.distances:
        find_distance(team, root)
        labels.distances[row] = root.distance
    if labels.action_values and labels.action_distances:
        by_action = labels.action_distances + ACTION_COUNT * row
        write_action_distances(team, analysis, by_action, is_limited)
    labels.values[row], labels.best_actions[row] = value_in(root, 1), best_action(root)
    return 0


cdef int start_rows(
    Team* team, Analysis* analyses, const Packed* rows, int count, bint with_actions
) except -1 nogil:
    """Start an analysis of each row.

    Several rows are solved as a group, and then their children.
    """
    cdef Group group
    cdef int index
    group.count = 0
    for index in range(count):
        start_solve(&analyses[index].root, rows + index)
        if count > 1:
            add_to_group(team, &group, &analyses[index].root)
    find_values(team, &group)
    for index in range(count if with_actions else 0):
        list_children(analyses + index)
        if count > 1 and analyses[index].child_count:
            share_bounds(analyses + index)
            group_children(team, &group, analyses + index)
    find_values(team, &group)
    return 0


def label_rows(search, bytes rows not None, double seconds, arrays):
    cdef Py_ssize_t row = 0, count = count_rows(rows)
    cdef const Packed* given = first_row(rows)
    cdef Labels labels = Labels(
        <signed char*>memory_of(arrays[0], count),
        <short*>memory_of(arrays[1], 2 * count),
        <signed char*>memory_of(arrays[2], count),
        <signed char*>memory_of(arrays[3], ACTION_COUNT * count),
        <signed char*>memory_of(arrays[4], ACTION_COUNT * count),
    )
    cdef Team* team = team_of(search)
    cdef double end = now() + seconds
    cdef bint is_limited = team.most_nodes != ALL_NODES or team.most_seconds != INFINITY
    cdef bint was_cancelled = team.cancelled
    cdef u64 next_check = 0
    cdef int index, size, most, room = min(count, <int>ROWS_TOGETHER)
    cdef Analysis* analyses = new_analyses(room)
    try:
        with nogil:
            while row < count:
                team.workers.nodes += 1
                if is_limited or team.workers.nodes >= next_check or not team.workers.next_poll:
                    next_check = team.workers.nodes + NODES_BETWEEN_POLLS
                    team.poll(team.workers)
                    if row and now() > end:
                        break
                    start_limit(team)
                    team.workers.next_poll = next_check if not is_limited else 0
                if team.cancelled != was_cancelled:
                    break
                size = 1
                if not is_limited and suits_a_group(given + row):
                    most = min(room, count - row)
                    while size < most and joins_group(given + row + size, given + row):
                        size += 1
                start_rows(team, analyses, given + row, size, labels.action_values != NULL)
                for index in range(size):
                    label_row(team, analyses + index, &labels, row + index, is_limited)
                row += size
        search.raise_error()
        return row
    finally:
        free_analyses(analyses, room)
