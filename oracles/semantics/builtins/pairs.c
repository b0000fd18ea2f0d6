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

#define ONE_OVER(n) {(double)(1.0L / (n)), (double)(1.0L / (n) - (double)(1.0L / (n)))}
// clang-format off
static const Constant inverse_factorials[] = {
    ONE_OVER(1), ONE_OVER(1), ONE_OVER(2), ONE_OVER(6), ONE_OVER(24), ONE_OVER(120), ONE_OVER(720),
    ONE_OVER(5040), ONE_OVER(40320), ONE_OVER(362880), ONE_OVER(3628800), ONE_OVER(39916800),
    ONE_OVER(479001600), ONE_OVER(6227020800), ONE_OVER(87178291200), ONE_OVER(1307674368000),
    ONE_OVER(20922789888000), ONE_OVER(355687428096000), ONE_OVER(6402373705728000),
    ONE_OVER(121645100408832000), ONE_OVER(2432902008176640000), ONE_OVER(51090942171709440000.0L)};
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
  return (Pair){x, all(0)};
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

// The sum of terms[i * stride] * x^i, of which the first `precise` are summed as pairs.
INLINE Pair series(Pair x, const Constant *terms, int stride, int count, int precise) {
  Reals tail = all(0);
#pragma GCC unroll 16
  for (int i = count - 1; i >= precise; i--)
    tail = fused(tail, x.high, all(terms[i * stride].high));
  Pair sum = exactly(tail);
#pragma GCC unroll 16
  for (int i = precise - 1; i >= 0; i--)
    sum = plus(pair_of(terms[i * stride]), times(x, sum));
  return sum;
}

INLINE Reals within(Reals x, double least, double greatest) {
  return choose((Bits)(x >= least) & (Bits)(x <= greatest), x, all(NAN));
}

// exp(x) = 2^k * exp(x - k * log(2))
INLINE Pair pair_exp(Reals x) {
  x = within(x, -600, 600);
  Reals rounded = fused(x, all(M_LOG2E), all(ROUNDER)), k = rounded - ROUNDER;
  Pair rest = sum_of(fused(-k, all(log_of_2.high), x), -k * log_of_2.low);
  Pair sum = series(rest, inverse_factorials, 1, 16, 5);
  Reals scale = (Reals)_mm256_slli_epi64(((Bits)rounded & 0xfff) + 1023, 52);
  return (Pair){sum.high * scale, sum.low * scale};
}

// log(2^k * m) = k * log(2) + 2 * atanh((m - 1) / (m + 1))
INLINE Pair pair_log(Reals x) {
  const int64_t exponent_bits = 0x7ff0000000000000;
  x = within(x, 0x1p-1000, 0x1p1000);
  Bits power = (Bits)(x * M_SQRT2) & exponent_bits;
  Reals k = (Reals)(_mm256_srli_epi64(power, 52) | (Bits)all(ROUNDER)) - (ROUNDER + 1023);
  Reals above = x * (Reals)((Bits)all(0x1p1023) - power) - 1;
  Pair below = plus(exactly(all(2)), exactly(above));
  Reals quotient = above / below.high;
  Pair ratio = {quotient,
                fused(-quotient, below.low, fused(-quotient, below.high, above)) / below.high};
  Pair half = times(ratio, series(times(ratio, ratio), inverse_odds, 1, 13, 3));
  return plus(times(exactly(k), pair_of(log_of_2)), (Pair){2 * half.high, 2 * half.low});
}

// The sine of x and some more quarter turns, from what x has over the nearest quarter turn.
INLINE Pair wave(Reals x, int64_t quarter_turns) {
  x = within(x, -0x1p20, 0x1p20);
  Reals rounded = fused(x, all(M_2_PI), all(ROUNDER)), k = rounded - ROUNDER;
  Pair excess = times(exactly(-k), pair_of(rest_of_quarter_turn));
  Pair rest = sum_of(fused(-k, all(M_PI_2), x), excess.high);
  rest = sum_of(rest.high, rest.low + excess.low);
  Pair square = times(rest, (Pair){-rest.high, -rest.low});
  Pair sine = times(rest, series(square, inverse_factorials + 1, 2, 11, 4));
  Pair cosine = series(square, inverse_factorials, 2, 11, 4);
  Bits quarter = (Bits)rounded + quarter_turns, is_odd = _mm256_slli_epi64(quarter, 63);
  Bits sign = _mm256_slli_epi64(quarter & 2, 62);
  return (Pair){(Reals)((Bits)choose(is_odd, cosine.high, sine.high) ^ sign),
                (Reals)((Bits)choose(is_odd, cosine.low, sine.low) ^ sign)};
}

#define PAIR_FUNCTION(name, expression)                                                            \
  AVX2 static void name(const double *operands, double *high, double *low, size_t count) {         \
    for (size_t i = 0; i < count; i += 4) {                                                        \
      Reals x = _mm256_loadu_pd(operands + i);                                                     \
      Pair result = expression;                                                                    \
      result = plus(exactly(result.high), exactly(result.low));                                    \
      _mm256_storeu_pd(high + i, result.high);                                                     \
      _mm256_storeu_pd(low + i, result.low);                                                       \
    }                                                                                              \
  }

PAIR_FUNCTION(pairs_exp, pair_exp(x))
PAIR_FUNCTION(pairs_log, pair_log(x))
PAIR_FUNCTION(pairs_sin, wave(x, 0))
PAIR_FUNCTION(pairs_cos, wave(x, 1))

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
