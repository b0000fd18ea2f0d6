// The route `set-again`: one kernel object is launched on two sets of memory, and its arguments are
// set again in between. A launch must use the arguments as they were when it was enqueued, and an
// argument that is not set again must keep its value.
#include "harness/routes/launch/launch.h"

static void plan_set_again(Plan *plan) {
  launch_expect_repeats(plan);
  // The gate keeps the first launch waiting while the arguments change.
  plan->ordering = plan_detail(plan, "gate") ? ORDER_BY_EVENTS : ORDER_BY_QUEUE;
  ArgumentCopy first = launch_load(plan), second = launch_load(plan);
  bool judges_first = plan_detail(plan, "first"), spoils = plan_detail(plan, "spoil");
  Term kernel = launch_create_kernel(plan);
  if (plan_detail(plan, "spoil-before"))
    launch_spoil_arguments(plan, kernel, second);
  launch_set_arguments(plan, kernel, first, false);
  launch_enqueue(plan, kernel);
  if (plan_detail(plan, "wait"))
    plan_wait(plan);
  if (spoils)
    launch_spoil_arguments(plan, kernel, first);
  launch_set_arguments(plan, kernel, second, !spoils && !plan_detail(plan, "all"));
  launch_enqueue(plan, kernel);
  if (plan_detail(plan, "spoil-after"))
    launch_spoil_arguments(plan, kernel, first);
  // The driver must keep a kernel for as long as a command needs it.
  if (plan_detail(plan, "release") && plan->ordering == ORDER_BY_QUEUE)
    plan_release(plan, kernel);
  launch_fetch(plan, judges_first ? first : second);
}

const Route route_set_again = {
    "set-again",
    PART_LAUNCH,
    {{"first", 1, 40},
     {"all", 1, 40},
     {"spoil", 1, 40},
     {"spoil-before", 1, 30},
     {"spoil-after", 1, 50},
     {"backwards", 1, 30},
     {"wait", 1, 25},
     {"release", 1, 30},
     {"gate", 1, 35}},
    .kin = &route_events,
    .plan = plan_set_again,
};
