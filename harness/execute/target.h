// A target is a device, with build options and an environment. Discovery asks a worker about each
// installed driver, so the main program never loads one.
#pragma once

#include "harness/execute/driver.h"
#include "harness/finding/finding.h"
#include "oracles/support/model/profile.h"

// Zeroes find every installed driver.
typedef struct {
  Strings icds;          // .icd files or driver libraries, in place of the installed ones.
  Strings patterns;      // Keep the targets whose id, platform or device matches one.
  Strings build_options; // Each set makes a target of each device.
  // Which compile-only targets to add when there are no patterns.
  enum { COMPILERS_NONE, COMPILERS_USUAL, COMPILERS_ALL } compilers;
} TargetOptions;

// No string is NULL, unless it says so.
typedef struct {
  // `about.id` is such as "pocl-3.1" or "pocl-3.1+cl-opt-disable". `about.compiler_device` is ""
  // unless the target can only build.
  FindingTarget about;
  const char *error;   // Why the driver cannot be used, or NULL. With one, there is no profile.
  bool lacks_device;   // The error is only that, which is usual for an installed driver.
  const char *options; // Build options.
  Profile profile;
  const Driver *driver;
  const char *library;
  unsigned device_index;
  uint64_t version_key; // Changes with the driver's version, the options and its variables.
  uint64_t requests;    // Bit i: it answers Targets.requests[i].
} Target;

typedef struct {
  // The usable targets come first, then the drivers that have an error.
  Target *items;
  size_t count, count_with_errors;
  Strings requests; // What the user asked for by name, such as "--target pocl*"; or NULL.
} Targets;

// False for bad input, such as an --icd file that is missing. Finding no target is a result.
bool targets_discover(const TargetOptions *options, Arena *arena, Targets *targets, Error *error);
// Whether each request is answered by one of the usable targets with `ran[i]` set, or by any
// usable target if `ran` is NULL; and whether there is one at all. If not, `why` says so.
bool targets_answer_requests(const Targets *targets, const bool *ran, Error *why);

static inline bool target_only_builds(const Target *target) {
  return *target->about.compiler_device;
}
// The target's build options, and then `more`, which may be NULL.
const char *target_options(const Target *target, const char *more, Arena *arena);
