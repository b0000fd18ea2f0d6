// Turns the buffers of a finished launch into outputs, and counts how sharply they are known.
#include "oracles/machine/machine.h"

#include "oracles/support/base/parallel.h"
#include "oracles/support/base/size.h"

// Some bytes of an output, which begin with a whole element and a whole granule, and their counts.
// Parts are finished one by one, so that a rare value slows only its own, or side by side.
typedef struct {
  const Machine *machine;
  const Object *object;
  const Output *output;
  size_t start, end;
  size_t elements[SHARPNESS_COUNT], changed;
} Part;

// Whether it was, or may have been.
static inline bool is_written(const Machine *machine, const Object *object, size_t index,
                              size_t size) {
  if (machine->study->sample_size || (object->lesson->vague && places_is_vague(object, index)))
    return true;
  const uint32_t *plain = object->shadows[SHADOW_WRITE],
                 *atomic = object->shadows[SHADOW_ATOMIC_WRITE];
  for (size_t i = index >> object->granule; i <= (index + size - 1) >> object->granule; i++)
    if ((plain && plain[i]) || (atomic && atomic[i]))
      return true;
  return false;
}

static bool has_padding(const Type *type) {
  size_t covered = 0;
  for (size_t i = 0; i < type->field_count; i++)
    covered += type->fields[i].count * scalar_size(type->fields[i].scalar);
  return covered != type->size;
}

// C99 6.2.6.1: a store to a struct or to a member leaves its padding unspecified.
static void forget_padding(const Part *part) {
  const Object *object = part->object;
  const Type *type = part->output->type;
  for (size_t start = part->start; start + type->size <= part->end; start += type->size) {
    if (!is_written(part->machine, object, start, type->size))
      continue;
    size_t end = 0;
    for (size_t i = 0; i <= type->field_count; i++) {
      const Field *field = i < type->field_count ? &type->fields[i] : NULL;
      memset(object->states + start + end, VALUE_UNKNOWN,
             (field ? field->offset : type->size) - end);
      end = field ? field->offset + field->count * scalar_size(field->scalar) : 0;
    }
  }
}

// Leaves only what Output promises: `low` is an allowed value, and ranges are whole.
static void settle_states(const Part *part) {
  const Object *object = part->object;
  static const Scalar floats[] = {SCALAR_UCHAR, SCALAR_HALF, SCALAR_FLOAT, SCALAR_DOUBLE};
  for (size_t index = part->start, size; index < part->end; index += size) {
    uint8_t state = object->states[index];
    size = (size_t)1 << (state >> VALUE_SIZE_SHIFT);
    if (!state)
      continue;
    if (index % size || index + size > object->size ||
        !(object_get(object, index, size).state & ~VALUE_UNKNOWN & ~VALUE_UNINITIALISED))
      size = 1;
    Value value = object_get(object, index, size);
    uint8_t flags =
        value.state & VALUE_UNKNOWN ? VALUE_UNKNOWN : value.state & (VALUE_RANGE | VALUE_NAN);
    Scalar scalar = floats[state >> VALUE_SIZE_SHIFT];
    uint64_t bits = flags == VALUE_UNKNOWN ? 0
                    : flags == VALUE_NAN   ? scalar_sign_bit(scalar) - 1
                                           : value.low;
    memcpy(object->low + index, &bits, size);
    memset(object->states + index, flags == VALUE_UNKNOWN ? flags : state_in_memory(flags, size),
           size);
  }
}

// Counts the exact scalars from `start` on, and returns where they end. Most are, and these need
// no search for their type.
static inline size_t count_exact(Part *part, const uint8_t *first_contents, Scalar scalar,
                                 size_t start, size_t end) {
  const Machine *machine = part->machine;
  const Object *object = part->object;
  size_t index = start, size = scalar_size(scalar), written = 0, changed = 0;
  for (; index + size <= end && !(object->states && scalar_load(scalar, object->states + index));
       index += size)
    if (is_written(machine, object, index, size)) {
      written++;
      changed +=
          scalar_load(scalar, object->low + index) != scalar_load(scalar, first_contents + index);
    }
  part->elements[SHARPNESS_EXACT] += written;
  part->changed += changed;
  return index;
}

static void count_field(Part *part, Scalar declared, size_t start, size_t end) {
  const Output *output = part->output;
  const uint8_t *first_contents = part->machine->input->arguments[output->argument].bytes;
  for (size_t index = start, size; index < end; index += size) {
    if (!((index - start) &
          (scalar_size(declared) - 1))) // The commonest size has a loop of its own.
      index = scalar_size(declared) == 4
                  ? count_exact(part, first_contents, SCALAR_UINT, index, end)
                  : count_exact(part, first_contents, declared, index, end);
    if (index == end)
      return;
    Scalar scalar;
    Value value = output_value(output, index, &scalar);
    size = scalar_size(scalar);
    if (!is_written(part->machine, part->object, index, size))
      continue;
    Sharpness sharpness = value_sharpness(value, scalar);
    uint64_t before = scalar_load(scalar, first_contents + index);
    part->elements[sharpness]++;
    part->changed += sharpness != SHARPNESS_UNCHECKED &&
                     (value.state ? !value_allows(value, scalar, before) : value.low != before);
  }
}

// Of the bytes from `first` to `last_end`, which are those of the part that were accessed.
static void count_elements(Part *part, size_t first, size_t last_end) {
  const Type *type = part->output->type;
  if (type->field_count == 1 && !has_padding(type)) {
    size_t size = scalar_size(type->fields[0].scalar);
    count_field(part, type->fields[0].scalar, first / size * size, last_end);
    return;
  }
  for (size_t start = first / type->size * type->size; start < last_end; start += type->size)
    for (const Field *field = type->fields; field < type->fields + type->field_count; field++) {
      size_t end = start + field->offset + field->count * scalar_size(field->scalar);
      count_field(part, field->scalar, start + field->offset, size_min(end, part->end));
    }
}

static bool has_one_size(const Type *type) {
  for (size_t i = 1; i < type->field_count; i++)
    if (scalar_size(type->fields[i].scalar) != scalar_size(type->fields[0].scalar))
      return false;
  return true;
}

// The common case of all the steps above, by a loop over all scalars at once.
static bool tally(Part *part, size_t first, size_t end) {
  const Machine *machine = part->machine;
  const Object *object = part->object;
  const Type *type = part->output->type;
  size_t size = scalar_size(type->fields[0].scalar);
  const uint8_t *first_contents = machine->input->arguments[part->output->argument].bytes;
  const uint32_t *writers = object->shadows[SHADOW_WRITE];
  if (object->lesson->vague || machine->study->sample_size || !type->field_count ||
      !has_one_size(type) || has_padding(type) || !writers ||
      object->shadows[SHADOW_ATOMIC_WRITE] || object->granule < (unsigned)__builtin_ctzl(size) ||
      object->size % size || (uintptr_t)first_contents % size ||
      (object->states && part->output->is_image))
    return false;
  size_t start = first / size * size, first_token = first >> object->granule;
  size_t tokens = machine->simd->count_tokens(writers + first_token,
                                              ((end - 1) >> object->granule) + 1 - first_token);
  Tally counts = {.count = (end - start + size - 1) / size,
                  .written = (tokens << object->granule) / size,
                  .first_contents = first_contents + start,
                  .low = object->low + start,
                  .high = object->high ? object->high + start : NULL,
                  .states = object->states ? object->states + start : NULL};
  if (!machine->simd->tally[__builtin_ctzl(size)](&counts))
    return false;
  for (Sharpness sharpness = 0; sharpness < SHARPNESS_COUNT; sharpness++)
    part->elements[sharpness] += counts.elements[sharpness];
  part->changed += counts.changed;
  return true;
}

static void finish_part(Part *part) {
  size_t first = size_max(part->start, part->object->extent.first),
         end = size_min(part->end, part->object->extent.end);
  if (first < end && tally(part, first, end))
    return;
  if (has_padding(part->output->type))
    forget_padding(part);
  if (part->object->states)
    settle_states(part);
  if (first < end)
    count_elements(part, first, end);
}

// About 64 KiB, so that all the passes over a part find it in the cache.
static size_t part_size(const Type *type) {
  return size_round_up(1 << 16, size_max(type->size, 1) << MAX_GRANULE);
}

static void *finish_parts(void *context) {
  Part *all = context, part = *all; // Threads would contend for neighbouring counts.
  for (; part.start < all->end; part.start = part.end) {
    part.end = size_min(part.start + part_size(part.output->type), all->end);
    finish_part(&part);
  }
  *all = part;
  return NULL;
}

// A group that was not run may have written anything, unless that would race with the sample. It
// need not, if the word is atomic, or if the order of atomics picks the one who writes.
static void forget_outside_sample(Machine *machine, Object *object) {
  if (!object->ready)
    object_prepare(machine, object);
  object_admit(machine, object, VALUE_UNKNOWN);
  object_note_access(machine, object, 0, object->size, true);
  const uint32_t *plain = object->shadows[SHADOW_WRITE],
                 *atomic = object->shadows[SHADOW_ATOMIC_WRITE];
  if (!plain || (object->merged && machine->study->contends)) {
    memset(object->states, VALUE_UNKNOWN, object->size);
    return;
  }
  for (size_t i = 0; i < object->size; i++)
    if (!plain[i >> object->granule] || (atomic && atomic[i >> object->granule]))
      object->states[i] = VALUE_UNKNOWN;
}

static void complete(Machine *machine, Object *object, Output *output) {
  enum { BYTES_A_THREAD = 1 << 18 };
  if (has_padding(output->type))
    object_admit(machine, object, VALUE_UNKNOWN);
  output->written = true;
  output->low = object->low;
  output->high = object->high ? object->high : object->low;
  output->states = object->states;
  output->stores = object->stores;
  output->writers = object->writers;
  size_t count = size_max(1, size_min(machine->options->threads, object->size / BYTES_A_THREAD));
  size_t share = size_round_up(object->size / count + 1, part_size(output->type));
  Part *parts = ARENA_ARRAY(machine->scratch, Part, count);
  for (size_t i = 0; i < count; i++)
    parts[i] =
        (Part){machine, object, output, i * share, .end = size_min((i + 1) * share, object->size)};
  parallel_for_each(parts, count, sizeof *parts, finish_parts);
  for (const Part *part = parts; part < parts + count; part++) {
    for (Sharpness sharpness = 0; sharpness < SHARPNESS_COUNT; sharpness++)
      machine->expectation->elements[sharpness] += part->elements[sharpness];
    machine->expectation->changed += part->changed;
  }
}

void outputs_collect(Machine *machine) {
  const Case *input = machine->input;
  Output *outputs = ARENA_ARRAY(machine->results, Output, input->argument_count);
  size_t count = 0;
  for (size_t i = 0; i < input->argument_count; i++) {
    const Argument *argument = &input->arguments[i];
    const Parameter *parameter = &machine->kernel->signature.parameters[i];
    bool is_image = argument->kind == ARGUMENT_IMAGE;
    if (argument->is_alias || !argument->size ||
        (is_image ? !parameter->image_writable || !image_format_is_known(argument->image.format)
                  : argument->kind != ARGUMENT_GLOBAL))
      continue;
    outputs[count] =
        (Output){.argument = i,
                 .size = argument->size,
                 .type = is_image ? type_of_scalar(image_channel_scalar(argument->image.format))
                                  : parameter->type,
                 .is_image = is_image,
                 .low = argument->bytes,
                 .high = argument->bytes};
    if (machine->study->sample_size && machine->objects[i + 1].tracked)
      forget_outside_sample(machine, &machine->objects[i + 1]);
    if (machine->objects[i + 1].extent.written)
      complete(machine, &machine->objects[i + 1], &outputs[count]);
    count++;
  }
  machine->expectation->outputs = outputs;
  machine->expectation->output_count = count;
  printf_collect(machine);
}
