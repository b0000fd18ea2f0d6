// One run of a --worker command: its process, and the bytes to and from it.
#pragma once

#include "harness/execute/remote/stream.h"
#include "oracles/support/base/process.h"

// A zeroed Link is closed.
typedef struct {
  Process process;
  int input, output, errors; // The command's.
  Bytes outbox, inbox;
  bool is_greeted;
  bool is_hopeless;  // Once it has failed: the same command would fail again.
  double start;      // When it was opened.
  double silence;    // The seconds for which we have waited in vain for a reply or a heartbeat.
  size_t largest;    // Of the requests.
  char printed[512]; // The end of what came that was not meant for us.
} Link;

bool link_open(Link *link, const char *command, Error *why);
// A worker that is `spared` gets a moment to clean up before its command is killed.
void link_close(Link *link, bool is_spared);
static inline bool link_is_open(const Link *link) {
  return link->process.id;
}

// Only once it is greeted. It does not wait.
void link_send(Link *link, Frame frame);

typedef enum { LINK_QUIET, LINK_FRAME, LINK_FAILED } LinkEvent;

// Moves bytes both ways, and waits no longer than `milliseconds`. With `awaits_reply`, a long
// silence is a failure. The frame lasts until the next call.
LinkEvent link_poll(Link *link, int milliseconds, bool awaits_reply, Frame *frame, Error *why);
