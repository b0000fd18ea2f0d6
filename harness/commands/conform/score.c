// Compares a driver's results with the table's rules, and keeps the worst of each kind.
#include "harness/commands/conform/score.h"

#include "harness/commands/conform/operands.h"

#include <inttypes.h>

Family family_of(const Probe *probe) {
  Scalar scalar = probe->call->scalar;
  return scalar_is_float(scalar) ? FAMILY_HALF + (Family)(scalar - SCALAR_HALF) : FAMILY_INTEGER;
}

const char *family_name(Family family) {
  static const char *const names[] = {"integer", "half", "float", "double", "api"};
  return names[family];
}

const char *miss_name(Miss miss) {
  static const char *const names[] = {"accuracy", "value", "sign-of-zero"};
  return names[miss];
}

static Miss classify(const Example *example, Scalar scalar) {
  if (scalar_is_float(scalar) && scalar_to_double(scalar, example->actual) == 0 &&
      value_allows(example->expected, scalar, example->actual ^ scalar_sign_bit(scalar)))
    return MISS_ZERO_SIGN;
  return example->allowed > 0 ? MISS_ACCURACY : MISS_VALUE;
}

bool example_is_worse(const Example *example, const Example *known) {
  return !known->probe || example->error * known->allowed > known->error * example->allowed;
}

// Returns the way in which the example is wrong, as a bit, or 0.
static unsigned judge(Score *score, Example *example, Scalar scalar, BuiltinBound bound) {
  score->elements[value_sharpness(example->expected, scalar)]++;
  bool passes = value_allows(example->expected, scalar, example->actual);
  if (bound.ulps > 0 && !(example->expected.state & VALUE_UNKNOWN) &&
      fabsl(bound.exact) <= float_format(scalar)->greatest) {
    long double distance = fabsl(scalar_to_double(scalar, example->actual) - bound.exact);
    double error = (double)(distance / float_ulp(scalar, bound.exact));
    // A result that is allowed with a larger error was flushed to zero.
    if (isfinite(error) && passes == (error <= bound.ulps)) {
      example->error = error;
      example->allowed = bound.ulps;
      if (example_is_worse(example, &score->worst))
        score->worst = *example;
    }
  }
  if (passes)
    return 0;
  Miss miss = classify(example, scalar);
  Misses *misses = &score->misses[miss];
  misses->count++;
  if (example_is_worse(example, &misses->example))
    misses->example = *example;
  return 1U << miss;
}

static uint64_t load(ProbeArray array, const uint8_t *bytes, size_t item, size_t lane) {
  return scalar_load(array.scalar, bytes + item * array.stride + lane * scalar_size(array.scalar));
}

static Value expected_at(const Expectation *expectation, struct ArrayPlace place, size_t offset,
                         Scalar wanted) {
  Output output = *expectation->outputs;
  for (size_t i = 1; output.argument != place.argument; i++)
    output = expectation->outputs[i];
  output.type = type_of_scalar(wanted);
  Scalar scalar;
  Value value = output_value(&output, place.offset + offset, &scalar);
  return scalar == wanted ? value : value_unknown();
}

void score_add(Score *score, const ProbeKernel *kernel, size_t probe, const FloatMode *mode,
               uint64_t round, const Launch *launch, const Actual *actuals) {
  const Case *input = launch->input;
  bool is_statement = kernel->probes[probe]->call->builtin->syntax == SYNTAX_STATEMENT;
  ProbeArray arrays[PROBE_MAX_ARRAYS];
  size_t count = probe_arrays(kernel->probes[probe], arrays);
  const struct ArrayPlace *places = kernel->places[probe];
  unsigned missed = 0;
  for (size_t item = 0; item < input->range.global[0]; item++) {
    Value inputs[BUILTIN_MAX_INPUTS], outputs[BUILTIN_MAX_OUTPUTS], *next = inputs;
    BuiltinBound bounds[BUILTIN_MAX_OUTPUTS];
    for (size_t j = 0; j < count && !arrays[j].is_output; j++)
      for (size_t lane = 0; lane < arrays[j].width; lane++)
        *next++ = value_exact(load(
            arrays[j], input->arguments[places[j].argument].bytes + places[j].offset, item, lane));
    if (!is_statement)
      builtin_measure(kernel->probes[probe]->call, mode, inputs, outputs, bounds);
    unsigned output = 0;
    for (size_t j = count - 1; arrays[j].is_output; j--)
      for (size_t lane = 0; lane < arrays[j].width; lane++, output++) {
        if (is_statement) {
          size_t offset = item * arrays[j].stride + lane * scalar_size(arrays[j].scalar);
          outputs[output] = expected_at(launch->expectation, places[j], offset, arrays[j].scalar);
          bounds[output] = (BuiltinBound){0};
        }
        uint64_t actual =
            load(arrays[j], actuals[places[j].argument].bytes + places[j].offset, item, lane);
        Example example = {kernel->probes[probe], round,  item, output,
                           outputs[output],       actual, 0,    0};
        missed |= judge(score, &example, arrays[j].scalar, bounds[output]);
      }
  }
  score->cases++;
  for (Miss miss = 0; miss < MISS_COUNT; miss++)
    score->misses[miss].cases += missed >> miss & 1;
}

bool score_failed(const Score *score) {
  bool failed = score->breakdowns > 0;
  for (Miss miss = 0; miss < MISS_COUNT; miss++)
    failed |= score->misses[miss].count > 0;
  return failed;
}

static char *number_text(Scalar scalar, uint64_t bits, Arena *arena) {
  if (scalar_is_float(scalar))
    return arena_printf(arena, "%a", scalar_to_double(scalar, bits));
  if (scalar_is_signed(scalar))
    return arena_printf(arena, "%" PRId64, scalar_sign_extend(scalar, bits));
  return arena_printf(arena, "%" PRIu64, bits);
}

char *example_operands(const Example *example, Arena *arena) {
  const BuiltinCall *call = example->probe->call;
  uint64_t operands[BUILTIN_MAX_INPUTS];
  operands_draw(call, example->probe->seed, example->round * PROBE_ITEMS + example->item, operands);
  const uint64_t *next = operands;
  char *text = "";
  for (size_t i = 0; i < call->parameter_count && !call->parameters[i].is_pointer; i++) {
    BuiltinParameter parameter = call->parameters[i];
    bool whole = call->builtin->vectors && parameter.width > 1;
    char *part =
        number_text(parameter.scalar, next[whole ? 0 : example->output % parameter.width], arena);
    for (size_t lane = 1; whole && lane < parameter.width; lane++)
      part = arena_printf(arena, "%s, %s", part, number_text(parameter.scalar, next[lane], arena));
    text = arena_printf(arena, whole ? "%s%s{%s}" : "%s%s%s", text, i ? ", " : "", part);
    next += parameter.width;
  }
  return arena_printf(arena, "(%s)", text);
}

static char *allowed_text(Scalar scalar, Value value, Arena *arena) {
  if (!(value.state & VALUE_RANGE))
    return number_text(scalar, value.low, arena);
  return arena_printf(arena, "%s to %s%s", number_text(scalar, value.low, arena),
                      number_text(scalar, value.high, arena),
                      value.state & VALUE_NAN ? " or nan" : "");
}

char *example_text(const Example *example, Arena *arena) {
  const BuiltinCall *call = example->probe->call;
  unsigned width = call->result.width;
  bool stored = example->output >= width;
  Scalar scalar = (stored ? call->parameters[call->parameter_count - 1] : call->result).scalar;
  const char *error = example->allowed > 0
                          ? arena_printf(arena, ", %.3g ULP off where %g are allowed",
                                         example->error, example->allowed)
                          : "";
  return arena_printf(arena, "%s%s at %s %s %s%s; allowed: %s", probe_name(example->probe, arena),
                      width > 1 ? arena_printf(arena, " lane %u", example->output % width) : "",
                      example_operands(example, arena), stored ? "stores" : "gives",
                      number_text(scalar, example->actual, arena), error,
                      allowed_text(scalar, example->expected, arena));
}
