// The built-ins that touch memory or other work-items, or that are clang's own. No rule of the
// table of built-ins gives their results, so the oracle runs the whole kernel to learn them.
#pragma once

#include "oracles/semantics/builtins/table.h"

#include <stdio.h>

// Rows of SYNTAX_STATEMENT.
extern const Builtin statement_table[];
extern const size_t statement_count;

// Whether only some work-items of a sub-group make the call.
bool statement_diverges(const Builtin *builtin);
bool statement_prints(const Builtin *builtin);
// Writes the line that makes the call for work-item `i`, on the arrays x, y, z and out.
void statement_write(const BuiltinCall *call, FILE *out);
