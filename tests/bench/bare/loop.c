// Errors are ignored, as a case that a driver refuses costs it no more in a campaign.
#include "tests/bench/bare/loop.h"

#include "harness/worker/device.h"
#include "oracles/support/base/process.h"
#include "oracles/support/base/size.h"

#include "harness/execute/opencl/layout.h"
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ALIGNMENT = 512, POOL_BYTES = 128 << 20, HANG_SECONDS = 120 };

typedef struct {
  cl_context context;
  cl_command_queue queue;
  cl_mem pool;
  uint8_t *bytes;
  size_t used, pool_size;
  Arena arena;
  LIST(cl_mem) objects;
  LIST(cl_sampler) samplers;
} Host;

static bool is_buffer(const Argument *argument) {
  return argument_kind_is_buffer(argument->kind) && argument->size && !argument->is_alias;
}

static size_t take(Host *host, size_t size) {
  size_t place = host->used;
  host->used += size_round_up(size, ALIGNMENT);
  return place;
}

static cl_mem make_memory(Host *host, const Argument *argument) {
  const ImageShape *shape = &argument->image;
  if (is_buffer(argument))
    return clCreateSubBuffer(host->pool, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION,
                             &(cl_buffer_region){take(host, argument->size), argument->size}, NULL);
  if (argument->kind != ARGUMENT_IMAGE)
    return NULL;
  cl_image_desc description = {.image_type = image_object_type(shape->kind),
                               .image_width = shape->width,
                               .image_height = shape->height,
                               .image_depth = shape->depth,
                               .image_array_size = shape->layers};
  return clCreateImage(host->context, CL_MEM_COPY_HOST_PTR,
                       &(cl_image_format){shape->format.order, shape->format.type}, &description,
                       argument->bytes, NULL);
}

static void launch(Host *host, cl_kernel kernel, const Case *input) {
  size_t first = host->objects.count;
  cl_int failed = 0;
  for (cl_uint i = 0; i < input->argument_count; i++) {
    const Argument *argument = &input->arguments[i];
    LIST_PUSH(&host->arena, host->objects, make_memory(host, argument));
    size_t size = sizeof(cl_mem);
    const void *value = &host->objects.items[first + (argument->is_alias ? argument->alias_of : i)];
    if (argument->kind == ARGUMENT_VALUE || argument->kind == ARGUMENT_LOCAL)
      size = argument->size, value = argument->bytes;
    if (argument->kind == ARGUMENT_SAMPLER) {
      LIST_PUSH(&host->arena, host->samplers,
                clCreateSampler(host->context, false, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL));
      value = &host->samplers.items[host->samplers.count - 1];
    }
    failed |= clSetKernelArg(kernel, i, size, value);
  }
  const NDRange *range = &input->range;
  if (!failed)
    clEnqueueNDRangeKernel(host->queue, kernel, range->dimensions, range->offset, range->global,
                           range->local[0] ? range->local : NULL, 0, NULL, NULL);
}

static void run_batch(Host *host, cl_program program, BareBatch batch) {
  host->used = 0;
  for (size_t i = 0; i < batch.count; i++)
    for (size_t j = 0; j < batch.items[i]->argument_count; j++) {
      const Argument *argument = &batch.items[i]->arguments[j];
      if (is_buffer(argument))
        memcpy(host->bytes + take(host, argument->size), argument->bytes, argument->size);
    }
  size_t size = host->used;
  if (size > host->pool_size) {
    clReleaseMemObject(host->pool);
    host->pool = clCreateBuffer(host->context, CL_MEM_READ_WRITE, size, NULL, NULL);
    host->pool_size = size;
  }
  clEnqueueWriteBuffer(host->queue, host->pool, CL_TRUE, 0, size, host->bytes, 0, NULL, NULL);
  host->used = 0;
  cl_kernel kernel = clCreateKernel(program, batch.items[0]->kernel, NULL);
  for (size_t i = 0; kernel && i < batch.count; i++)
    launch(host, kernel, batch.items[i]);
  clFinish(host->queue);
  clEnqueueReadBuffer(host->queue, host->pool, CL_TRUE, 0, size, host->bytes, 0, NULL, NULL);
  while (host->objects.count)
    clReleaseMemObject(host->objects.items[--host->objects.count]);
  while (host->samplers.count)
    clReleaseSampler(host->samplers.items[--host->samplers.count]);
  clReleaseKernel(kernel);
}

static _Noreturn void serve(const BareProgram *programs, size_t count, volatile size_t *next) {
  cl_platform_id platform;
  cl_device_id device;
  if (clGetPlatformIDs(1, &platform, NULL) ||
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
    _exit(2);
  Host host = {.context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL)};
  host.queue = clCreateCommandQueue(host.context, device, 0, NULL);

  host.bytes = arena_reserve(&host.arena, POOL_BYTES);
  while (*next < count) {
    const BareProgram *given = &programs[(*next)++];
    const char *text = given->source.text;
    cl_program program = clCreateProgramWithSource(host.context, 1, &text, NULL, NULL);
    clBuildProgram(program, 0, NULL, given->options, NULL, NULL);
    for (size_t i = 0; i < given->batches.count; i++) {
      alarm(HANG_SECONDS);
      BareBatch whole = given->batches.items[i];
      for (size_t first = 0; first < whole.count; first += BATCH_CASES)
        run_batch(
            &host, program,
            (BareBatch){whole.items + first, .count = size_min(BATCH_CASES, whole.count - first)});
    }
    clReleaseProgram(program);
  }
  _exit(0);
}

double bare_loop(const char *icd, const BareProgram *programs, size_t count, const char *cache) {
  size_t *next =
      mmap(NULL, sizeof *next, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  double start = process_clock();
  for (size_t before = SIZE_MAX; *next < count;) {
    if (before == *next) {
      fprintf(stderr, "the bare loop cannot use %s\n", icd);
      exit(2);
    }
    before = *next;
    pid_t child = fork();
    if (!child) {
      setenv("OCL_ICD_VENDORS", icd, true);
      setenv("POCL_CACHE_DIR", cache, true);
      setenv("CUDA_CACHE_PATH", cache, true);
      serve(programs, count, next);
    }
    waitpid(child, NULL, 0);
  }
  munmap(next, sizeof *next);
  return process_clock() - start;
}
