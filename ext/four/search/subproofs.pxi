# Samples for training the evaluation: positions that a proof-number search has answered on its way,
# with the nodes that each took there. Only `sample_proof` in survey.pxi asks for them.

from libc.math cimport exp


cdef enum:
    NODES_OF_A_SAMPLE = 2000

cdef struct Subproof:
    Description description
    u16 wins
    float nodes
    float expected  # the nodes that the evaluation expected

cdef struct Subproofs:
    Subproof* samples
    int count
    int capacity
    double credit  # the expected nodes since the last sample


cdef void note_subproof(Subproofs* found, Layout layout, bint wins, u32 nodes) noexcept nogil:
    """Keep all costly positions, and some of the many cheap ones.

    The expected cost decides. The real one would favour the positions that turn out costly, and so
    teach costs that are too high.
    """
    cdef Subproof* sample = &found.samples[found.count]
    cdef double expected = exp(likely_cost(evaluate(&layout.board)) / <double>UNIT)
    found.credit += expected
    if found.credit < NODES_OF_A_SAMPLE or found.count == found.capacity:
        return
    if describe(&sample.description, &layout.board):
        sample.wins, sample.nodes, sample.expected = wins, nodes, expected
        found.count += 1
        found.credit = 0
