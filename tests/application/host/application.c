// An OpenCL application for `check` to watch: application KERNELS.cl SCENE [FILE]. Each kernel is
// launched in the way that its name says. It builds with $OPTIONS, prints a sum of its results, and
// exits with 7.
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <pthread.h>
#include <semaphore.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COUNT = 256, BYTES = COUNT * sizeof(cl_uint), GROUP = 8, MOST_FILE_BYTES = 1 << 24 };

typedef struct {
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
  cl_program program;
  char **arguments;
  cl_uint numbers[4 * COUNT];
  cl_kernel pending; // For the callback to launch,
  sem_t is_launched; // which it then says.
} Host;

#define NEED(ok) ((ok) ? (void)0 : (fprintf(stderr, "line %d failed\n", __LINE__), _exit(99)))
#define SET(kernel, index, value) NEED(!clSetKernelArg(kernel, index, sizeof(value), &(value)))

static cl_mem buffer(Host *host, cl_mem_flags flags, size_t size) {
  return clCreateBuffer(host->context, flags | CL_MEM_COPY_HOST_PTR, size, host->numbers, NULL);
}

static cl_mem part(cl_mem whole, size_t start, size_t size) {
  return clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){start, size},
                           NULL);
}

static cl_kernel kernel_with(Host *host, const char *name, cl_mem to, cl_mem from) {
  cl_kernel kernel = clCreateKernel(host->program, name, NULL);
  SET(kernel, 0, to);
  SET(kernel, 1, from);
  return kernel;
}

static void enqueue(cl_command_queue queue, cl_kernel kernel, const cl_event *wait,
                    cl_event *event) {
  NEED(!clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, &(size_t){GROUP},
                               wait != NULL, wait, event));
}

static void print_sum(Host *host, cl_mem memory) {
  cl_uint values[COUNT], sum = 0;
  NEED(!clEnqueueReadBuffer(host->queue, memory, CL_TRUE, 0, BYTES, values, 0, NULL, NULL));
  for (size_t i = 0; i < COUNT; i++)
    sum = sum * 31 + values[i];
  printf("sum %u\n", sum);
}

static void launch(Host *host, const char *name, cl_mem to, cl_mem from) {
  enqueue(host->queue, kernel_with(host, name, to, from), NULL, NULL);
  print_sum(host, to);
}

static void launch_plainly(Host *host, const char *name) {
  launch(host, name, buffer(host, 0, BYTES), buffer(host, 0, BYTES));
}

static void use_svm(Host *host) {
  cl_uint *shared = clSVMAlloc(host->context, CL_MEM_READ_WRITE, 3UL * BYTES, 0);
  NEED(
      !clEnqueueSVMMemcpy(host->queue, CL_TRUE, shared, host->numbers, 3UL * BYTES, 0, NULL, NULL));
  cl_kernel kernel = clCreateKernel(host->program, "in_shared_memory", NULL);
  NEED(!clSetKernelArgSVMPointer(kernel, 0, shared + COUNT + 3) &&
       !clSetKernelArgSVMPointer(kernel, 1, shared + 1));
  enqueue(host->queue, clCloneKernel(kernel, NULL), NULL, NULL);
  clFinish(host->queue);
}

static void use_image(Host *host) {
  cl_mem to = buffer(host, 0, BYTES);
  cl_mem image = clCreateImage(
      host->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_NO_ACCESS,
      &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT32},
      &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, .image_width = COUNT / 2, .image_height = 2},
      host->numbers, NULL);
  cl_sampler sampler =
      clCreateSampler(host->context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL);
  cl_kernel kernel = kernel_with(host, "with_image", to, image);
  SET(kernel, 2, sampler);
  enqueue(host->queue, kernel, NULL, NULL);
  print_sum(host, to);
}

static void use_memory(Host *host) {
  static cl_uint own[COUNT] __attribute__((aligned(4096)));
  cl_mem plain = buffer(host, 0, BYTES), whole = buffer(host, 0, 4UL * BYTES);
  launch(host, "hidden_from_host",
         clCreateBuffer(host->context, CL_MEM_USE_HOST_PTR, BYTES, own, NULL),
         buffer(host, CL_MEM_HOST_NO_ACCESS, BYTES));
  launch(host, "one_buffer_twice", plain, plain);
  launch(host, "in_sub_buffers", part(whole, 2UL * BYTES, BYTES), part(whole, BYTES, BYTES));
  launch(host, "in_overlapping_views", part(whole, 2UL * BYTES, BYTES), whole);
  use_svm(host);
  use_image(host);

  cl_kernel kernel = kernel_with(host, "with_zeros", plain, NULL);
  cl_ulong zero = 0;
  SET(kernel, 2, zero);
  NEED(!clSetKernelArg(kernel, 3, sizeof zero, NULL));
  SET(kernel, 4, whole);
  enqueue(host->queue, kernel, NULL, NULL);
  NEED(!clEnqueueNDRangeKernel(host->queue, kernel_with(host, "sees_local_size", plain, whole), 1,
                               NULL, &(size_t){COUNT}, NULL, 0, NULL, NULL));
  print_sum(host, plain);
  launch_plainly(host, "unchecked");
}

// The input is written only once the user event is set, and the output is overwritten at once.
static void use_user_event(Host *host) {
  cl_command_queue queue = clCreateCommandQueue(
      host->context, host->device,
      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE, NULL);
  cl_mem to = buffer(host, 0, BYTES), from = buffer(host, 0, BYTES);
  cl_event user = clCreateUserEvent(host->context, NULL), written = NULL, launched = NULL;
  NEED(!clEnqueueWriteBuffer(queue, from, CL_FALSE, 0, BYTES, host->numbers + COUNT, 1, &user,
                             &written));
  enqueue(queue, kernel_with(host, "behind_user_event", to, from), &written, &launched);
  NEED(!clEnqueueWriteBuffer(queue, to, CL_FALSE, 0, BYTES / 2, host->numbers, 1, &launched, NULL));
  NEED(!clSetUserEventStatus(user, CL_COMPLETE) && !clFinish(queue));
  cl_command_type type = 0;
  cl_ulong end = 0;
  NEED(!clGetEventInfo(launched, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL) &&
       type == CL_COMMAND_NDRANGE_KERNEL);
  NEED(!clGetEventProfilingInfo(launched, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL) && end);
  NEED(!clReleaseEvent(launched) && !clReleaseCommandQueue(queue));
  print_sum(host, to);
}

static void launch_pending(cl_event event, cl_int status, void *context) {
  (void)event, (void)status;
  Host *host = context;
  enqueue(host->queue, host->pending, NULL, NULL);
  sem_post(&host->is_launched);
}

static void use_callback(Host *host) {
  cl_mem to = buffer(host, 0, BYTES);
  cl_event user = clCreateUserEvent(host->context, NULL);
  host->pending = kernel_with(host, "from_callback", to, buffer(host, 0, BYTES));
  sem_init(&host->is_launched, 0, 0);
  NEED(!clSetEventCallback(user, CL_COMPLETE, launch_pending, host) &&
       !clSetUserEventStatus(user, CL_COMPLETE));
  sem_wait(&host->is_launched);
  print_sum(host, to);
}

static void *run_thread(void *context) {
  Host *host = context;
  cl_command_queue queue = clCreateCommandQueue(host->context, host->device, 0, NULL);
  enqueue(queue, kernel_with(host, "from_threads", buffer(host, 0, BYTES), buffer(host, 0, BYTES)),
          NULL, NULL);
  NEED(!clFinish(queue) && !clReleaseCommandQueue(queue));
  return NULL;
}

static void use_threads_and_child(Host *host) {
  pthread_t threads[4];
  for (size_t i = 0; i < 4; i++)
    NEED(!pthread_create(&threads[i], NULL, run_thread, host));
  for (size_t i = 0; i < 4; i++)
    pthread_join(threads[i], NULL);
  pid_t child = 0;
  fflush(stdout);
  NEED(!posix_spawn(&child, host->arguments[0], NULL, NULL,
                    (char *[]){host->arguments[0], host->arguments[1], "child", NULL}, environ));
  waitpid(child, NULL, 0);
}

static cl_program from_text(Host *host, const char *text) {
  return clCreateProgramWithSource(host->context, 1, &text, NULL, NULL);
}

// Both units have the header's type, a `scale` of their own, and another value of FACTOR.
static void use_linker(Host *host) {
  static const char *const texts[] = {
      "#include NAME(pair.h)\nstatic uint scale(uint x) { return x * FACTOR; }\n"
      "uint mix_up(Pair p) { return scale(p.a) + p.b; }\n",
      "#include \"pair.h\"\nstatic uint scale(uint x) { return x + FACTOR; }\n"
      "kernel void linked(global uint *to, global const uint *from) {\n"
      "  to[get_global_id(0)] = mix_up((Pair){from[get_global_id(0)], scale(1)});\n}\n"};
  static const char *const options[] = {"-DFACTOR=3 -DNAME(x)=#x", "-DFACTOR=50"};
  cl_program header =
                 from_text(host, "typedef struct { uint a, b; } Pair;\nuint mix_up(Pair p);\n"),
             units[2];
  for (size_t i = 0; i < 2; i++) {
    units[i] = from_text(host, texts[i]);
    NEED(!clCompileProgram(units[i], 0, NULL, options[i], 1, &header, (const char *[]){"pair.h"},
                           NULL, NULL));
  }
  host->program = clLinkProgram(host->context, 0, NULL, NULL, 2, units, NULL, NULL, NULL);
  launch_plainly(host, "linked");
}

static void use_everything(Host *host) {
  use_memory(host);
  use_user_event(host);
  use_callback(host);
  use_threads_and_child(host);
  use_linker(host);
}

static void make_mistakes(Host *host) {
  cl_mem plain = buffer(host, 0, BYTES), whole = buffer(host, 0, 4UL * BYTES);
  launch_plainly(host, "lacks_fence");
  launch(host, "two_problems", plain, plain);
  launch(host, "past_sub_buffer", plain, part(whole, BYTES, BYTES - 4));
  launch(host, "against_flags", buffer(host, CL_MEM_READ_ONLY, BYTES), plain);
}

static void repeat(Host *host) {
  cl_mem to = buffer(host, 0, BYTES), from = buffer(host, 0, BYTES);
  for (size_t i = 0; i < 10; i++)
    launch(host, "repeated", to, from);
}

static void crash(Host *host) {
  cl_kernel kernel = kernel_with(host, "fifth_is_wild", buffer(host, 0, BYTES), NULL);
  for (cl_ulong i = 1; i < 10; i++) {
    cl_ulong index = i == 5 ? 1ULL << 58 : 0;
    SET(kernel, 1, index);
    enqueue(host->queue, kernel, NULL, NULL);
  }
  clFinish(host->queue);
}

static void hang(Host *host) {
  launch_plainly(host, "spins");
}

static void abandon(Host *host) {
  cl_event user = clCreateUserEvent(host->context, NULL);
  enqueue(host->queue,
          kernel_with(host, "behind_user_event", buffer(host, 0, BYTES), buffer(host, 0, BYTES)),
          &user, NULL);
}

static void be_child(Host *host) {
  launch_plainly(host, "from_child");
}

// Its size is 0 if it is not there.
static char *read_file(const char *path, size_t *size) {
  static char bytes[MOST_FILE_BYTES];
  FILE *file = path ? fopen(path, "rbe") : NULL;
  *size = file ? fread(bytes, 1, sizeof bytes - 1, file) : 0;
  if (file)
    fclose(file);
  return bytes;
}

// The file has the kernel `k(global uint *out, uint a, uint b)`, and a constant with the id 5.
static void launch_module(Host *host, const char *path) {
  size_t size = 0;
  char *words = read_file(path, &size);
  host->program = clCreateProgramWithIL(host->context, words, size, NULL);
  for (cl_uint value = 39; value <= 40; value++)
    NEED(!clSetProgramSpecializationConstant(host->program, 5, sizeof value, &value));
  NEED(!clBuildProgram(host->program, 0, NULL, NULL, NULL, NULL));
  NEED(!clSetProgramSpecializationConstant(host->program, 5, sizeof(cl_uint), &(cl_uint){41}));
  cl_kernel kernel = clCreateKernel(host->program, "k", NULL);
  cl_mem out = buffer(host, 0, BYTES);
  SET(kernel, 0, out);
  SET(kernel, 1, host->numbers[2]);
  SET(kernel, 2, host->numbers[3]);
  NEED(!clEnqueueNDRangeKernel(host->queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL));
  print_sum(host, out);
}

// With a `cache`, it keeps the binary there, and loads that next time.
static void build(Host *host, const char *path, const char *cache) {
  size_t size = 0;
  char *bytes = read_file(cache, &size);
  bool is_cached = size;
  host->program = is_cached ? clCreateProgramWithBinary(host->context, 1, &host->device, &size,
                                                        (const unsigned char **)&bytes, NULL, NULL)
                            : from_text(host, read_file(path, &size));
  NEED(!clBuildProgram(host->program, 0, NULL, getenv("OPTIONS"), NULL, NULL));
  FILE *file = cache && !is_cached ? fopen(cache, "wbe") : NULL;
  if (!file)
    return;
  NEED(!clGetProgramInfo(host->program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) &&
       size < MOST_FILE_BYTES);
  NEED(!clGetProgramInfo(host->program, CL_PROGRAM_BINARIES, sizeof bytes, (void *)&bytes, NULL));
  NEED(fwrite(bytes, size, 1, file) && !fclose(file));
}

int main(int count, char **arguments) {
  static const struct {
    const char *name;
    void (*play)(Host *);
  } scenes[] = {{"everything", use_everything},
                {"mistakes", make_mistakes},
                {"repeat", repeat},
                {"crash", crash},
                {"hang", hang},
                {"abandon", abandon},
                {"child", be_child}};
  static Host host;
  cl_platform_id platform = NULL;
  NEED(count > 2 && !clGetPlatformIDs(1, &platform, NULL) &&
       !clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &host.device, NULL));
  host.context = clCreateContext(NULL, 1, &host.device, NULL, NULL, NULL);
  host.queue = clCreateCommandQueue(host.context, host.device, 0, NULL);
  host.arguments = arguments;
  for (cl_uint i = 0; i < 4 * COUNT; i++)
    host.numbers[i] = i * i % 251;
  if (!strcmp(arguments[2], "module"))
    launch_module(&host, arguments[1]);
  else
    build(&host, arguments[1], arguments[3]);
  for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
    if (!strcmp(arguments[2], scenes[i].name))
      scenes[i].play(&host);
  return 7;
}
