// Writes the statements of a function. Each carries the line of its instruction.
#include "oracles/compiler/spirv/reader.h"

#include <assert.h>

#include <inttypes.h>
#include <stdarg.h>
#include <xxhash.h>

enum { DEEPEST_CONSTANT = 64, MOST_OPERANDS = 256 };

__attribute__((format(printf, 3, 0))) static void
add_statement(Reader *reader, const char *result, const char *format, va_list arguments) {
  Text text;
  FILE *out = text_begin(&text);
  fprintf(out, "  %s%s", result, *result ? " = " : "");
  vfprintf(out, format, arguments);
  fprintf(out, ", !line !{i32 %u}", reader->line);
  const char *statement = text_end(&text, reader->arena);
  if ((reader->spent += strlen(statement)) > reader->memory_limit)
    reader_lack(reader, "a module that is too large");
  LIST_PUSH(reader->arena, *reader->statements, statement);
}

const char *ir_value(Reader *reader, const char *format, ...) {
  const char *result = TEXT(reader, "%%t%u", reader->temporaries++);
  va_list arguments;
  va_start(arguments, format);
  add_statement(reader, result, format, arguments);
  va_end(arguments);
  return result;
}

void ir_statement(Reader *reader, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add_statement(reader, "", format, arguments);
  va_end(arguments);
}

static const char *make_value(Reader *reader, const Id *id) {
  if (!id->query)
    return make_constant(reader, id);
  if (id->type->op == SpvOpTypePointer) {
    reader_lack(reader, "the address of a built-in variable");
    return "null";
  }
  const char *components[3];
  assert(id->type->count == COUNT_OF(components));
  for (unsigned i = 0; i < COUNT_OF(components); i++)
    components[i] = ir_query(reader, id, TEXT(reader, "i32 %u", i));
  return ir_vector(reader, id->type, components);
}

// In the prologue, where it is at hand for the whole function.
static const char *made_value(Reader *reader, Id *id) {
  if (id->made_in == reader->function)
    return id->made_text;
  Strings *statements = reader->statements;
  reader->statements = &reader->prologue;
  if (++reader->nesting > DEEPEST_CONSTANT)
    reader_lack(reader, "constants that nest too deeply");
  const char *text = reader->lacks ? "poison" : make_value(reader, id);
  reader->nesting--;
  reader->statements = statements;
  id->made_in = reader->function;
  return id->made_text = text;
}

static bool is_constant(const Id *id) {
  return (id->op >= SpvOpConstantTrue && id->op <= SpvOpSpecConstantOp) || id->op == SpvOpUndef;
}

static const char *constant_address(Reader *reader, Id *id) {
  if (!id->made_text) {
    id->made_text = TEXT(reader, "@c%u.constant", id->number);
    fprintf(reader->out, "%s = constant %s %s\n", id->made_text, id->type->text, id->text);
  }
  return id->made_text;
}

Operand operand_of(Reader *reader, Id *id, bool is_signed) {
  const char *text = id->lacks                                   ? "poison"
                     : id->is_made_on_use                        ? made_value(reader, id)
                     : is_aggregate(id->type) && is_constant(id) ? constant_address(reader, id)
                                                                 : id->text;
  if (id->lacks || id->type->op == SpvOpTypeSampledImage)
    reader_lack(reader, id->lacks ? id->lacks : "a sampled image that is passed on");
  return (Operand){type_of_value(id->type), text, type_spelling(reader, id->type, is_signed)};
}

Operand operand_number(Reader *reader, uint64_t number) {
  return (Operand){"i32", TEXT(reader, "%" PRIu32, (uint32_t)number), "uint"};
}

const char *splat(Reader *reader, const Id *type, int64_t number) {
  return type->op == SpvOpTypeVector
             ? TEXT(reader, "splat (%s %" PRId64 ")", type->element->text, number)
             : TEXT(reader, "%" PRId64, number);
}

const char *ir_component(Reader *reader, Operand vector, uint64_t index) {
  return *vector.type != '<' ? vector.text
                             : ir_value(reader, "extractelement %s %s, i64 %" PRIu64, vector.type,
                                        vector.text, index);
}

const char *ir_vector(Reader *reader, const Id *type, const char *const *components) {
  if (type->op != SpvOpTypeVector)
    return components[0];
  const char *vector = "poison";
  for (unsigned i = 0; i < type->count; i++)
    vector = ir_value(reader, "insertelement %s %s, %s %s, i32 %u", type->text, vector,
                      type->element->text, components[i], i);
  return vector;
}

const char *ir_resize(Reader *reader, const char *text, const Id *like, unsigned from, unsigned to,
                      bool is_signed) {
  if (from == to)
    return text;
  return ir_value(reader, "%s %s %s to %s",
                  from > to   ? "trunc"
                  : is_signed ? "sext"
                              : "zext",
                  type_like(reader, like, TEXT(reader, "i%u", from)), text,
                  type_like(reader, like, TEXT(reader, "i%u", to)));
}

// The symbol is the name as C++ mangles it, and then the parameters' spellings for the lowering.
const char *ir_call(Reader *reader, const char *name, const char *result, const Operand *operands,
                    size_t count) {
  Strings types = {0}, spellings = {0}, arguments = {0};
  for (size_t i = 0; i < count; i++) {
    LIST_PUSH(reader->arena, types, operands[i].type);
    LIST_PUSH(reader->arena, spellings, operands[i].spelling);
    LIST_PUSH(reader->arena, arguments, TEXT(reader, "%s %s", operands[i].type, operands[i].text));
  }
  const char *parameters = text_join(types, ", ", reader->arena);
  const char *symbol =
      TEXT(reader, "_Z%zu%s(%s)", strlen(name), name, text_join(spellings, ",", reader->arena));
  const char *whole = TEXT(reader, "%s %s %s", result, symbol, parameters);
  uint64_t key = XXH3_64bits(whole, strlen(whole)) | 1;
  symbol = TEXT(reader, "@\"%s%" PRIx64 "\"", symbol, key);
  if (!reader->lacks && !map_at(&reader->declared, key, reader->arena)->number++)
    fprintf(reader->out, "declare %s %s(%s)\n", result, symbol, parameters);
  const char *call =
      TEXT(reader, "call %s %s(%s)", result, symbol, text_join(arguments, ", ", reader->arena));
  if (strcmp(result, "void"))
    return ir_value(reader, "%s", call);
  ir_statement(reader, "%s", call);
  return "";
}

static bool is_bool(const Id *type) {
  return scalar_type(type)->op == SpvOpTypeBool;
}

const char *ir_builtin(Reader *reader, const char *name, const Id *result, size_t first, size_t end,
                       const char *signs) {
  Operand operands[MOST_OPERANDS];
  size_t count = 0;
  unsigned truth_bits = 32;
  if (end > first + MOST_OPERANDS)
    reader_lack(reader, "a call with too many arguments");
  for (; first + count < end && !reader->lacks; count++, signs += signs[1] != 0) {
    Id *id = id_at(reader, first + count);
    operands[count] = operand_of(reader, id, *signs == 's');
    if (is_bool(id->type))
      operands[count] =
          (Operand){type_like(reader, id->type, "i32"),
                    ir_resize(reader, operands[count].text, id->type, 1, 32, false), "uint"};
    else if (!count && result && result->op == SpvOpTypeVector) // As in isnan(double2).
      truth_bits = id->type->bits;
  }
  if (!result || !is_bool(result))
    return ir_call(reader, name, result ? result->text : "void", operands, count);
  const char *type = type_like(reader, result, TEXT(reader, "i%u", truth_bits));
  return ir_value(reader, "icmp ne %s %s, zeroinitializer", type,
                  ir_call(reader, name, type, operands, count));
}
