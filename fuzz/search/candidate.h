// A candidate is a case that the search is still changing, and that may not be defined yet. It also
// remembers how each buffer was filled, so that a buffer can grow in the same style.
#pragma once

#include "fuzz/search/space.h"
#include "fuzz/search/values.h"

typedef struct {
  const Space *space;
  Arena *arena;
  Case input;
  Fill *fills; // For each argument.
} Candidate;

// With no contents: every argument must then be chosen, or read in.
Candidate candidate_empty(const Space *space, const NDRange *range, Arena *arena);
// `input` fits the signature.
Candidate candidate_from_case(const Space *space, const Case *input, Arena *arena);
Candidate candidate_copy(const Candidate *candidate, Arena *arena);

static inline const Parameter *candidate_parameter(const Candidate *candidate, size_t argument) {
  return &candidate->space->signature->parameters[argument];
}
static inline bool argument_is_buffer(const Argument *argument) {
  return argument_kind_is_buffer(argument->kind);
}
// Of a value, a buffer's element or an image's channel.
const Type *candidate_element_type(const Candidate *candidate, size_t argument);

// The scalars of an argument, numbered through all its elements, without padding.
typedef struct {
  uint8_t *bytes;
  const Type *type;
  size_t per_element, count;
} Scalars;

// Empty for an argument without contents of its own.
Scalars candidate_scalars(const Candidate *candidate, size_t argument);
Scalar scalars_type(const Scalars *scalars, size_t index);
uint64_t scalars_get(const Scalars *scalars, size_t index);
void scalars_set(const Scalars *scalars, size_t index, uint64_t bits);
long double scalars_number(const Scalars *scalars, size_t index);
void scalars_set_number(const Scalars *scalars, size_t index, long double number);

void candidate_fill(Candidate *candidate, size_t argument, Fill fill);
// The most bytes that a buffer or local argument may have.
size_t candidate_size_limit(const Candidate *candidate, size_t argument);
// Gives a buffer or local argument whole elements that cover `size` bytes, as far as the limit and
// the pins allow. What was there stays.
void candidate_resize(Candidate *candidate, size_t argument, size_t size);
// Gives an image a legal shape near `shape`, and fills it anew.
void candidate_reshape_image(Candidate *candidate, size_t argument, ImageShape shape);
// Gives each alias and each NULL a buffer of its own. False if there are none.
bool candidate_restore_buffers(Candidate *candidate);
// Makes the range legal, and applies the pins.
void candidate_conform(Candidate *candidate);
