// Loads a driver of this machine in a process of its own, and asks it about its devices.
#pragma once

#include "harness/execute/target.h"

// The JSON text of devices_describe(); NULL if the driver gave none.
const char *inquiry_ask(const Target *blank, Arena *arena, Error *error);
