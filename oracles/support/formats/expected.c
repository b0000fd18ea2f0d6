// Compares the values that a test's author expects with a driver's output, and with what the oracle
// allows. The tolerance turns each expected scalar into a range. That range must hold the driver's
// value, and must overlap the oracle's range.
#include "oracles/support/formats/expected.h"

#include <math.h>

// The distance between floats of this magnitude.
static double ulp_of(Scalar scalar, double number) {
  uint64_t bits = scalar_round(scalar, fabs(number));
  double above = scalar_to_double(scalar, bits + 1);
  return isinf(above) ? fabs(number) - scalar_to_double(scalar, bits - 1) : above - fabs(number);
}

static Value float_range(const Expected *expected, uint64_t bits) {
  Scalar scalar = expected->scalar;
  double number = scalar_to_double(scalar, bits);
  if (!isfinite(number) || (expected->tolerance == 0 && number != 0))
    return value_exact(bits);
  double slack = expected->tolerance * (expected->tolerance_in_ulp ? ulp_of(scalar, number) : 1);
  double low = number - slack, high = number + slack;
  return (Value){scalar_round(scalar, low == 0 ? -0.0 : low),
                 scalar_round(scalar, high == 0 ? 0.0 : high), VALUE_RANGE};
}

Value expected_value(const Expected *expected, size_t offset) {
  Scalar scalar = expected->scalar;
  if (expected->skips_fourth && offset / scalar_size(scalar) % 4 == 3)
    return value_unknown();
  uint64_t bits = scalar_load(scalar, expected->bytes + offset);
  if (scalar_is_float(scalar))
    return float_range(expected, bits);
  if (expected->tolerance < 1)
    return value_exact(bits);
  uint64_t slack = expected->tolerance < 0x1p64 ? (uint64_t)expected->tolerance : UINT64_MAX;
  // With the sign bit flipped, signed numbers are in the order of their bits.
  uint64_t flip = scalar_is_signed(scalar) ? scalar_sign_bit(scalar) : 0;
  uint64_t rank = bits ^ flip, top = scalar_mask(scalar);
  return (Value){(rank > slack ? rank - slack : 0) ^ flip,
                 (top - rank > slack ? rank + slack : top) ^ flip, VALUE_RANGE};
}

size_t expected_compare(const Expected *expected, const uint8_t *actual, Mismatch *first) {
  size_t count = 0;
  for (size_t offset = 0; offset < expected->size; offset += scalar_size(expected->scalar)) {
    Mismatch found = {offset, expected->scalar, expected_value(expected, offset),
                      scalar_load(expected->scalar, actual + offset)};
    if (!value_allows(found.expected, found.scalar, found.actual) && !count++)
      *first = found;
  }
  return count;
}

// Two intervals meet if either holds the other's low end.
static bool values_meet(Scalar scalar, Value wanted, Value allowed) {
  return wanted.state & VALUE_UNKNOWN || value_allows(allowed, scalar, wanted.low) ||
         value_allows(wanted, scalar, allowed.low);
}

// Whether the oracle allows the author's bytes from `offset` to `end`, however it groups them.
static bool allows_bytes(const Expected *expected, const Output *output, size_t offset,
                         size_t end) {
  for (Scalar scalar = 0; offset < end; offset += scalar_size(scalar)) {
    Value allowed = output_value(output, offset, &scalar);
    if (offset + scalar_size(scalar) <= end &&
        !value_allows(allowed, scalar, scalar_load(scalar, expected->bytes + offset)))
      return false;
  }
  return true;
}

// The author may see the buffer as another type than the kernel does.
static bool conflicts_at(const Expected *expected, const Output *output, Mismatch *found) {
  Output viewed = *output;
  viewed.type = output->is_image ? output->type : type_of_scalar(expected->scalar);
  Value wanted = expected_value(expected, found->offset);
  found->expected = output_value(&viewed, found->offset, &found->scalar);
  if (scalar_size(found->scalar) != scalar_size(expected->scalar))
    return !(wanted.state & VALUE_UNKNOWN) && expected->tolerance == 0 &&
           !allows_bytes(expected, &viewed, found->offset,
                         found->offset + scalar_size(expected->scalar));
  if (found->scalar == expected->scalar)
    return !values_meet(found->scalar, wanted, found->expected);
  return !(wanted.state & VALUE_UNKNOWN) &&
         !value_allows(wanted, expected->scalar, found->expected.low) &&
         !value_allows(found->expected, found->scalar,
                       scalar_load(found->scalar, expected->bytes + found->offset));
}

size_t expected_conflicts(const Expected *expected, const Output *output, Mismatch *first) {
  size_t count = 0, size = scalar_size(expected->scalar);
  for (size_t offset = 0; offset < expected->size && offset + size <= output->size;
       offset += size) {
    Mismatch found = {.offset = offset};
    if (conflicts_at(expected, output, &found) && !count++) {
      found.actual = scalar_load(found.scalar, expected->bytes + offset);
      *first = found;
    }
  }
  return count;
}

size_t expected_unknowns(const Expected *expected, const Output *output) {
  size_t count = 0, size = scalar_size(expected->scalar);
  for (size_t offset = 0; output->states && offset < expected->size; offset += size)
    count += output->states[offset] & VALUE_UNKNOWN &&
             !(expected_value(expected, offset).state & VALUE_UNKNOWN);
  return count;
}

Output expected_output(const Expected *expected, const Case *input,
                       const Expectation *expectation) {
  const Argument *argument = &input->arguments[expected->argument];
  size_t index = argument->is_alias ? argument->alias_of : expected->argument;
  for (size_t i = 0; i < expectation->output_count; i++)
    if (expectation->outputs[i].argument == index)
      return expectation->outputs[i];
  return (Output){.argument = index,
                  .size = input->arguments[index].size,
                  .type = type_of_scalar(expected->scalar),
                  .low = input->arguments[index].bytes};
}
