// The mutators, for our own search and for AFL++. None changes the local size.
#pragma once

#include "fuzz/search/candidate.h"

// Applies a few mutators, drawn by weight.
void mutate(Candidate *candidate, Random *random);
// Changes little, for a kernel in which good cases are rare.
void mutate_gently(Candidate *candidate, Random *random);
// Changes what the outputs hold at first, so that even a kernel with no input gets cases that
// differ.
void mutate_outputs(Candidate *candidate, Random *random);
bool mutate_has_input(const Candidate *candidate);
// Makes the case far heavier: very long loops, or very many groups.
void mutate_heavily(Candidate *candidate, Random *random);
// Puts the `turn`th of the edge values and of the source's constants into the data arguments, so
// that none of them is left to chance. They come round again after mutate_turn_count().
void mutate_in_turn(Candidate *candidate, uint64_t turn, Random *random);
uint64_t mutate_turn_count(const Space *space);
