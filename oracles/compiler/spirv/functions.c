// Functions and their control flow. Each block of SPIR-V is one block of the IR.
#include "oracles/compiler/spirv/reader.h"

#include <inttypes.h>

// A phi may name values that come later, so it is written at the function's end.
typedef struct {
  const uint32_t *instruction;
  size_t statement;
  const char *text;
} Phi;

typedef struct {
  LIST(Phi) all;
  size_t copied; // How many of them copy_phis has seen.
} Phis;

// A function that returns an aggregate is given the place for it.
static const char *result_type(const Id *type) {
  return is_aggregate(type) ? "void" : type->text;
}

static const char *read_parameter(Reader *reader) {
  Id *parameter = id_define(reader);
  const Id *type = parameter->type;
  const Id *pointee = is_aggregate(type) ? type : type->element;
  LIST_PUSH(reader->arena, reader->function->parameters, parameter);
  parameter->root = parameter;
  parameter->text = TEXT(reader, "%%\"%s.%u\"", parameter->name ? parameter->name : "parameter",
                         parameter->number);
  if (!is_aggregate(type) && type->op != SpvOpTypePointer)
    return TEXT(reader, "%s %s", type->text, parameter->text);
  const uint32_t *alignment = id_decoration(parameter, SpvDecorationAlignment, -1);
  const char *attribute = "";
  if (parameter_is_copied(parameter))
    attribute = TEXT(reader, " byval(%s)", pointee->text);
  else if (parameter_is_restrict(parameter))
    attribute = " noalias";
  return TEXT(reader, "%s%s align %u %s", type_of_value(type), attribute,
              alignment ? *alignment : (unsigned)pointee->alignment, parameter->text);
}

static void read_call(Reader *reader) {
  Id *result = id_define(reader);
  Strings arguments = {0};
  if (is_aggregate(result->type)) {
    result->text = ir_aggregate(reader, result->type, NULL);
    LIST_PUSH(reader->arena, arguments, TEXT(reader, "ptr %s", result->text));
  }
  for (size_t i = 4; i < word_count(reader); i++) {
    Operand argument = operand_at(reader, i);
    Id *root = id_at(reader, i)->root;
    if (root && !root->callee) {
      root->callee = id_numbered(reader, word(reader, 3));
      root->callee_parameter = i - 4;
    }
    LIST_PUSH(reader->arena, arguments, TEXT(reader, "%s %s", argument.type, argument.text));
  }
  const char *type = result_type(result->type);
  const char *call = TEXT(reader, "call %s @f%u(%s)", type, word(reader, 3),
                          text_join(arguments, ", ", reader->arena));
  if (strcmp(type, "void"))
    result->text = ir_value(reader, "%s", call);
  else
    ir_statement(reader, "%s", call);
}

static void read_return(Reader *reader) {
  const Id *type = id_at(reader, 1)->type;
  Operand value = operand_at(reader, 1);
  if (!is_aggregate(type)) {
    ir_statement(reader, "ret %s %s", value.type, value.text);
    return;
  }
  ir_store(reader, (Operand){"ptr", "%result", "uchar*"}, value, type, 1);
  ir_statement(reader, "ret void");
}

static void read_switch(Reader *reader) {
  Operand selector = operand_at(reader, 1);
  unsigned bits = id_at(reader, 1)->type->bits;
  size_t step = bits > 32 ? 3 : 2;
  Strings cases = {0};
  for (size_t i = 3; i < word_count(reader); i += step) {
    uint64_t literal = (step == 3 ? (uint64_t)word(reader, i + 1) << 32 : 0) | word(reader, i);
    LIST_PUSH(reader->arena, cases,
              TEXT(reader, "%s %" PRIu64 ", label %%L%u", selector.type, literal,
                   word(reader, i + step - 1)));
  }
  ir_statement(reader, "switch %s %s, label %%L%u [%s]", selector.type, selector.text,
               word(reader, 2), text_join(cases, " ", reader->arena));
}

static void begin_phi(Reader *reader, Phis *phis) {
  Id *result = id_define(reader);
  size_t statement = reader->body.count;
  result->text = ir_value(reader, "phi");
  LIST_PUSH(reader->arena, phis->all, {reader->instruction, statement, result->text});
}

// The phi of an aggregate gives the address of a copy, which a loop's next trip makes anew. So it
// is copied after the block's phis: twice, since one phi may take what another had.
static void copy_phis(Reader *reader, Phis *phis) {
  for (int pass = 0; pass < 2; pass++)
    for (size_t i = phis->copied; i < phis->all.count; i++) {
      Id *result = id_numbered(reader, instruction_word(phis->all.items[i].instruction, 2));
      if (is_aggregate(result->type))
        result->text =
            ir_aggregate(reader, result->type, &(Operand){"ptr", result->text, "uchar*"});
    }
  phis->copied = phis->all.count;
}

static void finish_phi(Reader *reader, Phi phi) {
  const Id *result = id_numbered(reader, instruction_word(phi.instruction, 2));
  Strings edges = {0};
  for (size_t i = 3; i + 1 < instruction_length(phi.instruction); i += 2) {
    Operand value = operand_of(reader, id_numbered(reader, phi.instruction[i]), true);
    LIST_PUSH(reader->arena, edges,
              TEXT(reader, "[%s, %%L%u]", value.text, phi.instruction[i + 1]));
  }
  const char **statement = &reader->body.items[phi.statement];
  *statement = TEXT(reader, "  %s = phi %s %s%s", phi.text, type_of_value(result->type),
                    text_join(edges, ", ", reader->arena), strchr(*statement, ','));
}

void read_operation(Reader *reader) {
  static ReadFamily *const families[] = {read_memory,     read_composite, read_arithmetic,
                                         read_conversion, read_extended,  read_atomic,
                                         read_group,      read_image};
  for (size_t i = 0; i < COUNT_OF(families); i++)
    if (families[i](reader))
      return;
  reader_lack_instruction(reader);
}

static void read_statement(Reader *reader, Phis *phis) {
  if (opcode(reader) != SpvOpPhi && opcode(reader) != SpvOpLine && opcode(reader) != SpvOpNoLine)
    copy_phis(reader, phis);
  switch (opcode(reader)) {
  case SpvOpLabel:
    LIST_PUSH(reader->arena, reader->body, TEXT(reader, "L%u:", word(reader, 1)));
    break;
  case SpvOpBranch: ir_statement(reader, "br label %%L%u", word(reader, 1)); break;
  case SpvOpBranchConditional:
    ir_statement(reader, "br i1 %s, label %%L%u, label %%L%u", operand_at(reader, 1).text,
                 word(reader, 2), word(reader, 3));
    break;
  case SpvOpSwitch: read_switch(reader); break;
  case SpvOpReturn: ir_statement(reader, "ret void"); break;
  case SpvOpReturnValue: read_return(reader); break;
  case SpvOpUnreachable: ir_statement(reader, "unreachable"); break;
  case SpvOpPhi: begin_phi(reader, phis); break;
  case SpvOpFunctionCall: read_call(reader); break;
  case SpvOpUndef: declare_constant(reader); break;
  case SpvOpNop:
  case SpvOpLine:
  case SpvOpNoLine:
  case SpvOpLoopMerge:
  case SpvOpSelectionMerge:
  case SpvOpLoopControlINTEL: break;
  default: read_operation(reader);
  }
}

// The lowering reports what follows "lacks " as unsupported.
static void replace_body(Reader *reader) {
  char *name = arena_printf(reader->arena, "lacks %s", reader->lacks);
  for (char *quote = name; (quote = strpbrk(quote, "\"\\"));)
    *quote = '\'';
  unsigned line = reader->line;
  reader->line = reader->lacking_line;
  reader->prologue = reader->body = (Strings){0};
  reader->lacks = NULL;
  size_t spent = reader->spent;
  reader->spent = 0;
  ir_call(reader, name, "void", NULL, 0);
  ir_statement(reader, "unreachable");
  reader->spent = spent;
  reader->line = line;
}

static void write_statements(Reader *reader, Strings statements, size_t first, size_t end) {
  for (size_t i = first; i < end && i < statements.count; i++)
    fprintf(reader->out, "%s\n", statements.items[i]);
}

void read_function(Reader *reader) {
  Id *function = reader->function = id_define(reader);
  unsigned line = reader->line;
  Strings parameters = {0};
  Phis phis = {0};
  reader->prologue = reader->body = (Strings){0};
  reader->statements = &reader->body;
  if (is_aggregate(function->type))
    LIST_PUSH(reader->arena, parameters, "ptr %result");
  while (reader_advance(reader) && opcode(reader) != SpvOpFunctionEnd)
    if (opcode(reader) == SpvOpFunctionParameter)
      LIST_PUSH(reader->arena, parameters, read_parameter(reader));
    else if (!reader->lacks)
      read_statement(reader, &phis);
  for (size_t i = 0; i < phis.all.count && !reader->lacks; i++)
    finish_phi(reader, phis.all.items[i]);
  if (!reader->body.count && !reader->lacks)
    reader_lack_import(reader, "function", function);
  if (reader->lacks)
    replace_body(reader);
  fprintf(reader->out, "define %s @f%u(%s) !line !{i32 %u} {\n", result_type(function->type),
          function->number, text_join(parameters, ", ", reader->arena), line);
  write_statements(reader, reader->body, 0, 1); // The first label.
  write_statements(reader, reader->prologue, 0, SIZE_MAX);
  write_statements(reader, reader->body, 1, SIZE_MAX);
  fputs("}\n", reader->out);
}
