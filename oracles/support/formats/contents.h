// What the readers and writers of tests share: lists of values as bytes, and the words for
// samplers.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/base/error.h"
#include "oracles/support/model/case.h"

enum { CONTENTS_UNSET = 0xcd }; // Each byte of a buffer to which a file gives no values.

// The bytes that the arguments of one file have taken so far.
typedef struct {
  const Limits *limits;
  size_t bytes;
} ContentsTotal;

// Values for a number of scalars or vectors. The list skips the padding of 3-vectors.
typedef struct {
  Scalar scalar;
  unsigned width;
  size_t elements;
  LIST(uint64_t) values;
  bool repeats; // The list begins again until every element has its values.
} Contents;

// The size in bytes, which is added to `total`. False if that would pass its limit.
bool contents_size(const Contents *contents, ContentsTotal *total, size_t *size, Error *error);
// The bytes, for contents that passed contents_size(). NULL if the list has the wrong length.
uint8_t *contents_pack(const Contents *contents, Arena *arena, Error *error);
// The least number of bytes, a multiple of `unit`, that give all of `bytes` when repeated.
size_t contents_period(const uint8_t *bytes, size_t size, size_t unit);
// The scalar in which to write an argument's bytes.
Scalar contents_scalar(const Argument *argument);
// `scalar`, or the unsigned integer of its size where C or piglit cannot spell the values exactly:
// halves, and NaNs.
Scalar contents_spelling(Scalar scalar, const uint8_t *bytes, size_t size);

// Cuts the next word off `*cursor`, in place. At the end it gives "".
char *contents_next_word(char **cursor);

// "none", "clamp_to_edge", "clamp", "repeat" or "mirrored_repeat"; "nearest" or "linear".
const char *sampler_addressing_name(uint32_t sampler);
const char *sampler_filter_name(uint32_t sampler);
// Takes those names in either case.
bool sampler_parse(bool normalised, const char *addressing, const char *filter, uint32_t *sampler,
                   Error *error);
// Takes the names of image.h, and leaves every extent at 1.
bool image_shape_parse(const char *kind, const char *order, const char *type, ImageShape *shape,
                       Error *error);
