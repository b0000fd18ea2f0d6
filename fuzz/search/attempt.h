// One attempt at a case, in two steps: propose a candidate, and then try to make it defined.
#pragma once

#include "fuzz/search/repair.h"
#include "fuzz/search/state.h"

typedef enum { ATTEMPT_USUAL, ATTEMPT_SEED, ATTEMPT_SOLVING, ATTEMPT_HEAVY } AttemptKind;

typedef struct {
  AttemptKind kind;
  Candidate candidate;
  Freedom freedom;
} Attempt;

// The candidate lives in the search's scratch arena.
Attempt attempt_propose(Search *search);
// The search's probe then holds the candidate's run.
bool attempt_make_defined(Search *search, Attempt *attempt);

// A round that has found no case after so many attempts is given up.
enum { MOST_OPENING_ATTEMPTS = 14 };
