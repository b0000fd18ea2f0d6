// Allocates, reads, writes and resizes a candidate's arguments. Nothing here is random.
#include "fuzz/search/candidate.h"

#include "fuzz/search/shape.h"

#include <math.h>
#include <string.h>

enum {
  LARGEST_IMAGE = 4 << 20,
  LONGEST_IMAGE_SIDE = 2048, // Every device with images allows these.
  MOST_LAYERS = 256,
};

Candidate candidate_empty(const Space *space, const NDRange *range, Arena *arena) {
  size_t count = space->signature->parameter_count;
  Candidate candidate = {
      space,
      arena,
      {space->signature->name, *range, ARENA_ARRAY(arena, Argument, count), count},
      ARENA_ARRAY(arena, Fill, count)};
  for (size_t i = 0; i < count; i++) {
    const Parameter *parameter = candidate_parameter(&candidate, i);
    const Type *type = parameter->type;
    Argument *argument = &candidate.input.arguments[i];
    argument->kind = parameter->kind;
    argument->scalar = type && type->field_count == 1 ? type->fields[0].scalar : SCALAR_UCHAR;
    if (type && parameter->kind == ARGUMENT_VALUE) {
      argument->size = type->size;
      argument->bytes = arena_alloc(arena, type->size);
    }
    candidate.fills[i] = (Fill){.style = FILL_GIVEN, .bound = 1};
  }
  return candidate;
}

Candidate candidate_from_case(const Space *space, const Case *input, Arena *arena) {
  Candidate candidate = candidate_empty(space, &input->range, arena);
  candidate.input.arguments = case_copy(input, arena)->arguments;
  for (size_t i = 0; i < input->argument_count; i++) {
    Argument *given = &candidate.input.arguments[i];
    if (given->is_alias || given->kind == ARGUMENT_SAMPLER)
      given->size = 0;
    if (!given->size)
      given->bytes = NULL;
  }
  return candidate;
}

Candidate candidate_copy(const Candidate *candidate, Arena *arena) {
  return (Candidate){
      candidate->space, arena, *case_copy(&candidate->input, arena),
      arena_copy(arena, candidate->fills, candidate->input.argument_count * sizeof(Fill))};
}

const Type *candidate_element_type(const Candidate *candidate, size_t argument) {
  const Argument *given = &candidate->input.arguments[argument];
  return given->kind == ARGUMENT_IMAGE ? type_of_scalar(image_channel_scalar(given->image.format))
                                       : candidate_parameter(candidate, argument)->type;
}

Scalars candidate_scalars(const Candidate *candidate, size_t argument) {
  const Argument *given = &candidate->input.arguments[argument];
  if (!given->bytes || !given->size)
    return (Scalars){0};
  Scalars scalars = {.bytes = given->bytes, .type = candidate_element_type(candidate, argument)};
  for (size_t i = 0; i < scalars.type->field_count; i++)
    scalars.per_element += scalars.type->fields[i].count;
  scalars.count = scalars.per_element ? given->size / scalars.type->size * scalars.per_element : 0;
  return scalars;
}

// All of one type, with no padding.
static bool is_plain(const Scalars *scalars) {
  const Field *field = scalars->type->fields;
  return field->count * scalar_size(field->scalar) == scalars->type->size;
}

static uint8_t *locate(const Scalars *scalars, size_t index, Scalar *scalar) {
  const Field *field = scalars->type->fields;
  *scalar = field->scalar;
  if (is_plain(scalars))
    return scalars->bytes + index * scalar_size(field->scalar);
  size_t within = index % scalars->per_element;
  for (; within >= field->count; field++)
    within -= field->count;
  *scalar = field->scalar;
  return scalars->bytes + index / scalars->per_element * scalars->type->size + field->offset +
         within * scalar_size(field->scalar);
}

static void store(uint8_t *place, Scalar scalar, uint64_t bits) {
  switch (scalar_size(scalar)) { // Constant sizes make these plain stores.
  case 1: *place = (uint8_t)(scalar == SCALAR_BOOL ? bits & 1 : bits); break;
  case 2: memcpy(place, &bits, 2); break;
  case 4: memcpy(place, &bits, 4); break;
  default: memcpy(place, &bits, 8); break;
  }
}

Scalar scalars_type(const Scalars *scalars, size_t index) {
  Scalar scalar = SCALAR_UCHAR;
  locate(scalars, index, &scalar);
  return scalar;
}

uint64_t scalars_get(const Scalars *scalars, size_t index) {
  Scalar scalar = SCALAR_UCHAR;
  const uint8_t *place = locate(scalars, index, &scalar);
  return scalar_load(scalar, place);
}

void scalars_set(const Scalars *scalars, size_t index, uint64_t bits) {
  Scalar scalar = SCALAR_UCHAR;
  uint8_t *place = locate(scalars, index, &scalar);
  store(place, scalar, bits);
}

long double scalars_number(const Scalars *scalars, size_t index) {
  return number_from_bits(scalars_type(scalars, index), scalars_get(scalars, index));
}

void scalars_set_number(const Scalars *scalars, size_t index, long double number) {
  scalars_set(scalars, index, number_to_bits(scalars_type(scalars, index), number));
}

static void fill_from(Candidate *candidate, size_t argument, size_t first_element) {
  Scalars scalars = candidate_scalars(candidate, argument);
  const Fill *fill = &candidate->fills[argument];
  size_t index = first_element * scalars.per_element;
  const Dictionary *dictionary = &candidate->space->dictionary;
  if (index < scalars.count && is_plain(&scalars)) {
    Scalar scalar = scalars.type->fields[0].scalar;
    fill_run(fill, dictionary, scalar, index, scalars.count - index,
             scalars.bytes + index * scalar_size(scalar));
    return;
  }
  for (size_t element = first_element; index < scalars.count; element++)
    for (size_t i = 0; i < scalars.type->field_count; i++) {
      Field field = scalars.type->fields[i];
      fill_run(fill, dictionary, field.scalar, index, field.count,
               scalars.bytes + element * scalars.type->size + field.offset);
      index += field.count;
    }
}

void candidate_fill(Candidate *candidate, size_t argument, Fill fill) {
  candidate->fills[argument] = fill;
  fill_from(candidate, argument, 0);
}

size_t candidate_size_limit(const Candidate *candidate, size_t argument) {
  enum { LOCAL_ALIGNMENT = 128 }; // What a driver may lose on each local argument.
  const Argument *arguments = candidate->input.arguments;
  size_t pinned = candidate->space->constraints[argument].elements;
  if (pinned)
    return pinned * candidate_element_type(candidate, argument)->size;
  if (arguments[argument].kind == ARGUMENT_CONSTANT)
    return size_min(candidate->space->constant_bytes, LARGEST_BUFFER);
  if (arguments[argument].kind != ARGUMENT_LOCAL)
    return LARGEST_BUFFER;
  size_t room = size_min(candidate->space->local_bytes, LARGEST_BUFFER);
  for (size_t i = 0; i < candidate->input.argument_count; i++)
    if (arguments[i].kind == ARGUMENT_LOCAL && i != argument)
      room -= size_min(room, arguments[i].size + LOCAL_ALIGNMENT);
  return room;
}

void candidate_resize(Candidate *candidate, size_t argument, size_t size) {
  Argument *given = &candidate->input.arguments[argument];
  size_t element = size_max(candidate_element_type(candidate, argument)->size, 1);
  size_t limit = candidate_size_limit(candidate, argument);
  size_t wanted = candidate->space->constraints[argument].elements ? limit : size_min(size, limit);
  size_t old_size = given->size;
  given->size = size_max(size_min((wanted + element - 1) / element, limit / element), 1) * element;
  if (given->kind == ARGUMENT_LOCAL || given->size <= old_size)
    return;
  uint8_t *bytes = arena_alloc(candidate->arena, given->size);
  if (given->bytes)
    memcpy(bytes, given->bytes, old_size);
  given->bytes = bytes;
  if (candidate->fills[argument].style != FILL_GIVEN)
    fill_from(candidate, argument, old_size / element);
  else
    for (size_t i = old_size; old_size && i < given->size; i++)
      bytes[i] = bytes[i - old_size];
}

static size_t side(bool exists, size_t wanted, size_t limit) {
  return exists ? size_max(size_min(wanted, limit), 1) : 1;
}

void candidate_reshape_image(Candidate *candidate, size_t argument, ImageShape shape) {
  ImageKind kind = shape.kind = candidate_parameter(candidate, argument)->image_kind;
  shape.width = side(true, shape.width, LONGEST_IMAGE_SIDE);
  shape.height = side(image_axis_count(kind) > 1, shape.height, LONGEST_IMAGE_SIDE);
  shape.depth = side(kind == IMAGE_3D, size_max(shape.depth, 2), LONGEST_IMAGE_SIDE);
  shape.layers = side(image_is_array(kind), shape.layers, MOST_LAYERS);
  while (image_size(&shape) > LARGEST_IMAGE) {
    size_t *longest = shape.width > shape.height ? &shape.width : &shape.height;
    size_t *planes = kind == IMAGE_3D ? &shape.depth : &shape.layers;
    *(*planes > *longest ? planes : longest) /= 2;
  }
  Argument *given = &candidate->input.arguments[argument];
  given->image = shape;
  given->scalar = image_channel_scalar(shape.format);
  given->size = image_size(&shape);
  given->bytes = arena_alloc(candidate->arena, given->size);
  if (candidate->fills[argument].style == FILL_GIVEN)
    candidate->fills[argument] = (Fill){given->size, FILL_POSITIVE, UINT8_MAX};
  fill_from(candidate, argument, 0);
}

static void separate(Candidate *candidate, size_t argument) {
  Argument *alias = &candidate->input.arguments[argument];
  const Argument *original = &candidate->input.arguments[alias->alias_of];
  candidate->fills[argument] = candidate->fills[alias->alias_of];
  *alias = (Argument){.kind = alias->kind, .scalar = alias->scalar, .size = original->size};
  if (original->size)
    alias->bytes = arena_copy(candidate->arena, original->bytes, original->size);
  candidate_resize(candidate, argument, alias->size);
}

bool candidate_restore_buffers(Candidate *candidate) {
  bool changed = false;
  for (size_t i = 0; i < candidate->input.argument_count; i++) {
    const Argument *given = &candidate->input.arguments[i];
    if (!argument_is_buffer(given) || given->bytes)
      continue;
    if (given->is_alias)
      separate(candidate, i);
    else
      candidate_resize(candidate, i, 1);
    changed = true;
  }
  return changed;
}

// Keeps a scalar within a pinned range. A number outside is mapped into it by its bits, since
// clamping would give only the two ends.
static void keep_within(const Scalars *scalars, size_t index, long double low, long double high) {
  long double number = scalars_number(scalars, index);
  if (number >= low && number <= high)
    return;
  Random random = {scalars_get(scalars, index)};
  long double fraction = random_fraction(&random);
  scalars_set_number(scalars, index,
                     scalar_is_float(scalars_type(scalars, index))
                         ? low + fraction * (high - low)
                         : low + floorl(fraction * (high - low + 1)));
}

static void apply_pins(Candidate *candidate, size_t argument) {
  const Constraint *constraint = &candidate->space->constraints[argument];
  Argument *given = &candidate->input.arguments[argument];
  if (!constraint->elements && !constraint->value_count)
    return;
  if (given->is_alias)
    separate(candidate, argument);
  if (constraint->elements || !given->size)
    candidate_resize(candidate, argument, given->size);
  Scalars scalars = candidate_scalars(candidate, argument);
  for (size_t i = 0; constraint->value_count && i < scalars.count; i++) {
    if (constraint->is_range)
      keep_within(&scalars, i, constraint->values[0], constraint->values[1]);
    else
      scalars_set_number(&scalars, i, constraint->values[i % constraint->value_count]);
  }
}

void candidate_conform(Candidate *candidate) {
  shape_conform(candidate->space, &candidate->input.range);
  for (size_t i = 0; i < candidate->input.argument_count; i++)
    apply_pins(candidate, i);
}
