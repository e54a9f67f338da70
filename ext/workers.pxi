# Limits, interrupts and threads, for both games.
#
# Every worker runs the same search from the root, and shows the others its path. It leaves a move
# for later if another worker is already below it, and it abandons a position as soon as the table
# says that another has settled it. A halted search unwinds without storing anything.

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdlib cimport calloc, free

cdef enum:
    LONGEST_GAME = 32
    MOST_THREADS = 1024
    NO_MOVE = -1

cdef double SECONDS_ALONE = 0.0005  # a shorter search does not repay the start of a thread
cdef double SECONDS_BETWEEN_REPORTS = 0.05

ctypedef int (*Task)(Worker*) noexcept nogil

cdef struct Team:
    Entries* table
    Worker* workers
    int size
    int running
    Task task
    const void* question
    u64 finished   # shared: the task is answered
    u64 stopped    # shared: a limit struck, or Python raised
    u64 nodes      # shared
    u64 out_of_memory  # shared
    u64 node_limit
    u64 spare_memory   # the bytes that each worker may hold beside the table
    double deadline
    double help_at
    double report_at
    void* search

cdef struct Worker:
    Team* team
    Entries* table
    u64 nodes
    u64 steps         # smaller units of work, which only the fitting of weights reads
    u64 next_poll
    u64 nodes_reported
    u64 stores
    bint halted
    int resume_depth  # while halted: the depth of a position that another has settled, or -1
    int depth
    int answer
    int move          # at the root: the move in hand, and in the end the move that succeeded
    void* scratch     # memory that a game's search keeps for this worker
    pthread_t thread
    Key path[LONGEST_GAME + 1]  # below the root, whose answer is no use without its move


cdef inline void remember(Worker* worker, Key key, bint answer, u64 nodes) noexcept nogil:
    worker.stores += 1
    store(worker.table, key, answer, nodes)


cdef inline void enter(Worker* worker, Key key) noexcept nogil:
    worker.path[worker.depth].slot = key.slot
    store_shared(&worker.path[worker.depth].check, key.check)
    worker.depth += 1


cdef inline int leave(Worker* worker, int answer) noexcept nogil:
    """Step back from a position. Returns its answer, which may now be another worker's."""
    worker.depth -= 1
    store_shared(&worker.path[worker.depth].check, 0)
    if worker.halted and worker.resume_depth == worker.depth:
        worker.halted = False
        return worker.answer
    return answer


cdef inline int workers_at(const Worker* worker, Key child) noexcept nogil:
    """How many others are at or below this child of the worker's position."""
    cdef int index, count = 0
    for index in range(worker.team.size):
        count += load_shared(&worker.team.workers[index].path[worker.depth].check) == child.check
    return count


cdef inline bint has_company(const Worker* worker) noexcept nogil:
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
        poll(worker)
    return worker.halted


cdef void run_out_of_memory(Worker* worker) noexcept nogil:
    store_shared(&worker.team.out_of_memory, True)
    store_shared(&worker.team.stopped, True)
    worker.halted, worker.resume_depth = True, -1


cdef u64 report_work(Worker* worker) noexcept nogil:
    cdef u64 total = add_shared(&worker.team.nodes, worker.nodes - worker.nodes_reported)
    count_stores(worker.table, worker.stores)
    worker.nodes_reported, worker.stores = worker.nodes, 0
    return total


cdef void poll(Worker* worker) noexcept nogil:
    cdef Team* team = worker.team
    cdef int depth
    if report_work(worker) >= team.node_limit:
        store_shared(&team.stopped, True)
    if worker == team.workers:
        watch_clock(team)
    if load_shared(&team.stopped) or load_shared(&team.finished):
        worker.halted, worker.resume_depth = True, -1
    elif team.size > 1:
        for depth in range(worker.depth):
            worker.answer = probe(worker.table, worker.path[depth])
            if worker.answer != UNKNOWN:
                worker.halted, worker.resume_depth = True, depth
                break


cdef void watch_clock(Team* team) noexcept nogil:
    """The duties of the thread that called the search."""
    cdef double time = now()
    cdef Worker* helper
    if time >= team.deadline:
        store_shared(&team.stopped, True)
        return
    if time >= team.help_at:
        team.help_at = INFINITY
        while team.running < team.size:
            helper = &team.workers[team.running]
            if not start_thread(&helper.thread, work, helper):
                break  # fewer threads give the same answer
            team.running += 1
    if time >= team.report_at:
        with gil:
            (<Search>team.search).call_python()
        team.report_at = now() + SECONDS_BETWEEN_REPORTS


cdef void* work(void* argument) noexcept nogil:
    cdef Worker* worker = <Worker*>argument
    worker.halted, worker.depth, worker.move = False, 0, NO_MOVE
    cdef int answer = worker.team.task(worker)
    worker.answer = UNKNOWN if worker.halted else answer
    if worker.answer != UNKNOWN:
        store_shared(&worker.team.finished, True)
    report_work(worker)
    return NULL


cdef class Search:
    """Workers that answer questions under one limit. One Python thread may use it at a time."""

    cdef Team team
    cdef Table table
    cdef object on_report
    cdef object error

    def __cinit__(self, Table table not None, int threads):
        cdef int index
        self.table = table
        self.team.table = &table.entries
        self.team.search = <void*>self
        self.team.workers = <Worker*>calloc(min(max(threads, 1), MOST_THREADS), sizeof(Worker))
        if not self.team.workers:
            raise MemoryError("cannot allocate the search's workers")
        self.team.size = min(max(threads, 1), MOST_THREADS)
        self.team.spare_memory = max(4 * table.entries.buckets // self.team.size, <u64>1 << 20)
        for index in range(self.team.size):
            self.team.workers[index].team = &self.team
            self.team.workers[index].table = &table.entries
        self.team.help_at = INFINITY
        self.begin(INFINITY, ~0ULL, None)

    def __dealloc__(self):
        cdef int index
        for index in range(self.team.size):
            free(self.team.workers[index].scratch)
        free(self.team.workers)

    cpdef begin(self, double seconds, u64 nodes, on_report):
        """Start a new limit, and count nodes from zero."""
        cdef double time = now()
        self.team.deadline = time + seconds
        self.team.report_at = time + SECONDS_BETWEEN_REPORTS
        self.team.nodes, self.team.node_limit, self.team.stopped = 0, nodes, False
        self.team.workers.next_poll = 0
        self.on_report = on_report

    @property
    def nodes(self):
        return load_shared(&self.team.nodes)

    @property
    def move(self):
        """The root's most promising move so far."""
        return self.team.workers.move

    cdef void call_python(self) noexcept:
        try:
            PyErr_CheckSignals()
            if self.on_report is not None:
                self.on_report()
        except BaseException as error:
            self.error = error
            store_shared(&self.team.stopped, True)

    cdef raise_error(self):
        if self.error is not None:
            error, self.error = self.error, None
            raise error
        if self.team.out_of_memory:
            self.team.out_of_memory = False
            raise MemoryError("the search ran out of memory")

    cdef tuple run(self, Task task, const void* question):
        """Returns the answer (None if a limit struck) and the root's move."""
        cdef Team* team = &self.team
        cdef Worker* first = team.workers
        cdef int index
        team.task, team.question, team.finished, team.running = task, question, False, 1
        team.help_at = now() + SECONDS_ALONE if team.size > 1 else INFINITY
        with nogil:
            work(team.workers)
            for index in range(1, team.running):
                pthread_join(team.workers[index].thread, NULL)
                if first.answer == UNKNOWN and team.workers[index].answer != UNKNOWN:
                    first = &team.workers[index]
        self.raise_error()
        return None if first.answer == UNKNOWN else first.answer == YES, first.move
