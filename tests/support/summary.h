// Reads the JSON that `fuzz` and `merge` print.
#pragma once

#include "tests/support/command.h"

// The value at a path such as "cases.compared" or "kernels.0.status". A missing one fails the test.
json_t *summary_at(const json_t *summary, const char *path);
long long summary_number(const json_t *summary, const char *path);
const char *summary_text(const json_t *summary, const char *path);
// The one item of the list whose `key` is `value`.
json_t *summary_find(const json_t *summary, const char *list, const char *key, const char *value);
// All that must not depend on how a campaign was cut up, as text.
const char *summary_totals(Fixture *fixture, CommandResult result);
