// Hands each call to the target's kind, one call at a time.
#include "harness/execute/kind.h"
#include "oracles/compiler/clang/to_module.h"

#include <xxhash.h>

Runner *runner_create(const Target *target, const RunnerOptions *options) {
  Arena arena = {0};
  Runner *runner = arena_alloc(&arena, target->kind->runner_size);
  *runner =
      (Runner){target, options ? *options : (RunnerOptions){0}, .mutex = PTHREAD_MUTEX_INITIALIZER};
  if (runner->options.variable)
    runner->options.variable = arena_printf(&arena, "%s", runner->options.variable);
  if (runner->options.patience <= 0)
    runner->options.patience = 1;
  runner->arena = arena;
  return runner;
}

static void forget_translation(struct KeptTranslation *kept) {
  program_free(kept->translated.program);
  arena_free(&kept->arena);
  *kept = (struct KeptTranslation){0};
}

void runner_free(Runner *runner) {
  if (!runner)
    return;
  if (runner->target->kind->release)
    runner->target->kind->release(runner);
  for (size_t i = 0; i < COUNT_OF(runner->translations); i++)
    forget_translation(&runner->translations[i]);
  Arena arena = runner->arena;
  arena_free(&arena);
}

const Target *runner_target(const Runner *runner) {
  return runner->target;
}

void runner_restart(Runner *runner) {
  pthread_mutex_lock(&runner->mutex);
  if (runner->target->kind->restart)
    runner->target->kind->restart(runner);
  pthread_mutex_unlock(&runner->mutex);
}

const char *runner_error(Runner *runner, Arena *arena) {
  pthread_mutex_lock(&runner->mutex);
  const char *error = runner->start_error ? arena_printf(arena, "%s", runner->start_error) : NULL;
  pthread_mutex_unlock(&runner->mutex);
  return error;
}

Observation runner_build(Runner *runner, const Workload *workload, Arena *arena) {
  pthread_mutex_lock(&runner->mutex);
  Observation built = runner->target->kind->build(runner, workload, arena);
  pthread_mutex_unlock(&runner->mutex);
  return built;
}

Observation runner_probe(Runner *runner, const char *text, const char *options, Arena *arena) {
  Source source = source_of("probe.cl", text);
  uint64_t key = XXH3_64bits_withSeed(text, source.size, XXH3_64bits(options, strlen(options)));
  Observation built = observation_of(OBSERVED_NOTHING, FAILURE_BUILD_REJECTS_VALID, "");
  pthread_mutex_lock(&runner->mutex);
  for (size_t i = 0; i < runner->probes.count; i++)
    if (runner->probes.items[i].key == key)
      built.result = runner->probes.items[i].result;
  if (built.result == OBSERVED_NOTHING) {
    built = runner->target->kind->build(runner, &(Workload){&source, .options = options}, arena);
    if (built.result == OBSERVED_PASS || built.result == OBSERVED_FAILURE)
      LIST_PUSH(&runner->arena, runner->probes, {key, built.result});
  }
  pthread_mutex_unlock(&runner->mutex);
  return built;
}

void runner_launch(Runner *runner, const Workload *workload, const Launch *launches, size_t count,
                   RunMode mode, Arena *arena, Observation *observations) {
  pthread_mutex_lock(&runner->mutex);
  if (runner->target->kind->launch)
    runner->target->kind->launch(runner, workload, launches, count, mode, arena, observations);
  else
    for (size_t i = 0; i < count; i++)
      observations[i] = observation_skip("the target only compiles");
  pthread_mutex_unlock(&runner->mutex);
}

KernelLimits runner_limits(Runner *runner, const Workload *workload, const NDRange *range) {
  const TargetKind *kind = runner->target->kind;
  pthread_mutex_lock(&runner->mutex);
  KernelLimits limits = kind->limits ? kind->limits(runner, workload, range) : (KernelLimits){0};
  pthread_mutex_unlock(&runner->mutex);
  return limits;
}

unsigned runner_depth(const Runner *runner) {
  return runner->depth;
}

uint64_t runner_send_ahead(Runner *runner, const Workload *workload, const Launch *launches,
                           size_t count, RunMode mode) {
  const TargetKind *kind = runner->target->kind;
  pthread_mutex_lock(&runner->mutex);
  uint64_t ticket =
      kind->send_ahead ? kind->send_ahead(runner, workload, launches, count, mode) : 0;
  pthread_mutex_unlock(&runner->mutex);
  return ticket;
}

const Translated *runner_translate(Runner *runner, const Workload *workload, bool optimises) {
  const Source *source = workload->source;
  const char *options = workload->options;
  const Profile *profile = &runner->target->profile;
  struct KeptTranslation *kept = &runner->translations[optimises];
  Translated *made = &kept->translated;
  uint64_t key =
      XXH3_64bits_withSeed(source->text, source->size, XXH3_64bits(options, strlen(options))) | 1;
  if (kept->key == key)
    return made;
  forget_translation(kept);
  kept->key = key;
  Error why;
  if (to_module(source, profile, options, optimises, &kept->arena, &made->module, &why))
    made->program = program_compile(&made->module, profile, options, &why);
  made->obstacle = !made->program             ? arena_printf(&kept->arena, "%s", why.message)
                   : made->program->rejection ? made->program->rejection
                                              : NULL;
  return made;
}

Runner *runner_pool_get(RunnerPool *pool, const Target *target, const char *variable) {
  pthread_mutex_lock(&pool->mutex);
  Runner *runner = NULL;
  for (size_t i = 0; i < pool->runners.count; i++) {
    const char *own = pool->runners.items[i]->options.variable;
    if (pool->runners.items[i]->target == target &&
        !strcmp(own ? own : "", variable ? variable : ""))
      runner = pool->runners.items[i];
  }
  if (!runner)
    LIST_PUSH(&pool->arena, pool->runners,
              runner = runner_create(
                  target, &(RunnerOptions){variable, pool->patience, .cancel = pool->cancel}));
  pthread_mutex_unlock(&pool->mutex);
  return runner;
}

void runner_pool_free(RunnerPool *pool) {
  for (size_t i = 0; i < pool->runners.count; i++)
    runner_free(pool->runners.items[i]);
  arena_free(&pool->arena);
  *pool = (RunnerPool){pool->cancel, .patience = pool->patience};
}
