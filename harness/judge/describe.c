// Names an element as the kernel's source would, as far as its flattened type allows.
#include "harness/judge/describe.h"

#include "oracles/support/formats/number.h"

static char *describe_channel(const char *name, const ImageShape *image, size_t channel,
                              Arena *arena) {
  size_t sizes[IMAGE_MAX_AXES], channels = image_channel_count(image->format);
  size_t pixel = channel / channels;
  unsigned axes = image_axis_sizes(image, sizes);
  for (unsigned axis = 0; axis < axes; pixel /= sizes[axis++])
    name = arena_printf(arena, "%s%s%zu", name, axis ? ", " : "(", pixel % sizes[axis]);
  return arena_printf(arena, "%s).%c", name,
                      image_channel_colours(image->format)[channel % channels]);
}

char *describe_element(const Signature *signature, const Case *input, size_t argument,
                       const Mismatch *place, Arena *arena) {
  const Parameter *parameter = &signature->parameters[argument];
  const Type *type = parameter->type;
  size_t offset = place->offset;
  Scalar scalar = place->scalar;
  if (input->arguments[argument].kind == ARGUMENT_IMAGE)
    return describe_channel(parameter->name, &input->arguments[argument].image,
                            offset / scalar_size(scalar), arena);
  if (!type || !type->size)
    return arena_printf(arena, "%s, byte %zu", parameter->name, offset);
  size_t index = offset / type->size, inside = offset % type->size;
  if (scalar_size(scalar) == type->size && !inside)
    return arena_printf(arena, "%s[%zu]", parameter->name, index);
  if (type->width > 1 && scalar_size(scalar) == scalar_size(type->fields[0].scalar))
    return arena_printf(arena, "%s[%zu].s%zx", parameter->name, index,
                        inside / scalar_size(scalar));
  return arena_printf(arena, "%s[%zu], byte %zu", parameter->name, index, inside);
}

char *describe_mismatch(const Signature *signature, const Case *input, size_t argument,
                        const Mismatch *first, size_t count, Arena *arena) {
  return arena_printf(arena, "%s is %s where %s is expected%s",
                      describe_element(signature, input, argument, first, arena),
                      number_decimal(first->scalar, first->actual, arena),
                      number_describe(first->scalar, first->expected, arena),
                      count > 1 ? arena_printf(arena, ", and %zu more differ", count - 1) : "");
}

const char *describe_failure(const PreparedTest *test, const Observation *failure, Arena *arena) {
  if (failure->mismatch_count)
    return describe_mismatch(prepared_signature(test), prepared_input(test), failure->argument,
                             failure->mismatches, failure->mismatch_count, arena);
  const Program *program = test->compilation.program;
  return failure->kind != FAILURE_BUILD_ACCEPTS_INVALID && program && program->rejection
             ? arena_printf(arena, "%s (the source is invalid: %s)", failure->summary,
                            program->rejection)
             : failure->summary;
}

char *describe_observation(const PreparedTest *test, const Observation *seen, Arena *arena) {
  if (seen->result != OBSERVED_FAILURE)
    return arena_printf(arena, "%s", seen->summary);
  return arena_printf(arena, "%s: %s", failure_kind_name(seen->kind),
                      describe_failure(test, seen, arena));
}
