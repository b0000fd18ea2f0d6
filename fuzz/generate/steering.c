// The size of a program is chosen as in a bandit problem: the one that has paid best of late. Each
// kernel is then drawn from its candidates, with more weight for features that have brought new
// bugs, and less for those that come with repeats.
//
// Only reduction shows for certain whether a failure is a new bug. So the nth failure with one
// signature counts as 1/n² of a new bug, and the rest of it as a repeat.
#include "fuzz/generate/steering.h"

#include "oracles/semantics/builtins/table.h"

#include <math.h>
#include <string.h>

enum { SIGNATURES = 256 };
// Of the time spent on one size. What it brought before that counts half.
static const double HALF_LIFE = 30;
// What an untried size is taken to bring. Sizes that bring nothing end up with equal times.
static const double HOPED_BUGS = 1, HOPED_SECONDS = 5, PATIENCE_SECONDS = 20;
static const double MOST_FAVOUR = 8, BLAMED_WEIGHT = 1e-4;

typedef struct {
  double seconds, kernels, bugs, repeats;
} Yield;

// Of tiny kernels.
typedef struct {
  unsigned tries, failures;
} Trials;

struct Experience {
  FeatureSet lacking;
  uint64_t programs;
  struct {
    double seconds, recent_seconds, recent_bugs;
  } sizes[SIZE_COUNT];
  Yield all, with[FEATURE_COUNT]; // Without the tiny kernels.
  Suspicion suspicion;
  Trials builtins[MOST_BUILTINS], overloads[MOST_BUILTINS][SCALAR_COUNT];
  struct {
    uint64_t signature, count;
  } seen[SIGNATURES];
};

Experience *experience_create(FeatureSet lacking, Arena *arena) {
  Experience *experience = ARENA_NEW(arena, Experience);
  experience->lacking = lacking;
  return experience;
}

static void convict(Experience *experience, size_t builtin) {
  experience->builtins[builtin].failures++;
  suspicion_convict(&experience->suspicion, builtin);
  if (!strcmp(builtin_table[builtin].name, "fma"))
    suspicion_convict(&experience->suspicion, CONSTRUCT_FMA);
}

void experience_note_known(Experience *experience, const char *builtin) {
  for (size_t row = 0; row < builtin_count; row++)
    if (!strcmp(builtin_table[row].name, builtin) && !experience->builtins[row].failures)
      convict(experience, row);
}

// The part of a new bug that a failure counts for.
static double novelty(Experience *experience, KernelSize size, const Traits *traits,
                      Lesson lesson) {
  if (!lesson.signature)
    return 0;
  if (traits && size == SIZE_TINY)
    return !experience->builtins[traits->builtin].failures;
  __auto_type seen = &experience->seen[lesson.signature / 2 % SIGNATURES];
  seen->count = seen->signature == lesson.signature ? seen->count + 1 : 1;
  seen->signature = lesson.signature;
  return pow((double)seen->count, -2);
}

static void add_yield(Yield *yield, Lesson lesson, double bugs) {
  yield->seconds += lesson.seconds;
  yield->kernels++;
  yield->bugs += bugs;
  yield->repeats += lesson.has_failed - bugs;
}

void experience_add(Experience *experience, KernelSize size, const Traits *traits, Lesson lesson) {
  double bugs = novelty(experience, size, traits, lesson), kept = exp2(-lesson.seconds / HALF_LIFE);
  __auto_type own = &experience->sizes[size];
  own->seconds += lesson.seconds;
  own->recent_seconds = kept * own->recent_seconds + lesson.seconds;
  own->recent_bugs = kept * own->recent_bugs + bugs;
  if (!traits)
    return;
  if (size == SIZE_TINY) {
    if (lesson.has_failed) {
      convict(experience, traits->builtin);
      experience->overloads[traits->builtin][traits->scalar].failures++;
    }
    return;
  }
  suspicion_note(&experience->suspicion, &traits->constructs, lesson.has_failed);
  add_yield(&experience->all, lesson, bugs);
  for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
    if (features_have(traits->features, feature))
      add_yield(&experience->with[feature], lesson, bugs);
}

static double promise_of(const Experience *experience, KernelSize size) {
  __auto_type own = &experience->sizes[size];
  double hope = HOPED_BUGS * PATIENCE_SECONDS / (PATIENCE_SECONDS + own->seconds);
  return (own->recent_bugs + hope) / (own->recent_seconds + HOPED_SECONDS);
}

// Results come late, so a choice that was always the best would be made many times over. Each size
// gets the square of its promise as a weight instead.
static KernelSize choose_size(const Experience *experience, Random *random) {
  KernelSize chosen = 0;
  double total = 0;
  for (KernelSize size = 0; size < SIZE_COUNT; size++) {
    double weight = pow(promise_of(experience, size), 2);
    total += weight;
    chosen = random_fraction(random) * total < weight ? size : chosen;
  }
  return chosen;
}

// Each feature's bugs and repeats are held against what its kernels would have brought at the
// usual rates. The ones and twos keep a few results from deciding much.
static double favour(const Experience *experience, FeatureSet features) {
  const Yield *all = &experience->all;
  double product = 1;
  for (Feature feature = 0; feature < FEATURE_COUNT && all->seconds > 0; feature++) {
    const Yield *own = &experience->with[feature];
    if (features_have(features, feature))
      product *= (own->bugs + 1) / (all->bugs * own->seconds / all->seconds + 1) *
                 (all->repeats * own->kernels / all->kernels + 2) / (own->repeats + 2);
  }
  return fmin(fmax(sqrt(product), 1 / MOST_FAVOUR), MOST_FAVOUR);
}

// The least tried function comes first. One that has failed comes back ever more seldom, as its
// other overloads may have other bugs.
static double weight_of_tiny(const Experience *experience, const Traits *traits) {
  const Trials *builtin = &experience->builtins[traits->builtin],
               *overload = &experience->overloads[traits->builtin][traits->scalar];
  double wear = (1.0 + builtin->tries + 2.0 * overload->tries) *
                pow(4, builtin->failures + overload->failures);
  return pow(wear, -4);
}

// The first driver is the one that the program is for. The others only keep out their known bugs.
static double weight_of(Experience *const *drivers, size_t count, KernelSize size,
                        const Traits *traits) {
  if (traits->features & drivers[0]->lacking)
    return 0;
  double weight =
      size == SIZE_TINY ? weight_of_tiny(drivers[0], traits) : favour(drivers[0], traits->features);
  for (size_t i = 0; i < count; i++)
    if (size == SIZE_TINY ? i && drivers[i]->builtins[traits->builtin].failures
                          : suspicion_blames(&drivers[i]->suspicion, &traits->constructs))
      weight *= BLAMED_WEIGHT;
  return weight;
}

static uint8_t choose_kernel(Experience *const *drivers, size_t count, uint64_t seed,
                             KernelSize size, unsigned kernel, Random *random) {
  uint8_t chosen = 0;
  Traits taken = {0};
  double total = 0;
  for (unsigned choice = 0; choice < MIX_CHOICES; choice++) {
    Traits traits = generator_traits(seed, size, kernel, choice);
    double weight = weight_of(drivers, count, size, &traits);
    total += weight;
    if (!choice || random_fraction(random) * total < weight) {
      chosen = (uint8_t)choice;
      taken = traits;
    }
  }
  for (size_t i = 0; i < count && size == SIZE_TINY; i++) {
    bool runs = !(taken.features & drivers[i]->lacking);
    drivers[i]->builtins[taken.builtin].tries += runs;
    drivers[i]->overloads[taken.builtin][taken.scalar].tries += runs;
  }
  return chosen;
}

Mix steering_choose(Experience **drivers, size_t count, uint64_t seed) {
  // A program is made for the driver that has had the fewest, since its time is the dearest.
  for (size_t i = 0; i < count; i++) {
    Experience *other = drivers[i];
    if (++other->programs < drivers[0]->programs) {
      drivers[i] = drivers[0];
      drivers[0] = other;
    }
  }
  Random random = {~seed};
  Mix mix = {.size = choose_size(drivers[0], &random)};
  for (unsigned kernel = 0; kernel < mix_kernel_count(mix.size); kernel++)
    mix.choices[kernel] = choose_kernel(drivers, count, seed, mix.size, kernel, &random);
  return mix;
}
