# Samples for the fitting of Quarto's weights.

cdef bytes quarto_features(const Board[Lines]& board, int hand, Bytes32 gifts, int cell, int piece):
    """A score is linear in the weights, so a feature is the score when its weight alone is 1."""
    cdef Board[Lines] after = place(board, cell, hand)
    cdef Dangers dangers = dangers_of(after)
    cdef Bytes32 replies = safe_gifts(dangers, after.pool, piece)
    cdef Weights unit
    cdef char features[256]
    cdef size_t index
    for index in range(sizeof(Weights)):
        memset(&unit, 0, sizeof(Weights))
        (<char*>&unit)[index] = 1
        features[index] = (
            cell_scores(&unit, board, hand, gifts)[cell]
            + gift_score(&unit, after, dangers.vacant, piece, replies)
        )
    return features[:sizeof(Weights)]


cdef list survey_quarto(
    Worker* worker, const QuartoQuestion* question, const Geometry[Lines]* shape, int most
):
    cdef Board[Lines] board = board_of(&question.position, shape)
    cdef int hand = question.position.hand, move, cell, piece, answer
    cdef Bytes32 gifts = safe_gifts(dangers_of(board), board.pool, hand)
    cdef int moves[240]
    cdef int count = list_upper_moves(
        weights_for(board, question.plies), board, hand, gifts, cells_with_gifts(gifts), moves
    )
    samples = []
    while count and len(samples) < most:
        move = take_least(moves, &count)
        cell, piece, before = move >> 4 & 15, move & 15, worker.nodes
        answer = quarto_succeeds(
            worker, place(board, cell, hand), with_piece(pieces_of(&question.position), cell, hand),
            piece, question.plies - 1,
        )
        features = quarto_features(board, hand, gifts, cell, piece)
        action = MOVES_PER_CELL * cell + piece
        samples.append((action, answer == NO, worker.nodes - before, features))
    return samples


def quarto_survey(Table table not None, tuple packed not None, int plies, int most):
    """Solve the first safe moves one by one: (move, whether it succeeds, nodes, features)."""
    cdef QuartoQuestion question = quarto_question(unpack_quarto(packed), plies)
    cdef Search search = Search(table, 1)
    if question.plies < 2 or winning_cells(&question.position):
        return []
    if question.position.squares:
        samples = survey_quarto(search.team.workers, &question, &SQUARES, most)
    else:
        samples = survey_quarto(search.team.workers, &question, &PLAIN, most)
    search.raise_error()
    return samples
