// The texts of a finding's folder. For `signature` and `expectation`, see finding_write().
#pragma once

#include "harness/finding/finding.h"
#include "harness/finding/template.h"

#include <jansson.h>

enum { FINDING_FORMAT = 1 };
extern const EmbeddedFile finding_templates[];

// finding.json, which has all of a finding but its source and its cases.
json_t *record_to_json(const Finding *finding, Arena *arena);
// Fills those parts, and `history_count`.
bool record_from_json(json_t *object, Arena *arena, Finding *finding, Error *error);

// repro.c, and FINDING_DATA if it needs that.
bool reproducer_write(const char *folder, const Finding *finding, const Signature *signature,
                      const Expectation *expectation, Error *error);
// For report.md: a list of the rules of floating point that bear on the wrong values, given `code`,
// the part of the source that the kernel needs. "" unless floats are wrong.
const char *float_rules_of(const Finding *finding, const char *code, Arena *arena);
// report.md
char *report_format(const Finding *finding, const Signature *signature, Arena *arena);
// Two of its parts, as plain text: the NDRange and then a line for each argument; and a wrong
// value, with how far off it is.
const char *report_launch(const Finding *finding, const Signature *signature, Arena *arena);
const char *report_actual(const Finding *finding, const Mismatch *wrong, Arena *arena);
