# The table's memory and the threads that search it. Each game's unit supplies the search itself.
# quartofour/_kernels/search.pyi says what each method does.

from cpython.exc cimport PyErr_CheckSignals
from cpython.pycapsule cimport PyCapsule_New
from libc.math cimport INFINITY
from libc.stdlib cimport calloc, free

from core.checking cimport IS_CHECKING, require
from core.system cimport (
    add_shared,
    free_aligned,
    join_thread,
    load_shared,
    map_pages,
    now,
    start_thread,
    store_shared,
    unmap_pages,
)
from core.table cimport BUCKET_SIZE, NO, UNKNOWN, YES, Entries, probe_hashed
from core.workers cimport (
    ALL_NODES,
    FIRST_ROUND_NODES,
    NO_ACTION,
    PLIES_TO_DRAW,
    PLIES_TO_WIN,
    Task,
    Team,
    Worker,
    allow,
    cancel,
    elapsed,
    is_spent,
    start_limit,
)
from simd.vectors cimport u64

cdef enum:
    BUCKET_BYTES = 8 * BUCKET_SIZE
    FIRST_BUCKETS = 4096           # the part of the table that is in use at first
    MOST_BUCKETS_COPIED = 1 << 23  # a longer copy would delay an interrupt

cdef double SECONDS_ALONE = 0.0005  # before helpers start: a shorter search does not repay a thread
cdef double SECONDS_BETWEEN_CHECKS = 0.05  # of interrupts, and of a limit's `stop`
cdef double NODES_A_SECOND = 1e6  # a rough rate, used only to divide up a time limit

SECONDS_BETWEEN_REPORTS = 0.2
SLOW_SECONDS = 2.0
globals().update(
    ALL_NODES=ALL_NODES,
    IS_CHECKING=IS_CHECKING,
    NO_ACTION=NO_ACTION,
    PLIES_TO_WIN=PLIES_TO_WIN,
    PLIES_TO_DRAW=PLIES_TO_DRAW,
    FIRST_ROUND_NODES=FIRST_ROUND_NODES,
)


cdef void copy_to_new_buckets(u64* words, u64 buckets_before, u64 buckets) noexcept nogil:
    """After the table grows, copy each entry to every bucket that its key may now choose.

    The copies get the lowest effort, so they are replaced first. An entry is true in any bucket, so
    a race with another thread can only lose one.
    """
    cdef u64 bucket, entry, step = (buckets_before << 32) // buckets
    cdef int index
    for bucket in reversed(range(buckets)):
        for index in range(BUCKET_SIZE):
            entry = load_shared(words + BUCKET_SIZE * (bucket * step >> 32) + index)
            store_shared(words + BUCKET_SIZE * bucket + index, entry & ~62ULL | (entry != 0) << 1)


cdef void count_stores(Entries* table, u64 stores) noexcept nogil:
    """Grow the part in use once it is about a quarter full."""
    cdef u64 in_use = load_shared(&table.buckets_in_use)
    cdef u64 grown
    if in_use < table.buckets and add_shared(&table.stores, stores) > in_use:
        store_shared(&table.stores, 0)
        grown = min(4 * in_use, table.buckets)
        if grown > MOST_BUCKETS_COPIED:
            grown = table.buckets
        else:
            copy_to_new_buckets(table.words, in_use, grown)
        store_shared(&table.buckets_in_use, grown)


cdef class Table:
    """The transposition table.

    It takes half of `size` bytes, and leaves the rest to the workers.
    """

    cdef Entries entries

    def __cinit__(self, size_t size):
        self.entries.buckets = max(<size_t>1, size // 2 // BUCKET_BYTES)
        self.entries.words = <u64*>map_pages(self.entries.buckets * BUCKET_BYTES)
        if not self.entries.words:
            raise OSError("the system refused the table's pages")
        self.clear()

    def __dealloc__(self):
        if self.entries.words:
            unmap_pages(self.entries.words, self.entries.buckets * BUCKET_BYTES)

    def clear(self):
        cdef u64* bucket = self.entries.words
        cdef u64* end = bucket + BUCKET_SIZE * load_shared(&self.entries.buckets_in_use)
        with nogil:
            while bucket < end:  # whole words, since another thread may be searching
                store_shared(bucket, 0)
                store_shared(bucket + 1, 0)
                store_shared(bucket + 2, 0)
                store_shared(bucket + 3, 0)
                bucket += BUCKET_SIZE
        add_shared(&self.entries.clears, 1)
        store_shared(&self.entries.stores, 0)
        store_shared(&self.entries.buckets_in_use, min(<u64>FIRST_BUCKETS, self.entries.buckets))


cdef u64 report_work(Worker* worker) noexcept nogil:
    """Add the worker's new nodes and stores to the shared counts, and return the team's nodes."""
    cdef u64 total = add_shared(&worker.team.nodes, worker.nodes - worker.nodes_reported)
    count_stores(worker.table, worker.stores)
    worker.nodes_reported, worker.stores = worker.nodes, 0
    return total


cdef bint task_has_ended(Team* team) noexcept nogil:
    return load_shared(&team.stopped) or load_shared(&team.finished)


cdef void poll(Worker* worker) noexcept nogil:
    """Check the limits, and halt the worker if the task has ended.

    It also halts if another worker has answered a position on its path, and then unwinds only as
    far as that position.
    """
    cdef Team* team = worker.team
    cdef int depth
    if report_work(worker) >= team.node_limit or now() >= team.deadline:
        store_shared(&team.stopped, True)
    elif worker == team.workers:
        watch_clock(team)
    if task_has_ended(team):
        worker.halted, worker.resume_depth = True, -1
    elif team.size > 1:
        for depth in range(worker.depth):
            worker.resume_answer = probe_hashed(worker.table, worker.path[depth])
            if worker.resume_answer != UNKNOWN:
                worker.halted, worker.resume_depth = True, depth
                break


cdef void watch_clock(Team* team) noexcept nogil:
    """Start the helper threads and call back into Python when due.

    Only the calling thread does so.
    """
    cdef double time = now()
    cdef Worker* helper
    if time >= team.help_at:
        team.help_at = INFINITY
        while team.running < team.size and not task_has_ended(team):
            helper = &team.workers[team.running]
            if not start_thread(&helper.thread, work, helper):
                break  # fewer threads give the same answer
            team.running += 1
    if time >= team.report_at:
        with gil:
            (<Search>team.search).call_python()
        team.report_at = now() + SECONDS_BETWEEN_CHECKS


cdef void* work(void* argument) noexcept nogil:
    cdef Worker* worker = <Worker*>argument
    worker.halted, worker.depth, worker.action = False, 0, NO_ACTION
    cdef int answer = worker.team.task(worker)
    require(worker.depth == 0, "a search leaves each position that it enters")
    worker.answer = UNKNOWN if worker.halted else answer
    if worker.answer != UNKNOWN:
        store_shared(&worker.team.finished, True)
    report_work(worker)
    return NULL


cdef int run(Team* team, Task task, const void* question, int* action) noexcept nogil:
    """Run a task on all workers, and return the answer and action of one that finished.

    The calling thread is the first worker. The result is UNKNOWN if all were stopped.
    """
    cdef Worker* first = team.workers
    cdef int index
    team.task, team.question, team.finished, team.running = task, question, False, 1
    team.help_at = now() + SECONDS_ALONE if team.size > 1 else INFINITY
    work(team.workers)
    for index in range(1, team.running):
        join_thread(team.workers[index].thread)
        require(first.answer + team.workers[index].answer != NO + YES, "the workers agree")
        if first.answer == UNKNOWN and team.workers[index].answer != UNKNOWN:
            first = &team.workers[index]
    team.help_at = INFINITY  # there is no question to help with
    action[0] = first.action
    return first.answer


cdef class Search:
    """Workers that answer questions under one limit. One Python thread may use it at a time."""

    cdef readonly object handle  # a capsule, from which a game's unit gets the Team
    cdef Team team
    cdef Table table
    cdef readonly bint is_limited
    cdef public object on_progress
    cdef public object on_slow
    cdef double progress_at
    cdef object flag  # the limit's `stop`
    cdef object error

    def __cinit__(self, Table table not None, int threads, int side_by_side=1):
        """`side_by_side` searches of this size share the memory that the table leaves."""
        cdef int index, size = max(threads, 1)
        self.table = table
        self.team.table = &table.entries
        self.team.search = <void*>self
        self.team.poll, self.team.run = poll, run
        self.handle = PyCapsule_New(&self.team, "Team", NULL)
        self.team.workers = <Worker*>calloc(size, sizeof(Worker))
        if not self.team.workers:
            raise MemoryError("cannot allocate the search's workers")
        self.team.size = size
        self.team.spare_memory = BUCKET_BYTES * table.entries.buckets // (4 * size * side_by_side)
        for index in range(self.team.size):
            self.team.workers[index].team = &self.team
            self.team.workers[index].table = &table.entries
        self.team.help_at = INFINITY
        self.begin(None)

    def __dealloc__(self):
        cdef int index
        for index in range(self.team.size):
            free_aligned(self.team.workers[index].scratch)
            if self.team.workers[index].cache:
                unmap_pages(self.team.workers[index].cache, self.team.workers[index].cache_size)
        free(self.team.workers)

    cpdef begin(self, limit, bint uses_book=False):
        cdef Team* team = &self.team
        team.most_seconds, team.most_nodes, self.flag = INFINITY, ALL_NODES, None
        if limit is not None:
            team.most_seconds, team.most_nodes = limit._seconds, limit._nodes
            self.flag = limit.stop
        if self.is_flagged():  # a limit of no nodes still lets the search name a guess
            team.most_nodes = 0
        self.is_limited = limit is not None
        self.on_progress = self.on_slow = self.error = None
        team.uses_book, team.cancelled = uses_book, False
        team.task = NULL  # marks what the last search left in scratch as stale
        start_limit(team)
        team.report_at = team.started + SECONDS_BETWEEN_CHECKS
        self.progress_at = team.started + <double>SECONDS_BETWEEN_REPORTS

    def end(self):
        self.flag = self.on_progress = self.on_slow = None

    def allow(self, nodes=INFINITY, double share=1):
        allow(&self.team, ALL_NODES if nodes >= ALL_NODES else int(max(nodes, 0)), share)

    def cancel(self):
        cancel(&self.team)

    @property
    def uses_book(self):
        return self.team.uses_book

    @property
    def nodes(self):
        return load_shared(&self.team.nodes)

    @property
    def seconds(self):
        return elapsed(&self.team)

    @property
    def is_spent(self):
        return is_spent(&self.team) or self.is_flagged()

    @property
    def nodes_left(self):
        cdef double by_time = NODES_A_SECOND * (self.team.most_seconds - elapsed(&self.team))
        return max(0.0, min(<double>self.team.most_nodes - self.team.nodes, by_time))

    cdef bint is_flagged(self) except -1:
        return self.flag is not None and bool(self.flag.is_set())

    cdef void call_python(self) noexcept:
        """Check for signals and the `stop` flag, and run the callbacks.

        An error cancels the search.
        """
        try:
            PyErr_CheckSignals()
            if self.on_progress is not None and now() >= self.progress_at and self.error is None:
                self.on_progress()
                self.progress_at = now() + <double>SECONDS_BETWEEN_REPORTS
            if self.on_slow is not None and elapsed(&self.team) >= <double>SLOW_SECONDS:
                on_slow, self.on_slow = self.on_slow, None
                if self.team.most_seconds == INFINITY and self.team.most_nodes == ALL_NODES:
                    on_slow()
            if self.is_flagged():
                cancel(&self.team)
        except BaseException as error:
            self.error = error
            cancel(&self.team)

    cpdef raise_error(self):
        if self.error is not None:
            error, self.error = self.error, None
            raise error
        if self.team.out_of_memory:
            self.team.out_of_memory = False
            raise MemoryError("the search ran out of memory")
