// Counts the distinct bugs that `fuzz --generate` finds, beside another build of clverdict:
//
//   bench_bugs OTHER FOLDER FUZZ_SECONDS TRIAGE_SECONDS SEEDS ICD...
//
// For each seed, both fuzz all the drivers at the same time, each on half of the cores. This
// build's `triage` then groups the findings of both. The campaigns stay in FOLDER.
#include "oracles/support/base/file.h"
#include "oracles/support/base/json.h"
#include "tests/support/command.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OWN, OTHER, SIDES };

typedef struct {
  size_t findings, bugs;
  size_t settled;   // Bugs that a reduced case or the driver's own words tell from the others,
  size_t of_routes; // and of those, the ones that need a route.
} Count;

// Runs a command for each side, and gives their outputs.
static void run_both(const Strings *commands, const char *const *outputs, Arena *arena) {
  Process processes[SIDES];
  Error error;
  unsigned half = process_core_count() / 2;
  require(half || error_set(&error, "it needs two cores"), &error);
  for (unsigned side = 0; side < SIDES; side++) {
    Strings words = {0};
    LIST_PUSH(arena, words, "taskset");
    LIST_PUSH(arena, words, "-c");
    LIST_PUSH(arena, words, arena_printf(arena, "%u-%u", side * half, side * half + half - 1));
    for (size_t i = 0; i < commands[side].count; i++)
      LIST_PUSH(arena, words, commands[side].items[i]);
    LIST_PUSH(arena, words, NULL);
    int descriptors[] = {-1, open(outputs[side], O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600),
                         -1};
    require(process_start(&(Command){.arguments = words.items}, descriptors, 3, &processes[side],
                          &error),
            &error);
    close(descriptors[1]);
  }
  for (unsigned side = 0; side < SIDES; side++) {
    while (!process_has_ended(&processes[side]))
      sleep(1);
    CommandResult result;
    process_finish(&processes[side], &result);
    require((!result.signal && result.exit_status < 2) ||
                error_set(&error, "the command that writes %s failed", outputs[side]),
            &error);
  }
}

static Strings command_of(const char *const *words, char *const *icds, Arena *arena) {
  Strings command = {0};
  for (; *words; words++)
    LIST_PUSH(arena, command, *words);
  for (; *icds; icds++)
    LIST_PUSH(arena, command, arena_printf(arena, "--icd=%s", *icds));
  return command;
}

static Count count_bugs(const char *path) {
  json_t *summary = json_load_file(path, 0, NULL);
  Count count = {0};
  JSON_EACH(bug, summary, "bugs") {
    bool is_settled = !strstr(json_text(bug, "title"), "(not yet reduced)");
    count.findings += json_array_size(json_object_get(bug, "findings"));
    count.bugs++;
    count.settled += is_settled;
    count.of_routes += is_settled && strstr(json_text(bug, "key"), ":route=");
  }
  json_decref(summary);
  return count;
}

int main(int argc, char **argv) {
  Arena arena = {0};
  Error error;
  require(argc > 6 ||
              error_set(&error,
                        "usage: bench_bugs OTHER FOLDER FUZZ_SECONDS TRIAGE_SECONDS SEEDS ICD..."),
          &error);
  require(!file_exists(argv[2]) || error_set(&error, "%s is there already", argv[2]), &error);
  require(folder_make(argv[2], &error), &error);
  const char *programs[SIDES] = {process_sibling("../clverdict", &arena), argv[1]};
  const char *names[SIDES] = {"this", "other"};
  Count sums[SIDES] = {0};
  setvbuf(stdout, NULL, _IOLBF, 0);
  for (unsigned long seed = 1; seed <= strtoul(argv[5], NULL, 10); seed++) {
    Strings fuzz[SIDES], triage[SIDES];
    const char *fuzzed[SIDES], *triaged[SIDES], *number = arena_printf(&arena, "%lu", seed);
    for (unsigned side = 0; side < SIDES; side++) {
      const char *out = arena_printf(&arena, "%s/%s-%lu", argv[2], names[side], seed);
      fuzzed[side] = arena_printf(&arena, "%s-fuzz.json", out);
      triaged[side] = arena_printf(&arena, "%s-triage.json", out);
      fuzz[side] =
          command_of((const char *[]){programs[side], "fuzz", "--generate", "--seed", number,
                                      "--time", argv[3], "--json", "-o", out, NULL},
                     argv + 6, &arena);
      triage[side] = command_of(
          (const char *[]){programs[OWN], "triage", out, "--time", argv[4], "--json", NULL},
          argv + 6, &arena);
    }
    run_both(fuzz, fuzzed, &arena);
    run_both(triage, triaged, &arena);
    for (unsigned side = 0; side < SIDES; side++) {
      Count count = count_bugs(triaged[side]);
      printf("seed %lu, %s build: %zu findings; %zu distinct bugs, %zu of them through routes; %zu "
             "more not reduced\n",
             seed, names[side], count.findings, count.settled, count.of_routes,
             count.bugs - count.settled);
      sums[side].bugs += count.bugs;
      sums[side].settled += count.settled;
    }
  }
  printf("this build finds %.2f times as many; %.2f with the unreduced bugs of both, and %.2f with "
         "only the other's\n",
         (double)sums[OWN].settled / (double)sums[OTHER].settled,
         (double)sums[OWN].bugs / (double)sums[OTHER].bugs,
         (double)sums[OWN].settled / (double)sums[OTHER].bugs);
  arena_free(&arena);
  return 0;
}
