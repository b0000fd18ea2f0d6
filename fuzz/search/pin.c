// Parses the text of --pin. The numbers stay text until the parameter's type is known (space.c).
#include "fuzz/search/pin.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ELEMENTS = 1 << 26 };

bool pin_is_shape(const Pin *pin) {
  static const char *const names[] = {"global", "local", "global-offset"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (strcmp(pin->name, names[i]) == 0)
      return true;
  return false;
}

static bool is_number(const char *text) {
  char *end = NULL;
  (void)strtod(text, &end);
  return end != text && !*end;
}

static bool parse_values(const char *text, Arena *arena, Pin *pin, Error *error) {
  pin->is_range = strstr(text, "..") != NULL;
  const char *separator = pin->is_range ? ".." : ",";
  Strings values = {0};
  while (text) {
    const char *end = strstr(text, separator);
    const char *value = arena_string(arena, text, end ? (size_t)(end - text) : strlen(text));
    if (!is_number(value))
      return error_set(error, "pin '%s': '%s' is not a number", pin->text, value);
    LIST_PUSH(arena, values, value);
    text = end ? end + strlen(separator) : NULL;
  }
  pin->values = values.items;
  pin->value_count = values.count;
  if (pin->is_range &&
      (values.count != 2 || !(strtod(values.items[0], NULL) <= strtod(values.items[1], NULL))))
    return error_set(error, "pin '%s': a range is LOW..HIGH", pin->text);
  return true;
}

static bool check_shape(const Pin *pin, Error *error) {
  bool valid = !pin->elements && !pin->is_range && pin->value_count <= 3;
  bool is_offset = strcmp(pin->name, "global-offset") == 0;
  for (size_t i = 0; valid && i < pin->value_count; i++) {
    char *end = NULL;
    long long size = strtoll(pin->values[i], &end, 10);
    valid = !*end && size >= !is_offset && size <= INT32_MAX;
  }
  return valid || error_set(error, "pin '%s': expected one to three sizes, as in %s=8,2", pin->text,
                            pin->name);
}

bool pin_parse(const char *text, Arena *arena, Pin *pin, Error *error) {
  size_t length = strcspn(text, "[=");
  *pin = (Pin){.text = arena_string(arena, text, strlen(text)),
               .name = arena_string(arena, text, length)};
  const char *rest = text + length;
  if (!length || !*rest)
    return error_set(error, "pin '%s': expected NAME=VALUE, NAME=LOW..HIGH or NAME[COUNT]", text);
  if (*rest == '[') {
    char *end = NULL;
    pin->elements = strtoul(rest + 1, &end, 10);
    if (!isdigit((unsigned char)rest[1]) || *end != ']' || !pin->elements ||
        pin->elements > MOST_ELEMENTS || (end[1] && end[1] != '='))
      return error_set(error, "pin '%s': expected %s[COUNT], with a count from 1 to %d", text,
                       pin->name, MOST_ELEMENTS);
    rest = end + 1;
  }
  if (*rest && !parse_values(rest + 1, arena, pin, error))
    return false;
  return !pin_is_shape(pin) || check_shape(pin, error);
}
