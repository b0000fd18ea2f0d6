// Oclgrind's .sim files, as oclgrind-kernel takes them.
#pragma once

#include "oracles/support/formats/contents.h"
#include "oracles/support/formats/given.h"

// Fills `given`, whose path is set, from the file's `text`.
bool sim_read(const char *text, const SourceOptions *options, Arena *arena, Given *given,
              Error *error);
// The bytes of argument `index`, whose kind and default type are its parameter's.
bool sim_argument(const GivenTest *test, size_t index, const Parameter *parameter,
                  ContentsTotal *total, Arena *arena, Argument *argument, Error *error);
