// The routines that stand in for MPFR stay within the margin that the bounds add for them.
#include "oracles/semantics/builtins/reference.h"
#include "oracles/support/base/random.h"
#include "tests/numeric/sample.h"

enum { SAMPLES = 2 * OPERANDS_EDGE_SAMPLES };

// Beyond the scalar's range, any two numbers on the same side give the same bounds.
static bool agree(Scalar scalar, long double estimate, long double exact) {
  const FloatFormat *format = float_format(scalar);
  if (isnan(exact) || isnan(estimate))
    return isnan(exact) && isnan(estimate);
  if (!signbit(exact) != !signbit(estimate))
    return false;
  if (fabsl(exact) > 2.0L * format->greatest)
    return fabsl(estimate) > 2.0L * format->greatest;
  return fabsl(estimate - exact) <= (fabsl(exact) + format->least) * reference_margin(scalar) / 2;
}

static void check_point(const BuiltinCall *call, double x, double y) {
  const Reference *reference = call->builtin->reference;
  long double estimate = reference_estimate(reference, call->scalar, x, y);
  long double exact = reference_exact(reference, x, y);
  if (!agree(call->scalar, estimate, exact))
    fail_with("%s of %s at %a, %a: %La, and MPFR has %La", call->builtin->name,
              scalar_name(call->scalar), x, y, estimate, exact);
}

// A library tells whether an operand is an odd integer by converting it, so the limits of the
// integer types are edges too.
static void check_integer_limits(const BuiltinCall *call) {
  static const double others[] = {0, 0.5, 1, 2, INFINITY, NAN};
  static const int exponents[] = {15, 16, 23, 24, 31, 32, 52, 53, 62, 63, 64};
  for (size_t i = 0; i < 2 * COUNT_OF(others); i++)
    for (size_t k = 0; k < 2 * COUNT_OF(exponents); k++) {
      double other = copysign(others[i / 2], i % 2 ? -1 : 1),
             limit = ldexp(k % 2 ? -1 : 1, exponents[k / 2]);
      check_point(call, other, limit);
      check_point(call, limit, other);
    }
}

static void check_overload(const BuiltinCall *call) {
  bool takes_two = call->builtin->reference->mpfr2;
  for (uint64_t sample = 0; sample < SAMPLES; sample++) {
    uint64_t bits[BUILTIN_MAX_INPUTS];
    operands_draw(call, 1, sample, bits);
    check_point(call, scalar_to_double(call->scalar, bits[0]),
                takes_two ? scalar_to_double(call->parameters[1].scalar, bits[1]) : 1);
  }
  if (!takes_two || scalar_is_float(call->parameters[1].scalar))
    check_integer_limits(call);
}

static void stand_ins_agree_with_mpfr(void **state) {
  Fixture *fixture = *state;
  size_t checked = 0;
  for (size_t i = 0; i < builtin_count; i++) {
    size_t count;
    const BuiltinCall *calls = builtin_overloads(&builtin_table[i], &fixture->arena, &count);
    for (size_t j = 0; builtin_table[i].reference && j < count; j++)
      if (calls[j].width == 1 && calls[j].scalar != SCALAR_HALF) {
        check_overload(&calls[j]);
        checked++;
      }
  }
  assert_in_range(checked, 90, SIZE_MAX);
  mpfr_free_cache();
}

// The quotient is an integer of any size and a half, where the rounding to even shows.
static void draw_tie(Random *random, uint64_t *bits) {
  int exponent = (int)random_below(random, 1800) - 900;
  double divisor = (double)(1 + random_below(random, 1000));
  double quotient = (double)(random_bits(random) >> (23 + random_below(random, 41))) + 0.5;
  bits[0] = scalar_round(SCALAR_DOUBLE, ldexp(quotient * divisor, exponent));
  bits[1] = scalar_round(SCALAR_DOUBLE, ldexp(divisor, exponent));
}

static void check_exact(Fixture *fixture, const char *name, const Reference *reference) {
  const BuiltinParameter doubles[] = {{SCALAR_DOUBLE, 1, false}, {SCALAR_DOUBLE, 1, false}};
  const BuiltinCall *call = builtin_resolve(name, doubles, 2, &fixture->arena);
  FloatMode mode = plain_mode();
  Random random = {1};
  for (uint64_t sample = 0; sample < 20 * SAMPLES; sample++) {
    uint64_t bits[2];
    Value result;
    if (sample % 2)
      draw_tie(&random, bits);
    else
      operands_draw(call, 1, sample / 2, bits);
    builtin_evaluate(call, &mode, (Value[]){value_exact(bits[0]), value_exact(bits[1])}, &result);
    double x = scalar_to_double(SCALAR_DOUBLE, bits[0]),
           y = scalar_to_double(SCALAR_DOUBLE, bits[1]);
    uint64_t exact = scalar_round(SCALAR_DOUBLE, (double)reference_exact(reference, x, y));
    if ((result.state & (VALUE_RANGE | VALUE_UNKNOWN)) ||
        !value_allows(result, SCALAR_DOUBLE, exact))
      fail_with("%s at %a, %a differs from MPFR's", name, x, y);
  }
}

static void remainders_agree_with_mpfr(void **state) {
  check_exact(*state, "fmod", &(Reference){.mpfr2 = mpfr_fmod});
  check_exact(*state, "remainder", &(Reference){.mpfr2 = mpfr_remainder});
  mpfr_free_cache();
}

int main(void) {
  const struct CMUnitTest tests[] = {FIXTURE_TEST(stand_ins_agree_with_mpfr),
                                     FIXTURE_TEST(remainders_agree_with_mpfr)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
