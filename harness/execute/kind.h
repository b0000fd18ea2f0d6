// The interface that each kind of target implements. Discovery and runners know no more of a kind
// than this. To add one, fill in a TargetKind and list it in discovery.c.
#pragma once

#include "harness/execute/runner.h"

typedef LIST(Target) TargetList;

// A kind that keeps more between calls puts this first in a struct of its own.
struct Runner {
  const Target *target;
  RunnerOptions options;
  pthread_mutex_t mutex; // Held around every function of the kind.
  Arena arena;
  const char *start_error; // As runner_error().
  atomic_uint depth;       // As runner_depth().
  LIST(struct ProbeAnswer {
    uint64_t key;
    Observed result;
  })
  probes;
  struct KeptTranslation {
    uint64_t key;
    Translated translated;
    Arena arena;
  } translations[2]; // The latest that is not optimised, and the latest that is.
};

typedef struct TargetKind {
  // Adds a blank target for each driver or compiler that `options` may want. False for bad input.
  bool (*list)(const TargetOptions *options, TargetList *blanks, Arena *arena, Error *error);
  // Asks the driver: gives a copy of `blank` for each device, with its profile, or one with an
  // error. Called on several threads.
  TargetList (*describe)(const Target *blank, Arena *arena);

  // As in runner.h. All but the first two may be NULL; without `launch`, targets only build.
  size_t runner_size;
  Observation (*build)(Runner *, const Workload *, Arena *);
  void (*launch)(Runner *, const Workload *, const Launch *, size_t, RunMode, Arena *,
                 Observation *);
  KernelLimits (*limits)(Runner *, const Workload *, const NDRange *);
  uint64_t (*send_ahead)(Runner *, const Workload *, const Launch *, size_t, RunMode);
  void (*restart)(Runner *);
  void (*release)(Runner *);
} TargetKind;

extern const TargetKind opencl_kind, ocloc_kind, remote_kind;

// A target of which only its kind, its family and the family's variables are known so far.
Target target_blank(const TargetKind *kind, const Driver *driver, Arena *arena);
void target_set_driver(Target *target, const Driver *driver, Arena *arena);
// Such as "pocl-3.1": its id, unless another target has that.
const char *target_base_id(const Target *target, Arena *arena);
// Bit i: --target's pattern i matches.
uint64_t target_matches(const Target *target, const Strings *patterns, Arena *arena);

// The time after which a build has hung.
static inline double runner_build_seconds(const Runner *runner, const Workload *workload) {
  return (90 + (double)workload->source->size * 1.5e-3) * runner->options.patience;
}
