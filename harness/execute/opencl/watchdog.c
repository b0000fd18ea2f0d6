// Starts a worker, talks to it, and decides when it has hung. A worker is charged for the processor
// time that it got and for the time in which all its threads slept, not for the time on the wall.
// So one that waits for a processor on a busy machine, or is stopped or suspended, is charged
// nothing.
#include "harness/execute/opencl/watchdog.h"
#include "harness/execute/log.h"
#include "harness/execute/observation.h"
#include "harness/worker/script.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

enum { TICK_MILLISECONDS = 50, FIRST_MEMORY = 1 << 16, LOG_SHOWN = 4096, LOG_KEPT = 1 << 20 };
enum { OUTPUT_KEPT = 1 << 18 }; // Far more than any text that is checked.
static const double TICK_SECONDS = (double)TICK_MILLISECONDS / 1000, SECONDS_TO_DIE = 1;

static const char *const phase_texts[PHASE_COUNT] = {
#define X(constant, text) text,
    PHASES(X)
#undef X
};

bool worker_reserve(Worker *worker, size_t size, Error *error) {
  if (size <= worker->memory_size)
    return true;
  size += size / 2;
  void *memory = ftruncate(worker->memory, (off_t)size)
                     ? MAP_FAILED
                     : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, worker->memory, 0);
  if (memory == MAP_FAILED)
    return error_set(error, "cannot share %zu bytes with a worker: %m", size);
  if (worker->mailbox)
    munmap(worker->mailbox, worker->memory_size);
  worker->mailbox = memory;
  worker->memory_size = size;
  return true;
}

static void close_channels(Worker *worker) {
  if (worker->mailbox)
    munmap(worker->mailbox, worker->memory_size);
  close(worker->socket);
  close(worker->memory);
  close(worker->log);
  close(worker->output);
  *worker = (Worker){0};
}

Command worker_command(const Target *target, const char *mode, const char *value, Arena *arena) {
  const char *arguments[] = {process_sibling("clverdict-worker", arena), mode, value, NULL};
  return (Command){arena_copy(arena, (const void *)arguments, sizeof arguments),
                   .function = target->worker_main};
}

bool worker_start(Worker *worker, const Target *target, const char *const *environment,
                  const char *log_path, Error *error) {
  int sockets[2] = {-1, -1};
  *worker = (Worker){.memory = memfd_create("cases", MFD_CLOEXEC),
                     .log = log_path ? open(log_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600)
                                     : memfd_create("log", MFD_CLOEXEC),
                     .output = memfd_create("output", MFD_CLOEXEC),
                     .keeps_log = log_path};
  bool ok = (worker->memory >= 0 && worker->log >= 0 && worker->output >= 0 &&
             !fcntl(worker->log, F_SETFL, O_APPEND) && !fcntl(worker->output, F_SETFL, O_APPEND) &&
             !socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets)) ||
            error_set(error, "cannot start a worker: %m");
  worker->socket = sockets[0];

  Arena arena = {0};
  Command command =
      worker_command(target, "serve", arena_printf(&arena, "%u", target->device_index), &arena);
  command.environment = environment;
  // A kernel's printf goes to standard output.
  int descriptors[] = {-1, log_path ? worker->log : worker->output,
                       worker->log, [WORKER_SOCKET] = sockets[1], [WORKER_MEMORY] = worker->memory};
  ok = ok && worker_reserve(worker, FIRST_MEMORY, error) &&
       process_start(&command, descriptors, COUNT_OF(descriptors), &worker->process, error);
  arena_free(&arena);
  close(sockets[1]);
  if (!ok)
    close_channels(worker);
  return ok;
}

void worker_stop(Worker *worker) {
  if (!worker_is_running(worker))
    return;
  process_finish(&worker->process, NULL);
  close_channels(worker);
}

static void forget_log(const Worker *worker) {
  int ignored = worker->keeps_log || ftruncate(worker->log, 0); // A log that stays is only longer.
  (void)ignored;
}

static void cut_output(const Worker *worker, off_t size) {
  int ignored = lseek(worker->output, 0, SEEK_END) > size && ftruncate(worker->output, size);
  (void)ignored; // A file in memory can always shrink.
}

void worker_send(Worker *worker, const Request *request) {
  forget_log(worker);
  cut_output(worker, 0);
  worker->mailbox->request = *request;
  worker->mailbox->request.memory_size = worker->memory_size;
  worker->mailbox->status = (Status){0};
  send(worker->socket, "", 1, MSG_NOSIGNAL);
}

const char *worker_log(const Worker *worker, Arena *arena) {
  off_t end = lseek(worker->log, 0, SEEK_END), size = end < LOG_SHOWN ? end : LOG_SHOWN;
  if (size <= 0)
    return "";
  char *log = arena_alloc(arena, (size_t)size + 1);
  return pread(worker->log, log, (size_t)size, end - size) > 0 ? log : "";
}

const char *worker_output(const Worker *worker, Arena *arena) {
  cut_output(worker, OUTPUT_KEPT);
  off_t size = lseek(worker->output, 0, SEEK_END);
  if (worker->keeps_log || size < 0)
    return NULL;
  char *text = arena_alloc(arena, (size_t)size + 1);
  if (pread(worker->output, text, (size_t)size, 0) != size)
    return NULL;
  for (char *zero = text; (zero = memchr(zero, 0, (size_t)(text + size - zero)));)
    *zero = '?';
  return text;
}

static bool has_given_up(const Worker *worker, const Watch *watch) {
  Arena arena = {0};
  bool has = *watch->fatal_message && strstr(worker_log(worker, &arena), watch->fatal_message);
  arena_free(&arena);
  return has;
}

static Phase phase_of(const Worker *worker) {
  return (Phase)(worker->mailbox->phase % PHASE_COUNT); // The driver can write anywhere.
}

// With `what` NULL, the worker has ended by itself.
static Reply stop_with(Worker *worker, ReplyKind kind, const char *what, Arena *arena) {
  const Mailbox *mailbox = worker->mailbox;
  CommandResult end = {0};
  process_finish(&worker->process, &end);
  int signal = mailbox->signal ? mailbox->signal : end.signal;
  if (!what && (signal == SIGKILL || signal == SIGHUP || signal == SIGXCPU || signal == SIGXFSZ))
    kind = REPLY_KILLED;
  const char *place = kind == REPLY_HUNG && *mailbox->enqueuing
                          ? arena_printf(arena, "in %.*s" SCRIPT_BLOCKED_WORDS,
                                         (int)sizeof mailbox->enqueuing, mailbox->enqueuing)
                          : arena_printf(arena, "while %s", phase_texts[phase_of(worker)]);
  Reply reply = {
      .kind = kind,
      .phase = phase_of(worker),
      .summary = arena_printf(
          arena, "%s %s", what ? what : log_describe_end(signal, end.exit_status, arena), place),
      .log = worker_log(worker, arena),
      .frames = arena_printf(arena, "%.*s", (int)sizeof mailbox->frames, mailbox->frames),
      .was_killed_from_outside = kind == REPLY_KILLED && !what,
  };
  close_channels(worker);
  return reply;
}

static size_t memory_limit(void) {
  uint64_t half = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) / 2;
  return half < SIZE_MAX ? (size_t)half : SIZE_MAX;
}

typedef struct {
  Phase phase;
  double charged, dying; // Seconds in this phase, and since a crash began.
  double idle;           // Seconds since it last worked.
  double clock, cpu_seconds;
} Account;

static void charge(Account *account, const ProcessUsage *usage, Phase phase) {
  double now = process_clock(), passed = fmin(now - account->clock, 4 * TICK_SECONDS);
  if (phase != account->phase)
    account->charged = 0;
  else if (usage->is_idle)
    account->charged += passed;
  else
    account->charged += fmin(passed, usage->cpu_seconds - account->cpu_seconds);
  // A thread that wakes now and then, to look at a flag, is no work.
  bool has_worked = usage->cpu_seconds - account->cpu_seconds > passed / 2;
  account->idle = has_worked ? 0 : account->idle + (usage->is_idle ? passed : 0);
  account->phase = phase;
  account->clock = now;
  account->cpu_seconds = usage->cpu_seconds;
}

Reply worker_await(Worker *worker, const Watch *watch, Arena *arena) {
  Account account = {.phase = PHASE_COUNT};
  struct pollfd socket = {worker->socket, POLLIN, 0};
  for (;;) {
    if (poll(&socket, 1, TICK_MILLISECONDS) > 0) {
      char knock;
      if (read(worker->socket, &knock, 1) == 1)
        return (Reply){.kind = REPLY_ANSWERED};
      socket.fd = -1; // It is on its way out.
      for (int i = 0; i < TICK_MILLISECONDS && !process_has_ended(&worker->process); i++)
        usleep(1000);
    }
    if (watch->cancel && *watch->cancel)
      return stop_with(worker, REPLY_CANCELLED, "cancelled", arena);
    if (process_has_ended(&worker->process))
      return stop_with(worker, REPLY_CRASHED, NULL, arena);

    ProcessUsage usage = process_usage(&worker->process);
    charge(&account, &usage, phase_of(worker));
    if (usage.is_idle && (worker->mailbox->signal || has_given_up(worker, watch)))
      account.dying += TICK_SECONDS;
    if (account.dying > SECONDS_TO_DIE)
      return stop_with(worker, REPLY_CRASHED, worker->mailbox->signal ? NULL : FATAL_ERROR, arena);
    if (usage.resident_bytes > memory_limit())
      return stop_with(worker, REPLY_KILLED, "took half of the machine's memory", arena);
    if (account.charged > watch->seconds[account.phase] ||
        (watch->idle_seconds > 0 && account.idle > watch->idle_seconds))
      return stop_with(worker, REPLY_HUNG,
                       arena_printf(arena, "no end after %.0f s", account.charged), arena);
    if (lseek(worker->log, 0, SEEK_END) > LOG_KEPT)
      forget_log(worker);
    cut_output(worker, OUTPUT_KEPT);
  }
}
