// What the main program and a worker say to each other. A request and its answer lie in shared
// memory, which begins with a Mailbox; one byte on a socket says that the other side may look.
// Places are offsets from the start of the shared memory, which both sides map where they like.
#pragma once

#include "oracles/support/model/case.h"

#include <stdatomic.h>

enum { WORKER_SOCKET = 3, WORKER_MEMORY = 4 }; // Descriptors.
enum { PROGRAM_SLOTS = 128 };
#define KERNEL_FRAME "(compiled kernel)" // In Mailbox.frames.

// constant, what the worker is doing
#define PHASES(X)                                                                                  \
  X(START, "starting")                                                                             \
  X(BUILD, "building")                                                                             \
  X(FIRST_LAUNCH, "launching a new shape")                                                         \
  X(LAUNCH, "running the kernel")                                                                  \
  X(READ, "reading the results")                                                                   \
  X(RELEASE, "releasing objects")

typedef enum {
#define X(constant, text) PHASE_##constant,
  PHASES(X)
#undef X
      PHASE_COUNT
} Phase;

typedef enum { REQUEST_BUILD, REQUEST_RUN, REQUEST_KERNEL_LIMITS } RequestKind;

typedef struct {
  int32_t code; // 0 for success.
  bool refused; // By the worker: the case is past a limit that the driver gives for this kernel.
  char message[155];
} Status;

typedef struct {
  ArgumentKind kind;
  size_t place, size; // A buffer or image is in the pool, and comes back at `place + pool_size`.
  size_t guard_end;   // A buffer has guard bytes from `place - guard` to here.
  int alias_of;       // Or -1.
  bool is_output, image_readable;
  uint32_t sampler;
  ImageShape image;

  // The answer.
  uint64_t hash;
  int64_t stray_offset; // From `place`, if `has_stray`.
  bool has_stray;
} SharedArgument;

typedef struct {
  NDRange range;
  Status status; // The answer. A case with an error was not launched.
} SharedCase;

typedef struct {
  RequestKind kind;
  size_t memory_size;
  unsigned slot;                  // Which program.
  size_t source, options, kernel; // Places of strings.
  size_t cases, case_count;
  size_t arguments, argument_count; // The count is of one case.
  size_t pool, pool_size;
  bool makes_kernels; // As in Workload.
  size_t guard;       // 0 for plain buffers.
  bool new_shape;     // The driver may have to compile for the launch,
  bool sees_start;    // and has done so once the launch is CL_RUNNING.
  // The place of a script (script.h) that takes the place of the usual calls, or 0. A launch then
  // has one case, and no guard zones of the pool.
  uint64_t script;
  uint32_t hold_microseconds; // For TERM_HOLD.
} Request;

typedef struct {
  Request request;
  _Atomic unsigned phase;
  Status status;                        // Of the request as a whole.
  size_t alignment;                     // Of a sub-buffer, once the worker has started.
  size_t largest_group, sub_group_size; // The second is for the first case's local size.
  _Atomic int signal;                   // Set as a crash begins,
  char frames[4096];                    // and then one frame a line.
  char enqueuing[48]; // The call of a script that is being made, if that must not block; or "".
  char build_log[16384];
} Mailbox;

// Each argument has its own, so that a copy from one guard zone to another shows.
static inline uint8_t guard_byte(size_t argument) {
  return (uint8_t)(0xa5 + 0x1d * argument);
}
