// Finds the targets: each kind lists its drivers, all are asked at once, and their devices get ids.
// Ids are given before --target picks among them, so that an id does not depend on the choice.
#include "harness/execute/kind.h"

#include "harness/execute/machine.h"
#include "harness/execute/remote/host.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/parallel.h"
#include "oracles/support/base/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

enum { MOST_REQUESTS = 64 };

static const TargetKind *const kinds[] = {&opencl_kind, &ocloc_kind, &remote_kind};

static int compare_strings(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bool starts_with_any(const char *text, Strings prefixes) {
  for (size_t i = 0; i < prefixes.count; i++)
    if (!strncmp(text, prefixes.items[i], strlen(prefixes.items[i])))
      return true;
  return false;
}

static Strings environment_of(const Target *target) {
  Strings ours = {(const char **)environ, .count = 0};
  while (environ[ours.count])
    ours.count++;
  return target->host ? target->host->environment : ours;
}

void target_set_driver(Target *target, const Driver *driver, Arena *arena) {
  Strings all = environment_of(target), variables = {0};
  for (size_t i = 0; i < all.count; i++)
    if (starts_with_any(all.items[i], driver->variables) &&
        !starts_with_any(all.items[i], driver->caches))
      LIST_PUSH(arena, variables, arena_printf(arena, "%s", all.items[i]));
  for (size_t i = 0; i < driver->defaults.count; i++) {
    const char *usual = driver->defaults.items[i];
    bool is_set = false;
    for (size_t k = 0; k < all.count; k++)
      is_set |= !strncmp(all.items[k], usual, strcspn(usual, "=") + 1);
    if (!is_set)
      LIST_PUSH(arena, variables, usual);
  }
  if (variables.count)
    qsort(variables.items, variables.count, sizeof *variables.items, compare_strings);
  target->driver = driver;
  target->about.environment = variables;
}

Target target_blank(const TargetKind *kind, const Driver *driver, Arena *arena) {
  Target blank = {{"", "", "", "", "", "", "", "", {0}, "", ""},
                  kind,
                  .runs_kernels = kind->launch,
                  .advice = "",
                  .options = "",
                  .library = ""};
  target_set_driver(&blank, driver, arena);
  return blank;
}

typedef struct {
  const Target *blank;
  TargetList found;
  Arena arena;
} Inquiry;

static void *inquire(void *context) {
  Inquiry *inquiry = context;
  if (inquiry->blank->error)
    LIST_PUSH(&inquiry->arena, inquiry->found, *inquiry->blank);
  else
    inquiry->found = inquiry->blank->kind->describe(inquiry->blank, &inquiry->arena);
  return NULL;
}

static TargetList describe_all(const TargetList *blanks, Arena *arena) {
  Inquiry *inquiries = ARENA_ARRAY(arena, Inquiry, blanks->count);
  for (size_t i = 0; i < blanks->count; i++)
    inquiries[i].blank = &blanks->items[i];
  parallel_for_each(inquiries, blanks->count, sizeof *inquiries, inquire);
  TargetList targets = {0};
  for (Inquiry *one = inquiries; one < inquiries + blanks->count; one++) {
    for (size_t i = 0; i < one->found.count; i++)
      LIST_PUSH(arena, targets, one->found.items[i]);
    arena_adopt(arena, &one->arena);
  }
  return targets;
}

const char *target_base_id(const Target *target, Arena *arena) {
  if (*target->about.id)
    return target->about.id;
  const char *name = target->driver->name, *file = path_name(target->about.icd);
  if (!*name)
    name = text_slug(*target->about.platform ? target->about.platform
                                             : arena_string(arena, file, strcspn(file, ".")),
                     arena);
  const char *version = target->about.driver + strcspn(target->about.driver, "0123456789");
  size_t length = strspn(version, "0123456789");
  if (version[length] == '.')
    length += 1 + strspn(version + length + 1, "0123456789");
  return arena_printf(arena, "%s%s%.*s", name, length ? "-" : "", (int)length, version);
}

static void add_with_unique_id(TargetList *targets, Target target, const char *id, Arena *arena) {
  target.about.id = id;
  for (size_t i = 0, number = 2; i < targets->count; i++)
    if (!strcmp(targets->items[i].about.id, target.about.id))
      target.about.id = arena_printf(arena, "%s-%zu", id, number++);
  LIST_PUSH(arena, *targets, target);
}

static uint64_t mix(uint64_t hash, const char *text) {
  return XXH3_64bits_withSeed(text, strlen(text), hash);
}

// Not the device's name: the shards of a campaign may move between machines.
static uint64_t version_key(const Target *target) {
  uint64_t key =
      mix(mix(mix(0, target->about.platform_version), target->about.driver), target->options);
  for (size_t i = 0; i < target->about.environment.count; i++)
    if (strncmp(target->about.environment.items[i], "CUDA_VISIBLE_DEVICES=", 21))
      key = mix(key, target->about.environment.items[i]);
  return key;
}

// Each machine's devices are in a row, and are numbered as they would be on that machine.
static TargetList name_devices(const TargetList *devices, Arena *arena) {
  TargetList named = {0}, of_machine = {0};
  for (size_t i = 0; i < devices->count; i++) {
    const Target *device = &devices->items[i];
    if (i && device->host != device[-1].host)
      of_machine.count = 0;
    add_with_unique_id(&of_machine, *device, target_base_id(device, arena), arena);
    const char *id = of_machine.items[of_machine.count - 1].about.id;
    add_with_unique_id(&named, *device,
                       device->host && *device->host->name
                           ? arena_printf(arena, "%s@%s", id, device->host->name)
                           : id,
                       arena);
  }
  return named;
}

static TargetList name_targets(const TargetList *devices, const Strings *build_options,
                               Arena *arena) {
  TargetList named = name_devices(devices, arena), targets = {0};
  for (size_t i = 0; i < named.count; i++) {
    Target target = named.items[i];
    size_t sets = target.error ? 0 : build_options->count;
    for (size_t set = 0; set < (sets ? sets : 1); set++) {
      target.options = sets ? build_options->items[set] : "";
      target.version_key = version_key(&target);
      const char *suffix = text_slug(target.options, arena);
      add_with_unique_id(
          &targets, target,
          arena_printf(arena, "%s%s%.48s", named.items[i].about.id, *suffix ? "+" : "", suffix),
          arena);
    }
  }
  return targets;
}

// "pocl" and "pocl-3.1" serve for "pocl-3.1+cl-opt-disable" and for "pocl-3.1@board".
uint64_t target_matches(const Target *target, const Strings *patterns, Arena *arena) {
  const char *id = target->about.id, *family = target->driver->name;
  const char *names[] = {id,
                         arena_string(arena, id, strcspn(id, "+")),
                         arena_string(arena, id, strcspn(id, "+@")),
                         *family ? family : id,
                         target->about.platform,
                         target->about.device};
  uint64_t matches = 0;
  for (size_t i = 0; i < patterns->count; i++)
    for (size_t name = 0; name < COUNT_OF(names); name++)
      if (!fnmatch(patterns->items[i], names[name], FNM_CASEFOLD))
        matches |= UINT64_C(1) << i;
  return matches;
}

// The requests are the patterns, the --icd files, and then the workers.
static void select_targets(const TargetList *all, const TargetOptions *options, Arena *arena,
                           Targets *targets) {
  TargetList kept = {0};
  uint64_t still_asked = 0, matched = 0;
  for (size_t i = 0; i < all->count; i++)
    matched |= target_matches(&all->items[i], &options->patterns, arena);
  // A driver that did not load has no names to match, and may be the one that was meant.
  bool keeps_errors = (size_t)__builtin_popcountll(matched) < options->patterns.count;
  for (int with_error = 0; with_error < 2; with_error++) {
    targets->count = kept.count;
    for (size_t i = 0; i < all->count; i++) {
      Target target = all->items[i];
      uint64_t matches = target_matches(&target, &options->patterns, arena);
      target.requests |= matches;
      // Nobody knows what a worker has that did not answer.
      bool is_chosen = matches || !options->patterns.count || (target.host && !*target.host->name);
      if (with_error == (target.error != NULL) && (is_chosen || (with_error && keeps_errors))) {
        LIST_PUSH(arena, kept, target);
        still_asked |= is_chosen ? target.requests : 0;
      }
    }
  }
  targets->items = kept.items;
  targets->count_with_errors = kept.count;
  for (size_t i = 0; i < options->patterns.count; i++)
    LIST_PUSH(arena, targets->requests,
              arena_printf(arena, "--target %s", options->patterns.items[i]));
  for (size_t i = 0; i < options->icds.count; i++)
    LIST_PUSH(arena, targets->requests,
              still_asked >> targets->requests.count & 1
                  ? arena_printf(arena, "--icd %s", options->icds.items[i])
                  : NULL);
  for (size_t i = 0; i < options->workers.count; i++)
    LIST_PUSH(
        arena, targets->requests,
        still_asked >> targets->requests.count & 1 || !options->patterns.count
            ? arena_printf(arena, "--worker %s", text_shell_word(options->workers.items[i], arena))
            : NULL);
}

static bool list_blanks(const TargetOptions *options, TargetList *blanks, Arena *arena,
                        Error *error) {
  uint64_t local = 0; // The request for this machine.
  for (size_t i = 0; i < options->workers.count; i++)
    if (!strcmp(options->workers.items[i], LOCAL_WORKER))
      local = UINT64_C(1) << (options->patterns.count + options->icds.count + i);
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    if ((kinds[i] == &remote_kind || local || !options->workers.count) &&
        !kinds[i]->list(options, blanks, arena, error))
      return false;
  const char *machine = machine_describe(arena);
  for (size_t i = 0; i < blanks->count; i++)
    if (!blanks->items[i].host) {
      blanks->items[i].about.machine = machine;
      blanks->items[i].requests |= local;
    }
  return true;
}

bool targets_discover(const TargetOptions *options, Arena *arena, Targets *targets, Error *error) {
  *targets = (Targets){0};
  if (options->icds.count + options->patterns.count + options->workers.count > MOST_REQUESTS)
    return error_set(error, "--icd, --target and --worker can be given %d times in all",
                     MOST_REQUESTS);
  if (!drivers_check_own(error))
    return false;
  TargetList blanks = {0};
  if (!list_blanks(options, &blanks, arena, error))
    return false;
  TargetList devices = describe_all(&blanks, arena);
  TargetList all = name_targets(&devices, &options->build_options, arena);
  select_targets(&all, options, arena, targets);
  return true;
}

static bool is_answered(const Targets *targets, size_t request, const bool *ran, Error *why) {
  const char *text = targets->requests.items[request];
  error_set(why, "%s matches no target; `clverdict devices` lists them", text);
  for (const Target *at = targets->items + targets->count;
       at < targets->items + targets->count_with_errors; at++)
    if (!at->lacks_device || at->requests)
      error_set(why, "%s\n  %s is left out: %s", why->message, at->about.icd, at->error);
  for (size_t i = targets->count_with_errors; i--;) {
    const Target *target = &targets->items[i];
    if (!(target->requests >> request & 1))
      continue;
    if (!target->error && (!ran || ran[i]))
      return true;
    const char *machine = target->host ? target->host->name : "";
    error_set(why, "%s%s%s: %s", text, *machine ? ", on " : "", machine,
              target->error ? target->error : "nothing ran on it");
  }
  return false;
}

bool targets_answer_requests(const Targets *targets, const bool *ran, Error *why) {
  for (size_t i = 0; i < targets->requests.count; i++)
    if (targets->requests.items[i] && !is_answered(targets, i, ran, why))
      return false;
  return targets->count ||
         error_set(why, "no OpenCL device was found; `clverdict devices` says why, and on Debian "
                        "the package pocl-opencl-icd brings one");
}

bool target_is_cut_off(const Target *target) {
  return target->host && host_outage(target->host) > HOST_BRIEF_OUTAGE;
}

const char *target_options(const Target *target, const char *more, Arena *arena) {
  bool has_both = *target->options && more && *more;
  return arena_printf(arena, "%s%s%s", target->options, has_both ? " " : "", more ? more : "");
}
