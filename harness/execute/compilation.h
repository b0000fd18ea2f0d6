// The oracle's reading of a source as one target would read it, and what follows when the
// target's compiler disagrees about whether the source is valid.
#pragma once

#include "harness/execute/runner.h"
#include "oracles/compiler/clang/program.h"

typedef struct {
  Program *program;    // The caller frees it.
  const char *options; // For Job.options: those given, with -cl-std if the source needs one.
} Compilation;

// Compiles with the target's profile and every build option. Where the source tests a macro that
// only the driver can define, the driver is asked. A source that is invalid by default, but valid
// in a later OpenCL C that the target has, is compiled as that. False as for program_compile.
bool compile_for_target(Runner *runner, const Source *source, const char *options, Arena *arena,
                        Compilation *compilation, Error *error);

// A bit for each way in which clang has let pass what C99 forbids.
unsigned compilation_liberties(const Compilation *compilation);

// Whether a device with every feature could build it.
bool source_suits_some_device(const Source *source, const char *options);

// Whether what runner_build() observed is the driver's fault beyond doubt. If so, `observation`
// becomes a failure of the right kind. If not, it becomes a pass where the driver agrees with the
// oracle, and otherwise a skip that says why.
bool build_is_at_fault(const Target *target, const Source *source, const Compilation *compilation,
                       Arena *arena, Observation *observation);
