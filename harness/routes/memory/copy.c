// The route `copy`: each piece passes through a staging buffer, at another offset than its own.
#include "harness/routes/memory/transfer.h"

#include "oracles/support/base/size.h"

enum { GUARD = 64 };

typedef struct {
  Pieces pieces;
  size_t places[MOST_PIECES]; // In the staging buffer,
  size_t detour;              // and how much further on they stop first, with "within".
  HostBlock block;
} Staging;

static Staging lay_out(Plan *plan, const Transfer *transfer) {
  Staging staging = {.pieces = transfer_pieces(plan, transfer->size)};
  size_t end = 0;
  for (size_t i = 0; i < staging.pieces.count; i++) {
    staging.places[i] = end + plan_detail(plan, "gap");
    end = staging.places[i] + staging.pieces.items[i].size;
  }
  end = size_round_up(end + GUARD, GUARD);
  staging.detour = plan_detail(plan, "within") ? end : 0;
  if (end + staging.detour > plan->delivery.profile->max_buffer_bytes)
    plan_refuse(plan, "a staging buffer would be too large");
  staging.block = plan_block(plan, end + staging.detour, 0, plan_filler(plan));
  return staging;
}

static void copy(Plan *plan, Term from, size_t from_offset, Term to, size_t to_offset,
                 size_t size) {
  COMMAND(plan, clEnqueueCopyBuffer, from, to, NUMBER(from_offset), NUMBER(to_offset),
          NUMBER(size));
}

static void load(Plan *plan, Transfer *transfer) {
  if (!transfer_begin_load(plan, transfer))
    return;
  Staging staging = lay_out(plan, transfer);
  const struct Piece *pieces = staging.pieces.items;
  for (size_t i = 0; i < staging.pieces.count; i++)
    CALL(plan, memcpy, term_at(staging.block.at, staging.places[i]),
         term_at(transfer->input, pieces[i].offset), NUMBER(pieces[i].size));
  Term buffer = staging_create(plan, staging.block);
  for (size_t i = 0; i < staging.pieces.count; i++) {
    size_t place = staging.places[i] + staging.detour;
    if (staging.detour)
      copy(plan, buffer, staging.places[i], buffer, place, pieces[i].size);
    copy(plan, buffer, place, transfer->handle, pieces[i].offset, pieces[i].size);
  }
}

static void fetch(Plan *plan, Transfer *transfer) {
  if (!transfer_begin_fetch(plan, transfer))
    return;
  Staging staging = lay_out(plan, transfer);
  const struct Piece *pieces = staging.pieces.items;
  Term buffer = staging_create(plan, staging.block);
  for (size_t i = 0; i < staging.pieces.count; i++) {
    size_t place = staging.places[i] + staging.detour;
    copy(plan, transfer->handle, pieces[i].offset, buffer, place, pieces[i].size);
    if (staging.detour)
      copy(plan, buffer, place, buffer, staging.places[i], pieces[i].size);
  }
  staging_read(plan, buffer, staging.block);
  plan_wait(plan);
  for (size_t i = 0; i < staging.pieces.count; i++) {
    Term place = term_at(staging.block.at, staging.places[i]), size = NUMBER(pieces[i].size);
    CALL(plan, memcpy, term_at(transfer->output, pieces[i].offset), place, size);
    CALL(plan, memset, place, staging.block.filler, size);
    if (staging.detour)
      CALL(plan, memset, term_at(place, staging.detour), staging.block.filler, size);
  }
  block_expect_filler(plan, staging.block, "a buffer that was copied to");
  transfer_end_fetch(plan, transfer);
}

const Route route_copy = {
    "copy",
    PART_MEMORY,
    {DIRECTION_DETAILS,
     LAYOUT_DETAILS,
     PIECE_DETAILS,
     {"gap", 20000, 70},
     {"within", 1, 25},
     ORIGIN_DETAIL(30)},
    .kin = &route_sub_buffer,
    .load = load,
    .fetch = fetch,
};
