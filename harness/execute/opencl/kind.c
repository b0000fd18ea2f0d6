// The kind of target that is an OpenCL driver on this machine.
#include "harness/execute/opencl/opencl.h"

#include "harness/execute/opencl/session.h"

static EncodedScript encode(Script script, Arena *arena) {
  EncodedScript encoded = {0};
  if (script.plan)
    encoded.bytes = script_encode(script, arena, &encoded.size);
  return encoded;
}

static Scripts write_scripts(const Delivery *delivery, Arena *arena) {
  const Leg *legs = delivery->itinerary ? delivery->itinerary->legs : (const Leg[PART_COUNT]){0};
  Script launch = script_of_launch(delivery, arena);
  Script build = legs[PART_PROGRAM].route ? script_of_build(delivery, arena) : (Script){0};
  return (Scripts){build.obstacle ? build.obstacle : launch.obstacle, encode(build, arena),
                   encode(launch, arena),
                   legs[PART_LAUNCH].route && legs[PART_LAUNCH].route->spoils_context};
}

const Launch *launches_with_scripts(const Target *target, const Workload *workload,
                                    const Launch *launches, size_t count, Arena *arena) {
  Launch *copies = NULL;
  for (size_t i = 0; i < count; i++) {
    if (!delivery_needs_script(launches[i].itinerary, launches[i].input))
      continue;
    copies = copies ? copies : arena_copy(arena, launches, count * sizeof *launches);
    Delivery delivery = launch_delivery(&launches[i], target, workload);
    Scripts scripts = write_scripts(&delivery, arena);
    copies[i].scripts = arena_copy(arena, &scripts, sizeof scripts);
  }
  return copies ? copies : launches;
}

static void launch(Runner *runner, const Workload *workload, const Launch *launches, size_t count,
                   RunMode mode, Arena *arena, Observation *observations) {
  Arena scripts = {0};
  session_launch(runner, workload,
                 launches_with_scripts(runner->target, workload, launches, count, &scripts), count,
                 mode, arena, observations);
  arena_free(&scripts);
}

void opencl_add_blanks(const Target *machine, Icds icds, const TargetOptions *options,
                       TargetList *blanks, Arena *arena) {
  size_t first = blanks->count;
  for (size_t i = 0; i < icds.count; i++) {
    const Icd *icd = &icds.items[i];
    size_t same = first;
    while (same < blanks->count &&
           (icd->error || strcmp(blanks->items[same].library, icd->library)))
      same++;
    if (same == blanks->count) {
      Target blank = *machine;
      target_set_driver(&blank, driver_for_library(icd->library, arena), arena);
      blank.about.icd = icd->name;
      blank.library = icd->library;
      blank.error = icd->error;
      LIST_PUSH(arena, *blanks, blank);
    }
    if (i < options->icds.count)
      blanks->items[same].requests |= UINT64_C(1) << (options->patterns.count + i);
  }
}

static bool list(const TargetOptions *options, TargetList *blanks, Arena *arena, Error *error) {
  // Another machine may have what this one lacks.
  for (size_t i = 0; options->workers.count < 2 && i < options->icds.count; i++)
    if (!icd_exists(options->icds.items[i], error))
      return error_set(error, "--icd: %s", error->message);
  Target machine = target_blank(&opencl_kind, driver_for_library("", arena), arena);
  opencl_add_blanks(&machine, icds_list(options->icds, arena), options, blanks, arena);
  return true;
}

static TargetList describe(const Target *blank, Arena *arena) {
  Error why;
  return opencl_read_devices(blank, inquiry_ask(blank, arena, &why), &why, arena);
}

const TargetKind opencl_kind = {.list = list,
                                .describe = describe,
                                .runner_size = sizeof(Session),
                                .build = session_build,
                                .launch = launch,
                                .limits = session_limits,
                                .restart = session_restart,
                                .release = session_release};
