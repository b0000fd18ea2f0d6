// What a route is written with. A plan is a script in the making: a route adds calls to it, and
// leaves to schedule.c on which queue each command goes, and what it waits for.
//
// Calls belong to a chain: that of one argument's memory, or that of the whole launch. A command
// runs after the earlier ones of its chain, and the launch's chain joins all the others.
#pragma once

#include "harness/routes/script.h"
#include "harness/worker/script.h"

#include <CL/cl.h>

// An operand of a call. `text` is how repro.c spells it, the type of a list, the cast of an
// address, or NULL.
typedef struct {
  TermKind kind;
  uint32_t index;
  uint64_t number;
  const void *data;
  const char *text;
  bool is_blocking; // It is the CL_TRUE of a blocking command.
} Term;

typedef enum { STEP_ON_HOST, STEP_OF_COMMAND, STEP_OF_WAITING } PlanStepKind;
#define WHOLE_LAUNCH SIZE_MAX // As a chain.

typedef struct {
  ScriptCall call;
  Term terms[MOST_OPERANDS];
  size_t term_count;
  uint32_t result;
  cl_int required;
  const char *required_name;
  bool cleans_up, must_not_block;
  bool is_stressed; // See plan_stress().
  PlanStepKind kind;
  size_t chain;
} PlanStep;

typedef LIST(PlanStep *) PlanSteps;

typedef enum { ORDER_BY_QUEUE, ORDER_BY_EVENTS, ORDER_OUT_OF_ORDER, ORDER_TWO_QUEUES } Ordering;

struct Plan {
  Delivery delivery;
  Itinerary itinerary;
  Arena *arena;
  const char *obstacle;
  PlanSteps steps;
  PlanSteps checks, releases; // They come when all commands have ended; releases in reverse.
  Strings types;              // Of each variable.
  size_t chain;               // That of the calls that are added now.
  Ordering ordering;
  unsigned fillers;          // How many have been given out.
  Term program;              // What a route of the program leaves.
  const void *module;        // The words of a SPIR-V module, which repro.c has by name; or NULL.
  const Source *translation; // The module that the route `spirv` made of the source; or NULL.
};

static inline Term term_number(uint64_t number) {
  return (Term){.number = number};
}
static inline Term term_variable(uint32_t index) {
  return (Term){TERM_VARIABLE, .index = index};
}
static inline Term term_address(Term variable) {
  return (Term){TERM_ADDRESS, .index = variable.index};
}
// A pointer so many bytes further on.
static inline Term term_at(Term pointer, size_t offset) {
  pointer.number += offset;
  return pointer;
}
static inline Term term_text(const char *text) {
  return (Term){TERM_DATA, .number = strlen(text) + 1, .data = text};
}
static inline Term term_bytes(const void *bytes, size_t size) {
  return (Term){TERM_DATA, .number = size, .data = bytes, .text = "unsigned char"};
}
// A list of one string.
static inline Term term_texts(Term text) {
  text.kind = TERM_TEXT_LIST;
  return text;
}
Term term_either(Plan *plan, Term flags, Term more); // flags | more
Term term_sizes(Plan *plan, const size_t *sizes, size_t count);
Term term_handles(Plan *plan, const char *type, const Term *variables, size_t count);

#define NUMBER(number) term_number(number)
#define NAMED(constant) ((Term){.number = (uint64_t)(constant), .text = #constant})
#define NOTHING ((Term){.text = "NULL"})
#define WORD_SIZE(type) ((Term){TERM_WORD_SIZE, .text = "sizeof(" #type ")"})
#define CONTEXT term_variable(VARIABLE_CONTEXT)
#define DEVICE term_variable(VARIABLE_DEVICE)
#define QUEUE term_variable(VARIABLE_QUEUE)
#define PROGRAM term_variable(VARIABLE_PROGRAM)
#define TERMS(...) (const Term[]){__VA_ARGS__}, sizeof((const Term[]){__VA_ARGS__}) / sizeof(Term)

// Each of these three gives the call's object, if it has one. The plan releases that in the end.
// A command's terms are those between its queue and its wait list.
#define CALL(plan, function, ...) plan_add(plan, STEP_ON_HOST, CALL_##function, TERMS(__VA_ARGS__))
#define COMMAND(plan, function, ...)                                                               \
  plan_add(plan, STEP_OF_COMMAND, CALL_##function, TERMS(__VA_ARGS__))
Term plan_add(Plan *plan, PlanStepKind kind, ScriptCall call, const Term *terms, size_t count);
// Makes the latest call one of Plan.checks instead.
void plan_postpone(Plan *plan);
// The latest call is an ordinary one in an unusual place. A failure that needs it is another bug
// than one that does not.
void plan_stress(Plan *plan);
// The latest call must give this error.
#define MUST_GIVE(plan, code) plan_require(plan, code, #code)
void plan_require(Plan *plan, cl_int code, const char *name);
// The host waits for the chain's commands.
void plan_wait(Plan *plan);

// For a call to write to. `type` is as in C.
Term plan_variable(Plan *plan, const char *type);
// Releases the object now, or leaves that to someone else.
void plan_release(Plan *plan, Term object);
void plan_keep(Plan *plan, Term object);
// Says that the itinerary does not suit this case. The plan is then not used.
void plan_refuse(Plan *plan, const char *why);

// 0 if no route of the itinerary has the detail.
uint32_t plan_detail(const Plan *plan, const char *name);
// Random numbers that depend only on that detail and on the chain.
Random plan_random(const Plan *plan, const char *name);
// For a command's `blocking` parameter, as the details have it.
Term plan_blocking(const Plan *plan);

// Guarded host memory. Each block has its own filler, so that a copy between guard zones shows.
typedef struct {
  Term at, filler;
  size_t size;
} HostBlock;

Term plan_filler(Plan *plan);
// It begins `skew` bytes, fewer than 4096, into a page.
HostBlock plan_block(Plan *plan, size_t size, size_t skew, Term filler);

// Gives the plan's commands their queues and wait lists, and appends the checks and the releases.
void plan_schedule(Plan *plan);
// The details that plan_schedule() reads, for a route whose Ordering uses events.
#define EVENT_DETAILS                                                                              \
  {"held", 63, 85}, {"order", 1000, 70}, {"spare-events", 20, 30}, {"markers", 1, 15},             \
      {"barriers", 1, 15}, {"no-list", 1, 30}, {"blocking", 1, 20}, {"finish", 1, 25},             \
      {"implicit", 1, 25}, {"unwatched", 1, 20}, {"callback", 1, 20}
