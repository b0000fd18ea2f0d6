// The current instruction's registers as the columns of numeric/column.h, from machine->begin on.
#pragma once

#include "oracles/machine/machine.h"
#include "oracles/semantics/numeric/column.h"

// The operands from `first` on.
void columns_of_operands(Machine *machine, size_t first, Column *columns);
// The results, which must be open.
void columns_of_results(Machine *machine, ResultColumn *columns);
// Gives the results their states. Lanes that are `unsettled`, or whose operands from `first` on are
// no ranges, become LANE_IRREGULAR; returns whether there are any.
bool columns_settle(Machine *machine, size_t first, const uint8_t *unsettled);
// Once those have been set one by one.
void columns_finish(Machine *machine);
