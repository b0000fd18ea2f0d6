// The route `link`: compiles the source, and then links it, alone or with a second object.
#include "harness/routes/program/program.h"

#include "oracles/support/base/tokenizer.h"
#include "oracles/support/model/module.h"

const char *program_lacks_linker(const Profile *profile, const Runtime *runtime) {
  (void)profile;
  return runtime->has_linker ? NULL : "a linker";
}

// In C99 such a function has no external definition, so a call that is not inlined need not link.
static bool has_bare_inline(const char *text) {
  bool is_static = false, is_inline = false;
  for (PpToken token = pp_first(text); token.kind != PP_END; token = pp_next(token)) {
    is_static |= pp_is(token, "static");
    is_inline |= pp_is(token, "inline") || pp_is(token, "__inline") || pp_is(token, "__inline__");
    if (!pp_is(token, "{") && !pp_is(token, ";") && !pp_is(token, "}"))
      continue;
    if (is_inline && !is_static)
      return true;
    is_static = is_inline = false;
  }
  return false;
}

// `header` may be NULL.
static Term compile(Plan *plan, Term program, const Term *header) {
  CALL(plan, clCompileProgram, program, NUMBER(1), term_address(DEVICE), program_options(plan),
       NUMBER(header != NULL), header ? term_address(*header) : NOTHING,
       header ? term_texts(term_text("clverdict_case.h")) : NOTHING, NOTHING, NOTHING);
  return program;
}

// 1 puts it first, and 2 last. A module stays alone: a driver need not link it with OpenCL C.
static uint32_t second_object(const Plan *plan) {
  return source_is_module(plan->delivery.source) ? 0 : plan_detail(plan, "second");
}

size_t program_objects(Plan *plan, Term objects[2]) {
  const Source *source = plan->delivery.source;
  bool is_module = source_is_module(source);
  if (is_module && module_of_source(source, plan->arena).specializations.count)
    plan_refuse(plan, "only clBuildProgram must use specialization constants");
  if (!is_module && has_bare_inline(source->text))
    plan_refuse(plan, "a function that is inline and not static need not link");
  Term own = program_from_source(plan);
  own = plan_detail(plan, "header") && !is_module
            ? compile(plan, program_from_text(plan, "#include \"clverdict_case.h\"\n"), &own)
            : compile(plan, own, NULL);
  objects[0] = objects[1] = plan_detail(plan, "reload") ? program_reload(plan, own) : own;
  uint32_t second = second_object(plan);
  if (second)
    objects[second - 1] = compile(
        plan,
        program_from_text(plan, "__kernel void clverdict_second(__global int *clverdict_p) {\n"
                                "  *clverdict_p = 1;\n}\n"),
        NULL);
  return second ? 2 : 1;
}

Term program_link(Plan *plan, const Term *inputs, size_t count, Term options) {
  return CALL(plan, clLinkProgram, CONTEXT, NUMBER(1), term_address(DEVICE), options, NUMBER(count),
              term_handles(plan, "cl_program", inputs, count), NOTHING, NOTHING);
}

void program_link_all(Plan *plan, const Term *inputs, size_t count) {
  plan->program = program_link(plan, inputs, count, term_text(""));
  if (second_object(plan))
    CALL(plan, clCreateKernel, plan->program, term_text("clverdict_second"));
}

static void plan_link(Plan *plan) {
  Term objects[2];
  size_t count = program_objects(plan, objects);
  program_link_all(plan, objects, count);
}

const Route route_link = {
    "link", PART_PROGRAM, {LINK_DETAILS}, program_lacks_linker, .plan = plan_link};
