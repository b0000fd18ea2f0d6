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

static bool same_id(const char *one, const char *other) {
  size_t length = strcspn(one, "+");
  return length == strcspn(other, "+") && !strncmp(one, other, length);
}

static bool is_kin(const TargetIdentity *one, const TargetIdentity *other) {
  return !strcmp(one->platform, other->platform) &&
         !strcmp(one->compiler_device, other->compiler_device);
}

// The recorded driver file, if the user has named it before or it is installed. Otherwise "".
static const char *trusted_file(Locator *locator, const TargetIdentity *recorded) {
  if (*recorded->compiler_device || *recorded->icd != '/' || !file_exists(recorded->icd))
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
  return !*recorded->compiler_device && file_exists(recorded->icd)
             ? arena_printf(arena, "--icd %s", text_shell_word(recorded->icd, arena))
             : NULL;
}

bool locate_targets(Locator *locator, const TargetIdentity *recorded, Located *located,
                    Error *error) {
  bool is_named = locator->options->icds.count || locator->options->patterns.count;
  bool is_compiler = *recorded->compiler_device;
  const char *file = is_named ? "" : trusted_file(locator, recorded);
  *located = (Located){0};
  // The recorded file by id, the installed drivers by id, and then both by platform.
  for (int step = 0; step < 4 && !located->count; step++) {
    const Targets *targets =
        discover(locator, step % 2 ? "" : file, is_compiler && !is_named, error);
    if (!targets) {
      locator->has_bad_options = is_named;
      return false;
    }
    for (const Target *at = targets->items; at < targets->items + targets->count; at++)
      if (is_named ||
          (step < 2 ? same_id(at->about.id, recorded->id) : is_kin(&at->about, recorded)))
        LIST_PUSH(locator->arena, *located, at);
    if (is_named && !targets_answer_requests(targets, NULL, error))
      located->count = 0;
  }
  if (located->count || is_named)
    return true;
  const char *option = *file ? NULL : icd_option(recorded, locator->arena);
  if (option)
    error_set(error, "%s is not installed; if you trust the driver that the finding names, add %s",
              recorded->id, option);
  else
    error_set(error, "%s is not installed: name a driver with --icd or --target", recorded->id);
  return true;
}

bool locate_is_same(const TargetIdentity *recorded, const Target *target) {
  return same_id(recorded->id, target->about.id);
}

const Targets *locate_all_installed(Locator *locator) {
  const TargetOptions *options = locator->options;
  if (!options->icds.count && !options->patterns.count && !options->build_options.count)
    return discover(locator, "", false, &(Error){0});
  if (!locator->unnamed) {
    locator->unnamed = ARENA_NEW(locator->arena, Locator);
    *locator->unnamed =
        (Locator){ARENA_NEW(locator->arena, TargetOptions), .arena = locator->arena};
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
  const char *added = missing_from(now, then, "it was found without", arena);
  return arena_printf(arena, "%s%s%s", gone, *gone && *added ? "; " : "", added);
}
