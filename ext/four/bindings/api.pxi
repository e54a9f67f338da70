# The functions for Python that only FOUR has.

def forms():
    return tuple([FORMS[number] for number in range(FORM_COUNT)])


cdef Record searchable(bytes packed) except *:
    cdef Record record = unpack(packed)
    if not is_searchable(&record):
        raise ValueError("the search needs a piece on the board")
    return record


def leads(search, bytes packed not None):
    cdef Team* team = team_of(search)
    cdef Scratch* scratch = scratch_of(team.workers)
    cdef Lead lead
    found = []
    if team.task == search_task and scratch != NULL and pack(scratch.leads_root) == packed:
        for lead in scratch.leads[:scratch.lead_count]:
            answer = None if lead.answer == UNKNOWN else lead.answer == YES
            found.append((lead.action, answer, lead.proof_number, lead.disproof_number))
    return found


def set_weights(bytes weights not None):
    if len(weights) != sizeof(NETWORK) // 2:
        raise ValueError(f"FOUR's weights take {sizeof(NETWORK) // 2} bytes")
    cdef const signed char* values = weights
    for index in range(len(weights)):
        (<short*>NETWORK)[index] = values[index]


def set_evaluation(bytes weights not None):
    """Load the evaluation from little-endian 16-bit numbers, in the order of `EvalWeights`."""
    cdef const u8* pairs = weights
    cdef int index, weight
    if len(weights) != sizeof(EvalWeights):
        raise ValueError(f"FOUR's evaluation takes {sizeof(EvalWeights)} bytes")
    for index in range(sizeof(EvalWeights) // 2):
        weight = <short>(pairs[2 * index] | pairs[2 * index + 1] << 8)
        (<short*>&EVAL_WEIGHTS)[index] = min(max(weight, -HEAVIEST), <int>HEAVIEST)


def nodes_to_prove(bytes packed not None):
    """Return the evaluation's estimate of the nodes that a proof of this position takes."""
    cdef Record record = unpack(packed)
    cdef Board board = board_of(&record)
    return exp(likely_cost(evaluate(&board)) / <double>UNIT) if board.width else INFINITY
