// Finds the results of built-ins that the specification only recommends, or leaves unclear. The
// rules give such a result as any other; a caveat tells a report how firm it is.
#include "oracles/semantics/builtins/rules.h"
#include "oracles/semantics/builtins/table.h"
#include "oracles/support/model/expectation.h"

bool builtin_saturates_floats(const BuiltinCall *call) {
  return call->builtin->syntax == SYNTAX_CONVERT && call->builtin->saturates &&
         scalar_is_float(call->parameters[0].scalar);
}

unsigned saturation_caveats(Scalar scalar, Value value, unsigned opencl_version) {
  bool may_be_nan = value_is_exact(value)
                        ? scalar_is_nan(scalar, value.low)
                        : (value.state & (VALUE_NAN | VALUE_UNKNOWN)) == VALUE_NAN;
  return may_be_nan && opencl_version < 310 ? CAVEAT_SATURATED_NAN : 0;
}

// C99 6.3.1.4 settles this only for rounding towards zero.
static bool is_rounded_into_range(const BuiltinCall *call, Value value) {
  Scalar from = call->parameters[0].scalar, to = call->result.scalar;
  if (!scalar_is_float(from) || scalar_is_float(to) || call->rounding == ROUNDING_DEFAULT ||
      call->rounding == ROUNDING_ZERO || value.state & (VALUE_UNKNOWN | VALUE_NAN))
    return false;
  double low = scalar_to_double(from, value.low), least = (double)wide_least(to);
  double high = scalar_to_double(from, value.high), greatest = (double)wide_greatest(to);
  return (low < least && low > least - 1) || (high > greatest && high < greatest + 1);
}

// Narrower operands are promoted to int, in which their sum fits.
static bool overflows_in_mad_hi(const BuiltinCall *call, const Value *inputs, size_t output) {
  Scalar scalar = call->parameters[0].scalar;
  if (scalar != SCALAR_INT && scalar != SCALAR_LONG)
    return false;
  Wide operands[3];
  for (size_t i = 0; i < COUNT_OF(operands); i++)
    operands[i] = wide_of(scalar, inputs[i * call->width + output].low);
  Wide sum = wide_of(scalar, wide_wrap(scalar, rule_mul_hi(scalar, operands))) + operands[2];
  return sum != wide_clamp(scalar, sum);
}

unsigned builtin_caveats(const BuiltinCall *call, unsigned opencl_version, const Value *inputs,
                         size_t output) {
  const char *name = call->builtin->name;
  Scalar scalar = call->parameters[0].scalar;
  if (builtin_saturates_floats(call))
    return saturation_caveats(scalar, inputs[output], opencl_version);
  if (call->builtin->syntax == SYNTAX_CONVERT)
    return is_rounded_into_range(call, inputs[output]) ? CAVEAT_ROUNDED_INTO_RANGE : 0;
  if (call->builtin->integers == rule_mad_hi)
    return overflows_in_mad_hi(call, inputs, output) ? CAVEAT_BUILTIN_OVERFLOW : 0;
  if (call->parameter_count == 1 && output < call->parameters[0].width &&
      value_is_exact(inputs[output]) && inputs[output].low == scalar_sign_bit(scalar))
    return strstr(name, "rsqrt") ? CAVEAT_RSQRT_OF_ZERO : 0;
  return scalar == SCALAR_DOUBLE && !strcmp(name, "mad") ? CAVEAT_DOUBLE_MAD : 0;
}
