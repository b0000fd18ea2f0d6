// Makes a script's calls one after another. An error of the driver ends the script, but for the
// steps that clean up. A check that fails does not: the driver can go on, and must let go of the
// host's memory before that is freed.
#include "harness/worker/interpreter.h"

#include "harness/worker/script.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { WRONG = SCRIPT_WRONG, STRAY = SCRIPT_STRAY, UNABLE = CL_OUT_OF_HOST_MEMORY };

// The helpers are also repro.c's, and so have no parameter for it.
static Status *verdict; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

__attribute__((format(printf, 2, 3))) static void fault(int code, const char *format, ...) {
  if (verdict->code)
    return;
  *verdict = (Status){.code = code, .refused = code == UNABLE};
  va_list values;
  va_start(values, format);
  vsnprintf(verdict->message, sizeof verdict->message, format, values);
  va_end(values);
}

#include "harness/worker/helpers.inc"

typedef union {
  void *pointer;
  size_t number;
} Cell;

typedef struct {
  const Device *device;
  Mailbox *mailbox;
  Request request;
  const SharedArgument *arguments;
  const uint8_t *data;
  Cell *variables;
  Arena arena;
} Interpreter;

void copy_build_log(const Device *device, cl_program program, Mailbox *mailbox) {
  size_t size = 0;
  clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  Arena arena = {0};
  char *log = arena_alloc(&arena, size + 1);
  clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  // Where not all of it fits, warnings must not crowd out the first error.
  const char *error = size > sizeof mailbox->build_log ? strstr(log, "error") : NULL;
  snprintf(mailbox->build_log, sizeof mailbox->build_log, "%s", error ? error : log);
  arena_free(&arena);
}

static void *list_of(Interpreter *interpreter, ScriptOperand operand) {
  Cell *cells = ARENA_ARRAY(&interpreter->arena, Cell, (size_t)operand.number);
  const uint64_t *items = (const uint64_t *)(interpreter->data + operand.index);
  for (size_t i = 0; i < operand.number; i++) {
    size_t number =
        operand.kind == TERM_SIZES ? (size_t)items[i] : interpreter->variables[items[i]].number;
    if (operand.kind == TERM_POINTS)
      ((cl_uint *)cells)[i] = (cl_uint)number;
    else
      cells[i].number = number;
  }
  return cells;
}

static Cell value_of(Interpreter *interpreter, ScriptOperand operand) {
  uint8_t *memory = (uint8_t *)interpreter->mailbox;
  size_t number = (size_t)operand.number;
  switch ((TermKind)operand.kind) {
  case TERM_NUMBER: break;
  case TERM_VARIABLE: number += interpreter->variables[operand.index].number; break;
  case TERM_ADDRESS: return (Cell){&interpreter->variables[operand.index]};
  case TERM_OUTPUT: number += interpreter->request.pool_size; __attribute__((fallthrough));
  case TERM_INPUT: return (Cell){memory + interpreter->arguments[operand.index].place + number};
  case TERM_DATA:
    return (Cell){arena_copy(&interpreter->arena, interpreter->data + operand.index, number)};
  case TERM_TEXT_LIST: {
    const uint8_t *text = interpreter->data + operand.index;
    return (Cell){arena_copy(&interpreter->arena, (const void *)&text, sizeof text)};
  }
  case TERM_SIZES:
  case TERM_HANDLES:
  case TERM_POINTS: return (Cell){number ? list_of(interpreter, operand) : NULL};
  case TERM_WORD_SIZE: number = sizeof(void *); break;
  case TERM_HOLD: number = interpreter->request.hold_microseconds; break;
  }
  return (Cell){.number = number};
}

#define P(i) values[i].pointer
#define Z(i) values[i].number
#define U(i) (cl_uint) values[i].number
#define I(i) (int)values[i].number
#define WAITS(i) U(i), P((i) + 1), P((i) + 2)
#define CALL_CODE(function, ...) code = function(__VA_ARGS__)
#define CALL_BOTH(function, ...) result->pointer = function(__VA_ARGS__, &code)
#define CALL_OBJECT(function, ...) result->pointer = function(__VA_ARGS__)
#define CALL_NOTHING(function, ...) function(__VA_ARGS__)

static cl_int dispatch(ScriptCall call, const Cell *values, Cell *result) {
  cl_int code = CL_SUCCESS;
  switch (call) {
#define X(function, giving, type, api_function, ...)                                               \
  case CALL_##function: CALL_##giving(function, __VA_ARGS__); break;
    SCRIPT_CALLS(X)
#undef X
  case CALL_COUNT: break;
  }
  return code;
}

// False if the script cannot go on.
static bool take_step(Interpreter *interpreter, const ScriptStep *step) {
  Cell values[MOST_OPERANDS], *result = &interpreter->variables[step->result];
  for (size_t i = 0; i < MOST_OPERANDS; i++)
    values[i] = value_of(interpreter, step->operands[i]);
  ScriptCall call = step->call;
  const char *name = script_call_name(call);
  Mailbox *mailbox = interpreter->mailbox;
  if (step->must_not_block)
    snprintf(mailbox->enqueuing, sizeof mailbox->enqueuing, "%s", name);
  cl_int code = dispatch(call, values, result);
  mailbox->enqueuing[0] = '\0';
  cl_program built = call == CALL_clLinkProgram ? result->pointer : values[0].pointer;
  if (code && built &&
      (call == CALL_clBuildProgram || call == CALL_clCompileProgram || call == CALL_clLinkProgram))
    copy_build_log(interpreter->device, built, mailbox);
  if (step->required) {
    if (code != step->required)
      fault(SCRIPT_BAD_CODE, "%s gave %s where %s is required", name,
            error_name(code, &interpreter->arena), error_name(step->required, &interpreter->arena));
    return code == step->required;
  }
  if (!call_succeeded(verdict, name, code))
    return false;
  if (step->result && !result->pointer)
    fault(CL_MEM_OBJECT_ALLOCATION_FAILURE, "%s gave NULL", name);
  return (!step->result || result->pointer) && !verdict->refused;
}

static bool has_its_variables(const Interpreter *interpreter, const ScriptStep *step) {
  for (const ScriptOperand *one = step->operands; one < step->operands + MOST_OPERANDS; one++)
    if (one->kind == TERM_VARIABLE && !interpreter->variables[one->index].pointer)
      return false;
  return true;
}

cl_program interpreter_run(const Device *device, Mailbox *mailbox, cl_program program,
                           const SharedArgument *arguments, Status *status) {
  const ScriptHeader *header = (const ScriptHeader *)((char *)mailbox + mailbox->request.script);
  const ScriptStep *steps = (const ScriptStep *)(header + 1), *end = steps + header->step_count;
  Interpreter interpreter = {device, mailbox, mailbox->request, arguments,
                             .data = (const uint8_t *)end};
  Cell *variables = ARENA_ARRAY(&interpreter.arena, Cell, header->variable_count);
  interpreter.variables = variables;
  variables[VARIABLE_CONTEXT].pointer = device->context;
  variables[VARIABLE_DEVICE].pointer = device->id;
  variables[VARIABLE_QUEUE].pointer = device->queue;
  variables[VARIABLE_PROGRAM].pointer = program;
  verdict = status;
  mailbox->build_log[0] = '\0';
  bool goes_on = true;
  for (const ScriptStep *step = steps; step < end; step++)
    if (goes_on || (step->cleans_up && has_its_variables(&interpreter, step)))
      goes_on &= take_step(&interpreter, step);
  cl_program built = header->program ? variables[header->program].pointer : NULL;
  arena_free(&interpreter.arena);
  return built;
}
