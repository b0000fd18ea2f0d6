// piglit's program tests: a .cl file with a /*! header !*/, or a .program_test file.
#pragma once

#include "oracles/support/formats/given.h"

// Whether `text` has a comment that holds a [config] section.
bool piglit_has_header(const char *text);
// Fills `given`, whose path is set, from the file's `text`. A source with no header has no tests.
bool piglit_read(const char *text, const SourceOptions *options, Arena *arena, Given *given,
                 Error *error);
