// From a .cl file to the one text that clang and every driver get, and back to its lines.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/base/error.h"
#include "oracles/support/model/module.h"

// A file that a host program holds in memory, for clCompileProgram.
typedef struct {
  const char *name, *text;
} Header;

// Zeroes are the defaults.
typedef struct {
  const char *prelude;       // The path of a file to put first.
  const char *build_options; // Its -I folders are searched after the including file's own.
  Limits limits;
  const Header *headers; // These are searched before any folder.
  size_t header_count;
  // For a SPIR-V module. The texts are ID=VALUE, and have the last word.
  Specializations specializations;
  Strings specialization_texts;
} SourceOptions;

// Reads `path`, and puts the prelude and the included files in place, between #line marks. A file
// that needs neither gets no mark. The text does not depend on which folder the files are in.
// A name that ends in .spv is a SPIR-V module's. `options` may be NULL.
bool source_load(const char *path, const SourceOptions *options, Arena *arena, Source *source,
                 Error *error);
// The same for `text` that is already in memory, such as a bundled kernel's.
bool source_from_text(const char *path, const char *text, const SourceOptions *options,
                      Arena *arena, Source *source, Error *error);

// A folder of ours keeps its program as kernel.cl, or as kernel.spv with its disassembly.
#define SAVED_SOURCE "kernel.cl"
#define SAVED_MODULE "kernel.spv"
#define SAVED_DISASSEMBLY "kernel.spvasm"
const char *source_saved_name(const Source *source);
bool source_save(const char *folder, const Source *source, Error *error);
bool source_load_saved(const char *folder, const SourceOptions *options, Arena *arena,
                       Source *source, Error *error);

// The line of `source` that `position` names, without its end; NULL if there is none.
char *source_line(const Source *source, Position position, Arena *arena);
// Its number in the whole text, from 1; or 0.
size_t source_line_number(const Source *source, Position position);
// "FILE:LINE:COLUMN: message", the line, and a caret under the column. Ends with a newline.
char *source_show(const Source *source, Position position, const char *message, Arena *arena);
