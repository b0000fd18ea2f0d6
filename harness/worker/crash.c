// Notes a crash's signal and top frames in the mailbox. The handler calls functions that are not
// safe in one, which can only lose the frames: the signal is noted first, and a stuck worker is
// ended.
#include "harness/worker/crash.h"

#include "oracles/support/base/file.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MOST_FRAMES = 14, OWN_FRAMES = 2, STACK_SIZE = 1 << 17 };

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

static void note_crash(int number) {
  if (atomic_exchange(&report->signal, number))
    sleep(2); // Another thread is here already, and will end the process.
  void *frames[MOST_FRAMES];
  int count = backtrace(frames, MOST_FRAMES);
  for (int i = OWN_FRAMES; i < count; i++)
    write_frame(frames[i]);
  _exit(EXIT_FAILURE);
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
    sigaction(signals[i], &(struct sigaction){.sa_handler = note_crash, .sa_flags = SA_ONSTACK},
              NULL);
}
