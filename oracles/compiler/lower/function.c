// Control flow. A call is lowered by lowering the callee's blocks in its place, so the finished
// code has one list of blocks in the order of order.h, and each loop returns through one latch.
#include "oracles/compiler/lower/lowering.h"

#include "oracles/compiler/llvm/metadata.h"
#include "oracles/compiler/llvm/version.h"
#include "oracles/compiler/lower/order.h"

enum { INSTRUCTIONS_A_CALL = 16 };

typedef struct {
  Lowering *lowering;
  const Order *order;
  Label *labels, *latches; // For each place.
  LIST(size_t) open_loops;
  size_t place;
  Label exit;
  size_t returns;
  Parts result; // Variables.
} Body;

static const Order *order_of(Lowering *lowering, LLVMValueRef function) {
  Order *order = map_get(&lowering->orders, map_key(function)).pointer;
  if (order)
    return order;
  order = ARENA_NEW(lowering->scratch, Order);
  if (!order_blocks(function, lowering->scratch, order))
    lower_unsupported(lowering, "irreducible control flow (a jump into a loop)");
  return map_at(&lowering->orders, map_key(function), lowering->scratch)->pointer = order;
}

static const Parts *phi_variables(Lowering *lowering, LLVMValueRef phi) {
  Map *variables = &lowering->frame->variables;
  LLVMTypeRef type = LLVMTypeOf(phi);
  if (!map_get(variables, map_key(phi)).pointer)
    parts_bind(
        lowering, variables, phi,
        parts_new_variables(lowering, part_count(lowering, type), part_bits(lowering, type)));
  return map_get(variables, map_key(phi)).pointer;
}

// Only its own block reads a phi's variables, so work-items that go elsewhere may write them too.
static Label edge_to(Body *body, LLVMBasicBlockRef target) {
  Lowering *lowering = body->lowering;
  LLVMBasicBlockRef source = body->order->places.items[body->place].block;
  for (LLVMValueRef phi = LLVMGetFirstInstruction(target); LLVMIsAPHINode(phi);
       phi = LLVMGetNextInstruction(phi))
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
      if (LLVMGetIncomingBlock(phi, i) == source) {
        Parts value = parts_of(lowering, LLVMGetIncomingValue(phi, i));
        parts_write(lowering, phi_variables(lowering, phi), &value);
      }
  size_t place = map_get(&body->order->numbers, map_key(target)).number;
  return place <= body->place ? body->latches[place] : body->labels[place];
}

// -fsanitize=array-bounds compares an index with its bound. Overflow checks branch to a trap too,
// but their arithmetic has faulted by itself.
static void lower_check(Lowering *lowering, LLVMValueRef condition, LLVMBasicBlockRef next) {
  if (LLVMIsAExtractElementInst(LLVMGetFirstInstruction(next)))
    return; // Reading a vector out of range gives an unknown value.
  if (LLVMIsAConstantInt(condition) && !LLVMConstIntGetZExtValue(condition))
    lower_fault(lowering, FAULT_ARRAY_INDEX, "a constant subscript is outside its array");
  if (!LLVMIsAICmpInst(condition))
    return;
  Instruction *check =
      EMIT(&lowering->builder, OP_CHECK_INDEX, operand_parts(lowering, condition, 0).at[0]);
  check->immediate = (int64_t)LLVMConstIntGetZExtValue(LLVMGetOperand(condition, 1)) +
                     (LLVMGetICmpPredicate(condition) == LLVMIntULE);
}

static void lower_branch(Body *body, LLVMValueRef branch) {
  Lowering *lowering = body->lowering;
  LLVMBasicBlockRef yes = LLVMGetSuccessor(branch, 0);
  if (LLVMIsConditional(branch) && order_is_trap(LLVMGetSuccessor(branch, 1))) {
    lower_check(lowering, LLVMGetCondition(branch), yes);
  } else if (LLVMIsConditional(branch)) {
    LLVMValueRef condition = LLVMGetCondition(branch);
    Label taken = edge_to(body, yes), not_taken = edge_to(body, LLVMGetSuccessor(branch, 1));
    builder_branch(&lowering->builder, parts_of(lowering, condition).at[0], taken, not_taken,
                   LLVMIsConstant(condition) ? NO_BRANCH : lower_branch_number(lowering, branch));
    return;
  }
  builder_jump(&lowering->builder, edge_to(body, yes));
}

// A chain of comparisons. clang also uses a switch to leave a scope, which is no branch of the
// source.
static void lower_switch(Body *body, LLVMValueRef instruction) {
  Lowering *lowering = body->lowering;
  Builder *builder = &lowering->builder;
  LLVMValueRef selector = LLVMGetOperand(instruction, 0);
  size_t length;
  bool is_source = !after_prefix(LLVMGetValueName2(selector, &length), "cleanup.dest") &&
                   !LLVMIsConstant(selector);
  Register value = parts_of(lowering, selector).at[0];
  unsigned count = LLVMGetNumSuccessors(instruction);
  LLVMBasicBlockRef otherwise = LLVMGetSwitchDefaultDest(instruction);
  // Tests that decide nothing are left out, since a retry loop may leave the selector unknown.
  if (!is_source && count > 1 && LLVMIsAUnreachableInst(LLVMGetFirstInstruction(otherwise)) &&
      !LLVMIsConstant(selector))
    otherwise = LLVMGetSuccessor(instruction, --count);
  for (unsigned i = 1; i < count; i++) {
    if (!is_source && LLVMGetSuccessor(instruction, i) == otherwise)
      continue;
    Register label = parts_of(lowering, version_switch_case(instruction, i)).at[0];
    EMIT(builder, OP_EQUAL, value, label)->flags = is_source ? FLAG_TRACED : 0;
    Register matches = builder_result(builder, 1);
    Label next = builder_label(builder);
    builder_branch(builder, matches, edge_to(body, LLVMGetSuccessor(instruction, i)), next,
                   is_source ? lower_branch_number(lowering, LLVMGetOperandUse(instruction, i))
                             : NO_BRANCH);
    builder_place(builder, next, true);
  }
  builder_jump(builder, edge_to(body, otherwise));
}

static void lower_return(Body *body, LLVMValueRef instruction) {
  if (LLVMGetNumOperands(instruction)) {
    Parts value = operand_parts(body->lowering, instruction, 0);
    parts_write(body->lowering, &body->result, &value);
  }
  body->returns++;
  builder_jump(&body->lowering->builder, body->exit);
}

static void lower_instruction(Body *body, LLVMValueRef instruction) {
  Lowering *lowering = body->lowering;
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  Parts result = {0};
  lower_position(lowering, instruction);
  switch (opcode) {
  case LLVMBr: lower_branch(body, instruction); break;
  case LLVMSwitch: lower_switch(body, instruction); break;
  case LLVMRet: lower_return(body, instruction); break;
  case LLVMUnreachable:
    lower_fault(lowering, FAULT_UNREACHABLE, "the source says that this cannot happen");
    builder_return(&lowering->builder);
    break;
  case LLVMAlloca: lower_alloca(lowering, instruction); break;
  case LLVMStore: lower_store(lowering, instruction); break;
  case LLVMLoad: result = lower_load(lowering, instruction); break;
  case LLVMCall: result = lower_call(lowering, instruction); break;
  case LLVMPHI: result = parts_read(lowering, phi_variables(lowering, instruction)); break;
  default: result = lower_expression(lowering, instruction, opcode);
  }
  if (result.count)
    parts_bind(lowering, &lowering->frame->values, instruction, result);
}

static void lower_block(Body *body) {
  Builder *builder = &body->lowering->builder;
  const Place *places = body->order->places.items, *place = &places[body->place];
  if (body->place)
    builder_place(builder, body->labels[body->place],
                  place->forward_edges == 1 && !place->back_edges);
  if (place->back_edges)
    LIST_PUSH(body->lowering->scratch, body->open_loops, body->place);
  body->lowering->ways_out += place->is_way_out;
  for (LLVMValueRef instruction = LLVMGetFirstInstruction(place->block); instruction;
       instruction = LLVMGetNextInstruction(instruction))
    lower_instruction(body, instruction);
  body->lowering->ways_out -= place->is_way_out;
  for (; body->open_loops.count; body->open_loops.count--) {
    size_t header = body->open_loops.items[body->open_loops.count - 1];
    if (places[header].loop_end != body->place)
      break;
    builder_place(builder, body->latches[header], places[header].back_edges == 1);
    builder_jump(builder, body->labels[header]);
  }
}

// C99 6.7.3.1: while the call lasts, what is changed through a restrict parameter is reached
// through nothing else. The kernel's own parameters are the launch's business.
static Register enter_restrict(Lowering *lowering, LLVMValueRef function, const Parts *arguments,
                               unsigned index) {
  unsigned count = LLVMCountParams(function), used = 1;
  Register *operands = ARENA_ARRAY(lowering->scratch, Register, count);
  operands[0] = arguments[index].at[0];
  for (unsigned i = 0; i < count; i++)
    if (i != index && is_pointer_type(LLVMTypeOf(LLVMGetParam(function, i))) &&
        !metadata_attribute(function, i, "byval") && !metadata_attribute(function, i, "sret"))
      operands[used++] = arguments[i].at[0];
  builder_emit(&lowering->builder, OP_RESTRICT_ENTER, operands, used)->immediate =
      lowering->next_scope++;
  return builder_result(&lowering->builder, 64);
}

static void bind_parameters(Lowering *lowering, LLVMValueRef function, const Parts *arguments) {
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    LLVMValueRef parameter = LLVMGetParam(function, i);
    LLVMAttributeRef by_value = metadata_attribute(function, i, "byval");
    Parts parts = arguments[i];
    if (by_value)
      parts.at[0] = lower_private_copy(lowering, parameter, LLVMGetTypeAttributeValue(by_value),
                                       metadata_alignment(function, i), parts.at[0]);
    else if (lowering->frame->caller && metadata_attribute(function, i, "noalias") &&
             !metadata_attribute(function, i, "sret"))
      parts.at[0] = enter_restrict(lowering, function, arguments, i);
    parts_bind(lowering, &lowering->frame->values, parameter, parts);
  }
}

static void check_callers(Lowering *lowering, LLVMValueRef function) {
  size_t depth = 0;
  for (const Frame *frame = lowering->frame; frame; frame = frame->caller, depth++)
    if (frame->function == function)
      lower_reject(lowering, "OpenCL C has no recursion, as in",
                   metadata_function_name(function, lowering->scratch));
  if (depth > limit_of(&lowering->signature->limits, LIMIT_NESTING))
    lower_refuse(lowering, LIMIT_NESTING, "calls that nest too deeply");
}

Parts lower_function(Lowering *lowering, LLVMValueRef function, LLVMValueRef call,
                     const Parts *arguments) {
  Builder *builder = &lowering->builder;
  check_callers(lowering, function);
  lowering->visited += INSTRUCTIONS_A_CALL;
  Frame *frame = ARENA_NEW(lowering->scratch, Frame);
  *frame = (Frame){.function = function, .call = call, .caller = lowering->frame};
  lowering->frame = frame;
  const Position *call_position = builder->position;
  unsigned first_scope = lowering->next_scope;
  bind_parameters(lowering, function, arguments);

  const Order *order = order_of(lowering, function);
  Body body = {.lowering = lowering,
               .order = order,
               .labels = ARENA_ARRAY(lowering->scratch, Label, order->places.count),
               .latches = ARENA_ARRAY(lowering->scratch, Label, order->places.count),
               .exit = builder_label(builder)};
  LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  if (LLVMGetTypeKind(type) != LLVMVoidTypeKind)
    body.result =
        parts_new_variables(lowering, part_count(lowering, type), part_bits(lowering, type));
  for (size_t i = 0; i < order->places.count; i++) {
    body.labels[i] = builder_label(builder);
    body.latches[i] = builder_label(builder);
  }
  for (; body.place < order->places.count; body.place++)
    lower_block(&body);

  builder_place(builder, body.exit, body.returns == 1);
  builder->position = call_position;
  for (size_t i = 0; frame->caller && i < frame->objects.count; i++)
    builder_emit(builder, OP_LIFETIME_END, NULL, 0)->immediate = (int64_t)frame->objects.items[i];
  while (lowering->next_scope > first_scope)
    builder_emit(builder, OP_RESTRICT_LEAVE, NULL, 0)->immediate = --lowering->next_scope;
  lowering->frame = frame->caller;
  return parts_read(lowering, &body.result);
}
