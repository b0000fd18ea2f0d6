// The case's file gets a record with a hit, so that the finding is put aside once its source
// changes.
#include "harness/commands/keep.h"

bool keep_failure(const Intake *intake, const char *path, Suspect suspect, Arena *arena,
                  const char **id, Error *error) {
  RunnerPool pool = {.cancel = intake->cancel};
  *id = NULL;
  bool ok = intake_failure(intake, &pool, suspect, arena, id, error);
  runner_pool_free(&pool);
  if (!*id)
    return ok;
  const PreparedTest *test = &suspect.test;
  const Source *source = test->compilation.source;
  KernelRecord record = {path, test->kernel ? test->kernel->signature.name : "",
                         output_hash((const uint8_t *)source->text, source->size),
                         .tallies = &(Tally){.target = test->compilation.target}, .tally_count = 1};
  store_load(intake->store, &record, arena);
  if (test->kernel) {
    record_add_case(&record, prepared_expectation(test));
    record.tallies->compared++;
  }
  record_add_hit(&record, *id, arena);
  store_save(intake->store, &record);
  return ok;
}
