// Asks a worker about one driver, and makes a target of each of its devices.
#pragma once

#include "harness/execute/target.h"

typedef LIST(Target) TargetList;

// `blank` has the driver, its library and its variables. The result is copies of it: one for each
// device, or one with an error. They have no id yet.
TargetList describe_driver(const Target *blank, Arena *arena);
