// From source text, or a SPIR-V module, to kernels that the oracle can run.
#pragma once

#include "oracles/compiler/code/kernel.h"
#include "oracles/support/model/profile.h"

typedef struct {
  // NULL for a valid program. Otherwise the first error with its position, and there are no
  // kernels.
  const char *rejection;
  // A driver may accept the program all the same: the rejection is about a symbol that nothing
  // defines, recursion, or what the device does not offer.
  bool rejection_is_optional;
  const char *build_excuse; // Why no build of it is at fault, however it ends; or NULL.
  const char *log;          // All that clang said.
  const Kernel *kernels;
  size_t kernel_count;
  Arena arena;
} Program;

// Compiles `source` as a device with `profile` would under the build `options`. Invalid source is a
// result. NULL means that clang could not do its work, that the source passes one of its limits, or
// that `options` are not OpenCL's.
// Safe on several threads. A program does not change, and keeps no pointer to the arguments.
Program *program_compile(const Source *source, const Profile *profile, const char *options,
                         Error *error);
// Whether an error of program_compile() is the machine's and not the source's: clang could not
// start, was killed, or could not write.
bool clang_error_is_transient(const Error *error);
void program_free(Program *program);
const Kernel *program_find_kernel(const Program *program, const char *name);
