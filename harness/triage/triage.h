// From a failure to a finding: confirms it in fresh workers, tries other targets and the switches
// that maintainers ask about, names its cause, and writes its folder unless the cause is known.
#pragma once

#include "harness/execute/runner.h"
#include "harness/store/store.h"
#include "oracles/machine/oracle.h"

typedef struct {
  Store *store;
  const Targets *targets;    // For second opinions.
  const atomic_bool *cancel; // Once set, triage gives up. May be NULL.
  const atomic_bool *hurry;  // Once set, it still confirms but asks no other target. May be NULL.
} Triage;

typedef struct {
  const Target *target;
  Job job;
  const Observation *observation; // A failure. For a build, after build_is_at_fault().
  // The rest is unused for a failure of the build.
  const Kernel *kernel;
  OracleOptions oracle;   // Those that gave the expectation.
  const Launch *launches; // What the worker ran. The last is the one that failed.
  size_t launch_count;
  // What wrong results have in common, if the caller knows better than the storing statement,
  // such as the name of a built-in. It holds across kernels and files. May be NULL.
  const char *cause;
  // The kernel is one of an endless supply, so all its wrong results are one finding.
  bool is_throwaway;
  bool is_surplus; // Triage's own: so many such have failed that this one is only counted.
  // Workers that the caller keeps, which saves starting some for each symptom. Both may be NULL.
  Runner *runner, *cure_runner; // The second is from triage_cure_runner().
} Suspect;

// A runner with the variable that the driver's maintainers ask about; NULL if there is none.
Runner *triage_cure_runner(const Triage *triage, const Target *target);

// `*id` becomes the finding's id, for record_add_hit(), or NULL if the failure did not show again.
// A symptom that is known already costs no worker. False if the folder could not be written.
// Safe on several threads.
bool triage_examine(const Triage *triage, const Suspect *suspect, Arena *arena, const char **id,
                    Error *error);
