// What the functions that pass values within a team share. With FLAG_NON_UNIFORM, only some of a
// sub-group's work-items need be active.
#pragma once

#include "oracles/machine/machine.h"

// Opens the instruction's results, and calls `act` for each team with an active lane. With
// `sees_others`, the results depend on which other lanes are active.
void collectives_each_team(Machine *machine, TeamAction *act, bool sees_others);
// The operand, which must be exact and the same for the team's active lanes.
uint64_t collectives_common_operand(Machine *machine, size_t index, size_t first, size_t count);
