// A finding may come from a stranger, so nothing in it may choose what is loaded or run. These say
// which of its drivers and build options can be used.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/base/error.h"

// Notes, in the user's own state folder, that the user has named these drivers with --icd. Where
// that cannot be written, the user is asked to name them again.
void trust_remember(Strings icds);
// The user's own spelling of a driver that the user has named before, or NULL.
const char *trust_find_driver(const char *icd, Arena *arena);
// Whether two values of --icd name one file.
bool trust_is_same_driver(const char *one, const char *other);

// Whether these are OpenCL's own build options, however a driver splits them into words.
bool trust_build_options(const char *options, Arena *arena, Error *error);
