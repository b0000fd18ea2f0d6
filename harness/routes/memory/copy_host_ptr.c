// The route `copy-host-ptr`: a buffer is created as a copy of host memory, which the host then
// overwrites, and which the driver must never touch again.
#include "harness/routes/memory/transfer.h"

static void load(Plan *plan, Transfer *transfer) {
  HostBlock block = transfer_block(plan, transfer, plan_detail(plan, "skew"), true);
  transfer_create(plan, transfer, NAMED(CL_MEM_COPY_HOST_PTR), block.at);
  CALL(plan, memset, block.at, block.filler, NUMBER(block.size));
  block_expect_filler(plan, block, "the host memory that a buffer was copied from");
  plan_postpone(plan);
}

const Route route_copy_host_ptr = {
    "copy-host-ptr",
    PART_MEMORY,
    {LAYOUT_DETAILS, {"skew", 4095, 70}, {"alloc-host", 1, 30}, ORIGIN_DETAIL(25)},
    .kin = &route_sub_buffer,
    .load = load,
    .fetch = transfer_fetch_plainly,
};
