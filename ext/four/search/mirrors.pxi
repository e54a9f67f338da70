# Early in the game, several moves of a root may be mirror images of each other.

cpdef enum:
    MOST_PIECES_WITH_SYMMETRY = 3  # later positions are rarely their own mirror image


cdef int drop_mirror_images(
    const SpotList* listing, const Record* record, int* moves, int count
) noexcept nogil:
    """Keep one of each group of moves that lead to the same position, up to symmetry."""
    cdef int index, earlier, placed = 0, kept = 0
    for index in range(32):
        placed += record.pieces[index].form != 0
    if placed > MOST_PIECES_WITH_SYMMETRY:
        return count
    cdef Record* seen = <Record*>malloc(count * sizeof(Record))
    if not seen:
        return count  # the copies cost only time
    for index in range(count):
        seen[kept] = record_after(record, action_of_move(listing, moves[index]))
        seen[kept] = canonical_record(&seen[kept])
        for earlier in range(kept):
            if memcmp(&seen[earlier], &seen[kept], sizeof(Record)) == 0:
                break
        else:
            moves[kept] = moves[index]
            kept += 1
    free(seen)
    return kept
