# The memory that each worker takes for one search of FOUR.

cdef struct Killer:  # a move that succeeded lately, with the same pieces in hand
    int move
    int cost  # the move network's COST_IF_GOOD for it then

cdef struct Lead:  # the state of a root move when a search ended
    int action
    int answer  # the opponent's answer after it, with that position's numbers
    float proof_number
    float disproof_number

cdef cppclass Scratch:
    Numbering[Narrow] narrow  # the current numbering of each width
    Numbering[Medium] medium
    Numbering[Wide] wide
    SpotList listing          # the root's spots
    Coverage[Wide] coverage   # working memory for `number_spots`
    int moves[LONGEST_GAME + 2][MOST_LEGAL_MOVES]  # [plies], since the stack may be small
    Layout layouts[LONGEST_GAME + 2]  # [plies], along the path of the proof-number search
    Killer killers[1 << 11]   # [the top of the hands' hash]
    Lead leads[MOST_LEGAL_MOVES]
    int lead_count
    Record leads_root         # the position that `leads` belongs to
    Subproofs* subproofs      # where a search for training puts its samples, or else NULL
    u64 node_limit            # the node count at which the depth-first search gives up
    u64 tree_bytes            # the memory that the proof tree holds


cdef inline Scratch* scratch_of(const Worker* worker) noexcept nogil:
    return <Scratch*>worker.scratch


cdef inline u64 tree_memory(const Worker* worker) noexcept nogil:
    """Return the bytes that the proof tree may hold. A look-ahead may take as many again."""
    return max(worker.team.spare_memory, <u64>1 << 20)
