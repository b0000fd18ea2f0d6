// Applies a built-in's rule to each component, with the operands in the form that the rule takes.
#include "oracles/semantics/builtins/rules.h"

static void apply_to_integers(const Operation *operation, size_t count, Value *result) {
  Wide x[BUILTIN_MAX_PARAMETERS];
  for (size_t i = 0; i < count; i++) {
    if (!value_is_exact(operation->operands[i]))
      return;
    x[i] = wide_of(operation->call->parameters[i].scalar, operation->operands[i].low);
  }
  Wide number = operation->builtin->integers(operation->scalar, x);
  if (number != WIDE_UNDEFINED)
    *result = value_exact(wide_wrap(operation->call->result.scalar, number));
}

static bool is_signalling_nan(Scalar scalar, Value value) {
  uint64_t quiet_bit = (uint64_t)1 << (float_format(scalar)->precision - 2);
  return value_is_exact(value) && scalar_is_nan(scalar, value.low) && !(value.low & quiet_bit);
}

// Whether the function only tests, chooses or rounds its operands: there is no rough way to do so.
static bool has_no_approximation(const Builtin *builtin) {
  SpanRule *const rules[] = {rule_monotonic, rule_copysign, rule_fmin_fmax,
                             rule_min_max,   rule_clamp,    rule_step,
                             rule_sign,      rule_classify, rule_signbit};
  for (size_t i = 0; i < COUNT_OF(rules); i++)
    if (builtin->spans == rules[i])
      return builtin->exact != logb;
  return false;
}

static void apply_to_spans(const Operation *operation, size_t count, Value results[2]) {
  if (operation->mode->unbounded && !has_no_approximation(operation->builtin))
    return;
  const BuiltinCall *call = operation->call;
  Scalar scalar = operation->scalar;
  Span x[BUILTIN_MAX_PARAMETERS];
  bool signals = false, unrounded = false;
  for (size_t i = 0; i < count; i++) {
    Value operand = operation->operands[i];
    if (call->parameters[i].scalar != scalar) {
      if (!value_is_exact(operand))
        return;
      double number = scalar_to_double(call->parameters[i].scalar, operand.low);
      x[i] = (Span){number, number, false};
    } else if (!span_operand(operation->mode, scalar, operand, &x[i])) {
      return;
    } else {
      signals |= x[i].nan && is_signalling_nan(scalar, operand);
      unrounded |= operation->mode->unsafe && (operand.state & VALUE_PRODUCT);
    }
  }
  operation->builtin->spans(operation, x, results);
  if (call->result.scalar != scalar || (results[0].state & VALUE_UNKNOWN))
    return;
  // "Support for signaling NaNs is not required": fmax or pow may take one as quiet, or signal.
  if (signals)
    results[0] = float_hull(scalar, results[0], span_to_value(scalar, (Span){1, 0, true}));
  if (unrounded)
    results[0].state |= VALUE_PRODUCT;
}

void builtin_measure(const BuiltinCall *call, const FloatMode *mode, const Value *inputs,
                     Value *outputs, BuiltinBound *bounds) {
  const Builtin *builtin = call->builtin;
  FloatMode flushing;
  if (builtin->is_coarse && builtin->spans) {
    flushing = *mode;
    flushing.single.subnormals = false;
    mode = &flushing;
  }
  Operation operation = {builtin, call, mode, call->scalar, inputs, bounds};
  unsigned width = call->result.width;
  size_t result_count = call->parameters[call->parameter_count - 1].is_pointer ? 2 : 1;
  size_t operand_count = call->parameter_count + 1 - result_count;
  if (builtin->vectors) {
    for (unsigned i = 0; i < width; i++) {
      outputs[i] = value_unknown();
      operation_note_bound(&operation, i, 0, 0);
    }
    builtin->vectors(&operation, inputs, outputs);
    return;
  }
  for (unsigned component = 0; component < width; component++) {
    Value operands[BUILTIN_MAX_PARAMETERS], results[2] = {value_unknown(), value_unknown()};
    BuiltinBound noted[2] = {0};
    const Value *first = inputs;
    for (size_t i = 0; i < operand_count; first += call->parameters[i++].width)
      operands[i] = first[call->parameters[i].width == 1 ? 0 : component];
    operation.operands = operands;
    operation.bounds = bounds ? noted : NULL;
    if (builtin->integers)
      apply_to_integers(&operation, operand_count, results);
    else if (builtin->spans)
      apply_to_spans(&operation, operand_count, results);
    else if (builtin->values)
      builtin->values(&operation, operands, results);
    for (size_t i = 0; i < result_count; i++) {
      outputs[i * width + component] = results[i];
      if (bounds)
        bounds[i * width + component] = noted[i];
    }
  }
}

void builtin_evaluate(const BuiltinCall *call, const FloatMode *mode, const Value *inputs,
                      Value *outputs) {
  builtin_measure(call, mode, inputs, outputs, NULL);
}
