# The fitted weights that order moves. They change the effort, never the answer.

cdef cppclass OrderWeights:
    Bytes16 lines    # each line after the placement, by its kind
    Bytes16 gifts    # the placement, by the number of safe pieces that it leaves
    Bytes16 matches  # each line, by its kind in the given piece's traits alone
    Bytes16 replies  # each empty cell, by the safe pieces left if the given piece goes there

cdef OrderWeights WEIGHTS[4 * PATTERN_COUNT][2 * 17]  # [rules][17 * attacking + empty cells]
