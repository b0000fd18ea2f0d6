// case.json: one case, the program that it is for, and optionally the values that it should give.
#pragma once

#include "oracles/support/formats/expected.h"
#include "oracles/support/model/case.h"

enum { CASE_FILE_FORMAT = 1 };

typedef struct {
  const char *source;  // A path, relative to the case file's folder. NULL if it names none.
  const char *options; // Build options. Never NULL after a read.
  Case input;
  const Expected *expected;
  size_t expected_count;
} CaseFile;

// Errors begin with `path`. The case is well-formed, but has not met its kernel's signature yet.
bool case_file_read(const char *path, const Limits *limits, Arena *arena, CaseFile *file,
                    Error *error);
bool case_file_parse(const char *path, const char *text, const Limits *limits, Arena *arena,
                     CaseFile *file, Error *error);

// `signature` may be NULL. It gives the arguments their names, which are only for the reader.
char *case_file_format(const CaseFile *file, const Signature *signature, Arena *arena);
bool case_file_write(const char *path, const CaseFile *file, const Signature *signature,
                     Error *error);
