// The back end for 64-bit Arm.
#pragma once

#include <arm_neon.h>

#define U8(v) ((uint8x16_t)(v))
#define S8(v) ((int8x16_t)(v))
#define U16(v) ((uint16x8_t)(v))
#define S16(v) ((int16x8_t)(v))
#define U32(v) ((uint32x4_t)(v))

VECTOR_OP int count_bits(uint64_t bits) { return __builtin_popcountll(bits); }
VECTOR_OP Bytes16 shuffle(Bytes16 v, Bytes16 at) { return (Bytes16)vqtbl1q_u8(U8(v), U8(at)); }
VECTOR_OP Bytes16 high_nibbles(Bytes16 v) { return (Bytes16)vshrq_n_u8(U8(v), 4); }
VECTOR_OP Bytes16 bits_by_byte(Bytes16 v) { return (Bytes16)vcntq_u8(U8(v)); }
VECTOR_OP Bytes16 minimum(Bytes16 a, Bytes16 b) { return (Bytes16)vminq_u8(U8(a), U8(b)); }
VECTOR_OP Bytes16 average(Bytes16 a, Bytes16 b) { return (Bytes16)vrhaddq_u8(U8(a), U8(b)); }
VECTOR_OP Shorts8 minimum(Shorts8 a, Shorts8 b) { return (Shorts8)vminq_s16(S16(a), S16(b)); }
VECTOR_OP Shorts8 maximum(Shorts8 a, Shorts8 b) { return (Shorts8)vmaxq_s16(S16(a), S16(b)); }
VECTOR_OP Shorts8 widen_low(Bytes16 v) { return (Shorts8)vmovl_s8(vget_low_s8(S8(v))); }
VECTOR_OP Shorts8 widen_high(Bytes16 v) { return (Shorts8)vmovl_high_s8(S8(v)); }
VECTOR_OP Lanes2 sum_by_lane(Bytes16 v) {
    return (Lanes2)vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(U8(v))));
}
// Each sign is masked to its own bit. The two halves are interleaved, so that one horizontal sum
// gives both bytes of the result.
VECTOR_OP uint32_t signs(Bytes16 v) {
    Unsigned16 places = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t bits = U8((Unsigned16)(v >> 7) & places);
    return vaddvq_u16(U16(vzip1q_u8(bits, vextq_u8(bits, bits, 8))));
}
VECTOR_OP uint32_t signs(Shorts8 a, Shorts8 b) { return signs((Bytes16)vuzp2q_u8(U8(a), U8(b))); }
VECTOR_OP uint32_t signs(Lanes2 a, Lanes2 b) {
    Quads4 places = {1, 2, 4, 8};
    return vaddvq_u32(U32((Quads4)vuzp2q_u32(U32(a), U32(b)) >> 31 & places));
}
VECTOR_OP bool any_bit(Lanes2 v) { return ((Lanes2)vpmaxq_u32(U32(v), U32(v)))[0]; }
VECTOR_OP bool any_zero_quad(Bytes16 v) { return vminvq_u32(U32(v)) == 0; }
VECTOR_OP int sum(Bytes16 v) { return vaddlvq_s8(S8(v)); }
VECTOR_OP int sum(Quads4 v) { return vaddvq_s32((int32x4_t)v); }
VECTOR_OP int least(Shorts8 a, Shorts8 b) { return vminvq_u16(vminq_u16(U16(a), U16(b))); }
VECTOR_OP Quads4 products(Shorts8 a, Shorts8 b) {
    int32x4_t first = vmull_s16(vget_low_s16(S16(a)), vget_low_s16(S16(b)));
    return (Quads4)vmlal_high_s16(first, S16(a), S16(b));
}

#undef U8
#undef S8
#undef U16
#undef S16
#undef U32
