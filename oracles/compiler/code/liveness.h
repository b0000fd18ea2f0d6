// Which variables each block needs.
#pragma once

#include "oracles/compiler/code/code.h"

// Sets Block.live_in. The variables must be the first `variable_count` registers.
void code_find_liveness(Code *code, size_t variable_count, Arena *arena);
// Whether a block that can follow `block` needs `variable`.
bool block_passes_on(const Code *code, const Block *block, Register variable);
// Gives register r the number `numbers[r]` in every block.
void code_renumber(Code *code, const Register *numbers);
