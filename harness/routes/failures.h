// The routes that end in calls which must fail, and the kernel that they are made for.
#pragma once

#include "harness/routes/route.h"

// Their names begin so, and the list ends with a NULL name.
#define FAILURE_ROUTE_PREFIX "api-"
extern const Route failure_routes[];

// The launch of FAILURE_KERNEL that they are for.
const Case *failure_case(Arena *arena);

#define FAILURE_KERNEL                                                                             \
  "__kernel __attribute__((reqd_work_group_size(1, 1, 1)))\n"                                      \
  "void api(__global int *out) {\n  out[get_global_id(0)] = 1;\n}\n"
