// Walks a module in its order, in which nearly everything is declared before it is used. The reader
// relies on spirv-val for what a module means, but not for its own safety: a word or an <id> that
// is not there is a blank, which LLVM's parser then refuses.
#include "oracles/compiler/spirv/reader.h"

#include <ctype.h>

static const Id blank = {.type = &blank, .element = &blank, .text = "", .alignment = 1};

Id *id_numbered(Reader *reader, uint32_t number) {
  MapValue *entry = map_at(&reader->ids, (uint64_t)number + 1, reader->arena);
  if (!entry->pointer)
    entry->pointer = arena_copy(reader->arena, &blank, sizeof blank);
  Id *id = entry->pointer;
  id->number = number;
  return id;
}

Id *id_at(Reader *reader, size_t index) {
  Id *id = id_numbered(reader, word(reader, index));
  if (id->lacks)
    reader_lack(reader, id->lacks);
  return id;
}

Id *id_define(Reader *reader) {
  Id *id = id_numbered(reader, word(reader, 2));
  id->definition = reader->instruction;
  id->op = opcode(reader);
  id->type = id_at(reader, 1);
  return id;
}

const uint32_t *id_decoration(const Id *id, SpvDecoration decoration, int64_t value) {
  static const uint32_t none = 0;
  for (size_t i = 0; i < id->decorations.count; i++) {
    const uint32_t *at = id->decorations.items[i];
    if (instruction_word(at, 2) == decoration && (value < 0 || instruction_word(at, 3) == value))
      return instruction_length(at) > 3 ? at + 3 : &none;
  }
  return NULL;
}

const char *string_at(Reader *reader, const uint32_t *instruction, size_t index) {
  if (index >= instruction_length(instruction))
    return "";
  const char *start = (const char *)(instruction + index);
  return arena_string(reader->arena, start,
                      strnlen(start, 4 * (instruction_length(instruction) - index)));
}

uint64_t number_at(Reader *reader, size_t index) {
  const Id *id = id_at(reader, index);
  if (!id->is_number)
    reader_lack(reader, "a scope, a memory order or a length that is computed");
  return id->value;
}

void reader_lack(Reader *reader, const char *what) {
  if (reader->lacks)
    return;
  reader->lacks = what;
  reader->lacking_line = reader->line;
}

void reader_lack_import(Reader *reader, const char *kind, const Id *id) {
  reader_lack(reader, TEXT(reader, "the %s %s, which the module imports", kind,
                           id->name ? id->name : "with no name"));
  reader->translation->doubtful = reader->lacks;
}

void reader_lack_instruction(Reader *reader) {
  const char *text = reader->line_text + strspn(reader->line_text, " ");
  text += *text == '%' ? strcspn(text, "=\n") : 0;
  text += strcspn(text, "O\n");
  reader_lack(reader, TEXT(reader, "the instruction %.*s", (int)strcspn(text, " \n"), text));
}

bool reader_advance(Reader *reader) {
  const uint32_t *next = module_next(&reader->module, reader->instruction);
  if (!next)
    return false;
  reader->instruction = next;
  reader->line++;
  reader->line_text += strcspn(reader->line_text, "\n");
  reader->line_text += *reader->line_text == '\n';
  return true;
}

static const char *plain_name(Reader *reader, const char *name) {
  char *plain = arena_printf(reader->arena, "%.64s", name);
  for (char *letter = plain; *letter; letter++)
    *letter = isalnum((unsigned char)*letter) ? *letter : '_';
  return !*plain ? NULL : isdigit((unsigned char)*plain) ? TEXT(reader, "_%s", plain) : plain;
}

// A kernel's options have the latitude that any of the module's instructions has.
static void allow_fast_maths(Reader *reader, uint32_t mask) {
  enum { FINITE = SpvFPFastMathModeNotNaNMask | SpvFPFastMathModeNotInfMask };
  const char **options = &reader->translation->float_options;
  const char *needed[] = {
      mask & (FINITE | SpvFPFastMathModeFastMask) ? " -cl-finite-math-only" : "",
      mask & SpvFPFastMathModeNSZMask ? " -cl-no-signed-zeros" : "",
      mask & SpvFPFastMathModeAllowContractFastINTELMask ? " -cl-mad-enable" : "",
      mask & ~(uint32_t)(FINITE | SpvFPFastMathModeNSZMask |
                         SpvFPFastMathModeAllowContractFastINTELMask)
          ? " -cl-unsafe-math-optimizations"
          : ""};
  for (size_t i = 0; i < COUNT_OF(needed); i++)
    if (!strstr(*options, needed[i]))
      *options = TEXT(reader, "%s%s", *options, needed[i]);
}

static void decorate(Reader *reader) {
  Id *target = id_numbered(reader, word(reader, 1));
  if (opcode(reader) == SpvOpDecorate) {
    LIST_PUSH(reader->arena, target->decorations, reader->instruction);
    if (word(reader, 2) == SpvDecorationFPFastMathMode)
      allow_fast_maths(reader, word(reader, 3));
    return;
  }
  for (size_t i = 2; i < word_count(reader); i++) {
    Id *member = id_numbered(reader, word(reader, i));
    for (size_t j = 0; member != target && j < target->decorations.count; j++)
      LIST_PUSH(reader->arena, member->decorations, target->decorations.items[j]);
  }
}

// The layouts of clang's targets spir and spir64.
static void choose_layout(Reader *reader) {
  reader->pointer_bits = word(reader, 1) == SpvAddressingModelPhysical32 ? 32 : 64;
  fprintf(reader->out,
          "target datalayout = \"e-%si64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-"
          "v256:256-v512:512-v1024:1024\"\n",
          reader->pointer_bits == 32 ? "p:32:32-" : "");
  fputs("declare void @llvm.lifetime.start.p0(i64, ptr)\ndeclare void @llvm.lifetime.end.p0(i64, "
        "ptr)\n",
        reader->out);
}

// A type, a constant, a variable or a function.
static void declare(Reader *reader) {
  SpvOp op = opcode(reader);
  bool is_type = (op >= SpvOpTypeVoid && op <= SpvOpTypeForwardPointer) ||
                 op == SpvOpTypePipeStorage || op == SpvOpTypeNamedBarrier;
  reader->lacks = NULL;
  if (is_type)
    declare_type(reader);
  else if ((op >= SpvOpConstantTrue && op <= SpvOpSpecConstantOp) || op == SpvOpUndef)
    declare_constant(reader);
  else if (op == SpvOpVariable)
    declare_variable(reader);
  else if (op == SpvOpFunction)
    read_function(reader);
  else
    return;
  if (op != SpvOpFunction)
    id_numbered(reader, word(reader, is_type ? 1 : 2))->lacks = reader->lacks;
}

static void read_declaration(Reader *reader) {
  switch (opcode(reader)) {
  case SpvOpCapability: require_capability(reader); break;
  case SpvOpExtension: require_extension(reader); break;
  case SpvOpExtInstImport:
    id_numbered(reader, word(reader, 1))->text = string_at(reader, reader->instruction, 2);
    break;
  case SpvOpMemoryModel: choose_layout(reader); break;
  case SpvOpEntryPoint: LIST_PUSH(reader->arena, reader->entry_points, reader->instruction); break;
  case SpvOpExecutionMode:
  case SpvOpExecutionModeId:
    LIST_PUSH(reader->arena, reader->execution_modes, reader->instruction);
    break;
  case SpvOpName:
    id_numbered(reader, word(reader, 1))->name =
        plain_name(reader, string_at(reader, reader->instruction, 2));
    break;
  case SpvOpDecorate:
  case SpvOpGroupDecorate: decorate(reader); break;
  // The rest is debug information and hints, or comes with a capability that the oracle lacks.
  default: declare(reader);
  }
}

ModuleTranslation spirv_translate(const Source *source, const Profile *profile, Arena *arena,
                                  Arena *scratch) {
  ModuleTranslation translation = {.float_options = ""};
  Text text;
  Reader reader = {.arena = scratch,
                   .module = module_of_source(source, scratch),
                   .profile = profile,
                   .translation = &translation,
                   .out = text_begin(&text),
                   .pointer_bits = 64,
                   .memory_limit = limit_of(&source->limits, LIMIT_MEMORY),
                   .line = 1,
                   .line_text = source->text};
  while (reader_advance(&reader))
    read_declaration(&reader);
  require_version(&reader);
  translation.ir = text_end(&text, scratch);
  reader.arena = arena;
  describe_entry_points(&reader);
  return translation;
}
