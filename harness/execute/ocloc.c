// The kind of target that is Intel's offline compiler, ocloc: the real GPU compiler, on a machine
// without the GPU. Each build is one run of it. It catches most of its own crashes, and prints
// them.
#include "harness/execute/kind.h"
#include "harness/execute/log.h"
#include "harness/execute/macros.h"
#include "harness/execute/scratch.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/process.h"

#include <fnmatch.h>
#include <signal.h>
#include <stdlib.h>

// ocloc's own errors are negative numbers, of which an exit status keeps the low byte. A small
// status means that a part of the compiler gave up and called exit().
enum {
  LOADER_FAILURE = 127,
  INVALID_BUILD_OPTIONS = -43 & 0xff,
  COMPILATION_CRASH = -5152 & 0xff,
  BUILD_PROGRAM_FAILURE = -11 & 0xff,
};

// Generations whose targets are named after one of their devices. The first is the usual one.
static const char *const named_generations[][2] = {
    {"gen12lp", "tgllp"}, {"gen9", "skl"}, {"gen11", "icllp"}, {"xe-hpg", "acm-g10"}};

static Observation observe(const CommandResult *result, double allowed_seconds, Arena *arena) {
  static const char *const crashes[] = {"Internal Compiler Error", "Callstack", "Stack dump", NULL};
  const char *log = arena_printf(arena, "%.8000s%.8000s", result->output, result->errors);
  const char *end = log_describe_end(result->signal, result->exit_status, arena);
  Observation observation =
      observation_of(OBSERVED_FAILURE, FAILURE_BUILD_REJECTS_VALID,
                     log_explain(arena_printf(arena, "ocloc gave %s", end), log, arena));
  observation.log = log;
  if (result->timed_out && result->cpu_seconds < allowed_seconds / 2) {
    observation.result = OBSERVED_SKIP;
    observation.is_transient = true;
    observation.summary = "the machine was too busy for the build to end in time";
  } else if (result->timed_out) {
    observation.kind = FAILURE_BUILD_HANG;
    observation.summary = "no end while building";
  } else if (result->signal == SIGKILL || result->signal == SIGTERM) {
    observation.result = OBSERVED_SKIP;
    observation.is_transient = true;
  } else if (!result->signal && !result->exit_status) {
    observation = observation_of(OBSERVED_PASS, 0, "");
  } else if (result->signal || result->exit_status < LOADER_FAILURE ||
             result->exit_status == COMPILATION_CRASH || log_mentions(log, crashes)) {
    observation.kind = FAILURE_BUILD_CRASH;
    observation.is_transient = log_shows_starvation(log);
    observation.result = observation.is_transient ? OBSERVED_SKIP : OBSERVED_FAILURE;
  } else if (result->exit_status != BUILD_PROGRAM_FAILURE &&
             result->exit_status != INVALID_BUILD_OPTIONS) {
    observation.result = OBSERVED_SKIP;
  }
  return observation;
}

static Observation build(Runner *runner, const Workload *workload, Arena *arena) {
  const char *arguments[] = {"ocloc",
                             "compile",
                             "-file",
                             "kernel.cl",
                             "-device",
                             runner->target->about.compiler_device,
                             *workload->options ? "-options" : NULL,
                             workload->options,
                             NULL};
  Command command = {arguments, .timeout_seconds = 2 * runner_build_seconds(runner, workload),
                     .cancel = runner->options.cancel};
  Scratch scratch = {0};
  CommandResult result;
  Error error;
  bool ran = scratch_make(&scratch, arena, &error) &&
             (command.environment = scratch_prepare(&scratch, runner->target,
                                                    runner->options.variable, arena, &error)) &&
             file_write(path_join(arena, command.directory = scratch.folder, "kernel.cl"),
                        workload->source->text, workload->source->size, &error) &&
             process_run(&command, arena, &result, &error);
  Observation built =
      !ran ? observation_host_trouble(&error, arena)
      : command.cancel && *command.cancel
          ? observation_of(OBSERVED_NOTHING, 0, "")
          : scratch_excuse(&scratch, observe(&result, command.timeout_seconds, arena), arena);
  scratch_remove(&scratch);
  return built;
}

// What `ocloc COMMAND WORD` answers; NULL if it is not installed. Early versions write the answer
// to a query into a file of that name.
static const char *ask(const char *command, const char *word, Arena *arena) {
  Error error;
  CommandResult result;
  const char *folder = folder_make_temporary(arena, &error), *answer = NULL;
  if (!folder)
    return NULL;
  if (process_run(&(Command){(const char *[]){"ocloc", command, word, NULL}, .directory = folder,
                             .timeout_seconds = 60},
                  arena, &result, &error) &&
      !(answer = file_read(path_join(arena, folder, word), 256, arena, NULL, &error)))
    answer = result.output;
  folder_remove(folder);
  return answer;
}

// The names that `-device` takes: devices, and generations such as "gen9" or "xe2-hpg".
static Strings known_names(Arena *arena) {
  const char *help = ask("compile", "--help", arena),
             *list = help ? strstr(help, "can be: ") : NULL;
  Strings names = {0};
  for (list = list ? strchr(list, ':') : ""; *list == ':' || *list == ',';
       list += strcspn(list + 1, ",\n") + 1)
    LIST_PUSH(arena, names, arena_string(arena, list + 2, strcspn(list + 2, ", \n")));
  return names;
}

static bool is_generation(const char *name) {
  return !fnmatch("gen[0-9]*", name, 0) || !fnmatch("xe*-*", name, 0);
}

static bool is_asked_for(const Target *target, const TargetOptions *options, bool by_default,
                         Arena *arena) {
  for (size_t i = 0; i < options->patterns.count; i++) {
    const char *pattern = options->patterns.items[i], *device = target->about.device;
    if (!strcmp(pattern, target->about.id) || !strcmp(pattern, device) ||
        (*target->about.compiler_device && (by_default || strcasestr(pattern, "ocloc")) &&
         target_matches(target, &(Strings){&pattern, 1, 1}, arena)))
      return true;
  }
  return by_default && !options->patterns.count;
}

// There is a target for each generation that this ocloc knows, and for any device that --target
// names in full.
static void add_targets(Target blank, const TargetOptions *options, bool has_runtime,
                        TargetList *blanks, Arena *arena) {
  Strings names = known_names(arena);
  for (size_t i = 0; i < names.count; i++) {
    const char *name = names.items[i];
    size_t rank = 0;
    while (rank < COUNT_OF(named_generations) && strcmp(name, named_generations[rank][0]) &&
           strcmp(name, named_generations[rank][1]))
      rank++;
    bool is_named = rank < COUNT_OF(named_generations),
         stands_for_generation = is_named || is_generation(name);
    if (is_named && is_generation(name))
      continue;
    blank.about.device = name;
    blank.about.id = arena_printf(arena, "ocloc-%s", name);
    blank.about.compiler_device = stands_for_generation ? name : "";
    bool by_default =
        has_runtime && stands_for_generation &&
        (options->compilers == COMPILERS_ALL || (options->compilers == COMPILERS_USUAL && !rank));
    if (!is_asked_for(&blank, options, by_default, arena))
      continue;
    // A generation's name would compile for all its devices, so take the last of their versions.
    const char *ids = is_generation(name) ? ask("ids", name, arena) : NULL;
    const char *last = ids && strstr(ids, "Matched") ? memrchr(ids, '\n', strlen(ids) - 1) : NULL;
    blank.about.compiler_device =
        last ? arena_string(arena, last + 1, strcspn(last + 1, "\n")) : name;
    LIST_PUSH(arena, *blanks, blank);
  }
}

// ocloc belongs to Intel Compute Runtime, and so comes with its .icd file, if drivers are chosen.
static bool list(const TargetOptions *options, TargetList *blanks, Arena *arena, Error *error) {
  (void)error;
  static const char platform[] = "Intel Compute Runtime (ocloc)";
  Target *runtime = NULL;
  for (size_t i = 0; i < blanks->count; i++)
    if (!strcmp(blanks->items[i].driver->name, "intel-gpu"))
      runtime = &blanks->items[i];
  bool has_runtime = runtime || (options->compilers == COMPILERS_ALL && !options->icds.count &&
                                 !getenv("OCL_ICD_VENDORS"));
  if (!options->patterns.count && !(has_runtime && options->compilers))
    return true;
  const char *version = ask("query", "OCL_DRIVER_VERSION", arena);
  Target blank = target_blank(&ocloc_kind, driver_for_platform(platform, arena), arena);
  if (runtime) {
    runtime->advice = version ? "; its compiler can be tested without one, with --target 'ocloc-*'"
                              : "; its compiler can be tested without one, once ocloc is installed "
                                "(Debian's package is intel-ocloc)";
    blank.about.icd = runtime->about.icd;
    blank.requests = runtime->requests;
  }
  if (!version)
    return true;
  blank.about.platform = platform;
  blank.about.driver = blank.about.platform_version =
      arena_string(arena, version, strcspn(version, " \n"));
  add_targets(blank, options, has_runtime, blanks, arena);
  return true;
}

// Its extensions are those of the reference device that it has a macro for. What no macro tells
// is taken to be little, so that a correct rejection is not blamed.
static TargetList describe(const Target *blank, Arena *arena) {
  Target *target = arena_copy(arena, blank, sizeof *blank);
  target->profile = *profile_reference();
  Strings names = {0};
  char *all = arena_printf(arena, "%s", target->profile.extensions), *rest;
  for (const char *name = strtok_r(all, " ", &rest); name; name = strtok_r(NULL, " ", &rest))
    LIST_PUSH(arena, names, name);
  Runner *runner = runner_create(target, NULL);
  const char **values = macros_ask(runner, &names, "-cl-std=CL3.0", arena);
  runner_free(runner);
  if (!values)
    target->error = "ocloc cannot compile for this device";
  target->profile.extensions = "";
  for (size_t i = 0; values && i < names.count; i++)
    if (values[i])
      target->profile.extensions =
          arena_printf(arena, "%s%s%s", target->profile.extensions,
                       *target->profile.extensions ? " " : "", names.items[i]);
  Profile *profile = &target->profile;
  profile->c_versions = C_VERSION_BIT(110) | C_VERSION_BIT(120) | C_VERSION_BIT(300);
  profile->exact_divide_sqrt = false;
  profile->images = profile_has(profile, "__opencl_c_images");
  profile->local_bytes = profile->constant_bytes = 64 << 10;
  profile->max_parameter_bytes = 1024;
  profile->max_constant_arguments = 8;
  return (TargetList){target, 1, 1};
}

const TargetKind ocloc_kind = {list, describe, sizeof(Runner), .build = build};
