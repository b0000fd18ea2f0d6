// Follows which handles are alive. clSetKernelArg gets only bytes, and these tell a buffer from a
// number.
#include "harness/layer/layer.h"

#include <stdlib.h>

static Object *find(const void *handle) {
  return handle ? map_get(&layer.objects, map_key(handle)).pointer : NULL;
}

// An object's record is kept for the next object at the same address.
void *object_add(void *handle, ObjectKind kind, void *state, void (*release)(void *)) {
  if (!handle)
    return NULL;
  pthread_mutex_lock(&layer.mutex);
  MapValue *slot = map_at(&layer.objects, map_key(handle), &layer.arena);
  slot->pointer = slot->pointer ? slot->pointer : ARENA_NEW(&layer.arena, Object);
  *(Object *)slot->pointer = (Object){kind, 1, state, release};
  if (kind == OBJECT_QUEUE)
    LIST_PUSH(&layer.arena, layer.queues, handle);
  pthread_mutex_unlock(&layer.mutex);
  return handle;
}

static Object copy_of(const void *handle, ObjectKind kind) {
  pthread_mutex_lock(&layer.mutex);
  const Object *object = find(handle);
  Object copy = object && object->references && object->kind == kind ? *object : (Object){0};
  pthread_mutex_unlock(&layer.mutex);
  return copy;
}

bool object_is(const void *handle, ObjectKind kind) {
  return copy_of(handle, kind).references;
}

void *object_state(const void *handle, ObjectKind kind) {
  return copy_of(handle, kind).state;
}

void object_retain(void *handle) {
  pthread_mutex_lock(&layer.mutex);
  Object *object = find(handle);
  if (object && object->references)
    object->references++;
  pthread_mutex_unlock(&layer.mutex);
}

void object_release(void *handle) {
  pthread_mutex_lock(&layer.mutex);
  Object *object = find(handle), gone = {0};
  if (object && object->references) {
    object->references--;
    gone = object->references ? gone : *object;
  }
  for (size_t i = 0; gone.kind == OBJECT_QUEUE && i < layer.queues.count; i++)
    if (layer.queues.items[i] == handle)
      layer.queues.items[i] = layer.queues.items[--layer.queues.count];
  pthread_mutex_unlock(&layer.mutex);
  if (gone.release)
    gone.release(gone.state);
}

// A query can give an application a handle that we have forgotten, or never saw made.
#define COUNTED(type, Name, kind, is_adopted)                                                      \
  static cl_int retain_##type(type handle) {                                                       \
    cl_int code = layer.next.clRetain##Name(handle);                                               \
    if (!code && (is_adopted) && !object_is(handle, kind))                                         \
      object_add(handle, kind, NULL, NULL);                                                        \
    else if (!code)                                                                                \
      object_retain(handle);                                                                       \
    return code;                                                                                   \
  }                                                                                                \
  static cl_int release_##type(type handle) {                                                      \
    object_release(handle);                                                                        \
    return layer.next.clRelease##Name(handle);                                                     \
  }
#define COUNTED_TYPES(X)                                                                           \
  X(cl_mem, MemObject, OBJECT_MEMORY, true)                                                        \
  X(cl_sampler, Sampler, OBJECT_SAMPLER, true)                                                     \
  X(cl_command_queue, CommandQueue, OBJECT_QUEUE, true)                                            \
  X(cl_program, Program, OBJECT_PROGRAM, false)                                                    \
  X(cl_kernel, Kernel, OBJECT_KERNEL, false)                                                       \
  X(cl_event, Event, OBJECT_STAND_IN, false)
COUNTED_TYPES(COUNTED)

// clang-format off
// function, its result, its kind, its parameters, their names
#define MAKERS(X) \
  X(clCreateBuffer, cl_mem, OBJECT_MEMORY, \
    (cl_context a, cl_mem_flags b, size_t c, void *d, cl_int *e), (a, b, c, d, e)) \
  X(clCreateBufferWithProperties, cl_mem, OBJECT_MEMORY, \
    (cl_context a, const cl_mem_properties *b, cl_mem_flags c, size_t d, void *e, cl_int *f), \
    (a, b, c, d, e, f)) \
  X(clCreateSubBuffer, cl_mem, OBJECT_MEMORY, \
    (cl_mem a, cl_mem_flags b, cl_buffer_create_type c, const void *d, cl_int *e), (a, b, c, d, e)) \
  X(clCreateImage, cl_mem, OBJECT_MEMORY, \
    (cl_context a, cl_mem_flags b, const cl_image_format *c, const cl_image_desc *d, void *e, \
     cl_int *f), (a, b, c, d, e, f)) \
  X(clCreateImageWithProperties, cl_mem, OBJECT_MEMORY, \
    (cl_context a, const cl_mem_properties *b, cl_mem_flags c, const cl_image_format *d, \
     const cl_image_desc *e, void *f, cl_int *g), (a, b, c, d, e, f, g)) \
  X(clCreateImage2D, cl_mem, OBJECT_MEMORY, \
    (cl_context a, cl_mem_flags b, const cl_image_format *c, size_t d, size_t e, size_t f, void *g, \
     cl_int *h), (a, b, c, d, e, f, g, h)) \
  X(clCreateImage3D, cl_mem, OBJECT_MEMORY, \
    (cl_context a, cl_mem_flags b, const cl_image_format *c, size_t d, size_t e, size_t f, size_t g, \
     size_t h, void *i, cl_int *j), (a, b, c, d, e, f, g, h, i, j)) \
  X(clCreatePipe, cl_mem, OBJECT_MEMORY, \
    (cl_context a, cl_mem_flags b, cl_uint c, cl_uint d, const cl_pipe_properties *e, cl_int *f), \
    (a, b, c, d, e, f)) \
  X(clCreateFromGLBuffer, cl_mem, OBJECT_MEMORY, \
    (cl_context a, cl_mem_flags b, cl_GLuint c, cl_int *d), (a, b, c, d)) \
  X(clCreateFromGLTexture, cl_mem, OBJECT_MEMORY, \
    (cl_context a, cl_mem_flags b, cl_GLenum c, cl_GLint d, cl_GLuint e, cl_int *f), \
    (a, b, c, d, e, f)) \
  X(clCreateSampler, cl_sampler, OBJECT_SAMPLER, \
    (cl_context a, cl_bool b, cl_addressing_mode c, cl_filter_mode d, cl_int *e), (a, b, c, d, e)) \
  X(clCreateSamplerWithProperties, cl_sampler, OBJECT_SAMPLER, \
    (cl_context a, const cl_sampler_properties *b, cl_int *c), (a, b, c)) \
  X(clCreateCommandQueue, cl_command_queue, OBJECT_QUEUE, \
    (cl_context a, cl_device_id b, cl_command_queue_properties c, cl_int *d), (a, b, c, d)) \
  X(clCreateCommandQueueWithProperties, cl_command_queue, OBJECT_QUEUE, \
    (cl_context a, cl_device_id b, const cl_queue_properties *c, cl_int *d), (a, b, c, d))
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses)
#define X(function, type, kind, parameters, names)                                                 \
  static type on_##function parameters {                                                           \
    return object_add(layer.next.function names, kind, NULL, NULL);                                \
  }
// NOLINTEND(bugprone-macro-parentheses)
MAKERS(X)
#undef X

static void *allocate_svm(cl_context context, cl_svm_mem_flags flags, size_t size,
                          cl_uint alignment) {
  void *start = layer.next.clSVMAlloc(context, flags, size, alignment);
  pthread_mutex_lock(&layer.mutex);
  if (start)
    LIST_PUSH(&layer.arena, layer.allocations, {start, size, flags});
  pthread_mutex_unlock(&layer.mutex);
  return start;
}

static void forget_svm(void *const *starts, size_t count) {
  pthread_mutex_lock(&layer.mutex);
  for (size_t s = 0; starts && s < count; s++)
    for (size_t i = 0; i < layer.allocations.count; i++)
      if (layer.allocations.items[i].start == starts[s])
        layer.allocations.items[i] = layer.allocations.items[--layer.allocations.count];
  pthread_mutex_unlock(&layer.mutex);
}

static void free_svm(cl_context context, void *start) {
  forget_svm(&start, 1);
  layer.next.clSVMFree(context, start);
}

static cl_int enqueue_free_svm(cl_command_queue queue, cl_uint count, void **starts,
                               void (*release)(cl_command_queue, cl_uint, void **, void *),
                               void *data, cl_uint wait_count, const cl_event *waits,
                               cl_event *event) {
  forget_svm(starts, count);
  return layer.next.clEnqueueSVMFree(queue, count, starts, release, data, wait_count, waits, event);
}

SvmAllocation svm_allocation_of(const void *pointer) {
  SvmAllocation found = {0};
  pthread_mutex_lock(&layer.mutex);
  for (size_t i = 0; i < layer.allocations.count; i++) {
    SvmAllocation one = layer.allocations.items[i];
    size_t offset = (uintptr_t)pointer - (uintptr_t)one.start;
    // A pointer past the end of one allocation may be the start of the next.
    if (offset < one.size || (offset == one.size && !found.size))
      found = one;
  }
  pthread_mutex_unlock(&layer.mutex);
  return found;
}

void objects_hook(void) {
#define X(type, Name, ...)                                                                         \
  layer.own.clRetain##Name = retain_##type;                                                        \
  layer.own.clRelease##Name = release_##type;
  COUNTED_TYPES(X)
#undef X
#define X(function, ...) layer.own.function = on_##function;
  MAKERS(X)
#undef X
  layer.own.clSVMAlloc = allocate_svm;
  layer.own.clSVMFree = free_svm;
  layer.own.clEnqueueSVMFree = enqueue_free_svm;
}
