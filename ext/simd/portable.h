// The operations of vectors.h for any processor. Where a machine has no 32-byte vectors, the
// compiler would compare them element by element, so those operations work on the two halves.
#pragma once

typedef int16_t Shorts8 __attribute__((vector_size(16)));
typedef int32_t Quads4 __attribute__((vector_size(16)));
typedef uint64_t Lanes2 __attribute__((vector_size(16)));

#define EACH(n) for (int i = 0; i < (n); i++)
#define BY_HALVES(Half, expression)                                   \
    union { decltype(a) whole; Half half[2]; } x = {a}, y = {b}, r;   \
    EACH(2) { Half a = x.half[i], b = y.half[i]; r.half[i] = (Half)(expression); } \
    return r.whole;

// Pairs of bits, then nibbles, then bytes.
template <class Words> VECTOR_OP Words count_in_bytes(Words v) {
    v -= v >> 1 & 0x5555555555555555;
    v = (v & 0x3333333333333333) + (v >> 2 & 0x3333333333333333);
    return (v + (v >> 4)) & 0x0f0f0f0f0f0f0f0f;
}
VECTOR_OP int count_bits(uint64_t bits) { return count_in_bytes(bits) * 0x0101010101010101 >> 56; }
VECTOR_OP int lowest_bit(uint64_t bits) { return bits ? __builtin_ctzll(bits) : 64; }
VECTOR_OP int bit_length(uint64_t bits) { return bits ? 64 - __builtin_clzll(bits) : 0; }
static uint64_t extract_bits(uint64_t bits, uint64_t mask) {
    uint64_t packed = 0;
    for (int i = 0; mask; mask &= mask - 1) packed |= uint64_t((bits & mask & -mask) != 0) << i++;
    return packed;
}
static uint64_t deposit_bits(uint64_t bits, uint64_t mask) {
    uint64_t spread = 0;
    for (; mask; mask &= mask - 1, bits >>= 1) spread |= mask & -mask & -(bits & 1);
    return spread;
}

VECTOR_OP Bytes16 equal(Bytes16 a, Bytes16 b) { return (Bytes16)(a == b); }
VECTOR_OP Bytes32 equal(Bytes32 a, Bytes32 b) { BY_HALVES(Bytes16, a == b) }
VECTOR_OP Shorts equal(Shorts a, Shorts b) { BY_HALVES(Shorts8, a == b) }
VECTOR_OP Lanes equal(Lanes a, Lanes b) { EACH(4) a[i] = -uint64_t(a[i] == b[i]); return a; }
VECTOR_OP Bytes32 minimum(Bytes32 a, Bytes32 b) { BY_HALVES(Unsigned16, a < b ? a : b) }
VECTOR_OP Shorts minimum(Shorts a, Shorts b) { BY_HALVES(Shorts8, a < b ? a : b) }
VECTOR_OP Shorts maximum(Shorts a, Shorts b) { BY_HALVES(Shorts8, a > b ? a : b) }

VECTOR_OP Bytes16 low(Bytes32 v) { Bytes16 r; memcpy(&r, &v, 16); return r; }
VECTOR_OP Bytes16 high(Bytes32 v) { Bytes16 r; memcpy(&r, (char*)&v + 16, 16); return r; }
VECTOR_OP Bytes32 join(Bytes16 a, Bytes16 b) {
    union { Bytes16 half[2]; Bytes32 whole; } r = {{a, b}};
    return r.whole;
}
VECTOR_OP Bytes32 twice(Bytes16 v) { return join(v, v); }
static __attribute__((noinline)) Bytes16 shuffle(Bytes16 v, Bytes16 at) {
    Lanes2 indices = (Lanes2)(at & 15), picked = {};
    const uint8_t* source = (const uint8_t*)&v;
    EACH(2) {
        uint64_t word = 0;
        for (int bit = 0; bit < 64; bit += 8) word |= uint64_t(source[indices[i] >> bit & 255]) << bit;
        picked[i] = word;
    }
    return (Bytes16)picked & (Bytes16)(at >= 0);
}
VECTOR_OP Bytes32 shuffle(Bytes32 v, Bytes32 at) {
    return join(shuffle(low(v), low(at)), shuffle(high(v), high(at)));
}
VECTOR_OP Bytes32 high_nibbles(Bytes32 v) { return (Bytes32)((Lanes)v >> 4) & 15; }
VECTOR_OP Bytes16 bits_by_byte(Bytes16 v) { return (Bytes16)count_in_bytes((Lanes2)v); }
VECTOR_OP Bytes32 bits_by_byte(Bytes32 v) { return (Bytes32)count_in_bytes((Lanes)v); }
VECTOR_OP Shorts widen(Bytes16 v) { return __builtin_convertvector(v, Shorts); }
VECTOR_OP Lanes sum_by_lane(Bytes32 v) {
    Lanes r = ((Lanes)v & 0x00ff00ff00ff00ff) + ((Lanes)v >> 8 & 0x00ff00ff00ff00ff);
    r += r >> 16;
    return (r + (r >> 32)) & 0xffff;
}
VECTOR_OP uint32_t signs(Bytes16 v) {
    Lanes2 tops = (Lanes2)v & 0x8080808080808080;  // the product gathers them in its top byte
    return tops[0] * 0x0002040810204081 >> 56 | tops[1] * 0x0002040810204081 >> 56 << 8;
}
VECTOR_OP uint32_t signs(Shorts v) { return signs(__builtin_convertvector(v >> 8, Bytes16)); }
VECTOR_OP uint32_t signs(Lanes v) { uint32_t r = 0; EACH(4) r |= v[i] >> 63 << i; return r; }
VECTOR_OP bool any_bit(Lanes v) { return v[0] | v[1] | v[2] | v[3]; }
VECTOR_OP bool any_zero_quad(Bytes32 v) {
    Lanes2 zeros = (Lanes2)(((Quads4)low(v) == 0) | ((Quads4)high(v) == 0));
    return zeros[0] | zeros[1];
}
VECTOR_OP int sum(Bytes16 v) { int r = 0; EACH(16) r += v[i]; return r; }
VECTOR_OP int least(Shorts v) {
    uint16_t r = 0xffff;
    EACH(16) r = (uint16_t)v[i] < r ? v[i] : r;
    return r;
}
VECTOR_OP int dot(Shorts a, Shorts b, Shorts c, Shorts d) {
    int r = 0;
    EACH(16) r += a[i] * b[i] + c[i] * d[i];
    return r;
}

#undef BY_HALVES
#undef EACH
