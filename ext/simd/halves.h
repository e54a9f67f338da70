// Vectors of 32 bytes as pairs of the back end's 16-byte ones.
#pragma once

constexpr bool HAS_WIDE_VECTORS = false;

template <class Half, class Element> struct Pair {
    Half first, second;
    Element& operator[](int i) { return ((Element*)this)[i]; }
    Element operator[](int i) const { return ((const Element*)this)[i]; }
};
typedef Pair<Bytes16, int8_t> Bytes32;
typedef Pair<Shorts8, int16_t> Shorts;
typedef Pair<Lanes2, uint64_t> Lanes;

#define PAIR_OP template <class H, class E> VECTOR_OP Pair<H, E>
#define OPERATOR(op)                                                                            \
    PAIR_OP operator op(Pair<H, E> a, Pair<H, E> b) {                                           \
        return {a.first op b.first, a.second op b.second};                                      \
    }                                                                                           \
    PAIR_OP operator op(Pair<H, E> a, long long b) { return {a.first op E(b), a.second op E(b)}; }
OPERATOR(&) OPERATOR(|) OPERATOR(^) OPERATOR(+) OPERATOR(-) OPERATOR(*) OPERATOR(<<) OPERATOR(>>)
PAIR_OP operator~(Pair<H, E> v) { return {~v.first, ~v.second}; }
PAIR_OP equal(Pair<H, E> a, Pair<H, E> b) { return {H(a.first == b.first), H(a.second == b.second)}; }

#define OF_ONE(Result, name) \
    VECTOR_OP Result name(Bytes32 v) { return {name(v.first), name(v.second)}; }
#define OF_TWO(V, name) \
    VECTOR_OP V name(V a, V b) { return {name(a.first, b.first), name(a.second, b.second)}; }
#define CAST(To, Half, name, From) \
    VECTOR_OP To name(From v) { return {(Half)v.first, (Half)v.second}; }
OF_ONE(Bytes32, high_nibbles) OF_ONE(Bytes32, bits_by_byte) OF_ONE(Lanes, sum_by_lane)
OF_TWO(Bytes32, shuffle) OF_TWO(Bytes32, add_wrapping) OF_TWO(Bytes32, subtract_wrapping)
OF_TWO(Bytes32, minimum) OF_TWO(Shorts, minimum) OF_TWO(Shorts, maximum)
CAST(Bytes32, Bytes16, as_bytes, Shorts) CAST(Bytes32, Bytes16, as_bytes, Lanes)
CAST(Shorts, Shorts8, as_shorts, Bytes32) CAST(Shorts, Shorts8, as_shorts, Lanes)
CAST(Lanes, Lanes2, as_lanes, Bytes32)

VECTOR_OP Bytes16 low(Bytes32 v) { return v.first; }
VECTOR_OP Bytes16 high(Bytes32 v) { return v.second; }
VECTOR_OP Bytes32 join(Bytes16 a, Bytes16 b) { return {a, b}; }
VECTOR_OP Bytes32 twice(Bytes16 v) { return {v, v}; }
VECTOR_OP Shorts shorts(int16_t value) { return Shorts{} + value; }
VECTOR_OP Bytes32 quads(uint32_t value) { return twice((Bytes16)(Quads4{} + int32_t(value))); }
VECTOR_OP Lanes lanes(uint64_t value) { return Lanes{} + value; }
VECTOR_OP Shorts widen(Bytes16 v) { return {widen_low(v), widen_high(v)}; }
VECTOR_OP uint32_t signs(Shorts v) { return signs(v.first, v.second); }
VECTOR_OP uint32_t signs(Lanes v) { return signs(v.first, v.second); }
VECTOR_OP bool any_bit(Lanes v) { return any_bit(v.first | v.second); }
VECTOR_OP bool any_zero_quad(Bytes32 v) { return any_zero_quad(v.first) | any_zero_quad(v.second); }
VECTOR_OP int least(Shorts v) { return least(v.first, v.second); }
VECTOR_OP int dot(Shorts a, Shorts b, Shorts c, Shorts d) {
    return sum(products(a.first, b.first) + products(a.second, b.second) +
               products(c.first, d.first) + products(c.second, d.second));
}

#undef PAIR_OP
#undef OPERATOR
#undef OF_ONE
#undef OF_TWO
#undef CAST
