// The built-in functions that only compute: maths, integer, common, geometric and relational
// functions, conversions and shuffles. Those that touch memory or other work-items are the
// machine's.
#pragma once

#include "oracles/semantics/numeric/float_mode.h"
#include "oracles/support/base/arena.h"
#include "oracles/support/model/value.h"

enum { BUILTIN_MAX_PARAMETERS = 4, BUILTIN_MAX_INPUTS = 64, BUILTIN_MAX_OUTPUTS = 32 };

typedef struct {
  Scalar scalar;
  unsigned width;  // 1 for a scalar.
  bool is_pointer; // To such a value: a second result, as of frexp.
} BuiltinParameter;

// One overload of one function.
typedef struct BuiltinCall BuiltinCall;

// NULL if the table has no function `name` with such parameters.
const BuiltinCall *builtin_resolve(const char *name, const BuiltinParameter *parameters,
                                   size_t parameter_count, Arena *arena);

// Whether it is a relational operator by another name, as isless is.
bool builtin_compares(const BuiltinCall *call);

// Whether it converts floats to integers with saturation.
bool builtin_saturates_floats(const BuiltinCall *call);

// `inputs` are the components of each parameter that is no pointer, in order. `outputs` gets the
// components of the result, and then those to store through the pointer. Integer inputs are exact
// or unknown. Safe on several threads.
void builtin_evaluate(const BuiltinCall *call, const FloatMode *mode, const Value *inputs,
                      Value *outputs);

// The CAVEAT_ flags that one of those outputs rests on, on a device of this version of OpenCL.
unsigned builtin_caveats(const BuiltinCall *call, unsigned opencl_version, const Value *inputs,
                         size_t output);
// The same for a float that becomes an integer with saturation, as in a write to an image.
unsigned saturation_caveats(Scalar scalar, Value value, unsigned opencl_version);
