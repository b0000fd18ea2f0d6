// The operands that a built-in is tried on.
#pragma once

#include "oracles/semantics/builtins/table.h"
#include "oracles/support/base/random.h"

// Every pair of edge values is among this many samples of any overload.
enum { OPERANDS_EDGE_SAMPLES = 2048 };

// Fills `operands` as builtin_evaluate takes them. They follow from the other arguments alone.
void operands_draw(const BuiltinCall *call, uint64_t seed, uint64_t sample, uint64_t *operands);
// One value from the mixture of edge, hard and random values. Never a signalling NaN.
uint64_t operand_draw(Scalar scalar, Random *random);
