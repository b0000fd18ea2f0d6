// Boxes, for the routes that see memory as rows and slices.
#pragma once

#include "harness/routes/memory/transfer.h"

// Pixels that lie densely in host memory, from `start` on.
typedef struct {
  Term start;
  size_t pixel;      // In bytes.
  size_t extents[3]; // The pixels in a row, the rows in a slice, and the slices.
} Grid;

typedef struct {
  size_t origin[3], region[3]; // In pixels.
} Box;

enum { MOST_BOXES = 8 };
typedef struct {
  Box items[MOST_BOXES];
  size_t count;
} Boxes;

// The details of grid_within(), grid_boxes() and pitched_block().
#define BOX_DETAILS                                                                                \
  {"width", 512, 90}, {"height", 32, 70}, {"boxes", 3, 70}, {"shuffle", 1000, 60},                 \
      {"row-gap", 200, 60}, {"slice-gap", 5, 50}

// A grid of at most `size` bytes, which is at least a pixel, and with at most so many axes.
Grid grid_within(const Plan *plan, size_t size, size_t pixel, unsigned axes);
static inline size_t grid_size(const Grid *grid) {
  return grid->pixel * grid->extents[0] * grid->extents[1] * grid->extents[2];
}
Box grid_box(const Grid *grid); // All of it.
Boxes grid_boxes(const Plan *plan, const Grid *grid);

// Where a box lies, in bytes: the terms may be variables, as a mapping's are.
typedef struct {
  Term start, row, slice;
} Pitched;

// Copy between a box of the grid and another place.
void box_put(Plan *plan, const Grid *grid, const Box *box, Pitched to);
void box_take(Plan *plan, const Grid *grid, const Box *box, Pitched from);

// Host memory for one box, at `origin` and with the details' gaps after each row and slice.
typedef struct {
  HostBlock block;
  Pitched place;
  // For a call: 0 where the pitch is the default.
  Term row_pitch, slice_pitch;
} PitchedBlock;

PitchedBlock pitched_block(Plan *plan, const Grid *grid, const Box *box, const size_t origin[3],
                           bool has_gaps);
// As box_take(), and then checks that nothing else in the block has changed.
void pitched_take(Plan *plan, const Grid *grid, const Box *box, const PitchedBlock *from);
