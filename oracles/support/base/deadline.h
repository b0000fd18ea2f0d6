// A flag that is set when some time has passed, for work that is cancelled by a flag.
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

// It must stay where it is until deadline_stop().
typedef struct {
  atomic_bool has_passed;
  double end; // As process_clock().
  const atomic_bool *interrupt;
  atomic_bool is_stopped;
  pthread_t thread;
  bool has_thread;
} Deadline;

// `seconds` may be INFINITY. It also passes once `interrupt` is set, unless that is NULL.
void deadline_start(Deadline *deadline, double seconds, const atomic_bool *interrupt);
void deadline_stop(Deadline *deadline);
