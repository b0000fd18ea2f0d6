// Answers from a recording what a runner would ask a driver.
#include "harness/execute/recorded.h"

#include "harness/execute/macros.h"
#include "harness/execute/opencl/opencl.h"

typedef struct {
  Runner runner;
  const Recording *recording;
} RecordedRunner;

static Observation build(Runner *runner, const Workload *workload, Arena *arena) {
  (void)runner, (void)workload, (void)arena;
  return observation_skip("the driver is not here");
}

static KernelLimits limits(Runner *runner, const Workload *workload, const NDRange *range) {
  (void)workload, (void)range;
  const Recording *recording = ((RecordedRunner *)runner)->recording;
  return (KernelLimits){.largest_group = recording->largest_group,
                        .sub_group_size = recording->sub_group_size};
}

static const TargetKind recorded_kind = {
    .runner_size = sizeof(RecordedRunner), .build = build, .limits = limits};

Target recorded_target(const Recording *recording, Arena *arena) {
  Target target =
      target_blank(&recorded_kind, driver_for_library(recording->library, arena), arena);
  json_t *device = json_loads(recording->device, 0, NULL);
  opencl_read_device(device, &target, arena);
  json_decref(device);
  target.about.id = arena_printf(arena, "%s, as recorded", target_base_id(&target, arena));
  for (size_t i = 0; !target.error && i < recording->macros.count; i++) {
    char *value = arena_printf(arena, "%s", recording->macros.items[i]);
    const char *name = strsep(&value, "=");
    target.profile.macros =
        arena_printf(arena, "%s%s", target.profile.macros, macros_as_options(name, value, arena));
  }
  return target;
}

Runner *recorded_runner(const Target *target, const Recording *recording) {
  Runner *runner = runner_create(target, NULL);
  ((RecordedRunner *)runner)->recording = recording;
  return runner;
}

const Target *recorded_find_device(const Target *recorded, const Targets *targets) {
  const TargetIdentity *wanted = &recorded->about;
  for (size_t i = 0; i < targets->count; i++) {
    const TargetIdentity *one = &targets->items[i].about;
    if (!*targets->items[i].options && !targets->items[i].host &&
        !strcmp(one->platform, wanted->platform) &&
        !strcmp(one->platform_version, wanted->platform_version) &&
        !strcmp(one->device, wanted->device) && !strcmp(one->driver, wanted->driver))
      return &targets->items[i];
  }
  return NULL;
}
