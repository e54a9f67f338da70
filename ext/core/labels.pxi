# Values and distances for many rows, by the questions of questions.pxd.
#
# A late position takes less time than it costs to get the GIL, so this loop calls the game's task
# itself. It needs three more things of arrays.pxi: `count_placed`, `is_searchable`, and `pose`,
# which fills in a Question, and answers it if that takes no search.

from libc.math cimport INFINITY

from core.questions cimport FIRST_ROUND_NODES, Range, next_question, take_answer


cdef enum:
    ILLEGAL = -128
    UNPROVEN = -127
    NODES_BETWEEN_RENEWALS = 1000

cdef struct Labeller:
    Team* team
    void* job             # Python's side: quartofour/_solving/labelling.py
    int book_pieces
    bint can_draw
    bint is_limited
    bint is_stopped       # for good
    bint is_hurried       # the rows that a stop has left get no look at their moves
    bint is_spent         # the limit of the row in hand
    double deadline       # of that row
    u64 nodes_left
    u64 next_renewal
    Range root
    int action            # it reaches root.lowest
    ClassSet children
    int action_count
    int actions[ACTION_COUNT]
    int child_of[ACTION_COUNT]      # [action]
    int first_action[ACTION_COUNT]  # [child]
    Range ranges[ACTION_COUNT]      # [child]


cdef int ask_why_stopped(Labeller* work) except -1 with gil:
    (<object>work.team.search).raise_error()
    work.is_stopped = (<object>work.job).is_stopped()
    return 0


cdef int renew(Labeller* work, u64 nodes) except -1 nogil:
    """Count the work so far, let Python report if that is due, and allow so many nodes more."""
    cdef Team* team = work.team
    team.help_at = INFINITY  # there is no question to help with
    team.poll(team.workers)
    if load_shared(&team.stopped) and not work.is_stopped:
        ask_why_stopped(work)
    work.nodes_left -= min(work.nodes_left, team.nodes)
    work.next_renewal = team.workers.nodes + NODES_BETWEEN_RENEWALS
    cdef double seconds = work.deadline - now()
    work.is_spent = work.is_stopped or not work.nodes_left or seconds <= 0
    team.begin(team, seconds, min(nodes, work.nodes_left))
    return 0


cdef int ask_book(
    Labeller* work, const Packed* position, int plies, int* action
) except -1 with gil:
    work.next_renewal = 0  # a book takes time, but no nodes
    ask_why_stopped(work)
    known = None if work.is_stopped else (<object>work.job).look_up(new_rows(position, 1), plies)
    if known is None:
        return UNKNOWN
    action[0] = known[1]
    return YES if known[0] else NO


cdef int ask_team(Team* team, const Question* question, int* action) except -1 with gil:
    answer, action[0] = team.run(team, search_task, question)
    return UNKNOWN if answer is None else YES if answer else NO


cdef int ask_children(Labeller* work, int plies, int* action) except -1 nogil:
    """For a root that the search does not take. It takes every unfinished child."""
    cdef const Packed* child
    cdef int index, answer, reply
    for index in reversed(range(<int>work.children.count)):  # the largest pieces come last
        child = work.children.members + index
        answer = NO if standing_of(child)[1] else put_question(work, child, plies - 1, &reply)
        if answer != YES:
            action[0] = work.first_action[index]
            return YES if answer == NO else UNKNOWN
    return NO


cdef int put_question(
    Labeller* work, const Packed* position, int plies, int* action
) except -1 nogil:
    cdef Team* team = work.team
    cdef Worker* worker = team.workers
    cdef Question question
    cdef int answer = UNKNOWN if plies else YES
    action[0] = NO_ACTION
    if plies and count_placed(position) <= work.book_pieces and not work.is_stopped:
        answer = ask_book(work, position, plies, action)
    if answer != UNKNOWN:
        return answer
    if not is_searchable(position):
        return ask_children(work, plies, action)
    answer = pose(&question, position, plies, action)
    if answer != UNKNOWN or work.is_spent or work.is_stopped or load_shared(&team.stopped):
        return answer
    if team.size > 1:
        return ask_team(team, &question, action)
    team.question, team.finished = &question, False
    worker.halted, worker.depth, worker.action = False, 0, NO_ACTION
    answer = search_task(worker)
    action[0] = worker.action
    if worker.halted:
        return UNKNOWN
    must_halt(worker, NODES_BETWEEN_RENEWALS)  # a short search may never poll
    return answer


cdef Range range_by_rules(const Packed* position) noexcept nogil:
    cdef int winner
    cdef bint is_finished
    _, is_finished, winner = standing_of(position)
    return Range(-1, 1) if not is_finished else Range(0, 0) if winner < 0 else Range(-1, -1)


cdef int find_value(
    Labeller* work, const Packed* position, Range* known, int* best
) except -1 nogil:
    cdef int answer, action
    while known.lowest < known.highest:
        answer = put_question(work, position, next_question(known), &action)
        if action != NO_ACTION and (answer == YES or known.lowest < 0):
            best[0] = action
        if answer == UNKNOWN:
            break
        take_answer(known, answer == YES, work.can_draw)
    return 0


cdef int list_children(Labeller* work, const Packed* position) except -1 nogil:
    """Symmetric moves share a child."""
    cdef Packed child
    cdef int action, index, count = 0
    empty_classes(&work.children)
    work.action_count = list_legal(position, work.actions)
    for action in work.actions[:work.action_count]:
        child = packed_after(position, action)
        index = work.child_of[action] = add_class(&work.children, &child)
        if index == count:
            work.first_action[index], work.ranges[index] = action, range_by_rules(&child)
            count += 1
    return 0


cdef bint run_round(Labeller* work, const Packed* position, u64 nodes) except -1 nogil:
    """Give the root and each child so many nodes. Returns whether every child has its value."""
    cdef Range* root = &work.root
    cdef Range* child
    cdef int index, reply, highest = -1
    cdef bint is_done = True
    if work.is_limited:
        renew(work, nodes)
    find_value(work, position, root, &work.action)
    for index in range(<int>work.children.count):
        # No move is worth more than the root, and the root's own move is worth what it proved.
        child = work.ranges + index
        child.lowest = max(child.lowest, -root.highest)
        if work.action != NO_ACTION and work.child_of[work.action] == index:
            child.highest = min(child.highest, -root.lowest)
        if work.is_limited and child.lowest < child.highest:
            renew(work, nodes)
        find_value(work, work.children.members + index, child, &reply)
        if -child.highest > root.lowest:
            root.lowest, work.action = -child.highest, work.first_action[index]
        highest = max(highest, -child.lowest)
        is_done &= child.lowest == child.highest
    root.highest = highest
    return is_done


cdef int find_distance(Labeller* work, const Packed* position) except -2 nogil:
    """Lengthen the horizon until the winner wins within it. At a limit it is -1."""
    cdef bint is_won = work.root.lowest > 0
    cdef int answer, action, plies = 1 if is_won else 2
    while True:
        answer = put_question(work, position, plies, &action)
        if answer == UNKNOWN:
            return -1
        if answer == YES and action != NO_ACTION:
            work.action = action
        if answer == is_won:
            return plies
        plies += 2


cdef inline int value_in(Range known, int sign) noexcept nogil:
    return sign * known.lowest if known.lowest == known.highest else UNPROVEN


cdef int label_row(
    Labeller* work, const Packed* position, signed char* action_values, bint with_distance
) except -2 nogil:
    """For an unfinished position. Sets `root` and `action`, and returns the distance."""
    cdef u64 nodes = FIRST_ROUND_NODES  # in rounds, a hard move cannot starve the easy ones
    cdef int action, distance = -1
    cdef bint is_skipped = work.is_hurried and not is_searchable(position)
    if action_values or not (is_skipped or is_searchable(position)):
        list_children(work, position)
    if action_values:
        while not run_round(work, position, nodes):
            nodes = min(4 * nodes, 1ULL << 60)
            renew(work, ~0ULL)
            if work.is_spent:
                break
        for action in work.actions[:work.action_count]:
            action_values[action] = value_in(work.ranges[work.child_of[action]], -1)
    elif not is_skipped:
        find_value(work, position, &work.root, &work.action)
    if with_distance and work.root.lowest == work.root.highest != 0:
        if work.is_limited:
            renew(work, ~0ULL)
        distance = find_distance(work, position)
    if work.action == NO_ACTION:  # where the search names no move, all are alike
        list_legal(position, work.actions)
        work.action = work.actions[0]
    return distance


def label_rows(search, bytes rows not None, job, double seconds, arrays):
    """Label rows until `seconds` have passed or the job is stopped, and return their number.

    The arrays take values, best actions, distances and actions' values; the last two may be None.
    """
    cdef Py_ssize_t row = 0, count = count_rows(rows)
    cdef const Packed* given = first_row(rows)
    cdef signed char* values = <signed char*>memory_of(arrays[0], count)
    cdef short* best = <short*>memory_of(arrays[1], 2 * count)
    cdef signed char* distances = <signed char*>memory_of(arrays[2], count)
    cdef signed char* by_action = <signed char*>memory_of(arrays[3], ACTION_COUNT * count)
    cdef double seconds_each = job.seconds_each, end = now() + seconds
    cdef u64 nodes_each = job.nodes_each
    cdef int distance
    cdef Labeller* work = <Labeller*>calloc(1, sizeof(Labeller))
    if not work:
        raise MemoryError
    try:
        work.team, work.job, work.is_limited = team_of(search), <void*>job, job.is_limited
        work.book_pieces, work.can_draw = job.book_pieces, job.can_draw
        work.is_hurried = job.is_hurried
        with nogil:
            while row < count:
                work.team.workers.nodes += 1
                if work.is_limited or work.team.workers.nodes >= work.next_renewal:
                    renew(work, 0)
                    if work.is_stopped or row and now() > end:
                        break
                    work.deadline, work.nodes_left = now() + seconds_each, nodes_each
                    work.is_spent = not nodes_each or seconds_each <= 0
                    work.team.begin(work.team, seconds_each, nodes_each)
                work.root, work.action = range_by_rules(given + row), NO_ACTION
                distance = 0 if work.root.highest < 0 else -1
                if by_action:
                    memset(by_action, ILLEGAL, ACTION_COUNT)
                if work.root.lowest < work.root.highest:
                    distance = label_row(work, given + row, by_action, distances != NULL)
                if by_action:
                    by_action += ACTION_COUNT
                values[row], best[row] = value_in(work.root, 1), work.action
                if distances:
                    distances[row] = distance
                if load_shared(&work.team.stopped):
                    work.next_renewal = 0
                row += 1
        search.raise_error()
        return row
    finally:
        free_classes(&work.children)
        free(work)
