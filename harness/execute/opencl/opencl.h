// What the main program does for any OpenCL driver, on this machine or behind a --worker.
#pragma once

#include "harness/execute/kind.h"
#include "harness/execute/opencl/icd.h"
#include "harness/execute/opencl/inquiry.h"

#include <jansson.h>

// Adds a copy of `machine` for each driver. One that is named twice answers both requests.
void opencl_add_blanks(const Target *machine, Icds icds, const TargetOptions *options,
                       TargetList *blanks, Arena *arena);
// As TargetKind.describe, from what inquiry_ask() gave: `text`, or else NULL and `why`.
TargetList opencl_read_devices(const Target *blank, const char *text, const Error *why,
                               Arena *arena);
// Fills in the names and the profile, or the error, from what query_description() gave.
void opencl_read_device(const json_t *device, Target *target, Arena *arena);

// The same launches, with Launch.scripts set for those that need any.
const Launch *launches_with_scripts(const Target *target, const Workload *workload,
                                    const Launch *launches, size_t count, Arena *arena);
