// Orders a plan's commands: by one in-order queue, or by events.
//
// With events, one command also waits for a user event, the gate, which stays shut for a while
// after the host has begun to wait. Whatever depends on that command must not be complete until
// the gate opens. So a wait that the driver ignores shows every time, and needs no lucky race.
#include "harness/routes/questions.h"

#include "oracles/support/base/text.h"

typedef struct {
  Term event;
  size_t queue;
  bool is_held, is_awaited;
  ScriptCall call;
  const char *name;
} Issued;

typedef LIST(Term) Terms;

typedef struct {
  Plan *plan;
  Random random;
  bool is_shuffled;
  Term queues[2];
  size_t queue_count;
  bool is_unflushed[2], is_busy;
  size_t command_count, held_command;
  Issued **latest; // For each argument's chain.
  size_t chain_count;
  Terms spare_events, notices;
  Term gate_event, gate; // Each has index 0 until it is made.
  bool was_watched;
  LIST(Issued *) held;
} Scheduler;

static void mark_as_clean_up(Plan *plan) {
  plan->steps.items[plan->steps.count - 1]->cleans_up = true;
}

// Before any call that may block.
static void start_timer(Scheduler *scheduler) {
  if (!scheduler->gate_event.index || scheduler->gate.index)
    return;
  scheduler->gate = CALL(scheduler->plan, open_later, scheduler->gate_event,
                         (Term){TERM_HOLD, .text = "1000000"});
  mark_as_clean_up(scheduler->plan);
}

static void flush(Scheduler *scheduler, size_t queue) {
  if (!scheduler->is_unflushed[queue])
    return;
  start_timer(scheduler);
  CALL(scheduler->plan, clFlush, scheduler->queues[queue]);
  scheduler->is_unflushed[queue] = false;
}

static void flush_all(Scheduler *scheduler) {
  for (size_t queue = 0; queue < scheduler->queue_count; queue++)
    flush(scheduler, queue);
}

// Returns once the gate is open.
static void watch_gate(Scheduler *scheduler) {
  Plan *plan = scheduler->plan;
  flush_all(scheduler);
  if (!scheduler->gate_event.index || scheduler->was_watched)
    return;
  start_timer(scheduler);
  Terms events = {0};
  Strings names = {0};
  for (size_t i = 0; i < scheduler->held.count; i++) {
    LIST_PUSH(plan->arena, events, scheduler->held.items[i]->event);
    LIST_PUSH(plan->arena, names, scheduler->held.items[i]->name);
  }
  CALL(plan, expect_held, scheduler->gate, NUMBER(events.count),
       term_handles(plan, "cl_event", events.items, events.count),
       term_text(text_join(names, " ", plan->arena)));
  scheduler->was_watched = true;
}

static void append(Plan *plan, PlanStep *step, Term queue, Terms waits, Term event) {
  memmove(step->terms + 1, step->terms, step->term_count++ * sizeof(Term));
  step->terms[0] = queue;
  step->terms[step->term_count++] = NUMBER(waits.count);
  step->terms[step->term_count++] = term_handles(plan, "cl_event", waits.items, waits.count);
  step->terms[step->term_count++] = event.index ? term_address(event) : NOTHING;
  LIST_PUSH(plan->arena, plan->steps, step);
}

static Term new_event(Plan *plan) {
  Term event = plan_variable(plan, "cl_event");
  CALL(plan, clReleaseEvent, event);
  LIST_PUSH(plan->arena, plan->releases, plan->steps.items[--plan->steps.count]);
  return event;
}

static bool blocks(const PlanStep *step) {
  for (size_t i = 0; i < step->term_count; i++)
    if (step->terms[i].is_blocking)
      return true;
  return false;
}

// In OpenCL 1.2, a blocking write may return as soon as the driver had copied the bytes.
static bool must_end_first(const PlanStep *step) {
  return step->call != CALL_clEnqueueWriteBuffer && step->call != CALL_clEnqueueWriteBufferRect &&
         step->call != CALL_clEnqueueWriteImage && step->call != CALL_clEnqueueSVMMemcpy;
}

static bool is_in_chain(const PlanStep *step, size_t chain) {
  return step->chain == WHOLE_LAUNCH || step->chain == chain;
}

// The latest command of the chain, unless the step is not in it or has met that command already.
static Issued *predecessor(const Scheduler *scheduler, const PlanStep *step, size_t chain) {
  for (size_t i = 0; i < chain; i++)
    if (is_in_chain(step, i) && scheduler->latest[i] == scheduler->latest[chain])
      return NULL;
  return is_in_chain(step, chain) ? scheduler->latest[chain] : NULL;
}

static Terms wait_list(Scheduler *scheduler, const PlanStep *step, Issued *issued,
                       bool *is_of_own_queue) {
  Plan *plan = scheduler->plan;
  Terms waits = {0};
  for (size_t i = 0; i < scheduler->spare_events.count; i++)
    LIST_PUSH(plan->arena, waits, scheduler->spare_events.items[i]);
  for (size_t chain = 0; chain < scheduler->chain_count; chain++) {
    const Issued *earlier = predecessor(scheduler, step, chain);
    if (!earlier)
      continue;
    // The specification asks for a flush before another queue waits for an event.
    if (earlier->queue != issued->queue)
      flush(scheduler, earlier->queue);
    *is_of_own_queue &= earlier->queue == issued->queue;
    issued->is_held |= earlier->is_held;
    // An in-order queue needs no event for its own commands.
    if (earlier->queue != issued->queue || plan->ordering == ORDER_OUT_OF_ORDER ||
        !plan_detail(plan, "implicit"))
      LIST_PUSH(plan->arena, waits, earlier->event);
  }
  if (scheduler->command_count++ == scheduler->held_command) {
    scheduler->gate_event = CALL(plan, clCreateUserEvent, CONTEXT);
    LIST_PUSH(plan->arena, waits, scheduler->gate_event);
    issued->is_held = true;
    *is_of_own_queue = false;
  }
  for (size_t i = waits.count; scheduler->is_shuffled && i > 1; i--) {
    Term *other = &waits.items[random_below(&scheduler->random, i)], last = waits.items[i - 1];
    waits.items[i - 1] = *other;
    *other = last;
  }
  return waits;
}

// A marker or a barrier may do the waiting for the command. With no list of its own, that waits
// for all that is before it in its queue.
static Terms delegate(Scheduler *scheduler, Term queue, Terms waits, bool is_of_own_queue) {
  Plan *plan = scheduler->plan;
  bool by_marker = plan_detail(plan, "markers");
  if (!waits.count || (!by_marker && !plan_detail(plan, "barriers")))
    return waits;
  PlanStep *step = ARENA_NEW(plan->arena, PlanStep);
  step->call = by_marker ? CALL_clEnqueueMarkerWithWaitList : CALL_clEnqueueBarrierWithWaitList;
  Terms rest = {0};
  if (by_marker)
    LIST_PUSH(plan->arena, rest, new_event(plan));
  append(plan, step, queue, is_of_own_queue && plan_detail(plan, "no-list") ? (Terms){0} : waits,
         rest.count ? rest.items[0] : NOTHING);
  return rest;
}

static void issue(Scheduler *scheduler, PlanStep *step) {
  Plan *plan = scheduler->plan;
  bool is_blocking = blocks(step), is_of_own_queue = true;
  scheduler->is_busy = step->must_not_block = !is_blocking;
  if (plan->ordering == ORDER_BY_QUEUE) {
    append(plan, step, QUEUE, (Terms){0}, NOTHING);
    return;
  }
  Issued *issued = ARENA_NEW(plan->arena, Issued);
  issued->call = step->call;
  issued->name = script_call_name(step->call);
  issued->queue = scheduler->is_shuffled ? random_below(&scheduler->random, scheduler->queue_count)
                                         : (step->chain == WHOLE_LAUNCH) % scheduler->queue_count;
  Term queue = scheduler->queues[issued->queue];
  Terms waits = wait_list(scheduler, step, issued, &is_of_own_queue);
  waits = delegate(scheduler, queue, waits, is_of_own_queue);
  if (is_blocking)
    start_timer(scheduler);
  append(plan, step, queue, waits, issued->event = new_event(plan));
  scheduler->is_unflushed[issued->queue] = !is_blocking;
  issued->is_awaited = is_blocking;
  if (issued->is_held)
    LIST_PUSH(plan->arena, scheduler->held, issued);
  if (is_blocking && issued->is_held && must_end_first(step))
    CALL(plan, expect_opened, scheduler->gate, term_text(issued->name));
  if (is_blocking && issued->is_held)
    watch_gate(scheduler);
  for (size_t chain = 0; chain < scheduler->chain_count; chain++)
    if (is_in_chain(step, chain))
      scheduler->latest[chain] = issued;
}

// With "unwatched" the host waits at once, and that call must not return before the gate opens.
static void await_command(Scheduler *scheduler, Issued *command) {
  Plan *plan = scheduler->plan;
  flush_all(scheduler);
  start_timer(scheduler);
  Term notice = plan_detail(plan, "callback") ? CALL(plan, call_back, command->event,
                                                     command->is_held ? scheduler->gate : NOTHING)
                                              : NOTHING;
  if (!plan_detail(plan, "unwatched"))
    watch_gate(scheduler);
  bool finishes = plan_detail(plan, "finish");
  Term call = term_text(finishes ? "clFinish" : "clWaitForEvents");
  if (finishes) {
    CALL(plan, clFinish, scheduler->queues[command->queue]);
    plan_stress(plan);
  } else {
    CALL(plan, clWaitForEvents, NUMBER(1), term_address(command->event));
  }
  if (command->is_held && !scheduler->was_watched)
    CALL(plan, expect_opened, scheduler->gate, call);
  CALL(plan, expect_complete, command->event, call);
  // After a clFinish that returns too early, the command would write to memory that is freed.
  if (finishes)
    CALL(plan, clWaitForEvents, NUMBER(1), term_address(command->event));
  if (plan_detail(plan, "ask"))
    ask_event(plan, command->event, command->call, scheduler->queues[command->queue],
              plan_detail(plan, "profiling") && command->queue == scheduler->queue_count - 1);
  if (notice.index)
    LIST_PUSH(plan->arena, scheduler->notices, notice);
  command->is_awaited = true;
}

static void await(Scheduler *scheduler, const PlanStep *step) {
  Plan *plan = scheduler->plan;
  if (plan->ordering == ORDER_BY_QUEUE && scheduler->is_busy)
    CALL(plan, clFinish, QUEUE);
  scheduler->is_busy = false;
  for (size_t chain = 0; chain < scheduler->chain_count; chain++) {
    Issued *latest = predecessor(scheduler, step, chain);
    if (latest && !latest->is_awaited)
      await_command(scheduler, latest);
  }
}

// The next step: the first of some chain. The host waits only when it has nothing left to enqueue.
static size_t choose(Scheduler *scheduler, PlanSteps steps, size_t first, bool *is_seen) {
  size_t chosen = first, choices = 0;
  memset(is_seen, 0, scheduler->chain_count);
  for (size_t i = first; i < steps.count; i++) {
    const PlanStep *step = steps.items[i];
    if (step && step->chain == WHOLE_LAUNCH)
      break;
    if (!step || is_seen[step->chain])
      continue;
    is_seen[step->chain] = true;
    if (step->kind == STEP_OF_WAITING)
      continue;
    if (!scheduler->is_shuffled || step->kind == STEP_ON_HOST)
      return i;
    chosen = random_below(&scheduler->random, ++choices) ? chosen : i;
  }
  return chosen;
}

static void make_queues(Scheduler *scheduler) {
  Plan *plan = scheduler->plan;
  Term properties = plan->ordering == ORDER_OUT_OF_ORDER
                        ? NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
                        : NUMBER(0);
  if (plan_detail(plan, "profiling"))
    properties = term_either(plan, properties, NAMED(CL_QUEUE_PROFILING_ENABLE));
  if (plan->ordering == ORDER_TWO_QUEUES)
    scheduler->queue_count = 2;
  if (plan->ordering == ORDER_TWO_QUEUES || properties.number)
    scheduler->queues[scheduler->queue_count - 1] =
        CALL(plan, clCreateCommandQueue, CONTEXT, DEVICE, properties);
  for (size_t i = plan_detail(plan, "spare-events"); i && plan->ordering != ORDER_BY_QUEUE; i--) {
    Term event = CALL(plan, clCreateUserEvent, CONTEXT);
    CALL(plan, clSetUserEventStatus, event, NAMED(CL_COMPLETE));
    LIST_PUSH(plan->arena, scheduler->spare_events, event);
  }
}

// Nothing but an event may be released while a user event is still to be set.
static void wind_up(Scheduler *scheduler, bool has_commands) {
  Plan *plan = scheduler->plan;
  watch_gate(scheduler);
  // Only now, so that the delays of late callbacks do not add up to a hang.
  for (size_t i = 0; i < scheduler->notices.count; i++)
    CALL(plan, expect_called, scheduler->notices.items[i]);
  if (scheduler->gate.index) {
    CALL(plan, join_gate, scheduler->gate);
    mark_as_clean_up(plan);
  }
  for (size_t queue = 0; has_commands && queue < scheduler->queue_count; queue++) {
    CALL(plan, clFinish, scheduler->queues[queue]);
    mark_as_clean_up(plan);
  }
  for (size_t i = 0; i < plan->checks.count; i++)
    LIST_PUSH(plan->arena, plan->steps, plan->checks.items[i]);
  for (size_t i = plan->releases.count; i--;) {
    LIST_PUSH(plan->arena, plan->steps, plan->releases.items[i]);
    mark_as_clean_up(plan);
  }
}

void plan_schedule(Plan *plan) {
  PlanSteps steps = plan->steps;
  size_t commands = 0, chains = plan->delivery.input->argument_count + 1;
  for (size_t i = 0; i < steps.count; i++)
    commands += steps.items[i]->kind == STEP_OF_COMMAND;
  plan->steps = (PlanSteps){0};
  plan->chain = WHOLE_LAUNCH;
  Scheduler scheduler = {plan,
                         plan_random(plan, "order"),
                         plan_detail(plan, "order"),
                         {QUEUE, QUEUE},
                         .queue_count = 1,
                         .held_command = commands ? plan_detail(plan, "held") % commands : 0,
                         .latest = ARENA_ARRAY(plan->arena, Issued *, chains),
                         .chain_count = chains};
  make_queues(&scheduler);
  bool *is_seen = ARENA_ARRAY(plan->arena, bool, chains);
  for (size_t first = 0; first < steps.count;) {
    size_t next =
        plan->ordering == ORDER_BY_QUEUE ? first : choose(&scheduler, steps, first, is_seen);
    PlanStep *step = steps.items[next];
    steps.items[next] = NULL;
    if (step->kind == STEP_OF_COMMAND)
      issue(&scheduler, step);
    else if (step->kind == STEP_OF_WAITING)
      await(&scheduler, step);
    else
      LIST_PUSH(plan->arena, plan->steps, step);
    while (first < steps.count && !steps.items[first])
      first++;
  }
  const Route *route = plan->itinerary.legs[PART_LAUNCH].route;
  if (!route || !route->spoils_context)
    wind_up(&scheduler, commands);
}
