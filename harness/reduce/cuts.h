// Cuts: ways to make a finding smaller that are tried one at a time, unlike those of edits.h. A cut
// numbers its proposals, so that several can be tried at once. When one is accepted, the same
// number names the next that is worth trying.
#pragma once

#include "fuzz/syntax/syntax.h"
#include "harness/judge/attempt.h"

// The best version so far.
typedef struct {
  const TestCase *test;
  const Syntax *syntax;
  const Attempt *attempt; // Prepared.
} CutInput;

// Changes `proposal`, which is a copy with its own cases. False if `number` is past the last.
// A proposal need not be smaller, nor valid.
typedef bool Cut(const CutInput *best, size_t number, Arena *arena, TestCase *proposal);

static inline bool propose_source(TestCase *proposal, const char *text) {
  proposal->source = (Source){proposal->source.path, text, strlen(text), proposal->source.limits};
  return true;
}

Cut cut_layout, cut_unnamed, cut_unreached, cut_directives, cut_tables;
Cut cut_history, cut_itinerary, cut_range, cut_offsets, cut_buffers, cut_values;

// How many items the table that opens at this token has; 0 if none opens there.
size_t table_length(const Syntax *syntax, size_t open);

// What reduction lessens: characters and names; and work-items, bytes, unusual values and routes.
uint64_t weigh_text(const char *text);
// As that, with more for a subscript that is not 0, and far more for a misplaced CLK_ constant.
uint64_t weigh_source(const char *text);
uint64_t weigh_cases(const TestCase *test);
