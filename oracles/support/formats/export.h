// A case as a test for other tools. Each gives NULL, and why, where its format cannot hold the
// case.
#pragma once

#include "oracles/support/model/expectation.h"

typedef struct {
  const char *name; // Of the test.
  const Source *source;
  const char *options;
  const Signature *signature;
  const Case *input;
  const Expectation *expectation;
  // The wrong value that the test is there to catch, in argument `argument`. May be NULL.
  const Mismatch *mismatch;
  size_t argument;
} Export;

// A .cl file for piglit's cl-program-tester, which passes every result that the oracle allows.
char *export_piglit(const Export *export, Arena *arena, Error *error);
// A .sim file for oclgrind-kernel, which dumps the outputs. It names its source "kernel.cl".
char *export_sim(const Export *export, Arena *arena, Error *error);
