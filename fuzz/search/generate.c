// Generates the values and the buffer sizes of a new candidate. In real kernels most integer
// arguments are sizes, strides and offsets, which must agree with the NDRange or with each other.
// So it picks such a relation more often than a plain number.
#include "fuzz/search/generate.h"

#include "fuzz/search/shape.h"

#include <CL/cl.h>

enum { LARGEST_MODEST_SIZE = 1024 };

bool parameter_is_structural(const Parameter *parameter) {
  return parameter->roles & (ROLE_INDEX | ROLE_LOOP_BOUND);
}

static uint64_t other_size(const Candidate *candidate, size_t argument, Random *random) {
  uint64_t size = 2;
  uint64_t total = 0;
  for (size_t i = 0; i < candidate->input.argument_count; i++) {
    Scalars scalars = candidate_scalars(candidate, i);
    if (i == argument || candidate->input.arguments[i].kind != ARGUMENT_VALUE || !scalars.count)
      continue;
    uint64_t bits = scalars_get(&scalars, random_below(random, scalars.count));
    if (bits && bits <= LARGEST_MODEST_SIZE && random_prefers(random, 1, &total))
      size = bits;
  }
  return size;
}

static uint64_t choose_size(const Candidate *candidate, size_t argument, Random *random) {
  const NDRange *range = &candidate->input.range;
  unsigned axis = (unsigned)random_below(random, range->dimensions);
  uint64_t end = range->global[axis] + range->offset[axis];
  uint64_t other = other_size(candidate, argument, random);
  switch (random_below(random, 24)) {
  case 0: return candidate_parameter(candidate, argument)->roles & ROLE_DIVISOR ? 1 : 0;
  case 1:
  case 2: return 1;
  case 3:
  case 4:
  case 5: return end;
  case 6: return ndrange_work_items(range);
  case 7: return end - random_below(random, size_min(end, 8));
  case 8: return end + random_between(random, 1, 8);
  case 9: return end * random_between(random, 2, 4);
  case 10: return shape_local(range, axis);
  case 11: return shape_groups(range, axis);
  case 12: return size_max(end / other, 1);
  case 13: return other;
  case 14: return size_min(other * other_size(candidate, argument, random), LARGEST_MODEST_SIZE);
  case 15:
  case 16: return (uint64_t)4 << random_below(random, 6);
  case 17: return random_between(random, 9, 130);
  case 18: {
    uint64_t constant = constant_choose(&candidate->space->dictionary, SCALAR_ULONG, random);
    return constant && constant <= LARGEST_MODEST_SIZE ? constant : end;
  }
  default: return random_between(random, 2, 8);
  }
}

uint64_t generate_scalar(const Candidate *candidate, size_t argument, Scalar scalar, ValueMode mode,
                         Random *random) {
  const Parameter *parameter = candidate_parameter(candidate, argument);
  bool structural = parameter_is_structural(parameter);
  bool wild = mode == VALUES_ANY && random_chance(random, structural ? 12 : 45);
  if (wild)
    return random_chance(random, 65)
               ? edge_choose(scalar, random)
               : constant_choose(&candidate->space->dictionary, scalar, random);
  unsigned size_percent = parameter->roles & ROLE_BRANCH ? 70 : 20;
  if (scalar_is_float(scalar))
    size_percent = structural ? 30 : 10;
  else if (structural)
    size_percent = 100;
  if (random_chance(random, size_percent))
    return number_to_bits(scalar, choose_size(candidate, argument, random));
  Fill fill = fill_choose(random, mode == VALUES_MODEST, false, 0);
  return fill_value(&fill, &candidate->space->dictionary, scalar, random_below(random, 16));
}

static uint32_t choose_sampler(ValueMode mode, Random *random) {
  static const uint32_t modes[] = {SAMPLER_CLAMP_TO_EDGE,
                                   SAMPLER_CLAMP,
                                   SAMPLER_ADDRESS_NONE,
                                   SAMPLER_NORMALISED | SAMPLER_CLAMP_TO_EDGE,
                                   SAMPLER_NORMALISED | SAMPLER_CLAMP,
                                   SAMPLER_NORMALISED | SAMPLER_ADDRESS_NONE,
                                   SAMPLER_NORMALISED | SAMPLER_REPEAT,
                                   SAMPLER_NORMALISED | SAMPLER_MIRRORED_REPEAT};
  if (mode == VALUES_MODEST)
    return modes[random_below(random, 2)] | SAMPLER_NEAREST;
  uint32_t filter = random_chance(random, 35) ? SAMPLER_LINEAR : SAMPLER_NEAREST;
  return RANDOM_ITEM(random, modes) | filter;
}

static Fill choose_fill(const Candidate *candidate, size_t argument, ValueMode mode,
                        Random *random) {
  const Parameter *parameter = candidate_parameter(candidate, argument);
  Scalar scalar = candidate->input.arguments[argument].scalar;
  bool indices = parameter_is_structural(parameter) && !scalar_is_float(scalar);
  Fill fill = fill_choose(random, mode == VALUES_MODEST, indices,
                          ndrange_work_items(&candidate->input.range));
  if ((parameter->roles & (ROLE_READ | ROLE_WRITTEN)) == ROLE_WRITTEN)
    fill.style = FILL_CANARY;
  else if (parameter->kind == ARGUMENT_IMAGE && !scalar_is_float(scalar) &&
           random_chance(random, 50))
    fill.style = FILL_BITS; // Small integers would make every normalised colour nearly black.
  return fill;
}

void generate_contents(Candidate *candidate, size_t argument, ValueMode mode, Random *random) {
  Argument *given = &candidate->input.arguments[argument];
  Scalars scalars = candidate_scalars(candidate, argument);
  if (given->kind == ARGUMENT_SAMPLER) {
    given->sampler = choose_sampler(mode, random);
  } else if (given->kind == ARGUMENT_VALUE) {
    for (size_t i = 0; i < scalars.count; i++)
      scalars_set(&scalars, i,
                  generate_scalar(candidate, argument, scalars_type(&scalars, i), mode, random));
  } else {
    candidate_fill(candidate, argument, choose_fill(candidate, argument, mode, random));
  }
}

static size_t choose_side(const NDRange *range, unsigned axis, ValueMode mode, Random *random) {
  size_t covered = range->global[axis] + range->offset[axis];
  if (mode == VALUES_ANY && random_chance(random, 30))
    return random_between(random, 1, 33);
  return covered + (random_chance(random, 50) ? 0 : random_below(random, 8));
}

void generate_image(Candidate *candidate, size_t argument, ValueMode mode, Random *random) {
  const FormatList *list = &candidate->space->formats[argument];
  const NDRange *range = &candidate->input.range;
  // If no device offers a format, use this one, so that the reason for refusing the case names it.
  ImageShape shape = {.format = {CL_RGBA, CL_FLOAT}};
  if (list->count)
    shape.format = list->formats[random_below(random, list->count)];
  shape.width = choose_side(range, 0, mode, random);
  shape.height = choose_side(range, 1, mode, random);
  shape.depth = choose_side(range, 2, mode, random);
  shape.layers = candidate_parameter(candidate, argument)->image_kind == IMAGE_1D_ARRAY
                     ? shape.height
                     : shape.depth;
  candidate->input.arguments[argument].scalar = image_channel_scalar(shape.format);
  candidate->fills[argument] = choose_fill(candidate, argument, mode, random);
  candidate_reshape_image(candidate, argument, shape);
}

// The work-items that a buffer may have to serve, with those that an offset skips.
static size_t reach(const NDRange *range, ArgumentKind kind) {
  enum { FARTHEST = 1 << 12 };
  return kind == ARGUMENT_LOCAL ? shape_group_size(range)
                                : ndrange_work_items(range) + size_min(range->offset[0], FARTHEST);
}

size_t generate_size(const Candidate *candidate, size_t argument) {
  enum { SLACK = 16 };
  const Parameter *parameter = candidate_parameter(candidate, argument);
  return (reach(&candidate->input.range, parameter->kind) + SLACK) * parameter->type->size;
}

Candidate generate_candidate(const Space *space, const NDRange *range, ValueMode mode,
                             Random *random, Arena *arena) {
  Candidate candidate = candidate_empty(space, range, arena);
  for (size_t i = 0; i < candidate.input.argument_count; i++) {
    const Parameter *parameter = candidate_parameter(&candidate, i);
    if (parameter->kind == ARGUMENT_IMAGE) {
      generate_image(&candidate, i, mode, random);
      continue;
    }
    generate_contents(&candidate, i, mode, random);
    if (parameter->type && parameter->kind != ARGUMENT_VALUE)
      candidate_resize(&candidate, i, generate_size(&candidate, i));
  }
  return candidate;
}

// Keeps an argument tied to the range: if `size` was a size of the old range, the same size of the
// new one.
static uint64_t follow(uint64_t size, const NDRange *old, const NDRange *new) {
  for (unsigned axis = 0; axis < old->dimensions; axis++)
    if (size == old->global[axis] + old->offset[axis])
      return new->global[axis] + new->offset[axis];
  if (size == ndrange_work_items(old))
    return ndrange_work_items(new);
  for (unsigned axis = 0; axis < old->dimensions; axis++)
    if (size == shape_local(old, axis))
      return shape_local(new, axis);
  return size;
}

void generate_for_range(Candidate *candidate, const NDRange *range, Random *random) {
  NDRange old = candidate->input.range;
  candidate->input.range = *range;
  for (size_t i = 0; i < candidate->input.argument_count; i++) {
    const Argument *given = &candidate->input.arguments[i];
    if (given->kind == ARGUMENT_VALUE) {
      Scalars scalars = candidate_scalars(candidate, i);
      for (size_t j = 0; j < scalars.count; j++) {
        uint64_t size = scalars_get(&scalars, j);
        if (size > 1 && !scalar_is_float(scalars_type(&scalars, j)) && random_chance(random, 90))
          scalars_set(&scalars, j, follow(size, &old, range));
      }
    } else if (given->kind != ARGUMENT_IMAGE && given->size) {
      size_t before = reach(&old, given->kind);
      size_t after = reach(range, given->kind);
      if (after > before)
        candidate_resize(candidate, i,
                         size_max(given->size, size_min(given->size * after / before,
                                                        8 * generate_size(candidate, i))));
    }
  }
}
