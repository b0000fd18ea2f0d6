// Edits: small changes to a source that each make it shorter. Those that touch different tokens can
// be made together, so that one build of the driver tests many. An edit need not leave the source
// valid.
#pragma once

#include "fuzz/syntax/names.h"
#include "harness/judge/attempt.h"

// The last two columns are first guesses, which planner.c corrects as it learns: how often such an
// edit leaves the case defined, and how often the failure then stays.
// constant, defined, stays
#define EDIT_KINDS(X)                                                                              \
  X(UNUSED, 0.95, 0.95)   /* A declaration or a directive that nothing uses goes. */               \
  X(STATEMENT, 0.9, 0.85) /* Any other statement goes. */                                          \
  X(VALUE, 0.85, 0.6)     /* A variable gets a constant as its first value, */                     \
  X(INFLOW, 0.9, 0.8)     /* or a variable that flowed into that. */                               \
  X(CONTROL, 0.8, 0.6)    /* A branch or a loop becomes its body, or loses a part. */              \
  X(VARIABLE, 0.85, 0.8)  /* A variable is replaced by its value. */                               \
  X(PARAMETER, 0.98, 0.9) /* A parameter that is not used goes. */                                 \
  X(FUNCTION, 0.8, 0.7)   /* A function's body takes the place of its only call. */                \
  X(OPERAND, 0.75, 0.6)   /* An expression becomes one of its operands. */                         \
  X(CONSTANT, 0.7, 0.5)   /* An expression becomes 0 or 1. */                                      \
  X(DETAIL, 0.8, 0.8)     /* A qualifier, a suffix or a last initialiser goes. */

typedef enum {
#define X(constant, ...) EDIT_##constant,
  EDIT_KINDS(X)
#undef X
      EDIT_KIND_COUNT
} EditKind;

// Sets of kinds.
enum {
  EDITS_OF_STATEMENTS = 1 << EDIT_UNUSED | 1 << EDIT_STATEMENT | 1 << EDIT_VALUE | 1 << EDIT_INFLOW,
  EDITS_ALL = (1 << EDIT_KIND_COUNT) - 1,
};

typedef struct {
  Stretch stretch;
  const char *text;
  bool is_prefix; // It is deleted, and the token after it takes over its spacing.
} Change;

// What tells an edit from the others, also after edits elsewhere have moved it.
typedef struct {
  EditKind kind;
  unsigned variant;
  Stretch whole, part; // What it changes, and what of that stays.
} EditSite;

typedef struct {
  EditSite site;
  LIST(Change) changes;
  size_t argument; // One more than the index of the kernel's argument that goes with it, or 0.
  double gain;     // The weight that it saves, with a share of the declarations that it frees.
} Edit;

typedef struct {
  const Syntax *syntax;
  const char *kernel; // Its name, or "".
  Arena *arena;
  Names names;
  LIST(Edit *) all;
} Edits;

// Every edit of these `kinds` that shortens the source.
Edits edits_list(const Syntax *syntax, const char *kernel, unsigned kinds, Arena *arena);

// Makes edits that do not overlap in `proposal`, which is a copy with its own cases. The
// declarations that they leave unused go too. Gives the new index of each token, and of the end.
const size_t *edits_apply(const Edits *edits, Edit *const *chosen, size_t count, Arena *arena,
                          TestCase *proposal);

// For the files that find edits. The first adds one with no changes yet.
Edit *edits_add(Edits *edits, EditSite site);
void edits_change(Edits *edits, Edit *edit, Stretch stretch, const char *text);
// These two add an edit with its changes.
void edits_add_text(Edits *edits, EditKind kind, unsigned variant, Stretch whole, const char *text);
void edits_add_part(Edits *edits, EditKind kind, Stretch whole, Stretch part);
// The expression, in brackets unless it needs none anywhere.
const char *edits_spell_operand(const Syntax *syntax, Stretch expression, Arena *arena);
// Whether a function of the source is called there.
bool edits_has_call(const Edits *edits, Stretch stretch);

void edits_of_statements(Edits *edits);
void edits_of_expressions(Edits *edits);
void edits_of_variables(Edits *edits);
void edits_of_functions(Edits *edits);

#define ASSIGNMENTS " = += -= *= /= %= &= |= ^= <<= >>= "
