// The route `image`: an image argument is filled and read box by box, through a buffer or in one of
// the other ways that the details choose. A buffer's bytes take the same ways through an image of
// integers, so that any kernel will do.
#include "harness/routes/memory/box.h"

#include "harness/worker/query.h"
#include "oracles/support/base/size.h"

typedef struct {
  ImageShape shape;
  Grid grid; // A layer is the last axis.
  Term access, handle;
} Picture;

static Picture picture_of(const ImageShape *shape, Term access, Term start) {
  Picture picture = {*shape, {start, .extents = {1, 1, 1}}, .access = access};
  image_axis_sizes(shape, picture.grid.extents);
  picture.grid.pixel =
      image_channel_count(shape->format) * scalar_size(image_channel_scalar(shape->format));
  return picture;
}

static Picture argument_picture(const Plan *plan, const Transfer *transfer, Term start) {
  const Parameter *parameter = &plan->delivery.signature->parameters[transfer->index];
  Picture picture = picture_of(&transfer->argument->image,
                               !parameter->image_writable  ? NAMED(CL_MEM_READ_ONLY)
                               : parameter->image_readable ? NAMED(CL_MEM_READ_WRITE)
                                                           : NAMED(CL_MEM_WRITE_ONLY),
                               start);
  picture.handle = transfer->handle;
  return picture;
}

static bool has_slices(const Picture *picture) {
  return picture->shape.kind == IMAGE_3D || picture->shape.kind == IMAGE_2D_ARRAY;
}

// The layers of a 1D array are our rows. Giving it the same number twice leaves no doubt.
static Term slice_pitch(const Picture *picture, const PitchedBlock *host) {
  return picture->shape.kind == IMAGE_1D_ARRAY ? host->row_pitch
         : has_slices(picture)                 ? host->slice_pitch
                                               : NUMBER(0);
}

static PitchedBlock whole_block(Plan *plan, const Picture *picture, bool has_gaps) {
  Box all = grid_box(&picture->grid);
  return pitched_block(plan, &picture->grid, &all, (size_t[3]){0}, has_gaps);
}

// From `host`, which has the pixels if the picture's grid has a start.
static void create(Plan *plan, Picture *picture, Term flags, PitchedBlock host) {
  const ImageShape *shape = &picture->shape;
  Box all = grid_box(&picture->grid);
  if (picture->grid.start.kind != TERM_NUMBER)
    box_put(plan, &picture->grid, &all, host.place);
  Term pixels = NOTHING;
  if (shape->kind == IMAGE_1D_BUFFER) {
    pixels = CALL(plan, clCreateBuffer, CONTEXT, term_either(plan, NAMED(CL_MEM_READ_WRITE), flags),
                  NUMBER(grid_size(&picture->grid)), host.block.at);
    flags = host.row_pitch = NUMBER(0);
  }
  Term format[] = {NUMBER(shape->format.order), NUMBER(shape->format.type),
                   NUMBER(image_object_type(shape->kind))};
  const char *names[] = {image_order_name(shape->format.order), image_type_name(shape->format.type),
                         image_kind_name(shape->kind)};
  for (size_t i = 0; i < COUNT_OF(format); i++)
    format[i].text =
        arena_printf(plan->arena, "%#x /* %s */", (unsigned)format[i].number, names[i]);
  picture->handle = CALL(
      plan, create_image, CONTEXT, term_either(plan, picture->access, flags), format[0], format[1],
      format[2],
      term_sizes(plan, (size_t[]){shape->width, shape->height, shape->depth, shape->layers}, 4),
      host.row_pitch, slice_pitch(picture, &host), pixels, pixels.index ? NOTHING : host.block.at);
  if (flags.number == CL_MEM_USE_HOST_PTR) {
    plan_keep(plan, host.block.at);
    CALL(plan, free_with, picture->handle, host.block.at);
  }
}

// Gives its filler.
static Term create_blank(Plan *plan, Picture *picture) {
  Picture blank = *picture;
  blank.grid.start = NOTHING;
  PitchedBlock host = whole_block(plan, picture, false);
  create(plan, &blank, NAMED(CL_MEM_COPY_HOST_PTR), host);
  picture->handle = blank.handle;
  return host.block.filler;
}

static void send(Plan *plan, const Picture *picture, const Box *box, const PitchedBlock *host,
                 bool loads) {
  plan_add(plan, STEP_OF_COMMAND, loads ? CALL_clEnqueueWriteImage : CALL_clEnqueueReadImage,
           TERMS(picture->handle, plan_blocking(plan), term_sizes(plan, box->origin, 3),
                 term_sizes(plan, box->region, 3), host->row_pitch, slice_pitch(picture, host),
                 host->block.at));
}

static void by_pitches(Plan *plan, const Picture *picture, const Box *box, bool has_gaps,
                       bool loads) {
  PitchedBlock host = pitched_block(plan, &picture->grid, box, (size_t[3]){0}, has_gaps);
  if (loads)
    box_put(plan, &picture->grid, box, host.place);
  send(plan, picture, box, &host, loads);
  if (loads)
    return;
  plan_wait(plan);
  pitched_take(plan, &picture->grid, box, &host);
}

static void by_mapping(Plan *plan, const Picture *picture, const Box *box, bool loads) {
  Term row = plan_variable(plan, "size_t"), slice = plan_variable(plan, "size_t");
  Term mapping =
      COMMAND(plan, clEnqueueMapImage, picture->handle, plan_blocking(plan),
              loads ? NAMED(CL_MAP_WRITE) : NAMED(CL_MAP_READ), term_sizes(plan, box->origin, 3),
              term_sizes(plan, box->region, 3), term_address(row), term_address(slice));
  plan_wait(plan);
  (loads ? box_put : box_take)(
      plan, &picture->grid, box,
      (Pitched){mapping, picture->shape.kind == IMAGE_1D_ARRAY ? slice : row, slice});
  COMMAND(plan, clEnqueueUnmapMemObject, picture->handle, mapping);
}

static void by_buffer(Plan *plan, const Picture *picture, const Box *box, bool loads) {
  size_t pixel = picture->grid.pixel, offset = plan_detail(plan, "gap") * pixel;
  size_t row = box->region[0] * pixel, slice = row * box->region[1];
  size_t size = size_round_up(offset + slice * box->region[2] + 64, 64);
  PitchedBlock host = {.block = plan_block(plan, size, 0, plan_filler(plan))};
  host.place = (Pitched){term_at(host.block.at, offset), NUMBER(row), NUMBER(slice)};
  Term origin = term_sizes(plan, box->origin, 3), region = term_sizes(plan, box->region, 3);
  if (loads)
    box_put(plan, &picture->grid, box, host.place);
  Term staging = staging_create(plan, host.block);
  if (loads) {
    COMMAND(plan, clEnqueueCopyBufferToImage, staging, picture->handle, NUMBER(offset), origin,
            region);
    return;
  }
  COMMAND(plan, clEnqueueCopyImageToBuffer, picture->handle, staging, origin, region,
          NUMBER(offset));
  staging_read(plan, staging, host.block);
  plan_wait(plan);
  pitched_take(plan, &picture->grid, box, &host);
}

// The second image is wider, so that a box has another origin in each.
static void by_image(Plan *plan, const Picture *picture, Boxes boxes, bool loads) {
  ImageShape shape = picture->shape;
  size_t shift = plan_detail(plan, "gap") % 8;
  shape.width += shift;
  Picture second = picture_of(&shape, picture->access, NOTHING);
  create_blank(plan, &second);
  Box all = grid_box(&picture->grid), shifted = all;
  shifted.origin[0] = shift;
  PitchedBlock host = whole_block(plan, picture, false);
  if (loads) {
    box_put(plan, &picture->grid, &all, host.place);
    send(plan, &second, &shifted, &host, true);
  }
  for (Box *box = boxes.items; box < boxes.items + boxes.count; box++) {
    Term own = term_sizes(plan, box->origin, 3);
    box->origin[0] += shift;
    Term other = term_sizes(plan, box->origin, 3);
    COMMAND(plan, clEnqueueCopyImage, (loads ? &second : picture)->handle,
            (loads ? picture : &second)->handle, loads ? other : own, loads ? own : other,
            term_sizes(plan, box->region, 3));
  }
  if (loads)
    return;
  send(plan, &second, &shifted, &host, false);
  plan_wait(plan);
  pitched_take(plan, &picture->grid, &all, &host);
}

static void move(Plan *plan, const Picture *picture, bool loads) {
  Boxes boxes = grid_boxes(plan, &picture->grid);
  // Only with integers is it certain that a copy between images keeps every bit.
  if (plan_detail(plan, "by-image") && picture->shape.kind != IMAGE_1D_BUFFER &&
      picture->shape.width < 2040 && image_colour_scalar(picture->shape.format) != SCALAR_FLOAT) {
    by_image(plan, picture, boxes, loads);
    return;
  }
  for (const Box *box = boxes.items; box < boxes.items + boxes.count; box++)
    if (plan_detail(plan, "by-map"))
      by_mapping(plan, picture, box, loads);
    else if (plan_detail(plan, "by-pitches"))
      by_pitches(plan, picture, box, true, loads);
    else
      by_buffer(plan, picture, box, loads);
}

// "host-ptr" is 1 for CL_MEM_COPY_HOST_PTR, and 2 for CL_MEM_USE_HOST_PTR. The device may ask more
// of the alignment of the second, so that one begins at a page.
static void create_and_fill(Plan *plan, Picture *picture) {
  uint32_t host = picture->shape.kind == IMAGE_1D_BUFFER ? 0 : plan_detail(plan, "host-ptr");
  if (!host) {
    create_blank(plan, picture);
    move(plan, picture, true);
    return;
  }
  uint32_t *skew = itinerary_detail(&plan->itinerary, "skew"), kept = *skew;
  *skew = host == 1 ? kept : 0;
  create(plan, picture, host == 1 ? NAMED(CL_MEM_COPY_HOST_PTR) : NAMED(CL_MEM_USE_HOST_PTR),
         whole_block(plan, picture, true));
  *skew = kept;
}

static bool is_offered(const Plan *plan, const ImageShape *shape) {
  const Profile *profile = plan->delivery.profile;
  for (size_t i = 0; i < profile->image_formats[shape->kind][0].count; i++)
    if (!memcmp(&profile->image_formats[shape->kind][0].formats[i], &shape->format,
                sizeof shape->format))
      return true;
  return false;
}

// The image that the start of a buffer passes through. False if there can be none.
static bool buffer_picture(Plan *plan, const Transfer *transfer, Term start, Picture *picture) {
  static const ImageKind kinds[] = {IMAGE_2D, IMAGE_3D, IMAGE_2D_ARRAY, IMAGE_1D, IMAGE_1D_ARRAY};
  static const ImageFormat formats[] = {{CL_RGBA, CL_UNSIGNED_INT8},
                                        {CL_RGBA, CL_UNSIGNED_INT16},
                                        {CL_RGBA, CL_UNSIGNED_INT32},
                                        {CL_R, CL_UNSIGNED_INT8},
                                        {CL_R, CL_UNSIGNED_INT16}};
  ImageShape shape = {
      kinds[plan_detail(plan, "kind")], formats[plan_detail(plan, "format")], 1, 1, 1, 1};
  if (!is_offered(plan, &shape))
    shape.format = formats[0];
  size_t pixel = image_size(&shape);
  if (!is_offered(plan, &shape) || transfer->size < pixel)
    return false;
  Grid grid = grid_within(plan, transfer->size, pixel,
                          image_axis_count(shape.kind) + image_is_array(shape.kind));
  // Before OpenCL 1.2 a 3D image had two slices at least.
  if (shape.kind == IMAGE_3D && grid.extents[2] < 2)
    shape.kind = IMAGE_2D;
  shape.width = grid.extents[0];
  *(shape.kind == IMAGE_1D_ARRAY ? &shape.layers : &shape.height) = grid.extents[1];
  *(shape.kind == IMAGE_2D_ARRAY ? &shape.layers : &shape.depth) = grid.extents[2];
  *picture = picture_of(&shape, NAMED(CL_MEM_READ_ONLY), start);
  return is_offered(plan, &shape);
}

// Fills one box of a blank image with a colour, and compares all of that with a model.
static void check_fill(Plan *plan, Picture picture) {
  Term filler = create_blank(plan, &picture);
  Box box = grid_boxes(plan, &picture.grid).items[0], all = grid_box(&picture.grid);
  size_t pixel = picture.grid.pixel, channel = pixel / image_channel_count(picture.shape.format);
  uint32_t *colour = ARENA_ARRAY(plan->arena, uint32_t, 4);
  uint8_t *bytes = arena_alloc(plan->arena, 4 * channel);
  for (size_t i = 0; i < 4; i++) {
    colour[i] = (uint32_t)(0x31425364 + 0x01010101 * i) >> (32 - 8 * channel);
    memcpy(bytes + i * channel, &colour[i], channel);
  }
  COMMAND(plan, clEnqueueFillImage, picture.handle, term_bytes(colour, 4 * sizeof *colour),
          term_sizes(plan, box.origin, 3), term_sizes(plan, box.region, 3));
  Term size = NUMBER(grid_size(&picture.grid));
  Term row = CALL(plan, host_block, NUMBER(pixel * box.region[0]), NUMBER(0), filler);
  CALL(plan, copy_box, row, NUMBER(pixel), NUMBER(0), term_bytes(bytes, pixel), NUMBER(0),
       NUMBER(0), term_sizes(plan, (size_t[]){pixel, box.region[0], 1}, 3));
  picture.grid.start = CALL(plan, host_block, size, NUMBER(0), filler);
  box_take(plan, &picture.grid, &box, (Pitched){row, NUMBER(0), NUMBER(0)});
  PitchedBlock host = whole_block(plan, &picture, false);
  send(plan, &picture, &all, &host, false);
  CALL(plan, expect_same, host.block.at, picture.grid.start, size, term_text("a filled image"));
  plan_postpone(plan);
}

void image_load_plainly(Plan *plan, Transfer *transfer) {
  Picture picture = argument_picture(plan, transfer, transfer->input);
  create(plan, &picture, NAMED(CL_MEM_COPY_HOST_PTR), whole_block(plan, &picture, false));
  transfer->handle = picture.handle;
}

void image_fetch_plainly(Plan *plan, Transfer *transfer) {
  Picture picture = argument_picture(plan, transfer, transfer->output);
  Box all = grid_box(&picture.grid);
  by_pitches(plan, &picture, &all, false, false);
}

void image_restore(Plan *plan, Transfer *transfer) {
  Picture picture = argument_picture(plan, transfer, transfer->input);
  Box all = grid_box(&picture.grid);
  by_pitches(plan, &picture, &all, false, true);
}

// Copies the whole image to or from the start of `buffer`. With "boxes" that takes two commands, so
// that every such case tries an origin and an offset.
static void copy_all(Plan *plan, const Picture *picture, Term buffer, bool to_image) {
  const size_t *extents = picture->grid.extents;
  size_t axis = extents[2] > 1 ? 2 : extents[1] > 1;
  size_t cut = plan_detail(plan, "boxes") ? extents[axis] / 2 : 0;
  Box halves[] = {grid_box(&picture->grid), grid_box(&picture->grid)};
  halves[0].region[axis] = halves[1].origin[axis] = cut;
  halves[1].region[axis] -= cut;
  for (const Box *box = halves + !cut; box < halves + COUNT_OF(halves); box++) {
    Term origin = term_sizes(plan, box->origin, 3), region = term_sizes(plan, box->region, 3);
    Term offset = NUMBER(grid_size(&picture->grid) / extents[axis] * box->origin[axis]);
    if (to_image)
      COMMAND(plan, clEnqueueCopyBufferToImage, buffer, picture->handle, offset, origin, region);
    else
      COMMAND(plan, clEnqueueCopyImageToBuffer, picture->handle, buffer, origin, region, offset);
  }
}

static void load(Plan *plan, Transfer *transfer) {
  Picture picture;
  if (transfer->argument->kind == ARGUMENT_IMAGE) {
    picture = argument_picture(plan, transfer, transfer->input);
    if (plan_detail(plan, "in"))
      create_and_fill(plan, &picture);
    else
      create(plan, &picture, NAMED(CL_MEM_COPY_HOST_PTR), whole_block(plan, &picture, false));
    transfer->handle = picture.handle;
    return;
  }
  bool has_picture = buffer_picture(plan, transfer, transfer->input, &picture);
  HostBlock block = transfer_block(plan, transfer, 0, true);
  if (has_picture && plan_detail(plan, "in"))
    CALL(plan, memset, block.at, block.filler, NUMBER(grid_size(&picture.grid)));
  transfer_write_all(plan, transfer, block);
  if (has_picture && plan_detail(plan, "fill"))
    check_fill(plan, picture);
  if (!has_picture || !plan_detail(plan, "in"))
    return;
  create_and_fill(plan, &picture);
  copy_all(plan, &picture, transfer->handle, false);
}

static void fetch(Plan *plan, Transfer *transfer) {
  Picture picture;
  if (transfer->argument->kind == ARGUMENT_IMAGE) {
    picture = argument_picture(plan, transfer, transfer->output);
    if (plan_detail(plan, "out"))
      move(plan, &picture, false);
    else
      image_fetch_plainly(plan, transfer);
    return;
  }
  bool is_routed =
      plan_detail(plan, "out") && buffer_picture(plan, transfer, transfer->output, &picture);
  if (is_routed) {
    create_blank(plan, &picture);
    copy_all(plan, &picture, transfer->handle, true);
  }
  transfer_fetch_plainly(plan, transfer);
  if (is_routed)
    move(plan, &picture, false);
}

static const char *lacks(const Profile *profile, const Runtime *runtime) {
  (void)runtime;
  return profile->images ? NULL : "images";
}

const Route route_image = {
    "image",
    PART_MEMORY,
    {DIRECTION_DETAILS,
     {"extra", 100000, 50},
     {"non-blocking", 1, 40},
     BOX_DETAILS,
     {"kind", 4, 75},
     {"format", 4, 70},
     {"gap", 300, 60},
     {"skew", 255, 40},
     {"by-pitches", 1, 50},
     {"by-map", 1, 25},
     {"by-image", 1, 20},
     {"host-ptr", 2, 25},
     {"fill", 1, 20}},
    lacks,
    .load = load,
    .fetch = fetch,
    .takes_images = true,
};
