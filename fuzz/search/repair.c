// Changes an undefined candidate until the oracle finds it defined. Each fix is a function, which
// returns false if it does not apply. The table at the end says how likely each is to help with
// each class of fault. Fixes change the *suspects*: the arguments that the fault depends on.
#include "fuzz/search/repair.h"

#include "fuzz/search/generate.h"
#include "fuzz/search/shape.h"

#include <math.h>

enum {
  MOST_FIXES = 10,
  MOST_GROWTHS = 24,
  MOST_WORK = 50 * 1000 * 1000, // Besides a few step budgets.
  USUAL_ROOM = 128 << 10,
  ROOM_PER_WORK_ITEM = 256,
  HUGE_BITS = 13, // No size or stride in a case of the usual size has as many.
};

typedef struct {
  Candidate *candidate;
  const Fault *fault;
  Freedom freedom;
  size_t room;
  unsigned growths;
  Random *random;
  ArgumentSet suspects;
} Repairer;

// ---- Arguments

static bool may_change(const Candidate *candidate, size_t argument) {
  const Constraint *constraint = &candidate->space->constraints[argument];
  return candidate_scalars(candidate, argument).count &&
         (!constraint->value_count || constraint->is_range);
}

// The arguments that may have caused the fault. The oracle names those that flow into the faulting
// operand. Sometimes add those that decide control flow or indices, which are as often to blame.
static ArgumentSet find_suspects(const Repairer *repairer) {
  const Candidate *candidate = repairer->candidate;
  ArgumentSet named = 0;
  ArgumentSet deciding = 0;
  for (size_t i = 0; i < candidate->input.argument_count; i++) {
    const Argument *given = &candidate->input.arguments[i];
    size_t owner = given->is_alias ? given->alias_of : i;
    if (!may_change(candidate, owner))
      continue;
    if (repairer->fault->inputs & argument_set_of(i))
      named |= argument_set_of(owner);
    if (candidate_parameter(candidate, i)->roles & (ROLE_INDEX | ROLE_LOOP_BOUND | ROLE_BRANCH))
      deciding |= argument_set_of(owner);
  }
  return named && random_chance(repairer->random, 75) ? named : named | deciding;
}

static bool is_suspect(const Repairer *repairer, size_t argument) {
  return repairer->suspects & argument_set_of(argument) &&
         may_change(repairer->candidate, argument);
}

static bool is_value(const Repairer *repairer, size_t argument) {
  return repairer->candidate->input.arguments[argument].kind == ARGUMENT_VALUE;
}

// About log2 of a scalar. A negative size or index is as bad as a huge one.
static unsigned scalar_magnitude(const Repairer *repairer, const Scalars *scalars, size_t index) {
  long double number = scalars_number(scalars, index);
  bool may_be_negative = repairer->fault->kind == FAULT_SIGNED_OVERFLOW ||
                         repairer->fault->kind == FAULT_UNKNOWN_BRANCH;
  if (!(fabsl(number) < 0x1p62L))
    return 64;
  return bit_length((uint64_t)fabsl(number)) + (number < 0 && !may_be_negative ? HUGE_BITS : 0);
}

static unsigned magnitude(const Repairer *repairer, size_t argument) {
  enum { SAMPLES = 96 };
  Scalars scalars = candidate_scalars(repairer->candidate, argument);
  unsigned most = 0;
  for (size_t i = 0; i < scalars.count; i += i < SAMPLES / 2 ? 1 : scalars.count / SAMPLES + 1)
    most = (unsigned)size_max(most, scalar_magnitude(repairer, &scalars, i));
  return most;
}

static void shrink_argument(Repairer *repairer, size_t argument) {
  static const FillStyle styles[] = {FILL_COUNTS, FILL_COUNTS, FILL_POSITIVE, FILL_RUNS};
  Random *random = repairer->random;
  Candidate *candidate = repairer->candidate;
  unsigned most = magnitude(repairer, argument);
  if (!is_value(repairer, argument)) {
    bool is_data = !parameter_is_structural(candidate_parameter(candidate, argument));
    Fill fill = {.seed = random_bits(random), .bound = 1U << size_min(most / 2, is_data ? 15 : 5)};
    fill.style = is_data && random_chance(random, 50) ? FILL_WHOLE : RANDOM_ITEM(random, styles);
    candidate_fill(candidate, argument, fill);
    return;
  }
  Scalars scalars = candidate_scalars(candidate, argument);
  for (size_t i = 0; i < scalars.count; i++) {
    unsigned bits = scalar_magnitude(repairer, &scalars, i);
    if (bits >= HUGE_BITS)
      scalars_set(
          &scalars, i,
          generate_scalar(candidate, argument, scalars_type(&scalars, i), VALUES_MODEST, random));
    else if (2 * bits > most)
      scalars_set_number(&scalars, i,
                         floorl(scalars_number(&scalars, i) / (2 << random_below(random, bits))) +
                             (bits > 1));
  }
}

// Makes a suspect smaller, preferably the largest. Half the time it shrinks all huge ones, since
// each would cause the next fault.
static bool shrink(Repairer *repairer) {
  size_t chosen = 0;
  uint64_t total = 0;
  bool all_huge = random_chance(repairer->random, 50);
  bool changed = false;
  for (size_t i = 0; i < repairer->candidate->input.argument_count; i++) {
    uint64_t bits = is_suspect(repairer, i) ? magnitude(repairer, i) : 0;
    if (all_huge && bits >= HUGE_BITS) {
      shrink_argument(repairer, i);
      changed = true;
    } else if (random_prefers(repairer->random, bits * bits * bits, &total)) {
      chosen = i;
    }
  }
  if (total && !changed)
    shrink_argument(repairer, chosen);
  return changed || total;
}

typedef enum { AMONG_ALL, AMONG_VALUES, AMONG_BUFFERS } Among;

static bool pick_suspect(Repairer *repairer, Among among, size_t *argument) {
  uint64_t total = 0;
  for (size_t i = 0; i < repairer->candidate->input.argument_count; i++)
    if (is_suspect(repairer, i) &&
        (among == AMONG_ALL || is_value(repairer, i) == (among == AMONG_VALUES)) &&
        random_prefers(repairer->random, 1, &total))
      *argument = i;
  return total;
}

static bool redraw_one(Repairer *repairer) {
  size_t argument = 0;
  if (!pick_suspect(repairer, AMONG_ALL, &argument))
    return false;
  generate_contents(repairer->candidate, argument, VALUES_MODEST, repairer->random);
  return true;
}

static bool redraw_all(Repairer *repairer) {
  for (size_t i = 0; i < repairer->candidate->input.argument_count; i++)
    if (is_suspect(repairer, i))
      generate_contents(repairer->candidate, i, VALUES_MODEST, repairer->random);
  return repairer->suspects;
}

// Gives one scalar of a suspect value, or sometimes of each, a new number.
static bool renumber(Repairer *repairer,
                     long double (*change)(Repairer *repairer, long double old)) {
  size_t chosen = 0;
  if (!pick_suspect(repairer, AMONG_VALUES, &chosen))
    return false;
  bool each = random_chance(repairer->random, 25);
  for (size_t i = 0; i < repairer->candidate->input.argument_count; i++) {
    if (i != chosen && !(each && is_suspect(repairer, i) && is_value(repairer, i)))
      continue;
    Scalars scalars = candidate_scalars(repairer->candidate, i);
    size_t index = random_below(repairer->random, scalars.count);
    scalars_set_number(&scalars, index, change(repairer, scalars_number(&scalars, index)));
  }
  return true;
}

static long double size_of_range(Repairer *repairer, long double old) {
  (void)old;
  const NDRange *range = &repairer->candidate->input.range;
  unsigned axis = (unsigned)random_below(repairer->random, range->dimensions);
  switch (random_below(repairer->random, 8)) {
  case 0: return ndrange_work_items(range);
  case 1:
  case 2: return shape_local(range, axis);
  default: return range->global[axis] + range->offset[axis];
  }
}

static long double larger(Repairer *repairer, long double old) {
  return old >= 1 && old < 1 << HUGE_BITS ? old * random_between(repairer->random, 2, 8) : 1;
}

static long double aligned(Repairer *repairer, long double old) {
  long double unit = 4 << random_below(repairer->random, 3);
  return old >= 0 && old < 1 << HUGE_BITS ? ceill(old / unit) * unit : unit;
}

static bool tie_to_range(Repairer *repairer) {
  return renumber(repairer, size_of_range);
}

static bool enlarge(Repairer *repairer) {
  return renumber(repairer, larger);
}

static bool align(Repairer *repairer) {
  return renumber(repairer, aligned);
}

// Indices that are distinct, or in order.
static bool arrange_indices(Repairer *repairer) {
  static const FillStyle styles[] = {FILL_RAMP, FILL_RAMP, FILL_SHUFFLED, FILL_SORTED};
  size_t argument = 0;
  if (!pick_suspect(repairer, AMONG_BUFFERS, &argument))
    return false;
  Fill fill = {.seed = random_bits(repairer->random), .bound = 1};
  fill.style = RANDOM_ITEM(repairer->random, styles);
  candidate_fill(repairer->candidate, argument, fill);
  return true;
}

// Fills data with small whole numbers. Their sums and products are exact, so the oracle can decide
// comparisons of them.
static bool make_whole(Repairer *repairer) {
  static const FillStyle styles[] = {FILL_COUNTS, FILL_WHOLE, FILL_RAMP, FILL_SAME};
  for (size_t i = 0; i < repairer->candidate->input.argument_count; i++) {
    if (!is_suspect(repairer, i) ||
        parameter_is_structural(candidate_parameter(repairer->candidate, i)))
      continue;
    Fill fill = {.seed = random_bits(repairer->random), .bound = 16};
    fill.style = RANDOM_ITEM(repairer->random, styles);
    candidate_fill(repairer->candidate, i, fill);
  }
  return repairer->suspects;
}

// ---- Buffers and images

static bool grow_to(Repairer *repairer, size_t room) {
  const Fault *fault = repairer->fault;
  Candidate *candidate = repairer->candidate;
  if (fault->kind != FAULT_OUT_OF_BOUNDS || fault->argument < 0 || fault->first_byte < 0)
    return false;
  const Argument *arguments = candidate->input.arguments;
  size_t argument = (size_t)fault->argument;
  if (arguments[argument].is_alias)
    argument = arguments[argument].alias_of;
  size_t end = (size_t)fault->end_byte;
  if (arguments[argument].kind == ARGUMENT_IMAGE || end <= arguments[argument].size ||
      end > size_min(room, candidate_size_limit(candidate, argument)))
    return false;
  // Grow by more than was asked, and after a few times grow the other buffers too. A loop would
  // otherwise fault once for each further element, and then on the next buffer.
  bool is_local = arguments[argument].kind == ARGUMENT_LOCAL;
  size_t size = size_max(end, size_min(end * (is_local || !repairer->growths ? 2 : 4), room));
  candidate_resize(candidate, argument, size);
  for (size_t i = 0; repairer->growths >= 2 && !is_local && i < candidate->input.argument_count;
       i++)
    if (argument_is_buffer(&arguments[i]) && arguments[i].bytes && arguments[i].size < end)
      candidate_resize(candidate, i, size_min(end, USUAL_ROOM));
  repairer->growths++;
  return true;
}

static bool grow_far(Repairer *repairer) {
  if (!grow_to(repairer, 16 * repairer->room))
    return false;
  repairer->room *= 16;
  return true;
}

static bool grow_image(Repairer *repairer) {
  Candidate *candidate = repairer->candidate;
  int argument = repairer->fault->argument;
  if (argument < 0 || candidate->input.arguments[argument].kind != ARGUMENT_IMAGE)
    return false;
  ImageShape shape = candidate->input.arguments[argument].image;
  size_t *sides[] = {&shape.width, &shape.height, &shape.depth, &shape.layers};
  for (size_t i = 0; i < COUNT_OF(sides); i++)
    *sides[i] = *sides[i] * random_between(repairer->random, 1, 4) + 4;
  candidate_reshape_image(candidate, (size_t)argument, shape);
  return true;
}

static bool redraw_images(Repairer *repairer) {
  Candidate *candidate = repairer->candidate;
  bool changed = false;
  for (size_t i = 0; i < candidate->input.argument_count; i++) {
    ArgumentKind kind = candidate->input.arguments[i].kind;
    if (kind == ARGUMENT_IMAGE)
      generate_image(candidate, i, VALUES_MODEST, repairer->random);
    else if (kind == ARGUMENT_SAMPLER)
      generate_contents(candidate, i, VALUES_MODEST, repairer->random);
    changed |= kind == ARGUMENT_IMAGE;
  }
  return changed;
}

static bool unshare(Repairer *repairer) {
  return candidate_restore_buffers(repairer->candidate);
}

// ---- Shapes

static bool move_to(Repairer *repairer, NDRange range) {
  const NDRange *old = &repairer->candidate->input.range;
  shape_conform(repairer->candidate->space, &range);
  if (shape_equal(old, &range) ||
      (repairer->freedom == FREEDOM_SAME_BUILD && !shape_shares_build(old, &range)) ||
      (repairer->freedom != FREEDOM_ONE_WORK_ITEM && ndrange_work_items(&range) == 1 &&
       (shape_group_size(old) > 1 || !old->local[0])))
    return false;
  generate_for_range(repairer->candidate, &range, repairer->random);
  return true;
}

// Drops the axes that the kernel ignores. Work-items that differ only along those make the same
// stores, and so race.
static bool flatten(Repairer *repairer) {
  NDRange range = repairer->candidate->input.range;
  unsigned used = (unsigned)size_max(repairer->candidate->space->signature->dimensions_used, 1);
  for (unsigned axis = used; axis < 3; axis++)
    range.global[axis] = range.local[axis] = 1;
  return ndrange_work_items(&range) < ndrange_work_items(&repairer->candidate->input.range) &&
         move_to(repairer, range);
}

static bool fewer_groups(Repairer *repairer) {
  NDRange range = repairer->candidate->input.range;
  bool only_one = random_chance(repairer->random, 50);
  for (unsigned axis = 0; axis < 3; axis++) {
    size_t groups = only_one ? 1 : (shape_groups(&range, axis) + 1) / 2;
    range.global[axis] = groups * shape_local(&range, axis);
  }
  return move_to(repairer, range);
}

static bool smaller_group(Repairer *repairer) {
  NDRange range = repairer->candidate->input.range;
  uint64_t total = 0;
  unsigned chosen = 0;
  for (unsigned axis = 0; axis < range.dimensions; axis++)
    if (random_prefers(repairer->random, bit_length(shape_local(&range, axis) - 1), &total))
      chosen = axis;
  size_t groups = size_min(shape_groups(&range, chosen), 4);
  size_t local = shape_local(&range, chosen);
  local =
      size_max(local >> random_between(repairer->random, 1, size_max(bit_length(local) / 2, 1)), 1);
  range.local[chosen] = local;
  range.global[chosen] = groups * local;
  return total && shape_group_size(&range) > 1 && move_to(repairer, range);
}

static bool usual_group(Repairer *repairer) {
  NDRange range = repairer->candidate->input.range;
  shape_choose_usual_group(repairer->candidate->space, &range, repairer->random);
  return move_to(repairer, range);
}

static bool groups_of_one(Repairer *repairer) {
  NDRange range = repairer->candidate->input.range;
  range.local[0] = range.local[1] = range.local[2] = 1;
  shape_choose_groups(repairer->candidate->space, &range, 16, repairer->random);
  return move_to(repairer, range);
}

static bool one_work_item(Repairer *repairer) {
  NDRange range = repairer->candidate->input.range;
  for (unsigned axis = 0; axis < 3; axis++)
    range.global[axis] = range.local[axis] = 1;
  return move_to(repairer, range);
}

static bool smaller_offset(Repairer *repairer) {
  NDRange range = repairer->candidate->input.range;
  bool none = repairer->freedom != FREEDOM_SAME_BUILD && random_chance(repairer->random, 70);
  for (unsigned axis = 0; axis < 3; axis++)
    range.offset[axis] = none ? 0 : size_min(range.offset[axis], 1);
  return move_to(repairer, range);
}

// Moves the range away from index 0, for a stencil that reads its neighbours with no test for the
// border.
static bool larger_offset(Repairer *repairer) {
  NDRange range = repairer->candidate->input.range;
  for (unsigned axis = 0; axis < range.dimensions; axis++)
    range.offset[axis] = 2 * range.offset[axis] + random_between(repairer->random, 1, 8);
  return repairer->fault->inputs & ARGUMENT_SET_RANGE && move_to(repairer, range);
}

// ---- The choice

typedef enum {
  TOO_FAR,
  BEFORE_START,
  PAST_ARRAY,
  RACE,
  BARRIER,
  OVERFLOW,
  UNSET,
  INEXACT,
  TOO_LONG,
  MISALIGNED,
  BAD_IMAGE,
  OTHER,
  FAULT_CLASS_COUNT
} FaultClass;

static FaultClass classify_fault(const Fault *fault) {
  switch (fault->suspected ? fault->suspected : fault->kind) {
  case FAULT_OUT_OF_BOUNDS:
    return fault->first_byte < 0 ? BEFORE_START : fault->argument < 0 ? PAST_ARRAY : TOO_FAR;
  case FAULT_ARRAY_INDEX: return PAST_ARRAY;
  case FAULT_RACE: return RACE;
  case FAULT_DIVERGENT_BARRIER:
  case FAULT_GROUP_ARGUMENTS: return BARRIER;
  case FAULT_SIGNED_OVERFLOW: return OVERFLOW;
  case FAULT_UNINITIALISED: return UNSET;
  case FAULT_ATOMIC_ORDER:
  case FAULT_UNKNOWN_BRANCH:
  case FAULT_UNKNOWN_ADDRESS: return INEXACT;
  case FAULT_STEP_BUDGET:
  case FAULT_MEMORY_BUDGET: return TOO_LONG;
  case FAULT_MISALIGNED: return MISALIGNED;
  case FAULT_IMAGE: return BAD_IMAGE;
  default: return OTHER;
  }
}

// clang-format off
static const struct {
  bool (*apply)(Repairer *repairer);
  uint8_t weights[FAULT_CLASS_COUNT];
} fixes[] = {
    //                 far  before array race barrier overflow unset inexact long align image other
    {shrink,          { 60,   30,   30,    6,    4,     90,      6,    10,    60,   2,   10,   10}},
    {redraw_one,      {  8,   15,   10,   10,   10,      8,     15,    20,    15,  10,    8,   15}},
    {redraw_all,      {  6,   10,    5,    5,    5,      8,      8,    20,    10,   5,    4,   15}},
    {tie_to_range,    {  2,    8,    5,   25,   40,      0,     25,     2,     2,   5,    4,    5}},
    {enlarge,         {  2,   12,    3,   20,   15,      0,     15,     6,     8,   0,    0,    5}},
    {align,           {  0,    0,    0,    2,    5,      0,      3,     0,     0,  60,    0,    1}},
    {arrange_indices, {  4,   10,    2,   30,    3,      0,      5,     3,     8,   3,    2,    3}},
    {make_whole,      {  0,    0,    0,    0,    0,      0,      0,    20,     0,   0,    0,    2}},
    {grow_far,        {  2,    0,    0,    0,    0,      0,      0,     0,     0,   0,    0,    0}},
    {grow_image,      {  0,    0,    0,    0,    0,      0,      0,     0,     0,   0,   60,    0}},
    {redraw_images,   {  0,    0,    0,    2,    0,      0,      0,     5,     3,   0,   20,    5}},
    {unshare,         { 20,   20,   20,  200,   20,     20,     20,    20,    20,  20,    0,  200}},
    {flatten,         {  0,    0,    0,  250,    0,      0,      0,     0,     5,   0,    0,    0}},
    {fewer_groups,    {  4,    3,   10,   20,    5,      2,      4,    10,    10,   2,    4,    4}},
    {smaller_group,   {  6,    2,   30,    8,    5,      1,      4,     8,    10,   2,    2,    4}},
    {usual_group,     {  2,    4,   15,   10,   15,      1,     40,     2,     2,  10,    2,    8}},
    {groups_of_one,   {  0,    0,    2,    5,    3,      0,      2,     2,     1,   1,    0,    2}},
    {one_work_item,   {  1,    1,    4,   40,   10,      1,      4,    10,     5,   4,    2,    6}},
    {smaller_offset,  { 30,    6,   30,    4,   15,     10,     15,     2,    10,  10,   10,    6}},
    {larger_offset,   {  0,   15,    0,    0,    0,      0,      0,     1,     0,   0,    2,    1}},
};
// clang-format on

static bool apply_a_fix(Repairer *repairer) {
  FaultClass class = classify_fault(repairer->fault);
  repairer->suspects = find_suspects(repairer);
  bool tried[COUNT_OF(fixes)] = {false};
  for (;;) {
    uint64_t total = 0;
    size_t chosen = 0;
    for (size_t i = 0; i < COUNT_OF(fixes); i++)
      if (!tried[i] && random_prefers(repairer->random, fixes[i].weights[class], &total))
        chosen = i;
    if (!total || fixes[chosen].apply(repairer))
      return total;
    tried[chosen] = true;
  }
}

bool repair(Probe *probe, Candidate *candidate, Freedom freedom, size_t room, Random *random) {
  if (!room)
    room = size_max(USUAL_ROOM, ROOM_PER_WORK_ITEM * ndrange_work_items(&candidate->input.range));
  Repairer repairer = {.candidate = candidate, .freedom = freedom, .room = room, .random = random};
  uint64_t most_work = probe->work + MOST_WORK;
  unsigned applied = 0;
  while (!probe_run(probe, candidate)) {
    repairer.fault = &probe->expectation->fault;
    if (probe->work > most_work + 3 * probe->step_budget)
      return false;
    if (repairer.growths < MOST_GROWTHS && grow_to(&repairer, repairer.room))
      continue;
    if (applied++ == MOST_FIXES || !apply_a_fix(&repairer))
      return false;
  }
  return true;
}
