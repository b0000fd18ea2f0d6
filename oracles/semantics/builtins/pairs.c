// Each function reduces its operand exactly, or nearly so, and sums a Taylor series by Horner's
// rule. Only the few largest terms need pairs; the others are summed in doubles.
#include "oracles/semantics/builtins/pairs.h"

#ifdef __x86_64__

#include <immintrin.h>
#include <math.h>

#define AVX2 __attribute__((target("avx2,fma")))
#define INLINE static inline __attribute__((always_inline)) AVX2

typedef __m256d Reals;
typedef __m256i Bits;

typedef struct {
  Reals high, low;
} Pair;

typedef struct {
  double high, low;
} Constant;

// A rest of nothing is -0 here and below, since a compiler may leave out adding that, and not +0.
#define ONE_OVER(n) {(double)(1.0L / (n)), -(double)((double)(1.0L / (n)) - 1.0L / (n))}
// clang-format off
static const Constant inverse_factorials[] = {
    ONE_OVER(1), ONE_OVER(1), ONE_OVER(2), ONE_OVER(6), ONE_OVER(24), ONE_OVER(120), ONE_OVER(720),
    ONE_OVER(5040), ONE_OVER(40320), ONE_OVER(362880), ONE_OVER(3628800), ONE_OVER(39916800),
    ONE_OVER(479001600), ONE_OVER(6227020800), ONE_OVER(87178291200), ONE_OVER(1307674368000),
    ONE_OVER(20922789888000), ONE_OVER(355687428096000), ONE_OVER(6402373705728000),
    ONE_OVER(121645100408832000)};
static const Constant inverse_odds[] = {
    ONE_OVER(1), ONE_OVER(3), ONE_OVER(5), ONE_OVER(7), ONE_OVER(9), ONE_OVER(11), ONE_OVER(13),
    ONE_OVER(15), ONE_OVER(17), ONE_OVER(19), ONE_OVER(21), ONE_OVER(23), ONE_OVER(25)};
// clang-format on
static const Constant log_of_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
// What M_PI_2 lacks.
static const Constant rest_of_quarter_turn = {0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110};

// Adding this rounds a small number to an integer, which is then in the lowest bits.
#define ROUNDER 0x1.8p52

INLINE Reals all(double x) {
  return _mm256_set1_pd(x);
}
INLINE Reals fused(Reals a, Reals b, Reals c) {
  return _mm256_fmadd_pd(a, b, c);
}
INLINE Reals choose(Bits mask, Reals yes, Reals no) {
  return _mm256_blendv_pd(no, yes, (Reals)mask);
}
INLINE Pair pair_of(Constant x) {
  return (Pair){all(x.high), all(x.low)};
}
INLINE Pair exactly(Reals x) {
  return (Pair){x, all(-0.0)};
}

// `a` is 0, or of no smaller magnitude than `b`.
INLINE Pair plus(Pair a, Pair b) {
  Reals sum = a.high + b.high;
  return (Pair){sum, (b.high - (sum - a.high) + a.low) + b.low};
}

// Knuth's exact sum, for any magnitudes.
INLINE Pair sum_of(Reals a, Reals b) {
  Reals sum = a + b, taken = sum - a;
  return (Pair){sum, (a - (sum - taken)) + (b - taken)};
}

INLINE Pair times(Pair a, Pair b) {
  Reals product = a.high * b.high;
  return (Pair){product,
                fused(a.high, b.low, fused(a.low, b.high, fused(a.high, b.high, -product)))};
}

// Each step of a series waits for the one before, so several vectors take their steps in turn.
enum { WAYS = PAIRS_STEP / 4 };
#define EACH_WAY _Pragma("GCC unroll 4") for (size_t way = 0; way < WAYS; way++)

// With a mask for each way, its lanes take the term after.
INLINE Pair term(const Constant *terms, const Bits *takes_next, size_t way) {
  Pair own = pair_of(terms[0]);
  return takes_next ? (Pair){choose(takes_next[way], all(terms[1].high), own.high),
                             choose(takes_next[way], all(terms[1].low), own.low)}
                    : own;
}

// The sums of terms[i * stride] * x^i, of which the first `precise` are summed as pairs.
INLINE void series(const Pair x[WAYS], const Constant *terms, const Bits *takes_next, int stride,
                   int count, int precise, Pair sums[WAYS]) {
  EACH_WAY sums[way] = exactly(term(terms + (ptrdiff_t)(count - 1) * stride, takes_next, way).high);
#pragma GCC unroll 16
  for (ptrdiff_t i = count - 2; i >= precise; i--)
    EACH_WAY sums[way].high =
        fused(sums[way].high, x[way].high, term(terms + i * stride, takes_next, way).high);
#pragma GCC unroll 16
  for (ptrdiff_t i = precise - 1; i >= 0; i--)
    EACH_WAY sums[way] = plus(term(terms + i * stride, takes_next, way), times(x[way], sums[way]));
}

INLINE Reals within(Reals x, double least, double greatest) {
  return (Reals)((Bits)x | (Bits)(x < least) | (Bits)(x > greatest)); // All ones are a NaN.
}

// exp(x) = 2^k * exp(x - k * log(2))
INLINE void pair_exp(const Reals operands[WAYS], Pair results[WAYS]) {
  Pair rest[WAYS];
  Reals scale[WAYS];
  EACH_WAY {
    Reals x = within(operands[way], -600, 600);
    Reals rounded = fused(x, all(M_LOG2E), all(ROUNDER)), k = rounded - ROUNDER;
    rest[way] = sum_of(fused(-k, all(log_of_2.high), x), -k * log_of_2.low);
    scale[way] = (Reals)_mm256_slli_epi64(((Bits)rounded & 0xfff) + 1023, 52);
  }
  series(rest, inverse_factorials, NULL, 1, 16, 5, results);
  EACH_WAY results[way] = (Pair){results[way].high * scale[way], results[way].low * scale[way]};
}

// log(2^k * m) = k * log(2) + 2 * atanh((m - 1) / (m + 1))
INLINE void pair_log(const Reals operands[WAYS], Pair results[WAYS]) {
  const int64_t exponent_bits = 0x7ff0000000000000;
  Pair ratio[WAYS], square[WAYS];
  Reals k[WAYS];
  EACH_WAY {
    Reals x = within(operands[way], 0x1p-1000, 0x1p1000);
    Bits power = (Bits)(x * M_SQRT2) & exponent_bits;
    k[way] = (Reals)(_mm256_srli_epi64(power, 52) | (Bits)all(ROUNDER)) - (ROUNDER + 1023);
    Reals above = x * (Reals)((Bits)all(0x1p1023) - power) - 1;
    Pair below = plus(exactly(all(2)), exactly(above));
    Reals inverse = 1 / below.high, quotient = above * inverse;
    ratio[way] = (Pair){quotient,
                        fused(-quotient, below.low, fused(-quotient, below.high, above)) * inverse};
  }
  EACH_WAY square[way] = times(ratio[way], ratio[way]);
  series(square, inverse_odds, NULL, 1, 13, 3, results);
  EACH_WAY {
    Pair half = times(ratio[way], results[way]);
    results[way] =
        plus(times(exactly(k[way]), pair_of(log_of_2)), (Pair){2 * half.high, 2 * half.low});
  }
}

// The sine of x and some more quarter turns, from what x has over the nearest quarter turn. That
// needs the series of the cosine in odd quarters, and that of the sine in even ones.
INLINE void wave(const Reals operands[WAYS], int64_t quarter_turns, Pair results[WAYS]) {
  Pair rest[WAYS], square[WAYS];
  Bits is_even[WAYS], sign[WAYS];
  EACH_WAY {
    Reals x = within(operands[way], -0x1p20, 0x1p20);
    Reals rounded = fused(x, all(M_2_PI), all(ROUNDER)), k = rounded - ROUNDER;
    Pair excess = times(exactly(-k), pair_of(rest_of_quarter_turn));
    rest[way] = sum_of(fused(-k, all(M_PI_2), x), excess.high);
    rest[way].low += excess.low;
    Bits quarter = (Bits)rounded + quarter_turns;
    is_even[way] = _mm256_slli_epi64(~quarter, 63);
    sign[way] = _mm256_slli_epi64(quarter & 2, 62);
  }
  EACH_WAY rest[way] = sum_of(rest[way].high, rest[way].low);
  EACH_WAY square[way] = times(rest[way], (Pair){-rest[way].high, -rest[way].low});
  series(square, inverse_factorials, is_even, 2, 10, 4, results);
  EACH_WAY {
    Pair factor = {choose(is_even[way], rest[way].high, all(1)),
                   choose(is_even[way], rest[way].low, all(0))};
    Pair size = times(factor, results[way]);
    results[way] =
        (Pair){(Reals)((Bits)size.high ^ sign[way]), (Reals)((Bits)size.low ^ sign[way])};
  }
}

#define PAIR_FUNCTION(name, call)                                                                  \
  AVX2 static void name(const double *operands, double *high, double *low, size_t count) {         \
    for (size_t i = 0; i < count; i += PAIRS_STEP) {                                               \
      Reals x[WAYS];                                                                               \
      Pair results[WAYS];                                                                          \
      EACH_WAY x[way] = _mm256_loadu_pd(operands + i + 4 * way);                                   \
      call;                                                                                        \
      EACH_WAY {                                                                                   \
        Pair result = plus(exactly(results[way].high), exactly(results[way].low));                 \
        _mm256_storeu_pd(high + i + 4 * way, result.high);                                         \
        _mm256_storeu_pd(low + i + 4 * way, result.low);                                           \
      }                                                                                            \
    }                                                                                              \
  }

PAIR_FUNCTION(pairs_exp, pair_exp(x, results))
PAIR_FUNCTION(pairs_log, pair_log(x, results))
PAIR_FUNCTION(pairs_sin, wave(x, 0, results))
PAIR_FUNCTION(pairs_cos, wave(x, 1, results))

PairFunction *pairs_function(const Reference *reference) {
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
    return NULL;
  return reference == &reference_exp   ? pairs_exp
         : reference == &reference_log ? pairs_log
         : reference == &reference_sin ? pairs_sin
         : reference == &reference_cos ? pairs_cos
                                       : 0;
}

#else

PairFunction *pairs_function(const Reference *reference) {
  (void)reference;
  return NULL;
}

#endif
