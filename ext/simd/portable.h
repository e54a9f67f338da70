// The back end for any little-endian processor. The others are tested against it.
#pragma once

#define EACH(n) for (int i = 0; i < (n); i++)

// Counts the bits of each byte, by adding pairs of bits and then nibbles.
template <class Words> VECTOR_OP Words count_in_bytes(Words v) {
    v -= v >> 1 & 0x5555555555555555;
    v = (v & 0x3333333333333333) + (v >> 2 & 0x3333333333333333);
    return (v + (v >> 4)) & 0x0f0f0f0f0f0f0f0f;
}
VECTOR_OP int count_bits(uint64_t bits) { return count_in_bytes(bits) * 0x0101010101010101 >> 56; }
static __attribute__((noinline, unused)) Bytes16 shuffle(Bytes16 v, Bytes16 at) {
    Lanes2 indices = (Lanes2)(at & 15), picked = {};
    const uint8_t* source = (const uint8_t*)&v;
#pragma GCC unroll 16
    EACH(16) picked[i / 8] |= uint64_t(source[indices[i / 8] >> i % 8 * 8 & 255]) << i % 8 * 8;
    return (Bytes16)picked & (Bytes16)(at >= 0);
}
VECTOR_OP Bytes16 high_nibbles(Bytes16 v) { return (Bytes16)((Lanes2)v >> 4) & 15; }
VECTOR_OP Bytes16 bits_by_byte(Bytes16 v) { return (Bytes16)count_in_bytes((Lanes2)v); }
VECTOR_OP Bytes16 average(Bytes16 a, Bytes16 b) {
    return (Bytes16)((Unsigned16)(a | b) - ((Unsigned16)(a ^ b) >> 1));
}
VECTOR_OP Bytes16 minimum(Bytes16 a, Bytes16 b) {
    Unsigned16 x = (Unsigned16)a, y = (Unsigned16)b;
    return (Bytes16)(x < y ? x : y);
}
VECTOR_OP Shorts8 minimum(Shorts8 a, Shorts8 b) { return a < b ? a : b; }
VECTOR_OP Shorts8 maximum(Shorts8 a, Shorts8 b) { return a > b ? a : b; }
VECTOR_OP Shorts8 widen_low(Bytes16 v) { return Shorts8{v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]}; }
VECTOR_OP Shorts8 widen_high(Bytes16 v) { return widen_low((Bytes16)Lanes2{((Lanes2)v)[1], 0}); }
VECTOR_OP Lanes2 sum_by_lane(Bytes16 v) {
    Lanes2 r = ((Lanes2)v & 0x00ff00ff00ff00ff) + ((Lanes2)v >> 8 & 0x00ff00ff00ff00ff);
    r += r >> 16;
    return (r + (r >> 32)) & 0xffff;
}
// In the next two functions, a multiplication gathers the signs in the top bits.
VECTOR_OP uint32_t signs(Bytes16 v) {
    Lanes2 tops = (Lanes2)v & 0x8080808080808080;
    return tops[0] * 0x0002040810204081 >> 56 | tops[1] * 0x0002040810204081 >> 56 << 8;
}
VECTOR_OP uint32_t signs(Shorts8 v) {
    Lanes2 tops = (Lanes2)v & 0x8000800080008000;
    return tops[0] * 0x0000200040008001 >> 60 | tops[1] * 0x0000200040008001 >> 60 << 4;
}
VECTOR_OP uint32_t signs(Shorts8 a, Shorts8 b) { return signs(a) | signs(b) << 8; }
VECTOR_OP uint32_t signs(Lanes2 a, Lanes2 b) {
    return a[0] >> 63 | a[1] >> 63 << 1 | b[0] >> 63 << 2 | b[1] >> 63 << 3;
}
VECTOR_OP bool any_bit(Lanes2 v) { return v[0] | v[1]; }
VECTOR_OP bool any_zero_quad(Bytes16 v) { return any_bit((Lanes2)((Quads4)v == 0)); }
VECTOR_OP int sum(Bytes16 v) {
    Lanes2 halves = sum_by_lane(v ^ -128);
    return int(halves[0] + halves[1]) - 16 * 128;
}
VECTOR_OP int sum(Quads4 v) { return v[0] + v[1] + v[2] + v[3]; }
static inline int least(Shorts8 a, Shorts8 b) {
    UnsignedShorts8 x = (UnsignedShorts8)a, y = (UnsignedShorts8)b, both = x < y ? x : y;
    int r = 0xffff;
    EACH(8) r = both[i] < r ? both[i] : r;
    return r;
}
VECTOR_OP Quads4 products(Shorts8 a, Shorts8 b) {
    Quads4 r = {};
    EACH(8) r[i / 2] += a[i] * b[i];
    return r;
}

#undef EACH
