// The steps of any launch.
#include "harness/routes/launch/launch.h"

#include "harness/routes/views.h"

static bool has_memory(const Argument *argument) {
  return argument->size && !argument->is_alias &&
         (argument_kind_is_buffer(argument->kind) || argument->kind == ARGUMENT_IMAGE);
}

// A case with offsets goes by sub-buffers where it can, and otherwise by the route `svm`.
static void choose_way_for_views(Plan *plan) {
  const Delivery *delivery = &plan->delivery;
  Leg *leg = &plan->itinerary.legs[PART_MEMORY];
  bool has_views = false, fits = delivery->fits_sub_buffers;
  for (size_t i = 0; i < delivery->input->argument_count; i++) {
    size_t offset = delivery->input->arguments[i].offset;
    const Type *type = delivery->signature->parameters[i].type;
    has_views |= offset != 0;
    fits &= offset % delivery->runtime->alignment == 0;
    if (offset && type && type->size && !type->is_aggregate && offset % type->size)
      plan_refuse(plan, "a pointer argument is not aligned for its type");
  }
  if (!has_views || fits || leg->route == &route_svm)
    return;
  if (!delivery->runtime->has_svm)
    plan_refuse(plan, "no sub-buffer can pass its pointer into a buffer, and the device has no "
                      "shared virtual memory");
  else if (leg->route)
    plan_refuse(plan, "only the route svm can pass its pointer into a buffer");
  *leg = (Leg){.route = &route_svm};
}

SamplerTerms launch_sampler_terms(uint32_t flags) {
  const Term modes[] = {NAMED(CL_ADDRESS_NONE), NAMED(CL_ADDRESS_CLAMP_TO_EDGE),
                        NAMED(CL_ADDRESS_CLAMP), NAMED(CL_ADDRESS_REPEAT),
                        NAMED(CL_ADDRESS_MIRRORED_REPEAT)};
  return (SamplerTerms){flags & SAMPLER_NORMALISED ? NAMED(CL_TRUE) : NAMED(CL_FALSE),
                        modes[(flags & SAMPLER_ADDRESS_MASK) >> 1],
                        flags & SAMPLER_LINEAR ? NAMED(CL_FILTER_LINEAR)
                                               : NAMED(CL_FILTER_NEAREST)};
}

static Term create_sampler(Plan *plan, uint32_t flags) {
  SamplerTerms terms = launch_sampler_terms(flags);
  return CALL(plan, clCreateSampler, CONTEXT, terms.is_normalised, terms.addressing, terms.filter);
}

static Term value_of(Plan *plan, ArgumentCopy copy, size_t index) {
  const Case *input = plan->delivery.input;
  const Argument *argument = &input->arguments[index];
  const Transfer *transfer = copy.transfers[view_owner(input, index)];
  if (!transfer)
    return argument->kind == ARGUMENT_SAMPLER ? create_sampler(plan, argument->sampler) : NOTHING;
  if (transfer->is_svm)
    return term_at(transfer->handle, argument->offset);
  if (!views_exist(input, transfer->index))
    return transfer->handle;
  if (view_first(input, index) < index)
    return copy.values[view_first(input, index)];
  return CALL(plan, clCreateSubBuffer, transfer->whole, NUMBER(0),
              NAMED(CL_BUFFER_CREATE_TYPE_REGION),
              term_sizes(plan,
                         (size_t[]){transfer->before + argument->offset,
                                    view_size(input, plan->delivery.expectation, index)},
                         2));
}

ArgumentCopy launch_load(Plan *plan) {
  const Case *input = plan->delivery.input;
  ArgumentCopy copy = {ARENA_ARRAY(plan->arena, Transfer *, input->argument_count),
                       ARENA_ARRAY(plan->arena, Term, input->argument_count)};
  choose_way_for_views(plan);
  for (size_t i = 0; i < input->argument_count; i++)
    if (has_memory(&input->arguments[i]))
      copy.transfers[i] = transfer_load(plan, i);
  for (size_t i = 0; i < input->argument_count; i++)
    copy.values[i] = value_of(plan, copy, i);
  return copy;
}

Term launch_create_kernel(Plan *plan) {
  return CALL(plan, clCreateKernel, PROGRAM, term_text(plan->delivery.input->kernel));
}

static void set_argument(Plan *plan, Term kernel, ArgumentCopy copy, size_t index) {
  const Argument *argument = &plan->delivery.input->arguments[index];
  const Transfer *transfer = copy.transfers[view_owner(plan->delivery.input, index)];
  Term value = copy.values[index], size = NUMBER(argument->size);
  if (transfer && transfer->is_svm) {
    CALL(plan, clSetKernelArgSVMPointer, kernel, NUMBER(index), value);
    return;
  }
  if (argument->kind == ARGUMENT_VALUE)
    value = (Term){TERM_INPUT, .index = (uint32_t)index};
  else if (argument->kind != ARGUMENT_LOCAL)
    size = argument->kind == ARGUMENT_SAMPLER ? WORD_SIZE(cl_sampler) : WORD_SIZE(cl_mem);
  CALL(plan, clSetKernelArg, kernel, NUMBER(index), size,
       value.kind == TERM_VARIABLE ? term_address(value) : value);
}

void launch_set_arguments(Plan *plan, Term kernel, ArgumentCopy copy, bool only_memory) {
  const Case *input = plan->delivery.input;
  for (size_t turn = 0; turn < input->argument_count; turn++) {
    size_t i = plan_detail(plan, "backwards") ? input->argument_count - 1 - turn : turn;
    if (!only_memory || copy.transfers[view_owner(input, i)])
      set_argument(plan, kernel, copy, i);
  }
}

// Zeroes, where they differ: should a faulty driver use them, they make no loop longer.
void launch_spoil_arguments(Plan *plan, Term kernel, ArgumentCopy decoy) {
  const Case *input = plan->delivery.input;
  launch_set_arguments(plan, kernel, decoy, true);
  for (size_t i = 0; i < input->argument_count; i++) {
    const Argument *argument = &input->arguments[i];
    if (argument->kind != ARGUMENT_VALUE || !argument->size)
      continue;
    uint8_t *other = arena_alloc(plan->arena, argument->size);
    *other = !memcmp(other, argument->bytes, argument->size);
    CALL(plan, clSetKernelArg, kernel, NUMBER(i), NUMBER(argument->size),
         term_bytes(other, argument->size));
  }
}

void launch_range(Plan *plan, Term range[4]) {
  const NDRange *own = &plan->delivery.input->range;
  bool has_offset = own->offset[0] || own->offset[1] || own->offset[2];
  range[0] = NUMBER(own->dimensions);
  range[1] = term_sizes(plan, own->offset, has_offset ? own->dimensions : 0);
  range[2] = term_sizes(plan, own->global, own->dimensions);
  range[3] = term_sizes(plan, own->local, own->local[0] ? own->dimensions : 0);
}

void launch_enqueue(Plan *plan, Term kernel) {
  Term range[4];
  launch_range(plan, range);
  COMMAND(plan, clEnqueueNDRangeKernel, kernel, range[0], range[1], range[2], range[3]);
}

void launch_fetch(Plan *plan, ArgumentCopy copy) {
  for (size_t i = 0; i < plan->delivery.input->argument_count; i++)
    if (copy.transfers[i])
      transfer_fetch(plan, copy.transfers[i]);
}

void launch_expect_repeats(Plan *plan) {
  if (plan->delivery.signature->keeps_state)
    plan_refuse(plan, "a kernel that writes program-scope variables cannot be launched twice");
}

void launch_once(Plan *plan) {
  ArgumentCopy copy = launch_load(plan);
  Term kernel = launch_create_kernel(plan);
  launch_set_arguments(plan, kernel, copy, false);
  launch_enqueue(plan, kernel);
  launch_fetch(plan, copy);
}
