# Numbered permutations, for numbered symmetries.

cdef inline int reorder(int* members, int count, int number) noexcept nogil:
    """Put them in the order numbered `number` modulo count!, and return the quotient.

    Order 0 changes nothing.
    """
    cdef int index, other
    for index in range(count):
        other = index + number % (count - index)
        members[index], members[other] = members[other], members[index]
        number //= count - index
    return number
