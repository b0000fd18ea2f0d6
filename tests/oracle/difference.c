// Compares field by field, since bytes that mean nothing may differ.
#include "tests/oracle/difference.h"

#include <string.h>

static bool faults_differ(const Fault *a, const Fault *b) {
  return a->kind != b->kind || a->position.line != b->position.line ||
         strcmp(a->message, b->message) || a->repair != b->repair;
}

static bool outputs_differ(const Output *one, const Output *other) {
  Scalar scalar = 0, other_scalar = 0;
  for (size_t at = 0; at < one->size; at += scalar_size(scalar)) {
    Value left = output_value(one, at, &scalar), right = output_value(other, at, &other_scalar);
    if (scalar != other_scalar || left.state != right.state ||
        (!value_allows(left, scalar, right.low) && !left.state) ||
        (left.state & VALUE_RANGE && (left.low != right.low || left.high != right.high)))
      return true;
  }
  return one->written != other->written;
}

const char *difference_of_expectations(const Expectation *one, const Expectation *other) {
  if (one->outcome != other->outcome || one->fault_count != other->fault_count)
    return "verdict";
  for (size_t i = 0; i < one->fault_count; i++)
    if (faults_differ(&one->faults[i], &other->faults[i]))
      return "faults";
  if (one->outcome)
    return NULL;
  for (size_t i = 0; i < one->output_count; i++)
    if (outputs_differ(&one->outputs[i], &other->outputs[i]))
      return "outputs";
  if (memcmp(one->elements, other->elements, sizeof one->elements) ||
      one->changed != other->changed)
    return "counts of elements";
  if (one->caveats != other->caveats || one->uninitialised_store != other->uninitialised_store)
    return "caveats";
  return one->groups_run != other->groups_run || one->steps != other->steps ? "length" : NULL;
}

const char *difference_of_runs(const Kernel *kernel, const Expectation *const results[2],
                               const Trace traces[2]) {
  for (size_t i = 0; i < kernel->branch_count; i++) {
    BranchTrace a = traces[0].branches[i], b = traces[1].branches[i];
    if (a.taken[0] != b.taken[0] || a.taken[1] != b.taken[1] || a.visits != b.visits ||
        a.diverged != b.diverged)
      return "branch coverage";
  }
  if (memcmp(traces[0].lines, traces[1].lines, kernel->line_count * sizeof(bool)))
    return "line coverage";
  for (size_t i = 0; i < kernel->signature.parameter_count; i++) {
    Extent a = traces[0].extents[i], b = traces[1].extents[i];
    if (a.first != b.first || a.end != b.end || a.compared != b.compared || a.read != b.read ||
        a.written != b.written)
      return "extents";
  }
  const char *difference = difference_of_expectations(results[0], results[1]);
  return difference || traces[0].spent == traces[1].spent ? difference : "cost";
}
