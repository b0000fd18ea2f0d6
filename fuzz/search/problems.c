// Keeps the best case of each problem. A case's file is named by its hash, so that shards and jobs
// which save other cases of one problem never replace each other's.
#include "fuzz/search/problems.h"

#include "fuzz/search/corpus.h"
#include "oracles/support/base/file.h"
#include "oracles/support/formats/case_file.h"
#include "oracles/support/formats/source_file.h"

#include <inttypes.h>
#include <stdio.h>

// A new example must be this much smaller, so that few are ever written.
enum { MUCH_SMALLER = 8, SMALL_ENOUGH = 4096 };

const char *problem_cause_name(ProblemCause cause) {
  return (const char *const[]){"kernel", "launch", "values", "invented"}[cause % CAUSE_COUNT];
}

// Its entry, which has no cases if it is new. NULL if likelier problems fill the list.
static Problem *find(Problems *problems, const Fault *fault, ProblemCause cause) {
  const char *kind = fault_name(fault->kind),
             *file = fault->position.file ? fault->position.file : "";
  Problem *last = problems->items;
  for (Problem *one = last; one < problems->items + problems->count; one++) {
    if (one->line == fault->position.line && !strcmp(one->kind, kind) &&
        !strncmp(one->file, file, sizeof one->file - 1))
      return one;
    if (one->cause > last->cause || (one->cause == last->cause && one->cases < last->cases))
      last = one;
  }
  if (problems->count < MOST_PROBLEMS)
    last = &problems->items[problems->count++];
  else if (last->cause <= cause)
    return NULL;
  *last = (Problem){.line = fault->position.line};
  snprintf(last->kind, sizeof last->kind, "%s", kind);
  snprintf(last->file, sizeof last->file, "%s", file);
  return last;
}

void problem_log_note(ProblemLog *log, const Case *input, const Fault *fault, ProblemCause cause,
                      const char *invention) {
  Problem *problem = find(&log->problems, fault, cause);
  if (!problem)
    return;
  uint64_t weight = case_bytes(input) + ndrange_work_items(&input->range);
  bool is_smaller = problem->weight > SMALL_ENOUGH && weight < problem->weight / MUCH_SMALLER;
  if (problem->cases++ && cause >= problem->cause && !(cause == problem->cause && is_smaller))
    return;
  problem->cause = cause;
  problem->weight = weight;
  snprintf(problem->message, sizeof problem->message, "%s%s%s", fault->message,
           invention ? "; in this case " : "", invention ? invention : "");
  __auto_type example = &log->examples[problem - log->problems.items];
  arena_reset(&example->arena);
  example->input = case_copy(input, &example->arena);
}

bool problem_log_save(ProblemLog *log, const char *out, const SearchOptions *options,
                      const char *build_options, Error *error) {
  bool ok = true;
  for (size_t i = 0; ok && i < log->problems.count; i++) {
    if (!log->examples[i].input)
      continue;
    Problem *problem = &log->problems.items[i];
    Arena *arena = &log->examples[i].arena;
    CaseFile file = case_file_of(options->source, "", build_options, log->examples[i].input, arena);
    const char *name = corpus_name(options, build_options, arena);
    const char *folder = arena_printf(arena, "%s/problems/%s", out, name);
    const char *source = path_join(arena, folder, file.source);
    snprintf(problem->example, sizeof problem->example, "problems/%s/line-%u-%08" PRIx32 ".json",
             name, problem->line, (uint32_t)case_hash(&file.input));
    ok = (file_exists(source) ||
          (folder_make(folder, error) && source_save(folder, options->source, error))) &&
         // Syncing would have each kernel's first time slice wait for the disk.
         case_file_write_unsynced(path_join(arena, out, problem->example), &file,
                                  &options->kernel->signature, error);
    log->examples[i].input = NULL;
    arena_free(arena);
  }
  return ok;
}

void problem_log_free(ProblemLog *log) {
  for (size_t i = 0; i < MOST_PROBLEMS; i++)
    arena_free(&log->examples[i].arena);
}
