// The translator reads only the bitcode of its own version of LLVM, so the clang for this need not
// be the oracle's.
#include "oracles/compiler/clang/to_module.h"

#include "oracles/compiler/clang/clang.h"
#include "oracles/compiler/llvm/version.h"
#include "oracles/support/base/process.h"
#include "oracles/support/formats/module_file.h"

enum { OLDEST = 15, NEWEST = 30, LATEST_SPIRV = 4 }; // Every translator from 15 on writes 1.4.

// The extensions of SPIR-V that the translator may use for those of OpenCL.
static const char *const extensions[][2] = {
    {"cl_khr_extended_bit_ops", "SPV_KHR_bit_instructions"},
    {"cl_khr_integer_dot_product", "SPV_KHR_integer_dot_product"},
    {"cl_khr_subgroup_rotate", "SPV_KHR_subgroup_rotate"},
    {"cl_intel_spirv_subgroups", "SPV_INTEL_subgroups"},
    {"cl_ext_float_atomics",
     "SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max"}};

typedef struct {
  const char *clang, *translator;
  unsigned version;
} Tools;

// The latest that are installed, up to the version `newest`.
static bool find_tools(unsigned newest, Arena *arena, Tools *tools) {
  for (unsigned version = newest; version >= OLDEST; version--) {
    const char *translator = module_find_tool(arena_printf(arena, "llvm-spirv-%u", version), arena);
    *tools = (Tools){translator ? module_find_tool(arena_printf(arena, "clang-%u", version), arena)
                                : NULL,
                     translator, version};
    if (tools->clang)
      return true;
  }
  return false;
}

bool to_module_is_possible(void) {
  Arena arena = {0};
  bool is_possible = find_tools(NEWEST, &arena, &(Tools){0});
  arena_free(&arena);
  return is_possible;
}

static bool translate(const Tools *tools, const Translation *bitcode, const Profile *profile,
                      unsigned minor, const Limits *limits, Arena *arena, Module *module,
                      Error *error) {
  while (minor && profile->spirv_versions && !(profile->spirv_versions >> minor & 1))
    minor--;
  const char *allowed = "--spirv-ext=-all";
  for (size_t i = 0; i < COUNT_OF(extensions); i++)
    if (profile_has(profile, extensions[i][0]))
      allowed = arena_printf(arena, "%s,+%s", allowed, extensions[i][1]);
  Command command = {
      .arguments = (const char *const[]){tools->translator,
                                         arena_printf(arena, "--spirv-max-version=1.%u", minor),
                                         allowed, "-", "-o", "-", NULL},
      .environment = (const char *const[]){"LLVM_DISABLE_SYMBOLIZATION=1", NULL},
      .input = bitcode->ir,
      .input_size = bitcode->ir_size,
      .timeout_seconds = (double)limit_of(limits, LIMIT_COMPILE_TIME),
      .excuses_load = true,
      .output_limit = limit_of(limits, LIMIT_SOURCE)};
  CommandResult result;
  if (!process_run(&command, arena, &result, error))
    return false;
  *module = (Module){arena_copy(arena, result.output, result.output_size + 1),
                     result.output_size / sizeof *module->words,
                     {0}};
  return (!result.signal && !result.exit_status && !result.timed_out) ||
         error_set(error, "llvm-spirv cannot translate it: %.*s", (int)strcspn(result.errors, "\n"),
                   result.errors);
}

// By C99's rule for `inline`, a module at -O0 would import such a function, and not define it.
static bool compile(const Tools *tools, const Source *source, const Profile *profile,
                    const char *text, bool optimises, Arena *arena, Translation *bitcode,
                    Error *error) {
  BuildOptions options;
  const char *arguments = arena_printf(
      arena, "-x cl -c -emit-llvm -o - -w -fno-discard-value-names -fgnu89-inline -O%d %s",
      optimises ? 2 : 0, version_options_for_translator(tools->version));
  return options_parse(text, profile, arena, &options, error) &&
         clang_translate_with(tools->clang, arguments, source, profile, &options, arena, bitcode,
                              error) &&
         (bitcode->ir || error_set(error, "%s", bitcode->first_error));
}

// From SPIR-V 1.4 on, an entry point must list every variable that it uses. Translators leave some
// out, so 1.3 is the second try.
static bool make_module(const Tools *tools, const Source *source, const Profile *profile,
                        const char *options, bool optimises, Arena *arena, Source *module,
                        Error *error) {
  Arena scratch = {0};
  Translation bitcode;
  bool is_compiled = compile(tools, source, profile, options, optimises, &scratch, &bitcode, error);
  bool ok = false;
  for (unsigned minor = LATEST_SPIRV; is_compiled && !ok && minor >= LATEST_SPIRV - 1; minor--) {
    Module words;
    ok = translate(tools, &bitcode, profile, minor, &source->limits, &scratch, &words, error) &&
         module_to_source(arena_printf(&scratch, "%s.spv", source->path), words,
                          &(SourceOptions){.limits = source->limits}, arena, module, error);
  }
  arena_free(&scratch);
  return ok;
}

// Translators have different faults: llvm-spirv-19 makes no valid module of a printf, and
// llvm-spirv-15 does. So older ones are tried too. The error is the newest one's.
bool to_module(const Source *source, const Profile *profile, const char *options, bool optimises,
               Arena *arena, Source *module, Error *error) {
  if (source_is_module(source))
    return error_set(error, "it is a module already");
  Arena scratch = {0};
  Tools tools;
  bool is_found = find_tools(NEWEST, &scratch, &tools) ||
                  error_set(error, "no llvm-spirv is installed with a clang of its version");
  bool ok =
      is_found && make_module(&tools, source, profile, options, optimises, arena, module, error);
  while (is_found && !ok && find_tools(tools.version - 1, &scratch, &tools))
    ok = make_module(&tools, source, profile, options, optimises, arena, module, &(Error){0});
  arena_free(&scratch);
  return ok;
}
