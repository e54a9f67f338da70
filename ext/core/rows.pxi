# Loops over rows: positions of one game, packed one after another.
#
# The rows are trusted to obey the rules, since they come from states, from these loops, or through
# `first_fault`. Every other argument is checked here.

from cpython.bytes cimport PyBytes_AsString, PyBytes_FromStringAndSize

LEGAL_BYTES = 8 * ACTION_WORDS


cdef Py_ssize_t count_rows(bytes rows) except -1:
    if len(rows) % sizeof(Packed):
        raise ValueError(f"a position takes {sizeof(Packed)} bytes")
    return len(rows) // sizeof(Packed)


cdef Packed* first_row(bytes rows) except NULL:
    return <Packed*>PyBytes_AsString(rows)


cdef bytes new_rows(const Packed* source, Py_ssize_t count):
    """Copy so many rows into new bytes. If `source` is NULL, the caller must fill them."""
    return PyBytes_FromStringAndSize(<const char*>source, count * sizeof(Packed))


cdef const u64* known_sets(bytes known, Py_ssize_t count) except? NULL:
    """Return the memory of what `legal_sets` gave for these rows, or NULL for None."""
    return <u64*>content_of(known, 8 * ACTION_WORDS * count)


cdef inline const u64* legal_set(
    const Packed* rows, Py_ssize_t row, const u64* known, u64* spare
) noexcept nogil:
    """Return a row's legal actions: from `known` if it is given, or else computed into `spare`."""
    if known:
        return known + ACTION_WORDS * row
    find_legal(rows + row, spare)
    return spare


def legal_sets(bytes rows not None):
    """Return each row's legal actions as a bit set, to pass as `known` to the other loops.

    Without it, one step of an environment would generate them three times.
    """
    cdef Py_ssize_t row, count = count_rows(rows)
    cdef const Packed* given = first_row(rows)
    cdef bytes results = PyBytes_FromStringAndSize(NULL, 8 * ACTION_WORDS * count)
    cdef u64* out = <u64*>PyBytes_AsString(results)
    with nogil:
        for row in range(count):
            find_legal(given + row, out + ACTION_WORDS * row)
    return results


def first_fault(bytes rows not None, bytes model not None):
    """Return the index of the first row that breaks the rules or has other options than `model`."""
    cdef Py_ssize_t row = 0, count = count_rows(rows)
    cdef const Packed* given = first_row(rows)
    if count_rows(model) != 1:
        raise ValueError("the model must be one position")
    cdef int options = options_of(first_row(model))
    with nogil:
        while row < count and options_of(given + row) == options and is_lawful(given + row):
            poll_interrupt(row)
            row += 1
    return row if row < count else None


def write_standings(bytes rows not None, array not None):
    """Write three runs of bytes: the players to move, the flags of game over, and the winners.

    A game without a winner has -1.
    """
    cdef Py_ssize_t row, count = count_rows(rows)
    cdef const Packed* given = first_row(rows)
    cdef signed char* out = <signed char*>memory_of(array, 3 * count)
    cdef Standing found
    with nogil:
        for row in range(count):
            poll_interrupt(row)
            found = standing_of(given + row)
            out[row], out[count + row] = found.player, found.is_over
            out[2 * count + row] = found.winner


def write_arrays(bytes rows not None, players, array not None):
    """Write each row's planes for its viewer in `players`, or with None for its mover."""
    cdef Py_ssize_t row, count = count_rows(rows)
    cdef const Packed* given = first_row(rows)
    cdef const u8* viewers = <u8*>content_of(players, count)
    cdef u8* out = <u8*>memory_of(array, ARRAY_SIZE * count)
    with nogil:
        for row in range(count):
            poll_interrupt(row)
            write_planes(given + row, viewers[row] & 1 if viewers else -1, out + ARRAY_SIZE * row)


def write_masks(bytes rows not None, bytes known, array not None):
    cdef Py_ssize_t row, count = count_rows(rows)
    cdef const Packed* given = first_row(rows)
    cdef u8* out = <u8*>memory_of(array, ACTION_COUNT * count)
    cdef const u64* sets = known_sets(known, count)
    cdef u64 spare[ACTION_WORDS]
    with nogil:
        for row in range(count):
            poll_interrupt(row)
            spread_bits(legal_set(given, row, sets, spare), ACTION_COUNT, out + ACTION_COUNT * row)


def play_rows(bytes rows not None, bytes known, actions not None):
    """Return the rows after their 64-bit actions, or the index of the first illegal action."""
    cdef Py_ssize_t row, fault = -1, count = count_rows(rows)
    cdef const Packed* given = first_row(rows)
    cdef const long long* chosen = <long long*>content_of(actions, 8 * count)
    cdef bytes results = new_rows(NULL, count)
    cdef Packed* out = first_row(results)
    cdef const u64* sets = known_sets(known, count)
    cdef const u64* legal
    cdef u64 spare[ACTION_WORDS]
    cdef long long action
    with nogil:
        for row in range(count):
            poll_interrupt(row)
            action, legal = chosen[row], legal_set(given, row, sets, spare)
            if has_action(legal, action):
                out[row] = packed_after(given + row, action)
            elif action == NO_ACTION and standing_of(given + row).is_over:
                out[row] = given[row]
            else:
                fault = row
                break
    return results if fault < 0 else fault


def replace_rows(bytes rows not None, mask not None, bytes packed not None):
    cdef Py_ssize_t row, count = count_rows(rows)
    cdef const Packed* given = first_row(rows)
    cdef const u8* chosen = <u8*>content_of(mask, count)
    cdef Packed position = unpack(packed)
    cdef bytes results = new_rows(NULL, count)
    cdef Packed* out = first_row(results)
    with nogil:
        for row in range(count):
            out[row] = position if chosen[row] else given[row]
    return results


def transform_rows(bytes rows not None, symmetries not None, array not None):
    """Apply a 64-bit symmetry to each row. The array receives each action's 16-bit image."""
    cdef Py_ssize_t row, count = count_rows(rows)
    cdef const Packed* given = first_row(rows)
    cdef const u64* chosen = <u64*>content_of(symmetries, 8 * count)
    cdef short* mapped = <short*>memory_of(array, 2 * ACTION_COUNT * count)
    cdef bytes results = new_rows(NULL, count)
    cdef Packed* out = first_row(results)
    cdef int listed[ACTION_COUNT]
    cdef int symmetry
    with nogil:
        for row in range(count):
            poll_interrupt(row)
            memset(mapped, -1, 2 * ACTION_COUNT)
            symmetry = chosen[row] % count_images(given + row)
            out[row] = image_of(
                given + row, symmetry, listed, list_legal(given + row, listed), mapped
            )
            mapped += ACTION_COUNT
    return results
