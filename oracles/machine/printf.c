// Checks a call of printf against OpenCL C's "printf format string". Nothing is printed. clang
// warns of some of the same mistakes, but by C99's rules, and only in a format that stands in the
// call.
#include "oracles/machine/machine.h"

#include <stdlib.h>

// One conversion specification: %[flags][width][.precision][vN][length]conversion
typedef struct {
  bool is_alternative, pads_zeros, has_precision, is_vector;
  size_t width; // Of the vector; 1 for a scalar.
  char length[3];
  char conversion;
} Conversion;

static bool is_among(char letter, const char *letters) {
  return letter && strchr(letters, letter);
}

// Reads what follows a '%', and returns the place of its last letter.
static const char *parse(const char *text, Conversion *conversion) {
  static const char digits[] = "0123456789";
  *conversion = (Conversion){.width = 1};
  for (; is_among(*text, "-+ #0"); text++) {
    conversion->is_alternative |= *text == '#';
    conversion->pads_zeros |= *text == '0';
  }
  text += strspn(text, digits);
  if ((conversion->has_precision = *text == '.'))
    text += 1 + strspn(text + 1, digits);
  if ((conversion->is_vector = *text == 'v')) {
    conversion->width = strtoul(++text, NULL, 10);
    text += strspn(text, digits);
  }
  for (size_t i = 0; i < 2 && is_among(*text, "hlzt"); i++)
    conversion->length[i] = *text++;
  conversion->conversion = *text;
  return text;
}

// The bits of one component of the argument; 0 if the length does not go with the conversion.
static unsigned bits_wanted(const Code *code, const Conversion *conversion, Printed given) {
  static const char *const vector_lengths[] = {"hh", "h", "hl", "l"};
  const char *length = conversion->length;
  bool is_integer = is_among(conversion->conversion, "diouxX");
  for (unsigned i = 0; conversion->is_vector && i < COUNT_OF(vector_lengths); i++)
    if (!strcmp(length, vector_lengths[i]))
      return 8U << i;
  if (conversion->is_vector || (*length && !is_integer))
    return 0;
  if (!strcmp(length, "z") || !strcmp(length, "t"))
    return code->c_version >= 310 ? 8 * code->pointer_size : 0;
  if (!*length || !strcmp(length, "h") || !strcmp(length, "hh"))
    return given.kind == PRINTED_INTEGER ? 32 : given.bits;
  return strcmp(length, "l") ? 0 : 64;
}

// Why the conversion is invalid or does not suit its argument, or NULL.
static const char *flaw_of(const Code *code, const Conversion *conversion, Printed given) {
  char letter = conversion->conversion;
  bool is_float = is_among(letter, "aAeEfFgG"), is_number = is_float || is_among(letter, "diouxX");
  unsigned bits = bits_wanted(code, conversion, given);
  if (!bits || !(is_number || is_among(letter, "csp")) ||
      (conversion->is_alternative && !is_float && !is_among(letter, "oxX")) ||
      (!is_number && (conversion->pads_zeros || conversion->is_vector)) ||
      (conversion->has_precision && !is_number && letter != 's') ||
      (conversion->is_vector && conversion->width < 2))
    return "is not a conversion of OpenCL C";
  bool has_kind = given.kind == (is_float                 ? PRINTED_FLOAT
                                 : is_among(letter, "sp") ? PRINTED_POINTER
                                                          : PRINTED_INTEGER);
  return has_kind && given.bits == bits && given.width == conversion->width
             ? NULL
             : "does not suit the type of its argument";
}

// The text at a lane's operand if it is a constant of the program, and ends inside it; or NULL.
static const char *constant_text(Machine *machine, size_t lane, size_t operand, bool only_literal) {
  uint64_t pointer = access_pointer(machine, operand_of(machine, operand), lane);
  size_t number = pointer_object(pointer), offset = (size_t)pointer_offset(pointer);
  if (number == addresses_foreign_object(machine))
    return NULL;
  const ObjectInfo *info = &machine->code->objects.items[number];
  if (!(only_literal ? info->is_literal : info->is_constant) || offset >= info->size ||
      !memchr(info->low + offset, 0, info->size - offset))
    return NULL;
  return (const char *)info->low + offset;
}

static void check_lane(Machine *machine, size_t lane) {
  const Instruction *instruction = machine->instruction;
  const char *text = constant_text(machine, lane, 0, false);
  if (!text)
    machine_fault(machine, FAULT_PRINTF, lane, "passes a format that is no string of the program");
  machine_charge(machine, COST_INTEGER + strlen(text));
  for (size_t operand = 1; (text = strchr(text, '%')); text++) {
    const char *start = text++;
    if (*text == '%')
      continue;
    Conversion conversion;
    text = parse(text, &conversion);
    const char *flaw = operand < instruction->operand_count
                           ? flaw_of(machine->code, &conversion, instruction->printed[operand])
                           : "has no argument";
    if (!flaw && conversion.conversion == 's' && !constant_text(machine, lane, operand, true))
      flaw = "needs a string literal";
    if (flaw)
      machine_fault(machine, FAULT_PRINTF, lane, "prints with `%.*s`, which %s",
                    (int)(text - start) + (*text > ' '), start, flaw);
    operand++;
  }
}

void run_printf(Machine *machine) {
  bool is_uniform = true;
  for (size_t i = 0; i < machine->instruction->operand_count; i++)
    is_uniform &=
        machine->instruction->printed[i].kind != PRINTED_POINTER || operand_of(machine, i)->uniform;
  EACH_ACTIVE(machine, lane) {
    check_lane(machine, lane);
    if (is_uniform)
      return;
  }
}
