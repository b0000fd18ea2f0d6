// From a .spv file to a Source, by way of Khronos's spirv-val and spirv-dis; and back.
#pragma once

#include "oracles/support/formats/source_file.h"

// Where a program such as spirv-val is: on PATH, or beside a driver that ./bootstrap added. Or
// NULL.
const char *module_find_tool(const char *name, Arena *arena);

// Checks that `module` is valid and for OpenCL, and makes the source that is called `path`. The
// specializations of `options`, which may be NULL, are added to its own. Errors begin with `path`.
bool module_to_source(const char *path, Module module, const SourceOptions *options, Arena *arena,
                      Source *source, Error *error);
// The same for a file. source_load() calls it for a name that ends in .spv.
bool module_load(const char *path, const SourceOptions *options, Arena *arena, Source *source,
                 Error *error);
