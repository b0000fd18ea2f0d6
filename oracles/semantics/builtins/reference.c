// References for the maths functions, and the stand-ins and MPFR forms that neither library has.
#include "oracles/semantics/builtins/reference.h"

enum { PRECISION = 96 };

static int exact_degrees(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
  mpfr_const_pi(result, rounding);
  mpfr_div(result, x, result, rounding);
  return mpfr_mul_ui(result, result, 180, rounding);
}

static int exact_radians(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
  mpfr_const_pi(result, rounding);
  mpfr_mul(result, x, result, rounding);
  return mpfr_div_ui(result, result, 180, rounding);
}

static int exact_recip(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
  return mpfr_ui_div(result, 1, x, rounding);
}

// Unlike mpfr_rec_sqrt, and as IEEE 754 has it, -0 gives -infinity.
static int exact_rsqrt(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
  mpfr_sqrt(result, x, rounding);
  return mpfr_ui_div(result, 1, result, rounding);
}

static int exact_rootn(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr n, mpfr_rnd_t rounding) {
  return mpfr_rootn_si(result, x, mpfr_get_si(n, rounding), rounding);
}

// OpenCL's powr(1, NaN) is a NaN, and MPFR 4.2.0's is 1.
static int exact_powr(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding) {
  return mpfr_nan_p(y) ? mpfr_set(result, y, rounding) : mpfr_powr(result, x, y, rounding);
}

#define STAND_INS(Real, prefix, suffix)                                                            \
  static Real prefix##acospi(Real x) {                                                             \
    return acos##suffix(x) / M_PI##suffix;                                                         \
  }                                                                                                \
  static Real prefix##asinpi(Real x) {                                                             \
    return asin##suffix(x) / M_PI##suffix;                                                         \
  }                                                                                                \
  static Real prefix##atanpi(Real x) {                                                             \
    return atan##suffix(x) / M_PI##suffix;                                                         \
  }                                                                                                \
  static Real prefix##atan2pi(Real y, Real x) {                                                    \
    return atan2##suffix(y, x) / M_PI##suffix;                                                     \
  }                                                                                                \
  static Real prefix##degrees(Real x) {                                                            \
    return x * (180 / M_PI##suffix);                                                               \
  }                                                                                                \
  static Real prefix##radians(Real x) {                                                            \
    return x * (M_PI##suffix / 180);                                                               \
  }                                                                                                \
  static Real prefix##rsqrt(Real x) {                                                              \
    return 1 / sqrt##suffix(x);                                                                    \
  }                                                                                                \
  static Real prefix##powr(Real x, Real y) {                                                       \
    bool indeterminate = ((x == 0 || isinf(x)) && y == 0) || (x == 1 && isinf(y));                 \
    return x >= 0 && !isnan(y) && !indeterminate ? pow##suffix(fabs##suffix(x), y) : NAN;          \
  }                                                                                                \
  /* The reductions to an angle of at most a right one are exact. */                               \
  static Real prefix##sinpi(Real x) {                                                              \
    Real turn = remainder##suffix(x, 2);                                                           \
    if (fabs##suffix(turn) > 0.5)                                                                  \
      turn = copysign##suffix(1, turn) - turn;                                                     \
    return turn == 0 ? copysign##suffix(0, x) : sin##suffix(M_PI##suffix * turn);                  \
  }                                                                                                \
  static Real prefix##cospi(Real x) {                                                              \
    return sin##suffix(M_PI##suffix * (0.5 - fabs##suffix(remainder##suffix(x, 2))));              \
  }                                                                                                \
  static Real prefix##tanpi(Real x) {                                                              \
    return prefix##sinpi(x) / prefix##cospi(x);                                                    \
  }

STAND_INS(double, quick_, )
STAND_INS(long double, long_, l)

static double quick_recip(double x) {
  return 1 / x;
}

static double quick_divide(double x, double y) {
  return x / y;
}

static double quick_rootn(double x, double n) {
  bool odd = fmod(n, 2) != 0;
  if (n == 0 || (x < 0 && !odd))
    return NAN;
  return copysign(pow(fabs(x), 1 / n), odd ? x : 1);
}

// glibc 2.36's powl(-infinity, -2^63) is infinite, where 0 is prescribed.
static long double long_pow(long double x, long double y) {
  return isinf(x) ? pow((double)x, (double)y) : powl(x, y);
}

#define LIBM(name, arity, exact)                                                                   \
  const Reference reference_##name = {                                                             \
      .mpfr##arity = exact, .quick##arity = name, .long##arity = name##l}
#define OWN(name, arity, exact)                                                                    \
  const Reference reference_##name = {                                                             \
      .mpfr##arity = exact, .quick##arity = quick_##name, .long##arity = long_##name}

LIBM(acos, 1, mpfr_acos);
LIBM(acosh, 1, mpfr_acosh);
LIBM(asin, 1, mpfr_asin);
LIBM(asinh, 1, mpfr_asinh);
LIBM(atan, 1, mpfr_atan);
LIBM(atan2, 2, mpfr_atan2);
LIBM(atanh, 1, mpfr_atanh);
LIBM(cbrt, 1, mpfr_cbrt);
LIBM(cos, 1, mpfr_cos);
LIBM(cosh, 1, mpfr_cosh);
LIBM(erf, 1, mpfr_erf);
LIBM(erfc, 1, mpfr_erfc);
LIBM(exp, 1, mpfr_exp);
LIBM(exp10, 1, mpfr_exp10);
LIBM(exp2, 1, mpfr_exp2);
LIBM(expm1, 1, mpfr_expm1);
LIBM(hypot, 2, mpfr_hypot);
LIBM(log, 1, mpfr_log);
LIBM(log10, 1, mpfr_log10);
LIBM(log1p, 1, mpfr_log1p);
LIBM(log2, 1, mpfr_log2);
LIBM(sin, 1, mpfr_sin);
LIBM(sinh, 1, mpfr_sinh);
LIBM(sqrt, 1, mpfr_sqrt);
LIBM(tan, 1, mpfr_tan);
LIBM(tanh, 1, mpfr_tanh);
LIBM(tgamma, 1, mpfr_gamma);
OWN(acospi, 1, mpfr_acospi);
OWN(asinpi, 1, mpfr_asinpi);
OWN(atan2pi, 2, mpfr_atan2pi);
OWN(atanpi, 1, mpfr_atanpi);
OWN(cospi, 1, mpfr_cospi);
OWN(degrees, 1, exact_degrees);
OWN(powr, 2, exact_powr);
OWN(radians, 1, exact_radians);
OWN(rsqrt, 1, exact_rsqrt);
OWN(sinpi, 1, mpfr_sinpi);
OWN(tanpi, 1, mpfr_tanpi);
const Reference reference_divide = {.mpfr2 = mpfr_div, .quick2 = quick_divide};
const Reference reference_pow = {.mpfr2 = mpfr_pow, .quick2 = pow, .long2 = long_pow};
const Reference reference_recip = {.mpfr1 = exact_recip, .quick1 = quick_recip};
const Reference reference_rootn = {.mpfr2 = exact_rootn, .quick2 = quick_rootn};

long double reference_exact(const Reference *reference, double x, double y) {
  MPFR_DECL_INIT(first, 53);
  MPFR_DECL_INIT(second, 53);
  MPFR_DECL_INIT(result, PRECISION);
  mpfr_set_d(first, x, MPFR_RNDN);
  mpfr_set_d(second, y, MPFR_RNDN);
  if (reference->mpfr1)
    reference->mpfr1(result, first, MPFR_RNDN);
  else
    reference->mpfr2(result, first, second, MPFR_RNDN);
  return mpfr_get_ld(result, MPFR_RNDN);
}

long double reference_estimate(const Reference *reference, Scalar scalar, double x, double y) {
  if (scalar != SCALAR_DOUBLE)
    return reference->quick1 ? reference->quick1(x) : reference->quick2(x, y);
  if (reference->long1)
    return reference->long1(x);
  return reference->long2 ? reference->long2(x, y) : reference_exact(reference, x, y);
}

bool reference_gamma_grows(double x) {
  return reference_exact(&(Reference){.mpfr1 = mpfr_digamma}, x, 0) > 0;
}
