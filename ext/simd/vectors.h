// Vector and bit operations. vectors.pxd says what each does.
//
// A back end gives the few operations on 16 bytes that differ between processors. Vectors of 32
// bytes are AVX2's own, or else pairs of those. Intrinsics are used only in the back ends.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define VECTOR_OP static inline __attribute__((always_inline))

typedef int8_t Bytes16 __attribute__((vector_size(16)));
typedef uint8_t Unsigned16 __attribute__((vector_size(16)));
typedef int16_t Shorts8 __attribute__((vector_size(16)));
typedef uint16_t UnsignedShorts8 __attribute__((vector_size(16)));
typedef int32_t Quads4 __attribute__((vector_size(16)));
typedef uint64_t Lanes2 __attribute__((vector_size(16)));

#if defined(BUILD_AVX2) || defined(BUILD_SSE4)
#include "sse4.h"
#elif defined(BUILD_NEON)
#include "neon.h"
#elif defined(BUILD_SIMD128)
#include "simd128.h"
#else
#include "portable.h"
#endif

VECTOR_OP int lowest_bit(uint64_t bits) { return bits ? __builtin_ctzll(bits) : 64; }
VECTOR_OP int bit_length(uint64_t bits) { return 64 - (bits ? __builtin_clzll(bits) : 64); }
static inline uint64_t extract_bits(uint64_t bits, uint64_t mask) {
    uint64_t packed = 0;
    for (int i = 0; mask; mask &= mask - 1) packed |= uint64_t((bits & mask & -mask) != 0) << i++;
    return packed;
}

VECTOR_OP Bytes16 bytes16(int8_t byte) { return Bytes16{} + byte; }
VECTOR_OP Bytes16 bytes_of_word(uint64_t word) { return (Bytes16)Lanes2{word, 0}; }
VECTOR_OP Bytes16 equal(Bytes16 a, Bytes16 b) { return (Bytes16)(a == b); }
VECTOR_OP Bytes16 shift_left(Bytes16 v, int bits) { return (Bytes16)((Lanes2)v << bits); }
VECTOR_OP Bytes16 add_wrapping(Bytes16 a, Bytes16 b) { return (Bytes16)((Unsigned16)a + (Unsigned16)b); }
VECTOR_OP Bytes16 subtract_wrapping(Bytes16 a, Bytes16 b) {
    return (Bytes16)((Unsigned16)a - (Unsigned16)b);
}

#ifdef BUILD_AVX2
#include "avx2.h"
#else
#include "halves.h"
#endif

// Forms that let one routine serve vectors of both widths.
VECTOR_OP Bytes32 bytes32(int8_t byte) { return twice(bytes16(byte)); }
VECTOR_OP bool any_bit(Bytes32 v) { return any_bit(as_lanes(v)); }
VECTOR_OP Bytes16 as_wide_as(const Bytes32& v, Bytes16) { return low(v); }
VECTOR_OP Bytes32 as_wide_as(const Bytes32& v, Bytes32) { return v; }
VECTOR_OP Bytes16 look_up(Bytes16 table, Bytes16 at) { return shuffle(table, at); }
VECTOR_OP Bytes32 look_up(Bytes16 table, Bytes32 at) { return shuffle(twice(table), at); }
VECTOR_OP Bytes16 merge_halves(Bytes16 v) { return v; }
VECTOR_OP Bytes16 merge_halves(Bytes32 v) { return low(v) | high(v); }
VECTOR_OP Shorts widen(Bytes32 v) { return widen(low(v)) + widen(high(v)); }
VECTOR_OP int sum(Bytes32 v) { return sum(low(v)) + sum(high(v)); }
VECTOR_OP Bytes32 shift_left(Bytes32 v, int bits) { return as_bytes(as_lanes(v) << bits); }
template <class V> VECTOR_OP V is_zero(V v) { return equal(v, V{}); }

#include "lanes.h"

// Loading the elements of two vectors is cheaper than extracting them from registers.
VECTOR_OP void keep_in_memory(Shorts* pair) { __asm__("" : "+m"(pair[0]), "+m"(pair[1])); }

// One cache line of weights.
struct alignas(64) Neurons { Shorts first, second; };

// A bit set made of several vectors.
template <int N> struct Parts { Lanes parts[N]; };
typedef Parts<1> Narrow;
typedef Parts<2> Medium;
typedef Parts<16> Wide;

// Wide sets are rare, so their operations stay out of line: that keeps the build short.
#define PARTWISE(Set, HOW, op)                                  \
    HOW Set operator op(const Set& a, const Set& b) {           \
        Set r;                                                  \
        for (size_t i = 0; i < sizeof r / 32; i++) r.parts[i] = a.parts[i] op b.parts[i]; \
        return r;                                               \
    }                                                           \
    HOW Set operator op(const Set& a, const Lanes& b) {         \
        Set r;                                                  \
        for (size_t i = 0; i < sizeof r / 32; i++) r.parts[i] = a.parts[i] op b; \
        return r;                                               \
    }
#define SET_OPERATORS(Set, HOW)                                 \
    PARTWISE(Set, HOW, &) PARTWISE(Set, HOW, |) PARTWISE(Set, HOW, ^) \
    VECTOR_OP Set operator~(const Set& a) { return a ^ lanes(~0ull); }
SET_OPERATORS(Narrow, VECTOR_OP)
SET_OPERATORS(Medium, VECTOR_OP)
SET_OPERATORS(Wide, static __attribute__((noinline, unused)))
template <int N> VECTOR_OP uint64_t* words_of(const Parts<N>& set) { return (uint64_t*)&set; }
