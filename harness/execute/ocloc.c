// Each build is one run of ocloc, which catches most of its own crashes and only prints them.
#include "harness/execute/ocloc.h"

#include "harness/execute/batch.h"
#include "harness/execute/log.h"
#include "harness/execute/macros.h"
#include "harness/execute/scratch.h"
#include "harness/execute/worker.h"
#include "oracles/support/base/file.h"

#include <signal.h>

enum { BUILD_PROGRAM_FAILURE = 245 }; // CL_BUILD_PROGRAM_FAILURE as an exit status.

const char *const ocloc_devices[] = {"tgllp", "skl", "icllp", "acm-g10"};

static Observation observe(const CommandResult *result, double allowed_seconds, Arena *arena) {
  static const char *const crashes[] = {"Internal Compiler Error", "Callstack", "Stack dump", NULL};
  const char *log = arena_printf(arena, "%.8000s%.8000s", result->output, result->errors);
  const char *end = describe_end(result->signal, result->exit_status, arena);
  Observation observation =
      observation_of(OBSERVED_FAILURE, FINDING_BUILD_REJECTS_VALID,
                     log_explain(arena_printf(arena, "ocloc gave %s", end), log, arena));
  observation.log = log;
  if (result->timed_out && result->cpu_seconds < allowed_seconds / 2) {
    observation.result = OBSERVED_SKIP;
    observation.summary = "the machine was too busy for the build to end in time";
  } else if (result->timed_out) {
    observation.kind = FINDING_BUILD_HANG;
    observation.summary = "no end while building";
  } else if (result->signal == SIGKILL || result->signal == SIGTERM) {
    observation.result = OBSERVED_SKIP;
  } else if (!result->signal && !result->exit_status) {
    observation = observation_of(OBSERVED_PASS, 0, "");
  } else if (result->signal || log_mentions(log, crashes)) {
    observation.kind = FINDING_BUILD_CRASH;
    observation.result = log_shows_starvation(log) ? OBSERVED_SKIP : OBSERVED_FAILURE;
  } else if (result->exit_status != BUILD_PROGRAM_FAILURE) {
    observation.result = OBSERVED_SKIP;
  }
  return observation;
}

Observation ocloc_build(const Target *target, const Job *job, Command command, Arena *arena) {
  const char *arguments[] = {"ocloc",
                             "compile",
                             "-file",
                             "kernel.cl",
                             "-device",
                             target->about.compiler_device,
                             *job->options ? "-options" : NULL,
                             job->options,
                             NULL};
  command.arguments = arguments;
  CommandResult result;
  Error error;
  if (!file_write(path_join(arena, command.directory, "kernel.cl"), job->source->text,
                  job->source->size, &error) ||
      !process_run(&command, arena, &result, &error)) {
    Observation skip = observation_of(OBSERVED_SKIP, 0, arena_printf(arena, "%s", error.message));
    skip.is_host_trouble = true;
    return skip;
  }
  if (command.cancel && *command.cancel)
    return observation_of(OBSERVED_NOTHING, 0, "");
  return observe(&result, command.timeout_seconds, arena);
}

const char *ocloc_version(Arena *arena) {
  Error error;
  Scratch scratch = {0};
  if (!scratch_make(&scratch, arena, &error))
    return NULL;
  Command command = {.arguments = (const char *[]){"ocloc", "query", "OCL_DRIVER_VERSION", NULL},
                     .directory = scratch.folder,
                     .timeout_seconds = 60};
  CommandResult result;
  const char *version = NULL;
  if (process_run(&command, arena, &result, &error)) {
    // Early versions write the answer to a file, and later ones print it.
    version =
        file_read(path_join(arena, scratch.folder, "OCL_DRIVER_VERSION"), 256, arena, NULL, &error);
    version = version ? version : result.output;
    version = arena_string(arena, version, strcspn(version, " \n"));
  }
  scratch_remove(&scratch);
  return version;
}

// Its extensions are those of the reference device that it has a macro for.
void ocloc_describe(Target *target, Arena *arena) {
  target->profile = *profile_reference();
  Strings names = {0};
  char *all = arena_printf(arena, "%s", target->profile.extensions), *rest;
  for (const char *name = strtok_r(all, " ", &rest); name; name = strtok_r(NULL, " ", &rest))
    LIST_PUSH(arena, names, name);
  Runner *runner = runner_create(target, NULL);
  const char **values = macros_ask(runner, &names, "-cl-std=CL3.0", arena);
  runner_free(runner);
  if (!values) {
    target->error = "ocloc cannot compile for this device";
    return;
  }
  target->profile.extensions = "";
  for (size_t i = 0; i < names.count; i++)
    if (values[i])
      target->profile.extensions =
          arena_printf(arena, "%s%s%s", target->profile.extensions,
                       *target->profile.extensions ? " " : "", names.items[i]);
  target->profile.local_bytes = 64 << 10;
}
