// Drops routes and details for as long as the failure stays. That makes one bug look the same
// through every kernel. Shrinking the details that are left is for `reduce`.
#include "harness/triage/isolate.h"

#include "harness/triage/confirm.h"
#include "harness/worker/script.h"

enum {
  FLAKY_RUNS = 8,
  PLAIN_RUNS = 16, // A compiler's bug that shows only now and then must not pass for a route's.
  MOST_LOSS = 8,   // As observation_loss(): each crash costs a new worker.
  HELD_TRIES = 24,
};

typedef struct {
  Runner *runner;
  Suspect *suspect;
  Itinerary best;
  bool is_flaky;
  uint64_t searched_weight; // Of the latest itinerary in which a missing wait was looked for.
  unsigned loss;
  Arena *arena;
} Isolation;

static bool did_not_wait(const Observation *failure) {
  return strstr(failure->summary, SCRIPT_EARLY_WORDS) ||
         strstr(failure->summary, SCRIPT_UNFINISHED_WORDS);
}

// Wrong bytes can make a kernel do anything, so only an error code or a missing wait must stay. But
// behind events, a later call may report a command's error.
static bool is_same_trouble(const Observation *before, const Observation *now, bool drops_launch) {
  if (now->result != OBSERVED_FAILURE)
    return false;
  if (before->kind == FAILURE_API_ERROR || now->kind == FAILURE_API_ERROR)
    return drops_launch ? before->kind == now->kind : !strcmp(before->summary, now->summary);
  return did_not_wait(now) || !did_not_wait(before);
}

static PreparedTest test_on(const Isolation *isolation, const Itinerary *itinerary) {
  return prepared_with_itinerary(&isolation->suspect->test, itinerary, isolation->arena);
}

static Observation run(Isolation *isolation, const PreparedTest *test, Reruns reruns) {
  Observation seen;
  judge_recurrence(isolation->runner, test, (Symptom){FAILURE_WRONG_RESULT, NULL}, reruns,
                   isolation->arena, &seen);
  isolation->loss += observation_loss(&seen);
  return seen;
}

static void adopt(Isolation *isolation, PreparedTest test, const Observation *seen) {
  const Itinerary *itinerary = prepared_itinerary(&test);
  isolation->best = itinerary ? *itinerary : (Itinerary){0};
  isolation->suspect->test = test;
  isolation->suspect->observation = arena_copy(isolation->arena, seen, sizeof *seen);
}

// A steady failure must not become one that needs luck. A missing wait never needs any.
static void try_itinerary(Isolation *isolation, const Itinerary *itinerary, bool must_not_wait) {
  PreparedTest test = test_on(isolation, itinerary);
  Reruns reruns = {.runs = isolation->is_flaky && !must_not_wait ? FLAKY_RUNS : 1};
  Observation seen = run(isolation, &test, reruns);
  bool drops_launch =
      isolation->best.legs[PART_LAUNCH].route && !itinerary->legs[PART_LAUNCH].route;
  if (!is_same_trouble(isolation->suspect->observation, &seen, drops_launch) ||
      (must_not_wait && !did_not_wait(&seen)))
    return;
  if (isolation->is_flaky || observation_loss(&seen) ||
      run(isolation, &test, reruns).result == OBSERVED_FAILURE)
    adopt(isolation, test, &seen);
}

static bool fails_plainly(Isolation *isolation, Reruns reruns) {
  PreparedTest test = test_on(isolation, NULL);
  Observation seen = run(isolation, &test, reruns);
  if (seen.result == OBSERVED_FAILURE)
    adopt(isolation, test, &seen);
  return seen.result == OBSERVED_FAILURE;
}

// Until one shows a missing wait.
static void hold_each_command(Isolation *isolation, Itinerary changed) {
  const Observation *before = isolation->suspect->observation;
  uint32_t *held = itinerary_detail(&changed, "held"),
           *blocking = itinerary_detail(&changed, "blocking");
  if (!held || !blocking)
    return;
  *blocking &= did_not_wait(before);
  for (*held = 0;
       *held < HELD_TRIES && !isolation->loss && isolation->suspect->observation == before; ++*held)
    try_itinerary(isolation, &changed, true);
}

// Wrong bytes may come from a missing wait that lost a race. Holding the right command shows it.
static void look_for_missing_wait(Isolation *isolation) {
  const Observation *failure = isolation->suspect->observation;
  if (did_not_wait(failure) || strstr(failure->summary, SCRIPT_UNCALLED_WORDS) ||
      isolation->searched_weight == itinerary_weight(&isolation->best))
    return;
  isolation->searched_weight = itinerary_weight(&isolation->best);
  hold_each_command(isolation, isolation->best);
}

// The other routes may serve only to make `held` pick the right command.
static void look_for_wait_alone(Isolation *isolation) {
  Itinerary alone = {.legs[PART_LAUNCH] = isolation->best.legs[PART_LAUNCH]};
  if (did_not_wait(isolation->suspect->observation) &&
      itinerary_weight(&alone) < itinerary_weight(&isolation->best))
    hold_each_command(isolation, alone);
}

// False if it does not fail again.
static bool learn_steadiness(Isolation *isolation) {
  const Suspect *suspect = isolation->suspect;
  if (observation_loss(suspect->observation))
    return true;
  unsigned failures = 0, runs = 0;
  while (runs < FLAKY_RUNS && failures < 2) {
    failures += run(isolation, &suspect->test, (Reruns){.runs = 1}).result == OBSERVED_FAILURE;
    runs++;
  }
  isolation->is_flaky = failures < runs;
  return failures;
}

static void simplify(Isolation *isolation) {
  Itinerary simpler = isolation->best;
  for (size_t number = 0;
       isolation->loss < MOST_LOSS && itinerary_simplify(&simpler, number, false);
       number++, simpler = isolation->best)
    if (itinerary_weight(&simpler) < itinerary_weight(&isolation->best))
      try_itinerary(isolation, &simpler, false);
}

bool isolate_route(Runner *runner, Suspect *suspect, Arena *arena) {
  Isolation isolation = {runner, suspect, *prepared_itinerary(&suspect->test), .arena = arena};
  if (fails_plainly(&isolation, (Reruns){2, .guards = GUARDS_ALWAYS}))
    return true;
  if (!learn_steadiness(&isolation))
    return false;
  if (suspect->observation->kind == FAILURE_WRONG_RESULT && isolation.is_flaky) {
    look_for_missing_wait(&isolation);
    isolation.is_flaky = !did_not_wait(suspect->observation);
  }
  for (uint64_t before = 0; before != itinerary_weight(&isolation.best);) {
    before = itinerary_weight(&isolation.best);
    simplify(&isolation);
    if (suspect->observation->kind == FAILURE_WRONG_RESULT)
      look_for_missing_wait(&isolation);
    look_for_wait_alone(&isolation);
  }
  // With no details, `write-read` differs from the plain route only in having no guard zones.
  Itinerary bare = {.legs[PART_MEMORY].route = &route_write_read};
  if (itinerary_weight(&isolation.best) == itinerary_weight(&bare))
    fails_plainly(&isolation, (Reruns){PLAIN_RUNS, .guards = GUARDS_EVERY_OTHER_RUN});
  else if (isolation.is_flaky)
    fails_plainly(&isolation, (Reruns){PLAIN_RUNS, .guards = GUARDS_ALWAYS});
  return true;
}

// Only the results count, since a miscompiled kernel may write outside its buffers here too.
bool isolate_sub_buffers(Runner *runner, Suspect *suspect, Arena *arena) {
  static const uint32_t origins[] = {1, 2, 67, 1021};
  const PreparedTest *test = &suspect->test;
  if (!test->kernel || suspect->is_proven ||
      delivery_needs_script(prepared_itinerary(test), prepared_input(test)))
    return false;
  Suspect routed = *suspect;
  routed.test = confirm_with_history(test, 0);
  Isolation isolation = {runner, &routed, .arena = arena};
  Itinerary itinerary = {.legs[PART_MEMORY].route = &route_sub_buffer};
  *itinerary_detail(&itinerary, "unguarded") = 1;
  *itinerary_detail(&itinerary, "margin") = 4096;
  for (size_t i = 0; i < COUNT_OF(origins); i++) {
    *itinerary_detail(&itinerary, "origin") = origins[i];
    PreparedTest tried = test_on(&isolation, &itinerary);
    Observation seen = run(&isolation, &tried, (Reruns){.runs = 1});
    if (seen.result != OBSERVED_FAILURE)
      continue;
    if (fails_plainly(&isolation, (Reruns){PLAIN_RUNS, .guards = GUARDS_NEVER}))
      return false;
    adopt(&isolation, tried, &seen);
    if (!learn_steadiness(&isolation) || isolation.is_flaky)
      return false;
    simplify(&isolation);
    if (isolation.best.legs[PART_MEMORY].route != &route_sub_buffer)
      return false;
    *suspect = routed;
    return true;
  }
  return false;
}
