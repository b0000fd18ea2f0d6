// The route `rebuild`: one program object is built with other options first, and then with the
// case's. Nothing of the first build may remain, and the program must say what it has become.
#include "harness/routes/program/program.h"

#include "harness/routes/questions.h"

#define FIRST_MACRO "CLVERDICT_FIRST"

// With FIRST_MACRO the source is just one other kernel, so that its build is quick and cannot pass
// for the second. Gives the whole text.
static const char *build_otherwise(Plan *plan) {
  const char *texts[] = {
      "#ifdef " FIRST_MACRO
      "\n__kernel void clverdict_first(__global int *p) { *p = 1; }\n#else\n#line 1\n",
      plan->delivery.source->text, "\n\n#endif\n"};
  if (!*texts[1] || !strncmp(texts[1], "\xef\xbb\xbf", 3))
    plan_refuse(plan, "no text can come before an empty source, or before a byte order mark");
  plan->program = program_from_strings(plan, texts, COUNT_OF(texts));
  program_build(plan, plan->program, term_text("-D" FIRST_MACRO));
  return arena_printf(plan->arena, "%s%s%s", texts[0], texts[1], texts[2]);
}

static void ask_program(Plan *plan, const char *text, Term options) {
  Subject program = SUBJECT(plan, clGetProgramInfo, plan->program);
  Subject build = SUBJECT(plan, clGetProgramBuildInfo, plan->program, DEVICE);
  ask_object(program, NAMED(CL_PROGRAM_CONTEXT), CONTEXT);
  ask_number(program, NAMED(CL_PROGRAM_NUM_DEVICES), WIDTH(cl_uint), NUMBER(1));
  ask_object(program, NAMED(CL_PROGRAM_DEVICES), DEVICE);
  ask_text(program, NAMED(CL_PROGRAM_SOURCE), text);
  ask_range(program, NAMED(CL_PROGRAM_NUM_KERNELS), WORD_SIZE(size_t), NUMBER(1), NO_LIMIT);
  Answer names = ask(program, NAMED(CL_PROGRAM_KERNEL_NAMES));
  CALL(plan, expect_listed, names.bytes, names.size, term_text(plan->delivery.input->kernel));
  ask_number(build, NAMED(CL_PROGRAM_BUILD_STATUS), WIDTH(cl_build_status),
             NAMED(CL_BUILD_SUCCESS));
  ask_number(build, NAMED(CL_PROGRAM_BINARY_TYPE), WIDTH(cl_program_binary_type),
             NAMED(CL_PROGRAM_BINARY_TYPE_EXECUTABLE));
  ask_text(build, NAMED(CL_PROGRAM_BUILD_OPTIONS), options.data);
}

static Term address_qualifier(ArgumentKind kind) {
  return kind == ARGUMENT_GLOBAL     ? NAMED(CL_KERNEL_ARG_ADDRESS_GLOBAL)
         : kind == ARGUMENT_CONSTANT ? NAMED(CL_KERNEL_ARG_ADDRESS_CONSTANT)
         : kind == ARGUMENT_LOCAL    ? NAMED(CL_KERNEL_ARG_ADDRESS_LOCAL)
                                     : NAMED(CL_KERNEL_ARG_ADDRESS_PRIVATE);
}

static Term access_qualifier(const Parameter *parameter) {
  return parameter->kind != ARGUMENT_IMAGE ? NAMED(CL_KERNEL_ARG_ACCESS_NONE)
         : !parameter->image_writable      ? NAMED(CL_KERNEL_ARG_ACCESS_READ_ONLY)
         : parameter->image_readable       ? NAMED(CL_KERNEL_ARG_ACCESS_READ_WRITE)
                                           : NAMED(CL_KERNEL_ARG_ACCESS_WRITE_ONLY);
}

// The specification leaves open in which address space an image is said to be.
static void ask_parameters(Plan *plan) {
  const Signature *signature = plan->delivery.signature;
  Term kernel = CALL(plan, clCreateKernel, plan->program, term_text(signature->name));
  for (size_t i = 0; i < signature->parameter_count; i++) {
    const Parameter *parameter = &signature->parameters[i];
    Subject subject = SUBJECT(plan, clGetKernelArgInfo, kernel, NUMBER(i));
    if (parameter->kind != ARGUMENT_IMAGE)
      ask_number(subject, NAMED(CL_KERNEL_ARG_ADDRESS_QUALIFIER),
                 WIDTH(cl_kernel_arg_address_qualifier), address_qualifier(parameter->kind));
    ask_number(subject, NAMED(CL_KERNEL_ARG_ACCESS_QUALIFIER),
               WIDTH(cl_kernel_arg_access_qualifier), access_qualifier(parameter));
  }
}

static void plan_rebuild(Plan *plan) {
  if (source_is_module(plan->delivery.source)) {
    plan_refuse(plan, "a module has no macros, and need not describe its arguments");
    return;
  }
  Term options = program_options(plan);
  if (plan_detail(plan, "parameters"))
    options = term_text(arena_printf(plan->arena, "%s%s-cl-kernel-arg-info",
                                     (const char *)options.data, options.number > 1 ? " " : ""));
  const char *text = plan->delivery.source->text;
  if (plan_detail(plan, "twice"))
    text = build_otherwise(plan);
  else
    plan->program = program_from_source(plan);
  if (plan_detail(plan, "unload"))
    CALL(plan, unload_compiler, DEVICE);
  program_build(plan, plan->program, options);
  if (plan_detail(plan, "ask-program"))
    ask_program(plan, text, options);
  if (plan_detail(plan, "parameters"))
    ask_parameters(plan);
}

const Route route_rebuild = {
    "rebuild",
    PART_PROGRAM,
    {{"twice", 1, 60}, {"ask-program", 1, 70}, {"parameters", 1, 70}, {"unload", 1, 30}},
    .plan = plan_rebuild,
};
