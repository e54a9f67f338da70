# Access to the memory of Python's arrays, for the loops over rows.

from cpython.buffer cimport PyBUF_SIMPLE, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.exc cimport PyErr_CheckSignals
from libc.string cimport memcpy

from simd.vectors cimport Bytes32, Lanes, as_bytes, is_zero, lanes, shuffle, u8, u32


cdef inline void spread_bits(const void* bits, int count, u8* out) noexcept nogil:
    """Write `count` bits as one byte each, 0 or 1. The input is read in whole 32-bit words."""
    cdef Lanes sources = lanes(0)
    cdef Bytes32 copies
    cdef Bytes32 spread[1]
    cdef u32 word = 0
    cdef int index
    for index in range(4):
        sources[index] = 0x0101010101010101ULL * index
    for index in range((count + 31) // 32):
        memcpy(&word, <const u8*>bits + 4 * index, 4)
        copies = shuffle(as_bytes(lanes(word)), as_bytes(sources))
        spread[0] = ~is_zero(copies & as_bytes(lanes(0x8040201008040201ULL))) & 1
        if index < count // 32:
            memcpy(out + 32 * index, spread, 32)
        else:
            memcpy(out + 32 * index, spread, count % 32)


cdef inline void* buffer_of(array, Py_ssize_t size, int flags) except? NULL:
    """Return a contiguous array's memory, which must have `size` bytes, or NULL for None.

    The buffer is released at once, so the caller must keep the array alive and unresized.
    """
    cdef Py_buffer view
    if array is None:
        return NULL
    PyObject_GetBuffer(array, &view, flags)
    cdef void* memory = view.buf
    cdef Py_ssize_t length = view.len
    PyBuffer_Release(&view)
    if length != size:
        raise ValueError(f"expected an array of {size} bytes, not {length}")
    return memory


cdef inline void* memory_of(array, Py_ssize_t size) except? NULL:
    return buffer_of(array, size, PyBUF_WRITABLE)


cdef inline const void* content_of(array, Py_ssize_t size) except? NULL:
    return buffer_of(array, size, PyBUF_SIMPLE)


cdef inline int check_signals() except -1 with gil:
    return PyErr_CheckSignals()


cdef inline int poll_interrupt(Py_ssize_t step) except -1 nogil:
    """Check for Ctrl-C once in 16,384 steps of a loop, since that needs the GIL."""
    return check_signals() if step & 0x3FFF == 0x3FFF else 0
