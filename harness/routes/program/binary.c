// The route `binary`: builds the source, and runs a program that is made from its binary.
#include "harness/routes/program/program.h"

Term program_reload(Plan *plan, Term program) {
  Term size = plan_variable(plan, "size_t"), filler = plan_filler(plan);
  CALL(plan, clGetProgramInfo, program, NAMED(CL_PROGRAM_BINARY_SIZES), WORD_SIZE(size_t),
       term_address(size), NOTHING);
  CALL(plan, need_binary, size);
  Term binary = CALL(plan, host_block, size, NUMBER(plan_detail(plan, "skew")), filler);
  CALL(plan, clGetProgramInfo, program, NAMED(CL_PROGRAM_BINARIES), WORD_SIZE(char *),
       term_address(binary), NOTHING);
  CALL(plan, expect_guards, binary, size, filler);
  if (!plan_detail(plan, "keep"))
    plan_release(plan, program);
  Term status = plan_detail(plan, "status") ? term_address(plan_variable(plan, "cl_int")) : NOTHING;
  if (status.index)
    CALL(plan, memset, status, filler, NUMBER(sizeof(cl_int)));
  Term loaded = CALL(
      plan, clCreateProgramWithBinary, CONTEXT, NUMBER(1), term_address(DEVICE), term_address(size),
      (Term){TERM_ADDRESS, .index = binary.index, .text = "(const unsigned char **)"}, status);

  if (status.index)
    CALL(plan, expect_same, (Term){TERM_ADDRESS, .index = status.index, .text = "(const char *)"},
         CALL(plan, host_block, NUMBER(sizeof(cl_int)), NUMBER(0), NAMED(CL_SUCCESS)),
         NUMBER(sizeof(cl_int)), term_text("binary_status"));
  return loaded;
}

static void plan_binary(Plan *plan) {
  Term options = program_options(plan);
  plan->program = program_from_source(plan);
  program_build(plan, plan->program, options);
  // From OpenCL 3.0 on, no options mean those that the binary was built with.
  if (plan_detail(plan, "no-options") &&
      (plan->delivery.runtime->version >= 300 || !*(const char *)options.data))
    options = NOTHING;
  for (uint32_t i = 0; i <= plan_detail(plan, "twice"); i++) {
    plan->program = program_reload(plan, plan->program);
    program_build(plan, plan->program, options);
  }
}

const Route route_binary = {
    "binary",
    PART_PROGRAM,
    {{"no-options", 1, 50},
     {"keep", 1, 30},
     {"twice", 1, 30},
     {"skew", 127, 40},
     {"define", 1, 60},
     {"status", 1, 50}},
    .plan = plan_binary,
};
