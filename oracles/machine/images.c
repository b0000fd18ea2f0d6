// Images as objects: the machine owns the pixels and their races, and image/sampling.h the maths.
#include "oracles/machine/columns.h"
#include "oracles/machine/intervals.h"

#include "oracles/semantics/image/columns.h"

typedef struct {
  Machine *machine;
  size_t lane;
  Object *object;
  size_t channel_size, channel_count;
} Pixels;

static size_t image_argument(Machine *machine, size_t lane) {
  return lanes_need(machine, operand_of(machine, 0), lane, "an image");
}

static Region pixel_region(const Pixels *pixels, size_t pixel, bool writes) {
  size_t size = pixels->channel_size * pixels->channel_count;
  object_note_access(pixels->machine, pixels->object, pixel * size, pixel * size + size, writes);
  return (Region){pixels->object, pixel * size, size};
}

// OpenCL C, "Image Read and Write Functions": a work-item sees its own writes only after a fence.
static void check_own_write(const Pixels *pixels, Region region) {
  Machine *machine = pixels->machine;
  const Object *object = pixels->object;
  const uint32_t *writers = object->shadows[SHADOW_WRITE];
  if (writers && machine->unfenced_images[pixels->lane] &&
      writers[region.index >> object->granule] == machine->tokens[EPOCH_IMAGE][pixels->lane])
    machine_fault(machine, FAULT_IMAGE, pixels->lane,
                  "reads a pixel of `%s` that it wrote, with no image fence since its last write",
                  object->name);
}

static void fetch(void *context, size_t pixel, Value *channels) {
  const Pixels *pixels = context;
  Region region = pixel_region(pixels, pixel, false);
  if (pixels->object->tracked) {
    races_access(pixels->machine, pixels->lane, region, SHADOW_READ, false);
    check_own_write(pixels, region);
  }
  for (size_t i = 0; i < pixels->channel_count; i++)
    channels[i] =
        object_get(pixels->object, region.index + i * pixels->channel_size, pixels->channel_size);
}

static ImageAccess begin_access(Machine *machine, size_t lane, Pixels *pixels) {
  size_t argument = image_argument(machine, lane);
  const ImageShape *shape = &machine->input->arguments[argument].image;
  if (pixels->object != &machine->objects[argument + 1]) {
    if (!image_format_is_known(shape->format))
      machine_fault(machine, FAULT_UNSUPPORTED, lane, "uses an image format that the oracle lacks");
    *pixels = (Pixels){machine, lane, &machine->objects[argument + 1],
                       scalar_size(image_channel_scalar(shape->format)),
                       image_channel_count(shape->format)};
  }
  pixels->lane = lane;
  if (!pixels->object->ready)
    object_prepare(machine, pixels->object);
  return (ImageAccess){.shape = shape,
                       .mode = &machine->code->mode,
                       .coordinate = machine->instruction->coordinate,
                       .colour = machine->instruction->scalar,
                       .fetch = fetch,
                       .context = pixels};
}

// Integers that hold a float's range or an address are plain unknowns.
static void read_operands(const Machine *machine, size_t lane, size_t first, size_t count,
                          Scalar scalar, Value *values) {
  for (size_t i = 0; i < count; i++) {
    values[i] = lanes_get(operand_of(machine, first + i), lane);
    if (values[i].state & VALUE_UNKNOWN || (!scalar_is_float(scalar) && !value_is_exact(values[i])))
      values[i] = value_unknown();
  }
}

static void check(const Pixels *pixels, FaultKind kind, const char *verb, const char *why) {
  if (kind == FAULT_NONE)
    return;
  faults_blame(pixels->machine, pixels->object);
  machine_fault(pixels->machine, kind, pixels->lane, "%s `%s`: %s", verb, pixels->object->name,
                why);
}

static ImageAccess begin_read(Machine *machine, size_t lane, Pixels *pixels) {
  ImageAccess access = begin_access(machine, lane, pixels);
  access.has_sampler = machine->instruction->flags & FLAG_SAMPLER;
  if (!access.has_sampler)
    return access;
  // OpenCL C, "Samplers": a sampler names one filter, and one of the addressing modes.
  access.sampler = (uint32_t)lanes_need(machine, operand_of(machine, 1), lane, "a sampler");
  uint32_t filter = access.sampler & ~(uint32_t)(SAMPLER_NORMALISED | SAMPLER_ADDRESS_MASK);
  if ((filter != SAMPLER_NEAREST && filter != SAMPLER_LINEAR) ||
      (access.sampler & SAMPLER_ADDRESS_MASK) > SAMPLER_MIRRORED_REPEAT)
    check(pixels, FAULT_IMAGE, "reads", "its sampler needs one filter and one addressing mode");
  return access;
}

static unsigned caveats_of_read(const ImageAccess *access) {
  return access->sampler & (SAMPLER_NORMALISED | SAMPLER_LINEAR) ? CAVEAT_SAMPLING : 0;
}

// A normalised channel is written as by a conversion with saturation; sRGB has a formula of its
// own.
static unsigned caveats_of_write(const Machine *machine, const ImageAccess *access,
                                 size_t component, Value colour) {
  enum { ALPHA = 3 };
  if (image_is_srgb(access->shape->format) && component != ALPHA)
    return CAVEAT_SRGB_WRITE;
  return image_is_normalised(access->shape->format) && scalar_is_float(access->colour)
             ? saturation_caveats(access->colour, colour, machine->code->opencl_version)
             : 0;
}

// The coordinates that one lane may give. Of many, only two opposite corners are tried.
typedef struct {
  Value coordinates[IMAGE_MAX_AXES];
  Interval axes[IMAGE_MAX_AXES];
  size_t axis_count, count;
  bool is_exact, has_all;
} Box;

static void make_box(const Machine *machine, size_t lane, size_t first, Scalar scalar, Box *box) {
  enum { FEW_PIXELS = 16 };
  box->axis_count = machine->instruction->operand_count - first;
  read_operands(machine, lane, first, box->axis_count, scalar, box->coordinates);
  box->is_exact = true;
  for (size_t i = 0; scalar == SCALAR_INT && i < box->axis_count; i++)
    box->is_exact &= value_is_exact(box->coordinates[i]);
  Wide count = 1;
  for (size_t i = 0; !box->is_exact && i < box->axis_count; i++) {
    interval_of(lanes_get(operand_of(machine, first + i), lane), 32, true, &box->axes[i]);
    count *= box->axes[i].high - box->axes[i].low + 1;
  }
  box->has_all = count <= FEW_PIXELS;
  box->count = box->has_all ? (size_t)count : 2;
}

static const Value *box_point(Box *box, size_t number) {
  for (size_t i = 0; !box->is_exact && i < box->axis_count; i++) {
    Interval axis = box->axes[i];
    size_t width = (size_t)(axis.high - axis.low) + 1;
    Wide coordinate = box->has_all ? axis.low + number % width : number ? axis.high : axis.low;
    box->coordinates[i] = value_exact((uint32_t)coordinate);
    number /= box->has_all ? width : 1;
  }
  return box->coordinates;
}

// False if the colour is unknown. A sampler with an addressing mode keeps any read in the image.
static bool read_box(const Pixels *pixels, const ImageAccess *access, Box *box, Value colour[4]) {
  Machine *machine = pixels->machine;
  pixels->object->guessed |= !box->is_exact;
  for (size_t point = 0; point < box->count; point++) {
    Value other[4];
    const char *why = "";
    FaultKind kind = image_read(access, box_point(box, point), point ? other : colour, &why);
    machine_charge(machine, COST_BUILTIN);
    if (kind == FAULT_UNKNOWN_ADDRESS || (kind && !box->is_exact)) {
      machine_doubt(machine, !machine->plan.lean || access->sampler & SAMPLER_ADDRESS_MASK,
                    FAULT_UNKNOWN_ADDRESS, pixels->lane, "reads `%s`, and it may be that %s",
                    pixels->object->name, why);
      return false;
    }
    check(pixels, kind, "reads", why);
    for (size_t i = 0; point && i < 4; i++)
      colour[i] = scalar_is_float(access->colour) ? float_hull(access->colour, colour[i], other[i])
                  : value_same(colour[i], other[i]) ? other[i]
                                                    : value_unknown();
  }
  if (!box->has_all && pixels->object->tracked)
    machine_doubt(machine, true, FAULT_UNKNOWN_ADDRESS, pixels->lane,
                  "may read any of many pixels of `%s`", pixels->object->name);
  return box->has_all;
}

static void read_lane(Machine *machine, size_t lane, Pixels *pixels) {
  ImageAccess access = begin_read(machine, lane, pixels);
  Box box;
  Value colour[4];
  make_box(machine, lane, 2, access.coordinate, &box);
  bool is_known = read_box(pixels, &access, &box, colour) &&
                  machine_leans_on(machine, caveats_of_read(&access));
  for (size_t i = 0; i < 4; i++)
    lanes_set(machine, result_of(machine, i), lane, is_known ? colour[i] : value_unknown());
}

// For one image that nothing writes. False if it did not try.
static bool read_columns(Machine *machine, Pixels *pixels) {
  const Instruction *instruction = machine->instruction;
  uint32_t states = 0;
  for (size_t i = 2; i < instruction->operand_count; i++)
    states |= operand_of(machine, i)->states;
  if (machine->active.count == 1 || (states && instruction->coordinate != SCALAR_FLOAT) ||
      !operand_of(machine, 0)->uniform || !operand_of(machine, 1)->uniform)
    return false;
  ImageAccess access = begin_read(machine, machine->active.first, pixels);
  if (pixels->object->tracked || !machine_leans_on(machine, caveats_of_read(&access)))
    return false;
  Column coordinates[3];
  ResultColumn colour[4];
  size_t count = machine->end - machine->begin;
  columns_of_operands(machine, 2, coordinates);
  columns_of_results(machine, colour);
  bool are_exact = image_read_columns(&access, pixels->object->low, coordinates, colour, count,
                                      machine->spare_plane);
  object_note_access(machine, pixels->object, 0, pixels->object->size, false);
  machine_charge(machine, count * COST_INTEGER);
  if (!are_exact || states)
    columns_settle(machine, 2, machine->spare_plane);
  return true;
}

void run_image_read(Machine *machine) {
  Pixels pixels = {0};
  for (size_t i = 0; i < 4; i++)
    lanes_open(machine, result_of(machine, i));
  bool in_columns = read_columns(machine, &pixels);
  const Lanes *red = result_of(machine, 0);
  if (in_columns && !(red->states & LANE_IRREGULAR))
    return;
  EACH_ACTIVE(machine, lane) {
    if (!in_columns || red->planes.state[lane] == LANE_IRREGULAR)
      read_lane(machine, lane, &pixels);
  }
  columns_finish(machine);
}

static void write_pixel(const Pixels *pixels, Region region, const Value *channels, bool is_sure) {
  Machine *machine = pixels->machine;
  races_access(machine, pixels->lane, region, SHADOW_WRITE, false);
  machine->unfenced_images[pixels->lane] = UINT32_MAX;
  object_note_writer(machine, pixels->lane, region);
  for (size_t i = 0, size = pixels->channel_size; i < pixels->channel_count; i++)
    if (is_sure)
      object_put(machine, pixels->object, region.index + i * size, size, channels[i]);
    else
      places_merge(machine, (Region){pixels->object, region.index + i * size, size}, channels[i],
                   false);
}

static void write_box(const Pixels *pixels, const ImageAccess *access, Box *box,
                      const Value colour[4]) {
  Machine *machine = pixels->machine;
  size_t first = 0;
  pixels->object->guessed |= !box->is_exact;
  for (size_t point = 0; point < box->count; point++) {
    Value channels[4];
    size_t pixel = 0;
    const char *why = "";
    FaultKind kind = image_write(access, box_point(box, point), colour, &pixel, channels, &why);
    machine_charge(machine, COST_BUILTIN);
    if (kind && !box->is_exact)
      machine_fault(machine, FAULT_UNKNOWN_ADDRESS, pixels->lane,
                    "writes `%s`, and it may be that %s", pixels->object->name, why);
    check(pixels, kind, "writes", why);
    Region region = pixel_region(pixels, pixel, true);
    if (box->has_all) {
      write_pixel(pixels, region, channels,
                  box->is_exact && !paths_is_unsure(machine, pixels->lane));
    } else if (!point) {
      first = region.index;
    } else {
      machine_doubt(machine, true, FAULT_UNKNOWN_ADDRESS, pixels->lane,
                    "may write any of many pixels of `%s`", pixels->object->name);
      places_make_vague(machine, pixels->object, first, region.index + region.size);
    }
  }
}

// Turns the pixels in machine->indices into a location. False if an active lane is unsettled.
static bool locate_pixels(Machine *machine, size_t width, const uint8_t *unsettled,
                          Location *location) {
  size_t first = machine->active.first;
  uint32_t *indices = machine->indices + first;
  *location = (Location){.count = machine->active.last + 1 - first,
                         .mask = machine->mask + first,
                         .first_index = indices[0] * (uint32_t)width,
                         .width = (uint32_t)width,
                         .indices = indices,
                         .is_full = machine->active.count == machine->active.last + 1 - first,
                         .least = UINT32_MAX};
  uint32_t strays = 0, breaks = 0;
  for (size_t i = 0; i < location->count; i++) {
    if (!location->mask[i])
      continue;
    if (unsettled[first - machine->begin + i])
      return false;
    uint32_t index = indices[i] *= location->width;
    location->least = index < location->least ? index : location->least;
    location->greatest = index > location->greatest ? index : location->greatest;
    strays |= index ^ (location->first_index + (uint32_t)(i * width));
    breaks |= i % RUN && index != indices[i - 1] + width;
  }
  bool has_runs = location->is_full && location->count % RUN == 0 && !breaks;
  location->layout = !strays ? LAYOUT_CONTIGUOUS : has_runs ? LAYOUT_RUNS : LAYOUT_SCATTERED;
  return true;
}

static void store_channel(const Pixels *pixels, const Location *location, size_t offset,
                          Lanes *channel) {
  Machine *machine = pixels->machine;
  Object *object = pixels->object;
  Sweep sweep = {.count = machine->end - machine->begin,
                 .mask = machine->mask + machine->begin,
                 .in = {{.state = machine->zeros}},
                 .out = lanes_output(channel, machine->begin)};
  uint32_t states = machine->simd->settle_ends[0](&sweep, (const uint8_t *)machine->zeros);
  object_admit(machine, object, states);
  Transfer transfer = {.lanes = {lanes_output(channel, machine->active.first)}, .stored = states};
  locate_transfer(machine, object, location, offset, &transfer);
  machine->simd->store[__builtin_ctzl(pixels->channel_size)][0](&transfer);
}

// For sure writes of numbers and ranges to one image. False if the lanes must be run one by one.
static bool write_columns(Machine *machine, Pixels *pixels) {
  const Instruction *instruction = machine->instruction;
  uint32_t states = 0;
  for (size_t i = 1; i < instruction->operand_count; i++) {
    bool is_float = i <= 4 && instruction->scalar == SCALAR_FLOAT;
    states |=
        operand_of(machine, i)->states & ~(uint32_t)(is_float ? VALUE_PRODUCT | VALUE_RANGE : 0);
  }
  if (machine->active.count == 1 || states || !operand_of(machine, 0)->uniform ||
      machine->paths.count || machine->options->trace_stores)
    return false;
  ImageAccess access = begin_access(machine, machine->active.first, pixels);
  Column operands[4 + IMAGE_MAX_AXES];
  PixelFormat format;
  Location location;
  size_t count = machine->end - machine->begin;
  columns_of_operands(machine, 1, operands);
  if (pixels->object->lesson->vague ||
      !image_locate_writes(&access, operands + 4, operands, count, &format,
                           (int32_t *)machine->indices + machine->begin, machine->spare_plane) ||
      !locate_pixels(machine, pixels->channel_size * pixels->channel_count, machine->spare_plane,
                     &location))
    return false;
  object_note_access(machine, pixels->object, location.least, location.greatest + location.width,
                     true);
  if (!races_access_all(machine, pixels->object, &location, true))
    return false;
  machine_charge(machine, count * COST_ACCESS);
  machine->simd->merge_states(machine->unfenced_images + machine->begin,
                              machine->mask + machine->begin, count);
  lanes_open(machine, &machine->spare_register);
  Planes channel = lanes_output(&machine->spare_register, machine->begin);
  for (size_t i = 0, component, end; i < pixels->channel_count; i++) {
    pixel_components(format.colours[i], &component, &end);
    image_encode_column(&format, operands[component], (ResultColumn){channel.low, channel.high},
                        count);
    store_channel(pixels, &location, i * pixels->channel_size, &machine->spare_register);
  }
  return true;
}

void run_image_write(Machine *machine) {
  Pixels pixels = {0};
  if (!machine->unfenced_images)
    machine->unfenced_images = machine_plane(machine);
  if (write_columns(machine, &pixels))
    return;
  EACH_ACTIVE(machine, lane) {
    ImageAccess access = begin_access(machine, lane, &pixels);
    Box box;
    Value colour[4];
    read_operands(machine, lane, 1, 4, access.colour, colour);
    make_box(machine, lane, 5, SCALAR_INT, &box);
    for (size_t i = 0; i < 4; i++)
      if (!machine_leans_on(machine, caveats_of_write(machine, &access, i, colour[i])))
        colour[i] = value_unknown();
    write_box(&pixels, &access, &box, colour);
  }
}

void images_fence(Machine *machine) {
  if (!machine->unfenced_images)
    return;
  EACH_ACTIVE(machine, lane) {
    if (lanes_need(machine, operand_of(machine, 0), lane, "the flags of a fence") & FENCE_IMAGE)
      machine->unfenced_images[lane] = 0;
  }
}

static Value answer(Machine *machine, size_t lane) {
  const ImageShape *shape = &machine->input->arguments[image_argument(machine, lane)].image;
  const size_t answers[] = {
      [IMAGE_QUERY_WIDTH] = shape->width,        [IMAGE_QUERY_HEIGHT] = shape->height,
      [IMAGE_QUERY_DEPTH] = shape->depth,        [IMAGE_QUERY_LAYERS] = shape->layers,
      [IMAGE_QUERY_ORDER] = shape->format.order, [IMAGE_QUERY_TYPE] = shape->format.type};
  ImageQuery query = (ImageQuery)machine->instruction->immediate;
  return query < IMAGE_QUERY_ORDER ? value_exact(answers[query]) : value_named(answers[query]);
}

void run_image_query(Machine *machine) {
  Lanes *result = result_of(machine, 0);
  if (operand_of(machine, 0)->uniform) {
    lanes_set_uniform(result, answer(machine, machine->active.first));
    return;
  }
  lanes_open(machine, result);
  EACH_ACTIVE(machine, lane) {
    lanes_set(machine, result, lane, answer(machine, lane));
  }
}
