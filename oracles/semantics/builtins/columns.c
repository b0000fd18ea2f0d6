// The rules of maths.c, exact.c, common.c and geometric.c once more, for four work-items at a time
// in AVX2, where no edge case, flush, extreme or overflow is near. glibc's libmvec stands in for
// MPFR: its errors are a few ULPs of a double. tests/numeric/test_columns.c holds the two together.
#include "oracles/semantics/builtins/columns.h"

#ifdef __x86_64__

#include "oracles/semantics/builtins/reference.h"
#include "oracles/semantics/builtins/rules.h"

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))
#define INLINE static inline __attribute__((always_inline)) AVX2

typedef __m256d Reals;
typedef __m256i Bits; // As a mask, all ones for true.

typedef struct {
  Reals low, high;
} Ranges;

typedef Reals Unary(Reals x);
typedef Reals Binary(Reals x, Reals y);

// clang-format off
#define LIBMVEC_UNARY(X)                                                                           \
  X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(cos) X(cosh) X(erf) X(erfc) X(exp)  \
  X(exp10) X(exp2) X(expm1) X(log) X(log10) X(log1p) X(log2) X(sin) X(sinh) X(tan) X(tanh)
#define LIBMVEC_BINARY(X) X(atan2) X(hypot) X(pow)
// clang-format on

#define X(name) AVX2 Reals vector_##name(Reals x) __asm__("_ZGVdN4v_" #name);
LIBMVEC_UNARY(X)
#undef X
#define X(name) AVX2 Reals vector_##name(Reals x, Reals y) __asm__("_ZGVdN4vv_" #name);
LIBMVEC_BINARY(X)
#undef X

AVX2 static Reals vector_sqrt(Reals x) {
  return _mm256_sqrt_pd(x);
}
AVX2 static Reals vector_rsqrt(Reals x) {
  return 1 / _mm256_sqrt_pd(x);
}

typedef struct {
  const Reference *reference;
  Unary *unary;
  Binary *binary;
} StandIn;

static const StandIn stand_ins[] = {
#define X(name) {&reference_##name, vector_##name, NULL},
    LIBMVEC_UNARY(X) X(sqrt) X(rsqrt)
#undef X
#define X(name) {&reference_##name, NULL, vector_##name},
        LIBMVEC_BINARY(X)
#undef X
            {&reference_powr, NULL, vector_pow}};

// Four work-items of one call. Rules clear the work-items of `settled` that they cannot do.
typedef struct {
  const Builtin *builtin;
  const StandIn *stand_in, *second_stand_in;
  double ulps;
  unsigned width;
  bool is_distance;
  Bits settled;
} Batch;

typedef void ColumnRule(Batch *batch, const Ranges *x, Ranges *results);

INLINE Reals magnitude(Reals x) {
  return (Reals)((Bits)x & INT64_MAX);
}
INLINE Reals least(Reals a, Reals b) {
  return _mm256_min_pd(a, b);
}
INLINE Reals greatest(Reals a, Reals b) {
  return _mm256_max_pd(a, b);
}
INLINE Reals choose(Bits mask, Reals yes, Reals no) {
  return _mm256_blendv_pd(no, yes, (Reals)mask);
}
INLINE bool any_of(Bits mask) {
  return !_mm256_testz_si256(mask, mask);
}
INLINE Ranges hull(Ranges range, Reals x) {
  return (Ranges){least(range.low, x), greatest(range.high, x)};
}
INLINE Ranges magnitudes(Ranges x) {
  return (Ranges){greatest(greatest(x.low, -x.high), (Reals){0}), greatest(-x.low, x.high)};
}

// Of one sign, and far from both ends of the floats.
INLINE Bits is_ordinary(Ranges x) {
  Ranges size = magnitudes(x);
  return (Bits)(size.low >= 0x1p-100) & (Bits)(size.high <= 0x1p100) & (Bits)(x.low <= x.high);
}
INLINE Bits is_ordinary_size(Reals size) {
  return (Bits)(size >= 0x1p-100) & (Bits)(size <= 0x1p100);
}
INLINE Bits is_ordinary_or_zero(Ranges x) {
  return is_ordinary(x) | (((Bits)x.low | (Bits)x.high) == 0);
}

INLINE Reals ulp(Reals x) {
  return (Reals)((Bits)x & 0x7ff0000000000000) * 0x1p-23;
}

// The floats from `low` to `high`, which are positive and in the normal range.
INLINE Ranges floats_within(Reals low, Reals high) {
  const int64_t extra_bits = (1 << 29) - 1;
  return (Ranges){(Reals)(((Bits)low + extra_bits) & ~extra_bits),
                  (Reals)((Bits)high & ~extra_bits)};
}

INLINE Ranges with_sign_of(Ranges size, Reals sign) {
  Bits negative = (Bits)(sign < 0);
  return (Ranges){choose(negative, -size.high, size.low), choose(negative, -size.low, size.high)};
}

INLINE Ranges sizes_within_ulps(Ranges size, double margin, double ulps) {
  Reals low = size.low * (1 - margin), high = size.high * (1 + margin);
  Reals reach = least(high, low + ulps * ulp(low));
  return floats_within(low - ulps * ulp(reach), high + ulps * ulp(high));
}

// As span_within_ulps.
INLINE Ranges within_ulps(Batch *batch, Ranges exact, double margin) {
  batch->settled &= is_ordinary(exact);
  return with_sign_of(sizes_within_ulps(magnitudes(exact), margin, batch->ulps), exact.low);
}

INLINE Ranges bound_unary(Batch *batch, Unary *function, Ranges x, bool is_range) {
  Reals first = function(x.low), last = is_range ? function(x.high) : first;
  batch->settled &= (Bits)_mm256_cmp_pd(first, last, _CMP_ORD_Q);
  return within_ulps(batch, hull((Ranges){first, first}, last),
                     batch->builtin->reference ? reference_margin(SCALAR_FLOAT) : 0);
}

AVX2 static void column_unary(Batch *batch, const Ranges *x, Ranges *results) {
  Bits is_range = (Bits)(x->low != x->high);
  batch->settled &= is_ordinary(*x);
  if (batch->builtin->shape != SHAPE_PLAIN && any_of(is_range)) { // Within one quarter turn?
    Reals slack = magnitude(x->low) * 0x1p-48;
    batch->settled &= ~is_range | (Bits)(_mm256_floor_pd(x->low * M_2_PI - slack) ==
                                         _mm256_floor_pd(x->high * M_2_PI + slack));
  }
  results[0] = bound_unary(batch, batch->stand_in->unary, *x, any_of(is_range));
  if (batch->second_stand_in)
    results[1] = bound_unary(batch, batch->second_stand_in->unary, *x, any_of(is_range));
}

AVX2 static void column_binary(Batch *batch, const Ranges *x, Ranges *results) {
  Binary *function = batch->stand_in->binary;
  batch->settled &= is_ordinary(x[0]) & is_ordinary(x[1]);
  if (function == vector_pow)
    batch->settled &= (Bits)(x[0].low > 0) & (Bits)(x[0].low != 1);
  bool first_varies = any_of((Bits)(x[0].low != x[0].high));
  bool second_varies = any_of((Bits)(x[1].low != x[1].high));
  Reals corner = function(x[0].low, x[1].low);
  Ranges exact = {corner, corner};
  if (first_varies)
    exact = hull(exact, function(x[0].high, x[1].low));
  if (second_varies)
    exact = hull(exact, function(x[0].low, x[1].high));
  if (first_varies && second_varies)
    exact = hull(exact, function(x[0].high, x[1].high));
  results[0] = within_ulps(batch, exact, reference_margin(SCALAR_FLOAT));
}

AVX2 static void column_monotonic(Batch *batch, const Ranges *x, Ranges *results) {
  batch->settled &= is_ordinary_or_zero(*x);
  if (batch->builtin->exact == floor)
    results[0] = (Ranges){_mm256_floor_pd(x->low), _mm256_floor_pd(x->high)};
  else
    results[0] = (Ranges){_mm256_ceil_pd(x->low), _mm256_ceil_pd(x->high)};
  batch->settled &= is_ordinary(results[0]) | (Bits)(results[0].low == results[0].high);
}

INLINE Ranges extreme(unsigned choice, Ranges a, Ranges b) {
  return choice == CHOOSE_LEAST ? (Ranges){least(a.low, b.low), least(a.high, b.high)}
                                : (Ranges){greatest(a.low, b.low), greatest(a.high, b.high)};
}

AVX2 static void column_choice(Batch *batch, const Ranges *x, Ranges *results) {
  batch->settled &= is_ordinary_or_zero(x[0]) & is_ordinary_or_zero(x[1]);
  results[0] = extreme(batch->builtin->variant, x[0], x[1]);
}

AVX2 static void column_clamp(Batch *batch, const Ranges *x, Ranges *results) {
  batch->settled &= is_ordinary_or_zero(x[0]) & is_ordinary_or_zero(x[1]) &
                    is_ordinary_or_zero(x[2]) & (Bits)(x[1].high <= x[2].low);
  results[0] = extreme(CHOOSE_LEAST, extreme(CHOOSE_GREATEST, x[0], x[1]), x[2]);
}

AVX2 static void column_dot(Batch *batch, const Ranges *x, Ranges *results) {
  Ranges sum = {{0}, {0}};
  Reals largest = {0};
  for (unsigned i = 0; i < batch->width; i++) {
    Ranges a = x[i], b = x[batch->width + i];
    batch->settled &= is_ordinary_or_zero(a) & is_ordinary_or_zero(b);
    Ranges product = {a.low * b.low, a.low * b.low};
    product = hull(hull(hull(product, a.low * b.high), a.high * b.low), a.high * b.high);
    sum = (Ranges){sum.low + product.low, sum.high + product.high};
    largest = greatest(largest, greatest(magnitudes(a).high, magnitudes(b).high));
  }
  Reals error = largest * largest * ((2 * batch->width - 1) * 0x1p-23 * DOT_MARGIN);
  Ranges allowed = {sum.low - error, sum.high + error}, size = magnitudes(allowed);
  batch->settled &= (Bits)(size.low > error) & is_ordinary(allowed) & (Bits)(largest >= 0x1p-30) &
                    (Bits)(largest <= 0x1p60);
  results[0] = with_sign_of(floats_within(size.low, size.high), allowed.low);
}

AVX2 static void column_length(Batch *batch, const Ranges *x, Ranges *results) {
  Ranges sum = {{0}, {0}};
  for (unsigned i = 0; i < batch->width; i++) {
    Ranges a = x[i], b = batch->is_distance ? x[batch->width + i] : (Ranges){{0}, {0}};
    Ranges difference = {a.low - b.high, a.high - b.low}, size = magnitudes(difference);
    batch->settled &= is_ordinary_or_zero(a) & is_ordinary_or_zero(b);
    sum = (Ranges){sum.low + size.low * size.low, sum.high + size.high * size.high};
  }
  results[0] = within_ulps(batch, (Ranges){_mm256_sqrt_pd(sum.low), _mm256_sqrt_pd(sum.high)},
                           reference_margin(SCALAR_FLOAT));
}

static const StandIn *find_stand_in(const Reference *reference) {
  for (size_t i = 0; reference && i < COUNT_OF(stand_ins); i++)
    if (stand_ins[i].reference == reference)
      return &stand_ins[i];
  return NULL;
}

static ColumnRule *prepare(const BuiltinCall *call, const FloatMode *mode, Batch *batch) {
  const Builtin *builtin = call->builtin;
  for (size_t i = 0; i < call->parameter_count; i++)
    if (call->parameters[i].scalar != SCALAR_FLOAT)
      return NULL;
  if (mode->unsafe || mode->embedded || mode->no_signed_zeros || builtin->is_coarse)
    return NULL;
  batch->builtin = builtin;
  batch->width = call->width;
  batch->is_distance = call->parameter_count == 2;
  batch->ulps = builtin->accuracy.single;
  batch->stand_in = find_stand_in(builtin->reference);
  batch->second_stand_in = find_stand_in(builtin->second_reference);
  if (batch->stand_in)
    return batch->stand_in->unary ? column_unary : column_binary;
  if (builtin->values == rule_sqrt) {
    batch->stand_in = find_stand_in(&reference_sqrt);
    batch->ulps = float_sqrt_ulps(mode, SCALAR_FLOAT);
    return batch->ulps > 0 ? column_unary : NULL;
  }
  if (builtin->vectors == rule_length) {
    batch->ulps = length_ulps(call);
    return column_length;
  }
  if (builtin->exact == floor || builtin->exact == ceil)
    return column_monotonic;
  if (builtin->spans == rule_fmin_fmax || builtin->spans == rule_min_max)
    return column_choice;
  return builtin->spans == rule_clamp   ? column_clamp
         : builtin->vectors == rule_dot ? column_dot
                                        : 0;
}

bool builtin_has_columns(const BuiltinCall *call, const FloatMode *mode) {
  Batch batch;
  return __builtin_cpu_supports("avx2") && prepare(call, mode, &batch);
}

INLINE Reals load(const uint32_t *bits) {
  return _mm256_cvtps_pd(_mm_loadu_ps((const float *)bits));
}

INLINE void store(uint32_t *bits, Reals x) {
  _mm_storeu_ps((float *)bits, _mm256_cvtpd_ps(x));
}

// Marks the work-items that are not `settled`, and returns a bit for each.
INLINE unsigned leave(Bits settled, uint8_t *unsettled) {
  unsigned missed = (unsigned)_mm256_movemask_pd((Reals)~settled);
  for (unsigned left = missed; left; left &= left - 1)
    unsettled[__builtin_ctz(left)] = 1;
  return missed;
}

typedef int32_t Words __attribute__((vector_size(32))); // The bits of eight floats.

INLINE Words is_ordinary_word(Words bits) {
  enum { LEAST = (127 - 100) << 23, END = (127 + 100) << 23 };
  return ((bits & INT32_MAX) >= LEAST) & ((bits & INT32_MAX) < END);
}

// Bounds eight results by counting a whole number of ULPs from the floats around each. False, with
// nothing stored, if one is within the margin of a float, is near a power of two, or is extreme.
INLINE bool bound_by_steps(const Reals exact[2], const uint32_t *input, int32_t ulps, uint32_t *low,
                           uint32_t *high) {
  enum { EXTRA_BITS = (1 << 29) - 1, MARGIN = 1 << 11 };
  Words below = (Words)_mm256_set_m128(_mm256_cvtpd_ps((Reals)((Bits)exact[1] & ~EXTRA_BITS)),
                                       _mm256_cvtpd_ps((Reals)((Bits)exact[0] & ~EXTRA_BITS)));
  Words rest = (Words)_mm256_shuffle_ps((__m256)exact[0], (__m256)exact[1], 0x88) & EXTRA_BITS;
  Words outer = (Words)_mm256_add_epi32((Bits)below, _mm256_set1_epi32(ulps));
  Words inner = (Words)_mm256_sub_epi32((Bits)below, _mm256_set1_epi32(ulps));
  Words is_plain = is_ordinary_word(below) &
                   is_ordinary_word((Words)_mm256_loadu_si256((const Bits *)input)) &
                   (((rest + MARGIN) & EXTRA_BITS) > 2 * MARGIN) & ((outer ^ inner) >> 23 == 0);
  if (any_of((Bits)~is_plain))
    return false;
  inner += 1;
  _mm256_storeu_ps((float *)low, _mm256_blendv_ps((__m256)inner, (__m256)outer, (__m256)below));
  _mm256_storeu_ps((float *)high, _mm256_blendv_ps((__m256)outer, (__m256)inner, (__m256)below));
  return true;
}

// column_unary for exact operands and one result, which is most calls. The function has a pass of
// its own, since a call spills every vector register.
AVX2 static bool evaluate_points(const Batch *batch, const uint32_t *input, ResultColumn output,
                                 size_t count, uint8_t *unsettled) {
  enum { CHUNK = 64 };
  const double margin = batch->builtin->reference ? reference_margin(SCALAR_FLOAT) : 0;
  const double ulps = batch->ulps;
  const bool has_whole_ulps = ulps >= 1 && ulps <= 0x1p16 && ulps == (int32_t)ulps;
  unsigned missed = 0;
  for (size_t first = 0; first < count; first += CHUNK) {
    size_t length = count - first < CHUNK ? count - first : CHUNK;
    Reals exact[CHUNK / COLUMN_STEP];
    for (size_t i = 0; i < length; i += COLUMN_STEP)
      exact[i / COLUMN_STEP] = batch->stand_in->unary(load(input + first + i));
    unsigned left = (1U << length / COLUMN_STEP) - 1; // A bit for each of `exact`.
    for (size_t i = 0; has_whole_ulps && i + COLUMN_STEP < length; i += 2 * (size_t)COLUMN_STEP)
      if (bound_by_steps(&exact[i / COLUMN_STEP], input + first + i, (int32_t)ulps,
                         output.low + first + i, output.high + first + i))
        left &= ~(3U << i / COLUMN_STEP);
    for (; left; left &= left - 1) {
      size_t i = (size_t)__builtin_ctz(left) * COLUMN_STEP;
      Reals y = exact[i / COLUMN_STEP], size = magnitude(y);
      Ranges result = with_sign_of(sizes_within_ulps((Ranges){size, size}, margin, ulps), y);
      store(output.low + first + i, result.low);
      store(output.high + first + i, result.high);
      Bits settled = is_ordinary_size(magnitude(load(input + first + i))) & is_ordinary_size(size);
      missed |= leave(settled, unsettled + first + i);
    }
  }
  return missed;
}

AVX2 bool builtin_evaluate_columns(const BuiltinCall *call, const FloatMode *mode,
                                   const Column *inputs, const ResultColumn *outputs, size_t count,
                                   uint8_t *unsettled) {
  Batch batch;
  ColumnRule *rule = prepare(call, mode, &batch);
  bool whole = call->builtin->vectors;
  size_t result_count = call->parameters[call->parameter_count - 1].is_pointer ? 2 : 1;
  unsigned width = call->result.width, missed = 0;
  memset(unsettled, 0, count);
  for (unsigned component = 0; component < width; component++) {
    Column operands[2 * 4];
    size_t operand_count = 0;
    const Column *first = inputs;
    for (size_t i = 0; i + result_count <= call->parameter_count; i++) {
      for (unsigned j = 0; j < (whole ? call->width : 1); j++)
        operands[operand_count++] = first[whole ? j : component % call->parameters[i].width];
      first += call->parameters[i].width;
    }
    if (rule == column_unary && result_count == 1 && operand_count == 1 &&
        operands[0].low == operands[0].high) {
      missed |= evaluate_points(&batch, operands[0].low, outputs[component], count, unsettled);
      continue;
    }
    for (size_t item = 0; item < count; item += COLUMN_STEP) {
      Ranges x[2 * 4], results[2];
      for (size_t i = 0; i < operand_count; i++)
        x[i] = (Ranges){load(operands[i].low + item), load(operands[i].high + item)};
      batch.settled = ~(Bits){0};
      rule(&batch, x, results);
      for (size_t i = 0; i < result_count; i++) {
        store(outputs[i * width + component].low + item, results[i].low);
        store(outputs[i * width + component].high + item, results[i].high);
      }
      missed |= leave(batch.settled, unsettled + item);
    }
  }
  return missed;
}

#else

bool builtin_has_columns(const BuiltinCall *call, const FloatMode *mode) {
  (void)call, (void)mode;
  return false;
}

bool builtin_evaluate_columns(const BuiltinCall *call, const FloatMode *mode, const Column *inputs,
                              const ResultColumn *outputs, size_t count, uint8_t *unsettled) {
  (void)call, (void)mode, (void)inputs, (void)outputs;
  memset(unsettled, 1, count);
  return true;
}

#endif
