// Drivers differ on quotes in -D, yet applications need them for a value with a space.
#pragma once

#include "harness/judge/attempt.h"

// Turns each option such as -DT="unsigned int" into a #define before the source, as a shell would
// read it. Every line keeps its number. False if there is none.
bool definitions_move_to_source(TestCase *test, Arena *arena);
