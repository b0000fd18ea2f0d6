// Makes a case's program from its source or its module, and builds it.
#include "harness/routes/program/program.h"

#include "oracles/support/model/module.h"

#define OWN_MACRO "CLVERDICT_OPTION"

Term program_from_text(Plan *plan, const char *text) {
  return CALL(plan, clCreateProgramWithSource, CONTEXT, NUMBER(1), term_texts(term_text(text)),
              NOTHING);
}

Term program_from_strings(Plan *plan, const char *const *texts, size_t count) {
  Term *strings = ARENA_ARRAY(plan->arena, Term, count);
  size_t *lengths = ARENA_ARRAY(plan->arena, size_t, count);
  for (size_t i = 0; i < count; i++) {
    lengths[i] = strlen(texts[i]);
    strings[i] = CALL(plan, host_block, NUMBER(lengths[i]), NUMBER(0), NUMBER('@'));
    CALL(plan, memcpy, strings[i], term_text(texts[i]), NUMBER(lengths[i]));
  }
  return CALL(plan, clCreateProgramWithSource, CONTEXT, NUMBER(count),
              term_handles(plan, "const char *", strings, count), term_sizes(plan, lengths, count));
}

Term program_from_module(Plan *plan, const Source *source) {
  Module module = module_of_source(source, plan->arena);
  Term words = {TERM_DATA, .number = module.count * sizeof *module.words, .data = module.words};
  plan->module = module.words;
  Term program = CALL(plan, clCreateProgramWithIL, CONTEXT, words, NUMBER(words.number));
  for (size_t i = 0; i < module.specializations.count; i++) {
    const Specialization *given = &module.specializations.items[i];
    CALL(plan, clSetProgramSpecializationConstant, program, NUMBER(given->id), NUMBER(given->size),
         term_bytes(&given->bits, given->size));
  }
  return program;
}

static bool defines(const Plan *plan) {
  return plan_detail(plan, "define") && !source_is_module(plan->delivery.source);
}

// Few kernels depend on a build option. So with "define", the source gets a second string that
// does.
Term program_from_source(Plan *plan) {
  if (source_is_module(plan->delivery.source))
    return program_from_module(plan, plan->delivery.source);
  if (!defines(plan))
    return program_from_text(plan, plan->delivery.source->text);
  const char *texts[] = {plan->delivery.source->text,
                         "\n\n#ifndef " OWN_MACRO "\n#error a build option is lost\n#endif\n"};
  return program_from_strings(plan, texts, COUNT_OF(texts));
}

Term program_options(Plan *plan) {
  const char *own = plan->delivery.options;
  return term_text(
      defines(plan) ? arena_printf(plan->arena, "%s%s-D" OWN_MACRO, own, *own ? " " : "") : own);
}

void program_build(Plan *plan, Term program, Term options) {
  CALL(plan, clBuildProgram, program, NUMBER(1), term_address(DEVICE), options, NOTHING, NOTHING);
}
