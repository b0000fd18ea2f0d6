// Adds up the verdicts on each kernel's launches, and writes them for people and as JSON.
#pragma once

#include "harness/commands/check/application.h"
#include "harness/commands/check/launch.h"

typedef struct {
  LaunchProblem problem;
  size_t cases;     // The launches that had it,
  const char *path; // and the first of them.
} KernelProblem;

typedef struct {
  const CapturedKernel *captured;
  LaunchResult result;
  const char *reason, *path; // Of the first launch with that result; `path` may be "".
  const char *gap;           // The reason of the first launch that could not be checked; or NULL.
  size_t results[LAUNCH_RESULT_COUNT];
  size_t elements[SHARPNESS_COUNT];
  LIST(KernelProblem) problems;
  Strings findings;
} KernelVerdict;

KernelVerdict kernel_verdict_begin(const CapturedKernel *captured, Arena *arena);
void kernel_verdict_add(KernelVerdict *kernel, const char *path, const LaunchVerdict *launch,
                        Arena *arena);
json_t *kernel_verdict_json(const KernelVerdict *kernel, Arena *arena);
void kernel_verdict_print(const KernelVerdict *kernel, Arena *arena);
