// What a finding shows of the bug behind it, and how alike two such showings are. A bug's key
// spells its evidence out, so a list of keys is enough to recognise the bugs in it.
#pragma once

#include "harness/finding/message.h"

typedef struct {
  const char *family; // Of the driver.
  // "wrong-code" for all that a miscompiled kernel may do: a wrong result, a stray write, a crash
  // of its own or a hang. "crash" for one of the driver. Otherwise the kind of failure.
  // "runtime" for wrong bytes, wherever they show, and for a crash that names no cause, if these
  // come only through a route that tests the runtime.
  const char *class;
  Message message;
  Strings passing, failing; // The names of the switches that were tried, by result.
  Strings late;             // Those of `passing` that earlier versions of the driver lack.
  bool is_pinpointed;       // `passing` is one switch that pinpoints; what the others do is chance.
  const char *pass;         // The guilty pass, or "".
  Strings features;
  bool is_minimal; // The features are what the bug needs. Otherwise they only include that.
  bool is_presumed_minimal; // It is so only by its size.
  Wrongness wrongness;

  // Where one wrong value stands again and again for one right value: a hash of the two. Else 0.
  uint64_t substitution;

  const char *route; // As itinerary_names(), or "" for the plain route.
  Strings calls;     // Finding.route_calls
  bool tests_runtime, builds_otherwise;
} Evidence;

Evidence evidence_of(const Finding *finding, Arena *arena);
const char *evidence_family(const TargetIdentity *target, Arena *arena);
bool evidence_has_builtin(const Evidence *evidence);
// Copies what it points to into `arena`.
void evidence_keep(Evidence *evidence, Arena *arena);

// Such as "pocl:wrong-code:passes=cbs:needs=barrier,loop". It has no space and no '#'.
const char *evidence_key(const Evidence *evidence, Arena *arena);
// False if `key` is none.
bool evidence_from_key(const char *key, Arena *arena, Evidence *evidence);

// From 0, for two that cannot be one bug, to 1. From LIKENESS_SAME on they are taken for one. From
// LIKENESS_SETTLED on, reducing them further is unlikely to tell them apart.
#define LIKENESS_SAME 0.5
#define LIKENESS_SETTLED 0.8
double evidence_likeness(const Evidence *one, const Evidence *other);

// The name of the case in seeds/bugs that is most like it, or NULL if none is close.
const char *evidence_known_bug(const Evidence *evidence, Arena *arena);
