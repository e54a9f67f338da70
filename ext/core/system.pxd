# Cython's view of system.h: threads, the clock, memory, and words that threads share.

from simd.vectors cimport u64


cdef extern from "core/system.h" nogil:
    ctypedef struct Thread:
        pass

    bint start_thread(Thread* thread, void* (*run)(void*) noexcept nogil, void* argument)
    void join_thread(Thread thread)
    double now()  # in seconds
    void* allocate_aligned(size_t size)  # to a cache line; NULL if there is no memory
    void free_aligned(void* memory)
    void* map_pages(size_t size)  # zeroed memory, committed lazily; NULL if there is none
    void unmap_pages(void* pages, size_t size)

    # Relaxed atomic operations: a shared word is never torn, but they order nothing else.
    u64 load_shared(const u64* word)
    void store_shared(u64* word, u64 value)
    u64 add_shared(u64* word, u64 value)
