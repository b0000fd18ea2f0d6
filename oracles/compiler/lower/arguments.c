// Checks the memory orders, scopes and fence flags that a built-in is given (OpenCL C, "Atomic
// Functions" and "Synchronization Functions"). Each rule is a set of small numbers, with a bit for
// each that is allowed. A rule on two arguments joins them into one number.
#include "oracles/compiler/lower/lowering.h"

enum {
  RELAXED = 1 << MEMORY_RELAXED,
  ACQUIRE = 1 << MEMORY_ACQUIRE,
  RELEASE = 1 << MEMORY_RELEASE,
  BOTH = 1 << MEMORY_ACQUIRE_RELEASE,
  SEQUENTIAL = 1 << MEMORY_SEQUENTIAL
};
enum { ANY_ORDER = RELAXED | ACQUIRE | RELEASE | BOTH | SEQUENTIAL };
enum { ANY_SCOPE = (1 << SCOPE_UNNAMED) - 1, ANY_FLAGS = (1 << 2 * FENCE_IMAGE) - 1 };
enum { ROW = 8 }; // Two arguments a and b are joined as a * ROW + b.

static Register argument(Lowering *lowering, const Call *call, size_t index) {
  return lower_named_number(lowering, call_argument(call, index));
}

static void check(Lowering *lowering, Register number, uint64_t allowed, const char *complaint) {
  uint64_t constant;
  if (builder_is_constant(&lowering->builder, number, &constant) && constant < 64 &&
      allowed >> constant & 1)
    return;
  Instruction *instruction = EMIT(&lowering->builder, OP_CHECK_ARGUMENT, number);
  instruction->immediate = (int64_t)allowed;
  instruction->detail = complaint;
}

// `rows` has, for each value of `a`, the set of values that `b` may have.
static void check_pair(Lowering *lowering, Register a, Register b, const uint8_t rows[ROW],
                       const char *complaint) {
  Builder *builder = &lowering->builder;
  uint64_t allowed = 0;
  for (size_t i = 0; i < ROW; i++)
    allowed |= (uint64_t)rows[i] << i * ROW;
  Register row = builder_binary(builder, OP_MULTIPLY, a, builder_constant(builder, 32, ROW));
  check(lowering, builder_binary(builder, OP_ADD, row, b), allowed, complaint);
}

// OpenCL C 3.0 made these features optional. clang's header leaves out the names of the others.
static bool lacks(Lowering *lowering, const char *feature, unsigned trait) {
  bool is_lacking =
      lowering->unit->c_version >= 300 && !profile_has(lowering->unit->profile, feature);
  lowering->device_traits |= is_lacking ? trait : 0;
  return is_lacking;
}

static void check_scope(Lowering *lowering, Register scope, unsigned allowed) {
  check(lowering, scope, allowed, "passes a memory scope that this function does not take");
  if (lacks(lowering, "__opencl_c_atomic_scope_device", TRAIT_NO_DEVICE_SCOPE))
    check(lowering, scope, ANY_SCOPE & ~(1U << SCOPE_DEVICE),
          "passes memory_scope_device, which the device does not offer");
}

void check_atomic_arguments(Lowering *lowering, const Call *call, Combine combine, bool is_store,
                            size_t first) {
  // For each order on success, the orders on failure: none that releases, and none stronger.
  static const uint8_t on_failure[ROW] = {RELAXED,           0,
                                          RELAXED | ACQUIRE, RELAXED | ACQUIRE,
                                          RELAXED | ACQUIRE, RELAXED | ACQUIRE | SEQUENTIAL};
  if (first >= call->count)
    return;
  Register order = argument(lowering, call, first++);
  unsigned unfit = is_store ? ACQUIRE | BOTH : combine == COMBINE_LOAD ? RELEASE | BOTH : 0;
  check(lowering, order, ANY_ORDER & ~unfit,
        "passes a memory order that this function does not take");
  if (lacks(lowering, "__opencl_c_atomic_order_acq_rel", TRAIT_NO_ACQUIRE_RELEASE))
    check(lowering, order, RELAXED | SEQUENTIAL,
          "passes a memory order that the device does not offer");
  if (combine == COMBINE_COMPARE_EXCHANGE)
    check_pair(
        lowering, order, argument(lowering, call, first++), on_failure,
        "passes a memory order for failure that releases, or is stronger than that for success");
  if (first < call->count)
    check_scope(lowering, argument(lowering, call, first), ANY_SCOPE & ~(1U << SCOPE_WORK_ITEM));
}

void check_barrier_arguments(Lowering *lowering, const Call *call, bool of_sub_group) {
  enum { WITHOUT_IMAGES = (1 << FENCE_IMAGE) - 1 };
  static const uint8_t flags_for_scope[ROW] = {[SCOPE_WORK_GROUP] = ANY_FLAGS,
                                               [SCOPE_DEVICE] = WITHOUT_IMAGES,
                                               [SCOPE_ALL_DEVICES] = WITHOUT_IMAGES,
                                               [SCOPE_SUB_GROUP] = WITHOUT_IMAGES};
  Register flags = argument(lowering, call, 0);
  check(lowering, flags, ANY_FLAGS, "passes flags that name no fence");
  if (call->count < 2)
    return;
  Register scope = argument(lowering, call, 1);
  check_scope(lowering, scope, ANY_SCOPE & ~(1U << SCOPE_WORK_ITEM));
  if (!of_sub_group)
    check_pair(lowering, scope, flags, flags_for_scope,
               "passes CLK_IMAGE_MEM_FENCE with another scope than memory_scope_work_group");
}

void check_fence_arguments(Lowering *lowering, const Call *call) {
  static const uint8_t flags_for_scope[ROW] = {1 << FENCE_IMAGE, ANY_FLAGS, ANY_FLAGS, ANY_FLAGS,
                                               ANY_FLAGS};
  bool is_legacy = call->count == 1;
  Register flags = argument(lowering, call, 0);
  check(lowering, flags, is_legacy ? ANY_FLAGS : ANY_FLAGS & ~1U,
        "passes flags that name no fence");
  if (is_legacy)
    return;
  check(lowering, argument(lowering, call, 1), ANY_ORDER,
        "passes a number that is no memory order");
  Register scope = argument(lowering, call, 2);
  check_scope(lowering, scope, ANY_SCOPE);
  check_pair(lowering, scope, flags, flags_for_scope,
             "passes memory_scope_work_item with other flags than CLK_IMAGE_MEM_FENCE");
}
