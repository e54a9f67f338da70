# Limits, interrupts and threads, as a game's search sees them. search.pyx runs them.
#
# Every worker runs the same search from the root, and shows the others its path. It leaves a move
# for later if another worker is already below it, and it abandons a position as soon as the table
# says that another has settled it. A halted search unwinds without storing anything.

from cpython.pycapsule cimport PyCapsule_GetPointer

from core.checking cimport IS_CHECKING, require, scramble
from core.system cimport (
    Thread,
    allocate_aligned,
    free_aligned,
    load_shared,
    map_pages,
    now,
    store_shared,
)
from core.table cimport EFFORT_AND_ANSWER, Entries, Key, probe, probe_hashed, store, store_hashed
from simd.vectors cimport u64


cdef enum:
    LONGEST_GAME = 32  # moves; each game asserts that it is no longer
    NO_ACTION = -1
    PLIES_TO_WIN = 99  # no game is as long as these
    PLIES_TO_DRAW = 98
    FIRST_ROUND_NODES = 2000  # for each move of an analysis under a limit
    NODES_BETWEEN_POLLS = 1000
    COUNT_POLL_NODES = 20000

cdef extern from *:
    const u64 ALL_NODES "(1ULL << 63)"

ctypedef int (*Task)(Worker*) noexcept nogil

cdef struct Query:  # one of several questions that are searched together
    const void* position
    int plies
    int answer
    int action

cdef struct Queries:
    Query* first
    int count

cdef struct Team:
    Entries* table
    Worker* workers
    int size
    int running
    Task task
    const void* question
    u64 finished   # shared: the task is answered
    u64 stopped    # shared: the allowance is used up, or the search is cancelled
    u64 cancelled  # shared: for good, by a limit's `stop` or an error
    u64 nodes      # shared
    u64 out_of_memory  # shared
    bint uses_book
    u64 most_nodes       # the limit
    double most_seconds
    double started
    u64 node_limit       # the allowance: the part of the limit that the step in hand may use
    double deadline
    u64 spare_memory   # each worker may hold four times so many bytes beside the table
    double help_at
    double report_at
    void* search
    void (*poll)(Worker*) noexcept nogil
    int (*run)(Team*, Task, const void* question, int* action) noexcept nogil  # UNKNOWN at a limit

cdef struct Worker:
    Team* team
    Entries* table
    u64 nodes
    u64 steps         # smaller units of work, which only the fitting of weights reads
    u64 next_poll
    u64 nodes_reported
    u64 stores
    bint halted
    int resume_depth  # while halted: the depth of a position that another has settled, or -1,
    int resume_answer  # and that position's answer
    int depth
    int answer        # to the task, once the worker has ended
    int action        # at the root: the one in hand, and in the end the one that succeeded
    void* scratch     # see `reserve_scratch`
    u64 scratch_size
    void* cache       # see `reserve_cache`
    u64 cache_size
    Thread thread
    Key path[LONGEST_GAME + 1]  # hashed; below the root, whose answer is no use without its move


cdef inline double elapsed(const Team* team) noexcept nogil:
    return now() - team.started


cdef inline void allow(Team* team, u64 nodes, double share) noexcept nogil:
    """Let what comes next take so many nodes at most, and that share of what the limit has left."""
    cdef u64 left = team.most_nodes - min(team.nodes, team.most_nodes)
    cdef double seconds = team.most_seconds
    if share < 1:
        left, seconds = <u64>(share * left), share * seconds + (1 - share) * elapsed(team)
    team.node_limit, team.deadline = team.nodes + min(nodes, left), team.started + seconds
    team.stopped, team.workers.next_poll = team.cancelled, 0


cdef inline void start_limit(Team* team) noexcept nogil:
    """Count nodes and seconds from zero."""
    team.nodes, team.started, team.workers.action = 0, now(), NO_ACTION
    team.workers.nodes_reported = team.workers.nodes
    allow(team, ALL_NODES, 1)


cdef inline bint is_stopped(const Team* team) noexcept nogil:
    return load_shared(&team.stopped)


cdef inline bint is_spent(const Team* team) noexcept nogil:
    """Whether the allowance is used up, even if no search has noticed that yet."""
    return is_stopped(team) or team.nodes >= team.node_limit or now() >= team.deadline


cdef inline void cancel(Team* team) noexcept nogil:
    store_shared(&team.cancelled, True)
    store_shared(&team.stopped, True)


cdef inline void remember(Worker* worker, Key key, bint answer, u64 nodes) noexcept nogil:
    if IS_CHECKING:
        require(key.check and not key.check & EFFORT_AND_ANSWER, "a key leaves room for its answer")
        require(probe(worker.table, key) != (not answer), "the table holds no opposite answer")
    worker.stores += 1
    store(worker.table, key, answer, nodes)


cdef inline void remember_hashed(Worker* worker, Key key, bint answer, u64 nodes) noexcept nogil:
    require(probe_hashed(worker.table, key) != (not answer), "the table holds no opposite answer")
    worker.stores += 2
    store_hashed(worker.table, key, answer, nodes)


cdef inline void enter(Worker* worker, Key key) noexcept nogil:
    require(worker.depth <= LONGEST_GAME, "a path is no longer than a game")
    worker.path[worker.depth].slot = key.slot
    store_shared(&worker.path[worker.depth].check, key.check)
    worker.depth += 1


cdef inline int leave(Worker* worker, int answer) noexcept nogil:
    """Step back from a position. Returns its answer, which may now be another worker's."""
    worker.depth -= 1
    store_shared(&worker.path[worker.depth].check, 0)
    if worker.halted and worker.resume_depth == worker.depth:
        worker.halted = False
        return worker.resume_answer
    return answer


cdef inline int workers_at(const Worker* worker, Key child) noexcept nogil:
    """How many others are at or below this child of the worker's position."""
    cdef int index, count = 0
    for index in range(worker.team.size):
        count += load_shared(&worker.team.workers[index].path[worker.depth].check) == child.check
    return count


cdef inline bint shares_position(const Worker* worker) noexcept nogil:
    """Whether another worker is at or below the worker's own position."""
    cdef int index, count = 0, level = worker.depth - 1
    if level < 0:
        return worker.team.size > 1
    for index in range(worker.team.size):
        count += (
            load_shared(&worker.team.workers[index].path[level].check) == worker.path[level].check
        )
    return count > 1


cdef inline bint must_halt(Worker* worker, int nodes_between_polls) noexcept nogil:
    if worker.nodes >= worker.next_poll and not worker.halted:
        worker.next_poll = worker.nodes + nodes_between_polls
        worker.team.poll(worker)
    return worker.halted


cdef inline void run_out_of_memory(Worker* worker) noexcept nogil:
    store_shared(&worker.team.out_of_memory, True)
    cancel(worker.team)
    worker.halted, worker.resume_depth = True, -1


cdef inline void* reserve_scratch(Worker* worker, u64 size) noexcept nogil:
    """Its content is undefined, so nothing in it lasts to the next call. NULL halts the search."""
    if worker.scratch_size < size:
        free_aligned(worker.scratch)
        worker.scratch = allocate_aligned(size)
        worker.scratch_size = size if worker.scratch else 0
        if not worker.scratch:
            run_out_of_memory(worker)
    if IS_CHECKING and worker.scratch:
        scramble(worker.scratch, size)
    return worker.scratch


cdef inline void* reserve_cache(Worker* worker, u64 size) noexcept nogil:
    """It starts as zeros, keeps its content, and never changes its size. NULL halts the search."""
    if not worker.cache:
        worker.cache, worker.cache_size = map_pages(size), size
        if not worker.cache:
            run_out_of_memory(worker)
    return worker.cache


cdef inline Team* team_of(search) except NULL:
    """The team of a `Search`, which the caller must keep alive."""
    return <Team*>PyCapsule_GetPointer(search.handle, "Team")
