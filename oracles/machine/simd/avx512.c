// The loops over lanes, compiled for AVX-512.
#define SIMD_LOOPS simd_avx512
#include "oracles/machine/simd/loops.inc"
