// A lost connection says nothing of the driver, so the request is sent again over a new one. But a
// request that crashes its machine would then be sent for ever. So one under which the connection
// keeps dropping is tested: a new connection must first stay up, idle, for several times as long as
// the request had run. If it does, and then drops under the request, the request is the likely
// cause.
#include "harness/execute/remote/channel.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { TICK_MILLISECONDS = 50, LOSSES_TO_TEST = 2, DEATHS_TO_GIVE_UP = 2 };
static const double FIRST_PAUSE = 0.1, LONGEST_PAUSE = 15, PAUSE_AFTER_GREETING = 0.5;
static const double IDLE_FACTOR = 5, LEAST_IDLE = 2, LONGEST_IDLE = 60;
static const double outage_seconds[] = {
    [WAITS_FOR_REBOOT] = 120, [WAITS_BRIEFLY] = HOST_BRIEF_OUTAGE, [WAITS_FOR_FIRST] = 3};

static bool is_cancelled(const Channel *channel) {
  return channel->cancel && *channel->cancel;
}

static void forget_pending(Channel *channel, size_t first, size_t count) {
  struct Pending *pending = channel->pending;
  for (size_t i = first; i < first + count; i++)
    bytes_free(&pending[i].reply);
  memmove(pending + first, pending + first + count,
          (channel->pending_count - first - count) * sizeof *pending);
  channel->pending_count -= count;
  channel->answered_count -= count < channel->answered_count ? count : channel->answered_count;
}

void channel_close(Channel *channel) {
  link_close(&channel->link, true);
  forget_pending(channel, 0, channel->pending_count);
}

static void note_loss(Channel *channel, bool was_greeted) {
  if (channel->answered_count < channel->pending_count)
    host_suspect(channel->host, (Suspicion){channel->pending[channel->answered_count].key, 1,
                                            .seconds = channel->last_heard - channel->head_start});
  link_close(&channel->link, false);
  forget_pending(channel, 0, channel->pending_count);
  host_note_failure(channel->host, was_greeted ? process_clock() : channel->link.start);
  channel->pause = was_greeted ? fmin(channel->pause, PAUSE_AFTER_GREETING) : channel->pause;
  channel->pause = fmin(fmax(2 * channel->pause, FIRST_PAUSE), LONGEST_PAUSE);
  channel->retry_time = process_clock() + channel->pause;
}

// Takes in the next frame, if one comes in time. False if the connection is lost.
static bool listen_to_link(Channel *channel, int milliseconds) {
  bool was_greeted = channel->link.is_greeted;
  bool awaits_reply = channel->answered_count < channel->pending_count;
  double silence = channel->link.silence;
  Frame frame;
  LinkEvent event = link_poll(&channel->link, milliseconds, awaits_reply, &frame, &channel->why);
  if (event == LINK_QUIET)
    return true;
  channel->last_heard = process_clock() - (event == LINK_FAILED && silence > 2 ? silence : 0);
  if (event == LINK_FRAME && frame.serial &&
      (!awaits_reply || frame.serial != channel->pending[channel->answered_count].serial)) {
    error_set(&channel->why, "it answers what was not asked");
    event = LINK_FAILED;
  }
  if (event == LINK_FAILED) {
    note_loss(channel, was_greeted);
    return false;
  }
  host_note_work(channel->host);
  if (frame.serial) {
    struct Pending *answered = &channel->pending[channel->answered_count++];
    bytes_add(&answered->reply, frame.payload, (size_t)frame.size);
    host_acquit(channel->host, answered->key, false);
    channel->head_start = channel->last_heard;
    channel->pause = 0;
  }
  return true;
}

// Gives CHANNEL_ANSWERED once a worker has greeted.
static ChannelResult connect_to_host(Channel *channel) {
  Link *link = &channel->link;
  while (!is_cancelled(channel) && !link->is_greeted) {
    if (!link_is_open(link) && process_clock() >= channel->retry_time &&
        !link_open(link, channel->host->command, &channel->why))
      note_loss(channel, false);
    bool is_late = host_outage(channel->host) > outage_seconds[channel->waiting];
    bool only_looks = is_late && channel->waiting == WAITS_BRIEFLY;
    if (link_is_open(link))
      listen_to_link(channel, only_looks ? 0 : TICK_MILLISECONDS);
    else if (is_late || (link->is_hopeless && channel->waiting == WAITS_FOR_FIRST))
      return CHANNEL_CUT_OFF;
    else
      usleep(1000 * TICK_MILLISECONDS);
    if (only_looks && !link->is_greeted)
      return CHANNEL_CUT_OFF;
  }
  return is_cancelled(channel) ? CHANNEL_CANCELLED : CHANNEL_ANSWERED;
}

static uint64_t send_request(Channel *channel, Frame frame) {
  if (channel->answered_count == channel->pending_count)
    channel->head_start = process_clock();
  frame.serial = ++channel->serial;
  channel->pending[channel->pending_count++] =
      (struct Pending){frame.serial, .key = frame.checksum};
  link_send(&channel->link, frame);
  return frame.serial;
}

static bool await_reply(Channel *channel, uint64_t serial, bool forgets_earlier, Bytes *reply) {
  size_t index = 0;
  while (index < channel->pending_count && channel->pending[index].serial != serial)
    index++;
  if (index == channel->pending_count)
    return false;
  while (channel->answered_count <= index) {
    if (is_cancelled(channel))
      channel_close(channel);
    if (!link_is_open(&channel->link) || !listen_to_link(channel, TICK_MILLISECONDS))
      return false;
  }
  *reply = channel->pending[index].reply;
  channel->pending[index].reply = (Bytes){0};
  forget_pending(channel, forgets_earlier ? 0 : index, forgets_earlier ? index + 1 : 1);
  return true;
}

static bool exchange(Channel *channel, Frame frame, Bytes *reply) {
  bool is_alone = channel->answered_count == channel->pending_count;
  double before = process_clock();
  bool is_answered = await_reply(channel, send_request(channel, frame), false, reply);
  channel->round_trip = is_alone ? process_clock() - before : 0;
  return is_answered;
}

static bool stays_up(Channel *channel, double seconds) {
  for (double end = process_clock() + seconds; process_clock() < end;)
    if (is_cancelled(channel) || !listen_to_link(channel, TICK_MILLISECONDS))
      return false;
  host_note_work(channel->host);
  return true;
}

static bool test_suspect(Channel *channel, Frame frame, Suspicion suspicion, uint64_t group,
                         Bytes *reply) {
  Host *host = channel->host;
  if (pthread_mutex_trylock(&host->test_lock)) {
    listen_to_link(channel, TICK_MILLISECONDS);
    return false;
  }
  bool is_answered = false;
  if (!stays_up(channel, fmin(fmax(IDLE_FACTOR * suspicion.seconds, LEAST_IDLE), LONGEST_IDLE))) {
    host_acquit(host, frame.checksum, true);
  } else if (!(is_answered = exchange(channel, frame, reply)) && !is_cancelled(channel)) {
    host_suspect(host, (Suspicion){frame.checksum, .deaths = 1});
    if (suspicion.deaths + 1 == DEATHS_TO_GIVE_UP)
      host_suspect(host, (Suspicion){group, .deaths = 1});
  }
  pthread_mutex_unlock(&host->test_lock);
  return is_answered;
}

ChannelResult channel_ask(Channel *channel, const Bytes *request, Sending sending, uint64_t group,
                          Bytes *reply) {
  Frame frame = frame_of(0, request);
  for (;;) {
    Suspicion suspicion = host_suspicion(channel->host, frame.checksum);
    bool is_suspect = suspicion.losses + (sending == SENT_FROM_SUSPECT_BATCH) >= LOSSES_TO_TEST;
    if (suspicion.deaths >= DEATHS_TO_GIVE_UP)
      return CHANNEL_FATAL;
    if (is_suspect && sending == SENT_AS_BATCH)
      return CHANNEL_SUSPECT;
    ChannelResult connected = connect_to_host(channel);
    if (connected != CHANNEL_ANSWERED)
      return connected;
    if (is_suspect ? test_suspect(channel, frame, suspicion, group, reply)
                   : exchange(channel, frame, reply))
      return CHANNEL_ANSWERED;
  }
}

uint64_t channel_send_ahead(Channel *channel, const Bytes *request) {
  Frame frame = frame_of(0, request);
  // One place stays free for channel_ask(). The oldest tickets were never claimed.
  if (channel->pending_count == MOST_PENDING - 1 && channel->answered_count)
    forget_pending(channel, 0, 1);
  return channel->link.is_greeted && channel->pending_count < MOST_PENDING - 1 &&
                 !host_suspicion(channel->host, frame.checksum).losses
             ? send_request(channel, frame)
             : 0;
}

bool channel_claim(Channel *channel, uint64_t ticket, Bytes *reply) {
  channel->round_trip = 0;
  return await_reply(channel, ticket, true, reply);
}
