# Detects which of the instruction sets that the builds use this processor supports.

cdef extern from *:
    """
    #ifdef __x86_64__
    #include <cpuid.h>
    static void ask_processor(unsigned leaf, unsigned* words) {
        __get_cpuid_count(leaf, 0, words, words + 1, words + 2, words + 3);
    }
    static unsigned saved_registers() {
        unsigned low, high;
        __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
        return low;
    }
    #else
    static void ask_processor(unsigned, unsigned*) {}
    static unsigned saved_registers() { return 0; }
    #endif
    #ifdef __aarch64__
    #define HAS_NEON 1  // every 64-bit Arm processor has it
    #else
    #define HAS_NEON 0
    #endif
    #ifdef __wasm__
    #define HAS_SIMD128 1  // every browser that runs Pyodide has it
    #else
    #define HAS_SIMD128 0
    #endif
    """
    void ask_processor(unsigned leaf, unsigned* words)  # CPUID; an unknown leaf writes nothing
    unsigned saved_registers()  # XCR0: those that the system saves when it switches threads
    bint HAS_NEON
    bint HAS_SIMD128

cdef enum:
    EBX = 1
    ECX = 2
    SSE_AND_AVX_REGISTERS = 0x06
    AVX512_REGISTERS = 0xE0


cdef bint has(unsigned leaf, int word, int bit) noexcept:
    cdef unsigned[4] words = [0, 0, 0, 0]
    ask_processor(leaf, words)
    return words[word] >> bit & 1


def features():
    """Return the supported features, under the names of the compiler's options."""
    cdef bint keeps_avx = (
        has(1, ECX, 27)  # without OSXSAVE, XGETBV is an illegal instruction
        and saved_registers() & SSE_AND_AVX_REGISTERS == SSE_AND_AVX_REGISTERS
    )
    cdef bint keeps_avx512 = keeps_avx and saved_registers() & AVX512_REGISTERS == AVX512_REGISTERS
    found = {
        "sse3": has(1, ECX, 0),
        "ssse3": has(1, ECX, 9),
        "sse4.1": has(1, ECX, 19),
        "sse4.2": has(1, ECX, 20),
        "popcnt": has(1, ECX, 23),
        "avx": has(1, ECX, 28) and keeps_avx,
        "avx2": has(7, EBX, 5) and keeps_avx,
        "fma": has(1, ECX, 12) and keeps_avx,
        "f16c": has(1, ECX, 29) and keeps_avx,
        "avx512f": has(7, EBX, 16) and keeps_avx512,
        "avx512bw": has(7, EBX, 30) and keeps_avx512,
        "avx512vl": has(7, EBX, 31) and keeps_avx512,
        "bmi": has(7, EBX, 3),
        "bmi2": has(7, EBX, 8),
        "lzcnt": has(0x80000001U, ECX, 5),
        "neon": HAS_NEON,
        "simd128": HAS_SIMD128,
    }
    return {name for name in found if found[name]}
