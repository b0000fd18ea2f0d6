// One launch of one kernel. Everything passes through this type and its file, case.json.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/base/error.h"
#include "oracles/support/model/signature.h"

// Past `dimensions`, sizes are 1 and offsets 0. With local[0] == 0 the driver picks the local size.
typedef struct {
  unsigned dimensions;
  size_t global[3], local[3], offset[3];
} NDRange;

typedef struct {
  ArgumentKind kind;
  Scalar scalar;  // How case.json shows the bytes. It has no effect on a run.
  uint8_t *bytes; // The value, or the first contents. NULL for local memory, samplers and aliases.
  size_t size;    // In bytes. A global or constant buffer of size 0 that is no alias is NULL.
  bool is_alias;  // The same buffer as the earlier argument `alias_of`, which is no alias itself.
  size_t alias_of;
  // The kernel gets a pointer this many bytes into the buffer, and may reach all of the buffer from
  // it. Only shared virtual memory can pass such a pointer to a driver.
  size_t offset;
  ImageShape image;
  uint32_t sampler;
} Argument;

typedef struct {
  const char *kernel;
  NDRange range;
  Argument *arguments;
  size_t argument_count;
} Case;

static inline size_t ndrange_work_items(const NDRange *range) {
  return range->global[0] * range->global[1] * range->global[2];
}

const char *argument_kind_name(ArgumentKind kind); // "value", "global", ...
size_t case_bytes(const Case *input);              // Of all its arguments.
Case *case_copy(const Case *input, Arena *arena);
// The same on every machine and in every run.
uint64_t case_hash(const Case *input);
// Whether the arguments and the range suit the kernel and its limits. The oracle takes only cases
// that do.
bool case_fits_signature(const Case *input, const Signature *signature, Error *error);
