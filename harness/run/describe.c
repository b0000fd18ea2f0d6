// An element is named as the kernel's source would name it, as far as its flattened type allows.
#include "harness/run/describe.h"

#include "oracles/formats/number.h"

char *describe_element(const Parameter *parameter, size_t offset, Scalar scalar, Arena *arena) {
  const Type *type = parameter->type;
  if (!type || !type->size)
    return arena_printf(arena, "%s, channel %zu", parameter->name, offset / scalar_size(scalar));
  size_t index = offset / type->size, inside = offset % type->size;
  if (scalar_size(scalar) == type->size && !inside)
    return arena_printf(arena, "%s[%zu]", parameter->name, index);
  if (type->width > 1 && scalar_size(scalar) == scalar_size(type->fields[0].scalar))
    return arena_printf(arena, "%s[%zu].s%zx", parameter->name, index,
                        inside / scalar_size(scalar));
  return arena_printf(arena, "%s[%zu], byte %zu", parameter->name, index, inside);
}

char *describe_mismatch(const Parameter *parameter, const Mismatch *first, size_t count,
                        Arena *arena) {
  return arena_printf(arena, "%s is %s where %s is expected%s",
                      describe_element(parameter, first->offset, first->scalar, arena),
                      number_decimal(first->scalar, first->actual, arena),
                      number_describe(first->scalar, first->expected, arena),
                      count > 1 ? arena_printf(arena, ", and %zu more differ", count - 1) : "");
}

char *describe_failure(const Observation *failure, const Signature *signature, Arena *arena) {
  return arena_printf(arena, "%s: %s", finding_kind_name(failure->kind),
                      failure->kind == FINDING_WRONG_RESULT
                          ? describe_mismatch(&signature->parameters[failure->argument],
                                              failure->mismatches, failure->mismatch_count, arena)
                          : failure->summary);
}
