// A fault is judged by what the oracle says that it depends on. What the user has pinned is the
// kernel's contract, and excuses nothing. An invention need not be the real cause: if it is not,
// another candidate will meet the problem without it.
#include "fuzz/search/cause.h"

#include "fuzz/search/shape.h"

static const char *find_in_arguments(const Candidate *candidate, const Fault *fault) {
  for (size_t i = 0; i < candidate->input.argument_count; i++) {
    const Argument *given = &candidate->input.arguments[i];
    if (given->is_alias)
      return "two arguments are one buffer";
    if (argument_is_buffer(given) && !given->size && fault->kind == FAULT_NULL_POINTER)
      return "a buffer is NULL";
  }
  if (fault->kind == FAULT_IMAGE)
    return "the image and the sampler are our guess";
  bool is_past_end =
      fault->kind == FAULT_OUT_OF_BOUNDS && fault->argument >= 0 && fault->first_byte >= 0;
  return is_past_end && !candidate->space->constraints[fault->argument].elements
             ? "the buffer's size is our guess"
             : NULL;
}

static const char *find_in_range(const Candidate *candidate, const Fault *fault) {
  const Space *space = candidate->space;
  const NDRange *range = &candidate->input.range;
  // Work-items that differ only along an axis which the kernel ignores are bound to collide.
  for (size_t axis = size_max(space->signature->dimensions_used, 1); axis < 3; axis++)
    if (range->global[axis] > 1 && !space->fixes_global)
      return "the range has an axis that the kernel ignores";
  return fault->inputs & ARGUMENT_SET_RANGE && shape_has_offset(range) && !space->fixes_offset
             ? "the range has an offset"
             : NULL;
}

const char *cause_find_invention(const Candidate *candidate, const Fault *fault) {
  const char *invention = find_in_arguments(candidate, fault);
  return invention ? invention : find_in_range(candidate, fault);
}

ProblemCause cause_classify(const Candidate *candidate, const Fault *fault) {
  const Space *space = candidate->space;
  bool needs_values = false, needs_indices = false;
  for (size_t i = 0; i < candidate->input.argument_count; i++)
    if (fault->inputs & argument_set_of(i) && !space->constraints[i].value_count &&
        candidate_scalars(candidate, i).count) {
      needs_values = true;
      needs_indices |= (candidate_parameter(candidate, i)->roles & ROLE_INDEX) != 0;
    }
  bool needs_range =
      fault->inputs & ARGUMENT_SET_RANGE && !(space->fixes_global && space->fixes_local);
  bool is_in_buffer =
      fault->argument >= 0 && candidate->input.arguments[fault->argument].kind != ARGUMENT_LOCAL;
  if (!needs_values && !needs_range)
    return CAUSE_KERNEL;
  switch (fault->kind) {
  case FAULT_RACE:
    // An argument that only decides who takes part does not make work-items share an address.
    if (is_in_buffer)
      return needs_indices ? CAUSE_VALUES : CAUSE_LAUNCH;
    return needs_indices ? CAUSE_LAUNCH : CAUSE_KERNEL;
  case FAULT_UNSEQUENCED:
  case FAULT_LIFETIME:
  case FAULT_READ_ONLY:
  case FAULT_ALIASING:
  case FAULT_PRINTF: return CAUSE_KERNEL;
  case FAULT_DIVERGENT_BARRIER:
  case FAULT_MISSING_RETURN: return CAUSE_LAUNCH;
  case FAULT_OUT_OF_BOUNDS:
  case FAULT_ARRAY_INDEX:
    // No host can make the kernel's own arrays longer.
    return needs_values && fault->argument >= 0 ? CAUSE_VALUES : CAUSE_LAUNCH;
  default: return needs_values ? CAUSE_VALUES : CAUSE_LAUNCH;
  }
}
