// Each route has an allowance of time that grows with the campaign's, and is taken while it has
// some left. So a route that needs a build, or that crashes the driver, takes no time from the
// others. The allowances grow faster at first, so that a short run tries many details too.
#include "harness/campaign/detours.h"

#include "oracles/support/base/process.h"

#include <math.h>
#include <xxhash.h>

// Of the time, for each route of the program and for each of the others.
static const double PROGRAM_SHARE = 0.01, OTHER_SHARE = 0.003;
static const double EARLY_SECONDS = 15;  // They count twice.
static const double FIRST_BUILD = 2;     // The seconds that a program's first detour may cost.
static const double FAILURE_PART = 0.25; // Of the time that a failure takes, its route pays this.
enum { CASES_A_BUILD = 8, PROGRAM_VARIANTS = 3, SAMPLES = 4 };

struct Detours {
  const CampaignOptions *options;
  LIST(const RouteRequest *) requests; // Those that the target can take.
  const char *obstacle;
  bool are_required;

  Random random;
  double start, spent[ROUTE_COUNT];
  bool is_open[ROUTE_COUNT];
  Leg failed[ROUTE_COUNT]; // For a route that has failed, all the details that were needed.
  Itinerary latest;
  size_t payer; // The route whose turn that was.
  atomic_uint *verdicts_due;

  const PreparedTest *test;
  const Observation *seen;
  size_t taken;
  Leg built; // A route of the program, which serves for
  size_t built_for, more_cases;
};

Detours *detours_create(const CampaignOptions *options, const Target *target,
                        atomic_uint *verdicts_due, Arena *arena) {
  if (!target->runs_kernels || (!options->routes.count && (options->cases || options->work)))
    return NULL;
  Detours *detours = ARENA_NEW(arena, Detours);
  *detours = (Detours){options, .are_required = options->routes.count, .start = process_clock()};
  detours->verdicts_due = verdicts_due;
  // Under --time nothing is repeatable, and a campaign that resumes should try other details.
  detours->random.state = options->seed + (uint64_t)(detours->start * 1e6);
  for (size_t i = 0; i < ROUTE_COUNT; i++)
    detours->is_open[i] = !route_lacks(routes[i], &target->profile, &target->runtime);
  const char *obstacle = NULL;
  for (size_t i = 0; i < options->routes.count; i++) {
    const RouteRequest *request = &options->routes.items[i];
    const char *own = route_request_obstacle(request, &target->profile, &target->runtime, arena);
    detours->are_required &= !itinerary_is_plain(&request->itinerary);
    obstacle = own ? own : obstacle;
    if (!own)
      LIST_PUSH(arena, detours->requests, request);
  }
  detours->obstacle = detours->requests.count ? NULL : obstacle;
  return detours;
}

const char *detours_obstacle(const Detours *detours) {
  return detours ? detours->obstacle : NULL;
}

bool detours_are_required(const Detours *detours) {
  return detours->are_required;
}

bool detours_begin(Detours *detours, const PreparedTest *test, const Observation *seen) {
  if (*detours->verdicts_due && !detours->options->routes.count)
    return false;
  detours->test = test;
  detours->seen = seen;
  detours->taken = detours->more_cases = 0;
  return true;
}

static const RouteRequest *draw_request(const Detours *detours, Random *random) {
  return detours->requests.items[random_below(random, detours->requests.count)];
}

// It depends only on the case and the seed. A program is built in only a few ways.
static Itinerary draw_requested(const Detours *detours, const Case *input) {
  Random random = {case_hash(input) + detours->options->seed};
  const Source *source = detours->test->compilation.source;
  const RouteRequest *request = draw_request(detours, &random);
  Itinerary itinerary = route_request_draw(request, &random);
  const Route *other = request->route ? draw_request(detours, &random)->route : NULL;
  if (other && !itinerary.legs[other->part].route)
    itinerary.legs[other->part] = leg_draw(other, &random);
  Leg *program = &itinerary.legs[PART_PROGRAM];
  if (request->route && program->route)
    *program = leg_draw(program->route, &(Random){XXH3_64bits_withSeed(source->text, source->size,
                                                                       detours->options->seed) +
                                                  random_below(&random, PROGRAM_VARIANTS)});
  return itinerary;
}

static bool next_requested(Detours *detours, size_t *index, Itinerary *itinerary) {
  while (detours->taken < detours->test->launch_count) {
    *index = detours->taken++;
    if (detours->seen[*index].result != OBSERVED_PASS)
      continue;
    *itinerary = draw_requested(detours, detours->test->launches[*index].input);
    if (!itinerary_is_plain(itinerary))
      return true;
  }
  return false;
}

// A rough guess, so that a file of many kernels waits until its builds can be afforded.
static double build_seconds(const Compilation *compilation) {
  return 0.1 * (double)compilation->program->kernel_count +
         2e-5 * (double)compilation->source->size;
}

// The route that has used the least of its allowance; ROUTE_COUNT if all have used theirs up.
static size_t route_due(const Detours *detours) {
  double seconds = process_clock() - detours->start, least = 1;
  seconds += fmin(seconds, EARLY_SECONDS);
  size_t due = ROUTE_COUNT;
  for (size_t i = 0; i < ROUTE_COUNT; i++) {
    bool builds = routes[i]->part == PART_PROGRAM;
    double allowance = seconds * (builds ? PROGRAM_SHARE : OTHER_SHARE);
    double used = (detours->spent[i] + (builds ? 1e-6 : 0)) / allowance;
    if (builds &&
        detours->spent[i] + build_seconds(&detours->test->compilation) > allowance + FIRST_BUILD)
      continue;
    if (detours->is_open[i] && used < least) {
      least = used;
      due = i;
    }
  }
  return due;
}

// A quick case whose outputs differ from its inputs, so that a lost launch shows. A build for a
// route is kept to one local size, as a driver may compile for each.
static bool choose_case(Detours *detours, const NDRange *like, size_t *index) {
  const PreparedTest *test = detours->test;
  size_t first = random_below(&detours->random, test->launch_count);
  uint64_t least = UINT64_MAX;
  for (size_t turn = 0, samples = 0; turn < test->launch_count && samples < SAMPLES; turn++) {
    size_t i = (first + turn) % test->launch_count;
    const Expectation *expectation = test->launches[i].expectation;
    const NDRange *range = &test->launches[i].input->range;
    if (detours->seen[i].result != OBSERVED_PASS ||
        (like && memcmp(like->local, range->local, sizeof range->local)))
      continue;
    // The order of magnitude, so that large cases come too.
    uint64_t cost = (uint64_t)(64 - __builtin_clzll(expectation->steps / 65536 + 1)) +
                    (expectation->changed ? 0 : 64);
    samples += expectation->changed > 0;
    *index = cost < least ? i : *index;
    least = cost < least ? cost : least;
  }
  return least < UINT64_MAX;
}

// A route that has failed would only bring the others into its failures.
static void add_companion(Detours *detours, RoutePart part, unsigned percent,
                          Itinerary *itinerary) {
  const Route *route = NULL;
  for (size_t i = 0, count = 0; i < ROUTE_COUNT; i++)
    if (routes[i]->part == part && detours->is_open[i] && !detours->failed[i].route &&
        !random_below(&detours->random, ++count))
      route = routes[i];
  if (route && !itinerary->legs[part].route && random_chance(&detours->random, percent))
    itinerary->legs[part] = leg_draw(route, &detours->random);
}

bool detours_next(Detours *detours, size_t *index, Itinerary *itinerary) {
  if (detours->options->routes.count)
    return next_requested(detours, index, itinerary);
  if (*detours->verdicts_due)
    return false;
  *itinerary = (Itinerary){0};
  if (detours->more_cases) {
    detours->more_cases--;
    itinerary->legs[PART_PROGRAM] = detours->built;
    choose_case(detours, &detours->test->launches[detours->built_for].input->range, index);
  } else {
    size_t due = route_due(detours);
    if (due == ROUTE_COUNT || detours->taken++ >= detours->test->launch_count + ROUTE_COUNT ||
        !choose_case(detours, NULL, index))
      return false;
    const Route *route = routes[detours->payer = due];
    // A short run affords only one build for each route, so that one must try the most.
    bool is_first_build = route->part == PART_PROGRAM && detours->spent[due] == 0;
    itinerary->legs[route->part] =
        (is_first_build ? leg_draw_full : leg_draw)(route, &detours->random);
    leg_avoid(&itinerary->legs[route->part], &detours->failed[due], &detours->random);
    if (route->part == PART_PROGRAM) {
      detours->built = itinerary->legs[PART_PROGRAM];
      detours->built_for = *index;
      detours->more_cases = (size_t)fmin(CASES_A_BUILD, (double)detours->test->launch_count) - 1;
      detours->latest = *itinerary;
      return true;
    }
  }
  add_companion(detours, PART_MEMORY, 60, itinerary);
  add_companion(detours, PART_LAUNCH, 20, itinerary);
  detours->latest = *itinerary;
  return true;
}

void detours_charge(Detours *detours, double seconds) {
  detours->spent[detours->payer] += seconds;
}

void detours_await_verdict(Detours *detours) {
  ++*detours->verdicts_due;
}

// The route that was taken pays, though its kin may have got the blame: it would fail again.
void detours_charge_failure(Detours *detours, const Itinerary *guilty, double seconds) {
  Itinerary needed = *guilty;
  size_t payer = detours->payer;
  for (RoutePart part = 0; part < PART_COUNT; part++) {
    const Route *route = detours->latest.legs[part].route;
    if (!route || !needed.legs[part].route)
      continue;
    Leg *failed = &detours->failed[payer = route_number(route)];
    failed->route = route;
    for (size_t i = 0; route->details[i].name; i++) {
      const uint32_t *detail = itinerary_detail(&needed, route->details[i].name);
      failed->details[i] |= detail ? *detail : 0;
    }
  }
  detours->spent[payer] += FAILURE_PART * seconds;
  detours->more_cases = 0;
  --*detours->verdicts_due;
}
