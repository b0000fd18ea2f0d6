// Instantiates the templates beside this file for each width, and fills the table SIMD_LOOPS.
// A loop's body has no branches, and reads all that it may need before it chooses.
#include "oracles/machine/simd/simd.h"
#include "oracles/semantics/numeric/column.h"

#include <math.h>
#include <string.h>

#define EACH_LANE(count) _Pragma("omp simd") for (size_t i = 0; i < (count); i++)
#define PRAGMA(text) _Pragma(#text)
#define EACH_LANE_WITH(count, reductions)                                                          \
  PRAGMA(omp simd reductions) for (size_t i = 0; i < (count); i++)
// For a body with structs or running sums, which `omp simd` takes badly. This only tells the
// compiler that no planes overlap.
#ifdef __clang__
#define EACH_LANE_FREELY(count)                                                                    \
  PRAGMA(clang loop vectorize(assume_safety)) for (size_t i = 0; i < (count); i++)
#else
#define EACH_LANE_FREELY(count) PRAGMA(GCC ivdep) for (size_t i = 0; i < (count); i++)
#endif
#define INLINE static inline __attribute__((always_inline))
#define JOIN(a, b) a##b
#define WITH_SUFFIX(name, suffix) JOIN(name, suffix)
#define NAME(name) WITH_SUFFIX(name##_, BITS)
#define LEAST(a, b) ((a) < (b) ? (a) : (b))
#define GREATEST(a, b) ((a) > (b) ? (a) : (b))
// All ones if the condition holds.
#define ALL(condition) (0U - (uint32_t)(condition))

#define BIT_CAST(name, To, From)                                                                   \
  INLINE To name(From value) {                                                                     \
    union {                                                                                        \
      From from;                                                                                   \
      To to;                                                                                       \
    } both = {value};                                                                              \
    return both.to;                                                                                \
  }
BIT_CAST(number_32, float, uint32_t)
BIT_CAST(number_64, double, uint64_t)
BIT_CAST(bits_32, uint32_t, float)
BIT_CAST(bits_64, uint64_t, double)

#define BITS 32
#define Lane uint32_t
#define SignedLane int32_t
#define Float float
#include "oracles/machine/simd/integers.inc"

#include "oracles/machine/simd/floats.inc"
#undef BITS
#undef Lane
#undef SignedLane
#undef Float

#define BITS 64
#define Lane uint64_t
#define SignedLane int64_t
#define Float double
#include "oracles/machine/simd/integers.inc"

#include "oracles/machine/simd/floats.inc"
#undef BITS
#undef Lane
#undef SignedLane
#undef Float

#include "oracles/machine/simd/control.inc"
#include "oracles/machine/simd/conversions.inc"
#include "oracles/machine/simd/halves.inc"
#include "oracles/machine/simd/merging.inc"
#include "oracles/machine/simd/races.inc"

#define Lane uint32_t
#define BITS 8
#include "oracles/machine/simd/memory.inc"
#undef BITS
#define BITS 16
#include "oracles/machine/simd/memory.inc"
#undef BITS
#define BITS 32
#include "oracles/machine/simd/memory.inc"
#undef BITS
#undef Lane
#define Lane uint64_t
#define BITS 64
#include "oracles/machine/simd/memory.inc"

#define BOTH(name) {name##_32, name##_64}
#define SIZES(name) {name##_8, name##_16, name##_32, name##_64}
#define COUNTS(name, bits) {name##_1_##bits, name##_2_##bits, name##_4_##bits}
#define SIZES_AND_COUNTS(name)                                                                     \
  {COUNTS(name, 8), COUNTS(name, 16), COUNTS(name, 32), COUNTS(name, 64)}
#define FLOAT_LOOPS(kind)                                                                          \
  {[OP_FLOAT_ADD] = BOTH(float_add_##kind),                                                        \
   [OP_FLOAT_MULTIPLY] = BOTH(float_multiply_##kind),                                              \
   [OP_FLOAT_FMA] = BOTH(float_fma_##kind),                                                        \
   [OP_FLOAT_MULTIPLY_ADD] = BOTH(float_multiply_add_##kind),                                      \
   [OP_FLOAT_TWO_PRODUCTS] = BOTH(float_two_products_##kind),                                      \
   [OP_FLOAT_DIVIDE] = BOTH(float_divide_##kind),                                                  \
   [OP_FLOAT_ABSOLUTE] = BOTH(float_absolute_##kind),                                              \
   [OP_FLOAT_COPY] = BOTH(float_copy_##kind),                                                      \
   [OP_FLOAT_NEGATE] = BOTH(float_negate_##kind),                                                  \
   [OP_FLOAT_COMPARE] = BOTH(float_compare_##kind)}
#define FROM_INTEGERS(sign) {[SCALAR_FLOAT] = sign##_to_float, [SCALAR_DOUBLE] = sign##_to_double}

const SimdLoops SIMD_LOOPS = {
    .integers = {[OP_ADD] = BOTH(add),
                 [OP_SUBTRACT] = BOTH(subtract),
                 [OP_MULTIPLY] = BOTH(multiply),
                 [OP_ADD_SIGNED] = BOTH(add_signed),
                 [OP_SUBTRACT_SIGNED] = BOTH(subtract_signed),
                 [OP_MULTIPLY_SIGNED] = BOTH(multiply_signed),
                 [OP_DIVIDE] = BOTH(divide),
                 [OP_REMAINDER] = BOTH(divide),
                 [OP_DIVIDE_SIGNED] = BOTH(divide),
                 [OP_REMAINDER_SIGNED] = BOTH(divide),
                 [OP_AND] = BOTH(and),
                 [OP_OR] = BOTH(or),
                 [OP_XOR] = BOTH(xor),
                 [OP_SHIFT_LEFT] = BOTH(shift_left),
                 [OP_SHIFT_RIGHT] = BOTH(shift_right),
                 [OP_SHIFT_RIGHT_SIGNED] = BOTH(shift_right_signed),
                 [OP_EQUAL] = BOTH(equal),
                 [OP_LESS] = BOTH(less),
                 [OP_LESS_SIGNED] = BOTH(less_signed),
                 [OP_SELECT] = BOTH(select),
                 [OP_RESIZE] = BOTH(resize),
                 [OP_SIGN_EXTEND] = BOTH(resize),
                 [OP_FLOAT_BITS] = BOTH(float_bits),
                 [OP_POINTER_ADD] = BOTH(pointer_add),
                 [OP_CHECK_INDEX] = BOTH(check_index),
                 [OP_CHECK_BOOL] = BOTH(check_index)},
    .floats = {FLOAT_LOOPS(exact), FLOAT_LOOPS(ranges), FLOAT_LOOPS(any), FLOAT_LOOPS(flushing)},
    .add_exact_product = BOTH(add_exact_product),
    .halves = {[OP_FLOAT_ADD] = halves_add,
               [OP_FLOAT_MULTIPLY] = halves_multiply,
               [OP_FLOAT_FMA] = halves_fma,
               [OP_FLOAT_MULTIPLY_ADD] = halves_multiply_add,
               [OP_FLOAT_TWO_PRODUCTS] = halves_two_products,
               [OP_FLOAT_NEGATE] = halves_negate},
    .conversions =
        {[SCALAR_CHAR] = FROM_INTEGERS(signed),
         [SCALAR_UCHAR] = FROM_INTEGERS(unsigned),
         [SCALAR_SHORT] = FROM_INTEGERS(signed),
         [SCALAR_USHORT] = FROM_INTEGERS(unsigned),
         [SCALAR_INT] = FROM_INTEGERS(signed),
         [SCALAR_UINT] = FROM_INTEGERS(unsigned),
         [SCALAR_LONG] = FROM_INTEGERS(long),
         [SCALAR_ULONG] = FROM_INTEGERS(long),
         [SCALAR_HALF] = {[SCALAR_FLOAT] = half_to_float},
         [SCALAR_FLOAT] = {[SCALAR_CHAR... SCALAR_UINT] = to_integer_32,
                           [SCALAR_HALF] = float_to_half,
                           [SCALAR_DOUBLE] = float_to_double},
         [SCALAR_DOUBLE] =
             {[SCALAR_CHAR... SCALAR_UINT] = to_integer_64, [SCALAR_FLOAT] = double_to_float}},
    .select_all = BOTH(select_all),
    .mark_inexact = mark_inexact,
    .settle_ends = BOTH(settle_ends),
    .merge_states = merge_states,
    .fill = BOTH(fill),
    .progression = BOTH(progression),
    .blend = BOTH(blend),
    .offset = BOTH(offset),
    .count_set = count_set,
    .split = split,
    .switch_to = switch_to,
    .locate = locate,
    .load = SIZES_AND_COUNTS(load),
    .store = SIZES_AND_COUNTS(store),
    .race = {{race_read_global, race_write_global}, {race_read_local, race_write_local}},
    .count_tokens = count_tokens,
    .tokens_meet = tokens_meet,
    .merge_tokens = merge_tokens,
    .merge_changes = merge_changes,
    .merge_highs = merge_highs,
    .tally = SIZES(tally),
};
