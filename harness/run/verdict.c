// A test goes through four gates: the device suits it, its source is valid, its case is defined,
// and its expected values are allowed. Only then does a driver see it.
#include "harness/run/verdict.h"

#include "harness/execute/compilation.h"
#include "harness/run/describe.h"
#include "oracles/support/base/process.h"
#include "oracles/support/base/text.h"
#include "oracles/support/formats/advice.h"
#include "oracles/support/formats/number.h"

// One file on its way through one judge.
typedef struct {
  const Judge *judge;
  const Given *given;
  const Target *target; // NULL without a runner.
  const Profile *profile;
  Compilation compilation;
  Job job;
  Arena *arena; // For the verdicts.
} Hearing;

// One test of it.
typedef struct {
  const GivenTest *test;
  const Kernel *kernel;
  Case input;
  OracleOptions oracle;
  const Expectation *expectation;
  Arena scratch;
} Trying;

const char *result_name(Result result) {
  static const char *const names[] = {
#define X(constant, name) name,
      RESULTS(X)
#undef X
  };
  return names[result];
}

static const char *keep(const Hearing *hearing, const char *text) {
  return arena_printf(hearing->arena, "%s", text ? text : "");
}

static Verdict verdict_of(const Hearing *hearing, Result result, const char *reason) {
  Verdict verdict = {.result = result, .reason = keep(hearing, reason)};
  verdict.detail = verdict.dump = verdict.failure = verdict.finding = verdict.object = "";
  return verdict;
}

static Verdict bad_input(const Hearing *hearing, const char *reason) {
  Verdict verdict = verdict_of(hearing, RESULT_SKIP, reason);
  verdict.is_bad_input = true;
  return verdict;
}

static void add_reason(const Hearing *hearing, Verdict *verdict, const char *more) {
  verdict->reason = arena_printf(hearing->arena, "%s%s%s", verdict->reason,
                                 *verdict->reason && *more ? "; " : "", more);
}

static void note_failure(const Hearing *hearing, const Observation *observation, const Case *input,
                         Verdict *verdict) {
  verdict->failure = finding_kind_name(observation->kind);
  add_reason(hearing, verdict,
             describe_failure(observation, hearing->job.signature, input, hearing->arena));
  verdict->detail = arena_printf(hearing->arena, "%s%s\n%s", verdict->detail, observation->log,
                                 observation->frames);
}

static void keep_finding(const Hearing *hearing, Suspect suspect, Verdict *verdict) {
  const Triage *triage = hearing->judge->triage;
  const char *id = NULL;
  Error error;
  if (!triage)
    return;
  suspect.target = hearing->target;
  suspect.job = hearing->job;
  suspect.runner = hearing->judge->runner;
  if (!triage_examine(triage, &suspect, hearing->arena, &id, &error)) {
    add_reason(hearing, verdict, error.message);
    verdict->is_bad_input = true;
  }
  if (!id)
    return;
  Tally tally = {.target = hearing->target};
  KernelRecord record = {.file = hearing->given->path,
                         .name = suspect.kernel ? suspect.kernel->signature.name : "",
                         .source_hash = output_hash((const uint8_t *)suspect.job.source->text,
                                                    suspect.job.source->size),
                         .tallies = &tally,
                         .tally_count = 1};
  store_load(triage->store, &record, hearing->arena);
  if (suspect.kernel) {
    record_add_case(&record, suspect.launches->expectation);
    record.tallies->compared++;
  }
  record_add_hit(&record, id, hearing->arena);
  store_save(triage->store, &record);
  verdict->finding = finding_folder(store_folder(triage->store), id, hearing->arena);
}

// Whether the driver's compiler agrees with the oracle's.
static Verdict judge_build(const Hearing *hearing) {
  if (!hearing->target)
    return verdict_of(hearing, RESULT_PASS, "");
  Observation built = runner_build(hearing->judge->runner, &hearing->job, hearing->arena);
  if (!build_is_at_fault(hearing->target, hearing->job.source, &hearing->compilation,
                         hearing->arena, &built))
    return built.result == OBSERVED_PASS ? verdict_of(hearing, RESULT_PASS, "")
                                         : verdict_of(hearing, RESULT_SKIP, built.summary);
  Verdict verdict = verdict_of(hearing, RESULT_FAIL, "");
  note_failure(hearing, &built, NULL, &verdict);
  keep_finding(hearing, (Suspect){.observation = &built}, &verdict);
  return verdict;
}

static Verdict judge_fault(const Hearing *hearing, const Trying *trying) {
  static const Result results[] = {[OUTCOME_UNDEFINED] = RESULT_UNDEFINED,
                                   [OUTCOME_UNDECIDED] = RESULT_UNDECIDED,
                                   [OUTCOME_UNSUPPORTED] = RESULT_UNSUPPORTED};
  const Fault *fault = &trying->expectation->fault;
  char *shown = source_show(hearing->job.source, fault->position, fault->message, hearing->arena);
  char *first_line = strsep(&shown, "\n");
  Verdict verdict = verdict_of(hearing, results[trying->expectation->outcome], first_line);
  verdict.detail = shown;
  verdict.fault = *fault;
  verdict.fault.message = keep(hearing, fault->message);
  verdict.fault.position.file = keep(hearing, fault->position.file);
  if (fault->argument >= 0)
    verdict.object = keep(hearing, hearing->job.signature->parameters[fault->argument].name);
  return verdict;
}

// Whether the specification allows what the test expects.
static Verdict judge_expected(const Hearing *hearing, Trying *trying) {
  const GivenTest *test = trying->test;
  Arena *arena = &trying->scratch;
  size_t unknowns = 0;
  for (size_t i = 0; i < test->expected_count; i++) {
    const Expected *expected = &test->expected[i];
    Output output = expected_output(expected, &trying->input, trying->expectation);
    Mismatch first;
    size_t count = expected_conflicts(expected, &output, &first);
    unknowns += expected_unknowns(expected, &output);
    if (count && test->expects_mismatch)
      return verdict_of(hearing, RESULT_PASS, "the values differ, as the test says they will");
    if (!count)
      continue;
    return verdict_of(
        hearing, RESULT_FAIL,
        arena_printf(arena, "the test is wrong: it expects %s in %s, where OpenCL gives %s%s",
                     number_decimal(first.scalar, first.actual, arena),
                     describe_element(hearing->job.signature, &trying->input, expected->argument,
                                      &first, arena),
                     number_describe(first.scalar, first.expected, arena),
                     count > 1 ? arena_printf(arena, ", and %zu more differ", count - 1) : ""));
  }
  if (test->expects_mismatch && test->expected_count && !unknowns)
    return verdict_of(hearing, RESULT_FAIL,
                      "the test is wrong: the values that it rules out are allowed");
  return verdict_of(hearing, RESULT_PASS,
                    unknowns ? arena_printf(arena, "the oracle leaves %zu expected value%s open",
                                            unknowns, unknowns > 1 ? "s" : "")
                             : "");
}

// The driver gave what the oracle allows, which may be more than the test does.
static void compare_with_test(const Hearing *hearing, Trying *trying, const Actual *actuals,
                              Verdict *verdict) {
  const GivenTest *test = trying->test;
  for (size_t i = 0; i < test->expected_count && !test->expects_mismatch; i++) {
    const Expected *expected = &test->expected[i];
    Output output = expected_output(expected, &trying->input, trying->expectation);
    const uint8_t *bytes = actuals[output.argument].bytes;
    Mismatch first;
    size_t count = bytes ? expected_compare(expected, bytes, &first) : 0;
    if (!count)
      continue;
    bool is_open = expected_unknowns(expected, &output);
    add_reason(hearing, verdict,
               describe_mismatch(hearing->job.signature, &trying->input, expected->argument, &first,
                                 count, &trying->scratch));
    add_reason(hearing, verdict,
               is_open ? "the oracle cannot say who is right"
                       : "OpenCL allows the driver's result");
    verdict->result = is_open ? RESULT_UNDECIDED : verdict->result;
  }
}

static void keep_hashes(const Hearing *hearing, const Actual *actuals, Verdict *verdict) {
  const Signature *signature = hearing->job.signature;
  size_t count = verdict->actual_count = signature->parameter_count;
  Actual *kept = ARENA_ARRAY(hearing->arena, Actual, count);
  const char **names = ARENA_ARRAY(hearing->arena, const char *, count);
  for (size_t i = 0; i < count; i++) {
    kept[i] = (Actual){actuals[i].size, actuals[i].hash, NULL};
    names[i] = keep(hearing, signature->parameters[i].name);
  }
  verdict->actuals = kept;
  verdict->argument_names = names;
}

static Observation launch_case(const Hearing *hearing, Trying *trying, Verdict *verdict) {
  Runner *runner = hearing->judge->runner;
  bool is_defined = trying->expectation->outcome == OUTCOME_DEFINED;
  Launch launch = {&trying->input, is_defined ? trying->expectation : NULL};
  RunMode mode = {.plain = !is_defined, .keep_bytes = true};
  Observation seen, again;
  runner_run(runner, &hearing->job, &launch, 1, mode, &trying->scratch, &seen);
  // An undefined case may have damaged the worker, and so may whatever a failure was a sign of.
  if (!is_defined || seen.result == OBSERVED_FAILURE)
    runner_restart(runner);
  if (seen.result == OBSERVED_FAILURE)
    note_failure(hearing, &seen, &trying->input, verdict);
  else if (seen.result != OBSERVED_PASS)
    add_reason(hearing, verdict, seen.summary);
  if (!is_defined) {
    if (seen.actuals)
      keep_hashes(hearing, seen.actuals, verdict);
  } else if (seen.result == OBSERVED_PASS) {
    compare_with_test(hearing, trying, seen.actuals, verdict);
  } else if (seen.result == OBSERVED_FAILURE) {
    verdict->result = RESULT_FAIL;
    mode.plain = seen.kind != FINDING_STRAY_WRITE;
    runner_run(runner, &hearing->job, &launch, 1, mode, &trying->scratch, &again);
    runner_restart(runner);
    if (again.result == OBSERVED_PASS)
      add_reason(hearing, verdict, "a second run, in a fresh worker, passed");
    Suspect suspect = {.observation = &seen,
                       .kernel = trying->kernel,
                       .oracle = trying->oracle,
                       .launches = &launch,
                       .launch_count = 1};
    keep_finding(hearing, suspect, verdict);
  } else {
    verdict->result = RESULT_SKIP;
    verdict->is_bad_input = seen.is_host_trouble;
  }
  return seen;
}

// What the driver gave or, without one, what the oracle allows.
static const char *dump_outputs(const Hearing *hearing, Trying *trying, const Actual *actuals) {
  Text text;
  FILE *out = text_begin(&text);
  const Expectation *expectation = trying->expectation;
  size_t defined = expectation->outcome == OUTCOME_DEFINED ? expectation->output_count : 0;
  for (size_t i = 0; i < (actuals ? trying->input.argument_count : defined); i++) {
    Output output =
        actuals ? (Output){i, actuals[i].size, .low = actuals[i].bytes} : expectation->outputs[i];
    const Parameter *parameter = &hearing->job.signature->parameters[output.argument];
    if (actuals && output.size)
      output.type =
          parameter->type
              ? parameter->type
              : type_of_scalar(image_channel_scalar(trying->input.arguments[i].image.format));
    Scalar scalar = 0;
    for (size_t offset = 0; offset < output.size; offset += scalar_size(scalar)) {
      Value value = output_value(&output, offset, &scalar);
      fprintf(out, "%s = %s\n",
              describe_element(hearing->job.signature, &trying->input, output.argument,
                               &(Mismatch){.offset = offset, .scalar = scalar}, &trying->scratch),
              number_describe(scalar, value, &trying->scratch));
    }
  }
  return text_end(&text, hearing->arena);
}

static Verdict judge_test(Hearing *hearing, Trying *trying) {
  const Judge *judge = hearing->judge;
  const Case *draft = &trying->test->partial;
  Error error;
  if (!(trying->kernel = program_find_kernel(hearing->compilation.program, draft->kernel)))
    return bad_input(
        hearing, arena_printf(&trying->scratch, "the source has no kernel '%s'", draft->kernel));
  const Signature *signature = hearing->job.signature = &trying->kernel->signature;
  if (trying->kernel->unsupported && !judge->force)
    return verdict_of(hearing, RESULT_UNSUPPORTED, trying->kernel->unsupported);
  if (!given_case(trying->test, signature, &trying->scratch, &trying->input, &error))
    return bad_input(hearing, error.message);
  if (!profile_admits(hearing->profile, signature, &trying->input, &error))
    return verdict_of(hearing, RESULT_SKIP, error.message);
  if (judge->runner && signature->uses_sub_groups)
    trying->oracle.sub_group_size =
        runner_sub_group_size(judge->runner, &hearing->job, &draft->range);
  Oracle *oracle = oracle_create(trying->kernel);
  double start = process_clock();
  trying->expectation = oracle_run(oracle, &trying->input, &trying->oracle, &trying->scratch, NULL);
  double seconds = process_clock() - start;
  oracle_free(oracle);
  bool is_defined = trying->expectation->outcome == OUTCOME_DEFINED;
  Verdict verdict = is_defined ? judge_expected(hearing, trying) : judge_fault(hearing, trying);
  verdict.oracle_seconds = seconds;
  add_reason(hearing, &verdict, given_warning(&trying->input, signature, &trying->scratch));
  const Actual *actuals = NULL;
  if (judge->runner && (is_defined || judge->force)) {
    Result of_test = verdict.result;
    actuals = launch_case(hearing, trying, &verdict).actuals;
    verdict.result = of_test == RESULT_FAIL ? RESULT_FAIL : verdict.result;
  }
  if (judge->dump)
    verdict.dump = dump_outputs(hearing, trying, actuals);
  return verdict;
}

// A source that is valid on a device with every feature is only invalid on this one.
static Verdict judge_invalid(const Hearing *hearing) {
  const Program *program = hearing->compilation.program;
  Verdict built = judge_build(hearing);
  if (hearing->given->expects_rejection || built.result == RESULT_FAIL)
    return built;
  bool is_valid =
      hearing->target && source_suits_some_device(hearing->job.source, hearing->job.options);
  Verdict verdict = verdict_of(
      hearing, RESULT_SKIP, is_valid ? "the source needs what the device lacks" : "invalid source");
  verdict.reason =
      arena_printf(hearing->arena, "%s: %s", verdict.reason,
                   is_valid ? program->rejection
                            : advice_add(hearing->job.source, program->rejection, hearing->arena));
  verdict.is_bad_input = !is_valid;
  return verdict;
}

// False if the verdict on the program stands for all of its tests.
static bool build(Hearing *hearing, Verdict *verdict) {
  const Given *given = hearing->given;
  const Target *target = hearing->target;
  Compilation *compilation = &hearing->compilation;
  Error error;
  if (!given_suits(given, hearing->profile, target ? target->about.platform : NULL,
                   target ? target->about.device : NULL, &error)) {
    *verdict = verdict_of(hearing, RESULT_SKIP, error.message);
    return false;
  }
  const char *options = given_options(given, hearing->profile, hearing->arena);
  if (target) {
    if (!compile_for_target(hearing->judge->runner, &given->source,
                            target_options(target, options, hearing->arena), hearing->arena,
                            compilation, &error))
      compilation->program = NULL;
  } else {
    compilation->options = arena_printf(hearing->arena, "%s %s", hearing->judge->options, options);
    compilation->program =
        program_compile(&given->source, hearing->profile, compilation->options, &error);
  }
  hearing->job = (Job){&given->source, compilation->options, NULL};
  if (!compilation->program && given->expects_rejection)
    *verdict = verdict_of(hearing, target ? RESULT_SKIP : RESULT_PASS, error.message);
  else if (!compilation->program)
    *verdict = bad_input(hearing, error.message);
  else if (compilation->program->rejection)
    *verdict = judge_invalid(hearing);
  else if (given->expects_rejection)
    *verdict = verdict_of(hearing, RESULT_FAIL, "the test is wrong: its source is valid");
  else if ((*verdict = judge_build(hearing)).result == RESULT_PASS && !given->test_count)
    add_reason(hearing, verdict, "only built: the file has no test; `clverdict fuzz` invents some");
  else if (verdict->result == RESULT_PASS && target && target_only_builds(target))
    *verdict = verdict_of(hearing, RESULT_SKIP, "it builds, which is all that this target can do");
  else
    return verdict->result == RESULT_PASS;
  return false;
}

Verdicts judge_file(const Judge *judge, const Given *given, Arena *arena) {
  const Target *target = judge->runner ? runner_target(judge->runner) : NULL;
  Hearing hearing = {judge, given, target, target ? &target->profile : profile_reference(),
                     .arena = arena};
  Verdicts verdicts = {0};
  Verdict verdict;
  bool is_built = build(&hearing, &verdict);
  for (size_t i = 0; i < given->test_count || !i; i++) {
    if (is_built) {
      Trying trying = {.test = &given->tests[i], .oracle = judge->oracle};
      verdict = judge_test(&hearing, &trying);
      arena_free(&trying.scratch);
    }
    verdict.name = given->test_count ? given->tests[i].name : given->name;
    LIST_PUSH(arena, verdicts, verdict);
  }
  if (hearing.compilation.program)
    program_free(hearing.compilation.program);
  return verdicts;
}
