// The route `svm`: a buffer is shared virtual memory, and the kernel may get a pointer into the
// middle of that. Its bytes move by clEnqueueSVMMemcpy, or in the ways of the routes `map` and
// `fill`; or, if it is fine-grained, by the host's own stores and loads.
#include "harness/routes/memory/transfer.h"

static bool is_fine(const Plan *plan) {
  return plan_detail(plan, "fine") && plan->delivery.runtime->has_fine_svm;
}

static void load(Plan *plan, Transfer *transfer) {
  transfer->is_svm = true;
  if (transfer->total < plan->delivery.profile->max_buffer_bytes / 2 && !transfer->is_constant)
    transfer->total += transfer->before = plan_detail(plan, "inside") * transfer->alignment;
  Term flags = term_either(plan, transfer->access,
                           is_fine(plan) ? NAMED(CL_MEM_SVM_FINE_GRAIN_BUFFER) : NUMBER(0));
  transfer->whole = CALL(plan, clSVMAlloc, CONTEXT, flags, NUMBER(transfer->total), NUMBER(0));
  transfer->handle = term_at(transfer->whole, transfer->before);
  if (is_fine(plan) && plan_detail(plan, "direct")) {
    CALL(plan, memset, transfer->whole, transfer->filler, NUMBER(transfer->total));
    CALL(plan, memcpy, transfer->handle, transfer->input, NUMBER(transfer->size));
    return;
  }
  const Route *way = plan_detail(plan, "by-fill")  ? &route_fill
                     : plan_detail(plan, "by-map") ? &route_map
                                                   : &route_write_read;
  way->load(plan, transfer);
}

static void fetch(Plan *plan, Transfer *transfer) {
  if (!is_fine(plan) || !plan_detail(plan, "direct")) {
    (plan_detail(plan, "by-map") ? &route_map : &route_write_read)->fetch(plan, transfer);
    return;
  }
  plan_wait(plan);
  CALL(plan, memcpy, transfer->output, transfer->handle, NUMBER(transfer->size));
  transfer_check_around(plan, transfer, (HostBlock){.at = transfer->whole});
}

static const char *lacks(const Profile *profile, const Runtime *runtime) {
  (void)profile;
  return runtime->has_svm ? NULL : "shared virtual memory";
}

const Route route_svm = {
    "svm",
    PART_MEMORY,
    {DIRECTION_DETAILS,
     LAYOUT_DETAILS,
     PIECE_DETAILS,
     {"inside", 2000, 70},
     {"skew", 4095, 40},
     {"by-map", 1, 40},
     {"invalidate", 1, 40},
     {"by-fill", 1, 30},
     {"pattern", 128, 95},
     {"fine", 1, 30},
     {"direct", 1, 50},
     {"migrate", 1, 15}},
    lacks,
    .load = load,
    .fetch = fetch,
};
