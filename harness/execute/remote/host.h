// The machine behind one --worker, and what all the connections to it have learnt. Any thread may
// call these.
#pragma once

#include "oracles/support/base/arena.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

enum { MOST_SUSPICIONS = 512 };
#define HOST_BRIEF_OUTAGE 3.0 // The seconds for which work on other targets may be held up.

// Against a request under which the connection was lost, or against a kernel or a program.
typedef struct {
  uint64_t key;
  unsigned losses;
  unsigned deaths; // The losses that a poor connection does not explain.
  double seconds;  // The longest that the request had run for.
} Suspicion;

typedef struct Host {
  const char *command;
  const char *name;    // For the ids of its targets; "" if it has never answered.
  Strings environment; // That of its workers.
  // Held while a suspect request is tested, so that none is blamed for another's deed.
  pthread_mutex_t test_lock;
  // The rest is private.
  pthread_mutex_t lock;
  double down_since, last_failure;
  Suspicion suspicions[MOST_SUSPICIONS];
  size_t suspicion_count;
} Host;

Host *host_create(const char *command, Arena *arena);

// A connection has been of no use from the time `since` on.
void host_note_failure(Host *host, double since);
void host_note_work(Host *host);
// For how long connections have only failed; 0 if the latest did some work.
double host_outage(Host *host);

// Zeroes for a key that is not suspected.
Suspicion host_suspicion(Host *host, uint64_t key);
// Adds the counts of `more` to those of its key.
void host_suspect(Host *host, Suspicion more);
void host_acquit(Host *host, uint64_t key, bool keeps_losses);
