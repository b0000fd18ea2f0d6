// Builds a program when it first meets it, and launches its cases. It also confirms their failures
// itself, so that no other target waits for that.
#include "harness/campaign/executor.h"

#include "harness/campaign/detours.h"
#include "harness/campaign/fatal.h"
#include "oracles/support/base/process.h"
#include "oracles/support/base/size.h"

#include <math.h>
#include <unistd.h>

enum {
  MOST_UNCONFIRMED = 16, // In a row. Then ever fewer of a kernel's failures get fresh workers.
  DEATHS_TO_REST = 8,
  QUEUED_BYTES = 96 << 20, // For one target, in all jobs.
};
static const double FIRST_REST = 5, LONGEST_REST = 600;

struct Executor {
  Campaign *campaign;
  size_t target;
  Runner *runner;
  RunnerPool switched; // For the driver's switches.
  pthread_cond_t has_work, *has_room;
  Task *first, *last;
  size_t tasks, bytes; // Of the queue, with the task that is running.
  bool is_closed, is_cut_off;
  double step_seconds;
  bool has_one_first;  // A task that went ahead of the queue has yet to finish.
  double first_credit; // Seconds that such tasks may still take.
  TargetTimes times;
  unsigned deaths; // Programs in a row on which it only crashed or hung.
  size_t last_death;
  double rest, rest_until;
  Detours *detours;       // Or NULL.
  RouteBlame route_blame; // For the latest failure.
};

Executor *executor_create(Campaign *campaign, size_t target, Runner *runner,
                          pthread_cond_t *has_room, Arena *arena) {
  Executor *executor = ARENA_NEW(arena, Executor);
  *executor =
      (Executor){campaign,
                 target,
                 runner,
                 {.cancel = &campaign->cancel_intake},
                 PTHREAD_COND_INITIALIZER,
                 has_room,
                 .step_seconds = 2e-9 * campaign->targets[target].driver->slowness,
                 .detours = detours_create(campaign->options, &campaign->targets[target], arena)};
  return executor;
}

void executor_push(Executor *executor, Task *task) {
  if (task->goes_first && executor->first) {
    task->next = executor->first;
    executor->first = task;
  } else {
    *(executor->first ? &executor->last->next : &executor->first) = task;
    executor->last = task;
  }
  executor->has_one_first |= task->goes_first;
  executor->tasks++;
  executor->bytes += task->batch->bytes;
  pthread_cond_signal(&executor->has_work);
}

void executor_close(Executor *executor) {
  executor->is_closed = true;
  pthread_cond_signal(&executor->has_work);
}

Backlog executor_backlog(const Executor *executor) {
  // Tasks that are on their way to a far driver are no sign that it is behind.
  size_t depth = runner_depth(executor->runner), tasks = executor->tasks;
  return (Backlog){tasks > depth ? tasks - depth : tasks > 0,
                   executor->bytes >= QUEUED_BYTES / executor->campaign->options->jobs,
                   executor->is_cut_off || process_clock() < executor->rest_until,
                   true,
                   !executor->has_one_first && executor->first_credit >= 0,
                   executor->step_seconds};
}

// A NULL reason takes the target back.
static void set_aside(Executor *executor, const char *reason) {
  Campaign *campaign = executor->campaign;
  store_set_target_error(campaign->options->store, runner_target(executor->runner), reason);
  pthread_mutex_lock(&campaign->lock);
  executor->rest = reason ? fmin(fmax(2 * executor->rest, FIRST_REST), LONGEST_REST) : 0;
  executor->rest_until = campaign->scheduler->is_repeatable ? 0 : process_clock() + executor->rest;
  campaign_target_progress(campaign, executor->target)->is_set_aside = reason;
  pthread_mutex_unlock(&campaign->lock);
}

// Whether to make a call again. Under --time an executor waits for its machine for as long as it
// takes, and the search goes on without it.
static bool awaits_machine(Executor *executor, const Observation *seen) {
  enum { PAUSE_MICROSECONDS = 100000 };
  Campaign *campaign = executor->campaign;
  bool waits = seen->is_cut_off && !campaign->scheduler->is_repeatable;
  if (waits != executor->is_cut_off && seen->result != OBSERVED_NOTHING) {
    store_set_target_error(campaign->options->store, runner_target(executor->runner),
                           waits ? seen->summary : NULL);
    pthread_mutex_lock(&campaign->lock);
    executor->is_cut_off = campaign_target_progress(campaign, executor->target)->is_set_aside =
        waits;
    pthread_mutex_unlock(&campaign->lock);
  }
  if (waits)
    usleep(PAUSE_MICROSECONDS);
  return waits;
}

// `death` is the crash or hang of a task in which nothing passed, or NULL.
static void check_health(Executor *executor, Task *task, const Observation *death,
                         bool has_passed) {
  const char *start_error = runner_error(executor->runner, &task->arena);
  size_t program = task->batch->program->index;
  if (has_passed)
    executor->deaths = 0;
  else if (death && (!executor->deaths || executor->last_death != program || executor->rest > 0))
    executor->deaths++;
  executor->last_death = program;
  if (start_error)
    set_aside(executor, start_error);
  else if (death && executor->deaths >= DEATHS_TO_REST &&
           !executor->campaign->scheduler->is_repeatable)
    set_aside(executor,
              arena_printf(&task->arena,
                           "set aside for a while, as it fails on one program after another: %s",
                           death->summary));
  else if (has_passed && executor->rest > 0)
    set_aside(executor, NULL);
}

static bool is_abandoned(Executor *executor, Task *task, const Observation *seen) {
  if (seen->is_host_trouble)
    campaign_fail(executor->campaign, seen->summary);
  else if (seen->is_transient && !task->is_cut_short)
    campaign_postpone(executor->campaign, task->batch->program->record.file,
                      arena_printf(&task->arena, "%s: %s",
                                   runner_target(executor->runner)->about.id, seen->summary));
  bool abandoned = seen->result == OBSERVED_NOTHING || seen->is_host_trouble || seen->is_transient;
  task->is_cut_short |= abandoned;
  return abandoned;
}

// A failure whose machine is out of reach can be neither confirmed nor dismissed, and the search
// may never meet it again. So it is kept.
static void keep_unsettled(Executor *executor, Task *task, const PreparedTest *test,
                           const Observation *failure, Arena *arena) {
  const Launch *last = test->kernel ? &test->launches[test->launch_count - 1] : NULL;
  const char *what =
      arena_printf(arena, "a failure (%s) could not be confirmed, as the machine went out of reach",
                   failure_kind_name(failure->kind));
  fatal_keep(executor->campaign, &test->compilation, last ? prepared_signature(test) : NULL, last,
             what, arena);
  is_abandoned(executor, task,
               &(Observation){OBSERVED_SKIP, .summary = what, .is_transient = true});
  task->is_cut_off = true;
}

// The finding's id, or NULL.
static const char *take_in(Executor *executor, Task *task, PreparedTest test,
                           const Observation *failure) {
  Campaign *campaign = executor->campaign;
  Suspect suspect = {test, failure, .is_throwaway = campaign->options->provider.cases_each};
  Arena arena = {0};
  const char *id = NULL;
  Error error;
  Observation disturbance = {0};
  Intake intake = campaign->intake;
  intake.disturbance = &disturbance;
  intake.route_blame = &executor->route_blame;
  double before = process_clock();
  if (!intake_failure(&intake, &executor->switched, suspect, &arena, &id, &error))
    campaign_fail(campaign, error.message);
  if (!id && (campaign->cancel_intake || disturbance.is_cut_off) &&
      target_is_cut_off(test.compilation.target))
    keep_unsettled(executor, task, &test, failure, &arena);
  executor->times.confirming += process_clock() - before;
  task->is_cut_short |= !id && campaign->cancel_intake;
  if (disturbance.is_transient)
    is_abandoned(executor, task, &disturbance);
  id = id ? arena_printf(&task->arena, "%s", id) : NULL;
  arena_free(&arena);
  return id;
}

static void build(Executor *executor, Task *task, const Compilation *compilation) {
  Observation built;
  do
    built = judge_build(executor->runner, compilation, &task->arena);
  while (awaits_machine(executor, &built));
  if (built.is_fatal)
    built.summary =
        fatal_keep(executor->campaign, compilation, NULL, NULL, built.summary, &task->arena);
  if (is_abandoned(executor, task, &built)) {
    check_health(executor, task, NULL, false);
    return;
  }
  const char *id = NULL;
  bool has_failed = built.result == OBSERVED_FAILURE;
  if (has_failed) {
    id = take_in(executor, task, (PreparedTest){.compilation = *compilation}, &built);
    // A crash that no fresh worker has is no reason to leave the kernels unchecked.
    if (!id && judge_build(executor->runner, compilation, &task->arena).result == OBSERVED_PASS)
      built.result = OBSERVED_PASS;
  }
  bool has_died = built.result == OBSERVED_FAILURE &&
                  (built.kind == FAILURE_BUILD_CRASH || built.kind == FAILURE_BUILD_HANG);
  check_health(executor, task, has_died ? &built : NULL,
               built.result == OBSERVED_PASS && !compilation->target->runs_kernels);
  if (!task->is_cut_short && !runner_error(executor->runner, &task->arena))
    fuzzed_program_note_build(task->batch->program, executor->target, &built, id,
                              has_failed && !id);
}

static void count_failure(Executor *executor, Task *task, PreparedTest test,
                          const Observation *failure) {
  KernelInstance *instance = &task->batch->kernel->instances[executor->target];
  bool is_due =
      instance->unconfirmed < MOST_UNCONFIRMED || __builtin_popcountll(instance->unconfirmed) == 1;
  const char *id = is_due && !task->is_cut_off ? take_in(executor, task, test, failure) : NULL;
  if (task->is_cut_off)
    return;
  if (id)
    LIST_PUSH(&task->arena, task->hits, id);
  instance->unconfirmed = id ? 0 : instance->unconfirmed + 1;
  instance->loss += observation_loss(failure);
  task->tally.unconfirmed += !id;
  task->tally.loss += observation_loss(failure);
}

static void launch_cases(Executor *executor, const PreparedTest *test, size_t count, RunMode mode,
                         Arena *arena, Observation *seen) {
  Workload workload = compilation_workload(&test->compilation, test->kernel);
  do {
    judge_launch(executor->runner, &workload, test->launches, count, mode, arena, seen);
    mode.ticket = 0;
    for (size_t i = 0; i < count; i++)
      if (seen[i].is_fatal)
        seen[i].summary = fatal_keep(executor->campaign, &test->compilation, workload.signature,
                                     &test->launches[i], seen[i].summary, arena);
  } while (awaits_machine(executor, &seen[count - 1]));
}

// Also learns the target's speed. A short task cannot show that it is slow, as most of that time
// may be the compile for its local size.
static Observation *launch(Executor *executor, Task *task, const PreparedTest *test,
                           unsigned loss_limit) {
  Observation *observations = arena_reserve(&task->arena, task->count * sizeof *observations);
  double before = process_clock(), steps = 0;
  RunMode mode = {.loss_limit = loss_limit,
                  .ticket = loss_limit == task->loss_limit ? task->ticket : 0};
  launch_cases(executor, test, task->count, mode, &task->arena, observations);
  double seconds = process_clock() - before;
  task->batch->kernel->instances[executor->target].seconds += seconds;
  for (size_t i = 0; i < task->count; i++)
    steps += executor_steps(task->launches[i].expectation);
  pthread_mutex_lock(&executor->campaign->lock);
  if (seconds > SECONDS_A_TASK || seconds < executor->step_seconds * steps)
    executor->step_seconds = sqrt(executor->step_seconds * (seconds + 1e-6) / steps);
  pthread_mutex_unlock(&executor->campaign->lock);
  return observations;
}

static void count_routes(Tally *tally, const Itinerary *itinerary) {
  for (const Leg *leg = itinerary->legs; leg < itinerary->legs + PART_COUNT; leg++)
    if (leg->route && route_number(leg->route) < ROUTE_COUNT)
      tally->routes[route_number(leg->route)]++;
}

// `test` has only the detour, which began at the time `before`.
static void count_detour(Executor *executor, Task *task, PreparedTest test, size_t index,
                         Observation seen, double before) {
  const Itinerary *itinerary = test.launches->itinerary;

  bool is_required = detours_are_required(executor->detours);
  if (seen.result == OBSERVED_PASS || seen.result == OBSERVED_FAILURE) {
    count_routes(&task->tally, itinerary);
  } else if (is_required) {
    task->results[index].result = OBSERVED_SKIP;
    task->tally.compared--;
    if (!is_abandoned(executor, task, &seen))
      tally_skip(&task->tally, arena_printf(&task->arena, "%s", seen.summary), 1, &task->arena);
  }
  if (seen.result == OBSERVED_FAILURE) {
    const RouteBlame *blame = &executor->route_blame;
    executor->route_blame = (RouteBlame){0};
    count_failure(executor, task, test, &seen);
    // The time that went into a new finding was well spent.
    detours_charge_failure(executor->detours, &blame->needed,
                           blame->is_new ? 0 : process_clock() - before);
  } else {
    detours_charge(executor->detours, process_clock() - before);
  }
}

// False if there are no more to take.
static bool take_some_detours(Executor *executor, Task *task, PreparedTest test, size_t most,
                              Arena *arena) {
  const Campaign *campaign = executor->campaign;
  Launch *detours = ARENA_ARRAY(arena, Launch, most);
  Itinerary *itineraries = ARENA_ARRAY(arena, Itinerary, most);
  Observation *seen = ARENA_ARRAY(arena, Observation, most);
  size_t *indices = ARENA_ARRAY(arena, size_t, most), count = 0;
  for (; count < most && detours_next(executor->detours, &indices[count], &itineraries[count]);
       count++) {
    detours[count] = test.launches[indices[count]];
    detours[count].itinerary = &itineraries[count];
  }
  RunMode mode = {.is_brisk = true};
  const char *why_not = campaign->scheduler->why_skip(
      campaign, &task->batch->kernel->instances[executor->target], &mode.loss_limit);
  if (!count || (!detours_are_required(executor->detours) && !campaign->scheduler->is_repeatable &&
                 (why_not || campaign->stop)))
    return false;
  double before = process_clock();
  test.launches = detours;
  test.launch_count = 1;
  if (!why_not)
    launch_cases(executor, &test, count, mode, arena, seen);
  for (size_t i = 0; i < count; i++, test.launches++)
    count_detour(executor, task, test, indices[i], why_not ? observation_skip(why_not) : seen[i],
                 before);
  return true;
}

// Routes that the user has named depend on no timing, so a far driver gets many in one round trip.
static void take_detours(Executor *executor, Task *task, const PreparedTest *test,
                         const Observation *seen) {
  enum { MOST_TOGETHER = 256 };
  size_t most = executor->campaign->options->routes.count && runner_depth(executor->runner)
                    ? size_min(task->count, MOST_TOGETHER)
                    : 1;
  Arena arena = {0};
  detours_begin(executor->detours, test, seen);
  while (take_some_detours(executor, task, *test, most, &arena))
    arena_reset(&arena);
  arena_free(&arena);
}

static void run(Executor *executor, Task *task, const TargetBuild *build) {
  const Campaign *campaign = executor->campaign;
  const KernelInstance *instance = &task->batch->kernel->instances[executor->target];
  unsigned loss_limit = 0;
  const char *why_not = build->obstacle ? build->obstacle : detours_obstacle(executor->detours);
  if (!why_not)
    why_not = campaign->scheduler->why_skip(campaign, instance, &loss_limit);
  if (why_not) {
    tally_skip(&task->tally, why_not, task->count, &task->arena);
    return;
  }
  PreparedTest test = {build->compilation,
                       instance->kernel,
                       {.benign_races = campaign->options->benign_races},
                       task->launches,
                       0};
  Observation *all = launch(executor, task, &test, loss_limit);
  const Observation *death = NULL;
  bool has_passed = false, has_failed_to_build = false;
  for (Observation *seen = all; seen < all + task->count; seen++) {
    TaskResult *result = &task->results[test.launch_count++];
    if (is_abandoned(executor, task, seen))
      continue;
    // The program built before. That it does not now is one failure, which kept these cases from
    // running.
    if (seen->result == OBSERVED_FAILURE && failure_is_about_build(seen->kind)) {
      if (!has_failed_to_build)
        count_failure(executor, task, test, seen);
      has_failed_to_build = true;
      seen->result = OBSERVED_SKIP;
    }
    *result = (TaskResult){result->number, seen->result, seen->hash};
    has_passed |= seen->result == OBSERVED_PASS;
    death = observation_loss(seen) ? seen : death;
    task->tally.compared += seen->result != OBSERVED_SKIP;
    if (seen->result == OBSERVED_SKIP)
      tally_skip(&task->tally, seen->summary, 1, &task->arena);
    else if (seen->result == OBSERVED_FAILURE)
      count_failure(executor, task, test, seen);
  }
  check_health(executor, task, has_passed ? NULL : death, has_passed);
  if (executor->detours && has_passed)
    take_detours(executor, task, &test, all);
}

// A kernel that has crashed or hung is left out: each batch might cost as much again.
static void send_task_ahead(Executor *executor, Task *task) {
  const Campaign *campaign = executor->campaign;
  const TargetBuild *build = &task->batch->program->builds[executor->target];
  if (task->is_sent_ahead || !task->count)
    return;
  const KernelInstance *instance = &task->batch->kernel->instances[executor->target];
  Workload workload = compilation_workload(&build->compilation, instance->kernel);
  task->is_sent_ahead = true;
  if (!build->obstacle && !detours_obstacle(executor->detours) && !instance->loss &&
      !campaign->scheduler->why_skip(campaign, instance, &task->loss_limit))
    task->ticket = runner_send_ahead(executor->runner, &workload, task->launches, task->count,
                                     (RunMode){.loss_limit = task->loss_limit});
}

// Sends `task` and those that are queued behind it, as far as their programs are built.
static void send_ahead(Executor *executor, Task *task) {
  Campaign *campaign = executor->campaign;
  unsigned depth = runner_depth(executor->runner);
  for (unsigned i = 0; depth && i <= depth && task &&
                       (!task->count || task->batch->program->builds[executor->target].is_tried);
       i++) {
    send_task_ahead(executor, task);
    pthread_mutex_lock(&campaign->lock);
    task = i ? task->next : executor->first;
    pthread_mutex_unlock(&campaign->lock);
  }
}

// A clock that stands still while failures are confirmed.
static double clock_of_work(const Executor *executor) {
  return process_clock() - executor->times.confirming;
}

static void serve(Executor *executor, Task *task) {
  const Campaign *campaign = executor->campaign;
  const TargetBuild *own = &task->batch->program->builds[executor->target];
  // When time is up, an executor that keeps pace finishes what it has, and a backlog is dropped.
  task->is_cut_short = campaign->cancel_runs || process_clock() < executor->rest_until;
  double start = clock_of_work(executor);
  if (!task->is_cut_short && !own->is_tried)
    build(executor, task, &own->compilation);
  double before = process_clock(), built = clock_of_work(executor);
  if (task->count && !task->is_cut_short) {
    send_ahead(executor, task);
    run(executor, task, own);
  }
  task->seconds = process_clock() - before;
  executor->times.building += built - start;
  executor->times.running += clock_of_work(executor) - built;
}

static void finish(Executor *executor, Task *task) {
  Batch *batch = task->batch;
  executor->tasks--;
  executor->bytes -= batch->bytes;
  executor->has_one_first &= !task->goes_first;
  executor->first_credit = task->goes_first
                               ? executor->first_credit - task->seconds
                               : fmin(executor->first_credit + task->seconds, SECONDS_A_TASK);
  if (!batch->kernel)
    batch->program->builds[executor->target].is_posted = false;
  else if (task->hits.count || task->tally.unconfirmed)
    batch->kernel->wasted += task->seconds;
  campaign_target_progress(executor->campaign, executor->target)->compared += task->tally.compared;
  executor->campaign->scheduler->finish_task(task);
  batch_release(batch);
  pthread_cond_signal(executor->has_room);
}

static void add_times(const Executor *executor) {
  const CampaignOptions *options = executor->campaign->options;
  if (!options->times)
    return;
  TargetTimes *sum = &options->times[executor->target];
  sum->building += executor->times.building / options->jobs;
  sum->running += executor->times.running / options->jobs;
  sum->confirming += executor->times.confirming / options->jobs;
  sum->waiting += executor->times.waiting / options->jobs;
}

void *executor_work(void *context) {
  Executor *executor = context;
  pthread_mutex_t *lock = &executor->campaign->lock;
  pthread_mutex_lock(lock);
  while (executor->first || !executor->is_closed) {
    Task *task = executor->first;
    if (!task) {
      double before = process_clock();
      pthread_cond_wait(&executor->has_work, lock);
      executor->times.waiting += process_clock() - before;
      continue;
    }
    executor->first = task->next;
    pthread_mutex_unlock(lock);
    serve(executor, task);
    pthread_mutex_lock(lock);
    finish(executor, task);
  }
  add_times(executor);
  pthread_mutex_unlock(lock);
  runner_free(executor->runner);
  runner_pool_free(&executor->switched);
  return NULL;
}
