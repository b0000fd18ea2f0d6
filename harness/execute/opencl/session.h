// The runner of an OpenCL driver. It mirrors what its worker holds: which program is in which slot,
// and which shapes each has been launched in.
#pragma once

#include "harness/execute/kind.h"
#include "harness/execute/opencl/watchdog.h"
#include "harness/execute/scratch.h"

enum { KNOWN_SHAPES = 4096, KNOWN_SILENCES = 64 };

typedef struct {
  uint64_t key;    // Of the source and the options; 0 for an empty slot.
  uint64_t serial; // Counts builds.
  uint64_t used;
  double seconds; // That the build took.
} Slot;

typedef struct {
  uint64_t key;
  bool launched;
  double first_seconds; // That its first launch took, with whatever the driver compiled for it.
  unsigned sub_group_size;
} Shape;

// A program that gave no answer to a question, as when it does not build.
typedef struct {
  uint64_t key;
  double until; // When it may be asked again.
} Silence;

typedef struct {
  Runner runner;
  Arena request_arena;
  Scratch scratch;
  Arena environment_arena;        // And the scratch's.
  const char *const *environment; // NULL when the cache should be emptied.

  Worker worker;
  size_t alignment, largest_resident;
  double next_check, cache_time; // The second is when the cache was last emptied.
  Slot slots[PROGRAM_SLOTS];
  Shape shapes[KNOWN_SHAPES];
  Silence silences[KNOWN_SILENCES];
  uint64_t ticks;

  Error error; // Why the latest worker would not start.
  bool host_trouble;
  double retry_time, pause;
} Session;

// As in TargetKind. Each launch that needs scripts has them.
Observation session_build(Runner *runner, const Workload *workload, Arena *arena);
void session_launch(Runner *runner, const Workload *workload, const Launch *launches, size_t count,
                    RunMode mode, Arena *arena, Observation *observations);
KernelLimits session_limits(Runner *runner, const Workload *workload, const NDRange *range);
void session_restart(Runner *runner);
void session_release(Runner *runner);

// One function of runner.h, under way.
typedef struct {
  Session *session;
  const Workload *workload;
  uint64_t key;
  RunMode mode;
  Scripts scripts; // Of the one case that is under way, if it has any.
  Arena *arena;
  unsigned loss;
  bool is_over;         // No further case can run,
  Observation obstacle; // for this reason.
} Call;

Call call_begin(Runner *runner, const Workload *workload, Arena *arena);
// Ends the call's work, and returns false.
bool call_give_up(Call *call, Observation obstacle);

// The slot of the call's program in a running worker; NULL if the call is over.
Slot *call_ensure_program(Call *call);
// What is known of launching the call's kernel in this shape.
Shape *call_find_shape(const Call *call, const Slot *slot, const NDRange *range);
// As worker_reserve(). If not, the call is over.
bool call_reserve(Call *call, size_t size);
Reply call_await(const Call *call, double launch_seconds);
// For a reply that is no answer.
Observation call_observe_end(const Call *call, const Reply *reply, FailureKind crash,
                             FailureKind hang);
