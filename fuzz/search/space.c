// Works out which cases a search may make. It combines the limits of all devices with the user's
// pins, once, so that generators and mutators need look at neither.
#include "fuzz/search/space.h"

#include "fuzz/search/values.h"

#include <CL/cl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void fold_limits(Space *space) {
  space->common = (GroupLimits){SIZE_MAX, {SIZE_MAX, SIZE_MAX, SIZE_MAX}};
  space->local_bytes = space->constant_bytes = SIZE_MAX;
  for (size_t i = 0; i < space->profile_count; i++) {
    const Profile *profile = space->profiles[i];
    space->common.group_size = size_min(space->common.group_size, profile->max_group_size);
    space->largest.group_size = size_max(space->largest.group_size, profile->max_group_size);
    for (unsigned axis = 0; axis < 3; axis++) {
      size_t size = profile->max_item_sizes[axis];
      space->common.item_sizes[axis] = size_min(space->common.item_sizes[axis], size);
      space->largest.item_sizes[axis] = size_max(space->largest.item_sizes[axis], size);
    }
    if (profile->local_bytes >= space->signature->local_bytes)
      space->local_bytes =
          size_min(space->local_bytes, profile->local_bytes - space->signature->local_bytes);
    space->constant_bytes = size_min(space->constant_bytes, profile->constant_bytes);
    space->ragged_groups |= profile->ragged_groups && space->signature->allows_ragged_groups;
  }
}

static bool is_listed(const Profile *profile, ImageKind kind, bool to_write, ImageFormat format) {
  for (size_t i = 0; i < profile->image_formats[kind][to_write].count; i++) {
    ImageFormat listed = profile->image_formats[kind][to_write].formats[i];
    if (listed.order == format.order && listed.type == format.type)
      return true;
  }
  return false;
}

static bool suits(const Profile *profile, const Parameter *parameter, ImageFormat format) {
  return image_format_is_known(format) && image_colour_scalar(format) == parameter->image_colour &&
         (format.order == CL_DEPTH) == parameter->image_is_depth &&
         (!parameter->image_readable || is_listed(profile, parameter->image_kind, false, format));
}

// A format is listed once for each device that offers it, so the common ones are drawn most.
static FormatList list_formats(const Space *space, const Parameter *parameter, Arena *arena) {
  LIST(ImageFormat) list = {0};
  for (size_t i = 0; i < space->profile_count; i++) {
    const Profile *profile = space->profiles[i];
    __auto_type offered = &profile->image_formats[parameter->image_kind][parameter->image_writable];
    for (size_t j = 0; j < offered->count; j++)
      if (suits(profile, parameter, offered->formats[j]))
        LIST_PUSH(arena, list, offered->formats[j]);
  }
  return (FormatList){list.items, list.count};
}

static bool holds(const Type *type, long double number) {
  if (type->is_aggregate || !type->field_count)
    return true;
  Scalar scalar = type->fields[0].scalar;
  return scalar_is_float(scalar) ||
         number_from_bits(scalar, number_to_bits(scalar, number)) == number;
}

static bool constrain(Constraint *constraint, const Parameter *parameter, const Pin *pin,
                      Arena *arena, Error *error) {
  if (!parameter->type)
    return error_set(error, "pin '%s': an image or a sampler cannot be pinned", pin->text);
  if (pin->elements && parameter->kind == ARGUMENT_VALUE)
    return error_set(error, "pin '%s': %s is not a buffer", pin->text, pin->name);
  if (pin->value_count && parameter->kind == ARGUMENT_LOCAL)
    return error_set(error, "pin '%s': local memory has a size but no contents", pin->text);
  if (pin->elements * parameter->type->size > LARGEST_BUFFER)
    return error_set(error, "pin '%s': a buffer has at most %d MiB", pin->text,
                     LARGEST_BUFFER >> 20);
  if (pin->elements)
    constraint->elements = pin->elements;
  if (!pin->value_count)
    return true;
  long double *values = ARENA_ARRAY(arena, long double, pin->value_count);
  for (size_t i = 0; i < pin->value_count; i++) {
    values[i] = strtold(pin->values[i], NULL);
    if (!holds(parameter->type, values[i]) || (pin->is_range && !isfinite(values[i])))
      return error_set(error, "pin '%s': %s does not suit the type %s", pin->text, pin->values[i],
                       parameter->type->name);
  }
  *constraint = (Constraint){constraint->elements, values, pin->value_count, pin->is_range};
  return true;
}

static void fix_shape(Space *space, const Pin *pin) {
  size_t *sizes = space->fixed.offset;
  bool *fixes = &space->fixes_offset;
  if (strcmp(pin->name, "global") == 0) {
    sizes = space->fixed.global;
    fixes = &space->fixes_global;
  } else if (strcmp(pin->name, "local") == 0) {
    sizes = space->fixed.local;
    fixes = &space->fixes_local;
  }
  *fixes = true;
  for (size_t axis = 0; axis < pin->value_count; axis++)
    sizes[axis] = strtoull(pin->values[axis], NULL, 10);
  space->fixed.dimensions = (unsigned)size_max(space->fixed.dimensions, pin->value_count);
}

static bool check_shape(Space *space, Error *error) {
  const size_t *required = space->signature->required_group;
  NDRange *fixed = &space->fixed;
  if ((double)fixed->local[0] * (double)fixed->local[1] * (double)fixed->local[2] >
      (double)space->largest.group_size)
    return error_set(error, "no device has groups as large as the pinned local size");
  if (required[0]) {
    if (space->fixes_local && memcmp(fixed->local, required, sizeof fixed->local) != 0)
      return error_set(error, "the pinned local size is not the kernel's reqd_work_group_size");
    memcpy(fixed->local, required, sizeof fixed->local);
    space->fixes_local = true;
  }
  for (unsigned axis = 0; axis < 3; axis++) {
    if (fixed->local[axis] > 1 && axis >= fixed->dimensions)
      fixed->dimensions = axis + 1;
    if (space->fixes_global && fixed->global[axis] % fixed->local[axis] && !space->ragged_groups)
      return error_set(error, "the local size %zu does not divide the pinned global size %zu",
                       fixed->local[axis], fixed->global[axis]);
  }
  return true;
}

bool space_init(Space *space, const SearchOptions *options, Arena *arena, Error *error) {
  const Signature *signature = &options->kernel->signature;
  FormatList *formats = ARENA_ARRAY(arena, FormatList, signature->parameter_count);
  Constraint *constraints = ARENA_ARRAY(arena, Constraint, signature->parameter_count);
  *space = (Space){.signature = signature,
                   .profiles = options->profiles,
                   .profile_count = options->profile_count,
                   .dictionary = dictionary_scan(options->source, arena),
                   .formats = formats,
                   .constraints = constraints,
                   .fixed = {1, {1, 1, 1}, {1, 1, 1}, {0, 0, 0}}};
  fold_limits(space);
  for (size_t i = 0; i < signature->parameter_count; i++) {
    const Parameter *parameter = &signature->parameters[i];
    if (parameter->kind == ARGUMENT_IMAGE)
      formats[i] = list_formats(space, parameter, arena);
    for (size_t j = 0; j < options->pin_count; j++)
      if (strcmp(options->pins[j].name, parameter->name) == 0 &&
          !constrain(&constraints[i], parameter, &options->pins[j], arena, error))
        return false;
  }
  for (size_t i = 0; i < options->pin_count; i++)
    if (pin_is_shape(&options->pins[i]))
      fix_shape(space, &options->pins[i]);
  return check_shape(space, error);
}

bool space_admits(const Space *space, const Case *input, Error *why) {
  if (!case_fits_signature(input, space->signature, why))
    return false;
  for (size_t i = 0; i < space->profile_count; i++)
    if (profile_admits(space->profiles[i], space->signature, input, why))
      return true;
  return false;
}
