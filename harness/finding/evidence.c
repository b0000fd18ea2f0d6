// Gathers evidence and compares it. No one signal is enough: many bugs sit behind one switch, and
// one bug shows through several kernels. Hiding a new bug inside a known one is worse than listing
// one twice, so any plain contradiction keeps two findings apart.
#include "harness/finding/evidence.h"

#include "harness/finding/features.h"
#include "oracles/support/base/embedded.h"
#include "oracles/support/base/text.h"

#include <ctype.h>
#include <math.h>
#include <xxhash.h>

extern const EmbeddedFile known_bug_keys[];

// A source with no more characters than this, blanks apart, has little left to reduce.
enum { SMALL_SOURCE = 260, LONGEST_KEY_MESSAGE = 100 };

// The likeness of two failures that one switch pinpoints. They are reduced, but after all others.
static const double PINPOINTED = 0.78;

static const char *const wrongness_names[] = {"", "zero-sign", "inaccurate", "far"};

static const char *class_of(FailureKind kind, const Message *message) {
  if (kind == FAILURE_WRONG_RESULT || kind == FAILURE_STRAY_WRITE || kind == FAILURE_HANG ||
      message->is_in_kernel)
    return "wrong-code";
  return failure_kind_name(kind == FAILURE_BUILD_CRASH ? FAILURE_CRASH : kind);
}

static void read_switches(const Finding *finding, const Driver *driver, Evidence *evidence,
                          Arena *arena) {
  for (size_t s = 0; s < driver->switches.count; s++) {
    const Switch *one = &driver->switches.items[s];
    const Trial *trial = trials_find(finding->trials, one->change);
    if (trial && trial->result == TRIAL_FAILS)
      LIST_PUSH(arena, evidence->failing, one->name);
    // What does not always fail may pass with a switch by chance.
    if (!trial || trial->result != TRIAL_PASSES || finding->reproductions < finding->attempts)
      continue;
    if ((evidence->is_pinpointed = one->pinpoints))
      evidence->passing = evidence->failing = evidence->late = (Strings){0};
    LIST_PUSH(arena, evidence->passing, one->name);
    if (one->pinpoints)
      return;

    if (one->since)
      LIST_PUSH(arena, evidence->late, one->name);
  }
}

static uint64_t substitution_of(const Finding *finding) {
  const Mismatch *all = finding->mismatches;
  for (size_t i = 1; i < finding->mismatch_count && i < FAILURE_MISMATCHES; i++)
    if (all[i].actual != all->actual || all[i].expected.low != all->expected.low)
      return 0;
  return finding->mismatch_count > 1
             ? XXH3_64bits_withSeed(&all->actual, sizeof all->actual, all->expected.low)
             : 0;
}

static const char *family_of(const Driver *driver, const char *platform, Arena *arena) {
  return *driver->name                 ? driver->name
         : *text_slug(platform, arena) ? text_slug(platform, arena)
                                       : "unknown";
}

const char *evidence_family(const TargetIdentity *target, Arena *arena) {
  return family_of(driver_for_platform(target->platform, arena), target->platform, arena);
}

static void read_route(const Itinerary *itinerary, Evidence *evidence, Arena *arena) {
  evidence->route = itinerary_is_plain(itinerary) ? "" : itinerary_names(itinerary, arena);
  evidence->tests_runtime = itinerary_tests_runtime(itinerary);
  evidence->builds_otherwise = itinerary->legs[PART_PROGRAM].route;
}

// The kernel is beside the point, unless it is built in another way: then reduction may show that
// the compiler needs some feature of it.
static void leave_out_kernel(const Finding *finding, Evidence *evidence, Arena *arena) {
  const char *blocked = script_blocked_call(finding->summary, arena);
  if (blocked)
    LIST_PUSH(arena, evidence->calls, blocked);
  else
    evidence->calls = finding->route_calls;
  evidence->is_minimal = !evidence->builds_otherwise || finding->is_coarsely_reduced;
  evidence->is_presumed_minimal = false;
  evidence->wrongness = VALUE_IS_NO_FLOAT;
  if (!evidence->builds_otherwise || !evidence->is_minimal)
    evidence->features = (Strings){0};
  if (evidence->message.is_telling || finding->kind == FAILURE_API_ERROR)
    return;
  evidence->class = finding->kind == FAILURE_HANG ? "runtime-hang" : "runtime";
  evidence->message.text = "";
}

Evidence evidence_of(const Finding *finding, Arena *arena) {
  const char *platform = finding->target.platform ? finding->target.platform : "";
  const Driver *driver = driver_for_platform(platform, arena);
  Evidence evidence = {family_of(driver, platform, arena), .message = message_of(finding, arena),
                       .features = features_of(&finding->test, arena)};
  evidence.class = class_of(finding->kind, &evidence.message);
  evidence.pass =
      finding->guilty_pass && *finding->guilty_pass ? finding->guilty_pass : evidence.message.pass;
  evidence.is_minimal =
      finding->is_coarsely_reduced ||
      text_count_nonblank(features_needed_source(&finding->test, arena)) <= SMALL_SOURCE;
  evidence.is_presumed_minimal = evidence.is_minimal && !finding->is_coarsely_reduced;
  evidence.wrongness = gravity_wrongness(finding->mismatches, finding->mismatch_count);
  evidence.substitution = substitution_of(finding);
  if (finding->caveats & CAVEAT_DIVISION)
    LIST_PUSH(arena, evidence.features, "division-by-zero");
  read_switches(finding, driver, &evidence, arena);
  read_route(&finding->test.itinerary, &evidence, arena);
  if (evidence.tests_runtime)
    leave_out_kernel(finding, &evidence, arena);
  return evidence;
}

static void keep_all(Strings *texts, Arena *arena) {
  Strings kept = {0};
  for (size_t i = 0; i < texts->count; i++)
    LIST_PUSH(arena, kept, arena_printf(arena, "%s", texts->items[i]));
  *texts = kept;
}

void evidence_keep(Evidence *evidence, Arena *arena) {
  const char **texts[] = {&evidence->family, &evidence->message.text, &evidence->message.pass,
                          &evidence->pass, &evidence->route};
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    *texts[i] = arena_printf(arena, "%s", *texts[i]);
  Strings *lists[] = {&evidence->passing, &evidence->failing, &evidence->late, &evidence->features,
                      &evidence->calls};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    keep_all(lists[i], arena);
}

bool evidence_has_builtin(const Evidence *evidence) {
  for (size_t i = 0; i < evidence->features.count; i++)
    if (feature_is_builtin(evidence->features.items[i]))
      return true;
  return false;
}

// Where no built-in is involved, how a float is wrong is mostly chance.
static Wrongness telling_wrongness(const Evidence *evidence) {
  return evidence->is_minimal && evidence_has_builtin(evidence) ? evidence->wrongness
                                                                : VALUE_IS_NO_FLOAT;
}

static const char *with_part(const char *key, const char *name, const char *value, Arena *arena) {
  return *value ? arena_printf(arena, "%s:%s=%s", key, name, value) : key;
}

static const char *message_slug(const Evidence *evidence, Arena *arena) {
  const char *slug = text_slug(evidence->message.text, arena);
  size_t length = strnlen(slug, LONGEST_KEY_MESSAGE);
  return arena_string(arena, slug, length - (length && slug[length - 1] == '-'));
}

const char *evidence_key(const Evidence *evidence, Arena *arena) {
  const char *key = arena_printf(arena, "%s:%s", evidence->family, evidence->class);
  key = with_part(key, evidence->message.is_telling ? "says" : "ends",
                  message_slug(evidence, arena), arena);
  key = with_part(key, "route", evidence->route, arena);
  if (evidence->message.is_telling)
    return key;
  if (evidence->tests_runtime)
    return with_part(with_part(key, "calls", text_join(evidence->calls, ",", arena), arena),
                     "needs", text_join(evidence->features, ",", arena), arena);
  key = with_part(key, evidence->is_pinpointed ? "blames" : "passes",
                  text_join(evidence->passing, ",", arena), arena);
  const char *features = text_join(evidence->features, ",", arena);
  if (evidence->is_minimal)
    return with_part(with_part(key, "needs", *features ? features : "nothing", arena), "value",
                     wrongness_names[telling_wrongness(evidence)], arena);
  return evidence->passing.count ? key
                                 : with_part(key, "has", *features ? features : "nothing", arena);
}

bool evidence_from_key(const char *key, Arena *arena, Evidence *evidence) {
  Strings parts = text_split(key, ":", arena);
  if (parts.count < 2)
    return false;
  *evidence = (Evidence){parts.items[0], parts.items[1], {"", .pass = ""}, .pass = "", .route = ""};
  Itinerary itinerary;
  for (size_t i = 2; i < parts.count; i++) {
    Strings pair = text_split(parts.items[i], "=", arena);
    if (pair.count != 2)
      return false;
    const char *name = pair.items[0], *value = pair.items[1];
    if (!strcmp(name, "says") || !strcmp(name, "ends")) {
      evidence->message = (Message){value, !strcmp(name, "says"), .pass = ""};
    } else if (!strcmp(name, "passes") || !strcmp(name, "blames")) {
      evidence->is_pinpointed = !strcmp(name, "blames");

      evidence->passing = text_split(value, ",", arena);
    } else if (!strcmp(name, "needs") || !strcmp(name, "has")) {
      evidence->features = text_split(strcmp(value, "nothing") ? value : "", ",", arena);
      evidence->is_minimal = !strcmp(name, "needs");
    } else if (!strcmp(name, "route") && itinerary_parse(value, &itinerary, &(Error){0})) {
      read_route(&itinerary, evidence, arena);
      evidence->is_minimal = evidence->tests_runtime && !evidence->builds_otherwise;
    } else if (!strcmp(name, "calls")) {
      evidence->calls = text_split(value, ",", arena);
    } else if (strcmp(name, "value") && strcmp(name, "n")) {
      return false;
    }
    for (Wrongness w = 0; !strcmp(name, "value") && w <= VALUE_IS_FAR; w++)
      evidence->wrongness = strcmp(value, wrongness_names[w]) ? evidence->wrongness : w;
  }
  return !evidence->is_pinpointed || evidence->passing.count;
}

// Whether a switch with which `one` passes does not help `other`. Where that was not tried, the
// features must decide: a key does not say whether its driver was too old to have the switch.
static bool has_other_workaround(const Evidence *one, const Evidence *other) {
  for (size_t i = 0; i < one->passing.count; i++) {
    const char *name = one->passing.items[i];
    bool may_be_untried = (one->is_minimal && other->is_minimal) &&
                          (other->failing.count || text_is_among(name, one->late));
    if (text_is_among(name, other->failing) ||
        (!text_is_among(name, other->passing) && !may_be_untried))
      return true;
  }
  return false;
}

// Of the features of `one`: the weight of all, and of those that `other` has too.
static void weigh(const Evidence *one, const Evidence *other, double *all, double *shared,
                  bool *lacks_specific) {
  *all = *shared = 0;
  for (size_t i = 0; i < one->features.count; i++) {
    unsigned weight = feature_weight(one->features.items[i]);
    bool is_shared = text_is_among(one->features.items[i], other->features);
    *all += weight;
    *shared += is_shared ? weight : 0;
    *lacks_specific |= !is_shared && weight == FEATURE_SPECIFIC;
  }
}

static bool shares_specific(const Evidence *one, const Evidence *other) {
  for (size_t i = 0; i < one->features.count; i++)
    if (feature_weight(one->features.items[i]) == FEATURE_SPECIFIC &&
        text_is_among(one->features.items[i], other->features))
      return true;
  return false;
}

static bool contradicts(const Evidence *one, const Evidence *other) {
  Arena arena = {0};
  bool differs = strcmp(one->family, other->family) || strcmp(one->class, other->class) ||
                 one->message.is_telling != other->message.is_telling ||
                 strcmp(message_slug(one, &arena), message_slug(other, &arena));
  arena_free(&arena);
  if (differs || one->message.is_telling)
    return differs;
  if (one->tests_runtime || other->tests_runtime)
    return one->tests_runtime != other->tests_runtime;
  if (strcmp(one->route, other->route))
    return true;
  if (one->is_pinpointed || other->is_pinpointed)
    return one->is_pinpointed != other->is_pinpointed ||
           strcmp(one->passing.items[0], other->passing.items[0]);
  Wrongness left = telling_wrongness(one), right = telling_wrongness(other);
  return (left && right && left != right) || has_other_workaround(one, other) ||
         has_other_workaround(other, one);
}

static bool has_calls_of(const Evidence *one, const Evidence *other) {
  for (size_t i = 0; i < other->calls.count; i++)
    if (!text_is_among(other->calls.items[i], one->calls))
      return false;
  return true;
}

// A route makes these only to test them, so a failure that needs one is about that.
static bool differ_in_decisive_calls(const Evidence *one, const Evidence *other) {
  static const char *const decisive[] = {"clSetKernelArg", "clFinish", "clSetEventCallback"};
  for (size_t i = 0; i < COUNT_OF(decisive); i++)
    if (text_is_among(decisive[i], one->calls) != text_is_among(decisive[i], other->calls))
      return true;
  return false;
}

// One route may fail in two of its calls, and two routes in one call that both make.
static double compare_routes(const Evidence *one, const Evidence *other, bool differ_in_features) {
  bool has_all = has_calls_of(one, other), has_no_more = has_calls_of(other, one);
  bool is_same = strcmp(one->route, other->route) ? has_all && has_no_more && one->calls.count
                                                  : has_all || has_no_more;
  if (!is_same || differ_in_decisive_calls(one, other) ||
      (one->is_minimal && other->is_minimal && differ_in_features))
    return 0;
  return one->is_minimal && other->is_minimal && has_all && has_no_more ? 1 : LIKENESS_SAME;
}

// If only one of them is minimal, that is `one`.
static double compare(const Evidence *one, const Evidence *other) {

  if (contradicts(one, other))
    return 0;
  if (one->message.is_telling)
    return 1;
  double own, theirs, shared;
  bool lacks_specific = false, has_more_specific = false;
  weigh(one, other, &own, &shared, &lacks_specific);
  weigh(other, one, &theirs, &shared, &has_more_specific);
  if (one->tests_runtime)
    return compare_routes(one, other, lacks_specific || has_more_specific);
  double overlap = own + theirs > 0 ? shared / (own + theirs - shared) : 1;
  bool has_passes = *one->pass && *other->pass,
       is_same_pass = has_passes && !strcmp(one->pass, other->pass);
  // What such a bug needs varies much, so it is enough that two have something weighty in common.
  if (one->is_pinpointed)
    return !other->is_minimal              ? PINPOINTED
           : shared >= 3 || overlap >= 0.6 ? fmax(PINPOINTED, overlap)
                                           : 0;
  // Two kernels that fail for want of the same built-in are alike, whatever else they differ in.
  if (other->is_minimal) {
    double likeness =
        shares_specific(one, other) ? (1 + 2 * overlap) / 3 : overlap * overlap / 0.6 * 0.8;
    likeness = fmin(likeness, 1) * (lacks_specific || has_more_specific ? 0.6 : 1);
    return fmin(1, likeness * (!has_passes ? 1 : is_same_pass ? 1.2 : 0.85));
  }
  // Before reduction, two are one bug if the same avoids both, if they are nearly one kernel, or
  // if they call the same built-in and get the same wrong value.
  if (!one->is_minimal) {
    bool is_same_value = one->substitution && one->substitution == other->substitution &&
                         shares_specific(one, other);
    return one->passing.count || is_same_pass || overlap > 0.9 || is_same_value ? LIKENESS_SAME : 0;
  }
  // A large kernel may have the bug of a small one if it has what that one needs. A workaround or a
  // specific feature must bear that out, unless there is little else in it.
  if (own == 0 || lacks_specific || shared < 0.7 * own ||
      !((one->passing.count && own >= (double)FEATURE_SPECIFIC) || shares_specific(one, other) ||
        overlap >= 0.7))
    return 0;
  return overlap >= 0.85 && !has_more_specific
             ? overlap
             : LIKENESS_SAME + 0.2 * shared / own * fmin(1, own / 10);
}

double evidence_likeness(const Evidence *one, const Evidence *other) {
  if (2 * other->is_minimal - other->is_presumed_minimal >
      2 * one->is_minimal - one->is_presumed_minimal)
    return evidence_likeness(other, one);
  double likeness = compare(one, other);
  if (likeness >= LIKENESS_SAME || one->is_presumed_minimal || !other->is_presumed_minimal)
    return likeness;
  // A small kernel may still have needless parts. Reducing it will show.
  Evidence unreduced = *other;
  unreduced.is_minimal = false;
  bool is_alike = !contradicts(one, other) && compare(one, &unreduced) >= LIKENESS_SAME;
  return is_alike ? LIKENESS_SAME : likeness;
}

const char *evidence_known_bug(const Evidence *evidence, Arena *arena) {
  const char *name = NULL;
  double best = 0.92; // Only evidence that is nearly the same is worth a hint.
  Strings lines = text_split(known_bug_keys->text, "\n", arena);
  for (size_t i = 0; i < lines.count; i++) {
    Strings words = text_split(lines.items[i], " #", arena);
    Evidence known = {0};
    double likeness = *lines.items[i] != '#' && words.count == 2 &&
                              evidence_from_key(words.items[0], arena, &known)
                          ? evidence_likeness(&known, evidence)
                          : 0;
    // Several may be as like as can be. Then the one with just these features is meant.
    if (likeness == 1 &&
        !strcmp(text_join(known.features, ",", arena), text_join(evidence->features, ",", arena)))
      likeness = 2;
    if (likeness > best) {
      best = likeness;
      name = words.items[1];
    }
  }
  return name;
}
