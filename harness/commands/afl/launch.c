// Starts afl-fuzz so that it needs no root and changes no setting of the system. Each instance has
// a target and a campaign of its own: the first writes to OUT, and the others are merged into it.
#include "fuzz/afl/job.h"
#include "harness/commands/afl/afl.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

// Most runs give no new case, and with many kernels afl-fuzz may never favour some.
enum { MOST_RUNS_A_CASE = 100, LARGEST_LOG = 1 << 30, LOG_TAIL = 600 };

typedef struct {
  Process process;
  const char *out, *log;
  int ending; // A pipe that afl-fuzz and its target hold open for as long as either lives.
} Instance;

typedef struct {
  const CampaignOptions *options;
  const char *folder, *out;
  const char *const *target;
  size_t kernel_count;
  Arena arena;
} Launcher;

static void push_all(Arena *arena, Strings *words, const char *const *more) {
  for (; *more; more++)
    LIST_PUSH(arena, *words, *more);
}
#define PUSH(arena, words, ...) push_all(arena, words, (const char *const[]){__VA_ARGS__, NULL})

static const char *const *arguments_for(Launcher *launcher, unsigned index, const char *out) {
  Arena *arena = &launcher->arena;
  const CampaignOptions *options = launcher->options;
  const char *seed = arena_printf(arena, "%" PRIu64, options->seed + index);
  Strings words = {0};
  // The workers have watchdogs of their own, so afl-fuzz's is put out of the way.
  PUSH(arena, &words, "afl-fuzz", "-i", path_join(arena, launcher->folder, "inputs"), "-o",
       path_join(arena, launcher->folder, "instances"), "-x",
       path_join(arena, launcher->folder, "dictionary"), "-t", "600000", "-s", seed, "-T",
       "clverdict", "-S", arena_printf(arena, "%u", index));
  if (options->cases)
    PUSH(arena, &words, "-E",
         arena_printf(arena, "%.0f",
                      (double)options->cases * (double)launcher->kernel_count *
                          (double)MOST_RUNS_A_CASE));
  PUSH(arena, &words, "--", process_sibling("clverdict", arena), "afl", "--serve");
  push_all(arena, &words, launcher->target);
  PUSH(arena, &words, "-o", out, "--seed", seed);
  LIST_PUSH(arena, words, NULL);
  return words.items;
}

static bool start(Launcher *launcher, unsigned index, Instance *instance, Error *error) {
  Arena *arena = &launcher->arena;
  instance->out =
      index ? arena_printf(arena, "%s/campaign-%u", launcher->folder, index) : launcher->out;
  const char *environment[] = {
      arena_printf(arena, "AFL_CUSTOM_MUTATOR_LIBRARY=%s",
                   process_sibling("libclverdict-afl.so", arena)),
      arena_printf(arena, AFL_JOB_VARIABLE "=%s/job", launcher->folder),
      "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1", // Our crashes dump no core.
      "AFL_SKIP_CPUFREQ=1",
      "AFL_NO_AFFINITY=1", // The drivers would inherit its one core.
      "LD_BIND_LAZY=1",    // And its LD_BIND_NOW.
      "AFL_AUTORESUME=1",
      "AFL_DISABLE_TRIM=1",
      "AFL_KILL_SIGNAL=15", // The target saves its campaign first.
      "AFL_FORK_SERVER_KILL_SIGNAL=15",
      "AFL_NO_FASTRESUME=1",      // It would keep the coverage of a job that has since changed.
      "AFL_FRAMESHIFT_DISABLE=1", // It looks for length fields, and ours are under a checksum.
      "AFL_FORKSRV_INIT_TMOUT=600000",
      NULL};
  int output = STDERR_FILENO;
  if (index || !isatty(output)) {
    instance->log = arena_printf(arena, "%s/log-%u", launcher->folder, index);
    output = open(instance->log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (output < 0)
      return error_set(error, "cannot write %s: %m", instance->log);
  }
  Command command = {.arguments = arguments_for(launcher, index, instance->out),
                     .environment = environment};
  int ends[2] = {-1, -1};
  bool ok = (!pipe2(ends, O_CLOEXEC) || error_set(error, "cannot make a pipe: %m")) &&
            process_start(&command, (const int[]){-1, output, output, ends[1]}, 4,
                          &instance->process, error);
  close(ends[1]);
  instance->ending = ends[0];
  if (!ok)
    close(ends[0]);
  if (instance->log)
    close(output);
  return ok || error_set(error, "%s; it is in Debian's package afl++", error->message);
}

// Only an old afl-fuzz waits for its target, which has a campaign to save.
static void await_target(const Instance *instance) {
  for (char byte; read(instance->ending, &byte, 1) < 0 && errno == EINTR;) {
  }
  close(instance->ending);
}

static bool finish(Launcher *launcher, Instance *instance, Error *error) {
  // One that we stop before its target has greeted it takes that for a failure.
  bool was_running = !process_has_ended(&instance->process);
  kill(instance->process.id, SIGTERM);
  while (!process_has_ended(&instance->process))
    usleep(10000);
  CommandResult result = {0};
  process_finish(&instance->process, &result);
  await_target(instance);
  if (result.signal ? result.signal == SIGTERM : was_running || !result.exit_status)
    return true;
  size_t size = 0;
  const char *log =
      instance->log ? file_read(instance->log, LARGEST_LOG, &launcher->arena, &size, error) : NULL;
  if (!log)
    return error_set(error, "afl-fuzz failed");
  return error_set(error, "afl-fuzz failed; %s ends:\n%s", instance->log,
                   log + size - size_min(size, LOG_TAIL));
}

static bool is_over(const CampaignOptions *options, const Instance *instances, double start_time) {
  unsigned ended = 0;
  for (unsigned i = 0; i < options->jobs; i++)
    ended += process_has_ended(&instances[i].process);
  // Without a goal to reach, an instance ends only by failing.
  return (options->interrupt && *options->interrupt) ||
         ended >= (options->cases ? options->jobs : 1) ||
         (options->seconds > 0 && process_clock() - start_time >= options->seconds);
}

bool afl_launch(CampaignOptions *options, const char *folder, size_t kernel_count,
                const char *const *target, Error *error) {
  Launcher launcher = {options, folder, .target = target, .kernel_count = kernel_count};
  launcher.out = arena_printf(&launcher.arena, "%s", store_folder(options->store));
  store_close(options->store);
  Instance *instances = ARENA_ARRAY(&launcher.arena, Instance, options->jobs);
  double start_time = process_clock();
  unsigned started = 0;
  while (started < options->jobs && start(&launcher, started, &instances[started], error))
    started++;
  bool ok = started == options->jobs;
  while (ok && !is_over(options, instances, start_time))
    usleep(50000);
  for (unsigned i = 0; i < started; i++)
    ok &= finish(&launcher, &instances[i], error);
  Error store_error;
  options->store = store_open(launcher.out, options->targets, ok ? error : &store_error);
  ok &= options->store != NULL;
  for (unsigned i = 1; ok && i < started; i++)
    ok = !file_exists(path_join(&launcher.arena, instances[i].out, "campaign.sqlite")) ||
         (store_merge(options->store, instances[i].out, error) &&
          store_finish(options->store, error));
  arena_free(&launcher.arena);
  return ok;
}
