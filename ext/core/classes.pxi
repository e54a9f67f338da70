# Positions up to symmetry: a hash set of canonical positions, which keeps their order.

from libc.stdlib cimport calloc, free, realloc


cdef struct ClassSet:
    Packed* members
    u32* slots  # twice as many as there is room for: 0, or a member's index and one
    u64 count
    u64 room


cdef u32* slot_for(const ClassSet* classes, const Packed* least) noexcept nogil:
    """The slot that holds the position, or the free one that would."""
    cdef u64 word = 0, stream = 0
    cdef size_t offset
    for offset in range(0, sizeof(Packed), 8):
        memcpy(&word, <const char*>least + min(offset, sizeof(Packed) - 8), 8)
        stream ^= word
        stream = next_random(&stream)
    cdef u64 slot = stream & (2 * classes.room - 1)
    while classes.slots[slot]:
        if memcmp(classes.members + classes.slots[slot] - 1, least, sizeof(Packed)) == 0:
            break
        slot = (slot + 1) & (2 * classes.room - 1)
    return classes.slots + slot


cdef int double_room(ClassSet* classes) except -1 nogil:
    cdef u64 index, room = max(2 * classes.room, <u64>64)
    cdef void* members = NULL if room >> 32 else realloc(classes.members, room * sizeof(Packed))
    free(classes.slots)
    classes.slots = <u32*>calloc(2 * room, sizeof(u32)) if members else NULL
    if members:
        classes.members, classes.room = <Packed*>members, room
    if not classes.slots:
        with gil:
            raise MemoryError("the positions do not fit the memory")
    for index in range(classes.count):
        heed_interrupt(index)
        slot_for(classes, classes.members + index)[0] = index + 1
    return 0


cdef Py_ssize_t add_class(ClassSet* classes, const Packed* position) except -1 nogil:
    """The index of the position's class, which is added at the end if it is new."""
    if classes.count == classes.room:
        double_room(classes)
    classes.members[classes.count] = least_packed(position)
    cdef u32* slot = slot_for(classes, classes.members + classes.count)
    if not slot[0]:
        classes.count += 1
        slot[0] = classes.count
    return slot[0] - 1


cdef void empty_classes(ClassSet* classes) noexcept nogil:
    if classes.count:
        memset(classes.slots, 0, 2 * classes.room * sizeof(u32))
    classes.count = 0


cdef void free_classes(ClassSet* classes) noexcept nogil:
    free(classes.members)
    free(classes.slots)


def canonical_rows(bytes rows not None):
    cdef Py_ssize_t row, count = count_rows(rows)
    cdef const Packed* given = first_row(rows)
    cdef bytes results = new_rows(NULL, count)
    cdef Packed* out = first_row(results)
    with nogil:
        for row in range(count):
            heed_interrupt(row)
            out[row] = least_packed(given + row)
    return results


def unique_rows(bytes rows not None):
    """The first row of each class, as it stands."""
    cdef Py_ssize_t row, kept = 0, count = count_rows(rows)
    cdef const Packed* given = first_row(rows)
    cdef bytes results = new_rows(NULL, count)
    cdef Packed* out = first_row(results)
    cdef ClassSet classes = ClassSet(NULL, NULL, 0, 0)
    try:
        with nogil:
            for row in range(count):
                heed_interrupt(row)
                if add_class(&classes, given + row) == kept:
                    out[kept] = given[row]
                    kept += 1
    finally:
        free_classes(&classes)
    return results if kept == count else new_rows(out, kept)


def next_level(bytes rows not None, u64 most):
    """The unfinished canonical positions one move later, or None if they are more than `most`."""
    cdef Py_ssize_t row, steps = 0, count = count_rows(rows)
    cdef const Packed* given = first_row(rows)
    cdef ClassSet classes = ClassSet(NULL, NULL, 0, 0)
    cdef int listed[ACTION_COUNT]
    cdef int index
    cdef Packed child
    try:
        with nogil:
            for row in range(count):
                for index in range(list_legal(given + row, listed)):
                    steps += 1
                    heed_interrupt(steps)
                    child = packed_after(given + row, listed[index])
                    if not standing_of(&child)[1]:
                        add_class(&classes, &child)
                if classes.count > most:
                    break
        return new_rows(classes.members, classes.count) if classes.count <= most else None
    finally:
        free_classes(&classes)
