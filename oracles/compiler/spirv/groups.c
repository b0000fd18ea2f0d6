// SPIR-V's atomic, barrier, group and non-uniform instructions: each is a function of OpenCL C.
#include "oracles/compiler/spirv/reader.h"

#include "oracles/compiler/code/code.h"

#define ROW(op, ...) {SpvOp##op, __VA_ARGS__}

typedef struct {
  SpvOp op;
  const char *name, *signs;
} Function;

#define FIND(table, op) find(table, COUNT_OF(table), op)

static const Function *find(const Function *table, size_t count, SpvOp op) {
  for (size_t i = 0; i < count; i++)
    if (table[i].op == op)
      return &table[i];
  return NULL;
}

static Operand scope_at(Reader *reader, size_t index) {
  static const unsigned scopes[] = {[SpvScopeCrossDevice] = SCOPE_ALL_DEVICES,
                                    [SpvScopeDevice] = SCOPE_DEVICE,
                                    [SpvScopeWorkgroup] = SCOPE_WORK_GROUP,
                                    [SpvScopeSubgroup] = SCOPE_SUB_GROUP,
                                    [SpvScopeInvocation] = SCOPE_WORK_ITEM};
  uint64_t scope = number_at(reader, index);
  return operand_number(reader, scope < COUNT_OF(scopes) ? scopes[scope] : SCOPE_WORK_ITEM);
}

static unsigned order_in(uint64_t semantics) {
  return semantics & SpvMemorySemanticsSequentiallyConsistentMask ? MEMORY_SEQUENTIAL
         : semantics & SpvMemorySemanticsAcquireReleaseMask       ? MEMORY_ACQUIRE_RELEASE
         : semantics & SpvMemorySemanticsReleaseMask              ? MEMORY_RELEASE
         : semantics & SpvMemorySemanticsAcquireMask              ? MEMORY_ACQUIRE
                                                                  : MEMORY_RELAXED;
}

static Operand order_at(Reader *reader, size_t index) {
  return operand_number(reader, order_in(number_at(reader, index)));
}

static unsigned fences_in(uint64_t semantics) {
  return (semantics & SpvMemorySemanticsWorkgroupMemoryMask ? FENCE_LOCAL : 0U) |
         (semantics & SpvMemorySemanticsCrossWorkgroupMemoryMask ? FENCE_GLOBAL : 0U) |
         (semantics & SpvMemorySemanticsImageMemoryMask ? FENCE_IMAGE : 0U);
}

static const Function atomics[] = {ROW(AtomicLoad, "load", "u"),
                                   ROW(AtomicStore, "store", "u"),
                                   ROW(AtomicExchange, "exchange", "u"),
                                   ROW(AtomicCompareExchange, "cmpxchg", "u"),
                                   ROW(AtomicCompareExchangeWeak, "cmpxchg", "u"),
                                   ROW(AtomicIIncrement, "inc", "u"),
                                   ROW(AtomicIDecrement, "dec", "u"),
                                   ROW(AtomicIAdd, "add", "u"),
                                   ROW(AtomicISub, "sub", "u"),
                                   ROW(AtomicSMin, "min", "s"),
                                   ROW(AtomicUMin, "min", "u"),
                                   ROW(AtomicSMax, "max", "s"),
                                   ROW(AtomicUMax, "max", "u"),
                                   ROW(AtomicAnd, "and", "u"),
                                   ROW(AtomicOr, "or", "u"),
                                   ROW(AtomicXor, "xor", "u"),
                                   ROW(AtomicFlagTestAndSet, "flag_test_and_set", "u"),
                                   ROW(AtomicFlagClear, "flag_clear", "u"),
                                   ROW(AtomicFAddEXT, "add", "s"),
                                   ROW(AtomicFMinEXT, "min", "s"),
                                   ROW(AtomicFMaxEXT, "max", "s")};

// The words are the pointer, the scope, one order or two, and the values. The function takes the
// pointer, the values from the last to the first, the orders and the scope.
bool read_atomic(Reader *reader) {
  const Function *atomic = FIND(atomics, opcode(reader));
  if (!atomic)
    return false;
  bool has_result = atomic->op != SpvOpAtomicStore && atomic->op != SpvOpAtomicFlagClear;
  size_t first = has_result ? 3 : 1, orders = strcmp(atomic->name, "cmpxchg") ? 1 : 2, count = 0;
  Operand operands[6];
  operands[count++] = operand_of(reader, id_at(reader, first), *atomic->signs == 's');
  for (size_t i = word_count(reader); i-- > first + 2 + orders && count < 3;)
    operands[count++] = operand_at(reader, i);
  for (size_t i = 0; i < orders; i++)
    operands[count++] = order_at(reader, first + 2 + i);
  operands[count++] = scope_at(reader, first + 1);
  Id *result = has_result ? id_define(reader) : &(Id){.type = &(Id){.text = "void"}};
  result->text =
      ir_call(reader, TEXT(reader, "atomic_%s", atomic->name), result->type->text, operands, count);
  return true;
}

// "work_group" or "sub_group", for the scope of execution at a word.
static const char *team_at(Reader *reader, size_t index) {
  uint64_t scope = number_at(reader, index);
  if (scope == SpvScopeSubgroup)
    require_of_device(reader, "__opencl_c_subgroups");
  else if (scope != SpvScopeWorkgroup)
    reader_lack(reader, "a scope of execution that OpenCL has not");
  return scope == SpvScopeSubgroup ? "sub_group" : "work_group";
}

// A barrier orders memory only if it both releases and acquires.
static void read_barrier(Reader *reader) {
  uint64_t semantics = number_at(reader, 3);
  unsigned fences = order_in(semantics) >= MEMORY_ACQUIRE_RELEASE ? fences_in(semantics) : 0;
  const char *name = TEXT(reader, "%s_barrier", team_at(reader, 1));
  Operand flags = operand_number(reader, fences);
  IR_CALL(reader, name, "void", flags,
          fences ? scope_at(reader, 2) : operand_number(reader, SCOPE_WORK_GROUP));
}

static void read_fence(Reader *reader) {
  unsigned fences = fences_in(number_at(reader, 2));
  Operand flags = operand_number(reader, fences), order = order_at(reader, 2);
  if (fences)
    IR_CALL(reader, "atomic_work_item_fence", "void", flags, order, scope_at(reader, 1));
}

// These have a scope, a group operation, a value, and perhaps the size of a cluster.
static const Function uniform_scans[] = {ROW(GroupIAdd, "add", "u"),
                                         ROW(GroupFAdd, "add", "s"),
                                         ROW(GroupFMin, "min", "s"),
                                         ROW(GroupUMin, "min", "u"),
                                         ROW(GroupSMin, "min", "s"),
                                         ROW(GroupFMax, "max", "s"),
                                         ROW(GroupUMax, "max", "u"),
                                         ROW(GroupSMax, "max", "s"),
                                         ROW(GroupIMulKHR, "mul", "u"),
                                         ROW(GroupFMulKHR, "mul", "s"),
                                         ROW(GroupBitwiseAndKHR, "and", "u"),
                                         ROW(GroupBitwiseOrKHR, "or", "u"),
                                         ROW(GroupBitwiseXorKHR, "xor", "u"),
                                         ROW(GroupLogicalAndKHR, "logical_and", "u"),
                                         ROW(GroupLogicalOrKHR, "logical_or", "u"),
                                         ROW(GroupLogicalXorKHR, "logical_xor", "u")};

#define NON_UNIFORM(op, ...) ROW(GroupNonUniform##op, __VA_ARGS__)

static const Function non_uniform_scans[] = {NON_UNIFORM(IAdd, "add", "u"),
                                             NON_UNIFORM(FAdd, "add", "s"),
                                             NON_UNIFORM(IMul, "mul", "u"),
                                             NON_UNIFORM(FMul, "mul", "s"),
                                             NON_UNIFORM(SMin, "min", "s"),
                                             NON_UNIFORM(UMin, "min", "u"),
                                             NON_UNIFORM(FMin, "min", "s"),
                                             NON_UNIFORM(SMax, "max", "s"),
                                             NON_UNIFORM(UMax, "max", "u"),
                                             NON_UNIFORM(FMax, "max", "s"),
                                             NON_UNIFORM(BitwiseAnd, "and", "u"),
                                             NON_UNIFORM(BitwiseOr, "or", "u"),
                                             NON_UNIFORM(BitwiseXor, "xor", "u"),
                                             NON_UNIFORM(LogicalAnd, "logical_and", "u"),
                                             NON_UNIFORM(LogicalOr, "logical_or", "u"),
                                             NON_UNIFORM(LogicalXor, "logical_xor", "u")};

// These have a scope, and then the function's arguments.
static const Function movements[] = {ROW(GroupAll, "all", "u"),
                                     ROW(GroupAny, "any", "u"),
                                     NON_UNIFORM(Elect, "elect", "u"),
                                     NON_UNIFORM(All, "non_uniform_all", "u"),
                                     NON_UNIFORM(Any, "non_uniform_any", "u"),
                                     NON_UNIFORM(AllEqual, "non_uniform_all_equal", "u"),
                                     NON_UNIFORM(Broadcast, "non_uniform_broadcast", "u"),
                                     NON_UNIFORM(BroadcastFirst, "broadcast_first", "u"),
                                     NON_UNIFORM(Ballot, "ballot", "u"),
                                     NON_UNIFORM(InverseBallot, "inverse_ballot", "u"),
                                     NON_UNIFORM(BallotBitExtract, "ballot_bit_extract", "u"),
                                     NON_UNIFORM(BallotFindLSB, "ballot_find_lsb", "u"),
                                     NON_UNIFORM(BallotFindMSB, "ballot_find_msb", "u"),
                                     NON_UNIFORM(Shuffle, "shuffle", "u"),
                                     NON_UNIFORM(ShuffleXor, "shuffle_xor", "u"),
                                     NON_UNIFORM(ShuffleUp, "shuffle_up", "u"),
                                     NON_UNIFORM(ShuffleDown, "shuffle_down", "u"),
                                     NON_UNIFORM(RotateKHR, "rotate", "u")};

// And these have only the arguments.
static const Function intel_movements[] = {ROW(SubgroupShuffleINTEL, "shuffle", "u"),
                                           ROW(SubgroupShuffleDownINTEL, "shuffle_down", "u"),
                                           ROW(SubgroupShuffleUpINTEL, "shuffle_up", "u"),
                                           ROW(SubgroupShuffleXorINTEL, "shuffle_xor", "u"),
                                           ROW(SubgroupBlockReadINTEL, "block_read", "u")};

static const char *collective_team(Reader *reader) {
  const char *team = team_at(reader, 3);
  SpvOp op = opcode(reader);
  bool is_non_uniform = (op >= SpvOpGroupNonUniformElect && op <= SpvOpGroupNonUniformQuadSwap) ||
                        op == SpvOpGroupNonUniformRotateKHR;
  if (*team == 'w' && is_non_uniform)
    reader_lack(reader, "a non-uniform instruction for a whole work-group");
  if (*team == 'w')
    require_of_device(reader, "__opencl_c_work_group_collective_functions");
  return team;
}

static const char *scan(Reader *reader, const Id *type, const Function *function, bool is_uniform) {
  static const char *const kinds[] = {[SpvGroupOperationReduce] = "reduce",
                                      [SpvGroupOperationInclusiveScan] = "scan_inclusive",
                                      [SpvGroupOperationExclusiveScan] = "scan_exclusive",
                                      [SpvGroupOperationClusteredReduce] = "reduce"};
  uint32_t kind = word(reader, 4) % COUNT_OF(kinds);
  const char *prefix = is_uniform                                 ? ""
                       : kind == SpvGroupOperationClusteredReduce ? "clustered_"
                                                                  : "non_uniform_";
  const char *name =
      TEXT(reader, "%s_%s%s_%s", collective_team(reader), prefix, kinds[kind], function->name);
  return ir_builtin(reader, name, type, 5, word_count(reader), function->signs);
}

static const char *count_ballot(Reader *reader, const Id *type) {
  static const char *const names[] = {"bit_count", "inclusive_scan", "exclusive_scan"};
  const char *name = TEXT(reader, "%s_ballot_%s", collective_team(reader),
                          names[word(reader, 4) % COUNT_OF(names)]);
  return ir_builtin(reader, name, type, 5, 6, "u");
}

// The ids that pick a work-item come as one vector.
static const char *broadcast(Reader *reader, const Id *type) {
  const Id *ids = id_at(reader, 5)->type;
  Operand operands[4] = {operand_at(reader, 4)};
  size_t count = 1;
  for (; count <= ids->count && count < COUNT_OF(operands); count++)
    operands[count] = (Operand){scalar_type(ids)->text,
                                ir_component(reader, operand_at(reader, 5), count - 1), "uint"};
  return ir_call(reader, TEXT(reader, "%s_broadcast", collective_team(reader)), type->text,
                 operands, count);
}

static const char *collective(Reader *reader, const Id *type) {
  SpvOp op = opcode(reader);
  const Function *uniform = FIND(uniform_scans, op), *non_uniform = FIND(non_uniform_scans, op);
  const Function *movement = FIND(movements, op), *of_intel = FIND(intel_movements, op);
  if (uniform || non_uniform)
    return scan(reader, type, uniform ? uniform : non_uniform, uniform);
  if (movement)
    return ir_builtin(reader, TEXT(reader, "%s_%s", collective_team(reader), movement->name), type,
                      4, word_count(reader), "u");
  if (of_intel)
    return ir_builtin(reader, TEXT(reader, "intel_sub_group_%s", of_intel->name), type, 3,
                      word_count(reader), "u");
  switch (op) {
  case SpvOpGroupNonUniformBallotBitCount: return count_ballot(reader, type);
  case SpvOpGroupBroadcast: return broadcast(reader, type);
  case SpvOpGroupAsyncCopy:
    if (is_aggregate(id_at(reader, 4)->type->element))
      reader_lack(reader, "an async copy of structs or arrays");
    return ir_builtin(reader, TEXT(reader, "async_%s_strided_copy", team_at(reader, 3)), type, 4, 9,
                      "u");
  default: return NULL;
  }
}

bool read_group(Reader *reader) {
  switch (opcode(reader)) {
  case SpvOpControlBarrier: read_barrier(reader); return true;
  case SpvOpMemoryBarrier: read_fence(reader); return true;
  case SpvOpGroupWaitEvents: ir_builtin(reader, "wait_group_events", NULL, 2, 4, "u"); return true;
  case SpvOpSubgroupBlockWriteINTEL:
    ir_builtin(reader, "intel_sub_group_block_write", NULL, 1, 3, "u");
    return true;
  default: break;
  }
  const char *text = collective(reader, id_numbered(reader, word(reader, 1)));
  if (text)
    id_define(reader)->text = text;
  return text;
}
