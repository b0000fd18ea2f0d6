// The route `write-read`: writes and reads a buffer in pieces, from and to host memory of any
// alignment. With no details, it is what every other route's script does with its buffers.
#include "harness/routes/memory/transfer.h"

static void migrate(Plan *plan, const Transfer *transfer, Term flags) {
  if (!plan_detail(plan, "migrate"))
    return;
  if (!transfer->is_svm)
    COMMAND(plan, clEnqueueMigrateMemObjects, NUMBER(1), term_address(transfer->whole), flags);
  else if (plan->delivery.runtime->version >= 210)
    COMMAND(plan, clEnqueueSVMMigrateMem, NUMBER(1),
            term_handles(plan, "const void *", &transfer->whole, 1),
            term_sizes(plan, &transfer->total, 1), flags);
}

static void load(Plan *plan, Transfer *transfer) {
  Pieces pieces = transfer_pieces(plan, transfer->size);
  if (!transfer_begin_load(plan, transfer))
    pieces.count = 0;
  for (const struct Piece *piece = pieces.items; piece < pieces.items + pieces.count; piece++) {
    HostBlock block = plan_block(plan, piece->size, plan_detail(plan, "skew"), plan_filler(plan));
    CALL(plan, memcpy, block.at, term_at(transfer->input, piece->offset), NUMBER(piece->size));
    transfer_write(plan, transfer, piece->offset, piece->size, block.at);
    // The host may use its memory again once a blocking write has returned.
    if (plan_blocking(plan).is_blocking)
      CALL(plan, memset, block.at, block.filler, NUMBER(block.size));
  }
  migrate(plan, transfer, NUMBER(0));
}

static void fetch(Plan *plan, Transfer *transfer) {
  migrate(plan, transfer, NAMED(CL_MIGRATE_MEM_OBJECT_HOST));
  if (!transfer_begin_fetch(plan, transfer))
    return;
  Pieces pieces = transfer_pieces(plan, transfer->size);
  HostBlock blocks[MOST_PIECES];
  for (size_t i = 0; i < pieces.count; i++) {
    const struct Piece *piece = &pieces.items[i];
    blocks[i] = plan_block(plan, piece->size, plan_detail(plan, "skew"), plan_filler(plan));
    transfer_read(plan, transfer, piece->offset, piece->size, blocks[i].at);
  }
  plan_wait(plan);
  for (size_t i = 0; i < pieces.count; i++)
    CALL(plan, memcpy, term_at(transfer->output, pieces.items[i].offset), blocks[i].at,
         NUMBER(blocks[i].size));
  transfer_end_fetch(plan, transfer);
}

const Route route_write_read = {
    "write-read",
    PART_MEMORY,
    {DIRECTION_DETAILS,
     LAYOUT_DETAILS,
     PIECE_DETAILS,
     {"skew", 4095, 60},
     {"alloc-host", 1, 25},
     {"migrate", 1, 15}},
    .load = load,
    .fetch = fetch,
};
