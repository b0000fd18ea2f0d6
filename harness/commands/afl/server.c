// The protocol is that of AFL++'s src/afl-forkserver.c, as its utils/afl_proxy speaks it: a
// greeting, and then for each run a word from afl-fuzz, a process id from us, and that process's
// wait status.
#include "harness/commands/afl/server.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <unistd.h>

// An instrumented driver has more edges than the usual map holds. afl-fuzz overwrites AFL_MAP_SIZE,
// so the user tells us by a variable of our own.
#define MAP_SIZE_VARIABLE "CLVERDICT_AFL_MAP_SIZE"

enum { CONTROL = 198, STATUS = 199, LARGEST_INPUT = 1 << 20 };
enum { USUAL_MAP_SIZE = 1 << 16, LARGEST_MAP_SIZE = 1 << 23 };
enum { MILLISECONDS_BETWEEN_CHECKS = 100 };
static const uint32_t greeting_with_map_size = 0x80000001 | 0x40000000;

// afl-fuzz knows a persistent target by this text in its file.
__attribute__((used, retain)) static const char persistent[] = "##SIG_AFL_PERSISTENT##";

static bool tell(uint32_t word) {
  return write(STATUS, &word, sizeof word) == sizeof word;
}

bool afl_server_is_wanted(void) {
  return getenv("__AFL_SHM_ID") && fcntl(STATUS, F_GETFD) >= 0;
}

void afl_server_outlive_fuzzer(void) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
}

size_t afl_server_map_size(Error *error) {
  const char *wanted = getenv(MAP_SIZE_VARIABLE);
  if (!wanted)
    return USUAL_MAP_SIZE;
  char *end;
  size_t size = strtoul(wanted, &end, 10);
  if (!*end && size >= USUAL_MAP_SIZE && size <= LARGEST_MAP_SIZE)
    return size;
  return error_set(error, MAP_SIZE_VARIABLE " must be a plain number from %d to %d", USUAL_MAP_SIZE,
                   LARGEST_MAP_SIZE);
}

bool afl_server_open(AflServer *server, Arena *arena, Error *error) {
  const char *name = getenv("__AFL_SHM_ID");
  int id = name ? (int)strtol(name, NULL, 10) : -1;
  struct shmid_ds segment;
  *server = (AflServer){
      .map = shmat(id, NULL, 0), .fuzzer = getppid(), .input = arena_reserve(arena, LARGEST_INPUT)};
  if (server->map == (void *)-1 || shmctl(id, IPC_STAT, &segment))
    return error_set(error, "cannot attach AFL++'s map: %s", strerror(errno));
  size_t size = afl_server_map_size(error);
  if (!size)
    return false;
  server->map_size = size_min(size, segment.shm_segsz);
  signal(SIGPIPE, SIG_IGN);
  // It ends at once and is reaped last, so its id is never another process's.
  Command command = {.arguments = (const char *const[]){"true", NULL}};
  if (!process_start(&command, (const int[]){-1, -1, -1}, 3, &server->stand_in, error))
    return false;
  tell(greeting_with_map_size | (uint32_t)(server->map_size - 1) << 1);
  return true;
}

void afl_server_ask_to_end(const AflServer *server) {
  if (getppid() == server->fuzzer)
    kill(server->fuzzer, SIGTERM);
}

void afl_server_close(AflServer *server) {
  process_finish(&server->stand_in, NULL);
  shmdt(server->map);
}

bool afl_server_next(AflServer *server, const atomic_bool *stop, size_t *size) {
  uint32_t word = 0;
  struct pollfd control = {CONTROL, POLLIN, 0};
  while (!*stop && poll(&control, 1, MILLISECONDS_BETWEEN_CHECKS) <= 0) {
  }
  if (*stop || read(CONTROL, &word, sizeof word) != sizeof word ||
      !tell((uint32_t)server->stand_in.id))
    return false;
  ssize_t length = pread(STDIN_FILENO, server->input, LARGEST_INPUT, 0);
  *size = length > 0 ? (size_t)length : 0;
  return true;
}

// afl-fuzz clears the map before each run.
void afl_server_look_for_driver(AflServer *server) {
  if (server->map && !server->is_shared)
    server->is_shared = *server->map || memcmp(server->map, server->map + 1, server->map_size - 1);
}

// AFL++ reads the map's first four bytes as a message when they have a certain value.
void afl_server_mark(AflServer *server, uint32_t salt, Feature feature) {
  server->map[4 + (feature ^ salt) % (server->map_size - 4)] |= 1;
}

// When afl-fuzz is told to stop, it may leave a status unread, take it for the next run's process
// id, and kill that. So a status has a bit that no process id has, and that wait's macros ignore.
void afl_server_answer(bool crashed) {
  enum { NO_PROCESS = 1 << 30 };
  tell(NO_PROCESS | (crashed ? W_EXITCODE(0, SIGABRT) : W_STOPCODE(SIGSTOP)));
}
