// The one place that starts, watches and reaps subprocesses. Each child leads a process group of
// its own, so Ctrl-C does not reach it, and the whole group dies with us, even after `kill -9`.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/base/error.h"

#include <stdatomic.h>
#include <sys/types.h>

typedef struct {
  const char *const *arguments; // Ends with NULL. The first is looked up in PATH.
  // Changes to our environment, ending with NULL: NAME=VALUE sets and NAME removes. Or NULL.
  const char *const *environment;
  const char *directory; // NULL for ours.
  // If set, a fork of ours calls this with the arguments, in place of starting a program. That also
  // works under an emulator. Our other threads must hold no lock but malloc's.
  int (*function)(int count, char **arguments);
  // The rest is for process_run alone.
  const char *input; // Standard input; NULL for none.
  size_t input_size;
  double timeout_seconds; // 0 for none. Time in which we are stopped or suspended does not count.
  bool excuses_load;      // Nor does time in which the child waits for a processor.
  const atomic_bool *cancel; // Once set, the time is up. May be NULL.
  // In bytes; 0 for none. Past the first its allocations fail, and past the last it is ended.
  size_t memory_limit, stack_limit, output_limit;
} Command;

typedef struct {
  char *output, *errors; // Standard output and standard error, each with a terminator.
  size_t output_size;
  int exit_status; // Meaningful when `signal` is 0.
  int signal;
  bool timed_out, said_too_much;
  double cpu_seconds;
} CommandResult;

// Runs `command` to its end, from any thread. False only if it could not be started.
bool process_run(const Command *command, Arena *arena, CommandResult *result, Error *error);

// Runs a user's own command as a shell would: on our terminal, in our process group, with our
// descriptors, and with `output` as its standard output. Ctrl-C and SIGTERM end it and not us, as
// does its timeout. No other thread may be running. Fills `exit_status`, `signal` and `timed_out`.
bool process_run_in_foreground(const Command *command, int output, CommandResult *result,
                               Error *error);

// A child that runs beside us. `id` is 0 when there is none.
typedef struct {
  pid_t id;
  int lifeline;
} Process;

// `descriptors[i]` becomes the child's descriptor i, where -1 stands for /dev/null. `count` is at
// least 3.
bool process_start(const Command *command, const int *descriptors, size_t count, Process *process,
                   Error *error);
bool process_has_ended(const Process *process);
// Kills what is left of the child's group and reaps the child. Fills `exit_status`, `signal` and
// `cpu_seconds` of `result`, which may be NULL.
void process_finish(Process *process, CommandResult *result);

typedef struct {
  double cpu_seconds; // Of all its threads, and its children's.
  size_t resident_bytes;
  // Every thread sleeps, in its children too: none runs, is stopped, or waits for a processor or a
  // disk.
  bool is_idle;
} ProcessUsage;
ProcessUsage process_usage(const Process *process);

// The processors that we may run on.
unsigned process_core_count(void);
// The path of `name` in the folder of the running program.
char *process_sibling(const char *name, Arena *arena);
// Seconds since some moment, without the time in which the machine was suspended.
double process_clock(void);
// The processor time that the calling thread has had.
double process_thread_clock(void);
