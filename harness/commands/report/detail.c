// Describes one finding for the page, in the words of its report.md. Nothing is compiled, so that a
// thousand findings take a moment: what it needs of the kernel is read from the source's tokens.
#include "harness/commands/report/detail.h"

#include "harness/finding/documents.h"
#include "harness/judge/describe.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/json.h"
#include "oracles/support/base/text.h"
#include "oracles/support/base/tokenizer.h"
#include "oracles/support/formats/number.h"
#include "oracles/support/formats/source_file.h"

enum { LONGEST_LOG = 4000 };

// A function, from its first token to its closing brace. Conditions may choose one of several.
typedef struct {
  PpToken first, name, last;
} Definition;

typedef LIST(Definition) Definitions;

static PpToken closing_brace(PpToken token) {
  for (size_t depth = 0; token.kind != PP_END; token = pp_next(token))
    if (!token.directive && !(depth = depth + pp_is(token, "{") - pp_is(token, "}")))
      break;
  return token;
}

// None if a macro makes the kernel.
static Definitions find_definitions(const char *text, const char *kernel, Arena *arena) {
  Definitions found = {0};
  Definition next = {0};
  for (PpToken token = pp_first(text); token.kind != PP_END; token = pp_next(token)) {
    if (token.directive || token.kind == PP_NEWLINE)
      continue;
    next.first = next.first.start ? next.first : token;
    if (pp_is(token, kernel) && pp_is(pp_next(token), "("))
      next.name = token;
    if (pp_is(token, "{")) {
      next.last = token = closing_brace(token);
      if (next.name.start)
        LIST_PUSH(arena, found, next);
    }
    if (pp_is(token, ";") || pp_is(token, "}"))
      next = (Definition){0};
  }
  return found;
}

static json_int_t line_of(const char *text, PpToken token) {
  json_int_t line = 1;
  for (; text < token.start; text++)
    line += *text == '\n';
  return line;
}

// The lanes of the vector type with which `parameter` is declared; 1 for any other type.
static unsigned declared_width(const Definition *kernel, const char *parameter, Arena *arena) {
  unsigned width = 1;
  for (PpToken token = pp_next(kernel->name);
       token.start < kernel->last.start && !pp_is(token, parameter); token = pp_next(token)) {
    Scalar scalar;
    unsigned lanes;
    if (pp_is(token, ","))
      width = 1;
    else if (number_type(arena_string(arena, token.start, (size_t)(token.end - token.start)),
                         &scalar, &lanes))
      width = lanes;
  }
  return width;
}

static bool has_wrong_values(const Finding *finding) {
  return finding->mismatch_count && finding->test.input &&
         finding->argument < finding->test.input->argument_count;
}

// The parameters' names are in case.json. The wrong argument gets a type only if that names the
// first wrong element as the summary does, which the compiler's own type gave. Without one, as for
// a struct, elements are named by their byte.
static Signature recall_signature(const char *folder, const Finding *finding, Definitions kernels,
                                  Arena *arena) {
  const Case *input = finding->test.input;
  Parameter *parameters = ARENA_ARRAY(arena, Parameter, input->argument_count);
  Signature signature = {input->kernel, parameters, .parameter_count = input->argument_count};
  json_t *saved = json_load_file(path_join(arena, folder, "case.json"), 0, NULL);
  for (size_t i = 0; i < input->argument_count; i++) {
    const char *name =
        json_copy_text(json_array_get(json_object_get(saved, "arguments"), i), "name", arena);
    parameters[i].name = *name ? name : arena_printf(arena, "argument %zu", i);
  }
  json_decref(saved);
  if (!has_wrong_values(finding))
    return signature;
  Parameter *wrong = &parameters[finding->argument];
  Field *field = ARENA_NEW(arena, Field);
  Type *type = ARENA_NEW(arena, Type);
  unsigned width = kernels.count ? declared_width(kernels.items, wrong->name, arena) : 1;
  *field = (Field){0, width, finding->mismatches->scalar};
  *type = (Type){.size = scalar_size(field->scalar) * (width == 3 ? 4 : width),
                 .width = width,
                 .fields = field,
                 .field_count = 1};
  wrong->type = type;
  const char *first = arena_printf(
      arena, "%s is ",
      describe_element(&signature, input, finding->argument, finding->mismatches, arena));
  if (strncmp(finding->summary, first, strlen(first)))
    wrong->type = NULL;
  return signature;
}

static json_t *mismatch_rows(const Finding *finding, const Signature *signature, Arena *arena) {
  json_t *rows = json_array();
  for (size_t i = 0;
       has_wrong_values(finding) && i < finding->mismatch_count && i < FAILURE_MISMATCHES; i++) {
    const Mismatch *one = &finding->mismatches[i];
    json_array_append_new(rows,
                          json_pack("[osss]",
                                    text_to_json(describe_element(signature, finding->test.input,
                                                                  finding->argument, one, arena)),
                                    number_describe(one->scalar, one->expected, arena),
                                    report_actual(finding, one, arena),
                                    number_hex(one->scalar, one->actual, arena)));
  }
  return rows;
}

static json_t *trial_rows(const Finding *finding) {
  json_t *rows = json_array();
  for (size_t i = 0; i < finding->trials.count; i++) {
    const Trial *trial = &finding->trials.items[i];
    json_array_append_new(
        rows, json_pack("[oso]", text_to_json(*trial->target ? trial->target : trial->change),
                        trial_result_text(trial->result), text_to_json(trial->detail)));
  }
  return rows;
}

// All of the command but the folder, since the page may be moved before it is read. `env` would
// take a word that sets no variable for the program to run.
// A far finding gets a blank to fill in, as no command is taken from a file.
static const char *replay_command(const Finding *finding, Arena *arena) {
  if (finding->target.worker && *finding->target.worker)
    return "clverdict replay --worker COMMAND";
  const char *variables = "";
  for (size_t i = 0; i < finding->target.environment.count; i++) {
    const char *word = finding->target.environment.items[i];
    if (pp_is_identifier_character(*word) && strchr(word, '='))
      variables = arena_printf(arena, "%s%s ", *variables ? variables : "env ",
                               text_shell_word(word, arena));
  }
  return arena_printf(arena, "%sclverdict replay", variables);
}

static json_t *describe(const char *folder, const Finding *finding, Arena *arena) {
  const Source *source = &finding->test.source;
  const Case *input = finding->test.input;
  Definitions kernels =
      input ? find_definitions(source->text, input->kernel, arena) : (Definitions){0};
  Signature signature = input ? recall_signature(folder, finding, kernels, arena) : (Signature){0};
  size_t line = finding->store.file ? source_line_number(source, finding->store) : 0;
  json_t *stretches = json_array();
  for (size_t i = 0; i < kernels.count; i++)
    json_array_append_new(stretches,
                          json_pack("[II]", line_of(source->text, kernels.items[i].first),
                                    line_of(source->text, kernels.items[i].last)));
  Strings caveats = {0};
  for (unsigned i = 0; i < CAVEAT_COUNT; i++)
    if (finding->caveats >> i & 1)
      LIST_PUSH(arena, caveats, caveat_text(1U << i));
  const struct {
    const char *key;
    json_t *value;
  } members[] = {
      {"file", text_to_json(finding->file)},
      {"kernel", text_to_json(input ? input->kernel : "")},
      {"options", text_to_json(finding->test.options)},
      {"attempts", json_integer(finding->attempts)},
      {"reproductions", json_integer(finding->reproductions)},
      {"reduced", json_boolean(finding->reduced)},
      {"fully_reduced", json_boolean(finding->is_fully_reduced)},
      {"caveats", json_of_texts(caveats)},
      {"source", text_to_json(source->text)},
      {"kernel_lines", stretches},
      {"store_line", json_integer((json_int_t)line)},
      {"store_origin",
       text_to_json(
           line && line != finding->store.line
               ? arena_printf(arena, "%s:%u", path_name(finding->store.file), finding->store.line)
               : "")},
      {"launch", text_to_json(input ? report_launch(finding, &signature, arena) : "")},
      {"launches_before", json_integer((json_int_t)finding->test.history_count)},
      {"mismatch_count", json_integer((json_int_t)finding->mismatch_count)},
      {"mismatches", mismatch_rows(finding, &signature, arena)},
      {"trials", trial_rows(finding)},
      {"log", text_to_json(arena_printf(arena, "%.*s", LONGEST_LOG, finding->log))},
      {"replay", text_to_json(replay_command(finding, arena))},
  };
  json_t *detail = json_object();
  for (size_t i = 0; i < COUNT_OF(members); i++)
    json_object_set_new(detail, members[i].key, members[i].value);
  return detail;
}

json_t *detail_of_finding(const char *folder) {
  Arena arena = {0};
  Finding finding;
  Error error;
  json_t *detail = finding_read(folder, NULL, &arena, &finding, &error)
                       ? describe(folder, &finding, &arena)
                       : json_pack("{so}", "error", text_to_json(error.message));
  arena_free(&arena);
  return detail;
}
