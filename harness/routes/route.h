// A route is one way through the host API to the same launch, and changes nothing in the
// expectation. A launch has three parts, and its itinerary gives each a route with its details.
#pragma once

#include "oracles/support/base/random.h"
#include "oracles/support/model/expectation.h"
#include "oracles/support/model/profile.h"

typedef enum { PART_PROGRAM, PART_MEMORY, PART_LAUNCH, PART_COUNT } RoutePart;

// Each is `const Route route_NAME`, in a file of its own. Earlier ones are the simpler.
#define ROUTES(X)                                                                                  \
  X(binary)                                                                                        \
  X(link)                                                                                          \
  X(library)                                                                                       \
  X(rebuild)                                                                                       \
  X(spirv)                                                                                         \
  X(write_read)                                                                                    \
  X(sub_buffer)                                                                                    \
  X(map)                                                                                           \
  X(copy_host_ptr)                                                                                 \
  X(use_host_ptr)                                                                                  \
  X(fill)                                                                                          \
  X(copy)                                                                                          \
  X(rect)                                                                                          \
  X(image)                                                                                         \
  X(svm)                                                                                           \
  X(native)                                                                                        \
  X(events)                                                                                        \
  X(out_of_order)                                                                                  \
  X(two_queues)                                                                                    \
  X(set_again)                                                                                     \
  X(clone)                                                                                         \
  X(command_buffer)                                                                                \
  X(query)                                                                                         \
  X(release)                                                                                       \
  /* One line for each route. */

#define PLAIN_ROUTE "plain" // The name of taking none of them.

// What a device's runtime offers, beyond its profile.
typedef struct {
  unsigned version; // Of the API: the lesser of the platform's and the device's, as 120.
  size_t alignment; // Of a sub-buffer's origin, in bytes.
  bool has_linker, has_out_of_order, has_svm, has_fine_svm, has_native_kernels;
  // Of cl_khr_command_buffer, as CL_MAKE_VERSION; 0 unless it works on an ordinary queue.
  uint32_t command_buffer_version;
  bool records_printf;
} Runtime;

// A number that varies a route. 0 is its simplest value, and a smaller one is simpler.
typedef struct {
  const char *name;
  uint32_t most;
  unsigned percent; // How often it is not 0.
} Detail;

enum { MOST_DETAILS = 20 };

typedef struct Plan Plan;
typedef struct Transfer Transfer;

typedef struct Route {
  const char *name;
  RoutePart part;
  Detail details[MOST_DETAILS + 1]; // They end with a NULL name.
  // What the device lacks for it, such as "a linker"; or NULL. The function may be NULL too.
  const char *(*lacks)(const Profile *profile, const Runtime *runtime);
  // A simpler route whose calls it makes too, and which gets the blame if it fails as well.
  const struct Route *kin;

  // How it adds to a plan: see plan.h. A route of the program or of the launch has the first. One
  // of memory has the others, for buffers and, if it says so, for images.
  void (*plan)(Plan *plan);
  void (*load)(Plan *plan, Transfer *transfer), (*fetch)(Plan *plan, Transfer *transfer);
  bool takes_images;
  // The driver's compiler gets another input, so that its failures are told apart as those of the
  // plain route are.
  bool recompiles;
  bool spoils_context; // The driver must be started anew afterwards.
} Route;

#define X(name) extern const Route route_##name;
ROUTES(X)
#undef X

enum {
#define X(name) ROUTE_NUMBER_##name,
  ROUTES(X)
#undef X
      ROUTE_COUNT
};
extern const Route *const routes[ROUTE_COUNT];

// ROUTE_COUNT for one of failures.h.
size_t route_number(const Route *route);
const char *route_lacks(const Route *route, const Profile *profile, const Runtime *runtime);

typedef struct {
  const Route *route; // NULL for the plain way.
  uint32_t details[MOST_DETAILS];
} Leg;

// A zeroed Itinerary is the plain route.
typedef struct {
  Leg legs[PART_COUNT];
} Itinerary;

// True for NULL too.
static inline bool itinerary_is_plain(const Itinerary *itinerary) {
  return !itinerary ||
         (!itinerary->legs[0].route && !itinerary->legs[1].route && !itinerary->legs[2].route);
}

// Whether its failures are the runtime's, and so the same through any kernel. NULL will do.
static inline bool itinerary_tests_runtime(const Itinerary *itinerary) {
  const Route *program = itinerary ? itinerary->legs[PART_PROGRAM].route : NULL;
  return !itinerary_is_plain(itinerary) && !(program && program->recompiles);
}

Leg leg_draw(const Route *route, Random *random);
// With just the details that come at least half of the time, and all of those.
Leg leg_draw_full(const Route *route, Random *random);
// Most of the time, drops each detail that `failed` has, so that one bug does not hide the next.
void leg_avoid(Leg *leg, const Leg *failed, Random *random);
// The detail of that name, in whichever leg has it; or NULL.
uint32_t *itinerary_detail(Itinerary *itinerary, const char *name);

// Such as "map,in,cut=3+two-queues", where `in` is 1 and the details that are not named are 0.
const char *itinerary_text(const Itinerary *itinerary, Arena *arena);
// The same without the details: "map+two-queues".
const char *itinerary_names(const Itinerary *itinerary, Arena *arena);
bool itinerary_parse(const char *text, Itinerary *itinerary, Error *error);

// Makes the simpler itinerary that has this number, the boldest cuts first. It may be unchanged.
// False if `number` is past the last. Without `shrinks_values` a detail is only kept or dropped.
bool itinerary_simplify(Itinerary *itinerary, size_t number, bool shrinks_values);
// Each change that itinerary_simplify() makes lessens it.
uint64_t itinerary_weight(const Itinerary *itinerary);

// What one --route asks for: a route with any details, or else exactly this itinerary.
typedef struct {
  const char *text;
  const Route *route;
  Itinerary itinerary;
} RouteRequest;

typedef LIST(RouteRequest) RouteRequests;

bool route_request_add(RouteRequests *requests, const char *text, Arena *arena, Error *error);
// NULL if the device can take it. Otherwise a sentence on why not.
const char *route_request_obstacle(const RouteRequest *request, const Profile *profile,
                                   const Runtime *runtime, Arena *arena);
Itinerary route_request_draw(const RouteRequest *request, Random *random);
