// Collects the calls of a plan, and remembers what must be released.
#include "harness/routes/plan.h"

#include "harness/routes/launch/launch.h"

#include <assert.h>

Term term_either(Plan *plan, Term flags, Term more) {
  return !flags.number ? more
         : !more.number
             ? flags
             : (Term){.number = flags.number | more.number,
                      .text = arena_printf(plan->arena, "%s | %s", flags.text, more.text)};
}

Term term_sizes(Plan *plan, const size_t *sizes, size_t count) {
  uint64_t *items = ARENA_ARRAY(plan->arena, uint64_t, count);
  for (size_t i = 0; i < count; i++)
    items[i] = sizes[i];
  return (Term){TERM_SIZES, .number = count, .data = items, .text = "size_t"};
}

Term term_handles(Plan *plan, const char *type, const Term *variables, size_t count) {
  uint64_t *items = ARENA_ARRAY(plan->arena, uint64_t, count);
  for (size_t i = 0; i < count; i++)
    items[i] = variables[i].index;
  return (Term){TERM_HANDLES, .number = count, .data = items, .text = type};
}

Term plan_variable(Plan *plan, const char *type) {
  LIST_PUSH(plan->arena, plan->types, type);
  return term_variable((uint32_t)plan->types.count - 1);
}

static PlanStep *make_step(Plan *plan, ScriptCall call, const Term *terms, size_t count) {
  PlanStep *step = ARENA_NEW(plan->arena, PlanStep);
  assert(count <= MOST_OPERANDS);
  step->call = call;
  step->chain = plan->chain;
  for (; step->term_count < count; step->term_count++)
    step->terms[step->term_count] = terms[step->term_count];
  return step;
}

// NULL for a mapping and for a gate, which whoever made them ends.
static PlanStep *release_of(Plan *plan, ScriptCall maker, Term object) {
  static const struct {
    const char *type;
    ScriptCall call;
  } by_type[] = {{"cl_program", CALL_clReleaseProgram},
                 {"cl_kernel", CALL_clReleaseKernel},
                 {"cl_mem", CALL_clReleaseMemObject},
                 {"cl_sampler", CALL_clReleaseSampler},
                 {"cl_command_queue", CALL_clReleaseCommandQueue},
                 {"cl_event", CALL_clReleaseEvent}};
  for (size_t i = 0; i < COUNT_OF(by_type); i++)
    if (!strcmp(by_type[i].type, script_calls[maker].type))
      return make_step(plan, by_type[i].call, &object, 1);
  switch (maker) {
  case CALL_host_block: return make_step(plan, CALL_free_block, &object, 1);
  case CALL_clSVMAlloc: return make_step(plan, CALL_clSVMFree, TERMS(CONTEXT, object));
  case CALL_create_commands: return make_step(plan, CALL_release_commands, TERMS(DEVICE, object));
  default: return NULL;
  }
}

Term plan_add(Plan *plan, PlanStepKind kind, ScriptCall call, const Term *terms, size_t count) {
  PlanStep *step = make_step(plan, call, terms, count);
  step->kind = kind;
  LIST_PUSH(plan->arena, plan->steps, step);
  if (!*script_calls[call].type)
    return NOTHING;
  Term object = plan_variable(plan, script_calls[call].type);
  step->result = object.index;
  PlanStep *release = release_of(plan, call, object);
  if (release)
    LIST_PUSH(plan->arena, plan->releases, release);
  return object;
}

void plan_postpone(Plan *plan) {
  LIST_PUSH(plan->arena, plan->checks, plan->steps.items[--plan->steps.count]);
}

void plan_stress(Plan *plan) {
  plan->steps.items[plan->steps.count - 1]->is_stressed = true;
}

void plan_wait(Plan *plan) {
  plan_add(plan, STEP_OF_WAITING, CALL_clFinish, NULL, 0);
}

static PlanStep *take_release(Plan *plan, Term object) {
  PlanSteps *releases = &plan->releases;
  for (size_t i = 0; i < releases->count; i++) {
    PlanStep *release = releases->items[i];
    if (release->terms[release->term_count - 1].index == object.index) {
      memmove((void *)&releases->items[i], (const void *)&releases->items[i + 1],
              (--releases->count - i) * sizeof *releases->items);
      return release;
    }
  }
  return NULL;
}

void plan_keep(Plan *plan, Term object) {
  take_release(plan, object);
}

void plan_release(Plan *plan, Term object) {
  PlanStep *release = take_release(plan, object);
  assert(release);
  release->chain = plan->chain;
  LIST_PUSH(plan->arena, plan->steps, release);
}

void plan_require(Plan *plan, cl_int code, const char *name) {
  PlanStep *step = plan->steps.items[plan->steps.count - 1];
  step->required = code;
  step->required_name = name;
  if (step->result)
    plan_keep(plan, term_variable(step->result));
}

void plan_refuse(Plan *plan, const char *why) {
  plan->obstacle = plan->obstacle ? plan->obstacle : why;
}

uint32_t plan_detail(const Plan *plan, const char *name) {
  const uint32_t *detail = itinerary_detail((Itinerary *)&plan->itinerary, name);
  return detail ? *detail : 0;
}

Random plan_random(const Plan *plan, const char *name) {
  return (Random){plan_detail(plan, name) * UINT64_C(1000003) + (uint32_t)plan->chain};
}

Term plan_blocking(const Plan *plan) {
  bool blocks = plan->ordering == ORDER_BY_QUEUE ? !plan_detail(plan, "non-blocking")
                                                 : plan_detail(plan, "blocking");
  return blocks ? (Term){.number = CL_TRUE, .text = "CL_TRUE", .is_blocking = true}
                : NAMED(CL_FALSE);
}

Term plan_filler(Plan *plan) {
  return NUMBER(0x81 + (0x24 + 0x1d * plan->fillers++) % 0x7d); // Neither 0 nor 255.
}

HostBlock plan_block(Plan *plan, size_t size, size_t skew, Term filler) {
  HostBlock block = {CALL(plan, host_block, NUMBER(size), NUMBER(skew), filler), filler, size};
  CALL(plan, expect_guards, block.at, NUMBER(size), filler);
  plan_postpone(plan);
  return block;
}

static Plan *begin(const Delivery *delivery, RoutePart first, RoutePart end, Arena *arena) {
  Plan *plan = ARENA_NEW(arena, Plan);
  *plan = (Plan){*delivery, .arena = arena, .chain = WHOLE_LAUNCH};
  for (size_t i = 0; i < FIRST_FREE_VARIABLE; i++)
    plan_variable(plan, "");
  for (RoutePart part = first; part < end && delivery->itinerary; part++)
    plan->itinerary.legs[part] = delivery->itinerary->legs[part];
  plan->obstacle = route_request_obstacle(&(RouteRequest){.itinerary = plan->itinerary},
                                          delivery->profile, delivery->runtime, arena);
  return plan;
}

static Script finish(Plan *plan) {
  if (plan->obstacle)
    return (Script){.obstacle = plan->obstacle};
  plan_schedule(plan);
  return (Script){.plan = plan};
}

bool delivery_needs_script(const Itinerary *itinerary, const Case *input) {
  for (size_t i = 0; i < input->argument_count; i++)
    if (input->arguments[i].offset)
      return true;
  return !itinerary_is_plain(itinerary);
}

Script script_of_build(const Delivery *delivery, Arena *arena) {
  Plan *plan = begin(delivery, PART_PROGRAM, PART_MEMORY, arena);
  if (!plan->obstacle)
    plan->itinerary.legs[PART_PROGRAM].route->plan(plan);
  plan_keep(plan, plan->program);
  return finish(plan);
}

Script script_of_launch(const Delivery *delivery, Arena *arena) {
  Plan *plan = begin(delivery, PART_MEMORY, PART_COUNT, arena);
  const Route *route = plan->itinerary.legs[PART_LAUNCH].route;
  if (!plan->obstacle)
    (route ? route->plan : launch_once)(plan);
  return finish(plan);
}

const Source *script_translation(Script script) {
  return script.plan ? script.plan->translation : NULL;
}
