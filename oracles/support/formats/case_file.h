// case.json: one case, the program that it is for, and optionally the values that it should give.
#pragma once

#include "oracles/support/formats/expected.h"
#include "oracles/support/model/case.h"
#include "oracles/support/model/module.h"

// Format 2 adds side files, offsets and recordings. A case with none of them is written as
// format 1.
enum { CASE_FILE_FORMAT = 2 };

typedef struct {
  const char *source;  // A path, relative to the case file's folder. NULL if it names none.
  const char *options; // Build options. Never NULL after a read.
  Case input;
  const Expected *expected;
  size_t expected_count;
  const char *recording; // Of a captured launch: a path like `source`, to what recording.h reads.
  Specializations specializations; // Of a source that is a SPIR-V module.
} CaseFile;

// A case of a program that source_save() has put in `folder`: "" for the case's own, or "../".
CaseFile case_file_of(const Source *source, const char *folder, const char *options,
                      const Case *input, Arena *arena);

// Errors begin with `path`. The case is well-formed, but has not met its kernel's signature yet.
bool case_file_read(const char *path, const Limits *limits, Arena *arena, CaseFile *file,
                    Error *error);
bool case_file_parse(const char *path, const char *text, const Limits *limits, Arena *arena,
                     CaseFile *file, Error *error);

// The text, with every value in it. `signature` may be NULL. It gives the arguments their names,
// which are only for the reader.
char *case_file_format(const CaseFile *file, const Signature *signature, Arena *arena);
// Large buffers go to side files, in the folder that case_file_data_folder() names.
bool case_file_write(const char *path, const CaseFile *file, const Signature *signature,
                     Error *error);
bool case_file_write_unsynced(const char *path, const CaseFile *file, const Signature *signature,
                              Error *error);
// "x/case.data" for "x/case.json".
char *case_file_data_folder(const char *path, Arena *arena);

// The `size` bytes of the side file that the JSON file at `path` calls `name`; or NULL.
uint8_t *side_file_read(const char *path, const char *name, size_t size, Arena *arena,
                        Error *error);
