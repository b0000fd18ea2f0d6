// The loops over lanes, compiled for any processor.
#define SIMD_LOOPS simd_portable
#include "oracles/machine/simd/loops.inc"
