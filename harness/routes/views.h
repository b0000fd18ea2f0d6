// A view is what an argument with an offset sees of its buffer. Shared virtual memory can pass any
// view. A sub-buffer can only where the kernel stays inside it, and where no two sub-buffers
// overlap in a buffer that is written.
#pragma once

#include "oracles/support/model/expectation.h"

// Whether some argument points into the middle of the buffer of argument `owner`.
bool views_exist(const Case *input, size_t owner);
// The size of the sub-buffer for argument `index`: up to the next view of a buffer that is written,
// and otherwise to the buffer's end.
size_t view_size(const Case *input, const Expectation *expectation, size_t index);
// The case in which each such sub-buffer is a buffer of its own. If that is defined, then
// sub-buffers can pass the views. NULL if the case has none, or one that no device could make.
const Case *views_apart(const Case *input, const Expectation *expectation, Arena *arena);

static inline size_t view_owner(const Case *input, size_t index) {
  return input->arguments[index].is_alias ? input->arguments[index].alias_of : index;
}
// The first argument that has the same view.
size_t view_first(const Case *input, size_t index);
// Whether the launch may store to the buffer or image of argument `owner`.
bool view_is_written(const Expectation *expectation, size_t owner);
