// Vectors for Quarto's lanes: a byte for each of many searches, as wide as the build allows.
#pragma once

#ifdef BUILD_AVX2
constexpr int LANE_COUNT = 32;
#else
constexpr int LANE_COUNT = 16;
#endif

typedef uint8_t LaneBytes __attribute__((vector_size(LANE_COUNT)));
typedef int8_t SignedLaneBytes __attribute__((vector_size(LANE_COUNT)));
typedef uint16_t LanePairs __attribute__((vector_size(LANE_COUNT)));

// For WebAssembly, Clang would merge a comparison with its neighbours into a "not equal" or a count
// of bits. Each is one instruction there, but several on the processor that runs it.
VECTOR_OP LaneBytes as_written(LaneBytes v) {
#ifdef BUILD_SIMD128
    __asm__("" : "+r"(v));
#endif
    return v;
}

VECTOR_OP LaneBytes in_all_lanes(uint8_t byte) { return LaneBytes{} + byte; }
VECTOR_OP LaneBytes same(LaneBytes a, LaneBytes b) { return as_written((LaneBytes)(as_written(a) == b)); }
VECTOR_OP LaneBytes is_zero(LaneBytes v) { return same(v, LaneBytes{}); }
VECTOR_OP LaneBytes blend(LaneBytes mask, LaneBytes a, LaneBytes b) { return ((a ^ b) & mask) ^ b; }
VECTOR_OP LaneBytes if_meet(LaneBytes a, LaneBytes b, LaneBytes v) {
    return v & ~is_zero(as_written(a) & b);
}
VECTOR_OP LaneBytes upper_nibbles(LaneBytes v) { return (LaneBytes)((LanePairs)v >> 4); }
VECTOR_OP LaneBytes average(LaneBytes a, LaneBytes b) {
    return (LaneBytes)average((SignedLaneBytes)a, (SignedLaneBytes)b);
}
VECTOR_OP LaneBytes look_up(LaneBytes table, LaneBytes at) {
    return (LaneBytes)shuffle((SignedLaneBytes)table, (SignedLaneBytes)at);
}
VECTOR_OP uint32_t lanes_with(LaneBytes v, uint8_t bits) {
    return signs((SignedLaneBytes)~is_zero(v & bits));
}
