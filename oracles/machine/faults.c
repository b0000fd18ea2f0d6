// What follows from a fault. Usually it ends the attempt, by longjmp.
//
// A doubt is a fault that may be on no real path, or a check that cannot be made; oracle.c then
// looks into it. A tolerant attempt goes on past doubts, and one that lists faults goes on past all
// undefined operations. The instruction is then run again one lane at a time, and a lane that
// faults gets unknown results, so that nothing more is held against what follows from them.
#include "oracles/machine/intervals.h"
#include "oracles/machine/machine.h"

#include "oracles/support/base/text.h"

#include <stdarg.h>

_Static_assert(FAULT_COUNT <= 64, "Machine.doubtful_faults has a bit for each");

enum { MOST_LISTED = 100 };

void faults_doubt_initialisation(Machine *machine) {
  machine->doubtful_faults |= 1ULL << FAULT_UNINITIALISED | 1ULL << FAULT_MISSING_RETURN;
}

void faults_blame(Machine *machine, const Object *object) {
  machine->expectation->fault.argument = object->argument;
  machine->expectation->fault.object = object->name;
  machine->blamed = object;
}

static bool has_inexact_address(const Machine *machine, size_t lane) {
  for (size_t i = 0; machine->instruction && i < machine->instruction->operand_count; i++)
    if (lanes_get(operand_of(machine, i), lane).state == VALUE_POINTERS)
      return true;
  return false;
}

static bool is_doubt(const Machine *machine, FaultKind kind, size_t lane) {
  if (fault_outcome(kind) != OUTCOME_UNDEFINED)
    return kind == FAULT_UNKNOWN_ADDRESS || kind == FAULT_UNKNOWN_BRANCH;
  if (!machine->block)
    return false;
  // These rest on what other work-items did, or what this one did before.
  bool is_joint = kind == FAULT_RACE || kind == FAULT_ALIASING || kind == FAULT_RESTRICT;
  return paths_is_unsure(machine, lane) || machine->doubtful_faults >> kind & 1 ||
         (is_joint && machine->blamed && machine->blamed->guessed) ||
         (kind == FAULT_DIVERGENT_BARRIER && machine->paths.count) ||
         has_inexact_address(machine, lane);
}

static const Position *position_of(const Machine *machine) {
  const Position *position = !machine->block        ? NULL
                             : machine->instruction ? machine->instruction->position
                                                    : machine->block->position;
  return position ? position : &machine->kernel->position;
}

bool faults_are_alike(const Fault *a, const Fault *b) {
  const char *x = a->position.file, *y = b->position.file;
  if (a->position.line != b->position.line || (x != y && (!x || !y || strcmp(x, y))))
    return false;
  // An index that is out of range often leaves its object as well.
  return (a->kind == b->kind && a->object == b->object) ||
         (a->kind == FAULT_ARRAY_INDEX && b->kind == FAULT_OUT_OF_BOUNDS);
}

static bool is_listed(const Machine *machine, FaultKind kind) {
  Fault fault = {kind, .position = *position_of(machine),
                 .object = machine->expectation->fault.object};
  for (size_t i = 0; i < machine->faults.count; i++)
    if (faults_are_alike(&machine->faults.items[i], &fault))
      return true;
  return machine->faults.count == MOST_LISTED;
}

static void go_on(Machine *machine) {
  machine->expectation->fault = (Fault){.message = "", .argument = -1};
  machine->blamed = NULL;
}

static bool passes_over(Machine *machine, FaultKind kind, size_t lane, bool is_bearable) {
  const Plan *plan = &machine->plan;
  if (is_doubt(machine, kind, lane)) {
    if (!plan->lists && !(is_bearable && (plan->is_tolerant || plan->lean)))
      return false;
    machine->expectation->caveats |= CAVEAT_SOME_EXECUTIONS;
  } else if (!plan->lists || !is_listed(machine, kind)) {
    return false;
  }
  go_on(machine);
  return true;
}

bool faults_pass_over(Machine *machine, FaultKind kind, size_t lane) {
  return passes_over(machine, kind, lane, !machine->plan.lean);
}

static FaultKind kind_of_doubt(const Machine *machine, FaultKind kind, size_t lane) {
  if (machine->study->contends && !machine->study->inexact.count && !machine->plan.lean)
    return FAULT_ATOMIC_ORDER;
  if (fault_outcome(kind) != OUTCOME_UNDEFINED)
    return kind;
  return has_inexact_address(machine, lane) ? FAULT_UNKNOWN_ADDRESS : FAULT_UNKNOWN_BRANCH;
}

__attribute__((format(printf, 4, 0))) static void
describe(Machine *machine, FaultKind kind, size_t lane, const char *format, va_list arguments) {
  Fault *fault = &machine->expectation->fault;
  machine->has_doubt = is_doubt(machine, kind, lane);
  fault->kind = machine->has_doubt ? kind_of_doubt(machine, kind, lane) : kind;
  fault->position = *position_of(machine);
  Text text;
  FILE *message = text_begin(&text);
  fprintf(message, "%s: ", fault_name(fault->kind));
  if (machine->has_doubt && fault_outcome(kind) == OUTCOME_UNDEFINED) {
    fault->suspected = kind;
    fprintf(message, "this cannot be ruled out: %s: ", fault_name(kind));
  }
  if (machine->block) {
    const Instruction *instruction = machine->instruction;
    fault->inputs =
        instruction && kind != FAULT_STEP_BUDGET ? instruction->inputs[0] : machine->block->inputs;
    if (kind == FAULT_DIVERGENT_BARRIER || kind == FAULT_RACE)
      fault->inputs |= machine->block->inputs | ARGUMENT_SET_RANGE;
    work_item_global_id(machine, lane, fault->work_item);
    fprintf(message, "%s ", work_item_name(machine, lane));
  }
  vfprintf(message, format, arguments);
  fault->message = text_end(&text, machine->results);
}

// Ends the attempt, unless the fault is listed and the caller `can_go_on`.
static void conclude(Machine *machine, bool can_go_on) {
  const Fault *fault = &machine->expectation->fault;
  if (!machine->plan.lists || fault_outcome(fault->kind) != OUTCOME_UNDEFINED)
    longjmp(machine->escape, 1);
  if (!is_listed(machine, fault->kind))
    LIST_PUSH(machine->results, machine->faults, *fault);
  if (!can_go_on)
    longjmp(machine->escape, 1);
  go_on(machine);
}

#define DESCRIBE(machine, kind, lane, format)                                                      \
  do {                                                                                             \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    describe(machine, kind, lane, format, arguments);                                              \
    va_end(arguments);                                                                             \
  } while (0)

void machine_flag(Machine *machine, FaultKind kind, size_t lane, const char *format, ...) {
  if (faults_pass_over(machine, kind, lane))
    return;
  DESCRIBE(machine, kind, lane, format);
  conclude(machine, true);
}

void machine_doubt(Machine *machine, bool is_bearable, FaultKind kind, size_t lane,
                   const char *format, ...) {
  if (passes_over(machine, kind, lane, is_bearable))
    return;
  DESCRIBE(machine, kind, lane, format);
  longjmp(machine->escape, 1);
}

// The instruction is left undone, which cannot be borne if it would have written.
void machine_fault(Machine *machine, FaultKind kind, size_t lane, const char *format, ...) {
  if (!machine->recovery ||
      !passes_over(machine, kind, lane,
                   !machine->plan.lean && !opcode_writes_memory(machine->instruction->op))) {
    DESCRIBE(machine, kind, lane, format);
    conclude(machine, machine->recovery != NULL);
  }
  machine->last_fault = kind;
  longjmp(*machine->recovery, 1);
}

static bool completes(Machine *machine, Handler *handler) {
  jmp_buf recovery;
  machine->recovery = &recovery;
  machine->lanes_done = 0;
  if (setjmp(recovery)) {
    machine->recovery = NULL;
    return false;
  }
  handler(machine);
  machine->recovery = NULL;
  return true;
}

// An uninitialised variable is one problem, however often it is used. And what a failed store was
// meant to initialise is none.
static void prevent_echoes(Machine *machine, size_t lane) {
  const Instruction *instruction = machine->instruction;
  for (size_t i = 0; machine->last_fault == FAULT_UNINITIALISED && i < instruction->operand_count;
       i++)
    if (instruction->operands[i] < machine->code->variable_count &&
        lanes_get(operand_of(machine, i), lane).state & VALUE_UNINITIALISED)
      lanes_assign(machine, operand_of(machine, i), lane, value_unknown());
  if (!opcode_writes_memory(instruction->op) || instruction->op == OP_IMAGE_WRITE)
    return;
  Pointers pointers;
  if (!pointers_of(lanes_get(operand_of(machine, 0), lane), &pointers)) {
    faults_doubt_initialisation(machine);
    return;
  }
  Object *object = &machine->objects[pointer_object(pointers.first)];
  size_t copy = object->space == SPACE_LOCAL ? machine->slots[lane] : lane;
  machine_charge(machine, object->stride / 16);
  for (size_t i = 0; i < object->stride; i++)
    object->states[copy * object->stride + i] &= (uint8_t)~VALUE_UNINITIALISED;
}

void faults_run_tolerantly(Machine *machine, Handler *handler) {
  if (completes(machine, handler))
    return;
  const Census all = machine->active;
  size_t count = machine->instruction->result_count, done = machine->lanes_done;
  if (machine->recovered_count < count) {
    machine->recovered =
        machine_reserve(machine, machine->scratch, count * machine->capacity * sizeof(Value));
    machine->recovered_count = count;
  }
  machine_charge(machine, (uint64_t)all.count * COST_FLOAT);
  for (uint32_t lane = all.first; lane <= all.last; lane++) {
    if (!machine->mask[lane])
      continue;
    machine->active = (Census){1, lane, lane};
    bool is_sound = lane < done || completes(machine, handler);
    if (!is_sound)
      prevent_echoes(machine, lane);
    for (size_t i = 0; i < count; i++)
      machine->recovered[lane * count + i] =
          is_sound ? lanes_get(result_of(machine, i), lane) : value_unknown();
  }
  machine->active = all;
  for (size_t i = 0; i < count; i++) {
    lanes_open(machine, result_of(machine, i));
    EACH_ACTIVE(machine, lane) {
      lanes_set(machine, result_of(machine, i), lane, machine->recovered[lane * count + i]);
    }
  }
}
