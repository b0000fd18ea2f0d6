// Chooses the types of a generated kernel, and writes their literals and the conversions between
// them.
#include "fuzz/generate/state.h"

#include <ctype.h>
#include <inttypes.h>

const char *type_name(Generator *generator, ValueType type) {
  return TEXT(generator, "%s%.0u", scalar_name(type.scalar), type.width > 1 ? type.width : 0);
}

Scalar scalar_integer(unsigned size, bool is_signed) {
  return (Scalar)(SCALAR_CHAR + 2 * __builtin_ctz(size) + !is_signed);
}

unsigned type_bits(ValueType type) {
  return 8 * scalar_size(type.scalar) - scalar_is_signed(type.scalar);
}

Promise promise_any(ValueType type) {
  return (Promise){type, type_bits(type), .is_exact = true};
}

Promise promise_small(ValueType type, unsigned bits, bool is_uniform) {
  return (Promise){type, (unsigned)size_min(bits, type_bits(type)), is_uniform, true};
}

bool promise_is_full(Promise promise) {
  return type_is_float(promise.type) || promise.bits >= type_bits(promise.type);
}

unsigned vector_width(Generator *generator) {
  static const unsigned widths[] = {2, 2, 3, 3, 4, 4, 8, 16};
  return RANDOM_ITEM(&generator->random, widths);
}

static void palette_add(Generator *generator, Scalar scalar) {
  ValueType type = {scalar, 1};
  if (has(generator, FEATURE_VECTORS) && chance(generator, 75)) {
    ValueType last = generator->palette.items[generator->palette.count - 1];
    type.width = last.width > 1 && chance(generator, 60) ? last.width : vector_width(generator);
  }
  LIST_PUSH(generator->arena, generator->palette, type);
}

void palette_choose(Generator *generator) {
  LIST_PUSH(generator->arena, generator->palette, chance(generator, 60) ? TYPE_UINT : TYPE_INT);
  palette_add(generator, scalar_integer(4, chance(generator, 50)));
  for (unsigned i = 0; i < 2 && has(generator, FEATURE_NARROW); i++)
    palette_add(generator, (Scalar)between(generator, SCALAR_CHAR, SCALAR_USHORT));
  if (has(generator, FEATURE_LONGS))
    palette_add(generator, scalar_integer(8, chance(generator, 50)));
  for (unsigned i = 0; i < 2; i++) {
    if (has(generator, FEATURE_FLOATS))
      palette_add(generator, SCALAR_FLOAT);
    if (has(generator, FEATURE_DOUBLES))
      palette_add(generator, SCALAR_DOUBLE);
    if (has(generator, FEATURE_HALVES))
      palette_add(generator, SCALAR_HALF);
  }
}

ValueType palette_type(Generator *generator) {
  return generator->palette.items[below(generator, generator->palette.count)];
}

static const char *spell_integer(Generator *generator, Scalar scalar, bool is_negative,
                                 uint64_t magnitude) {
  static const char *const suffixes[SCALAR_COUNT] = {
      [SCALAR_INT] = "", [SCALAR_UINT] = "u", [SCALAR_LONG] = "L", [SCALAR_ULONG] = "UL"};
  const char *digits = TEXT(generator, magnitude > 9999 ? "%s0x%" PRIx64 : "%s%" PRIu64,
                            is_negative ? "-" : "", magnitude);
  if (!suffixes[scalar])
    return TEXT(generator, "(%s)%s", scalar_name(scalar), digits);
  return TEXT(generator, is_negative ? "(%s%s)" : "%s%s", digits, suffixes[scalar]);
}

static const char *spell_float(Generator *generator, Scalar scalar, const char *digits) {
  const char *text = TEXT(generator, "%s%s%s", scalar == SCALAR_HALF ? "(half)" : "", digits,
                          scalar == SCALAR_DOUBLE ? "" : "f");
  return *text == '-' ? TEXT(generator, "(%s)", text) : text;
}

const char *literal_of(Generator *generator, Scalar scalar, uint64_t number) {
  return scalar_is_float(scalar)
             ? spell_float(generator, scalar, TEXT(generator, "%" PRIu64 ".0", number))
             : spell_integer(generator, scalar, false, number);
}

// C lets a compiler round a decimal literal either way, so each of these is a binary fraction.
static const char *scalar_literal(Generator *generator, Scalar scalar, unsigned bits) {
  if (scalar_is_float(scalar))
    return spell_float(generator, scalar,
                       PICK(generator, "0.0", "1.0", "-1.0", "0.5", "2.0", "3.0", "1.5", "-0.75",
                            "0.375", "7.0", "-2.5", "10.0", "0.0625", "255.0", "0x1.554p-2"));
  uint64_t most = bits ? UINT64_MAX >> (64 - bits) : 0, number = random_bits(&generator->random);
  switch (below(generator, 8)) {
  case 0: break;
  case 1: number = most; break;
  case 2: number = (UINT64_C(1) << below(generator, bits)) - (number & 1); break;
  case 3: number %= 100; break;
  default: number = 1 + number % 7;
  }
  number &= most;
  return spell_integer(generator, scalar,
                       number && scalar_is_signed(scalar) && chance(generator, 25), number);
}

const char *literal(Generator *generator, Promise wanted) {
  ValueType type = wanted.type;
  const char *text = scalar_literal(generator, type.scalar, wanted.bits);
  if (type.width == 1)
    return text;
  unsigned count = type.width <= 4 && chance(generator, 60) ? type.width : 1;
  for (unsigned i = 1; i < count; i++)
    text = TEXT(generator, "%s, %s", text, scalar_literal(generator, type.scalar, wanted.bits));
  return TEXT(generator, "(%s)(%s)", type_name(generator, type), text);
}

const char *retyped(Generator *generator, ValueType type, const char *text) {
  return type.width == 1 && scalar_size(type.scalar) < 4 && !type_is_float(type)
             ? TEXT(generator, "(%s)%s", scalar_name(type.scalar), text)
             : text;
}

const char *bare(Generator *generator, const char *text) {
  size_t length = 1;
  for (int open = *text == '('; open; length++)
    open += (text[length] == '(') - (text[length] == ')');
  return *text == '(' && !text[length] ? arena_string(generator->arena, text + 1, length - 2)
                                       : text;
}

const char *swizzle(Generator *generator, const char *text, unsigned from, unsigned to) {
  if (!isalpha((unsigned char)*text))
    text = TEXT(generator, "(%s)", bare(generator, text));
  if (from == 2 * to && chance(generator, 60))
    return TEXT(generator, "%s.%s", text, PICK(generator, "lo", "hi", "even", "odd"));
  bool has_letters = from <= 4 && to <= 4;
  char lanes[17] = "";
  for (unsigned i = 0; i < to; i++)
    lanes[i] = (has_letters ? "xyzw" : "0123456789abcdef")[below(generator, from)];
  return TEXT(generator, "%s.%s%s", text, has_letters ? "" : "s", lanes);
}

static const char *narrow(Generator *generator, const char *text, ValueType type, unsigned given,
                          unsigned wanted) {
  if (given <= wanted)
    return text;
  uint64_t most = (UINT64_C(1) << wanted) - 1;
  unsigned way = below(generator, 10);
  if (way == 0 && wanted > 4)
    text = TEXT(generator, "(%s >> %u)", text, given - wanted);
  else if (way <= 3 && wanted > 1 && has(generator, FEATURE_DIVISION))
    text = TEXT(generator, "(%s %% %s)", text,
                literal_of(generator, type.scalar, most - below(generator, size_min(most / 2, 9))));
  else
    text = TEXT(generator, "(%s & %s)", text, literal_of(generator, type.scalar, most));
  return retyped(generator, type, text);
}

static const char *convert(Generator *generator, const char *text, Promise given, ValueType to) {
  bool is_fancy = has(generator, FEATURE_CONVERSIONS) && chance(generator, 60);
  bool has_float = type_is_float(given.type) || type_is_float(to);
  bool saturates = !type_is_float(to) && is_fancy;
  // Only saturation gives a NaN, or a float out of range, a defined result. Most kernels do
  // without, or a driver that gets this wrong would fail wherever there are floats.
  if (type_is_float(given.type) && !type_is_float(to) &&
      (!saturates || generator->weight_bias >> 60 & 7)) {
    Scalar scalar = given.type.scalar;
    const char *most = scalar_size(to.scalar) == 1 ? "127.0" : "2000.0";
    const char *least = scalar_is_signed(to.scalar) ? TEXT(generator, "-%s", most) : "0.0";
    text = TEXT(generator, "fmin(fmax(%s, %s), %s)", bare(generator, text),
                bare(generator, spell_float(generator, scalar, least)),
                spell_float(generator, scalar, most));
  } else if (saturates) {
    generator->constructs.has[CONSTRUCT_SATURATED_FLOAT] |= has_float;
    generator->constructs.has[CONSTRUCT_SATURATED_LONG] |=
        !has_float && scalar_size(given.type.scalar) == 8;
  }
  const char *rounding =
      is_fancy && has_float ? PICK(generator, "_rte", "_rtz", "_rtp", "_rtn") : "";
  if (to.width == 1 && !saturates && !*rounding)
    return TEXT(generator, "(%s)%s", type_name(generator, to), text);
  return TEXT(generator, "convert_%s%s%s(%s)", type_name(generator, to), saturates ? "_sat" : "",
              rounding, bare(generator, text));
}

const char *adapt(Generator *generator, const char *text, Promise given, Promise wanted) {
  enum { MODEST_BITS = 10 };
  if (given.type.width > 1 && given.type.width != wanted.type.width) {
    text = swizzle(generator, text, given.type.width, wanted.type.width);
    given.type.width = wanted.type.width;
  }
  ValueType type = {wanted.type.scalar, given.type.width};
  if (given.type.scalar != type.scalar) {
    // Huge floats would swamp every sum that they enter.
    if (type_is_float(type) && !type_is_float(given.type) && chance(generator, 80))
      text = narrow(generator, text, given.type, given.bits, MODEST_BITS);
    text = convert(generator, text, given, type);
    bool may_wrap = scalar_is_signed(given.type.scalar) && !scalar_is_signed(type.scalar);
    if (may_wrap || type_is_float(given.type) || given.bits > type_bits(type))
      given.bits = type_bits(type);
  }
  if (!type_is_float(type))
    text = narrow(generator, text, type, given.bits, wanted.bits);
  return type.width == wanted.type.width
             ? text
             : TEXT(generator, "(%s)(%s)", type_name(generator, wanted.type),
                    bare(generator, text));
}
