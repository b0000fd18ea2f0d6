// The route `rect`: sees a buffer as rows and slices, and moves it box by box, to and from host
// memory with other pitches. With "by-copy", that memory is a staging buffer's.
#include "harness/routes/memory/box.h"

// One box, with the grid that it is of.
typedef struct {
  Grid grid;
  Box box;
  PitchedBlock host;
  size_t host_origin[3];
} Rectangle;

typedef struct {
  Rectangle items[MOST_BOXES + 1];
  size_t count;
} Rectangles;

// What the grid leaves over is the end of one long row.
static Rectangles cover(Plan *plan, const Transfer *transfer, Term start) {
  Rectangles all = {0};
  Grid grid = grid_within(plan, transfer->size, 1, 3);
  grid.start = start;
  Boxes boxes = grid_boxes(plan, &grid);
  for (; all.count < boxes.count; all.count++)
    all.items[all.count] = (Rectangle){grid, .box = boxes.items[all.count]};
  size_t covered = grid_size(&grid);
  if (covered < transfer->size)
    all.items[all.count++] = (Rectangle){{start, 1, {transfer->size, 1, 1}},
                                         .box = {{covered}, {transfer->size - covered, 1, 1}}};
  for (Rectangle *one = all.items; one < all.items + all.count; one++) {
    one->host_origin[0] = plan_detail(plan, "host-x");
    one->host_origin[1] = one->grid.extents[1] > 1 ? plan_detail(plan, "host-y") : 0;
    one->host_origin[2] = one->grid.extents[2] > 1 ? plan_detail(plan, "host-z") : 0;
    one->host = pitched_block(plan, &one->grid, &one->box, one->host_origin, true);
  }
  return all;
}

static void move(Plan *plan, const Transfer *transfer, const Rectangle *one, bool loads) {
  const size_t *extents = one->grid.extents, *size = one->box.region;
  Term own = term_sizes(plan, one->box.origin, 3), other = term_sizes(plan, one->host_origin, 3);
  Term region = term_sizes(plan, size, 3);
  Term row = NUMBER(size[0] == extents[0] && !plan_detail(plan, "own-pitches") ? 0 : extents[0]);
  Term slice = NUMBER(
      size[1] == extents[1] && !plan_detail(plan, "own-pitches") ? 0 : extents[0] * extents[1]);
  Term other_row = one->host.row_pitch, other_slice = one->host.slice_pitch;
  if (!plan_detail(plan, "by-copy")) {
    plan_add(plan, STEP_OF_COMMAND,
             loads ? CALL_clEnqueueWriteBufferRect : CALL_clEnqueueReadBufferRect,
             TERMS(transfer->handle, plan_blocking(plan), own, other, region, row, slice, other_row,
                   other_slice, one->host.block.at));
    return;
  }
  if (one->host.block.size > plan->delivery.profile->max_buffer_bytes)
    plan_refuse(plan, "a staging buffer would be too large");
  Term staging = staging_create(plan, one->host.block);
  if (loads) {
    COMMAND(plan, clEnqueueCopyBufferRect, staging, transfer->handle, other, own, region, other_row,
            other_slice, row, slice);
    return;
  }
  COMMAND(plan, clEnqueueCopyBufferRect, transfer->handle, staging, own, other, region, row, slice,
          other_row, other_slice);
  staging_read(plan, staging, one->host.block);
}

static void load(Plan *plan, Transfer *transfer) {
  if (!transfer_begin_load(plan, transfer))
    return;
  Rectangles all = cover(plan, transfer, transfer->input);
  for (Rectangle *one = all.items; one < all.items + all.count; one++) {
    box_put(plan, &one->grid, &one->box, one->host.place);
    move(plan, transfer, one, true);
  }
}

static void fetch(Plan *plan, Transfer *transfer) {
  if (!transfer_begin_fetch(plan, transfer))
    return;
  Rectangles all = cover(plan, transfer, transfer->output);
  for (Rectangle *one = all.items; one < all.items + all.count; one++)
    move(plan, transfer, one, false);
  plan_wait(plan);
  for (Rectangle *one = all.items; one < all.items + all.count; one++)
    pitched_take(plan, &one->grid, &one->box, &one->host);
  transfer_end_fetch(plan, transfer);
}

const Route route_rect = {
    "rect",
    PART_MEMORY,
    {DIRECTION_DETAILS,
     LAYOUT_DETAILS,
     BOX_DETAILS,
     {"by-copy", 1, 35},
     {"own-pitches", 1, 50},
     {"host-x", 100, 50},
     {"host-y", 4, 40},
     {"host-z", 2, 40},
     {"skew", 4095, 40},
     ORIGIN_DETAIL(20)},
    .kin = &route_sub_buffer,
    .load = load,
    .fetch = fetch,
};
