// The route `spirv` puts a second compiler between the case and the driver. The driver answers only
// for what the module means.
#pragma once

#include "harness/judge/judge.h"

bool launch_is_translated(const Launch *launch);
// As judge_launch(), for one such launch.
Observation judge_translated(Runner *runner, const Workload *workload, const Launch *launch,
                             RunMode mode, Arena *arena);
