// The route `query`: before the launch, asks its objects what they were made with. Each detail is
// one kind of object. A count of references or of mappings is never asked for, as the specification
// calls those stale at once.
#include "harness/routes/launch/launch.h"

#include "harness/routes/questions.h"
#include "harness/worker/query.h"

#define WORD_WIDTH WORD_SIZE(size_t)

static void ask_buffer(Plan *plan, const Transfer *transfer) {
  bool is_part = transfer->handle.index != transfer->whole.index;
  Subject buffer = SUBJECT(plan, clGetMemObjectInfo, transfer->handle);
  ask_number(buffer, NAMED(CL_MEM_TYPE), WIDTH(cl_mem_object_type), NAMED(CL_MEM_OBJECT_BUFFER));
  ask_number(buffer, NAMED(CL_MEM_SIZE), WORD_WIDTH,
             NUMBER(is_part ? transfer->size : transfer->total));
  ask_number(buffer, NAMED(CL_MEM_OFFSET), WORD_WIDTH, NUMBER(transfer->before));
  ask_object(buffer, NAMED(CL_MEM_ASSOCIATED_MEMOBJECT), is_part ? transfer->whole : NOTHING);
  ask_object(buffer, NAMED(CL_MEM_CONTEXT), CONTEXT);
  // Before OpenCL 3.0 it is not said what other buffers give.
  if (transfer->home.index)
    ask_object(buffer, NAMED(CL_MEM_HOST_PTR), transfer->home);
}

// A size that the kind of image lacks is 0.
static void ask_image(Plan *plan, const Transfer *transfer) {
  const ImageShape *shape = &transfer->argument->image;
  ImageShape pixel = {shape->kind, shape->format, 1, 1, 1, 1};
  unsigned axes = image_axis_count(shape->kind);
  ask_number(SUBJECT(plan, clGetMemObjectInfo, transfer->handle), NAMED(CL_MEM_TYPE),
             WIDTH(cl_mem_object_type), NUMBER(image_object_type(shape->kind)));
  Subject image = SUBJECT(plan, clGetImageInfo, transfer->handle);
  ask_number(image, NAMED(CL_IMAGE_ELEMENT_SIZE), WORD_WIDTH, NUMBER(image_size(&pixel)));
  ask_number(image, NAMED(CL_IMAGE_WIDTH), WORD_WIDTH, NUMBER(shape->width));
  ask_number(image, NAMED(CL_IMAGE_HEIGHT), WORD_WIDTH, NUMBER(axes > 1 ? shape->height : 0));
  ask_number(image, NAMED(CL_IMAGE_DEPTH), WORD_WIDTH, NUMBER(axes > 2 ? shape->depth : 0));
  ask_number(image, NAMED(CL_IMAGE_ARRAY_SIZE), WORD_WIDTH,
             NUMBER(image_is_array(shape->kind) ? shape->layers : 0));
  cl_image_format *format = ARENA_NEW(plan->arena, cl_image_format);
  *format = (cl_image_format){shape->format.order, shape->format.type};
  Answer answer = ask(image, NAMED(CL_IMAGE_FORMAT));
  CALL(plan, expect_bytes, answer.bytes, answer.size, term_bytes(format, sizeof *format),
       WIDTH(cl_image_format), answer.name);
}

static void ask_sampler(Plan *plan, Term handle, uint32_t flags) {
  Subject sampler = SUBJECT(plan, clGetSamplerInfo, handle);
  SamplerTerms terms = launch_sampler_terms(flags);
  ask_number(sampler, NAMED(CL_SAMPLER_NORMALIZED_COORDS), WIDTH(cl_bool), terms.is_normalised);
  ask_number(sampler, NAMED(CL_SAMPLER_ADDRESSING_MODE), WIDTH(cl_addressing_mode),
             terms.addressing);
  ask_number(sampler, NAMED(CL_SAMPLER_FILTER_MODE), WIDTH(cl_filter_mode), terms.filter);
  ask_object(sampler, NAMED(CL_SAMPLER_CONTEXT), CONTEXT);
}

static void ask_arguments(Plan *plan, ArgumentCopy copy) {
  const Case *input = plan->delivery.input;
  for (size_t i = 0; i < input->argument_count; i++) {
    const Transfer *transfer = copy.transfers[i];
    ArgumentKind kind = input->arguments[i].kind;
    if (kind == ARGUMENT_SAMPLER && plan_detail(plan, "samplers"))
      ask_sampler(plan, copy.values[i], input->arguments[i].sampler);
    if (transfer && kind == ARGUMENT_IMAGE && plan_detail(plan, "images"))
      ask_image(plan, transfer);
    if (transfer && kind != ARGUMENT_IMAGE && !transfer->is_svm && plan_detail(plan, "buffers"))
      ask_buffer(plan, transfer);
  }
}

static void ask_kernel(Plan *plan, Term handle) {
  Subject kernel = SUBJECT(plan, clGetKernelInfo, handle);
  ask_text(kernel, NAMED(CL_KERNEL_FUNCTION_NAME), plan->delivery.input->kernel);
  ask_number(kernel, NAMED(CL_KERNEL_NUM_ARGS), WIDTH(cl_uint),
             NUMBER(plan->delivery.signature->parameter_count));
  ask_object(kernel, NAMED(CL_KERNEL_CONTEXT), CONTEXT);
  ask_object(kernel, NAMED(CL_KERNEL_PROGRAM), PROGRAM);
}

static void ask_groups(Plan *plan, Term handle) {
  Subject kernel = SUBJECT(plan, clGetKernelWorkGroupInfo, handle, DEVICE);
  ask_range(kernel, NAMED(CL_KERNEL_WORK_GROUP_SIZE), WORD_WIDTH, NUMBER(1), NO_LIMIT);
  Answer answer = ask(kernel, NAMED(CL_KERNEL_COMPILE_WORK_GROUP_SIZE));
  CALL(plan, expect_sizes, answer.bytes, answer.size,
       term_sizes(plan, plan->delivery.signature->required_group, 3), answer.name);
}

static void ask_queue(Plan *plan) {
  Subject queue = SUBJECT(plan, clGetCommandQueueInfo, QUEUE);
  ask_object(queue, NAMED(CL_QUEUE_CONTEXT), CONTEXT);
  ask_object(queue, NAMED(CL_QUEUE_DEVICE), DEVICE);
  ask_number(queue, NAMED(CL_QUEUE_PROPERTIES), WIDTH(cl_command_queue_properties), NUMBER(0));
}

static void ask_context(Plan *plan) {
  Subject context = SUBJECT(plan, clGetContextInfo, CONTEXT);
  ask_number(context, NAMED(CL_CONTEXT_NUM_DEVICES), WIDTH(cl_uint), NUMBER(1));
  ask_object(context, NAMED(CL_CONTEXT_DEVICES), DEVICE);
}

static void plan_query(Plan *plan) {
  ArgumentCopy copy = launch_load(plan);
  Term kernel = plan_detail(plan, "all-kernels")
                    ? CALL(plan, kernel_among_all, PROGRAM, term_text(plan->delivery.input->kernel))
                    : launch_create_kernel(plan);
  launch_set_arguments(plan, kernel, copy, false);
  ask_arguments(plan, copy);
  if (plan_detail(plan, "kernel"))
    ask_kernel(plan, kernel);
  if (plan_detail(plan, "groups"))
    ask_groups(plan, kernel);
  if (plan_detail(plan, "queue"))
    ask_queue(plan);
  if (plan_detail(plan, "context"))
    ask_context(plan);
  if (plan_detail(plan, "device"))
    ask_device(plan);
  launch_enqueue(plan, kernel);
  launch_fetch(plan, copy);
}

const Route route_query = {
    "query",
    PART_LAUNCH,
    {{"buffers", 1, 50},
     {"images", 1, 70},
     {"samplers", 1, 70},
     {"kernel", 1, 40},
     {"groups", 1, 40},
     {"queue", 1, 15},
     {"context", 1, 15},
     {"device", 1000000, 50},
     {"all-kernels", 1, 15}},
    .plan = plan_query,
};
