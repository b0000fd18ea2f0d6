// Compilers may differ on much: extensions to the language, built-ins of their own, and which
// violations they only warn of. So a disagreement with clang is a fault only in the plainest cases.
#include "harness/execute/compilation.h"

#include "harness/execute/batch.h"
#include "harness/execute/log.h"
#include "harness/execute/macros.h"

#include <ctype.h>

static bool is_plain_value(const char *value) {
  while (isalnum((unsigned char)*value) || (*value && strchr("_.+-", *value)))
    value++;
  return !*value;
}

static Program *compile_as(Runner *runner, const Source *source, const char *options, Arena *arena,
                           Error *error) {
  Profile profile = runner_target(runner)->profile;
  Strings names = macros_reserved_in(source, arena);
  const char **values = names.count ? macros_ask(runner, &names, options, arena) : NULL;
  for (size_t i = 0; values && i < names.count; i++) {
    profile.macros = arena_printf(arena, "%s -U%s", profile.macros, names.items[i]);
    if (values[i])
      profile.macros = arena_printf(arena, "%s -D%s=%s", profile.macros, names.items[i],
                                    is_plain_value(values[i]) ? values[i] : "1");
  }
  return program_compile(source, &profile, options, error);
}

static const char *with_version(const char *options, unsigned version, Arena *arena) {
  return arena_printf(arena, "%s%s-cl-std=CL%u.0", options, *options ? " " : "", version / 100);
}

bool compile_for_target(Runner *runner, const Source *source, const char *options, Arena *arena,
                        Compilation *compilation, Error *error) {
  *compilation = (Compilation){compile_as(runner, source, options, arena, error), options};
  unsigned latest = runner_target(runner)->profile.max_c_version;
  if (!compilation->program || !compilation->program->rejection ||
      compilation->program->rejection_is_optional || latest < 200 || strstr(options, "-cl-std="))
    return compilation->program;
  Error ignored;
  const char *later = with_version(options, latest, arena);
  Program *program = compile_as(runner, source, later, arena, &ignored);
  if (program && !program->rejection) {
    program_free(compilation->program);
    *compilation = (Compilation){program, later};
  } else if (program) {
    program_free(program);
  }
  return true;
}

unsigned compilation_liberties(const Compilation *compilation) {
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
  unsigned liberties = 0;
  for (unsigned i = 0; i < COUNT_OF(warnings); i++)
    liberties |= strstr(compilation->program->log, warnings[i]) ? 1U << i : 0;
  return liberties;
}

bool source_suits_some_device(const Source *source, const char *options) {
  Arena arena = {0};
  const char *tries[] = {options, with_version(options, 200, &arena)};
  bool suits = false;
  for (size_t i = 0; i < (strstr(options, "-cl-std=") ? 1 : COUNT_OF(tries)) && !suits; i++) {
    Error ignored;
    Program *program = program_compile(source, profile_reference(), tries[i], &ignored);
    if (program) {
      suits = !program->rejection;
      program_free(program);
    }
  }
  arena_free(&arena);
  return suits;
}

// No built-in variable or constant begins with a lower-case letter, but for these.
static bool names_unknown_variable(const char *message, const Source *source, Arena *arena) {
  static const char start[] = "use of undeclared identifier '";
  if (strncmp(message, start, sizeof start - 1))
    return false;
  const char *name = message + sizeof start - 1;
  name = arena_string(arena, name, strcspn(name, "'"));
  if (!islower((unsigned char)*name) ||
      log_mentions(name, (const char *const[]){"cl_", "memory_", "atomic_", "_t", "half", "double",
                                               "long", "image", "intel", "linux", "unix", NULL}))
    return false;
  for (const char *use = strstr(source->text, name); use; use = strstr(use + 1, name)) {
    const char *next = use + strlen(name);
    if (next[strspn(next, " \t\n")] == '(')
      return false;
  }
  return true;
}

static bool is_plainly_invalid(const Source *source, const Compilation *compilation, Arena *arena) {
  static const char *const syntax[] = {"expected ", "function definition is not allowed",
                                       "extraneous ", "unterminated ", NULL};
  const Program *program = compilation->program;
  const char *message = log_complaint(program->rejection, arena);
  const char *directive = strstr(source->text, arena_printf(arena, "#error %s", message));
  return !program->rejection_is_optional &&
         (log_mentions(message, syntax) || directive ||
          names_unknown_variable(message, source, arena)) &&
         !source_suits_some_device(source, compilation->options);
}

// What clang lets pass although the standard does not, or NULL.
static const char *find_liberty(const Target *target, const Source *source,
                                const Compilation *compilation, Arena *arena) {
  Profile strict = target->profile;
  strict.macros = arena_printf(arena,
                               "%s -pedantic-errors -Wno-newline-eof -Wno-extra-semi "
                               "-Wno-strict-prototypes -Wno-overlength-strings "
                               // Declared ahead, as drivers have them, built-ins' names are taken.
                               "-cl-no-stdinc -include opencl-c.h",
                               strict.macros);
  Error ignored;
  Program *program = program_compile(source, &strict, compilation->options, &ignored);
  if (!program)
    return "clang could not check it strictly";
  const char *liberty = program->rejection ? arena_printf(arena, "%s", program->rejection) : NULL;
  program_free(program);
  return liberty;
}

// Why a correct compiler might reject what clang accepts, or NULL.
static const char *find_excuse(const Target *target, const Source *source,
                               const Compilation *compilation, const Observation *rejection,
                               Arena *arena) {
  static const char *const refusals[] = {
      "extension",    "not support",   "unsupported",  "n't support",      "requires",
      "too much",     "too many",      "too large",    "exceed",           "out of mem",
      "out of resou", "no space left", "build option", "unknown argument", NULL};
  static const char *const extensions[] = {
      "__builtin_", "__asm",         "typeof",       "_Generic",    "__has_",      "__sync_",
      "__int128",   "#pragma clang", "overloadable", "vector_type", "vector_size", NULL};
  if (log_mentions(log_complaint(rejection->log, arena), refusals))
    return "the driver lacks a feature or a resource";
  if (strstr(compilation->options, "-Werror"))
    return "a compiler may warn of anything, and -Werror is set";
  if (log_mentions(source->text, extensions))
    return "the source uses an extension of clang";
  for (size_t i = 0; i < compilation->program->kernel_count; i++) {
    const Kernel *kernel = &compilation->program->kernels[i];
    if (kernel->unsupported)
      return arena_printf(arena, "the oracle cannot vouch for %s", kernel->unsupported);
    if (kernel->signature.local_bytes > target->profile.local_bytes)
      return "a kernel needs more local memory than the device has";
    if (kernel->signature.required_sub_group || kernel->signature.uses_sub_groups)
      return "the device may lack this kind of sub-group";
    const size_t *group = kernel->signature.required_group;
    if (group[0] * group[1] * group[2] > target->profile.max_group_size)
      return "a kernel requires a larger group than the device has";
  }
  const char *liberty = find_liberty(target, source, compilation, arena);
  return liberty ? arena_printf(arena, "the source is not strict OpenCL C: %s", liberty) : NULL;
}

bool build_is_at_fault(const Target *target, const Source *source, const Compilation *compilation,
                       Arena *arena, Observation *observation) {
  const char *rejection = compilation->program->rejection;
  if (observation->result == OBSERVED_PASS && rejection) {
    bool is_plain = is_plainly_invalid(source, compilation, arena);
    *observation = observation_of(
        is_plain ? OBSERVED_FAILURE : OBSERVED_SKIP, FINDING_BUILD_ACCEPTS_INVALID,
        arena_printf(arena, "built what clang rejects%s: %s", is_plain ? "" : ", as it may",
                     log_complaint(rejection, arena)));
    observation->log = arena_printf(arena, "%.4000s", compilation->program->log);
  } else if (observation->result == OBSERVED_FAILURE &&
             observation->kind == FINDING_BUILD_REJECTS_VALID) {
    const char *excuse =
        rejection ? NULL : find_excuse(target, source, compilation, observation, arena);
    if (rejection)
      observation->result = OBSERVED_PASS;
    if (excuse) {
      observation->result = OBSERVED_SKIP;
      observation->summary =
          arena_printf(arena, "%s (not a finding: %s)", observation->summary, excuse);
    }
  }
  return observation->result == OBSERVED_FAILURE;
}
