// Sets a driver aside, for twice as long each time, and takes it back once a case passes.
#include "harness/campaign/health.h"

#include "harness/campaign/scheduler.h"
#include "oracles/support/base/process.h"

#include <math.h>
#include <unistd.h>

enum { DEATHS_TO_REST = 8 };
static const double FIRST_REST = 5, LONGEST_REST = 600;

bool health_is_resting(const Health *health) {
  return process_clock() < health->rest_until;
}

// A NULL reason takes the target back.
static void set_aside(Health *health, const char *reason) {
  Campaign *campaign = health->campaign;
  store_set_target_error(campaign->options->store, runner_target(health->runner), reason);
  pthread_mutex_lock(&campaign->lock);
  health->rest = reason ? fmin(fmax(2 * health->rest, FIRST_REST), LONGEST_REST) : 0;
  health->rest_until = campaign->scheduler->is_repeatable ? 0 : process_clock() + health->rest;
  campaign_target_progress(campaign, health->target)->is_set_aside = reason;
  pthread_mutex_unlock(&campaign->lock);
}

bool health_awaits_machine(Health *health, const Observation *seen) {
  enum { PAUSE_MICROSECONDS = 100000 };
  Campaign *campaign = health->campaign;
  bool waits = seen->is_cut_off && !campaign->scheduler->is_repeatable;
  if (waits != health->is_cut_off && seen->result != OBSERVED_NOTHING) {
    store_set_target_error(campaign->options->store, runner_target(health->runner),
                           waits ? seen->summary : NULL);
    pthread_mutex_lock(&campaign->lock);
    health->is_cut_off = campaign_target_progress(campaign, health->target)->is_set_aside = waits;
    pthread_mutex_unlock(&campaign->lock);
  }
  if (waits)
    usleep(PAUSE_MICROSECONDS);
  return waits;
}

void health_check(Health *health, Task *task, const Observation *death, bool has_passed) {
  const char *start_error = runner_error(health->runner, &task->arena);
  size_t program = task->batch->program->index;
  if (has_passed)
    health->deaths = 0;
  else if (death && (!health->deaths || health->last_death != program || health->rest > 0))
    health->deaths++;
  health->last_death = program;
  if (start_error)
    set_aside(health, start_error);
  else if (death && health->deaths >= DEATHS_TO_REST && !health->campaign->scheduler->is_repeatable)
    set_aside(health,
              arena_printf(&task->arena,
                           "set aside for a while, as it fails on one program after another: %s",
                           death->summary));
  else if (has_passed && health->rest > 0)
    set_aside(health, NULL);
}
