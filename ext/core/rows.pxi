# Loops over rows: positions of one game, packed one after another. A state is a single row.
#
# Rows are lawful: they come from states, from these loops, or through `first_fault`. Every other
# argument is checked here. A unit includes this file after its own arrays.pxi, which provides:
#
#     Packed            the position's struct      find_legal      its actions, as a set of bits
#     ARRAY_SIZE        the bytes of its planes    packed_after    the position after one of them
#     write_planes      those planes               least_packed    its canonical form
#     standing_of       mover, end and winner      count_images    how many symmetries it has
#     options_of        its options, as a number   image_of        its image under one of them
#     is_lawful         whether `parse` gives it   wins_at_once    whether the mover can

from cpython.buffer cimport PyBUF_SIMPLE, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.bytes cimport PyBytes_AsString, PyBytes_FromStringAndSize
from cpython.exc cimport PyErr_CheckSignals

ROW_BYTES = sizeof(Packed)
LEGAL_BYTES = 8 * ACTION_WORDS


cdef inline void spread_bits(const void* bits, int count, u8* out) noexcept nogil:
    """A byte for each bit. It reads whole words of 32 bits."""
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


cdef Py_ssize_t count_rows(bytes rows) except -1:
    if len(rows) % sizeof(Packed):
        raise ValueError(f"a position takes {sizeof(Packed)} bytes")
    return len(rows) // sizeof(Packed)


cdef Packed* first_row(bytes rows) except NULL:
    return <Packed*>PyBytes_AsString(rows)


cdef bytes new_rows(const Packed* source, Py_ssize_t count):
    """With no source, the caller fills them."""
    return PyBytes_FromStringAndSize(<const char*>source, count * sizeof(Packed))


cdef void* memory_of(array, Py_ssize_t size, int flags=PyBUF_WRITABLE) except? NULL:
    """A contiguous array's bytes, or NULL for None. The caller must keep the array to itself."""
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


cdef int check_signals() except -1 with gil:
    return PyErr_CheckSignals()


cdef inline int heed_interrupt(Py_ssize_t step) except -1 nogil:
    return check_signals() if step & 0x3FFF == 0x3FFF else 0


cdef int list_legal(const Packed* position, int* actions) noexcept nogil:
    """Write the legal actions in rising order, and return their number."""
    cdef u64 legal[ACTION_WORDS]
    cdef u64 bits
    cdef int word, count = 0
    find_legal(position, legal)
    for word in range(ACTION_WORDS):
        bits = legal[word]
        while bits:
            actions[count] = 64 * word + lowest_bit(bits)
            count += 1
            bits &= bits - 1
    return count


cdef const u64* known_sets(bytes known, Py_ssize_t count) except? NULL:
    """What `legal_sets` gave for these rows, or NULL for None."""
    return <u64*>memory_of(known, 8 * ACTION_WORDS * count, PyBUF_SIMPLE)


cdef inline const u64* legal_set(
    const Packed* rows, Py_ssize_t row, const u64* known, u64* spare
) noexcept nogil:
    if known:
        return known + ACTION_WORDS * row
    find_legal(rows + row, spare)
    return spare


def legal_sets(bytes rows not None):
    """Each row's actions, for the loops that take `known`: a step would find them three times."""
    cdef Py_ssize_t row, count = count_rows(rows)
    cdef const Packed* given = first_row(rows)
    cdef bytes results = PyBytes_FromStringAndSize(NULL, 8 * ACTION_WORDS * count)
    cdef u64* out = <u64*>PyBytes_AsString(results)
    with nogil:
        for row in range(count):
            find_legal(given + row, out + ACTION_WORDS * row)
    return results


def standing(bytes packed not None):
    """The player to move, whether the game is over, and the winner."""
    cdef Packed position = unpack(packed)
    cdef int player, winner
    cdef bint is_finished
    player, is_finished, winner = standing_of(&position)
    return player, is_finished, None if winner < 0 else winner


def symmetry_count(bytes packed not None):
    cdef Packed position = unpack(packed)
    return count_images(&position)


def first_fault(bytes rows not None, bytes model not None):
    """The first row that is not lawful, or whose options are not the model's, or else None."""
    cdef Py_ssize_t row = 0, count = count_rows(rows)
    cdef const Packed* given = first_row(rows)
    if count_rows(model) != 1:
        raise ValueError("the model must be one position")
    cdef int options = options_of(first_row(model))
    with nogil:
        while row < count and options_of(given + row) == options and is_lawful(given + row):
            heed_interrupt(row)
            row += 1
    return row if row < count else None


def write_standings(bytes rows not None, array not None):
    """Three lines of bytes: the players, the ends, and the winners or -1."""
    cdef Py_ssize_t row, count = count_rows(rows)
    cdef const Packed* given = first_row(rows)
    cdef signed char* out = <signed char*>memory_of(array, 3 * count)
    with nogil:
        for row in range(count):
            heed_interrupt(row)
            out[row], out[count + row], out[2 * count + row] = standing_of(given + row)


def write_arrays(bytes rows not None, players, array not None):
    """`players` has a byte for each row. With None, each is seen by its mover."""
    cdef Py_ssize_t row, count = count_rows(rows)
    cdef const Packed* given = first_row(rows)
    cdef const u8* viewers = <u8*>memory_of(players, count, PyBUF_SIMPLE)
    cdef u8* out = <u8*>memory_of(array, ARRAY_SIZE * count)
    with nogil:
        for row in range(count):
            heed_interrupt(row)
            write_planes(given + row, viewers[row] & 1 if viewers else -1, out + ARRAY_SIZE * row)


def write_masks(bytes rows not None, bytes known, array not None):
    cdef Py_ssize_t row, count = count_rows(rows)
    cdef const Packed* given = first_row(rows)
    cdef u8* out = <u8*>memory_of(array, ACTION_COUNT * count)
    cdef const u64* sets = known_sets(known, count)
    cdef u64 spare[ACTION_WORDS]
    with nogil:
        for row in range(count):
            heed_interrupt(row)
            spread_bits(legal_set(given, row, sets, spare), ACTION_COUNT, out + ACTION_COUNT * row)


def play_rows(bytes rows not None, bytes known, actions not None):
    """The rows after their 64-bit actions, or the number of the first whose action is illegal."""
    cdef Py_ssize_t row, fault = -1, count = count_rows(rows)
    cdef const Packed* given = first_row(rows)
    cdef const long long* chosen = <long long*>memory_of(actions, 8 * count, PyBUF_SIMPLE)
    cdef bytes results = new_rows(NULL, count)
    cdef Packed* out = first_row(results)
    cdef const u64* sets = known_sets(known, count)
    cdef const u64* legal
    cdef u64 spare[ACTION_WORDS]
    cdef long long action
    with nogil:
        for row in range(count):
            heed_interrupt(row)
            action, legal = chosen[row], legal_set(given, row, sets, spare)
            if 0 <= action < ACTION_COUNT and legal[action >> 6] >> (action & 63) & 1:
                out[row] = packed_after(given + row, action)
            elif action == NO_ACTION and standing_of(given + row)[1]:
                out[row] = given[row]
            else:
                fault = row
                break
    return results if fault < 0 else fault


def replace_rows(bytes rows not None, mask not None, bytes packed not None):
    cdef Py_ssize_t row, count = count_rows(rows)
    cdef const Packed* given = first_row(rows)
    cdef const u8* chosen = <u8*>memory_of(mask, count, PyBUF_SIMPLE)
    cdef Packed position = unpack(packed)
    cdef bytes results = new_rows(NULL, count)
    cdef Packed* out = first_row(results)
    with nogil:
        for row in range(count):
            out[row] = position if chosen[row] else given[row]
    return results


def transform_rows(bytes rows not None, symmetries not None, array not None):
    """The images under 64-bit symmetries. The array receives their 16-bit actions."""
    cdef Py_ssize_t row, count = count_rows(rows)
    cdef const Packed* given = first_row(rows)
    cdef const u64* chosen = <u64*>memory_of(symmetries, 8 * count, PyBUF_SIMPLE)
    cdef short* mapped = <short*>memory_of(array, 2 * ACTION_COUNT * count)
    cdef bytes results = new_rows(NULL, count)
    cdef Packed* out = first_row(results)
    cdef int listed[ACTION_COUNT]
    cdef int symmetry
    with nogil:
        for row in range(count):
            heed_interrupt(row)
            memset(mapped, -1, 2 * ACTION_COUNT)
            symmetry = chosen[row] % count_images(given + row)
            out[row] = image_of(
                given + row, symmetry, listed, list_legal(given + row, listed), mapped
            )
            mapped += ACTION_COUNT
    return results
