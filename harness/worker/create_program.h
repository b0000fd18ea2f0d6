// Makes a program of a source's text: OpenCL C, or a SPIR-V module with its specialization
// constants.
#pragma once

#include "harness/worker/device.h"

// On failure `status` names the call, and `*program` may still need to be released.
bool create_program(const Device *device, const char *text, cl_program *program, Status *status);
