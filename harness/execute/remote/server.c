// Serves requests with the same Session that drives a local driver. So the driver's process, its
// cache and its watchdog are all on this machine, and what the driver prints never meets the
// stream.
#include "harness/execute/remote/server.h"

#include "harness/execute/machine.h"
#include "harness/execute/opencl/inquiry.h"
#include "harness/execute/opencl/session.h"
#include "harness/execute/remote/intercom.h"
#include "harness/execute/remote/messages.h"
#include "harness/worker/serve.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/random.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { LARGEST_KEPT_FILE = 64 << 20, DRIVERS_STACK = 8 << 20 };

// A connection serves one runner, whose target and options are those of its first request.
typedef struct {
  Intercom intercom;
  Arena arena;
  Session *session; // Or NULL.
} Server;

static int compare_words(const void *left, const void *right) {
  uint32_t one = *(const uint32_t *)left, other = *(const uint32_t *)right;
  return (one > other) - (one < other);
}

// The watchdog's times suit a server. A small board or an emulator gets as much more as it needs
// for a sort, which like a compiler is mostly calls and branches.
static double slowness_of_machine(void) {
  enum { WORDS = 16384 };
  static const double SERVERS_SECONDS = 0.002;
  uint32_t words[WORDS];
  Random random = {1};
  for (size_t i = 0; i < WORDS; i++)
    words[i] = (uint32_t)random_bits(&random);
  double before = process_thread_clock();
  qsort(words, WORDS, sizeof *words, compare_words);
  double slowness = (process_thread_clock() - before) / SERVERS_SECONDS;
  return slowness > 1 ? slowness : 1;
}

static void list_drivers(const RemoteRequest *request, Arena *arena, RemoteReply *reply) {
  char name[256] = "";
  gethostname(name, sizeof name - 1);
  const char *chosen = getenv("CLVERDICT_WORKER_NAME");
  reply->host_name = arena_printf(arena, "%s", chosen && *chosen ? chosen : name);
  reply->machine = machine_describe(arena);
  for (char **variable = environ; *variable; variable++)
    LIST_PUSH(arena, reply->environment, *variable);
  reply->icds = icds_list(request->icds, arena);
  if (access("/proc/self/stat", R_OK))
    reply->error = "/proc is not mounted there, and without it a slow driver would seem to hang";
}

static void describe_driver(const RemoteRequest *request, Arena *arena, RemoteReply *reply) {
  Target target = *request->target;
  target.worker_main = serve_main;
  Error why;
  if (!(reply->description = inquiry_ask(&target, arena, &why)))
    reply->error = arena_printf(arena, "%s", why.message);
}

static Session *open_session(Server *server, const Bytes *first) {
  RemoteRequest request;
  request_read(first, &server->arena, &request);
  Target *target = arena_copy(&server->arena, request.target, sizeof *target);
  target->worker_main = serve_main;
  Session *session = ARENA_NEW(&server->arena, Session);
  session->runner.target = target;
  // The folder is clverdict's own. Here it only has the log kept.
  session->runner.options =
      (RunnerOptions){request.variable, request.patience * slowness_of_machine(),
                      &server->intercom.is_closed, .keep_in = request.keeps_files ? "" : NULL};
  return session;
}

// Only clverdict can tell a wrong output from another right one. Until it has, a session treats
// the output as wrong, and so gathers all that a failure needs.
static void compare_hashes(const Signature *signature, const Launch *launch, Observation *seen,
                           Arena *arena) {
  (void)arena;
  const HashedExpectation *expected = (const HashedExpectation *)launch->expectation;
  Actual *actuals = (Actual *)seen->actuals;
  for (size_t i = 0; expected && i < signature->parameter_count; i++) {
    bool is_same = expected->hashes[i].is_known && expected->hashes[i].hash == actuals[i].hash;
    actuals[i].bytes = is_same ? NULL : actuals[i].bytes;
    if (actuals[i].has_stray_write || (expected->hashes[i].is_known && !is_same))
      seen->result = OBSERVED_FAILURE;
    if (actuals[i].has_stray_write)
      seen->kind = FAILURE_STRAY_WRITE;
  }
}

static bool is_wanted(const char *name, const Driver *driver, const RemoteReply *reply) {
  bool wanted = !strcmp(name, RUNNER_LOG);
  for (size_t i = 0; i < driver->dump_files.count; i++)
    wanted |= !fnmatch(driver->dump_files.items[i], name, FNM_PERIOD);
  for (size_t i = 0; i < reply->files.count; i++)
    wanted &= strcmp(reply->files.items[i].name, name) != 0;
  return wanted && reply->files.count < MOST_KEPT_FILES;
}

// With every reply, since the connection may not last until the runner is freed.
static void add_files(const Session *session, Arena *arena, RemoteReply *reply) {
  char *folders[] = {(char *)session->scratch.folder, NULL};
  FTS *walk = *folders ? fts_open(folders, FTS_PHYSICAL | FTS_NOCHDIR, NULL) : NULL;
  for (const FTSENT *entry; walk && (entry = fts_read(walk));) {
    KeptFile file = {arena_printf(arena, "%s", entry->fts_name), .size = 0};
    if (entry->fts_info == FTS_F && is_wanted(file.name, session->runner.target->driver, reply) &&
        (file.bytes =
             file_read(entry->fts_path, LARGEST_KEPT_FILE, arena, &file.size, &(Error){0})))
      LIST_PUSH(arena, reply->files, file);
  }
  if (walk)
    fts_close(walk);
}

static void call_session(Session *session, const RemoteRequest *request, Arena *arena,
                         RemoteReply *reply) {
  Runner *runner = &session->runner;
  if (request->restarts)
    session_restart(runner);
  reply->observations = ARENA_ARRAY(arena, Observation, request->count + 1);
  RunMode mode = request->mode;
  mode.keep_bytes = true;
  mode.check = compare_hashes;
  if (request->kind == REMOTE_BUILD)
    *reply->observations = session_build(runner, &request->workload, arena);
  else if (request->kind == REMOTE_LIMITS)
    reply->limits = session_limits(runner, &request->workload, &request->range);
  else
    session_launch(runner, &request->workload, request->launches, request->count, mode, arena,
                   reply->observations);
  reply->error = runner->start_error;
  if (request->keeps_files)
    add_files(session, arena, reply);
}

static bool answer(Server *server, const Bytes *in, Arena *arena, Bytes *out) {
  double before = process_clock();
  RemoteRequest request;
  RemoteReply reply = {0};
  if (!request_read(in, arena, &request))
    return false;
  if (request.kind == REMOTE_LIST) {
    list_drivers(&request, arena, &reply);
  } else if (request.kind == REMOTE_DESCRIBE) {
    describe_driver(&request, arena, &reply);
  } else {
    server->session = server->session ? server->session : open_session(server, in);
    call_session(server->session, &request, arena, &reply);
  }
  reply.seconds = process_clock() - before;
  reply_write(&request, &reply, out);
  return true;
}

const char *server_greeting(Arena *arena) {
  char protocol[LONGEST_PROTOCOL_NAME];
  protocol_name(protocol);
  return arena_printf(arena, GREETING_START "%s (version " CLVERDICT_VERSION ")\n", protocol);
}

static void *serve_requests(void *context) {
  Server *server = context;
  Arena arena = {0};
  Bytes request, reply = {0};
  bool is_understood = true;
  for (uint64_t serial; is_understood && intercom_receive(&server->intercom, &serial, &request);) {
    if ((is_understood = answer(server, &request, &arena, &reply)))
      intercom_reply(&server->intercom, serial, &reply);
    reply.start = reply.end;
    bytes_free(&request);
    arena_reset(&arena);
  }
  if (!is_understood)
    fputs("clverdict-worker: a request is malformed\n", stderr);
  if (server->session) {
    server->session->runner.options.keep_in = NULL;
    session_release(&server->session->runner);
  }
  _exit(is_understood ? EXIT_SUCCESS : EXIT_FAILURE);
}

// The second thread is the one that serves, and so forks. Under qemu-user 7.2, a fork of any but
// the latest thread aborts as soon as it starts a thread of its own.
void server_run(void) {
  Server server = {0};
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, DRIVERS_STACK);
  if (intercom_open(&server.intercom, server_greeting(&server.arena)) &&
      !(errno = pthread_create(&thread, &attributes, serve_requests, &server)))
    intercom_listen(&server.intercom);
  perror("clverdict-worker: cannot start");
  _exit(EXIT_FAILURE);
}
