// Turns a kernel's batches into its record. The record's strings lie in fixed buffers, since they
// are replaced for as long as a campaign runs.
#include "harness/campaign/ledger.h"

#include "harness/campaign/scheduler.h"
#include "oracles/support/base/size.h"
#include "oracles/support/formats/source_file.h"

enum { REASON_SIZE = 400 };

typedef struct {
  Tally *tally;                  // In the record; NULL if the target takes no part.
  char skip_reason[REASON_SIZE]; // The latest.
} Column;

struct Ledger {
  const FuzzedKernel *kernel;
  Campaign *campaign;
  Arena *arena;
  KernelRecord record;
  Column *columns;        // For each target.
  size_t *physical_lines; // For each of Kernel.lines, its line in the source's text.
  size_t line_count;
  // What the record's reason is made of once a target has run a case, and that reason.
  char limitation[REASON_SIZE], uninitialised[REASON_SIZE], reason[3 * REASON_SIZE];
};

static void map_lines(Ledger *ledger, const Kernel *kernel) {
  const Source *source = &ledger->kernel->program->provided.source;
  bool has_marks = strstr(source->text, "#line ");
  size_t *physical = ARENA_ARRAY(ledger->arena, size_t, kernel->line_count), count = 0;
  for (size_t i = 0; i < kernel->line_count; i++) {
    if (kernel->lines[i].file)
      physical[i] =
          has_marks ? source_line_number(source, kernel->lines[i]) : kernel->lines[i].line;
    count = size_max(count, physical[i]);
  }
  ledger->physical_lines = physical;
  ledger->line_count = kernel->line_count;
  KernelRecord *record = &ledger->record;
  if (record->line_count != count)
    record->lines = arena_alloc(ledger->arena, record->line_count = count);
  if (record->branch_count != kernel->branch_count)
    record->branches = arena_alloc(ledger->arena, record->branch_count = kernel->branch_count);
}

Ledger *ledger_open(FuzzedKernel *kernel, const Kernel *model) {
  FuzzedProgram *program = kernel->program;
  Campaign *campaign = program->campaign;
  Ledger *ledger = ARENA_NEW(&program->arena, Ledger);
  *ledger = (Ledger){kernel, campaign, &program->arena,
                     .record = {program->record.file, kernel->name, program->record.source_hash,
                                program->stream,
                                ARENA_ARRAY(&program->arena, Tally, campaign->target_count),
                                .reason = "the campaign stopped before a target ran a case"},
                     .columns = ARENA_ARRAY(&program->arena, Column, campaign->target_count)};
  KernelRecord *record = &ledger->record;
  for (size_t t = 0; t < campaign->target_count; t++)
    if (kernel->instances[t].takes_part)
      (ledger->columns[t].tally = &record->tallies[record->tally_count++])->target =
          &campaign->targets[t];
  if (!program->provided.is_derived)
    record->problems = ARENA_NEW(ledger->arena, Problems);
  store_load(campaign->options->store, record, ledger->arena);
  kernel->produced = record->generated;
  for (size_t t = 0; t < campaign->target_count && campaign->scheduler->is_repeatable; t++)
    if (ledger->columns[t].tally) {
      kernel->instances[t].loss = ledger->columns[t].tally->loss;
      kernel->instances[t].unconfirmed = ledger->columns[t].tally->unconfirmed;
    }
  map_lines(ledger, kernel->is_exhausted ? model : kernel->instances[kernel->lead].kernel);
  if (kernel->is_exhausted) {
    record->status = model->unsupported ? KERNEL_UNSUPPORTED : KERNEL_NO_TARGET;
    record->reason = model->unsupported
                         ? model->unsupported
                         : "it was only compiled: no target that runs kernels has it";
  }
  if (kernel->is_exhausted || record->status == KERNEL_NOT_REACHED)
    ledger_save(ledger, NULL);
  return ledger;
}

const KernelRecord *ledger_record(const Ledger *ledger) {
  return &ledger->record;
}

static void add_tally(Column *column, const Tally *more, Arena *arena) {
  Tally *tally = column->tally;
  tally->compared += more->compared;
  for (size_t i = 0; i < more->skip_count; i++)
    tally_skip(tally, more->skips[i].reason, more->skips[i].count, arena);
  tally->unconfirmed += more->unconfirmed;
  tally->loss += more->loss;
  for (size_t i = 0; i < ROUTE_COUNT; i++)
    tally->routes[i] += more->routes[i];
  if (more->reason) {
    snprintf(column->skip_reason, REASON_SIZE, "%s", more->reason);
    tally->reason = column->skip_reason;
  }
}

static void explain_status(Ledger *ledger) {
  KernelRecord *record = &ledger->record;
  if (!record->compared)
    return;
  bool is_vacuous = record->status == KERNEL_VACUOUS;
  snprintf(ledger->reason, sizeof ledger->reason, "%s%s%s%s",
           is_vacuous ? record_vacuity(record) : "", is_vacuous ? ledger->uninitialised : "",
           is_vacuous && *ledger->limitation ? "; " : "", ledger->limitation);
  record->reason = ledger->reason;
}

static void blame_targets(Ledger *ledger, const char *why) {
  ledger->record.status = KERNEL_NO_TARGET;
  ledger->record.reason = arena_printf(
      ledger->arena, "%s: %s", ledger->campaign->targets[ledger->kernel->lead].about.id, why);
}

// A case counts once, however many targets ran it.
static void count_cases(Ledger *ledger, Batch *batch) {
  struct {
    const Expectation *expectation; // Of a target that ran it, or NULL.
    uint64_t hash;
    bool has_pass, is_divergent;
  } *cases = arena_alloc(&batch->arena, batch->case_count * sizeof *cases);
  for (const Task *task = batch->tasks; task < batch->tasks + ledger->campaign->target_count;
       task++)
    for (size_t i = 0; i < task->count; i++) {
      const TaskResult *result = &task->results[i];
      size_t n = result->number;
      if (!cases[n].expectation &&
          (result->result == OBSERVED_PASS || result->result == OBSERVED_FAILURE))
        cases[n].expectation = task->launches[i].expectation;
      if (result->result == OBSERVED_PASS) {
        cases[n].is_divergent |= cases[n].has_pass && cases[n].hash != result->hash;
        cases[n].has_pass = true;
        cases[n].hash = result->hash;
      }
    }
  for (size_t i = 0; i < batch->case_count; i++) {
    if (!cases[i].expectation)
      continue;
    record_add_case(&ledger->record, cases[i].expectation);
    ledger->record.divergent += cases[i].is_divergent;
    const Position *store = cases[i].expectation->uninitialised_store;
    if (store && store->file && !*ledger->uninitialised)
      snprintf(ledger->uninitialised, REASON_SIZE, "; %s:%u stores an uninitialised value",
               store->file, store->line);
  }
}

void ledger_add_cases(Ledger *ledger, Batch *batch) {
  bool have_all_skipped = true;
  for (size_t t = 0; t < ledger->campaign->target_count; t++)
    if (ledger->columns[t].tally) {
      add_tally(&ledger->columns[t], &batch->tasks[t].tally, ledger->arena);
      have_all_skipped &= ledger->columns[t].tally->skipped > 0;
    }
  count_cases(ledger, batch);
  explain_status(ledger);
  if (have_all_skipped && !ledger->record.compared && ledger->record.status == KERNEL_NOT_REACHED)
    blame_targets(ledger, ledger->columns[ledger->kernel->lead].skip_reason);
}

void ledger_add_hits(Ledger *ledger, const Task *task) {
  for (size_t i = 0; i < task->hits.count; i++) {
    record_add_hit(&ledger->record, task->hits.items[i], ledger->arena);
    campaign_note_hit(ledger->campaign, task->hits.items[i]);
  }
}

void ledger_add_snapshot(Ledger *ledger, const Snapshot *snapshot) {
  KernelRecord *record = &ledger->record;
  const SearchStatistics *statistics = &snapshot->statistics;
  record->generated = snapshot->generated;
  record->shapes = statistics->shapes;
  if (snapshot->problems)
    *record->problems = *snapshot->problems;
  // Every shard of one stream meets all of these, so only the first counts them.
  if (!ledger->kernel->program->is_split || !ledger->campaign->options->shard) {
    record->undefined = statistics->undefined;
    record->undecided = statistics->undecided;
  }
  uint8_t *branches = (uint8_t *)record->branches, *lines = (uint8_t *)record->lines;
  for (size_t i = 0; i < record->branch_count; i++)
    branches[i] |= statistics->branches[i];
  for (size_t i = 0; i < ledger->line_count; i++)
    if (ledger->physical_lines[i])
      lines[ledger->physical_lines[i] - 1] |= statistics->lines[i] ? 3 : 1;
  snprintf(ledger->limitation, REASON_SIZE, "%s", snapshot->limitation ? snapshot->limitation : "");
  explain_status(ledger);
  if (snapshot->reason && !snapshot->generated) {
    record->status = snapshot->failure;
    record->reason = arena_printf(ledger->arena, "%s", snapshot->reason);
  }
}

void ledger_save(const Ledger *ledger, const Snapshot *snapshot) {
  const CampaignOptions *options = ledger->campaign->options;
  if (snapshot && !options->provider.cases_each)
    store_save_search(options->store, &ledger->record, snapshot->state, snapshot->state_size);
  else
    store_save(options->store, &ledger->record);
}

void ledger_note_obstacle(Ledger *ledger) {
  const FuzzedKernel *kernel = ledger->kernel;
  if (ledger->record.status != KERNEL_NOT_REACHED || kernel->lead == SIZE_MAX ||
      fuzzed_kernel_runs_anywhere(kernel))
    return;
  blame_targets(ledger, kernel->program->builds[kernel->lead].obstacle);
  ledger_save(ledger, NULL);
}
