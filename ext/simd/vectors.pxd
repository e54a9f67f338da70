# Cython's view of vectors.h, and of the few other things that come from the compiler.

cdef extern from "<stdint.h>":
    ctypedef unsigned char u8 "uint8_t"
    ctypedef unsigned short u16 "uint16_t"
    ctypedef unsigned int u32 "uint32_t"
    ctypedef unsigned long long u64 "uint64_t"
    ctypedef unsigned long long u128 "__uint128_t"

cdef extern from * nogil:
    void prefetch "__builtin_prefetch"(const void* address)
    void static_assert(bint holds)  # stops the build

cdef extern from "simd/vectors.h" nogil:
    cdef cppclass Bytes16:
        Bytes16 operator&(Bytes16)
        Bytes16 operator&(int)
        Bytes16 operator|(Bytes16)
        Bytes16 operator^(Bytes16)
        Bytes16 operator+(Bytes16)
        Bytes16 operator-(Bytes16)
        Bytes16 operator-(int)
        Bytes16 operator~()
        signed char& operator[](int)

    cdef cppclass Bytes32:
        Bytes32 operator&(Bytes32)
        Bytes32 operator&(int)
        Bytes32 operator|(Bytes32)
        Bytes32 operator^(Bytes32)
        Bytes32 operator+(Bytes32)
        Bytes32 operator-(Bytes32)
        Bytes32 operator-(int)
        Bytes32 operator~()
        signed char& operator[](int)

    cdef cppclass Shorts:  # sixteen signed 16-bit numbers
        Shorts operator&(Shorts)
        Shorts operator&(int)
        Shorts operator|(Shorts)
        Shorts operator+(Shorts)
        Shorts operator-(Shorts)
        Shorts operator*(int)
        Shorts operator<<(int)
        Shorts operator>>(int)
        short& operator[](int)

    cdef cppclass Lanes:  # four 64-bit words; FOUR keeps one shape's spots in each
        Lanes operator&(Lanes)
        Lanes operator|(Lanes)
        Lanes operator^(Lanes)
        Lanes operator+(Lanes)
        Lanes operator-(Lanes)
        Lanes operator<<(int)
        Lanes operator>>(int)
        Lanes operator~()
        u64& operator[](int)

    enum: LANE_COUNT

    cdef cppclass LaneBytes:  # an unsigned byte for each of LANE_COUNT searches
        LaneBytes operator&(LaneBytes)
        LaneBytes operator&(u8)
        LaneBytes operator|(LaneBytes)
        LaneBytes operator^(LaneBytes)
        LaneBytes operator-(LaneBytes)
        LaneBytes operator-(u8)
        LaneBytes operator~()
        u8& operator[](int)

    LaneBytes in_all_lanes(int byte)
    LaneBytes same(LaneBytes, LaneBytes)  # all ones where they are equal, and else 0
    LaneBytes is_zero(LaneBytes)
    LaneBytes blend(LaneBytes mask, LaneBytes if_set, LaneBytes if_clear)
    LaneBytes if_meet(LaneBytes a, LaneBytes b, LaneBytes result)  # result where a & b, or else 0
    LaneBytes upper_nibbles(LaneBytes)  # moved to the low nibbles; the high ones are garbage
    LaneBytes average(LaneBytes, LaneBytes)  # rounded up
    LaneBytes look_up(LaneBytes table, LaneBytes at)  # the table repeats every 16 bytes
    u32 lanes_with(LaneBytes, int bits)  # the set of lanes that have any of these bits

    cdef cppclass Neurons:  # 32 weights or activations of FOUR's move network
        Shorts first
        Shorts second

    cdef cppclass Narrow:  # bit sets of one, two and sixteen vectors, for FOUR's spots
        Lanes parts[1]
        Narrow operator&(Narrow)
        Narrow operator&(Lanes)
        Narrow operator|(Narrow)
        Narrow operator|(Lanes)
        Narrow operator^(Narrow)
        Narrow operator~()

    cdef cppclass Medium:
        Lanes parts[2]
        Medium operator&(Medium)
        Medium operator&(Lanes)
        Medium operator|(Medium)
        Medium operator|(Lanes)
        Medium operator^(Medium)
        Medium operator~()

    cdef cppclass Wide:
        Lanes parts[16]
        Wide operator&(Wide)
        Wide operator&(Lanes)
        Wide operator|(Wide)
        Wide operator|(Lanes)
        Wide operator^(Wide)
        Wide operator~()

    u64* words_of(const Narrow&)
    u64* words_of(const Medium&)
    u64* words_of(const Wide&)

    void keep_in_memory(Shorts* pair)

    int count_bits(u64 bits)
    int lowest_bit(u64 bits)  # 64 if there is none
    int bit_length(u64 bits)
    u64 extract_bits(u64 bits, u64 mask)  # PEXT, as a slow loop

    const bint HAS_WIDE_VECTORS  # otherwise an operation on 32 bytes costs two on 16

    # Broadcasts: one value in every element.
    Bytes16 bytes16(int byte)
    Bytes32 bytes32(int byte)
    Shorts shorts(int value)
    Bytes32 quads(u32 value)
    Lanes lanes(u64 value)

    # Casts: the same bits as another type.
    Bytes32 as_bytes(Shorts)
    Bytes32 as_bytes(Lanes)
    Shorts as_shorts(Bytes32)
    Shorts as_shorts(Lanes)
    Lanes as_lanes(Bytes32)
    Bytes16 bytes_of_word(u64 word)  # the upper eight are 0

    # Comparisons: each element becomes all ones or all zeros.
    Bytes16 equal(Bytes16, Bytes16)
    Shorts equal(Shorts, Shorts)
    Bytes16 is_zero(Bytes16)
    Bytes32 is_zero(Bytes32)
    Lanes is_zero(Lanes)

    # Halves of a vector. `twice` repeats one, `as_wide_as` cuts a vector to the model's width, and
    # `merge_halves` ORs them.
    Bytes16 low(Bytes32)
    Bytes16 high(Bytes32)
    Bytes32 join(Bytes16, Bytes16)
    Bytes32 twice(Bytes16)
    Bytes16 as_wide_as(const Bytes32&, Bytes16 model)
    Bytes32 as_wide_as(const Bytes32&, Bytes32 model)
    Bytes16 merge_halves(Bytes16)
    Bytes16 merge_halves(Bytes32)

    # Byte i becomes source[at[i]], or 0 where at[i] is negative. Each half stays in its half.
    # No index may be above 15: processors differ in what that gives.
    Bytes16 shuffle(Bytes16 source, Bytes16 at)
    Bytes32 shuffle(Bytes32 source, Bytes32 at)
    Bytes16 look_up(Bytes16 source, Bytes16 at)
    Bytes32 look_up(Bytes16 source, Bytes32 at)

    Bytes16 add_wrapping(Bytes16, Bytes16)
    Bytes32 add_wrapping(Bytes32, Bytes32)
    Bytes16 subtract_wrapping(Bytes16, Bytes16)
    Bytes32 subtract_wrapping(Bytes32, Bytes32)
    Bytes16 bits_by_byte(Bytes16)  # the population count of each byte
    Bytes32 bits_by_byte(Bytes32)
    Bytes16 shift_left(Bytes16, int bits)  # of each group of eight bytes, as one number
    Bytes32 shift_left(Bytes32, int bits)
    Bytes32 high_nibbles(Bytes32)
    Bytes16 minimum(Bytes16, Bytes16)  # of unsigned bytes
    Bytes32 minimum(Bytes32, Bytes32)
    Shorts minimum(Shorts, Shorts)
    Shorts maximum(Shorts, Shorts)
    Shorts widen(Bytes16)
    Shorts widen(Bytes32)  # sign-extends both halves, and adds them
    Lanes sum_by_lane(Bytes32)  # the sum of each eight unsigned bytes

    u32 signs(Bytes16)  # bit i is the top bit of element i
    u32 signs(Shorts)
    u32 signs(Lanes)
    bint any_bit(Lanes)
    bint any_bit(Bytes32)
    bint any_zero_quad(Bytes16)  # whether an aligned group of four bytes is all zero
    bint any_zero_quad(Bytes32)
    int sum_of "sum"(Bytes16)
    int sum_of "sum"(Bytes32)
    int least(Shorts)  # the least element, read as unsigned
    int dot(Shorts a, Shorts b, Shorts c, Shorts d)  # a·b + c·d


cdef inline Bytes16 vector_of(values):
    cdef Bytes16 vector = bytes16(0)
    cdef int index
    for index, value in enumerate(values):
        vector[index] = <signed char><int>value
    return vector


cdef inline int take_lowest(u32* bits) noexcept nogil:
    """Remove the lowest member of a set, and return it."""
    cdef int member = lowest_bit(bits[0])
    bits[0] &= bits[0] - 1
    return member


cdef inline int take_least(int* numbers, int* count) noexcept nogil:
    """Remove the least number of an unordered list, and return it."""
    cdef int index, best = numbers[0], at = 0
    for index in range(1, count[0]):
        at = index if numbers[index] < best else at
        best = min(best, numbers[index])
    count[0] -= 1
    numbers[at] = numbers[count[0]]
    return best
