// The infinitely precise maths functions. MPFR defines each one; a routine of libm, in a wider type
// than the kernel's, stands in for it. tests/numeric/test_references.c holds each stand-in to
// reference_margin.
#pragma once

#include "oracles/semantics/builtins/table.h"

#include <mpfr.h>

// Of each pair, the member that suits the function's arity is set. The long double pair may be
// NULL.
struct Reference {
  int (*mpfr1)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
  int (*mpfr2)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
  double (*quick1)(double), (*quick2)(double, double);                   // For half and float.
  long double (*long1)(long double), (*long2)(long double, long double); // For double.
};

extern const Reference reference_acos, reference_acosh, reference_acospi, reference_asin,
    reference_asinh, reference_asinpi, reference_atan, reference_atan2, reference_atan2pi,
    reference_atanh, reference_atanpi, reference_cbrt, reference_cos, reference_cosh,
    reference_cospi, reference_degrees, reference_divide, reference_erf, reference_erfc,
    reference_exp, reference_exp10, reference_exp2, reference_expm1, reference_hypot, reference_log,
    reference_log10, reference_log1p, reference_log2, reference_pow, reference_powr,
    reference_radians, reference_recip, reference_rootn, reference_rsqrt, reference_sin,
    reference_sinh, reference_sinpi, reference_sqrt, reference_tan, reference_tanh, reference_tanpi,
    reference_tgamma;

// By MPFR, rounded to a long double. A function of one operand ignores `y`.
long double reference_exact(const Reference *reference, double x, double y);
// By the stand-in for operands of type `scalar`.
long double reference_estimate(const Reference *reference, Scalar scalar, double x, double y);

// The relative error that an estimate may have: under a thirtieth of the scalar's ULP.
static inline double reference_margin(Scalar scalar) {
  return scalar == SCALAR_DOUBLE ? 0x1p-59 : 0x1p-44;
}

// Whether the gamma function's magnitude grows at `x`, which is not one of its poles.
bool reference_gamma_grows(double x);
