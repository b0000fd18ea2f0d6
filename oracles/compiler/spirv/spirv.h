// Reads a SPIR-V module as LLVM IR, for the same lowering as clang's output. It does not use
// Khronos's translator for that, since drivers do, and the oracle must not share their faults.
#pragma once

#include "oracles/support/model/module.h"
#include "oracles/support/model/profile.h"

typedef struct {
  const char *function; // Its name in the IR.
  Signature signature;
  Parameter *parameters;
  const char *unsupported; // Or NULL.
  bool allows_contraction;
} EntryPoint;

typedef struct {
  const char *ir;
  LIST(EntryPoint) entry_points;
  const char *lacking; // What the module needs and the device does not offer, or NULL.
  // An extension or a symbol that the module names, and that the device may or may not have; or
  // NULL.
  const char *doubtful;
  const char *float_options; // The build options that allow as much as its fast-maths decorations.
} ModuleTranslation;

// `source` is a module that spirv-val has passed. The entry points live in `arena`, and the rest in
// `scratch`.
ModuleTranslation spirv_translate(const Source *source, const Profile *profile, Arena *arena,
                                  Arena *scratch);
