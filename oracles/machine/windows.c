// Gives a slice (slices.c) its own copy of a buffer or image that the kernel writes, and later
// merges the copy back. It is only a window, which grows to hold the bytes that the slice accesses.
//
// A window begins with the argument's first contents, not with what earlier groups stored: a group
// that could see the difference has a race, which the shadows show before anything is merged.
#include "oracles/machine/machine.h"

#include "oracles/support/base/size.h"

static const Shadow plain_shadows[] = {SHADOW_WRITE, SHADOW_READ};

static const uint8_t *first_contents(const Machine *machine, const Object *object) {
  return machine->input->arguments[object->argument].bytes;
}

// Copies a plane of `old`, which has `size` bytes for each granule, into a new one for `object`.
static void *widened(Machine *machine, const Object *object, const Object *old, const void *plane,
                     size_t size, unsigned granule, bool is_zeroed) {
  char *wide = object_scratch_plane(machine, object, size, granule, is_zeroed);
  size_t first = (old->start >> granule) * size, end = (old->total >> granule) * size;
  if (end > first)
    memcpy(wide + first, (const char *)plane + first, end - first);
  return wide;
}

// A side that grows does so by at least the old size, so that few bytes are copied often.
void window_cover(Machine *machine, Object *object, size_t first, size_t end) {
  enum { STEP = 1 << MAX_GRANULE };
  Object old = *object;
  size_t span = old.total - old.start;
  if (!span) {
    first = size_min(first, object->size - size_min(object->size, object->likely_span));
    end = size_max(end, first + object->likely_span);
  } else {
    first = first < old.start ? size_min(first, old.start - size_min(old.start, span)) : old.start;
    end = end > old.total ? size_max(end, old.total + span) : old.total;
  }
  if (end - first > object->size / 2) {
    first = 0;
    end = object->size;
  }
  object->start = first / STEP * STEP;
  object->total = size_min(size_round_up(end, STEP), object->size);
  if (!span)
    old.start = old.total = object->start;
  const uint8_t *contents = first_contents(machine, object);
  object->low = widened(machine, object, &old, old.low, 1, 0, false);
  memcpy(object->low + object->start, contents + object->start, old.start - object->start);
  memcpy(object->low + old.total, contents + old.total, object->total - old.total);
  if (old.high)
    object->high = widened(machine, object, &old, old.high, 1, 0, false);
  if (old.states)
    object->states = widened(machine, object, &old, old.states, 1, 0, true);
  if (old.lesson->mixes_types)
    object->tags = widened(machine, object, &old, old.tags, 1, 0, true);
  for (Shadow shadow = 0; shadow < SHADOW_COUNT; shadow++)
    if (old.shadows[shadow])
      object->shadows[shadow] =
          widened(machine, object, &old, old.shadows[shadow], sizeof(uint32_t), old.granule, true);
}

static size_t first_token(const Object *window) {
  return window->extent.first >> window->granule;
}

static size_t token_count(const Object *window) {
  return ((window->extent.end - 1) >> window->granule) + 1 - first_token(window);
}

bool window_is_apart(const Machine *machine, const Object *object, const Object *window) {
  if (!object->shadows_made || !window->extent.end)
    return true;
  if (object->granule != window->granule)
    return false;
  size_t first = first_token(window);
  for (Shadow earlier = 0; earlier < SHADOW_COUNT; earlier++)
    for (size_t i = 0; object->shadows[earlier] && i < COUNT_OF(plain_shadows); i++) {
      const uint32_t *tokens = window->shadows[plain_shadows[i]];
      if (tokens && (earlier != SHADOW_READ || plain_shadows[i] != SHADOW_READ) &&
          machine->simd->tokens_meet(object->shadows[earlier] + first, tokens + first,
                                     token_count(window)))
        return false;
    }
  return true;
}

size_t window_merge_bytes(const Object *object, const Object *window) {
  size_t planes = (size_t)(window->high && !object->high) + (window->states && !object->states);
  size_t shadows = (size_t)__builtin_popcount(window->shadows_made & ~object->shadows_made);
  planes += object->ready ? 0 : 1U + object->lesson->mixes_types;
  return planes * object->size +
         shadows * ((object->size >> window->granule) + 1) * sizeof(uint32_t);
}

void window_merge(Machine *machine, Object *object, const Object *window) {
  const SimdLoops *simd = machine->simd;
  if (!window->extent.end)
    return;
  if (!object->ready)
    object_prepare(machine, object);
  for (size_t i = 0; i < COUNT_OF(plain_shadows); i++)
    if (window->shadows[plain_shadows[i]])
      simd->merge_tokens(
          races_shadow(machine, object, plain_shadows[i], (size_t)1 << window->granule) +
              first_token(window),
          window->shadows[plain_shadows[i]] + first_token(window), token_count(window));
  size_t first = window->extent.first, count = window->extent.end - first;
  object_admit(machine, object,
               (window->states ? VALUE_UNKNOWN : 0U) | (window->high ? VALUE_RANGE : 0U));
  simd->merge_changes(object->low + first, first_contents(machine, object) + first,
                      window->low + first, count);
  if (window->states)
    simd->merge_changes(object->states + first, NULL, window->states + first, count);
  if (window->high)
    simd->merge_highs(object->high + first, window->high + first, window->states + first, count);
  if (window->tags)
    simd->merge_changes(object->tags + first, NULL, window->tags + first, count);
}
