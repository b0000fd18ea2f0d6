// The commonest float built-ins for many work-items at once, many times as fast as
// builtin_evaluate. They take ordinary operands only, and leave the rest to it.
#pragma once

#include "oracles/semantics/builtins/builtin.h"
#include "oracles/semantics/numeric/column.h"

#include <stddef.h>

// Whether builtin_evaluate_columns takes the call, in this mode and on this processor.
bool builtin_has_columns(const BuiltinCall *call, const FloatMode *mode);

// As builtin_evaluate, with a column for each of its inputs and outputs. Sets `unsettled[i]` to 1
// where work-item i needs builtin_evaluate after all, and to 0 elsewhere. Returns whether any does.
bool builtin_evaluate_columns(const BuiltinCall *call, const FloatMode *mode, const Column *inputs,
                              const ResultColumn *outputs, size_t count, uint8_t *unsettled);

// The same for the maths functions of doubles, whose columns have 64 bits for each work-item.
// `count` is a multiple of PAIRS_STEP.
bool builtin_has_double_columns(const BuiltinCall *call, const FloatMode *mode);
void builtin_evaluate_double_columns(const BuiltinCall *call, const Column *inputs,
                                     const ResultColumn *outputs, size_t count, uint8_t *unsettled);
