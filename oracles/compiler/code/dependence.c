// Which arguments can reach which instruction, ignoring the order of statements. The search uses
// this to pick the argument to repair, and a sample of work-groups to know what others may write.
#include "oracles/compiler/code/passes.h"

enum { PLACES = 64 };

typedef struct {
  ArgumentSet data;    // Flows into the value.
  ArgumentSet control; // Bounds a loop that changes it, or picked the address that it came from.
  uint64_t places;     // For a pointer or an image: the arguments or variables that it may be.
} Flow;

typedef struct {
  Code *code;
  Parameter *parameters;
  size_t parameter_count;
  Flow *registers;
  Flow contents[PLACES];
  bool changed;
} Analysis;

static void join(Analysis *analysis, Flow *into, Flow from) {
  analysis->changed |=
      (from.data & ~into->data) || (from.control & ~into->control) || (from.places & ~into->places);
  *into = (Flow){into->data | from.data, into->control | from.control, into->places | from.places};
}

static ArgumentSet everything(Flow flow) {
  return flow.data | flow.control;
}

static Flow operand(const Analysis *analysis, const Instruction *instruction, size_t index) {
  return analysis->registers[instruction->operands[index]];
}

// Variables share the places that arguments leave free.
static uint64_t place_of(const Analysis *analysis, size_t object) {
  size_t taken = analysis->parameter_count < PLACES ? analysis->parameter_count : PLACES - 1;
  if (object <= analysis->parameter_count)
    return argument_set_of(object - 1);
  return (uint64_t)1 << (taken + object % (PLACES - taken));
}

static void seed(Analysis *analysis) {
  const Code *code = analysis->code;
  for (size_t i = 0; i < code->registers.count; i++) {
    const RegisterInfo *info = &code->registers.items[i];
    size_t object = pointer_object(info->value.low);
    if (info->kind == REGISTER_CONSTANT && object && object < code->objects.count)
      analysis->registers[i].places = place_of(analysis, object);
    if (info->kind != REGISTER_ARGUMENT)
      continue;
    const Parameter *parameter = &analysis->parameters[info->argument];
    if (parameter->kind == ARGUMENT_SAMPLER ||
        (parameter->kind == ARGUMENT_VALUE && !parameter->type->is_aggregate))
      analysis->registers[i].data = argument_set_of(info->argument);
    else
      analysis->registers[i].places = argument_set_of(info->argument);
  }
  for (size_t i = 0; i < analysis->parameter_count && i <= ARGUMENT_SET_LAST; i++)
    if (analysis->parameters[i].kind != ARGUMENT_LOCAL)
      analysis->contents[i].data = argument_set_of(i);
}

// The operand that gives the memory that an instruction reads or writes, or -1.
static int read_operand(Opcode op) {
  if (op == OP_COPY || op == OP_ASYNC_COPY)
    return 1;
  return op == OP_LOAD || op == OP_ATOMIC || op == OP_IMAGE_READ ? 0 : -1;
}

static int written_operand(Opcode op) {
  return opcode_writes_memory(op) ? 0 : -1;
}

static void propagate(Analysis *analysis, const Block *block, const Instruction *instruction) {
  int reads = read_operand(instruction->op), writes = written_operand(instruction->op);
  Flow flow = {0};
  for (int i = 0; i < instruction->operand_count; i++) {
    Flow from = operand(analysis, instruction, (size_t)i);
    if (i == reads || i == writes)
      from = (Flow){.control = everything(from)};
    if (i && (instruction->op == OP_POINTER_ADD || instruction->op == OP_RESTRICT_ENTER))
      from = instruction->op == OP_POINTER_ADD ? (Flow){from.data, from.control, 0} : (Flow){0};
    flow = (Flow){flow.data | from.data, flow.control | from.control, flow.places | from.places};
  }
  if (instruction->op == OP_WORK_ITEM)
    flow.data |= ARGUMENT_SET_RANGE;
  if (instruction->op == OP_ASSIGN)
    flow.control |= block->inputs;
  uint64_t sources = reads < 0 ? 0 : operand(analysis, instruction, (size_t)reads).places;
  for (; sources; sources &= sources - 1) {
    Flow held = analysis->contents[__builtin_ctzll(sources)];
    flow = (Flow){flow.data | held.data, flow.control | held.control, flow.places | held.places};
  }
  uint64_t targets = writes < 0 ? 0 : operand(analysis, instruction, (size_t)writes).places;
  for (; targets; targets &= targets - 1)
    join(analysis, &analysis->contents[__builtin_ctzll(targets)], flow);
  for (size_t i = 0; i < instruction->result_count; i++)
    join(analysis, &analysis->registers[instruction->results[i]], flow);
}

static bool leaves(const Block *block, size_t first, size_t last) {
  return block->exit == EXIT_BRANCH && (block->targets[0] < first || block->targets[0] > last ||
                                        block->targets[1] < first || block->targets[1] > last);
}

// Gives each block of the loop what the loop's exits depend on.
static void bound_loop(Analysis *analysis, size_t first, size_t last, Branch *branches) {
  Block *blocks = analysis->code->blocks.items;
  ArgumentSet bounds = 0;
  for (size_t i = first; i <= last; i++) {
    if (!leaves(&blocks[i], first, last))
      continue;
    bounds |= everything(analysis->registers[blocks[i].condition]);
    if (blocks[i].branch != NO_BRANCH)
      branches[blocks[i].branch].leaves_loop = true;
  }
  for (size_t i = first; i <= last; i++) {
    analysis->changed |= (bounds & ~blocks[i].inputs) != 0;
    blocks[i].inputs |= bounds;
  }
}

static void give_role(const Analysis *analysis, uint64_t arguments, unsigned role) {
  for (size_t i = 0; i < analysis->parameter_count; i++)
    if (arguments & argument_set_of(i))
      analysis->parameters[i].roles |= role;
}

static void describe_instruction(const Analysis *analysis, Instruction *instruction) {
  Opcode op = instruction->op;
  int reads = read_operand(op), writes = written_operand(op);
  size_t relevant = op == OP_STORE || op == OP_ATOMIC ? 1 : instruction->operand_count;
  for (size_t i = 0; i < relevant; i++)
    instruction->inputs[0] |= everything(operand(analysis, instruction, i));
  if (instruction->flags & FLAG_TRACED) {
    instruction->comparison = analysis->code->comparison_count++;
    for (size_t i = 0; i < 2; i++)
      instruction->inputs[i] = operand(analysis, instruction, i).data;
  }
  if (reads >= 0)
    give_role(analysis, operand(analysis, instruction, (size_t)reads).places, ROLE_READ);
  if (writes >= 0)
    give_role(analysis, operand(analysis, instruction, (size_t)writes).places, ROLE_WRITTEN);
  for (size_t i = 0; i < analysis->parameter_count; i++)
    if ((op == OP_IMAGE_READ || op == OP_IMAGE_WRITE) && instruction->scalar != SCALAR_HALF &&
        operand(analysis, instruction, 0).places & argument_set_of(i))
      analysis->parameters[i].image_colour = instruction->scalar;
  if (op == OP_POINTER_ADD)
    give_role(analysis, operand(analysis, instruction, 1).data, ROLE_INDEX);
  if (op == OP_CHECK_INDEX || op == OP_ASYNC_COPY)
    give_role(analysis, instruction->inputs[0], ROLE_INDEX);
  if ((op >= OP_DIVIDE && op <= OP_REMAINDER_SIGNED) || op == OP_FLOAT_DIVIDE)
    give_role(analysis, operand(analysis, instruction, 1).data, ROLE_DIVISOR);
  if (op >= OP_SHIFT_LEFT && op <= OP_SHIFT_RIGHT_SIGNED)
    give_role(analysis, operand(analysis, instruction, 1).data, ROLE_SHIFT);
}

static void describe_block(const Analysis *analysis, Block *block, Branch *branches) {
  for (size_t i = 0; i < block->instructions.count; i++)
    describe_instruction(analysis, &block->instructions.items[i]);
  if (block->exit != EXIT_BRANCH)
    return;
  Flow condition = analysis->registers[block->condition];
  block->inputs |= everything(condition);
  if (block->branch == NO_BRANCH)
    return;
  Branch *branch = &branches[block->branch];
  branch->inputs |= everything(condition);
  give_role(analysis, condition.data, ROLE_BRANCH | (branch->leaves_loop ? ROLE_LOOP_BOUND : 0));
}

void code_trace_dependence(Code *code, Parameter *parameters, size_t parameter_count,
                           Branch *branches, Arena *arena) {
  Analysis analysis = {.code = code,
                       .parameters = parameters,
                       .parameter_count = parameter_count,
                       .registers = ARENA_ARRAY(arena, Flow, code->registers.count)};
  seed(&analysis);
  do {
    analysis.changed = false;
    for (size_t i = 0; i < code->blocks.count; i++) {
      const Block *block = &code->blocks.items[i];
      for (size_t j = 0; j < block->instructions.count; j++)
        propagate(&analysis, block, &block->instructions.items[j]);
      for (size_t way = 0; way < block_target_count(block); way++)
        if (block->targets[way] <= i)
          bound_loop(&analysis, block->targets[way], i, branches);
    }
  } while (analysis.changed);
  for (size_t i = 0; i < code->blocks.count; i++)
    describe_block(&analysis, &code->blocks.items[i], branches);
}
