// A sub-buffer becomes a buffer of its own, so that an access outside it shows. Arguments whose
// memory overlaps become one buffer, into which each points at its offset.
#include "harness/layer/snapshot.h"

#include "oracles/support/base/size.h"

#define ASK(function, handle, name, value)                                                         \
  layer.next.function(handle, name, sizeof(value), &(value), NULL)

static Access access_of(cl_mem_flags flags) {
  return flags & CL_MEM_READ_ONLY    ? ACCESS_READ_ONLY
         : flags & CL_MEM_WRITE_ONLY ? ACCESS_WRITE_ONLY
                                     : ACCESS_READ_WRITE;
}

static cl_mem parent_of(cl_mem memory) {
  cl_mem parent = NULL;
  ASK(clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT, parent);
  return parent;
}

static size_t extent_of(cl_mem image, cl_image_info name) {
  size_t extent = 0;
  ASK(clGetImageInfo, image, name, extent);
  return size_max(extent, 1);
}

static bool plan_image(cl_mem memory, cl_mem_object_type type, Argument *argument, Error *why) {
  ImageShape *image = &argument->image;
  while (image_object_type(image->kind) != type)
    if (++image->kind == IMAGE_KIND_COUNT)
      return error_set(why, "is a pipe, or another kind of memory that is not captured");
  cl_image_format format = {0};
  cl_uint levels = 0;
  ASK(clGetImageInfo, memory, CL_IMAGE_FORMAT, format);
  ASK(clGetImageInfo, memory, CL_IMAGE_NUM_MIP_LEVELS, levels);
  unsigned axes = image_axis_count(image->kind);
  *image = (ImageShape){image->kind,
                        {format.image_channel_order, format.image_channel_data_type},
                        extent_of(memory, CL_IMAGE_WIDTH),
                        axes > 1 ? extent_of(memory, CL_IMAGE_HEIGHT) : 1,
                        axes > 2 ? extent_of(memory, CL_IMAGE_DEPTH) : 1,
                        image_is_array(image->kind) ? extent_of(memory, CL_IMAGE_ARRAY_SIZE) : 1};
  if (!image_format_is_known(image->format) || levels > 1)
    return error_set(why, "is an image with mipmaps, or of a format that the oracle does not know");
  argument->kind = ARGUMENT_IMAGE;
  argument->size = image_size(image);
  return true;
}

static bool plan_memory(Snapshot *snapshot, size_t index, cl_mem memory, Error *why) {
  View *view = &snapshot->views[index];
  Argument *argument = &snapshot->input.arguments[index];
  cl_mem_object_type type = 0;
  cl_mem_flags flags = 0;
  ASK(clGetMemObjectInfo, memory, CL_MEM_TYPE, type);
  ASK(clGetMemObjectInfo, memory, CL_MEM_FLAGS, flags);
  snapshot->recorded[index].access = access_of(flags);
  *view = (View){memory, .base = memory};
  while (parent_of(view->base))
    view->base = parent_of(view->base);
  view->end = SIZE_MAX;
  if (type != CL_MEM_OBJECT_BUFFER)
    return plan_image(memory, type, argument, why);
  argument->kind = ARGUMENT_GLOBAL;
  ASK(clGetMemObjectInfo, memory, CL_MEM_OFFSET, view->start);
  ASK(clGetMemObjectInfo, memory, CL_MEM_SIZE, argument->size);
  view->end = view->start + argument->size;
  return true;
}

static bool plan_svm(Snapshot *snapshot, size_t index, const void *pointer, Error *why) {
  SvmAllocation allocation = svm_allocation_of(pointer);
  snapshot->input.arguments[index] =
      (Argument){ARGUMENT_GLOBAL, SCALAR_UCHAR, .size = allocation.size,
                 .offset = (uintptr_t)pointer - (uintptr_t)allocation.start};
  snapshot->views[index] = (View){NULL, allocation.start, 0, allocation.size};
  snapshot->recorded[index].access = access_of(allocation.flags);
  snapshot->host_shares |= (allocation.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0;
  return !pointer || allocation.size ||
         error_set(why, "points to memory that clSVMAlloc did not give, whose size is not known");
}

static uint32_t sampler_bits(cl_sampler sampler) {
  cl_bool is_normalised = false;
  cl_addressing_mode addressing = CL_ADDRESS_NONE;
  cl_filter_mode filter = CL_FILTER_NEAREST;
  ASK(clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS, is_normalised);
  ASK(clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE, addressing);
  ASK(clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE, filter);
  // The API numbers the addressing modes in the same order as OpenCL C.
  return (is_normalised ? SAMPLER_NORMALISED : 0) |
         (addressing - CL_ADDRESS_NONE) * SAMPLER_CLAMP_TO_EDGE |
         (filter == CL_FILTER_LINEAR ? SAMPLER_LINEAR : SAMPLER_NEAREST);
}

// Which kind the kernel takes is settled when the case is read, by its source.
static bool plan_argument(Snapshot *snapshot, size_t index, const SetArgument *set, Error *why) {
  Argument *argument = &snapshot->input.arguments[index];
  void *handle = NULL;
  *argument = (Argument){.scalar = SCALAR_UCHAR, .size = set->size};
  switch (set->how) {
  case SET_NEVER: return error_set(why, "was never set");
  case SET_BY_EXTENSION:
    return error_set(why, "is Intel's unified shared memory, which is not captured");
  case SET_TO_SVM: return plan_svm(snapshot, index, set->pointer, why);
  case SET_TO_NULL: argument->kind = ARGUMENT_LOCAL; return true;
  case SET_TO_BYTES: break;
  }
  if (set->size == sizeof handle)
    memcpy((void *)&handle, set->bytes, sizeof handle);
  if (object_is(handle, OBJECT_MEMORY))
    return plan_memory(snapshot, index, handle, why);
  if (object_is(handle, OBJECT_SAMPLER))
    *argument = (Argument){ARGUMENT_SAMPLER, .sampler = sampler_bits(handle)};
  else
    argument->bytes = arena_copy(snapshot->arena, set->bytes, set->size);
  return true;
}

// Makes argument `later`, and its aliases, point into the buffer of `first`, which grows to hold
// both.
static void merge(Snapshot *snapshot, size_t first, size_t later) {
  View *views = snapshot->views, *view = &views[first];
  size_t start = size_min(view->start, views[later].start);
  for (size_t i = 0; i < snapshot->input.argument_count; i++) {
    Argument *argument = &snapshot->input.arguments[i];
    size_t owner = argument->is_alias ? argument->alias_of : i;
    if (owner != first && owner != later)
      continue;
    argument->offset += views[owner].start - start;
    argument->is_alias = i != first;
    argument->alias_of = first;
  }
  if (snapshot->recorded[first].access != snapshot->recorded[later].access)
    snapshot->recorded[first].access = ACCESS_READ_WRITE;
  *view = (View){view->memory == views[later].memory ? view->memory : view->base, view->base, start,
                 size_max(view->end, views[later].end)};
  snapshot->input.arguments[first].size = view->end - view->start;
  views[later] = (View){0};
}

static bool merge_one_pair(Snapshot *snapshot) {
  const View *views = snapshot->views;
  const Argument *arguments = snapshot->input.arguments;
  for (size_t j = 0; j < snapshot->input.argument_count; j++)
    for (size_t i = 0; i < j; i++) {
      if (!views[i].base || views[i].base != views[j].base || views[i].start >= views[j].end ||
          views[j].start >= views[i].end)
        continue;
      if (arguments[i].kind != ARGUMENT_IMAGE && arguments[j].kind != ARGUMENT_IMAGE) {
        merge(snapshot, i, j);
        return true;
      }
      snapshot->recorded[i].overlaps = snapshot->recorded[j].overlaps = true;
    }
  return false;
}

bool snapshot_plan(const KernelState *kernel, Arena *arena, Snapshot *snapshot, Error *why) {
  size_t count = kernel->argument_count;
  *snapshot =
      (Snapshot){arena,
                 {arena_printf(arena, "%s", kernel->name),
                  .arguments = ARENA_ARRAY(arena, Argument, count), .argument_count = count},
                 ARENA_ARRAY(arena, RecordedArgument, count),
                 .views = ARENA_ARRAY(arena, View, count)};
  if (kernel->follows_pointers)
    return error_set(why, "it reaches shared virtual memory through pointers in memory");
  for (size_t i = 0; i < count; i++)
    if (!plan_argument(snapshot, i, &kernel->arguments[i], why))
      return error_set(why, "argument %zu %s", i, why->message);
  while (merge_one_pair(snapshot))
    continue;
  for (size_t i = 0; i < count; i++)
    snapshot->bytes += snapshot->views[i].base ? snapshot->input.arguments[i].size : 0;
  return true;
}

typedef struct {
  cl_command_queue queue;
  const View *view;
  const Argument *argument;
  size_t region[IMAGE_MAX_AXES]; // Of an image.
  size_t offset;                 // In `view->memory`, of a buffer.
} Transfer;

// For memory that the host may not read: copies it on the device, to a buffer that the host may.
static cl_int read_through_copy(const Transfer *transfer, Events waits, uint8_t *bytes,
                                cl_event *event) {
  cl_context context = NULL;
  cl_event copied = NULL;
  cl_int code = ASK(clGetCommandQueueInfo, transfer->queue, CL_QUEUE_CONTEXT, context);
  size_t size = transfer->argument->size;
  cl_mem copy = layer.next.clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, &code);
  if (code)
    return code;
  code = transfer->argument->kind == ARGUMENT_IMAGE
             ? layer.next.clEnqueueCopyImageToBuffer(transfer->queue, transfer->view->memory, copy,
                                                     (size_t[3]){0}, transfer->region, 0,
                                                     (cl_uint)waits.count, waits.items, &copied)
             : layer.next.clEnqueueCopyBuffer(transfer->queue, transfer->view->memory, copy,
                                              transfer->offset, 0, size, (cl_uint)waits.count,
                                              waits.items, &copied);
  if (!code) {
    code = layer.next.clEnqueueReadBuffer(transfer->queue, copy, CL_FALSE, 0, size, bytes, 1,
                                          &copied, event);
    layer.next.clReleaseEvent(copied);
  }
  layer.next.clReleaseMemObject(copy);
  return code;
}

static cl_int read_view(Transfer transfer, Events waits, uint8_t *bytes, cl_event *event) {
  const View *view = transfer.view;
  size_t size = transfer.argument->size;
  if (!view->memory)
    return layer.next.clEnqueueSVMMemcpy(transfer.queue, CL_FALSE, bytes, view->base, size,
                                         (cl_uint)waits.count, waits.items, event);
  bool is_image = transfer.argument->kind == ARGUMENT_IMAGE;
  for (unsigned axis = is_image ? image_axis_sizes(&transfer.argument->image, transfer.region) : 0;
       axis < IMAGE_MAX_AXES; axis++)
    transfer.region[axis] = 1;
  transfer.offset = (void *)view->memory == view->base ? view->start : 0;
  cl_mem_flags flags = 0, base_flags = 0;
  ASK(clGetMemObjectInfo, view->memory, CL_MEM_FLAGS, flags);
  ASK(clGetMemObjectInfo, view->base, CL_MEM_FLAGS, base_flags);
  if ((flags | base_flags) & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY))
    return read_through_copy(&transfer, waits, bytes, event);
  return is_image ? layer.next.clEnqueueReadImage(transfer.queue, view->memory, CL_FALSE,
                                                  (size_t[3]){0}, transfer.region, 0, 0, bytes,
                                                  (cl_uint)waits.count, waits.items, event)
                  : layer.next.clEnqueueReadBuffer(transfer.queue, view->memory, CL_FALSE,
                                                   transfer.offset, size, bytes,
                                                   (cl_uint)waits.count, waits.items, event);
}

bool snapshot_read(const Snapshot *snapshot, cl_command_queue queue, Events waits, uint8_t **copies,
                   Events *reads, Error *why) {
  for (size_t i = 0; i < snapshot->input.argument_count; i++) {
    if (!snapshot->views[i].base)
      continue;
    const Argument *argument = &snapshot->input.arguments[i];
    cl_event event = NULL;
    copies[i] = arena_reserve(snapshot->arena, argument->size);
    cl_int code = read_view((Transfer){queue, &snapshot->views[i], .argument = argument}, waits,
                            copies[i], &event);
    if (code)
      return error_set(why, "argument %zu cannot be read from the device: OpenCL error %d", i,
                       code);
    LIST_PUSH(snapshot->arena, *reads, event);
  }
  return true;
}
