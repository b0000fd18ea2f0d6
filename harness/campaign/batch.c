// Makes batches, and settles them as their tasks end.
#include "harness/campaign/scheduler.h"

Batch *batch_create(FuzzedProgram *program, FuzzedKernel *kernel) {
  Arena arena = {0};
  Batch *batch = ARENA_NEW(&arena, Batch);
  Task *tasks = ARENA_ARRAY(&arena, Task, program->campaign->target_count);
  *batch = (Batch){.arena = arena, .program = program, .kernel = kernel, .tasks = tasks};
  return batch;
}

void batch_release(Batch *batch) {
  const Campaign *campaign = batch->program->campaign;
  if (--batch->pending)
    return;
  batch->program->in_flight--;
  if (batch->kernel) {
    batch->kernel->in_flight--;
    campaign->scheduler->settle(batch);
  }
  for (size_t t = 0; t < campaign->target_count; t++)
    arena_free(&batch->tasks[t].arena);
  Arena arena = batch->arena;
  arena_free(&arena);
}

static size_t target_of(const Task *task) {
  return (size_t)(task - task->batch->tasks);
}

bool task_is_abandoned(Task *task, const Observation *seen) {
  const FuzzedProgram *program = task->batch->program;
  Campaign *campaign = program->campaign;
  if (seen->is_host_trouble)
    campaign_fail(campaign, seen->summary);
  else if (seen->is_transient && !task->is_cut_short)
    campaign_postpone(campaign, program->record.file,
                      arena_printf(&task->arena, "%s: %s",
                                   campaign->targets[target_of(task)].about.id, seen->summary));
  bool abandoned = seen->result == OBSERVED_NOTHING || seen->is_host_trouble || seen->is_transient;
  task->is_cut_short |= abandoned;
  return abandoned;
}

void task_finish(Task *task) {
  Batch *batch = task->batch;
  Campaign *campaign = batch->program->campaign;
  for (size_t i = 0; i < task->failed_detours.count; i++)
    arena_free(&task->failed_detours.items[i]);
  if (!batch->kernel)
    batch->program->builds[target_of(task)].is_posted = false;
  else if (task->hits.count || task->tally.unconfirmed)
    batch->kernel->wasted += task->seconds;
  campaign_target_progress(campaign, target_of(task))->compared += task->tally.compared;
  campaign->scheduler->finish_task(task);
  batch_release(batch);
}
