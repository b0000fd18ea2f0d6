// The float operators on one scalar. Each result holds all that a correct device may give for any
// choice of operands from their ranges. Ends are rounded to nearest, as the device rounds, so exact
// operands of a correctly rounded operation give an exact result. An unknown operand gives a plain
// unknown result: the caller tracks what is uninitialised. A computed NaN is VALUE_NAN, never
// exact.
#pragma once

#include "oracles/semantics/numeric/float_mode.h"
#include "oracles/support/model/value.h"

// With `contract`, an operand that has VALUE_PRODUCT may also be anything that rounds to it: it is
// widened by one step each way. Subtraction is the sum with a negation.
Value float_add(const FloatMode *mode, Scalar scalar, Value a, Value b, bool contract);
// With `contract`, the result has VALUE_PRODUCT unless the operands are exact and nothing is lost.
Value float_multiply(const FloatMode *mode, Scalar scalar, Value a, Value b, bool contract);
// a * b + c, rounded once.
Value float_fma(const FloatMode *mode, Scalar scalar, Value a, Value b, Value c);
// a * b + c, fused or not: the hull of float_fma and of float_add, with `contract`, of the plain
// product and `c`.
Value float_multiply_add(const FloatMode *mode, Scalar scalar, Value a, Value b, Value c);
// a * b + c * d, with either product fused or neither.
Value float_two_products(const FloatMode *mode, Scalar scalar, Value a, Value b, Value c, Value d);
Value float_divide(const FloatMode *mode, Scalar scalar, Value a, Value b);
Value float_sqrt(const FloatMode *mode, Scalar scalar, Value a);
// The error that those two may have. 0 is correctly rounded.
double float_divide_ulps(const FloatMode *mode, Scalar scalar);
double float_sqrt_ulps(const FloatMode *mode, Scalar scalar);
// These keep VALUE_PRODUCT. The last only applies the mode's latitude.
Value float_negate(const FloatMode *mode, Scalar scalar, Value a);
Value float_absolute(const FloatMode *mode, Scalar scalar, Value a);
Value float_copy(const FloatMode *mode, Scalar scalar, Value a);
// Either `a` or `b`.
Value float_hull(Scalar scalar, Value a, Value b);

// A comparison is the set of orders for which it holds. These are LLVM's fcmp predicates too.
enum { ORDER_EQUAL = 1, ORDER_GREATER = 2, ORDER_LESS = 4, ORDER_UNORDERED = 8 };
// Exact 0 or 1, or unknown where the operands leave both open.
Value float_compare(const FloatMode *mode, Scalar scalar, unsigned orders, Value a, Value b);

typedef enum {
  ROUNDING_DEFAULT, // Towards zero to an integer; the device's own mode to a float.
  ROUNDING_NEAREST,
  ROUNDING_ZERO,
  ROUNDING_UP,
  ROUNDING_DOWN,
} Rounding;

// Between any two scalars except bool, as convert_ does; a cast has the default and no saturation.
// For `vload_half` and `vstore_half`, pass float_mode_for_half_storage.
Value value_convert(const FloatMode *mode, Scalar to, Scalar from, Value a, Rounding rounding,
                    bool saturate);
