// The route `sub-buffer`: the kernel gets a sub-buffer. The host writes and reads that in pieces
// in the directions that the details name, and otherwise its parent.
#include "harness/routes/memory/transfer.h"

static void load(Plan *plan, Transfer *transfer) {
  route_write_read.load(plan, transfer);
}

static void fetch(Plan *plan, Transfer *transfer) {
  route_write_read.fetch(plan, transfer);
}

const Route route_sub_buffer = {
    "sub-buffer",
    PART_MEMORY,
    {{"in", 1, 50},
     {"out", 1, 50},
     LAYOUT_DETAILS,
     PIECE_DETAILS,
     {"origin", 1024, 90},
     {"own-flags", 1, 50},
     {"alloc-host", 1, 20},
     {"unguarded", 1, 0}},
    .kin = &route_write_read,
    .load = load,
    .fetch = fetch,
};
