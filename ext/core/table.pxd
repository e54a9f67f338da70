# The transposition table: proven answers for every game, shared by threads without locks.
#
# An entry is one word, so a reader sees all of it or none of it:
#
#     63                      7    6    5      1   0
#     [ the key's check bits   | kind | effort | answer ]
#
# A key chooses a bucket of four entries. A new entry replaces the one with the least effort, which
# is the logarithm of the nodes that its proof took. An exact key encodes the whole question. A
# hashed key takes two entries, one for each of its halves, and a hit needs both.
#
# Only the start of the memory is in use at first, and that part grows as it fills. So small
# solves stay in the processor's cache, and clearing is cheap.

from core.system cimport load_shared, store_shared
from simd.vectors cimport bit_length, u64, u128


cdef enum:
    NO = 0
    YES = 1
    UNKNOWN = 2

cdef enum:
    BUCKET_SIZE = 4
    EXACT_KEY = 64  # the `kind` bit of an exact key, so that no hashed key can equal one
    EFFORT_AND_ANSWER = 63

cdef struct Key:
    u64 slot   # chooses the bucket
    u64 check  # the entry without effort and answer

cdef struct Entries:
    u64* words
    u64 buckets_in_use
    u64 buckets  # all that are allocated
    u64 stores   # since the part in use last grew
    u64 clears   # how often it was cleared, so that a worker knows when to drop its own cache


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


cdef inline Key other_half(Key key) noexcept nogil:
    return Key(key.slot, key.slot << 7)  # the low bits, since the high ones choose the bucket


cdef inline int probe_hashed(const Entries* table, Key key) noexcept nogil:
    cdef int answer = probe(table, key)
    return answer if answer == UNKNOWN or answer == probe(table, other_half(key)) else UNKNOWN


cdef inline void store_hashed(Entries* table, Key key, bint answer, u64 nodes) noexcept nogil:
    cdef u64* pair = bucket_of(table, key)
    cdef u64 low_bits = min(1 + bit_length(nodes | 1), 31) << 1 | answer
    if load_shared(pair + 2) & 62 < load_shared(pair) & 62:
        pair += 2
    store_shared(pair, key.check | low_bits)
    store_shared(pair + 1, other_half(key).check | low_bits)
