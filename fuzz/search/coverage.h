// What a defined case did, as a list of features: the feedback for our search and for AFL++'s map.
#pragma once

#include "fuzz/search/probe.h"

// A hash of something that happened.
typedef uint32_t Feature;

typedef struct {
  const Feature *features; // There may be repeats.
  size_t count;
  bool is_finite; // It stored something other than NaN and infinity.
} Coverage;

// After a defined run of `candidate`.
Coverage coverage_collect(const Probe *probe, const Candidate *candidate, Arena *arena);

typedef enum { ORDER_LESS, ORDER_EQUAL, ORDER_GREATER, ORDER_NONE } Order;
Order comparison_order(const Comparison *comparison);
Feature comparison_feature(const Comparison *comparison, Order order);

// Features seen so far. Two features may share a bit.
typedef struct {
  uint64_t words[1024];
} FeatureSet;

bool feature_set_has(const FeatureSet *set, Feature feature);
// Whether it is new.
bool feature_set_add(FeatureSet *set, Feature feature);
