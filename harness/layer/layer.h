// The capture layer: a library that the ICD loader puts between an application and its driver. It
// follows programs, kernels and their arguments, and saves chosen launches as cases. It links no
// LLVM. This is what its files share.
#pragma once

#include "harness/layer/census.h"
#include "harness/worker/query.h"
#include "oracles/support/base/map.h"

#include <CL/cl_icd.h>
#include <pthread.h>

typedef enum {
  OBJECT_MEMORY,
  OBJECT_SAMPLER,
  OBJECT_QUEUE,
  OBJECT_PROGRAM,
  OBJECT_KERNEL,
  OBJECT_STAND_IN, // An event that the application got in place of its launch's own.
} ObjectKind;

// An OpenCL object to which the application holds references.
typedef struct {
  ObjectKind kind;
  size_t references;
  void *state;                  // Of its kind; may be NULL.
  void (*release)(void *state); // Called without the lock; may be NULL.
} Object;

typedef struct {
  void *start;
  size_t size;
  cl_mem_flags flags;
} SvmAllocation;

typedef struct {
  cl_icd_dispatch own, next; // Our entries, and those of the driver or the layer below.
  const char *folder;
  Census *census;
  Strings patterns;
  double start, spent; // When the layer began, and the seconds that it took for precautions.

  // Never held during a call into a driver that may wait.
  pthread_mutex_t mutex;
  Arena arena;
  Map objects, descriptions;
  LIST(cl_command_queue) queues;
  LIST(SvmAllocation) allocations;

  _Atomic int64_t unset_events;                // User events.
  _Atomic uint64_t writes_begun, writes_ended; // Calls that enqueue a write to memory.
  pthread_rwlock_t exit_lock; // Held while a thread of ours lets the application go on.
} Layer;

// The loader gives a layer no other place for its state.
extern Layer layer; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

// objects.c
void objects_hook(void);
// Follows a new object, unless `handle` is NULL. Gives `handle`.
void *object_add(void *handle, ObjectKind kind, void *state, void (*release)(void *));
bool object_is(const void *handle, ObjectKind kind);
void *object_state(const void *handle, ObjectKind kind); // NULL for an unknown one.
void object_retain(void *handle);
void object_release(void *handle);
// The allocation that `pointer` is in; its size is 0 if there is none.
SvmAllocation svm_allocation_of(const void *pointer);

// programs.c
void programs_hook(void);
// In place of the function of cl_khr_il_program.
cl_program program_create_with_il_khr(cl_context context, const void *il, size_t size,
                                      cl_int *code);
// What a program was built from, for one device.
typedef struct {
  const char *source, *options;
  bool is_joined; // It was linked from several sources.
  uint64_t hash;
} Build;
// False, with the reason, if its source is not known. Without an `arena`, only `hash` is set.
bool program_build(cl_program program, cl_device_id device, Arena *arena, Build *build, Error *why);
// Counts a launch, and says whether it is the first.
bool program_count_launch(cl_program program);

// kernels.c
void kernels_hook(void);
typedef struct {
  enum { SET_NEVER, SET_TO_BYTES, SET_TO_NULL, SET_TO_SVM, SET_BY_EXTENSION } how;
  size_t size;
  uint8_t *bytes;
  const void *pointer;
} SetArgument;
typedef struct {
  char *name;
  cl_program program;
  bool follows_pointers; // It may reach shared virtual memory that is in no argument.
  cl_uint argument_count;
  SetArgument arguments[];
} KernelState;
char *kernel_name(cl_kernel kernel, Arena *arena);
// The driver's own function of an extension, or NULL.
void *extension_in(cl_context context, const char *name);

// traffic.c
void traffic_hook(void);
// Whether this thread can wait for a queue without waiting for the application itself.
bool traffic_may_wait(void);
// Waits for all that was enqueued in the context of `queue`. False if other queues are still busy
// after a few seconds.
bool traffic_drain(cl_command_queue queue);

// launch.c
void launch_hook(void);
