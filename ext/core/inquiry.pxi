# Python's interface to the driver, for one position or for all its moves, a step at a time.
# quartofour/_kernels/units.pyi says what each method does.

def answer(search, bytes packed not None, int plies):
    cdef Packed position = unpack(packed)
    cdef Team* team = team_of(search)
    cdef int found, action
    if plies < 0 or standing_of(&position).is_over:
        raise ValueError("a question needs an unfinished position, and a horizon")
    with nogil:
        found = ask(team, &position, plies, &action)
    search.raise_error()
    return None if found == UNKNOWN else found == YES, action


cdef list line_of(const SolveState* known):
    """Return the principal variation, or an empty list while it is incomplete."""
    cdef int length = known.line_length if known.line_length == known.distance else 0
    return [known.line[step] for step in range(length)]


cdef tuple facts_of(const Team* team, const SolveState* known):
    cdef int action = best_action(known)
    line = line_of(known) or ([] if action == NO_ACTION else [action])
    distance = known.distance if known.line_length == known.distance else None
    return known.lowest, known.highest, distance, line, team.nodes, elapsed(team)


def solve(search, bytes packed not None, bint with_line):
    cdef Packed position = unpack(packed)
    cdef Team* team = team_of(search)
    cdef SolveState known
    with nogil:
        start_solve(&known, &position)
        find_value(team, &known)
        if with_line:
            find_line(team, &known)
    if team.cancelled:
        search.raise_error()
    return facts_of(team, &known)


cdef class Inquiry:
    cdef SolveState known
    cdef object search
    cdef Team* team

    def __cinit__(self, search, bytes packed not None):
        cdef Packed position = unpack(packed)
        self.search, self.team = search, team_of(search)
        start_solve(&self.known, &position)

    def find_value(self):
        return self.take(find_value)

    def find_line(self):
        return self.take(find_line)

    cdef bint take(self, Finder find) except -1:
        with nogil:
            find(self.team, &self.known)
        self.search.raise_error()
        return not needs_work(&self.known, find)

    @property
    def lacks_value(self):
        return lacks_value(&self.known)

    @property
    def guess(self):
        return self.team.workers.action if is_searchable(&self.known.position) else NO_ACTION

    def facts(self):
        return facts_of(self.team, &self.known)


cdef int search_children_together(Team* team, Analysis* analysis) except -1 nogil:
    """Solve the root, and then its children as a group. Each is charged an equal share of that."""
    cdef Group group
    cdef int index, count = analysis.child_count
    work_on_root(team, analysis, ALL_NODES)
    cdef u64 nodes = team.nodes
    cdef double started = now()
    group.count = 0
    group_children(team, &group, analysis)
    find_values(team, &group)
    for index in range(count):
        analysis.children[index].nodes += (team.nodes - nodes + index) // count
        analysis.children[index].seconds += (now() - started) / count
    return 0


cdef class MoveInquiry:
    cdef Analysis* analysis
    cdef object search
    cdef Team* team

    def __cinit__(self, search, bytes packed not None):
        cdef Packed position = unpack(packed)
        if standing_of(&position).is_over:
            raise ValueError("a finished game has no moves")
        self.search, self.team, self.analysis = search, team_of(search), new_analyses(1)
        self.analysis.is_timed = True
        start_solve(&self.analysis.root, &position)
        list_children(self.analysis)
        share_bounds(self.analysis)

    def __dealloc__(self):
        free_analyses(self.analysis, 1)

    def find_values(self):
        if not self.search.is_limited:
            with nogil:
                search_children_together(self.team, self.analysis)
        self.take(find_value)

    def find_lines(self):
        self.take(find_line)

    cdef take(self, Finder find):
        cdef bint in_rounds = self.search.is_limited
        with nogil:
            work_on_all(self.team, self.analysis, find, in_rounds)
        self.search.raise_error()

    def find_value(self, int action, u64 nodes):
        cdef Child* child = <Child*>NULL if action == NO_ACTION else self.child(action)
        with nogil:
            if child:
                work_on_child(self.team, self.analysis, child, find_value, nodes)
                share_bounds(self.analysis)
            else:
                work_on_root(self.team, self.analysis, nodes)
        self.search.raise_error()

    def charge(self, int action, u64 nodes, double seconds):
        cdef Child* child = self.child(action)
        child.nodes += nodes
        child.seconds += seconds

    cdef Child* child(self, int action) except NULL:
        cdef int legal
        for legal in self.analysis.actions[:self.analysis.action_count]:
            if legal == action:
                return child_after(self.analysis, action)
        raise ValueError(f"action {action} is illegal")

    def values(self):
        cdef const Child* child
        cdef int index
        found = {}
        for index in range(self.analysis.child_count):
            child = self.analysis.children + index
            found[child.action] = None if lacks_value(&child.known) else -child.known.lowest
        return found

    def bounds(self):
        return self.analysis.root.lowest, self.analysis.root.highest

    def facts(self):
        cdef const Child* child
        cdef int action
        found = []
        for action in self.analysis.actions[:self.analysis.action_count]:
            child, line = child_after(self.analysis, action), self.line_from(action)
            distance = len(line) if child.known.line_length == child.known.distance else None
            facts = [-child.known.highest, -child.known.lowest, distance, line, 0, 0.0]
            if action == child.action:  # symmetric moves cost nothing more
                facts[4:] = child.nodes, child.seconds
            found.append((child.action, tuple(facts)))
        return found

    cdef list line_from(self, int action):
        """Return the principal variation that starts with this action.

        If a symmetric move was solved in its place, that move's line is mapped onto this one.
        """
        cdef const SolveState* known = &child_after(self.analysis, action).known
        cdef Packed own = packed_after(&self.analysis.root.position, action)
        cdef Packed solved = known.position
        cdef bint is_same
        line = [action]
        for action in line_of(known):
            is_same = memcmp(&own, &solved, sizeof(Packed)) == 0
            solved = packed_after(&solved, action)
            action = action if is_same else find_action_to(&own, &solved)
            own = packed_after(&own, action)
            line.append(action)
        return line
