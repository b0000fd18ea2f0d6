// Puts a failure's cause into words. One that names a kernel or a program merges only the failures
// of that. One that does not, such as a compiler's assertion, merges those of every kernel.
#include "harness/triage/cause.h"

#include "harness/execute/log.h"
#include "harness/judge/printed.h"
#include "harness/worker/protocol.h"
#include "oracles/support/base/text.h"

#include "harness/finding/message.h"
#include <inttypes.h>
#include <xxhash.h>

enum { TOP_FRAMES = 4 };

static const char *kernel_name(const Suspect *suspect, Arena *arena) {
  if (suspect->is_surplus)
    return "one of the generated kernels that are only counted";
  const Source *source = suspect->test.compilation.source;
  const char *program =
      arena_printf(arena, "program %016" PRIx64, (uint64_t)XXH3_64bits(source->text, source->size));
  return suspect->test.kernel ? arena_printf(arena, "kernel %s of %s",
                                             prepared_input(&suspect->test)->kernel, program)
                              : program;
}

// What a failure is put down to, if it names no cause itself. A route of memory or of the launch
// fails alike through any kernel. One of the program may have found a bug of the compiler.
static const char *program_name(const Suspect *suspect, Arena *arena) {
  const Itinerary *itinerary = prepared_itinerary(&suspect->test);
  if (!itinerary)
    return kernel_name(suspect, arena);
  const char *route = arena_printf(arena, "the route %s", itinerary_names(itinerary, arena));
  if (itinerary->legs[PART_PROGRAM].route)
    return arena_printf(arena, "%s, on %s", kernel_name(suspect, arena), route);
  Strings calls = prepared_route_calls(&suspect->test, arena);
  return arena_printf(arena, "%s%s%s", route, calls.count ? ", with " : "",
                      text_join(calls, ", ", arena));
}

static bool is_of_runtime(const Suspect *suspect) {
  return itinerary_tests_runtime(prepared_itinerary(&suspect->test));
}

static const char *top_frames(const char *frames, Arena *arena) {
  const char *top = "";
  for (size_t count = 0; *frames && count < TOP_FRAMES;) {
    int length = (int)strcspn(frames, "\n");
    if (strncmp(frames, "libc.so", 7) && strncmp(frames, "libstdc++", 9) &&
        strncmp(frames, "clverdict-worker", 16))
      top = arena_printf(arena, "%s%s%.*s", top, count++ ? " < " : "", length, frames);
    frames += length + (frames[length] != '\0');
  }
  return top;
}

static const char *cause_of_crash(const Suspect *suspect, const Observation *crash, Arena *arena) {
  static const char *const damaged_heap[] = {"corrupt", "free()", "malloc", "munmap_chunk", NULL};
  const char *frames = top_frames(crash->frames, arena);
  // The summary begins with the signal, and may end with the driver's complaint.
  const char *phase = strstr(crash->summary, " while "), *complaint = strstr(crash->summary, ": ");
  const char *end = phase ? phase : complaint;
  const char *signal =
      end ? arena_string(arena, crash->summary, (size_t)(end - crash->summary)) : crash->summary;
  if (complaint && log_shows_failed_check(crash->log))
    return arena_printf(arena, "%s%s%s%s", signal, log_normalise(complaint, arena),
                        *frames ? " in " : "", frames);
  // Where a kernel has damaged memory, the signal and the place of the crash are chance.
  if (!*frames || strstr(crash->frames, KERNEL_FRAME) || log_mentions(crash->log, damaged_heap))
    return arena_printf(arena, "a crash of %s", program_name(suspect, arena));
  return arena_printf(arena, "%s in %s", signal, frames);
}

static const char *cause_of_wrong_result(const Suspect *suspect, const Observation *failure,
                                         Position store, Arena *arena) {
  if (suspect->cause)
    return suspect->cause;
  if (suspect->is_throwaway || is_of_runtime(suspect))
    return program_name(suspect, arena);
  if (printed_is_blamed(failure))
    return arena_printf(arena, "the text of printf in %s", program_name(suspect, arena));
  if (!store.file)
    return arena_printf(arena, "a store to argument %zu that is not in %s", failure->argument,
                        program_name(suspect, arena));
  return arena_printf(arena, "the store at line %u:%u in %s", store.line, store.column,
                      program_name(suspect, arena));
}

const char *cause_of_symptom(const Suspect *suspect, Position store, Arena *arena) {
  const Observation *failure = suspect->observation;
  const char *message = log_normalise(failure->summary, arena), *lacking;
  switch (failure->kind) {
  case FAILURE_WRONG_RESULT: return cause_of_wrong_result(suspect, failure, store, arena);
  case FAILURE_STRAY_WRITE:
    if (suspect->is_throwaway || is_of_runtime(suspect))
      return program_name(suspect, arena);
    return arena_printf(arena, "a write outside argument %zu of %s", failure->argument,
                        program_name(suspect, arena));
  case FAILURE_CRASH:
  case FAILURE_BUILD_CRASH: return cause_of_crash(suspect, failure, arena);
  case FAILURE_HANG:
    // Hangs are too slow to isolate far, and this is the same whatever routes came with it.
    if (is_of_runtime(suspect) && script_blocked_call(failure->summary, arena))
      return arena_printf(arena, "a hang in %s", script_blocked_call(failure->summary, arena));
    __attribute__((fallthrough));
  case FAILURE_BUILD_HANG: return arena_printf(arena, "a hang of %s", program_name(suspect, arena));
  case FAILURE_API_ERROR:
    if (is_of_runtime(suspect))
      return arena_printf(arena, "%s, on the route %s", message,
                          itinerary_names(prepared_itinerary(&suspect->test), arena));
    // These report whatever went wrong while the kernel ran.
    if (!strstr(message, "clFinish") && !strstr(message, "clEnqueueRead"))
      return failure->summary;
    break;
  default:
    // A linker may name the function that it lacks only in a later line.
    lacking = strstr(message, " _Z") ? NULL : message_mangled_function(failure->log, arena);
    if (lacking)
      return arena_printf(arena, "%s%s", message, lacking);
    if (*failure->log)
      return message;
  }
  return arena_printf(arena, "%s, for %s", message, program_name(suspect, arena));
}

bool cause_depends_on_workarounds(const Suspect *suspect) {
  return suspect->observation->kind == FAILURE_WRONG_RESULT && !suspect->cause &&
         !suspect->is_throwaway && !is_of_runtime(suspect) && !cause_of_division(suspect);
}

const char *cause_with_workarounds(const Suspect *suspect, const char *symptom, Trials trials,
                                   Arena *arena) {
  const char *cause = symptom;
  for (size_t i = 0; i < trials.count; i++) {
    const char *change = trials.items[i].change;
    if (trials.items[i].result != TRIAL_PASSES)
      continue;
    // A variable of the driver replaces how it treats the whole kernel, and a bug in that reaches
    // whichever statements come after it.
    if (*change != '-')
      return arena_printf(arena, "%s, cured by %s", program_name(suspect, arena), change);
    cause = arena_printf(arena, "%s, cured by %s", cause, change);
  }
  return cause;
}

bool cause_is_only_the_kernel(const Suspect *suspect, const char *cause) {
  Arena arena = {0};
  bool is_so = suspect->test.kernel && strstr(cause, kernel_name(suspect, &arena));
  arena_free(&arena);
  return is_so;
}

// Two bugs can sit behind one switch, so triage gets a few kernels to compare.
const char *cause_if_pinpointed(const Suspect *suspect, const char *cause, Trials trials,
                                Arena *arena) {
  enum { SAMPLES = 6 };
  const char *kernel = kernel_name(suspect, arena);
  for (size_t i = 0; i < trials.count; i++) {
    const Switch *one = trial_switch(suspect->test.compilation.target, trials.items[i].change);
    if (one && one->pinpoints && trials.items[i].result == TRIAL_PASSES)
      return arena_printf(arena, "generated kernels that pass with %s, group %d", one->change,
                          (int)(XXH3_64bits(kernel, strlen(kernel)) % SAMPLES) + 1);
  }
  return cause;
}

const char *cause_of_division(const Suspect *suspect) {
  return suspect->needs_division
             ? "an integer division by zero, or one that overflows, affects more than its result"
             : NULL;
}

const char *cause_id(const Target *target, FailureKind kind, const char *cause, Arena *arena) {
  return arena_printf(arena, "%s-%s-%010" PRIx64, target->about.id, failure_kind_name(kind),
                      (uint64_t)XXH3_64bits(cause, strlen(cause)) >> 24);
}
