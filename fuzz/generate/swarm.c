// Chooses the features of each generated kernel, preferring combinations that have not been tried.
// The choice depends only on the seed, so that `gen --seed N` always prints the same program. To
// know what has been tried, seeds come in runs, and a seed replays the choices of those before it
// in its run. Of a few random mixes, each kernel takes the one with the greatest share of new
// triples of features.
#include "fuzz/generate/swarm.h"

#include "fuzz/generate/generator.h"

enum { RUN_LENGTH = 250, BARRIER_PERCENT = 55, C3_PERIOD = 5 };

static const struct {
  const char *name;
  unsigned with_barriers, without_barriers;
  const char *macro;
} features[] = {
#define X(constant, ...) {__VA_ARGS__},
    FEATURES(X)
#undef X
};

// For each pair of features, the third ones that have come with it.
typedef FeatureSet Tried[FEATURE_COUNT][FEATURE_COUNT];

const char *feature_name(Feature feature) {
  return features[feature].name;
}

const char *feature_macro(Feature feature) {
  return features[feature].macro;
}

bool swarm_wants_c3(uint64_t seed) {
  return seed % C3_PERIOD == C3_PERIOD - 1;
}

static FeatureSet draw(Random *random, bool has_barriers, FeatureSet allowed, Feature end) {
  FeatureSet set = 0;
  for (Feature feature = 0; feature < end; feature++)
    if (random_chance(random, has_barriers ? features[feature].with_barriers
                                           : features[feature].without_barriers))
      set |= feature_bit(feature);
  return set & allowed;
}

// In 1024ths. As a share, it does not favour large mixes.
static unsigned novelty(FeatureSet set, Tried tried, bool marks) {
  unsigned fresh = 0, all = 1;
  for (FeatureSet first = set; first; first &= first - 1)
    for (FeatureSet second = first & (first - 1); second; second &= second - 1) {
      FeatureSet thirds = second & (second - 1);
      FeatureSet *seen = &tried[__builtin_ctzll(first)][__builtin_ctzll(second)];
      fresh += (unsigned)__builtin_popcountll(thirds & ~*seen);
      all += (unsigned)__builtin_popcountll(thirds);
      *seen |= marks ? thirds : 0;
    }
  return 1024 * fresh / all;
}

static FeatureSet allowed_features(uint64_t seed, unsigned kernel) {
  FeatureSet allowed = 0;
  for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
    bool needs_c3 = feature == FEATURE_SUB_GROUPS || feature == FEATURE_COLLECTIVES ||
                    feature == FEATURE_GLOBAL_TABLES;
    if ((kernel || !features[feature].macro) && (!needs_c3 || swarm_wants_c3(seed)))
      allowed |= feature_bit(feature);
  }
  return allowed;
}

void swarm_choose(uint64_t seed, unsigned candidates, FeatureSet *kernels) {
  Tried tried = {0};
  uint64_t first = seed - seed % RUN_LENGTH;
  Random random = {~first};
  random.state = random_bits(&random);
  for (uint64_t step = 0; step <= seed - first; step++)
    for (unsigned kernel = 0; kernel < GENERATED_KERNELS; kernel++) {
      bool has_barriers = random_chance(&random, BARRIER_PERCENT);
      FeatureSet allowed = allowed_features(first + step, kernel);
      unsigned best = 0;
      for (unsigned i = 0; i < candidates; i++) {
        FeatureSet set = draw(&random, has_barriers, allowed, FIRST_FEATURE_OF_MIXES);
        unsigned score = 1 + novelty(set, tried, false);
        if (score > best) {
          best = score;
          kernels[kernel] = set;
        }
      }
      novelty(kernels[kernel], tried, true);
    }
}

FeatureSet swarm_draw(uint64_t seed, unsigned kernel, Random *random) {
  bool has_barriers = random_chance(random, BARRIER_PERCENT);
  FeatureSet set = draw(random, has_barriers, allowed_features(seed, kernel), FEATURE_COUNT);
  return features_have(set, FEATURE_IMAGES) ? set : set & ~feature_bit(FEATURE_SAMPLERS);
}
