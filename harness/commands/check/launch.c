// The outputs that the application saw are judged first, so a launch that passes is never run
// again. The driver is asked only to confirm a failure, or to run a launch that had to be changed:
// one that was repaired, or given a local size. Only a defined case can blame a driver.
#include "harness/commands/check/launch.h"

#include "harness/commands/check/definitions.h"
#include "harness/commands/check/local_sizes.h"
#include "harness/commands/check/repair.h"
#include "harness/commands/keep.h"
#include "harness/execute/macros.h"
#include "harness/execute/recorded.h"
#include "harness/judge/describe.h"
#include "oracles/compiler/clang/options.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/process.h"

#include <stdarg.h>

typedef struct {
  Checker *checker;
  const Given *given;
  Recording recording;
  Target recorded;
  CheckedTarget *own, stand_in; // `own` is the application's driver, or else the stand-in.
  Source unrepaired;
  TestCase test; // With the repairs,
  Case input;    // and the local size that is being tried.
  Repairs repairs;
  bool breaks_flags;
  const char *doubt;   // Why the recording alone cannot blame the driver; or "".
  const char *absence; // Why there is a stand-in.
  LaunchVerdict verdict;
  Arena scratch, *arena;
} Inspection;

const char *launch_result_name(LaunchResult result) {
#define X(constant, name) name,
  return (const char *const[]){LAUNCH_RESULTS(X)}[result];
#undef X
}

// A graver result replaces the reason, and an equal one adds to it.
__attribute__((format(printf, 3, 4))) static void
conclude(Inspection *inspection, LaunchResult result, const char *format, ...) {
  LaunchVerdict *verdict = &inspection->verdict;
  char reason[2048];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(reason, sizeof reason, format, arguments);
  va_end(arguments);
  const char *before = result < verdict->result ? "" : verdict->reason;
  verdict->reason =
      arena_printf(inspection->arena, "%s%s%s", before, *before && *reason ? "; " : "", reason);
  verdict->result = result < verdict->result ? result : verdict->result;
}

static bool has_driver(const Inspection *inspection) {
  return inspection->own != &inspection->stand_in;
}

static const PreparedTest *prepared(const Inspection *inspection) {
  return &inspection->own->attempt.test;
}

static const char *shape_of(const NDRange *range, Arena *arena) {
  const char *text = arena_printf(arena, "%zu", range->local[0]);
  for (unsigned d = 1; d < range->dimensions; d++)
    text = arena_printf(arena, "%s x %zu", text, range->local[d]);
  return text;
}

static bool is_size_ours(const Inspection *inspection) {
  return inspection->input.range.local[0] && !inspection->given->tests->partial.range.local[0] &&
         !prepared_signature(prepared(inspection))->required_group[0];
}

static void add_problem(Inspection *inspection, const char *kind, Position position,
                        const char *message, const char *advice) {
  Arena *arena = inspection->arena;
  LaunchVerdict *verdict = &inspection->verdict;
  const char *own = source_saved_name(&inspection->given->source);
  const char *file = !position.file || !strcmp(path_name(position.file), own) ? own : position.file;
  for (size_t i = 0; i < verdict->problems.count; i++) {
    const LaunchProblem *known = &verdict->problems.items[i];
    if (known->line == position.line && !strcmp(known->kind, kind) && !strcmp(known->file, file))
      return;
  }
  if (is_size_ours(inspection))
    message = arena_printf(arena, "%s, if the driver chooses a local size of %s", message,
                           shape_of(&inspection->input.range, arena));
  LIST_PUSH(arena, verdict->problems,
            {kind, arena_printf(arena, "%s", message), advice, arena_printf(arena, "%s", file),
             position.line, source_show(&inspection->given->source, position, message, arena)});
  if (verdict->problems.count == 1)
    conclude(inspection, LAUNCH_UNDEFINED, "line %u: %s", position.line, message);
}

// Whether the kernel may use a buffer in a way that its flags forbid.
static bool may_break_flags(const Inspection *inspection, const Signature *signature) {
  bool may = false;
  for (size_t i = 0; i < signature->parameter_count; i++) {
    const Argument *argument = &inspection->input.arguments[i];
    Access access =
        inspection->recording.arguments[argument->is_alias ? argument->alias_of : i].access;
    may |= argument_kind_is_buffer(argument->kind) && access &&
           signature->parameters[i].roles & (access == ACCESS_READ_ONLY ? ROLE_WRITTEN : ROLE_READ);
  }
  return may;
}

// OpenCL API, "Memory flags": such an access is undefined. A case has no flags, so it needs no
// repair.
static void check_flags(Inspection *inspection) {
  const Attempt *attempt = &inspection->own->attempt;
  const Kernel *kernel = attempt->test.kernel;
  for (size_t i = 0; attempt->wants_trace && i < inspection->input.argument_count; i++) {
    Access access = inspection->recording.arguments[i].access;
    const Extent *extent = &attempt->trace.extents[i];
    if (!argument_kind_is_buffer(inspection->input.arguments[i].kind) || !access ||
        !(access == ACCESS_READ_ONLY ? extent->written : extent->read))
      continue;
    inspection->breaks_flags = true;
    add_problem(inspection, "access against a buffer's flags", kernel->position,
                arena_printf(&inspection->scratch,
                             "the kernel %s %s, which was made with CL_MEM_%s_ONLY",
                             access == ACCESS_READ_ONLY ? "writes" : "reads",
                             kernel->signature.parameters[i].name,
                             access == ACCESS_READ_ONLY ? "READ" : "WRITE"),
                "make the buffer with CL_MEM_READ_WRITE");
  }
}

static Fault fault_copy(const Fault *fault, Arena *arena) {
  Fault copy = *fault;
  copy.message = arena_printf(arena, "%s", fault->message);
  copy.object = arena_printf(arena, "%s", fault->object ? fault->object : "");
  copy.position.file = arena_printf(arena, "%s", fault->position.file ? fault->position.file : "");
  return copy;
}

// Lists the launch's problems, and repairs it for as long as that may help. Whether it is then
// defined.
static bool make_defined(Inspection *inspection) {
  Attempt *attempt = &inspection->own->attempt;
  while (!attempt_prepare(attempt, inspection->own->runner, &inspection->test)) {
    if (!attempt->test.kernel || attempt->expecting != EXPECTED_NOT_DEFINED) {
      conclude(inspection, LAUNCH_UNSUPPORTED, "%s", attempt->observation.summary);
      return false;
    }
    const Expectation *expectation = prepared_expectation(&attempt->test);
    if (!inspection->verdict.fault.kind)
      inspection->verdict.fault = fault_copy(&expectation->fault, inspection->arena);
    Repairs wanted = inspection->repairs;
    for (const Fault *fault = expectation->faults;
         fault < expectation->faults + expectation->fault_count; fault++)
      if (fault_outcome(fault->kind) == OUTCOME_UNDEFINED) {
        add_problem(inspection, fault_name(fault->kind), fault->position, fault->message,
                    repair_advice(fault));
        wanted |= repairs_for(fault, &inspection->given->source);
      }
    if (expectation->outcome != OUTCOME_UNDEFINED)
      conclude(inspection,
               expectation->outcome == OUTCOME_UNDECIDED ? LAUNCH_UNDECIDED : LAUNCH_UNSUPPORTED,
               "%sline %u: %s", inspection->repairs ? "once repaired, " : "",
               expectation->fault.position.line, expectation->fault.message);
    if (wanted == inspection->repairs)
      return false;
    inspection->test.source = inspection->unrepaired;
    repairs_apply(inspection->repairs = wanted, &inspection->test, &inspection->scratch);
  }
  check_flags(inspection);
  return true;
}

static bool is_as_launched(const Inspection *inspection) {
  return !inspection->repairs && !inspection->breaks_flags;
}

static Observation judge_recording(Inspection *inspection) {
  const Case *input = &inspection->input;
  Actual *actuals = ARENA_ARRAY(&inspection->scratch, Actual, input->argument_count);
  const Expectation *expectation = prepared_expectation(prepared(inspection));
  for (size_t i = 0; i < expectation->output_count; i++) {
    size_t index = expectation->outputs[i].argument, size = input->arguments[index].size;
    const uint8_t *bytes = inspection->recording.arguments[index].output;
    bytes = bytes ? bytes : input->arguments[index].bytes;
    actuals[index] = (Actual){size, output_hash(bytes, size), .bytes = bytes};
  }
  return judge_outputs(prepared_signature(prepared(inspection)), prepared(inspection)->launches,
                       actuals, &inspection->scratch);
}

// Notes that the application's driver gave what the present expectation allows.
static void conclude_pass(Inspection *inspection) {
  const Expectation *expectation = prepared(inspection)->launches->expectation;
  const size_t *elements = expectation->elements;
  memcpy(inspection->verdict.elements, elements, sizeof expectation->elements);
  inspection->own->has_run = true;
  if (elements[SHARPNESS_EXACT] || elements[SHARPNESS_BOUNDED])
    conclude(inspection, LAUNCH_PASS, "%s", "");
  else
    conclude(inspection, LAUNCH_VACUOUS,
             elements[SHARPNESS_UNCHECKED]
                 ? "all that it writes rests on something that OpenCL leaves open, such as a "
                   "function's precision or the order of atomics"
                 : "it writes nothing");
  if (expectation->groups_run < expectation->groups_total)
    conclude(inspection, LAUNCH_VACUOUS, "only a sample of %zu of its %zu work-groups was checked",
             expectation->groups_run, expectation->groups_total);
}

// False if the failure did not show again, and so is none.
static bool blame(Inspection *inspection, const PreparedTest *test, const Observation *failure,
                  bool is_proven) {
  const Intake *intake = inspection->checker->intake;
  LaunchVerdict *verdict = &inspection->verdict;
  const Target *target = test->compilation.target;
  const char *id = NULL, *repairs = repairs_describe(inspection->repairs, &inspection->scratch);
  Error error;
  if (target != &inspection->recorded &&
      !keep_failure(intake, inspection->given->path,
                    (Suspect){*test, failure, .is_proven = is_proven, .repairs = repairs},
                    &inspection->scratch, &id, &error))
    verdict->trouble = arena_printf(inspection->arena, "%s", error.message);
  if (id)
    LIST_PUSH(inspection->arena, verdict->findings, arena_printf(inspection->arena, "%s", id));
  if (!id && !is_proven)
    return false;
  verdict->failure = failure_kind_name(failure->kind);
  if (test == prepared(inspection))
    memcpy(verdict->elements, test->launches->expectation->elements, sizeof verdict->elements);
  conclude(inspection, LAUNCH_FAIL, "%s: %s%s%s%s", target->about.id,
           describe_observation(test, failure, &inspection->scratch),
           *repairs ? " (after a repair: " : "", repairs, *repairs ? ")" : "");
  return true;
}

// Runs the prepared case on a driver. A failure that does not show again comes back as a skip.
static Observation run_on(Inspection *inspection, CheckedTarget *target) {
  Observation seen =
      judge_run(target->runner, &target->attempt.test, (RunMode){0}, &inspection->scratch);
  target->has_run |= seen.result == OBSERVED_PASS || seen.result == OBSERVED_FAILURE;
  if (seen.is_host_trouble)
    inspection->verdict.trouble = arena_printf(inspection->arena, "%s", seen.summary);
  if (seen.result != OBSERVED_FAILURE)
    return seen;
  runner_restart(target->runner);
  return blame(inspection, &target->attempt.test, &seen, false)
             ? seen
             : observation_skip("it failed once, and then passed");
}

// For a launch that went wrong in the application. `wrong` is NULL if it has no outputs to prove
// that.
static void follow_up(Inspection *inspection, const char *what, const Observation *wrong,
                      const char *doubt) {
  Observation again = has_driver(inspection) ? run_on(inspection, inspection->own)
                                             : observation_skip(inspection->absence);
  if (again.result == OBSERVED_FAILURE)
    return;
  const char *alone =
      again.result == OBSERVED_PASS
          ? "by itself, the launch passes"
          : arena_printf(&inspection->scratch, "it was not run again: %s", again.summary);
  if (wrong && !*doubt && blame(inspection, prepared(inspection), wrong, true))
    conclude(inspection, LAUNCH_FAIL, "%s", has_driver(inspection) ? alone : "");
  else
    conclude(inspection, LAUNCH_UNDECIDED, "%s%s%s; %s", what, *doubt ? ", but " : "", doubt,
             alone);
}

static void follow_up_mismatch(Inspection *inspection, const Observation *wrong,
                               const char *doubt) {
  follow_up(inspection,
            arena_printf(&inspection->scratch, "in the application, %s",
                         describe_failure(prepared(inspection), wrong, &inspection->scratch)),
            wrong, doubt);
}

static const char *describe_ending(Inspection *inspection) {
  const Recording *recording = &inspection->recording;
  switch (recording->ending) {
  case ENDING_UNSEEN: return "the application ended during this launch";
  case ENDING_HUNG: return "the application hung in this launch";
  case ENDING_REFUSED:
    return arena_printf(&inspection->scratch, "the driver refused this launch with OpenCL error %d",
                        recording->error);
  case ENDING_FAILED:
    return arena_printf(&inspection->scratch, "this launch ended with OpenCL error %d",
                        recording->error);
  default: return "";
  }
}

// For the defined case that is prepared.
static void judge_defined(Inspection *inspection) {
  if (!is_as_launched(inspection)) {
    Observation seen =
        has_driver(inspection) ? run_on(inspection, inspection->own) : observation_skip("");
    if (seen.result == OBSERVED_PASS) {
      conclude(inspection, LAUNCH_UNDEFINED, "once that is repaired, the driver passes");
      conclude_pass(inspection);
    } else if (seen.result == OBSERVED_SKIP && *seen.summary) {
      conclude(inspection, LAUNCH_UNDEFINED, "the repaired launch was not run: %s", seen.summary);
    }
  } else if (inspection->recording.ending != ENDING_COMPLETE) {
    follow_up(inspection, "it is defined", NULL, "");
  } else {
    Observation seen = judge_recording(inspection);
    if (seen.result == OBSERVED_PASS)
      conclude_pass(inspection);
    else
      follow_up_mismatch(inspection, &seen, inspection->doubt);
  }
}

// The kernel must be defined for any size that the driver may choose, and its outputs right for
// one. A few sizes are tried for the first, and as many as the step budget allows for the second.
static bool try_local_sizes(Inspection *inspection) {
  enum { LEAST_STEPS_A_TRY = 10000000 };
  const Compilation *compilation = &prepared(inspection)->compilation;
  Ranges sizes = local_sizes_of(&inspection->input.range, &compilation->target->profile,
                                inspection->recording.largest_group, &inspection->scratch);
  uint64_t budget = oracle_patient_budget(&compilation->source->limits) / 2, spent = 0;
  bool has_matched = false, has_outputs = inspection->recording.ending == ENDING_COMPLETE;
  size_t tried = 0;
  for (; tried < sizes.count && spent < budget &&
         (tried < LOCAL_SIZES_THAT_DIFFER_MOST || (has_outputs && !has_matched));
       tried++) {
    inspection->input.range = sizes.items[tried];
    if (!make_defined(inspection))
      return false;
    if (!is_as_launched(inspection))
      break;
    const Expectation *expectation = prepared_expectation(prepared(inspection));
    spent += expectation->steps + LEAST_STEPS_A_TRY;
    if (has_outputs && !has_matched &&
        (has_matched = judge_recording(inspection).result == OBSERVED_PASS))
      conclude_pass(inspection);
  }
  if (has_matched && is_as_launched(inspection))
    return true;
  if (is_as_launched(inspection)) {
    inspection->input.range = sizes.items[0];
    if (tried > 1 && !make_defined(inspection))
      return false;
    if (tried < sizes.count || prepared_signature(prepared(inspection))->allows_ragged_groups)
      inspection->doubt = arena_printf(
          &inspection->scratch,
          "the driver may have chosen a local size other than the %zu that were tried", tried);
  }
  judge_defined(inspection);
  return true;
}

static void run_elsewhere(Inspection *inspection) {
  const Intake *intake = inspection->checker->intake;
  for (size_t i = 0; intake && i < intake->targets->count; i++) {
    CheckedTarget *other = &inspection->checker->targets[i];
    if (other == inspection->own || !other->is_asked_for)
      continue;
    other->attempt.test.oracle.samples_groups = true;
    other->attempt.test.oracle.threads = process_core_count();
    Observation seen = attempt_prepare(&other->attempt, other->runner, &inspection->test)
                           ? run_on(inspection, other)
                           : other->attempt.observation;
    if (seen.result == OBSERVED_SKIP)
      conclude(inspection, LAUNCH_UNSUPPORTED, "not run on %s: %s",
               runner_target(other->runner)->about.id, seen.summary);
  }
}

// Where the launch depends on more than its case holds, says why.
static const char *find_hidden_input(const Inspection *inspection, const Kernel *kernel) {
  const Program *program = prepared(inspection)->compilation.program;
  for (size_t i = 0; i < program->kernel_count; i++)
    if (program->kernels[i].signature.keeps_state && kernel->signature.static_bytes &&
        inspection->recording.follows_others)
      return "earlier launches may have changed its program's variables, which cannot be read";
  for (size_t i = 0; i < kernel->signature.parameter_count; i++)
    if (inspection->recording.arguments[i].overlaps &&
        kernel->signature.parameters[i].roles & ROLE_WRITTEN)
      return "it writes memory that an image shares with another argument, which a case cannot say";
  return NULL;
}

// Whether the source tests a macro that the device's description does not settle.
static bool tests_unknown_macros(Inspection *inspection) {
  Strings names = macros_reserved_in(&inspection->given->source, &inspection->scratch);
  for (size_t i = 0; i < names.count; i++)
    if (strncasecmp(names.items[i], "cl_", 3) && strncasecmp(names.items[i], "__opencl_", 9))
      return true;
  return false;
}

// The kernel, once its source has compiled and the case fits it; or NULL after a conclusion.
static const Kernel *find_kernel(Inspection *inspection) {
  Attempt *attempt = &inspection->own->attempt;
  const GivenTest *given = inspection->given->tests;
  Error why;
  if (!attempt_prepare(attempt, inspection->own->runner, &inspection->test)) {
    if (clang_error_is_transient(&attempt->why))
      inspection->verdict.trouble = arena_printf(inspection->arena, "%s", attempt->why.message);
    conclude(inspection, LAUNCH_UNSUPPORTED, "%s", attempt->observation.summary);
    return NULL;
  }
  const Program *program = attempt->test.compilation.program;
  const Kernel *kernel = program_find_kernel(program, given->partial.kernel);
  GivenTest sized = *given;
  if (kernel && kernel->signature.required_group[0] && !sized.partial.range.local[0])
    memcpy(sized.partial.range.local, kernel->signature.required_group,
           sizeof sized.partial.range.local);
  const char *lack =
      program->rejection ? arena_printf(&inspection->scratch, "clang does not take its source: %s",
                                        program->rejection)
      : !kernel          ? "clang finds no such kernel in its source"
      : kernel->unsupported ? kernel->unsupported
      : !given_case(&sized, &kernel->signature, &inspection->scratch, &inspection->input, &why)
          ? why.message
          : find_hidden_input(inspection, kernel);
  if (lack)
    conclude(inspection, LAUNCH_UNSUPPORTED, "%s", lack);
  return lack ? NULL : kernel;
}

static void inspect(Inspection *inspection) {
  Attempt *attempt = &inspection->own->attempt;
  const Kernel *kernel = find_kernel(inspection);
  if (!kernel)
    return;
  inspection->test.input = &inspection->input;
  attempt->test.oracle.lists_faults = attempt->test.oracle.samples_groups = true;
  attempt->test.oracle.threads = process_core_count();
  attempt->wants_trace = may_break_flags(inspection, &kernel->signature);
  if (!has_driver(inspection) && !inspection->recording.has_macros &&
      tests_unknown_macros(inspection))
    inspection->doubt = "its source tests macros of the driver that were not recorded";
  bool is_defined = false;
  if (!inspection->input.range.local[0] && kernel->signature.observes_groups)
    is_defined = try_local_sizes(inspection);
  else if ((is_defined = make_defined(inspection)))
    judge_defined(inspection);
  if (is_defined)
    run_elsewhere(inspection);
}

// Many drivers build -cl-std=CL2.0 without listing it. The kernel can then be judged, and the
// outputs can pass, but the driver has promised nothing.
static bool allow_unlisted_language(Inspection *inspection) {
  Profile *profile = &inspection->recorded.profile;
  BuildOptions options;
  Error ignored;
  if (!options_parse(inspection->test.options, profile, &inspection->scratch, &options, &ignored) ||
      profile->c_versions & C_VERSION_BIT(options.c_version))
    return false;
  profile->c_versions |= C_VERSION_BIT(options.c_version);
  inspection->doubt =
      arena_printf(&inspection->scratch, "the device does not list %s", options.lacking);
  return true;
}

static void choose_target(Inspection *inspection) {
  const Intake *intake = inspection->checker->intake;
  const Target *found =
      intake ? recorded_find_device(&inspection->recorded, intake->targets) : NULL;
  bool stands_in = allow_unlisted_language(inspection) || !found;
  inspection->absence = found ? "no failure would be a finding" : "the driver is not here";
  inspection->own = stands_in ? &inspection->stand_in
                              : &inspection->checker->targets[found - intake->targets->items];
  if (stands_in)
    inspection->stand_in.runner = recorded_runner(&inspection->recorded, &inspection->recording);
  inspection->verdict.target =
      arena_printf(inspection->arena, "%s", (found ? found : &inspection->recorded)->about.id);
}

LaunchVerdict launch_check(Checker *checker, const Given *given, Arena *arena) {
  Inspection inspection = {
      checker, given,
      .test = {given->source, given->options, .benign_races = checker->benign_races},
      .verdict = {LAUNCH_UNSUPPORTED, "", "recorded", .failure = ""}, .arena = arena};
  const Case *launched = &given->tests->partial;
  Recording *recording = &inspection.recording;
  Error error;
  if (!recording_read(given->tests->recording, launched, &inspection.scratch, recording, &error)) {
    conclude(&inspection, LAUNCH_UNSUPPORTED, "%s", error.message);
    inspection.verdict.trouble = inspection.verdict.reason;
  } else if (recording->key != recording_key(given->source.text, given->options, launched)) {
    conclude(&inspection, LAUNCH_UNSUPPORTED,
             "the case or its source has changed since its outputs were recorded");
  } else if ((inspection.recorded = recorded_target(recording, &inspection.scratch)).error) {
    conclude(&inspection, LAUNCH_UNSUPPORTED, "%s", inspection.recorded.error);
  } else {
    inspection.doubt = definitions_move_to_source(&inspection.test, &inspection.scratch)
                           ? "the driver may read the quotes in -D otherwise than a shell"
                           : recording->doubt;
    inspection.unrepaired = inspection.test.source;
    choose_target(&inspection);
    inspect(&inspection);
    conclude(&inspection, LAUNCH_UNSUPPORTED, "%s", describe_ending(&inspection));
    inspection.verdict.was_last =
        recording->ending == ENDING_UNSEEN || recording->ending == ENDING_HUNG;
    arena_free(&inspection.own->attempt.arena);
  }
  attempt_free(&inspection.stand_in.attempt);
  runner_free(inspection.stand_in.runner);
  arena_free(&inspection.scratch);
  return inspection.verdict;
}
