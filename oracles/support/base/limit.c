// Parses the values of the --max- flags, and words the error for input that is past a limit. The
// error shows the limit as its flag would take it, such as 16M.
#include "oracles/support/base/limit.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { UNIT_ = 1, UNIT_M = 1 << 20, UNIT_G = 1 << 30 };

static const struct {
  const char *name;
  uint64_t usual, most;
} table[] = {
#define X(constant, name, usual, unit, most, help) {name, (uint64_t)(usual) * UNIT_##unit, most},
    LIMITS(X)
#undef X
};

static const char units[] = "KMG";

const char *limit_name(Limit limit) {
  return table[limit].name;
}

uint64_t limit_of(const Limits *limits, Limit limit) {
  return limits && limits->chosen[limit] ? limits->chosen[limit] : table[limit].usual;
}

bool limit_parse_size(const char *text, uint64_t most, uint64_t *size) {
  char *end = NULL;
  uint64_t number = strtoull(text, &end, 10);
  const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
  unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
  if (!isdigit((unsigned char)*text) || end[unit != NULL] || !number || number > most >> shift)
    return false;
  *size = number << shift;
  return true;
}

bool limit_choose(Limits *limits, Limit limit, const char *text, Error *error) {
  return limit_parse_size(text, table[limit].most, &limits->chosen[limit]) ||
         error_set(error,
                   "--max-%s needs a whole number from 1 to %" PRIu64
                   ", in which K, M and G are powers of 1024, not '%s'",
                   table[limit].name, table[limit].most, text);
}

void limit_explain(Error *error, const Limits *limits, Limit limit) {
  uint64_t value = limit_of(limits, limit);
  size_t power = 0;
  bool is_decimal = value % 1000000 == 0; // 10000000000 is clearer than 9765625K.
  for (; !is_decimal && power < strlen(units) && value % 1024 == 0; power++)
    value /= 1024;
  error_format(error, "%.900s (the limit is %" PRIu64 "%.*s, and --max-%s raises it)",
               error->message, value, power > 0, units + power - (power > 0), table[limit].name);
}
