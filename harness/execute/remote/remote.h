// The kind of target that is an OpenCL driver behind a --worker: its functions for discovery.
#pragma once

#include "harness/execute/kind.h"

bool remote_list(const TargetOptions *options, TargetList *blanks, Arena *arena, Error *error);
TargetList remote_describe(const Target *blank, Arena *arena);

#define REMOTE_MALFORMED "its reply is malformed"
