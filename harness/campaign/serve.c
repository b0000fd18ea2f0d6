// Turns what a driver did with a task into the task's tally.
#include "harness/campaign/serve.h"

#include "harness/campaign/fatal.h"
#include "harness/campaign/scheduler.h"
#include "oracles/support/base/process.h"
#include "oracles/support/base/size.h"

void serve_build(Server *server, Task *task) {
  TargetBuild *own = &task->batch->program->builds[server->target];
  const Compilation *compilation = &own->compilation;
  double before = process_clock();
  Observation built;
  do
    built = judge_build(server->runner, compilation, &task->arena);
  while (health_awaits_machine(&server->health, &built));
  if (built.is_fatal)
    built.summary =
        fatal_keep(server->campaign, compilation, NULL, NULL, built.summary, &task->arena);
  if (task_is_abandoned(task, &built)) {
    health_check(&server->health, task, NULL, false);
    return;
  }
  const char *id = NULL;
  bool has_failed = built.result == OBSERVED_FAILURE;
  if (has_failed) {
    id = confirmer_take_in(server->confirmer, task, (PreparedTest){.compilation = *compilation},
                           &built, &own->spending);
    // A crash that no fresh worker has is no reason to leave the kernels unchecked.
    if (!id && judge_build(server->runner, compilation, &task->arena).result == OBSERVED_PASS)
      built.result = OBSERVED_PASS;
  }
  own->spending.running += process_clock() - before;
  bool has_died = built.result == OBSERVED_FAILURE &&
                  (built.kind == FAILURE_BUILD_CRASH || built.kind == FAILURE_BUILD_HANG);
  health_check(&server->health, task, has_died ? &built : NULL,
               built.result == OBSERVED_PASS && !compilation->target->runs_kernels);
  if (!task->is_cut_short && !runner_error(server->runner, &task->arena))
    fuzzed_program_note_build(task->batch->program, server->target, &built, id, has_failed && !id);
}

static void note_failure(const Server *server, Task *task, PreparedTest test,
                         const Observation *failure, double seconds) {
  KernelInstance *instance = &task->batch->kernel->instances[server->target];
  instance->loss += observation_loss(failure);
  if (!prepared_itinerary(&test))
    instance->has_failed = true;
  LIST_PUSH(&task->arena, task->failures, {test, failure, seconds});
}

static void launch_cases(Server *server, const PreparedTest *test, size_t count, RunMode mode,
                         Arena *arena, Observation *seen) {
  Workload workload = compilation_workload(&test->compilation, test->kernel);
  do {
    judge_launch(server->runner, &workload, test->launches, count, mode, arena, seen);
    mode.ticket = 0;
    for (size_t i = 0; i < count; i++)
      if (seen[i].is_fatal)
        seen[i].summary = fatal_keep(server->campaign, &test->compilation, workload.signature,
                                     &test->launches[i], seen[i].summary, arena);
  } while (health_awaits_machine(&server->health, &seen[count - 1]));
}

static void count_routes(Tally *tally, const Itinerary *itinerary) {
  for (const Leg *leg = itinerary->legs; leg < itinerary->legs + PART_COUNT; leg++)
    if (leg->route && route_number(leg->route) < ROUTE_COUNT)
      tally->routes[route_number(leg->route)]++;
}

// `test` has only the detour, which began at the time `before`.
static void count_detour(Server *server, Task *task, PreparedTest test, size_t index,
                         const Observation *seen, double before) {
  const Itinerary *itinerary = test.launches->itinerary;
  bool is_required = detours_are_required(server->detours);
  if (seen->result == OBSERVED_PASS || seen->result == OBSERVED_FAILURE) {
    count_routes(&task->tally, itinerary);
  } else if (is_required) {
    task->results[index].result = OBSERVED_SKIP;
    task->tally.compared--;
    if (!task_is_abandoned(task, seen))
      tally_skip(&task->tally, arena_printf(&task->arena, "%s", seen->summary), 1, &task->arena);
  }
  if (seen->result == OBSERVED_FAILURE) {
    note_failure(server, task, test, seen, process_clock() - before);
    detours_await_verdict(server->detours);
  } else {
    detours_charge(server->detours, process_clock() - before);
  }
}

// False if there are no more to take.
static bool take_some_detours(Server *server, Task *task, PreparedTest test, size_t most,
                              Arena *arena) {
  const Campaign *campaign = server->campaign;
  Launch *detours = ARENA_ARRAY(arena, Launch, most);
  Itinerary *itineraries = ARENA_ARRAY(arena, Itinerary, most);
  Observation *seen = ARENA_ARRAY(arena, Observation, most);
  size_t *indices = ARENA_ARRAY(arena, size_t, most), count = 0;
  for (; count < most && detours_next(server->detours, &indices[count], &itineraries[count]);
       count++) {
    detours[count] = test.launches[indices[count]];
    detours[count].itinerary = &itineraries[count];
  }
  RunMode mode = {.is_brisk = true};
  const char *why_not = campaign->scheduler->why_skip(
      campaign, &task->batch->kernel->instances[server->target], &mode.loss_limit);
  if (!count || (!detours_are_required(server->detours) && !campaign->scheduler->is_repeatable &&
                 (why_not || campaign->stop)))
    return false;
  double before = process_clock();
  test.launches = detours;
  test.launch_count = 1;
  if (!why_not)
    launch_cases(server, &test, count, mode, arena, seen);
  for (size_t i = 0; i < count; i++, test.launches++) {
    seen[i] = why_not ? observation_skip(why_not) : seen[i];
    count_detour(server, task, test, indices[i], &seen[i], before);
  }
  return true;
}

// Routes that the user has named depend on no timing, so a far driver gets many in one round trip.
static void take_detours(Server *server, Task *task, const PreparedTest *test,
                         const Observation *seen) {
  enum { MOST_TOGETHER = 256 };
  size_t most = server->campaign->options->routes.count && runner_depth(server->runner)
                    ? size_min(task->count, MOST_TOGETHER)
                    : 1;
  Arena arena = {0};
  if (!detours_begin(server->detours, test, seen))
    return;
  for (size_t failures = task->failures.count; take_some_detours(server, task, *test, most, &arena);
       failures = task->failures.count) {
    if (task->failures.count == failures) {
      arena_reset(&arena);
    } else {
      LIST_PUSH(&task->arena, task->failed_detours, arena);
      arena = (Arena){0};
    }
  }
  arena_free(&arena);
}

double serve_cases(Server *server, Task *task) {
  const Campaign *campaign = server->campaign;
  const TargetBuild *build = &task->batch->program->builds[server->target];
  KernelInstance *instance = &task->batch->kernel->instances[server->target];
  unsigned loss_limit = 0;
  const char *why_not = build->obstacle ? build->obstacle : detours_obstacle(server->detours);
  if (!why_not)
    why_not = campaign->scheduler->why_skip(campaign, instance, &loss_limit);
  if (why_not) {
    tally_skip(&task->tally, why_not, task->count, &task->arena);
    return 0;
  }
  PreparedTest test = {build->compilation,
                       instance->kernel,
                       {.benign_races = campaign->options->benign_races},
                       task->launches,
                       0};
  Observation *all = arena_reserve(&task->arena, task->count * sizeof *all);
  RunMode mode = {.loss_limit = loss_limit,
                  .ticket = loss_limit == task->loss_limit ? task->ticket : 0};
  double before = process_clock();
  launch_cases(server, &test, task->count, mode, &task->arena, all);
  double seconds = process_clock() - before;
  instance->spending.running += seconds;
  const Observation *death = NULL;
  bool has_passed = false, has_failed_to_build = false;
  for (Observation *seen = all; seen < all + task->count; seen++) {
    TaskResult *result = &task->results[test.launch_count++];
    if (task_is_abandoned(task, seen))
      continue;
    // The program built before. That it does not now is one failure, which kept these cases from
    // running.
    if (seen->result == OBSERVED_FAILURE && failure_is_about_build(seen->kind)) {
      if (!has_failed_to_build)
        note_failure(server, task, test, arena_copy(&task->arena, seen, sizeof *seen), 0);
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
      note_failure(server, task, test, seen, 0);
  }
  health_check(&server->health, task, has_passed ? NULL : death, has_passed);
  if (server->detours && has_passed)
    take_detours(server, task, &test, all);
  return seconds;
}

// A kernel that has crashed or hung is left out: each batch might cost as much again.
void serve_ahead(Server *server, Task *task) {
  const Campaign *campaign = server->campaign;
  const TargetBuild *build = &task->batch->program->builds[server->target];
  if (task->is_sent_ahead || !task->count)
    return;
  const KernelInstance *instance = &task->batch->kernel->instances[server->target];
  Workload workload = compilation_workload(&build->compilation, instance->kernel);
  task->is_sent_ahead = true;
  if (!build->obstacle && !detours_obstacle(server->detours) && !instance->loss &&
      !campaign->scheduler->why_skip(campaign, instance, &task->loss_limit))
    task->ticket = runner_send_ahead(server->runner, &workload, task->launches, task->count,
                                     (RunMode){.loss_limit = task->loss_limit});
}
