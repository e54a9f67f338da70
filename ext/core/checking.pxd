# Cython's view of checking.h. Cython may work out an argument before the call, so a condition that
# takes a loop, or has `and` or `or`, belongs under `if IS_CHECKING`.

cdef extern from "core/checking.h" nogil:
    const bint IS_CHECKING
    void require(bint holds, const char* assumption)
    void scramble(void* memory, size_t size)  # fills it with random bytes
