// What the routes of the program share. Each leaves its result in Plan.program.
#pragma once

#include "harness/routes/plan.h"

// These give a new program. The first is of the case's source or module, and not yet built.
Term program_from_source(Plan *plan);
Term program_from_text(Plan *plan, const char *text);
// The driver gets them with lengths, and with no terminators.
Term program_from_strings(Plan *plan, const char *const *texts, size_t count);
Term program_from_module(Plan *plan, const Source *source);
// Takes the binary out of `program`, releases that unless the detail "keep" is set, and loads it.
Term program_reload(Plan *plan, Term program);
// Those that program_from_source() needs.
Term program_options(Plan *plan);
// `options` may be NOTHING.
void program_build(Plan *plan, Term program, Term options);
Term program_link(Plan *plan, const Term *inputs, size_t count, Term options);

// The compiled objects of the case's source, as LINK_DETAILS have them. Gives their number.
size_t program_objects(Plan *plan, Term objects[2]);
// Links Plan.program, and checks that it has the kernel of each object.
void program_link_all(Plan *plan, const Term *inputs, size_t count);
#define LINK_DETAILS {"header", 1, 50}, {"second", 2, 60}, {"reload", 1, 50}, {"define", 1, 60}
const char *program_lacks_linker(const Profile *profile, const Runtime *runtime);
