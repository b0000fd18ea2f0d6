// What is known of each family of drivers, read from drivers.json: how to wake it, what it reads,
// what it costs and where its bugs go. A driver that is not listed there works too.
#pragma once

#include "oracles/support/base/arena.h"

#include <stdbool.h>

// A setting that makes the driver compile in another way, and so may avoid a bug.
typedef struct {
  const char *change; // NAME=VALUE for a variable, or a build option.
  unsigned since;     // The first major version of the driver that has it.
} Switch;

// A string that the file leaves out is "".
typedef struct {
  const char *name;  // The start of its targets' ids.
  Strings defaults;  // NAME=VALUE for each variable that it needs, unless the user has set it.
  Strings variables; // How the names of the variables that it reads begin.
  Strings caches;    // Variables that name the folder of its cache.
  LIST(Switch) switches;
  const char *no_device;     // Why it may have no device.
  const char *fatal_message; // What it prints when it gives up but does not exit.
  const char *tracker, *runtime_tracker;
  double slowness;              // How much slower than native code it runs kernels.
  bool compiles_before_running; // It compiles nothing more once a launch is CL_RUNNING.
  bool allows_any_group;        // Every kernel may have the device's largest group.
} Driver;

// The first family whose "library" is part of this file's name, or whose "platform" is part of this
// platform's name. Failing that, one with no name.
const Driver *driver_for_library(const char *library, Arena *arena);
const Driver *driver_for_platform(const char *platform, Arena *arena);
