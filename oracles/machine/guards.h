// What a branch's condition says of variables: on the true way of `if (i < n)`, i is below n.
#pragma once

#include "oracles/machine/machine.h"

enum { NO_REGISTER = UINT32_MAX };

// Where one side of a comparison can be read at the end of its block.
typedef struct {
  Register holder;              // Or NO_REGISTER.
  const Instruction *extension; // That widened the holder for the comparison, or NULL.
} GuardSide;

typedef struct {
  const Instruction *comparison; // Or NULL, if the condition is something else.
  GuardSide sides[2];
} Guard;

Guard guard_of(const Code *code, const Block *block);
// `values` are those of the holders. Narrows them to what they can be if the branch goes `way`.
void guard_narrow(const Code *code, const Guard *guard, bool way, Value values[2]);
// The same for the two values that the present OP_SELECT chooses between.
void guard_narrow_choices(const Machine *machine, size_t lane, Value choices[2]);
// The variable whose value on entry to the block picks the next branch's way, or NO_REGISTER.
Register guard_selector(const Code *code, const Block *block);
