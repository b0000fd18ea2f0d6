// The list of bugs that a command ends with, for people.
#pragma once

#include "harness/triage/bugs.h"

#include <jansson.h>

// A long list becomes a digest. `findings` are a summary's, for their hits; or NULL. With `out`, it
// suggests a triage.
void bug_print_list(const Bugs *bugs, const json_t *findings, const char *out);
void bug_print_in_full(const Bugs *bugs);
