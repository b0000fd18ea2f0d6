// spirv-val knows OpenCL's environments only up to SPIR-V 1.2, so it checks the rules of SPIR-V
// itself, and this file checks that the module is a kernel's (SPIR-V Environment, "Validation
// Rules").
#include "oracles/support/formats/module_file.h"

#include "oracles/support/base/file.h"
#include "oracles/support/base/process.h"
#include "oracles/support/base/text.h"
#include "oracles/support/formats/number.h"

#include <errno.h>
#include <glob.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <unistd.h>

static Strings find_copies(const char *name, Arena *arena) {
  const char *path = getenv("PATH");
  Strings folders = text_split(path ? path : "", ":", arena), copies = {0};
  glob_t found;
  const char *pattern = path_in_added_drivers("*/bin", arena);
  if (pattern && !glob(pattern, 0, NULL, &found)) {
    for (size_t i = 0; i < found.gl_pathc; i++)
      LIST_PUSH(arena, folders, arena_printf(arena, "%s", found.gl_pathv[i]));
    globfree(&found);
  }
  for (size_t i = 0; i < folders.count; i++) {
    const char *tool = path_join(arena, folders.items[i], name);
    if (!access(tool, X_OK))
      LIST_PUSH(arena, copies, tool);
  }
  return copies;
}

const char *module_find_tool(const char *name, Arena *arena) {
  Strings copies = find_copies(name, arena);
  return copies.count ? copies.items[0] : NULL;
}

static const char *run_copy(const char *tool, const char *option, const Module *module,
                            const Limits *limits, Arena *arena, Error *error) {
  const char *name = path_name(tool);
  Command command = {.arguments = (const char *const[]){tool, "-", option, NULL},
                     .input = (const char *)module->words,
                     .input_size = module->count * sizeof *module->words,
                     .timeout_seconds = (double)limit_of(limits, LIMIT_COMPILE_TIME),
                     .excuses_load = true};
  CommandResult result;
  if (!process_run(&command, arena, &result, error))
    return NULL;
  if (result.timed_out)
    limit_refuse(error, limits, LIMIT_COMPILE_TIME, "%s takes too many seconds", name);
  else if (result.signal)
    error_set(error, "%s failed: %s", name, strsignal(result.signal));
  else if (result.exit_status)
    error_set(
        error, "the module is invalid: %s says: %s", name,
        text_printable(
            arena_printf(arena, "%.*s", (int)strcspn(result.errors, "\n"), result.errors), arena));
  else
    return result.output;
  return NULL;
}

// Gives the tool's output for the module, or NULL. An old version refuses what was added to SPIR-V
// later, so each installed copy is asked.
static const char *run_tool(const char *name, const char *option, const Module *module,
                            const Limits *limits, Arena *arena, Error *error) {
  Strings copies = find_copies(name, arena);
  const char *output = NULL;
  error_set(error, "reading SPIR-V needs %s; install the package spirv-tools", name);
  for (size_t i = 0; i < copies.count && !output; i++)
    output = run_copy(copies.items[i], option, module, limits, arena, error);
  return output;
}

static bool check_instruction(const uint32_t *instruction, Error *error) {
  uint32_t first = instruction_word(instruction, 1);
  switch (instruction_opcode(instruction)) {
  case SpvOpCapability:
    return first != SpvCapabilityShader ||
           error_set(error, "it is a shader for Vulkan or OpenGL, and not an OpenCL kernel");
  case SpvOpMemoryModel:
    if (instruction_word(instruction, 2) != SpvMemoryModelOpenCL)
      return error_set(error, "its memory model is Vulkan's or OpenGL's, and not OpenCL's");
    return first == SpvAddressingModelPhysical32 || first == SpvAddressingModelPhysical64 ||
           error_set(error,
                     "its addressing model is not Physical32 or Physical64, as OpenCL needs");
  case SpvOpEntryPoint:
    return first == SpvExecutionModelKernel ||
           error_set(error, "it has an entry point that is not an OpenCL kernel");
  default: return true;
  }
}

static bool check_form(const Module *module, Error *error) {
  if (!module->count || module->words[0] != SpvMagicNumber)
    return error_set(error, module->count && module->words[0] == __builtin_bswap32(SpvMagicNumber)
                                ? "the module is big-endian, and OpenCL takes the host's byte order"
                                : "it is not SPIR-V: it does not begin with the magic number");
  size_t end = MODULE_HEADER_WORDS;
  bool is_in_function = false;
  for (const uint32_t *at = NULL; (at = module_next(module, at)); end += instruction_length(at)) {
    if (!check_instruction(at, error))
      return false;
    is_in_function = instruction_opcode(at) == SpvOpFunction ||
                     (is_in_function && instruction_opcode(at) != SpvOpFunctionEnd);
  }
  if (end < module->count && !instruction_length(&module->words[end]))
    return error_set(error, "the module is invalid: the instruction at word %zu has no length",
                     end);
  return (end == module->count && !is_in_function) ||
         error_set(error, "the module is truncated: it ends inside %s",
                   end > module->count   ? "its header"
                   : end < module->count ? "an instruction"
                                         : "a function");
}

// The first instruction with an opcode from `first` to `last` whose word `index` is `value`.
static const uint32_t *find(const Module *module, SpvOp first, SpvOp last, size_t index,
                            uint32_t value) {
  const uint32_t *at = NULL;
  while ((at = module_next(module, at)))
    if (instruction_opcode(at) >= first && instruction_opcode(at) <= last &&
        instruction_word(at, index) == value)
      break;
  return at;
}

static bool find_constant_type(const Module *module, uint32_t id, Scalar *scalar, Error *error) {
  for (const uint32_t *at = NULL; (at = module_next(module, at));) {
    if (instruction_opcode(at) != SpvOpDecorate || instruction_word(at, 2) != SpvDecorationSpecId ||
        instruction_word(at, 3) != id)
      continue;
    const uint32_t *constant = find(module, SpvOpSpecConstantTrue, SpvOpSpecConstant, 2, at[1]);
    const uint32_t *type =
        constant ? find(module, SpvOpTypeBool, SpvOpTypeFloat, 1, constant[1]) : NULL;
    if (!type)
      break;
    *scalar = scalar_with_bits(instruction_word(type, 2),
                               instruction_opcode(type) == SpvOpTypeFloat, false);
    return true;
  }
  return error_set(error, "the module has no specialization constant with the id %u", id);
}

static bool parse_specialization(const Module *module, const char *text, Specialization *given,
                                 Error *error) {
  char *rest;
  unsigned long id = strtoul(text, &rest, 10);
  Scalar scalar;
  if (rest == text || *rest != '=' || id > UINT32_MAX)
    return error_set(error, "a specialization is written as ID=VALUE, not as '%s'", text);
  if (!find_constant_type(module, (uint32_t)id, &scalar, error))
    return false;
  rest++;
  if (*rest == '-' && !scalar_is_float(scalar))
    scalar = scalar_with_bits(8 * scalar_size(scalar), false, true);
  *given = (Specialization){(uint32_t)id, scalar_size(scalar), 0};
  return number_parse(scalar, rest, &given->bits) ||
         error_set(error, "specialization constant %lu is a %s, which '%s' is not", id,
                   scalar_name(scalar), rest);
}

static bool specialize(Module *module, Specialization given, Arena *arena, Error *error) {
  Scalar scalar;
  if (!find_constant_type(module, given.id, &scalar, error))
    return false;
  if (given.size != scalar_size(scalar))
    return error_set(error, "specialization constant %u has %u bytes, not %u", given.id,
                     scalar_size(scalar), given.size);
  module_specialize(module, given, arena);
  return true;
}

static bool specialize_all(Module *module, const SourceOptions *options, Arena *arena,
                           Error *error) {
  const Specializations lists[] = {module->specializations, options->specializations};
  module->specializations = (Specializations){0};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    for (size_t j = 0; j < lists[i].count; j++)
      if (!specialize(module, lists[i].items[j], arena, error))
        return false;
  for (size_t i = 0; i < options->specialization_texts.count; i++) {
    Specialization given;
    if (!parse_specialization(module, options->specialization_texts.items[i], &given, error) ||
        !specialize(module, given, arena, error))
      return false;
  }
  return true;
}

// A string of the module may span lines, or hold any bytes. Afterwards each instruction has one
// line, of printable ASCII.
static void flatten_strings(char *text) {
  bool is_quoted = false, is_escaped = false;
  for (; *text; text++) {
    is_quoted ^= *text == '"' && !is_escaped;
    is_escaped = is_quoted && *text == '\\' && !is_escaped;
    if (is_quoted && (*text < ' ' || *text > '~'))
      *text = ' ';
  }
}

bool module_to_source(const char *path, Module module, const SourceOptions *options, Arena *arena,
                      Source *source, Error *error) {
  Arena scratch = {0};
  options = options ? options : &(SourceOptions){0};
  const Limits *limits = &options->limits;
  const char *disassembly = NULL;
  if (check_form(&module, error) && run_tool("spirv-val", NULL, &module, limits, &scratch, error) &&
      specialize_all(&module, options, &scratch, error))
    disassembly = run_tool("spirv-dis", "--no-header", &module, limits, &scratch, error);
  if (disassembly) {
    flatten_strings((char *)disassembly);
    *source = source_of(arena_printf(arena, "%s", path), module_text(&module, disassembly, arena));
    source->limits = *limits;
  }
  arena_free(&scratch);
  return disassembly || error_set(error, "%s: %s", path, error->message);
}

bool module_load(const char *path, const SourceOptions *options, Arena *arena, Source *source,
                 Error *error) {
  const Limits *limits = options ? &options->limits : NULL;
  Arena scratch = {0};
  size_t size;
  const char *bytes = file_read(path, limit_of(limits, LIMIT_SOURCE), &scratch, &size, error);
  if (!bytes && errno == EFBIG)
    limit_refuse(error, limits, LIMIT_SOURCE, "%s is too large", path);
  bool ok = bytes;
  if (ok) {
    Module module = {arena_copy(&scratch, bytes, size + 1), size / sizeof(uint32_t), {0}};
    ok = size % sizeof(uint32_t) && module.count && module.words[0] == SpvMagicNumber
             ? error_set(error, "%s: the module is truncated: it ends inside a word", path)
             : module_to_source(path, module, options, arena, source, error);
  }
  arena_free(&scratch);
  return ok;
}
