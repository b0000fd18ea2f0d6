// The kind of target that is an OpenCL driver, loaded by a worker: its functions for TargetKind.
#pragma once

#include "harness/execute/kind.h"
#include <jansson.h>

bool opencl_list(const TargetOptions *options, TargetList *blanks, Arena *arena, Error *error);
TargetList opencl_describe(const Target *blank, Arena *arena);
void opencl_launch(Runner *runner, const Workload *workload, const Launch *launches, size_t count,
                   RunMode mode, Arena *arena, Observation *observations);
KernelLimits opencl_limits(Runner *runner, const Workload *workload, const NDRange *range);

// What to load for `icd`, which is an .icd file or a library. NULL if it cannot be read.
const char *icd_library(const char *icd, Arena *arena, Error *error);
// Fills in the names and the profile, or the error, from what query_description() gave.
void opencl_read_device(const json_t *device, Target *target, Arena *arena);
