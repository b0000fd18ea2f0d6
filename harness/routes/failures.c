// Calls that must fail, each in one way only, so that the API specification fixes the error code.
// Each is a route that launches its case as usual, and then makes those calls. The case is
// FAILURE_KERNEL's.
#include "harness/routes/failures.h"

#include "harness/routes/launch/launch.h"
#include "harness/routes/program/program.h"
#include "oracles/support/base/size.h"

enum { SIZE = 1 << 16 }; // Of the buffer that the calls are about.

#define NO_WAITS NUMBER(0), NOTHING, NOTHING
#define SIZES(plan, ...)                                                                           \
  term_sizes(plan, (size_t[]){__VA_ARGS__}, COUNT_OF(((size_t[]){__VA_ARGS__})))

const Case *failure_case(Arena *arena) {
  enum { ITEMS = 4 };
  Argument out = {ARGUMENT_GLOBAL, SCALAR_INT, arena_alloc(arena, ITEMS * sizeof(cl_int)),
                  .size = ITEMS * sizeof(cl_int)};
  Case input = {.kernel = "api",
                .range = {.dimensions = 1, .global = {ITEMS, 1, 1}, .local = {1, 1, 1}},
                .arguments = arena_copy(arena, &out, sizeof out),
                .argument_count = 1};
  return arena_copy(arena, &input, sizeof input);
}

static Term buffer_with(Plan *plan, Term flags) {
  launch_once(plan);
  return CALL(plan, clCreateBuffer, CONTEXT, flags, NUMBER(SIZE), NOTHING);
}

static Term buffer(Plan *plan) {
  return buffer_with(plan, NAMED(CL_MEM_READ_WRITE));
}

static Term host(Plan *plan) {
  return plan_block(plan, 2 * SIZE, 0, plan_filler(plan)).at;
}

static const char INVALID_SOURCE[] = "__kernel void k(void) { not valid; }\n";

static void build_failure(Plan *plan) {
  launch_once(plan);
  Term program = program_from_text(plan, INVALID_SOURCE);
  program_build(plan, program, term_text(""));
  MUST_GIVE(plan, CL_BUILD_PROGRAM_FAILURE);
  CALL(plan, expect_failed_build, program, DEVICE);
}

static Term compile(Plan *plan, const char *text) {
  launch_once(plan);
  Term program = program_from_text(plan, text);
  CALL(plan, clCompileProgram, program, NUMBER(1), term_address(DEVICE), term_text(""), NUMBER(0),
       NOTHING, NOTHING, NOTHING, NOTHING);
  return program;
}

static void compile_failure(Plan *plan) {
  Term program = compile(plan, INVALID_SOURCE);
  MUST_GIVE(plan, CL_COMPILE_PROGRAM_FAILURE);
  CALL(plan, expect_failed_build, program, DEVICE);
}

// "If the linking operation can begin, clLinkProgram returns a valid non-zero program object."
static void link_failure(Plan *plan) {
  Term object =
      compile(plan, "int missing(void);\n__kernel void k(__global int *p) { *p = missing(); }\n");
  CALL(plan, expect_failed_link, CONTEXT, DEVICE, object);
}

// "A negative integer value causes all enqueued commands that wait on this user event to be
// terminated."
static void user_event_fails_later(Plan *plan) {
  Term memory = buffer(plan), user = CALL(plan, clCreateUserEvent, CONTEXT);
  Term event = plan_variable(plan, "cl_event");
  CALL(plan, clEnqueueReadBuffer, QUEUE, memory, NAMED(CL_FALSE), NUMBER(0), NUMBER(SIZE),
       host(plan), NUMBER(1), term_address(user), term_address(event));
  CALL(plan, clSetUserEventStatus, user, NAMED(-1));
  CALL(plan, clWaitForEvents, NUMBER(1), term_address(event));
  MUST_GIVE(plan, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  CALL(plan, expect_terminated, event);
}

static void user_event_failed_before(Plan *plan) {
  Term memory = buffer(plan), user = CALL(plan, clCreateUserEvent, CONTEXT);
  CALL(plan, clSetUserEventStatus, user, NAMED(-1));
  CALL(plan, clEnqueueReadBuffer, QUEUE, memory, NAMED(CL_TRUE), NUMBER(0), NUMBER(SIZE),
       host(plan), NUMBER(1), term_address(user), NOTHING);
  MUST_GIVE(plan, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

static void user_event_set_twice(Plan *plan) {
  launch_once(plan);
  Term user = CALL(plan, clCreateUserEvent, CONTEXT);
  CALL(plan, clSetUserEventStatus, user, NAMED(CL_COMPLETE));
  CALL(plan, clSetUserEventStatus, user, NAMED(CL_COMPLETE));
  MUST_GIVE(plan, CL_INVALID_OPERATION);
}

static void user_event_status(Plan *plan) {
  launch_once(plan);
  Term user = CALL(plan, clCreateUserEvent, CONTEXT);
  CALL(plan, clSetUserEventStatus, user, NAMED(CL_RUNNING));
  MUST_GIVE(plan, CL_INVALID_VALUE);
  CALL(plan, clSetUserEventStatus, user, NAMED(CL_COMPLETE));
}

static void empty_buffer(Plan *plan) {
  launch_once(plan);
  CALL(plan, clCreateBuffer, CONTEXT, NAMED(CL_MEM_READ_WRITE), NUMBER(0), NOTHING);
  MUST_GIVE(plan, CL_INVALID_BUFFER_SIZE);
}

static void missing_host_ptr(Plan *plan) {
  launch_once(plan);
  CALL(plan, clCreateBuffer, CONTEXT, NAMED(CL_MEM_COPY_HOST_PTR), NUMBER(SIZE), NOTHING);
  MUST_GIVE(plan, CL_INVALID_HOST_PTR);
}

static Term sub_buffer(Plan *plan, Term parent, size_t origin, size_t size) {
  return CALL(plan, clCreateSubBuffer, parent, NUMBER(0), NAMED(CL_BUFFER_CREATE_TYPE_REGION),
              SIZES(plan, origin, size));
}

static void misaligned_sub_buffer(Plan *plan) {
  sub_buffer(plan, buffer(plan), 1, 64);
  MUST_GIVE(plan, CL_MISALIGNED_SUB_BUFFER_OFFSET);
}

static void sub_buffer_past_end(Plan *plan) {
  sub_buffer(plan, buffer(plan), size_round_up(SIZE / 2, plan->delivery.runtime->alignment), SIZE);
  MUST_GIVE(plan, CL_INVALID_VALUE);
}

static void nested_sub_buffer(Plan *plan) {
  sub_buffer(plan, sub_buffer(plan, buffer(plan), 0, SIZE), 0, 64);
  MUST_GIVE(plan, CL_INVALID_MEM_OBJECT);
}

static void read_at(Plan *plan, Term memory, size_t offset) {
  CALL(plan, clEnqueueReadBuffer, QUEUE, memory, NAMED(CL_TRUE), NUMBER(offset), NUMBER(SIZE),
       host(plan), NO_WAITS);
}

static void read_past_end(Plan *plan) {
  read_at(plan, buffer(plan), 1);
  MUST_GIVE(plan, CL_INVALID_VALUE);
}

static void host_no_access(Plan *plan) {
  read_at(plan, buffer_with(plan, NAMED(CL_MEM_HOST_NO_ACCESS)), 0);
  MUST_GIVE(plan, CL_INVALID_OPERATION);
}

static void map_past_end(Plan *plan) {
  CALL(plan, clEnqueueMapBuffer, QUEUE, buffer(plan), NAMED(CL_TRUE), NAMED(CL_MAP_READ), NUMBER(1),
       NUMBER(SIZE), NO_WAITS);
  MUST_GIVE(plan, CL_INVALID_VALUE);
}

static void overlapping_copy(Plan *plan) {
  Term memory = buffer(plan);
  CALL(plan, clEnqueueCopyBuffer, QUEUE, memory, memory, NUMBER(0), NUMBER(63), NUMBER(64),
       NO_WAITS);
  MUST_GIVE(plan, CL_MEM_COPY_OVERLAP);
}

static void fill(Plan *plan, size_t period, size_t offset) {
  Term memory = buffer(plan);
  CALL(plan, clEnqueueFillBuffer, QUEUE, memory, host(plan), NUMBER(period), NUMBER(offset),
       NUMBER(48), NO_WAITS);
  MUST_GIVE(plan, CL_INVALID_VALUE);
}

static void fill_pattern_size(Plan *plan) {
  fill(plan, 3, 0);
}

static void misaligned_fill(Plan *plan) {
  fill(plan, 4, 2);
}

static void short_row_pitch(Plan *plan) {
  Term memory = buffer(plan), origin = SIZES(plan, 0, 0, 0);
  CALL(plan, clEnqueueReadBufferRect, QUEUE, memory, NAMED(CL_TRUE), origin, origin,
       SIZES(plan, 16, 2, 1), NUMBER(8), NUMBER(0), NUMBER(0), NUMBER(0), host(plan), NO_WAITS);
  MUST_GIVE(plan, CL_INVALID_VALUE);
}

static void kernel_name(Plan *plan) {
  launch_once(plan);
  CALL(plan, clCreateKernel, PROGRAM, term_text("clverdict_missing"));
  MUST_GIVE(plan, CL_INVALID_KERNEL_NAME);
}

// With another kernel than FAILURE_KERNEL, such as a reduced one, the call might be valid.
static void need_own_kernel(Plan *plan) {
  const Signature *signature = plan->delivery.signature;
  const size_t *group = signature->required_group;
  if (signature->parameter_count != 1 || signature->parameters->kind != ARGUMENT_GLOBAL ||
      group[0] * group[1] * group[2] != 1)
    plan_refuse(plan,
                "it needs a kernel that takes one buffer, and requires groups of one work-item");
}

static void set_argument(Plan *plan, size_t index, Term size) {
  need_own_kernel(plan);
  Term memory = buffer(plan), kernel = launch_create_kernel(plan);
  CALL(plan, clSetKernelArg, kernel, NUMBER(index), size, term_address(memory));
}

static void argument_index(Plan *plan) {
  set_argument(plan, plan->delivery.input->argument_count, WORD_SIZE(cl_mem));
  MUST_GIVE(plan, CL_INVALID_ARG_INDEX);
}

static void argument_size(Plan *plan) {
  set_argument(plan, 0, NUMBER(1));
  MUST_GIVE(plan, CL_INVALID_ARG_SIZE);
}

static void enqueue(Plan *plan, bool has_arguments, size_t dimensions, size_t local) {
  need_own_kernel(plan);
  launch_once(plan);
  Term kernel = launch_create_kernel(plan);
  if (has_arguments)
    launch_set_arguments(plan, kernel, launch_load(plan), false);
  CALL(plan, clEnqueueNDRangeKernel, QUEUE, kernel, NUMBER(dimensions), NOTHING, SIZES(plan, 4),
       SIZES(plan, local), NO_WAITS);
}

static void unset_arguments(Plan *plan) {
  enqueue(plan, false, 1, 1);
  MUST_GIVE(plan, CL_INVALID_KERNEL_ARGS);
}

static void work_dimension(Plan *plan) {
  enqueue(plan, true, 0, 1);
  MUST_GIVE(plan, CL_INVALID_WORK_DIMENSION);
}

// The kernel requires a local size of 1.
static void wrong_local_size(Plan *plan) {
  enqueue(plan, true, 1, 2);
  MUST_GIVE(plan, CL_INVALID_WORK_GROUP_SIZE);
}

#define CHECK(name, ...) {FAILURE_ROUTE_PREFIX name, PART_LAUNCH, .plan = __VA_ARGS__}

const Route failure_routes[] = {
    CHECK("build-failure", build_failure),
    CHECK("compile-failure", compile_failure, .lacks = program_lacks_linker),
    CHECK("link-failure", link_failure, .lacks = program_lacks_linker),
    CHECK("user-event-fails-later", user_event_fails_later, .spoils_context = true),
    CHECK("user-event-failed-before", user_event_failed_before, .spoils_context = true),
    CHECK("user-event-set-twice", user_event_set_twice),
    CHECK("user-event-status", user_event_status),
    CHECK("empty-buffer", empty_buffer),
    CHECK("missing-host-ptr", missing_host_ptr),
    CHECK("misaligned-sub-buffer", misaligned_sub_buffer),
    CHECK("sub-buffer-past-end", sub_buffer_past_end),
    CHECK("nested-sub-buffer", nested_sub_buffer),
    CHECK("read-past-end", read_past_end),
    CHECK("host-no-access", host_no_access),
    CHECK("map-past-end", map_past_end),
    CHECK("overlapping-copy", overlapping_copy),
    CHECK("fill-pattern-size", fill_pattern_size),
    CHECK("misaligned-fill", misaligned_fill),
    CHECK("short-row-pitch", short_row_pitch),
    CHECK("kernel-name", kernel_name),
    CHECK("argument-index", argument_index),
    CHECK("argument-size", argument_size),
    CHECK("unset-arguments", unset_arguments),
    CHECK("work-dimension", work_dimension),
    CHECK("wrong-local-size", wrong_local_size),
    {0},
};
