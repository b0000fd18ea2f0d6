// Gives each test its verdict. A driver sees a test only if the device suits it, its source is
// valid, and its case is defined.
#include "harness/commands/run/verdict.h"

#include "harness/commands/check/launch.h"
#include "harness/commands/keep.h"
#include "harness/judge/describe.h"
#include "oracles/support/base/process.h"
#include "oracles/support/base/text.h"
#include "oracles/support/formats/advice.h"
#include "oracles/support/formats/number.h"

// One file on one target, and the test of it that is in hand.
typedef struct {
  const RunOptions *options;
  const Given *given;
  const Target *target; // NULL without a runner.
  Attempt attempt;
  TestCase *test_case;
  const GivenTest *test;
  Case input;
  RouteRequests routes; // Its own and those of the command line.
  Arena scratch;        // For the test.
  Arena *arena;         // For the verdicts.
} FileRun;

const char *result_name(Result result) {
  return (const char *const[]){
      "pass", "fail", "skip", "undefined", "undecided", "unsupported"}[result];
}

static const char *keep(FileRun *run, const char *text) {
  return arena_printf(run->arena, "%s", text ? text : "");
}

static Verdict verdict_of(FileRun *run, Result result, const char *reason) {
  Verdict verdict = {.result = result, .reason = keep(run, reason)};
  verdict.detail = verdict.dump = verdict.failure = verdict.finding = verdict.object = "";
  return verdict;
}

static Verdict bad_input(FileRun *run, const char *reason) {
  Verdict verdict = verdict_of(run, RESULT_SKIP, reason);
  verdict.is_bad_input = true;
  return verdict;
}

static void add_reason(FileRun *run, Verdict *verdict, const char *more) {
  verdict->reason = arena_printf(run->arena, "%s%s%s", verdict->reason,
                                 *verdict->reason && *more ? "; " : "", more);
}

static void note_failure(FileRun *run, const Observation *failure, Verdict *verdict) {
  verdict->failure = failure_kind_name(failure->kind);
  add_reason(run, verdict, describe_observation(&run->attempt.test, failure, run->arena));
  const PreparedTest *test = &run->attempt.test;
  bool is_judged = run->attempt.expecting == EXPECTED_DEFINED;
  verdict->ground = is_judged ? gravity_ground(test, failure) : GROUND_REQUIRED;
  const char *deviation = is_judged ? gravity_describe(gravity_deviation(test, failure),
                                                       failure->mismatch_count, run->arena)
                                    : "";
  verdict->detail = arena_printf(run->arena, "%s%s\n%s\n%s\n%s", verdict->detail, deviation,
                                 gravity_doubt(verdict->ground), failure->log, failure->frames);
}

static void keep_finding(FileRun *run, const PreparedTest *test, const Observation *failure,
                         Verdict *verdict) {
  const Intake *intake = run->options->intake;
  const char *id = NULL;
  Error error;
  if (intake && !keep_failure(intake, run->given->path, (Suspect){*test, .observation = failure},
                              run->arena, &id, &error)) {
    add_reason(run, verdict, error.message);
    verdict->is_bad_input = true;
  }
  if (id)
    verdict->finding = finding_folder(store_folder(intake->store), id, run->arena);
}

// Whether the driver's compiler agrees with the oracle's.
static Verdict judge_program(FileRun *run) {
  if (!run->target)
    return verdict_of(run, RESULT_PASS, "");
  Observation built = judge_run(run->options->runner, &run->attempt.test, (RunMode){0}, run->arena);
  run->attempt.observation = built;
  if (built.is_host_trouble || built.is_transient)
    return bad_input(run, built.summary);
  if (built.result != OBSERVED_FAILURE)
    return built.result == OBSERVED_PASS ? verdict_of(run, RESULT_PASS, "")
                                         : verdict_of(run, RESULT_SKIP, built.summary);
  Verdict verdict = verdict_of(run, RESULT_FAIL, "");
  note_failure(run, &built, &verdict);
  keep_finding(run, &run->attempt.test, &built, &verdict);
  return verdict;
}

static Verdict judge_fault(FileRun *run) {
  static const Result results[] = {[OUTCOME_UNDEFINED] = RESULT_UNDEFINED,
                                   [OUTCOME_UNDECIDED] = RESULT_UNDECIDED,
                                   [OUTCOME_UNSUPPORTED] = RESULT_UNSUPPORTED};
  const Fault *fault = &prepared_expectation(&run->attempt.test)->fault;
  char *shown = source_show(&run->given->source, fault->position, fault->message, run->arena);
  char *first_line = strsep(&shown, "\n");
  Verdict verdict =
      verdict_of(run, results[prepared_expectation(&run->attempt.test)->outcome], first_line);
  verdict.detail = shown;
  verdict.fault = *fault;
  verdict.fault.message = keep(run, fault->message);
  verdict.fault.position.file = keep(run, fault->position.file);
  if (fault->argument >= 0)
    verdict.object =
        keep(run, prepared_signature(&run->attempt.test)->parameters[fault->argument].name);
  return verdict;
}

// Whether the specification allows what the test expects.
static Verdict judge_expected(FileRun *run) {
  const GivenTest *test = run->test;
  Arena *arena = &run->scratch;
  size_t unknowns = 0;
  for (size_t i = 0; i < test->expected_count; i++) {
    const Expected *expected = &test->expected[i];
    Output output =
        expected_output(expected, &run->input, prepared_expectation(&run->attempt.test));
    Mismatch first;
    size_t count = expected_conflicts(expected, &output, &first);
    unknowns += expected_unknowns(expected, &output);
    if (count && test->expects_mismatch)
      return verdict_of(run, RESULT_PASS, "the values differ, as the test says they will");
    if (!count)
      continue;
    return verdict_of(
        run, RESULT_FAIL,
        arena_printf(arena, "the test is wrong: it expects %s in %s, where OpenCL gives %s%s",
                     number_decimal(first.scalar, first.actual, arena),
                     describe_element(prepared_signature(&run->attempt.test), &run->input,
                                      expected->argument, &first, arena),
                     number_describe(first.scalar, first.expected, arena),
                     count > 1 ? arena_printf(arena, ", and %zu more differ", count - 1) : ""));
  }
  if (test->expects_mismatch && test->expected_count && !unknowns)
    return verdict_of(run, RESULT_FAIL,
                      "the test is wrong: the values that it rules out are allowed");
  return verdict_of(run, RESULT_PASS,
                    unknowns ? arena_printf(arena, "the oracle leaves %zu expected value%s open",
                                            unknowns, unknowns > 1 ? "s" : "")
                             : "");
}

// The driver gave what the oracle allows, which may be more than the test does.
static void compare_with_test(FileRun *run, const Actual *actuals, Verdict *verdict) {
  const GivenTest *test = run->test;
  for (size_t i = 0; i < test->expected_count && !test->expects_mismatch; i++) {
    const Expected *expected = &test->expected[i];
    Output output =
        expected_output(expected, &run->input, prepared_expectation(&run->attempt.test));
    const uint8_t *bytes = actuals[output.argument].bytes;
    Mismatch first;
    size_t count = bytes ? expected_compare(expected, bytes, &first) : 0;
    if (!count)
      continue;
    bool is_open = expected_unknowns(expected, &output);
    add_reason(run, verdict,
               describe_mismatch(prepared_signature(&run->attempt.test), &run->input,
                                 expected->argument, &first, count, &run->scratch));
    add_reason(run, verdict,
               is_open ? "the oracle cannot say who is right"
                       : "OpenCL allows the driver's result");
    verdict->result = is_open ? RESULT_UNDECIDED : verdict->result;
  }
}

static void keep_hashes(FileRun *run, const Actual *actuals, Verdict *verdict) {
  const Signature *signature = prepared_signature(&run->attempt.test);
  size_t count = verdict->actual_count = signature->parameter_count;
  Actual *kept = ARENA_ARRAY(run->arena, Actual, count);
  const char **names = ARENA_ARRAY(run->arena, const char *, count);
  for (size_t i = 0; i < count; i++) {
    kept[i] = (Actual){actuals[i].size, .hash = actuals[i].hash};
    names[i] = keep(run, signature->parameters[i].name);
  }
  verdict->actuals = kept;
  verdict->argument_names = names;
}

// Takes a route with several draws of its details. Gives the first failure, whose itinerary `test`
// then has; or a skip if no draw suits the device and the case; or a pass.
static Observation take_route(FileRun *run, const RouteRequest *request, PreparedTest *test) {
  enum { DRAWS = 32, PROGRAM_DRAWS = 3 };
  size_t draws = !request->route ? 1 : request->route->part == PART_PROGRAM ? PROGRAM_DRAWS : DRAWS;
  Random random = {case_hash(&run->input)};
  Observation result = {0};
  for (size_t i = 0; i < draws && result.result != OBSERVED_FAILURE; i++) {
    Itinerary itinerary = route_request_draw(request, &random);
    *test = prepared_with_itinerary(test, &itinerary, &run->scratch);
    Observation seen = judge_run(run->options->runner, test, (RunMode){0}, &run->scratch);
    result = result.result == OBSERVED_PASS && seen.result != OBSERVED_FAILURE ? result : seen;
  }
  return result;
}

// For a case that has passed, as `plain` shows.
static Observation take_routes(FileRun *run, PreparedTest *test, Observation plain,
                               Verdict *verdict) {
  const RouteRequests *requests = &run->routes;
  Observation skip = plain;
  size_t skips = 0;
  for (size_t i = 0; i < requests->count; i++) {
    Observation seen = take_route(run, &requests->items[i], test);
    if (seen.result == OBSERVED_FAILURE) {
      if (prepared_itinerary(test))
        add_reason(run, verdict,
                   arena_printf(run->arena, "on the route %s",
                                itinerary_text(prepared_itinerary(test), run->arena)));
      return seen;
    }
    if (seen.result != OBSERVED_PASS && ++skips < requests->count)
      add_reason(run, verdict, seen.summary);
    skip = seen.result == OBSERVED_PASS ? skip : seen;
  }
  return skips == requests->count ? skip : plain;
}

static Observation launch_case(FileRun *run, Verdict *verdict) {
  Runner *runner = run->options->runner;
  bool is_defined = run->attempt.expecting == EXPECTED_DEFINED;
  PreparedTest test = run->attempt.test;
  const Launch forced = {.input = &run->input};
  test.launches = is_defined ? test.launches : &forced;
  Observation seen = judge_run(runner, &test, (RunMode){.plain = !is_defined, .keep_bytes = true},
                               &run->scratch),
              again;
  if (is_defined && seen.result == OBSERVED_PASS)
    seen = take_routes(run, &test, seen, verdict);
  // An undefined case may have damaged the worker, and so may whatever a failure was a sign of.
  if (!is_defined || seen.result == OBSERVED_FAILURE)
    runner_restart(runner);
  if (seen.result == OBSERVED_FAILURE)
    note_failure(run, &seen, verdict);
  else if (seen.result != OBSERVED_PASS)
    add_reason(run, verdict, seen.summary);
  if (!is_defined) {
    if (seen.actuals)
      keep_hashes(run, seen.actuals, verdict);
  } else if (seen.result == OBSERVED_PASS) {
    compare_with_test(run, seen.actuals, verdict);
  } else if (seen.result == OBSERVED_FAILURE) {
    verdict->result = RESULT_FAIL;
    if (judge_recurrence(runner, &test, (Symptom){seen.kind, NULL}, (Reruns){.runs = 1},
                         &run->scratch, &again) == RECURS_NOT)
      add_reason(run, verdict, "a second run, in a fresh worker, passed");
    runner_restart(runner);
    keep_finding(run, &test, &seen, verdict);
  } else {
    verdict->result = RESULT_SKIP;
    verdict->is_bad_input = seen.is_host_trouble || seen.is_transient;
  }
  return seen;
}

// What the driver gave or, without one, what the oracle allows.
static const char *dump_outputs(FileRun *run, const Actual *actuals) {
  Text text;
  FILE *out = text_begin(&text);
  const Expectation *expectation = prepared_expectation(&run->attempt.test);
  size_t defined = expectation->outcome == OUTCOME_DEFINED ? expectation->output_count : 0;
  for (size_t i = 0; i < (actuals ? run->input.argument_count : defined); i++) {
    Output output =
        actuals ? (Output){i, actuals[i].size, .low = actuals[i].bytes} : expectation->outputs[i];
    const Parameter *parameter =
        &prepared_signature(&run->attempt.test)->parameters[output.argument];
    if (actuals && output.size)
      output.type =
          parameter->type
              ? parameter->type
              : type_of_scalar(image_channel_scalar(run->input.arguments[i].image.format));
    Scalar scalar = 0;
    for (size_t offset = 0; offset < output.size; offset += scalar_size(scalar)) {
      Value value = output_value(&output, offset, &scalar);
      fprintf(out, "%s = %s\n",
              describe_element(prepared_signature(&run->attempt.test), &run->input, output.argument,
                               &(Mismatch){.offset = offset, .scalar = scalar}, &run->scratch),
              number_describe(scalar, value, &run->scratch));
    }
  }
  return text_end(&text, run->arena);
}

static bool list_routes(FileRun *run, Error *error) {
  run->routes = (RouteRequests){0};
  for (size_t i = 0; i < run->test->remark_count; i++) {
    const Remark *remark = &run->test->remarks[i];
    if (!strcmp(remark->key, "route") &&
        !route_request_add(&run->routes, remark->value, &run->scratch, error))
      return false;
  }
  for (size_t i = 0; i < run->options->routes.count; i++)
    LIST_PUSH(&run->scratch, run->routes, run->options->routes.items[i]);
  return true;
}

static Verdict judge_test(FileRun *run) {
  const RunOptions *options = run->options;
  Attempt *attempt = &run->attempt;
  const char *name = run->test->partial.kernel;
  const Kernel *kernel = program_find_kernel(attempt->test.compilation.program, name);
  Error error;
  if (!kernel)
    return bad_input(run, arena_printf(&run->scratch, "the source has no kernel '%s'", name));
  if (kernel->unsupported && !options->force)
    return verdict_of(run, RESULT_UNSUPPORTED, kernel->unsupported);
  if (!given_case(run->test, &kernel->signature, &run->scratch, &run->input, &error) ||
      !list_routes(run, &error))
    return bad_input(run, error.message);
  run->test_case->input = &run->input;
  double start = process_clock();
  bool is_defined = attempt_prepare(attempt, options->runner, run->test_case);
  double seconds = process_clock() - start;
  if (!is_defined && attempt->expecting != EXPECTED_NOT_DEFINED)
    return verdict_of(run, RESULT_SKIP, attempt->why.message);
  Verdict verdict = is_defined ? judge_expected(run) : judge_fault(run);
  verdict.oracle_seconds = seconds;
  verdict.is_defined = is_defined;
  const Expectation *expectation = is_defined ? prepared_expectation(&attempt->test) : NULL;
  if (expectation) {
    memcpy(verdict.elements, expectation->elements, sizeof verdict.elements);
    verdict.elements[SHARPNESS_EXACT] += expectation->printout.calls;
  }
  if (expectation && expectation->groups_run < expectation->groups_total)
    add_reason(run, &verdict,
               arena_printf(&run->scratch,
                            "only a sample of %zu of its %zu work-groups was checked",
                            expectation->groups_run, expectation->groups_total));
  add_reason(run, &verdict, given_warning(&run->input, &kernel->signature, &run->scratch));
  const Actual *actuals = NULL;
  if (options->runner && (is_defined || options->force)) {
    Result of_test = verdict.result;
    actuals = launch_case(run, &verdict).actuals;
    verdict.result = of_test == RESULT_FAIL ? RESULT_FAIL : verdict.result;
  }
  if (options->dump)
    verdict.dump = dump_outputs(run, actuals);
  return verdict;
}

// A source that is valid on a device with every feature is only invalid on this one.
static Verdict judge_invalid(FileRun *run) {
  const Compilation *compilation = &run->attempt.test.compilation;
  const char *rejection = compilation->program->rejection;
  Verdict built = judge_program(run);
  if (run->given->expects_rejection || built.result == RESULT_FAIL)
    return built;
  if (run->target && compilation_suits_some_device(compilation))
    return verdict_of(
        run, RESULT_SKIP,
        arena_printf(run->arena, "the source needs what the device lacks: %s", rejection));
  const char *builtin = compilation_vendor_builtin(
      compilation, judge_built_anyway(&run->attempt.observation), run->arena);
  if (builtin)
    return verdict_of(run, RESULT_UNSUPPORTED, builtin);
  return bad_input(run, arena_printf(run->arena, "invalid source: %s",
                                     advice_add(compilation->source, rejection, run->arena)));
}

// False if the verdict on the program stands for all of its tests.
static bool build(FileRun *run, Verdict *verdict) {
  const Given *given = run->given;
  const Target *target = run->target;
  const Profile *profile = target ? &target->profile : profile_reference();
  Attempt *attempt = &run->attempt;
  Error error;
  const char *options = given_options(given, profile, run->arena);
  *run->test_case = (TestCase){
      given->source,
      target ? options : arena_printf(run->arena, "%s %s", run->options->options, options),
      .benign_races = run->options->oracle.benign_races};
  if (!given_suits(given, profile, target ? target->about.platform : NULL,
                   target ? target->about.device : NULL, &error))
    *verdict = verdict_of(run, RESULT_SKIP, error.message);
  else if (!attempt_prepare(attempt, run->options->runner, run->test_case))
    *verdict = given->expects_rejection
                   ? verdict_of(run, target ? RESULT_SKIP : RESULT_PASS, attempt->why.message)
                   : bad_input(run, attempt->why.message);
  else if (attempt->test.compilation.program->rejection)
    *verdict = judge_invalid(run);
  else if (given->expects_rejection)
    *verdict = verdict_of(run, RESULT_FAIL, "the test is wrong: its source is valid");
  else if ((*verdict = judge_program(run)).result == RESULT_PASS && !given->test_count)
    add_reason(run, verdict, "only built: the file has no test; `clverdict fuzz` invents some");
  else if (verdict->result == RESULT_PASS && target && !target->runs_kernels)
    *verdict = verdict_of(run, RESULT_SKIP, "it builds, which is all that this target can do");
  else
    return verdict->result == RESULT_PASS;
  return false;
}

Verdicts verdicts_of_file(const RunOptions *options, const Given *given, Arena *arena) {
  FileRun run = {options,
                 given,
                 options->runner ? runner_target(options->runner) : NULL,
                 .attempt.test.oracle = options->oracle,
                 .test_case = ARENA_NEW(arena, TestCase),
                 .arena = arena};
  Verdicts verdicts = {0};
  Verdict verdict;
  bool is_built = build(&run, &verdict);
  for (size_t i = 0; i < given->test_count || !i; i++) {
    if (is_built) {
      run.test = &given->tests[i];
      verdict = judge_test(&run);
      arena_free(&run.scratch);
    }
    verdict.name = given->test_count ? given->tests[i].name : given->name;
    LIST_PUSH(arena, verdicts, verdict);
  }
  attempt_free(&run.attempt);
  return verdicts;
}

Verdict verdict_of_recording(const RunOptions *options, const Given *given, const char **target,
                             Arena *arena) {
  static const Result results[] = {
      [LAUNCH_FAIL] = RESULT_FAIL,           [LAUNCH_UNDEFINED] = RESULT_UNDEFINED,
      [LAUNCH_PASS] = RESULT_PASS,           [LAUNCH_VACUOUS] = RESULT_PASS,
      [LAUNCH_UNDECIDED] = RESULT_UNDECIDED, [LAUNCH_UNSUPPORTED] = RESULT_UNSUPPORTED};
  LaunchVerdict launch =
      launch_check(&(Checker){.benign_races = options->oracle.benign_races}, given, arena);
  Verdict verdict =
      verdict_of(&(FileRun){.arena = arena}, launch.trouble ? RESULT_SKIP : results[launch.result],
                 launch.reason);
  verdict.name = given->tests->name;
  verdict.failure = launch.failure;
  verdict.fault = launch.fault;
  verdict.object = launch.fault.kind ? launch.fault.object : "";
  verdict.is_bad_input = launch.trouble;
  verdict.is_defined = launch.result == LAUNCH_PASS || launch.result == LAUNCH_VACUOUS;
  memcpy(verdict.elements, launch.elements, sizeof verdict.elements);
  for (size_t i = 0; i < launch.problems.count; i++)
    verdict.detail = arena_printf(arena, "%s%s", verdict.detail, launch.problems.items[i].shown);
  *target = launch.target;
  return verdict;
}
