// A far worker's standard input and output. One thread takes in requests while earlier ones are
// being served, sends heartbeats, and notices when clverdict has gone.
#pragma once

#include "harness/execute/remote/stream.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
  atomic_bool is_closed; // Nobody waits for a reply any more.
  // The rest is private.
  int output, signals;
  pthread_mutex_t queue_lock;
  pthread_cond_t has_request;
  struct Queued *first, *last;
  atomic_uint unanswered;
  atomic_bool is_sending;
} Intercom;

// Greets. From here on, what this process prints goes to standard error. False, with errno, on
// failure.
bool intercom_open(Intercom *intercom, const char *greeting);
// For that thread. Once the intercom is closed, it leaves the other some seconds to end the
// process.
_Noreturn void intercom_listen(Intercom *intercom);
// Waits for the next request, which the caller frees. False once it is closed.
bool intercom_receive(Intercom *intercom, uint64_t *serial, Bytes *request);
void intercom_reply(Intercom *intercom, uint64_t serial, const Bytes *reply);
