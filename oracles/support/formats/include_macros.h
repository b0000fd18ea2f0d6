// Finds the file that `#include MACRO` names, from the definitions that came before it.
#pragma once

#include "oracles/support/base/map.h"
#include "oracles/support/base/tokenizer.h"

// Zeroed, with `arena` set, it is ready.
typedef struct {
  Arena *arena;
  Map definitions;            // By the hash of the name.
  LIST(size_t) open_branches; // Of the #ifs around the present line, each with a number of its own.
  size_t branch_count;
} IncludeMacros;

// Defines the macros of the -D options among these build options.
void include_macros_add_options(IncludeMacros *macros, const char *options);
// Call it with the first token of each line, in order. The text must outlive `macros`.
void include_macros_note(IncludeMacros *macros, PpToken first);
// What the rest of the line from `operand` expands to. NULL where that depends on an #if.
char *include_macros_expand(IncludeMacros *macros, PpToken operand);

// "#define NAME VALUE", for the value "NAME=VALUE" or "NAME" of a -D option.
char *define_of_option(const char *value, Arena *arena);
