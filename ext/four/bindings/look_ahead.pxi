# Python's interface to the look-ahead of search/look_ahead.pxi.

cdef class LookAhead:
    """Estimates for some legal actions of a position, which improve as its tree grows."""

    cdef LookAheadTree tree
    cdef dict indices  # maps each action to the index of its node

    def __cinit__(self, bytes packed not None, list chosen not None, bint wants_every_move):
        cdef LookAheadTree* tree = &self.tree
        if not chosen or not set(chosen) <= set(actions(packed)):
            raise ValueError("a look-ahead needs some legal actions")
        self.indices = {action: index for index, action in enumerate(dict.fromkeys(chosen), 1)}
        tree.record, tree.wants_every_move = unpack(packed), wants_every_move
        tree.count = tree.capacity = 1 + len(self.indices)
        tree.error_sum, tree.error_count = UNIT // 4, 1
        tree.nodes = <LookAheadNode*>malloc(tree.capacity * sizeof(LookAheadNode))
        if not tree.nodes:
            raise MemoryError("cannot allocate a look-ahead")
        cdef Board board = board_of(&tree.record)
        for action, index in self.indices.items():
            tree.nodes[index] = evaluated_move(&board, action - action_of(&board, 0))
        tree.nodes[0] = LookAheadNode(0, 0, 0, 0, tree.count - 1, 1, 1)
        back_up(tree, tree.nodes)

    def __dealloc__(self):
        free(self.tree.nodes)

    def grow(self, search):
        """Grow the tree until the search's limit, or until it can grow no further."""
        cdef Team* team = team_of(search)
        cdef int action
        with nogil:
            if not is_stopped(team):
                team.run(team, look_ahead_task, &self.tree, &action)
        search.raise_error()

    def settle(self, action, bint wins):
        """Record that the exact search has proven an action to win or to lose."""
        if action in self.indices:
            self.tree.nodes[self.indices[action]].odds = CERTAIN if wins else -CERTAIN
            back_up(&self.tree, self.tree.nodes)

    def estimates(self):
        """Return each action's expected value for its player, strictly between -1 and 1."""
        cdef LookAheadNode node
        found = {}
        for action, index in self.indices.items():
            node = self.tree.nodes[index]
            # Among moves that are certain to lose, prefer the one that looked best at first.
            found[action] = estimate_of(node.odds + node.first_odds // 8 * is_settled(&node))
        return found
