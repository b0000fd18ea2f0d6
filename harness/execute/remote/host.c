// Suspicions are few, so they are in a ring that forgets the oldest.
#include "harness/execute/remote/host.h"

#include "oracles/support/base/process.h"
#include "oracles/support/base/size.h"

#include <math.h>

// An outage that nobody has met for this long may well be over.
static const double SECONDS_TO_FORGET = 120;

Host *host_create(const char *command, Arena *arena) {
  Host *host = ARENA_NEW(arena, Host);
  *host = (Host){command, "", .test_lock = PTHREAD_MUTEX_INITIALIZER,
                 .lock = PTHREAD_MUTEX_INITIALIZER};
  return host;
}

static bool is_down(const Host *host) {
  return host->down_since > 0 && process_clock() < host->last_failure + SECONDS_TO_FORGET;
}

void host_note_failure(Host *host, double since) {
  pthread_mutex_lock(&host->lock);
  host->down_since = is_down(host) ? host->down_since : since;
  host->last_failure = process_clock();
  pthread_mutex_unlock(&host->lock);
}

void host_note_work(Host *host) {
  pthread_mutex_lock(&host->lock);
  host->down_since = 0;
  pthread_mutex_unlock(&host->lock);
}

double host_outage(Host *host) {
  pthread_mutex_lock(&host->lock);
  double seconds = is_down(host) ? process_clock() - host->down_since : 0;
  pthread_mutex_unlock(&host->lock);
  return seconds;
}

static Suspicion *find(Host *host, uint64_t key) {
  for (size_t i = 0; i < size_min(host->suspicion_count, MOST_SUSPICIONS); i++)
    if (host->suspicions[i].key == key)
      return &host->suspicions[i];
  return NULL;
}

Suspicion host_suspicion(Host *host, uint64_t key) {
  pthread_mutex_lock(&host->lock);
  const Suspicion *known = find(host, key);
  Suspicion suspicion = known ? *known : (Suspicion){0};
  pthread_mutex_unlock(&host->lock);
  return suspicion;
}

void host_suspect(Host *host, Suspicion more) {
  pthread_mutex_lock(&host->lock);
  Suspicion *known = find(host, more.key);
  if (known)
    *known = (Suspicion){more.key, known->losses + more.losses, known->deaths + more.deaths,
                         fmax(known->seconds, more.seconds)};
  else
    host->suspicions[host->suspicion_count++ % MOST_SUSPICIONS] = more;
  pthread_mutex_unlock(&host->lock);
}

void host_acquit(Host *host, uint64_t key, bool keeps_losses) {
  pthread_mutex_lock(&host->lock);
  Suspicion *known = find(host, key);
  if (known)
    *known =
        keeps_losses ? (Suspicion){key, known->losses, .seconds = known->seconds} : (Suspicion){0};
  pthread_mutex_unlock(&host->lock);
}
