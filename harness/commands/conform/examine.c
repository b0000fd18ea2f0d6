// Runs one function's probes on one target, many to a kernel. If such a kernel does not build or
// run, its halves are tried, so that one broken overload neither hides the others nor takes them
// down with it. A compile-only target gets the same kernels, and only builds them.
#include "harness/commands/conform/examine.h"

#include "harness/commands/conform/operands.h"
#include "harness/commands/conform/statements.h"
#include "oracles/support/base/process.h"
#include "oracles/support/base/size.h"

enum {
  KERNEL_SIZE = 400, // As size_of counts it.
  USUAL_ROUNDS = OPERANDS_EDGE_SAMPLES / PROBE_ITEMS,
  MOST_LOSS = 8,       // On the troubles of one gentype, as observation_loss counts it.
  STEPS_A_PROBE = 100, // In one work-item, for the runner's watchdog.
};

typedef struct {
  const Examination *examination;
  Score *scores;
  Arena arena, round;
  Attempt oracle;              // For probes of SYNTAX_STATEMENT.
  const ProbeKernel **kernels; // For each of the function's probes, the latest that ran it.
  unsigned losses[SCALAR_COUNT], trouble_count;
  const char *last_troubles[SCALAR_COUNT];
  bool failed;
  Error *error;
} Session;

static bool is_statement(const Probe *probe) {
  return probe->call->builtin->syntax == SYNTAX_STATEMENT;
}

// Conversions have one operand, and most of the table's overloads. Statements have no edge values
// of their own.
static uint64_t usual_rounds(const Probe *probe) {
  return probe->call->builtin->syntax == SYNTAX_CONVERT || is_statement(probe) ? 1 : USUAL_ROUNDS;
}

// About how much code a probe becomes. Some compilers take time in the square of a kernel's size.
static unsigned size_of(const Probe *probe) {
  const BuiltinCall *call = probe->call;
  if (is_statement(probe))
    return statement_prints(call->builtin) ? KERNEL_SIZE / 4 : 4 * call->width;
  if (!call->builtin->vectors)
    return call->width;
  return 1 + call->result.width * call->width * (unsigned)call->parameter_count / 6;
}

static const char *kept(const Session *session, const char *text) {
  return text ? arena_printf(&session->examination->function->arena, "%s", text) : NULL;
}

static void skip(const Session *session, const Probe *probe, const char *reason) {
  Score *score = &session->scores[family_of(probe)];
  bool only_builds = !runner_target(session->examination->runner)->runs_kernels;
  score->skipped += only_builds ? 1 : usual_rounds(probe);
  score->skip_reason = kept(session, reason);
}

// Skips a probe that the device should have.
static void omit(const Session *session, const Probe *probe, const char *reason) {
  skip(session, probe, reason);
  session->scores[family_of(probe)].is_partial = true;
}

static size_t index_of(const Session *session, const Probe *probe) {
  return (size_t)(probe - session->examination->function->probes.items);
}

static Workload workload_of(const Session *session, const ProbeKernel *kernel, Arena *arena) {
  const Target *target = runner_target(session->examination->runner);
  return (Workload){
      &kernel->source,
      target_options(target, probe_options(kernel->probes[0], &target->profile), arena),
      .signature = &kernel->signature};
}

// With no outputs to compare, the runner still checks the guard zones, the time and any `text`.
static Observation launch(Session *session, const ProbeKernel *kernel, const Case *input,
                          Printout text) {
  Workload workload = workload_of(session, kernel, &session->round);
  Expectation expectation = {.steps = kernel->probe_count * PROBE_ITEMS * STEPS_A_PROBE,
                             .printout = text};
  Observation observation;
  judge_launch(session->examination->runner, &workload,
               &(Launch){input, .expectation = &expectation}, 1, (RunMode){.keep_bytes = true},
               &session->round, &observation);
  return observation;
}

// Some work-items of one round of a kernel, as for probe_case().
typedef struct {
  const ProbeKernel *kernel;
  uint64_t round;
  size_t first, count;
  const char *cause; // As in Suspect.
  bool is_of_build;  // It needs no launch.
} Sample;

// The suite judges results straight from the table of built-ins. To become a finding, a failure
// goes the way of any other case. Gives the finding's id, or NULL if the driver is not at fault.
static const char *write_up(Session *session, Sample sample) {
  const Examination *examination = session->examination;
  Runner *runner = examination->runner;
  Arena *arena = &session->arena;
  TestCase test = {sample.kernel->source,
                   probe_options(sample.kernel->probes[0], &runner_target(runner)->profile),
                   .input =
                       probe_case(sample.kernel, sample.round, sample.first, sample.count, arena)};
  Attempt attempt = {0};
  RunnerPool pool = {.cancel = examination->suite->intake.cancel};
  const char *id = NULL;
  pthread_mutex_lock(examination->intake_mutex);
  if (sample.is_of_build)
    test.input = NULL;
  if (!session->failed && attempt_prepare(&attempt, runner, &test))
    attempt.observation = judge_run(runner, &attempt.test, (RunMode){0}, arena);
  else if (!session->failed && !attempt.test.compilation.program)
    session->failed = !error_set(session->error, "%s", attempt.why.message);
  if (attempt.observation.result == OBSERVED_FAILURE)
    session->failed =
        !intake_failure(&examination->suite->intake, &pool,
                        (Suspect){attempt.test, &attempt.observation, .cause = sample.cause}, arena,
                        &id, session->error);
  pthread_mutex_unlock(examination->intake_mutex);
  runner_pool_free(&pool);
  attempt_free(&attempt);
  return kept(session, id);
}

// The smallest case that shows each worst miss: one work-item of its probe, else all, else all of
// the kernel that it ran in.
static void report_misses(Session *session) {
  for (Family family = 0; family < FAMILY_COUNT; family++)
    for (Miss miss = 0; miss < MISS_COUNT; miss++) {
      Misses *misses = &session->scores[family].misses[miss];
      if (!misses->count)
        continue;
      const Example *example = &misses->example;
      const char *cause =
          arena_printf(&session->arena, "%s of %s: %s", example->probe->call->builtin->name,
                       family_name(family), miss_name(miss));
      ProbeKernel alone = probe_kernel(&example->probe, 1, &session->arena);
      const ProbeKernel *shared = session->kernels[index_of(session, example->probe)];
      Sample samples[] = {{&alone, example->round, example->item, 1, cause, false},
                          {&alone, example->round, 0, PROBE_ITEMS, cause, false},
                          {shared, example->round, 0, PROBE_ITEMS, cause, false}};
      for (size_t i = 0; i < COUNT_OF(samples) && !misses->finding; i++)
        misses->finding = write_up(session, samples[i]);
    }
}

// The finding for a trouble, with one work-item if one is enough. They are tried one by one, since
// a launch that passes costs next to nothing, and each that fails costs a worker.
static const char *confirm_trouble(Session *session, const ProbeKernel *kernel, uint64_t round,
                                   FailureKind kind) {
  bool narrows = kernel->probe_count == 1 && (kind == FAILURE_HANG || kind == FAILURE_CRASH);
  const char *id = NULL;
  for (size_t item = 0; narrows && item < PROBE_ITEMS; item++) {
    arena_reset(&session->round);
    const Case *input = probe_case(kernel, round, item, 1, &session->round);
    if (launch(session, kernel, input, (Printout){0}).result != OBSERVED_PASS) {
      id = write_up(session, (Sample){kernel, round, item, 1, NULL, false});
      break;
    }
  }
  return id ? id
            : write_up(session,
                       (Sample){kernel, round, 0, PROBE_ITEMS, NULL,
                                is_statement(kernel->probes[0]) && failure_is_about_build(kind)});
}

static const char *describe_trouble(Session *session, const ProbeKernel *kernel, FailureKind kind,
                                    const char *summary) {
  return arena_printf(
      &session->arena, "%s%s: %s: %s", probe_name(kernel->probes[0], &session->arena),
      kernel->probe_count > 1 ? " with other overloads" : "", failure_kind_name(kind), summary);
}

static void report_trouble(Session *session, const ProbeKernel *kernel, uint64_t round,
                           const Observation *observation) {
  const Probe *probe = kernel->probes[0];
  Score *score = &session->scores[family_of(probe)];
  session->losses[probe->call->scalar] += 1 + observation_loss(observation);
  session->last_troubles[probe->call->scalar] =
      arena_printf(&session->arena, "given up after too many like this: %s", observation->summary);
  session->trouble_count++;
  if (observation->result == OBSERVED_SKIP) {
    if (kernel->probe_count == 1)
      omit(session, probe, observation->summary);
    return;
  }
  const char *id = score->breakdown_finding
                       ? score->breakdown_finding
                       : confirm_trouble(session, kernel, round, observation->kind);
  if (!id) {
    if (kernel->probe_count == 1)
      omit(
          session, probe,
          arena_printf(&session->arena, "not confirmed: %s",
                       describe_trouble(session, kernel, observation->kind, observation->summary)));
    return;
  }
  if (score->breakdowns++)
    return;
  // What looked like a hang may have ended with more time, in a wrong result.
  Finding found;
  const char *out = store_folder(session->examination->suite->intake.store);
  if (!finding_read(finding_folder(out, id, &session->arena), NULL, &session->arena, &found,
                    &(Error){0}))
    found = (Finding){.kind = observation->kind, .summary = observation->summary};
  score->breakdown = kept(session, describe_trouble(session, kernel, found.kind, found.summary));
  score->breakdown_finding = id;
}

static Observation run_round(Session *session, const ProbeKernel *kernel, uint64_t round) {
  const Examination *examination = session->examination;
  arena_reset(&session->round);
  const Case *input = probe_case(kernel, round, 0, PROBE_ITEMS, &session->round);
  Launch expected = {.input = input};
  if (is_statement(kernel->probes[0])) {
    TestCase test = {kernel->source,
                     probe_options(kernel->probes[0], &runner_target(examination->runner)->profile),
                     .input = input};
    if (!attempt_prepare(&session->oracle, examination->runner, &test)) {
      // A program that does not build has no size of sub-group, which is then the lesser trouble.
      Workload workload = workload_of(session, kernel, &session->round);
      Observation built = runner_build(examination->runner, &workload, &session->round);
      return built.result == OBSERVED_PASS ? session->oracle.observation : built;
    }
    expected = *session->oracle.test.launches;
  }
  Printout text = expected.expectation ? expected.expectation->printout : (Printout){0};
  if (kernel->signature.uses_printf && !text.is_known)
    return observation_skip("the text is not checked, as the device's buffer may be too small");
  Observation observation = launch(session, kernel, input, text);
  for (size_t i = 0; observation.result == OBSERVED_PASS && i < kernel->probe_count; i++) {
    const Probe *probe = kernel->probes[i];
    score_add(&session->scores[family_of(probe)], kernel, i,
              &examination->suite->modes[examination->target], round, &expected,
              observation.actuals);
    size_t index = index_of(session, probe);
    session->kernels[index] = kernel;
    examination->rounds[index] = size_max(examination->rounds[index], round + 1);
  }
  return observation;
}

// From `*round` on, until one does not pass.
static Observation run_rounds(Session *session, const ProbeKernel *kernel, uint64_t *round,
                              double deepen_until) {
  for (; *round < usual_rounds(kernel->probes[0]) || process_clock() < deepen_until; ++*round) {
    if (suite_is_over(session->examination->suite))
      return (Observation){.result = OBSERVED_NOTHING};
    Observation observation = run_round(session, kernel, *round);
    if (observation.result != OBSERVED_PASS)
      return observation;
  }
  return (Observation){.result = OBSERVED_PASS};
}

static Observation only_build(Session *session, const ProbeKernel *kernel) {
  if (suite_is_over(session->examination->suite))
    return (Observation){.result = OBSERVED_NOTHING};
  arena_reset(&session->round);
  Workload workload = workload_of(session, kernel, &session->round);
  Observation observation = runner_build(session->examination->runner, &workload, &session->round);
  for (size_t i = 0; observation.result == OBSERVED_PASS && i < kernel->probe_count; i++)
    session->scores[family_of(kernel->probes[i])].built++;
  return observation;
}

static void run_probes(Session *session, const Probe **candidates, size_t candidate_count,
                       uint64_t round, double deepen_until) {
  const Probe **probes = ARENA_ARRAY(&session->arena, const Probe *, candidate_count);
  size_t count = 0;
  for (size_t i = 0; i < candidate_count; i++) {
    Scalar scalar = candidates[i]->call->scalar;
    if (session->losses[scalar] < MOST_LOSS)
      probes[count++] = candidates[i];
    else
      omit(session, candidates[i], session->last_troubles[scalar]);
  }
  if (!count || session->failed)
    return;
  ProbeKernel *kernel = ARENA_NEW(&session->arena, ProbeKernel);
  *kernel = probe_kernel(probes, count, &session->arena);
  Observation observation = !runner_target(session->examination->runner)->runs_kernels
                                ? only_build(session, kernel)
                                : run_rounds(session, kernel, &round, deepen_until);
  if (observation.is_host_trouble) {
    session->failed = !error_set(session->error, "%s", observation.summary);
    return;
  }
  for (size_t i = 0; observation.result == OBSERVED_NOTHING && round == 0 && i < count; i++)
    omit(session, probes[i], "the run ended first");
  if (observation.result == OBSERVED_PASS || observation.result == OBSERVED_NOTHING)
    return;
  observation.summary = arena_printf(&session->arena, "%s", observation.summary);
  unsigned known_troubles = session->trouble_count;
  if (count > 1) {
    run_probes(session, probes, count / 2, round, deepen_until);
    run_probes(session, probes + count / 2, count - count / 2, round, deepen_until);
  }
  // A compiler may just be slow on a large kernel: that is no hang if it builds both halves.
  bool was_slow = count > 1 && failure_is_hang(observation.kind);
  if (session->trouble_count == known_troubles && !was_slow)
    report_trouble(session, kernel, round, &observation);
}

bool examine_function(const Examination *examination, Error *error) {
  Function *function = examination->function;
  const Profile *profile = &runner_target(examination->runner)->profile;
  Session session = {examination, function->scores[examination->target], .error = error};
  session.kernels = ARENA_ARRAY(&session.arena, const ProbeKernel *, function->probes.count);
  const Probe **probes = ARENA_ARRAY(&session.arena, const Probe *, function->probes.count);
  size_t count = 0;
  for (size_t i = 0; i < function->probes.count; i++) {
    const Probe *probe = &function->probes.items[i];
    const char *lacks = probe_lacks(probe, profile);
    if (lacks)
      skip(&session, probe, arena_printf(&session.arena, "the device lacks %s", lacks));
    else
      probes[count++] = probe;
  }
  for (size_t first = 0, end; first < count; first = end) {
    const char *options = probe_options(probes[first], profile);
    unsigned size = 0;
    for (end = first; end < count && size < KERNEL_SIZE; size += size_of(probes[end++]))
      if (strcmp(probe_options(probes[end], profile), options) != 0 ||
          statement_diverges(probes[end]->call->builtin) !=
              statement_diverges(probes[first]->call->builtin))
        break;
    double now = process_clock();
    double share = (examination->deepen_until - now) * (double)(end - first);
    run_probes(&session, probes + first, end - first, 0, now + share / (double)(count - first));
  }
  report_misses(&session);
  attempt_free(&session.oracle);
  arena_free(&session.arena);
  arena_free(&session.round);
  return !session.failed;
}
