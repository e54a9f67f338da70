# The transposition table: proven answers for both games, shared by threads without locks.
#
# An entry is one word, so a reader sees all of it or none of it:
#
#     63                      7    6    5      1   0
#     [ the key's check bits   | game | effort | answer ]
#
# A key chooses a bucket of four entries. A new entry replaces the one that cost least to prove.
#
# Only the start of the memory is in use at first, and that part grows as it fills. So small
# solves stay in the processor's cache, and clearing is cheap.

import mmap

cdef enum:
    NO = 0
    YES = 1
    UNKNOWN = 2

cdef enum:
    BUCKET_SIZE = 4
    FIRST_BUCKETS = 4096
    MOST_BUCKETS_COPIED = 1 << 23  # a longer copy would delay an interrupt
    QUARTO_ENTRY = 64
    EFFORT_AND_ANSWER = 63

cdef struct Key:
    u64 slot   # chooses the bucket
    u64 check  # the entry without effort and answer

cdef struct Entries:
    u64* words
    u64 buckets_in_use
    u64 buckets
    u64 stores  # since the part in use last grew


cdef inline u64* bucket_of(const Entries* table, Key key) noexcept nogil:
    return table.words + BUCKET_SIZE * <u64>(
        (<u128>key.slot * load_shared(&table.buckets_in_use)) >> 64
    )


cdef inline int probe(const Entries* table, Key key) noexcept nogil:
    cdef u64* bucket = bucket_of(table, key)
    cdef u64 least_difference = load_shared(bucket) ^ key.check
    cdef int index
    for index in range(1, BUCKET_SIZE):
        least_difference = min(least_difference, load_shared(bucket + index) ^ key.check)
    return least_difference & 1 if least_difference <= EFFORT_AND_ANSWER else UNKNOWN


cdef inline void store(Entries* table, Key key, bint answer, u64 nodes) noexcept nogil:
    cdef u64* bucket = bucket_of(table, key)
    cdef u64 cheapest = ~0ULL
    cdef u64 effort = min(1 + bit_length(nodes | 1), 31)
    cdef int index
    for index in range(BUCKET_SIZE):
        cheapest = min(cheapest, (load_shared(bucket + index) & 62) << 2 | index)
    store_shared(bucket + (cheapest & 3), key.check | effort << 1 | answer)


cdef void spread(u64* words, u64 buckets_before, u64 buckets) noexcept nogil:
    """Copy each entry to every bucket that its key may now choose, as the cheapest to replace.

    An entry is true wherever it stands, so a race with another thread can only lose one.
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
            spread(table.words, in_use, grown)
        store_shared(&table.buckets_in_use, grown)


cdef class Table:
    cdef Entries entries
    cdef unsigned char[::1] memory

    def __cinit__(self, size):
        self.entries.buckets = max(1, size // (8 * BUCKET_SIZE))
        pages = mmap.mmap(-1, <object>self.entries.buckets * 8 * BUCKET_SIZE, mmap.MAP_PRIVATE)
        try:
            pages.madvise(mmap.MADV_HUGEPAGE)
        except (AttributeError, OSError):
            pass  # huge pages only save time
        self.memory = pages
        self.entries.words = <u64*>&self.memory[0]
        self.clear()

    def clear(self):
        cdef u64 index
        with nogil:
            for index in range(BUCKET_SIZE * load_shared(&self.entries.buckets_in_use)):
                store_shared(self.entries.words + index, 0)
        store_shared(&self.entries.stores, 0)
        store_shared(&self.entries.buckets_in_use, min(<u64>FIRST_BUCKETS, self.entries.buckets))
