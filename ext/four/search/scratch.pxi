# The memory that each worker takes for one search of FOUR.

cdef struct Killer:  # a move that succeeded lately, with the same pieces in hand
    int move
    int cost

cdef struct Lead:  # what a search that was stopped knew about the position after a root's move
    int action
    int answer
    float proof_number
    float disproof_number

cdef cppclass Scratch:
    Numbering[Narrow] narrow
    Numbering[Medium] medium
    Numbering[Wide] wide
    SpotList listing
    Coverage[Wide] coverage
    int moves[LONGEST_GAME + 2][MOST_LEGAL_MOVES]  # [plies], since the stack may be small
    Layout layouts[LONGEST_GAME + 2]  # [plies], along the path of the proof-number search
    Killer killers[1 << 11]  # [the top of the hands' hash]
    Lead leads[MOST_LEGAL_MOVES]
    int lead_count
    Record leads_root  # the root of those leads
    u64 node_limit  # of the small subtree in hand
    u64 tree_bytes  # that the proof-number search holds


cdef inline Scratch* scratch_of(const Worker* worker) noexcept nogil:
    return <Scratch*>worker.scratch


cdef inline u64 tree_memory(const Worker* worker) noexcept nogil:
    """For the proof-number search, and as much again for a look-ahead."""
    return max(worker.team.spare_memory, <u64>1 << 20)
