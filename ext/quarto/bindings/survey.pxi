# Training samples for the weights that order Quarto's moves.

cdef bytes features_of(const Board[Lines]& board, int hand, Bytes32 gifts, int cell, int piece):
    """Return a move's features.

    Scores are linear, so each is the score with only its weight at 1.
    """
    cdef Board[Lines] after = place(board, cell, hand)
    cdef Dangers dangers = dangers_of(after)
    cdef Bytes32 replies = safe_gifts(dangers, after, piece)
    cdef OrderWeights unit
    cdef char features[256]
    cdef size_t index
    for index in range(sizeof(OrderWeights)):
        memset(&unit, 0, sizeof(OrderWeights))
        (<char*>&unit)[index] = 1
        features[index] = (
            cell_scores(&unit, board, hand, gifts)[cell]
            + gift_score(&unit, after, dangers.vacant, piece, replies)
        )
    return features[:sizeof(OrderWeights)]


cdef list list_features(
    Tree* tree, const Quarto* given, const Geometry[Lines]* geometry, int plies, int most
):
    cdef Quarto position = renumbered(given)
    cdef Board[Lines] board = board_of(&position, geometry)
    cdef Bytes32 gifts = safe_gifts(dangers_of(board), board, position.hand)
    cdef Node* node = new_node(tree, Origin(NULL, NULL, 0), count_bits(board.empty))
    cdef int move
    node.pieces = pieces_of(&position) & bytes16(board.kinds - 1)
    node.hand, node.plies = position.hand, plies
    rank_moves(tree, node, board)
    found = []
    for _ in range(min(node.rank_count, most)):
        move = next_move(node)
        features = features_of(board, position.hand, gifts, move >> 4, move & 15)
        found.append((real_action(given, move), features))
    return found


def survey(search, bytes packed not None, int plies, int most):
    """The first safe moves in the search's order, each as its action and its features."""
    cdef Quarto position = unpack(packed)
    cdef Question question
    cdef int action, pattern = rules_of(&position).pattern_number
    cdef Worker* worker = team_of(search).workers
    if not is_searchable(&position) or (
        pose_question(&question, &position, plies, &action) != UNKNOWN
    ):
        return []
    cdef Tree* tree = new_tree(worker, &position)
    if not tree:
        raise MemoryError
    tree.searches.top = 0
    if IS_NARROW[pattern]:
        return list_features(
            tree, &position, <const Geometry[Bytes16]*>&GEOMETRIES[pattern], question.plies, most
        )
    return list_features(tree, &position, &GEOMETRIES[pattern], question.plies, most)
