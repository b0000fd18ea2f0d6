// OpenCL C's work-item and synchronisation functions.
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

Register lower_query(Lowering *lowering, Query query) {
  EMIT(&lowering->builder, OP_WORK_ITEM, builder_constant(&lowering->builder, 32, 0))->immediate =
      query;
  return builder_result(&lowering->builder, 32);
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

// Which scopes are inclusive depends on the device's version.
void lower_note_handover(Lowering *lowering) {
  lowering->code->hands_over = true;
  lower_note_version(lowering);
}

static void lower_barrier(Lowering *lowering, const Call *call, unsigned flags) {
  check_barrier_arguments(lowering, call, flags & FLAG_SUB_GROUP);
  Register fences = lower_named_number(lowering, call_argument(call, 0));
  Register scope = call->count > 1 ? lower_named_number(lowering, call_argument(call, 1))
                                   : builder_constant(&lowering->builder, 32, SCOPE_WORK_GROUP);
  EMIT(&lowering->builder, OP_BARRIER, fences, scope)->flags = (uint16_t)flags;
  lowering->signature->uses_barriers = true;
  uint64_t number;
  if (!builder_is_constant(&lowering->builder, scope, &number) || number == SCOPE_DEVICE ||
      number == SCOPE_ALL_DEVICES)
    lower_note_handover(lowering);
  lowering->code->orders_sub_groups |= flags != 0;
}

// OpenCL C, "Legacy Explicit Memory Fence Functions": those have the scope of a work-group.
static void lower_fence(Lowering *lowering, const Call *call) {
  Builder *builder = &lowering->builder;
  check_fence_arguments(lowering, call);
  unsigned legacy_order = after_prefix(call->name, "read_")    ? MEMORY_ACQUIRE
                          : after_prefix(call->name, "write_") ? MEMORY_RELEASE
                                                               : MEMORY_ACQUIRE_RELEASE;
  Register operands[] = {0, builder_constant(builder, 32, legacy_order),
                         builder_constant(builder, 32, SCOPE_WORK_GROUP)};
  for (size_t i = 0; i < call->count && i < COUNT_OF(operands); i++)
    operands[i] = lower_named_number(lowering, call_argument(call, i));
  EMIT(builder, OP_FENCE, operands[0], operands[1], operands[2]);
  lower_note_handover(lowering);
}

bool lower_synchronisation(Lowering *lowering, const Call *call, Parts *result) {
  result->count = 0;

  if (strstr(call->name, "mem_fence") || !strcmp(call->name, "atomic_work_item_fence")) {
    lower_fence(lowering, call);
    return true;
  }
  bool of_sub_group = !strcmp(call->name, "sub_group_barrier");
  if (!of_sub_group && strcmp(call->name, "work_group_barrier") && strcmp(call->name, "barrier"))
    return false;
  lower_barrier(lowering, call, of_sub_group ? FLAG_SUB_GROUP : 0);
  lowering->signature->observes_groups = true;
  lowering->signature->uses_sub_groups |= of_sub_group;
  return true;
}
