# Operations on single positions, which Python holds as the bytes of a Packed.

ROW_BYTES = sizeof(Packed)


cdef Packed unpack(bytes packed) except *:
    cdef Packed position
    if len(packed) == sizeof(Packed):
        memcpy(&position, <const char*>packed, sizeof(Packed))
        if is_valid(&position):
            return position
    raise ValueError("not a position of this game")


cdef bytes pack(Packed position):
    return (<const char*>&position)[:sizeof(Packed)]


cdef inline bint has_action(const u64* legal, long long action) noexcept nogil:
    return 0 <= action < ACTION_COUNT and legal[action >> 6] >> (action & 63) & 1


cdef bint is_legal(const Packed* position, int action) noexcept nogil:
    cdef u64 legal[ACTION_WORDS]
    find_legal(position, legal)
    return has_action(legal, action)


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


cdef int first_legal(const Packed* position) noexcept nogil:
    cdef u64 legal[ACTION_WORDS]
    cdef int word
    find_legal(position, legal)
    for word in range(ACTION_WORDS):
        if legal[word]:
            return 64 * word + lowest_bit(legal[word])
    return NO_ACTION


cdef int find_action_to(const Packed* position, const Packed* target) noexcept nogil:
    """Return an action that leads to the target up to symmetry, or NO_ACTION."""
    cdef Packed child, goal = canonical_of(target)
    cdef int listed[ACTION_COUNT]
    cdef int action
    for action in listed[:list_legal(position, listed)]:
        child = packed_after(position, action)
        child = canonical_of(&child)
        if memcmp(&child, &goal, sizeof(Packed)) == 0:
            return action
    return NO_ACTION


def actions(bytes packed not None):
    cdef Packed position = unpack(packed)
    cdef int listed[ACTION_COUNT]
    return [action for action in listed[:list_legal(&position, listed)]]


def after(bytes packed not None, int action):
    cdef Packed position = unpack(packed)
    return pack(packed_after(&position, action)) if is_legal(&position, action) else None


def action_to(bytes packed not None, bytes target not None):
    cdef Packed position = unpack(packed), goal = unpack(target)
    return find_action_to(&position, &goal)


def canonical(bytes packed not None):
    cdef Packed position = unpack(packed)
    return pack(canonical_of(&position))


def standing(bytes packed not None):
    cdef Packed position = unpack(packed)
    cdef Standing found = standing_of(&position)
    return found.player, found.is_over, None if found.winner < 0 else found.winner


def symmetry_count(bytes packed not None):
    cdef Packed position = unpack(packed)
    return count_images(&position)
