// clverdict devices: the targets that were found, and the drivers that gave none, with why.
#include "harness/commands/cli.h"
#include "oracles/support/base/text.h"

static Strings route_names(const Target *target, Arena *arena) {
  Strings names = {0};
  if (target->error || !target->runs_kernels)
    return names;
  LIST_PUSH(arena, names, PLAIN_ROUTE);
  for (size_t i = 0; i < ROUTE_COUNT; i++)
    if (!route_lacks(routes[i], &target->profile, &target->runtime))
      LIST_PUSH(arena, names, routes[i]->name);
  return names;
}

static json_t *target_json(const Target *target, Arena *arena) {
  const TargetIdentity *about = &target->about;
  return json_pack("{so so so so so so so sb so so so so}", "id", text_to_json(about->id),
                   "platform", text_to_json(about->platform), "device", text_to_json(about->device),
                   "driver", text_to_json(about->driver), "icd", text_to_json(about->icd),
                   "build_options", text_to_json(target->options), "extensions",
                   text_to_json(target->profile.extensions), "compile_only", !target->runs_kernels,
                   "error", text_to_json(target->error), "routes",
                   json_of_texts(route_names(target, arena)), "worker", text_to_json(about->worker),
                   "machine", text_to_json(about->machine));
}

static void print_target(const Target *target, Arena *arena) {
  const TargetIdentity *about = &target->about;
  const Profile *profile = &target->profile;
  printf("%s\n  %s, driver %s\n  %s\n", about->id, about->platform, about->driver, about->device);
  if (target->host)
    printf("  on %s\n", about->machine);
  unsigned latest = profile->c_versions & C_VERSION_BIT(310) ? 310 : profile->max_c_version;
  printf("  OpenCL C up to %u.%u", latest / 100, latest / 10 % 10);
  static const struct {
    const char *extension, *label;
  } features[] = {
      {"cl_khr_fp64", "double"}, {"cl_khr_fp16", "half"}, {"__opencl_c_subgroups", "sub-groups"}};
  for (size_t i = 0; i < COUNT_OF(features); i++)
    if (profile_has(profile, features[i].extension))
      printf(", %s", features[i].label);
  if (profile->images)
    fputs(", images", stdout);
  if (!target->runs_kernels) {
    puts("; compiles only");
    return;
  }
  printf("; groups of up to %zu\n", profile->max_group_size);
  cli_print_list("  routes:", route_names(target, arena));
}

static void print_targets(const Targets *targets, Arena *arena) {
  for (size_t i = 0; i < targets->count; i++)
    print_target(&targets->items[i], arena);
  if (targets->count_with_errors > targets->count)
    puts(targets->count ? "\nNot usable:" : "Not usable:");
  for (size_t i = targets->count; i < targets->count_with_errors; i++) {
    const Target *target = &targets->items[i];
    printf("%s (%s)\n  %s\n", target->about.id, target->about.icd, target->error);
  }
}

static int list_devices(void *context) {
  SharedOptions *options = context;
  Targets targets;
  Error error;
  if (!targets_discover(&options->targets, &options->arena, &targets, &error))
    return cli_refuse(&error);
  if (options->json) {
    json_t *list = json_array();
    for (size_t i = 0; i < targets.count_with_errors; i++)
      json_array_append_new(list, target_json(&targets.items[i], &options->arena));
    cli_print_json(json_pack("{si so}", "format", 1, "targets", list));
  } else {
    print_targets(&targets, &options->arena);
  }
  if (!targets_answer_requests(&targets, NULL, &error))
    return cli_fail(EXIT_NOTHING_CHECKED, "%s", error.message);
  return EXIT_NOTHING_FOUND;
}

int command_devices(int argc, char **argv) {
  static const CommandLine line = {
      .description = "Lists the targets, and the drivers that have none, with why.",
      .example = "--target 'pocl*'",
      .shows = SHOWS_TARGETS,
      .run = list_devices,
  };
  return cli_run(&line, argc, argv, &(SharedOptions){.targets.compilers = COMPILERS_ALL});
}
