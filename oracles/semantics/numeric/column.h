// One 32-bit scalar for each of many work-items, for the rules that take an array at a time.
#pragma once

#include <stdint.h>

// The ends of each value, as bits. They are equal where it is exact, and may be the same array.
// Other states have no form here: the caller ignores the results of such work-items.
typedef struct {
  const uint32_t *low, *high;
} Column;

// Its arrays overlap no other. A result is exact where its ends are equal, and else a range.
typedef struct {
  uint32_t *low, *high;
} ResultColumn;

// Arrays have room for a multiple of this many work-items, and counts are such multiples.
enum { COLUMN_STEP = 4 };

// Compiles a function, with all that it calls in its file, for processors that columns_have_avx2.
#ifdef __x86_64__
#define COLUMNS_FOR_AVX2 __attribute__((target("avx2"), flatten))
#define columns_have_avx2() __builtin_cpu_supports("avx2")
#else
#define COLUMNS_FOR_AVX2
#define columns_have_avx2() 0
#endif

// Four words, at any address.
typedef uint32_t Quad __attribute__((vector_size(16), aligned(1), may_alias));

// Turns four work-items' vectors into a piece of each component's column, or back.
static inline __attribute__((always_inline)) void quads_transpose(Quad quads[4]) {
  Quad a = __builtin_shufflevector(quads[0], quads[1], 0, 4, 1, 5);
  Quad b = __builtin_shufflevector(quads[0], quads[1], 2, 6, 3, 7);
  Quad c = __builtin_shufflevector(quads[2], quads[3], 0, 4, 1, 5);
  Quad d = __builtin_shufflevector(quads[2], quads[3], 2, 6, 3, 7);
  quads[0] = __builtin_shufflevector(a, c, 0, 1, 4, 5);
  quads[1] = __builtin_shufflevector(a, c, 2, 3, 6, 7);
  quads[2] = __builtin_shufflevector(b, d, 0, 1, 4, 5);
  quads[3] = __builtin_shufflevector(b, d, 2, 3, 6, 7);
}
