// Writes a candidate as bytes, and reads it back. The contents come after a header of little-endian
// 32-bit words: the range, the words that describe each argument, and a checksum.
#include "fuzz/search/packing.h"

#include <xxhash.h>

// The checksum is seeded with the version, so that it also refuses other versions.
enum { PACKING_VERSION = 1, LARGEST_ARGUMENT = 1 << 30 };

typedef struct {
  uint32_t dimensions, global[3], local[3], offset[3][2];
} PackedRange;

typedef struct {
  uint32_t size, alias_of_plus_one, sampler;
  uint32_t order, type, width, height, depth, layers;
  uint32_t seed[2], style, bound;
} PackedArgument;

static size_t head_size(size_t argument_count) {
  return sizeof(PackedRange) + argument_count * sizeof(PackedArgument);
}

static bool has_contents(const Argument *argument) {
  return argument->kind != ARGUMENT_LOCAL && argument->size;
}

size_t packing_size(const Candidate *candidate) {
  size_t size = head_size(candidate->input.argument_count) + sizeof(uint64_t);
  for (size_t i = 0; i < candidate->input.argument_count; i++)
    size += has_contents(&candidate->input.arguments[i]) ? candidate->input.arguments[i].size : 0;
  return size;
}

static PackedArgument pack_argument(const Argument *given, const Fill *fill) {
  return (PackedArgument){.size = (uint32_t)given->size,
                          .alias_of_plus_one = given->is_alias ? (uint32_t)given->alias_of + 1 : 0,
                          .sampler = given->sampler,
                          .order = given->image.format.order,
                          .type = given->image.format.type,
                          .width = (uint32_t)given->image.width,
                          .height = (uint32_t)given->image.height,
                          .depth = (uint32_t)given->image.depth,
                          .layers = (uint32_t)given->image.layers,
                          .seed = {(uint32_t)fill->seed, (uint32_t)(fill->seed >> 32)},
                          .style = fill->style,
                          .bound = fill->bound};
}

void packing_write(const Candidate *candidate, uint8_t *bytes) {
  const Case *input = &candidate->input;
  PackedRange range = {.dimensions = input->range.dimensions};
  for (unsigned axis = 0; axis < 3; axis++) {
    range.global[axis] = (uint32_t)input->range.global[axis];
    range.local[axis] = (uint32_t)input->range.local[axis];
    memcpy(range.offset[axis], &input->range.offset[axis], sizeof range.offset[axis]);
  }
  uint8_t *next = mempcpy(bytes, &range, sizeof range);
  for (size_t i = 0; i < input->argument_count; i++) {
    PackedArgument packed = pack_argument(&input->arguments[i], &candidate->fills[i]);
    next = mempcpy(next, &packed, sizeof packed);
  }
  uint64_t checksum = XXH3_64bits_withSeed(bytes, (size_t)(next - bytes), PACKING_VERSION);
  next = mempcpy(next, &checksum, sizeof checksum);
  for (size_t i = 0; i < input->argument_count; i++)
    if (has_contents(&input->arguments[i]))
      next = mempcpy(next, input->arguments[i].bytes, input->arguments[i].size);
}

static void unpack_argument(const PackedArgument *packed, Candidate *candidate, size_t index) {
  Argument *given = &candidate->input.arguments[index];
  given->size = packed->size;
  given->is_alias = packed->alias_of_plus_one;
  given->alias_of = given->is_alias ? packed->alias_of_plus_one - 1 : 0;
  given->sampler = packed->sampler;
  if (given->kind == ARGUMENT_IMAGE) {
    given->image = (ImageShape){candidate_parameter(candidate, index)->image_kind,
                                {packed->order, packed->type},
                                packed->width,
                                packed->height,
                                packed->depth,
                                packed->layers};
    if (image_format_is_known(given->image.format))
      given->scalar = image_channel_scalar(given->image.format);
  }
  candidate->fills[index] = (Fill){packed->seed[0] | (uint64_t)packed->seed[1] << 32,
                                   (uint32_t)size_min(packed->style, FILL_GIVEN), packed->bound};
}

bool packing_read(const Space *space, const uint8_t *bytes, size_t size, Arena *arena,
                  Candidate *candidate) {
  size_t count = space->signature->parameter_count;
  size_t used = head_size(count) + sizeof(uint64_t);
  if (size < used || scalar_load(SCALAR_ULONG, bytes + head_size(count)) !=
                         XXH3_64bits_withSeed(bytes, head_size(count), PACKING_VERSION))
    return false;
  PackedRange packed_range;
  memcpy(&packed_range, bytes, sizeof packed_range);
  NDRange range = {.dimensions = packed_range.dimensions};
  for (unsigned axis = 0; axis < 3; axis++) {
    range.global[axis] = packed_range.global[axis];
    range.local[axis] = packed_range.local[axis];
    memcpy(&range.offset[axis], packed_range.offset[axis], sizeof range.offset[axis]);
  }
  *candidate = candidate_empty(space, &range, arena);
  for (size_t i = 0; i < count; i++) {
    PackedArgument packed;
    memcpy(&packed, bytes + head_size(i), sizeof packed);
    if (packed.size > LARGEST_ARGUMENT)
      return false;
    unpack_argument(&packed, candidate, i);
    Argument *given = &candidate->input.arguments[i];
    if (!has_contents(given))
      continue;
    size_t present = size_min(given->size, size - used);
    given->bytes = memcpy(arena_alloc(arena, given->size), bytes + used, present);
    used += present;
  }
  Error why;
  return case_fits_signature(&candidate->input, space->signature, &why);
}
