// Generates a kernel that is one call of a built-in function. Larger kernels keep operands within
// a function's domain, so that its result can be computed with. Here the result is only stored, so
// the operands can be anything, and a failure names its function with no reduction.
#include "fuzz/generate/state.h"

#include "oracles/semantics/builtins/table.h"

// With no rule, the specification bounds nothing. Extensions have kernels of their own.
static bool can_be_checked(const Builtin *builtin) {
  bool has_rule = builtin->integers || builtin->spans || builtin->values || builtin->vectors;
  return has_rule && !builtin->extension && !builtin->since &&
         (builtin->syntax == SYNTAX_CALL || builtin->syntax == SYNTAX_CONVERT ||
          builtin->syntax == SYNTAX_INFIX);
}

static FeatureSet features_of_scalar(Scalar scalar) {
  return scalar == SCALAR_HALF     ? feature_bit(FEATURE_HALVES)
         : scalar == SCALAR_DOUBLE ? feature_bit(FEATURE_DOUBLES)
                                   : 0;
}

static FeatureSet optional_features(const BuiltinCall *call) {
  return features_of_scalar(call->scalar) | features_of_scalar(call->result.scalar);
}

static const BuiltinCall *choose_call(Generator *generator, bool may_be_optional) {
  for (;;) {
    const Builtin *builtin = &builtin_table[below(generator, builtin_count)];
    size_t count = 0;
    const BuiltinCall *calls =
        can_be_checked(builtin) ? builtin_overloads(builtin, generator->arena, &count) : NULL;
    const BuiltinCall *call = calls ? &calls[below(generator, count)] : NULL;
    if (call && (may_be_optional || !optional_features(call)))
      return call;
  }
}

static const char *buffer(Generator *generator, BuiltinParameter parameter, const char *name) {
  return TEXT(generator, "global %s *%s",
              type_name(generator, (ValueType){parameter.scalar, parameter.width}), name);
}

void tiny_kernel(Generator *generator, bool may_be_optional) {
  static const char *const names[BUILTIN_MAX_PARAMETERS] = {"a", "b", "c", "d"};
  const BuiltinCall *call = choose_call(generator, may_be_optional);
  generator->features = feature_bit(FEATURE_BUILTINS) | optional_features(call);
  generator->builtin = (unsigned)(call->builtin - builtin_table);
  generator->scalar = call->scalar;

  const char *parameters = buffer(generator, call->result, "out"), *operands = "";
  const char *separator =
      call->builtin->infix ? TEXT(generator, " %s ", call->builtin->infix) : ", ";
  for (size_t i = 0; i < call->parameter_count; i++) {
    parameters =
        TEXT(generator, "%s, %s", parameters, buffer(generator, call->parameters[i], names[i]));
    operands = TEXT(generator, "%s%s%s%s[i]", operands, i ? separator : "",
                    call->parameters[i].is_pointer ? "&" : "", names[i]);
  }
  char name[BUILTIN_NAME_SIZE];
  builtin_spell(call, name);
  // With one local size, a driver compiles it once. This one is larger than a CPU's vectors, and
  // mostly no multiple of them, so that both the vectorised call and the plain one are made.
  LIST_PUSH(generator->arena, generator->file,
            TEXT(generator,
                 "__attribute__((reqd_work_group_size(%u, 1, 1)))\n"
                 "kernel void k%u(%s) {\n"
                 "  size_t i = get_global_id(0);\n"
                 "  out[i] = %s(%s);\n"
                 "}",
                 between(generator, 17, 32), generator->number, parameters,
                 call->builtin->infix ? "" : name, operands));
}
