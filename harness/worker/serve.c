// Keeps programs in their slots, and hands each request to the part that carries it out.
#include "harness/worker/serve.h"

#include "harness/worker/crash.h"
#include "harness/worker/create_program.h"
#include "harness/worker/interpreter.h"
#include "harness/worker/launch.h"
#include "harness/worker/llvm_options.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
  cl_program program;
  cl_kernel kernel; // The latest one used,
  char *name;       // and its name.
} Slot;

typedef struct {
  Device device;
  Pool pool;
  Slot slots[PROGRAM_SLOTS];
  Mailbox *mailbox;
  size_t memory_size;
  int user_folder, scratch_folder;
} Server;

static const char *text_at(const Mailbox *mailbox, size_t place) {
  return (const char *)mailbox + place;
}

static void release_kernel(Slot *slot) {
  if (slot->kernel)
    clReleaseKernel(slot->kernel);
  free(slot->name);
  *slot = (Slot){.program = slot->program};
}

// Only a crash matters here. The kernels are not kept, so that the program can be released.
static void make_kernels(cl_program program) {
  cl_uint count = 0;
  if (clCreateKernelsInProgram(program, 0, NULL, &count) || !count)
    return;
  Arena arena = {0};
  cl_kernel *kernels = ARENA_ARRAY(&arena, cl_kernel, count);
  if (!clCreateKernelsInProgram(program, count, kernels, NULL))
    for (cl_uint i = 0; i < count; i++)
      clReleaseKernel(kernels[i]);
  arena_free(&arena);
}

static void build(const Device *device, Slot *slot, Mailbox *mailbox) {
  mailbox->phase = PHASE_RELEASE;
  release_kernel(slot);
  if (slot->program)
    clReleaseProgram(slot->program);

  mailbox->phase = PHASE_BUILD;
  mailbox->build_log[0] = '\0';
  if (mailbox->request.script) {
    slot->program = interpreter_run(device, mailbox, NULL, NULL, &mailbox->status);
    return;
  }
  const char *source = text_at(mailbox, mailbox->request.source);
  if (!create_program(device, source, &slot->program, &mailbox->status))
    return;
  cl_int code = clBuildProgram(slot->program, 1, &device->id,
                               text_at(mailbox, mailbox->request.options), NULL, NULL);
  fflush(stdout); // A driver may have dumped its IR there.
  if (!call_succeeded(&mailbox->status, "clBuildProgram", code))
    copy_build_log(device, slot->program, mailbox);
  else if (mailbox->request.makes_kernels)
    make_kernels(slot->program);
}

// A kernel that cannot be made is an error of each case.
static cl_kernel find_kernel(Slot *slot, Mailbox *mailbox) {
  const Request *request = &mailbox->request;
  const char *name = text_at(mailbox, request->kernel);
  if (slot->name && !strcmp(slot->name, name))
    return slot->kernel;
  mailbox->phase = PHASE_BUILD;
  release_kernel(slot);
  cl_int code;
  cl_kernel kernel = clCreateKernel(slot->program, name, &code);
  SharedCase *cases = (SharedCase *)text_at(mailbox, request->cases);
  for (size_t i = 0; i < request->case_count; i++)
    call_succeeded(&cases[i].status, "clCreateKernel", code);
  if (code == CL_SUCCESS)
    *slot = (Slot){slot->program, kernel, strdup(name)};
  return slot->kernel;
}

// A build may read paths that are relative to the user's folder. A launch may leave litter, as
// PoCL does with its graph of a kernel that it cannot compile.
static void enter_folder(const Server *server, RequestKind kind) {
  int ignored = fchdir(kind == REQUEST_RUN ? server->scratch_folder : server->user_folder);
  (void)ignored; // Only the litter's place is at stake.
}

static void answer(Server *server) {
  Mailbox *mailbox = server->mailbox;
  enter_folder(server, mailbox->request.kind);
  Slot *slot = &server->slots[mailbox->request.slot];
  if (mailbox->request.kind == REQUEST_BUILD) {
    build(&server->device, slot, mailbox);
    return;
  }
  cl_kernel kernel = find_kernel(slot, mailbox);
  const SharedCase *first = (const SharedCase *)text_at(mailbox, mailbox->request.cases);
  if (mailbox->request.kind == REQUEST_KERNEL_LIMITS) {
    mailbox->largest_group = kernel ? device_largest_group(&server->device, kernel) : 0;
    mailbox->sub_group_size = kernel && first->range.local[0]
                                  ? query_sub_group_size(server->device.id, kernel, &first->range)
                                  : 0;
  } else if (kernel && mailbox->request.script) {
    launch_script(&server->device, slot->program, kernel, mailbox);
  } else if (kernel) {
    launch_batch(&server->device, &server->pool, kernel, mailbox);
  }
}

static Mailbox *map_memory(size_t size) {
  void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, WORKER_MEMORY, 0);
  if (memory == MAP_FAILED) {
    // As the kernel ends a process for lack of memory: no fault of the driver.
    perror("clverdict-worker: cannot map the shared memory");
    raise(SIGKILL);
  }
  return memory;
}

// Neither this nor describe() returns or calls exit(): drivers crash and hang in their destructors.
static _Noreturn void serve(unsigned device_index) {
  Mailbox *mailbox = map_memory(sizeof(Mailbox));
  crash_report_to(mailbox);
  const char *scratch = getenv("TMPDIR");
  Server server = {.user_folder = open(".", O_PATH | O_CLOEXEC),
                   .scratch_folder = open(scratch ? scratch : ".", O_PATH | O_CLOEXEC)};
  bool is_open = device_open(device_index, &server.device, &mailbox->status);
  mailbox->alignment = server.device.alignment;
  llvm_options_apply();
  char knock = 0;
  while (write(WORKER_SOCKET, &knock, 1) == 1 && read(WORKER_SOCKET, &knock, 1) == 1 && is_open) {
    if (server.memory_size != mailbox->request.memory_size) {
      if (server.mailbox)
        munmap(server.mailbox, server.memory_size);
      server.memory_size = mailbox->request.memory_size;
      server.mailbox = map_memory(server.memory_size);
    }
    answer(&server);
    fflush(stdout);
  }
  _exit(EXIT_SUCCESS);
}

static size_t count_busy_threads(void) {
  glob_t threads = {0};
  size_t count = 0;
  glob("/proc/self/task/*/stat", 0, NULL, &threads);
  for (size_t i = 0; i < threads.gl_pathc; i++) {
    char line[128] = "";
    int file = open(threads.gl_pathv[i], O_RDONLY | O_CLOEXEC);
    count +=
        read(file, line, sizeof line - 1) > 0 && (strstr(line, ") R ") || strstr(line, ") D "));
    close(file);
  }
  globfree(&threads);
  return count;
}

// Mesa writes its cache on a thread of low priority, which the end of the process would cut short.
static void await_cache(void) {
  enum { PAUSE_MICROSECONDS = 10000, MOST_PAUSES = 2000 };
  for (int i = 0; i < MOST_PAUSES && count_busy_threads() > 1; i++)
    usleep(PAUSE_MICROSECONDS);
}

static _Noreturn void describe(const char *library, bool fills_cache) {
  // Drivers print to standard output too.
  int output = dup(STDOUT_FILENO);
  FILE *out = output < 0 ? NULL : fdopen(output, "w");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  if (out)
    devices_describe(out, library);
  if (fills_cache)
    await_cache();
  _exit(!out || fflush(out) ? EXIT_FAILURE : EXIT_SUCCESS);
}

int serve_main(int count, char **arguments) {
  // A batch system signals every process of a job, and the main program decides what then happens.
  sigset_t requests_to_end;
  sigemptyset(&requests_to_end);
  sigaddset(&requests_to_end, SIGINT);
  sigaddset(&requests_to_end, SIGTERM);
  sigprocmask(SIG_BLOCK, &requests_to_end, NULL);

  if (count == 3 && !strcmp(arguments[1], "describe"))
    describe(arguments[2], false);
  if (count == 3 && !strcmp(arguments[1], "describe-and-cache"))
    describe(arguments[2], true);
  if (count == 3 && !strcmp(arguments[1], "serve"))
    serve((unsigned)strtoul(arguments[2], NULL, 10));

  return 2;
}
