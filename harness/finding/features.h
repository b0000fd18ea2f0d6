// The features of a test: the built-ins, types and shapes of control flow that its kernel has. What
// is left of them after reduction is what the bug needs, however the kernel was written at first.
#pragma once

#include "harness/judge/attempt.h"

// Sorted, each once. Only the failing kernel and what it uses count.
Strings features_of(const TestCase *test, Arena *arena);
// As that, but each use of a feature counts.
size_t features_count_uses(const TestCase *test, Arena *arena);
// How much sharing a feature says about two bugs, from 1 to FEATURE_SPECIFIC.
enum { FEATURE_SPECIFIC = 4 };
unsigned feature_weight(const char *feature);
// For a sentence: "a barrier in a loop", or the name of a built-in.
const char *feature_phrase(const char *feature, Arena *arena);
bool feature_is_builtin(const char *feature);

// The source without the kernels and functions that the failing kernel does not use.
const char *features_needed_source(const TestCase *test, Arena *arena);
bool features_has_other_kernels(const TestCase *test, Arena *arena);
// The built-ins and control keywords of a source, separated by spaces: `reduce`'s "ingredients".
const char *features_words(const char *text, Arena *arena);
