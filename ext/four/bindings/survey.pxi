# Training samples for FOUR's two networks.

cdef enum:
    STEPS_OF_A_NODE = 4  # a node takes about as long as this many of `Worker.steps`


def evaluation_sizes():
    """Return the evaluation's dimensions.

    They are the numbers of features and weight rows of a colour, the same for the board, and the
    widths of the layers.
    """
    return (
        COLOUR_FEATURES, COLOUR_ROW_COUNT, BOARD_FEATURES, BOARD_ROW_COUNT,
        SUM_WIDTH, FIRST_LAYER, SECOND_LAYER,
    )


def features(bytes packed not None):
    """Return the evaluation's active features for a position, as 16-bit indices of weight rows."""
    cdef Record record = searchable(packed)
    cdef Board board = board_of(&record)
    cdef Description description
    describe(&description, &board)
    return (<const char*>&description)[:sizeof(description)]


def judge_moves(bytes packed not None):
    """Return four 32-bit numbers for each legal action: itself, and its child's Evaluation."""
    cdef Record record = unpack(packed)
    cdef Board board = board_of(&record), child
    cdef int placements[MOST_LEGAL_MOVES]
    cdef int index, count = list_placements(&board, placements)
    cdef bytearray table = bytearray(count * (sizeof(int) + sizeof(Evaluation)))
    cdef int* numbers = <int*><char*>table
    for index in range(count):
        child = board_after(&board, placements[index])
        numbers[4 * index] = action_of(&board, placements[index])
        (<Evaluation*>&numbers[4 * index + 1])[0] = evaluate(&child)
    return table


def sample_proof(search, bytes packed not None, int most):
    """Solve a position. Return whether the mover wins, and at most `most` Subproofs.

    The answer is None if the limit ends the search.
    """
    cdef Team* team = team_of(search)
    cdef bytearray samples = bytearray(most * sizeof(Subproof))
    cdef Subproofs found = Subproofs(<Subproof*><char*>samples, 0, most, 0)
    cdef Question question = Question(searchable(packed), LONGEST_GAME + 1, &found)
    cdef int answer = NO, action
    if not standing_of(&question.record).is_over:
        with nogil:
            answer = team.run(team, search_task, &question, &action)
    search.raise_error()
    return None if answer == UNKNOWN else answer == YES, samples[:found.count * sizeof(Subproof)]


def survey(search, bytes packed not None, experiment):
    """Solve some of a position's useful moves one by one, as samples for the move network.

    `experiment.choose(ranks)` yields their indices. Each result goes to `experiment.note(action,
    shape, rows, wins, work)`, where `rows` are the move's features as 16-bit numbers. A position
    with a quick win, or with wide sets, gives no samples.
    """
    cdef Record record = searchable(packed)
    cdef Worker* worker = team_of(search).workers
    cdef Scratch* scratch = prepare_scratch(worker, &record)
    if not scratch:
        raise MemoryError
    if width_for(scratch.listing.most) == WIDE:
        return
    cdef Position[Medium] position, after
    cdef Refutations[Medium] refuted
    cdef Grounds[Medium] grounds
    cdef int* moves = scratch.moves[LONGEST_GAME + 1]
    cdef int move, count, answer
    cdef RowList features
    cdef ProofNode node
    cdef ProofTask task
    number_spots(&position, &scratch.medium, &scratch.listing, &record, &scratch.coverage, NULL)
    scratch.layouts[LONGEST_GAME + 1] = root_layout(&scratch.medium, &scratch.listing, &record)
    reduce_position(&position)
    if quick_proof(worker, position, QUICK_PLIES, &grounds) != NO_MOVE:
        return
    count, useful, ranks = list_useful_moves(&refuted, position, moves), [], []
    for move in moves[:count]:
        useful.append(move)
        ranks.append(output(hidden_layer(worker, position, move), RANK, move))
    for index in experiment.choose(ranks):
        move = useful[index]
        worker.halted, worker.nodes, worker.steps, worker.nodes_reported = False, 0, 0, 0
        worker.team.finished, worker.next_poll = False, 0
        node = node_from_network(worker, position, move, LONGEST_GAME + 1)
        play(&after, position, move)
        reduce_position(&after)
        prepare_proof_cache(worker)
        task = ProofTask(&node, LONGEST_GAME, INFINITY, INFINITY)
        answer = explore(worker, after, on_grid(position, move), task, &grounds)
        free_replies(worker, &node)
        search.raise_error()
        features.count = 0
        find_features(&features, position, move)
        experiment.note(
            action_of_move(&scratch.listing, move), shape_of(move >> 2),
            (<char*>features.rows)[:2 * features.count],
            None if answer == UNKNOWN else answer == NO,
            STEPS_OF_A_NODE * worker.nodes + worker.steps,
        )
