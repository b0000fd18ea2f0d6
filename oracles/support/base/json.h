// Members of a JSON object, with a default for one that is missing or of another type.
#pragma once

#include "oracles/support/base/arena.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

// Runs its body with `item` as each element of the array `key`, which is no null pointer.
#define JSON_EACH(item, object, key)                                                               \
  for (json_t *item##_all = json_object_get(object, key), *item = item##_all; item; item = NULL)   \
    for (size_t item##_index = 0; (item = json_array_get(item##_all, item##_index)); item##_index++)

static inline const char *json_text(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

static inline json_int_t json_count(const json_t *object, const char *key) {
  return json_integer_value(json_object_get(object, key));
}

static inline bool json_flag(const json_t *object, const char *key) {
  return json_is_true(json_object_get(object, key));
}

// These two outlive the object.
static inline const char *json_copy_text(const json_t *object, const char *key, Arena *arena) {
  return arena_printf(arena, "%s", json_text(object, key));
}

static inline Strings json_copy_texts(const json_t *object, const char *key, Arena *arena) {
  Strings texts = {0};
  JSON_EACH(item, object, key) {
    LIST_PUSH(arena, texts, arena_string(arena, json_string_value(item), json_string_length(item)));
  }
  return texts;
}
