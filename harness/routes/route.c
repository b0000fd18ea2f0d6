// The table of routes; and drawing, spelling and simplifying itineraries.
#include "harness/routes/route.h"

#include "harness/routes/failures.h"
#include "oracles/support/base/text.h"

#include <ctype.h>
#include <stdlib.h>

enum { LEAST_VERSION = 120 };

const Route *const routes[ROUTE_COUNT] = {
#define X(name) &route_##name,
    ROUTES(X)
#undef X
};

size_t route_number(const Route *route) {
  size_t number = 0;
  while (number < ROUTE_COUNT && routes[number] != route)
    number++;
  return number;
}

const char *route_lacks(const Route *route, const Profile *profile, const Runtime *runtime) {
  return runtime->version < LEAST_VERSION ? "OpenCL 1.2"
         : route->lacks                   ? route->lacks(profile, runtime)
                                          : NULL;
}

static uint32_t *find_detail(Leg *leg, const char *name) {
  for (size_t i = 0; leg->route && leg->route->details[i].name; i++)
    if (!strcmp(leg->route->details[i].name, name))
      return &leg->details[i];
  return NULL;
}

uint32_t *itinerary_detail(Itinerary *itinerary, const char *name) {
  uint32_t *detail = NULL;
  for (RoutePart part = 0; part < PART_COUNT && !detail; part++)
    detail = find_detail(&itinerary->legs[part], name);
  return detail;
}

// Every magnitude is as likely as any other, and powers of two and their neighbours are common.
static uint32_t draw_value(uint32_t most, Random *random) {
  if (most <= 8)
    return 1 + (uint32_t)random_below(random, most);
  uint32_t power = 1U << random_below(random, (uint64_t)(32 - __builtin_clz(most)));
  uint64_t way = random_below(random, 8);
  uint32_t value = way < 2    ? power
                   : way == 2 ? power + 1
                              : power + (uint32_t)random_below(random, power);
  return value < most ? value : most;
}

// A route of memory is taken on the way in, on the way out, or both.
static bool is_direction(const char *name) {
  return !strcmp(name, "in") || !strcmp(name, "out");
}

Leg leg_draw(const Route *route, Random *random) {
  Leg leg = {.route = route};
  for (size_t i = 0; route->details[i].name; i++)
    if (random_chance(random, route->details[i].percent))
      leg.details[i] = draw_value(route->details[i].most, random);
  uint32_t *in = find_detail(&leg, "in"), *out = find_detail(&leg, "out");
  if (in && out && !*out)
    *in = 1;
  return leg;
}

Leg leg_draw_full(const Route *route, Random *random) {
  Leg leg = {.route = route};
  for (size_t i = 0; route->details[i].name; i++)
    if (route->details[i].percent >= 50)
      leg.details[i] = draw_value(route->details[i].most, random);
  return leg;
}

void leg_avoid(Leg *leg, const Leg *failed, Random *random) {
  for (size_t i = 0; leg->route->details[i].name; i++)
    if (failed->details[i] && !is_direction(leg->route->details[i].name) &&
        random_chance(random, 75))
      leg->details[i] = 0;
}

static const char *spell(const Itinerary *itinerary, bool with_details, Arena *arena) {
  if (itinerary_is_plain(itinerary))
    return PLAIN_ROUTE;
  Text text;
  FILE *out = text_begin(&text);
  for (const Leg *leg = itinerary->legs; leg < itinerary->legs + PART_COUNT; leg++) {
    if (leg->route)
      fprintf(out, "%s%s", ftell(out) ? "+" : "", leg->route->name);
    for (size_t i = 0; with_details && leg->route && leg->route->details[i].name; i++)
      if (leg->details[i])
        fprintf(out, leg->route->details[i].most > 1 ? ",%s=%u" : ",%s",
                leg->route->details[i].name, leg->details[i]);
  }
  return text_end(&text, arena);
}

const char *itinerary_text(const Itinerary *itinerary, Arena *arena) {
  return spell(itinerary, true, arena);
}

const char *itinerary_names(const Itinerary *itinerary, Arena *arena) {
  return spell(itinerary, false, arena);
}

static const Route *find_route(const char *name, Arena *arena, Error *error) {
  Strings names = {0};
  for (size_t i = 0; i < ROUTE_COUNT; i++) {
    if (!strcmp(routes[i]->name, name))
      return routes[i];
    LIST_PUSH(arena, names, routes[i]->name);
  }
  for (const Route *route = failure_routes; route->name; route++)
    if (!strcmp(route->name, name))
      return route;
  error_set(error, "no route is called '%s'; there are %s, %s", name, PLAIN_ROUTE,
            text_join(names, ", ", arena));
  return NULL;
}

static bool parse_detail(const char *text, Leg *leg, Arena *arena, Error *error) {
  const char *name = arena_string(arena, text, strcspn(text, "=")), *digits = strchr(text, '=');
  uint32_t *detail = find_detail(leg, name);
  if (!detail) {
    Strings names = {0};
    for (const Detail *one = leg->route->details; one->name; one++)
      LIST_PUSH(arena, names, one->name);
    return error_set(error, "the route %s has no detail '%s'; it has %s", leg->route->name, name,
                     names.count ? text_join(names, ", ", arena) : "none");
  }
  uint32_t most = leg->route->details[detail - leg->details].most;
  char *end = "";
  unsigned long value = digits ? strtoul(digits + 1, &end, 10) : 1;
  if (*end || value > most || (digits && !isdigit((unsigned char)digits[1])))
    return error_set(error, "%s of the route %s is a number from 0 to %u, not '%s'", name,
                     leg->route->name, most, digits ? digits + 1 : "");
  *detail = (uint32_t)value;
  return true;
}

static bool parse_leg(const char *text, Itinerary *itinerary, Arena *arena, Error *error) {
  Strings words = text_split(text, ",", arena);
  const Route *route = find_route(words.count ? words.items[0] : "", arena, error);
  if (!route)
    return false;
  Leg *leg = &itinerary->legs[route->part];
  if (leg->route)
    return error_set(error, "one launch cannot take both %s and %s", leg->route->name, route->name);
  leg->route = route;
  for (size_t i = 1; i < words.count; i++)
    if (!parse_detail(words.items[i], leg, arena, error))
      return false;
  return true;
}

bool itinerary_parse(const char *text, Itinerary *itinerary, Error *error) {
  *itinerary = (Itinerary){0};
  if (!strcmp(text, PLAIN_ROUTE))
    return true;
  Arena arena = {0};
  Strings legs = text_split(text, "+", &arena);
  bool ok = legs.count || parse_leg("", itinerary, &arena, error);
  for (size_t i = 0; ok && i < legs.count; i++)
    ok = parse_leg(legs.items[i], itinerary, &arena, error);
  arena_free(&arena);
  return ok;
}

static void drop_details(Leg *leg) {
  for (size_t i = 0; leg->route && leg->route->details[i].name; i++)
    leg->details[i] = is_direction(leg->route->details[i].name) ? leg->details[i] : 0;
}

static void turn_to_kin(Leg *leg) {
  Leg kin = {.route = leg->route->kin};
  for (size_t i = 0; kin.route->details[i].name; i++) {
    const uint32_t *own = find_detail(leg, kin.route->details[i].name);
    kin.details[i] = own && *own <= kin.route->details[i].most ? *own : 0;
  }
  *leg = kin;
}

enum { ALONE_AND_BARE, ALONE, DROPPED, AS_KIN, BARE, LEG_CUTS };

static void cut_leg(Itinerary *itinerary, RoutePart part, size_t cut) {
  Leg *leg = &itinerary->legs[part], kept = *leg;
  if (!leg->route)
    return;
  if (cut == ALONE_AND_BARE || cut == ALONE) {
    *itinerary = (Itinerary){0};
    *leg = kept;
  }
  if (cut == ALONE_AND_BARE || cut == BARE)
    drop_details(leg);
  if (cut == AS_KIN && leg->route->kin)
    turn_to_kin(leg);
  if (cut == DROPPED)
    *leg = (Leg){0};
  if (itinerary_is_plain(itinerary))
    *leg = kept;
}

// Every script creates, writes and reads buffers, so first that alone is tried.
bool itinerary_simplify(Itinerary *itinerary, size_t number, bool shrinks_values) {
  enum { VALUE_CUTS = 5 };
  for (RoutePart part = 0; part < PART_COUNT; part++)
    if (itinerary->legs[part].route && route_number(itinerary->legs[part].route) == ROUTE_COUNT)
      return false;
  if (itinerary_is_plain(itinerary))
    return false;
  if (!number--) {
    *itinerary = (Itinerary){.legs[PART_MEMORY].route = &route_write_read};
    return true;
  }
  if (number < LEG_CUTS * PART_COUNT) {
    cut_leg(itinerary, (RoutePart)(number % PART_COUNT), number / PART_COUNT);
    return true;
  }
  number -= LEG_CUTS * PART_COUNT;
  size_t way = number / (PART_COUNT * MOST_DETAILS);
  if (way >= (shrinks_values ? VALUE_CUTS : 1))
    return false;
  // From the last detail to the first, so that the directions go last.
  uint32_t *value = &itinerary->legs[number / MOST_DETAILS % PART_COUNT]
                         .details[MOST_DETAILS - 1 - number % MOST_DETAILS];
  const uint32_t values[VALUE_CUTS] = {0, 1, *value / 2, *value - *value / 8, *value - 1};
  *value = values[way] < *value && (way < VALUE_CUTS - 1 || *value <= 16) ? values[way] : *value;
  return true;
}

uint64_t itinerary_weight(const Itinerary *itinerary) {
  uint64_t weight = 0;
  for (const Leg *leg = itinerary->legs; leg < itinerary->legs + PART_COUNT; leg++) {
    if (leg->route)
      weight += (uint64_t)(leg->route == &route_write_read ? 1 : 2 + route_number(leg->route))
                << 26;
    for (size_t i = 0; i < MOST_DETAILS; i++)
      weight += leg->details[i];
  }
  return weight;
}

bool route_request_add(RouteRequests *requests, const char *text, Arena *arena, Error *error) {
  RouteRequest request = {.text = text};
  if (!itinerary_parse(text, &request.itinerary, error))
    return false;
  for (RoutePart part = 0; part < PART_COUNT && !strpbrk(text, ",+"); part++)
    if (request.itinerary.legs[part].route)
      request.route = request.itinerary.legs[part].route;
  LIST_PUSH(arena, *requests, request);
  return true;
}

const char *route_request_obstacle(const RouteRequest *request, const Profile *profile,
                                   const Runtime *runtime, Arena *arena) {
  for (RoutePart part = 0; part < PART_COUNT; part++) {
    const Route *route = request->itinerary.legs[part].route;
    const char *lack = route ? route_lacks(route, profile, runtime) : NULL;
    if (lack)
      return arena_printf(arena, "the route %s needs %s", route->name, lack);
  }
  return NULL;
}

Itinerary route_request_draw(const RouteRequest *request, Random *random) {
  Itinerary itinerary = request->itinerary;
  if (request->route)
    itinerary.legs[request->route->part] = leg_draw(request->route, random);
  return itinerary;
}
