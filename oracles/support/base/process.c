// Starts and watches child processes, and makes sure that none outlives us. For that, each child
// has a *lifeline*: a pipe whose only writer we hold, and whose reader is set to send SIGKILL to
// the child's group when that writer closes. Unlike PR_SET_PDEATHSIG, this reaches grandchildren,
// and does not care which thread started the child.
#include "oracles/support/base/process.h"

#include "oracles/support/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { TICK_MILLISECONDS = 100 };

static double read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double process_clock(void) {
  return read_clock(CLOCK_MONOTONIC);
}

double process_thread_clock(void) {
  return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

// The call fails only where there are more processors than a set holds.
unsigned process_core_count(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) ? CPU_SETSIZE : (unsigned)CPU_COUNT(&cores);
}

char *process_sibling(const char *name, Arena *arena) {
  char path[PATH_MAX] = "";
  if (readlink("/proc/self/exe", path, sizeof path - 1) < 0)
    return arena_printf(arena, "%s", name);
  return arena_printf(arena, "%.*s/%s", (int)(strrchr(path, '/') - path), path, name);
}

static bool is_changed(const char *variable, const char *const *changes) {
  size_t length = strcspn(variable, "=");
  for (; changes && *changes; changes++)
    if (strcspn(*changes, "=") == length && !strncmp(*changes, variable, length))
      return true;
  return false;
}

// The last change to a variable wins.
static char *const *changed_environment(const char *const *changes, Arena *arena) {
  Strings variables = {0};
  for (char **variable = environ; *variable; variable++)
    if (!is_changed(*variable, changes))
      LIST_PUSH(arena, variables, *variable);
  for (; changes && *changes; changes++)
    if (strchr(*changes, '=') && !is_changed(*changes, changes + 1))
      LIST_PUSH(arena, variables, *changes);
  LIST_PUSH(arena, variables, NULL);
  return (char *const *)variables.items;
}

// Each of a child's descriptors goes through a spare number first, since one descriptor's source
// may be another's destination.
static int first_spare(const int *descriptors, int count, int lifeline) {
  int spare = (lifeline > count ? lifeline : count) + 1;
  for (int i = 0; i < count; i++)
    if (descriptors[i] >= spare)
      spare = descriptors[i] + 1;
  return spare;
}

static void plan_descriptors(posix_spawn_file_actions_t *actions, const int *descriptors, int count,
                             int lifeline) {
  int spare = first_spare(descriptors, count, lifeline);
  for (int i = 0; i <= count; i++) {
    int source = i < count ? descriptors[i] : lifeline;
    if (source < 0)
      posix_spawn_file_actions_addopen(actions, spare + i, "/dev/null", O_RDWR, 0);
    else
      posix_spawn_file_actions_adddup2(actions, source, spare + i);
  }
  for (int i = 0; i <= count; i++)
    posix_spawn_file_actions_adddup2(actions, spare + i, i);
  posix_spawn_file_actions_addclosefrom_np(actions, count + 1);
}

static int spawn(const Command *command, const int *descriptors, int count, int lifeline,
                 pid_t *id) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  plan_descriptors(&actions, descriptors, count, lifeline);
  if (command->directory)
    posix_spawn_file_actions_addchdir_np(&actions, command->directory);

  sigset_t none, all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  Arena arena = {0};
  int failure = posix_spawnp(id, command->arguments[0], &actions, &attributes,
                             (char *const *)command->arguments,
                             changed_environment(command->environment, &arena));
  arena_free(&arena);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return failure;
}

// Gives the fork what spawn() gives a program.
static int fork_and_call(const Command *command, const int *descriptors, int count, int lifeline,
                         pid_t *id) {
  if ((*id = fork()) < 0)
    return errno;
  setpgid(*id, *id); // By both, so that it holds whichever goes on first.
  if (*id)
    return 0;
  int spare = first_spare(descriptors, count, lifeline), nothing = open("/dev/null", O_RDWR);
  spare = nothing < spare ? spare : nothing + 1;
  for (int i = 0; i <= count; i++) {
    int source = i < count ? descriptors[i] : lifeline;
    dup2(source < 0 ? nothing : source, spare + i);
  }
  for (int i = 0; i <= count; i++)
    dup2(spare + i, i);
  closefrom(count + 1);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  Arena arena = {0};
  environ = (char **)changed_environment(command->environment, &arena);
  int argument_count = 0;
  while (command->arguments[argument_count])
    argument_count++;
  _exit(command->directory && chdir(command->directory)
            ? EXIT_FAILURE
            : command->function(argument_count, (char **)command->arguments));
}

bool process_start(const Command *command, const int *descriptors, size_t count, Process *process,
                   Error *error) {
  *process = (Process){0};
  int lifeline[2];
  if (pipe2(lifeline, O_CLOEXEC))
    return error_set(error, "cannot start %s: %m", command->arguments[0]);
  pid_t id;
  int failure = (command->function ? fork_and_call : spawn)(command, descriptors, (int)count,
                                                            lifeline[0], &id);
  if (failure) {
    close(lifeline[0]);
    close(lifeline[1]);
    errno = failure;
    return error_set(error, "cannot start %s: %m", command->arguments[0]);
  }
  fcntl(lifeline[0], F_SETOWN, -id);
  fcntl(lifeline[0], F_SETSIG, SIGKILL);
  fcntl(lifeline[0], F_SETFL, O_ASYNC);
  close(lifeline[0]);
  *process = (Process){id, lifeline[1]};
  return true;
}

// Leaves the child unreaped, so that its group's id stays ours until process_finish.
bool process_has_ended(const Process *process) {
  siginfo_t end = {0};
  return waitid(P_PID, (id_t)process->id, &end, WEXITED | WNOHANG | WNOWAIT) || end.si_pid;
}

static double seconds_of(struct timeval time) {
  return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

void process_finish(Process *process, CommandResult *result) {
  if (!process->id)
    return;
  kill(-process->id, SIGKILL);
  int status = 0;
  struct rusage usage = {0};
  while (wait4(process->id, &status, 0, &usage) < 0 && errno == EINTR)
    continue;
  close(process->lifeline);
  *process = (Process){0};
  if (!result)
    return;
  result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  result->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
  result->cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
}

// Waits with `signals` blocked. The terminal's signals reach the child by themselves.
static void wait_in_foreground(pid_t id, const sigset_t *signals, double seconds,
                               CommandResult *result) {
  const double seconds_to_clean_up = 5;
  double deadline = seconds > 0 ? process_clock() + seconds : INFINITY;
  int status = 0;
  while (!waitpid(id, &status, WNOHANG)) {
    siginfo_t sent;
    int number = sigtimedwait(signals, &sent, &(struct timespec){0, TICK_MILLISECONDS * 1000000L});
    if (number > 0 && number != SIGCHLD && sent.si_code != SI_KERNEL)
      kill(id, number);
    if (process_clock() > deadline) {
      kill(id, result->timed_out ? SIGKILL : SIGTERM);
      result->timed_out = true;
      deadline += seconds_to_clean_up;
    }
  }
  result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  result->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
}

bool process_run_in_foreground(const Command *command, int output, CommandResult *result,
                               Error *error) {
  static const int caught[] = {SIGINT, SIGQUIT, SIGTERM, SIGCHLD};
  sigset_t signals, own, restored;
  sigemptyset(&signals);
  for (size_t i = 0; i < COUNT_OF(caught); i++)
    sigaddset(&signals, caught[i]);
  sigprocmask(SIG_BLOCK, &signals, &own);
  sigemptyset(&restored);
  sigaddset(&restored, SIGXFSZ);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &own);
  posix_spawnattr_setsigdefault(&attributes, &restored);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  Arena arena = {0};
  pid_t id;
  int failure = posix_spawnp(&id, command->arguments[0], &actions, &attributes,
                             (char *const *)command->arguments,
                             changed_environment(command->environment, &arena));
  arena_free(&arena);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  *result = (CommandResult){0};
  if (!failure)
    wait_in_foreground(id, &signals, command->timeout_seconds, result);
  while (sigtimedwait(&signals, NULL, &(struct timespec){0}) > 0)
    continue;
  sigprocmask(SIG_SETMASK, &own, NULL);
  return !failure ||
         error_set(error, "cannot start %s: %s", command->arguments[0], strerror(failure));
}

// Field `number` of a stat file, counted from 1 as in proc(5). Field 3, the state, is a letter.
static long stat_field(const char *path, int number) {
  char text[1024] = "";
  int file = open(path, O_RDONLY | O_CLOEXEC);
  ssize_t size = file < 0 ? -1 : read(file, text, sizeof text - 1);
  if (file >= 0)
    close(file);
  const char *field = size > 0 ? strrchr(text, ')') : NULL;
  for (int i = 2; field && i < number; i++)
    field = strchr(field + 1, ' ');
  if (!field)
    return 0;
  return number == 3 ? field[1] : strtol(field + 1, NULL, 10);
}

static ProcessUsage usage_of(pid_t id);

// Adds the usage of a process's children, so that a driver which waits for one does not look hung.
// PoCL sleeps while its linker works, or waits for a processor.
static void add_children(const char *list_path, ProcessUsage *usage) {
  Arena arena = {0};
  Error ignored;
  char *list = file_read(list_path, 1 << 16, &arena, NULL, &ignored);
  for (long child; list && (child = strtol(list, &list, 10));) {
    ProcessUsage more = usage_of((pid_t)child);
    usage->cpu_seconds += more.cpu_seconds;
    usage->is_idle &= more.is_idle;
  }
  arena_free(&arena);
}

static ProcessUsage usage_of(pid_t id) {
  enum { STATE = 3, USER_TIME = 14, CHILDREN_SYSTEM_TIME = 17, RESIDENT_PAGES = 24 };
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/stat", id);
  ProcessUsage usage = {.is_idle = true};
  for (int field = USER_TIME; field <= CHILDREN_SYSTEM_TIME; field++)
    usage.cpu_seconds += (double)stat_field(path, field) / (double)sysconf(_SC_CLK_TCK);
  usage.resident_bytes = (size_t)(stat_field(path, RESIDENT_PAGES) * sysconf(_SC_PAGESIZE));

  snprintf(path, sizeof path, "/proc/%d/task/*", id);
  glob_t threads = {0};
  glob(path, GLOB_NOSORT, NULL, &threads);
  for (size_t i = 0; i < threads.gl_pathc; i++) {
    snprintf(path, sizeof path, "%s/stat", threads.gl_pathv[i]);
    // A child that has ended, and is not reaped, must not hide a deadlock.
    long state = stat_field(path, STATE);
    usage.is_idle &= state == 'S' || state == 'Z';
    snprintf(path, sizeof path, "%s/children", threads.gl_pathv[i]);
    add_children(path, &usage);
  }
  globfree(&threads);
  return usage;
}

ProcessUsage process_usage(const Process *process) {
  return usage_of(process->id);
}

typedef LIST(char) Heard;

// Closes the pipe at its end.
static void read_pipe(struct pollfd *pipe, Heard *text, Arena *arena) {
  while (text->capacity - text->count < 4096)
    text->items = arena_grow(arena, text->items, &text->capacity, 1);
  ssize_t size = read(pipe->fd, text->items + text->count, text->capacity - text->count - 1);
  if (size > 0)
    text->count += (size_t)size;
  text->items[text->count] = '\0';
  if (size == 0 || (size < 0 && errno != EINTR)) {
    close(pipe->fd);
    pipe->fd = -1;
  }
}

static bool has_had_its_time(const Process *process, const Command *command, double waited) {
  double seconds = command->timeout_seconds;
  bool is_late = seconds > 0 && waited > seconds;
  if (!is_late || !command->excuses_load)
    return is_late;
  ProcessUsage usage = process_usage(process);
  return usage.is_idle || usage.cpu_seconds > seconds;
}

static void collect(const Process *process, struct pollfd pipes[2], const Command *command,
                    Arena *arena, CommandResult *result) {
  Heard texts[2] = {0};
  double waited = 0;
  int pause = 0;
  while (!result->timed_out && !result->said_too_much) {
    bool ended = process_has_ended(process), is_open = pipes[0].fd >= 0 || pipes[1].fd >= 0;
    // A child closes its pipes a moment before it ends.
    pause = is_open ? 0 : (pause < TICK_MILLISECONDS ? pause + 1 : pause);
    double before = process_clock();
    int ready = poll(pipes, 2, ended ? 0 : (is_open ? TICK_MILLISECONDS : pause));
    if (ended && !ready)
      break;
    for (size_t i = 0; ready > 0 && i < 2; i++)
      if (pipes[i].revents)
        read_pipe(&pipes[i], &texts[i], arena);
    waited += fmin(process_clock() - before, 2e-3 * (double)TICK_MILLISECONDS);
    result->timed_out =
        has_had_its_time(process, command, waited) || (command->cancel && *command->cancel);
    result->said_too_much =
        command->output_limit && texts[0].count + texts[1].count > command->output_limit;
  }
  result->output = texts[0].items ? texts[0].items : arena_alloc(arena, 1);
  result->errors = texts[1].items ? texts[1].items : arena_alloc(arena, 1);
  result->output_size = texts[0].count;
}

// posix_spawn cannot set a limit, so the child gets it in its first moments.
static void set_limit(const Process *process, __rlimit_resource_t resource, size_t bytes) {
  struct rlimit limit;
  if (!bytes || prlimit(process->id, resource, NULL, &limit))
    return;
  limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
  prlimit(process->id, resource, &limit, NULL);
}

// A write that is cut short sets no errno, but the next one does.
static bool write_input(int file, const char *bytes, size_t size) {
  ssize_t written = 0;
  for (size_t done = 0; done < size && written >= 0; done += (size_t)written)
    written = pwrite(file, bytes + done, size - done, (off_t)done);
  return written >= 0;
}

bool process_run(const Command *command, Arena *arena, CommandResult *result, Error *error) {
  *result = (CommandResult){0};
  int input = memfd_create("input", MFD_CLOEXEC), output[2] = {-1, -1}, errors[2] = {-1, -1};
  bool started = input >= 0 && !pipe2(output, O_CLOEXEC) && !pipe2(errors, O_CLOEXEC) &&
                 (!command->input || write_input(input, command->input, command->input_size));
  Process process;
  if (started)
    started = process_start(command, (int[]){input, output[1], errors[1]}, 3, &process, error);
  else
    error_set(error, "cannot start %s: %m", command->arguments[0]);
  close(input);
  close(output[1]);
  close(errors[1]);

  struct pollfd pipes[2] = {{output[0], POLLIN, 0}, {errors[0], POLLIN, 0}};
  if (started) {
    set_limit(&process, RLIMIT_DATA, command->memory_limit);
    set_limit(&process, RLIMIT_STACK, command->stack_limit);
    collect(&process, pipes, command, arena, result);
    process_finish(&process, result);
  }
  close(pipes[0].fd);
  close(pipes[1].fd);
  return started;
}
