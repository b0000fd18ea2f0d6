// Makes new candidates by changing existing ones. To add a mutator, write a function and give it a
// line in the table at the end. It returns false if the candidate has nothing for it to change. It
// need not keep the case defined, since repair comes after it.
#include "fuzz/search/mutate.h"

#include "fuzz/search/generate.h"
#include "fuzz/search/shape.h"

typedef bool Filter(const Candidate *candidate, size_t argument);

// Whether the kernel may see the contents. An argument that it seems to ignore counts: the driver's
// build may use it.
static bool is_input(const Candidate *candidate, size_t argument) {
  unsigned access = candidate_parameter(candidate, argument)->roles & (ROLE_READ | ROLE_WRITTEN);
  return access != ROLE_WRITTEN && candidate_scalars(candidate, argument).count;
}

static bool is_value(const Candidate *candidate, size_t argument) {
  return candidate->input.arguments[argument].kind == ARGUMENT_VALUE &&
         is_input(candidate, argument);
}

static bool is_array(const Candidate *candidate, size_t argument) {
  return is_input(candidate, argument) && candidate_scalars(candidate, argument).count > 1;
}

static bool is_image_or_sampler(const Candidate *candidate, size_t argument) {
  return !candidate_parameter(candidate, argument)->type;
}

// Whether it may become an alias of another buffer: it is global, has no alias yet, and no
// qualifier or pin forbids it.
static bool is_shareable(const Candidate *candidate, size_t argument) {
  const Argument *arguments = candidate->input.arguments;
  const Constraint *constraint = &candidate->space->constraints[argument];
  for (size_t i = argument + 1; i < candidate->input.argument_count; i++)
    if (arguments[i].is_alias && arguments[i].alias_of == argument)
      return false;
  return arguments[argument].kind == ARGUMENT_GLOBAL && arguments[argument].bytes &&
         !candidate_parameter(candidate, argument)->is_restrict && !constraint->elements &&
         !constraint->value_count;
}

static bool pick(const Candidate *candidate, Filter *filter, Random *random, size_t *argument) {
  uint64_t total = 0;
  for (size_t i = 0; i < candidate->input.argument_count; i++)
    if (filter(candidate, i) && random_prefers(random, 1, &total))
      *argument = i;
  return total;
}

// Chooses a scalar to change. It favours the first elements and those whose index is in the source,
// since kernels often treat those specially.
static size_t pick_index(const Candidate *candidate, const Scalars *scalars, Random *random) {
  switch (random_below(random, 4)) {
  case 0: return random_below(random, size_min(scalars->count, 4));
  case 1: {
    const Dictionary *dictionary = &candidate->space->dictionary;
    size_t which = random_below(random, dictionary->count);
    return dictionary->count ? dictionary->mentions[which].constant.integer % scalars->count : 0;
  }
  default: return random_below(random, scalars->count);
  }
}

static bool renew_data(Candidate *candidate, Random *random) {
  ValueMode mode = random_chance(random, 20) ? VALUES_MODEST : VALUES_ANY;
  for (size_t i = 0; i < candidate->input.argument_count; i++)
    if (is_input(candidate, i) && !parameter_is_structural(candidate_parameter(candidate, i)) &&
        random_chance(random, 80))
      generate_contents(candidate, i, mode, random);
  return true;
}

static bool renew_argument(Candidate *candidate, Random *random) {
  size_t argument = 0;
  if (!pick(candidate, is_input, random, &argument))
    return false;
  generate_contents(candidate, argument, VALUES_ANY, random);
  return true;
}

// Fills all data arguments in one style, since signed zeros and cancellation show only if both
// operands have them.
static bool share_style(Candidate *candidate, Random *random) {
  Fill fill = fill_choose(random, false, false, 0);
  bool changed = false;
  for (size_t i = 0; i < candidate->input.argument_count; i++)
    if (is_input(candidate, i) && !parameter_is_structural(candidate_parameter(candidate, i))) {
      if (random_chance(random, 80))
        fill.seed = random_bits(random);
      candidate_fill(candidate, i, fill);
      changed = true;
    }
  return changed;
}

static uint64_t nudge(Scalar scalar, uint64_t bits, Random *random) {
  long double number = number_from_bits(scalar, bits);
  switch (random_below(random, 7)) {
  case 0: return bits + 1;
  case 1: return bits - 1;
  case 2: return bits ^ (uint64_t)1 << random_below(random, (uint64_t)8 * scalar_size(scalar));
  case 3: return number_to_bits(scalar, -number);
  case 4: return number_to_bits(scalar, number * 2);
  case 5: return number_to_bits(scalar, number / 2);
  default: return number_to_bits(scalar, number + random_below(random, 17) - 8);
  }
}

static bool change_scalar(Candidate *candidate, Filter *filter, Random *random) {
  size_t argument = 0;
  if (!pick(candidate, filter, random, &argument))
    return false;
  Scalars scalars = candidate_scalars(candidate, argument);
  size_t index = pick_index(candidate, &scalars, random);
  Scalar scalar = scalars_type(&scalars, index);
  scalars_set(&scalars, index,
              random_chance(random, 30)
                  ? nudge(scalar, scalars_get(&scalars, index), random)
                  : generate_scalar(candidate, argument, scalar, VALUES_ANY, random));
  return true;
}

static bool change_value(Candidate *candidate, Random *random) {
  return change_scalar(candidate, is_value, random);
}

static bool change_element(Candidate *candidate, Random *random) {
  return change_scalar(candidate, is_array, random);
}

// One edge value or constant, in one place or at a regular stride, among whatever was there.
static bool plant_value(Candidate *candidate, Random *random) {
  size_t argument = 0;
  if (!pick(candidate, is_array, random, &argument))
    return false;
  Scalars scalars = candidate_scalars(candidate, argument);
  size_t first = pick_index(candidate, &scalars, random);
  size_t stride = random_chance(random, 50) ? scalars.count : random_between(random, 1, 17);
  Scalar scalar = scalars_type(&scalars, first);
  uint64_t bits = random_chance(random, 50)
                      ? edge_choose(scalar, random)
                      : constant_choose(&candidate->space->dictionary, scalar, random);
  for (size_t i = first % stride; i < scalars.count; i += stride)
    if (scalars_type(&scalars, i) == scalar)
      scalars_set(&scalars, i, bits);
  return true;
}

// target = source * factor + term, or source ^ term.
typedef struct {
  long double factor, term;
  bool by_xor;
} Formula;

static Formula choose_formula(const Candidate *candidate, Scalar scalar, Random *random) {
  const Mention *mention = mention_choose(&candidate->space->dictionary, random);
  long double constant = number_from_bits(scalar, constant_bits(mention->constant, scalar));
  long double other =
      number_from_bits(scalar, constant_bits(RANDOM_ITEM(random, mention->neighbours), scalar));
  switch (random_below(random, 12)) {
  case 0: return (Formula){-1, 0, false};
  case 1: return (Formula){1, random_chance(random, 50) ? 1 : -1, false};
  case 2: return (Formula){1, constant, false};
  case 3: return (Formula){1, -constant, false};
  case 4: return (Formula){-1, constant, false};
  case 5: return (Formula){constant, 0, false};
  case 6: return (Formula){other, constant, false};
  case 8: return (Formula){other, -constant, false};
  case 9: return (Formula){constant, random_chance(random, 70) ? other : -other, false};
  case 7: return (Formula){1, constant, !scalar_is_float(scalar)};
  default: return (Formula){1, 0, false};
  }
}

static uint64_t apply_formula(const Formula *formula, Scalar scalar, long double source) {
  if (scalar_is_float(scalar))
    return number_to_bits(scalar, source * formula->factor + formula->term);
  uint64_t bits = number_to_bits(scalar, source);
  uint64_t term = number_to_bits(scalar, formula->term);
  return formula->by_xor ? bits ^ term : bits * number_to_bits(scalar, formula->factor) + term;
}

// Makes scalars simple functions of others, in one buffer or across two, without knowing that the
// kernel compares them.
static bool relate(Candidate *candidate, Random *random) {
  size_t from = 0;
  size_t to = 0;
  if (!pick(candidate, is_input, random, &from) || !pick(candidate, is_input, random, &to))
    return false;
  Scalars sources = candidate_scalars(candidate, from);
  Scalars targets = candidate_scalars(candidate, to);
  size_t source = pick_index(candidate, &sources, random);
  size_t target = pick_index(candidate, &targets, random);
  size_t stride = SIZE_MAX / 2;
  if (random_chance(random, 50)) { // Every work-item's own elements, or its neighbours.
    source = from == to ? random_below(random, 3) : 0;
    target = from == to ? random_below(random, 3) : 0;
    stride = random_between(random, 2, 5);
  }
  Formula formula =
      choose_formula(candidate, scalars_type(&targets, target % targets.count), random);
  for (; source < sources.count && target < targets.count; source += stride, target += stride)
    scalars_set(
        &targets, target,
        apply_formula(&formula, scalars_type(&targets, target), scalars_number(&sources, source)));
  return true;
}

// Fills one or two arguments with a number and a function of it, at random: whichever two scalars
// the kernel compares, they are then related in one case of four.
static bool relate_all(Candidate *candidate, Random *random) {
  size_t arguments[2] = {0};
  if (!pick(candidate, is_array, random, &arguments[0]) ||
      !pick(candidate, is_input, random, &arguments[1]))
    return false;
  Scalars first = candidate_scalars(candidate, arguments[0]);
  Scalar scalar = scalars_type(&first, random_below(random, first.count));
  Fill fill = {random_bits(random), random_chance(random, 50) ? FILL_WIDE : FILL_POSITIVE, 1000};
  long double numbers[2] = {number_from_bits(scalar, fill_value(&fill, NULL, scalar, 0))};
  Formula formula = choose_formula(candidate, scalar, random);
  numbers[1] =
      number_from_bits(scalar, apply_formula(&formula, scalar, numbers[0]) & scalar_mask(scalar));
  uint64_t bits[2] = {number_to_bits(scalar, numbers[0]), number_to_bits(scalar, numbers[1])};
  for (size_t i = random_between(random, 1, 2); i--;) {
    Scalars scalars = candidate_scalars(candidate, arguments[i]);
    for (size_t j = 0; j < scalars.count; j++) {
      size_t which = random_below(random, 2);
      Scalar own = scalars_type(&scalars, j);
      scalars_set(&scalars, j, own == scalar ? bits[which] : number_to_bits(own, numbers[which]));
    }
  }
  return true;
}

static bool sort_stretch(Candidate *candidate, Random *random) {
  enum { LONGEST = 64 };
  size_t argument = 0;
  if (!pick(candidate, is_array, random, &argument))
    return false;
  Scalars scalars = candidate_scalars(candidate, argument);
  if (scalars.type->field_count > 1)
    return false;
  long double sign = random_chance(random, 50) ? 1 : -1;
  for (size_t i = 1; i < size_min(scalars.count, LONGEST); i++) {
    uint64_t bits = scalars_get(&scalars, i);
    long double key = sign * scalars_number(&scalars, i);
    size_t place = i;
    for (; place && sign * scalars_number(&scalars, place - 1) > key; place--)
      scalars_set(&scalars, place, scalars_get(&scalars, place - 1));
    scalars_set(&scalars, place, bits);
  }
  return true;
}

static bool change_groups(Candidate *candidate, Random *random) {
  NDRange range = candidate->input.range;
  // Mostly leave a single work-item alone: repair chose it because more were undefined.
  if (!range.local[0] || (ndrange_work_items(&range) == 1 && random_chance(random, 90)))
    return false;
  shape_choose_groups(candidate->space, &range, USUAL_WORK_ITEMS, random);
  if (shape_has_offset(&range) && random_chance(random, 50))
    shape_choose_offset(&range, random);
  generate_for_range(candidate, &range, random);
  return true;
}

static bool change_image(Candidate *candidate, Random *random) {
  size_t argument = 0;
  if (!pick(candidate, is_image_or_sampler, random, &argument))
    return false;
  if (candidate->input.arguments[argument].kind == ARGUMENT_IMAGE)
    generate_image(candidate, argument, VALUES_ANY, random);
  else
    generate_contents(candidate, argument, VALUES_ANY, random);
  return true;
}

// Whether two parameters may share a buffer. Two different struct types may not: a compiler may
// assume that they do not alias, and the oracle would not notice.
static bool may_overlay(const Candidate *candidate, size_t first, size_t second) {
  const Type *one = candidate_parameter(candidate, first)->type,
             *other = candidate_parameter(candidate, second)->type;
  return candidate->input.arguments[first].scalar == candidate->input.arguments[second].scalar &&
         (!one->is_aggregate || !other->is_aggregate || strcmp(one->name, other->name) == 0);
}

static bool pass_twice(Candidate *candidate, Random *random) {
  size_t first = 0;
  size_t second = 0;
  if (!pick(candidate, is_shareable, random, &first) ||
      !pick(candidate, is_shareable, random, &second))
    return false;
  size_t original = size_min(first, second);
  Argument *alias = &candidate->input.arguments[size_max(first, second)];
  if (first == second || !may_overlay(candidate, first, second))
    return false;
  candidate_resize(candidate, original,
                   size_max(candidate->input.arguments[original].size, alias->size));
  candidate_fill(candidate, original, fill_choose(random, true, false, 0));
  *alias = (Argument){
      .kind = alias->kind, .scalar = alias->scalar, .is_alias = true, .alias_of = original};
  return true;
}

// Passes NULL for a buffer, in case it is optional. Few are, so this is rare even where no other
// mutator applies.
static bool pass_null(Candidate *candidate, Random *random) {
  size_t argument = 0;
  if (!random_chance(random, 15) || !pick(candidate, is_shareable, random, &argument))
    return false;
  candidate->input.arguments[argument].bytes = NULL;
  candidate->input.arguments[argument].size = 0;
  return true;
}

static const struct {
  bool (*apply)(Candidate *candidate, Random *random);
  unsigned weight;
} mutators[] = {
    {renew_argument, 20}, {share_style, 8},   {change_value, 24}, {change_element, 8},
    {plant_value, 10},    {relate, 8},        {relate_all, 12},   {sort_stretch, 1},
    {change_groups, 10},  {change_image, 20}, {pass_twice, 5},    {pass_null, 1},
};

bool mutate_has_input(const Candidate *candidate) {
  size_t argument = 0;
  return pick(candidate, is_input, &(Random){0}, &argument);
}

void mutate_outputs(Candidate *candidate, Random *random) {
  for (size_t i = 0; i < candidate->input.argument_count; i++)
    if (candidate->fills[i].style == FILL_CANARY && candidate_scalars(candidate, i).count) {
      Scalars scalars = candidate_scalars(candidate, i);
      Fill fill = {random_bits(random), FILL_CANARY, 1};
      scalars_set(&scalars, 0, fill_value(&fill, NULL, scalars_type(&scalars, 0), 0));
    }
}

// Now and then a local argument gets no bytes, which is defined if the kernel leaves it alone.
static void empty_locals(Candidate *candidate, Random *random) {
  for (size_t i = 0; i < candidate->input.argument_count; i++) {
    Argument *argument = &candidate->input.arguments[i];
    if (argument->kind != ARGUMENT_LOCAL || candidate->space->constraints[i].elements)
      continue;
    if (random_chance(random, 10))
      argument->size = 0;
    else if (!argument->size)
      candidate_resize(candidate, i, generate_size(candidate, i));
  }
}

void mutate(Candidate *candidate, Random *random) {
  enum { MOST_DRAWS = 12 };
  if (random_chance(random, 75)) // Or aliases and NULL would pass to every descendant.
    candidate_restore_buffers(candidate);
  if (random_chance(random, 60))
    renew_data(candidate, random);
  uint64_t wanted = random_between(random, 1, 3);
  for (unsigned draw = 0; wanted && draw < MOST_DRAWS; draw++) {
    size_t chosen = 0;
    uint64_t total = 0;
    for (size_t i = 0; i < COUNT_OF(mutators); i++)
      if (random_prefers(random, mutators[i].weight, &total))
        chosen = i;
    wanted -= mutators[chosen].apply(candidate, random);
  }
  if (candidate->space->signature->allows_empty_locals)
    empty_locals(candidate, random);
}

void mutate_gently(Candidate *candidate, Random *random) {
  static bool (*const gentle[])(Candidate *candidate, Random *random) = {
      change_value, change_element, change_element, plant_value, relate, renew_argument};
  for (uint64_t count = random_between(random, 1, 3); count; count--)
    RANDOM_ITEM(random, gentle)(candidate, random);
}

static bool is_loop_bound(const Candidate *candidate, size_t argument) {
  return is_value(candidate, argument) &&
         candidate_parameter(candidate, argument)->roles & ROLE_LOOP_BOUND;
}

void mutate_heavily(Candidate *candidate, Random *random) {
  size_t argument = 0;
  uint64_t large = (uint64_t)256 << random_below(random, 9);
  large += random_below(random, large / 4);
  NDRange range = candidate->input.range;
  if (random_chance(random, 70) && pick(candidate, is_loop_bound, random, &argument)) {
    Scalars scalars = candidate_scalars(candidate, argument);
    if (range.local[0]) {
      memcpy(range.global, range.local, sizeof range.global);
      generate_for_range(candidate, &range, random);
    }
    scalars_set_number(&scalars, random_below(random, scalars.count), large);
  } else if (range.local[0]) {
    shape_choose_groups(candidate->space, &range, 2 * large, random);
    generate_for_range(candidate, &range, random);
  }
}

uint64_t mutate_turn_count(const Space *space) {
  return EDGE_COUNT + space->dictionary.rare_count;
}

void mutate_in_turn(Candidate *candidate, uint64_t turn, Random *random) {
  turn %= mutate_turn_count(candidate->space);
  const Dictionary *dictionary = &candidate->space->dictionary;
  bool is_constant = turn >= MAIN_EDGE_COUNT && turn - MAIN_EDGE_COUNT < dictionary->rare_count;
  uint64_t edge = turn < MAIN_EDGE_COUNT ? turn : turn - dictionary->rare_count;
  for (size_t i = 0; i < candidate->input.argument_count; i++) {
    if (!is_input(candidate, i) || parameter_is_structural(candidate_parameter(candidate, i)))
      continue;
    // Mostly skip a value that decides a branch: an edge value there often makes the kernel skip
    // its data.
    if (is_value(candidate, i) && candidate_parameter(candidate, i)->roles & ROLE_BRANCH &&
        random_chance(random, 65))
      continue;
    generate_contents(candidate, i, VALUES_MODEST, random);
    Scalars scalars = candidate_scalars(candidate, i);
    for (size_t j = 0; j < scalars.count; j += random_between(random, 1, 4)) {
      Scalar scalar = scalars_type(&scalars, j);
      scalars_set(&scalars, j,
                  is_constant
                      ? constant_bits(dictionary->mentions[turn - MAIN_EDGE_COUNT].constant, scalar)
                      : edge_value(scalar, (unsigned)edge));
    }
  }
}
