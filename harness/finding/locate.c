// Matches a finding's recorded target with those that are here. A finding's build options are its
// own, so a target counts as the same whatever follows the '+' in its id.
#include "harness/finding/locate.h"

#include "harness/finding/trust.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/text.h"

typedef struct Discovery {
  const char *icd; // "" for what the options give.
  bool has_compilers;
  Targets targets;
} Discovery;

static const Targets *discover(Locator *locator, const char *icd, bool compilers, Error *error) {
  for (size_t i = 0; i < locator->discoveries.count; i++) {
    const Discovery *known = locator->discoveries.items[i];
    if (!strcmp(known->icd, icd) && known->has_compilers == compilers)
      return &known->targets;
  }
  Discovery *discovery = ARENA_NEW(locator->arena, Discovery);
  *discovery = (Discovery){arena_printf(locator->arena, "%s", icd), .has_compilers = compilers};
  TargetOptions options = *locator->options;
  options.compilers = compilers ? COMPILERS_ALL : COMPILERS_NONE;
  if (*icd)
    LIST_PUSH(locator->arena, options.icds, discovery->icd);
  if (!targets_discover(&options, locator->arena, &discovery->targets, error))
    return NULL;
  LIST_PUSH(locator->arena, locator->discoveries, discovery);
  return &discovery->targets;
}

static bool same_up_to(const char *ends, const char *one, const char *other) {
  size_t length = strcspn(one, ends);
  return length == strcspn(other, ends) && !strncmp(one, other, length);
}

static const char *worker_of(const TargetIdentity *target) {
  return target->worker ? target->worker : "";
}

static bool is_kin(const TargetIdentity *one, const TargetIdentity *other) {
  return !strcmp(one->platform, other->platform) &&
         !strcmp(one->compiler_device, other->compiler_device);
}

// The closest first. A machine's name may change, as a container's does, and so may its command.
typedef enum { SAME_WORKER, SAME_ID, SAME_VERSION, SAME_PLATFORM, UNLIKE } Likeness;

static Likeness likeness_of(const TargetIdentity *one, const TargetIdentity *other) {
  if (!same_up_to("+@", one->id, other->id))
    return is_kin(one, other) ? SAME_PLATFORM : UNLIKE;
  if (*worker_of(one) && !strcmp(worker_of(one), worker_of(other)))
    return SAME_WORKER;
  return same_up_to("+", one->id, other->id) ? SAME_ID : SAME_VERSION;
}

// The recorded driver file, if the user has named it before or it is installed. Otherwise "".
static const char *trusted_file(Locator *locator, const TargetIdentity *recorded) {
  if (locator->options->workers.count || *recorded->compiler_device || *recorded->icd != '/' ||
      !file_exists(recorded->icd))
    return "";
  const char *named = trust_find_driver(recorded->icd, locator->arena);
  if (named)
    return named;
  Error ignored;
  const Targets *installed = discover(locator, "", false, &ignored);
  for (size_t i = 0; installed && i < installed->count; i++)
    if (trust_is_same_driver(installed->items[i].about.icd, recorded->icd))
      return installed->items[i].about.icd;
  return "";
}

// How to ask for the recorded driver file, if it is on this machine. Otherwise NULL.
static const char *icd_option(const TargetIdentity *recorded, Arena *arena) {
  return !*recorded->compiler_device && !*worker_of(recorded) && file_exists(recorded->icd)
             ? arena_printf(arena, "--icd %s", text_shell_word(recorded->icd, arena))
             : NULL;
}

// It is only ever shown: the user decides whether to run it.
static const char *worker_option(const TargetIdentity *recorded, Arena *arena) {
  return arena_printf(arena, "--worker %s",
                      text_shell_word(text_printable(worker_of(recorded), arena), arena));
}

bool locate_targets(Locator *locator, const TargetIdentity *recorded, Located *located,
                    Error *error) {
  bool is_named = locator->options->icds.count || locator->options->patterns.count;
  bool is_compiler = *recorded->compiler_device;
  const char *file = is_named ? "" : trusted_file(locator, recorded);
  *located = (Located){0};
  bool has_workers = locator->options->workers.count;
  // For each likeness, the recorded file and then the installed drivers.
  for (unsigned step = *worker_of(recorded) ? 0 : 2 * SAME_ID; step < 2 * UNLIKE && !located->count;
       step++) {
    const Targets *targets =
        discover(locator, step % 2 ? "" : file, is_compiler && !is_named, error);
    if (!targets) {
      locator->has_bad_options = is_named || has_workers;
      return false;
    }
    for (const Target *at = targets->items; at < targets->items + targets->count; at++)
      if (is_named || likeness_of(recorded, &at->about) == step / 2)
        LIST_PUSH(locator->arena, *located, at);
    if ((is_named || has_workers) && !targets_answer_requests(targets, NULL, error)) {
      located->count = 0;
      return true;
    }
  }
  if (located->count || is_named)
    return true;
  const char *option = *file ? NULL : icd_option(recorded, locator->arena);
  if (has_workers)
    error_set(error, "no --worker has %s: name another of their drivers with --target",
              recorded->id);
  else if (*worker_of(recorded))
    error_set(error,
              "%s is on another machine; if you trust the command that the finding names, add %s",
              recorded->id, worker_option(recorded, locator->arena));
  else if (option)
    error_set(error, "%s is not installed; if you trust the driver that the finding names, add %s",
              recorded->id, option);
  else
    error_set(error, "%s is not installed: name a driver with --icd or --target", recorded->id);
  return true;
}

bool locate_is_same(const TargetIdentity *recorded, const Target *target) {
  return likeness_of(recorded, &target->about) <= SAME_ID;
}

bool locate_is_same_machine(const TargetIdentity *recorded, const Target *target) {
  const TargetIdentity *now = &target->about;
  return !strcmp(worker_of(recorded), worker_of(now)) ||
         (*worker_of(recorded) && *worker_of(now) &&
          same_up_to("+", strchrnul(recorded->id, '@'), strchrnul(now->id, '@')));
}

const Targets *locate_all_installed(Locator *locator) {
  const TargetOptions *options = locator->options;
  if (!options->icds.count && !options->patterns.count && !options->build_options.count)
    return discover(locator, "", false, &(Error){0});
  if (!locator->unnamed) {
    locator->unnamed = ARENA_NEW(locator->arena, Locator);
    TargetOptions only_workers = {.workers = options->workers};
    *locator->unnamed = (Locator){arena_copy(locator->arena, &only_workers, sizeof only_workers),
                                  .arena = locator->arena};
  }
  return locate_all_installed(locator->unnamed);
}

bool locate_finding(Locator *locator, const Finding *finding, Located *located, Error *error) {
  return (trust_build_options(finding->test.options, locator->arena, error) ||
          error_set(error, "%s is not run: %s", finding->id, error->message)) &&
         locate_targets(locator, &finding->target, located, error);
}

const Target *locate_installed(Locator *locator, const char *id) {
  const Targets *targets = locate_all_installed(locator);
  for (size_t i = 0; targets && i < targets->count; i++)
    if (!strcmp(targets->items[i].about.id, id))
      return &targets->items[i];
  return NULL;
}

static const char *missing_from(Strings all, Strings some, const char *label, Arena *arena) {
  const char *list = "";
  for (size_t i = 0; i < all.count; i++)
    if (!text_is_among(all.items[i], some))
      list = arena_printf(arena, "%s %s", *list ? list : label, all.items[i]);
  return list;
}

const char *locate_variable_changes(const TargetIdentity *recorded, const Target *target,
                                    Arena *arena) {
  if (!is_kin(recorded, &target->about))
    return "";
  Strings then = recorded->environment, now = target->about.environment;
  const char *option = icd_option(recorded, arena);
  const char *gone = missing_from(then, now, "it was found with", arena);
  if (option && !trust_is_same_driver(recorded->icd, target->about.icd))
    gone = arena_printf(arena, "%s %s", *gone ? gone : "it was found with", option);
  if (*worker_of(recorded) && !locate_is_same(recorded, target))
    gone = arena_printf(arena, "%s %s", *gone ? gone : "it was found with",
                        worker_option(recorded, arena));
  const char *added = missing_from(now, then, "it was found without", arena);
  return arena_printf(arena, "%s%s%s", gone, *gone && *added ? "; " : "", added);
}
