// From one kernel of an LLVM module to the register code of oracles/compiler/code/code.h.
#pragma once

#include "oracles/compiler/code/kernel.h"
#include "oracles/semantics/numeric/float_mode.h"
#include "oracles/support/model/expectation.h"

#include <llvm-c/Core.h>

// A string that holds this has unknown contents. It is as long as __TIMESTAMP__.
#define UNKNOWN_TEXT "~text-that-drivers-pick~"

// A line on which clang saw undefined behaviour that its IR no longer shows.
typedef struct {
  const char *file;
  unsigned line;
  FaultKind fault;
  const char *warning;
} FlaggedLine;

typedef struct {
  LLVMModuleRef module;
  const Profile *profile;
  unsigned c_version;
  FloatMode mode;
  const FlaggedLine *flagged;
  size_t flagged_count;
  bool has_restrict;
  bool has_unions;             // If so, any vector access may be to a union's member.
  unsigned signed_vector_bits; // The element widths of the signed vector types in use, or-ed.
  // Set if the IR is that of a SPIR-V module, whose rules then hold: see module_rules.c.
  const char *module_path;
  bool allows_contraction; // Of any product and sum.
} Unit;

enum {
  TRAIT_OPENCL_310 = 1,
  TRAIT_NO_ACQUIRE_RELEASE = 2,
  TRAIT_NO_DEVICE_SCOPE = 4,
  TRAIT_SMALL_PRINTF_BUFFER = 8,
};

typedef struct {
  const char *rejection; // An undefined symbol or recursion, with its position; or NULL.
  const char *refusal;   // The limit that the kernel passes, with its position; or NULL.
  unsigned float_bits;   // The widths of the floats that the kernel computes with, or-ed.
  // The TRAIT_ flags that the device has, and that bear on this kernel although its IR is the same.
  unsigned device_traits;
} Lowered;

// Completes `kernel`, whose signature has these `parameters`: with its code, or what it lacks.
Lowered lower_kernel(const Unit *unit, LLVMValueRef function, Parameter *parameters, Arena *arena,
                     Kernel *kernel);
