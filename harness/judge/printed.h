// The text that a launch wrote with printf, against what the oracle allows.
#pragma once

#include "harness/judge/judge.h"

// Whether the launch's text is compared. Routes of memory and of the launch may run it again.
bool printed_is_checked(const Expectation *expectation, const Itinerary *itinerary);
// Turns the pass of a launch into a wrong result if its text is wrong.
void printed_judge(Runner *runner, const Launch *launch, Observation *seen, Arena *arena);
bool printed_is_blamed(const Observation *failure);
