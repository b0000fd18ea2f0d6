// The route `use-host-ptr`: a buffer lives in host memory, which is aligned no better than the
// kernel needs. A mapping must lie in that memory, and bring it up to date.
#include "harness/routes/memory/transfer.h"

enum { PAGE = 4096 };

static void load(Plan *plan, Transfer *transfer) {
  bool maps = plan_detail(plan, "in");
  HostBlock block = transfer_block(
      plan, transfer, plan_detail(plan, "skew-units") * transfer->alignment % PAGE, !maps);
  transfer_create(plan, transfer, NAMED(CL_MEM_USE_HOST_PTR), block.at);
  plan_keep(plan, block.at);
  CALL(plan, free_with, transfer->whole, block.at);
  transfer->home = term_at(block.at, transfer->before);
  if (maps)
    route_map.load(plan, transfer);
}

static void fetch(Plan *plan, Transfer *transfer) {
  route_map.fetch(plan, transfer);
}

const Route route_use_host_ptr = {
    "use-host-ptr",
    PART_MEMORY,
    {{"in", 1, 30},
     {"out", 1, 75},
     LAYOUT_DETAILS,
     PIECE_DETAILS,
     {"skew-units", 1023, 80},
     {"invalidate", 1, 30},
     ORIGIN_DETAIL(25)},
    .kin = &route_map,
    .load = load,
    .fetch = fetch,
};
