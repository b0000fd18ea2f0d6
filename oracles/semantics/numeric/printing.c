// OpenCL C's conversions are C99's, so the C library makes the text. A float is printed at both
// ends of its range, and only what the two texts share is required.
#include "oracles/semantics/numeric/printing.h"

#include "oracles/support/model/printout.h"

#include <ctype.h>
#include <fenv.h>
#include <math.h>
#include <string.h>

// The formats are put together from parts that machine/printf.c has checked.
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

static char *as_pattern(char *text) {
  for (char *at = text; (at = strpbrk(at, PATTERN_DIGIT PATTERN_NUMBER)); at++)
    *at = *PATTERN_ANYTHING;
  return text;
}

const char *printing_string(const char *head, const char *text, Arena *arena) {
  return as_pattern(arena_printf(arena, arena_printf(arena, "%ss", head), text));
}

const char *printing_integer(const char *head, char letter, Value value, unsigned bits,
                             Arena *arena) {
  if (letter == 'c')
    return value_is_exact(value) && (uint8_t)value.low
               ? printing_string(head, (const char[]){(char)value.low, 0}, arena)
               : PATTERN_ANYTHING;
  if (!value_is_exact(value))
    return PATTERN_NUMBER;
  uint64_t high = value.low << (64 - bits);
  const char *format = arena_printf(arena, "%sll%c", head, letter);
  return letter == 'd' || letter == 'i'
             ? arena_printf(arena, format, (long long)high >> (64 - bits))
             : arena_printf(arena, format, (unsigned long long)high >> (64 - bits));
}

static char *print_rounded(const char *format, double number, int direction, Arena *arena) {
  int before = fegetround();
  fesetround(direction);
  char *text = arena_printf(arena, format, number);
  fesetround(before);
  return text;
}

static bool prints_exactly(const char *format, double number, Arena *arena) {
  return !strcmp(print_rounded(format, number, FE_DOWNWARD, arena),
                 print_rounded(format, number, FE_UPWARD, arena));
}

// C99 only recommends correct rounding. So a tie may go either way, and digits that do not tell the
// value from its neighbours are free. `side` is -1 for the lowest text and 1 for the highest.
static char *print_end(const char *format, double number, Scalar scalar, int side, Arena *arena) {
  bool is_double = scalar == SCALAR_DOUBLE;
  double slack = is_double ? 0x1p-52 : 0x1p-24;
  if (prints_exactly(is_double ? "%.16e" : "%.8e", number, arena))
    slack = prints_exactly(format, number, arena) ? 0 : 0x1p-52;
  double moved = slack > 0 ? number + side * fabs(number) * slack : number;
  return arena_printf(arena, format, isfinite(moved) ? moved : number);
}

// For two texts of %f or %e. Those between them have the same form if they do.
static const char *common_form(char *low, const char *high) {
  bool differs = false, is_exponent = false;
  if (strlen(low) != strlen(high))
    return PATTERN_NUMBER;
  for (char *at = low; *at; at++, high++) {
    is_exponent |= tolower(*at) == 'e';
    differs |= *at != *high;
    if (*at != *high && (is_exponent || !isdigit(*at) || !isdigit(*high)))
      return PATTERN_NUMBER;
    if (differs && !is_exponent && isdigit(*at))
      *at = *PATTERN_DIGIT;
  }
  return low;
}

// A driver may flush one to zero.
static bool is_subnormal(double number, Scalar scalar) {
  uint64_t infinity = scalar_infinity(scalar);
  return fpclassify(number) != FP_ZERO &&
         fabs(number) < scalar_to_double(scalar, infinity & -infinity);
}

const char *printing_float(const char *head, char letter, Value value, Scalar scalar,
                           Arena *arena) {
  bool is_upper = isupper(letter), is_range = value.state & VALUE_RANGE;
  double low = scalar_to_double(scalar, value.low);
  double high = is_range ? scalar_to_double(scalar, value.high) : low;
  if (value.state & VALUE_UNKNOWN ||
      (is_range && (value.state & VALUE_NAN || isinf(low) || isinf(high))))
    return PATTERN_ANYTHING;
  if (value.state & VALUE_NAN || isnan(low))
    return is_upper ? PATTERN_NUMBER "NAN" PATTERN_ANYTHING : PATTERN_NUMBER "nan" PATTERN_ANYTHING;
  if (isinf(low))
    return arena_printf(arena, PATTERN_NUMBER "%s%s" PATTERN_NUMBER, low < 0 ? "-" : "",
                        is_upper ? "INF" : "inf");
  if (tolower(letter) == 'a') // Its first digit, and so all the others, are the driver's choice.
    return is_upper ? PATTERN_NUMBER "0X" PATTERN_NUMBER "P" PATTERN_NUMBER
                    : PATTERN_NUMBER "0x" PATTERN_NUMBER "p" PATTERN_NUMBER;
  if (is_subnormal(low, scalar) || is_subnormal(high, scalar))
    return PATTERN_NUMBER;
  const char *format = arena_printf(arena, "%s%c", head, letter);
  char *lowest = print_end(format, low, scalar, -1, arena);
  const char *highest = print_end(format, high, scalar, 1, arena);
  return !strcmp(lowest, highest) ? lowest
         : tolower(letter) == 'g' ? PATTERN_NUMBER
                                  : common_form(lowest, highest);
}
