// Compiles OpenCL C to a SPIR-V module, with clang and Khronos's translator, llvm-spirv.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/model/profile.h"
#include "oracles/support/model/source.h"

// Whether some llvm-spirv is installed, with a clang of its version.
bool to_module_is_possible(void);
// The module is one for a device with `profile`, and spirv-val has passed it. False if any of the
// tools fails, as they do on some valid sources.
bool to_module(const Source *source, const Profile *profile, const char *options, bool optimises,
               Arena *arena, Source *module, Error *error);
