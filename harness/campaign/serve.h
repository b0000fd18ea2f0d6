// Does one task on one target: builds the program if that is new to it, launches the cases, and
// takes their detours. Failures of cases are left in the task, for the confirmer.
#pragma once

#include "harness/campaign/confirmer.h"
#include "harness/campaign/health.h"

// All that an executor's thread works with.
typedef struct {
  Campaign *campaign;
  size_t target;
  Runner *runner;
  Detours *detours; // Or NULL.
  Confirmer *confirmer;
  Health health;
} Server;

void serve_build(Server *server, Task *task);
// Gives the seconds that the launches took, without their detours.
double serve_cases(Server *server, Task *task);
// Starts a later serve_cases() on a far driver, whose program is built.
void serve_ahead(Server *server, Task *task);
