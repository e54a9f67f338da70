// The operations of vectors.h with AVX2 and BMI2.
#pragma once

#include <immintrin.h>

#define X(v) ((__m128i)(v))
#define Y(v) ((__m256i)(v))

VECTOR_OP int count_bits(uint64_t bits) { return __builtin_popcountll(bits); }
VECTOR_OP int lowest_bit(uint64_t bits) { return _tzcnt_u64(bits); }
VECTOR_OP int bit_length(uint64_t bits) { return 64 - _lzcnt_u64(bits); }
VECTOR_OP uint64_t extract_bits(uint64_t bits, uint64_t mask) { return _pext_u64(bits, mask); }
VECTOR_OP uint64_t deposit_bits(uint64_t bits, uint64_t mask) { return _pdep_u64(bits, mask); }

template <class V> VECTOR_OP V equal(V a, V b) { return (V)(a == b); }
VECTOR_OP Bytes16 low(Bytes32 v) { return (Bytes16)_mm256_castsi256_si128(Y(v)); }
VECTOR_OP Bytes16 high(Bytes32 v) { return (Bytes16)_mm256_extracti128_si256(Y(v), 1); }
VECTOR_OP Bytes32 join(Bytes16 a, Bytes16 b) { return (Bytes32)_mm256_set_m128i(X(b), X(a)); }
VECTOR_OP Bytes32 twice(Bytes16 v) { return (Bytes32)_mm256_broadcastsi128_si256(X(v)); }
VECTOR_OP Bytes16 shuffle(Bytes16 v, Bytes16 at) { return (Bytes16)_mm_shuffle_epi8(X(v), X(at)); }
VECTOR_OP Bytes32 shuffle(Bytes32 v, Bytes32 at) { return (Bytes32)_mm256_shuffle_epi8(Y(v), Y(at)); }
VECTOR_OP Bytes32 high_nibbles(Bytes32 v) { return (Bytes32)_mm256_srli_epi16(Y(v), 4) & 15; }
VECTOR_OP Bytes32 bits_by_byte(Bytes32 v) {
    Bytes32 bits = twice(Bytes16{0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4});
    return shuffle(bits, v & 15) + shuffle(bits, high_nibbles(v));
}
VECTOR_OP Bytes16 bits_by_byte(Bytes16 v) {
    Bytes16 bits = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    return shuffle(bits, v & 15) + shuffle(bits, (Bytes16)_mm_srli_epi16(X(v), 4) & 15);
}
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
