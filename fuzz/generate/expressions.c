// Generates expressions. The caller asks for a type, a range of values, and perhaps a uniform or an
// exact value: a Promise. Each production meets that by asking enough of its operands, or returns
// NULL if it cannot.
#include "fuzz/generate/state.h"

typedef const char *Form(Generator *generator, Promise wanted, unsigned depth);

static Promise with_bits(Promise promise, unsigned bits) {
  promise.bits = bits;
  return promise;
}

static Promise with_type(Promise promise, ValueType type) {
  return (Promise){type, type_bits(type), promise.is_uniform,
                   promise.is_exact || !type_is_float(type)};
}

static const char *binary(Generator *generator, Promise left, const char *sign, Promise right,
                          unsigned depth) {
  const char *first = expression(generator, left, depth);
  if (right.type.width > 1 && chance(generator, 20))
    right.type.width = 1;
  const char *second =
      chance(generator, 25) ? literal(generator, right) : expression(generator, right, depth);
  return retyped(generator, left.type, TEXT(generator, "(%s %s %s)", first, sign, second));
}

// Whether arithmetic may take any operands. Narrow scalars are computed as int.
static bool wraps(Promise wanted) {
  ValueType type = wanted.type;
  return promise_is_full(wanted) &&
         (!scalar_is_signed(type.scalar) || (type.width == 1 && scalar_size(type.scalar) < 4));
}

static const char *sum(Generator *generator, Promise wanted, unsigned depth) {
  if (wraps(wanted))
    return binary(generator, wanted, PICK(generator, "+", "+", "-"), wanted, depth);
  if (wanted.bits < 2)
    return NULL;
  Promise operand = with_bits(wanted, (unsigned)size_min(wanted.bits - 1, 16));
  bool subtracts = scalar_is_signed(wanted.type.scalar) && chance(generator, 40);
  return binary(generator, operand, subtracts ? "-" : "+", operand, depth);
}

// A product may be fused into a sum, even in a later statement, so it is never exact.
static const char *product(Generator *generator, Promise wanted, unsigned depth) {
  if (type_is_float(wanted.type))
    return wanted.is_exact ? NULL : binary(generator, wanted, "*", wanted, depth);
  if (wraps(wanted) && (wanted.type.scalar != SCALAR_USHORT || wanted.type.width > 1))
    return binary(generator, wanted, "*", wanted, depth);
  if (wanted.bits < 5)
    return NULL;
  unsigned left = between(generator, 2, wanted.bits - 3);
  return binary(generator, with_bits(wanted, left), "*", with_bits(wanted, wanted.bits - 1 - left),
                depth);
}

static const char *fused_product(Generator *generator, Promise wanted, unsigned depth) {
  if (!type_is_float(wanted.type))
    return NULL;
  const char *operands[3];
  for (size_t i = 0; i < COUNT_OF(operands); i++)
    operands[i] = expression(generator, wanted, i == 2 ? depth : 0);
  if (wanted.is_exact || chance(generator, 30)) {
    generator->constructs.has[CONSTRUCT_FMA] = true;
    return TEXT(generator, "fma(%s, %s, %s)", operands[0], operands[1], operands[2]);
  }
  return TEXT(generator, "(%s * %s %s %s)", operands[0], operands[1], PICK(generator, "+", "-"),
              operands[2]);
}

// Signed scalar arithmetic that may overflow. The oracle sees if it does, so the search can find
// inputs for which it does not.
static const char *unguarded(Generator *generator, Promise wanted, unsigned depth) {
  (void)depth;
  if (wanted.type.width > 1 || wraps(wanted) || !promise_is_full(wanted))
    return NULL;
  const char *left = place_read(generator, wanted);
  const char *right = place_read(generator, with_bits(wanted, 8));
  return TEXT(generator, "(%s %s %s)", left, PICK(generator, "+", "-"), right);
}

static const char *quotient(Generator *generator, Promise wanted, unsigned depth) {
  ValueType type = wanted.type;
  if (type_is_float(type) && wanted.is_exact)
    return NULL;
  const char *dividend = expression(generator, wanted, depth), *divisor;
  const char *one = literal_of(generator, type.scalar, 1);
  if (chance(generator, 50)) {
    divisor = literal_of(generator, type.scalar, between(generator, 2, 100));
  } else if (type_is_float(type)) {
    divisor = TEXT(generator, "(fabs(%s) + %s)", place_read(generator, wanted), one);
  } else {
    divisor = expression(generator, with_type(wanted, type), depth / 2);
    if (scalar_is_signed(type.scalar))
      divisor = TEXT(generator, "(%s & %s)", divisor, literal_of(generator, type.scalar, 126));
    divisor = TEXT(generator, "(%s | %s)", divisor, one);
  }
  bool is_remainder = !type_is_float(type) && chance(generator, 50);
  return retyped(generator, type,
                 TEXT(generator, "(%s %s %s)", dividend, is_remainder ? "%" : "/", divisor));
}

static const char *bitwise(Generator *generator, Promise wanted, unsigned depth) {
  return type_is_float(wanted.type)
             ? NULL
             : binary(generator, wanted, PICK(generator, "^", "^", "&", "|"), wanted, depth);
}

// OpenCL C takes a count modulo the width, and lets bits fall off a signed value.
static const char *shift(Generator *generator, Promise wanted, unsigned depth) {
  if (type_is_float(wanted.type))
    return NULL;
  const char *sign = promise_is_full(wanted) && chance(generator, 50) ? "<<" : ">>";
  if (chance(generator, 40))
    return binary(generator, wanted, sign,
                  chance(generator, 70) ? with_bits(wanted, 3) : with_type(wanted, wanted.type),
                  depth);
  const char *value = expression(generator, wanted, depth);
  return retyped(generator, wanted.type,
                 TEXT(generator, "(%s %s %u)", value, sign, 1 + below(generator, wanted.bits / 2)));
}

static const char *negation(Generator *generator, Promise wanted, unsigned depth) {
  bool is_minus = type_is_float(wanted.type) || (wraps(wanted) && chance(generator, 50));
  if (!is_minus && !wraps(wanted) && !scalar_is_signed(wanted.type.scalar))
    return NULL;
  return retyped(
      generator, wanted.type,
      TEXT(generator, "(%s%s)", is_minus ? "-" : "~", expression(generator, wanted, depth)));
}

static const char *comparison(Generator *generator, Promise operand, unsigned depth) {
  operand.is_exact = true;
  bool is_small = operand.bits <= 4 && !type_is_float(operand.type);
  const char *left = expression(generator, operand, depth), *right;
  // Compare small values with neither end of their range, or the outcome would be known.
  if (chance(generator, 60))
    right = expression(generator, operand, depth / 2);
  else if (is_small && operand.bits > 1)
    right =
        literal_of(generator, operand.type.scalar, between(generator, 1, (1U << operand.bits) - 2));
  else
    right = literal(generator, operand);
  bool tests_equality = is_small && (operand.bits <= 1 || chance(generator, 35));
  return TEXT(generator, "(%s %s %s)", left,
              tests_equality ? PICK(generator, "==", "!=") : PICK(generator, "<", ">", "<=", ">="),
              right);
}

static const char *choice(Generator *generator, Promise wanted, unsigned depth) {
  const char *test = wanted.type.width > 1 && chance(generator, 60)
                         ? comparison(generator, wanted, depth / 2)
                         : condition(generator, wanted.is_uniform, depth / 2);
  const char *left = expression(generator, wanted, depth);
  const char *right = expression(generator, wanted, depth / 2);
  return retyped(generator, wanted.type, TEXT(generator, "(%s ? %s : %s)", test, left, right));
}

// True is 1 in a scalar, and -1 in a vector.
static const char *truth(Generator *generator, Promise wanted, unsigned depth) {
  if (type_is_float(wanted.type))
    return NULL;
  if (wanted.type.width == 1)
    return adapt(generator, condition(generator, wanted.is_uniform, depth),
                 promise_small(TYPE_INT, 1, false), wanted);
  ValueType operand = {palette_type(generator).scalar, wanted.type.width};
  ValueType result = {scalar_integer(scalar_size(operand.scalar), true), operand.width};
  const char *text = comparison(generator, with_type(wanted, operand), depth);
  if (chance(generator, 30)) {
    const char *other = comparison(generator, with_type(wanted, operand), 0);
    text = TEXT(generator, "(%s %s %s)", text, PICK(generator, "&&", "||"), other);
  }
  return adapt(generator, text, promise_small(result, 1, false), wanted);
}

static const char *other_type(Generator *generator, Promise wanted, unsigned depth) {
  Promise given = with_type(wanted, palette_type(generator));
  if (has(generator, FEATURE_CONVERSIONS) && chance(generator, 50))
    given = with_type(wanted, (ValueType){given.type.scalar, wanted.type.width});
  return adapt(generator, expression(generator, given, depth), given, wanted);
}

// Between types with as many components: anything else is up to the implementation.
static const char *reinterpretation(Generator *generator, Promise wanted, unsigned depth) {
  ValueType type = wanted.type, other = {palette_type(generator).scalar, type.width};
  if (type_is_float(type))
    return NULL;
  if (scalar_size(other.scalar) != scalar_size(type.scalar) || other.scalar == type.scalar)
    other.scalar = scalar_integer(scalar_size(type.scalar), !scalar_is_signed(type.scalar));
  const char *operand = expression(generator, with_type(wanted, other), depth);
  return adapt(generator,
               TEXT(generator, "as_%s(%s)", type_name(generator, type), bare(generator, operand)),
               promise_any(type), wanted);
}

static const char *vector_of_parts(Generator *generator, Promise wanted, unsigned depth) {
  if (wanted.type.width == 1)
    return NULL;
  const char *parts = NULL;
  for (unsigned left = wanted.type.width; left;) {
    Promise part = wanted;
    do
      part.type.width = left <= 4 && chance(generator, 60) ? 1 : vector_width(generator);
    while (part.type.width > left || part.type.width == wanted.type.width);
    left -= part.type.width;
    const char *text = bare(generator, expression(generator, part, depth / 2));
    parts = parts ? TEXT(generator, "%s, %s", parts, text) : text;
  }
  return TEXT(generator, "(%s)(%s)", type_name(generator, wanted.type), parts);
}

static const char *swizzled(Generator *generator, Promise wanted, unsigned depth) {
  Promise whole = wanted;
  whole.type.width = vector_width(generator);
  return swizzle(generator, expression(generator, whole, depth), whole.type.width,
                 wanted.type.width);
}

static const struct {
  Form *form;
  Feature feature;
  unsigned weight;
} forms[] = {
    {sum, FEATURE_ALWAYS, 12},
    {product, FEATURE_ALWAYS, 6},
    {fused_product, FEATURE_ALWAYS, 4},
    {bitwise, FEATURE_ALWAYS, 5},
    {shift, FEATURE_ALWAYS, 3},
    {negation, FEATURE_ALWAYS, 2},
    {choice, FEATURE_ALWAYS, 2},
    {truth, FEATURE_ALWAYS, 1},
    {other_type, FEATURE_ALWAYS, 1},
    {other_type, FEATURE_CONVERSIONS, 8},
    {reinterpretation, FEATURE_CONVERSIONS, 2},
    {unguarded, FEATURE_PLAIN_SIGNED, 6},
    {quotient, FEATURE_DIVISION, 5},
    {vector_of_parts, FEATURE_VECTORS, 3},
    {swizzled, FEATURE_VECTORS, 2},
    {builtin_expression, FEATURE_BUILTINS, 24},
    {memory_vector_load, FEATURE_VECTOR_MEMORY, 8},
};

const char *expression(Generator *generator, Promise wanted, unsigned depth) {
  enum { TRIES = 4 };
  for (unsigned try = 0; depth && try < TRIES; try++) {
    size_t row = 0;
    uint64_t total = 0;
    for (size_t i = 0; i < COUNT_OF(forms); i++)
      row = prefers(generator, forms[i].feature, forms[i].weight, i, &total) ? i : row;
    const char *text = forms[row].form(generator, wanted, below(generator, depth));
    if (text)
      return text;
  }
  return place_read(generator, wanted);
}

const char *full_expression(Generator *generator, Promise wanted) {
  return bare(generator, expression(generator, wanted, between(generator, 0, generator->depth)));
}

const char *condition(Generator *generator, bool is_uniform, unsigned depth) {
  unsigned way = below(generator, 20);
  if (way < 3 && depth) {
    const char *left = condition(generator, is_uniform, depth - 1);
    const char *right = condition(generator, is_uniform, 0);
    return TEXT(generator, "(%s %s %s)", left, PICK(generator, "&&", "||"), right);
  }
  if (way < 7 && !is_uniform)
    return PICK(generator, "(lid == 0)", "(lid != 0)", "(lid < lsize / 2)", "(lid == lsize - 1)",
                "(lid % 2 == 1)", "(lid > 2)", "(gid % 3 == 0)");
  ValueType type = chance(generator, 50) ? palette_type(generator) : TYPE_UINT;
  // Few bits make both outcomes likely.
  Promise operand =
      promise_small(type, chance(generator, 75) ? between(generator, 1, 4) : 64, is_uniform);
  const char *test = comparison(generator, operand, depth);
  return type.width == 1 ? test
                         : TEXT(generator, "(%s%s != 0)", PICK(generator, "any", "all"), test);
}
