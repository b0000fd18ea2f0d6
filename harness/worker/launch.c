// Launches a batch: one write of the pool, one launch for each case, and one read. Each buffer is a
// sub-buffer of the pool, between guard zones. Images, and plain buffers, are objects of their own.
#include "harness/worker/launch.h"

#include "harness/worker/interpreter.h"
#include "oracles/support/model/expectation.h"

#include <inttypes.h>
#include <unistd.h>

// What one argument made.
typedef struct {
  cl_mem memory, pixels; // `pixels` is the buffer under an image1d_buffer_t.
  cl_sampler sampler;
} Objects;

typedef struct {
  const Device *device;
  const Pool *pool;
  cl_kernel kernel;
  size_t largest_group;
  Mailbox *mailbox;
  Request request;
  uint8_t *memory;
} Batch;

static bool is_buffer(const SharedArgument *argument) {
  return argument_kind_is_buffer(argument->kind) && argument->size;
}

static cl_mem copy_to_buffer(const Batch *batch, const SharedArgument *argument, Status *status) {
  cl_int code;
  cl_mem buffer = clCreateBuffer(batch->device->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                 argument->size, batch->memory + argument->place, &code);
  return call_succeeded(status, "clCreateBuffer", code) ? buffer : NULL;
}

static cl_mem create_buffer(const Batch *batch, const SharedArgument *argument, Status *status) {
  if (!batch->request.guard)
    return copy_to_buffer(batch, argument, status);
  cl_int code;
  cl_buffer_region region = {argument->place - batch->request.pool, argument->size};
  cl_mem buffer = clCreateSubBuffer(batch->pool->buffer, CL_MEM_READ_WRITE,
                                    CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
  return call_succeeded(status, "clCreateSubBuffer", code) ? buffer : NULL;
}

static void create_image(const Batch *batch, const SharedArgument *argument, Objects *objects,
                         Status *status) {
  const ImageShape *shape = &argument->image;
  cl_mem_flags flags = !argument->is_output       ? CL_MEM_READ_ONLY
                       : argument->image_readable ? CL_MEM_READ_WRITE
                                                  : CL_MEM_WRITE_ONLY;
  void *pixels = NULL;
  if (shape->kind != IMAGE_1D_BUFFER) {
    flags |= CL_MEM_COPY_HOST_PTR;
    pixels = batch->memory + argument->place;
  } else if (!(objects->pixels = copy_to_buffer(batch, argument, status))) {
    return;
  }
  cl_image_desc description = {
      .image_type = image_object_type(shape->kind),
      .image_width = shape->width,
      .image_height = shape->height,
      .image_depth = shape->depth,
      .image_array_size = shape->layers,
      .buffer = objects->pixels,
  };
  cl_image_format format = {shape->format.order, shape->format.type};
  cl_int code;
  cl_mem image = clCreateImage(batch->device->context, flags, &format, &description, pixels, &code);
  objects->memory = call_succeeded(status, "clCreateImage", code) ? image : NULL;
}

static cl_sampler create_sampler(const Batch *batch, uint32_t flags, Status *status) {
  static const cl_addressing_mode modes[(SAMPLER_ADDRESS_MASK >> 1) + 1] = {
      CL_ADDRESS_NONE, CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT,
      CL_ADDRESS_MIRRORED_REPEAT};
  cl_int code;
  cl_sampler sampler =
      clCreateSampler(batch->device->context, flags & SAMPLER_NORMALISED,
                      modes[(flags & SAMPLER_ADDRESS_MASK) >> 1],
                      flags & SAMPLER_LINEAR ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &code);
  return call_succeeded(status, "clCreateSampler", code) ? sampler : NULL;
}

// `objects` are those of the whole case.
static void set_argument(const Batch *batch, const SharedArgument *argument, cl_uint index,
                         Objects *objects, Status *status) {
  Objects *own = &objects[index];
  size_t size = sizeof(cl_mem);
  const void *value = &own->memory;
  switch (argument->kind) {
  case ARGUMENT_VALUE: size = argument->size, value = batch->memory + argument->place; break;
  case ARGUMENT_LOCAL: size = argument->size, value = NULL; break;
  case ARGUMENT_IMAGE: create_image(batch, argument, own, status); break;
  case ARGUMENT_SAMPLER:
    own->sampler = create_sampler(batch, argument->sampler, status);
    value = &own->sampler;
    break;
  default:
    if (argument->alias_of >= 0)
      value = &objects[argument->alias_of].memory;
    else if (argument->size)
      own->memory = create_buffer(batch, argument, status);
  }
  if (!status->code)
    call_succeeded(status, "clSetKernelArg", clSetKernelArg(batch->kernel, index, size, value));
}

static void refuse(Status *status, const char *what, uint64_t needed, uint64_t limit) {
  *status = (Status){.code = CL_OUT_OF_RESOURCES, .refused = true};
  snprintf(status->message, sizeof status->message,
           "needs %" PRIu64 " %s, and the driver allows this kernel %" PRIu64, needed, what, limit);
}

static void check_group(const Batch *batch, const NDRange *range, Status *status) {
  size_t group = range->local[0] * range->local[1] * range->local[2];
  if (group > batch->largest_group)
    refuse(status, "work-items in a group", group, batch->largest_group);
}

// A driver pads and adds to the local memory that the source asks for.
static void check_local_memory(const Batch *batch, Status *status) {
  cl_ulong needed = 0;
  clGetKernelWorkGroupInfo(batch->kernel, batch->device->id, CL_KERNEL_LOCAL_MEM_SIZE,
                           sizeof needed, &needed, NULL);
  if (needed > batch->device->local_bytes)
    refuse(status, "bytes of local memory", needed, batch->device->local_bytes);
}

// Polls, since a callback may come late, when the phase belongs to another launch.
static void await_start(const Batch *batch, cl_event event) {
  clFlush(batch->device->queue);
  cl_int state;
  for (useconds_t pause = 20;
       !clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL) &&
       state > CL_RUNNING;
       pause += pause < 1000 ? pause / 2 : 0)
    usleep(pause);
  batch->mailbox->phase = PHASE_LAUNCH;
  clReleaseEvent(event);
}

static void launch_case(const Batch *batch, SharedCase *input, const SharedArgument *arguments,
                        Objects *objects) {
  const NDRange *range = &input->range;
  Status *status = &input->status;
  check_group(batch, range, status);
  for (cl_uint i = 0; i < batch->request.argument_count && !status->code; i++)
    set_argument(batch, &arguments[i], i, objects, status);
  if (!status->code)
    check_local_memory(batch, status);
  if (status->code)
    return;
  bool has_offset = range->offset[0] || range->offset[1] || range->offset[2];
  bool watches = batch->request.new_shape && batch->request.sees_start;
  cl_event event;
  cl_int code = clEnqueueNDRangeKernel(
      batch->device->queue, batch->kernel, range->dimensions, has_offset ? range->offset : NULL,
      range->global, range->local[0] ? range->local : NULL, 0, NULL, watches ? &event : NULL);
  if (call_succeeded(status, "clEnqueueNDRangeKernel", code) && watches)
    await_start(batch, event);
}

static bool write_pool(const Batch *batch, Pool *pool) {
  Status *status = &batch->mailbox->status;
  size_t size = batch->request.pool_size;
  if (pool->size < size) {
    if (pool->buffer)
      clReleaseMemObject(pool->buffer);
    cl_int code;
    *pool =
        (Pool){clCreateBuffer(batch->device->context, CL_MEM_READ_WRITE, size, NULL, &code), size};
    if (!call_succeeded(status, "clCreateBuffer", code))
      return false;
  }
  return call_succeeded(status, "clEnqueueWriteBuffer",
                        clEnqueueWriteBuffer(batch->device->queue, pool->buffer, CL_TRUE, 0, size,
                                             batch->memory + batch->request.pool, 0, NULL, NULL));
}

static void read_buffer(const Batch *batch, cl_mem buffer, size_t place, size_t size) {
  call_succeeded(&batch->mailbox->status, "clEnqueueReadBuffer",
                 clEnqueueReadBuffer(batch->device->queue, buffer, CL_TRUE, 0, size,
                                     batch->memory + place + batch->request.pool_size, 0, NULL,
                                     NULL));
}

static void read_image(const Batch *batch, const SharedArgument *argument, cl_mem image) {
  const ImageShape *shape = &argument->image;
  size_t origin[3] = {0}, region[3] = {shape->width, shape->height, shape->depth};
  if (image_is_array(shape->kind))
    region[image_axis_count(shape->kind)] = shape->layers;
  call_succeeded(&batch->mailbox->status, "clEnqueueReadImage",
                 clEnqueueReadImage(batch->device->queue, image, CL_TRUE, origin, region, 0, 0,
                                    batch->memory + argument->place + batch->request.pool_size, 0,
                                    NULL, NULL));
}

// The first byte from `place` to `end` that is not `guard`, or `end`.
static size_t first_damage(const uint8_t *bytes, size_t place, size_t end, uint8_t guard) {
  if (bytes[place] == guard && !memcmp(bytes + place, bytes + place + 1, end - place - 1))
    return end;
  while (bytes[place] == guard)
    place++;
  return place;
}

static void collect(const Batch *batch, SharedArgument *argument, size_t index, cl_mem memory) {
  const uint8_t *results = batch->memory + batch->request.pool_size;
  size_t guard = batch->request.guard, place = argument->place;
  if (guard && is_buffer(argument)) {
    size_t damage = first_damage(results, place - guard, place, guard_byte(index));
    if (damage == place)
      damage =
          first_damage(results, place + argument->size, argument->guard_end, guard_byte(index));
    argument->has_stray = damage != argument->guard_end;
    argument->stray_offset = (int64_t)damage - (int64_t)place;
  }
  if (!argument->is_output)
    return;
  if (argument->kind == ARGUMENT_IMAGE)
    read_image(batch, argument, memory);
  else if (!guard)
    read_buffer(batch, memory, place, argument->size);
  argument->hash = output_hash(results + place, argument->size);
}

static void release(const Objects *objects) {
  if (objects->memory)
    clReleaseMemObject(objects->memory);
  if (objects->pixels)
    clReleaseMemObject(objects->pixels);
  if (objects->sampler)
    clReleaseSampler(objects->sampler);
}

void launch_batch(const Device *device, Pool *pool, cl_kernel kernel, Mailbox *mailbox) {
  Batch batch = {device, pool, kernel, 0, mailbox, mailbox->request, (uint8_t *)mailbox};
  const Request *request = &batch.request;
  SharedCase *cases = (SharedCase *)(batch.memory + request->cases);
  SharedArgument *arguments = (SharedArgument *)(batch.memory + request->arguments);
  size_t each = request->argument_count, all = each * request->case_count;
  bool uses_pool = request->guard && request->pool_size;

  mailbox->phase = request->new_shape ? PHASE_FIRST_LAUNCH : PHASE_LAUNCH;
  mailbox->largest_group = batch.largest_group = device_largest_group(device, kernel);
  if (uses_pool && !write_pool(&batch, pool))
    return;
  Arena arena = {0};
  Objects *objects = ARENA_ARRAY(&arena, Objects, all);
  for (size_t i = 0; i < request->case_count; i++)
    launch_case(&batch, &cases[i], &arguments[i * each], &objects[i * each]);

  if (call_succeeded(&mailbox->status, "clFinish", clFinish(device->queue))) {
    mailbox->phase = PHASE_READ;
    if (uses_pool)
      read_buffer(&batch, pool->buffer, request->pool, request->pool_size);
    for (size_t i = 0; i < all && !mailbox->status.code; i++)
      if (!cases[i / each].status.code)
        collect(&batch, &arguments[i], i % each, objects[i].memory);
    mailbox->phase = PHASE_RELEASE;
    for (size_t i = 0; i < all; i++)
      release(&objects[i]);
  }
  arena_free(&arena);
}

void launch_script(const Device *device, cl_program program, cl_kernel kernel, Mailbox *mailbox) {
  Batch batch = {device, NULL, kernel, 0, mailbox, mailbox->request, (uint8_t *)mailbox};
  const Request *request = &batch.request;
  SharedCase *input = (SharedCase *)(batch.memory + request->cases);
  SharedArgument *arguments = (SharedArgument *)(batch.memory + request->arguments);
  mailbox->phase = request->new_shape ? PHASE_FIRST_LAUNCH : PHASE_LAUNCH;
  batch.largest_group = device_largest_group(device, kernel);
  check_group(&batch, &input->range, &input->status);
  for (cl_uint i = 0; i < request->argument_count; i++)
    if (arguments[i].kind == ARGUMENT_LOCAL)
      clSetKernelArg(kernel, i, arguments[i].size, NULL);
  check_local_memory(&batch, &input->status);
  if (input->status.code)
    return;
  interpreter_run(device, mailbox, program, arguments, &input->status);
  for (SharedArgument *one = arguments; one < arguments + request->argument_count; one++)
    if (one->is_output)
      one->hash = output_hash(batch.memory + one->place + request->pool_size, one->size);
}
