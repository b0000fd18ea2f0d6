// OpenCL lets a driver print to any stream. So a text is wrong only on a driver that is seen to put
// a kernel's text, and nothing else, on standard output.
#include "harness/judge/printed.h"

#include "harness/judge/features.h"

bool printed_is_checked(const Expectation *expectation, const Itinerary *itinerary) {
  return expectation && expectation->printout.is_known &&
         (!itinerary ||
          (!itinerary->legs[PART_MEMORY].route && !itinerary->legs[PART_LAUNCH].route));
}

static bool prints_to_standard_output(Runner *runner, Arena *arena) {
  Observation seen = features_run_probe(runner, "printf(\"probe\\n\");", arena);
  return seen.printed && !strcmp(seen.printed, "probe\n");
}

void printed_judge(Runner *runner, const Launch *launch, Observation *seen, Arena *arena) {
  if (seen->result != OBSERVED_PASS || !seen->printed ||
      !printed_is_checked(launch->expectation, launch->itinerary) ||
      printout_allows(&launch->expectation->printout, seen->printed) ||
      !prints_to_standard_output(runner, arena))
    return;
  seen->result = OBSERVED_FAILURE;
  seen->kind = FAILURE_WRONG_RESULT;
  seen->summary = printout_describe(&launch->expectation->printout, seen->printed, arena);
}

bool printed_is_blamed(const Observation *failure) {
  return failure->kind == FAILURE_WRONG_RESULT && failure->printed &&
         !strncmp(failure->summary, "printf ", strlen("printf "));
}
