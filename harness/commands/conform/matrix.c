// Prints the results. Every form of them walks the same rows: a function, for one family of types.
#include "harness/commands/conform/matrix.h"

#include "oracles/support/base/text.h"

#include <inttypes.h>

typedef struct {
  const Function *function;
  Family family;
} Row;

typedef LIST(Row) Rows;

typedef enum { CELL_PASS, CELL_FAIL, CELL_UNCHECKED, CELL_SKIP } Cell;

static Rows list_rows(const Suite *suite, Arena *arena) {
  Rows rows = {0};
  for (size_t i = 0; i < suite->functions.count; i++) {
    const Function *function = &suite->functions.items[i];
    unsigned families = function->is_api ? 1U << FAMILY_API : 0;
    for (size_t j = 0; j < function->probes.count; j++)
      families |= 1U << family_of(&function->probes.items[j]);
    for (Family family = 0; family < FAMILY_COUNT; family++)
      if (families >> family & 1)
        LIST_PUSH(arena, rows, (Row){function, family});
  }
  return rows;
}

static const Score *score_of(Row row, size_t target) {
  return &row.function->scores[target][row.family];
}

static Cell cell_of(const Score *score) {
  if (score_failed(score))
    return CELL_FAIL;
  if (score->elements[SHARPNESS_EXACT] || score->elements[SHARPNESS_BOUNDED] || score->worst.probe)
    return CELL_PASS;
  return score->cases || score->built ? CELL_UNCHECKED : CELL_SKIP;
}

static const char *why_not_checked(const Score *score) {
  if (score->built)
    return "it builds, and the target only compiles";
  if (score->cases)
    return "it ran, and the specification does not bound its results";
  return score->skip_reason ? score->skip_reason : "the run ended first";
}

static char *finding_note(const char *id, Arena *arena) {
  return id ? arena_printf(arena, "finding %s", id) : "it did not show again";
}

// A line for each way in which the score failed.
static char *failure_lines(const Score *score, const char *indent, Arena *arena) {
  char *lines = "";
  for (Miss miss = 0; miss < MISS_COUNT; miss++) {
    const Misses *misses = &score->misses[miss];
    if (misses->count)
      lines = arena_printf(arena, "%s%s%s: %s (%" PRIu64 " wrong; %s)\n", lines, indent,
                           miss_name(miss), example_text(&misses->example, arena), misses->count,
                           finding_note(misses->finding, arena));
  }
  if (score->breakdowns)
    lines = arena_printf(arena, "%s%s%s (%s)\n", lines, indent, score->breakdown,
                         finding_note(score->breakdown_finding, arena));
  return lines;
}

static const char *cell_text(const Score *score, Arena *arena) {
  static const char *const words[] = {"ok", "FAIL", "unbounded", "-"};
  Cell cell = cell_of(score);
  const char *mark = score->is_partial && cell != CELL_SKIP ? "*" : "";
  if (!score->worst.probe)
    return arena_printf(arena, "%s%s",
                        cell == CELL_UNCHECKED && score->built ? "built" : words[cell], mark);
  return arena_printf(arena, "%s%.*g/%g%s", cell == CELL_FAIL ? "FAIL " : "",
                      score->worst.error < 1 ? 2 : 4, score->worst.error, score->worst.allowed,
                      mark);
}

static int column_width(const Target *target) {
  return (int)fmax((double)strlen(target->about.id), 19) + 2;
}

static void print_row(const Targets *targets, Row row, int name_width, FILE *out, Arena *arena) {
  const Example *worst = NULL;
  const Target *culprit = NULL;
  Text line;
  FILE *cells = text_begin(&line);
  for (size_t i = 0; i < targets->count; i++) {
    const Example *example = &score_of(row, i)->worst;
    fprintf(cells, "%-*s", column_width(&targets->items[i]), cell_text(score_of(row, i), arena));
    if (example->probe && (!worst || example_is_worse(example, worst))) {
      worst = example;
      culprit = &targets->items[i];
    }
  }
  if (worst)
    fprintf(cells, "%s%s%s", example_operands(worst, arena), targets->count > 1 ? " on " : "",
            targets->count > 1 ? culprit->about.id : "");
  const char *text = text_end(&line, arena);
  int length = (int)strlen(text);
  while (length && text[length - 1] == ' ')
    length--;
  fprintf(out, "%-*s %-8s %.*s\n", name_width, row.function->name, family_name(row.family), length,
          text);
}

void matrix_print(const Suite *suite, FILE *out, Arena *arena) {
  const Targets *targets = suite->intake.targets;
  Rows rows = list_rows(suite, arena);
  int name_width = 22;
  for (size_t i = 0; i < rows.count; i++)
    name_width = (int)fmax(name_width, (double)strlen(rows.items[i].function->name));
  fprintf(out, "%-*s %-8s ", name_width, "function", "type");
  for (size_t i = 0; i < targets->count; i++)
    fprintf(out, "%-*s", column_width(&targets->items[i]), targets->items[i].about.id);
  fputs("input with the worst error\n", out);
  for (size_t i = 0; i < rows.count; i++) {
    bool ran = false;
    for (size_t j = 0; j < targets->count; j++)
      ran |= cell_of(score_of(rows.items[i], j)) != CELL_SKIP;
    if (ran)
      print_row(targets, rows.items[i], name_width, out, arena);
  }
  fputs("\nNumbers are the worst error and the allowed one, in ULPs. A dash did not run, nor did a "
        "row\nthat is missing. A star ran only some of its overloads.\n",
        out);
  for (size_t j = 0; j < targets->count; j++)
    for (size_t i = 0; i < rows.count; i++) {
      Row row = rows.items[i];
      if (score_failed(score_of(row, j)))
        fprintf(out, "\nFAIL %s%s on %s\n%s", row.function->name,
                row.function->is_api ? "" : arena_printf(arena, " of %s", family_name(row.family)),
                targets->items[j].about.id, failure_lines(score_of(row, j), "  ", arena));
    }
  fputs("\n" NOT_CERTIFICATION "\n\n", out);
}

static json_t *failure_json(const char *kind, uint64_t count, const char *example, const char *id) {
  return json_pack("{ss sI so so}", "kind", kind, "count", (json_int_t)count, "example",
                   text_to_json(example), "finding", text_to_json(id));
}

static json_t *cell_json(Row row, const Target *target, const Score *score, Arena *arena) {
  static const char *const results[] = {"pass", "fail", "unchecked", "skip"};
  Cell cell = cell_of(score);
  json_t *failures = json_array();
  for (Miss miss = 0; miss < MISS_COUNT; miss++) {
    const Misses *misses = &score->misses[miss];
    if (misses->count)
      json_array_append_new(failures,
                            failure_json(miss_name(miss), misses->count,
                                         example_text(&misses->example, arena), misses->finding));
  }
  if (score->breakdowns)
    json_array_append_new(failures, failure_json(row.function->is_api ? "outcome" : "breakdown",
                                                 score->breakdowns, score->breakdown,
                                                 score->breakdown_finding));
  const Example *example = &score->worst;
  json_t *worst = !example->probe
                      ? json_null()
                      : json_pack("{sf sf ss ss}", "ulp", example->error, "allowed_ulp",
                                  example->allowed, "overload", probe_name(example->probe, arena),
                                  "input", example_operands(example, arena));
  return json_pack("{ss ss so ss so sI sI so so}", "function", row.function->name, "type",
                   family_name(row.family), "target", text_to_json(target->about.id), "result",
                   results[cell], "reason",
                   text_to_json(cell > CELL_FAIL ? why_not_checked(score) : score->skip_reason),
                   "compared", (json_int_t)score->cases, "skipped", (json_int_t)score->skipped,
                   "worst", worst, "failures", failures);
}

json_t *matrix_json(const Suite *suite, Arena *arena) {
  const Targets *targets = suite->intake.targets;
  Rows rows = list_rows(suite, arena);
  json_t *cells = json_array();
  for (size_t i = 0; i < rows.count; i++)
    for (size_t j = 0; j < targets->count; j++)
      json_array_append_new(
          cells, cell_json(rows.items[i], &targets->items[j], score_of(rows.items[i], j), arena));
  return cells;
}

static void write_test_case(FILE *out, Row row, const char *id, const Score *score, Arena *arena) {
  fprintf(out, "    <testcase classname=\"%s\" name=\"%s(%s)\">", id, row.function->name,
          family_name(row.family));
  Cell cell = cell_of(score);
  if (cell == CELL_FAIL) {
    const char *lines = failure_lines(score, "", arena);
    fprintf(out, "<failure message=\"%s\">%s</failure>",
            text_to_xml(arena_string(arena, lines, strcspn(lines, "\n")), arena),
            text_to_xml(lines, arena));
  } else if (cell != CELL_PASS) {
    fprintf(out, "<skipped message=\"%s\"/>", text_to_xml(why_not_checked(score), arena));
  }
  if (score->worst.probe)
    fprintf(out, "<system-out>%s</system-out>",
            text_to_xml(example_text(&score->worst, arena), arena));
  fputs("</testcase>\n", out);
}

char *matrix_junit(const Suite *suite, Arena *arena) {
  const Targets *targets = suite->intake.targets;
  Rows rows = list_rows(suite, arena);
  Text text;
  FILE *out = text_begin(&text);
  fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- " NOT_CERTIFICATION " -->\n"
        "<testsuites name=\"clverdict conform\">\n",
        out);
  for (size_t j = 0; j < targets->count; j++) {
    size_t counts[CELL_SKIP + 1] = {0};
    for (size_t i = 0; i < rows.count; i++)
      counts[cell_of(score_of(rows.items[i], j))]++;
    const char *id = text_to_xml(targets->items[j].about.id, arena);
    fprintf(out,
            "  <testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" "
            "skipped=\"%zu\">\n",
            id, rows.count, counts[CELL_FAIL], counts[CELL_UNCHECKED] + counts[CELL_SKIP]);
    for (size_t i = 0; i < rows.count; i++)
      write_test_case(out, rows.items[i], id, score_of(rows.items[i], j), arena);
    fputs("  </testsuite>\n", out);
  }
  fputs("</testsuites>\n", out);
  return text_end(&text, arena);
}

bool matrix_has_unconfirmed(const Suite *suite) {
  for (size_t i = 0; i < suite->functions.count; i++)
    for (size_t j = 0; j < suite->intake.targets->count; j++)
      for (Family family = 0; family < FAMILY_COUNT; family++)
        for (Miss miss = 0; miss < MISS_COUNT; miss++) {
          const Misses *misses = &suite->functions.items[i].scores[j][family].misses[miss];
          if (misses->count && !misses->finding)
            return true;
        }
  return false;
}
