// Asks why a launch gave an error, or made the driver give up. CL_OUT_OF_RESOURCES proves nothing
// by itself: it is also how NVIDIA reports a kernel that faulted. So the case must really be large.
#include "harness/judge/excuse.h"

#include "harness/execute/log.h"
#include "harness/execute/macros.h"
#include "harness/judge/features.h"

enum {
  MUCH_MEMORY = 16 << 20,   // Other programs may hold the rest of the device's.
  MANY_STEPS = 50000000,    // A GPU that drives a display ends a kernel after some seconds.
  ANY_DEVICES_IMAGES = 8,   // The least that OpenCL allows as a limit on images or samplers,
  ANY_DEVICES_EXTENT = 2048 // and on an image's extents in the full profile.
};

// An answer that holds for all the launches of a call, and is costly to get.
typedef struct {
  bool is_known;
  const char *excuse;
} Answer;

typedef struct {
  Runner *runner;
  const Workload *workload;
  const Profile *profile;
  Answer machine, name, feature;
  Arena *arena;
} Inquiry;

static const char *ask_once(Inquiry *inquiry, Answer *answer, const char *(*ask)(Inquiry *)) {
  if (!answer->is_known)
    *answer = (Answer){true, ask(inquiry)};
  return answer->excuse;
}

// A driver may implement a built-in as a macro, which then renames a kernel of that name.
static const char *name_is_taken(Inquiry *inquiry) {
  const char *name = inquiry->workload->signature->name;
  const char **macro = macros_ask(inquiry->runner, &(Strings){&name, 1, 1},
                                  inquiry->workload->options, inquiry->arena);
  return macro && *macro
             ? arena_printf(inquiry->arena,
                            "the driver keeps the name %s for a built-in: rename the kernel", name)
             : NULL;
}

static const char *machine_is_unable(Inquiry *inquiry) {
  Observation seen = features_run_probe(inquiry->runner, "*clverdict_p = 1;", inquiry->arena);
  return seen.result == OBSERVED_PASS ? excuse_memory_limit()
                                      : "the driver cannot run even a kernel of one store";
}

static const char *uses_clangs_extension(Inquiry *inquiry) {
  Features features = features_used(inquiry->workload, inquiry->profile, inquiry->arena);
  for (size_t i = 0; i < features.count; i++)
    if (features.items[i].reaches_back_end)
      return arena_printf(inquiry->arena, "%s is no part of OpenCL C", features.items[i].name);
  return NULL;
}

static const char *needs_private_memory(const Inquiry *inquiry, const Launch *launch) {
  size_t bytes = inquiry->workload->signature->private_bytes;
  return bytes > MUCH_PRIVATE_MEMORY ||
                 (launch->expectation && launch->expectation->caveats & CAVEAT_LARGE_PRIVATE) ||
                 bytes * ndrange_work_items(&launch->input->range) > MUCH_MEMORY
             ? "it needs much private memory, of which OpenCL promises no amount"
             : NULL;
}

// A driver adds to what a kernel asks for, so half of a limit is near enough to it.
static const char *is_large(const Inquiry *inquiry, const Launch *launch) {
  const Signature *signature = inquiry->workload->signature;
  const Profile *profile = inquiry->profile;
  size_t bytes[ARGUMENT_SAMPLER + 1] = {0}, counts[ARGUMENT_SAMPLER + 1] = {0};
  for (size_t i = 0; i < launch->input->argument_count; i++) {
    const Argument *argument = &launch->input->arguments[i];
    bytes[argument->kind] += argument->size;
    counts[argument->kind]++;
  }
  size_t global = bytes[ARGUMENT_GLOBAL] + bytes[ARGUMENT_IMAGE];
  if (global > MUCH_MEMORY || global > profile->max_buffer_bytes / 2)
    return "its buffers and images are large";
  if (bytes[ARGUMENT_LOCAL] + signature->local_bytes > profile->local_bytes / 2)
    return "it needs over half of the device's local memory";
  if (bytes[ARGUMENT_CONSTANT] + signature->static_bytes > profile->constant_bytes / 2 ||
      counts[ARGUMENT_CONSTANT] > profile->max_constant_arguments / 2)
    return "it needs over half of the device's constant memory";
  if (counts[ARGUMENT_IMAGE] > ANY_DEVICES_IMAGES || counts[ARGUMENT_SAMPLER] > ANY_DEVICES_IMAGES)
    return "it has more images or samplers than every device allows";
  if (launch->expectation && launch->expectation->steps > MANY_STEPS)
    return "it runs for long, and a device may limit a kernel's time";
  return needs_private_memory(inquiry, launch);
}

// OpenCL API, clEnqueueNDRangeKernel: a local size may be refused for lack of registers. An error
// that comes once the kernel is queued is no such refusal.
static const char *group_is_large(const Inquiry *inquiry, const NDRange *range, const char *error) {
  if (!strstr(error, "clEnqueueNDRangeKernel"))
    return NULL;
  size_t largest = runner_limits(inquiry->runner, inquiry->workload, &(NDRange){0}).largest_group;
  return range->local[0] * range->local[1] * range->local[2] > largest / 2
             ? "its group is over half of the largest that the kernel allows"
             : NULL;
}

static const char *image_is_unusual(const Inquiry *inquiry, const Case *input, bool by_size) {
  for (size_t i = 0; i < input->argument_count; i++) {
    const Parameter *parameter = &inquiry->workload->signature->parameters[i];
    const ImageShape *image = &input->arguments[i].image;
    if (parameter->kind != ARGUMENT_IMAGE)
      continue;
    if (!by_size && parameter->image_readable && parameter->image_writable)
      return "a device has fewer formats for read_write images";
    if (by_size && (inquiry->profile->embedded || image->width > ANY_DEVICES_EXTENT ||
                    image->height > ANY_DEVICES_EXTENT || image->depth > ANY_DEVICES_EXTENT ||
                    image->layers > ANY_DEVICES_EXTENT))
      return "an image is larger than every device allows";
  }
  return NULL;
}

static const char *excuse_error(Inquiry *inquiry, const Launch *launch,
                                const Observation *failure) {
  const char *error = failure->summary, *excuse = NULL;
  bool is_about_size = strstr(error, "CL_INVALID_IMAGE_SIZE");
  Error why;
  if (!profile_admits(inquiry->profile, inquiry->workload->signature, launch->input, &why))
    return arena_printf(inquiry->arena, "it %s", why.message);
  if (strstr(error, "CL_INVALID_KERNEL_NAME"))
    return ask_once(inquiry, &inquiry->name, name_is_taken);
  if (is_about_size || strstr(error, "CL_IMAGE_FORMAT_NOT_SUPPORTED"))
    return image_is_unusual(inquiry, launch->input, is_about_size);
  if (excuse_blames_machine(failure) && !(excuse = is_large(inquiry, launch)))
    return ask_once(inquiry, &inquiry->machine, machine_is_unable);
  if (strstr(error, "CL_OUT_OF_RESOURCES") && !(excuse = is_large(inquiry, launch)))
    return group_is_large(inquiry, &launch->input->range, error);
  return excuse;
}

static const char *excuse_fatal_error(Inquiry *inquiry, const Launch *launch, const char *error) {
  static const char *const lacks[] = {"unsupported", "undefined external", "not supported", NULL};
  if (strcasestr(error, "private memory"))
    return needs_private_memory(inquiry, launch);
  // OpenCL's own functions have mangled names.
  return log_mentions(error, lacks) && !strstr(error, " _Z")
             ? ask_once(inquiry, &inquiry->feature, uses_clangs_extension)
             : NULL;
}

// Undefined behaviour, or a loop without end, may lie where the oracle did not look.
static const char *is_partly_checked(const Launch *launch, FailureKind kind) {
  unsigned caveats = launch->expectation ? launch->expectation->caveats : 0;
  if (kind != FAILURE_CRASH && kind != FAILURE_HANG && kind != FAILURE_STRAY_WRITE)
    return NULL;
  return caveats & CAVEAT_SOME_GROUPS ? "only a sample of its work-groups is known to be defined"
         : caveats & CAVEAT_SOME_EXECUTIONS ? "only some of its executions are known to be defined"
                                            : NULL;
}

void excuse_launches(Runner *runner, const Workload *workload, const Launch *launches, size_t count,
                     Arena *arena, Observation *observations) {
  Inquiry inquiry = {runner, workload, &runner_target(runner)->profile, .arena = arena};
  for (size_t i = 0; i < count; i++) {
    Observation *seen = &observations[i];
    if (seen->result != OBSERVED_FAILURE)
      continue;
    if (seen->kind == FAILURE_API_ERROR)
      *seen = excuse_apply(*seen, excuse_error(&inquiry, &launches[i], seen), arena);
    else if (!strncmp(seen->summary, FATAL_ERROR, strlen(FATAL_ERROR)))
      *seen = excuse_apply(*seen, excuse_fatal_error(&inquiry, &launches[i], seen->summary), arena);
    else
      *seen = excuse_apply(*seen, is_partly_checked(&launches[i], seen->kind), arena);
  }
}
