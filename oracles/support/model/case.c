// Copying, hashing and checking cases. Only what can change a run takes part in the hash.
#include "oracles/support/model/case.h"

#include <string.h>
#include <xxhash.h>

const char *argument_kind_name(ArgumentKind kind) {
  static const char *const names[] = {"value", "global", "constant", "local", "image", "sampler"};
  return names[kind];
}

size_t case_bytes(const Case *input) {
  size_t bytes = 0;
  for (size_t i = 0; i < input->argument_count; i++)
    bytes += input->arguments[i].is_alias ? 0 : input->arguments[i].size;
  return bytes;
}

Case *case_copy(const Case *input, Arena *arena) {
  Case *copy = arena_copy(arena, input, sizeof *input);
  if (input->kernel)
    copy->kernel = arena_string(arena, input->kernel, strlen(input->kernel));
  copy->arguments = arena_copy(arena, input->arguments, input->argument_count * sizeof(Argument));
  for (size_t i = 0; i < copy->argument_count; i++) {
    Argument *argument = &copy->arguments[i];
    if (argument->bytes)
      argument->bytes = arena_copy(arena, argument->bytes, argument->size);
  }
  return copy;
}

static uint64_t argument_hash(const Argument *argument, uint64_t hash) {
  const ImageShape none = {0}, *image = argument->kind == ARGUMENT_IMAGE ? &argument->image : &none;
  bool is_sampler = argument->kind == ARGUMENT_SAMPLER;
  uint64_t words[] = {argument->kind,
                      argument->is_alias ? argument->alias_of + 1 : 0,
                      argument->is_alias || is_sampler ? 0 : argument->size,
                      is_sampler ? argument->sampler : 0,
                      image->kind,
                      image->format.order,
                      image->format.type,
                      image->width,
                      image->height,
                      image->depth,
                      image->layers};
  hash = XXH3_64bits_withSeed(words, sizeof words, hash);
  if (argument->offset)
    hash = XXH3_64bits_withSeed(&(uint64_t){argument->offset}, sizeof(uint64_t), hash);
  if (argument->bytes && argument->size)
    hash = XXH3_64bits_withSeed(argument->bytes, argument->size, hash);
  return hash;
}

uint64_t case_hash(const Case *input) {
  uint64_t range[10] = {input->range.dimensions};
  for (unsigned d = 0; d < input->range.dimensions; d++) {
    range[1 + 3 * d] = input->range.global[d];
    range[2 + 3 * d] = input->range.local[0] ? input->range.local[d] : 0;
    range[3 + 3 * d] = input->range.offset[d];
  }
  uint64_t hash = input->kernel ? XXH3_64bits(input->kernel, strlen(input->kernel)) : 0;
  hash = XXH3_64bits_withSeed(range, sizeof range, hash);
  for (size_t i = 0; i < input->argument_count; i++)
    hash = argument_hash(&input->arguments[i], hash);
  return hash;
}

static bool range_fits(const NDRange *range, const Signature *signature, Error *error) {
  if (range->dimensions < 1 || range->dimensions > 3)
    return error_set(error, "a range has 1 to 3 dimensions, not %u", range->dimensions);
  const size_t *required = signature->required_group;
  size_t work_items = 1, end = 0;
  for (unsigned d = 0; d < 3; d++) {
    size_t global = range->global[d], local = range->local[d];
    if (!global)
      return error_set(error, "the global size is 0 in dimension %u", d);
    if (__builtin_mul_overflow(work_items, global, &work_items) ||
        __builtin_add_overflow(global, range->offset[d], &end))
      return error_set(error, "the global size or offset is too large for size_t");
    if (required[0] && local != required[d])
      return error_set(error, "the kernel requires a local size of %zu x %zu x %zu", required[0],
                       required[1], required[2]);
    if (range->local[0] && !local)
      return error_set(error, "the local size is 0 in dimension %u", d);
    if (range->local[0] && global % local && !signature->allows_ragged_groups)
      return error_set(error, "the local size %zu does not divide the global size %zu", local,
                       global);
  }
  return work_items <= limit_of(&signature->limits, LIMIT_WORK_ITEMS) ||
         limit_refuse(error, &signature->limits, LIMIT_WORK_ITEMS, "the case has %zu work-items",
                      work_items);
}

static bool argument_fits(const Case *input, size_t index, const Parameter *parameter,
                          Error *error) {
  const Argument *argument = &input->arguments[index];
  if (argument->kind != parameter->kind)
    return error_set(error, "is of kind %s, but the kernel takes %s",
                     argument_kind_name(argument->kind), argument_kind_name(parameter->kind));
  if (argument->is_alias) {
    size_t original = argument->alias_of;
    if (!argument_kind_is_buffer(argument->kind) || original >= index ||
        input->arguments[original].is_alias ||
        !argument_kind_is_buffer(input->arguments[original].kind))
      return error_set(error, "can only be the same as an earlier buffer that has its own values");
  } else if (argument->kind == ARGUMENT_VALUE && argument->size != parameter->type->size) {
    return error_set(error, "has %zu bytes, but its type %s has %zu", argument->size,
                     parameter->type->name, parameter->type->size);
  } else if (argument->kind == ARGUMENT_SAMPLER && !sampler_is_valid(argument->sampler)) {
    return error_set(error, "is no sampler that OpenCL has");
  } else if (argument->kind == ARGUMENT_IMAGE) {
    if (argument->image.kind != parameter->image_kind)
      return error_set(error, "is not the kind of image that the kernel takes");
    if (!image_format_is_known(argument->image.format))
      return error_set(error, "has an image format that the oracle does not know");
    if (!image_has_valid_extents(&argument->image, error))
      return error_set(error, "is no image: %s", error->message);
    if (argument->size != image_size(&argument->image))
      return error_set(error, "has %zu bytes, but an image of its shape has %zu", argument->size,
                       image_size(&argument->image));
  }
  size_t size = input->arguments[argument->is_alias ? argument->alias_of : index].size;
  if (argument->offset && (!argument_kind_is_buffer(argument->kind) || argument->offset > size))
    return error_set(error, "has an offset of %zu, which is in no buffer", argument->offset);
  return true;
}

bool case_fits_signature(const Case *input, const Signature *signature, Error *error) {
  if (input->argument_count != signature->parameter_count)
    return error_set(error, "kernel %s takes %zu arguments, but the case has %zu", signature->name,
                     signature->parameter_count, input->argument_count);
  for (size_t i = 0; i < input->argument_count; i++)
    if (!argument_fits(input, i, &signature->parameters[i], error))
      return error_set(error, "argument %zu (%s) %s", i, signature->parameters[i].name,
                       error->message);
  size_t bytes = case_bytes(input);
  if (bytes > limit_of(&signature->limits, LIMIT_BUFFERS))
    return limit_refuse(error, &signature->limits, LIMIT_BUFFERS, "the arguments have %zu bytes",
                        bytes);
  return range_fits(&input->range, signature, error);
}
