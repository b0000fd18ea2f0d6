// A compiled kernel: what it takes, its branches and lines, and the register code that runs it.
#pragma once

#include "oracles/support/model/signature.h"
#include "oracles/support/model/source.h"

typedef struct Code Code;

// A two-way branch of the source. A switch is one branch for each of its cases.
typedef struct {
  Position position;
  bool leaves_loop;
  ArgumentSet inputs;
} Branch;

typedef struct {
  Signature signature;
  Position position;
  const char *unsupported; // Names a construct that the oracle lacks; or NULL.
  // Kernels with equal fingerprints give equal expectations, whatever profile each was built for.
  uint64_t fingerprint;
  const Branch *branches;
  size_t branch_count;
  const Position *lines; // Each source line that has code, called functions included.
  size_t line_count;
  const Code *code;
} Kernel;
