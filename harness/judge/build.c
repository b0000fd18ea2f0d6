// Judges a driver's compiler against clang. Compilers may differ on much: extensions to the
// language, built-ins of their own, and which violations they only warn of. So a disagreement is
// the driver's fault only in the plainest cases.
#include "harness/judge/judge.h"

#include "harness/execute/log.h"

#include <ctype.h>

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

static bool is_plainly_invalid(const Compilation *compilation, Arena *arena) {
  const Source *source = compilation->source;
  static const char *const syntax[] = {"expected ", "function definition is not allowed",
                                       "extraneous ", "unterminated ", NULL};
  const Program *program = compilation->program;
  const char *message = log_complaint(program->rejection, arena);
  const char *directive = strstr(source->text, arena_printf(arena, "#error %s", message));
  return !program->rejection_is_optional &&
         (log_mentions(message, syntax) || directive ||
          names_unknown_variable(message, source, arena)) &&
         !compilation_suits_some_device(compilation);
}

// What clang lets pass although the standard does not, or NULL.
static const char *find_extension(const Compilation *compilation, Arena *arena) {
  Profile strict = compilation->target->profile;
  strict.macros = arena_printf(arena,
                               "%s -pedantic-errors -Wno-newline-eof -Wno-extra-semi "
                               "-Wno-strict-prototypes -Wno-overlength-strings "
                               // Declared ahead, as drivers have them, built-ins' names are taken.
                               "-cl-no-stdinc -include opencl-c.h",
                               strict.macros);
  Error ignored;
  Program *program = program_compile(compilation->source, &strict, compilation->options, &ignored);
  if (!program)
    return "clang could not check it strictly";
  const char *extension = program->rejection ? arena_printf(arena, "%s", program->rejection) : NULL;
  program_free(program);
  return extension;
}

// Why a correct compiler might reject what clang accepts, or NULL.
static const char *find_excuse(const Compilation *compilation, const Observation *rejection,
                               Arena *arena) {
  const Target *target = compilation->target;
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
  if (log_mentions(compilation->source->text, extensions))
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
  const char *extension = find_extension(compilation, arena);
  return extension ? arena_printf(arena, "the source is not strict OpenCL C: %s", extension) : NULL;
}

Observation judge_build(Runner *runner, const Compilation *compilation, Arena *arena) {
  Workload workload = compilation_workload(compilation, NULL);
  Observation built = runner_build(runner, &workload, arena);
  const char *rejection = compilation->program->rejection, *excuse;
  bool is_rejected = built.result == OBSERVED_FAILURE && built.kind == FAILURE_BUILD_REJECTS_VALID;
  if (built.result == OBSERVED_PASS && rejection) {
    bool is_plain = is_plainly_invalid(compilation, arena);
    built = observation_of(
        is_plain ? OBSERVED_FAILURE : OBSERVED_SKIP, FAILURE_BUILD_ACCEPTS_INVALID,
        arena_printf(arena, "built what clang rejects%s: %s", is_plain ? "" : ", as it may",
                     log_complaint(rejection, arena)));
    built.log = arena_printf(arena, "%.4000s", compilation->program->log);
  } else if (is_rejected && rejection) {
    built.result = OBSERVED_PASS;
  } else if (is_rejected && (excuse = find_excuse(compilation, &built, arena))) {
    built.result = OBSERVED_SKIP;
    built.summary = arena_printf(arena, "%s (not a finding: %s)", built.summary, excuse);
  }
  if (built.result == OBSERVED_FAILURE && compilation->program->has_quoted_options) {
    built.result = OBSERVED_SKIP;
    built.summary = arena_printf(arena, "%s (not a finding: OpenCL gives quotes in -D no meaning)",
                                 built.summary);
  }
  return built;
}
