// libclverdict-afl.so, the custom mutator that afl-fuzz loads (AFL++'s docs/custom_mutators.md).
// AFL++ keeps the queue and picks the parent. This applies the search's own mutators, solver and
// repair to it, with an oracle of its own, so that the target mostly gets defined cases.
#include "fuzz/afl/job.h"
#include "fuzz/search/generate.h"
#include "fuzz/search/mutate.h"
#include "fuzz/search/packing.h"
#include "fuzz/search/repair.h"
#include "fuzz/search/shape.h"
#include "fuzz/search/solve.h"

#include <stdio.h>
#include <stdlib.h>

enum { MUTATIONS_PER_PARENT = 256 };

// A kernel is compiled when AFL++ first picks an input for it.
typedef struct {
  const AflKernel *given;
  AflKey key;
  bool is_tried;
  Program *program;
  const Profile *profile;
  SearchOptions options; // Its kernel is NULL if it cannot be used.
  Space space;
  Probe probe;
  FeatureSet seen;
  uint64_t turn, round;
} Subject;

typedef struct {
  Arena arena, scratch;
  AflJob job;
  Subject *subjects;
  Random random;
} Mutator;

void *afl_custom_init(void *afl, unsigned seed) {
  (void)afl;
  Arena arena = {0};
  Mutator *mutator = ARENA_NEW(&arena, Mutator);
  *mutator = (Mutator){.arena = arena, .random = {seed}};
  const char *path = getenv(AFL_JOB_VARIABLE);
  Error error = {AFL_JOB_VARIABLE " must name the file OUT/afl/job of `clverdict afl --prepare`"};
  if (!path || !afl_job_read(path, &mutator->arena, &mutator->job, &error)) {
    fprintf(stderr, "clverdict: %s\n", error.message); // afl-fuzz takes no error from here.
    exit(2);
  }
  mutator->subjects = ARENA_ARRAY(&mutator->arena, Subject, mutator->job.kernels.count);
  for (size_t i = 0; i < mutator->job.kernels.count; i++) {
    const AflKernel *kernel = &mutator->job.kernels.items[i];
    mutator->subjects[i].given = kernel;
    mutator->subjects[i].key = afl_key(&kernel->source, kernel->name);
  }
  return mutator;
}

void afl_custom_deinit(Mutator *mutator) {
  for (size_t i = 0; i < mutator->job.kernels.count; i++) {
    Subject *subject = &mutator->subjects[i];
    if (subject->options.kernel)
      probe_free(&subject->probe);
    if (subject->program)
      program_free(subject->program);
  }
  arena_free(&mutator->scratch);
  Arena arena = mutator->arena;
  arena_free(&arena);
}

static bool open_subject(Mutator *mutator, Subject *subject) {
  enum { LIKELY_SUB_GROUP = 8 }; // Good enough to mutate by. The target asks the driver.
  if (subject->is_tried)
    return subject->options.kernel;
  subject->is_tried = true;
  const AflKernel *given = subject->given;
  Error error;
  subject->profile = &given->profile;
  subject->program = program_compile(&given->source, subject->profile, given->options, &error);
  subject->options = (SearchOptions){
      .kernel = subject->program ? program_find_kernel(subject->program, given->name) : NULL,
      .source = &given->source,
      .profiles = &subject->profile,
      .profile_count = 1,
      .oracle = {.benign_races = mutator->job.benign_races, .sub_group_size = LIKELY_SUB_GROUP},
      .pins = mutator->job.pins.items,
      .pin_count = mutator->job.pins.count};
  if (subject->options.kernel &&
      space_init(&subject->space, &subject->options, &mutator->arena, &error))
    subject->probe = probe_create(&subject->options);
  else
    subject->options.kernel = NULL;
  return subject->options.kernel;
}

// For an input that names no kernel, any.
static Subject *find_subject(Mutator *mutator, const uint8_t *bytes, size_t size) {
  for (size_t i = 0; i < mutator->job.kernels.count; i++)
    if (mutator->subjects[i].key == afl_input_key(bytes, size))
      return &mutator->subjects[i];
  return &mutator->subjects[random_below(&mutator->random, mutator->job.kernels.count)];
}

static bool read_input(const Subject *subject, const uint8_t *bytes, size_t size, Arena *arena,
                       Candidate *candidate) {
  return afl_input_key(bytes, size) == subject->key &&
         packing_read(&subject->space, bytes + sizeof(AflKey), size - sizeof(AflKey), arena,
                      candidate);
}

// Takes one argument's contents from another input of the same kernel.
static void splice(Candidate *candidate, const Candidate *donor, Random *random) {
  if (!candidate->input.argument_count)
    return;
  size_t argument = random_below(random, candidate->input.argument_count);
  const Argument *from = &donor->input.arguments[argument];
  const Argument *to = &candidate->input.arguments[argument];
  if (from->bytes && to->bytes)
    memcpy(to->bytes, from->bytes, size_min(from->size, to->size));
}

static Freedom vary(Subject *subject, Candidate *candidate, const Candidate *donor,
                    Random *random) {
  unsigned choice = (unsigned)random_below(random, 400);
  if (choice < 1) { // Rarely, since a driver may compile for each local size.
    NDRange range = shape_choose(&subject->space, subject->round++, random);
    generate_for_range(candidate, &range, random);
    return FREEDOM_ANY_GROUP;
  }
  if (choice < 3) {
    mutate_heavily(candidate, random);
  } else if (choice < 40) {
    mutate_in_turn(candidate, subject->turn++, random);
  } else if (choice < 60 && donor) {
    splice(candidate, donor, random);
  } else if (choice < 120) {
    (void)probe_run(&subject->probe, candidate);
    if (!solve(&subject->probe, candidate, &subject->seen, random))
      mutate(candidate, random);
  } else {
    mutate(candidate, random);
  }
  return FREEDOM_SAME_BUILD;
}

// The input that names no kernel is a parent too, but each of its children has a new local size.
unsigned afl_custom_fuzz_count(Mutator *mutator, const uint8_t *bytes, size_t size) {
  bool is_named = find_subject(mutator, bytes, size)->key == afl_input_key(bytes, size);
  return is_named ? MUTATIONS_PER_PARENT : 2;
}

// A result of 0 bytes makes afl-fuzz go on to the next mutation.
size_t afl_custom_fuzz(Mutator *mutator, uint8_t *bytes, size_t size, uint8_t **result,
                       const uint8_t *other, size_t other_size, size_t largest) {
  Random *random = &mutator->random;
  Arena *scratch = &mutator->scratch;
  arena_reset(scratch);
  *result = bytes;
  Subject *subject = find_subject(mutator, bytes, size);
  if (!open_subject(mutator, subject))
    return 0;
  Candidate candidate;
  Freedom freedom = FREEDOM_ONE_WORK_ITEM;
  subject->probe.doublings = 1;
  if (read_input(subject, bytes, size, scratch, &candidate)) {
    Candidate donor;
    bool has_donor = read_input(subject, other, other_size, scratch, &donor);
    freedom = vary(subject, &candidate, has_donor ? &donor : NULL, random);
  } else {
    NDRange range = shape_choose(&subject->space, subject->round++, random);
    candidate = generate_candidate(&subject->space, &range, VALUES_MODEST, random, scratch);
  }
  if (repair(&subject->probe, &candidate, freedom, 0, random)) {
    Coverage coverage = coverage_collect(&subject->probe, &candidate, scratch);
    for (size_t i = 0; i < coverage.count; i++)
      feature_set_add(&subject->seen, coverage.features[i]);
    probe_trim(&subject->probe, &candidate);
  }
  size = packing_size(&candidate);
  uint8_t *packed = arena_reserve(scratch, size);
  packing_write(&candidate, packed);
  *result = afl_input_join(subject->key, packed, size, scratch);
  return sizeof(AflKey) + size <= largest ? sizeof(AflKey) + size : 0;
}
