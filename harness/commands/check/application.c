// The layer gets its settings through the census, and the census tells us afterwards what it met.
#include "harness/commands/check/application.h"

#include "oracles/support/base/file.h"
#include "oracles/support/base/process.h"
#include "oracles/support/base/text.h"
#include "oracles/support/formats/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

enum { KEY_KERNEL = 0x200, KEY_LAUNCH, KEY_FIRST, KEY_DISK, KEY_TIME, KEY_LAUNCH_TIME };

static const struct argp_option flags[] = {
    {"out", 'o', "OUT", 0, "the folder to write to; it will hold the application's data", 0},
    {"kernel", KEY_KERNEL, "GLOB", 0, "take only the kernels whose name matches; repeatable", 0},
    {"launch", KEY_LAUNCH, "N", 0,
     "take each kernel's Nth launch, from 1, instead of the first few; repeatable", 0},
    {"first", KEY_FIRST, "N", 0, "take this many launches of each kernel and shape (3)", 0},
    {"disk", KEY_DISK, "BYTES", 0, "the most that the launches may fill, with K, M or G (1G)", 0},
    {"time", KEY_TIME, "SECONDS", 0, "end the application after this long", 0},
    {"launch-time", KEY_LAUNCH_TIME, "SECONDS", 0,
     "a launch that runs for longer has hung, and its process is ended (60)", 0},
    {0},
};

static void add_kernel(const struct argp_state *state, CaptureSettings *settings,
                       const char *pattern) {
  size_t used = strlen(settings->kernels), room = sizeof settings->kernels - used;
  if (!*pattern || strchr(pattern, ' '))
    argp_error(state, "--kernel needs a kernel's name or a pattern, not '%s'", pattern);
  if ((size_t)snprintf(settings->kernels + used, room, "%s ", pattern) >= room)
    argp_error(state, "the patterns of --kernel can have %zu characters in all",
               sizeof settings->kernels - 1);
}

static void add_number(const struct argp_state *state, CaptureSettings *settings,
                       const char *text) {
  size_t count = 0;
  while (count < CENSUS_NUMBERS && settings->numbers[count])
    count++;
  if (count == CENSUS_NUMBERS)
    argp_error(state, "--launch can be given %d times; --first takes more", CENSUS_NUMBERS);
  else
    settings->numbers[count] = cli_parse_number(state, "--launch", text, 1, INT64_MAX);
}

static error_t parse(int key, char *value, struct argp_state *state) {
  ApplicationOptions *options = state->input;
  CaptureSettings *settings = &options->settings;
  switch (key) {
  case 'o': options->out = value; break;
  case KEY_KERNEL: add_kernel(state, settings, value); break;
  case KEY_LAUNCH: add_number(state, settings, value); break;
  case KEY_FIRST:
    settings->launches_a_shape = cli_parse_number(state, "--first", value, 1, UINT32_MAX);
    break;
  case KEY_DISK:
    if (!limit_parse_size(value, UINT64_C(1) << 50, &settings->disk_bytes))
      argp_error(state, "--disk needs a number of bytes above 0, with K, M or G, not '%s'", value);
    break;
  case KEY_TIME: options->seconds = cli_parse_seconds(state, "--time", value); break;
  case KEY_LAUNCH_TIME:
    settings->launch_seconds = cli_parse_number(state, "--launch-time", value, 1, UINT32_MAX);
    break;
  case ARGP_KEY_ARGS:
    options->command = (const char *const *)state->argv + state->next;
    state->next = state->argc;
    break;
  case ARGP_KEY_SUCCESS:
    if (!options->command)
      argp_error(state, "name the application's command after --");
    if (!options->out || !*options->out)
      argp_error(state, "-o OUT is needed: the folder for the launches");
    if (settings->numbers[0] && settings->launches_a_shape)
      argp_error(state, "give either --launch or --first");
    break;
  default: return ARGP_ERR_UNKNOWN;
  }
  return 0;
}

const struct argp application_parser = {.options = flags, .parser = parse};

// The loader puts the last layer nearest to the application. The two libraries named here would
// load binaries that they cached before any source was seen.
static bool run_command(ApplicationOptions *options, const char *folder, CommandResult *result,
                        Error *error) {
  Arena *arena = &options->shared.arena;
  const char *own = process_sibling("clverdict-layer.so", arena), *others = getenv("OPENCL_LAYERS");
  char whole[PATH_MAX];
  if (access(own, R_OK) || !realpath(folder, whole))
    return error_set(error, "cannot read %s: %m", access(own, R_OK) ? own : folder);
  const char *const environment[] = {arena_printf(arena, "OPENCL_LAYERS=%s%s%s",
                                                  others ? others : "",
                                                  others && *others ? ":" : "", own),
                                     arena_printf(arena, CAPTURE_VARIABLE "=%s", whole),
                                     "PYOPENCL_NO_CACHE=1", "OPENCV_OPENCL_CACHE_ENABLE=0", NULL};
  fflush(stdout);
  return process_run_in_foreground(
      &(Command){options->command, environment, .timeout_seconds = options->seconds},
      options->shared.json ? STDERR_FILENO : STDOUT_FILENO, result, error);
}

static int by_name(const void *left, const void *right) {
  return strcmp(((const CapturedKernel *)left)->name, ((const CapturedKernel *)right)->name);
}

static int by_number(const void *left, const void *right) {
  return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

static void list_kernels(const Census *census, const char *folder, Strings earlier, Arena *arena,
                         ApplicationRun *run) {
  Strings names;
  Error ignored;
  folder_list(folder, arena, &names, &ignored);
  if (names.count)
    qsort((void *)names.items, names.count, sizeof *names.items, by_number);
  for (const CensusKernel *entry = census->kernels; entry < census->kernels + CENSUS_KERNELS;
       entry++) {
    if (!entry->launches)
      continue;
    CapturedKernel kernel = {
        arena_string(arena, entry->name, strnlen(entry->name, sizeof entry->name)), entry->launches,
        entry->missed,
        .reason = arena_string(arena, entry->reason, strnlen(entry->reason, sizeof entry->reason))};
    if (entry->waiting && !kernel.missed)
      kernel.reason = "it was still waiting to start when the application ended";
    kernel.missed += entry->waiting;
    const char *prefix = census_folder_prefix(kernel.name, arena);
    for (size_t i = 0; i < names.count; i++) {
      if (strncmp(names.items[i], prefix, strlen(prefix)) || text_is_among(names.items[i], earlier))
        continue;
      const char *path = path_join(arena, path_join(arena, folder, names.items[i]), "case.json");
      if (file_exists(path))
        LIST_PUSH(arena, kernel.cases, path);
    }
    run->launches += kernel.launches;
    run->saved += kernel.cases.count;
    LIST_PUSH(arena, run->kernels, kernel);
  }
  run->launches += census->unlisted;
  if (run->kernels.count)
    qsort(run->kernels.items, run->kernels.count, sizeof *run->kernels.items, by_name);
}

static bool was_saved(const ApplicationRun *run, const CensusKernel *entry, Arena *arena) {
  const char *name =
      arena_printf(arena, "/%s%" PRIu64, census_folder_prefix(entry->name, arena), entry->launches);
  for (size_t k = 0; k < run->kernels.count; k++)
    for (size_t i = 0; i < run->kernels.items[k].cases.count; i++) {
      const char *found = strstr(run->kernels.items[k].cases.items[i], name);
      if (found && strchr("/.", found[strlen(name)]))
        return true;
    }
  return false;
}

static void add_notes(const Census *census, const CommandResult *result, Arena *arena,
                      ApplicationRun *run) {
  if (!census->processes)
    LIST_PUSH(arena, run->notes,
              "No process loaded the capture layer. Either the command did not use OpenCL, or its "
              "ICD loader "
              "ignores OPENCL_LAYERS: ocl-icd needs to be 2.3 or later, and some vendors ship a "
              "loader of their own.");
  else if (!run->launches)
    LIST_PUSH(arena, run->notes, "The application launched no kernel.");
  if (census->unlisted)
    LIST_PUSH(arena, run->notes,
              arena_printf(arena,
                           "%" PRIu64
                           " launches were not captured: their kernels came after the first %d.",
                           census->unlisted, CENSUS_KERNELS));
  if (census->left_out)
    LIST_PUSH(arena, run->notes,
              arena_printf(arena,
                           "The disk budget, which --disk raises, had no room for %" PRIu64
                           " of the kernels' further launches.",
                           census->left_out));
  if (result->timed_out)
    LIST_PUSH(arena, run->notes, "The application was ended by --time.");
  const CensusKernel *latest =
      census->latest ? &census->kernels[(census->latest - 1) % CENSUS_KERNELS] : NULL;
  if (result->signal && latest && !was_saved(run, latest, arena))
    LIST_PUSH(arena, run->notes,
              arena_printf(arena,
                           "The last launch before the signal was not saved. To take it, add: "
                           "--kernel %.200s --launch %" PRIu64,
                           latest->name, latest->launches));
}

static bool run_in(ApplicationOptions *options, const char *folder, ApplicationRun *run,
                   Error *error) {
  Arena *arena = &options->shared.arena;
  const char *census_path = path_join(arena, folder, CENSUS_NAME);
  Strings earlier;
  CommandResult result;
  unlink(census_path);
  Census *census = folder_list(folder, arena, &earlier, error) ? census_open(folder, error) : NULL;
  if (!census)
    return false;
  census->settings = options->settings;
  bool ok = run_command(options, folder, &result, error);
  if (ok) {
    *run = (ApplicationRun){.status = result.signal ? 128 + result.signal : result.exit_status};
    list_kernels(census, folder, earlier, arena, run);
    add_notes(census, &result, arena, run);
  }
  census_close(census);
  unlink(census_path);
  return ok;
}

// Anything else in the folder is the user's.
static void remove_captures(const char *folder, Arena *arena) {
  Strings names;
  Error ignored;
  folder_list(folder, arena, &names, &ignored);
  for (size_t i = 0; i < names.count; i++) {
    const char *path = path_join(arena, folder, names.items[i]);
    if (file_exists(path_join(arena, path, RECORDING_NAME)))
      folder_remove(path);
  }
}

bool application_run(ApplicationOptions *options, const char *folder, bool replaces,
                     ApplicationRun *run, Error *error) {
  if (!folder_make(folder, error))
    return false;
  int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  bool ok = !flock(lock, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK ||
            error_set(error, "another command is capturing to %s", folder);
  if (ok && replaces)
    remove_captures(folder, &options->shared.arena);
  ok = ok && run_in(options, folder, run, error);
  close(lock);
  return ok;
}
