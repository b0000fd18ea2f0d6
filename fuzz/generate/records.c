// Generates structs and unions: with padding, nested, and in every address space. Their members
// become places, which other code reads and writes like any variable.
#include "fuzz/generate/state.h"

typedef struct {
  Record *record;
  const char *text; // Of the members' declarations.
  unsigned count;
} Definition;

static void add_initialiser(Generator *generator, Record *record, const char *text) {
  record->initialiser =
      record->initialiser ? TEXT(generator, "%s, %s", record->initialiser, text) : text;
}

// A member that `is_live` is read and written. Only the first of a union is initialised.
static void add_member(Generator *generator, Definition *definition, ValueType type,
                       unsigned length, bool is_live, bool is_initialised) {
  Record *record = definition->record;
  const char *name = TEXT(generator, "m%u", definition->count++);
  definition->text = TEXT(generator, "%s %s %s%s;", definition->text, type_name(generator, type),
                          name, length ? TEXT(generator, "[%u]", length) : "");
  if (is_live)
    LIST_PUSH(generator->arena, record->members,
              (Place){length ? TEXT(generator, "%s[", name) : name, "]", length, promise_any(type),
                      .space = ""});
  if (!is_initialised)
    return;
  // The rest of an array is zero.
  add_initialiser(generator, record, length ? "{$, $}" : "$");
  for (unsigned i = length ? 2 : 1; i; i--)
    LIST_PUSH(generator->arena, record->slots, type);
}

static void add_nested(Generator *generator, Definition *definition, const Record *inner) {
  Record *record = definition->record;
  const char *name = TEXT(generator, "m%u", definition->count++);
  definition->text = TEXT(generator, "%s %s %s;", definition->text, inner->name, name);
  for (size_t i = 0; i < inner->members.count; i++) {
    Place member = inner->members.items[i];
    member.text = TEXT(generator, "%s.%s", name, member.text);
    LIST_PUSH(generator->arena, record->members, member);
  }
  add_initialiser(generator, record, TEXT(generator, "{%s}", inner->initialiser));
  for (size_t i = 0; i < inner->slots.count; i++)
    LIST_PUSH(generator->arena, record->slots, inner->slots.items[i]);
}

// Mixed sizes make padding.
static ValueType member_type(Generator *generator) {
  if (chance(generator, 50))
    return palette_type(generator);
  return (ValueType){(Scalar)between(generator, SCALAR_CHAR, SCALAR_ULONG), 1};
}

static void define_struct(Generator *generator, Definition *definition) {
  for (unsigned count = between(generator, 2, 4); count; count--) {
    if (generator->records.count && chance(generator, 25)) {
      add_nested(generator, definition,
                 generator->records.items[below(generator, generator->records.count)]);
    } else {
      ValueType type = member_type(generator);
      add_member(generator, definition, type, chance(generator, 20) ? between(generator, 2, 5) : 0,
                 true, true);
    }
  }
}

// Either integers of one size that are read through each other, or one member in use beside one
// that only changes the layout.
static void define_union(Generator *generator, Definition *definition) {
  if (chance(generator, 30)) {
    add_member(generator, definition, member_type(generator), 0, true, true);
    add_member(generator, definition, member_type(generator), 3, false, false);
    return;
  }
  unsigned size = chance(generator, 60) ? 4 : 8;
  add_member(generator, definition, (ValueType){scalar_integer(size, chance(generator, 50)), 1}, 0,
             true, true);
  for (unsigned count = between(generator, 1, 2); count; count--) {
    unsigned parts = 2U << below(generator, size / 4 + 1);
    Scalar scalar = scalar_integer(size / parts, chance(generator, 50));
    bool is_vector = chance(generator, 40);
    add_member(generator, definition, (ValueType){scalar, is_vector ? parts : 1},
               is_vector ? 0 : parts, true, false);
  }
}

static void define(Generator *generator, bool is_union) {
  Record *record = ARENA_NEW(generator->arena, Record);
  Definition definition = {record, "", 0};
  record->name = fresh_name(
      generator, TEXT(generator, "K%u_%s", generator->number, is_union ? "Union" : "Struct"));
  (is_union ? define_union : define_struct)(generator, &definition);
  const char *attribute = "";
  if (!is_union && has(generator, FEATURE_QUALIFIERS))
    attribute = PICK(generator, "", "__attribute__((packed)) ", "__attribute__((aligned(32))) ");
  // A pointer to such a member would break the rules of aliasing or of alignment.
  for (size_t i = 0; i < record->members.count && (is_union || strstr(attribute, "packed")); i++)
    record->members.items[i].space = NULL;
  LIST_PUSH(generator->arena, generator->file,
            TEXT(generator, "typedef %s %s{%s } %s;", is_union ? "union" : "struct", attribute,
                 definition.text, record->name));
  LIST_PUSH(generator->arena, generator->records, record);
}

void records_define(Generator *generator) {
  if (has(generator, FEATURE_UNIONS))
    define(generator, true);
  for (unsigned i = has(generator, FEATURE_STRUCTS) ? between(generator, 1, 2) : 0; i; i--)
    define(generator, false);
}

void object_add(Generator *generator, Object object) {
  LIST_PUSH(generator->arena, generator->function->objects, object);
  const char *text = object.text;
  const char *stem =
      *text == '*' ? TEXT(generator, "%s->", text + 1) : TEXT(generator, "%s.", text);
  for (size_t i = 0; i < object.record->members.count; i++) {
    Place member = object.record->members.items[i];
    member.text = TEXT(generator, "%s%s", stem, member.text);
    member.space = member.space ? object.space : NULL;
    member.is_writable = object.is_writable;
    member.is_unread = !*object.space && chance(generator, 40);
    place_add(generator, member);
  }
}

const Object *object_choose(Generator *generator, const Record *record, bool is_written) {
  const Object *chosen = NULL;
  uint64_t total = 0;
  for (size_t i = 0; i < generator->function->objects.count; i++) {
    const Object *object = &generator->function->objects.items[i];
    if ((!record || object->record == record) && (object->is_writable || !is_written) &&
        random_prefers(&generator->random, 1, &total))
      chosen = object;
  }
  return chosen;
}

const char *object_address(Generator *generator, const Object *object) {
  return *object->text == '*' ? object->text + 1 : TEXT(generator, "&%s", object->text);
}

static const Record *choose_record(Generator *generator) {
  size_t count = generator->records.count;
  return generator->records.items[chance(generator, 60) ? count - 1 : below(generator, count)];
}

void record_declare_inputs(Generator *generator) {
  static const struct {
    const char *space, *element;
    bool is_writable;
  } ways[] = {{"", "", true},
              {"global ", "[gid]", true},
              {"global const ", "[gid]", false},
              {"constant ", "[1]", false}};
  for (unsigned i = generator->records.count ? between(generator, 1, 2) : 0; i; i--) {
    const Record *record = choose_record(generator);
    __auto_type way = RANDOM_ITEM(&generator->random, ways);
    // By value, it must fit in the kilobyte of arguments that every device takes.
    if (!*way.space && (record->members.count > 6 || i > 1))
      continue;
    generator->constructs.has[CONSTRUCT_RECORD_TO_KERNEL] |= !*way.space;
    const char *name = parameter_add(
        generator, TEXT(generator, "%s%s%s", way.space, record->name, *way.space ? " *" : ""), "s");
    object_add(generator, (Object){TEXT(generator, "%s%s", name, way.element), record, way.space,
                                   way.is_writable && (*way.space || chance(generator, 30))});
  }
}

static const char *initialiser(Generator *generator, const Record *record) {
  const char *text = "{", *rest = record->initialiser;
  for (size_t i = 0; i < record->slots.count; i++) {
    Promise holds = promise_any(record->slots.items[i]);
    int length = (int)strcspn(rest, "$");
    const char *value =
        chance(generator, 50) ? literal(generator, holds) : place_read(generator, holds);
    text = TEXT(generator, "%s%.*s%s", text, length, rest, bare(generator, value));
    rest += length + 1;
  }
  return TEXT(generator, "%s%s}", text, rest);
}

bool record_declare(Generator *generator) {
  if (!generator->records.count)
    return false;
  const Record *record = choose_record(generator);
  const Object *other = object_choose(generator, record, false);
  const char *name = fresh_name(generator, "s");
  if (other && has(generator, FEATURE_POINTERS) && chance(generator, 40)) {
    emit(generator, "%s%s *%s = %s;", other->space, record->name, name,
         object_address(generator, other));
    object_add(generator,
               (Object){TEXT(generator, "*%s", name), record, other->space, other->is_writable});
    return true;
  }
  emit(generator, "%s %s = %s;", record->name, name,
       other && chance(generator, 50) ? other->text : initialiser(generator, record));
  object_add(generator, (Object){name, record, "", true});
  return true;
}

bool record_copy(Generator *generator) {
  const Object *from = object_choose(generator, NULL, false);
  if (!from)
    return false;
  const Object *to = object_choose(generator, from->record, true);
  if (to && to != from) {
    emit(generator, "%s = %s;", to->text, from->text);
  } else if (parameters_have_room(generator)) {
    const char *out =
        parameter_add(generator, TEXT(generator, "global %s *", from->record->name), "out");
    emit(generator, "%s[gid] = %s;", out, from->text);
  } else {
    return false;
  }
  return true;
}
