# Counting move sequences. Each game supplies the walk of its tree, as a task.
#
# A count cannot wrap: each node adds less than 2¹², and the count ends in an error at 2⁵¹ nodes.

from libc.math cimport INFINITY

from core.workers cimport LONGEST_GAME, Task, Team, team_of
from simd.vectors cimport u64


cdef enum:
    COUNT_POLL_NODES = 20000

cdef struct Count:
    const void* position
    int depth
    u64* total


cdef inline run_count(search, Task task, const void* position, int depth):
    """The count, or None if the search was stopped. The search must have one thread."""
    cdef Team* team = team_of(search)
    if not 1 <= depth <= LONGEST_GAME or team.size > 1:
        raise ValueError(f"a count needs one thread, and a depth from 1 to {LONGEST_GAME}")
    cdef u64 total = 0
    cdef Count count = Count(position, depth, &total)
    team.begin(team, INFINITY, 1ULL << 51)
    if team.run(team, task, &count)[0] is not None:
        return total
    if team.nodes >= team.node_limit:
        raise OverflowError("the count is too large for 64 bits")
