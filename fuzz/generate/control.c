// Generates branches, loops and jumps. A region of code is either converged or not. A converged one
// may hold barriers, so only uniform conditions lead into or out of it. In any other, work-items
// may go their own ways. No jump enters a region, because OpenCL C leaves irreducible control flow
// to the implementation.
#include "fuzz/generate/state.h"

enum { MOST_TRIPS = 128 };

static bool stays_converged(Generator *generator) {
  bool needs_it = has(generator, FEATURE_BARRIERS) || has(generator, FEATURE_SUB_GROUPS) ||
                  has(generator, FEATURE_COLLECTIVES);
  return generator->function->is_converged && chance(generator, needs_it ? 75 : 30);
}

static const char *test(Generator *generator, bool is_uniform) {
  return bare(generator, condition(generator, is_uniform, below(generator, generator->depth)));
}

static void block(Generator *generator, bool is_converged) {
  Scope scope = scope_open(generator, is_converged);
  statements(generator, between(generator, 1, 3));
  scope_close(generator, scope);
}

static void exit_push(Generator *generator, JumpKind kind, const char *label, bool is_converged) {
  Function *function = generator->function;
  LIST_PUSH(generator->arena, function->exits,
            (Exit){kind, label, is_converged, function->is_shared, false});
}

bool control_if(Generator *generator) {
  bool is_converged = stays_converged(generator);
  emit(generator, "if (%s) {", test(generator, is_converged));
  block(generator, is_converged);
  if (chance(generator, 12)) {
    emit(generator, "} else if (%s) {", test(generator, is_converged));
    block(generator, is_converged);
  }
  if (chance(generator, 40)) {
    emit(generator, "} else {");
    block(generator, is_converged);
  }
  emit(generator, "}");
  return true;
}

// A condition that guards dead code: false, though no compiler can tell. The search may make the
// last two true, and the oracle then judges that case like any other.
static const char *never(Generator *generator) {
  switch (below(generator, 4)) {
  case 0: return PICK(generator, "get_num_groups(0) > 0x1000000", "get_work_dim() > 3");
  case 1: return PICK(generator, "gid == 0x7fffffff", "get_global_id(0) < get_global_offset(0)");
  default:
    return TEXT(generator, "%s == 0x5bd1e995u",
                place_read(generator, promise_small(TYPE_UINT, 32, chance(generator, 60))));
  }
}

bool control_dead_code(Generator *generator) {
  Function *function = generator->function;
  bool was_dead = function->is_dead;
  emit(generator, "if (%s) {", never(generator));
  function->is_dead = true;
  Scope scope = scope_open(generator, true);
  if (has(generator, FEATURE_BARRIERS) && chance(generator, 60))
    group_barrier(generator);
  statements(generator, below(generator, 3));
  scope_close(generator, scope);
  function->is_dead = was_dead;
  emit(generator, "}");
  return true;
}

static void emit_jump(Generator *generator, size_t index) {
  Function *function = generator->function;
  Exit exit = function->exits.items[index];
  function->exits.items[index].is_used = true;
  const char *sink = function->places.items[0].text;
  if (exit.kind == JUMP_RETURN && function->is_kernel) {
    if (chance(generator, 80))
      emit(generator, "result[gid] = %s;", sink);
    emit(generator, "return;");
    return;
  }
  bool was_shared = function->is_shared;
  group_set_shared(generator, exit.is_shared);
  function->is_shared = was_shared;
  if (exit.kind == JUMP_RETURN)
    emit(generator, "return %s;", sink);
  else if (exit.kind == JUMP_GOTO)
    emit(generator, "goto %s;", exit.label);
  else
    emit(generator, exit.kind == JUMP_BREAK ? "break;" : "continue;");
}

static bool jump_to(Generator *generator, size_t index) {
  Function *function = generator->function;
  bool is_converged = function->exits.items[index].is_converged;
  if (is_converged && !function->is_converged)
    return false;
  emit(generator, "if (%s) {", test(generator, is_converged));
  Scope scope = scope_open(generator, is_converged);
  if (chance(generator, 35))
    statements(generator, 1);
  places_observe(generator, scope.places);
  emit_jump(generator, index);
  function->places.count = scope.places;
  function->is_shared = scope.is_shared;
  scope_close(generator, scope);
  emit(generator, "}");
  return true;
}

static bool jump(Generator *generator, JumpKind kind) {
  const Function *function = generator->function;
  for (size_t i = function->exits.count; i-- && function->budget >= 0;)
    if (function->exits.items[i].kind == kind && (kind != JUMP_GOTO || chance(generator, 75)))
      return jump_to(generator, i);
  return false;
}

bool control_break(Generator *generator) {
  return jump(generator, JUMP_BREAK);
}

bool control_continue(Generator *generator) {
  return jump(generator, JUMP_CONTINUE);
}

bool control_goto(Generator *generator) {
  return jump(generator, JUMP_GOTO);
}

bool control_return(Generator *generator) {
  return jump(generator, JUMP_RETURN);
}

void control_tail(Generator *generator) {
  Function *function = generator->function;
  size_t last = function->exits.count - 1;
  Exit *exit = &function->exits.items[last];
  if (!has(generator, exit->kind == JUMP_RETURN ? FEATURE_RETURN : FEATURE_CONTINUE) ||
      function->is_dead || chance(generator, 40))
    return;
  if (exit->kind != JUMP_RETURN || !function->is_kernel)
    group_set_shared(generator, exit->is_shared);
  exit->is_converged = function->is_converged = false;
  function->budget = function->budget < 2 ? 2 : function->budget;
  jump_to(generator, last);
  statements(generator, between(generator, 1, 2));
}

bool control_label(Generator *generator) {
  Function *function = generator->function;
  bool is_converged = stays_converged(generator);
  const char *label = fresh_name(generator, "skip");
  exit_push(generator, JUMP_GOTO, label, is_converged);
  size_t index = function->exits.count - 1;
  emit(generator, "{");
  Scope scope = scope_open(generator, is_converged);
  statements(generator, between(generator, 0, 2));
  if (!function->exits.items[index].is_used)
    jump_to(generator, index);
  statements(generator, between(generator, 1, 2));
  scope_close(generator, scope);
  emit(generator, "}");
  emit(generator, "%s:;", label);
  function->exits.count--;
  return true;
}

bool control_switch(Generator *generator) {
  bool is_converged = stays_converged(generator);
  unsigned bits = between(generator, 2, 3);
  emit(generator, "switch (%s) {",
       full_expression(generator, promise_small(TYPE_UINT, bits, is_converged)));
  exit_push(generator, JUMP_BREAK, NULL, is_converged);
  for (unsigned value = below(generator, 2), is_last = false; !is_last;
       value += between(generator, 1, bits)) {
    is_last = value >= (1U << bits) - 1;
    if (is_last && chance(generator, 60))
      emit(generator, "default: {");
    else
      emit(generator, "case %u: {", value);
    block(generator, is_converged);
    emit(generator, is_last || chance(generator, 25) ? "}" : "} break;");
  }
  generator->function->exits.count--;
  emit(generator, "}");
  return true;
}

typedef struct {
  const char *counter, *type, *bound;
  unsigned limit; // The bound is at most this.
  bool is_converged;
} Loop;

static void loop_body(Generator *generator, const Loop *loop, bool has_exits, bool is_plain) {
  Function *function = generator->function;
  size_t exits = function->exits.count;
  unsigned trips = function->trips;
  function->trips *= loop->limit;
  Scope scope = scope_open(generator, loop->is_converged);
  place_add(generator, (Place){loop->counter,
                               .holds = promise_small(*loop->type == 'u' ? TYPE_UINT : TYPE_INT,
                                                      bit_length(loop->limit), loop->is_converged),
                               .counts = loop->limit});
  if (has_exits) {
    exit_push(generator, JUMP_BREAK, NULL, loop->is_converged);
    exit_push(generator, JUMP_CONTINUE, NULL, loop->is_converged);
  }
  for (unsigned i = is_plain ? between(generator, 1, 2) : 0; i; i--)
    statement_assign(generator);
  if (!is_plain)
    statements(generator, between(generator, 1, 4));
  if (has_exits && loop->is_converged)
    control_tail(generator);
  scope_close(generator, scope);
  function->exits.count = exits;
  function->trips = trips;
}

static void emit_loop(Generator *generator, const Loop *loop, bool is_plain) {
  const char *i = loop->counter, *type = loop->type, *bound = loop->bound;
  unsigned form = below(generator, is_plain ? 7 : 12);
  if (form < 7) {
    if (has(generator, FEATURE_QUALIFIERS) && chance(generator, 40))
      emit(generator, "#pragma unroll %u", 1U << below(generator, 3));
    if (form == 0)
      emit(generator, "for (%s %s = %s; %s-- > 0;) {", type, i, bound, i);
    else
      emit(generator, "for (%s %s = 0; %s < %s; %s%s) {", type, i, i, bound, i,
           form == 1 ? " += 2" : "++");
    loop_body(generator, loop, !is_plain, is_plain);
    emit(generator, "}");
    return;
  }
  emit(generator, "%s %s = %s;", type, i, form < 9 ? bound : "0");
  if (form < 9) {
    emit(generator, "while (%s-- > 0) {", i);
    loop_body(generator, loop, true, false);
    emit(generator, "}");
  } else if (form < 11 || !has(generator, FEATURE_GOTO)) {
    emit(generator, "do {");
    loop_body(generator, loop, true, false);
    emit(generator, "} while (++%s < %s);", i, bound);
  } else {
    const char *label = fresh_name(generator, "again");
    emit(generator, "%s: {", label);
    loop_body(generator, loop, false, false);
    emit(generator, "}");
    emit(generator, "if (++%s < %s) goto %s;", i, bound, label);
  }
}

static bool loop_of(Generator *generator, unsigned bits, bool is_uniform, bool is_plain) {
  Loop loop = {.limit = 1U << bits};
  if (generator->function->trips * loop.limit > MOST_TRIPS)
    return false;
  loop.counter = fresh_name(generator, "i");
  loop.type = PICK(generator, "int", "uint");
  loop.is_converged = is_uniform && !is_plain && stays_converged(generator);
  if (is_uniform && chance(generator, 35)) {
    loop.bound = TEXT(generator, "%u", between(generator, loop.limit / 2, loop.limit));
  } else {
    // The loop still ends if its body changes a variable of the bound, which keeps to its few bits.
    loop.bound =
        expression(generator, promise_small(TYPE_UINT, bits, is_uniform), below(generator, 2));
    if (!is_uniform && chance(generator, 40))
      loop.bound = TEXT(generator, "(%s & %u)", PICK(generator, "lid", "gid"), loop.limit - 1);
    if (chance(generator, 30))
      loop.bound = TEXT(generator, "%s + 1", loop.bound);
  }
  emit_loop(generator, &loop, is_plain);
  return true;
}

bool control_loop(Generator *generator) {
  return loop_of(generator, between(generator, 2, 3), true, false);
}

bool control_ragged_loop(Generator *generator) {
  return loop_of(generator, between(generator, 2, 3), false, false);
}

// Straight code with many trips, which invites a compiler to vectorise, unroll and reorder.
bool control_long_loop(Generator *generator) {
  bool is_uniform = chance(generator, 75);
  return loop_of(generator, between(generator, 4, 6), is_uniform, true);
}
