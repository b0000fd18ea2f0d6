// Tracks the *places* that are in scope, such as variables and buffer elements, and generates reads
// of them. It also makes every computed value reach some output, so that a wrong one shows.
#include "fuzz/generate/state.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_PARAMETERS = 14 };

void emit(Generator *generator, const char *format, ...) {
  Function *function = generator->function;
  va_list arguments;
  va_start(arguments, format);
  char *line;
  if (vasprintf(&line, format, arguments) < 0)
    abort();
  va_end(arguments);
  LIST_PUSH(generator->arena, function->body,
            TEXT(generator, "%*s%s", 2 * (int)function->indent, "", line));
  free(line);
}

const char *fresh_name(Generator *generator, const char *stem) {
  return TEXT(generator, "%s%u", stem, generator->names++);
}

Place *place_add(Generator *generator, Place place) {
  Function *function = generator->function;
  generator->constructs.has[CONSTRUCT_ARRAY_OF_3_VECTORS] |=
      place.length && place.holds.type.width == 3;
  LIST_PUSH(generator->arena, function->places, place);
  return &function->places.items[function->places.count - 1];
}

void place_declare(Generator *generator, Promise holds, const char *value) {
  const char *name = fresh_name(generator, holds.is_uniform ? "u" : "v");
  bool is_volatile = has(generator, FEATURE_QUALIFIERS) && chance(generator, 15);
  emit(generator, "%s%s %s = %s;", is_volatile ? "volatile " : "", type_name(generator, holds.type),
       name, bare(generator, value));
  place_add(generator, (Place){name, .holds = holds, .space = is_volatile ? NULL : "",
                               .is_writable = true, .is_unread = true});
}

const char *parameter_add(Generator *generator, const char *type, const char *stem) {
  const char *name = fresh_name(generator, stem);
  LIST_PUSH(generator->arena, generator->function->parameters,
            TEXT(generator, "%s%s%s", type, type[strlen(type) - 1] == '*' ? "" : " ", name));
  return name;
}

bool parameters_have_room(const Generator *generator) {
  return generator->function->is_kernel && generator->function->parameters.count < MOST_PARAMETERS;
}

bool place_can_be_written(const Generator *generator, const Place *place) {
  const Function *function = generator->function;
  return place->is_writable && !(place->is_tile && function->is_shared) &&
         (!place->holds.is_uniform || function->is_converged);
}

static Place *choose(Generator *generator, PlaceWeight *suits, const void *context) {
  Place *chosen = NULL;
  uint64_t total = 0;
  for (size_t i = 0; i < generator->function->places.count; i++) {
    Place *place = &generator->function->places.items[i];
    if (random_prefers(&generator->random, suits(generator, place, context), &total))
      chosen = place;
  }
  return chosen;
}

bool place_choose(Generator *generator, PlaceWeight *suits, const void *context, Place *chosen) {
  const Place *place = choose(generator, suits, context);
  if (place)
    *chosen = *place;
  return place;
}

static unsigned counts_within(const Generator *generator, const Place *place, const void *context) {
  (void)generator;
  const Promise *index = context; // Its bits are the array's length.
  return place->counts && place->counts <= index->bits &&
         (place->holds.is_uniform || !index->is_uniform);
}

static unsigned is_plain_integer(const Generator *generator, const Place *place,
                                 const void *context) {
  (void)generator;
  return !place->length && !place->is_tile && !type_is_float(place->holds.type) &&
         (place->holds.is_uniform || !*(const bool *)context);
}

// An integer for use in an index. It reads no array, so that indices do not nest without end.
static const char *plain_integer(Generator *generator, unsigned bits, bool is_uniform) {
  const Place *place = choose(generator, is_plain_integer, &is_uniform);
  return adapt(generator, place->text, place->holds, promise_small(TYPE_UINT, bits, is_uniform));
}

const char *index_below(Generator *generator, unsigned length, bool is_uniform) {
  const Place *counter =
      choose(generator, counts_within, &(Promise){.bits = length, .is_uniform = is_uniform});
  if (counter && chance(generator, 80))
    return counter->text;
  if (length == 1 || chance(generator, 35))
    return TEXT(generator, "%u", below(generator, length));
  if (length & (length - 1))
    return TEXT(generator, "%s %% %u", plain_integer(generator, 32, is_uniform), length);
  return bare(generator, plain_integer(generator, bit_length(length - 1), is_uniform));
}

static const char *slot(Generator *generator, bool is_uniform) {
  if (!generator->function->is_shared)
    return "lid";
  if (chance(generator, 20))
    return TEXT(generator, "%s %% lsize", plain_integer(generator, 32, is_uniform));
  if (is_uniform || chance(generator, 15))
    return PICK(generator, "0", "lsize - 1", "lsize / 2");
  return PICK(generator, "(lid + 1) % lsize", "lsize - 1 - lid", "lid / 2", "lid ? lid - 1 : 0",
              "(lid * 3 + 2) % lsize", "(lid ^ 1) % lsize");
}

const char *place_text(Generator *generator, const Place *place, bool is_uniform) {
  if (!place->length && !place->is_tile)
    return place->text;
  const char *index = place->is_tile ? slot(generator, is_uniform)
                                     : index_below(generator, place->length, is_uniform);
  bool is_operand = place->text[strlen(place->text) - 1] != '[' && strchr(index, ' ');
  return TEXT(generator, is_operand ? "%s(%s)%s" : "%s%s%s", place->text, index, place->suffix);
}

static unsigned suits_reading(const Generator *generator, const Place *place, const void *context) {
  const Promise *wanted = context, *holds = &place->holds;
  bool is_uniform = holds->is_uniform || (place->is_tile && generator->function->is_shared);
  if ((wanted->is_uniform && !is_uniform) || (wanted->is_exact && !holds->is_exact))
    return 0;
  unsigned weight = type_equal(holds->type, wanted->type)                       ? 16
                    : holds->type.scalar == wanted->type.scalar                 ? 6
                    : type_is_float(holds->type) == type_is_float(wanted->type) ? 4
                                                                                : 1;
  if (!place->length && (place->text == generator->stale[0] || place->text == generator->stale[1]))
    return 1;
  bool is_id = !place->space && !place->is_writable && !place->counts;
  return 8 * weight * (place->is_unread ? 4 : is_id ? 1 : place->is_used ? 2 : 4);
}

const char *place_read(Generator *generator, Promise wanted) {
  Place *place = choose(generator, suits_reading, &wanted);
  place->is_used = true;
  generator->stale[1] = place->text;
  // Count the place as read only if all of it is: a wrong value could hide in the rest.
  if (!place->length && type_equal(place->holds.type, wanted.type) &&
      wanted.bits >= place->holds.bits)
    place->is_unread = false;
  return adapt(generator, place_text(generator, place, wanted.is_uniform), place->holds, wanted);
}

void emit_update(Generator *generator, const char *target, ValueType type, const char *value) {
  if (type_is_float(type))
    emit(generator, "%s += %s;", target, bare(generator, value));
  else if (scalar_is_signed(type.scalar))
    emit(generator, "%s ^= %s;", target, bare(generator, value));
  else
    emit(generator, "%s = %s * %s + %s;", target, target,
         literal_of(generator, type.scalar, 2 * between(generator, 1, 15) + 1), value);
}

static void store(Generator *generator, const Place *place) {
  const char *type = type_name(generator, place->holds.type);
  const char *out = parameter_add(generator, TEXT(generator, "global %s *", type), "out");
  if (place->length)
    emit(generator, "for (int i = 0; i < %u; i++) %s[gid * %u + i] = %si%s;", place->length, out,
         place->length, place->text, place->suffix);
  else
    emit(generator, "%s[gid] = %s;", out, place->text);
}

void places_observe(Generator *generator, size_t first) {
  Function *function = generator->function;
  for (size_t i = size_max(first, 1); i < function->places.count; i++) {
    Place place = function->places.items[i], sink = function->places.items[0];
    if (!place.is_unread)
      continue;
    bool loses_much = place.holds.type.width > 1 || type_is_float(place.holds.type) ||
                      place.length || place.holds.bits > 32;
    if (loses_much && parameters_have_room(generator)) {
      store(generator, &place);
    } else if (place.holds.is_exact || !sink.holds.is_exact) {
      const char *value = place_text(generator, &place, false);
      emit_update(generator, sink.text, sink.holds.type,
                  adapt(generator, value, place.holds, sink.holds));
    }
  }
}
