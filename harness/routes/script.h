// Turns a launch and its itinerary into scripts, for the worker and for repro.c.
#pragma once

#include "harness/routes/route.h"
#include "oracles/support/model/module.h"

// All that a script is made from. The same Delivery always gives the same script.
typedef struct {
  const Itinerary *itinerary; // May be NULL.
  const Profile *profile;
  const Runtime *runtime;
  const Source *source;
  const char *options;
  const Signature *signature;
  const Case *input;
  const Expectation *expectation; // May be NULL.
  bool fits_sub_buffers;          // See views.h.
  const Source *module;           // For the route `spirv`; NULL to have it translate the source.
} Delivery;

// Whether the launch needs a script: it has a route, or a pointer into the middle of a buffer.
bool delivery_needs_script(const Itinerary *itinerary, const Case *input);

typedef struct {
  // Why the device or the case does not allow the itinerary, or NULL. With one there is no plan.
  const char *obstacle;
  const Plan *plan;
} Script;

// The first is for an itinerary with a route for the program. Both live in `arena`.
Script script_of_build(const Delivery *delivery, Arena *arena);
Script script_of_launch(const Delivery *delivery, Arena *arena);
// The module that the route `spirv` builds in place of the source; or NULL.
const Source *script_translation(Script script);

// As harness/worker/script.h lays it out.
const void *script_encode(Script script, Arena *arena, size_t *size);
// As the statements of a C function. They use `context`, `device`, `queue`, `program`, `source`,
// `options`, `check(code, name)`, and `inputN` and `actualN` for the bytes of argument N.
const char *script_print(Script script, Arena *arena);
// The definitions from helpers.inc that such statements need.
const char *script_helpers(const char *statements, Arena *arena);
// Adds the API's functions that it calls, and that tell one route's script from another's.
void script_list_calls(Script script, Strings *names, Arena *arena);
// The call that a failure's summary says has blocked, though it had only to enqueue; or NULL.
const char *script_blocked_call(const char *summary, Arena *arena);
