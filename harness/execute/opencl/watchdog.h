// The main program's end of one clverdict-worker: its shared memory, and its watchdog.
#pragma once

#include "harness/execute/target.h"
#include "harness/worker/protocol.h"
#include "oracles/support/base/process.h"

// A zeroed Worker is not running.
typedef struct {
  Process process;
  int socket, memory, log, output;
  bool keeps_log;
  Mailbox *mailbox; // The start of the shared memory.
  size_t memory_size;
} Worker;

typedef struct {
  double seconds[PHASE_COUNT]; // For each phase, the time after which the worker has hung.
  double idle_seconds; // Or 0. It has also hung once all its threads have slept for this long.
  const char *fatal_message; // As in Driver.
  const atomic_bool *cancel; // May be NULL.
} Watch;

typedef enum {
  REPLY_ANSWERED,
  // After any of these, the worker has been stopped.
  REPLY_CANCELLED,
  REPLY_CRASHED,
  REPLY_HUNG,
  REPLY_KILLED, // From outside, or for the memory that it took: no proof of a fault.
} ReplyKind;

typedef struct {
  ReplyKind kind;
  Phase phase;
  const char *summary, *log, *frames; // Unless it answered.
  bool was_killed_from_outside;
} Reply;

// The command for a process that loads the target's driver: see harness/worker/serve.h.
Command worker_command(const Target *target, const char *mode, const char *value, Arena *arena);
// False if the process could not be started. Otherwise call worker_await() for its greeting. All
// that the driver prints is added to the file `log_path`, unless that is NULL.
bool worker_start(Worker *worker, const Target *target, const char *const *environment,
                  const char *log_path, Error *error);
void worker_stop(Worker *worker);
static inline bool worker_is_running(const Worker *worker) {
  return worker->process.id;
}

// Makes the shared memory at least this large, which may move the mailbox.
bool worker_reserve(Worker *worker, size_t size, Error *error);
void worker_send(Worker *worker, const Request *request);
Reply worker_await(Worker *worker, const Watch *watch, Arena *arena);
// The end of what the driver has printed since the latest request.
const char *worker_log(const Worker *worker, Arena *arena);
// Its standard output since then, up to a limit. NULL if that goes to a log that is kept.
const char *worker_output(const Worker *worker, Arena *arena);
