# FOUR's kernels as Python sees them. A position is the bytes of a Record, checked on its way in.

FOUR_FORMS = tuple([FORMS[number] for number in range(FORM_COUNT)])


cdef Record unpack_four(bytes packed) except *:
    cdef Record record
    cdef int index, form
    cdef bint valid = len(packed) == sizeof(Record)
    if valid:
        memcpy(&record, <const char*>packed, sizeof(Record))
        width, height = box_of(&record)
        valid = (
            max(width, height, 3) <= record.size <= LARGEST_SIZE
            and record.shapes < 16
            and (record.last < NO_LAST if width else record.last == NO_LAST)
            and (record.last == NO_LAST or record.pieces[record.last].form)
        )
        for index in range(32):
            form = record.pieces[index].form
            valid &= not form or form in FOUR_FORMS and shape_of_form(form) == index & 3
    if not valid:
        raise ValueError("not a FOUR position")
    return record


cdef bytes pack_four(Record record):
    return (<const char*>&record)[:sizeof(Record)]


def four_moves(bytes packed not None):
    cdef Record record = unpack_four(packed)
    cdef Four position = four_of(&record)
    cdef int moves[MOST_MOVES]
    return [action_of(&position, move) for move in moves[:four_list_moves(&position, moves)]]


def four_is_over(bytes packed not None):
    cdef Record record = unpack_four(packed)
    cdef Four position = four_of(&record)
    return position.width > 0 and four_count_moves(&position) == 0


def four_after(bytes packed not None, int action):
    """The position after a move, or None if the move is illegal."""
    cdef Record record = unpack_four(packed)
    cdef Four position = four_of(&record)
    cdef int moves[MOST_MOVES]
    for index in range(four_list_moves(&position, moves)):
        if action_of(&position, moves[index]) == action:
            return pack_four(record_after(&record, action))
    return None


def four_canonical(bytes packed not None):
    cdef Record record = unpack_four(packed)
    return pack_four(least_record(&record))


def four_move_to(bytes packed not None, bytes target not None):
    """A move that leads to the target, up to symmetry, or None."""
    cdef Record record = unpack_four(packed), after
    goal = four_canonical(target)
    for action in four_moves(packed):
        after = record_after(&record, action)
        if pack_four(least_record(&after)) == goal:
            return action
    return None


def four_perft(bytes packed not None, int depth, on_report):
    cdef Record record = unpack_four(packed)
    cdef Four position = four_of(&record)
    return run_count(count_four, &position, depth, on_report)


cdef FourQuestion four_question(bytes packed, int plies) except *:
    cdef FourQuestion question
    question.record, question.plies = unpack_four(packed), min(plies, LONGEST_GAME + 1)
    if question.record.last == NO_LAST or plies < 1:
        raise ValueError("the search needs a piece on the board, and a move to look at")
    return question


def four_ask(Search search not None, bytes packed not None, int plies):
    """Can the mover win (odd `plies`) or survive (even)? Returns the answer and an action."""
    cdef FourQuestion question = four_question(packed, plies)
    return search.run(four_task, &question)


def four_leads(Search search not None):
    """For the last root's useful moves: (action, the opponent's answer, work for yes, for no)."""
    cdef Scratch* scratch = scratch_of(search.team.workers)
    cdef Lead lead
    leads = []
    if scratch:
        for lead in scratch.leads[:scratch.lead_count]:
            answer = None if lead.answer == UNKNOWN else lead.answer == YES
            leads.append((lead.action, answer, lead.to_succeed, lead.to_fail))
    return leads


def set_four_weights(bytes weights not None):
    if len(weights) != sizeof(NETWORK) // 2:
        raise ValueError(f"FOUR's weights take {sizeof(NETWORK) // 2} bytes")
    cdef const signed char* values = weights
    for index in range(len(weights)):
        (<short*>NETWORK)[index] = values[index]
