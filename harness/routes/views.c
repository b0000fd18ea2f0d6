// Cuts a case's buffers into the parts that its arguments point to.
#include "harness/routes/views.h"

enum { LEAST_ALIGNMENT = 64 }; // Of a sub-buffer, on any device.

static bool is_view_of(const Case *input, size_t index, size_t owner) {
  return argument_kind_is_buffer(input->arguments[index].kind) && view_owner(input, index) == owner;
}

bool views_exist(const Case *input, size_t owner) {
  for (size_t i = 0; i < input->argument_count; i++)
    if (input->arguments[i].offset && is_view_of(input, i, owner))
      return true;
  return false;
}

bool view_is_written(const Expectation *expectation, size_t owner) {
  for (size_t i = 0; expectation && i < expectation->output_count; i++)
    if (expectation->outputs[i].argument == owner)
      return expectation->outputs[i].written;
  return !expectation;
}

size_t view_first(const Case *input, size_t index) {
  size_t first = 0;
  while (first < index && !(is_view_of(input, first, view_owner(input, index)) &&
                            input->arguments[first].offset == input->arguments[index].offset))
    first++;
  return first;
}

size_t view_size(const Case *input, const Expectation *expectation, size_t index) {
  size_t owner = view_owner(input, index), start = input->arguments[index].offset;
  size_t end = input->arguments[owner].size;
  for (size_t i = 0; view_is_written(expectation, owner) && i < input->argument_count; i++) {
    size_t other = input->arguments[i].offset;
    end = is_view_of(input, i, owner) && other > start && other < end ? other : end;
  }
  return end - start;
}

const Case *views_apart(const Case *input, const Expectation *expectation, Arena *arena) {
  Case *apart = NULL;
  for (size_t i = 0; i < input->argument_count; i++) {
    const Argument *view = &input->arguments[i], *owner = &input->arguments[view_owner(input, i)];
    if (!argument_kind_is_buffer(view->kind) || !views_exist(input, view_owner(input, i)))
      continue;
    size_t size = view_size(input, expectation, i), first = view_first(input, i);
    if (!size || view->offset % LEAST_ALIGNMENT)
      return NULL;
    if (!apart) {
      apart = arena_copy(arena, input, sizeof *input);
      apart->arguments = arena_copy(arena, input->arguments, input->argument_count * sizeof *view);
    }
    apart->arguments[i] = (Argument){
        view->kind, owner->scalar,          first == i ? owner->bytes + view->offset : NULL,
        size,       .is_alias = first != i, .alias_of = first};
  }
  return apart;
}
