// Discovery: every driver is asked at once, each on a thread of its own. Ids are given before
// --target picks among them, so that a target's id does not depend on the choice.
#include "harness/execute/target.h"

#include "harness/execute/describe.h"
#include "harness/execute/icd.h"
#include "harness/execute/ocloc.h"
#include "oracles/support/base/file.h"

#include <ctype.h>
#include <fnmatch.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

enum { MOST_REQUESTS = 64 };

typedef struct {
  Target blank;
  TargetList found;
  Arena arena;
  pthread_t thread;
  bool has_thread;
} Inquiry;

typedef LIST(Inquiry) Inquiries;

static int compare_strings(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bool is_read_by(const Driver *driver, const char *variable) {
  for (const char *const *cache = driver->caches; *cache; cache++)
    if (!strncmp(variable, *cache, strlen(*cache)))
      return false;
  for (const char *const *prefix = driver->prefixes; *prefix; prefix++)
    if (!strncmp(variable, *prefix, strlen(*prefix)))
      return true;
  return false;
}

static const char *const *variables_of(const Driver *driver, Arena *arena) {
  Strings variables = {0};
  for (char **variable = environ; *variable; variable++)
    if (is_read_by(driver, *variable))
      LIST_PUSH(arena, variables, arena_printf(arena, "%s", *variable));
  for (const char *const *set = driver->defaults; *set; set++)
    if (!getenv(arena_string(arena, *set, strcspn(*set, "="))))
      LIST_PUSH(arena, variables, *set);
  LIST_PUSH(arena, variables, NULL);
  qsort(variables.items, variables.count - 1, sizeof *variables.items, compare_strings);
  return variables.items;
}

static Target blank_target(const char *icd, const char *library, Arena *arena) {
  const Driver *driver = driver_for_library(library);
  return (Target){.about = {"", "", "", "", "", "", icd, "", variables_of(driver, arena)},
                  .options = "",
                  .driver = driver,
                  .library = library};
}

static void *inquire(void *context) {
  Inquiry *inquiry = context;
  if (target_only_builds(&inquiry->blank))
    ocloc_describe(&inquiry->blank, &inquiry->arena);
  if (inquiry->blank.error || target_only_builds(&inquiry->blank))
    LIST_PUSH(&inquiry->arena, inquiry->found, inquiry->blank);
  else
    inquiry->found = describe_driver(&inquiry->blank, &inquiry->arena);
  return NULL;
}

static TargetList inquire_all(Inquiries *inquiries, Arena *arena) {
  for (Inquiry *one = inquiries->items; one < inquiries->items + inquiries->count; one++)
    one->has_thread = !pthread_create(&one->thread, NULL, inquire, one);
  TargetList targets = {0};
  for (Inquiry *one = inquiries->items; one < inquiries->items + inquiries->count; one++) {
    if (one->has_thread)
      pthread_join(one->thread, NULL);
    else
      inquire(one);
    for (size_t i = 0; i < one->found.count; i++)
      LIST_PUSH(arena, targets, one->found.items[i]);
    arena_adopt(arena, &one->arena);
  }
  return targets;
}

// A driver that is named twice is asked once, and answers both requests.
static void add_driver(Inquiries *inquiries, const char *icd, uint64_t requests, Arena *arena) {
  Error error;
  const char *library = icd_library(icd, arena, &error);
  for (size_t i = 0; library && i < inquiries->count; i++)
    if (!strcmp(inquiries->items[i].blank.library, library)) {
      inquiries->items[i].blank.requests |= requests;
      return;
    }
  Target blank = blank_target(icd, library ? library : "", arena);
  blank.requests = requests;
  blank.error = library ? NULL : arena_printf(arena, "%s", error.message);
  LIST_PUSH(arena, *inquiries, (Inquiry){.blank = blank});
}

// Lower-case letters, digits and dots, with one dash for each run of anything else.
static const char *slug(const char *text, Arena *arena) {
  char *result = arena_alloc(arena, strlen(text) + 1), *out = result;
  for (bool has_gap = false; *text; text++) {
    bool is_kept = isalnum((unsigned char)*text) || *text == '.';
    if (is_kept && has_gap && out > result)
      *out++ = '-';
    if (is_kept)
      *out++ = (char)tolower((unsigned char)*text);
    has_gap = !is_kept;
  }
  return result;
}

static const char *base_id(const Target *target, Arena *arena) {
  if (target_only_builds(target))
    return arena_printf(arena, "ocloc-%s", target->about.compiler_device);
  const char *name = target->driver->name, *file = path_name(target->about.icd);
  if (!name)
    name = slug(*target->about.platform ? target->about.platform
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
  for (const char *const *variable = target->about.environment; *variable; variable++)
    if (strncmp(*variable, "CUDA_VISIBLE_DEVICES=", 21))
      key = mix(key, *variable);
  return key;
}

static TargetList name_targets(const TargetList *devices, const Strings *build_options,
                               Arena *arena) {
  TargetList named = {0}, targets = {0};
  for (size_t i = 0; i < devices->count; i++)
    add_with_unique_id(&named, devices->items[i], base_id(&devices->items[i], arena), arena);
  for (size_t i = 0; i < named.count; i++) {
    Target target = named.items[i];
    size_t sets = target.error ? 0 : build_options->count;
    for (size_t set = 0; set < (sets ? sets : 1); set++) {
      target.options = sets ? build_options->items[set] : "";
      target.version_key = version_key(&target);
      const char *suffix = slug(target.options, arena);
      add_with_unique_id(
          &targets, target,
          arena_printf(arena, "%s%s%.48s", named.items[i].about.id, *suffix ? "+" : "", suffix),
          arena);
    }
  }
  return targets;
}

// Bit i: pattern i matches. "pocl" and "pocl-3.1" serve for "pocl-3.1+cl-opt-disable".
static uint64_t match(const Target *target, const Strings *patterns, Arena *arena) {
  const char *id = target->about.id,
             *family = target_only_builds(target) ? "ocloc" : target->driver->name;
  const char *names[] = {id, arena_string(arena, id, strcspn(id, "+")), family ? family : id,
                         target->about.platform, target->about.device};
  uint64_t matches = 0;
  for (size_t i = 0; i < patterns->count; i++)
    for (size_t name = 0; name < COUNT_OF(names); name++)
      if (!fnmatch(patterns->items[i], names[name], FNM_CASEFOLD))
        matches |= UINT64_C(1) << i;
  return matches;
}

// They come with Intel Compute Runtime, and so with its .icd file.
static void add_compilers(Inquiries *inquiries, const TargetOptions *options, Arena *arena) {
  const Target *runtime = NULL;
  for (size_t i = 0; i < inquiries->count; i++)
    if (inquiries->items[i].blank.driver == driver_for_library("igdrcl"))
      runtime = &inquiries->items[i].blank;
  if (!runtime && !options->patterns.count)
    return;
  Target target = blank_target(runtime ? runtime->about.icd : "", "igdrcl", arena);
  target.requests = runtime ? runtime->requests : 0;
  target.about.platform = "Intel Compute Runtime (ocloc)";
  const char *version = NULL;
  for (size_t i = 0; i < OCLOC_DEVICE_COUNT; i++) {
    target.about.device = target.about.compiler_device = ocloc_devices[i];
    target.about.id = base_id(&target, arena);
    bool is_usual =
        options->compilers == COMPILERS_ALL || (options->compilers == COMPILERS_USUAL && !i);
    bool is_wanted = is_usual && !options->patterns.count;
    for (size_t p = 0; p < options->patterns.count; p++) {
      const char *pattern = options->patterns.items[p];
      is_wanted |= match(&target, &(Strings){&pattern, 1, 1}, arena) &&
                   (strcasestr(pattern, "ocloc") || !strcmp(pattern, ocloc_devices[i]) ||
                    (is_usual && runtime));
    }
    if (!is_wanted)
      continue;
    if (!version && !(version = ocloc_version(arena)))
      return;
    target.about.driver = target.about.platform_version = version;
    LIST_PUSH(arena, *inquiries, (Inquiry){.blank = target});
  }
}

// The requests are the patterns, and then the --icd files.
static void select_targets(const TargetList *all, const TargetOptions *options, Arena *arena,
                           Targets *targets) {
  TargetList kept = {0};
  uint64_t still_asked = 0;
  for (int with_error = 0; with_error < 2; with_error++) {
    targets->count = kept.count;
    for (size_t i = 0; i < all->count; i++) {
      Target target = all->items[i];
      uint64_t matches = match(&target, &options->patterns, arena);
      target.requests |= matches;
      if (with_error == (target.error != NULL) && (matches || !options->patterns.count)) {
        LIST_PUSH(arena, kept, target);
        still_asked |= target.requests;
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
}

bool targets_discover(const TargetOptions *options, Arena *arena, Targets *targets, Error *error) {
  *targets = (Targets){0};
  if (options->icds.count + options->patterns.count > MOST_REQUESTS)
    return error_set(error, "--icd and --target can be given %d times in all", MOST_REQUESTS);
  Inquiries inquiries = {0};
  for (size_t i = 0; i < options->icds.count; i++) {
    if (!icd_exists(options->icds.items[i], error))
      return error_set(error, "--icd: %s", error->message);
    add_driver(&inquiries, options->icds.items[i], UINT64_C(1) << (options->patterns.count + i),
               arena);
  }
  Strings installed = options->icds.count ? (Strings){0} : icd_list_installed(arena);
  for (size_t i = 0; i < installed.count; i++)
    add_driver(&inquiries, installed.items[i], 0, arena);
  add_compilers(&inquiries, options, arena);

  TargetList devices = inquire_all(&inquiries, arena);
  TargetList all = name_targets(&devices, &options->build_options, arena);
  select_targets(&all, options, arena, targets);
  return true;
}

static bool is_answered(const Targets *targets, size_t request, const bool *ran, Error *why) {
  const char *text = targets->requests.items[request];
  error_set(why, "%s matches no target; `clverdict devices` lists them", text);
  for (size_t i = targets->count_with_errors; i--;) {
    const Target *target = &targets->items[i];
    if (!(target->requests >> request & 1))
      continue;
    if (!target->error && (!ran || ran[i]))
      return true;
    error_set(why, "%s: %s", text, target->error ? target->error : "nothing ran on it");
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

const char *target_options(const Target *target, const char *more, Arena *arena) {
  bool has_both = *target->options && more && *more;
  return arena_printf(arena, "%s%s%s", target->options, has_both ? " " : "", more ? more : "");
}
