# The kernels for x86-64 processors with AVX2 and BMI2; setup.py adds the compiler flags.

include "kernels.pxi"
