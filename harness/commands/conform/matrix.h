// The suite's results, by function and target: for people, as JSON, and as JUnit XML.
#pragma once

#include "harness/commands/conform/suite.h"

#include <stdio.h>

#define NOT_CERTIFICATION                                                                          \
  "This is not the Khronos conformance test suite, and passing it is not Khronos certification."

void matrix_print(const Suite *suite, FILE *out, Arena *arena);
// An array with one object for each function, family and target. The caller releases it.
json_t *matrix_json(const Suite *suite, Arena *arena);
char *matrix_junit(const Suite *suite, Arena *arena);
// Whether some wrong result has no finding to stand for it.
bool matrix_has_unconfirmed(const Suite *suite);
