// What is known of each family of drivers: how to wake it, what it reads, what it costs, how to
// look into it, and where its bugs go. It comes from drivers.json, and from the user's own file of
// that form, which docs/targets.md describes. A driver that neither lists works too.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/base/error.h"

// A setting that makes the driver compile in another way, and so may avoid a bug.
typedef struct {
  const char *name;   // In the keys of bugs.
  const char *change; // NAME=VALUE for a variable, or a build option.
  unsigned since;     // The first major version of the driver that has it.
  const char *stage;  // The part of the driver that it turns off or replaces.
  // Whether it helps is a part of a wrong result's cause, and so of its finding's id.
  bool splits_findings;
  // It turns off so little that the failures which it avoids are likely one bug.
  bool pinpoints;

} Switch;

// A string that the file leaves out is "".
typedef struct {
  const char *name;          // The start of its targets' ids.
  bool is_known_by_platform; // Its entry names no library.
  Strings defaults;      // NAME=VALUE for each variable that it needs, unless the user has set it.
  Strings variables;     // How the names of the variables that it reads begin.
  Strings caches;        // Variables that name the folder of its cache.
  LIST(Switch) switches; // The narrowest first. Those of every driver come last.
  const char *bisect;    // NAME=VALUE, to which a number is added: LLVM runs only that many passes.
  const char *dump;      // NAME=VALUE, with which it writes its IR
  Strings dump_files;    // to files of these names or patterns.
  const char *no_device; // Why it may have no device.
  const char *fatal_message; // What it prints when it gives up but does not exit.
  const char *tracker, *runtime_tracker;
  double slowness;               // How much slower than native code it runs kernels.
  bool compiles_before_running;  // It compiles nothing more once a launch is CL_RUNNING.
  bool compiles_each_local_size; // That costs it as much as hundreds of cases.
  bool caches_at_startup;        // With an empty cache it first spends seconds on its own library.
  bool allows_any_group;         // Every kernel may have the device's largest group.
} Driver;

// The first family whose "library" is part of this file's name, or whose "platform" is part of this
// platform's name. Failing that, one with no name.
const Driver *driver_for_library(const char *library, Arena *arena);
const Driver *driver_for_platform(const char *platform, Arena *arena);

// False if the user's file is there and is not valid. The two functions above then ignore it.
bool drivers_check_own(Error *error);
