// Generates what the work-items of a group do together: barriers, exchanges, reductions and
// atomics. They exchange values through *tiles*: arrays in local or global memory, with a slot for
// each work-item. At any point, either all tiles are shared (see state.h) or none is.
#include "fuzz/generate/state.h"

static void barrier(Generator *generator) {
  emit(generator, "barrier(%s);", generator->fence);
}

void group_set_shared(Generator *generator, bool is_shared) {
  if (generator->function->is_shared != is_shared)
    barrier(generator);
  generator->function->is_shared = is_shared;
}

// `text` reaches up to the slot's number.
static void add_tile(Generator *generator, const char *text, ValueType type, const char *space) {
  emit(generator, "%slid] = %s;", text, full_expression(generator, promise_any(type)));
  place_add(generator, (Place){text, "]", .holds = promise_any(type), .space = space,
                               .is_writable = true, .is_tile = true});
}

static const char *declare_local(Generator *generator, ValueType type, const char *stem,
                                 const char *length) {
  const char *name = fresh_name(generator, stem);
  LIST_PUSH(generator->arena, generator->function->head,
            TEXT(generator, "  local %s %s%s;", type_name(generator, type), name, length));
  return name;
}

void group_declare_tiles(Generator *generator) {
  enum { USUAL_GROUP = 256 };
  bool needs_one = has(generator, FEATURE_LOCAL_MEMORY) || has(generator, FEATURE_REDUCTIONS) ||
                   has(generator, FEATURE_ASYNC_COPIES);
  for (unsigned count = needs_one ? 1U + chance(generator, 20) : 0; count; count--) {
    ValueType type = palette_type(generator);
    unsigned length = generator->group_size ? generator->group_size : USUAL_GROUP;
    // Two of these stay within the 32 KB that every device has.
    bool is_fixed = scalar_size(type.scalar) * type.width <= 32 && chance(generator, 40);
    const char *name =
        is_fixed ? declare_local(generator, type, "tile", TEXT(generator, "[%u]", length))
                 : parameter_add(generator,
                                 TEXT(generator, "local %s *", type_name(generator, type)), "tile");
    add_tile(generator, TEXT(generator, "%s[", name), type, "local ");
  }
  if (has(generator, FEATURE_GLOBAL_EXCHANGE) && generator->dimensions == 1) {
    ValueType type = palette_type(generator);
    const char *pointer = TEXT(generator, "global %s *", type_name(generator, type));
    const char *name = parameter_add(generator, pointer, "board");
    emit(generator, "%s += gid - lid;", name);
    add_tile(generator, TEXT(generator, "%s[", name), type, "global ");
    generator->fence =
        needs_one ? "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
  }
}

bool group_barrier(Generator *generator) {
  const Strings *body = &generator->function->body;
  bool would_repeat = strstr(body->items[body->count - 1], "barrier(");
  if (!generator->function->is_converged || (would_repeat && chance(generator, 90)))
    return false;
  barrier(generator);
  return true;
}

static unsigned is_tile(const Generator *generator, const Place *place, const void *space) {
  (void)generator;
  return place->is_tile && (!space || !strcmp(place->space, space));
}

static bool choose_tile(Generator *generator, const char *space, Place *tile) {
  return generator->function->is_converged && place_choose(generator, is_tile, space, tile);
}

static void take_from(Generator *generator, const Place *tile) {
  Promise holds = tile->holds;
  holds.is_uniform = generator->function->is_shared && chance(generator, 25);
  place_declare(generator, holds, place_text(generator, tile, holds.is_uniform));
}

bool group_exchange(Generator *generator) {
  Place tile;
  if (!choose_tile(generator, NULL, &tile))
    return false;
  group_set_shared(generator, false);
  emit(generator, "%slid] = %s;", tile.text, full_expression(generator, tile.holds));
  group_set_shared(generator, true);
  take_from(generator, &tile);
  return true;
}

static const char *combine(Generator *generator, ValueType type, const char *left,
                           const char *right) {
  if (chance(generator, 30))
    return TEXT(generator, "%s%s(%s, %s)", type_is_float(type) ? "f" : "",
                PICK(generator, "min", "max"), left, right);
  return TEXT(generator, "%s %s %s", left, scalar_is_signed(type.scalar) ? "^" : "+", right);
}

// A reduction or a scan over a tile. Each form begins with a barrier, and works for a group of any
// size.
bool group_reduction(Generator *generator) {
  Place tile;
  if (generator->function->trips > 16 || !choose_tile(generator, NULL, &tile))
    return false;
  const char *d = fresh_name(generator, "d"), *own = TEXT(generator, "%slid]", tile.text);
  const char *partner = TEXT(generator, "%slid + %s]", tile.text, d);
  const char *wait = TEXT(generator, "barrier(%s);", generator->fence);
  ValueType type = tile.holds.type;
  switch (below(generator, 3)) {
  case 0:
    emit(generator, "for (uint %s = 1; %s < lsize; %s *= 2) {", d, d, d);
    emit(generator, "  %s", wait);
    emit(generator, "  if (lid %% (2 * %s) == 0 && lid + %s < lsize)", d, d);
    break;
  case 1:
    emit(generator, "for (uint left = lsize; left > 1; left = (left + 1) / 2) {");
    emit(generator, "  uint %s = (left + 1) / 2;", d);
    emit(generator, "  %s", wait);
    emit(generator, "  if (lid + %s < left)", d);
    break;
  default:
    emit(generator, "for (uint %s = 1; %s < lsize; %s <<= 1) {", d, d, d);
    emit(generator, "  %s", wait);
    emit(generator, "  %s before = %slid >= %s ? lid - %s : lid];", type_name(generator, type),
         tile.text, d, d);
    emit(generator, "  %s", wait);
    emit(generator, "  if (lid >= %s)", d);
    partner = "before";
  }
  emit(generator, "    %s = %s;", own, combine(generator, type, own, partner));
  emit(generator, "}");
  barrier(generator);
  generator->function->is_shared = true;
  take_from(generator, &tile);
  return true;
}

bool group_async_copy(Generator *generator) {
  Place tile;
  if (!parameters_have_room(generator) || !choose_tile(generator, "local ", &tile))
    return false;
  const char *type = type_name(generator, tile.holds.type), *event = fresh_name(generator, "event");
  const char *in = parameter_add(generator, TEXT(generator, "global const %s *", type), "in");
  unsigned stride = below(generator, 3);
  barrier(generator);
  emit(generator, "event_t %s = async_work_group%s_copy(&%s0], %s + get_group_id(0), lsize, %s0);",
       event, stride ? "_strided" : "", tile.text, in,
       stride ? TEXT(generator, "%u, ", stride + 1) : "");
  emit(generator, "wait_group_events(1, &%s);", event);
  barrier(generator);
  generator->function->is_shared = true;
  take_from(generator, &tile);
  return true;
}

// Atomics on one cell. Their order does not matter, since they are all the same commutative
// operation and nothing uses what they return.
bool group_atomic(Generator *generator) {
  if (!parameters_have_room(generator))
    return false;
  Promise holds = promise_any(chance(generator, 50) ? TYPE_UINT : TYPE_INT);
  const char *operation = PICK(generator, "add", "sub", "min", "max", "and", "or", "xor");
  const char *value = full_expression(generator, holds);
  if (generator->function->is_converged && has(generator, FEATURE_BARRIERS) &&
      chance(generator, 60)) {
    const char *total = declare_local(generator, holds.type, "total", "");
    emit(generator, "if (lid == 0) %s = %s;", total, literal(generator, holds));
    emit(generator, "barrier(CLK_LOCAL_MEM_FENCE);");
    emit(generator, "atomic_%s(&%s, %s);", operation, total, value);
    emit(generator, "barrier(CLK_LOCAL_MEM_FENCE);");
    holds.is_uniform = true;
    place_declare(generator, holds, total);
    emit(generator, "barrier(CLK_LOCAL_MEM_FENCE);");
    return true;
  }
  const char *cells = parameter_add(
      generator, TEXT(generator, "global %s *", type_name(generator, holds.type)), "cells");
  if (chance(generator, 60)) {
    emit(generator, "atomic_%s(&%s[%s], %s);", operation, cells, index_below(generator, 8, false),
         value);
  } else if (chance(generator, 70)) {
    place_declare(generator, holds,
                  TEXT(generator, "atomic_%s(&%s[gid], %s)",
                       chance(generator, 20) ? "xchg" : operation, cells, value));
  } else {
    place_declare(
        generator, holds,
        TEXT(generator, "atomic_cmpxchg(&%s[gid], %s[gid] & ~1, %s)", cells, cells, value));
  }
  return true;
}

static bool collective(Generator *generator, const char *scope) {
  if (!generator->function->is_converged)
    return false;
  generator->constructs
      .has[*scope == 'w' ? CONSTRUCT_WORK_GROUP_FUNCTION : CONSTRUCT_SUB_GROUP_FUNCTION] = true;
  ValueType type = {palette_type(generator).scalar, 1};
  if (type_is_float(type) || scalar_size(type.scalar) < 4)
    type = TYPE_UINT;
  Promise holds = promise_any(type);
  const char *call;
  unsigned way = below(generator, 8);
  if (way == 0) {
    holds = promise_any(TYPE_INT);
    const char *vote = bare(generator, condition(generator, false, 1));
    call = TEXT(generator, "%s(%s) != 0", PICK(generator, "any", "all"), vote);
  } else if (way == 1) {
    static const char *const origins[] = {"0", "0, 0", "0, 0, 0"};
    call = TEXT(generator, "broadcast(%s, %s)", full_expression(generator, holds),
                origins[*scope == 'w' ? generator->dimensions - 1 : 0]);
  } else {
    const char *kind = way < 5 ? "reduce" : PICK(generator, "scan_inclusive", "scan_exclusive");
    const char *operation = PICK(generator, "add", "add", "min", "max");
    bool may_overflow = *operation == 'a' && scalar_is_signed(type.scalar);
    call = TEXT(generator, "%s_%s(%s)", kind, operation,
                full_expression(generator, may_overflow ? promise_small(type, 12, false) : holds));
  }
  holds.is_uniform = *scope == 'w' && way < 5;
  place_declare(generator, holds, TEXT(generator, "%s_group_%s", scope, call));
  return true;
}

bool group_sub_group_function(Generator *generator) {
  return collective(generator, "sub");
}

bool group_work_group_function(Generator *generator) {
  return collective(generator, "work");
}
