// Generates kernels, and the helper functions that they call. A helper is written at its first
// call, with parameters that suit what is in scope there. A call is a statement of its own, since
// it may have side effects.
#include "fuzz/generate/state.h"

enum { DEEPEST_CALL = 2, GROUP_BITS = 16 };

// A value, the address of a place, a tile, or a record by value or by address.
typedef struct {
  Promise holds;
  const Record *record;
  const char *space; // NULL by value.
  bool is_tile;
} Formal;

struct Helper {
  const char *name;
  LIST(Formal) formals;
  Promise result;
  bool is_converged, is_shared;
  unsigned trips; // Of its first call, for which its loops were sized.
};

static bool mentions(const Strings *lines, const char *word) {
  for (size_t i = 0; i < lines->count; i++)
    if (strstr(lines->items[i], word))
      return true;
  return false;
}

// Numbers the work-items of the dimensions in use, row by row.
static const char *linear(Generator *generator, const char *id, const char *size) {
  const char *text = NULL;
  for (unsigned axis = generator->dimensions; axis--;) {
    const char *own = TEXT(generator, "%s(%u)", id, axis);
    if (strstr(id, "global") && (generator->dimensions > 1 || generator->weight_bias >> 63))
      own = TEXT(generator, "%s - get_global_offset(%u)", own, axis);
    text = text ? TEXT(generator, "(%s) * %s(%u) + %s", text, size, axis, own) : own;
  }
  return text;
}

static void add_surroundings(Generator *generator) {
  ValueType id = generator->id_type;
  place_add(generator, (Place){"gid", .holds = promise_any(id)});
  place_add(generator, (Place){"lid", .holds = promise_small(id, GROUP_BITS, false)});
  place_add(generator, (Place){"lsize", .holds = promise_small(id, GROUP_BITS, true)});
  place_add(generator,
            (Place){"(uint)get_group_id(0)", .holds = promise_small(TYPE_UINT, 32, true)});
  for (size_t i = 0; i < generator->tables.count; i++)
    place_add(generator, generator->tables.items[i]);
}

static void write_head(Generator *generator, const char *head) {
  enum { LINE_WIDTH = 96 };
  const Function *function = generator->function;
  Arena *arena = generator->arena;
  LIST_PUSH(arena, generator->file, "");
  const char *line = TEXT(generator, "%s(%s", head, function->parameters.count ? "" : "void");
  for (size_t i = 0; i < function->parameters.count; i++) {
    const char *parameter = function->parameters.items[i];
    bool wraps = i && strlen(line) + strlen(parameter) > LINE_WIDTH;
    if (wraps)
      LIST_PUSH(arena, generator->file, TEXT(generator, "%s,", line));
    line = TEXT(generator, "%s%s%s", wraps ? "    " : line, i && !wraps ? ", " : "", parameter);
  }
  LIST_PUSH(arena, generator->file, TEXT(generator, "%s) {", line));
}

static void declare_id(Generator *generator, const char *name, const char *value) {
  if (mentions(&generator->function->body, name))
    LIST_PUSH(
        generator->arena, generator->file,
        TEXT(generator, "  %s %s = %s;", type_name(generator, generator->id_type), name, value));
}

static void write_rest(Generator *generator) {
  const char *size = "get_local_size(0)";
  for (unsigned axis = 1; axis < generator->dimensions; axis++)
    size = TEXT(generator, "%s * get_local_size(%u)", size, axis);
  const Function *function = generator->function;
  Arena *arena = generator->arena;
  for (size_t i = 0; i < function->head.count; i++)
    LIST_PUSH(arena, generator->file, function->head.items[i]);
  declare_id(generator, "gid", linear(generator, "get_global_id", "get_global_size"));
  declare_id(generator, "lid", linear(generator, "get_local_id", "get_local_size"));
  declare_id(generator, "lsize", size);
  for (size_t i = 0; i < function->body.count; i++)
    LIST_PUSH(arena, generator->file, function->body.items[i]);
  LIST_PUSH(arena, generator->file, "}");
}

// Declares the sink: the variable that takes in values which nothing else reads. It is the first
// place, but is declared last, so that its value can come from the others.
static void declare_sink(Generator *generator, Promise holds) {
  Function *function = generator->function;
  function->places.items[0] = function->places.items[1];
  emit(generator, "%s acc = %s;", type_name(generator, holds.type),
       full_expression(generator, holds));
  function->places.items[0] = (Place){"acc", .holds = holds, .space = "", .is_writable = true};
}

static void begin(Generator *generator, Function *function) {
  generator->function = function;
  function->indent = 1;
  LIST_PUSH(generator->arena, function->exits,
            (Exit){JUMP_RETURN, NULL, function->is_converged, function->is_shared, false});
  place_add(generator, (Place){0});
  add_surroundings(generator);
}

static void write_body(Generator *generator) {
  Function *function = generator->function;
  while (function->budget > 0)
    statements(generator, 1);
  if (function->is_converged)
    control_tail(generator);
  places_observe(generator, 0);
}

static void add_formal(Generator *generator, const Formal *formal) {
  const char *type =
      formal->record ? formal->record->name : type_name(generator, formal->holds.type);
  const char *space = formal->space ? formal->space : "";
  const char *name =
      parameter_add(generator, formal->space ? TEXT(generator, "%s%s *", space, type) : type,
                    formal->is_tile ? "tile" : "x");
  if (formal->record)
    object_add(generator, (Object){formal->space ? TEXT(generator, "*%s", name) : name,
                                   formal->record, space, true});
  else if (formal->is_tile)
    place_add(generator, (Place){TEXT(generator, "%s[", name), "]", .holds = formal->holds,
                                 .space = space, .is_writable = true, .is_tile = true});
  else
    place_add(generator,
              (Place){formal->space ? TEXT(generator, "%s[0]", name) : name, .holds = formal->holds,
                      .space = space, .is_writable = true, .is_unread = !formal->space});
}

// With a context, only a place that suits that formal.
static unsigned can_be_passed(const Generator *generator, const Place *place, const void *context) {
  (void)generator;
  const Formal *formal = context;
  if (!place->space || !place->is_writable || place->holds.is_uniform ||
      !promise_is_full(place->holds))
    return 0;
  if (!formal)
    return place->is_tile ? 8 : has(generator, FEATURE_POINTERS);
  return place->is_tile == formal->is_tile && !strcmp(place->space, formal->space) &&
         type_equal(place->holds.type, formal->holds.type) &&
         place->holds.is_exact == formal->holds.is_exact;
}

static void choose_formals(Generator *generator, Helper *helper) {
  Arena *arena = generator->arena;
  for (unsigned i = between(generator, 1, 2); i; i--) {
    Formal value = {.holds = promise_any(palette_type(generator))};
    value.holds.is_uniform = helper->is_converged && i == 2;
    LIST_PUSH(arena, helper->formals, value);
  }
  Place place;
  if (place_choose(generator, can_be_passed, NULL, &place) && chance(generator, 75))
    LIST_PUSH(arena, helper->formals, (Formal){place.holds, NULL, place.space, place.is_tile});
  const Object *object = object_choose(generator, NULL, false);
  if (object) {
    bool by_address = object->is_writable && chance(generator, 40);
    generator->constructs.has[CONSTRUCT_RECORD_TO_HELPER] |= !by_address;
    LIST_PUSH(arena, helper->formals,
              (Formal){.record = object->record, .space = by_address ? object->space : NULL});
  }
}

static Helper *write_helper(Generator *generator) {
  Function *caller = generator->function;
  Helper *helper = ARENA_NEW(generator->arena, Helper);
  helper->name = fresh_name(generator, TEXT(generator, "k%u_f", generator->number));
  helper->result = promise_any(palette_type(generator));
  helper->result.is_exact = !type_is_float(helper->result.type) || chance(generator, 50);
  helper->is_converged = caller->is_converged && chance(generator, 80);
  helper->is_shared = caller->is_shared;
  helper->trips = caller->trips;
  choose_formals(generator, helper);

  Function function = {.is_converged = helper->is_converged,
                       .is_shared = helper->is_shared,
                       .trips = caller->trips,
                       .budget = (int)between(generator, 1, 5)};
  caller->budget -= function.budget - 1;
  generator->call_depth++;
  begin(generator, &function);
  for (size_t i = 0; i < helper->formals.count; i++)
    add_formal(generator, &helper->formals.items[i]);
  declare_sink(generator, helper->result);
  write_body(generator);
  group_set_shared(generator, helper->is_shared);
  emit(generator, "return acc;");
  const char *qualifier = "";
  if (has(generator, FEATURE_QUALIFIERS))
    qualifier = PICK(generator, "static ", "static inline ", "__attribute__((noinline)) ");
  write_head(generator, TEXT(generator, "%s%s %s", qualifier,
                             type_name(generator, helper->result.type), helper->name));
  write_rest(generator);
  generator->call_depth--;
  generator->function = caller;
  LIST_PUSH(generator->arena, generator->helpers, helper);
  return helper;
}

// NULL if nothing in scope suits.
static const char *actual(Generator *generator, const Formal *formal) {
  if (formal->record) {
    const Object *object = object_choose(generator, formal->record, formal->space);
    if (!object || !formal->space)
      return object ? object->text : NULL;
    return strcmp(object->space, formal->space) ? NULL : object_address(generator, object);
  }
  if (!formal->space)
    return full_expression(generator, formal->holds);
  Place place;
  if (!place_choose(generator, can_be_passed, formal, &place))
    return NULL;
  return place.is_tile ? TEXT(generator, "%.*s", (int)strlen(place.text) - 1, place.text)
                       : TEXT(generator, "&%s", place_text(generator, &place, false));
}

static bool call(Generator *generator, const Helper *helper) {
  const Function *caller = generator->function;
  if ((helper->is_converged && !caller->is_converged) || helper->is_shared != caller->is_shared ||
      caller->trips > 4 * helper->trips)
    return false;
  const char *text = TEXT(generator, "%s(", helper->name);
  for (size_t i = 0; i < helper->formals.count; i++) {
    const char *argument = actual(generator, &helper->formals.items[i]);
    if (!argument)
      return false;
    text = TEXT(generator, "%s%s%s", text, i ? ", " : "", argument);
  }
  place_declare(generator, helper->result, TEXT(generator, "%s)", text));
  return true;
}

bool function_call(Generator *generator) {
  size_t count = generator->helpers.count;
  if (count && chance(generator, 50))
    return call(generator, generator->helpers.items[below(generator, count)]);
  if (generator->call_depth == DEEPEST_CALL || generator->function->budget < 0)
    return false;
  // Objects of its record may be in other address spaces too, so a first try can miss.
  for (const Helper *helper = write_helper(generator); !call(generator, helper);)
    continue;
  return true;
}

static const char *kernel_attribute(Generator *generator) {
  static const unsigned sides[] = {1, 2, 3, 4, 5, 6};
  if (!has(generator, FEATURE_QUALIFIERS) || chance(generator, 70))
    return "";
  unsigned size[3] = {1, 1, 1};
  for (unsigned axis = 0; axis < generator->dimensions; axis++)
    size[axis] = RANDOM_ITEM(&generator->random, sides);
  size[0] *= generator->dimensions == 1 ? 8 : 1;
  generator->group_size = size[0] * size[1] * size[2];
  return TEXT(generator, "__attribute__((reqd_work_group_size(%u, %u, %u)))\n", size[0], size[1],
              size[2]);
}

void function_kernel(Generator *generator, unsigned least_statements, unsigned most_statements) {
  Function function = {.is_kernel = true,
                       .is_converged = true,
                       .trips = 1,
                       .budget = (int)between(generator, least_statements, most_statements)};
  const char *attribute = kernel_attribute(generator);
  begin(generator, &function);
  LIST_PUSH(generator->arena, function.parameters, "global uint *result");
  memory_declare_inputs(generator);
  record_declare_inputs(generator);
  declare_sink(generator, promise_any(TYPE_UINT));
  for (unsigned i = between(generator, 1, 3); i; i--)
    statement_declare(generator);
  if (has(generator, FEATURE_ARRAYS))
    memory_array(generator);
  record_declare(generator);
  group_declare_tiles(generator);
  write_body(generator);
  emit(generator, "result[gid] = acc;");
  write_head(generator, TEXT(generator, "%skernel void k%u", attribute, generator->number));
  write_rest(generator);
  generator->function = NULL;
}

void function_fragment(Generator *generator, const char *buffer) {
  Function function = {
      .is_converged = true, .is_dead = true, .trips = 1, .budget = (int)between(generator, 2, 6)};
  begin(generator, &function);
  declare_sink(generator, promise_any(TYPE_UINT));
  write_body(generator);
  if (buffer)
    emit(generator, "((global uchar *)%s)[gid] = acc;", buffer);
  else
    emit(generator, "volatile uint kept = acc;");
  LIST_PUSH(generator->arena, generator->file, "{");
  write_rest(generator);
  generator->function = NULL;
}
