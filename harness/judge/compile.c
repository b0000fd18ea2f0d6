// Has clang read a source as one target's compiler would: with its profile, macros and language.
#include "harness/judge/judge.h"

#include "harness/execute/macros.h"
#include "oracles/support/base/tokenizer.h"

#define NO_MACROS "the driver's macros are not known, as "

bool judge_compile_was_cut_off(const Error *error) {
  return !strncmp(error->message, NO_MACROS, strlen(NO_MACROS));
}

static Program *compile_as(Runner *runner, const Source *source, const char *options, Arena *arena,
                           Error *error) {
  Profile profile = runner_target(runner)->profile;
  Strings names = macros_reserved_in(source, arena);
  Observation asked = {0};
  const char **values =
      names.count ? macros_ask_observed(runner, &names, options, arena, &asked) : NULL;
  // With guessed macros, the oracle might take another path than the driver will.
  if (asked.is_cut_off) {
    error_set(error, NO_MACROS "%s", asked.summary);
    return NULL;
  }
  for (size_t i = 0; values && i < names.count; i++)
    profile.macros = arena_printf(arena, "%s%s", profile.macros,
                                  macros_as_options(names.items[i], values[i], arena));
  return program_compile(source, &profile, options, error);
}

static const char *with_version(const char *options, unsigned version, Arena *arena) {
  return arena_printf(arena, "%s%s-cl-std=CL%u.0", options, *options ? " " : "", version / 100);
}

bool judge_compile(Runner *runner, const Source *source, const char *options, Arena *arena,
                   Compilation *compilation, Error *error) {
  const Target *target = runner ? runner_target(runner) : NULL;
  Program *program = target ? compile_as(runner, source, options, arena, error)
                            : program_compile(source, profile_reference(), options, error);
  *compilation = (Compilation){target, source, options, program};
  unsigned latest = target ? target->profile.max_c_version : 0;
  if (!program || !program->rejection || program->rejection_is_optional || latest < 200 ||
      strstr(options, "-cl-std="))
    return program;
  options = with_version(options, latest, arena);
  Program *later = compile_as(runner, source, options, arena, error);
  if (!later && (clang_error_is_transient(error) || judge_compile_was_cut_off(error))) {
    program_free(program);
    compilation->program = NULL;
    return false;
  }
  if (later && !later->rejection)
    *compilation = (Compilation){target, source, options, later};
  program_free(compilation->program == later ? program : later);
  return true;
}

unsigned compilation_extensions(const Compilation *compilation) {
  static const char *const warnings[] = {"[-Wexcess-initializers]",
                                         "[-Wc23-extensions]",
                                         "[-Wgnu-empty-struct]",
                                         "[-Wgnu-conditional-omitted-operand]",
                                         "[-Wzero-length-array]",
                                         "[-Wmissing-declarations]",
                                         "[-Wconditional-type-mismatch]",
                                         "[-Wpointer-type-mismatch]",
                                         "[-Wincompatible-pointer-types]",
                                         "[-Wpointer-integer-compare]",
                                         "expected ';' at end of declaration list"};
  unsigned extensions = 0;
  for (unsigned i = 0; i < COUNT_OF(warnings); i++)
    extensions |= strstr(compilation->program->log, warnings[i]) ? 1U << i : 0;
  return extensions;
}

static bool is_called(const char *name, const Source *source) {
  for (PpToken token = pp_first(source->text); token.kind != PP_END; token = pp_next(token))
    if (pp_is(token, name) && pp_is(pp_next(token), "("))
      return true;
  return false;
}

static bool has_vendors_prefix(const char *name) {
  static const char *const prefixes[] = {
      "amd_",     "arm_",    "intel_",     "qcom_",    "img_bitwise_", "img_dot_", "img_matmul_",
      "img_swap", "__nvvm_", "__builtin_", "__amdil_", "__ockl_",      "__ocml_",  "__spirv_"};
  for (size_t i = 0; i < COUNT_OF(prefixes); i++)
    if (!strncmp(name, prefixes[i], strlen(prefixes[i])))
      return true;
  return false;
}

const char *compilation_vendor_builtin(const Compilation *compilation, bool has_built,
                                       Arena *arena) {
  static const char *const errors[] = {"use of undeclared identifier '", "use of unknown builtin '",
                                       "nothing defines the function '"};
  const char *rejection = compilation->program->rejection;
  for (size_t i = 0; rejection && i < COUNT_OF(errors); i++) {
    const char *name = strstr(rejection, errors[i]);
    if (!name)
      continue;
    name += strlen(errors[i]);
    name = arena_string(arena, name, strcspn(name, "'"));
    // A function that the source declares may be missed only when its kernel is launched.
    bool is_drivers = has_built && !compilation->program->rejection_is_optional;
    if ((is_drivers || has_vendors_prefix(name)) && is_called(name, compilation->source))
      return arena_printf(arena, "the vendor's built-in %s (define it in a --prelude FILE)", name);
  }
  return NULL;
}

bool compilation_suits_some_device(const Compilation *compilation) {
  const char *options = compilation->options;
  Arena arena = {0};
  const char *tries[] = {options, with_version(options, 200, &arena)};
  bool suits = false;
  for (size_t i = 0; i < (strstr(options, "-cl-std=") ? 1 : COUNT_OF(tries)) && !suits; i++) {
    Error ignored;
    Program *program =
        program_compile(compilation->source, profile_reference(), tries[i], &ignored);
    suits = program && !program->rejection;
    program_free(program);
  }
  arena_free(&arena);
  return suits;
}
