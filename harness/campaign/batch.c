// Makes and settles batches.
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
