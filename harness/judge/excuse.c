// What the excuses for builds and for launches share.
#include "harness/judge/excuse.h"

#include "harness/execute/log.h"

#include <sys/resource.h>

bool excuse_blames_machine(const Observation *failure) {
  static const char *const errors[] = {
      "gave CL_OUT_OF_HOST_MEMORY",   "gave CL_MEM_OBJECT_ALLOCATION_FAILURE",
      "gave CL_DEVICE_NOT_AVAILABLE", "gave CL_COMPILER_NOT_AVAILABLE",
      "clSVMAlloc gave NULL",         NULL};
  return log_mentions(failure->summary, errors);
}

const char *excuse_memory_limit(void) {
  struct rlimit space = {0}, data = {0};
  getrlimit(RLIMIT_AS, &space);
  getrlimit(RLIMIT_DATA, &data);
  return space.rlim_cur != RLIM_INFINITY || data.rlim_cur != RLIM_INFINITY
             ? "ulimit restricts the driver's memory"
             : NULL;
}

Observation excuse_apply(Observation failure, const char *excuse, Arena *arena) {
  if (excuse) {
    failure.result = OBSERVED_SKIP;
    failure.summary = arena_printf(arena, "%s (not a finding: %s)", failure.summary, excuse);
  }
  return failure;
}
