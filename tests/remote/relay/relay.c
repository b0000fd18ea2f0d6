// A poor network, between its standard input and output and a command's:
//
//   relay [-d MILLISECONDS] [-b BYTES] [-k TEXT] [-n BYTES] COMMAND...
//
// -d delays each direction. -b kills the relay once so many bytes have come for the command, and -k
// when TEXT does, as if that had killed the machine. -n prints a line into the command's output
// after each BYTES of it.
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { CHUNK_SIZE = 1 << 18, BILLION = 1000000000 };

typedef struct {
  struct timespec due;
  size_t size;
  char *bytes;
} Chunk;

typedef struct {
  int from, to, queue[2];
  long delay; // In nanoseconds.
  const char *fatal;
  size_t lifetime, noise_every;
} Direction;

static void write_all(int to, const void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t written = write(to, (const char *)bytes + done, size - done);
    if (written < 0)
      _exit(EXIT_FAILURE);
    done += (size_t)written;
  }
}

static void *receive(void *context) {
  const Direction *direction = context;
  char *room = malloc(CHUNK_SIZE);
  size_t total = 0;
  for (ssize_t size; room && (size = read(direction->from, room, CHUNK_SIZE)) > 0;) {
    Chunk chunk = {.size = (size_t)size, malloc((size_t)size)};
    total += chunk.size;
    if (!chunk.bytes || (direction->lifetime && total > direction->lifetime) ||
        (direction->fatal && memmem(room, chunk.size, direction->fatal, strlen(direction->fatal))))
      raise(SIGKILL);
    else
      memcpy(chunk.bytes, room, chunk.size);
    clock_gettime(CLOCK_MONOTONIC, &chunk.due);
    chunk.due.tv_sec += (chunk.due.tv_nsec + direction->delay) / BILLION;
    chunk.due.tv_nsec = (chunk.due.tv_nsec + direction->delay) % BILLION;
    write_all(direction->queue[1], &chunk, sizeof chunk);
  }
  free(room); // NOLINT(clang-analyzer-unix.Malloc): deliver() frees the chunks.
  close(direction->queue[1]);
  return NULL;
}

static void *deliver(void *context) {
  static const char noise[] = "\nBroadcast message from root\n";
  const Direction *direction = context;
  size_t quiet = 0;
  for (Chunk chunk; read(direction->queue[0], &chunk, sizeof chunk) == sizeof chunk;
       free(chunk.bytes)) {
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &chunk.due, NULL);
    size_t before = 0;
    if (direction->noise_every && quiet + chunk.size > direction->noise_every) {
      before = quiet < direction->noise_every ? direction->noise_every - quiet : 0;
      write_all(direction->to, chunk.bytes, before);
      write_all(direction->to, noise, strlen(noise));
      quiet = 0;
    }
    write_all(direction->to, chunk.bytes + before, chunk.size - before);
    quiet += chunk.size - before;
  }
  close(direction->to);
  return NULL;
}

int main(int argc, char **argv) {
  static Direction out, back; // Threads use them until the process is gone.
  for (int flag; (flag = getopt(argc, argv, "+b:d:k:n:")) != -1;)
    if (flag == 'd')
      out.delay = back.delay = strtol(optarg, NULL, 10) * (BILLION / 1000);
    else if (flag == 'b')
      out.lifetime = strtoul(optarg, NULL, 10);
    else if (flag == 'k')
      out.fatal = optarg;
    else if (flag == 'n')
      back.noise_every = strtoul(optarg, NULL, 10);
    else
      return 2;
  int input[2], output[2];
  if (optind == argc || pipe2(input, O_CLOEXEC) || pipe2(output, O_CLOEXEC) ||
      pipe2(out.queue, O_CLOEXEC) || pipe2(back.queue, O_CLOEXEC))
    return 2;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
  pid_t child;
  if ((errno = posix_spawnp(&child, argv[optind], &actions, NULL, argv + optind, environ))) {
    perror(argv[optind]);
    _exit(127);
  }
  close(input[0]);
  close(output[1]);
  out.from = STDIN_FILENO, out.to = input[1];
  back.from = output[0], back.to = STDOUT_FILENO;
  pthread_t thread;
  pthread_create(&thread, NULL, receive, &out);
  pthread_create(&thread, NULL, deliver, &out);
  pthread_create(&thread, NULL, receive, &back);
  deliver(&back);
  _exit(EXIT_SUCCESS);
}
