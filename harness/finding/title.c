// A title says what goes wrong, what it takes, and what avoids it, as far as each is known.
#include "harness/finding/title.h"

#include "harness/finding/features.h"
#include "harness/routes/failures.h"
#include "harness/worker/script.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/text.h"

enum { MOST_FEATURES = 3 };

static const char *symptom(const Finding *finding, const Evidence *evidence) {
  static const char *const phrases[FAILURE_KIND_COUNT] = {
      "Wrong result",  "Write outside a buffer",      "Crash",
      "Hang",          "API error on a valid launch", "Compiler crash",
      "Compiler hang", "Valid source is rejected",    "Invalid source is accepted"};
  if (evidence->is_minimal && evidence->wrongness == VALUE_IS_INACCURATE)
    return "Inaccurate result";
  if (evidence->is_minimal && evidence->wrongness == VALUE_HAS_OTHER_ZERO)
    return "Zero of the wrong sign";
  return evidence->message.is_in_kernel ? "Crash of the kernel" : phrases[finding->kind];
}

// A feature goes without saying beside a narrower one.
static bool is_implied(const char *feature, Strings all) {
  static const char *const pairs[][2] = {{"barrier", "barrier-in-loop"},
                                         {"barrier", "barrier-in-branch"},
                                         {"loop", "barrier-in-loop"},
                                         {"loop", "ragged-loop"},
                                         {"loop", "nested-loop"},
                                         {"branch", "barrier-in-branch"},
                                         {"branch", "switch"},
                                         {"vector", "vector3"},
                                         {"struct", "struct-argument"},
                                         {"struct", "struct-parameter"},
                                         {"struct", "packed"},
                                         {"array", "constant-table"},
                                         {"array", "large-array"},
                                         {"divide", "division-by-zero"},
                                         {"work-items", "barrier"},
                                         {"work-items", "ragged-loop"},
                                         {"work-items", "divergent-branch"}};
  for (size_t i = 0; i < COUNT_OF(pairs); i++)
    if (!strcmp(feature, pairs[i][0]) && text_is_among(pairs[i][1], all))
      return true;
  return false;
}

// The weightiest features, as "a, b and c".
static const char *trigger(const Evidence *evidence, Arena *arena) {
  Strings phrases = {0};
  for (unsigned weight = FEATURE_SPECIFIC; weight; weight--)
    for (size_t i = 0; i < evidence->features.count && phrases.count < MOST_FEATURES; i++) {
      const char *feature = evidence->features.items[i];
      if (feature_weight(feature) == weight && !is_implied(feature, evidence->features))
        LIST_PUSH(arena, phrases, feature_phrase(feature, arena));
    }
  if (phrases.count < 2)
    return phrases.count ? phrases.items[0] : "plain arithmetic";
  const char *last = phrases.items[--phrases.count];
  return arena_printf(arena, "%s and %s", text_join(phrases, ", ", arena), last);
}

static const Switch *narrowest_workaround(const Finding *finding, const Evidence *evidence,
                                          Arena *arena) {
  const Driver *driver =
      driver_for_platform(finding->target.platform ? finding->target.platform : "", arena);
  for (size_t i = 0; i < driver->switches.count; i++)
    if (text_is_among(driver->switches.items[i].name, evidence->passing))
      return &driver->switches.items[i];
  return NULL;
}

const char *title_guilty(const Finding *finding, const Evidence *evidence, Arena *arena) {
  if (evidence->tests_runtime)
    return arena_printf(arena, "the route %s", evidence->route);
  const Switch *workaround =
      *evidence->pass ? NULL : narrowest_workaround(finding, evidence, arena);
  return workaround ? workaround->stage : evidence->pass;
}

const char *title_of(const Finding *finding, const Evidence *evidence, Arena *arena) {
  const char *title = symptom(finding, evidence);
  if (evidence->tests_runtime && strstr(evidence->route, FAILURE_ROUTE_PREFIX))
    return arena_printf(arena, "Wrong outcome of %s: %s", evidence->route, finding->summary);
  if (evidence->tests_runtime && finding->summary && strstr(finding->summary, SCRIPT_EARLY_WORDS))
    title = "Missing wait";
  if (*evidence->route)
    title = arena_printf(arena, "%s on the route %s", title, evidence->route);
  if (evidence->tests_runtime && !evidence->message.is_telling)
    return evidence->calls.count
               ? arena_printf(arena, "%s, with %s", title, text_join(evidence->calls, ", ", arena))
               : title;
  if (evidence->message.is_telling)
    return arena_printf(arena, "%s: %s", title, evidence->message.text);
  if (*evidence->pass)
    title = arena_printf(arena, "%s in %s", title, evidence->pass);
  const Switch *workaround = narrowest_workaround(finding, evidence, arena);
  if (evidence->is_minimal)
    title = arena_printf(arena, "%s with %s", title, trigger(evidence, arena));
  else if (!workaround && finding->test.input)
    title = arena_printf(
        arena, "%s%s %s in %s", title,
        evidence->message.is_in_kernel && !*evidence->pass && !*evidence->route ? "" : " of kernel",
        finding->test.input->kernel, path_name(finding->file ? finding->file : "kernel.cl"));
  if (workaround)
    title = arena_printf(arena, "%s; passes with %s", title, workaround->change);
  return evidence->is_minimal ? title : arena_printf(arena, "%s (not yet reduced)", title);
}
