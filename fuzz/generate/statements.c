// Generates blocks, declarations and assignments, and chooses each next statement from the table of
// all kinds.
#include "fuzz/generate/state.h"

enum { DEEPEST = 5 };

Scope scope_open(Generator *generator, bool is_converged) {
  Function *function = generator->function;
  Scope scope = {function->places.count, function->objects.count, function->is_converged,
                 function->is_shared};
  function->is_converged = is_converged || function->is_dead;
  function->indent++;
  return scope;
}

void scope_close(Generator *generator, Scope scope) {
  Function *function = generator->function;
  places_observe(generator, scope.places);
  group_set_shared(generator, scope.is_shared);
  function->places.count = scope.places;
  function->objects.count = scope.objects;
  function->is_converged = scope.is_converged;
  function->indent--;
}

bool statement_declare(Generator *generator) {
  Promise holds = promise_any(palette_type(generator));
  holds.is_uniform = generator->function->is_converged && has(generator, FEATURE_BARRIERS) &&
                     chance(generator, 30);
  if (type_is_float(holds.type))
    holds.is_exact = holds.is_uniform || chance(generator, 50);
  else if (chance(generator, scalar_is_signed(holds.type.scalar) ? 40 : 10))
    holds.bits = between(generator, 4, (unsigned)size_min(holds.bits, 14));
  place_declare(generator, holds,
                chance(generator, 15) ? literal(generator, holds)
                                      : full_expression(generator, holds));
  return true;
}

static unsigned suits_writing(const Generator *generator, const Place *place, const void *context) {
  (void)context;
  if (!place_can_be_written(generator, place))
    return 0;
  return place == generator->function->places.items ? 3 : 1;
}

// Components of a vector, each at most once.
static const char *part_of(Generator *generator, const char *whole, ValueType *type) {
  unsigned width = type->width, first = below(generator, width);
  if (width != 3 && chance(generator, 40)) {
    type->width /= 2;
    return TEXT(generator, "%s.%s", whole, PICK(generator, "lo", "hi", "even", "odd"));
  }
  type->width = between(generator, 1, 2);
  if (type->width == 1)
    return TEXT(generator, "%s.s%x", whole, first);
  return TEXT(generator, "%s.s%x%x", whole, first,
              (first + between(generator, 1, width - 1)) % width);
}

bool statement_assign(Generator *generator) {
  Function *function = generator->function;
  Place place;
  if (!place_choose(generator, suits_writing, NULL, &place))
    return false;
  Promise holds = place.holds;
  const char *target = place_text(generator, &place, holds.is_uniform);
  if (holds.type.width > 1 && chance(generator, 30))
    target = part_of(generator, target, &holds.type);
  generator->stale[0] = place.text;
  bool is_sink = place.text == function->places.items[0].text;
  bool is_signed = scalar_is_signed(holds.type.scalar);
  unsigned way = below(generator, 10);
  if (!promise_is_full(holds) || (way < 3 && !is_sink)) {
    emit(generator, "%s = %s;", target, full_expression(generator, holds));
  } else if (is_signed && holds.type.width == 1 && has(generator, FEATURE_PLAIN_SIGNED)) {
    emit(generator, "%s += %s;", target,
         full_expression(generator, promise_small(holds.type, 8, holds.is_uniform)));
  } else if (way < 6 && !is_signed) {
    const char *sign = !type_is_float(holds.type) ? PICK(generator, "+", "+", "-", "^")
                       : holds.is_exact           ? PICK(generator, "+", "-")
                                                  : PICK(generator, "+", "-", "*");
    emit(generator, "%s %s= %s;", target, sign, full_expression(generator, holds));
  } else {
    emit_update(generator, target, holds.type,
                expression(generator, holds, below(generator, generator->depth + 1)));
  }
  generator->stale[0] = NULL;
  // The new value has not been read, so it must still be made to reach an output.
  for (size_t i = 0; i < function->places.count; i++)
    if (function->places.items[i].text == place.text && place.space && !*place.space)
      function->places.items[i].is_unread = true;
  return true;
}

static const struct {
  Production *write;
  Feature feature;
  unsigned weight;
  bool nests;
} productions[] = {
    {statement_assign, FEATURE_ALWAYS, 20, false},
    {statement_declare, FEATURE_ALWAYS, 6, false},
    {group_barrier, FEATURE_BARRIERS, 14, false},
    {group_exchange, FEATURE_BARRIERS, 10, false},
    {group_reduction, FEATURE_REDUCTIONS, 4, false},
    {group_async_copy, FEATURE_ASYNC_COPIES, 4, false},
    {group_atomic, FEATURE_ATOMICS, 6, false},
    {group_sub_group_function, FEATURE_SUB_GROUPS, 10, false},
    {group_work_group_function, FEATURE_COLLECTIVES, 10, false},
    {control_if, FEATURE_BRANCHES, 10, true},
    {control_loop, FEATURE_LOOPS, 9, true},
    {control_ragged_loop, FEATURE_RAGGED_LOOPS, 6, true},
    {control_long_loop, FEATURE_LONG_LOOPS, 8, true},
    {control_switch, FEATURE_SWITCH, 4, true},
    {control_label, FEATURE_GOTO, 4, true},
    {control_dead_code, FEATURE_DEAD_CODE, 5, true},
    {control_break, FEATURE_BREAK, 8, false},
    {control_continue, FEATURE_CONTINUE, 8, false},
    {control_goto, FEATURE_GOTO, 8, false},
    {control_return, FEATURE_RETURN, 4, false},
    {function_call, FEATURE_CALLS, 7, false},
    {builtin_with_pointer, FEATURE_BUILTINS, 2, false},
    {memory_array, FEATURE_ARRAYS, 3, false},
    {memory_pointer, FEATURE_POINTERS, 5, false},
    {memory_vector_store, FEATURE_VECTOR_MEMORY, 6, false},
    {memory_half, FEATURE_VECTOR_MEMORY, 2, false},
    {memory_image, FEATURE_IMAGES, 8, false},
    {record_declare, FEATURE_ALWAYS, 3, false},
    {record_copy, FEATURE_ALWAYS, 5, false},
    {print_values, FEATURE_PRINTF, 5, false},
};

static void statement(Generator *generator) {
  Function *function = generator->function;
  bool may_nest = --function->budget > 0 && function->indent < DEEPEST;
  if (generator->has_extension && chance(generator, 35) && extension_call(generator))
    return;
  for (;;) {
    size_t row = 0;
    uint64_t total = 0;
    for (size_t i = 0; i < COUNT_OF(productions); i++)
      if ((may_nest || !productions[i].nests) &&
          prefers(generator, productions[i].feature, productions[i].weight, i + 7, &total))
        row = i;
    if (productions[row].write(generator))
      return;
  }
}

void statements(Generator *generator, unsigned count) {
  for (unsigned i = 0; i < count && (!i || generator->function->budget > 0); i++)
    statement(generator);
}
