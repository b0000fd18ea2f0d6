// A target is what gets tested: a device or an offline compiler, with build options and variables.
// Discovery asks a worker about each installed driver, so the main program never loads one.
#pragma once

#include "harness/drivers/driver.h"
#include "harness/routes/route.h"

#define LOCAL_WORKER "local" // Among the workers, it stands for this machine.

// Zeroes find every installed driver.
typedef struct {
  Strings icds;          // .icd files or driver libraries, in place of the installed ones.
  Strings patterns;      // Keep the targets whose id, platform or device matches one.
  Strings build_options; // Each set makes a target of each device.
  Strings workers;       // Commands that start a clverdict-worker, whose machines replace this one.
  // Which offline compilers to add when there are no patterns.
  enum { COMPILERS_NONE, COMPILERS_USUAL, COMPILERS_ALL } compilers;
} TargetOptions;

// What a target says of itself, and a finding records.
typedef struct {
  const char *id; // Such as "pocl-3.1", "pocl-3.1@board" or "pocl-3.1+cl-opt-disable".
  const char *platform, *platform_version, *device, *device_version, *driver;
  const char *icd;             // The .icd file or library that was loaded.
  const char *compiler_device; // The device that an offline compiler compiles for, or "".
  Strings environment;         // NAME=VALUE for each variable that the driver reads and is set.
  const char
      *worker; // The command of its --worker, or "". Never run one that was read from a file.
  const char *machine; // As machine_describe(), where the driver is.
} TargetIdentity;

// No string is NULL, unless it says so.
typedef struct {
  TargetIdentity about;
  const struct TargetKind *kind;
  struct Host *host;   // NULL on this machine.
  bool runs_kernels;   // Otherwise it only builds them.
  const char *error;   // Why the driver cannot be used, or NULL. With one, there is no profile.
  bool lacks_device;   // The error is only that, which is usual for an installed driver.
  const char *advice;  // What can be done about that.
  const char *options; // Build options.
  Profile profile;
  Runtime runtime;
  const Driver *driver;
  const char *library;
  unsigned device_index;
  // For the process that loads the driver: what a fork of ours runs; or NULL to start
  // clverdict-worker.
  int (*worker_main)(int count, char **arguments);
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

// Whether its machine has been out of reach for a while, so that a call would only wait.
bool target_is_cut_off(const Target *target);

// The target's build options, and then `more`, which may be NULL.
const char *target_options(const Target *target, const char *more, Arena *arena);
