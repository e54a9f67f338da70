# Counting move sequences, for both games.
#
# A count cannot wrap: each node adds less than 2¹², and the count ends in an error at 2⁵¹ nodes.

ctypedef fused Position:
    Quarto
    Four

cdef struct Count:
    const void* position
    int depth
    u64* total


cdef u64 count_sequences(Worker* worker, const Position* position, int depth) noexcept nogil:
    cdef int moves[MOST_MOVES]
    cdef Position after
    cdef u64 total = 0
    cdef int index, count
    if Position is Quarto:
        count = quarto_list_moves(position, moves)
    else:
        count = four_list_moves(position, moves)
    worker.nodes += count
    if depth == 1 or must_halt(worker, 20000):
        return count
    if Position is Four and depth == 2:
        return four_count_two_moves(<const Four*>position, moves, count)
    for index in range(count):
        if Position is Four:
            after = four_play(position, moves[index])
        else:
            after = quarto_play(position, moves[index])
            if depth == 2:
                total += quarto_count_moves(&after)
                continue
        total += count_sequences(worker, &after, depth - 1)
        if worker.halted:
            break
    return total


cdef int count_quarto(Worker* worker) noexcept nogil:
    cdef const Count* count = <const Count*>worker.team.question
    count.total[0] = count_sequences(worker, <const Quarto*>count.position, count.depth)
    return YES


cdef int count_four(Worker* worker) noexcept nogil:
    cdef const Count* count = <const Count*>worker.team.question
    count.total[0] = count_sequences(worker, <const Four*>count.position, count.depth)
    return YES


cdef run_count(Task task, const void* position, int depth, on_report):
    if not 1 <= depth <= LONGEST_GAME:
        raise ValueError(f"a count needs a depth from 1 to {LONGEST_GAME}")
    cdef u64 total = 0
    cdef Count count = Count(position, depth, &total)
    cdef Search search = Search(Table(1), 1)
    search.begin(INFINITY, 1ULL << 51, on_report)
    if search.run(task, &count)[0] is None:
        raise OverflowError("the count is too large for 64 bits")
    return total
