// The two forms of a finished plan: bytes for the worker, and C for repro.c.
#include "harness/routes/plan.h"

#include "oracles/support/base/embedded.h"
#include "oracles/support/base/size.h"
#include "oracles/support/base/text.h"

#include <ctype.h>
#include <inttypes.h>

extern const EmbeddedFile script_helper_files[];

enum { LINE_WIDTH = 100 };

static size_t data_size(const Term *term) {
  return !term->data ? 0
         : term->kind == TERM_DATA || term->kind == TERM_TEXT_LIST
             ? term->number
             : term->number * sizeof(uint64_t);
}

const void *script_encode(Script script, Arena *arena, size_t *size) {
  const PlanSteps *steps = &script.plan->steps;
  size_t start = sizeof(ScriptHeader) + steps->count * sizeof(ScriptStep), used = 0;
  *size = start;
  for (size_t i = 0; i < steps->count; i++)
    for (size_t k = 0; k < steps->items[i]->term_count; k++)
      *size += size_round_up(data_size(&steps->items[i]->terms[k]), sizeof(uint64_t));
  ScriptHeader *header = arena_alloc(arena, *size);
  *header = (ScriptHeader){(uint32_t)steps->count, (uint32_t)script.plan->types.count,
                           .program = script.plan->program.index};
  for (size_t i = 0; i < steps->count; i++) {
    const PlanStep *step = steps->items[i];
    ScriptStep *encoded = (ScriptStep *)(header + 1) + i;
    *encoded = (ScriptStep){step->call, step->result, step->required, .cleans_up = step->cleans_up,
                            .must_not_block = step->must_not_block};
    for (size_t k = 0; k < step->term_count; k++) {
      const Term *term = &step->terms[k];
      encoded->operands[k] =
          (ScriptOperand){term->kind, term->data ? (uint32_t)used : term->index, term->number};
      if (term->data)
        memcpy((char *)header + start + used, term->data, data_size(term));
      used += size_round_up(data_size(term), sizeof(uint64_t));
    }
  }
  return header;
}

static const char *variable_name(const Plan *plan, uint64_t index, Arena *arena) {
  static const char *const given[FIRST_FREE_VARIABLE] = {"NULL", "context", "device", "queue",
                                                         "program"};
  static const char *const stems[][2] = {{"char *", "bytes"},          {"void *", "commands"},
                                         {"Gate *", "gate"},           {"size_t", "size"},
                                         {"cl_uint", "point"},         {"Notice *", "notice"},
                                         {"cl_command_queue", "queue"}};
  if (index < FIRST_FREE_VARIABLE)
    return given[index];
  const char *type = plan->types.items[index], *stem = type + strlen("cl_");
  size_t number = 0;
  for (size_t i = 0; i < COUNT_OF(stems); i++)
    stem = strcmp(stems[i][0], type) ? stem : stems[i][1];
  for (size_t i = 0; i <= index; i++)
    number += !strcmp(plan->types.items[i], type);
  return arena_printf(arena, "%s%zu", stem, number);
}

static const char *list_text(const Plan *plan, const Term *term, Arena *arena) {
  Strings items = {0};
  for (size_t i = 0; i < term->number; i++) {
    uint64_t item = term->kind == TERM_DATA ? ((const uint8_t *)term->data)[i]
                                            : ((const uint64_t *)term->data)[i];
    LIST_PUSH(arena, items,
              term->kind == TERM_DATA || term->kind == TERM_SIZES
                  ? arena_printf(arena, "%" PRIu64 "%s", item, item >> 31 ? "u" : "")
                  : variable_name(plan, item, arena));
  }
  return items.count ? arena_printf(arena, "(%s[]){%s}", term->text, text_join(items, ", ", arena))
                     : "NULL";
}

static const char *string_text(const Plan *plan, const Term *term, Arena *arena) {
  return term->data == plan->delivery.source->text ? "source"
         : term->data == plan->delivery.options    ? "options"
         : term->data == plan->module              ? "module"
                                                   : text_c_literal(term->data, NULL, arena);
}

static const char *term_to_text(const Plan *plan, const Term *term, Arena *arena) {
  const char *name = NULL;
  switch (term->kind) {
  case TERM_VARIABLE: name = variable_name(plan, term->index, arena); break;
  case TERM_INPUT: name = arena_printf(arena, "input%u", term->index); break;
  case TERM_OUTPUT: name = arena_printf(arena, "actual%u", term->index); break;
  case TERM_ADDRESS:
    return arena_printf(arena, "%s&%s", term->text ? term->text : "",
                        variable_name(plan, term->index, arena));
  case TERM_TEXT_LIST:
    return arena_printf(arena, "(const char *[]){%s}", string_text(plan, term, arena));
  case TERM_DATA: return (term->text ? list_text : string_text)(plan, term, arena);
  case TERM_SIZES:
  case TERM_HANDLES:
  case TERM_POINTS: return list_text(plan, term, arena);
  default: return term->text ? term->text : arena_printf(arena, "%" PRIu64, term->number);
  }
  return term->number ? arena_printf(arena, "%s + %" PRIu64, name, term->number) : name;
}

// Breaks after commas, but not inside a string.
static void print_wrapped(FILE *out, const char *statement) {
  int column = fprintf(out, "  ");
  for (const char *end; *statement; statement = end) {
    bool is_quoted = false;
    for (end = statement; *end && (is_quoted || end == statement || end[-1] != ','); end++) {
      is_quoted ^= *end == '"';
      end += *end == '\\';
    }
    if (column > 6 && column + (end - statement) > LINE_WIDTH)
      column = fprintf(out, "\n     ") - 1;
    column += fprintf(out, "%.*s", (int)(end - statement), statement);
  }
  fputc('\n', out);
}

static const char *declaration(const Plan *plan, uint32_t index, Arena *arena) {
  const char *type = plan->types.items[index];
  return arena_printf(arena, "%s%s%s", type, strchr(type, '*') ? "" : " ",
                      variable_name(plan, index, arena));
}

static void print_step(FILE *out, const Plan *plan, const PlanStep *step, bool *is_declared,
                       Arena *arena) {
  const ScriptCallTraits *traits = &script_calls[step->call];
  const char *name = script_call_name(step->call);
  Strings terms = {0};
  for (const Term *term = step->terms; term < step->terms + step->term_count; term++) {
    if (term->kind == TERM_ADDRESS && term->index >= FIRST_FREE_VARIABLE &&
        !is_declared[term->index])
      fprintf(out, "  %s = 0;\n", declaration(plan, term->index, arena));
    is_declared[term->kind == TERM_ADDRESS ? term->index : 0] = true;
    LIST_PUSH(arena, terms, term_to_text(plan, term, arena));
  }
  if (traits->giving == GIVES_BOTH)
    LIST_PUSH(arena, terms, "&status");
  const char *call = arena_printf(arena, "%s(%s)", traits->function, text_join(terms, ", ", arena));
  if (step->result)
    call = arena_printf(arena, "%s = %s", declaration(plan, step->result, arena), call);
  is_declared[step->result] = true;
  if (traits->giving != GIVES_CODE)
    print_wrapped(out, arena_printf(arena, "%s;", call));
  if (step->result && step->required)
    fprintf(out, "  (void)%s;\n", variable_name(plan, step->result, arena));
  const char *code = traits->giving == GIVES_CODE ? call
                     : traits->giving == GIVES_BOTH
                         ? "status"
                         : arena_printf(arena, "%s ? 0 : CL_MEM_OBJECT_ALLOCATION_FAILURE",
                                        variable_name(plan, step->result, arena));
  if (step->required)
    print_wrapped(out,
                  arena_printf(arena, "require(%s, %s, \"%s\");", step->required_name, code, name));
  else if (traits->giving < GIVES_OBJECT || step->call == CALL_clSVMAlloc)
    print_wrapped(out, arena_printf(arena, "check(%s, \"%s\");", code, name));
}

const char *script_print(Script script, Arena *arena) {
  const Plan *plan = script.plan;
  bool *is_declared = ARENA_ARRAY(arena, bool, plan->types.count);
  Text text;
  FILE *out = text_begin(&text);
  fputs("  cl_int status;\n", out);
  for (size_t i = 0; i < plan->steps.count; i++)
    print_step(out, plan, plan->steps.items[i], is_declared, arena);
  if (plan->program.index)
    fprintf(out, "  program = %s;\n", variable_name(plan, plan->program.index, arena));
  return text_end(&text, arena);
}

static bool is_word_character(char character) {
  return isalnum((unsigned char)character) || character == '_';
}

// What a paragraph of helpers.inc defines: a function, or a type. NULL for a mere comment.
static const char *defined_name(const char *paragraph, Arena *arena) {
  const char *function = strstr(paragraph, "static "), *type = strstr(paragraph, "typedef ");
  const char *end = function ? strchr(function, '(') : type ? strrchr(type, ';') : NULL;
  const char *start = end;
  while (start && is_word_character(start[-1]))
    start--;
  return end ? arena_string(arena, start, (size_t)(end - start)) : NULL;
}

// As a function, a callback or a type; a user's name in a string is none of these.
static bool is_used(const char *name, const char *code) {
  size_t length = strlen(name);
  for (const char *at = code; (at = strstr(at, name)); at += length)
    if (at > code && !is_word_character(at[-1]) && at[length] && strchr("(, ", at[length]))
      return true;
  return false;
}

const char *script_helpers(const char *statements, Arena *arena) {
  Strings paragraphs = {0};
  for (const char *at = script_helper_files->text, *end; *at; at = end + strspn(end, "\n")) {
    end = strstr(at, "\n\n") ? strstr(at, "\n\n") : at + strlen(at) - 1;
    LIST_PUSH(arena, paragraphs, arena_string(arena, at, (size_t)(end - at)));
  }
  const char *helpers = "";
  for (size_t i = paragraphs.count; i--;) {
    const char *name = defined_name(paragraphs.items[i], arena);
    if (name && (is_used(name, statements) || is_used(name, helpers)))
      helpers = arena_printf(arena, "\n%s\n%s", paragraphs.items[i], helpers);
  }
  return helpers;
}

void script_list_calls(Script script, Strings *names, Arena *arena) {
  static const ScriptCall common[] = {CALL_clCreateProgramWithSource,
                                      CALL_clCreateProgramWithIL,
                                      CALL_clSetProgramSpecializationConstant,
                                      CALL_clBuildProgram,
                                      CALL_clCreateKernel,
                                      CALL_clSetKernelArg,
                                      CALL_clEnqueueNDRangeKernel,
                                      CALL_clCreateBuffer,
                                      CALL_create_image,
                                      CALL_clCreateSampler,
                                      CALL_clEnqueueWriteBuffer,
                                      CALL_clEnqueueReadBuffer,
                                      CALL_clEnqueueReadImage,
                                      CALL_clCreateCommandQueue,
                                      CALL_clFlush,
                                      CALL_clFinish,
                                      CALL_clWaitForEvents,
                                      CALL_free_with};
  for (size_t i = 0; script.plan && i < script.plan->steps.count; i++) {
    const PlanStep *step = script.plan->steps.items[i];
    const char *name = script_call_name(step->call);
    bool tells = !strncmp(name, "cl", 2) && !strstr(name, "Release") && !step->cleans_up &&
                 !text_is_among(name, *names);
    for (size_t k = 0; k < COUNT_OF(common); k++)
      tells &= step->call != common[k] || step->is_stressed;
    if (tells)
      LIST_PUSH(arena, *names, name);
  }
}

const char *script_blocked_call(const char *summary, Arena *arena) {
  const char *end = summary ? strstr(summary, SCRIPT_BLOCKED_WORDS) : NULL, *start = end;
  while (start && start > summary && is_word_character(start[-1]))
    start--;
  return end ? arena_string(arena, start, (size_t)(end - start)) : NULL;
}
