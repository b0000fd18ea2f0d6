// The loops over lanes, compiled for AVX2 with FMA.
#define SIMD_LOOPS simd_avx2
#include "oracles/machine/simd/loops.inc"
