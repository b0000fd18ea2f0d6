// Finds arguments that give a comparison an outcome which chance would miss, as in `x == 0x5eed`.
// There are two methods. If one operand is found unchanged in an argument, put the other operand
// there. Otherwise change one scalar, see how the operands' difference follows, and extrapolate.
// That is done in the reals for floats, and modulo the width for integers, which also undoes
// multiplications by odd constants.
#include "fuzz/search/solve.h"

#include <math.h>

enum { MOST_SECANTS = 4, FARTHEST_SCAN = 1 << 14 };

typedef struct {
  Comparison comparison;
  size_t sample; // Its place among the samples of its site.
  Order order;   // That which is wanted.
} Goal;

// Chooses what to solve: a traced comparison that depends on the arguments, and an order of its
// operands, preferably one not yet seen.
static bool choose_goal(const Trace *trace, const FeatureSet *seen, Random *random, Goal *goal) {
  enum { UNSEEN_WEIGHT = 200 };
  uint64_t total = 0;
  size_t chosen = 0;
  for (size_t i = 0; i < trace->comparison_count; i++) {
    const Comparison *comparison = &trace->comparisons[i];
    if (!((comparison->left_inputs | comparison->right_inputs) & ~ARGUMENT_SET_RANGE))
      continue;
    for (Order order = ORDER_LESS; order <= ORDER_GREATER; order++) {
      bool is_seen = feature_set_has(seen, comparison_feature(comparison, order));
      bool turns = comparison->relation != RELATION_EQUAL || order == ORDER_EQUAL;
      if (order != comparison_order(comparison) && random_prefers(random,
                                                                  is_seen ? 1
                                                                  : turns ? UNSEEN_WEIGHT
                                                                          : UNSEEN_WEIGHT / 8,
                                                                  &total)) {
        *goal = (Goal){.comparison = *comparison, .order = order};
        chosen = i;
      }
    }
  }
  for (size_t i = 0; i < chosen; i++)
    goal->sample += trace->comparisons[i].site == goal->comparison.site;
  return total;
}

static const Comparison *find_sample(const Trace *trace, const Goal *goal) {
  const Comparison *found = NULL;
  size_t sample = 0;
  for (size_t i = 0; i < trace->comparison_count && sample <= goal->sample; i++)
    if (trace->comparisons[i].site == goal->comparison.site) {
      found = &trace->comparisons[i];
      sample++;
    }
  return found;
}

static bool pick_input(const Candidate *candidate, ArgumentSet inputs, Random *random,
                       size_t *argument) {
  uint64_t total = 0;
  for (size_t i = 0; i < candidate->input.argument_count; i++)
    if (inputs & argument_set_of(i) && candidate_scalars(candidate, i).count &&
        random_prefers(random, 1, &total))
      *argument = i;
  return total;
}

// The nearest bits below, at or above `bits`.
static uint64_t step(Scalar scalar, uint64_t bits, int direction) {
  if (scalar_is_float(scalar))
    return scalar_of_rank(scalar, scalar_rank(scalar, bits) + 2 * direction);
  return (bits + (uint64_t)direction) & scalar_mask(scalar);
}

// Integers are compared after promotion, and their signedness is the comparison's.
static bool holds_operand(const Scalars *scalars, size_t index, Scalar compared, uint64_t operand) {
  Scalar scalar = scalars_type(scalars, index);
  if (scalar_is_float(scalar) != scalar_is_float(compared) || scalar_is_float(scalar))
    return scalars_number(scalars, index) == number_from_bits(compared, operand) ||
           (scalar_size(scalar) == scalar_size(compared) && scalars_get(scalars, index) == operand);
  return !((scalars_get(scalars, index) ^ operand) & scalar_mask(scalar) & scalar_mask(compared));
}

static bool substitute(Candidate *candidate, const Goal *goal, bool left, Random *random) {
  const Comparison *comparison = &goal->comparison;
  Scalar compared = comparison->scalar;
  size_t argument = 0;
  if (!pick_input(candidate, left ? comparison->left_inputs : comparison->right_inputs, random,
                  &argument))
    return false;
  int direction = ((int)goal->order - ORDER_EQUAL) * (left ? 1 : -1);
  uint64_t operand = left ? comparison->left : comparison->right;
  uint64_t wanted = step(compared, left ? comparison->right : comparison->left, direction);
  Scalars scalars = candidate_scalars(candidate, argument);
  // In a buffer of repeats, change all, some or the first.
  unsigned percent = random_chance(random, 50) ? 100 : random_chance(random, 50) ? 30 : 0;
  bool found = false;
  for (size_t i = 0; i < size_min(scalars.count, FARTHEST_SCAN); i++) {
    if (!holds_operand(&scalars, i, compared, operand) ||
        (found && !random_chance(random, percent)))
      continue;
    Scalar scalar = scalars_type(&scalars, i);
    bool as_bits = scalar_size(scalar) == scalar_size(compared) &&
                   scalars_get(&scalars, i) == operand && (operand || scalar == compared);
    scalars_set(&scalars, i,
                as_bits ? wanted : number_to_bits(scalar, number_from_bits(compared, wanted)));
    found = true;
  }
  return found;
}

// The scalars that extrapolation moves together.
typedef struct {
  Scalars scalars;
  size_t first, end;
} Unknown;

static bool choose_unknown(const Probe *probe, const Candidate *candidate, const Goal *goal,
                           Random *random, Unknown *unknown) {
  size_t argument = 0;
  if (!pick_input(candidate, goal->comparison.left_inputs | goal->comparison.right_inputs, random,
                  &argument))
    return false;
  Scalars scalars = candidate_scalars(candidate, argument);
  *unknown = (Unknown){scalars, 0, scalars.count};
  bool is_value = candidate->input.arguments[argument].kind == ARGUMENT_VALUE;
  if (!is_value && scalars.type->field_count == 1 && random_chance(random, 30))
    return true;
  // The samples come from the first work-items, which read near the start of what is read.
  size_t start = probe->trace.extents[argument].first / scalars.type->size * scalars.per_element;
  size_t width = is_value ? scalars.count : scalars.per_element << random_below(random, 4);
  unknown->first = (start + random_below(random, width)) % scalars.count;
  unknown->end = unknown->first + 1;
  return true;
}

static void assign(const Unknown *unknown, uint64_t bits) {
  for (size_t i = unknown->first; i < unknown->end; i++)
    scalars_set(&unknown->scalars, i, bits);
}

// The unknown's bits, and the operands that they gave.
typedef struct {
  uint64_t bits;
  Comparison operands;
} Point;

static bool measure(Probe *probe, Candidate *candidate, const Goal *goal, const Unknown *unknown,
                    Point *point) {
  assign(unknown, point->bits);
  (void)probe_run(probe, candidate); // A run that faults later has still made the comparison.
  const Comparison *sample = find_sample(&probe->trace, goal);
  if (sample)
    point->operands = *sample;
  return sample;
}

static bool extrapolate_modular(const Goal *goal, const Point *old, const Point *new,
                                uint64_t *bits) {
  uint64_t mask = scalar_mask(goal->comparison.scalar);
  uint64_t difference = new->operands.left - new->operands.right;
  uint64_t slope = (difference - (old->operands.left - old->operands.right)) & mask;
  uint64_t gap = ((uint64_t)((int)goal->order - ORDER_EQUAL) - difference) & mask;
  if (!slope || gap & ((slope & -slope) - 1))
    return false;
  unsigned twos = (unsigned)__builtin_ctzll(slope);
  uint64_t strides = (gap >> twos) * odd_inverse(slope >> twos) & mask >> twos;
  *bits = new->bits + strides *(new->bits - old->bits);
  return true;
}

static long double real_difference(const Comparison *operands) {
  return number_from_bits(operands->scalar, operands->left) -
         number_from_bits(operands->scalar, operands->right);
}

static bool extrapolate_real(const Goal *goal, Scalar scalar, const Point *old, const Point *new,
                             uint64_t *bits) {
  long double at = number_from_bits(scalar, new->bits);
  long double difference = real_difference(&new->operands);
  long double slope =
      (difference - real_difference(&old->operands)) / (at - number_from_bits(scalar, old->bits));
  long double margin = fmaxl(fabsl(difference) / 16, scalar_is_float(scalar) ? 0 : fabsl(slope));
  long double root = at + (((int)goal->order - ORDER_EQUAL) * margin - difference) / slope;
  *bits = number_to_bits(scalar, root);
  return isfinite(root);
}

static bool extrapolate(Probe *probe, Candidate *candidate, const Goal *goal, Random *random) {
  Unknown unknown;
  if (!choose_unknown(probe, candidate, goal, random, &unknown))
    return false;
  Scalar scalar = scalars_type(&unknown.scalars, unknown.first);
  bool are_integers = !scalar_is_float(scalar) && !scalar_is_float(goal->comparison.scalar);
  Point old = {scalars_get(&unknown.scalars, unknown.first), goal->comparison};
  if (unknown.end - unknown.first > 1 && !measure(probe, candidate, goal, &unknown, &old))
    return true;
  Point new = {.bits = number_to_bits(scalar, number_from_bits(scalar, old.bits) + 1)};
  if (are_integers && random_chance(random, 30)) { // The scalar is under an xor, a mask or a shift.
    unsigned shift =
        random_chance(random, 60) ? 0 : 4 * (unsigned)random_below(random, 2 * scalar_size(scalar));
    new.bits = old.bits ^ (old.operands.left ^ old.operands.right) << shift;
  }
  bool modular = are_integers && goal->order == ORDER_EQUAL && random_chance(random, 60);
  for (unsigned i = 0; i < MOST_SECANTS && measure(probe, candidate, goal, &unknown, &new); i++) {
    uint64_t bits = 0;
    if (comparison_order(&new.operands) == goal->order ||
        !((modular && extrapolate_modular(goal, &old, &new, &bits)) ||
          extrapolate_real(goal, scalar, &old, &new, &bits)))
      break;
    old = new;
    new.bits = bits &scalar_mask(scalar);
  }
  assign(&unknown, new.bits);
  return true;
}

bool solve(Probe *probe, Candidate *candidate, const FeatureSet *seen, Random *random) {
  Goal goal = {0};
  if (!choose_goal(&probe->trace, seen, random, &goal))
    return false;
  bool left = random_chance(random, 50);
  if (random_chance(random, 75) &&
      (substitute(candidate, &goal, left, random) || substitute(candidate, &goal, !left, random)))
    return true;
  return extrapolate(probe, candidate, &goal, random);
}
