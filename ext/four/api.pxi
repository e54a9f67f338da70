# FOUR's kernels as Python sees them. A position is the bytes of a Record, checked on its way in.

cdef Record unpack(bytes packed) except *:
    cdef Record record
    if len(packed) == sizeof(Record):
        memcpy(&record, <const char*>packed, sizeof(Record))
        if is_valid(&record):
            return record
    raise ValueError("not a FOUR position")


cdef bytes pack(Record record):
    return (<const char*>&record)[:sizeof(Record)]


def forms():
    return tuple([FORMS[number] for number in range(FORM_COUNT)])


def actions(bytes packed not None):
    cdef Record record = unpack(packed)
    cdef Board board = board_of(&record)
    cdef int placements[MOST_LEGAL_MOVES]
    cdef int count = list_placements(&board, placements)
    return [action_of(&board, placement) for placement in placements[:count]]


def after(bytes packed not None, int action):
    """The position after an action, or None if it is illegal."""
    cdef Record record = unpack(packed)
    cdef Board board = board_of(&record)
    cdef int placements[MOST_LEGAL_MOVES]
    for index in range(list_placements(&board, placements)):
        if action_of(&board, placements[index]) == action:
            return pack(record_after(&record, action))
    return None


def canonical(bytes packed not None):
    cdef Record record = unpack(packed)
    return pack(least_record(&record))


def action_to(bytes packed not None, bytes target not None):
    """An action that leads to the target, up to symmetry, or None."""
    cdef Record record = unpack(packed), child
    goal = canonical(target)
    for action in actions(packed):
        child = record_after(&record, action)
        if pack(least_record(&child)) == goal:
            return action
    return None


def perft(search, bytes packed not None, int depth):
    cdef Record record = unpack(packed)
    cdef Board board = board_of(&record)
    return run_count(search, count_task, &board, depth)


cdef Question question_of(bytes packed, int plies) except *:
    cdef Question question
    question.record, question.plies = unpack(packed), min(plies, LONGEST_GAME + 1)
    if question.record.last == NO_LAST or plies < 1:
        raise ValueError("the search needs a piece on the board, and a move to look at")
    return question


def ask(search, bytes packed not None, int plies):
    """Can the mover win (odd `plies`) or survive (even)? Returns the answer and an action."""
    cdef Question question = question_of(packed, plies)
    cdef Team* team = team_of(search)
    return team.run(team, search_task, &question)


def leads(search):
    """For the last root's useful moves: (action, the opponent's answer, work for yes, for no)."""
    cdef Scratch* scratch = scratch_of(team_of(search).workers)
    cdef Lead lead
    found = []
    if team_of(search).workers.scratch_size >= sizeof(Scratch):
        for lead in scratch.leads[:scratch.lead_count]:
            answer = None if lead.answer == UNKNOWN else lead.answer == YES
            found.append((lead.action, answer, lead.to_succeed, lead.to_fail))
    return found


def set_weights(bytes weights not None):
    if len(weights) != sizeof(NETWORK) // 2:
        raise ValueError(f"FOUR's weights take {sizeof(NETWORK) // 2} bytes")
    cdef const signed char* values = weights
    for index in range(len(weights)):
        (<short*>NETWORK)[index] = values[index]


def set_evaluation(bytes weights not None):
    """Little-endian 16-bit numbers, in the order of `Weights`."""
    cdef const u8* pairs = weights
    cdef int index, weight
    if len(weights) != sizeof(Weights):
        raise ValueError(f"FOUR's evaluation takes {sizeof(Weights)} bytes")
    for index in range(sizeof(Weights) // 2):
        weight = <short>(pairs[2 * index] | pairs[2 * index + 1] << 8)
        (<short*>&EVALUATION)[index] = min(max(weight, -HEAVIEST), <int>HEAVIEST)


def nodes_to_prove(bytes packed not None):
    """As the evaluation expects them."""
    cdef Record record = unpack(packed)
    cdef Board board = board_of(&record)
    return exp(likely_cost(judge(&board)) / <double>UNIT) if board.width else INFINITY
