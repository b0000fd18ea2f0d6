// The search proves each case on the lead target's reading of the kernel. A target that reads it in
// the same way shares that expectation, and for any other the oracle runs again.
#include "harness/campaign/time_slice.h"

#include "harness/campaign/executor.h"
#include "harness/campaign/ledger.h"
#include "oracles/support/base/process.h"
#include "oracles/support/base/size.h"

#include <math.h>

enum { LARGEST_BATCH = 1024 };
static const double SECONDS_BETWEEN_SNAPSHOTS = 0.5, CORPUS_PART = 0.03;
static const double LONGEST_OVERSTAY = 0.4; // Seconds past its end, for a slice that lingers.

typedef struct SearchMemory {
  size_t largest_group; // That any target allows the kernel.
  const void *state;    // NULL where the store has the latest.
  size_t state_size;
  Arena state_arena;
  bool has_unsaved_corpus;
  ProblemLog *problems; // NULL where the record keeps none.
} SearchMemory;

struct TimeSlice {
  Job *job;
  Campaign *campaign;
  FuzzedKernel *kernel;
  SearchOptions options;
  Search *search;
  TargetOracle *oracles; // These two are for each target.
  Quota *quotas;
  double end, last_snapshot;
  Arena arena;
};

static unsigned lead_sub_group_size(void *context, const NDRange *range) {
  const TimeSlice *slice = context;
  return target_oracle_sub_group_size(&slice->oracles[slice->kernel->lead], range);
}

static bool is_over(void *context) {
  const TimeSlice *slice = context;
  return slice->campaign->stop || process_clock() > slice->end;
}

// The answer needs a build, which the search would rather not wait for.
static size_t ask_largest_group(const TimeSlice *slice) {
  const Campaign *campaign = slice->campaign;
  const TargetOracle *oracles = slice->oracles;
  bool may_be_any = oracles[slice->kernel->lead].kernel->signature.required_group[0];
  for (size_t i = 0; i < campaign->options->pins.count; i++)
    may_be_any |= pin_is_shape(&campaign->options->pins.items[i]);
  for (size_t t = 0; t < campaign->target_count; t++)
    may_be_any |= oracles[t].kernel && campaign->targets[t].driver->allows_any_group;
  size_t largest = 0;
  for (size_t t = 0; t < campaign->target_count && !may_be_any; t++)
    if (oracles[t].kernel) {
      Workload workload = compilation_workload(oracles[t].compilation, oracles[t].kernel);
      largest = size_max(largest,
                         runner_limits(oracles[t].runner, &workload, &(NDRange){0}).largest_group);
    }
  return largest ? largest : SIZE_MAX;
}

static bool start_search(TimeSlice *slice) {
  const CampaignOptions *options = slice->campaign->options;
  const FuzzedKernel *kernel = slice->kernel;
  const FuzzedProgram *program = kernel->program;
  LIST(const Profile *) profiles = {0};
  for (size_t t = 0; t < slice->campaign->target_count; t++)
    if (kernel->instances[t].kernel) {
      Profile *profile =
          arena_copy(&slice->arena, &slice->campaign->targets[t].profile, sizeof *profile);
      profile->max_group_size = size_min(profile->max_group_size, kernel->search->largest_group);
      LIST_PUSH(&slice->arena, profiles, profile);
    }
  slice->options = (SearchOptions){.kernel = kernel->instances[kernel->lead].kernel,
                                   .source = &program->provided.source,
                                   .profiles = profiles.items,
                                   .profile_count = profiles.count,
                                   .seed = options->seed,
                                   .stream = program->search_stream,
                                   .oracle = slice->oracles->options,
                                   .pins = options->pins.items,
                                   .pin_count = options->pins.count,
                                   .is_brief = options->provider.cases_each,
                                   .blind = options->blind,
                                   .problems = kernel->search->problems,
                                   .context = slice,
                                   .sub_group_size = lead_sub_group_size,
                                   .should_stop = is_over};
  seeds_select(&program->provided.seeds, &slice->options, &slice->arena);
  Error error;
  if (!(slice->search = search_create(&slice->options, &error))) {
    campaign_fail(slice->campaign, arena_printf(&slice->arena, "%s, kernel %s: %s",
                                                program->record.file, kernel->name, error.message));
    return false;
  }
  size_t size = kernel->search->state_size;
  const void *state =
      kernel->search->state
          ? kernel->search->state
          : store_load_search(options->store, ledger_record(kernel->ledger), &slice->arena, &size);
  if (state && !search_restore(slice->search, state, size, &error))
    store_warn(options->store, "%s, kernel %s: %s; its search begins again", program->record.file,
               kernel->name, error.message);
  return true;
}

static void release(TimeSlice *slice) {
  search_free(slice->search);
  for (size_t t = 0; t < slice->campaign->target_count; t++)
    oracle_free(slice->oracles[t].machine);
  Arena arena = slice->arena;
  arena_free(&arena);
}

TimeSlice *time_slice_begin(Job *job, FuzzedKernel *kernel) {
  Campaign *campaign = job_campaign(job);
  Arena arena = {0};
  TimeSlice *slice = ARENA_NEW(&arena, TimeSlice);
  *slice = (TimeSlice){job,
                       campaign,
                       kernel,
                       .oracles = ARENA_ARRAY(&arena, TargetOracle, campaign->target_count),
                       .quotas = ARENA_ARRAY(&arena, Quota, campaign->target_count),
                       .end = INFINITY};
  slice->arena = arena;
  for (size_t t = 0; t < campaign->target_count; t++)
    slice->oracles[t] = (TargetOracle){job_runners(job)[t], &kernel->program->builds[t].compilation,
                                       kernel->instances[t].kernel,
                                       .options.benign_races = campaign->options->benign_races};
  if (!kernel->search) {
    pthread_mutex_lock(&campaign->lock); // Executors use the program's arena too.
    kernel->search = ARENA_NEW(&kernel->program->arena, SearchMemory);
    const Problems *known = ledger_record(kernel->ledger)->problems;
    if (known)
      (kernel->search->problems = ARENA_NEW(&kernel->program->arena, ProblemLog))->problems =
          *known;
    pthread_mutex_unlock(&campaign->lock);
    kernel->search->largest_group = ask_largest_group(slice);
  }
  if (start_search(slice))
    return slice;
  release(slice);
  return NULL;
}

void time_slice_forget(FuzzedKernel *kernel) {
  if (!kernel->search)
    return;
  arena_free(&kernel->search->state_arena);
  if (kernel->search->problems)
    problem_log_free(kernel->search->problems);
}

Search *time_slice_search(const TimeSlice *slice) {
  return slice->search;
}

// Novel cases come first, and at least one is taken. Each keeps its place in the batch.
static void choose_cases(const TimeSlice *slice, const SearchBatch *found, Quota quota,
                         bool *chosen) {
  const CampaignOptions *options = slice->campaign->options;
  for (int wants_novel = 1; wants_novel >= (quota.portion != GETS_ALL); wants_novel--)
    for (size_t i = 0; i < found->count && quota.steps > 0; i++) {
      const SearchCase *one = &found->cases[i];
      if (one->is_novel == wants_novel &&
          (one->reaches_new_code || quota.portion != GETS_NEW_CODE) &&
          (!slice->kernel->program->is_split ||
           one->number % options->shard_count == options->shard)) {
        chosen[i] = true;
        quota.steps -= executor_steps(one->expectation);
      }
    }
}

// Gives the reason if the target must skip the case.
static const char *add_case(TargetOracle *own, KnownExpectations *known, const Case *input,
                            size_t number, Batch *batch, Task *task) {
  Launch *launch = &task->launches[task->count];
  Error why;
  launch->input = input;
  Expecting expecting = judge_expect(own, known, launch, NULL, &batch->arena, &why);
  if (expecting == EXPECTED_NOT_DEFINED)
    return arena_printf(&batch->arena, "for this device the case is %s: %s",
                        outcome_name(launch->expectation->outcome),
                        launch->expectation->fault.message);
  if (expecting != EXPECTED_DEFINED)
    return arena_printf(&batch->arena, "%s", why.message);
  task->results[task->count++] = (TaskResult){.number = number};
  task->batch = batch;
  return NULL;
}

// Waits for room, and gives each target its quota of the cases.
static void fill_batch(TimeSlice *slice, Batch *batch, const SearchBatch *found,
                       double search_seconds) {
  const KernelInstance *instances = slice->kernel->instances;
  size_t targets = slice->campaign->target_count, count = batch->case_count = found->count;
  slice->kernel->produced += count;
  job_await_quotas(slice->job, slice->kernel, slice->quotas);
  bool *chosen = arena_alloc(&batch->arena, targets * count);
  for (size_t t = 0; t < targets; t++)
    if (instances[t].takes_part && slice->quotas[t].portion != GETS_NOTHING) {
      choose_cases(slice, found, slice->quotas[t], &chosen[t * count]);
      batch->tasks[t].goes_first = slice->quotas[t].goes_first;
      batch->tasks[t].search_seconds = slice->quotas[t].portion == GETS_ALL ? search_seconds : 0;
      batch->tasks[t].launches = arena_reserve(&batch->arena, count * sizeof(Launch));
      batch->tasks[t].results = arena_reserve(&batch->arena, count * sizeof(TaskResult));
    }
  KnownExpectations known = {0};
  for (size_t i = 0; i < count; i++, known.count = 0) {
    const SearchCase *one = &found->cases[i];
    slice->kernel->search->has_unsaved_corpus |= one->is_novel;
    LIST_PUSH(&batch->arena, known,
              {slice->options.kernel->fingerprint,
               {one->input, one->expectation,
                .sub_group_size = lead_sub_group_size(slice, &one->input->range)}});
    for (size_t t = 0; t < targets; t++) {
      Task *task = &batch->tasks[t];
      const char *why_not = !chosen[t * count + i] ? NULL
                            : instances[t].why_not
                                ? instances[t].why_not
                                : add_case(&slice->oracles[t], &known, one->input, i, batch, task);
      tally_skip(&task->tally, why_not, why_not != NULL, &task->arena);
    }
  }
}

static const char *lead_options(const FuzzedKernel *kernel) {
  return kernel->program->builds[kernel->lead].compilation.options;
}

// Their cases are on the disk before any record names them.
static const Problems *save_problems(TimeSlice *slice, Arena *arena) {
  ProblemLog *log = slice->options.problems;
  Error error;
  if (log && !problem_log_save(log, store_folder(slice->campaign->options->store), &slice->options,
                               lead_options(slice->kernel), &error))
    campaign_fail(slice->campaign, error.message);
  return log ? arena_copy(arena, &log->problems, sizeof log->problems) : NULL;
}

static const Snapshot *take_snapshot(TimeSlice *slice, Arena *arena) {
  const Kernel *kernel = slice->options.kernel;
  Snapshot *snapshot = ARENA_NEW(arena, Snapshot);
  snapshot->state = search_save(slice->search, arena, &snapshot->state_size);
  snapshot->generated = slice->kernel->produced;
  snapshot->limitation = search_limitation(slice->search, arena);
  snapshot->problems = save_problems(slice, arena);
  SearchStatistics *statistics = &snapshot->statistics;
  *statistics = search_statistics(slice->search);
  statistics->branches = arena_copy(arena, statistics->branches, kernel->branch_count);
  statistics->lines = arena_copy(arena, statistics->lines, kernel->line_count * sizeof(bool));
  if (slice->kernel->is_exhausted) {
    Outcome outcome;
    snapshot->reason = arena_printf(arena, "%s", search_failure(slice->search, &outcome));
    snapshot->failure =
        outcome == OUTCOME_UNSUPPORTED ? KERNEL_UNSUPPORTED : KERNEL_NO_DEFINED_CASE;
  }
  // Where the store will get the state late or never, the next slice needs it from here.
  if (slice->campaign->goal) {
    SearchMemory *memory = slice->kernel->search;
    arena_reset(&memory->state_arena);
    memory->state = arena_copy(&memory->state_arena, snapshot->state,
                               memory->state_size = snapshot->state_size);
  }
  slice->last_snapshot = process_clock();
  return snapshot;
}

static void post(TimeSlice *slice, Batch *batch, bool is_last) {
  bool wants_snapshot =
      is_last || process_clock() - slice->last_snapshot > SECONDS_BETWEEN_SNAPSHOTS;
  for (size_t t = 0; t < slice->campaign->target_count; t++)
    wants_snapshot |= slice->quotas[t].wants_snapshot;
  if (wants_snapshot)
    batch->snapshot = take_snapshot(slice, &batch->arena);
  slice->kernel->is_in_time_slice = !is_last;
  job_post(slice->job, batch);
}

// Each case is a file that waits for the disk, so until the end this gets a fixed part of the time.
static void save_corpus(TimeSlice *slice) {
  Campaign *campaign = slice->campaign;
  FuzzedKernel *kernel = slice->kernel;
  double before = process_clock(), *spent = job_corpus_seconds(slice->job);
  bool is_due = campaign->goal || campaign->stop || kernel->is_exhausted ||
                *spent < CORPUS_PART * (before - campaign->start);
  if (!is_due || !kernel->search->has_unsaved_corpus || kernel->program->is_copy ||
      campaign->options->provider.cases_each)
    return;
  Error error;
  if (!corpus_save(store_folder(campaign->options->store), &slice->options, lead_options(kernel),
                   slice->search, &error))
    campaign_fail(campaign, error.message);
  kernel->search->has_unsaved_corpus = false;
  *spent += process_clock() - before;
}

// Where only totals are kept, a search that is resumed finds its earlier cases again, and passes
// over them. False if it was stopped first.
static bool catch_up(TimeSlice *slice) {
  uint64_t produced = slice->campaign->options->provider.cases_each ? slice->kernel->produced : 0;
  Arena arena = {0};
  SearchStatus status = SEARCH_MORE;
  for (uint64_t found;
       status == SEARCH_MORE && (found = search_statistics(slice->search).defined) < produced;
       arena_reset(&arena))
    status = search_next(slice->search, produced - found, &arena, &(SearchBatch){0});
  arena_free(&arena);
  return status != SEARCH_STOPPED;
}

static bool is_lingering_wanted(const TimeSlice *slice) {
  for (size_t t = 0; t < slice->campaign->target_count; t++)
    if (slice->quotas[t].lingers)
      return true;
  return false;
}

bool time_slice_run(Job *job, FuzzedKernel *kernel, uint64_t cases, double seconds) {
  double end = process_clock() + seconds;
  TimeSlice *slice = time_slice_begin(job, kernel);
  if (!slice)
    return false;
  slice->end = end;
  slice->last_snapshot = process_clock();
  kernel->may_linger = cases == UINT64_MAX;
  bool was_novel = false;
  for (bool is_last = !catch_up(slice); !is_last;) {
    Batch *batch = batch_create(kernel->program, kernel);
    SearchBatch found;
    double before = process_clock();
    SearchStatus status =
        search_next(slice->search, size_min(cases, LARGEST_BATCH), &batch->arena, &found);
    cases -= found.count;
    for (size_t i = 0; i < found.count; i++)
      was_novel |= found.cases[i].is_novel;
    fill_batch(slice, batch, &found, process_clock() - before);
    bool lingers = is_lingering_wanted(slice);
    search_linger(slice->search, lingers);
    slice->end = lingers ? end + LONGEST_OVERSTAY : end;
    kernel->is_exhausted = status == SEARCH_EXHAUSTED;
    is_last = status != SEARCH_MORE || !cases || is_over(slice);
    post(slice, batch, is_last);
  }
  save_corpus(slice);
  release(slice);
  return was_novel;
}

static uint64_t count_hits(TimeSlice *slice) {
  job_await_settled(slice->job, slice->kernel->program, INFINITY);
  const KernelRecord *record = ledger_record(slice->kernel->ledger);
  uint64_t count = 0;
  for (size_t i = 0; i < record->hits.count; i++)
    count += record->hits.items[i].count;
  return count;
}

bool time_slice_run_case(TimeSlice *slice, SearchCase *found) {
  uint64_t hits = count_hits(slice);
  Batch *batch = batch_create(slice->kernel->program, slice->kernel);
  fill_batch(slice, batch, &(SearchBatch){found, 1}, 0);
  post(slice, batch, false);
  return count_hits(slice) > hits;
}

void time_slice_end(TimeSlice *slice) {
  post(slice, batch_create(slice->kernel->program, slice->kernel), true);
  save_corpus(slice);
  release(slice);
}
