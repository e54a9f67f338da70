// Vector and bit operations: an AVX2 form and a portable form of each. No intrinsic stands
// anywhere else, so support for another processor is a change to this file alone.
#pragma once

#include <stdint.h>
#include <string.h>

#define VECTOR_OP static inline __attribute__((always_inline))

typedef int8_t Bytes16 __attribute__((vector_size(16)));
typedef int8_t Bytes32 __attribute__((vector_size(32)));
typedef int16_t Shorts __attribute__((vector_size(32)));
typedef uint64_t Lanes __attribute__((vector_size(32)));

VECTOR_OP int count_bits(uint64_t bits) { return __builtin_popcountll(bits); }
VECTOR_OP Bytes16 bytes16(int8_t byte) { return Bytes16{} + byte; }
VECTOR_OP Bytes32 bytes32(int8_t byte) { return Bytes32{} + byte; }
VECTOR_OP Shorts shorts(int16_t value) { return Shorts{} + value; }
VECTOR_OP Lanes lanes(uint64_t value) { return Lanes{} + value; }
VECTOR_OP Bytes32 as_bytes(Shorts v) { return (Bytes32)v; }
VECTOR_OP Bytes32 as_bytes(Lanes v) { return (Bytes32)v; }
VECTOR_OP Shorts as_shorts(Bytes32 v) { return (Shorts)v; }
VECTOR_OP Shorts as_shorts(Lanes v) { return (Shorts)v; }
VECTOR_OP Lanes as_lanes(Bytes32 v) { return (Lanes)v; }
template <class V> VECTOR_OP V equal(V a, V b) { return (V)(a == b); }
template <class V> VECTOR_OP V is_zero(V v) { return (V)(v == 0); }

#ifdef __AVX2__
#include <immintrin.h>

#define X(v) ((__m128i)(v))
#define Y(v) ((__m256i)(v))

VECTOR_OP int lowest_bit(uint64_t bits) { return _tzcnt_u64(bits); }
VECTOR_OP int bit_length(uint64_t bits) { return 64 - _lzcnt_u64(bits); }
VECTOR_OP uint64_t extract_bits(uint64_t bits, uint64_t mask) { return _pext_u64(bits, mask); }
VECTOR_OP uint64_t deposit_bits(uint64_t bits, uint64_t mask) { return _pdep_u64(bits, mask); }

VECTOR_OP Bytes16 low(Bytes32 v) { return (Bytes16)_mm256_castsi256_si128(Y(v)); }
VECTOR_OP Bytes16 high(Bytes32 v) { return (Bytes16)_mm256_extracti128_si256(Y(v), 1); }
VECTOR_OP Bytes32 join(Bytes16 a, Bytes16 b) { return (Bytes32)_mm256_set_m128i(X(b), X(a)); }
VECTOR_OP Bytes32 twice(Bytes16 v) { return (Bytes32)_mm256_broadcastsi128_si256(X(v)); }
VECTOR_OP Bytes16 shuffle(Bytes16 v, Bytes16 at) { return (Bytes16)_mm_shuffle_epi8(X(v), X(at)); }
VECTOR_OP Bytes32 shuffle(Bytes32 v, Bytes32 at) { return (Bytes32)_mm256_shuffle_epi8(Y(v), Y(at)); }
VECTOR_OP Bytes16 high_nibbles(Bytes16 v) { return (Bytes16)_mm_srli_epi16(X(v), 4) & 15; }
VECTOR_OP Bytes32 high_nibbles(Bytes32 v) { return (Bytes32)_mm256_srli_epi16(Y(v), 4) & 15; }
VECTOR_OP Bytes32 minimum(Bytes32 a, Bytes32 b) { return (Bytes32)_mm256_min_epu8(Y(a), Y(b)); }
VECTOR_OP Shorts minimum(Shorts a, Shorts b) { return (Shorts)_mm256_min_epi16(Y(a), Y(b)); }
VECTOR_OP Shorts maximum(Shorts a, Shorts b) { return (Shorts)_mm256_max_epi16(Y(a), Y(b)); }
VECTOR_OP Shorts widen(Bytes16 v) { return (Shorts)_mm256_cvtepi8_epi16(X(v)); }
VECTOR_OP Lanes sum_by_lane(Bytes32 v) { return (Lanes)_mm256_sad_epu8(Y(v), __m256i{}); }
VECTOR_OP uint32_t signs(Bytes16 v) { return _mm_movemask_epi8(X(v)); }
VECTOR_OP uint32_t signs(Shorts v) {
    return _mm_movemask_epi8(_mm_packs_epi16(X(low((Bytes32)v)), X(high((Bytes32)v))));
}
VECTOR_OP uint32_t signs(Lanes v) { return _mm256_movemask_pd((__m256d)v); }
VECTOR_OP bool any_bit(Lanes v) { return !_mm256_testz_si256(Y(v), Y(v)); }
VECTOR_OP bool any_zero_quad(Bytes32 v) {
    return _mm256_movemask_epi8(_mm256_cmpeq_epi32(Y(v), __m256i{}));
}
VECTOR_OP int sum(Bytes16 v) {
    __m128i halves = _mm_sad_epu8(X(v ^ -128), __m128i{});
    return _mm_cvtsi128_si32(halves + _mm_unpackhi_epi64(halves, halves)) - 16 * 128;
}
VECTOR_OP int least(Shorts v) {
    __m128i both = _mm_min_epu16(X(low((Bytes32)v)), X(high((Bytes32)v)));
    return (uint16_t)_mm_cvtsi128_si32(_mm_minpos_epu16(both));
}
VECTOR_OP int dot(Shorts a, Shorts b, Shorts c, Shorts d) {
    Bytes32 v = (Bytes32)_mm256_add_epi32(_mm256_madd_epi16(Y(a), Y(b)), _mm256_madd_epi16(Y(c), Y(d)));
    __m128i total = _mm_add_epi32(X(low(v)), X(high(v)));
    total = _mm_add_epi32(total, _mm_shuffle_epi32(total, 0x4e));
    return _mm_cvtsi128_si32(_mm_add_epi32(total, _mm_shuffle_epi32(total, 0xb1)));
}

#undef X
#undef Y
#else

#define EACH(n) for (int i = 0; i < (n); i++)

VECTOR_OP int lowest_bit(uint64_t bits) { return bits ? __builtin_ctzll(bits) : 64; }
VECTOR_OP int bit_length(uint64_t bits) { return bits ? 64 - __builtin_clzll(bits) : 0; }
VECTOR_OP uint64_t extract_bits(uint64_t bits, uint64_t mask) {
    uint64_t packed = 0;
    for (int i = 0; mask; mask &= mask - 1, i++) packed |= uint64_t((bits & mask & -mask) != 0) << i;
    return packed;
}
VECTOR_OP uint64_t deposit_bits(uint64_t bits, uint64_t mask) {
    uint64_t spread = 0;
    for (; mask; mask &= mask - 1, bits >>= 1) spread |= mask & -mask & -(bits & 1);
    return spread;
}

VECTOR_OP Bytes16 low(Bytes32 v) { Bytes16 r; memcpy(&r, &v, 16); return r; }
VECTOR_OP Bytes16 high(Bytes32 v) { Bytes16 r; memcpy(&r, (char*)&v + 16, 16); return r; }
VECTOR_OP Bytes32 join(Bytes16 a, Bytes16 b) {
    Bytes16 halves[2] = {a, b};
    Bytes32 r;
    memcpy(&r, halves, 32);
    return r;
}
VECTOR_OP Bytes32 twice(Bytes16 v) { return join(v, v); }
static Bytes16 shuffle(Bytes16 v, Bytes16 at) {
    Bytes16 r = {}, index = at & 15;
    EACH(16) r[i] = v[index[i]];
    return r & (Bytes16)(at >= 0);
}
VECTOR_OP Bytes32 shuffle(Bytes32 v, Bytes32 at) {
    return join(shuffle(low(v), low(at)), shuffle(high(v), high(at)));
}
VECTOR_OP Bytes16 high_nibbles(Bytes16 v) { return v >> 4 & 15; }
VECTOR_OP Bytes32 high_nibbles(Bytes32 v) { return (Bytes32)((Lanes)v >> 4) & 15; }
VECTOR_OP Bytes32 minimum(Bytes32 a, Bytes32 b) {
    EACH(32) a[i] = (uint8_t)a[i] < (uint8_t)b[i] ? a[i] : b[i];
    return a;
}
VECTOR_OP Shorts minimum(Shorts a, Shorts b) { EACH(16) a[i] = a[i] < b[i] ? a[i] : b[i]; return a; }
VECTOR_OP Shorts maximum(Shorts a, Shorts b) { return a ^ b ^ minimum(a, b); }
VECTOR_OP Shorts widen(Bytes16 v) { return __builtin_convertvector(v, Shorts); }
VECTOR_OP Lanes sum_by_lane(Bytes32 v) {
    Lanes r = ((Lanes)v & 0x00ff00ff00ff00ff) + ((Lanes)v >> 8 & 0x00ff00ff00ff00ff);
    r += r >> 16;
    return (r + (r >> 32)) & 0xffff;
}
VECTOR_OP uint32_t signs(Bytes16 v) { uint32_t r = 0; EACH(16) r |= (v[i] < 0) << i; return r; }
VECTOR_OP uint32_t signs(Shorts v) { return signs(__builtin_convertvector(v >> 8, Bytes16)); }
VECTOR_OP uint32_t signs(Lanes v) { uint32_t r = 0; EACH(4) r |= v[i] >> 63 << i; return r; }
VECTOR_OP bool any_bit(Lanes v) { return v[0] | v[1] | v[2] | v[3]; }
VECTOR_OP bool any_zero_quad(Bytes32 v) {
    typedef int32_t Quads __attribute__((vector_size(32)));
    return any_bit((Lanes)((Quads)v == 0));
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

#undef EACH
#endif

// Forms that let one routine serve vectors of both widths.
VECTOR_OP Bytes16 look_up(Bytes16 table, Bytes16 at) { return shuffle(table, at); }
VECTOR_OP Bytes32 look_up(Bytes16 table, Bytes32 at) { return shuffle(twice(table), at); }
VECTOR_OP Bytes16 merge_halves(Bytes16 v) { return v; }
VECTOR_OP Bytes16 merge_halves(Bytes32 v) { return low(v) | high(v); }
VECTOR_OP Shorts widen(Bytes32 v) { return widen(low(v)) + widen(high(v)); }
VECTOR_OP int sum(Bytes32 v) { return sum(low(v)) + sum(high(v)); }
template <class V> VECTOR_OP V bits_by_byte(V v) {
    Bytes16 bits = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    return look_up(bits, v & 15) + look_up(bits, high_nibbles(v));
}

// Loading the elements of two vectors is cheaper than extracting them from registers.
VECTOR_OP void keep_in_memory(Shorts* pair) { asm("" : "+m"(pair[0]), "+m"(pair[1])); }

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
