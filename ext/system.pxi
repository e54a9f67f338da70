# Threads, the clock, and words that threads share.

from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

cdef extern from "<pthread.h>" nogil:
    ctypedef struct pthread_t:
        pass
    ctypedef struct pthread_attr_t:
        pass
    int pthread_attr_init(pthread_attr_t*)
    int pthread_attr_setstacksize(pthread_attr_t*, size_t)
    int pthread_attr_destroy(pthread_attr_t*)
    int pthread_create(pthread_t*, pthread_attr_t*, void* (*)(void*) noexcept nogil, void*)
    int pthread_join(pthread_t, void**)

cdef extern from * nogil:
    """
    #define load_shared(word) __atomic_load_n(word, __ATOMIC_RELAXED)
    #define store_shared(word, value) __atomic_store_n(word, value, __ATOMIC_RELAXED)
    #define add_shared(word, value) __atomic_add_fetch(word, value, __ATOMIC_RELAXED)
    """
    # A shared word is read and written whole, so it is never torn.
    u64 load_shared(const u64* word)
    void store_shared(u64* word, u64 value)
    u64 add_shared(u64* word, u64 value)


cdef double now() noexcept nogil:
    cdef timespec time
    clock_gettime(CLOCK_MONOTONIC, &time)
    return time.tv_sec + 1e-9 * time.tv_nsec


cdef bint start_thread(
    pthread_t* thread, void* (*run)(void*) noexcept nogil, void* argument
) noexcept nogil:
    cdef pthread_attr_t attributes
    pthread_attr_init(&attributes)
    pthread_attr_setstacksize(&attributes, 8 << 20)
    cdef int error = pthread_create(thread, &attributes, run, argument)
    pthread_attr_destroy(&attributes)
    return error == 0
