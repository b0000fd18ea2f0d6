// What a search consists of. Nothing outside this folder looks inside.
#pragma once

#include "fuzz/search/coverage.h"
#include "fuzz/search/pool.h"

// One way in which attempts have ended without a case.
typedef struct {
  uint64_t count;
  uint32_t kind, line;
  char text[496];
} Obstacle;

// Everything that changes, but for the candidates and the coverage arrays. It is saved as it lies
// in memory: a change here needs a new STATE_VERSION.
typedef struct {
  Random random;
  uint64_t attempts, defined, undefined, undecided, last_novel;
  uint64_t work, heavy_work, solving_work;
  uint64_t seeds_taken, turn;
  uint64_t doublings, item_steps, case_steps; // As in Probe.
  uint64_t narrow_rounds; // The latest rounds in a row whose best case had one work-item.

  // The rounds so far, and the present one's attempts, cases and work.
  uint64_t round, round_attempts, round_cases, round_work;

  // Since the latest case.
  uint64_t failures, failed_work, rejections, new_undefined, new_undecided;

  uint64_t best_quality, written, unchecked; // Over all cases.
  uint64_t shape_bits;
  FeatureSet features, shapes;
  uint32_t recent[1024]; // Hashes of cases, each at a place that it selects.
  Obstacle obstacles[4];
  // The most work-items, in all and in a group: in a case that wrote something, and in one whose
  // work-items got in each other's way. `conflict` is the first of those.
  size_t defined_items, defined_group, conflict_items, conflict_group;
  Obstacle conflict;
} Progress;

struct Search {
  SearchOptions options;
  Space space;
  Probe probe;
  Progress progress;
  Pool pool;
  PoolEntry base; // The round's latest good case. It has no arena until the round has a case.
  uint8_t *branches;
  bool *lines;
  size_t branches_covered;
  bool lingers;
  Arena arena, scratch;
};
