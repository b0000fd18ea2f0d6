// Judges a driver's compiler against clang. Compilers may differ on much: extensions to the
// language, built-ins of their own, and which violations they only warn of. So a disagreement is
// the driver's fault only in the plainest cases.
#include "harness/judge/judge.h"

#include "harness/execute/log.h"
#include "harness/judge/excuse.h"
#include "oracles/support/model/module.h"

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
         !compilation_vendor_builtin(compilation, false, arena) &&
         (log_mentions(message, syntax) || directive ||
          names_unknown_variable(message, source, arena)) &&
         !compilation_suits_some_device(compilation);
}

Observation judge_build(Runner *runner, const Compilation *compilation, Arena *arena) {
  Workload workload = compilation_workload(compilation, NULL);
  const char *rejection = compilation->program->rejection;
  // A driver need not survive a module that is not for it.
  bool is_module = source_is_module(compilation->source);
  if (is_module && rejection)
    return observation_skip(rejection);
  workload.makes_kernels = rejection;
  Observation built = runner_build(runner, &workload, arena);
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
  }
  if (built.result == OBSERVED_FAILURE && compilation->program->build_excuse)
    return excuse_apply(built, compilation->program->build_excuse, arena);
  return is_rejected && !rejection && !is_module
             ? excuse_rejection(runner, compilation, built, arena)
             : built;
}
