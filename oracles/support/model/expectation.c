// Compares a driver's bytes with what the oracle allows. A byte's state says where ranges lie, so
// the walk follows the states; the argument's type only groups exact bytes into scalars.
#include "oracles/support/model/expectation.h"

#include <assert.h>
#include <string.h>
#include <xxhash.h>

static const struct {
  Outcome outcome;
  const char *name;
} faults[] = {
#define X(constant, outcome, name) {OUTCOME_##outcome, name},
    FAULTS(X)
#undef X
};

const char *outcome_name(Outcome outcome) {
  static const char *const names[] = {"defined", "undefined", "undecided", "unsupported"};
  return names[outcome];
}

const char *fault_name(FaultKind kind) {
  return faults[kind].name;
}

Outcome fault_outcome(FaultKind kind) {
  return faults[kind].outcome;
}

const char *ground_name(Ground ground) {
  static const char *const names[] = {"required", "recommended", "unclear"};
  return names[ground];
}

static const struct {
  const char *name, *text;
  Ground ground;
  enum { ON_VALUES, ON_CASE } bearing;
} caveat_table[] = {
#define X(constant, name, ground, bearing, text) {name, text, GROUND_##ground, ON_##bearing},
    CAVEATS(X)
#undef X
};

const char *caveat_name(unsigned caveat) {
  assert(caveat && caveat < 1U << CAVEAT_COUNT);
  return caveat_table[__builtin_ctz(caveat)].name;
}

const char *caveat_text(unsigned caveat) {
  assert(caveat && caveat < 1U << CAVEAT_COUNT);
  return caveat_table[__builtin_ctz(caveat)].text;
}

Ground caveats_ground(unsigned caveats) {
  Ground ground = GROUND_REQUIRED;
  for (unsigned i = 0; i < CAVEAT_COUNT; i++)
    if (caveats >> i & 1 && caveat_table[i].ground > ground)
      ground = caveat_table[i].ground;
  return ground;
}

unsigned caveats_of_whole_case(unsigned caveats) {
  for (unsigned i = 0; i < CAVEAT_COUNT; i++)
    if (caveat_table[i].bearing != ON_CASE)
      caveats &= ~(1U << i);
  return caveats;
}

uint64_t output_hash(const uint8_t *bytes, size_t size) {
  return XXH3_64bits(bytes, size);
}

// The scalar of the output's type that holds byte `offset`, and where it begins. Padding is bytes.
static Scalar typed_scalar(const Output *output, size_t offset, size_t *start) {
  const Type *type = output->type;
  size_t inside = type->size ? offset % type->size : 0;
  *start = offset;
  for (size_t i = 0; i < type->field_count && type->fields[i].offset <= inside; i++) {
    const Field *field = &type->fields[i];
    size_t size = scalar_size(field->scalar), distance = inside - field->offset;
    if (distance < field->count * size && offset - distance % size + size <= output->size) {
      *start = offset - distance % size;
      return field->scalar;
    }
  }
  return SCALAR_UCHAR;
}

static uint8_t flags_at(const Output *output, size_t offset) {
  return output->states ? output->states[offset] & VALUE_FLAGS : 0;
}

static bool has_same_flags(const Output *output, size_t offset, size_t size) {
  for (size_t i = 1; i < size; i++)
    if (offset + i >= output->size || flags_at(output, offset + i) != flags_at(output, offset))
      return false;
  return true;
}

static Value range_value(const Output *output, size_t offset, Scalar *scalar) {
  static const Scalar floats[] = {SCALAR_UCHAR, SCALAR_HALF, SCALAR_FLOAT, SCALAR_DOUBLE};
  uint8_t flags = flags_at(output, offset);
  *scalar = output->is_image ? output->type->fields[0].scalar
                             : floats[output->states[offset] >> VALUE_SIZE_SHIFT];
  if (!has_same_flags(output, offset, scalar_size(*scalar))) {
    *scalar = SCALAR_UCHAR;
    return value_unknown();
  }
  uint64_t low = scalar_load(*scalar, output->low + offset);
  uint64_t high = flags & VALUE_RANGE ? scalar_load(*scalar, output->high + offset) : low;
  return (Value){low, high, flags};
}

Value output_value(const Output *output, size_t offset, Scalar *scalar) {
  uint8_t flags = flags_at(output, offset);
  if (flags && !(flags & VALUE_UNKNOWN))
    return range_value(output, offset, scalar);
  size_t start = 0;
  *scalar = typed_scalar(output, offset, &start);
  if (start != offset || !has_same_flags(output, offset, scalar_size(*scalar)))
    *scalar = SCALAR_UCHAR;
  return flags ? value_unknown() : value_exact(scalar_load(*scalar, output->low + offset));
}

// The first byte from `offset` on that is part of a range, or is exact and differs.
static size_t next_suspect(const Output *output, const uint8_t *actual, size_t offset) {
  const uint64_t all_flags = VALUE_FLAGS * UINT64_C(0x0101010101010101);
  if (offset < output->size && flags_at(output, offset) & VALUE_RANGE &&
      !(flags_at(output, offset) & VALUE_UNKNOWN))
    return offset;
  for (; offset + 8 <= output->size; offset += 8)
    if (memcmp(output->low + offset, actual + offset, 8) ||
        (output->states && scalar_load(SCALAR_ULONG, output->states + offset) & all_flags))
      break;
  for (; offset < output->size; offset++) {
    uint8_t flags = flags_at(output, offset);
    if (flags ? !(flags & VALUE_UNKNOWN) : output->low[offset] != actual[offset])
      break;
  }
  return offset;
}

// Passes over floats that are the same as expected or lie in a plain range, as most of a frame
// does.
static size_t skip_allowed_floats(const Output *output, const uint8_t *actual, size_t offset) {
  const uint32_t is_range = (VALUE_RANGE | 2 << VALUE_SIZE_SHIFT) * 0x01010101U;
  if (!output->states || offset % 4 ||
      (output->is_image && output->type->fields[0].scalar != SCALAR_FLOAT))
    return offset;
  for (; offset + 4 <= output->size; offset += 4) {
    uint64_t states = scalar_load(SCALAR_UINT, output->states + offset);
    const uint8_t *highs = states == is_range ? output->high : output->low;
    int64_t rank = scalar_rank(SCALAR_FLOAT, scalar_load(SCALAR_FLOAT, actual + offset));
    if ((states && states != is_range) ||
        rank < scalar_rank(SCALAR_FLOAT, scalar_load(SCALAR_FLOAT, output->low + offset)) ||
        rank > scalar_rank(SCALAR_FLOAT, scalar_load(SCALAR_FLOAT, highs + offset)))
      break;
  }
  return offset;
}

size_t output_compare(const Output *output, const uint8_t *actual, Mismatch *mismatches,
                      size_t capacity) {
  size_t count = 0;
  if (!output->size || !memcmp(output->low, actual, output->size))
    return 0;
  for (size_t offset = 0; (offset = next_suspect(output, actual, offset)) < output->size;) {
    size_t start = offset;
    if (!flags_at(output, offset)) {
      Scalar whole = typed_scalar(output, offset, &start);
      if (!has_same_flags(output, start, scalar_size(whole)))
        start = offset;
    }
    Mismatch found = {.offset = start};
    found.expected = output_value(output, start, &found.scalar);
    found.actual = scalar_load(found.scalar, actual + start);
    if (!value_allows(found.expected, found.scalar, found.actual) && count++ < capacity)
      mismatches[count - 1] = found;
    offset = skip_allowed_floats(output, actual, start + scalar_size(found.scalar));
  }
  return count;
}
