// Joins several versions of a source into one program. Much of a build's time is the same for any
// source: PoCL reads its headers for five times as long as it compiles a small kernel.
#pragma once

#include "harness/judge/attempt.h"

// Whether the test behaves in a bundle as it does alone, as far as its source and route can tell.
bool bundle_admits(const PreparedTest *test);
// Changes each test to use one source, in which each has its own kernel, and gives that source.
const Source *bundle_join(PreparedTest *tests, size_t count, Arena *arena);
