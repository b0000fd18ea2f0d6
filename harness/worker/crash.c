// Notes a crash's signal and top frames in the mailbox. The handler calls functions that are not
// safe in one, which can only lose the frames: the signal is noted first, and a stuck worker is
// ended.
#include "harness/worker/crash.h"

#include "oracles/support/base/file.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MOST_FRAMES = 26, OWN_FRAMES = 2, STACK_SIZE = 1 << 17 };

// A signal handler has no other way to reach it.
static Mailbox *report; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

// Code that is in no file, or in a file of the driver's cache, is a compiled kernel.
static void write_frame(const char *address) {
  size_t used = strlen(report->frames), room = sizeof report->frames - used;
  const char *scratch = getenv("TMPDIR");
  Dl_info place;
  if (!dladdr(address, &place) || (scratch && !strncmp(place.dli_fname, scratch, strlen(scratch))))
    snprintf(report->frames + used, room, "%s\n", KERNEL_FRAME);
  else if (place.dli_sname)
    snprintf(report->frames + used, room, "%s %.120s\n", path_name(place.dli_fname),
             place.dli_sname);
  else
    snprintf(report->frames + used, room, "%s +0x%tx\n", path_name(place.dli_fname),
             address - (const char *)place.dli_fbase);
}

// LLVM's handler for an abort ends the process, and so ours would never run. So ours stays, and
// calls the driver's once the frames are noted: that one may print which pass was running.
static struct sigaction drivers_abort; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

static int set_handler(int number, const struct sigaction *action, struct sigaction *former) {
  __typeof__(sigaction) *set = dlsym(RTLD_NEXT, "sigaction");
  return set(number, action, former);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int sigaction(int number, const struct sigaction *action, struct sigaction *former) {
  if (number != SIGABRT || !report)
    return set_handler(number, action, former);
  if (former)
    *former = drivers_abort;
  if (action)
    drivers_abort = *action;
  return 0;
}

static void note_crash(int number, siginfo_t *details, void *context) {
  if (atomic_exchange(&report->signal, number))
    sleep(2); // Another thread is here already, and will end the process.
  void *frames[MOST_FRAMES];
  int count = backtrace(frames, MOST_FRAMES);
  for (int i = OWN_FRAMES; i < count; i++)
    write_frame(frames[i]);
  if (number == SIGABRT && drivers_abort.sa_handler != SIG_DFL &&
      drivers_abort.sa_handler != SIG_IGN)
    drivers_abort.sa_sigaction(number, details, context);
  _exit(EXIT_FAILURE);
}

typedef struct {
  void *(*work)(void *);
  void *context;
} ThreadStart;

static void free_stack(void *stack) {
  sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
  free(stack);
}

static void *start_thread(void *context) {
  ThreadStart start = *(ThreadStart *)context;
  void *result;
  sigaltstack(&(stack_t){.ss_sp = context, .ss_size = STACK_SIZE}, NULL);
  pthread_cleanup_push(free_stack, context);
  result = start.work(start.context);
  pthread_cleanup_pop(true);
  return result;
}

// Takes the place of the C library's for the driver, to give each of its threads a stack for the
// handler. Without one, a kernel that overflows its stack ends the process with no frames.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*work)(void *),
                   void *context) {
  __typeof__(pthread_create) *create = dlsym(RTLD_NEXT, "pthread_create");
  ThreadStart *stack = malloc(STACK_SIZE);
  if (!stack)
    return EAGAIN;
  *stack = (ThreadStart){work, context};
  int failure = create(thread, attributes, start_thread, stack);
  if (failure)
    free(stack);
  return failure;
}

void crash_report_to(Mailbox *mailbox) {
  report = mailbox;
  setrlimit(RLIMIT_CORE, &(struct rlimit){0});
  void *frame;
  backtrace(&frame, 1); // Its first call loads a library.
  static char stack[STACK_SIZE];
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
  for (size_t i = 0; i < COUNT_OF(signals); i++)
    set_handler(
        signals[i],
        &(struct sigaction){.sa_sigaction = note_crash, .sa_flags = SA_ONSTACK | SA_SIGINFO}, NULL);
}
