// Which statements of a source a run has reached, from the lines that the oracle traced.
#pragma once

#include "fuzz/syntax/syntax.h"
#include "oracles/machine/oracle.h"

typedef struct {
  const Syntax *syntax;
  unsigned *token_lines; // From 1.
  size_t line_count;
  bool *has_code, *is_reached; // For each line.
} Reach;

// `text` is from syntax_print(), and `syntax` from that text. Nothing is reached yet.
Reach reach_begin(const Syntax *syntax, const char *text, Arena *arena);
// Adds a run of a kernel of that text.
void reach_add(Reach *reach, const Kernel *kernel, const Trace *trace);

// Whether it is a statement of a function that can go, or have others put before it, without harm
// to the rest: it declares nothing, and has no label and no directive.
bool reach_is_detachable(const Reach *reach, const Statement *statement);
// Whether it has code, and no run reached any.
bool reach_is_dead(const Reach *reach, const Statement *statement);
