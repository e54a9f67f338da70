# Solves many small positions in one search, for a game whose search is quicker that way. This only
# saves time: `find_value` later solves whatever is left open. Callers use it only without a limit,
# so nothing but a cancel stops it.

cdef enum:
    MOST_QUERIES = 1024

cdef struct Group:
    int count
    Query queries[MOST_QUERIES]  # each `position` points to a SolveState, which starts with one


cdef inline int add_to_group(Team* team, Group* group, SolveState* known) except -1 nogil:
    if lacks_value(known) and suits_a_group(&known.position):
        group.queries[group.count].position = known
        group.count += 1
        if group.count == MOST_QUERIES:
            find_values(team, group)
    return 0


cdef int find_values(Team* team, Group* group) except -1 nogil:
    """Find the value of each position in the group, and empty the group."""
    cdef Queries asked
    cdef Query* query
    cdef SolveState* known
    cdef int index, action
    while group.count and not is_stopped(team):
        for index in range(group.count):
            query = group.queries + index
            query.plies = next_question(<SolveState*>query.position)
        asked, group.count = Queries(&group.queries[0], group.count), 0
        team.run(team, search_group, &asked, &action)
        for index in range(asked.count):
            query = group.queries + index
            known = <SolveState*>query.position
            if IS_CHECKING and query.answer == YES:
                require(is_legal(&known.position, query.action), "a group names legal actions")
            take_answer(known, query.answer, query.action)
            if lacks_value(known):
                group.queries[group.count].position = known
                group.count += 1
    group.count = 0
    return 0
