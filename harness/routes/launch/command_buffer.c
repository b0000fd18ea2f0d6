// The route `command-buffer`: the launch is recorded with cl_khr_command_buffer, and replayed.
// Before each replay the buffers get their first contents again: from the host, or by copies that
// are recorded too.
#include "harness/routes/launch/launch.h"

typedef struct {
  Plan *plan;
  Term commands, has_properties;
  LIST(Term) points; // Of the commands that the kernel waits for.
} Recording;

static Term new_point(Recording *recording) {
  Term point = plan_variable(recording->plan, "cl_uint");
  LIST_PUSH(recording->plan->arena, recording->points, point);
  return term_address(point);
}

// The buffer gets a filler in the meantime, so that the first replay needs the copy too.
static void record_copy(Recording *recording, Transfer *transfer) {
  Plan *plan = recording->plan;
  size_t gap = plan_detail(plan, "copy-gap"), size = transfer->argument->size;
  size_t kept = plan_detail(plan, "copy-from") % size;
  plan->chain = transfer->index;
  HostBlock source = plan_block(plan, gap + size, 0, plan_filler(plan));
  CALL(plan, memcpy, term_at(source.at, gap), transfer->input, NUMBER(size));
  Term staging = staging_create(plan, source);
  transfer_write(plan, transfer, kept, size - kept,
                 plan_block(plan, size - kept, 0, plan_filler(plan)).at);
  plan->chain = WHOLE_LAUNCH;
  // In two parts, of which the second waits for the first.
  Term earlier = NOTHING;
  if (kept) {
    CALL(plan, record_copy, DEVICE, recording->has_properties, recording->commands, staging,
         transfer->handle, NUMBER(gap), NUMBER(0), NUMBER(kept), NUMBER(0), NOTHING,
         earlier = new_point(recording));
  }
  CALL(plan, record_copy, DEVICE, recording->has_properties, recording->commands, staging,
       transfer->handle, NUMBER(gap + kept), NUMBER(kept), NUMBER(size - kept), NUMBER(kept > 0),
       earlier, new_point(recording));
}

// Of a buffer of its own, between two patterns' worth of filler. Gives that buffer.
static Term record_fill(Recording *recording, HostBlock *actual) {
  Plan *plan = recording->plan;
  size_t repeats = plan_detail(plan, "fills"), period = (size_t)1 << repeats % 7;
  *actual = plan_block(plan, (repeats + 2) * period, 0, plan_filler(plan));
  Term buffer = staging_create(plan, *actual);
  Term model = CALL(plan, host_block, NUMBER(actual->size), NUMBER(0), actual->filler);
  for (size_t i = 1; i <= repeats; i++)
    CALL(plan, write_noise, term_at(model, i * period), NUMBER(period), NUMBER(1));
  CALL(plan, record_fill, DEVICE, recording->has_properties, recording->commands, buffer,
       term_at(model, period), NUMBER(period), NUMBER(period), NUMBER(repeats * period), NUMBER(0),
       NOTHING, new_point(recording));
  CALL(plan, expect_same, actual->at, model, NUMBER(actual->size), term_text("a filled buffer"));
  plan_postpone(plan);
  return buffer;
}

static bool is_copied(const Plan *plan, const Transfer *transfer) {
  return plan_detail(plan, "copies") && !transfer->is_svm &&
         transfer->argument->kind != ARGUMENT_IMAGE;
}

static Term record_kernel(Recording *recording, ArgumentCopy copy) {
  Plan *plan = recording->plan;
  Term kernel = launch_create_kernel(plan), range[4];
  Term points = term_handles(plan, "cl_uint", recording->points.items, recording->points.count);
  points.kind = TERM_POINTS;
  launch_set_arguments(plan, kernel, copy, false);
  launch_range(plan, range);
  CALL(plan, record_kernel, DEVICE, recording->commands, kernel, range[0], range[1], range[2],
       range[3], NUMBER(points.number), points, NOTHING);
  return kernel;
}

static void plan_command_buffer(Plan *plan) {
  const Runtime *runtime = plan->delivery.runtime;
  size_t count = plan->delivery.input->argument_count;
  if (plan->delivery.signature->uses_printf && !runtime->records_printf)
    plan_refuse(plan, "the device records no kernel that calls printf");
  plan->ordering = plan_detail(plan, "gate") ? ORDER_BY_EVENTS : ORDER_BY_QUEUE;
  ArgumentCopy copy = launch_load(plan);
  if (plan->itinerary.legs[PART_MEMORY].route == &route_svm &&
      runtime->command_buffer_version < CL_MAKE_VERSION(0, 9, 4))
    plan_refuse(plan, "this version of command buffers has no shared virtual memory");
  Recording recording = {plan, CALL(plan, create_commands, DEVICE, QUEUE),
                         .has_properties =
                             NUMBER(runtime->command_buffer_version >= CL_MAKE_VERSION(0, 9, 5))};
  for (size_t i = 0; i < count; i++)
    if (copy.transfers[i] && is_copied(plan, copy.transfers[i]))
      record_copy(&recording, copy.transfers[i]);
  HostBlock filled = {0};
  Term buffer = plan_detail(plan, "fills") ? record_fill(&recording, &filled) : NOTHING;
  Term kernel = record_kernel(&recording, copy);
  CALL(plan, finalize_commands, DEVICE, recording.commands);
  // What becomes of the kernel from now on has no effect on the recorded command.
  if (plan_detail(plan, "spoil")) {
    launch_spoil_arguments(plan, kernel, launch_load(plan));
    plan_stress(plan);
  }
  COMMAND(plan, enqueue_commands, DEVICE, recording.commands);
  for (uint32_t replay = 0; replay < plan_detail(plan, "replays"); replay++) {
    launch_expect_repeats(plan);
    // Without simultaneous use, it must not be enqueued while it is pending.
    plan_wait(plan);
    for (size_t i = 0; i < count; i++)
      if (copy.transfers[i] && !is_copied(plan, copy.transfers[i]))
        transfer_restore(plan, copy.transfers[i]);
    COMMAND(plan, enqueue_commands, DEVICE, recording.commands);
  }
  if (filled.size)
    staging_read(plan, buffer, filled);
  launch_fetch(plan, copy);
}

static const char *lacks(const Profile *profile, const Runtime *runtime) {
  (void)profile;
  return runtime->command_buffer_version ? NULL : "cl_khr_command_buffer";
}

const Route route_command_buffer = {
    "command-buffer",
    PART_LAUNCH,
    {{"replays", 3, 70},
     {"spoil", 1, 40},
     {"copies", 1, 40},
     {"copy-gap", 5000, 60},
     {"copy-from", 5000, 60},
     {"fills", 13, 30},
     {"gate", 1, 25},
     {"held", 15, 50}},
    lacks,
    &route_events,
    .plan = plan_command_buffer,
};
