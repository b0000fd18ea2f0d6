// Cuts grids into boxes, and places boxes in host memory.
#include "harness/routes/memory/box.h"

#include "oracles/support/base/size.h"

enum { MOST_ROWS = 64, MOST_SLICES = 8, WIDEST = 2048, PAGE = 4096 };

Grid grid_within(const Plan *plan, size_t size, size_t pixel, unsigned axes) {
  size_t pixels = size / pixel, width = plan_detail(plan, "width");
  size_t height = plan_detail(plan, "height");
  width = size_min(width ? width : WIDEST, pixels);
  height = axes < 2 ? 1 : size_min(height ? height : MOST_ROWS, pixels / width);
  return (Grid){
      .pixel = pixel,
      .extents = {width, height, axes < 3 ? 1 : size_min(pixels / width / height, MOST_SLICES)}};
}

Box grid_box(const Grid *grid) {
  return (Box){{0}, {grid->extents[0], grid->extents[1], grid->extents[2]}};
}

// "boxes" is the number of axes that are cut.
Boxes grid_boxes(const Plan *plan, const Grid *grid) {
  Boxes boxes = {{grid_box(grid)}, 1};
  Random random = plan_random(plan, "shuffle");
  size_t first = plan_detail(plan, "shuffle") % 3;
  for (size_t turn = 0, cuts = 0; turn < 3 && cuts < plan_detail(plan, "boxes"); turn++) {
    size_t axis = (first + turn) % 3, extent = grid->extents[axis];
    if (extent < 2)
      continue;
    size_t at = 1 + random_below(&random, extent - 1);
    for (size_t i = 0; i < boxes.count; i++) {
      Box *far = &boxes.items[boxes.count + i];
      *far = boxes.items[i];
      far->origin[axis] = boxes.items[i].region[axis] = at;
      far->region[axis] = extent - at;
    }
    boxes.count *= 2;
    cuts++;
  }
  for (size_t i = boxes.count; plan_detail(plan, "shuffle") && i > 1; i--) {
    Box *other = &boxes.items[random_below(&random, i)], last = boxes.items[i - 1];
    boxes.items[i - 1] = *other;
    *other = last;
  }
  return boxes;
}

static Pitched place_in_grid(const Grid *grid, const Box *box) {
  size_t row = grid->pixel * grid->extents[0], slice = row * grid->extents[1];
  return (Pitched){term_at(grid->start, box->origin[0] * grid->pixel + box->origin[1] * row +
                                            box->origin[2] * slice),
                   NUMBER(row), NUMBER(slice)};
}

static Term bytes_of(Plan *plan, const Grid *grid, const Box *box) {
  return term_sizes(plan, (size_t[]){box->region[0] * grid->pixel, box->region[1], box->region[2]},
                    3);
}

void box_put(Plan *plan, const Grid *grid, const Box *box, Pitched to) {
  Pitched from = place_in_grid(grid, box);
  CALL(plan, copy_box, to.start, to.row, to.slice, from.start, from.row, from.slice,
       bytes_of(plan, grid, box));
}

void box_take(Plan *plan, const Grid *grid, const Box *box, Pitched from) {
  Pitched to = place_in_grid(grid, box);
  CALL(plan, copy_box, to.start, to.row, to.slice, from.start, from.row, from.slice,
       bytes_of(plan, grid, box));
}

// A row pitch is a multiple of the pixel, and a slice pitch of the row pitch.
PitchedBlock pitched_block(Plan *plan, const Grid *grid, const Box *box, const size_t origin[3],
                           bool has_gaps) {
  size_t row_gap = has_gaps ? plan_detail(plan, "row-gap") : 0;
  size_t slice_gap = has_gaps && grid->extents[2] > 1 ? plan_detail(plan, "slice-gap") : 0;
  size_t row = (origin[0] + box->region[0] + row_gap) * grid->pixel;
  size_t slice = row * (origin[1] + box->region[1] + slice_gap);
  size_t skew = has_gaps ? plan_detail(plan, "skew") * grid->pixel % PAGE : 0;
  HostBlock block = plan_block(plan, size_round_up(slice * (origin[2] + box->region[2]), 64), skew,
                               plan_filler(plan));
  return (PitchedBlock){
      block,
      {term_at(block.at, origin[0] * grid->pixel + origin[1] * row + origin[2] * slice),
       NUMBER(row), NUMBER(slice)},
      NUMBER(origin[0] || row_gap ? row : 0),
      NUMBER(origin[1] || slice_gap ? slice : 0)};
}

void pitched_take(Plan *plan, const Grid *grid, const Box *box, const PitchedBlock *from) {
  box_take(plan, grid, box, from->place);
  CALL(plan, erase_box, from->place.start, from->place.row, from->place.slice, from->block.filler,
       bytes_of(plan, grid, box));
  block_expect_filler(plan, from->block, "the memory around a box that was read");
}
