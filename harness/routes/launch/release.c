// The route `release`: an object lives for as long as a reference, a sub-buffer or a command needs
// it. So the host gives up its own references as early as it may, and takes and drops spare ones.
// No user event is pending, as nothing may be released while one is.
#include "harness/routes/launch/launch.h"

#include "harness/routes/views.h"
#include "oracles/support/base/size.h"

#define RETAIN_AND_RELEASE(plan, Type, object)                                                     \
  (CALL(plan, clRetain##Type, object), CALL(plan, clRelease##Type, object))

static void drop_spare_references(Plan *plan, Term kernel, ArgumentCopy copy) {
  const Case *input = plan->delivery.input;
  RETAIN_AND_RELEASE(plan, Context, CONTEXT);
  RETAIN_AND_RELEASE(plan, CommandQueue, QUEUE);
  RETAIN_AND_RELEASE(plan, Program, PROGRAM);
  RETAIN_AND_RELEASE(plan, Kernel, kernel);
  for (size_t i = 0; i < input->argument_count; i++)
    if (input->arguments[i].kind == ARGUMENT_SAMPLER)
      RETAIN_AND_RELEASE(plan, Sampler, copy.values[i]);
    else if (copy.transfers[i] && !copy.transfers[i]->is_svm)
      RETAIN_AND_RELEASE(plan, MemObject, copy.transfers[i]->handle);
}

// With CL_MEM_USE_HOST_PTR a release frees the host's block, whose guard zones are checked later.
static bool can_go_early(const Plan *plan, const Transfer *transfer) {
  if (transfer->home.index || plan_detail(plan, "host-ptr") == 2)
    return false;
  if (transfer->argument->kind == ARGUMENT_IMAGE)
    return !plan->delivery.signature->parameters[transfer->index].image_writable;
  return !transfer->is_svm && !views_exist(plan->delivery.input, transfer->index) &&
         !view_is_written(plan->delivery.expectation, transfer->index);
}

// A new buffer of the same size follows, to take the memory if the driver has freed it too soon.
static void release_input(Plan *plan, const Transfer *transfer) {
  if (transfer->whole.index && transfer->whole.index != transfer->handle.index)
    plan_release(plan, transfer->whole);
  plan_release(plan, transfer->handle);
  HostBlock block = plan_block(plan, transfer->total, 0, plan_filler(plan));
  CALL(plan, clCreateBuffer, CONTEXT, NAMED(CL_MEM_COPY_HOST_PTR), NUMBER(block.size), block.at);
  // It cannot be fetched now.
  if (transfer->argument->kind != ARGUMENT_IMAGE)
    CALL(plan, memcpy, (Term){TERM_OUTPUT, .index = (uint32_t)transfer->index}, transfer->input,
         NUMBER(transfer->argument->size));
}

// A slow command, so that the launch has not begun when the host releases its objects.
static void delay_launch(Plan *plan) {
  enum { LARGE = 8 << 20 };
  size_t size = size_min(LARGE, plan->delivery.profile->max_buffer_bytes);
  Term buffer =
      CALL(plan, clCreateBuffer, CONTEXT, NAMED(CL_MEM_READ_WRITE), NUMBER(size), NOTHING);
  COMMAND(plan, clEnqueueFillBuffer, buffer, term_bytes("", 1), NUMBER(1), NUMBER(0), NUMBER(size));
}

static void plan_release_early(Plan *plan) {
  const Case *input = plan->delivery.input;
  ArgumentCopy copy = launch_load(plan);
  Term kernel = launch_create_kernel(plan);
  launch_set_arguments(plan, kernel, copy, false);
  if (plan_detail(plan, "retain"))
    drop_spare_references(plan, kernel, copy);
  if (plan_detail(plan, "delay"))
    delay_launch(plan);
  launch_enqueue(plan, kernel);
  if (plan_detail(plan, "kernel"))
    plan_release(plan, kernel);
  for (size_t i = 0; i < input->argument_count; i++) {
    if (input->arguments[i].kind == ARGUMENT_SAMPLER && plan_detail(plan, "samplers"))
      plan_release(plan, copy.values[i]);
    if (copy.transfers[i] && can_go_early(plan, copy.transfers[i]) && plan_detail(plan, "inputs")) {
      release_input(plan, copy.transfers[i]);
      copy.transfers[i] = NULL;
    }
  }
  launch_fetch(plan, copy);
}

const Route route_release = {
    "release",
    PART_LAUNCH,
    {{"retain", 1, 50},
     {"kernel", 1, 50},
     {"samplers", 1, 70},
     {"inputs", 1, 70},
     {"delay", 1, 30}},
    .plan = plan_release_early,
};
