# The choice of a width for the sets of spots: the narrowest that holds them.
#
# A proof on narrower sets says nothing about the spots that were left out. So in the wider
# position, its grounds are all the bits.

cdef enum Width:
    NARROW
    MEDIUM
    WIDE


cdef inline Width width_for(int most_of_a_shape) noexcept nogil:
    return NARROW if most_of_a_shape <= 64 else MEDIUM if most_of_a_shape <= 128 else WIDE
