// We never block on a transport: it may be stuck writing to us, or its machine may be gone.
#include "harness/execute/remote/link.h"

#include "harness/execute/log.h"
#include "harness/execute/remote/messages.h"
#include "oracles/support/base/size.h"
#include "oracles/support/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
  BUFFER_SIZE = 1 << 20,
  REPLY_ALLOWANCE = 256 << 20, // For logs and kept files. Outputs are no larger than their request.
  SHELL_CANNOT_RUN = 126,
  SHELL_CANNOT_FIND = 127,
};
static const double GREETING_SECONDS = 60, SILENT_SECONDS = 20;
static const double SECONDS_TO_CLEAN_UP = 3, SECONDS_TO_EXPLAIN = 0.2;

bool link_open(Link *link, const char *command, Error *why) {
  // Its input is a socket, since only a socket can be written to without SIGPIPE.
  int input[2] = {-1, -1}, output[2] = {-1, -1}, errors[2] = {-1, -1};
  *link = (Link){.start = process_clock()};
  bool ok = ((!socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, input) &&
              !pipe2(output, O_CLOEXEC) && !pipe2(errors, O_CLOEXEC)) ||
             error_set(why, "cannot start it: %m")) &&
            process_start(&(Command){.arguments = (const char *[]){"/bin/sh", "-c", command, NULL}},
                          (int[]){input[1], output[1], errors[1]}, 3, &link->process, why);
  const int *pairs[] = {input, output, errors};
  for (size_t i = 0; i < COUNT_OF(pairs); i++) {
    close(pairs[i][1]);
    if (ok)
      fcntl(pairs[i][0], F_SETFL, O_NONBLOCK);
    else
      close(pairs[i][0]);
  }
  if (!ok)
    return false;
  link->input = input[0], link->output = output[0], link->errors = errors[0];
  setsockopt(link->input, SOL_SOCKET, SO_SNDBUF, &(int){BUFFER_SIZE}, sizeof(int));
  return true;
}

static void note_printed(Link *link, const uint8_t *bytes, size_t size) {
  size_t room = sizeof link->printed - 1, added = size_min(size, room), had = strlen(link->printed);
  size_t kept = size_min(had, room - added);
  memmove(link->printed, link->printed + had - kept, kept);
  for (size_t i = 0; i < added; i++)
    link->printed[kept + i] = (char)(bytes[size - added + i] ? bytes[size - added + i] : ' ');
  link->printed[kept + added] = '\0';
}

// Closes the descriptor at its end. Gives how much came.
static size_t read_from(int *descriptor, uint8_t *room, size_t size) {
  ssize_t count = *descriptor < 0 ? 0 : read(*descriptor, room, size);
  if (*descriptor >= 0 && (!count || (count < 0 && errno != EAGAIN && errno != EINTR))) {
    close(*descriptor);
    *descriptor = -1;
  }
  return count > 0 ? (size_t)count : 0;
}

// A write that fails needs no answer of its own: the output then ends too.
static void write_outbox(Link *link) {
  ssize_t sent =
      send(link->input, bytes_first(&link->outbox), bytes_size(&link->outbox), MSG_NOSIGNAL);
  if (sent > 0)
    link->outbox.start += (size_t)sent;
  else if (sent < 0 && errno != EAGAIN && errno != EINTR)
    link->outbox.start = link->outbox.end;
}

// Gives how many bytes joined the inbox.
static size_t move_bytes(Link *link, int milliseconds) {
  struct pollfd ends[] = {{link->output, POLLIN, 0},
                          {link->errors, POLLIN, 0},
                          {bytes_size(&link->outbox) ? link->input : -1, POLLOUT, 0}};
  if (poll(ends, COUNT_OF(ends), milliseconds) <= 0)
    return 0;
  if (ends[2].revents)
    write_outbox(link);
  uint8_t complaint[4096];
  if (ends[1].revents)
    note_printed(link, complaint, read_from(&link->errors, complaint, sizeof complaint));
  uint8_t *room = bytes_room(&link->inbox, BUFFER_SIZE);
  size_t size = ends[0].revents ? read_from(&link->output, room, BUFFER_SIZE) : 0;
  if (!link->is_greeted)
    note_printed(link, room, size);
  link->inbox.end += size;
  return size;
}

// Reads what the command still prints, until it has ended or the time is up.
static void await_end(Link *link, double seconds) {
  enum { TICK_MILLISECONDS = 2 };
  link->outbox.start = link->outbox.end;
  shutdown(link->input, SHUT_WR);
  for (double end = process_clock() + seconds;
       !process_has_ended(&link->process) && process_clock() < end;) {
    move_bytes(link, TICK_MILLISECONDS);
    link->inbox.start = link->inbox.end;
  }
  move_bytes(link, 0);
}

static void finish(Link *link, CommandResult *result) {
  close(link->input);
  close(link->output);
  close(link->errors);
  process_finish(&link->process, result);
  bytes_free(&link->outbox);
  bytes_free(&link->inbox);
  link->is_greeted = false;
}

void link_close(Link *link, bool is_spared) {
  if (!link_is_open(link))
    return;
  if (is_spared && link->is_greeted)
    await_end(link, SECONDS_TO_CLEAN_UP);
  finish(link, NULL);
}

void link_send(Link *link, Frame frame) {
  link->largest = size_max(link->largest, (size_t)frame.size);
  frame_add(&link->outbox, frame);
  write_outbox(link);
}

// Closes the link. With `what` NULL, the command has ended by itself.
static LinkEvent fail(Link *link, const char *what, Error *why) {
  Arena arena = {0};
  CommandResult end = {0};
  bool was_greeted = link->is_greeted;
  await_end(link, what ? 0 : SECONDS_TO_EXPLAIN);
  finish(link, &end);
  link->is_hopeless |= end.exit_status == SHELL_CANNOT_RUN || end.exit_status == SHELL_CANNOT_FIND;
  Strings lines = text_split(link->printed, "\r\n", &arena);
  error_set(why, "%s%s%s",
            what ? what
                 : arena_printf(&arena, "it ended with %s%s",
                                log_describe_end(end.signal, end.exit_status, &arena),
                                was_greeted ? "" : " before a worker answered"),
            lines.count ? ": " : "",
            lines.count ? text_printable(lines.items[lines.count - 1], &arena) : "");
  arena_free(&arena);
  return LINK_FAILED;
}

static LinkEvent await_greeting(Link *link, Error *why) {
  char theirs[LONGEST_GREETING], ours[LONGEST_PROTOCOL_NAME];
  if (!greeting_take(&link->inbox, theirs))
    return process_clock() > link->start + GREETING_SECONDS
               ? fail(link, "no worker answered in a minute (it cannot be given a password)", why)
               : LINK_QUIET;
  protocol_name(ours);
  *link->printed = '\0';
  link->is_greeted = strcspn(theirs, " ") == strlen(ours) && !strncmp(theirs, ours, strlen(ours));
  if (link->is_greeted)
    return LINK_QUIET;
  Arena arena = {0};
  error_set(why,
            "its clverdict-worker speaks protocol %s, and this clverdict speaks %s "
            "(version " CLVERDICT_VERSION "): build both from the same source",
            text_printable(theirs, &arena), ours);
  arena_free(&arena);
  finish(link, NULL);
  link->is_hopeless = true;
  return LINK_FAILED;
}

LinkEvent link_poll(Link *link, int milliseconds, bool awaits_reply, Frame *frame, Error *why) {
  size_t largest = link->largest + REPLY_ALLOWANCE, arrived = 0;
  bool has_ended = false;
  FrameState state = link->is_greeted ? frame_take(&link->inbox, largest, frame) : FRAME_NONE;
  if (state == FRAME_NONE || state == FRAME_BEGUN) {
    double before = process_clock();
    has_ended = process_has_ended(&link->process);
    arrived = move_bytes(link, has_ended ? 0 : milliseconds);
    // Time in which we are stopped ourselves does not count.
    link->silence += fmin(process_clock() - before, 2e-3 * milliseconds);
    if (!link->is_greeted && await_greeting(link, why) == LINK_FAILED)
      return LINK_FAILED;
    state = link->is_greeted ? frame_take(&link->inbox, largest, frame) : FRAME_NONE;
  }
  if (state == FRAME_DAMAGED)
    return fail(link, "a reply was damaged on its way", why);
  if (state == FRAME_TAKEN || (state == FRAME_BEGUN && arrived) || !awaits_reply)
    link->silence = 0;
  if (state == FRAME_TAKEN)
    return LINK_FRAME;
  if (link->output < 0 || (has_ended && !arrived))
    return fail(link, NULL, why);
  return link->silence > SILENT_SECONDS ? fail(link, "it has gone silent", why) : LINK_QUIET;
}
