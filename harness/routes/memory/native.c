// The route `native`: each piece of a buffer is written or read by a native kernel, which is a
// function of the host that the driver gives a pointer to the buffer's bytes.
#include "harness/routes/memory/transfer.h"

static void copy(Plan *plan, const Transfer *transfer, const struct Piece *piece, Term host,
                 bool writes) {
  COMMAND(plan, copy_natively, transfer->handle, NUMBER(piece->offset), NUMBER(piece->size),
          term_at(host, piece->offset), NUMBER(writes));
}

static void load(Plan *plan, Transfer *transfer) {
  if (!transfer_begin_load(plan, transfer))
    return;
  Pieces pieces = transfer_pieces(plan, transfer->size);
  for (size_t i = 0; i < pieces.count; i++)
    copy(plan, transfer, &pieces.items[i], transfer->input, true);
}

static void fetch(Plan *plan, Transfer *transfer) {
  if (!transfer_begin_fetch(plan, transfer))
    return;
  Pieces pieces = transfer_pieces(plan, transfer->size);
  for (size_t i = 0; i < pieces.count; i++)
    copy(plan, transfer, &pieces.items[i], transfer->output, false);
  plan_wait(plan);
  transfer_end_fetch(plan, transfer);
}

static const char *lacks(const Profile *profile, const Runtime *runtime) {
  (void)profile;
  return runtime->has_native_kernels ? NULL : "native kernels";
}

// No kernel may write a read-only buffer, and the specification gives a native one no sub-buffer.
const Route route_native = {
    "native",
    PART_MEMORY,
    {DIRECTION_DETAILS, {"extra", 300000, 50}, {"margin", 4096, 50}, PIECE_DETAILS},
    lacks,
    &route_write_read,
    .load = load,
    .fetch = fetch,
};
