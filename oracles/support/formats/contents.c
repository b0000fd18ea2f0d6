// Turns a test's list of values into the bytes of an argument, and finds repeating patterns in such
// bytes. Sizes are checked before anything is allocated, so that a mistyped count is refused at
// once.
#include "oracles/support/formats/contents.h"

#include <strings.h>

static size_t lanes_in_memory(const Contents *contents) {
  return contents->width == 3 ? 4 : contents->width;
}

bool contents_size(const Contents *contents, ContentsTotal *total, size_t *size, Error *error) {
  size_t element = lanes_in_memory(contents) * scalar_size(contents->scalar);
  if (contents->elements > (limit_of(total->limits, LIMIT_BUFFERS) - total->bytes) / element)
    return limit_refuse(error, total->limits, LIMIT_BUFFERS, "the arguments have too many bytes");
  total->bytes += *size = contents->elements * element;
  return true;
}

uint8_t *contents_pack(const Contents *contents, Arena *arena, Error *error) {
  size_t needed = contents->elements * contents->width, count = contents->values.count;
  if (contents->repeats ? !count : count != needed) {
    error_set(error, "there are %zu values where %zu are needed", count, needed);
    return NULL;
  }
  size_t size = scalar_size(contents->scalar), stride = lanes_in_memory(contents) * size, next = 0;
  uint8_t *bytes = arena_alloc(arena, contents->elements * stride);
  for (size_t i = 0; i < contents->elements; i++) {
    for (size_t lane = 0; lane < contents->width; lane++) {
      scalar_store(contents->scalar, bytes + i * stride + lane * size,
                   contents->values.items[next]);
      next = next + 1 < count ? next + 1 : 0;
    }
  }
  return bytes;
}

size_t contents_period(const uint8_t *bytes, size_t size, size_t unit) {
  enum { LONGEST_PATTERN = 64 };
  for (size_t period = unit; period <= size / 2 && period <= LONGEST_PATTERN * unit; period += unit)
    if (!memcmp(bytes, bytes + period, size - period))
      return period;
  return size;
}

Scalar contents_scalar(const Argument *argument) {
  if (argument->kind == ARGUMENT_IMAGE)
    return image_channel_scalar(argument->image.format);
  bool suits = argument->scalar != SCALAR_BOOL && !(argument->size % scalar_size(argument->scalar));
  return suits ? argument->scalar : SCALAR_UCHAR;
}

Scalar contents_spelling(Scalar scalar, const uint8_t *bytes, size_t size) {
  if (scalar == SCALAR_HALF || scalar == SCALAR_BOOL)
    return scalar == SCALAR_HALF ? SCALAR_USHORT : SCALAR_UCHAR;
  for (size_t offset = 0; offset < size; offset += scalar_size(scalar))
    if (scalar_is_nan(scalar, scalar_load(scalar, bytes + offset)))
      return scalar == SCALAR_FLOAT ? SCALAR_UINT : SCALAR_ULONG;
  return scalar;
}

char *contents_next_word(char **cursor) {
  static const char blank[] = " \t\f\v";
  char *word = *cursor + strspn(*cursor, blank), *end = word + strcspn(word, blank);
  *cursor = end + (*end != '\0');
  *end = '\0';
  return word;
}

static const char *const addressing_names[] = {"none", "clamp_to_edge", "clamp", "repeat",
                                               "mirrored_repeat"};

const char *sampler_addressing_name(uint32_t sampler) {
  return addressing_names[(sampler & SAMPLER_ADDRESS_MASK) / SAMPLER_CLAMP_TO_EDGE];
}

const char *sampler_filter_name(uint32_t sampler) {
  return sampler & SAMPLER_LINEAR ? "linear" : "nearest";
}

bool sampler_parse(bool normalised, const char *addressing, const char *filter, uint32_t *sampler,
                   Error *error) {
  *sampler = strcasecmp(filter, "linear") ? SAMPLER_NEAREST : SAMPLER_LINEAR;
  if (strcasecmp(filter, sampler_filter_name(*sampler)))
    return error_set(error, "the filter is nearest or linear, not '%s'", filter);
  for (uint32_t i = 0; i < COUNT_OF(addressing_names); i++) {
    if (!strcasecmp(addressing, addressing_names[i])) {
      *sampler |= i * SAMPLER_CLAMP_TO_EDGE | (normalised ? SAMPLER_NORMALISED : 0);
      return true;
    }
  }
  return error_set(
      error, "the addressing is none, clamp_to_edge, clamp, repeat or mirrored_repeat, not '%s'",
      addressing);
}

bool image_shape_parse(const char *kind, const char *order, const char *type, ImageShape *shape,
                       Error *error) {
  *shape = (ImageShape){.width = 1, .height = 1, .depth = 1, .layers = 1};
  if (!image_kind_named(kind, &shape->kind))
    return error_set(error, "an image is 1d, 1d_buffer, 1d_array, 2d, 2d_array or 3d, not '%s'",
                     kind);
  if (!image_order_named(order, &shape->format.order) ||
      !image_type_named(type, &shape->format.type) || !image_format_is_known(shape->format))
    return error_set(error, "the oracle knows no image format '%s' with '%s'", order, type);
  return true;
}
