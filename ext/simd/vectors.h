// Vector and bit operations. No intrinsic stands outside the AVX2 form, so support for another
// processor is one more form beside it.
#pragma once

#include <stdint.h>
#include <string.h>

#define VECTOR_OP static inline __attribute__((always_inline))

typedef int8_t Bytes16 __attribute__((vector_size(16)));
typedef int8_t Bytes32 __attribute__((vector_size(32)));
typedef uint8_t Unsigned16 __attribute__((vector_size(16)));
typedef uint8_t Unsigned32 __attribute__((vector_size(32)));
typedef int16_t Shorts __attribute__((vector_size(32)));
typedef uint64_t Lanes __attribute__((vector_size(32)));

VECTOR_OP Bytes16 bytes16(int8_t byte) { return Bytes16{} + byte; }
VECTOR_OP Bytes32 bytes32(int8_t byte) { return Bytes32{} + byte; }
VECTOR_OP Shorts shorts(int16_t value) { return Shorts{} + value; }
VECTOR_OP Lanes lanes(uint64_t value) { return Lanes{} + value; }
VECTOR_OP Bytes32 as_bytes(Shorts v) { return (Bytes32)v; }
VECTOR_OP Bytes32 as_bytes(Lanes v) { return (Bytes32)v; }
VECTOR_OP Shorts as_shorts(Bytes32 v) { return (Shorts)v; }
VECTOR_OP Shorts as_shorts(Lanes v) { return (Shorts)v; }
VECTOR_OP Lanes as_lanes(Bytes32 v) { return (Lanes)v; }

#ifdef __AVX2__
#include "avx2.h"
#else
#include "portable.h"
#endif

// Forms that let one routine serve vectors of both widths.
VECTOR_OP Bytes16 look_up(Bytes16 table, Bytes16 at) { return shuffle(table, at); }
VECTOR_OP Bytes32 look_up(Bytes16 table, Bytes32 at) { return shuffle(twice(table), at); }
VECTOR_OP Bytes16 merge_halves(Bytes16 v) { return v; }
VECTOR_OP Bytes16 merge_halves(Bytes32 v) { return low(v) | high(v); }
VECTOR_OP Shorts widen(Bytes32 v) { return widen(low(v)) + widen(high(v)); }
VECTOR_OP int sum(Bytes32 v) { return sum(low(v)) + sum(high(v)); }
VECTOR_OP Unsigned16 as_unsigned(Bytes16 v) { return (Unsigned16)v; }
VECTOR_OP Unsigned32 as_unsigned(Bytes32 v) { return (Unsigned32)v; }
template <class V> VECTOR_OP V add_wrapping(V a, V b) { return (V)(as_unsigned(a) + as_unsigned(b)); }
template <class V> VECTOR_OP V subtract_wrapping(V a, V b) {
    return (V)(as_unsigned(a) - as_unsigned(b));
}
template <class V> VECTOR_OP V is_zero(V v) { return equal(v, V{}); }

// Loading the elements of two vectors is cheaper than extracting them from registers.
VECTOR_OP void keep_in_memory(Shorts* pair) { __asm__("" : "+m"(pair[0]), "+m"(pair[1])); }

// One cache line of weights.
struct alignas(64) Row { Shorts first, second; };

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
SET_OPERATORS(Wide, static __attribute__((noinline)))
template <int N> VECTOR_OP uint64_t* words_of(const Parts<N>& set) { return (uint64_t*)&set; }
