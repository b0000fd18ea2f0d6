// Writes report.md. Whatever a user or a driver wrote goes inside code, fenced by more backticks
// than it holds itself, so that it is shown as it is.
#include "harness/finding/documents.h"
#include "harness/finding/features.h"
#include "harness/finding/title.h"
#include "harness/judge/describe.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/text.h"
#include "oracles/support/formats/contents.h"
#include "oracles/support/formats/number.h"
#include "oracles/support/formats/source_file.h"

#include <ctype.h>

enum { LONGEST_SOURCE = 40000, LONGEST_LOG = 4000, SHOWN_VALUES = 16 }; // A tracker takes 65,536.

static const char *or_empty(const char *text) {
  return text ? text : "";
}

static const char *backticks(const char *text, size_t least, Arena *arena) {
  for (size_t run = 0; (text = strchr(text, '`')); text += run)
    if ((run = strspn(text, "`")) >= least)
      least = run + 1;
  return memset(arena_alloc(arena, least + 1), '`', least);
}

static const char *code_block(const char *language, const char *text, Arena *arena) {
  const char *fence = backticks(text, 3, arena);
  bool ends_line = *text && text[strlen(text) - 1] == '\n';
  return arena_printf(arena, "%s%s\n%s%s%s", fence, language, text, ends_line ? "" : "\n", fence);
}

// The first line of `text`.
static const char *code_span(const char *text, Arena *arena) {
  const char *fence = backticks(text, 1, arena), *pad = fence[1] ? " " : "";
  return arena_printf(arena, "%s%s%.*s%s%s", fence, pad, (int)strcspn(text, "\n"), text, pad,
                      fence);
}

// Cuts after a whole line, and so never inside a character.
static const char *first_lines(const char *text, size_t limit, const char *rest, Arena *arena) {
  if (strlen(text) <= limit)
    return text;
  const char *end = memrchr(text, '\n', limit);
  return arena_printf(arena, "%.*s\n%s\n", end ? (int)(end - text) : 0, text, rest);
}

// A report is read by strangers, so of each path on this machine it keeps only the last part.
static const char *without_folders(const char *text, Arena *arena) {
  char *result = arena_alloc(arena, strlen(text) + 1), *out = result;
  for (const char *in = text; *in;) {
    size_t length = strcspn(in, " \t\n\"'`:;,()<>");
    bool starts_path = *in == '/' && (isalpha((unsigned char)in[1]) || in[1] == '.') &&
                       (in == text || strchr(" \t\n\"'`=(<", in[-1]) ||
                        (in - text >= 2 && !strncmp(in - 2, "-I", 2)));
    if (starts_path)
      in = (const char *)memrchr(in, '/', length) + 1;
    else
      *out++ = *in++;
  }
  return result;
}

// Text that Markdown would take for markup is escaped.
static const char *heading(const Finding *finding, const Evidence *evidence, Arena *arena) {
  Text text;
  FILE *out = text_begin(&text);
  for (const char *at =
           text_printable(without_folders(title_of(finding, evidence, arena), arena), arena);
       *at; at++)
    fprintf(out,
            strchr("\\`*<>[]&~", *at) || (*at == '_' && !(isalnum((unsigned char)at[-1]) &&
                                                          isalnum((unsigned char)at[1])))
                ? "\\%c"
                : "%c",
            *at);
  return text_end(&text, arena);
}

static const char *facts(const Finding *finding, Arena *arena) {
  const TargetIdentity *target = &finding->target;

  const char *rows[][2] = {
      {"Platform", target->platform},
      {"Platform version", target->platform_version},
      {"Device", target->device},
      {"Device version", target->device_version},
      {"Driver version", target->driver},
      {"Host", target->machine},
      {"Build options", *or_empty(finding->test.options) ? finding->test.options : "(none)"},
      {"Source file", path_name(or_empty(finding->file))}};
  Text text;
  FILE *out = text_begin(&text);
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    if (*or_empty(rows[i][1]))
      fprintf(out, "%-17s %s\n", rows[i][0], rows[i][1]);
  for (size_t i = 0; i < target->environment.count; i++)
    fprintf(out, "%-17s %s\n", "Variable", target->environment.items[i]);
  return code_block("text", without_folders(text_end(&text, arena), arena), arena);
}

static void write_extent(FILE *out, const char *label, const size_t *sizes, unsigned count) {
  for (unsigned d = 0; d < count && d < 3; d++)
    fprintf(out, "%s%zu", d ? " x " : label, sizes[d]);
}

static void write_contents(FILE *out, const Argument *argument, Arena *arena) {
  Scalar scalar = contents_scalar(argument);
  size_t unit = scalar_size(scalar), count = argument->size / unit;
  size_t period = contents_period(argument->bytes, argument->size, unit) / unit;
  fprintf(out,
          count > 1 || argument->kind != ARGUMENT_VALUE ? "%s[%zu] =" : "%s =", scalar_name(scalar),
          count);
  for (size_t i = 0; i < period && i < SHOWN_VALUES; i++)
    fprintf(out, " %s",
            number_decimal(scalar, scalar_load(scalar, argument->bytes + i * unit), arena));
  fputs(period > SHOWN_VALUES ? " ... (all are in repro.c)"
        : period < count      ? ", repeated"
                              : "",
        out);
}

const char *report_launch(const Finding *finding, const Signature *signature, Arena *arena) {
  const Case *input = finding->test.input;
  const NDRange *range = &input->range;
  Text text;
  FILE *out = text_begin(&text);
  write_extent(out, "global size ", range->global, range->dimensions);
  write_extent(out, ", local size ", range->local, range->local[0] ? range->dimensions : 0);
  fputs(range->local[0] ? "" : ", local size NULL", out);
  if (range->offset[0] || range->offset[1] || range->offset[2])
    write_extent(out, ", offset ", range->offset, range->dimensions);
  if (finding->sub_group_size)
    fprintf(out, ", sub-group size %u", finding->sub_group_size);
  for (size_t i = 0; i < input->argument_count; i++) {
    const Argument *argument = &input->arguments[i];
    const ImageShape *image = &argument->image;
    fprintf(out, "\n%s: %s ", signature->parameters[i].name, argument_kind_name(argument->kind));
    if (argument->kind == ARGUMENT_IMAGE) {
      fprintf(out, "%s %s %s", image_kind_name(image->kind), image_order_name(image->format.order),
              image_type_name(image->format.type));
      write_extent(out, " ", (size_t[]){image->width, image->height, image->depth},
                   image_axis_count(image->kind));
      fputs(", ", out);
    }
    if (argument->is_alias)
      fprintf(out, "buffer, the same as %s", signature->parameters[argument->alias_of].name);
    else if (argument->kind == ARGUMENT_SAMPLER)
      fprintf(out, "%snormalized, %s, %s", argument->sampler & SAMPLER_NORMALISED ? "" : "not ",
              sampler_addressing_name(argument->sampler), sampler_filter_name(argument->sampler));
    else if (argument->kind == ARGUMENT_LOCAL)
      fprintf(out, "memory, %zu bytes", argument->size);
    else if (argument->size)
      write_contents(out, argument, arena);
    else
      fputs("NULL", out);
    if (argument->offset)
      fprintf(out, "; the kernel gets a pointer %zu bytes into it", argument->offset);
  }
  return text_end(&text, arena);
}

const char *report_actual(const Finding *finding, const Mismatch *wrong, Arena *arena) {
  const Argument *argument = &finding->test.input->arguments[finding->argument];
  const char *value = number_decimal(wrong->scalar, wrong->actual, arena);
  if (argument->bytes && wrong->offset + scalar_size(wrong->scalar) <= argument->size &&
      scalar_load(wrong->scalar, argument->bytes + wrong->offset) == wrong->actual)
    return arena_printf(arena, "%s (as before the launch)", value);
  double ulps = gravity_ulps(wrong);
  return ulps > 0 && ulps <= 1000000 ? arena_printf(arena, "%s (%.0f ULP outside)", value, ulps)
                                     : value;
}

static const char *outcome(const Finding *finding, const Signature *signature, Arena *arena) {
  static const char *const expected[FAILURE_KIND_COUNT] = {
      [FAILURE_WRONG_RESULT] = ("the text that OpenCL C prescribes for printf, with that of "
                                "different work-items mixed in any way"),
      [FAILURE_STRAY_WRITE] = "no write outside the buffers",
      [FAILURE_BUILD_CRASH] = "a build or an error",
      [FAILURE_BUILD_HANG] = "a build or an error",
      [FAILURE_BUILD_REJECTS_VALID] = "a build",
      [FAILURE_BUILD_ACCEPTS_INVALID] = "an error"};
  if (!finding->mismatch_count)
    return arena_printf(arena, "- Expected: %s.\n- Actual: %s",
                        itinerary_tests_runtime(&finding->test.itinerary)
                            ? "each call does what the API specification says, and no more"
                        : expected[finding->kind] ? expected[finding->kind]
                                                  : "the launch runs to its end",
                        code_span(without_folders(or_empty(finding->summary), arena), arena));
  const Parameter *parameter = &signature->parameters[finding->argument];
  Text text;
  FILE *out = text_begin(&text);
  if (finding->deviation.checked)
    fprintf(out, "In `%s`, %s.", parameter->name,
            gravity_describe(finding->deviation, finding->mismatch_count, arena));
  else
    fprintf(out, "`%s` has %zu wrong value%s.", parameter->name, finding->mismatch_count,
            finding->mismatch_count == 1 ? "" : "s");
  fputs("\n\n| Element | Expected | Actual |\n|---|---|---|", out);
  for (size_t i = 0; i < finding->mismatch_count && i < FAILURE_MISMATCHES; i++) {
    const Mismatch *wrong = &finding->mismatches[i];
    fprintf(out, "\n| `%s` | %s | %s |",
            describe_element(signature, finding->test.input, finding->argument, wrong, arena),
            number_describe(wrong->scalar, wrong->expected, arena),
            report_actual(finding, wrong, arena));
  }
  return text_end(&text, arena);
}

static bool is_other_version(const Finding *finding, const Trial *trial, const Evidence *evidence) {
  size_t length = strlen(evidence->family);
  const char *id = or_empty(trial->target), *own = or_empty(finding->target.id);
  return !strncmp(id, evidence->family, length) && id[length] == '-' &&
         isdigit((unsigned char)id[length + 1]) && strncmp(id, own, strcspn(own, "+@"));
}

// Those on other versions of this driver, or else all the others.
static const char *trials(const Finding *finding, const Evidence *evidence, bool of_versions,
                          Arena *arena) {
  const char *list = "";
  for (size_t i = 0; i < finding->trials.count; i++) {
    const Trial *trial = &finding->trials.items[i];
    bool is_change = *or_empty(trial->change), has_detail = *or_empty(trial->detail);
    if (is_other_version(finding, trial, evidence) != of_versions)
      continue;
    const char *name = or_empty(is_change ? trial->change : trial->target);
    list = arena_printf(
        arena, "%s%s- %s %s: %s%s%s", list, *list ? "\n" : "", is_change ? "With" : "On",
        strcmp(name, TRIAL_LOCAL_SIZE) && strcmp(name, TRIAL_PLAIN_ROUTE) ? code_span(name, arena)
                                                                          : name,
        trial_result_text(trial->result), has_detail ? ", " : "",
        has_detail ? code_span(without_folders(trial->detail, arena), arena) : "");
  }
  return list;
}

static const char *attachments(const Finding *finding, Arena *arena) {
  Strings spans = {0};
  for (size_t i = 0; i < finding->attachments.count; i++)
    LIST_PUSH(arena, spans,
              code_span(path_join(arena, FINDING_IR, finding->attachments.items[i]), arena));
  return text_join(spans, ", ", arena);
}

static const char *caveats(const Finding *finding, Arena *arena) {
  const char *list = finding->repairs && *finding->repairs
                         ? arena_printf(arena,
                                        "- The application's own launch is undefined. This is that "
                                        "launch with a repair: %s.",
                                        text_printable(finding->repairs, arena))
                         : "";
  for (unsigned i = 0; i < CAVEAT_COUNT; i++)
    if (finding->caveats >> i & 1)
      list = arena_printf(arena, "%s%s- %s", list, *list ? "\n" : "", caveat_text(1U << i));
  return list;
}

static const char *commands(const Finding *finding, Arena *arena) {
  const TargetIdentity *target = &finding->target;
  const char *variables = "", *options = without_folders(or_empty(finding->test.options), arena);
  for (size_t i = 0; i < target->environment.count; i++)
    variables =
        arena_printf(arena, "%s%s ", *variables ? variables : "env ",
                     text_shell_word(without_folders(target->environment.items[i], arena), arena));
  const char *own =
      *or_empty(target->compiler_device)
          ? arena_printf(arena, "%socloc compile -file kernel.cl -device %s%s%s", variables,
                         text_shell_word(target->compiler_device, arena),
                         *options ? " -options " : "",
                         *options ? text_shell_word(options, arena) : "")
          : arena_printf(arena, "cc -std=c99 -Wall repro.c -o repro -lOpenCL -lm\n%s./repro",
                         variables);
  return code_block("sh",
                    arena_printf(arena,
                                 "%s\n%sclverdict replay .   # the same, through clverdict\n", own,
                                 variables),
                    arena);
}

static const char *tracker(const Finding *finding, Arena *arena) {
  const Driver *driver = driver_for_platform(or_empty(finding->target.platform), arena);
  bool is_runtime = finding->kind == FAILURE_API_ERROR || finding->kind == FAILURE_CRASH ||
                    itinerary_tests_runtime(&finding->test.itinerary);
  const char *address =
      is_runtime && *driver->runtime_tracker ? driver->runtime_tracker : driver->tracker;
  return arena_printf(arena, "File it %s%s, with `repro.c` and `%s` attached.",
                      *address ? "at " : "with the driver's vendor", address,
                      source_saved_name(&finding->test.source));
}

char *report_format(const Finding *finding, const Signature *signature, Arena *arena) {
  Evidence evidence = evidence_of(finding, arena);
  const char *whole_log = or_empty(finding->log),
             *frames = *whole_log ? message_backtrace(finding) : whole_log;
  const char *log = first_lines(
      without_folders(arena_string(arena, whole_log, (size_t)(frames - whole_log)), arena),
      LONGEST_LOG, "...", arena);
  const char *needed = features_needed_source(&finding->test, arena);
  bool is_cut = features_has_other_kernels(&finding->test, arena);
  bool is_module = source_is_module(&finding->test.source);
  const char *source =
      first_lines(is_cut || is_module ? needed : finding->test.source.text, LONGEST_SOURCE,
                  is_module ? "; ... The rest is in " SAVED_DISASSEMBLY "."
                            : "// ... The rest is in " SAVED_SOURCE ".",
                  arena);
  const char *like = evidence_known_bug(&evidence, arena),
             *guilty = title_guilty(finding, &evidence, arena);
  const char *stored = finding->kind == FAILURE_WRONG_RESULT
                           ? source_line(&finding->test.source, finding->store, arena)
                           : NULL;
  const Blank blanks[] = {
      {"title", heading(finding, &evidence, arena)},
      {"key", code_span(evidence_key(&evidence, arena), arena)},
      {"like", like},
      {"module", blank_if(is_module)},
      {"is_cut", blank_if(is_cut)},
      {"unfinished", blank_if(!finding->is_fully_reduced)},
      {"recommended", blank_if(finding->ground == GROUND_RECOMMENDED)},
      {"unclear", blank_if(finding->ground == GROUND_UNCLEAR)},
      {"required", blank_if(finding->ground == GROUND_REQUIRED)},
      {"backtrace", *frames ? code_block("text", frames, arena) : ""},
      {"pass", *or_empty(finding->guilty_pass) ? code_span(guilty, arena) : ""},
      {"no_pass", blank_if(finding->fails_without_passes)},
      {"versions", trials(finding, &evidence, true, arena)},
      {"attachments", attachments(finding, arena)},
      {"inside", blank_if(*or_empty(finding->guilty_pass) || finding->fails_without_passes ||
                          finding->attachments.count)},
      {"frequency",
       finding->attempts
           ? arena_printf(arena, "It happened in %u of %u runs, each in a fresh process.",
                          finding->reproductions, finding->attempts)
           : "It has not been run again in a fresh process."},
      {"facts", facts(finding, arena)},
      {"source", code_block(is_module ? "text" : "c", source, arena)},
      {"launch", finding->test.input
                     ? code_block("text", report_launch(finding, signature, arena), arena)
                     : ""},
      {"route", itinerary_is_plain(&finding->test.itinerary)
                    ? ""
                    : code_span(itinerary_text(&finding->test.itinerary, arena), arena)},
      {"translated", blank_if(finding->test.itinerary.legs[PART_PROGRAM].route == &route_spirv)},
      {"route_calls", finding->route_calls.count
                          ? code_span(text_join(finding->route_calls, ", ", arena), arena)
                          : ""},
      {"history", finding->test.history_count
                      ? arena_printf(arena, "%zu other launch%s", finding->test.history_count,
                                     finding->test.history_count > 1 ? "es" : "")
                      : ""},
      {"outcome", outcome(finding, signature, arena)},
      {"store", stored ? code_block("c", stored + strspn(stored, " \t"), arena) : ""},
      {"log", log[strspn(log, " \n")] ? code_block("text", log, arena) : ""},
      {"races", finding->caveats & CAVEAT_BENIGN_RACE ? " but that of the caveat below" : ""},
      {"float_rules", float_rules_of(finding, needed, arena)},
      {"valid", blank_if(finding->kind == FAILURE_BUILD_REJECTS_VALID)},
      {"trials", trials(finding, &evidence, false, arena)},
      {"caveats", caveats(finding, arena)},
      {"commands", commands(finding, arena)},
      {"offline", finding->target.compiler_device},
      {"version", CLVERDICT_VERSION},
      {"tracker", tracker(finding, arena)},
      {0},
  };
  return template_fill(finding_templates, "report.md.in", blanks, arena);
}
