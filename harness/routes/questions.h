// Queries of the API's objects, whose answers the plan knows. Each asks for the answer's size, and
// then for the answer, in guarded memory of just that size.
#pragma once

#include "harness/routes/plan.h"

// A clGet...Info function, with its operands before the name of what is asked.
typedef struct {
  Plan *plan;
  ScriptCall call;
  Term operands[2];
  size_t operand_count;
} Subject;

#define SUBJECT(plan, function, ...)                                                               \
  ((Subject){plan, CALL_##function, {__VA_ARGS__}, COUNT_OF(((Term[]){__VA_ARGS__}))})

typedef struct {
  Term bytes, size, name;
} Answer;

// The caller checks the answer.
Answer ask(Subject subject, Term name);

#define WIDTH(type) NAMED(sizeof(type))
#define NO_LIMIT NAMED(SIZE_MAX)
// `width` is a WIDTH, or the WORD_SIZE of a size_t.
void ask_range(Subject subject, Term name, Term width, Term least, Term most);
void ask_number(Subject subject, Term name, Term width, Term expected);
void ask_object(Subject subject, Term name, Term expected); // A handle, a pointer or NOTHING.
void ask_text(Subject subject, Term name, const char *expected);

// About the event of a command that is complete, which `call` has put in `queue`.
void ask_event(Plan *plan, Term event, ScriptCall call, Term queue, bool is_profiled);
// A few of the device's properties, as the detail "device" chooses.
void ask_device(Plan *plan);
