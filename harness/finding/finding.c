// Reads and writes a finding's folder. A new one is made under a hidden name and then exchanged for
// the visible one, so that whoever looks, whenever we die, finds all of the old or all of the new.
#include "harness/finding/finding.h"

#include "harness/finding/documents.h"
#include "harness/judge/describe.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/text.h"
#include "oracles/support/formats/case_file.h"
#include "oracles/support/formats/source_file.h"

#include <limits.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

// What describes one version of a finding. Anything else in the folder is the user's, and stays.
static const char *const own_names[] = {
    SAVED_SOURCE,   SAVED_MODULE,   SAVED_DISASSEMBLY, "case.json",        "case.data",
    "before",       "finding.json", "repro.c",         "report.md",        FINDING_IR,
    FINDING_PIGLIT, FINDING_SIM,    FINDING_DATA,      FINDING_TRANSLATION};

void finding_describe(Finding *finding, const PreparedTest *test, const Observation *failure,
                      Arena *arena) {
  const Compilation *compilation = &test->compilation;
  size_t history_count = test->kernel ? test->launch_count - 1 : 0;
  Case *history = ARENA_ARRAY(arena, Case, history_count);
  for (size_t i = 0; i < history_count; i++)
    history[i] = *test->launches[i].input;
  finding->target = compilation->target->about;
  finding->test = (TestCase){*compilation->source,
                             compilation->options,
                             test->oracle.benign_races,
                             prepared_input(test),
                             history,
                             .history_count = history_count};
  if (prepared_itinerary(test))
    finding->test.itinerary = *prepared_itinerary(test);
  finding->route_calls = prepared_route_calls(test, arena);
  finding->prepared = test;
  finding->sub_group_size = test->kernel ? test->launches[history_count].sub_group_size : 0;
  finding->caveats = test->kernel ? prepared_expectation(test)->caveats : 0;
  finding->kind = failure->kind;
  finding->ground = gravity_ground(test, failure);
  finding->deviation = gravity_deviation(test, failure);
  finding->summary = describe_failure(test, failure, arena);
  finding->log = arena_printf(arena, "%s%s", failure->log, failure->frames);
  finding->argument = failure->argument;
  finding->stray_offset = failure->kind == FAILURE_STRAY_WRITE && failure->actuals
                              ? failure->actuals[failure->argument].stray_offset
                              : 0;
  finding->mismatch_count = failure->mismatch_count;
  for (size_t i = 0; i < failure->mismatch_count && i < FAILURE_MISMATCHES; i++)
    finding->mismatches[i] = failure->mismatches[i];
}

char *finding_folder(const char *out, const char *id, Arena *arena) {
  return path_join(arena, path_join(arena, out, "findings"), id);
}

static char *history_path(const char *folder, size_t index, Arena *arena) {
  return arena_printf(arena, "%s/before/%zu.json", folder, index + 1);
}

static bool write_text(const char *folder, const char *name, const char *text, Arena *arena,
                       Error *error) {
  return file_write(path_join(arena, folder, name), text, strlen(text), error);
}

// Releases the record.
static bool write_record(const char *folder, json_t *record, Arena *arena, Error *error) {
  Text text;
  FILE *out = text_begin(&text);
  json_dumpf(record, out, JSON_INDENT(2));
  json_decref(record);
  fputc('\n', out);
  return write_text(folder, "finding.json", text_end(&text, arena), arena, error);
}

static bool write_translation(const char *folder, const Finding *finding, Arena *arena,
                              Error *error) {
  const Source *module = prepared_translation(finding->prepared, arena);
  folder = path_join(arena, folder, FINDING_TRANSLATION);
  return !module || (folder_make(folder, error) && source_save(folder, module, error));
}

static bool write_files(const char *folder, const Finding *finding, const Signature *signature,
                        const Expectation *expectation, Arena *arena, Error *error) {
  if (finding->test.history_count && !folder_make(path_join(arena, folder, "before"), error))
    return false;
  for (size_t i = 0; i < finding->test.history_count; i++) {
    CaseFile file = case_file_of(&finding->test.source, "../", finding->test.options,
                                 &finding->test.history[i], arena);
    if (!case_file_write(history_path(folder, i, arena), &file, signature, error))
      return false;
  }
  CaseFile last = {0};
  if (finding->test.input)
    last =
        case_file_of(&finding->test.source, "", finding->test.options, finding->test.input, arena);
  return (!finding->attachments.count ||
          folder_copy(finding->attachments_in, path_join(arena, folder, FINDING_IR), error)) &&
         (!finding->test.input ||
          case_file_write(path_join(arena, folder, "case.json"), &last, signature, error)) &&
         source_save(folder, &finding->test.source, error) &&
         write_translation(folder, finding, arena, error) &&
         reproducer_write(folder, finding, signature, expectation, error) &&
         write_text(folder, "report.md", report_format(finding, signature, arena), arena, error) &&
         write_record(folder, record_to_json(finding, arena), arena, error);
}

static bool copy_entry(const char *from, const char *to, const char *name, Arena *arena,
                       Error *error) {
  return folder_copy(path_join(arena, from, name), path_join(arena, to, name), error);
}

static bool copy_own(const char *from, const char *to, Arena *arena, Error *error) {
  bool ok = folder_make(to, error);
  for (size_t i = 0; ok && i < COUNT_OF(own_names); i++)
    ok = copy_entry(from, to, own_names[i], arena, error);
  return ok;
}

// The new version stands in while the folder itself is brought up to date, out of sight. So a shell
// that is inside it stays there, and the user's own files in it are never copied or removed.
static bool replace(const char *staged, const char *folder, Arena *arena, Error *error) {
  if (!folder_exchange(staged, folder, error))
    return false;
  for (size_t i = 0; i < COUNT_OF(own_names); i++)
    folder_remove(path_join(arena, staged, own_names[i]));
  return copy_own(folder, staged, arena, error) &&
         copy_entry(folder, staged, FINDING_ORIGINAL, arena, error) &&
         folder_exchange(staged, folder, error);
}

static bool keep_original(const char *folder, const char *staged, Arena *arena, Error *error) {
  const char *kept = path_join(arena, folder, FINDING_ORIGINAL);
  return copy_own(folder_exists(kept) ? kept : folder, path_join(arena, staged, FINDING_ORIGINAL),
                  arena, error);
}

bool finding_write(const char *folder, const Finding *finding, const Signature *signature,
                   const Expectation *expectation, Error *error) {
  Arena arena = {0};
  char real[PATH_MAX];
  bool exists = realpath(folder, real);
  folder = exists ? real : folder;
  const char *staged = arena_printf(&arena, "%s/.%s.%d.%ld", path_folder(&arena, folder),
                                    path_name(folder), gettid(), (long)time(NULL));
  bool ok = folder_make(staged, error) &&
            write_files(staged, finding, signature, expectation, &arena, error) &&
            (!exists || !finding->reduced || keep_original(folder, staged, &arena, error));
  // After a failure in replace(), the hidden folder may be the one with the user's files.
  if (ok && exists && !replace(staged, folder, &arena, error)) {
    ok = error_set(error, "%s; see also %s", error->message, staged);
  } else {
    ok = ok && (exists || folder_exchange(staged, folder, error));
    folder_remove(staged);
  }
  arena_free(&arena);
  return ok;
}

static json_t *read_record(const char *folder, Arena *arena, Error *error) {
  const char *path = path_join(arena, folder, "finding.json");
  const char *text = text_read(path, limit_of(NULL, LIMIT_FILE), arena, error);
  return text ? text_parse_json(path, text, error) : NULL;
}

bool finding_read(const char *folder, const Limits *limits, Arena *arena, Finding *finding,
                  Error *error) {
  json_t *record = read_record(folder, arena, error);
  bool ok = record && (record_from_json(record, arena, finding, error) ||
                       error_set(error, "%s/finding.json: %s", folder, error->message));
  json_decref(record);
  if (!ok)
    return false;
  finding->attachments_in = path_join(arena, folder, FINDING_IR);
  SourceOptions options = {0};
  for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
    options.limits.chosen[limit] =
        (limits && limits->chosen[limit] ? limits : &finding->test.source.limits)->chosen[limit];
  if (!source_load_saved(folder, &options, arena, &finding->test.source, error))
    return false;
  if (failure_is_about_build(finding->kind)) {
    finding->test.history_count = 0;
    return true;
  }
  LIST(Case) cases = {0};
  for (size_t i = 0; i <= finding->test.history_count; i++) {
    CaseFile file;
    if (!case_file_read(i < finding->test.history_count ? history_path(folder, i, arena)
                                                        : path_join(arena, folder, "case.json"),
                        &options.limits, arena, &file, error))
      return false;
    if (strcmp(file.options, finding->test.options))
      return error_set(error, "%s: finding.json and the case differ in their \"build_options\"",
                       folder);
    LIST_PUSH(arena, cases, file.input);
  }
  finding->test.history = cases.items;
  finding->test.input = &cases.items[finding->test.history_count];
  return true;
}

bool finding_set_hits(const char *folder, uint64_t hits, Error *error) {
  Arena arena = {0};
  json_t *record = read_record(folder, &arena, error);
  bool ok = record;
  if (ok && json_integer_value(json_object_get(record, "hits")) != (json_int_t)hits) {
    json_object_set_new(record, "hits", json_integer((json_int_t)hits));
    ok = write_record(folder, json_incref(record), &arena, error);
  }
  json_decref(record);
  arena_free(&arena);
  return ok;
}

bool finding_list(const char *path, Arena *arena, Strings *folders, Error *error) {
  *folders = (Strings){0};
  if (file_exists(path))
    path = path_folder(arena, path);
  if (file_exists(path_join(arena, path, "finding.json"))) {
    LIST_PUSH(arena, *folders, path);
    return true;
  }
  if (!folder_exists(path))
    return error_set(error, "there is no folder %s", path);
  const char *inner = path_join(arena, path, "findings");
  bool is_campaign = folder_exists(inner) || file_exists(path_join(arena, path, "campaign.sqlite"));
  const char *parent = is_campaign ? inner : path;
  Strings names = {0};
  if (folder_exists(parent) && !folder_list(parent, arena, &names, error))
    return false;
  for (size_t i = 0; i < names.count; i++) {
    const char *folder = path_join(arena, parent, names.items[i]);
    if (is_campaign ? folder_exists(folder) : file_exists(path_join(arena, folder, "finding.json")))
      LIST_PUSH(arena, *folders, folder);
  }
  return is_campaign || folders->count ||
         error_set(error, "%s is no finding and no campaign: it has no finding.json or findings/",
                   path);
}
