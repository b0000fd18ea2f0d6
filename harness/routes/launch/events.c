// The routes that order commands by events: in one in-order queue, in an out-of-order queue, and
// across two queues. schedule.c does their work.
#include "harness/routes/launch/launch.h"

static void plan_events(Plan *plan) {
  plan->ordering = ORDER_BY_EVENTS;
  launch_once(plan);
}

static void plan_out_of_order(Plan *plan) {
  plan->ordering = ORDER_OUT_OF_ORDER;
  launch_once(plan);
}

static void plan_two_queues(Plan *plan) {
  plan->ordering = ORDER_TWO_QUEUES;
  launch_once(plan);
}

static const char *lacks_out_of_order(const Profile *profile, const Runtime *runtime) {
  (void)profile;
  return runtime->has_out_of_order ? NULL : "out-of-order queues";
}

#define DETAILS {EVENT_DETAILS, {"profiling", 1, 20}, {"ask", 1, 25}}

const Route route_events = {"events", PART_LAUNCH, DETAILS, .plan = plan_events};
const Route route_out_of_order = {"out-of-order",     PART_LAUNCH,   DETAILS,
                                  lacks_out_of_order, &route_events, .plan = plan_out_of_order};
const Route route_two_queues = {"two-queues", PART_LAUNCH, DETAILS, .kin = &route_events,
                                .plan = plan_two_queues};
