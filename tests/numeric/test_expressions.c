// Random float expressions, evaluated in random legal ways, never leave the oracle's range.
// The imagined device is written from the specification with MPFR alone: it fuses or does not,
// errs by up to the allowed ULPs, and may flush subnormals.
#include "oracles/support/formats/number.h"
#include "tests/numeric/sample.h"

#include <mpfr.h>

enum { EXPRESSIONS = 6000, NODES = 9, LEAVES = 3, DEVICES = 6, WIDE = 160 };

typedef enum { ADD, SUBTRACT, MULTIPLY, FMA, MAD, DIVIDE, SQRT, FABS, FMAX, FIRST_MATHS } Opcode;

// With each, the float and double bounds of the specification's tables.
static const struct {
  const char *name;
  int (*one)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
  int (*two)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
  double single, twice;
} functions[] = {
    [DIVIDE] = {"/", NULL, mpfr_div, 2.5, 0},
    [SQRT] = {"sqrt", mpfr_sqrt, NULL, 3, 0},
    [FABS] = {"fabs", mpfr_abs, NULL, 0, 0},
    [FMAX] = {"fmax", NULL, mpfr_max, 0, 0},
    {"sin", mpfr_sin, NULL, 4, 4},
    {"cos", mpfr_cos, NULL, 4, 4},
    {"tan", mpfr_tan, NULL, 5, 5},
    {"cospi", mpfr_cospi, NULL, 4, 4},
    {"exp", mpfr_exp, NULL, 3, 3},
    {"log", mpfr_log, NULL, 3, 3},
    {"cosh", mpfr_cosh, NULL, 4, 4},
    {"asin", mpfr_asin, NULL, 4, 4},
    {"tgamma", mpfr_gamma, NULL, 16, 16},
    {"floor", mpfr_rint_floor, NULL, 0, 0},
    {"pow", NULL, mpfr_pow, 16, 16},
    {"atan2", NULL, mpfr_atan2, 6, 6},
    {"hypot", NULL, mpfr_hypot, 4, 4},
    {"fmod", NULL, mpfr_fmod, 0, 0},
};

typedef struct {
  Opcode opcode;
  size_t operands[3];
  Value value; // The oracle's.
} Node;

typedef struct {
  Scalar scalar;
  FloatMode mode;
  bool contracts;
  Random random;
  const BuiltinCall *calls[COUNT_OF(functions)];
  Node nodes[NODES];
  double results[NODES];    // The device's,
  double factors[NODES][2]; // and what it multiplied.
} Expression;

static Value predict(const Expression *expression, const Node *node) {
  const FloatMode *mode = &expression->mode;
  Scalar scalar = expression->scalar;
  Value x[3], result;
  for (size_t i = 0; i < 3; i++)
    x[i] = expression->nodes[node->operands[i]].value;
  switch (node->opcode) {
  case ADD: return float_add(mode, scalar, x[0], x[1], expression->contracts);
  case SUBTRACT:
    return float_add(mode, scalar, x[0], float_negate(mode, scalar, x[1]), expression->contracts);
  case MULTIPLY: return float_multiply(mode, scalar, x[0], x[1], expression->contracts);
  case FMA: return float_fma(mode, scalar, x[0], x[1], x[2]);
  case MAD: return float_multiply_add(mode, scalar, x[0], x[1], x[2]);
  case DIVIDE: return float_divide(mode, scalar, x[0], x[1]);
  default: builtin_evaluate(expression->calls[node->opcode], mode, x, &result); return result;
  }
}

static double maybe_flushed(Expression *expression, double number, bool is_subnormal) {
  if (!is_subnormal || expression->mode.single.subnormals || random_chance(&expression->random, 30))
    return number;
  return random_chance(&expression->random, 50) ? 0.0 : -0.0;
}

static double as_operand(Expression *expression, double number) {
  return maybe_flushed(expression, number,
                       number != 0 &&
                           fabs(number) < float_format(expression->scalar)->least_normal);
}

static double rounded(const Expression *expression, mpfr_srcptr exact, mpfr_rnd_t rounding) {
  return expression->scalar == SCALAR_FLOAT ? mpfr_get_flt(exact, rounding)
                                            : mpfr_get_d(exact, rounding);
}

// A float that is within `ulps` of `exact`, often the farthest.
static double as_result(Expression *expression, mpfr_srcptr exact, double ulps) {
  const FloatFormat *format = float_format(expression->scalar);
  double result = rounded(expression, exact, MPFR_RNDN);
  if (!mpfr_regular_p(exact))
    return result;
  long exponent = mpfr_get_exp(exact);
  if (ulps > 0 && isfinite(result)) {
    double ulp =
        fmax(ldexp(1, (int)fmax((double)exponent - format->precision, -2000)), format->least);
    double share =
        random_chance(&expression->random, 60) ? 1 : random_fraction(&expression->random);
    bool up = random_chance(&expression->random, 50);
    MPFR_DECL_INIT(moved, WIDE);
    mpfr_set_d(moved, ulp, MPFR_RNDN);
    mpfr_mul_d(moved, moved, fmax(share * ulps, 1) * (up ? 1 : -1), MPFR_RNDN);
    mpfr_add(moved, moved, exact, up ? MPFR_RNDD : MPFR_RNDU);
    result = rounded(expression, moved, up ? MPFR_RNDD : MPFR_RNDU);
  }
  return maybe_flushed(expression, result, exponent <= ilogb(format->least_normal));
}

static double fused(Expression *expression, double a, double b, double c) {
  MPFR_DECL_INIT(sum, 4400); // Exact for any three doubles.
  mpfr_set_d(sum, a, MPFR_RNDN);
  mpfr_mul_d(sum, sum, b, MPFR_RNDN);
  MPFR_DECL_INIT(summand, 53);
  mpfr_set_d(summand, c, MPFR_RNDN);
  mpfr_add(sum, sum, summand, MPFR_RNDN);
  return as_result(expression, sum, 0);
}

static double sum(Expression *expression, const Node *node, const double x[3]) {
  double signs[2] = {1, node->opcode == SUBTRACT ? -1 : 1};
  size_t side = random_below(&expression->random, 2), product = node->operands[side];
  if (!expression->contracts || product < LEAVES || expression->nodes[product].opcode != MULTIPLY ||
      random_chance(&expression->random, 30))
    return fused(expression, x[0], 1, signs[1] * x[1]);
  const double *factors = expression->factors[product];
  return fused(expression, signs[side] * factors[0], factors[1], signs[!side] * x[!side]);
}

static double apply(Expression *expression, Opcode opcode, const double x[3]) {
  MPFR_DECL_INIT(first, 53);
  MPFR_DECL_INIT(second, 53);
  MPFR_DECL_INIT(exact, WIDE);
  mpfr_set_d(first, x[0], MPFR_RNDN);
  mpfr_set_d(second, x[1], MPFR_RNDN);
  bool binary = functions[opcode].two;
  int inexact = binary ? functions[opcode].two(exact, first, second, MPFR_RNDN)
                       : functions[opcode].one(exact, first, MPFR_RNDN);
  bool is_edge = false; // Where an exact result may be prescribed.
  for (size_t i = 0; i <= binary; i++)
    is_edge |= x[i] == 0 || x[i] == 1 || !isfinite(x[i]);
  double ulps =
      expression->scalar == SCALAR_FLOAT ? functions[opcode].single : functions[opcode].twice;
  return as_result(expression, exact, is_edge && !inexact ? 0 : ulps);
}

static double execute(Expression *expression, size_t index) {
  const Node *node = &expression->nodes[index];
  double x[3];
  for (size_t i = 0; i < 3; i++)
    x[i] = as_operand(expression, expression->results[node->operands[i]]);
  memcpy(expression->factors[index], x, sizeof expression->factors[index]);
  switch (node->opcode) {
  case ADD:
  case SUBTRACT: return sum(expression, node, x);
  case MULTIPLY: return fused(expression, x[0], x[1], -0.0);
  case MAD:
    if (random_chance(&expression->random, 50))
      return fused(expression, as_operand(expression, fused(expression, x[0], x[1], -0.0)), 1,
                   x[2]);
    return fused(expression, x[0], x[1], x[2]);
  case FMA: return fused(expression, x[0], x[1], x[2]);
  default: return apply(expression, node->opcode, x);
  }
}

static void generate(Expression *expression) {
  Random *random = &expression->random;
  bool tame = random_chance(random, 50);
  expression->contracts = random_chance(random, 70);
  for (size_t i = 0; i < LEAVES; i++)
    expression->nodes[i].value = tame
                                     ? number_value(expression->scalar, 4 * random_fraction(random))
                                     : value_exact(operand_draw(expression->scalar, random));
  for (size_t i = LEAVES; i < NODES; i++) {
    Node *node = &expression->nodes[i];
    uint64_t choices = random_chance(random, 50) ? DIVIDE : COUNT_OF(functions);
    node->opcode = (Opcode)random_below(random, choices);
    for (size_t j = 0; j < 3; j++)
      node->operands[j] = random_chance(random, 40) ? i - 1 : random_below(random, i);
    node->value = predict(expression, node);
  }
}

static void run_device(Expression *expression, uint64_t seed, Arena *arena) {
  Scalar scalar = expression->scalar;
  for (size_t i = 0; i < NODES; i++) {
    const Node *node = &expression->nodes[i];
    double result = i < LEAVES ? scalar_to_double(scalar, node->value.low) : execute(expression, i);
    expression->results[i] = result;
    if (!value_allows(node->value, scalar, scalar_round(scalar, result)))
      fail_with("seed %d: operator %d of %a, %a, %a gives %a, outside %s", (int)seed, node->opcode,
                expression->results[node->operands[0]], expression->results[node->operands[1]],
                expression->results[node->operands[2]], result,
                number_describe(scalar, node->value, arena));
  }
}

static void check(Fixture *fixture, Scalar scalar, FloatMode mode) {
  Expression expression = {.scalar = scalar, .mode = mode};
  const BuiltinParameter parameters[] = {{scalar, 1, false}, {scalar, 1, false}};
  for (size_t i = SQRT; i < COUNT_OF(functions); i++)
    expression.calls[i] =
        builtin_resolve(functions[i].name, parameters, functions[i].two ? 2 : 1, &fixture->arena);
  size_t sharp = 0;
  for (uint64_t seed = 0; seed < EXPRESSIONS; seed++) {
    expression.random = (Random){seed << 32};
    generate(&expression);
    sharp += value_sharpness(expression.nodes[NODES - 1].value, scalar) != SHARPNESS_UNCHECKED;
    for (size_t device = 0; device < DEVICES; device++)
      run_device(&expression, seed, &fixture->arena);
  }
  // An oracle that knew nothing would pass the rest.
  assert_in_range(sharp, EXPRESSIONS * 3 / 4, EXPRESSIONS);
  mpfr_free_cache();
}

static void floats_stay_in_range(void **state) {
  check(*state, SCALAR_FLOAT, plain_mode());
}

static void doubles_stay_in_range(void **state) {
  check(*state, SCALAR_DOUBLE, plain_mode());
}

static void flushed_floats_stay_in_range(void **state) {
  check(*state, SCALAR_FLOAT, flushing_mode());
}

static void flushed_doubles_stay_in_range(void **state) {
  check(*state, SCALAR_DOUBLE, flushing_mode());
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(floats_stay_in_range), FIXTURE_TEST(doubles_stay_in_range),
      FIXTURE_TEST(flushed_floats_stay_in_range), FIXTURE_TEST(flushed_doubles_stay_in_range)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
