// Weighs a failure. To learn what it rests on, the oracle runs again without its doubtful rules.
#include "harness/judge/gravity.h"
#include "harness/judge/printed.h"

#include <float.h>
#include <math.h>

static const double NEAR_ULPS = 16, NEAR_PART = 0x1p-10, MOST_SHOWN_ULPS = 100000;

// Whether the outputs are wrong even if the rules of `distrusted` allow anything.
static bool stays_wrong(const PreparedTest *test, const Observation *failure, unsigned distrusted) {
  Arena arena = {0};
  OracleOptions options = test->oracle;
  options.sub_group_size = test->launches[test->launch_count - 1].sub_group_size;
  options.distrusted = distrusted;
  Oracle *oracle = oracle_create(test->kernel);
  const Expectation *lenient = oracle_run(oracle, prepared_input(test), &options, &arena, NULL);
  bool is_wrong = lenient->outcome == OUTCOME_DEFINED && failure->kind != FAILURE_WRONG_RESULT;
  if (printed_is_blamed(failure))
    is_wrong = lenient->printout.is_known && !printout_allows(&lenient->printout, failure->printed);
  for (size_t i = 0; lenient->outcome == OUTCOME_DEFINED && !is_wrong && i < lenient->output_count;
       i++) {
    const uint8_t *actual = failure->actuals[lenient->outputs[i].argument].bytes;
    is_wrong = actual && output_compare(&lenient->outputs[i], actual, NULL, 0);
  }
  oracle_free(oracle);
  arena_free(&arena);
  return is_wrong;
}

Ground gravity_ground(const PreparedTest *test, const Observation *failure) {
  // What a script finds by itself rests on no value of the kernel's.
  bool is_scripts = failure->kind == FAILURE_WRONG_RESULT && !failure->mismatch_count &&
                    !printed_is_blamed(failure);
  unsigned caveats = test->kernel && !failure_is_about_build(failure->kind) && !is_scripts
                         ? prepared_expectation(test)->caveats
                         : 0;
  Ground ground = caveats_ground(caveats_of_whole_case(caveats));
  // Distrusts the least firm rules first, and then the others too.
  unsigned distrusted = 0;
  for (Ground level = GROUND_UNCLEAR; level > ground; level--) {
    unsigned before = distrusted;
    for (unsigned flag = 1; flag <= caveats; flag *= 2)
      distrusted |= caveats_ground(caveats & flag) == level ? flag : 0;
    if (distrusted != before && !stays_wrong(test, failure, distrusted))
      return level;
  }
  return ground;
}

const char *gravity_doubt(Ground ground) {
  return ground == GROUND_RECOMMENDED ? "the specification only recommends another result"
         : ground == GROUND_UNCLEAR   ? "the specification is unclear here"
                                      : "";
}

static bool expects_nan(const Mismatch *mismatch) {
  return scalar_is_nan(mismatch->scalar, mismatch->expected.low) ||
         (mismatch->expected.state & (VALUE_NAN | VALUE_RANGE)) == VALUE_NAN;
}

double gravity_ulps(const Mismatch *mismatch) {
  Scalar scalar = mismatch->scalar;
  if (!scalar_is_float(scalar))
    return 0;
  if (scalar_is_nan(scalar, mismatch->actual) || expects_nan(mismatch))
    return INFINITY;
  int64_t rank = scalar_rank(scalar, mismatch->actual),
          low = scalar_rank(scalar, mismatch->expected.low);
  return (double)(rank < low
                      ? (uint64_t)low - (uint64_t)rank
                      : (uint64_t)rank - (uint64_t)scalar_rank(scalar, mismatch->expected.high));
}

// To the nearer end of the allowed range.
static double error_of(const Mismatch *mismatch) {
  double actual = scalar_to_double(mismatch->scalar, mismatch->actual);
  double error = fmin(fabs(actual - scalar_to_double(mismatch->scalar, mismatch->expected.low)),
                      fabs(actual - scalar_to_double(mismatch->scalar, mismatch->expected.high)));
  return isnan(error) || isinf(gravity_ulps(mismatch)) ? INFINITY : error;
}

Wrongness gravity_wrongness(const Mismatch *mismatches, size_t count) {
  Wrongness worst = VALUE_IS_NO_FLOAT;
  for (size_t i = 0; i < count && i < FAILURE_MISMATCHES; i++) {
    const Mismatch *one = &mismatches[i];
    double error = error_of(one), size = fabs(scalar_to_double(one->scalar, one->actual));
    Wrongness own =
        !scalar_is_float(one->scalar) ? VALUE_IS_NO_FLOAT
        : error == 0                  ? VALUE_HAS_OTHER_ZERO
        : isfinite(error) && (gravity_ulps(one) <= NEAR_ULPS || error <= NEAR_PART * size)
            ? VALUE_IS_INACCURATE
            : VALUE_IS_FAR;
    worst = own > worst ? own : worst;
  }
  return worst;
}

static Deviation deviation_of(const Output *output, const uint8_t *actual) {
  Deviation deviation = {0};
  double largest = 0, error = 0;
  for (Mismatch one = {0}; one.offset < output->size; one.offset += scalar_size(one.scalar)) {
    one.expected = output_value(output, one.offset, &one.scalar);
    if (one.expected.state & VALUE_UNKNOWN)
      continue;
    deviation.checked++;
    double size = fabs(scalar_to_double(one.scalar, one.expected.low));
    largest = isfinite(size) ? fmax(largest, size) : largest;
    if (value_allows(one.expected, one.scalar,
                     one.actual = scalar_load(one.scalar, actual + one.offset)))
      continue;
    deviation.ulps = fmax(deviation.ulps, gravity_ulps(&one));
    error = fmax(error, error_of(&one));
  }
  deviation.relative = error > 0 ? error / largest : 0;
  return deviation;
}

Deviation gravity_deviation(const PreparedTest *test, const Observation *failure) {
  const Expectation *expectation = failure->mismatch_count ? prepared_expectation(test) : NULL;
  for (size_t i = 0; expectation && i < expectation->output_count; i++)
    if (expectation->outputs[i].argument == failure->argument)
      return deviation_of(&expectation->outputs[i], failure->actuals[failure->argument].bytes);
  return (Deviation){0};
}

const char *gravity_describe(Deviation deviation, size_t wrong_count, Arena *arena) {
  if (!deviation.checked)
    return "";
  const char *how =
      isinf(deviation.ulps)     ? "with a NaN or for one"
      : deviation.relative == 0 ? "only in the sign of zero"
      : deviation.ulps > 0 && deviation.ulps <= MOST_SHOWN_ULPS
          ? arena_printf(arena, "up to %.0f ULP beyond what is allowed", deviation.ulps)
      : deviation.relative > 10 ? "by far more than the largest expected value"
      : deviation.relative < 1e-5
          ? "by under 0.001% of the largest expected value"
          : arena_printf(arena, "by up to %.3g%% of the largest expected value",
                         100 * deviation.relative);
  return arena_printf(arena, "%zu of %zu value%s %s wrong, %s", wrong_count, deviation.checked,
                      deviation.checked == 1 ? "" : "s", wrong_count == 1 ? "is" : "are", how);
}
