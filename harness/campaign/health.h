// Whether an executor's driver is fit for work. One that does not start, or dies on one program
// after another, is set aside for a while.
#pragma once

#include "harness/campaign/batch.h"

// Set the first three fields.
typedef struct {
  Campaign *campaign;
  size_t target;
  Runner *runner;
  bool is_cut_off;
  unsigned deaths; // Programs in a row on which it only crashed or hung.
  size_t last_death;
  double rest, rest_until;
} Health;

// On another thread than the executor's, this needs the campaign's lock held.
bool health_is_resting(const Health *health);
// `death` is the crash or hang of a task in which nothing passed, or NULL.
void health_check(Health *health, Task *task, const Observation *death, bool has_passed);
// Whether to make a call again. Under --time an executor waits for its machine for as long as it
// takes, and the search goes on without it.
bool health_awaits_machine(Health *health, const Observation *seen);
