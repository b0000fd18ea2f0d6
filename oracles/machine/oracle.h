// The reference machine: shows that a case is defined, and computes what it may give.
#pragma once

#include "oracles/compiler/clang/program.h"
#include "oracles/support/model/expectation.h"

typedef enum { SIMD_BEST, SIMD_PORTABLE, SIMD_AVX2, SIMD_AVX512 } Simd;

// Zeroes are the defaults.
typedef struct {
  bool benign_races; // Allow racing stores of the same bits.
  bool trace_stores; // Fill Output.stores. Slow.
  // Go on past an undefined operation, to fill Expectation.faults.
  bool lists_faults;
  // Past the step or memory budget, check a sample of the work-groups instead of giving up.
  bool samples_groups;
  // A step is one instruction of one work-item; an instruction that few work-items run counts
  // as 32. The default is the kernel's limit.
  uint64_t step_budget;
  // The target's largest sub-group for this kernel and local size. Without it, or the kernel's own
  // attribute, a case that uses sub-groups is undecided.
  unsigned sub_group_size;
  // CAVEAT_ flags: what their rules would give is unknown instead. A mismatch that is still one
  // then does not rest on those rules. If the case is no longer defined, its path rested on them.
  unsigned distrusted;
  Simd simd; // Every path gives the same results.
  // How many a long launch may use. Any number gives the same results, but only a trace that is
  // made with 0, which means one, has comparisons.
  unsigned threads;
  bool has_least_slices; // For tests: threads take one work-group at a time, however short.
} OracleOptions;

// For a case that someone asked for by name, and will wait for: seconds, where the usual limit
// takes a few tenths of one.
static inline uint64_t oracle_patient_budget(const Limits *limits) {
  return limit_of(limits, LIMIT_STEPS) * (limits->chosen[LIMIT_STEPS] ? 1 : 20);
}

typedef enum { RELATION_EQUAL, RELATION_LESS, RELATION_LESS_OR_EQUAL } Relation;

// The exact operands that one work-item compared. The code may negate the result.
typedef struct {
  uint32_t site; // The same for every execution of one comparison.
  Scalar scalar;
  Relation relation;
  uint64_t left, right;
  ArgumentSet left_inputs, right_inputs;
} Comparison;

typedef struct {
  uint64_t taken[2]; // Work-items that went the false and the true way.
  uint32_t visits;   // Lock-step executions: in a loop, about its longest trip count.
  bool diverged;     // Work-items of one group went both ways at once.
} BranchTrace;

// The bytes of a buffer or local argument that were accessed. `end` is 0 if none were.
typedef struct {
  size_t first, end;
  size_t compared; // The size that it must have for the pointers into it that were compared.
  bool read, written;
} Extent;

// What a run did, up to its fault if it had one.
typedef struct {
  const BranchTrace *branches;   // As Kernel.branches.
  const bool *lines;             // As Kernel.lines: whether any work-item reached it.
  const Extent *extents;         // For each argument. An alias counts towards its original.
  const Comparison *comparisons; // A few samples of each comparison.
  size_t comparison_count;
  uint64_t spent;          // Of the step budget: how long the oracle took.
  size_t groups_in_slices; // Those that were shared out among threads.
} Trace;

// Holds the working memory for one kernel, for use on one thread at a time.
typedef struct Oracle Oracle;

bool oracle_has_simd(Simd simd);
// The kernel must outlive the oracle.
Oracle *oracle_create(const Kernel *kernel);
void oracle_free(Oracle *oracle);

// Runs `input`, which fits the kernel's signature. The expectation lives in `arena`, as does the
// trace if one is asked for, and points into `input` and the program. A case that is undefined or
// undecided is a result, not an error.
Expectation *oracle_run(Oracle *oracle, const Case *input, const OracleOptions *options,
                        Arena *arena, Trace *trace);

// Checks that clang runs, and that the oracle understands its output: a clang or an LLVM that we
// misread would make us blame correct drivers. Call it at start-up.
bool program_self_test(Error *error);
