// The route `map`: the host writes and reads a buffer through mappings of its pieces, one after
// another or all at once.
#include "harness/routes/memory/transfer.h"

static void move(Plan *plan, const Transfer *transfer, Term mapping, struct Piece piece, Term flags,
                 bool loads) {
  if (transfer->home.index)
    CALL(plan, expect_pointer, mapping, term_at(transfer->home, piece.offset));
  if (!loads) {
    CALL(plan, memcpy, term_at(transfer->output, piece.offset), mapping, NUMBER(piece.size));
    return;
  }
  // A mapping for writing has the buffer's latest bits too.
  if (flags.number != CL_MAP_WRITE_INVALIDATE_REGION)
    CALL(plan, expect_same, mapping,
         CALL(plan, host_block, NUMBER(piece.size), NUMBER(0), transfer->filler),
         NUMBER(piece.size), term_text("a new mapping for writing"));
  CALL(plan, memcpy, mapping, term_at(transfer->input, piece.offset), NUMBER(piece.size));
}

static void map_pieces(Plan *plan, const Transfer *transfer, Term flags, bool loads) {
  Pieces pieces = transfer_pieces(plan, transfer->size);
  size_t at_once = plan_detail(plan, "together") ? pieces.count : 1;
  Term mappings[MOST_PIECES];
  for (size_t first = 0; first < pieces.count; first += at_once) {
    for (size_t i = first; i < first + at_once; i++)
      mappings[i] =
          transfer_map(plan, transfer, flags, pieces.items[i].offset, pieces.items[i].size);
    plan_wait(plan);
    for (size_t i = first; i < first + at_once; i++) {
      move(plan, transfer, mappings[i], pieces.items[i], flags, loads);
      transfer_unmap(plan, transfer, mappings[i]);
    }
  }
}

static void load(Plan *plan, Transfer *transfer) {
  if (transfer->home.index || transfer_begin_load(plan, transfer))
    map_pieces(plan, transfer,
               plan_detail(plan, "invalidate")   ? NAMED(CL_MAP_WRITE_INVALIDATE_REGION)
               : plan_detail(plan, "read-write") ? NAMED(CL_MAP_READ | CL_MAP_WRITE)
                                                 : NAMED(CL_MAP_WRITE),
               true);
}

static void fetch(Plan *plan, Transfer *transfer) {
  if (!transfer_begin_fetch(plan, transfer))
    return;
  map_pieces(plan, transfer,
             plan_detail(plan, "read-write") ? NAMED(CL_MAP_READ | CL_MAP_WRITE)
                                             : NAMED(CL_MAP_READ),
             false);
  transfer_end_fetch(plan, transfer);
}

const Route route_map = {
    "map",
    PART_MEMORY,
    {DIRECTION_DETAILS,
     LAYOUT_DETAILS,
     PIECE_DETAILS,
     {"invalidate", 1, 40},
     {"read-write", 1, 30},
     {"together", 1, 40},
     {"alloc-host", 1, 30},
     ORIGIN_DETAIL(30)},
    .kin = &route_sub_buffer,
    .load = load,
    .fetch = fetch,
};
