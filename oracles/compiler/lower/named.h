// OpenCL C names its fence flags, sampler fields, image formats, memory orders and scopes, and
// leaves their numbers to the driver. They must stay constant expressions, so clang gets them with
// a mark in the upper half, by which the lowering knows them wherever they go.
#pragma once

#include "oracles/support/base/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// Writes the definitions that replace those of clang's header.
void named_define(FILE *stream);
// Whether `bits` is such a name, or several or-ed. If so, `number` is what clang's header has for
// it.
bool named_recognise(uint64_t bits, uint64_t *number);
// Whether a number is what clang might have folded from them, such as two kinds or-ed.
bool named_may_be_in(double number);
// Whether the `length` letters at `name` are one of the CLK_ names.
bool named_is_name(const char *name, size_t length, Arena *arena);
