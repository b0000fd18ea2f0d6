// The functions that pass values between the work-items of a work-group or a sub-group: those of
// OpenCL C, of the cl_khr_subgroup_* extensions, and of cl_intel_subgroups. A name is read from
// left to right: its team, whether all of the team must take part, and what it does.
#include "oracles/compiler/lower/lowering.h"

static const struct {
  const char *prefix;
  Collective collective;
} scans[] = {{"reduce_", COLLECTIVE_REDUCE},
             {"scan_inclusive_", COLLECTIVE_SCAN_INCLUSIVE},
             {"scan_exclusive_", COLLECTIVE_SCAN_EXCLUSIVE}};

static const char *const combinations[] = {
    [COMBINE_ADD] = "add", [COMBINE_MULTIPLY] = "mul", [COMBINE_MIN] = "min", [COMBINE_MAX] = "max",
    [COMBINE_AND] = "and", [COMBINE_OR] = "or",        [COMBINE_XOR] = "xor"};

static const char *const movements[] = {
    [COLLECTIVE_BROADCAST] = "broadcast",   [COLLECTIVE_BROADCAST_FIRST] = "broadcast_first",
    [COLLECTIVE_SHUFFLE] = "shuffle",       [COLLECTIVE_SHUFFLE_XOR] = "shuffle_xor",
    [COLLECTIVE_SHUFFLE_UP] = "shuffle_up", [COLLECTIVE_SHUFFLE_DOWN] = "shuffle_down",
    [COLLECTIVE_ROTATE] = "rotate"};

static const char *const ballots[] = {[BALLOT_VOTE] = "sub_group_ballot",
                                      [BALLOT_EQUAL_MASK] = "get_sub_group_eq_mask",
                                      [BALLOT_GREATER_EQUAL_MASK] = "get_sub_group_ge_mask",
                                      [BALLOT_GREATER_MASK] = "get_sub_group_gt_mask",
                                      [BALLOT_LESS_EQUAL_MASK] = "get_sub_group_le_mask",
                                      [BALLOT_LESS_MASK] = "get_sub_group_lt_mask",
                                      [BALLOT_OWN_BIT] = "sub_group_inverse_ballot",
                                      [BALLOT_BIT] = "sub_group_ballot_bit_extract",
                                      [BALLOT_COUNT] = "sub_group_ballot_bit_count",
                                      [BALLOT_INCLUSIVE_COUNT] = "sub_group_ballot_inclusive_scan",
                                      [BALLOT_EXCLUSIVE_COUNT] = "sub_group_ballot_exclusive_scan",
                                      [BALLOT_LOWEST] = "sub_group_ballot_find_lsb",
                                      [BALLOT_HIGHEST] = "sub_group_ballot_find_msb"};

// All of an OP_COLLECTIVE but its operands.
typedef struct {
  Collective collective;
  Combine combine;
  Scalar scalar;
  unsigned flags;
} Model;

static unsigned non_uniform_flags(const Lowering *lowering) {
  return FLAG_SUB_GROUP | FLAG_NON_UNIFORM | (lowering->ways_out ? FLAG_WAY_OUT : 0);
}

static Register emit(Lowering *lowering, Model model, const Register *operands, size_t count) {
  Instruction *collective = builder_emit(&lowering->builder, OP_COLLECTIVE, operands, count);
  collective->immediate = model.collective;
  collective->combine = model.combine;
  collective->flags = (uint16_t)model.flags;
  collective->scalar = model.scalar;
  lowering->float_bits |= scalar_is_float(model.scalar) ? collective->bits : 0;
  return builder_result(&lowering->builder, collective->bits);
}

// Each component of `values` in place of the first argument. An argument of Intel's shuffles that
// is a vector too gives its own component.
static Parts emit_each(Lowering *lowering, const Call *call, Model model, Parts values) {
  for (size_t i = 0; i < values.count; i++) {
    Register operands[4] = {values.at[i]};
    size_t count = 1;
    for (; count < call->count && count < COUNT_OF(operands); count++)
      operands[count] = call->arguments[count].at[i % call->arguments[count].count];
    values.at[i] = emit(lowering, model, operands, count);
  }
  return values;
}

static Register is_nonzero(Builder *builder, Register value) {
  Register zero = builder_constant(builder, builder_bits(builder, value), 0);
  return builder_compare(builder, OP_EQUAL, value, zero, true);
}

// True is some non-zero number. Which one is the driver's choice, but a test of it is not.
static Parts truth(Builder *builder, Register holds) {
  Register some = builder_value(builder, 32, (Value){1, 1, VALUE_SOME_TRUTH});
  return one_part(builder_select(builder, builder_resize(builder, holds, 1), some,
                                 builder_constant(builder, 32, 0)));
}

static Parts lower_logical(Lowering *lowering, const Call *call, Model model, Register holds) {
  Builder *builder = &lowering->builder;
  model.scalar = SCALAR_UINT;
  Parts votes = one_part(builder_resize(builder, holds, 32));
  return truth(builder, emit_each(lowering, call, model, votes).at[0]);
}

static Register equals_first(Lowering *lowering, Register value, Scalar scalar) {
  Builder *builder = &lowering->builder;
  Model model = {COLLECTIVE_BROADCAST_FIRST, 0, scalar, non_uniform_flags(lowering)};
  Register first = emit(lowering, model, &value, 1);
  return scalar_is_float(scalar) ? lower_float_comparison(lowering, value, first, ORDER_EQUAL)
                                 : builder_compare(builder, OP_EQUAL, value, first, false);
}

static Register is_first(Lowering *lowering) {
  return equals_first(lowering, lower_query(lowering, QUERY_SUB_GROUP_LOCAL_ID), SCALAR_UINT);
}

// Floats are compared by an ordered test. The specification does not say that a value is compared
// with itself, so the result is unknown if the only active work-item has a NaN.
static Parts lower_all_equal(Lowering *lowering, const Call *call, Model model) {
  Builder *builder = &lowering->builder;
  Register equals = builder_constant(builder, 1, 1);
  for (size_t i = 0; i < call->arguments[0].count; i++)
    equals = builder_binary(builder, OP_AND, equals,
                            equals_first(lowering, call->arguments[0].at[i], model.scalar));
  Register all = lower_logical(lowering, call, model, equals).at[0];
  if (!scalar_is_float(model.scalar))
    return one_part(all);
  Register is_alone =
      is_nonzero(builder, lower_logical(lowering, call, model, is_first(lowering)).at[0]);
  Register alone =
      builder_select(builder, equals, all, builder_value(builder, 32, value_unknown()));
  return one_part(builder_select(builder, is_alone, alone, all));
}

static bool lower_vote(Lowering *lowering, const Call *call, const char *name, Model model,
                       Parts *result) {
  Builder *builder = &lowering->builder;
  model.combine = strcmp(name, "any") ? COMBINE_AND : COMBINE_OR;
  if (!strcmp(name, "all") || !strcmp(name, "any")) {
    *result = lower_logical(lowering, call, model, is_nonzero(builder, call_argument(call, 0)));
  } else if (!strcmp(name, "all_equal")) {
    *result = lower_all_equal(lowering, call, model);
  } else if (!strcmp(name, "elect")) {
    *result = truth(builder, is_first(lowering));
  } else {
    return false;
  }
  return true;
}

static bool lower_scan(Lowering *lowering, const Call *call, const char *name, Model model,
                       Parts *result) {
  for (size_t i = 0; i < COUNT_OF(scans); i++) {
    const char *operation = after_prefix(name, scans[i].prefix);
    const char *logical = operation ? after_prefix(operation, "logical_") : NULL;
    int combine = find_name(combinations, COUNT_OF(combinations), logical ? logical : operation);
    if (combine < 0)
      continue;
    model.collective = scans[i].collective;
    model.combine = (Combine)combine;
    *result = logical ? lower_logical(lowering, call, model,
                                      is_nonzero(&lowering->builder, call_argument(call, 0)))
                      : emit_each(lowering, call, model, call->arguments[0]);
    return true;
  }
  return false;
}

static bool lower_movement(Lowering *lowering, const Call *call, const char *name, Model model,
                           Parts *result) {
  int movement = find_name(movements, COUNT_OF(movements), name);
  if (movement < 0)
    return false;
  model.collective = (Collective)movement;
  if (movement != COLLECTIVE_BROADCAST)
    model.flags = non_uniform_flags(lowering);
  *result = emit_each(lowering, call, model, call->arguments[0]);
  return true;
}

// cl_intel_subgroups, "Sub-group Read and Write Functions": work-item i has the elements i,
// i + n, i + 2n and so on, where n is the size of a whole sub-group.
static bool lower_block(Lowering *lowering, const Call *call, const char *name, Parts *result) {
  Builder *builder = &lowering->builder;
  bool writes = after_prefix(name, "block_write");
  if (!writes && !after_prefix(name, "block_read"))
    return false;
  LLVMTypeRef pointer_type = LLVMTypeOf(LLVMGetOperand(call->instruction, 0));
  if (!is_pointer_type(pointer_type))
    lower_unsupported(lowering, "block reads and writes of images");
  Scalar scalar = call_parameter(lowering, call, 0).scalar;
  unsigned size = scalar_size(scalar);
  Register start = call_argument(call, 0);
  emit(lowering, (Model){COLLECTIVE_SAME, 0, SCALAR_ULONG, FLAG_SUB_GROUP}, &start, 1);
  Register stride = lower_query(lowering, QUERY_MAX_SUB_GROUP_SIZE);
  lower_require(lowering,
                builder_compare(builder, OP_EQUAL, lower_query(lowering, QUERY_SUB_GROUP_SIZE),
                                stride, false),
                FAULT_INVALID_ARGUMENT, "a partial sub-group reads or writes a block");
  bool is_local = LLVMGetPointerAddressSpace(pointer_type) == SPACE_LOCAL;
  lower_require_alignment(lowering, start, writes || is_local || size == 8 ? 16 : 4);
  Register index = lower_query(lowering, QUERY_SUB_GROUP_LOCAL_ID);
  Access access = {size, size, tag_of_scalar(lowering, scalar)};
  result->count = writes ? 0 : part_count(lowering, LLVMTypeOf(call->instruction));
  for (size_t i = 0; i < (writes ? call->arguments[1].count : result->count); i++) {
    Register address = builder_pointer_add(builder, start, index, size);
    if (writes)
      emit_store(lowering, address, &(Parts){1, {call->arguments[1].at[i]}}, access);
    else
      result->at[i] = emit_load(lowering, address, 1, access).at[0];
    index = builder_binary(builder, OP_ADD, index, stride);
  }
  return true;
}

static bool lower_ballot(Lowering *lowering, const Call *call, Parts *result) {
  Builder *builder = &lowering->builder;
  int ballot = find_name(ballots, COUNT_OF(ballots), call->name);
  if (ballot < 0)
    return false;
  Register operands[BALLOT_WORDS + 1];
  size_t count = 0;
  for (size_t i = 0; i < call->count; i++)
    for (size_t j = 0; j < call->arguments[i].count && count < COUNT_OF(operands); j++)
      operands[count++] = call->arguments[i].at[j];
  if (ballot == BALLOT_VOTE)
    operands[0] = is_nonzero(builder, call_argument(call, 0));
  Instruction *instruction = builder_emit(builder, OP_BALLOT, operands, count);
  instruction->immediate = ballot;
  instruction->flags = (uint16_t)non_uniform_flags(lowering);
  result->count = ballot < BALLOT_OWN_BIT ? BALLOT_WORDS : 1;
  for (size_t i = 0; i < result->count; i++)
    result->at[i] = builder_result(builder, 32);
  if (ballot == BALLOT_OWN_BIT || ballot == BALLOT_BIT)
    *result = truth(builder, result->at[0]);
  return true;
}

// `name` is what follows the team's prefix.
static bool lower_named(Lowering *lowering, const Call *call, const char *name, unsigned flags,
                        Parts *result) {
  if (lower_block(lowering, call, name, result))
    return true;
  const char *clustered = after_prefix(name, "clustered_");
  const char *rest = clustered ? clustered : after_prefix(name, "non_uniform_");
  Model model = {.flags = rest ? non_uniform_flags(lowering) : flags};
  if (call->count)
    model.scalar = call_parameter(lowering, call, 0).scalar;
  if (clustered && !LLVMIsConstant(LLVMGetOperand(call->instruction, (unsigned)call->count - 1)))
    lower_fault(lowering, FAULT_INVALID_ARGUMENT, "the size of a cluster is not a constant");
  name = rest ? rest : name;
  return lower_vote(lowering, call, name, model, result) ||
         lower_scan(lowering, call, name, model, result) ||
         lower_movement(lowering, call, name, model, result);
}

bool lower_collective(Lowering *lowering, const Call *call, Parts *result) {
  const char *of_group = after_prefix(call->name, "work_group_");
  const char *name = of_group ? of_group : after_prefix(call->name, "sub_group_");
  name = name ? name : after_prefix(call->name, "intel_sub_group_");
  if (!lower_ballot(lowering, call, result) &&
      !(name && lower_named(lowering, call, name, of_group ? 0 : FLAG_SUB_GROUP, result)))
    return false;
  lowering->signature->observes_groups = true;
  lowering->signature->uses_sub_groups |= !of_group;
  return true;
}
