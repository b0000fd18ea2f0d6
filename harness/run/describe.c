// An element is named as the kernel's source would name it, as far as its flattened type allows.
#include "harness/run/describe.h"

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

char *describe_failure(const Observation *failure, const Signature *signature, const Case *input,
                       Arena *arena) {
  return arena_printf(arena, "%s: %s", finding_kind_name(failure->kind),
                      failure->kind == FINDING_WRONG_RESULT
                          ? describe_mismatch(signature, input, failure->argument,
                                              failure->mismatches, failure->mismatch_count, arena)
                          : failure->summary);
}

Trial describe_trial(const Observation *observation, const Signature *signature, const Case *input,
                     Arena *arena) {
  if (observation->result == OBSERVED_PASS)
    return (Trial){.result = TRIAL_PASSES, .detail = ""};
  if (observation->result == OBSERVED_FAILURE)
    return (Trial){.result = TRIAL_FAILS,
                   .detail = describe_failure(observation, signature, input, arena)};
  return (Trial){.result = TRIAL_SKIPPED,
                 .detail = arena_printf(arena, "%s", observation->summary)};
}

void describe_finding(const Observation *failure, const Signature *signature, Arena *arena,
                      Finding *finding) {
  finding->summary = failure->mismatch_count
                         ? describe_mismatch(signature, finding->input, failure->argument,
                                             failure->mismatches, failure->mismatch_count, arena)
                         : failure->summary;
  finding->log = arena_printf(arena, "%s%s", failure->log, failure->frames);
  finding->argument = failure->argument;
  finding->stray_offset = failure->stray_offset;
  finding->mismatch_count = failure->mismatch_count;
  for (size_t i = 0; i < failure->mismatch_count && i < FINDING_MISMATCHES; i++)
    finding->mismatches[i] = failure->mismatches[i];
}
