// Gets requests answered by a far worker, however often the connection drops.
#pragma once

#include "harness/execute/remote/host.h"
#include "harness/execute/remote/link.h"

enum { MOST_PENDING = 64 };

// How long a call waits for a machine that is out of reach.
typedef enum {
  WAITS_FOR_REBOOT,
  WAITS_BRIEFLY,   // After that, calls only look whether it is back.
  WAITS_FOR_FIRST, // The command has never worked, and may just be wrong.
} Waiting;

// Set the first three fields, and zero the rest.
typedef struct {
  Host *host;
  const atomic_bool *cancel; // May be NULL.
  Waiting waiting;
  Error why; // The latest connection failed.
  double
      round_trip; // The seconds that the latest request took, if it had the link to itself; or 0.

  Link link;
  double pause, retry_time;
  uint64_t serial;
  struct Pending {
    uint64_t serial, key;
    Bytes reply;
  } pending[MOST_PENDING]; // In the order of sending, which is that of the replies.
  size_t pending_count, answered_count;
  double head_start, last_heard; // When the worker could begin the request that it is on.
} Channel;

void channel_close(Channel *channel);

typedef enum {
  CHANNEL_ANSWERED,
  CHANNEL_CANCELLED,
  CHANNEL_CUT_OFF, // The machine is out of reach.
  CHANNEL_SUSPECT, // The connection keeps dropping under this batch: send its cases one by one.
  CHANNEL_FATAL,   // The request ends the worker or its machine.
} ChannelResult;

typedef enum { SENT_WHOLE, SENT_AS_BATCH, SENT_FROM_SUSPECT_BATCH } Sending;

// The caller frees the reply. A fatal request adds one death to the host's suspicion of `group`.
ChannelResult channel_ask(Channel *channel, const Bytes *request, Sending sending, uint64_t group,
                          Bytes *reply);

// Sends a request without waiting for anything. Gives a ticket, or 0 if it was not sent.
uint64_t channel_send_ahead(Channel *channel, const Bytes *request);
// Waits for the ticket's reply, and forgets earlier tickets. False if it was lost: then ask again.
bool channel_claim(Channel *channel, uint64_t ticket, Bytes *reply);
