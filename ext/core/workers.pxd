# Limits, interrupts and threads, as a game's search sees them. search.pyx runs them.
#
# The parallel search is in the style of ABDADA. Every worker runs the same search from the root,
# and publishes its path. It defers a move if another worker is already below it, and abandons a
# position as soon as the table has another worker's answer for it. A halted search unwinds without
# storing anything.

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
    LONGEST_GAME = 32         # moves; each game asserts that it is no longer
    NO_ACTION = -1
    PLIES_TO_WIN = 99         # horizons beyond any game: the odd one asks for a win at all,
    PLIES_TO_DRAW = 98        # and the even one for at least a draw
    FIRST_ROUND_NODES = 2000  # for each move of an analysis under a limit
    NODES_BETWEEN_POLLS = 1000
    COUNT_POLL_NODES = 20000  # the nodes between polls in perft

cdef extern from *:
    const u64 ALL_NODES "(1ULL << 63)"

ctypedef int (*Task)(Worker*) noexcept nogil

cdef struct Query:  # one of several questions that are searched together
    const void* position
    int plies   # the horizon
    int answer  # YES, NO or UNKNOWN
    int action  # it proves a YES

cdef struct Queries:
    Query* first
    int count

cdef struct Team:  # the workers of one Search, with their task and their limit
    Entries* table
    Worker* workers       # the first runs on the calling thread
    int size              # the number of workers
    int running           # how many have started on this task
    Task task             # what each worker runs
    const void* question  # the task's argument
    u64 finished          # shared: the task is answered
    u64 stopped           # shared: the allowance is used up, or the search is cancelled
    u64 cancelled         # shared: stopped until the next `begin`, by a limit's `stop` or an error
    u64 nodes             # shared: those reported since the limit started
    u64 out_of_memory     # shared
    bint uses_book
    u64 most_nodes        # the caller's limit, in nodes and in seconds
    double most_seconds
    double started        # when the limit started
    u64 node_limit        # the allowance: the part of the limit that the current step may use
    double deadline       # the allowance's end in time
    u64 spare_memory      # each worker may allocate four times this many bytes beside the table
    double help_at        # when to start the helper threads
    double report_at      # when next to call back into Python
    void* search          # the Python object that owns the team
    void (*poll)(Worker*) noexcept nogil
    int (*run)(Team*, Task, const void* question, int* action) noexcept nogil  # UNKNOWN at a limit

cdef struct Worker:  # the state of one thread
    Team* team
    Entries* table
    u64 nodes
    u64 steps           # smaller units of work, which only the fitting of weights reads
    u64 next_poll       # the node count at which to check the limits again
    u64 nodes_reported  # the part of `nodes` that is counted in `team.nodes`
    u64 stores          # table entries written since the last report
    bint halted         # the search must unwind
    int resume_depth    # while halted: the depth at which another worker has the answer, or -1
    int resume_answer   # that answer
    int depth           # the length of `path`
    int answer          # the task's result, once the worker has ended
    int action          # the root move being searched, and in the end the one that succeeded
    void* scratch       # see `reserve_scratch`
    u64 scratch_size
    void* cache         # see `reserve_cache`
    u64 cache_size
    Thread thread
    # The hashed keys of the positions being searched. The root is left out, since its answer is of
    # no use without its move.
    Key path[LONGEST_GAME + 1]


cdef inline double elapsed(const Team* team) noexcept nogil:
    return now() - team.started


cdef inline void allow(Team* team, u64 nodes, double share) noexcept nogil:
    """Set the allowance: at most `nodes`, and at most `share` of what is left of the limit."""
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
    """Push a position onto the path that the other workers see."""
    require(worker.depth <= LONGEST_GAME, "a path is no longer than a game")
    worker.path[worker.depth].slot = key.slot
    store_shared(&worker.path[worker.depth].check, key.check)
    worker.depth += 1


cdef inline int leave(Worker* worker, int answer) noexcept nogil:
    """Pop a position from the path, and return its answer.

    If the worker halted because another had answered this position, it resumes with that answer.
    """
    worker.depth -= 1
    store_shared(&worker.path[worker.depth].check, 0)
    if worker.halted and worker.resume_depth == worker.depth:
        worker.halted = False
        return worker.resume_answer
    return answer


cdef inline int workers_at(const Worker* worker, Key child) noexcept nogil:
    """Count the other workers that are at or below this child of the worker's position."""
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
    """Poll if it is due, and return whether the search must unwind."""
    if worker.nodes >= worker.next_poll and not worker.halted:
        worker.next_poll = worker.nodes + nodes_between_polls
        worker.team.poll(worker)
    return worker.halted


cdef inline void run_out_of_memory(Worker* worker) noexcept nogil:
    store_shared(&worker.team.out_of_memory, True)
    cancel(worker.team)
    worker.halted, worker.resume_depth = True, -1


cdef inline void* reserve_scratch(Worker* worker, u64 size) noexcept nogil:
    """Return the worker's scratch memory, whose content is undefined after each call.

    If there is no memory, it halts the search and returns NULL.
    """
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
    """Return the worker's cache, which starts as zeros, keeps its content and never changes size.

    If there is no memory, it halts the search and returns NULL.
    """
    if not worker.cache:
        worker.cache, worker.cache_size = map_pages(size), size
        if not worker.cache:
            run_out_of_memory(worker)
    return worker.cache


cdef inline Team* team_of(search) except NULL:
    """The team of a `Search`, which the caller must keep alive."""
    return <Team*>PyCapsule_GetPointer(search.handle, "Team")
