// A built-in's result for ranges holds its results for all the numbers in them.
#include "oracles/support/formats/number.h"
#include "tests/numeric/sample.h"

enum { BOXES = 500, POINTS = 6 };

// A product's mark says nothing about its own bits.
static bool contains(Value outer, Value inner, Scalar scalar) {
  if ((outer.state | inner.state) & VALUE_UNKNOWN)
    return outer.state & VALUE_UNKNOWN;
  bool nan = inner.state & VALUE_NAN;
  return (!nan || value_allows(outer, scalar, scalar_round(scalar, NAN))) &&
         value_allows(outer, scalar, inner.low) && value_allows(outer, scalar, inner.high);
}

static size_t list_input_scalars(const BuiltinCall *call, Scalar scalars[BUILTIN_MAX_INPUTS]) {
  size_t count = 0;
  for (size_t i = 0; i < call->parameter_count && !call->parameters[i].is_pointer; i++)
    for (unsigned lane = 0; lane < call->parameters[i].width; lane++)
      scalars[count++] = call->parameters[i].scalar;
  return count;
}

static char *describe(const Scalar *scalars, const Value *values, size_t count, Arena *arena) {
  char *text = "";
  for (size_t i = 0; i < count; i++)
    text = arena_printf(arena, "%s [%s]", text, number_describe(scalars[i], values[i], arena));
  return text;
}

// Returns how many results for ranges were not unknown.
static size_t check_overload(const BuiltinCall *call, const FloatMode *mode, Arena *arena) {
  Random random = {7};
  Scalar scalars[BUILTIN_MAX_INPUTS];
  size_t count = list_input_scalars(call, scalars), known = 0;
  BuiltinParameter last = call->parameters[call->parameter_count - 1];
  for (uint64_t sample = 0; sample < BOXES; sample++) {
    uint64_t bits[BUILTIN_MAX_INPUTS];
    Value box[BUILTIN_MAX_INPUTS], point[BUILTIN_MAX_INPUTS];
    Value outer[BUILTIN_MAX_OUTPUTS], inner[BUILTIN_MAX_OUTPUTS];
    operands_draw(call, 2, random_below(&random, 2 * OPERANDS_EDGE_SAMPLES), bits);
    for (size_t i = 0; i < count; i++)
      box[i] = scalar_is_float(scalars[i]) && random_chance(&random, 70)
                   ? range_around(scalars[i], bits[i], &random)
                   : value_exact(bits[i]);
    builtin_evaluate(call, mode, box, outer);
    for (size_t tried = 0; tried < POINTS; tried++) {
      for (size_t i = 0; i < count; i++)
        point[i] = value_exact(member_of(scalars[i], box[i], &random));
      builtin_evaluate(call, mode, point, inner);
      for (size_t i = 0; i < call->result.width * (last.is_pointer ? 2 : 1); i++) {
        Scalar scalar = i < call->result.width ? call->result.scalar : last.scalar;
        known += !(outer[i].state & VALUE_UNKNOWN);
        if (!contains(outer[i], inner[i], scalar))
          fail_with("%s of %s%s gives %s as result %zu, but%s gives %s", call->builtin->name,
                    scalar_name(call->scalar), describe(scalars, box, count, arena),
                    number_describe(scalar, outer[i], arena), i,
                    describe(scalars, point, count, arena),
                    number_describe(scalar, inner[i], arena));
      }
    }
  }
  return known;
}

static size_t check_table(const FloatMode *mode, Arena *arena) {
  size_t known = 0;
  for (size_t i = 0; i < builtin_count; i++) {
    size_t count;
    const BuiltinCall *calls = builtin_overloads(&builtin_table[i], arena, &count);
    for (size_t j = 0; j < count; j++) {
      const BuiltinCall *call = &calls[j];
      bool repeats = call->builtin->syntax == SYNTAX_CONVERT && call->builtin->to < SCALAR_INT;
      if (scalar_is_float(call->scalar) && !repeats &&
          call->width == (call->builtin->vectors ? 3 : 1))
        known += check_overload(call, mode, arena);
    }
  }
  return known;
}

static void ranges_hold_their_members(void **state) {
  FloatMode mode = plain_mode();
  assert_in_range(check_table(&mode, &((Fixture *)*state)->arena), 1000000, SIZE_MAX);
}

static void ranges_hold_their_members_when_subnormals_flush(void **state) {
  FloatMode mode = flushing_mode();
  assert_in_range(check_table(&mode, &((Fixture *)*state)->arena), 1000000, SIZE_MAX);
}

static void ranges_hold_their_members_under_unsafe_maths(void **state) {
  FloatMode mode = flushing_mode();
  mode.unsafe = mode.mad_enable = mode.no_signed_zeros = mode.finite_only = true;
  assert_in_range(check_table(&mode, &((Fixture *)*state)->arena), 300000, SIZE_MAX);
}

int main(void) {
  const struct CMUnitTest tests[] = {FIXTURE_TEST(ranges_hold_their_members),
                                     FIXTURE_TEST(ranges_hold_their_members_when_subnormals_flush),
                                     FIXTURE_TEST(ranges_hold_their_members_under_unsafe_maths)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
