// The route `clone`: a clone of a kernel has its arguments, and then each goes its own way.
#include "harness/routes/launch/launch.h"

static void plan_clone(Plan *plan) {
  ArgumentCopy own = launch_load(plan), decoy = own;
  bool spoils = plan_detail(plan, "spoil"), sets_memory = plan_detail(plan, "set-memory");
  bool has_launched = plan_detail(plan, "launched");
  if (spoils || sets_memory || has_launched)
    decoy = launch_load(plan);
  Term kernel = launch_create_kernel(plan);
  launch_set_arguments(plan, kernel, sets_memory || has_launched ? decoy : own, false);
  if (has_launched) {
    launch_expect_repeats(plan);
    launch_enqueue(plan, kernel);
  }
  if (has_launched && !sets_memory)
    launch_set_arguments(plan, kernel, own, true);
  Term clone = CALL(plan, clCloneKernel, kernel);
  if (plan_detail(plan, "twice"))
    clone = CALL(plan, clCloneKernel, clone);
  Term chosen = plan_detail(plan, "original") ? kernel : clone;
  Term other = plan_detail(plan, "original") ? clone : kernel;
  if (sets_memory)
    launch_set_arguments(plan, chosen, own, true);
  if (spoils)
    launch_spoil_arguments(plan, other, decoy);
  if (plan_detail(plan, "release"))
    plan_release(plan, other);
  launch_enqueue(plan, chosen);
  launch_fetch(plan, own);
}

static const char *lacks(const Profile *profile, const Runtime *runtime) {
  (void)profile;
  return runtime->version >= 210 ? NULL : "OpenCL 2.1";
}

const Route route_clone = {
    "clone",
    PART_LAUNCH,
    {{"spoil", 1, 60},
     {"set-memory", 1, 30},
     {"launched", 1, 25},
     {"original", 1, 25},
     {"twice", 1, 25},
     {"release", 1, 35}},
    lacks,
    .plan = plan_clone,
};
