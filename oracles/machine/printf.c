// Checks a call of printf against OpenCL C's "printf format string", and notes its text. clang
// warns of some of the same mistakes, but by C99's rules, and only in a format that stands in the
// call.
#include "oracles/machine/machine.h"
#include "oracles/semantics/numeric/printing.h"
#include "oracles/support/base/text.h"

#include <stdlib.h>

// One conversion specification: %[flags][width][.precision][vN][length]conversion
typedef struct {
  bool is_alternative, pads_zeros, has_precision, is_vector;
  size_t width; // Of the vector; 1 for a scalar.
  char length[3];
  char conversion;
  const char *head_end; // After the precision.
  bool is_huge;         // In its width or its precision.
} Conversion;

static bool is_among(char letter, const char *letters) {
  return letter && strchr(letters, letter);
}

// Reads what follows a '%', and returns the place of its last letter.
static const char *parse(const char *text, Conversion *conversion) {
  enum { MOST_DIGITS = 3 };
  static const char digits[] = "0123456789";
  *conversion = (Conversion){.width = 1};
  for (; is_among(*text, "-+ #0"); text++) {
    conversion->is_alternative |= *text == '#';
    conversion->pads_zeros |= *text == '0';
  }
  conversion->is_huge = strspn(text, digits) > MOST_DIGITS;
  text += strspn(text, digits);
  if ((conversion->has_precision = *text == '.')) {
    conversion->is_huge |= strspn(++text, digits) > MOST_DIGITS;
    text += strspn(text, digits);
  }
  conversion->head_end = text;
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

// For each work-item, the patterns of its calls.
struct Printer {
  Map numbers; // From that of a work-item to 1 + its place in `items`.
  LIST(Strings) items;
  size_t calls, bytes;
  bool has_given_up;
};

static void write_out(Machine *machine, size_t lane, const char *pattern) {
  Printer *printer = machine->printer;
  MapValue *place = map_at(&printer->numbers, work_item_number(machine, lane), machine->scratch);
  if (!place->number) {
    LIST_PUSH(machine->scratch, printer->items, {0});
    place->number = printer->items.count;
  }
  LIST_PUSH(machine->scratch, printer->items.items[place->number - 1], pattern);
  printer->has_given_up |= (printer->bytes += strlen(pattern)) > PRINTOUT_MOST_BYTES;
}

static void write_plain(Machine *machine, size_t lane, const char *text, size_t length) {
  if (!machine->printer->has_given_up && length)
    write_out(machine, lane,
              printing_string("%", arena_string(machine->scratch, text, length), machine->scratch));
}

static void write_converted(Machine *machine, size_t lane, const char *start,
                            const Conversion *conversion, size_t operand) {
  Arena *arena = machine->scratch;
  if ((machine->printer->has_given_up |= conversion->is_huge))
    return;
  const char *head = arena_string(arena, start, (size_t)(conversion->head_end - start));
  Printed given = machine->instruction->printed[operand];
  char letter = conversion->conversion;
  unsigned bits = !strcmp(conversion->length, "hh")  ? 8
                  : !strcmp(conversion->length, "h") ? 16
                                                     : given.bits;
  for (size_t i = 0; i < given.width; i++) {
    Value value = lanes_get(operand_of(machine, operand + i), lane);
    write_plain(machine, lane, ",", i > 0);
    write_out(
        machine, lane,
        letter == 'p'   ? PATTERN_ANYTHING
        : letter == 's' ? printing_string(head, constant_text(machine, lane, operand, true), arena)
        : given.kind == PRINTED_FLOAT
            ? printing_float(head, letter, value, scalar_with_bits(given.bits, true, false), arena)
            : printing_integer(head, letter, value, bits, arena));
  }
}

static void run_lane(Machine *machine, size_t lane) {
  const Instruction *instruction = machine->instruction;
  Printer *printer = machine->printer;
  const char *text = constant_text(machine, lane, 0, false);
  if (!text)
    machine_fault(machine, FAULT_PRINTF, lane, "passes a format that is no string of the program");
  machine_charge(machine, COST_INTEGER + strlen(text));
  printer->has_given_up |= ++printer->calls > PRINTOUT_MOST_CALLS || paths_is_unsure(machine, lane);
  for (size_t operand = 1;; text++) {
    const char *start = text + strcspn(text, "%");
    write_plain(machine, lane, text, (size_t)(start - text) + (*start && start[1] == '%'));
    if (!*start)
      return;
    text = start + 1;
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
    write_converted(machine, lane, start, &conversion, operand);
    operand += conversion.width;
  }
}

void run_printf(Machine *machine) {
  if (!machine->printer) {
    machine->printer = machine_allocate(machine, sizeof(Printer));
    machine->printer->has_given_up = machine->plan.lean || machine->plan.lists;
  }
  bool is_uniform = true;
  for (size_t i = 0; i < machine->instruction->operand_count; i++)
    is_uniform &=
        machine->instruction->printed[i].kind != PRINTED_POINTER || operand_of(machine, i)->uniform;
  EACH_ACTIVE(machine, lane) {
    run_lane(machine, lane);
    if (is_uniform && machine->printer->has_given_up)
      return;
  }
}

void printf_collect(Machine *machine) {
  const Printer *printer = machine->printer ? machine->printer : &(Printer){0};
  if (!machine->code->has_printf_buffer || printer->has_given_up ||
      machine->expectation->caveats & (CAVEAT_SOME_EXECUTIONS | CAVEAT_SOME_GROUPS))
    return;
  const char **patterns = ARENA_ARRAY(machine->results, const char *, printer->items.count);
  for (size_t i = 0; i < printer->items.count; i++)
    patterns[i] = text_join(printer->items.items[i], "", machine->results);
  machine->expectation->printout = (Printout){true, printer->calls, patterns, printer->items.count};
}
