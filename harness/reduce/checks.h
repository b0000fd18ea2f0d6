// Checks smaller versions of a finding, several at a time: whether each is defined, and whether it
// fails as the original does.
#pragma once

#include "harness/judge/attempt.h"
#include "harness/judge/gravity.h"

// A test with its own source and cases, and what became of it.
typedef struct {
  TestCase test;
  Attempt attempt;
  Arena arena;
  bool is_defined, fails;
} Version;

// `test` is copied, and must not be the version's own.
void version_set(Version *version, const TestCase *test);
void version_free(Version *version);

enum { MOST_BUNDLED = 6 }; // Versions in one build.

// Set the first four fields, and zero the rest.
typedef struct {
  const Target *target;
  unsigned jobs;
  unsigned attempts; // Runs in which a version must fail once.
  // Its runners are kept warm. For a hang they wait only briefly, and so blame no driver.
  RunnerPool pool;

  Runner **runners; // One for each job.
  bool makes_bundles;
  // How the original fails.
  Symptom symptom;
  Reruns reruns;
  uint64_t step_budget;
  unsigned caveats, extensions; // A smaller version may have no others.
  Ground ground;
  Wrongness wrongness;
} Checks;

// Sees the original fail in a fresh process with a failure of this `kind`, and learns how. Call
// checks_free() whatever it gives.
bool checks_begin(Checks *checks, Version *original, FailureKind kind, Arena *arena, Error *error);
void checks_free(Checks *checks);

// Prepares each version, and sets `is_defined`.
void checks_define(const Checks *checks, Version **versions, size_t count);
// Sets `fails` of versions that are defined. With more of them than jobs, they share builds.
void checks_run(const Checks *checks, Version **versions, size_t count);
// Sets `makes_bundles`, by whether this version, which is defined and fails, does so in a bundle.
void checks_try_bundle(Checks *checks, Version *version);
// Whether a defined version fails in one of `runs` fresh processes, alone, with the full timeout.
bool checks_afresh(const Checks *checks, Version *version, unsigned runs);
