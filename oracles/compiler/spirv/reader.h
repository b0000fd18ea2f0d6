// What the files of the SPIR-V reader share. It writes IR as text, since LLVM's builder would fold
// constants by LLVM's rules. Three ideas keep it short:
//
// - An operation that OpenCL C has a function for becomes a call of that function.
// - A value that is a struct or an array becomes the address of a private copy, which never
// changes.
// - A function with anything that the oracle lacks becomes one call that names it.
#pragma once

#include "oracles/compiler/spirv/spirv.h"
#include "oracles/support/base/map.h"
#include "oracles/support/base/text.h"

#include <spirv/unified1/spirv.h>

// What the reader knows of one <id>. One that is not defined yet has an empty `text`.
typedef struct Id Id;
struct Id {
  uint32_t number;
  const uint32_t *definition;
  SpvOp op;
  const Id *type;
  const char *text;  // In the IR. For a constant aggregate, its initialiser.
  const char *name;  // From OpName, in letters and digits; or NULL.
  const char *lacks; // What makes every use of it unsupported, or NULL.
  LIST(const uint32_t *) decorations;

  // Of a type. `element` is also what a pointer points to.
  const Id *element;
  uint64_t count, size, alignment; // `count` is 1 for a scalar.
  unsigned bits, depth;

  bool is_number; // A scalar constant,
  uint64_t value; // with these bits.
  // Some values are made in each function that uses them: `text` then holds for `made_in` alone.
  bool is_made_on_use;
  const Id *made_in;
  const char *made_text;
  // The work-item function that gives a built-in variable, and the index that picks a dimension.
  const char *query, *dimension;
  const Id *original; // Of a pointer that was cast: the type that it pointed to at first.
  // A translator gives the type uchar to a pointer whose use it has not found. So a parameter notes
  // what it, or a pointer made from it, is first cast to, and which parameter it is passed on as.
  Id *root;
  const Id *cast_to, *callee;
  size_t callee_parameter;
  LIST(const Id *) parameters; // Of a function.
};

// A value in the IR. `spelling` is its type in OpenCL C, by which a built-in is chosen.
typedef struct {
  const char *type, *text, *spelling;
} Operand;

typedef struct {
  Arena *arena;
  Module module;
  const Profile *profile;
  ModuleTranslation *translation;
  FILE *out;
  Map ids, declared;
  unsigned pointer_bits;
  size_t memory_limit, spent; // A few nested constants can stand for a great deal of text.
  const char *module_lacks;   // What makes all of its kernels unsupported, or NULL.
  LIST(const uint32_t *) entry_points, execution_modes;

  const uint32_t *instruction;
  unsigned line;
  const char *line_text; // From that line on.

  Id *function;
  Strings prologue, body, *statements; // The last is one of the other two.
  unsigned temporaries, nesting;
  const char *lacks;
  unsigned lacking_line;
} Reader;

#define TEXT(reader, ...) ((const char *)arena_printf((reader)->arena, __VA_ARGS__))

static inline SpvOp opcode(const Reader *reader) {
  return (SpvOp)instruction_opcode(reader->instruction);
}
static inline size_t word_count(const Reader *reader) {
  return instruction_length(reader->instruction);
}
static inline uint32_t word(const Reader *reader, size_t index) {
  return instruction_word(reader->instruction, index);
}
static inline bool is_aggregate(const Id *type) {
  return type->op == SpvOpTypeStruct || type->op == SpvOpTypeArray;
}
static inline bool is_access_chain(SpvOp op) {
  return op == SpvOpAccessChain || op == SpvOpInBoundsAccessChain || op == SpvOpPtrAccessChain ||
         op == SpvOpInBoundsPtrAccessChain;
}
static inline const Id *scalar_type(const Id *type) {
  return type->op == SpvOpTypeVector ? type->element : type;
}

// reader.c
Id *id_numbered(Reader *reader, uint32_t number);
// The <id> at a word of the current instruction. If it lacks anything, so does the instruction.
Id *id_at(Reader *reader, size_t index);
// Begins the result of the current instruction, whose type is at word 1 and whose <id> at word 2.
Id *id_define(Reader *reader);
bool reader_advance(Reader *reader);
// The words after the decoration's name, or NULL. `value` is the first of them, or -1 for any.
const uint32_t *id_decoration(const Id *id, SpvDecoration decoration, int64_t value);
const char *string_at(Reader *reader, const uint32_t *instruction, size_t index);
// The bits of the constant at a word.
uint64_t number_at(Reader *reader, size_t index);
void reader_lack(Reader *reader, const char *what);
// `kind` is "function" or "variable".
void reader_lack_import(Reader *reader, const char *kind, const Id *id);
// Names the current instruction.
void reader_lack_instruction(Reader *reader);

// requirements.c
void require_of_device(Reader *reader, const char *extension);
void require_capability(Reader *reader);
void require_extension(Reader *reader);
void require_version(Reader *reader);

// types.c
void declare_type(Reader *reader);
Scalar type_scalar(const Id *type, bool is_signed);
// The type in OpenCL C, or the nearest that the lowering knows.
const char *type_spelling(Reader *reader, const Id *type, bool is_signed);
// The type in the IR of a value of this type.
const char *type_of_value(const Id *type);
// A scalar or vector as long as `type`, of `element`.
const char *type_like(Reader *reader, const Id *type, const char *element);
const Id *type_member(Reader *reader, const Id *type, uint64_t index);
Type *type_flatten(Reader *reader, const Id *type);

// constants.c
void declare_constant(Reader *reader);
void declare_variable(Reader *reader);
// Computes an OpSpecConstantOp or an OpConstantSampler in the current function.
const char *make_constant(Reader *reader, const Id *constant);

// statements.c. ir_value() gives the name of the result.
const char *ir_value(Reader *reader, const char *format, ...) __attribute__((format(printf, 2, 3)));
void ir_statement(Reader *reader, const char *format, ...) __attribute__((format(printf, 2, 3)));
Operand operand_of(Reader *reader, Id *id, bool is_signed);
static inline Operand operand_at(Reader *reader, size_t index) {
  return operand_of(reader, id_at(reader, index), true);
}
Operand operand_number(Reader *reader, uint64_t number); // A uint.
// An integer constant of a scalar or vector type.
const char *splat(Reader *reader, const Id *type, int64_t number);
const char *ir_component(Reader *reader, Operand vector, uint64_t index);
const char *ir_vector(Reader *reader, const Id *type, const char *const *components);
// Extends or truncates integers.
const char *ir_resize(Reader *reader, const char *text, const Id *like, unsigned from, unsigned to,
                      bool is_signed);
// Calls a function of OpenCL C. `result` is a type in the IR.
const char *ir_call(Reader *reader, const char *name, const char *result, const Operand *operands,
                    size_t count);
#define IR_CALL(reader, name, result, ...)                                                         \
  ir_call(reader, name, result, (const Operand[]){__VA_ARGS__},                                    \
          sizeof((const Operand[]){__VA_ARGS__}) / sizeof(Operand))
// The same with the operands at words `first` up to `end`, for a result of the type `result`, or
// none for NULL. Bools go as ints. `signs` has an s or a u for each operand; its last repeats.
const char *ir_builtin(Reader *reader, const char *name, const Id *result, size_t first, size_t end,
                       const char *signs);

// functions.c: reads a function from its OpFunction, and stops at its end.
void read_function(Reader *reader);
// Any instruction that is no control flow.
void read_operation(Reader *reader);

// memory.c
// A private copy of an aggregate at `source`, or an uninitialised one for NULL.
const char *ir_aggregate(Reader *reader, const Id *type, const Operand *source);
void ir_store(Reader *reader, Operand pointer, Operand value, const Id *type, uint64_t alignment);
const char *ir_members(Reader *reader, const Id *type, const Operand *members, size_t count);
// Notes that `result` is `pointer` under another type.
void id_alias(Id *result, const Id *pointer);
// The indices of the current access chain, each after a comma.
const char *access_chain_indices(Reader *reader, const Id *base);
const char *ir_query(Reader *reader, const Id *variable, const char *dimension);

// arithmetic.c: such as "_rtz", for an FP Rounding Mode.
const char *rounding_suffix(uint32_t mode);

// entry_points.c
bool parameter_is_copied(const Id *parameter);
bool parameter_is_restrict(const Id *parameter);
void describe_entry_points(Reader *reader);

// Each reads the current instruction if it is of its family, and otherwise gives false.
typedef bool ReadFamily(Reader *reader);
ReadFamily read_memory, read_composite, read_arithmetic, read_conversion, read_extended,
    read_atomic, read_group, read_image;
