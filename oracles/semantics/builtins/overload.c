// Expands a row of the table into its overloads, and finds the one that a call means.
#include "oracles/semantics/builtins/table.h"

#include <assert.h>
#include <stdio.h>

enum { MAX_WIDTH = 16 };

static Scalar integer_scalar(unsigned size, bool is_signed) {
  return scalar_with_bits(8 * size, false, is_signed);
}

static BuiltinParameter type_of_letter(const BuiltinCall *call, char letter, unsigned mask_width) {
  Scalar scalar = call->scalar;
  unsigned width = call->width, size = scalar_size(scalar);
  switch (letter) {
  case 'g': return (BuiltinParameter){scalar, width, false};
  case 's': return (BuiltinParameter){scalar, 1, false};
  case 'n': return (BuiltinParameter){integer_scalar(size, true), width, false};
  case 'u': return (BuiltinParameter){integer_scalar(size, false), width, false};
  case 'i': return (BuiltinParameter){SCALAR_INT, width, false};
  case 'I': return (BuiltinParameter){SCALAR_INT, 1, false};
  case 'U': return (BuiltinParameter){SCALAR_UINT, 1, false};
  case 'w':
    return (BuiltinParameter){integer_scalar(2 * size, scalar_is_signed(scalar)), width, false};
  case 'h': return (BuiltinParameter){SCALAR_HALF, width, false};
  case 'c': return (BuiltinParameter){call->builtin->to, width, false};
  case 'r':
    return (BuiltinParameter){width == 1 ? SCALAR_INT : integer_scalar(size, true), width, false};
  case 'G': return (BuiltinParameter){scalar, width, true};
  case 'P': return (BuiltinParameter){SCALAR_INT, width, true};
  case 'm': return (BuiltinParameter){integer_scalar(size, false), mask_width, false};
  default: assert(letter == 'M'); return (BuiltinParameter){scalar, mask_width, false};
  }
}

static bool takes(const BuiltinCall *call, const BuiltinParameter *parameters, size_t count) {
  if (call->parameter_count != count)
    return false;
  for (size_t i = 0; i < count; i++)
    if (call->parameters[i].scalar != parameters[i].scalar ||
        call->parameters[i].width != parameters[i].width ||
        call->parameters[i].is_pointer != parameters[i].is_pointer)
      return false;
  return true;
}

typedef LIST(BuiltinCall) Calls;

// Adds the overloads for one gentype. For a scalar, forms such as "g=gg" and "g=gs" coincide.
static void add_forms(Calls *calls, BuiltinCall call, Arena *arena) {
  const Builtin *builtin = call.builtin;
  bool rounds = builtin->syntax == SYNTAX_CONVERT || builtin->syntax == SYNTAX_STORE_HALF;
  size_t first = calls->count;
  for (const char *form = builtin->forms; *form; form += strspn(form, " ")) {
    call.parameter_count = strcspn(form, " ") - 2;
    for (unsigned mask_width = 2; mask_width <= (*form == 'M' ? MAX_WIDTH : 2); mask_width *= 2) {
      call.result = type_of_letter(&call, *form, mask_width);
      for (size_t i = 0; i < call.parameter_count; i++)
        call.parameters[i] = type_of_letter(&call, form[2 + i], mask_width);
      if (calls->count > first &&
          takes(&calls->items[first], call.parameters, call.parameter_count))
        continue;
      for (call.rounding = 0; call.rounding <= (rounds ? ROUNDING_DOWN : 0); call.rounding++)
        LIST_PUSH(arena, *calls, call);
    }
    form += 2 + call.parameter_count;
  }
}

const BuiltinCall *builtin_overloads(const Builtin *builtin, Arena *arena, size_t *count) {
  Calls calls = {0};
  for (Scalar scalar = 0; scalar < SCALAR_COUNT; scalar++)
    for (unsigned width = 1; width <= MAX_WIDTH; width++)
      if ((builtin->scalars >> scalar & 1) && (builtin->widths >> width & 1))
        add_forms(&calls, (BuiltinCall){.builtin = builtin, .scalar = scalar, .width = width},
                  arena);
  *count = calls.count;
  return calls.items;
}

void builtin_spell(const BuiltinCall *call, char name[BUILTIN_NAME_SIZE]) {
  static const char *const roundings[] = {"", "_rte", "_rtz", "_rtp", "_rtn"};
  const Builtin *builtin = call->builtin;
  const char *saturation = builtin->saturates ? "_sat" : "";
  bool has_width = builtin->syntax != SYNTAX_CALL && builtin->syntax != SYNTAX_INFIX &&
                   builtin->syntax != SYNTAX_STATEMENT;
  // With a precision of zero, a zero prints as nothing.
  snprintf(name, BUILTIN_NAME_SIZE, "%.*s%.0u%s%s",
           (int)(strlen(builtin->name) - strlen(saturation)), builtin->name,
           has_width && call->width > 1 ? call->width : 0, saturation, roundings[call->rounding]);
}

static bool may_be_named(const Builtin *builtin, const char *name) {
  if (builtin->syntax != SYNTAX_CONVERT)
    return builtin->syntax == SYNTAX_CALL && strcmp(builtin->name, name) == 0;
  return strncmp(builtin->name, name, strlen("convert_") + strlen(scalar_name(builtin->to))) == 0;
}

const BuiltinCall *builtin_resolve(const char *name, const BuiltinParameter *parameters,
                                   size_t parameter_count, Arena *arena) {
  Arena scratch = {0};
  const BuiltinCall *found = NULL;
  for (size_t i = 0; i < builtin_count && !found; i++) {
    if (!may_be_named(&builtin_table[i], name))
      continue;
    size_t count;
    const BuiltinCall *calls = builtin_overloads(&builtin_table[i], &scratch, &count);
    for (size_t j = 0; j < count && !found; j++) {
      if (!takes(&calls[j], parameters, parameter_count))
        continue;
      char spelled[BUILTIN_NAME_SIZE];
      builtin_spell(&calls[j], spelled);
      if (strcmp(spelled, name) == 0)
        found = arena_copy(arena, &calls[j], sizeof calls[j]);
    }
  }
  arena_free(&scratch);
  return found;
}
