// What we know of each family of drivers: how to wake it, what it reads, and what it costs.
// A driver that is not in the table works too.
#pragma once

#include <stdbool.h>

// Lists end with NULL.
typedef struct {
  const char *name;         // The start of its targets' ids. NULL for an unknown driver.
  const char *library_part; // Part of its library's file name.
  const char *defaults[3];  // Variables that it needs, set unless the user has set them.
  const char *prefixes[6];  // Of the variables that it reads.
  const char *caches[3];    // Variables that name the folder of its cache.
  const char *cure;         // A variable that its maintainers ask to have tried, or NULL.
  unsigned cure_since;      // The first major version that has it.
  const char *no_device;    // Why it may have no device, or NULL.
  const char *last_words;   // What it prints when it gives up but does not exit, or NULL.
  double slowness;          // How much slower than native code it runs kernels.
  // It compiles nothing more once a launch is CL_RUNNING.
  bool compiles_before_running;
  bool allows_any_group; // Every kernel may have the device's largest group.
} Driver;

const Driver *driver_for_library(const char *library);
