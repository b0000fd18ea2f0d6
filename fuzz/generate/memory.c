// Generates uses of buffers, arrays, constant tables, pointers and images. To avoid races, a
// work-item writes only its own part of a buffer, and a buffer that several read is never written.
#include "fuzz/generate/state.h"

static const char *literals(Generator *generator, Promise holds, unsigned count) {
  const char *text = bare(generator, literal(generator, holds));
  while (--count)
    text = TEXT(generator, "%s, %s", text, bare(generator, literal(generator, holds)));
  return text;
}

static const char *buffer(Generator *generator, const char *space, ValueType type,
                          const char *stem) {
  return parameter_add(generator, TEXT(generator, "%s%s *", space, type_name(generator, type)),
                       stem);
}

static void add_input(Generator *generator, ValueType type, bool is_array) {
  bool is_constant = is_array && has(generator, FEATURE_TABLES) && chance(generator, 50);
  const char *space = is_constant ? "constant " : "global const ";
  const char *name = buffer(generator, space, type, "in");
  Place place = {TEXT(generator, "%s[gid]", name), .holds = promise_any(type), .space = space};
  if (is_array) {
    place.holds.is_uniform = chance(generator, 60) || is_constant;
    place.text = TEXT(generator, place.holds.is_uniform ? "%s[" : "%s[gid + ", name);
    place.suffix = "]";
    place.length = 64;
  }
  place_add(generator, place);
}

static void add_output(Generator *generator, ValueType type, unsigned length) {
  const char *name = buffer(generator, "global ", type, "io");
  Place place = {TEXT(generator, "%s[gid]", name),
                 "]",
                 length,
                 promise_any(type),
                 "global ",
                 .is_writable = true};
  if (length)
    place.text = TEXT(generator, "%s[gid * %u + ", name, length);
  place.holds.is_exact = !type_is_float(type) || chance(generator, 50);
  place_add(generator, place);
}

void memory_declare_inputs(Generator *generator) {
  bool wants_arrays = has(generator, FEATURE_LONG_LOOPS) || has(generator, FEATURE_VECTOR_MEMORY);
  for (unsigned i = between(generator, 2, 3); i; i--) {
    Promise holds = promise_any(i == 3 ? palette_type(generator) : generator->palette.items[0]);
    holds.is_uniform = true;
    if (holds.type.scalar != SCALAR_HALF)
      place_add(generator, (Place){parameter_add(generator, type_name(generator, holds.type), "n"),
                                   .holds = holds});
  }
  // The palette ends with the types that the kernel's features asked for.
  add_input(generator, generator->palette.items[generator->palette.count - 1], false);
  if (generator->palette.count > 2)
    add_input(generator, palette_type(generator), false);
  for (unsigned i = wants_arrays ? 2 : chance(generator, 25); i; i--) {
    ValueType type = palette_type(generator);
    add_input(generator, (ValueType){type.scalar, wants_arrays ? 1 : type.width}, true);
  }
  if (chance(generator, 50))
    add_output(generator, palette_type(generator), 0);
  if (wants_arrays)
    add_output(generator, (ValueType){palette_type(generator).scalar, 1}, 32);
}

static void declare_tables(Generator *generator, Feature feature, const char *space) {
  for (unsigned i = has(generator, feature) ? between(generator, 1, 2) : 0; i; i--) {
    unsigned bits = chance(generator, 50) ? 6 : 64;
    Promise holds = promise_small(palette_type(generator), bits, true);
    unsigned length = between(generator, 2, holds.type.width > 1 ? 4 : 9);
    const char *name = fresh_name(generator, TEXT(generator, "k%u_table", generator->number));
    LIST_PUSH(generator->arena, generator->file,
              TEXT(generator, "%s%s %s[%u] = {%s};", space, type_name(generator, holds.type), name,
                   length, literals(generator, holds, length)));
    LIST_PUSH(generator->arena, generator->tables,
              (Place){TEXT(generator, "%s[", name), "]", length, holds, .space = space});
  }
}

// Those in global memory are const too, as a program that can change needs a build for each launch.
void memory_declare_tables(Generator *generator) {
  declare_tables(generator, FEATURE_TABLES, "constant ");
  declare_tables(generator, FEATURE_GLOBAL_TABLES, "global const ");
}

bool memory_array(Generator *generator) {
  static const unsigned lengths[] = {2, 3, 4, 4, 5, 8, 8, 16};
  Promise holds = promise_any(palette_type(generator));
  unsigned length = RANDOM_ITEM(&generator->random, lengths);
  const char *name = fresh_name(generator, "a"), *type = type_name(generator, holds.type);
  if (chance(generator, 50)) {
    unsigned given = between(generator, 1, (unsigned)size_min(length, 4));
    const char *rest = literals(generator, holds, given);
    if (given < length && chance(generator, 50))
      rest = TEXT(generator, "%s, %s", place_read(generator, holds), rest);
    emit(generator, "%s %s[%u] = {%s};", type, name, length, rest);
  } else {
    emit(generator, "%s %s[%u];", type, name, length);
    place_add(generator, (Place){"i", .holds = promise_small(TYPE_INT, 5, false), .is_unread = true,
                                 .counts = length});
    emit(generator, "for (int i = 0; i < %u; i++) %s[i] = %s;", length, name,
         full_expression(generator, holds));
    generator->function->places.count--;
  }
  place_add(generator, (Place){TEXT(generator, "%s[", name), "]", length, holds, "",
                               .is_writable = true, .is_unread = true});
  return true;
}

// With a context, only places that may stand in for that one.
static unsigned can_be_pointed_at(const Generator *generator, const Place *place,
                                  const void *context) {
  (void)generator;
  const Place *like = context;
  return place->space && !place->is_tile && !(place->is_writable && place->holds.is_uniform) &&
         promise_is_full(place->holds) &&
         (!like || (!strcmp(like->space, place->space) && like->is_writable == place->is_writable &&
                    type_equal(like->holds.type, place->holds.type) &&
                    like->holds.is_exact == place->holds.is_exact));
}

bool memory_pointer(Generator *generator) {
  Place first, second;
  if (!place_choose(generator, can_be_pointed_at, NULL, &first) ||
      !place_choose(generator, can_be_pointed_at, &first, &second))
    return false;
  const char *address = TEXT(generator, "&%s", place_text(generator, &first, false));
  if (first.length || first.text != second.text) {
    const char *test = condition(generator, false, 0);
    address =
        TEXT(generator, "%s ? %s : &%s", test, address, place_text(generator, &second, false));
  }
  const char *name = fresh_name(generator, "p");
  emit(generator, "%s%s *%s = %s;", first.space, type_name(generator, first.holds.type), name,
       address);
  first.holds.is_uniform = false;
  place_add(generator,
            (Place){TEXT(generator, "%s[0]", name), .holds = first.holds, .space = first.space,
                    .is_writable = first.is_writable, .is_unread = true});
  return true;
}

static bool holds_vector(const Place *place, unsigned width) {
  return place->space && place->length >= width && place->holds.type.width == 1 &&
         !strcmp(place->suffix, "]");
}

// The last two arguments of vloadN and vstoreN.
static const char *vector_address(Generator *generator, const Place *array, unsigned width,
                                  bool is_uniform) {
  unsigned skew = below(generator, size_min(array->length - width, 3) + 1);
  return TEXT(generator, "%s, &%s%u]",
              index_below(generator, (array->length - skew) / width, is_uniform), array->text,
              skew);
}

static unsigned suits_loading(const Generator *generator, const Place *place, const void *context) {
  (void)generator;
  const Promise *wanted = context;
  return holds_vector(place, wanted->type.width) &&
         (place->holds.is_uniform || !wanted->is_uniform) &&
         (place->holds.is_exact || !wanted->is_exact);
}

const char *memory_vector_load(Generator *generator, Promise wanted, unsigned depth) {
  (void)depth;
  Promise loaded = wanted;
  unsigned width = loaded.type.width =
      wanted.type.width > 1 ? wanted.type.width : vector_width(generator);
  Place array;
  if (!place_choose(generator, suits_loading, &loaded, &array))
    return NULL;
  const char *address = vector_address(generator, &array, width, wanted.is_uniform);
  array.holds.type.width = width;
  return adapt(generator, TEXT(generator, "vload%u(%s)", width, address), array.holds, wanted);
}

static unsigned suits_storing(const Generator *generator, const Place *place, const void *width) {
  return holds_vector(place, *(const unsigned *)width) && place_can_be_written(generator, place);
}

bool memory_vector_store(Generator *generator) {
  unsigned width = vector_width(generator);
  Place array;
  if (!place_choose(generator, suits_storing, &width, &array))
    return false;
  Promise stored = array.holds;
  stored.type.width = width;
  const char *value = full_expression(generator, stored);
  emit(generator, "vstore%u(%s, %s);", width, value,
       vector_address(generator, &array, width, false));
  return true;
}

// Every device can load and store halves, even if it cannot compute with them.
bool memory_half(Generator *generator) {
  if (!parameters_have_room(generator))
    return false;
  Promise holds = promise_any((ValueType){SCALAR_FLOAT, 1});
  if (chance(generator, 70))
    holds.type.width = vector_width(generator);
  unsigned digits = holds.type.width > 1 ? holds.type.width : 0;
  const char *halves = parameter_add(generator, "global half *", "halves");
  if (chance(generator, 40)) {
    place_declare(generator, holds, TEXT(generator, "vload_half%.0u(gid, %s)", digits, halves));
    return true;
  }
  const char *rounding = PICK(generator, "", "_rte", "_rtz", "_rtp", "_rtn");
  emit(generator, "vstore_half%.0u%s(%s, gid, %s);", digits, rounding,
       full_expression(generator, holds), halves);
  return true;
}

static const char *declare_sampler(Generator *generator) {
  if (has(generator, FEATURE_SAMPLERS) && parameters_have_room(generator))
    return parameter_add(generator, "sampler_t", "sampler");
  const char *sampler = fresh_name(generator, "sampler");
  LIST_PUSH(generator->arena, generator->function->head,
            TEXT(generator,
                 "  const sampler_t %s = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_%s | "
                 "CLK_FILTER_NEAREST;",
                 sampler, PICK(generator, "CLAMP", "CLAMP_TO_EDGE")));
  return sampler;
}

bool memory_image(Generator *generator) {
  static const struct {
    const char *suffix;
    Scalar scalar;
  } colours[] = {{"f", SCALAR_FLOAT}, {"i", SCALAR_INT}, {"ui", SCALAR_UINT}};
  if (!parameters_have_room(generator))
    return false;
  __auto_type colour = RANDOM_ITEM(&generator->random, colours);
  Promise holds = promise_any((ValueType){colour.scalar, 4});
  bool writes = chance(generator, 35);
  generator->constructs.has[writes ? CONSTRUCT_IMAGE_WRITE : CONSTRUCT_IMAGE_READ] = true;
  if (writes) {
    const char *image = parameter_add(generator, "write_only image2d_t", "image");
    const char *width = TEXT(generator, "get_image_width(%s)", image);
    emit(generator, "if (gid < %s * get_image_height(%s))", width, image);
    emit(generator, "  write_image%s(%s, (int2)(gid %% %s, gid / %s), %s);", colour.suffix, image,
         width, width, full_expression(generator, promise_small(holds.type, 7, false)));
    return true;
  }
  bool is_3d = chance(generator, 25);
  const char *image =
      parameter_add(generator, is_3d ? "read_only image3d_t" : "read_only image2d_t", "image");
  const char *sampler = declare_sampler(generator);
  const char *position =
      full_expression(generator, promise_small((ValueType){SCALAR_INT, is_3d ? 4 : 2}, 4, false));
  holds.is_exact = !type_is_float(holds.type);
  place_declare(
      generator, holds,
      TEXT(generator, "read_image%s(%s, %s, %s)", colour.suffix, image, sampler, position));
  return true;
}
