# Asks the processor which build of the kernels it can run.

cdef extern from *:
    """
    #ifdef __x86_64__
    #define RUNS_AVX2 (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
    #else
    #define RUNS_AVX2 0
    #endif
    """
    bint RUNS_AVX2


def runs_avx2():
    return RUNS_AVX2
