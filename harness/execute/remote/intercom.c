// A worker must not outlive its campaign. It ends when its input closes or its output breaks. A
// network that fails may show neither, so it also ends after a long idle time: clverdict, if it is
// still there, just starts another.
#include "harness/execute/remote/intercom.h"

#include "oracles/support/base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

enum { READ_SIZE = 1 << 18, SECONDS_TO_CLEAN_UP = 5 };
static const double HEARTBEAT_SECONDS = 1, IDLE_SECONDS = 600;

typedef struct Queued {
  struct Queued *next;
  uint64_t serial;
  Bytes request;
} Queued;

static void close_intercom(Intercom *intercom) {
  pthread_mutex_lock(&intercom->queue_lock);
  intercom->is_closed = true;
  pthread_cond_signal(&intercom->has_request);
  pthread_mutex_unlock(&intercom->queue_lock);
}

static void write_all(Intercom *intercom, const uint8_t *bytes, size_t size) {
  while (size && !intercom->is_closed) {
    ssize_t written = write(intercom->output, bytes, size);
    if (written >= 0)
      bytes += written, size -= (size_t)written;
    else if (errno == EAGAIN)
      poll(&(struct pollfd){intercom->output, POLLOUT, 0}, 1, -1);
    else if (errno != EINTR)
      close_intercom(intercom);
  }
}

// A heartbeat is left out while a reply is on its way, which says as much.
static void send_frame(Intercom *intercom, uint64_t serial, const Bytes *payload) {
  while (atomic_exchange(&intercom->is_sending, true)) {
    if (!serial)
      return;
    usleep(1000);
  }
  Bytes stream = {0};
  frame_add(&stream, frame_of(serial, payload));
  write_all(intercom, bytes_first(&stream), bytes_size(&stream));
  bytes_free(&stream);
  intercom->is_sending = false;
}

static void enqueue(Intercom *intercom, const Frame *frame) {
  Queued *queued = calloc(1, sizeof *queued);
  if (!queued)
    _exit(EXIT_FAILURE);
  queued->serial = frame->serial;
  bytes_add(&queued->request, frame->payload, (size_t)frame->size);
  intercom->unanswered++;
  pthread_mutex_lock(&intercom->queue_lock);
  *(intercom->first ? &intercom->last->next : &intercom->first) = queued;
  intercom->last = queued;
  pthread_cond_signal(&intercom->has_request);
  pthread_mutex_unlock(&intercom->queue_lock);
}

// False at the end of the input.
static bool take_in(Intercom *intercom, Bytes *stream) {
  ssize_t size = read(STDIN_FILENO, bytes_room(stream, READ_SIZE), READ_SIZE);
  if (size <= 0)
    return size < 0 && (errno == EINTR || errno == EAGAIN);
  stream->end += (size_t)size;
  Frame frame;
  FrameState state;
  while ((state = frame_take(stream, SIZE_MAX / 2, &frame)) == FRAME_TAKEN)
    enqueue(intercom, &frame);
  if (state == FRAME_DAMAGED)
    fputs("clverdict-worker: a request was damaged on its way\n", stderr);
  return state != FRAME_DAMAGED;
}

void intercom_listen(Intercom *intercom) {
  Bytes stream = {0};
  struct pollfd inputs[] = {{STDIN_FILENO, POLLIN, 0}, {intercom->signals, POLLIN, 0}};
  double active = process_clock(), beat = active;
  while (!intercom->is_closed && process_clock() < active + IDLE_SECONDS) {
    bool is_ready = poll(inputs, COUNT_OF(inputs), (int)(1000 * HEARTBEAT_SECONDS)) > 0;
    if (is_ready && (inputs[1].revents || !take_in(intercom, &stream)))
      break;
    if (!is_ready && !intercom->unanswered)
      continue;
    active = process_clock();
    if (active >= beat + HEARTBEAT_SECONDS) {
      send_frame(intercom, 0, &(Bytes){0});
      beat = active;
    }
  }
  bytes_free(&stream);
  close_intercom(intercom);
  sleep(SECONDS_TO_CLEAN_UP); // The other thread may be stuck on a driver that cannot be killed.
  _exit(EXIT_FAILURE);
}

bool intercom_open(Intercom *intercom, const char *greeting) {
  sigset_t ends;
  sigemptyset(&ends);
  sigaddset(&ends, SIGHUP);
  sigaddset(&ends, SIGINT);
  sigaddset(&ends, SIGTERM);
  sigaddset(&ends, SIGPIPE);
  sigprocmask(SIG_BLOCK, &ends, NULL);
  *intercom = (Intercom){.output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0),
                         .signals = signalfd(-1, &ends, SFD_CLOEXEC),
                         PTHREAD_MUTEX_INITIALIZER,
                         PTHREAD_COND_INITIALIZER};
  if (intercom->output < 0 || intercom->signals < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
    return false;
  write_all(intercom, (const uint8_t *)greeting, strlen(greeting));
  return true;
}

bool intercom_receive(Intercom *intercom, uint64_t *serial, Bytes *request) {
  pthread_mutex_lock(&intercom->queue_lock);
  while (!intercom->first && !intercom->is_closed)
    pthread_cond_wait(&intercom->has_request, &intercom->queue_lock);
  Queued *queued = intercom->is_closed ? NULL : intercom->first;
  if (queued)
    intercom->first = queued->next;
  pthread_mutex_unlock(&intercom->queue_lock);
  if (!queued)
    return false;
  *serial = queued->serial;
  *request = queued->request;
  free(queued);
  return true;
}

void intercom_reply(Intercom *intercom, uint64_t serial, const Bytes *reply) {
  send_frame(intercom, serial, reply);
  intercom->unanswered--;
}
