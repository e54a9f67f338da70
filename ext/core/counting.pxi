# Perft: counting move sequences. Equal positions of one depth are merged into a level, where each
# has a weight: the number of sequences that lead to it. Below the last level, the game's recursive
# `count_from` counts the rest.
#
# A weight fits 128 bits, since at most 192 × 16!² sequences lead to one class of positions.

from cpython.pythread cimport (
    WAIT_LOCK,
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_free_lock,
    PyThread_release_lock,
    PyThread_type_lock,
)


cdef enum:
    INSERTS_AT_A_TIME = 32

cdef struct Shard:  # the positions of a level in one range of hashes; a lock guards additions
    PositionSet positions
    u128* weights    # [index in `positions`]
    PyThread_type_lock lock
    u64 padding[10]  # so that two shards share no cache line

cdef struct InsertBuffer:  # a thread adds several positions at once, to save locks and misses
    int count
    u64 hashes[INSERTS_AT_A_TIME]
    u128 weights[INSERTS_AT_A_TIME]
    Packed positions[INSERTS_AT_A_TIME]


cdef object as_int(u128 number):
    return <object><u64>(number >> 64) << 64 | <object><u64>number


cdef int add_weight(Shard* shard, const Packed* least, u128 weight) except -1 nogil:
    """Add to a canonical position's weight, and insert the position if it is new."""
    cdef PositionSet* found = &shard.positions
    cdef void* weights
    if found.count == found.room:
        weights = realloc(shard.weights, next_room(found) * sizeof(u128))
        if not weights:
            with gil:
                raise MemoryError("the positions do not fit the memory")
        shard.weights = <u128*>weights
    cdef u64 count = found.count, index = add_member(found, least)
    shard.weights[index] = weight + (shard.weights[index] if index < count else 0)
    return 0


cdef int flush_inserts(Shard* shard, InsertBuffer* inserts) except -1 nogil:
    """Move the buffered positions into the shard, prefetching their slots first."""
    cdef const PositionSet* found = &shard.positions
    cdef u32 member
    cdef int index
    PyThread_acquire_lock(shard.lock, WAIT_LOCK)
    try:
        for index in range(inserts.count if found.room else 0):
            prefetch(first_slot(found, inserts.hashes[index]))
        for index in range(inserts.count if found.room else 0):
            member = max(first_slot(found, inserts.hashes[index])[0], 1U) - 1
            prefetch(found.members + member)
            prefetch(shard.weights + member)
        for index in range(inserts.count):
            add_weight(shard, inserts.positions + index, inserts.weights[index])
        inserts.count = 0
        return 0
    finally:
        PyThread_release_lock(shard.lock)


cdef class Level:
    """Unfinished canonical positions with their weights. Several threads may each take a part."""

    cdef Shard* shards
    cdef u64 shard_count
    cdef u64 most_in_a_shard

    def __cinit__(self, u64 shard_count, u64 most):
        self.shards = <Shard*>calloc(shard_count, sizeof(Shard))
        if not self.shards:
            raise MemoryError
        self.shard_count, self.most_in_a_shard = shard_count, most // shard_count
        for index in range(shard_count):
            self.shards[index].lock = PyThread_allocate_lock()
            if not self.shards[index].lock:
                raise MemoryError

    def __dealloc__(self):
        cdef u64 index
        for index in range(self.shard_count):
            free_set(&self.shards[index].positions)
            free(self.shards[index].weights)
            if self.shards[index].lock:
                PyThread_free_lock(self.shards[index].lock)
        free(self.shards)

    def __len__(self):
        return sum([self.shards[index].positions.count for index in range(self.shard_count)])

    def start_with(self, bytes packed not None, u64 weight=1):
        cdef Packed position = unpack(packed)
        if not standing_of(&position).is_over:
            position = canonical_of(&position)
            add_weight(self.shards, &position, weight)

    def rows(self, u64 step=1):
        cdef PositionSet* found
        cdef u64 shard, index
        parts = []
        for shard in range(self.shard_count):
            found = &self.shards[shard].positions
            if step == 1:
                parts.append(new_rows(found.members, found.count))
            else:
                parts += [pack(found.members[index]) for index in range(0, found.count, step)]
        return b"".join(parts)

    cdef int add(self, InsertBuffer* waiting, const Packed* position, u128 weight) except -1 nogil:
        """Buffer a position in `waiting`, which has a buffer for each shard.

        Returns False if that fills the shard beyond its share.
        """
        cdef Packed least = canonical_of(position)
        cdef u64 hashed = hash_of(&least), number = (hashed >> 32) * self.shard_count >> 32
        cdef InsertBuffer* inserts = waiting + number
        inserts.hashes[inserts.count], inserts.weights[inserts.count] = hashed, weight
        inserts.positions[inserts.count] = least
        inserts.count += 1
        return inserts.count < INSERTS_AT_A_TIME or self.take(waiting, number)

    cdef int take(self, InsertBuffer* waiting, u64 number) except -1 nogil:
        """Flush one shard's buffer, and return whether the shard is still within its share."""
        flush_inserts(self.shards + number, waiting + number)
        return load_shared(&self.shards[number].positions.count) <= self.most_in_a_shard

    def add_children(self, search, Level parents not None, u64 part, u64 parts):
        cdef Worker* worker = team_of(search).workers
        cdef int listed[ACTION_COUNT]
        cdef const Shard* shard
        cdef Packed child
        cdef u64 number, row, rows
        cdef int action
        cdef bint has_room = True
        cdef InsertBuffer* waiting = <InsertBuffer*>calloc(self.shard_count, sizeof(InsertBuffer))
        if not waiting:
            raise MemoryError
        try:
            with nogil:
                for number in range(parents.shard_count):
                    shard = parents.shards + number
                    rows = shard.positions.count
                    for row in range(rows * part // parts, rows * (part + 1) // parts):
                        if not has_room or must_halt(worker, COUNT_POLL_NODES):
                            break
                        for action in listed[:list_legal(shard.positions.members + row, listed)]:
                            child = packed_after(shard.positions.members + row, action)
                            if not standing_of(&child).is_over:
                                has_room &= self.add(waiting, &child, shard.weights[row])
                                worker.nodes += 1
                for number in range(self.shard_count):
                    has_room &= self.take(waiting, number)
        finally:
            free(waiting)
        search.raise_error()
        return worker.nodes if has_room else None

    def count(self, search, int depth, u64 part, u64 parts):
        cdef Worker* worker = counting_worker(search, depth)
        cdef const Shard* shard
        cdef u128 sums[4]  # a 256-bit total: sums[i] counts in units of 2 ** (64 * i)
        cdef u128 count, product
        cdef u64 number, row, rows
        cdef int first, second
        memset(sums, 0, sizeof(sums))
        with nogil:
            for number in range(self.shard_count):
                shard = self.shards + number
                rows = shard.positions.count
                for row in range(rows * part // parts, rows * (part + 1) // parts):
                    if worker.halted:
                        break
                    count = count_from(worker, shard.positions.members + row, depth)
                    for first in range(2):
                        for second in range(2):
                            product = <u64>(count >> 64 * first)
                            product *= <u64>(shard.weights[row] >> 64 * second)
                            sums[first + second] += <u64>product
                            sums[first + second + 1] += product >> 64
        search.raise_error()
        return sum([as_int(sums[index]) << 64 * index for index in range(4)])


cdef Worker* counting_worker(search, int depth) except NULL:
    if not 1 <= depth <= LONGEST_GAME:
        raise ValueError(f"a count needs a depth from 1 to {LONGEST_GAME}")
    return team_of(search).workers


def perft(search, bytes packed not None, int depth):
    cdef Packed position = unpack(packed)
    cdef Worker* worker = counting_worker(search, depth)
    cdef u128 count
    with nogil:
        count = count_from(worker, &position, depth)
    search.raise_error()
    return as_int(count)


def tree_widths(bytes rows not None, int depth, int paths):
    """Estimate the tree's widths by Knuth's method, on random paths from each row in turn."""
    cdef const Packed* given = first_row(rows)
    cdef Py_ssize_t count = count_rows(rows)
    cdef int listed[ACTION_COUNT]
    cdef double widths[LONGEST_GAME]
    cdef double width
    cdef Packed position
    cdef u64 stream = 0
    cdef int path, ply, moves
    depth = min(depth, <int>LONGEST_GAME)
    memset(widths, 0, sizeof(widths))
    for path in range(paths if count else 0):
        position, width = given[path % count], 1.0 / paths
        for ply in range(depth):
            moves = list_legal(&position, listed)
            if not moves:
                break
            width *= moves
            widths[ply] += width
            position = packed_after(&position, listed[random_below(moves, &stream)])
    return [widths[ply] for ply in range(depth)]
