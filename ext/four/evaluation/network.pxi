# The evaluation: a neural network that estimates a whole position, at any stage of the game.
#
#     each colour's rows ─┬─ + ── clip ── sum over the colours ─┐
#     the board's rows ───┴────── clip ─────────────────────────┴── layer ── layer ── outputs
#
# The first half of the board's sum is added to each colour's. All arithmetic is in integers, so
# every build gives the same result. tools/train_four.py is the same network for training.

from libc.math cimport tanh


cdef enum:
    SUM_WIDTH = 64         # the neurons in the sum of one colour's rows
    VECTORS = SUM_WIDTH // 16
    FIRST_LAYER = 64
    SECOND_LAYER = 32
    UNIT = 256             # 1.0, in the weights, the sums and the outputs
    CEILING = 8 * UNIT     # where activations are clipped
    HEAVIEST = 2 * UNIT    # no sum can overflow with weights up to this
    CERTAIN = 24 * UNIT    # log odds beyond any estimate, which mark a known result
    COSTLIEST = 64 * UNIT  # the largest cost

cdef cppclass EvalWeights:
    Shorts of_colour[COLOUR_ROW_COUNT][VECTORS]
    Shorts of_board[BOARD_ROW_COUNT][2 * VECTORS]
    short first[FIRST_LAYER][2 * SUM_WIDTH]
    short second[SECOND_LAYER][FIRST_LAYER]
    short outputs[3][SECOND_LAYER]
    short first_biases[FIRST_LAYER]
    short second_biases[SECOND_LAYER]
    short output_biases[16]  # three, and zeros up to a whole vector

cdef struct Evaluation:  # the network's outputs, for the mover and in UNITs
    int odds     # the log odds of a win: -CERTAIN if there is no move
    int if_won   # the log of the nodes that a proof of the win would take
    int if_lost  # the same for a proof of the loss

cdef EvalWeights EVAL_WEIGHTS


cdef inline Shorts clipped(Shorts values) noexcept nogil:
    return minimum(maximum(values, shorts(0)), shorts(CEILING))


cdef inline void pool_features(Shorts* pooled, const Description* description) noexcept nogil:
    """Compute the input layer: the colours' clipped sums added up, and then the board's."""
    cdef Shorts shared[2 * VECTORS]
    cdef Shorts total[VECTORS]
    cdef Shorts* row
    cdef int index, feature, colour
    for index in range(2 * VECTORS):
        shared[index] = shorts(0)
    for feature in range(BOARD_FEATURES):
        row = EVAL_WEIGHTS.of_board[description.of_board[feature]]
        for index in range(2 * VECTORS):
            shared[index] = shared[index] + row[index]
    for index in range(VECTORS):
        pooled[index], pooled[VECTORS + index] = shorts(0), clipped(shared[VECTORS + index])
    for colour in range(4):
        for index in range(VECTORS):
            total[index] = shared[index]
        for feature in range(COLOUR_FEATURES):
            row = EVAL_WEIGHTS.of_colour[description.of_colour[colour][feature]]
            for index in range(VECTORS):
                total[index] = total[index] + row[index]
        for index in range(VECTORS):
            pooled[index] = pooled[index] + clipped(total[index])


cdef inline int weighed(const short* inputs, const short* weights, int count) noexcept nogil:
    cdef int index, total = 0
    for index in range(count):
        total += inputs[index] * weights[index]
    return total


cdef inline short neuron(
    const short* inputs, const short* weights, int count, int bias
) noexcept nogil:
    cdef int total = weighed(inputs, weights, count) + UNIT // 2
    return min(max((total >> 8) + bias, <int>0), <int>CEILING)


cdef Evaluation evaluate(const Board* board) noexcept nogil:
    cdef Description description
    if not describe(&description, board):
        return Evaluation(-CERTAIN, 0, 0)
    cdef Shorts pooled[2 * VECTORS]
    cdef short first[FIRST_LAYER]
    cdef short second[SECOND_LAYER]
    cdef int outputs[3]
    cdef int index
    pool_features(pooled, &description)
    for index in range(FIRST_LAYER):
        first[index] = neuron(
            <short*>pooled, EVAL_WEIGHTS.first[index], 2 * SUM_WIDTH,
            EVAL_WEIGHTS.first_biases[index],
        )
    for index in range(SECOND_LAYER):
        second[index] = neuron(
            first, EVAL_WEIGHTS.second[index], FIRST_LAYER, EVAL_WEIGHTS.second_biases[index]
        )
    for index in range(3):  # the outputs are scaled by four, to reach the opening's costs
        outputs[index] = 4 * EVAL_WEIGHTS.output_biases[index] + (
            weighed(second, EVAL_WEIGHTS.outputs[index], SECOND_LAYER) // (UNIT // 4)
        )
    return Evaluation(
        min(max(outputs[0], -CERTAIN // 2), CERTAIN // 2),
        min(max(outputs[1], 0), <int>COSTLIEST),
        min(max(outputs[2], 0), <int>COSTLIEST),
    )


cdef inline int likely_cost(Evaluation evaluation) noexcept nogil:
    return evaluation.if_won if evaluation.odds > 0 else evaluation.if_lost


cdef inline double estimate_of(int odds) noexcept nogil:
    """Convert log odds to an expected value.

    It stays short of -1 and 1, which only a proof gives.
    """
    return 0.999 * tanh(odds / (2.0 * UNIT))
