// A fuzzed kernel is one kernel of a program, on all the targets for which it has one signature.
// They get the same cases. Usually that is every target, but a source that picks `double` or
// `float` by the device gives two fuzzed kernels.
#pragma once

#include "harness/campaign/program.h"

// The kernel on one target.
typedef struct {
  bool takes_part;            // The target counts this kernel's cases, run or skipped.
  const Kernel *kernel;       // NULL if it can run none of them,
  const char *why_not;        // for this reason.
  uint64_t loss, unconfirmed; // The executor's and the confirmer's counts, ahead of the record.
  atomic_bool has_failed;     // On the plain route, whether or not that is confirmed.
  Spending spending;
} KernelInstance;

typedef struct FuzzedKernel {
  FuzzedProgram *program;
  const char *name;
  KernelInstance *instances; // For each target.
  size_t lead;               // The target whose reading of the kernel steers the search.
  uint64_t produced;         // Cases that the search has given.
  bool is_exhausted;         // It will give no more.
  atomic_bool is_in_time_slice;
  bool may_linger;    // As in Quota. Few cases are better spent on several local sizes.
  unsigned in_flight; // Batches.
  double wasted;      // Seconds spent on its failures, for which it has yet to skip turns.
  struct Ledger *ledger;
  struct SearchMemory *search; // What time slices keep for each other; NULL before the first.
} FuzzedKernel;

// Fills `program->kernels`, from its compilations.
void fuzzed_kernels_list(FuzzedProgram *program);
bool fuzzed_kernel_runs_on(const FuzzedKernel *kernel, size_t target);
bool fuzzed_kernel_runs_anywhere(const FuzzedKernel *kernel);
// How many more cases it should get, once its batches are settled; UINT64_MAX for no end.
uint64_t fuzzed_kernel_wants(const FuzzedKernel *kernel);
