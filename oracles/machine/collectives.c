// OpenCL C, "Work-group Collective Functions" and "Sub-Group Functions". They order no memory, and
// may combine floats in any order.
#include "oracles/machine/machine.h"

#include "oracles/semantics/numeric/integer.h"
#include "oracles/semantics/numeric/span.h"

// The floats combined so far.
typedef struct {
  size_t count;
  bool unknown;
  Span extreme;
  long double low, high, magnitude;
  double unit; // A power of two that divides every term, or 0 if some term is a range.
} FloatTotal;

static double lowest_bit(double number) {
  int exponent;
  uint64_t significand = (uint64_t)ldexp(frexp(fabs(number), &exponent), 53);
  return significand ? ldexp(1, exponent - 53 + __builtin_ctzll(significand)) : INFINITY;
}

static void include_float(const Machine *machine, FloatTotal *total, Value value) {
  const Instruction *instruction = machine->instruction;
  Span span;
  if (!span_operand(&machine->code->mode, instruction->scalar, value, &span) || span.nan) {
    total->unknown = true;
    return;
  }
  bool is_first = !total->count++;
  double (*pick)(double, double) = instruction->combine == COMBINE_MIN ? fmin : fmax;
  total->extreme = is_first ? span
                            : (Span){pick(total->extreme.low, span.low),
                                     pick(total->extreme.high, span.high), false};
  total->low += span.low;
  total->high += span.high;
  total->magnitude += span_greatest_magnitude(span);
  double unit =
      value.state || !span_is_finite(span) || span.low != span.high ? 0 : lowest_bit(span.low);
  total->unit = is_first ? unit : fmin(total->unit, unit);
}

static Value float_total(const Machine *machine, const FloatTotal *total) {
  const FloatMode *mode = &machine->code->mode;
  Scalar scalar = machine->instruction->scalar;
  Combine combine = machine->instruction->combine;
  const FloatFormat *format = float_format(scalar);
  Span span = total->extreme;
  if (total->unknown || (combine == COMBINE_MULTIPLY && total->count > 1))
    return value_unknown();
  if (combine == COMBINE_ADD && total->count > 1) {
    // Each sum is off by at most one rounding of the magnitude, or a flushed subnormal.
    long double relative = (long double)total->count * format->epsilon;
    if (total->magnitude > format->greatest / 2 || relative > 0.5)
      return value_unknown();
    bool is_exact =
        total->unit >= format->least_normal && total->magnitude * format->epsilon <= total->unit;
    long double error =
        2 * (relative * total->magnitude + (long double)total->count * format->least_normal);
    span = is_exact ? (Span){(double)total->low, (double)total->low, false}
                    : span_within_error(scalar, total->low, total->high, error);
  }
  if (span.low == 0 || span.high == 0)
    span_include_zeros(&span);
  return span_result(mode, scalar, span);
}

static Value identity(Combine combine, Scalar scalar) {
  bool is_float = scalar_is_float(scalar);
  switch (combine) {
  case COMBINE_MULTIPLY: return value_exact(is_float ? scalar_round(scalar, 1) : 1);
  case COMBINE_MIN:
    return value_exact(is_float ? scalar_infinity(scalar)
                                : wide_wrap(scalar, wide_greatest(scalar)));
  case COMBINE_MAX:
    return value_exact(is_float ? scalar_round(scalar, -INFINITY)
                                : wide_wrap(scalar, wide_least(scalar)));
  case COMBINE_AND: return value_exact(scalar_mask(scalar));
  default: return is_float ? (Value){scalar_sign_bit(scalar), 0, VALUE_RANGE} : value_exact(0);
  }
}

static void scan(Machine *machine, size_t first, size_t count) {
  const Instruction *instruction = machine->instruction;
  Lanes *result = result_of(machine, 0);
  Value total = identity(instruction->combine, instruction->scalar);
  FloatTotal floats = {0};
  for (size_t lane = first; lane < first + count; lane++) {
    Value before = total, term = lanes_get(operand_of(machine, 0), lane);
    if (scalar_is_float(instruction->scalar)) {
      include_float(machine, &floats, term);
      total = float_total(machine, &floats);
    } else {
      total = lane_combine(instruction->combine, instruction->scalar, total, term);
    }
    if (instruction->immediate != COLLECTIVE_REDUCE)
      lanes_set(machine, result, lane,
                instruction->immediate == COLLECTIVE_SCAN_EXCLUSIVE ? before : total);
  }
  for (size_t lane = first; instruction->immediate == COLLECTIVE_REDUCE && lane < first + count;
       lane++)
    lanes_set(machine, result, lane, total);
}

static Value received(const Machine *machine, size_t lane, size_t source) {
  Value value = lanes_get(operand_of(machine, 0), source);
  return lane == source ? value : addresses_handed_over(machine, value, machine->instruction->bits);
}

static void broadcast(Machine *machine, size_t first, size_t count) {
  const size_t *extent = machine->groups[machine->slots[first]].extent;
  size_t id_count = machine->instruction->operand_count - 1U, source = 0;
  for (size_t i = id_count; i--;) {
    uint64_t id = groups_common_operand(machine, i + 1, first, count);
    if (id >= (id_count == 1 ? count : extent[i]))
      machine_fault(machine, FAULT_ARRAY_INDEX, first,
                    "broadcasts from the id %llu, which no work-item has", (unsigned long long)id);
    source = source * extent[i] + id;
  }
  bool lacks_ids = !(machine->instruction->flags & FLAG_SUB_GROUP) &&
                   (id_count == 1 ? extent[0] != count : id_count == 2 && extent[2] > 1);
  for (size_t lane = first; lane < first + count; lane++)
    lanes_set(machine, result_of(machine, 0), lane,
              lacks_ids ? value_unknown() : received(machine, lane, first + source));
}

static void shuffle(Machine *machine, size_t first, size_t count) {
  Collective collective = (Collective)machine->instruction->immediate;
  for (size_t i = 0; i < count; i++) {
    Value by = lanes_get(operand_of(machine, 1), first + i);
    size_t source = collective == COLLECTIVE_SHUFFLE       ? by.low
                    : collective == COLLECTIVE_SHUFFLE_XOR ? i ^ by.low
                    : collective == COLLECTIVE_SHUFFLE_UP  ? i - by.low
                                                           : i + by.low;
    lanes_set(machine, result_of(machine, 0), first + i,
              value_is_exact(by) && source < count ? received(machine, first + i, first + source)
                                                   : value_unknown());
  }
}

void run_collective(Machine *machine) {
  Collective collective = (Collective)machine->instruction->immediate;
  machine_charge(machine, (uint64_t)machine->active.count * COST_FLOAT);
  lanes_open(machine, result_of(machine, 0));
  groups_each_team(machine, "a collective function",
                   collective < COLLECTIVE_BROADCAST    ? scan
                   : collective == COLLECTIVE_BROADCAST ? broadcast
                                                        : shuffle);
}
