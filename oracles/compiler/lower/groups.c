// OpenCL C's work-item, synchronisation, work-group and sub-group functions.
#include "oracles/compiler/lower/lowering.h"

static const char *const queries[] = {[QUERY_DIMENSIONS] = "get_work_dim",
                                      [QUERY_GLOBAL_ID] = "get_global_id",
                                      [QUERY_GLOBAL_SIZE] = "get_global_size",
                                      [QUERY_GLOBAL_OFFSET] = "get_global_offset",
                                      [QUERY_GLOBAL_LINEAR_ID] = "get_global_linear_id",
                                      [QUERY_LOCAL_ID] = "get_local_id",
                                      [QUERY_LOCAL_SIZE] = "get_local_size",
                                      [QUERY_ENQUEUED_LOCAL_SIZE] = "get_enqueued_local_size",
                                      [QUERY_LOCAL_LINEAR_ID] = "get_local_linear_id",
                                      [QUERY_GROUP_ID] = "get_group_id",
                                      [QUERY_GROUP_COUNT] = "get_num_groups",
                                      [QUERY_SUB_GROUP_ID] = "get_sub_group_id",
                                      [QUERY_SUB_GROUP_LOCAL_ID] = "get_sub_group_local_id",
                                      [QUERY_SUB_GROUP_SIZE] = "get_sub_group_size",
                                      [QUERY_MAX_SUB_GROUP_SIZE] = "get_max_sub_group_size",
                                      [QUERY_SUB_GROUP_COUNT] = "get_num_sub_groups",
                                      [QUERY_ENQUEUED_SUB_GROUP_COUNT] =
                                          "get_enqueued_num_sub_groups"};

static const struct {
  const char *prefix;
  Collective collective;
} scans[] = {{"reduce_", COLLECTIVE_REDUCE},
             {"scan_inclusive_", COLLECTIVE_SCAN_INCLUSIVE},
             {"scan_exclusive_", COLLECTIVE_SCAN_EXCLUSIVE}};

static const char *const combinations[] = {
    [COMBINE_ADD] = "add", [COMBINE_MULTIPLY] = "mul", [COMBINE_MIN] = "min", [COMBINE_MAX] = "max",
    [COMBINE_AND] = "and", [COMBINE_OR] = "or",        [COMBINE_XOR] = "xor"};

static const char *const movements[] = {[COLLECTIVE_BROADCAST] = "broadcast",
                                        [COLLECTIVE_SHUFFLE] = "shuffle",
                                        [COLLECTIVE_SHUFFLE_XOR] = "shuffle_xor",
                                        [COLLECTIVE_SHUFFLE_UP] = "shuffle_up",
                                        [COLLECTIVE_SHUFFLE_DOWN] = "shuffle_down"};

// The index of `name`, or -1.
static int find_name(const char *const *names, size_t count, const char *name) {
  for (size_t i = 0; name && i < count; i++)
    if (names[i] && !strcmp(names[i], name))
      return (int)i;
  return -1;
}

bool lower_work_item(Lowering *lowering, const Call *call, Parts *result) {
  Builder *builder = &lowering->builder;
  Signature *signature = lowering->signature;
  int query = find_name(queries, COUNT_OF(queries), call->name);
  if (query < 0)
    return false;
  Register dimension = call->count ? call_argument(call, 0) : builder_constant(builder, 32, 0);
  uint64_t number;
  bool is_constant = builder_is_constant(builder, dimension, &number);
  bool is_linear = query == QUERY_GLOBAL_LINEAR_ID || query == QUERY_LOCAL_LINEAR_ID;
  unsigned used = is_linear || !is_constant ? 3 : number < 3 ? (unsigned)number + 1 : 0;
  if (used > signature->dimensions_used)
    signature->dimensions_used = used;
  signature->observes_groups |= query >= QUERY_LOCAL_ID;
  signature->uses_sub_groups |= query >= QUERY_SUB_GROUP_ID;
  EMIT(builder, OP_WORK_ITEM, dimension)->immediate = query;
  *result = one_part(builder_result(builder, part_bits(lowering, LLVMTypeOf(call->instruction))));
  return true;
}

static void lower_barrier(Lowering *lowering, const Call *call, unsigned flags) {
  check_barrier_arguments(lowering, call, flags & FLAG_SUB_GROUP);
  Register fences = lower_named_number(lowering, call_argument(call, 0));
  Register scope = call->count > 1 ? lower_named_number(lowering, call_argument(call, 1))
                                   : builder_constant(&lowering->builder, 32, SCOPE_WORK_GROUP);
  EMIT(&lowering->builder, OP_BARRIER, fences, scope)->flags = (uint16_t)flags;
  lowering->signature->uses_barriers = true;
  lowering->code->orders_sub_groups |= flags != 0;
}

// `model` has all but the operands.
static Parts emit_collective(Lowering *lowering, const Call *call, Parts values,
                             Instruction model) {
  for (size_t i = 0; i < values.count; i++) {
    Register operands[4] = {values.at[i]};
    for (size_t j = 1; j < call->count && j < COUNT_OF(operands); j++)
      operands[j] = call_argument(call, j);
    Instruction *collective =
        builder_emit(&lowering->builder, OP_COLLECTIVE, operands, call->count);
    collective->immediate = model.immediate;
    collective->combine = model.combine;
    collective->flags = model.flags;
    collective->scalar = call_parameter(lowering, call, 0).scalar;
    lowering->float_bits |= scalar_is_float(collective->scalar) ? collective->bits : 0;
    values.at[i] = builder_result(&lowering->builder, collective->bits);
  }
  return values;
}

// A vote is true as some non-zero number. Which one is the driver's choice, but a test of it is
// not.
static Parts lower_vote(Lowering *lowering, const Call *call, Instruction model) {
  Builder *builder = &lowering->builder;
  Register zero = builder_constant(builder, 32, 0);
  Register holds = builder_compare(builder, OP_EQUAL, call_argument(call, 0), zero, true);
  Parts votes =
      emit_collective(lowering, call, one_part(builder_resize(builder, holds, 32)), model);
  Register some = builder_value(builder, 32, (Value){1, 1, VALUE_SOME_TRUTH});
  return one_part(builder_select(builder, builder_resize(builder, votes.at[0], 1), some, zero));
}

static bool lower_collective(Lowering *lowering, const Call *call, const char *name, unsigned flags,
                             Parts *result) {
  Instruction model = {.flags = (uint16_t)flags, .immediate = COLLECTIVE_REDUCE};
  if (!strcmp(name, "all") || !strcmp(name, "any")) {
    model.combine = name[1] == 'l' ? COMBINE_AND : COMBINE_OR;
    *result = lower_vote(lowering, call, model);
    return true;
  }
  model.immediate = find_name(movements, COUNT_OF(movements), name);
  for (size_t i = 0; i < COUNT_OF(scans); i++) {
    int combine =
        find_name(combinations, COUNT_OF(combinations), after_prefix(name, scans[i].prefix));
    if (combine >= 0) {
      model.immediate = scans[i].collective;
      model.combine = (Combine)combine;
    }
  }
  if (model.immediate >= 0)
    *result = emit_collective(lowering, call, call->arguments[0], model);
  return model.immediate >= 0;
}

bool lower_group_function(Lowering *lowering, const Call *call, Parts *result) {
  // With no atomics to pair with, a fence orders nothing between work-items.
  if (strstr(call->name, "mem_fence") || !strcmp(call->name, "atomic_work_item_fence")) {
    check_fence_arguments(lowering, call);
    Register fences = lower_named_number(lowering, call_argument(call, 0));
    EMIT(&lowering->builder, OP_IMAGE_FENCE, fences);
    return true;
  }
  const char *of_sub_group = after_prefix(call->name, "sub_group_");
  const char *name = of_sub_group ? of_sub_group : after_prefix(call->name, "work_group_");
  unsigned flags = of_sub_group ? FLAG_SUB_GROUP : 0;
  if (!strcmp(name ? name : call->name, "barrier"))
    lower_barrier(lowering, call, flags);
  else if (!name || !lower_collective(lowering, call, name, flags, result))
    return false;
  lowering->signature->observes_groups = true;
  lowering->signature->uses_sub_groups |= of_sub_group != NULL;
  return true;
}
