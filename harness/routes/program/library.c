// The route `library`: compiles the source, makes a library of it, and links that.
#include "harness/routes/program/program.h"

static void plan_library(Plan *plan) {
  Term objects[2];
  size_t count = program_objects(plan, objects);
  // With "apart", the library has only the first object.
  size_t outside = count == 2 && plan_detail(plan, "apart");
  objects[0] = program_link(plan, objects, count - outside,
                            term_text(plan_detail(plan, "link-options")
                                          ? "-create-library -enable-link-options"
                                          : "-create-library"));
  if (plan_detail(plan, "reload-library"))
    objects[0] = program_reload(plan, objects[0]);
  program_link_all(plan, objects, 1 + outside);
}

const Route route_library = {
    "library",
    PART_PROGRAM,
    {LINK_DETAILS, {"apart", 1, 40}, {"link-options", 1, 40}, {"reload-library", 1, 50}},
    program_lacks_linker,
    &route_link,
    .plan = plan_library,
};
