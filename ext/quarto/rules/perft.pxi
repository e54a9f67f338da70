# Counting Quarto's move sequences.

cdef u128 count_from(Worker* worker, const Quarto* position, int depth) noexcept nogil:
    cdef int listed[ACTION_COUNT]
    cdef Quarto child
    cdef u128 total = 0
    cdef int action, count = list_actions(position, listed)
    worker.nodes += count
    if depth == 1 or must_halt(worker, COUNT_POLL_NODES):
        return count
    for action in listed[:count]:
        child = play(position, action)
        total += count_actions(&child) if depth == 2 else count_from(worker, &child, depth - 1)
        if worker.halted:
            break
    return total
