// The route `fill`. Parts of the case's bytes come as patterns, for as far as they repeat. Few
// cases repeat much, so one more fill, of noise, goes into the extra bytes after them.
#include "harness/routes/memory/transfer.h"

#include "oracles/support/base/size.h"

// The largest pattern is a long16, and an embedded device may lack `long`.
size_t fill_period(const Plan *plan) {
  size_t period = 1, most = plan->delivery.profile->embedded ? 64 : 128;
  while (2 * period <= size_min(plan_detail(plan, "pattern"), most))
    period *= 2;
  return period;
}

// The host may overwrite a pattern as soon as the call returns.
static void fill(Plan *plan, const Transfer *transfer, struct Piece piece, size_t period) {
  HostBlock pattern = plan_block(plan, period, 0, plan_filler(plan));
  CALL(plan, memcpy, pattern.at, term_at(transfer->input, piece.offset), NUMBER(period));
  if (transfer->is_svm)
    COMMAND(plan, clEnqueueSVMMemFill, term_at(transfer->handle, piece.offset), pattern.at,
            NUMBER(period), NUMBER(piece.size));
  else
    COMMAND(plan, clEnqueueFillBuffer, transfer->handle, pattern.at, NUMBER(period),
            NUMBER(piece.offset), NUMBER(piece.size));
  CALL(plan, memset, pattern.at, pattern.filler, NUMBER(period));
}

// The first offset from `offset` on at which a fill may begin.
static size_t align(const Transfer *transfer, size_t offset, size_t period) {
  size_t shift = transfer->is_svm ? transfer->before : 0;
  return size_round_up(shift + offset, period) - shift;
}

static Pieces choose_fills(Plan *plan, const Transfer *transfer, size_t period) {
  const uint8_t *bytes = transfer->argument->bytes;
  size_t own = transfer->argument->size;
  Pieces pieces = transfer_pieces(plan, own), fills = {0};
  for (const struct Piece *piece = pieces.items; piece < pieces.items + pieces.count; piece++) {
    size_t start = align(transfer, piece->offset, period), end = start;
    while (end + period <= piece->offset + piece->size &&
           !memcmp(bytes + start, bytes + end, period))
      end += period;
    if (end > start)
      fills.items[fills.count++] = (struct Piece){start, end - start};
  }
  size_t start = align(transfer, own + plan_detail(plan, "gap"), period);
  size_t repeats = start < transfer->size ? (transfer->size - start) / period : 0;
  if (repeats > 1)
    CALL(plan, copy_box, term_at(transfer->input, start + period), NUMBER(period), NUMBER(0),
         term_at(transfer->input, start), NUMBER(0), NUMBER(0),
         term_sizes(plan, (size_t[]){period, repeats - 1, 1}, 3));
  if (repeats)
    fills.items[fills.count++] = (struct Piece){start, repeats * period};
  return fills;
}

static void load(Plan *plan, Transfer *transfer) {
  size_t period = fill_period(plan);
  Pieces fills = choose_fills(plan, transfer, period);
  HostBlock block = transfer_block(plan, transfer, 0, true);
  for (const struct Piece *one = fills.items; one < fills.items + fills.count; one++)
    CALL(plan, memset, term_at(block.at, transfer->before + one->offset), block.filler,
         NUMBER(one->size));
  transfer_write_all(plan, transfer, block);
  for (size_t i = 0; i < fills.count; i++)
    fill(plan, transfer, fills.items[i], period);
}

const Route route_fill = {
    "fill",
    PART_MEMORY,
    {{"pattern", 128, 95},
     {"extra", 300000, 90},
     {"margin", 4096, 60},
     {"gap", 1024, 30},
     {"read-only", 1, 30},
     PIECE_DETAILS,
     ORIGIN_DETAIL(30)},
    .kin = &route_sub_buffer,
    .load = load,
    .fetch = transfer_fetch_plainly,
};
