// What a kernel takes, and what it does with it as far as its code shows.
#pragma once

#include "oracles/support/base/limit.h"
#include "oracles/support/model/image.h"

typedef enum {
  ARGUMENT_VALUE, // A scalar, vector, struct or union, by value.
  ARGUMENT_GLOBAL,
  ARGUMENT_CONSTANT,
  ARGUMENT_LOCAL,
  ARGUMENT_IMAGE,
  ARGUMENT_SAMPLER,
} ArgumentKind;

static inline bool argument_kind_is_buffer(ArgumentKind kind) {
  return kind == ARGUMENT_GLOBAL || kind == ARGUMENT_CONSTANT;
}

// What a value depends on. Bit i is argument i (for a buffer, its contents); arguments from
// ARGUMENT_SET_LAST on share that bit.
typedef uint64_t ArgumentSet;
enum { ARGUMENT_SET_LAST = 62 };
#define ARGUMENT_SET_RANGE ((ArgumentSet)1 << 63) // Work-item ids and NDRange sizes.
static inline ArgumentSet argument_set_of(size_t index) {
  return (ArgumentSet)1 << (index < ARGUMENT_SET_LAST ? index : ARGUMENT_SET_LAST);
}

// Where an argument's value, or a buffer's contents, can flow. Hints for the search, not proofs.
enum {
  ROLE_INDEX = 1,
  ROLE_BRANCH = 2,
  ROLE_LOOP_BOUND = 4,
  ROLE_DIVISOR = 8,
  ROLE_SHIFT = 16,
  ROLE_READ = 32,    // The buffer or image is read,
  ROLE_WRITTEN = 64, // or written.
};

typedef struct {
  const char *name;
  ArgumentKind kind;
  const Type *type; // Of the value, or of one element of the buffer. NULL for images and samplers.
  bool is_const, is_restrict;
  unsigned roles;
  ImageKind image_kind;
  bool image_is_depth, image_readable, image_writable;
  Scalar image_colour; // As image_colour_scalar: what the kernel's reads and writes expect.
} Parameter;

// OpenCL promises no amount of private memory. This is our figure for where a GPU may run out.
enum { MUCH_PRIVATE_MEMORY = 16 << 10 };

typedef struct {
  const char *name;
  const Parameter *parameters;
  size_t parameter_count;
  size_t required_group[3];    // reqd_work_group_size; zeros without it.
  unsigned required_sub_group; // intel_reqd_sub_group_size; 0 without it.
  size_t local_bytes;          // Local variables, without local arguments.
  size_t static_bytes;         // Constant and program-scope variables.
  size_t private_bytes;        // Private arrays and structs of one work-item.
  unsigned dimensions_used;    // 1 + the highest dimension that it asks about; 0 if none.
  unsigned pointer_alignment;  // That its accesses may need of a buffer; 0 for any type's.
  bool observes_groups;        // If so, the local size cannot be left to the driver.
  bool allows_ragged_groups;   // Built so that the local size need not divide the global size.
  bool allows_empty_locals;    // Built as OpenCL C 3.1, so that a local argument may have no bytes.
  bool uses_barriers, uses_sub_groups, uses_printf;
  bool keeps_state; // Writes program-scope variables: each launch needs a newly built program.
  Limits limits;    // Those of its source, which bound its cases too.
} Signature;
