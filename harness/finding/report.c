// Writes report.md. Whatever a user or a driver wrote goes inside code, fenced by more backticks
// than it holds itself, so that it is shown as it is.
#include "fuzz/syntax/declaration.h"
#include "harness/finding/documents.h"
#include "harness/judge/describe.h"
#include "oracles/semantics/builtins/table.h"
#include "oracles/semantics/numeric/arithmetic.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/text.h"
#include "oracles/support/formats/contents.h"
#include "oracles/support/formats/number.h"
#include "oracles/support/formats/source_file.h"

#include <ctype.h>
#include <inttypes.h>
#include <sys/utsname.h>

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

static const char *title(const Finding *finding, Arena *arena) {
  static const char *const phrases[FAILURE_KIND_COUNT] = {
      "Wrong result",  "Write outside a buffer",      "Crash",
      "Hang",          "API error on a valid launch", "Compiler crash",
      "Compiler hang", "Valid source is rejected",    "Invalid source is accepted"};
  const char *text = arena_printf(arena, "%s on %s", phrases[finding->kind],
                                  code_span(or_empty(finding->target.id), arena));
  if (finding->test.input)
    text =
        arena_printf(arena, "%s in kernel %s", text, code_span(finding->test.input->kernel, arena));
  for (size_t i = 0; i < finding->trials.count; i++)
    if (finding->trials.items[i].result == TRIAL_PASSES &&
        *or_empty(finding->trials.items[i].change))
      return arena_printf(arena, "%s, cured by %s", text,
                          code_span(finding->trials.items[i].change, arena));
  return text;
}

static const char *host_processor(Arena *arena) {
  Error error;
  const char *all = file_read("/proc/cpuinfo", 1 << 24, arena, NULL, &error);
  const char *name = all ? strstr(all, "model name\t: ") : NULL;
  if (!name)
    return "";
  name = strchr(name, ':') + 2;
  return arena_printf(arena, "%.*s%s, ", (int)strcspn(name, "\n"), name,
                      strstr(all, " avx512f") ? " with AVX-512"
                      : strstr(all, " avx2")  ? " with AVX2"
                                              : "");
}

static const char *facts(const Finding *finding, Arena *arena) {
  const TargetIdentity *target = &finding->target;
  struct utsname host = {0};
  uname(&host);
  const char *rows[][2] = {
      {"Platform", target->platform},
      {"Platform version", target->platform_version},
      {"Device", target->device},
      {"Device version", target->device_version},
      {"Driver version", target->driver},
      {"Host", arena_printf(arena, "%s%s %s %s", host_processor(arena), host.sysname, host.release,
                            host.machine)},
      {"Build options", *or_empty(finding->test.options) ? finding->test.options : "(none)"},
      {"Source file", finding->file}};
  Text text;
  FILE *out = text_begin(&text);
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    if (*or_empty(rows[i][1]))
      fprintf(out, "%-17s %s\n", rows[i][0], rows[i][1]);
  for (size_t i = 0; i < target->environment.count; i++)
    fprintf(out, "%-17s %s\n", "Variable", target->environment.items[i]);
  return code_block("text", text_end(&text, arena), arena);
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

static const char *launch(const Finding *finding, const Signature *signature, Arena *arena) {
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
  }
  return code_block("text", text_end(&text, arena), arena);
}

static const char *distance(const Mismatch *mismatch, Arena *arena) {
  Scalar scalar = mismatch->scalar;
  Value value = mismatch->expected;
  if (!scalar_is_float(scalar) || scalar_is_nan(scalar, mismatch->actual) ||
      scalar_is_nan(scalar, value.low) || (value.state & (VALUE_NAN | VALUE_RANGE)) == VALUE_NAN)
    return "";
  int64_t rank = scalar_rank(scalar, mismatch->actual), low = scalar_rank(scalar, value.low);
  uint64_t steps = rank < low ? (uint64_t)low - (uint64_t)rank
                              : (uint64_t)rank - (uint64_t)scalar_rank(scalar, value.high);
  return steps > 1000000 ? "" : arena_printf(arena, " (%" PRIu64 " ULP outside)", steps);
}

static const char *outcome(const Finding *finding, const Signature *signature, Arena *arena) {
  static const char *const expected[FAILURE_KIND_COUNT] = {
      [FAILURE_STRAY_WRITE] = "no write outside the buffers",
      [FAILURE_BUILD_CRASH] = "a build or an error",
      [FAILURE_BUILD_HANG] = "a build or an error",
      [FAILURE_BUILD_REJECTS_VALID] = "a build",
      [FAILURE_BUILD_ACCEPTS_INVALID] = "an error"};
  if (finding->kind != FAILURE_WRONG_RESULT)
    return arena_printf(arena, "- Expected: %s.\n- Actual: %s",
                        expected[finding->kind] ? expected[finding->kind]
                                                : "the launch runs to its end",
                        code_span(or_empty(finding->summary), arena));
  const Parameter *parameter = &signature->parameters[finding->argument];
  Text text;
  FILE *out = text_begin(&text);
  fprintf(out, "`%s` has %zu wrong value%s.\n\n| Element | Expected | Actual |\n|---|---|---|",
          parameter->name, finding->mismatch_count, finding->mismatch_count == 1 ? "" : "s");
  for (size_t i = 0; i < finding->mismatch_count && i < FAILURE_MISMATCHES; i++) {
    const Mismatch *wrong = &finding->mismatches[i];
    const Argument *argument = &finding->test.input->arguments[finding->argument];
    bool is_untouched =
        argument->bytes && wrong->offset + scalar_size(wrong->scalar) <= argument->size &&
        scalar_load(wrong->scalar, argument->bytes + wrong->offset) == wrong->actual;
    fprintf(out, "\n| `%s` | %s | %s%s |",
            describe_element(signature, finding->test.input, finding->argument, wrong, arena),
            number_describe(wrong->scalar, wrong->expected, arena),
            number_decimal(wrong->scalar, wrong->actual, arena),
            is_untouched ? " (as before the launch)" : distance(wrong, arena));
  }
  return text_end(&text, arena);
}

static bool calls(const char *source, const char *name) {
  size_t length = strlen(name);
  for (const char *at = source; (at = strstr(at, name)); at += length)
    if ((at == source || !(isalnum((unsigned char)at[-1]) || at[-1] == '_')) &&
        at[length + strspn(at + length, " ")] == '(')
      return true;
  return false;
}

static const char *with_bound(const char *rules, const char *name, Scalar scalar, double ulps,
                              Arena *arena) {
  const char *bound = ulps > 0 ? arena_printf(arena, "within %g ULP", ulps) : "correctly rounded";
  return arena_printf(arena, "%s\n- `%s` of a %s is %s, in the full profile.", rules, name,
                      scalar_name(scalar), bound);
}

// The bounds are those that the oracle uses, for what the kernel seems to call.
static const char *float_rules(const Finding *finding, Arena *arena) {
  Scalar scalar = finding->mismatches[0].scalar;
  if (finding->kind != FAILURE_WRONG_RESULT || !scalar_is_float(scalar))
    return "";
  const char *options = or_empty(finding->test.options);
  bool is_relaxed = strstr(options, "-cl-fast-relaxed-math") || strstr(options, "-cl-unsafe-math");
  const char *rules =
      is_relaxed
          ? "- The build options relax the bounds below, and the expected values allow for that."
          : "- `+`, `-`, `*`, `fma` and conversions are correctly rounded, in the source's "
            "order: no build option here allows reordering. Where contraction is on, a "
            "product that feeds a sum may be fused or not.";
  FloatMode mode = {.exact_divide_sqrt = strstr(options, "-cl-fp32-correctly-rounded-divide-sqrt")};
  Syntax syntax = syntax_parse(finding->test.source.text, arena);
  const char *code = declaration_keep_needed(&syntax, finding->test.input->kernel, arena);
  if (strchr(code, '/'))
    rules = with_bound(rules, "/", scalar, float_divide_ulps(&mode, scalar), arena);
  if (calls(code, "sqrt"))
    rules = with_bound(rules, "sqrt", scalar, float_sqrt_ulps(&mode, scalar), arena);
  for (const Builtin *builtin = builtin_table; builtin < builtin_table + builtin_count; builtin++) {
    const Accuracy *accuracy = &builtin->accuracy;
    double ulps = scalar == SCALAR_HALF    ? accuracy->half
                  : scalar == SCALAR_FLOAT ? accuracy->single
                                           : accuracy->twice;
    if (ulps > 0.5 && calls(code, builtin->name))
      rules = with_bound(rules, builtin->name, scalar, ulps, arena);
  }
  return rules;
}

static const char *trials(const Finding *finding, Arena *arena) {

  const char *list = "";
  for (size_t i = 0; i < finding->trials.count; i++) {
    const Trial *trial = &finding->trials.items[i];
    bool is_change = *or_empty(trial->change), has_detail = *or_empty(trial->detail);
    list =
        arena_printf(arena, "%s%s- %s %s: %s%s%s", list, i ? "\n" : "", is_change ? "With" : "On",
                     code_span(or_empty(is_change ? trial->change : trial->target), arena),
                     trial_result_text(trial->result), has_detail ? ", " : "",
                     has_detail ? code_span(trial->detail, arena) : "");
  }
  return list;
}

static const char *caveats(const Finding *finding, Arena *arena) {
  const char *list = "";
  for (unsigned i = 0; i < CAVEAT_COUNT; i++)
    if (finding->caveats >> i & 1)
      list = arena_printf(arena, "%s%s- %s", list, *list ? "\n" : "", caveat_text(1U << i));
  return list;
}

static const char *commands(const Finding *finding, Arena *arena) {
  const TargetIdentity *target = &finding->target;
  const char *variables = "", *options = or_empty(finding->test.options),
             *icd = or_empty(target->icd);
  for (size_t i = 0; i < target->environment.count; i++)
    variables = arena_printf(arena, "%s%s ", *variables ? variables : "env ",
                             text_shell_word(target->environment.items[i], arena));
  const char *own =
      *or_empty(target->compiler_device)
          ? arena_printf(arena, "%socloc compile -file kernel.cl -device %s%s%s", variables,
                         text_shell_word(target->compiler_device, arena),
                         *options ? " -options " : "",
                         *options ? text_shell_word(options, arena) : "")
          : arena_printf(arena, "cc -std=c99 -Wall repro.c -o repro -lOpenCL -lm\n%s%s%s%s./repro",
                         *icd ? "OCL_ICD_VENDORS=" : "", *icd ? text_shell_word(icd, arena) : "",
                         *icd ? " " : "", variables);
  return code_block("sh",
                    arena_printf(arena,
                                 "%s\n%sclverdict replay .   # the same, through clverdict\n", own,
                                 variables),
                    arena);
}

static const char *tracker(const Finding *finding, Arena *arena) {
  const Driver *driver = driver_for_platform(or_empty(finding->target.platform), arena);
  bool is_runtime = finding->kind == FAILURE_API_ERROR || finding->kind == FAILURE_CRASH;
  const char *address =
      is_runtime && *driver->runtime_tracker ? driver->runtime_tracker : driver->tracker;
  return *address ? arena_printf(arena, "File it at %s, with `repro.c` and `kernel.cl` attached.",
                                 address)
                  : "File it with the driver's vendor, with `repro.c` and `kernel.cl` attached.";
}

char *report_format(const Finding *finding, const Signature *signature, Arena *arena) {
  const char *log = first_lines(or_empty(finding->log), LONGEST_LOG, "...", arena);
  const char *source = first_lines(finding->test.source.text, LONGEST_SOURCE,
                                   "// ... The rest is in kernel.cl.", arena);
  const char *stored = finding->kind == FAILURE_WRONG_RESULT
                           ? source_line(&finding->test.source, finding->store, arena)
                           : NULL;
  const Blank blanks[] = {
      {"title", title(finding, arena)},
      {"frequency",
       finding->attempts
           ? arena_printf(arena, "It happened in %u of %u runs, each in a fresh process.",
                          finding->reproductions, finding->attempts)
           : "It has not been run again in a fresh process."},
      {"facts", facts(finding, arena)},
      {"source", code_block("c", source, arena)},
      {"launch", finding->test.input ? launch(finding, signature, arena) : ""},
      {"history", finding->test.history_count
                      ? arena_printf(arena, "%zu other launch%s", finding->test.history_count,
                                     finding->test.history_count > 1 ? "es" : "")
                      : ""},
      {"outcome", outcome(finding, signature, arena)},
      {"store", stored ? code_block("c", stored + strspn(stored, " \t"), arena) : ""},
      {"log", log[strspn(log, " \n")] ? code_block("text", log, arena) : ""},
      {"races", finding->caveats & CAVEAT_BENIGN_RACE ? " but that of the caveat below" : ""},
      {"float_rules", float_rules(finding, arena)},
      {"valid", blank_if(finding->kind == FAILURE_BUILD_REJECTS_VALID)},
      {"trials", trials(finding, arena)},
      {"caveats", caveats(finding, arena)},
      {"commands", commands(finding, arena)},
      {"offline", finding->target.compiler_device},
      {"version", CLVERDICT_VERSION},
      {"tracker", tracker(finding, arena)},
      {0},
  };
  return template_fill(finding_templates, "report.md.in", blanks, arena);
}
