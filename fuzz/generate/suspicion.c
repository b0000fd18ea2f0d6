// Counts failures by construct. Blame only spares kernels a run and never merges findings, so a
// wrong guess hides no failure that was seen. The conformance suite tests each built-in in any
// case.
#include "fuzz/generate/suspicion.h"

enum { LEAST_FAILURES = 3, TIMES_THE_USUAL = 3 };

// Its failures exceed, by LEAST_FAILURES, several times what the other kernels' rate would give.
static bool stands_out(const Suspicion *suspicion, size_t row) {
  uint64_t kernels = suspicion->with[row].kernels, failures = suspicion->with[row].failures;
  uint64_t other_kernels = suspicion->all.kernels - kernels + 1;
  uint64_t other_failures = suspicion->all.failures - failures;
  return failures >= LEAST_FAILURES + TIMES_THE_USUAL * kernels * other_failures / other_kernels;
}

void suspicion_note(Suspicion *suspicion, const Constructs *used, bool has_failed) {
  suspicion->all.kernels++;
  suspicion->all.failures += has_failed;
  for (size_t row = 0; row < CONSTRUCT_COUNT; row++) {
    if (!used->has[row])
      continue;
    suspicion->with[row].kernels++;
    suspicion->with[row].failures += has_failed;
    suspicion->blamed.has[row] |= has_failed && stands_out(suspicion, row);
  }
}

void suspicion_convict(Suspicion *suspicion, size_t construct) {
  suspicion->blamed.has[construct] = true;
}

bool suspicion_blames(const Suspicion *suspicion, const Constructs *used) {
  for (size_t row = 0; row < CONSTRUCT_COUNT; row++)
    if (used->has[row] && suspicion->blamed.has[row])
      return true;
  return false;
}
