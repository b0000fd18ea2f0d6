// Finds out what a failure that came through a route really needs.
#pragma once

#include "harness/triage/suspect.h"

// Gives the suspect, whose one launch has an itinerary, the simplest one on which it still fails:
// none, if the plain route fails too. False if it does not fail again.
bool isolate_route(Runner *runner, Suspect *suspect, Arena *arena);

// A campaign passes its buffers as sub-buffers, to have guard zones. If the suspect has failed on
// the plain route only because of that, this gives it the route `sub-buffer`, and true.
bool isolate_sub_buffers(Runner *runner, Suspect *suspect, Arena *arena);
