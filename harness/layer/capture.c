// Chooses launches, and writes their folders. Nothing waits for the disk: what is written outlasts
// the application's crash anyway.
#include "harness/layer/capture.h"

#include "oracles/support/base/process.h"
#include "oracles/support/base/text.h"
#include "oracles/support/formats/case_file.h"
#include "oracles/support/formats/source_file.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <xxhash.h>

enum {
  SHAPES_A_KERNEL = 8, // A kernel gets at most the launches of this many.
  BYTES_OF_SMALL_FILES = 64 << 10,
  MOST_PRECAUTION_BYTES = 16 << 20,
  PRECAUTION_SECONDS = 2, // And a tenth of the run.
};

typedef enum { CHOICE_NO, CHOICE_FIRST, CHOICE_FURTHER } Choice;

static Choice choose(const char *name, uint64_t number, uint64_t program_hash,
                     const NDRange *range) {
  const CaptureSettings *settings = &layer.census->settings;
  if (!text_is_selected(name, layer.patterns))
    return CHOICE_NO;
  for (size_t i = 0; i < CENSUS_NUMBERS && settings->numbers[i]; i++)
    if (settings->numbers[i] == number)
      return CHOICE_FIRST;
  if (settings->numbers[0])
    return CHOICE_NO;
  uint64_t most = settings->launches_a_shape ? settings->launches_a_shape : USUAL_LAUNCHES_A_SHAPE;
  uint64_t kernel = XXH3_64bits_withSeed(name, strlen(name), program_hash);
  uint64_t shape =
      XXH3_64bits_withSeed(range->local, sizeof range->local,
                           XXH3_64bits_withSeed(range->global, sizeof range->global, kernel));
  if (census_count(layer.census, shape) > most)
    return CHOICE_NO;
  uint64_t taken = census_count(layer.census, kernel);
  return taken == 1 ? CHOICE_FIRST : taken <= SHAPES_A_KERNEL * most ? CHOICE_FURTHER : CHOICE_NO;
}

static bool has_time_for_precautions(void) {
  pthread_mutex_lock(&layer.mutex);
  bool has_time = layer.spent < (double)PRECAUTION_SECONDS + (process_clock() - layer.start) / 10;
  pthread_mutex_unlock(&layer.mutex);
  return has_time;
}

// Further launches of a kernel leave half of the budget for the kernels that are still to come.
static bool reserve(Capture *capture, Choice choice, Error *why) {
  uint64_t budget =
      layer.census->settings.disk_bytes ? layer.census->settings.disk_bytes : USUAL_DISK_BYTES;
  if (capture->is_precaution && capture->snapshot.bytes > MOST_PRECAUTION_BYTES)
    return false;
  capture->reserved = (capture->is_precaution ? 1 : 2) * capture->snapshot.bytes +
                      strlen(capture->build.source) + BYTES_OF_SMALL_FILES;
  return (layer.census->disk_bytes += capture->reserved) <=
             (choice == CHOICE_FURTHER ? budget / 2 : budget) ||
         error_set(why,
                   "its %zu bytes of memory do not fit in what is left of the disk budget, which "
                   "--disk raises",
                   capture->snapshot.bytes);
}

static const char *description_of(cl_command_queue queue, cl_device_id device) {
  pthread_mutex_lock(&layer.mutex);
  MapValue *slot = map_at(&layer.descriptions, map_key(device), &layer.arena);
  if (!slot->pointer) {
    cl_context context = NULL;
    layer.next.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    Text description;
    query_description(text_begin(&description), device, context, NULL);
    slot->pointer = text_end(&description, &layer.arena);
  }
  const char *text = slot->pointer;
  pthread_mutex_unlock(&layer.mutex);
  return text;
}

// cl_khr_icd: each object begins with a pointer to its driver's table of functions.
static const char *library_of(cl_device_id device) {
  Dl_info found;
  return dladdr(*(void **)device, &found) ? found.dli_fname : "";
}

static void describe_launch(Capture *capture, cl_command_queue queue, cl_device_id device,
                            cl_kernel kernel) {
  Recording *recording = &capture->recording;
  const NDRange *range = &capture->snapshot.input.range;
  recording->device = description_of(queue, device);
  recording->library = library_of(device);
  // A driver without sub-groups may crash on the question.
  bool has_sub_groups = range->local[0] && strstr(recording->device, "subgroups");
  recording->sub_group_size = has_sub_groups ? query_sub_group_size(device, kernel, range) : 0;
  layer.next.clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof(size_t),
                                      &recording->largest_group, NULL);
  recording->doubt = capture->build.is_joined ? "its program was joined from several sources" : "";
  recording->arguments = capture->snapshot.recorded;
}

Capture *capture_begin(cl_command_queue queue, cl_kernel kernel, const NDRange *range) {
  const KernelState *state = object_state(kernel, OBJECT_KERNEL);
  cl_device_id device = NULL;
  uint64_t number = 0;
  if (!state ||
      layer.next.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL))
    return NULL;
  CensusKernel *entry = census_count_launch(layer.census, state->name, &number);
  bool is_programs_first = program_count_launch(state->program);
  Build build;
  Error why;
  program_build(state->program, device, NULL, &build, &why);
  Choice choice = entry ? choose(state->name, number, build.hash, range) : CHOICE_NO;
  if (!entry || (choice == CHOICE_NO && !(traffic_may_wait() && has_time_for_precautions())))
    return NULL;

  Arena arena = {0};
  Capture *capture = ARENA_NEW(&arena, Capture);
  *capture = (Capture){arena, entry, choice == CHOICE_NO,
                       .recording = {.number = number, .follows_others = !is_programs_first}};
  if (!snapshot_plan(state, &capture->arena, &capture->snapshot, &why) ||
      !program_build(state->program, device, &capture->arena, &capture->build, &why)) {
    capture_end(capture, &why);
    return NULL;
  }
  if (!reserve(capture, choice, &why)) {
    // The budget is part of the choice, once the kernel has had its first launch.
    layer.census->left_out += choice == CHOICE_FURTHER;
    capture->is_precaution |= choice == CHOICE_FURTHER;
    capture_end(capture, &why);
    return NULL;
  }
  capture->snapshot.input.range = *range;
  capture->before = ARENA_ARRAY(&capture->arena, uint8_t *, state->argument_count);
  capture->after = ARENA_ARRAY(&capture->arena, uint8_t *, state->argument_count);
  describe_launch(capture, queue, device, kernel);
  return capture;
}

// KERNEL-NUMBER, and then .2, .3, ... if an earlier run left one of that name.
static bool make_folder(Capture *capture, Error *error) {
  const char *first =
      arena_printf(&capture->arena, "%s/%s%" PRIu64, layer.folder,
                   census_folder_prefix(capture->snapshot.input.kernel, &capture->arena),
                   capture->recording.number);
  const char *path = first;
  for (unsigned again = 2; mkdir(path, 0777); again++) {
    if (errno != EEXIST)
      return error_set(error, "cannot make the folder %s: %m", path);
    path = arena_printf(&capture->arena, "%s.%u", first, again);
  }
  capture->folder = path;
  return true;
}

static bool save_program(Capture *capture, const Source *source, Error *error) {
  const char *path = path_join(&capture->arena, capture->folder, source_saved_name(source));
  if (!source_is_module(source))
    return file_write_unsynced(path, source->text, source->size, error);
  Module module = module_of_source(source, &capture->arena);
  return file_write_unsynced(path, module.words, module.count * sizeof *module.words, error);
}

// case.json comes last: a folder that has it is whole.
bool capture_save_case(Capture *capture, Error *error) {
  Arena *arena = &capture->arena;
  Case *input = &capture->snapshot.input;
  const Build *build = &capture->build;
  for (size_t i = 0; i < input->argument_count; i++)
    if (capture->before[i])
      input->arguments[i].bytes = capture->before[i];
  capture->recording.key = recording_key(build->source, build->options, input);
  // The application's locale may write floats with a comma.
  locale_t plain = newlocale(LC_ALL_MASK, "C", NULL), own = uselocale(plain);
  Source source = source_of("", build->source);
  CaseFile file = case_file_of(&source, "", build->options, input, arena);
  file.recording = RECORDING_NAME;
  bool ok =
      make_folder(capture, error) && save_program(capture, &source, error) &&
      capture_save_ending(capture, ENDING_UNSEEN, 0, error) &&
      case_file_write_unsynced(path_join(arena, capture->folder, "case.json"), &file, NULL, error);
  uselocale(own);
  freelocale(plain);
  return ok;
}

bool capture_save_ending(Capture *capture, Ending ending, int code, Error *error) {
  Recording *recording = &capture->recording;
  const Case *input = &capture->snapshot.input;
  recording->ending = ending;
  recording->error = code;
  for (size_t i = 0; ending == ENDING_COMPLETE && i < input->argument_count; i++) {
    size_t size = capture->after[i] ? input->arguments[i].size : 0;
    if (size && memcmp(capture->before[i], capture->after[i], size)) {
      recording->arguments[i].output = capture->after[i];
    } else {
      capture->reserved -= size;
      layer.census->disk_bytes -= size;
    }
  }
  return recording_write(path_join(&capture->arena, capture->folder, RECORDING_NAME), recording,
                         input, error);
}

void capture_end(Capture *capture, const Error *failure) {
  Ending ending = capture->recording.ending;
  if (failure && !capture->is_precaution)
    census_note_missed(capture->entry, failure->message);
  if (failure || (capture->is_precaution && ending != ENDING_FAILED)) {
    layer.census->disk_bytes -= capture->reserved;
    if (capture->folder)
      folder_remove(capture->folder);
  }
  Arena arena = capture->arena;
  arena_free(&arena);
}
