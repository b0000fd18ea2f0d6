// Generates calls of built-in functions. It chooses from the oracle's table, so a function that is
// added there is generated too.
#include "fuzz/generate/state.h"

#include "oracles/semantics/builtins/table.h"

#include <assert.h>

// Operands that keep a function in its domain, and its result sharp. A letter for each:
//   . anything   p at least 1   u from 0 to 1   s from -1/2 to 1/2   n a small integer
//   w within 24 bits   l a low bound   h a high bound
static const struct {
  const char *names, *operands;
} domains[] = {
    {" log log2 log10 log1p sqrt rsqrt acosh logb ilogb ", "p"},
    {" acos asin acospi asinpi atanh exp exp2 exp10 expm1 sinh cosh tan tanpi erfc ", "s"},
    {" pow powr ", "ps"},
    {" pown ldexp ", ".n"},
    {" fmod remainder remquo ", ".p"},
    {" mix ", "..u"},
    {" smoothstep ", "lh."},
    {" clamp ", ".lh"},
    {" mul24 mad24 ", "ww."},
};
// The specification bounds these loosely or not at all.
static const char vague[] = " nan lgamma lgamma_r tgamma rootn ";
// Functions whose result is not exact. So are those with a reference function, and those that work
// on whole vectors of floats.
static const char inexact[] = " mad mix smoothstep sqrt ";

static bool is_listed(Generator *generator, const char *names, const Builtin *builtin) {
  return strstr(names, TEXT(generator, " %s ", builtin->name));
}

static bool is_exact(Generator *generator, const Builtin *builtin) {
  bool is_geometric = builtin->vectors && !(builtin->scalars >> SCALAR_INT & 1);
  return !builtin->reference && !is_geometric && !is_listed(generator, inexact, builtin);
}

static bool is_in_palette(const Generator *generator, Scalar scalar) {
  for (size_t i = 0; i < generator->palette.count; i++)
    if (generator->palette.items[i].scalar == scalar)
      return true;
  return false;
}

static ValueType type_of(BuiltinParameter parameter) {
  return (ValueType){parameter.scalar, parameter.width};
}

// An overload of a random function, preferably with this result. NULL if that has none to offer.
static const BuiltinCall *choose_call(Generator *generator, Promise wanted, bool has_pointer) {
  const Builtin *builtin = &builtin_table[below(generator, builtin_count)];
  if (builtin->syntax != SYNTAX_CALL || builtin->extension || builtin->since ||
      builtin->is_coarse || has_pointer != (strpbrk(builtin->forms, "GP") != NULL) ||
      is_listed(generator, vague, builtin) || (wanted.is_exact && !is_exact(generator, builtin)))
    return NULL;
  size_t count;
  const BuiltinCall *calls = builtin_overloads(builtin, generator->arena, &count), *chosen = NULL;
  uint64_t total = 0;
  for (const BuiltinCall *call = calls; call < calls + count; call++) {
    ValueType result = type_of(call->result);
    bool suits = is_in_palette(generator, call->scalar) && result.width == wanted.type.width &&
                 type_is_float(result) == type_is_float(wanted.type) &&
                 (call->width == 1 || has(generator, FEATURE_VECTORS));
    if (suits &&
        random_prefers(&generator->random, type_equal(result, wanted.type) ? 8 : 1, &total))
      chosen = call;
  }
  return chosen;
}

static const char *operand(Generator *generator, char domain, Promise wanted, unsigned depth) {
  ValueType type = wanted.type;
  Promise small = promise_small((ValueType){SCALAR_UINT, type.width}, 6, wanted.is_uniform);
  const char *name = type_name(generator, type);
  switch (domain) {
  case 'p':
    return TEXT(generator, "fabs(%s) + %s", bare(generator, expression(generator, wanted, depth)),
                literal_of(generator, type.scalar, 1));
  case 'u':
  case 's':
    return TEXT(generator, "convert_%s(%s) * (%s)0x1p-6f%s", name,
                bare(generator, expression(generator, small, depth)), scalar_name(type.scalar),
                domain == 's' ? TEXT(generator, " - (%s)0.5f", scalar_name(type.scalar)) : "");
  case 'n': return expression(generator, promise_small(type, 2, wanted.is_uniform), depth);
  case 'w': return expression(generator, promise_small(type, 15, wanted.is_uniform), depth);
  case 'l': return adapt(generator, expression(generator, small, depth), small, wanted);
  case 'h': return TEXT(generator, "(%s)(%u)", name, between(generator, 64, 127));
  default: return expression(generator, wanted, depth);
  }
}

// The text of a call, up to its last operand that is no pointer.
static const char *open_call(Generator *generator, const BuiltinCall *call, Promise wanted,
                             unsigned depth) {
  const char *letters = "...", *text = TEXT(generator, "%s(", call->builtin->name);
  assert(builtin_count <= MOST_BUILTINS);
  generator->constructs.has[call->builtin - builtin_table] = true;
  for (size_t i = 0; i < COUNT_OF(domains); i++)
    if (is_listed(generator, domains[i].names, call->builtin))
      letters = domains[i].operands;
  for (size_t i = 0; i < call->parameter_count && !call->parameters[i].is_pointer; i++) {
    Promise given = promise_any(type_of(call->parameters[i]));
    given.is_uniform = wanted.is_uniform;
    if (type_is_float(given.type) && !wanted.is_exact)
      given.is_exact = chance(generator, 70);
    const char *value = operand(generator, letters[i], given, i ? depth / 2 : depth);
    text = TEXT(generator, "%s%s%s", text, i ? ", " : "", bare(generator, value));
  }
  return text;
}

const char *builtin_expression(Generator *generator, Promise wanted, unsigned depth) {
  enum { TRIES = 30 };
  for (unsigned try = 0; try < TRIES; try++) {
    const BuiltinCall *call = choose_call(generator, wanted, false);
    if (call)
      return adapt(generator, TEXT(generator, "%s)", open_call(generator, call, wanted, depth)),
                   promise_any(type_of(call->result)), wanted);
  }
  return NULL;
}

bool builtin_with_pointer(Generator *generator) {
  enum { TRIES = 100 };
  Promise result = promise_any(palette_type(generator));
  result.is_exact = false;
  const BuiltinCall *call = NULL;
  for (unsigned try = 0; !call && type_is_float(result.type) && try < TRIES; try++)
    call = choose_call(generator, result, true);
  if (!call)
    return false;
  result.type = type_of(call->result);
  const char *text = open_call(generator, call, promise_any(result.type), 1);
  // The second result is only stored: remquo's is known in part, and frexp's not for infinities.
  Promise second = promise_any(type_of(call->parameters[call->parameter_count - 1]));
  second.is_exact = false;
  const char *name = fresh_name(generator, "v");
  emit(generator, "%s %s;", type_name(generator, second.type), name);
  place_declare(generator, result, TEXT(generator, "%s, &%s)", text, name));
  place_add(generator, (Place){name, .holds = second, .is_unread = true});
  return true;
}
