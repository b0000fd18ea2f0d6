// Finds out what a failure that came through a route really needs.
#pragma once

#include "harness/triage/suspect.h"

// Gives the suspect, whose one launch has an itinerary, the simplest one on which it still fails:
// none, if the plain route fails too. False if it does not fail again.
bool isolate_route(Runner *runner, Suspect *suspect, Arena *arena);
