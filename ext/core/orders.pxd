# Numbers the permutations of a list, so that a symmetry can be named by a number.

cdef inline int reorder(int* members, int count, int number) noexcept nogil:
    """Apply permutation `number` modulo count! to the members, and return `number` // count!.

    Permutation 0 is the identity.
    """
    cdef int index, other
    for index in range(count):
        other = index + number % (count - index)
        members[index], members[other] = members[other], members[index]
        number //= count - index
    return number
