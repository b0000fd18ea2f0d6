// Finds the drivers that an application used among the targets. One that is not installed is loaded
// from the file that the application had: this command ran it, so that is no stranger's choice.
#include "harness/commands/check/application.h"

#include "harness/execute/macros.h"
#include "harness/execute/recorded.h"
#include "oracles/support/base/map.h"
#include "oracles/support/base/text.h"
#include "oracles/support/formats/given.h"

#include <xxhash.h>

typedef struct {
  SharedOptions *shared;
  Targets *targets;
  Strings tried; // Libraries.
  Map answers;   // A Strings of macros, by the hash of the device, the source and the options.
  RunnerPool pool;
} Meeting;

static bool is_same_target(const Target *one, const Target *other) {
  return one->host == other->host && !strcmp(one->library, other->library) &&
         one->device_index == other->device_index && !strcmp(one->options, other->options);
}

static void add_targets(Meeting *meeting, const TargetOptions *options) {
  Arena *arena = &meeting->shared->arena;
  Targets *targets = meeting->targets, more;
  Error ignored;
  if (!targets_discover(options, arena, &more, &ignored))
    return;
  LIST(Target) all = {0};
  for (size_t i = 0; i < targets->count; i++)
    LIST_PUSH(arena, all, targets->items[i]);
  for (Target *target = more.items; target && target < more.items + more.count; target++) {
    bool is_new = true;
    for (size_t i = 0; i < all.count; i++) {
      is_new &= !is_same_target(target, &all.items[i]);
      if (!strcmp(target->about.id, all.items[i].about.id))
        target->about.id = arena_printf(arena, "%s-%zu", target->about.id, all.count + 1);
    }
    target->requests = 0;
    if (is_new)
      LIST_PUSH(arena, all, *target);
  }
  size_t usable = all.count;
  for (size_t i = targets->count; i < targets->count_with_errors; i++)
    LIST_PUSH(arena, all, targets->items[i]);
  *targets = (Targets){all.items, usable, all.count, targets->requests};
}

static const Target *find_device(Meeting *meeting, const Recording *recording, Arena *scratch) {
  Target recorded = recorded_target(recording, scratch);
  const Target *found = recorded_find_device(&recorded, meeting->targets);
  if (found || text_is_among(recording->library, meeting->tried))
    return found;
  Arena *arena = &meeting->shared->arena;
  LIST_PUSH(arena, meeting->tried, arena_printf(arena, "%s", recording->library));
  add_targets(meeting,
              &(TargetOptions){.icds = {&meeting->tried.items[meeting->tried.count - 1], 1, 1}});
  return recorded_find_device(&recorded, meeting->targets);
}

// NULL if the driver does not answer.
static Strings *ask_macros(Meeting *meeting, const Target *target, const Given *given,
                           Arena *scratch) {
  Arena *arena = &meeting->shared->arena;
  Strings names = macros_reserved_in(&given->source, scratch);
  const char *question = arena_printf(scratch, "%s %s %s", target->about.id, given->options,
                                      text_join(names, " ", scratch));
  MapValue *slot = map_at(&meeting->answers, XXH3_64bits(question, strlen(question)) | 1, arena);
  if (slot->pointer)
    return slot->pointer;
  const char **values = names.count ? macros_ask(runner_pool_get(&meeting->pool, target, NULL),
                                                 &names, given->options, scratch)
                                    : NULL;
  if (names.count && !values)
    return NULL;
  Strings *macros = slot->pointer = ARENA_NEW(arena, Strings);
  for (size_t i = 0; i < names.count; i++)
    LIST_PUSH(arena, *macros,
              arena_printf(arena, "%s%s%s", names.items[i], values[i] ? "=" : "",
                           values[i] ? values[i] : ""));
  return macros;
}

// A capture that cannot be read is reported when it is judged.
static void complete(Meeting *meeting, const char *path) {
  Arena scratch = {0};
  Given given;
  Recording recording;
  Error ignored;
  if (given_read(path, &(SourceOptions){.limits = meeting->shared->limits}, &scratch, &given,
                 &ignored) &&
      given.tests->recording &&
      recording_read(given.tests->recording, &given.tests->partial, &scratch, &recording,
                     &ignored)) {
    const Target *target = find_device(meeting, &recording, &scratch);
    const Strings *macros = target ? ask_macros(meeting, target, &given, &scratch) : NULL;
    if (macros)
      recording_add_macros(given.tests->recording, *macros, &ignored);
  }
  arena_free(&scratch);
}

void application_meet_drivers(ApplicationOptions *options, const ApplicationRun *run,
                              bool wants_all, Targets *targets) {
  Meeting meeting = {&options->shared, .targets = targets};
  if (wants_all && run->saved)
    add_targets(&meeting, &(TargetOptions){0});
  for (size_t k = 0; k < run->kernels.count; k++)
    for (size_t i = 0; i < run->kernels.items[k].cases.count; i++)
      complete(&meeting, run->kernels.items[k].cases.items[i]);
  runner_pool_free(&meeting.pool);
}
