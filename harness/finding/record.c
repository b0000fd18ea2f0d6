// Reads and writes finding.json. Its strings are in tables, so that the two cannot drift apart.
#include "harness/finding/documents.h"
#include "oracles/support/base/json.h"
#include "oracles/support/base/size.h"
#include "oracles/support/base/text.h"
#include "oracles/support/formats/number.h"

#include <stdlib.h>

// key, member
#define FINDING_STRINGS(X)                                                                         \
  X("id", id)                                                                                      \
  X("cause", cause)                                                                                \
  X("summary", summary)                                                                            \
  X("repairs", repairs)                                                                            \
  X("file", file) X("guilty_pass", guilty_pass) X("build_options", test.options)
#define TARGET_STRINGS(X)                                                                          \
  X("id", id)                                                                                      \
  X("platform", platform)                                                                          \
  X("platform_version", platform_version)                                                          \
  X("device", device)                                                                              \
  X("device_version", device_version)                                                              \
  X("driver", driver)                                                                              \
  X("icd", icd)                                                                                    \
  X("worker", worker)                                                                              \
  X("machine", machine)                                                                            \
  X("compiler_device", compiler_device)

static const char *const kind_names[] = {
#define X(constant, name) name,
    FAILURE_KINDS(X)
#undef X
};
static const char *const trial_names[] = {"passes", "fails", "skipped"};
static const char *const caveat_names[CAVEAT_COUNT] = {
#define X(constant, name, ...) name,
    CAVEATS(X)
#undef X
};

static json_t *target_to_json(const TargetIdentity *target) {
  json_t *object = json_object(), *environment = json_array();
#define X(key, member) json_object_set_new(object, key, text_to_json(target->member));
  TARGET_STRINGS(X)
#undef X
  for (size_t i = 0; i < target->environment.count; i++)
    json_array_append_new(environment, text_to_json(target->environment.items[i]));
  json_object_set_new(object, "environment", environment);
  return object;
}

static json_t *mismatch_to_json(const Mismatch *mismatch, Arena *arena) {
  Scalar scalar = mismatch->scalar;
  Value value = mismatch->expected;
  return json_pack("{sI ss ss ss ss sb sb}", "offset", (json_int_t)mismatch->offset, "type",
                   scalar_name(scalar), "actual", number_hex(scalar, mismatch->actual, arena),
                   "low", number_hex(scalar, value.low, arena), "high",
                   number_hex(scalar, value.high, arena), "range", !!(value.state & VALUE_RANGE),
                   "nan", !!(value.state & VALUE_NAN));
}

// Those above the usual ones. What we write can be larger than what we were given, and must still
// be read back.
static json_t *limits_to_json(const Finding *finding, Arena *arena) {
  enum { MOST_TEXT_A_BYTE = 12 };
  size_t bytes = finding->test.input ? case_bytes(finding->test.input) : 0;
  for (size_t i = 0; i < finding->test.history_count; i++)
    bytes = size_max(bytes, case_bytes(&finding->test.history[i]));
  const uint64_t needed[LIMIT_COUNT] = {
      [LIMIT_SOURCE] = finding->test.source.size + 1, [LIMIT_FILE] = MOST_TEXT_A_BYTE * bytes};
  json_t *object = json_object();
  for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
    size_t value = size_max(finding->test.source.limits.chosen[limit], needed[limit]);
    if (value > limit_of(NULL, limit))
      json_object_set_new(object, limit_name(limit),
                          json_string(arena_printf(arena, "%zu", value)));
  }
  return object;
}

json_t *record_to_json(const Finding *finding, Arena *arena) {
  json_t *object = json_pack("{si ss ss}", "format", FINDING_FORMAT, "clverdict", CLVERDICT_VERSION,
                             "kind", failure_kind_name(finding->kind));
#define X(key, member) json_object_set_new(object, key, text_to_json(finding->member));
  FINDING_STRINGS(X)
#undef X
  json_t *mismatches = json_array(), *caveats = json_array(), *trials = json_array();
  for (size_t i = 0; i < finding->mismatch_count && i < FAILURE_MISMATCHES; i++)
    json_array_append_new(mismatches, mismatch_to_json(&finding->mismatches[i], arena));
  for (unsigned i = 0; i < CAVEAT_COUNT; i++)
    if (finding->caveats >> i & 1)
      json_array_append_new(caveats, json_string(caveat_names[i]));
  for (const Trial *trial = finding->trials.items;
       trial && trial < finding->trials.items + finding->trials.count; trial++)
    json_array_append_new(trials, json_pack("{so so ss so}", "target", text_to_json(trial->target),
                                            "change", text_to_json(trial->change), "result",
                                            trial_names[trial->result], "detail",
                                            text_to_json(trial->detail)));
  json_object_update_new(
      object,
      json_pack("{so so sb si sI sI sI so s{so si si} sI so sI si si so sb so}", "kernel",
                text_to_json(finding->test.input ? finding->test.input->kernel : ""), "target",
                target_to_json(&finding->target), "benign_races", finding->test.benign_races,
                "sub_group_size", finding->sub_group_size, "cases_before",
                (json_int_t)finding->test.history_count, "argument", (json_int_t)finding->argument,
                "mismatch_count", (json_int_t)finding->mismatch_count, "mismatches", mismatches,
                "store", "file", text_to_json(finding->store.file), "line", finding->store.line,
                "column", finding->store.column, "stray_offset", (json_int_t)finding->stray_offset,
                "caveats", caveats, "hits", (json_int_t)finding->hits, "attempts",
                finding->attempts, "reproductions", finding->reproductions, "trials", trials,
                "reduced", finding->reduced, "log", text_to_json(finding->log)));
  const Deviation *deviation = &finding->deviation;
  json_object_update_new(
      object,
      json_pack("{ss s{sI ss ss} sb sb sb sb so}", "ground", ground_name(finding->ground),
                "deviation", "checked", (json_int_t)deviation->checked, "ulps",
                arena_printf(arena, "%g", deviation->ulps), "relative",
                arena_printf(arena, "%g", deviation->relative), "coarsely_reduced",
                finding->is_coarsely_reduced, "fully_reduced", finding->is_fully_reduced,
                "examined", finding->is_examined, "fails_without_passes",
                finding->fails_without_passes, "attachments", json_of_texts(finding->attachments)));
  json_object_set_new(object, "route",
                      json_string(itinerary_text(&finding->test.itinerary, arena)));
  json_object_set_new(object, "route_calls", json_of_texts(finding->route_calls));
  json_object_set_new(object, "limits", limits_to_json(finding, arena));
  return object;
}

static uint64_t number_at(const json_t *object, const char *key) {
  return (uint64_t)json_integer_value(json_object_get(object, key));
}

// `count` if the name is not among them.
static unsigned index_of(const json_t *name, const char *const *names, unsigned count) {
  unsigned index = 0;
  while (index < count && !(json_is_string(name) && !strcmp(json_string_value(name), names[index])))
    index++;
  return index;
}

static void target_from_json(const json_t *object, Arena *arena, TargetIdentity *target) {
#define X(key, member) target->member = json_copy_text(object, key, arena);
  TARGET_STRINGS(X)
#undef X
  target->environment = json_copy_texts(object, "environment", arena);
}

static bool mismatch_from_json(const json_t *object, Arena *arena, Mismatch *mismatch) {
  Value *value = &mismatch->expected;
  mismatch->offset = number_at(object, "offset");
  value->state = (uint8_t)((json_flag(object, "range") ? VALUE_RANGE : 0) |
                           (json_flag(object, "nan") ? VALUE_NAN : 0));
  return number_type(json_copy_text(object, "type", arena), &mismatch->scalar, NULL) &&
         number_parse(mismatch->scalar, json_copy_text(object, "actual", arena),
                      &mismatch->actual) &&
         number_parse(mismatch->scalar, json_copy_text(object, "low", arena), &value->low) &&
         number_parse(mismatch->scalar, json_copy_text(object, "high", arena), &value->high);
}

static bool lists_from_json(const json_t *object, Arena *arena, Finding *finding, Error *error) {
  json_t *list = json_object_get(object, "mismatches");
  for (size_t i = 0; i < finding->mismatch_count && i < FAILURE_MISMATCHES; i++)
    if (!mismatch_from_json(json_array_get(list, i), arena, &finding->mismatches[i]))
      return error_set(error, "mismatch %zu is missing or damaged", i);
  list = json_object_get(object, "caveats");
  for (size_t i = 0; i < json_array_size(list); i++)
    finding->caveats |= 1U << index_of(json_array_get(list, i), caveat_names, CAVEAT_COUNT);
  finding->caveats &= (1U << CAVEAT_COUNT) - 1;
  JSON_EACH(trial, object, "trials") {
    LIST_PUSH(arena, finding->trials,
              {json_copy_text(trial, "target", arena), json_copy_text(trial, "change", arena),
               index_of(json_object_get(trial, "result"), trial_names, TRIAL_SKIPPED),
               json_copy_text(trial, "detail", arena)});
  }
  return true;
}

static bool limits_from_json(const json_t *object, Arena *arena, Limits *limits, Error *error) {
  for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
    if (json_object_get(object, limit_name(limit)) &&
        !limit_choose(limits, limit, json_copy_text(object, limit_name(limit), arena), error))
      return error_set(error, "in \"limits\", whose values are strings: %s", error->message);
  return true;
}

bool record_from_json(json_t *object, Arena *arena, Finding *finding, Error *error) {
  if (!text_has_format(object, FINDING_FORMAT, error))
    return false;
  json_t *store = json_object_get(object, "store"),
         *deviation = json_object_get(object, "deviation");
  *finding = (Finding){
      .kind = index_of(json_object_get(object, "kind"), kind_names, FAILURE_KIND_COUNT),
      .log = json_copy_text(object, "log", arena),
      .test.benign_races = json_flag(object, "benign_races"),
      .sub_group_size = (unsigned)number_at(object, "sub_group_size"),
      .test.history_count = number_at(object, "cases_before"),
      .argument = number_at(object, "argument"),
      .mismatch_count = number_at(object, "mismatch_count"),
      .store = {number_at(store, "line") ? json_copy_text(store, "file", arena) : NULL,
                (unsigned)number_at(store, "line"), (unsigned)number_at(store, "column")},
      .stray_offset = (int64_t)number_at(object, "stray_offset"),
      .hits = number_at(object, "hits"),
      .attempts = (unsigned)number_at(object, "attempts"),
      .reproductions = (unsigned)number_at(object, "reproductions"),
      .reduced = json_flag(object, "reduced"),
      .is_coarsely_reduced = json_flag(object, "coarsely_reduced"),
      .is_fully_reduced = json_flag(object, "fully_reduced"),
      .is_examined = json_flag(object, "examined"),
      .fails_without_passes = json_flag(object, "fails_without_passes"),
      .route_calls = json_copy_texts(object, "route_calls", arena),
      .attachments = json_copy_texts(object, "attachments", arena),
      .deviation = {number_at(deviation, "checked"), strtod(json_text(deviation, "ulps"), NULL),
                    strtod(json_text(deviation, "relative"), NULL)},
  };
  if (finding->kind == FAILURE_KIND_COUNT)
    return error_set(error, "its \"kind\" is not a kind of finding");
#define X(key, member) finding->member = json_copy_text(object, key, arena);
  FINDING_STRINGS(X)
#undef X
  if (json_object_get(object, "route") &&
      !itinerary_parse(json_text(object, "route"), &finding->test.itinerary, error))
    return error_set(error, "in \"route\": %s", error->message);
  target_from_json(json_object_get(object, "target"), arena, &finding->target);
  if (!limits_from_json(json_object_get(object, "limits"), arena, &finding->test.source.limits,
                        error) ||
      !lists_from_json(object, arena, finding, error))
    return false;
  // Where the ground was never worked out, any of the caveats may be what it rests on.
  finding->ground = caveats_ground(finding->caveats);
  for (Ground ground = 0; ground <= GROUND_UNCLEAR; ground++)
    finding->ground =
        strcmp(json_text(object, "ground"), ground_name(ground)) ? finding->ground : ground;
  return true;
}
