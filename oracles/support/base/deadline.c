// A thread watches the clock and the interrupt, which a signal handler sets and so cannot announce.
#include "oracles/support/base/deadline.h"

#include "oracles/support/base/process.h"

#include <unistd.h>

enum { TICK_MICROSECONDS = 20000 };

static void *watch(void *context) {
  Deadline *deadline = context;
  for (; !deadline->is_stopped && !deadline->has_passed; usleep(TICK_MICROSECONDS))
    deadline->has_passed =
        process_clock() >= deadline->end || (deadline->interrupt && *deadline->interrupt);
  return NULL;
}

void deadline_start(Deadline *deadline, double seconds, const atomic_bool *interrupt) {
  *deadline = (Deadline){.end = process_clock() + seconds, .interrupt = interrupt};
  deadline->has_thread = !pthread_create(&deadline->thread, NULL, watch, deadline);
}

void deadline_stop(Deadline *deadline) {
  deadline->is_stopped = true;
  if (deadline->has_thread)
    pthread_join(deadline->thread, NULL);
}
