// A remedy is a function that returns false if it does not apply. The table at the end says how
// likely each is to cure each kind of fault. Remedies aim at the arguments that the fault depends
// on.
#include "fuzz/search/repair.h"

#include "fuzz/search/generate.h"
#include "fuzz/search/shape.h"

#include <math.h>

enum {
  MOST_REMEDIES = 10,
  MOST_GROWTHS = 24,
  MOST_WORK = 50 * 1000 * 1000, // Besides a few step budgets.
  USUAL_ROOM = 128 << 10,
  ROOM_PER_WORK_ITEM = 256,
  WILD_BITS = 13, // No size or stride in a case of the usual size has as many.
};

typedef struct {
  Draft *draft;
  const Fault *fault;
  Freedom freedom;
  size_t room;
  unsigned growths;
  Random *random;
  ArgumentSet suspects;
} Patient;

// ---- Arguments

static bool may_change(const Draft *draft, size_t argument) {
  const Constraint *constraint = &draft->space->constraints[argument];
  return draft_scalars(draft, argument).count && (!constraint->value_count || constraint->is_range);
}

// The oracle names what flows into the faulting operand. What decided that the work-item got there
// is as often to blame.
static ArgumentSet find_suspects(const Patient *patient) {
  const Draft *draft = patient->draft;
  ArgumentSet named = 0;
  ArgumentSet deciding = 0;
  for (size_t i = 0; i < draft->input.argument_count; i++) {
    const Argument *given = &draft->input.arguments[i];
    size_t owner = given->is_alias ? given->alias_of : i;
    if (!may_change(draft, owner))
      continue;
    if (patient->fault->inputs & argument_set_of(i))
      named |= argument_set_of(owner);
    if (draft_parameter(draft, i)->roles & (ROLE_INDEX | ROLE_LOOP_BOUND | ROLE_BRANCH))
      deciding |= argument_set_of(owner);
  }
  return named && random_chance(patient->random, 75) ? named : named | deciding;
}

static bool is_suspect(const Patient *patient, size_t argument) {
  return patient->suspects & argument_set_of(argument) && may_change(patient->draft, argument);
}

static bool is_value(const Patient *patient, size_t argument) {
  return patient->draft->input.arguments[argument].kind == ARGUMENT_VALUE;
}

// About log2 of a scalar. A negative size or index is as bad as a huge one.
static unsigned scalar_wildness(const Patient *patient, const Scalars *scalars, size_t index) {
  long double number = scalars_number(scalars, index);
  bool may_be_negative =
      patient->fault->kind == FAULT_SIGNED_OVERFLOW || patient->fault->kind == FAULT_UNKNOWN_BRANCH;
  if (!(fabsl(number) < 0x1p62L))
    return 64;
  return bit_length((uint64_t)fabsl(number)) + (number < 0 && !may_be_negative ? WILD_BITS : 0);
}

static unsigned wildness(const Patient *patient, size_t argument) {
  enum { SAMPLES = 96 };
  Scalars scalars = draft_scalars(patient->draft, argument);
  unsigned most = 0;
  for (size_t i = 0; i < scalars.count; i += i < SAMPLES / 2 ? 1 : scalars.count / SAMPLES + 1)
    most = (unsigned)size_max(most, scalar_wildness(patient, &scalars, i));
  return most;
}

static void shrink_argument(Patient *patient, size_t argument) {
  static const FillStyle styles[] = {FILL_COUNTS, FILL_COUNTS, FILL_POSITIVE, FILL_RUNS};
  Random *random = patient->random;
  Draft *draft = patient->draft;
  unsigned most = wildness(patient, argument);
  if (!is_value(patient, argument)) {
    bool is_data = !parameter_is_structural(draft_parameter(draft, argument));
    Fill fill = {.seed = random_bits(random), .bound = 1U << size_min(most / 2, is_data ? 15 : 5)};
    fill.style = is_data && random_chance(random, 50) ? FILL_WHOLE : RANDOM_ITEM(random, styles);
    draft_fill(draft, argument, fill);
    return;
  }
  Scalars scalars = draft_scalars(draft, argument);
  for (size_t i = 0; i < scalars.count; i++) {
    unsigned bits = scalar_wildness(patient, &scalars, i);
    if (bits >= WILD_BITS)
      scalars_set(
          &scalars, i,
          generate_scalar(draft, argument, scalars_type(&scalars, i), TEMPER_MODEST, random));
    else if (2 * bits > most)
      scalars_set_number(&scalars, i,
                         floorl(scalars_number(&scalars, i) / (2 << random_below(random, bits))) +
                             (bits > 1));
  }
}

// The wildest suspect is the likeliest culprit. Others as wild would often be next.
static bool shrink(Patient *patient) {
  size_t chosen = 0;
  uint64_t total = 0;
  bool all_wild = random_chance(patient->random, 50);
  bool changed = false;
  for (size_t i = 0; i < patient->draft->input.argument_count; i++) {
    uint64_t bits = is_suspect(patient, i) ? wildness(patient, i) : 0;
    if (all_wild && bits >= WILD_BITS) {
      shrink_argument(patient, i);
      changed = true;
    } else if (random_prefers(patient->random, bits * bits * bits, &total)) {
      chosen = i;
    }
  }
  if (total && !changed)
    shrink_argument(patient, chosen);
  return changed || total;
}

typedef enum { AMONG_ALL, AMONG_VALUES, AMONG_BUFFERS } Among;

static bool pick_suspect(Patient *patient, Among among, size_t *argument) {
  uint64_t total = 0;
  for (size_t i = 0; i < patient->draft->input.argument_count; i++)
    if (is_suspect(patient, i) &&
        (among == AMONG_ALL || is_value(patient, i) == (among == AMONG_VALUES)) &&
        random_prefers(patient->random, 1, &total))
      *argument = i;
  return total;
}

static bool redraw_one(Patient *patient) {
  size_t argument = 0;
  if (!pick_suspect(patient, AMONG_ALL, &argument))
    return false;
  generate_contents(patient->draft, argument, TEMPER_MODEST, patient->random);
  return true;
}

static bool redraw_all(Patient *patient) {
  for (size_t i = 0; i < patient->draft->input.argument_count; i++)
    if (is_suspect(patient, i))
      generate_contents(patient->draft, i, TEMPER_MODEST, patient->random);
  return patient->suspects;
}

// Gives one scalar of a suspect value, or sometimes of each, a new number.
static bool renumber(Patient *patient, long double (*change)(Patient *patient, long double old)) {
  size_t chosen = 0;
  if (!pick_suspect(patient, AMONG_VALUES, &chosen))
    return false;
  bool each = random_chance(patient->random, 25);
  for (size_t i = 0; i < patient->draft->input.argument_count; i++) {
    if (i != chosen && !(each && is_suspect(patient, i) && is_value(patient, i)))
      continue;
    Scalars scalars = draft_scalars(patient->draft, i);
    size_t index = random_below(patient->random, scalars.count);
    scalars_set_number(&scalars, index, change(patient, scalars_number(&scalars, index)));
  }
  return true;
}

static long double size_of_range(Patient *patient, long double old) {
  (void)old;
  const NDRange *range = &patient->draft->input.range;
  unsigned axis = (unsigned)random_below(patient->random, range->dimensions);
  switch (random_below(patient->random, 8)) {
  case 0: return ndrange_work_items(range);
  case 1:
  case 2: return shape_local(range, axis);
  default: return range->global[axis] + range->offset[axis];
  }
}

static long double larger(Patient *patient, long double old) {
  return old >= 1 && old < 1 << WILD_BITS ? old * random_between(patient->random, 2, 8) : 1;
}

static long double aligned(Patient *patient, long double old) {
  long double unit = 4 << random_below(patient->random, 3);
  return old >= 0 && old < 1 << WILD_BITS ? ceill(old / unit) * unit : unit;
}

static bool tie_to_range(Patient *patient) {
  return renumber(patient, size_of_range);
}

static bool enlarge(Patient *patient) {
  return renumber(patient, larger);
}

static bool align(Patient *patient) {
  return renumber(patient, aligned);
}

// Indices that are distinct, or in order.
static bool arrange_indices(Patient *patient) {
  static const FillStyle styles[] = {FILL_RAMP, FILL_RAMP, FILL_SHUFFLED, FILL_SORTED};
  size_t argument = 0;
  if (!pick_suspect(patient, AMONG_BUFFERS, &argument))
    return false;
  Fill fill = {.seed = random_bits(patient->random), .bound = 1};
  fill.style = RANDOM_ITEM(patient->random, styles);
  draft_fill(patient->draft, argument, fill);
  return true;
}

// Small whole numbers keep sums and products exact, and so keep comparisons decided.
static bool make_whole(Patient *patient) {
  static const FillStyle styles[] = {FILL_COUNTS, FILL_WHOLE, FILL_RAMP, FILL_SAME};
  for (size_t i = 0; i < patient->draft->input.argument_count; i++) {
    if (!is_suspect(patient, i) || parameter_is_structural(draft_parameter(patient->draft, i)))
      continue;
    Fill fill = {.seed = random_bits(patient->random), .bound = 16};
    fill.style = RANDOM_ITEM(patient->random, styles);
    draft_fill(patient->draft, i, fill);
  }
  return patient->suspects;
}

// ---- Buffers and images

static bool grow_to(Patient *patient, size_t room) {
  const Fault *fault = patient->fault;
  Draft *draft = patient->draft;
  if (fault->kind != FAULT_OUT_OF_BOUNDS || fault->argument < 0 || fault->first_byte < 0)
    return false;
  const Argument *arguments = draft->input.arguments;
  size_t argument = (size_t)fault->argument;
  if (arguments[argument].is_alias)
    argument = arguments[argument].alias_of;
  size_t end = (size_t)fault->end_byte;
  if (arguments[argument].kind == ARGUMENT_IMAGE || end <= arguments[argument].size ||
      end > size_min(room, draft_size_limit(draft, argument)))
    return false;
  // A loop shows one more element each time, and the next buffer is likely to be as short.
  bool is_local = arguments[argument].kind == ARGUMENT_LOCAL;
  size_t size = size_max(end, size_min(end * (is_local || !patient->growths ? 2 : 4), room));
  draft_resize(draft, argument, size);
  for (size_t i = 0; patient->growths >= 2 && !is_local && i < draft->input.argument_count; i++)
    if (argument_is_buffer(&arguments[i]) && arguments[i].bytes && arguments[i].size < end)
      draft_resize(draft, i, size_min(end, USUAL_ROOM));
  patient->growths++;
  return true;
}

static bool grow_far(Patient *patient) {
  if (!grow_to(patient, 16 * patient->room))
    return false;
  patient->room *= 16;
  return true;
}

static bool grow_image(Patient *patient) {
  Draft *draft = patient->draft;
  int argument = patient->fault->argument;
  if (argument < 0 || draft->input.arguments[argument].kind != ARGUMENT_IMAGE)
    return false;
  ImageShape shape = draft->input.arguments[argument].image;
  size_t *sides[] = {&shape.width, &shape.height, &shape.depth, &shape.layers};
  for (size_t i = 0; i < COUNT_OF(sides); i++)
    *sides[i] = *sides[i] * random_between(patient->random, 1, 4) + 4;
  draft_reshape_image(draft, (size_t)argument, shape);
  return true;
}

static bool redraw_images(Patient *patient) {
  Draft *draft = patient->draft;
  bool changed = false;
  for (size_t i = 0; i < draft->input.argument_count; i++) {
    ArgumentKind kind = draft->input.arguments[i].kind;
    if (kind == ARGUMENT_IMAGE)
      generate_image(draft, i, TEMPER_MODEST, patient->random);
    else if (kind == ARGUMENT_SAMPLER)
      generate_contents(draft, i, TEMPER_MODEST, patient->random);
    changed |= kind == ARGUMENT_IMAGE;
  }
  return changed;
}

static bool unshare(Patient *patient) {
  return draft_restore_buffers(patient->draft);
}

// ---- Shapes

static bool move_to(Patient *patient, NDRange range) {
  const NDRange *old = &patient->draft->input.range;
  shape_conform(patient->draft->space, &range);
  if (shape_equal(old, &range) ||
      (patient->freedom == FREEDOM_SAME_BUILD && !shape_shares_build(old, &range)) ||
      (patient->freedom != FREEDOM_ONE_WORK_ITEM && ndrange_work_items(&range) == 1 &&
       (shape_group_size(old) > 1 || !old->local[0])))
    return false;
  generate_for_range(patient->draft, &range, patient->random);
  return true;
}

// Work-items that differ only along an axis that the kernel ignores do the same stores.
static bool flatten(Patient *patient) {
  NDRange range = patient->draft->input.range;
  unsigned used = (unsigned)size_max(patient->draft->space->signature->dimensions_used, 1);
  for (unsigned axis = used; axis < 3; axis++)
    range.global[axis] = range.local[axis] = 1;
  return ndrange_work_items(&range) < ndrange_work_items(&patient->draft->input.range) &&
         move_to(patient, range);
}

static bool fewer_groups(Patient *patient) {
  NDRange range = patient->draft->input.range;
  bool only_one = random_chance(patient->random, 50);
  for (unsigned axis = 0; axis < 3; axis++) {
    size_t groups = only_one ? 1 : (shape_groups(&range, axis) + 1) / 2;
    range.global[axis] = groups * shape_local(&range, axis);
  }
  return move_to(patient, range);
}

static bool smaller_group(Patient *patient) {
  NDRange range = patient->draft->input.range;
  uint64_t total = 0;
  unsigned chosen = 0;
  for (unsigned axis = 0; axis < range.dimensions; axis++)
    if (random_prefers(patient->random, bit_length(shape_local(&range, axis) - 1), &total))
      chosen = axis;
  size_t groups = size_min(shape_groups(&range, chosen), 4);
  size_t local = shape_local(&range, chosen);
  local =
      size_max(local >> random_between(patient->random, 1, size_max(bit_length(local) / 2, 1)), 1);
  range.local[chosen] = local;
  range.global[chosen] = groups * local;
  return total && shape_group_size(&range) > 1 && move_to(patient, range);
}

static bool usual_group(Patient *patient) {
  NDRange range = patient->draft->input.range;
  shape_choose_usual_group(patient->draft->space, &range, patient->random);
  return move_to(patient, range);
}

static bool groups_of_one(Patient *patient) {
  NDRange range = patient->draft->input.range;
  range.local[0] = range.local[1] = range.local[2] = 1;
  shape_choose_groups(patient->draft->space, &range, 16, patient->random);
  return move_to(patient, range);
}

static bool one_work_item(Patient *patient) {
  NDRange range = patient->draft->input.range;
  for (unsigned axis = 0; axis < 3; axis++)
    range.global[axis] = range.local[axis] = 1;
  return move_to(patient, range);
}

static bool smaller_offset(Patient *patient) {
  NDRange range = patient->draft->input.range;
  bool none = patient->freedom != FREEDOM_SAME_BUILD && random_chance(patient->random, 70);
  for (unsigned axis = 0; axis < 3; axis++)
    range.offset[axis] = none ? 0 : size_min(range.offset[axis], 1);
  return move_to(patient, range);
}

// A stencil with no test for its border is launched on the interior.
static bool larger_offset(Patient *patient) {
  NDRange range = patient->draft->input.range;
  for (unsigned axis = 0; axis < range.dimensions; axis++)
    range.offset[axis] = 2 * range.offset[axis] + random_between(patient->random, 1, 8);
  return patient->fault->inputs & ARGUMENT_SET_RANGE && move_to(patient, range);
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
  SYMPTOM_COUNT
} Symptom;

static Symptom symptom_of(const Fault *fault) {
  switch (fault->kind) {
  case FAULT_OUT_OF_BOUNDS:
    return fault->first_byte < 0 ? BEFORE_START : fault->argument < 0 ? PAST_ARRAY : TOO_FAR;
  case FAULT_ARRAY_INDEX: return PAST_ARRAY;
  case FAULT_RACE: return RACE;
  case FAULT_DIVERGENT_BARRIER:
  case FAULT_GROUP_ARGUMENTS: return BARRIER;
  case FAULT_SIGNED_OVERFLOW: return OVERFLOW;
  case FAULT_UNINITIALISED: return UNSET;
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
  bool (*apply)(Patient *patient);
  uint8_t weights[SYMPTOM_COUNT];
} remedies[] = {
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

static bool treat(Patient *patient) {
  Symptom symptom = symptom_of(patient->fault);
  patient->suspects = find_suspects(patient);
  bool tried[COUNT_OF(remedies)] = {false};
  for (;;) {
    uint64_t total = 0;
    size_t chosen = 0;
    for (size_t i = 0; i < COUNT_OF(remedies); i++)
      if (!tried[i] && random_prefers(patient->random, remedies[i].weights[symptom], &total))
        chosen = i;
    if (!total || remedies[chosen].apply(patient))
      return total;
    tried[chosen] = true;
  }
}

bool repair(Probe *probe, Draft *draft, Freedom freedom, size_t room, Random *random) {
  if (!room)
    room = size_max(USUAL_ROOM, ROOM_PER_WORK_ITEM * ndrange_work_items(&draft->input.range));
  Patient patient = {.draft = draft, .freedom = freedom, .room = room, .random = random};
  uint64_t most_work = probe->work + MOST_WORK;
  unsigned treatments = 0;
  while (!probe_run(probe, draft)) {
    patient.fault = &probe->expectation->fault;
    if (probe->work > most_work + 3 * probe->step_budget)
      return false;
    if (patient.growths < MOST_GROWTHS && grow_to(&patient, patient.room))
      continue;
    if (treatments++ == MOST_REMEDIES || !treat(&patient))
      return false;
  }
  return true;
}
