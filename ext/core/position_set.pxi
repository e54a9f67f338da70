# A hash set of canonical positions. It uses linear probing, and keeps the order of insertion.

cdef struct PositionSet:
    Packed* members  # in the order of insertion
    u32* slots       # the hash table, of 2 * room entries: 0 if free, or a member's index plus one
    u64 count
    u64 room         # the capacity of `members`, a power of two


cdef inline u64 hash_of(const Packed* least) noexcept nogil:
    cdef u64 word = 0, stream = 0
    cdef size_t offset
    for offset in range(0, sizeof(Packed), 8):
        memcpy(&word, <const char*>least + min(offset, sizeof(Packed) - 8), 8)
        stream ^= word
        stream = next_random(&stream)
    return stream


cdef inline u32* first_slot(const PositionSet* found, u64 hashed) noexcept nogil:
    return found.slots + (hashed & (2 * found.room - 1))


cdef u32* slot_for(const PositionSet* found, const Packed* least) noexcept nogil:
    """Return the slot that holds the position, or the free slot where it belongs."""
    cdef u64 slot = first_slot(found, hash_of(least)) - found.slots
    while found.slots[slot]:
        if memcmp(found.members + found.slots[slot] - 1, least, sizeof(Packed)) == 0:
            break
        slot = (slot + 1) & (2 * found.room - 1)
    return found.slots + slot


cdef inline u64 next_room(const PositionSet* found) noexcept nogil:
    return max(2 * found.room, <u64>64)


cdef int double_room(PositionSet* found) except -1 nogil:
    cdef u64 index, room = next_room(found)
    cdef void* members = NULL if room >> 32 else realloc(found.members, room * sizeof(Packed))
    free(found.slots)
    found.slots = <u32*>calloc(2 * room, sizeof(u32)) if members else NULL
    if members:
        found.members, found.room = <Packed*>members, room
    if not found.slots:
        with gil:
            raise MemoryError("the positions do not fit the memory")
    for index in range(found.count):
        poll_interrupt(index)
        slot_for(found, found.members + index)[0] = index + 1
    return 0


cdef Py_ssize_t add_member(PositionSet* found, const Packed* least) except -1 nogil:
    """Return the index of a canonical position, after appending it if it is new."""
    if found.count == found.room:
        double_room(found)
    cdef u32* slot = slot_for(found, least)
    if not slot[0]:
        found.members[found.count] = least[0]
        found.count += 1
        slot[0] = found.count
    return slot[0] - 1


cdef Py_ssize_t add_canonical(PositionSet* found, const Packed* position) except -1 nogil:
    cdef Packed least = canonical_of(position)
    return add_member(found, &least)


cdef void empty_set(PositionSet* found) noexcept nogil:
    if found.count:
        memset(found.slots, 0, 2 * found.room * sizeof(u32))
    found.count = 0


cdef void free_set(PositionSet* found) noexcept nogil:
    free(found.members)
    free(found.slots)


def canonical_rows(bytes rows not None):
    cdef Py_ssize_t row, count = count_rows(rows)
    cdef const Packed* given = first_row(rows)
    cdef bytes results = new_rows(NULL, count)
    cdef Packed* out = first_row(results)
    with nogil:
        for row in range(count):
            poll_interrupt(row)
            out[row] = canonical_of(given + row)
    return results


def unique_rows(bytes rows not None, array):
    """Return the first row of each symmetry class, unchanged.

    The array receives each row's class.
    """
    cdef Py_ssize_t row, index, kept = 0, count = count_rows(rows)
    cdef const Packed* given = first_row(rows)
    cdef long long* classes = <long long*>memory_of(array, 8 * count)
    cdef bytes results = new_rows(NULL, count)
    cdef Packed* out = first_row(results)
    cdef PositionSet found = PositionSet(NULL, NULL, 0, 0)
    try:
        with nogil:
            for row in range(count):
                poll_interrupt(row)
                index = add_canonical(&found, given + row)
                if classes:
                    classes[row] = index
                if index == kept:
                    out[kept] = given[row]
                    kept += 1
    finally:
        free_set(&found)
    return results if kept == count else new_rows(out, kept)
