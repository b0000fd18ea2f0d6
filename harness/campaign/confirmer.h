// A confirmer takes one executor's failures into the campaign's folder, on a thread of its own.
// That needs fresh workers and takes seconds, in which the driver can go on with other cases.
#pragma once

#include "harness/campaign/detours.h"
#include "harness/campaign/queue.h"

typedef struct Confirmer Confirmer;

// It lives in `arena`, and signals `has_room` after each task. `detours` may be NULL.
Confirmer *confirmer_create(Campaign *campaign, size_t target, Detours *detours,
                            pthread_cond_t *has_room, Arena *arena);
// The thread's function, for a Confirmer. Returns once it is closed and has no task left.
void *confirmer_work(void *context);

// These need the campaign's lock held.

// Takes over a task that has failures, and finishes it. Waits while too many others are in line.
void confirmer_submit(Confirmer *confirmer, Task *task);
void confirmer_close(Confirmer *confirmer);

// For a failure whose verdict the caller needs at once. Gives the finding's id, or NULL.
const char *confirmer_take_in(Confirmer *confirmer, Task *task, PreparedTest test,
                              const Observation *failure, Spending *spending);
// That it has spent, once its thread has returned.
double confirmer_seconds(const Confirmer *confirmer);
