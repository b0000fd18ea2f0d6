// Parses and prints scalars. Parsing is stricter than strtod and strtoull: the whole word must be a
// number, and the number must fit its type.
#include "oracles/support/formats/number.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

bool number_type(const char *name, Scalar *scalar, unsigned *width) {
  static const struct {
    const char *suffix;
    unsigned lanes;
  } widths[] = {{"", 1}, {"2", 2}, {"3", 3}, {"4", 4}, {"8", 8}, {"16", 16}};
  for (Scalar each = 0; each < SCALAR_COUNT; each++) {
    size_t length = strlen(scalar_name(each));
    if (strncmp(name, scalar_name(each), length))
      continue;
    for (size_t i = 0; i < (width ? COUNT_OF(widths) : 1); i++) {
      if (strcmp(name + length, widths[i].suffix))
        continue;
      *scalar = each;
      if (width)
        *width = widths[i].lanes;
      return true;
    }
  }
  return false;
}

static bool parse_integer(Scalar scalar, const char *word, uint64_t *bits) {
  bool negative = *word == '-';
  const char *digits = word + (negative || *word == '+');
  bool hex = !strncasecmp(digits, "0x", 2);
  char *end = NULL;
  errno = 0;
  uint64_t magnitude = strtoull(digits, &end, hex ? 16 : 10), limit = scalar_mask(scalar);
  if (negative)
    limit = scalar_is_signed(scalar) ? scalar_sign_bit(scalar) : 0;
  else if (scalar_is_signed(scalar) && !hex)
    limit = scalar_sign_bit(scalar) - 1;
  *bits = (negative ? -magnitude : magnitude) & scalar_mask(scalar);
  return isdigit((unsigned char)*digits) && !*end && !errno && magnitude <= limit;
}

static bool parse_float(Scalar scalar, const char *word, uint64_t *bits) {
  if (!strncmp(word, "nan:", 4))
    return parse_integer(scalar, word + 4, bits) && scalar_is_nan(scalar, *bits);
  char *end = NULL;
  double number = scalar == SCALAR_FLOAT ? strtof(word, &end) : strtod(word, &end);
  *bits = scalar_round(scalar, number);
  if (isnan(number))
    *bits = (*bits & ~scalar_sign_bit(scalar)) | (*word == '-' ? scalar_sign_bit(scalar) : 0);
  bool overflows = isinf(scalar_to_double(scalar, *bits)) && !strcasestr(word, "inf");
  return end != word && !*end && !overflows;
}

bool number_parse(Scalar scalar, const char *word, uint64_t *bits) {
  return (scalar_is_float(scalar) ? parse_float : parse_integer)(scalar, word, bits);
}

bool number_parse_size(const char *word, size_t *size) {
  return parse_integer(SCALAR_ULONG, word, size);
}

char *number_decimal(Scalar scalar, uint64_t bits, Arena *arena) {
  if (scalar_is_signed(scalar))
    return arena_printf(arena, "%" PRId64, scalar_sign_extend(scalar, bits));
  if (!scalar_is_float(scalar))
    return arena_printf(arena, "%" PRIu64, bits);
  double number = scalar_to_double(scalar, bits);
  if (isnan(number))
    return arena_printf(arena, "%snan", bits & scalar_sign_bit(scalar) ? "-" : "");
  if (fabs(number) < 1e9 && number == floor(number))
    return arena_printf(arena, "%.0f", number);
  char text[32];
  uint64_t read_back = ~bits;
  for (int digits = 1; digits <= 17 && read_back != bits; digits++) {
    snprintf(text, sizeof text, "%.*g", digits, number);
    parse_float(scalar, text, &read_back);
  }
  return arena_string(arena, text, strlen(text));
}

char *number_hex(Scalar scalar, uint64_t bits, Arena *arena) {
  if (!scalar_is_float(scalar))
    return arena_printf(arena, "0x%" PRIx64, bits);
  double number = scalar_to_double(scalar, bits);
  return isnan(number) ? arena_printf(arena, "nan:0x%" PRIx64, bits)
                       : arena_printf(arena, "%a", number);
}

char *number_describe(Scalar scalar, Value value, Arena *arena) {
  if (value.state & VALUE_UNKNOWN)
    return arena_printf(arena, "anything");
  if (value.state & VALUE_RANGE)
    return arena_printf(arena, "%s to %s%s", number_decimal(scalar, value.low, arena),
                        number_decimal(scalar, value.high, arena),
                        value.state & VALUE_NAN ? ", or NaN" : "");
  if (value.state & VALUE_NAN || scalar_is_nan(scalar, value.low))
    return arena_printf(arena, "any NaN");
  return number_decimal(scalar, value.low, arena);
}
