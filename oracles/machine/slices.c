// Runs a slice of a launch as if no other group had run, and merges it if that made no difference.
// A slice shares nothing that changes: it has windows (windows.c) for what the kernel writes. It
// reports no fault and learns no lesson, but gives up, and leaves those to the launch's own
// machine.
#include "oracles/machine/slices.h"

#include "oracles/support/base/size.h"

static bool is_shared_output(const Object *object) {
  return object->tracked && object->space == SPACE_GLOBAL;
}

// These keep records from batch to batch that no merge could put together.
static bool keeps_records(const Machine *machine) {
  bool keeps = machine->printer || machine->event_count || machine->float_histories.count;
  for (size_t i = 0; i < RESTRICT_SCOPES; i++)
    keeps |= machine->scopes[i].objects != NULL;
  return keeps;
}

bool slices_suit(const Machine *machine) {
  const Plan *plan = &machine->plan;
  if (plan->lean || plan->is_tolerant || machine->must_restart || machine->options->trace_stores ||
      machine->code->uses_atomic_results || keeps_records(machine))
    return false;
  for (size_t i = 0; i < machine->code->objects.count; i++) {
    const Object *object = &machine->objects[i];
    if (is_shared_output(object) &&
        (object->argument < 0 || object->operations || object->lesson->holds_addresses ||
         object->lesson->views_overlap))
      return false;
  }
  return true;
}

static Study copy_study(const Machine *machine, Arena *arena) {
  Study study = *machine->study;
  study.objects = arena_copy(arena, study.objects, machine->code->objects.count * sizeof(Lesson));
  return study;
}

const Machine *slices_pattern(const Machine *machine, Arena *arena) {
  Machine *pattern = arena_copy(arena, machine, sizeof *machine);
  Study study = copy_study(machine, arena);
  pattern->study = arena_copy(arena, &study, sizeof study);
  pattern->expectation = arena_copy(arena, machine->expectation, sizeof(Expectation));
  pattern->objects =
      arena_copy(arena, machine->objects, machine->code->objects.count * sizeof(Object));
  return pattern;
}

void slice_begin(Slice *slice, const Machine *pattern, Cursor *cursor, size_t groups,
                 size_t bytes) {
  Arena *arena = &slice->arena;
  *slice = (Slice){.machine = {.kernel = pattern->kernel,
                               .code = pattern->code,
                               .input = pattern->input,
                               .options = pattern->options,
                               .study = &slice->study,
                               .simd = pattern->simd,
                               .scratch = arena,
                               .lessons = arena,
                               .results = arena,
                               .bytes_left = bytes,
                               .budget = pattern->budget - pattern->spent,
                               .expectation = &slice->expectation,
                               .is_of_slice = true,
                               .trace = pattern->trace},
                   .expectation = *pattern->expectation,
                   .arena = *arena,
                   .kept = slice->kept,
                   .spans = slice->spans,
                   .start = *cursor};
  slice->expectation.steps = 0;
  for (size_t id[3]; groups && cursor->left; groups--)
    launch_next_group(pattern, cursor, id);
  slice->end = *cursor;
}

// A window's shadows start with the granule of the whole, so that the two can be merged.
static void open_windows(Slice *slice, const Machine *pattern) {
  Machine *machine = &slice->machine;
  for (size_t i = 0; i < machine->code->objects.count; i++) {
    Object *object = &machine->objects[i];
    const Object *whole = &pattern->objects[i];
    object->is_window = object->ready = is_shared_output(object);
    object->likely_span = slice->spans[i] + slice->spans[i] / 4;
    if (object->is_window && whole->shadows_made)
      races_shadow(machine, object, (Shadow)__builtin_ctz(whole->shadows_made),
                   (size_t)1 << whole->granule);
  }
}

static void run_batches(Slice *slice, const Machine *pattern) {
  Machine *machine = &slice->machine;
  trace_begin(machine);
  launch_prepare(machine);
  open_windows(slice, pattern);
  Cursor cursor = slice->start;
  for (cursor.left -= slice->end.left; cursor.left;) {
    launch_run_batch(machine, &cursor);
    if (machine->must_restart || keeps_records(machine))
      return;
    LIST_PUSH(&slice->arena, slice->spent, machine->spent);
  }
  for (size_t i = 0; i < machine->code->objects.count; i++)
    slice->spans[i] = machine->objects[i].extent.end - machine->objects[i].extent.first;
  slice->is_complete = true;
}

void slice_run(Slice *slice, const Machine *pattern) {
  if (!slice->spans)
    slice->spans = ARENA_ARRAY(&slice->kept, size_t, pattern->code->objects.count);
  arena_recycle(&slice->arena);
  slice->study = copy_study(pattern, &slice->arena);
  if (!setjmp(slice->machine.escape))
    run_batches(slice, pattern);
}

void slice_free(Slice *slice) {
  arena_free(&slice->arena);
  arena_free(&slice->kept);
}

void slice_cancel(Slice *slice) {
  __atomic_store_n(&slice->machine.budget, 0, __ATOMIC_RELAXED);
}

static bool fits_steps(const Machine *machine, const Slice *slice) {
  size_t groups = slice->start.left - slice->end.left;
  if (machine->spent + slice->machine.spent > machine->budget ||
      (uint64_t)machine->epoch + slice->machine.epoch >= ~machine->lane_mask)
    return false;
  for (size_t i = 0; i < slice->spent.count; i++)
    if (sample_is_due(machine,
                      machine->expectation->groups_run +
                          size_min((i + 1) * machine->later_groups, groups),
                      machine->spent + slice->spent.items[i]))
      return false;
  return true;
}

// Whether one of the types read is another than one of those stored.
static bool mixes_types(unsigned read, unsigned stored) {
  return read && stored && __builtin_popcount(read | stored) > 1;
}

static bool can_merge(const Machine *machine, const Slice *slice) {
  if (!slice->is_complete || !fits_steps(machine, slice))
    return false;
  size_t bytes = 0;
  for (size_t i = 0; i < machine->code->objects.count; i++) {
    const Object *object = &machine->objects[i], *other = &slice->machine.objects[i];
    if (mixes_types(other->tags_read, object->tags_stored) ||
        (object->reach && !restrict_can_merge(object, other)))
      return false;
    if (!other->is_window || !other->extent.end)
      continue;
    if (object->size > MAX_OBJECT_BYTES || !window_is_apart(machine, object, other))
      return false;
    bytes += window_merge_bytes(object, other);
  }
  return bytes <= machine->bytes_left;
}

static void merge_extent(Extent *extent, Extent other) {
  if (other.end)
    extent->first = extent->end ? size_min(extent->first, other.first) : other.first;
  extent->end = size_max(extent->end, other.end);
  extent->compared = size_max(extent->compared, other.compared);
  extent->read |= other.read;
  extent->written |= other.written;
}

static void merge_object(Machine *machine, Object *object, const Object *other) {
  if (other->is_window)
    window_merge(machine, object, other);
  if (object->reach)
    restrict_merge(object, other);
  merge_extent(&object->extent, other->extent);
  object->guessed |= other->guessed;
  object->merged |= other->merged;
  object->tags_stored |= other->tags_stored;
}

bool slice_merge(Machine *machine, const Slice *slice) {
  if (!can_merge(machine, slice))
    return false;
  const Machine *other = &slice->machine;
  Expectation *expectation = machine->expectation;
  for (size_t i = 0; i < machine->code->objects.count; i++)
    merge_object(machine, &machine->objects[i], &other->objects[i]);
  machine->spent += other->spent;
  machine->epoch += other->epoch;
  machine->doubtful_faults |= other->doubtful_faults;
  machine->groups_in_slices += slice->start.left - slice->end.left;
  expectation->groups_run += slice->start.left - slice->end.left;
  expectation->steps += slice->expectation.steps;
  expectation->caveats |= slice->expectation.caveats;
  if (!expectation->uninitialised_store)
    expectation->uninitialised_store = slice->expectation.uninitialised_store;
  if (machine->trace)
    trace_merge(machine, other);
  return true;
}

Footprint slice_footprint(const Machine *machine, const Slice *slice) {
  Footprint footprint = {0};
  for (size_t i = 0; slice->is_complete && i < machine->code->objects.count; i++) {
    if (!slice->machine.objects[i].is_window)
      continue;
    Extent earlier = machine->objects[i].extent, own = slice->machine.objects[i].extent;
    size_t first = size_max(earlier.first, own.first), end = size_min(earlier.end, own.end);
    footprint.bytes += own.end - own.first;
    footprint.overlap += end > first ? end - first : 0;
  }
  return footprint;
}
