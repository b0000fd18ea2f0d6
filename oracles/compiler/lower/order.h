// The order in which lock-step execution must visit a function's blocks, so that work-items meet
// again wherever the source has them meet.
#pragma once

#include "oracles/support/base/map.h"

#include <llvm-c/Core.h>
#include <stdbool.h>

typedef struct {
  LLVMBasicBlockRef block;
  size_t forward_edges, back_edges; // Into it.
  size_t loop_end;                  // For a loop's first block, the place of its last.
  bool is_way_out;                  // The source has it in a loop, to which it does not come back.
} Place;

// Reachable blocks only, without the trap blocks of clang's checks. Each loop is contiguous, and
// every other edge goes forward.
typedef struct {
  LIST(Place) places;
  Map numbers; // From a block to its place.
} Order;

// False if the control flow is irreducible.
bool order_blocks(LLVMValueRef function, Arena *arena, Order *order);
bool order_is_trap(LLVMBasicBlockRef block);
