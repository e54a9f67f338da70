# The fitted weights that order moves. They change the effort, never the answer.

cdef cppclass OrderWeights:
    Bytes16 lines    # for each line after the placement, by its type (ordering.pxi)
    Bytes16 gifts    # for the placement, by the number of safe pieces that it leaves
    Bytes16 matches  # for each line, by its type if only the gift's traits count
    Bytes16 replies  # for each empty cell, by the safe pieces left if the gift goes there

cdef OrderWeights WEIGHTS[4 * PATTERN_COUNT][2 * 17]  # [rules][17 * attacking + empty cells]
