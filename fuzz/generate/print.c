// Generates calls of printf, of any integer type and among any control flow. A compiler turns each
// into code that fills a buffer, which its work-group passes must then keep in order.
#include "fuzz/generate/state.h"

enum { MOST_TRIPS = 16 }; // So that the text stays far within a device's buffer.

// OpenCL C, "printf format string": a vector needs a length modifier, and only it has `hl`.
static const char *integer_conversion(Generator *generator, ValueType type) {
  unsigned size = scalar_size(type.scalar);
  const char *length = size == 1        ? "hh"
                       : size == 2      ? "h"
                       : size == 8      ? "l"
                       : type.width > 1 ? "hl"
                                        : "";
  bool is_signed = scalar_is_signed(type.scalar);
  const char *field = is_signed ? PICK(generator, "", "", "+", " ", "-7", "09", ".4", "12.5")
                                : PICK(generator, "", "", "-7", "09", ".4", "12.5");
  const char *letter = is_signed ? PICK(generator, "d", "i") : PICK(generator, "u", "x", "X", "o");
  return TEXT(generator, "%%%s%s%s%s", field,
              type.width > 1 ? TEXT(generator, "v%u", type.width) : "", length, letter);
}

// Gives the conversion, and sets `value` to its argument.
static const char *choose_value(Generator *generator, const char **value) {
  ValueType type = palette_type(generator);
  if (chance(generator, 15)) {
    *value = PICK(generator, "\"a\"", "\"text\"");
    return PICK(generator, "%s", "%6s", "%-6s");
  }
  if (chance(generator, 10)) {
    *value = TEXT(generator, "'a' + (int)((%s) & 15)",
                  full_expression(generator, promise_any(TYPE_UINT)));
    return PICK(generator, "%c", "%3c");
  }
  if (type_is_float(type)) { // Eighths of small numbers, which these conversions write exactly.
    *value = TEXT(generator, "(float)(%s) * 0.125f",
                  full_expression(generator, promise_small(TYPE_INT, 8, false)));
    return PICK(generator, "%f", "%.3f", "%+10.4f", "%e", "%E", "%g");
  }
  *value = TEXT(generator, "(%s)(%s)", type_name(generator, type),
                full_expression(generator, promise_any(type)));
  return integer_conversion(generator, type);
}

bool print_values(Generator *generator) {
  if (generator->function->trips > MOST_TRIPS)
    return false;
  const char *format = "", *values = "";
  for (unsigned i = between(generator, 1, 3); i; i--) {
    const char *value, *conversion = choose_value(generator, &value);
    format = TEXT(generator, "%s[%s]", format, conversion);
    values = TEXT(generator, "%s, %s", values, value);
  }
  emit(generator, "if (gid == %u) printf(\"%s\\n\"%s);", below(generator, 2), format, values);
  return true;
}
