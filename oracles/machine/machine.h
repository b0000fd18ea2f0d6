// The state of the reference machine, shared by the files of this folder.
//
// A batch of whole work-groups runs in lock step, one work-item to a lane. A fault ends the run by
// longjmp, and so does a restart: the machine guesses that a check is not needed, and if that
// proves wrong, it notes a lesson and begins again.
#pragma once

#include "oracles/machine/oracle.h"
#include "oracles/machine/simd/simd.h"
#include "oracles/support/base/map.h"

#include <setjmp.h>

enum { LANE_BLOCK = 16 }; // Planes and sweeps are whole blocks of lanes.

// A register. If it is uniform, `value` holds for every lane that matters. Otherwise the plane of
// states is valid only if `states` is not 0, and `high` only if that has LANE_HAS_HIGH.
typedef struct {
  Planes planes;
  uint32_t states; // Those of its lanes, or-ed; it may have more.
  bool uniform, wide;
  bool is_progression; // Its lanes are exact, and follow `progression`; see progressions.c.
  bool filled;         // The planes of a uniform register, or of a progression, hold its values.
  Value value;
  Progression progression;
} Lanes;

typedef enum { EPOCH_LOCAL, EPOCH_GLOBAL, EPOCH_IMAGE, EPOCH_COUNT } EpochSpace; // As FENCE_ bits.

typedef struct {
  uint32_t first, size; // Its lanes.
  size_t id[3], extent[3];
  uint32_t barriers[EPOCH_COUNT]; // How many it has passed.
} Group;

typedef enum {
  SHADOW_WRITE,
  SHADOW_READ,
  SHADOW_ATOMIC_WRITE,
  SHADOW_ATOMIC_READ,
  SHADOW_COPY_READ,
  SHADOW_COUNT
} Shadow;

enum { MAX_GRANULE = 7 };            // As Object.granule.
enum { MAX_OBJECT_BYTES = 1 << 30 }; // With all its copies: indices have 32 bits.

typedef struct {
  uint32_t first, end; // Of some bytes. `end` is 0 if there are none.
} Hull;

// What an earlier attempt at this case has shown of an object.
typedef struct {
  bool written, mixes_types, holds_addresses, views_overlap, is_handed_over;
  uint32_t *contended; // For each word: the barrier counts, modulo 32, at which atomics contend.
  uint64_t *vague;     // A bit for each byte that is unknown throughout; see places.c.
  Hull last_vague;
  LIST(void *) planes; // Those in the caller's arena, which each attempt uses again.
} Lesson;

// And of the whole case.
typedef struct {
  Lesson *objects;
  unsigned attempts;
  size_t sample_size;                // How many work-groups to run, or 0 for all.
  bool runs_groups_singly;           // A whole batch would spend the budget.
  bool contends;                     // Some atomic's result depends on the order of work-items.
  bool follows_handovers;            // Some object is_handed_over.
  Map counters;                      // See counters.c.
  LIST(const Instruction *) inexact; // Those whose results a witness has had to choose,
  Map inexact_numbers;               // and their numbers, from 1.
} Study;

typedef enum { LEAN_NONE, LEAN_MIDDLE, LEAN_LOW, LEAN_HIGH } Lean;

// The order in which work-groups run: in batches, or one at a time.
typedef enum { TURNS_TOGETHER, TURNS_FORWARDS, TURNS_BACKWARDS } Turns;

// What kind of attempt it is. Zeroes are the first.
typedef struct {
  Lean lean;            // If any, it is a witness.
  size_t leaning_count; // Of Study.inexact; the others take the middle.
  bool is_tolerant;     // Of doubts.
  bool lists;           // Undefined operations, and goes on.
  bool has_all_fences;  // At every barrier.
  bool blurs_races;     // A listed race makes its bytes vague.
  Turns turns;
  bool items_take_turns; // Within a group too, in the same direction; see schedule.c.
} Plan;

typedef struct Reach Reach; // Of restrict pointers.

// A buffer, an image or a variable. The planes have a copy for each group of the batch if it is
// local, and for each lane if it is private.
typedef struct {
  const char *name;
  Space space;
  EpochSpace epoch_space;
  int argument; // Or -1.
  size_t size, stride;
  size_t start, total; // The planes hold the bytes between these. `start` is 0 but for a window.
  bool is_window;      // A slice's own copy of a part of a buffer or image; see windows.c.
  size_t likely_span;  // Of a window: how large it begins.
  unsigned alignment;
  bool ready, is_constant;
  bool tracked;                 // It may be written, so its accesses are recorded.
  bool watched;                 // By a restrict scope.
  bool guessed, merged;         // Some access, or some store, may not really happen.
  bool has_race_of_groups;      // That is listed.
  size_t planes_taken;          // From its lesson.
  Reach *reach;                 // Of the kernel's restrict arguments.
  uint8_t *low, *high, *states; // As in Output; the last two are NULL until they are needed.
  uint8_t *tags;                // For each byte, the type of its last store; likewise.
  unsigned tags_stored, tags_read;
  const Position **stores;
  uint32_t *writers;
  uint32_t *owners; // Where work-items share addresses: who stored each byte, as in `writers`.
  uint32_t *alive;  // A mask, for a private object.
  uint32_t *shadows[SHADOW_COUNT];
  unsigned shadows_made;         // A bit for each.
  uint32_t epochs[SHADOW_COUNT]; // Machine.epoch at the last access of each kind.
  unsigned granule;              // log2 of the bytes that one token of a shadow stands for.
  uint32_t *operations;          // For each word, the kinds of atomic operation on it.
  Lesson *lesson;
  Extent extent;
} Object;

// Bytes of one lane's copy of an object.
typedef struct {
  Object *object;
  size_t index, size;
} Region;

typedef struct AsyncCopy AsyncCopy;
typedef struct Handovers Handovers;
typedef struct Printer Printer;

typedef struct {
  uint32_t *objects, *visits; // For each lane: what the scope watches, and which entry this is.
  Reach *reaches;
} RestrictScope;

typedef struct Fork Fork;
typedef struct Trips Trips;

// The other ways that work-items may have gone; see paths.c.
typedef struct {
  Fork **forks, *spare_forks; // A list for each lane.
  Trips **trips, *spare_trips;
  size_t count, widening; // Of all forks, and of the loops that are being widened.
  uint64_t time, changes; // Count the forks made, and the changes that they made to shared memory.
  uint64_t *selectors;    // For each block: 1 + guard_selector, or 0.
  Lanes ways;
} Paths;

typedef struct LoopPlan LoopPlan;

// The lanes of a loop that few are still in, moved side by side; see packing.c.
typedef struct {
  LoopPlan *loop;          // NULL unless lanes are packed.
  size_t end;              // Those in the loop are below this, which is a whole block.
  size_t sparse_trips;     // How many in a row have had most lanes idle.
  uint32_t *homes, *order; // For each lane: where its work-item belongs; and a plane to work in.
  LoopPlan *plans;         // For each block, as a latch.
} Packing;

typedef LIST(Fault) FaultList;

// The work-groups that are still to run.
typedef struct {
  size_t left, step, id[3]; // `step` is for sample_next_group.
} Cursor;

typedef struct {
  const Kernel *kernel;
  const Code *code;
  const Case *input;
  const OracleOptions *options;
  Plan plan;
  Study *study;
  const SimdLoops *simd;
  Arena *scratch, *lessons, *results; // For this attempt, for this case, and the caller's.
  size_t bytes_left;
  uint64_t budget, spent, spent_before_batch;
  Expectation *expectation;
  jmp_buf escape;
  bool must_restart;
  bool is_of_slice;        // It runs some batches for another machine; see slices.c.
  size_t groups_in_slices; // Those that others have run for this one.

  bool has_doubt;           // The attempt has ended in one.
  bool lacks_fence;         // Some barrier has not named every kind of memory.
  uint64_t doubtful_faults; // A bit for each FaultKind that can now be only a doubt.
  const Object *blamed;     // By the fault that is about to be raised.
  FaultList faults;
  jmp_buf *recovery;    // Where a fault that is passed over leaves its instruction,
  FaultKind last_fault; // what it was,
  size_t lanes_done;    // and the lanes before it that must not run the instruction again.
  Value *recovered;     // A plane for each of `recovered_count` results.
  size_t recovered_count;
  const Instruction *first_unknown; // Whose result a witness could not choose.
  size_t idle_atomics;              // How many a witness has run since one changed its word.

  size_t local_size[3], group_counts[3];
  unsigned sub_group_size;     // 0 if not known.
  size_t capacity, max_groups; // Of a batch: lanes, rounded up to blocks, and groups.
  size_t first_groups,
      later_groups; // The first batch's; the others end at multiples of the latter.
  Group *groups;
  size_t group_count, lane_count;
  // Whether the groups are alike, and are rectangles whose sides are powers of two. Only then can a
  // progression have steps for rows and groups.
  bool is_tiled;
  uint8_t row_shift, group_shift;
  // For each lane: its number, 0, its group's place in `groups`, that group's lanes, its local id.
  uint32_t *numbers, *zeros, *slots, *group_first, *group_size, *local_ids[3];

  const Block *block;
  const Instruction *instruction; // NULL at a block's exit.
  uint32_t *mask, *parked;        // An inactive lane waits at the block that `parked` names.
  Census active;
  size_t begin, end;      // The active lanes, rounded out to blocks.
  LIST(uint32_t) pending; // The blocks at which lanes wait, the lowest last.
  LIST(Value) kept; // The temporaries of lanes that await their turn in the middle of a block.
  Lanes *registers;
  uint32_t *indices;
  void *spare_plane, *transfer_scratch;
  Lanes spare_register;
  Paths paths;
  Packing packing;

  Object *objects;
  LIST(Object *) privates; // Those that are ready.
  uint32_t epoch, batch_floor, lane_mask;
  unsigned tracked_spaces; // A bit for each EpochSpace that has a tracked object.
  uint32_t *lane_tokens, *tokens[EPOCH_COUNT]; // Each lane's, without and with its epoch.
  uint32_t *group_floors[EPOCH_COUNT];         // With sub-group barriers: the group's own epoch.
  uint32_t *unfenced_images; // A mask of the lanes that wrote an image since a fence.
  LIST(AsyncCopy *) copies;  // Those not yet waited for.
  uint32_t event_count;
  RestrictScope scopes[RESTRICT_SCOPES];
  uint32_t scope_visits;
  Map restrict_log;
  Map float_histories;  // Of float_atomics.c.
  Handovers *handovers; // NULL unless they are followed.
  Printer *printer;     // Made by the first printf.

  Trace *trace;
  BranchTrace *branches;
  bool *blocks_reached;
  uint32_t *comparison_visits;
  LIST(Comparison) comparisons;
} Machine;

#define EACH_ACTIVE(machine, lane)                                                                 \
  for (size_t lane = (machine)->active.first; lane <= (machine)->active.last; lane++)              \
    if ((machine)->mask[lane])

// What the work of one lane costs of the step budget, where no loop over lanes does it.
enum { COST_INTEGER = 16, COST_ACCESS = 48, COST_FLOAT = 128, COST_BUILTIN = 256 };

// faults.c. The message is "KIND: work-item (X, Y, Z) " and then the text.
_Noreturn void machine_fault(Machine *machine, FaultKind kind, size_t lane, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
// The same for an operation that can go on as if nothing were wrong. Returns if the attempt does.
void machine_flag(Machine *machine, FaultKind kind, size_t lane, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
// A check cannot be made. If that `is_bearable`, a witness and a tolerant attempt go on.
void machine_doubt(Machine *machine, bool is_bearable, FaultKind kind, size_t lane,
                   const char *format, ...) __attribute__((format(printf, 5, 6)));
// Names the object of the fault that follows.
void faults_blame(Machine *machine, const Object *object);
// Does what machine_flag would, if that needs no message. False if it needs one.
bool faults_pass_over(Machine *machine, FaultKind kind, size_t lane);
// From now on, a value that is marked as uninitialised may not be so.
void faults_doubt_initialisation(Machine *machine);
// Whether a list needs only the first.
bool faults_are_alike(const Fault *a, const Fault *b);
// Runs machine->instruction on the active lanes.
typedef void Handler(Machine *machine);
void faults_run_tolerantly(Machine *machine, Handler *handler);

// attempt.c
void machine_attempt(Machine *machine);
_Noreturn void machine_restart(Machine *machine);
size_t machine_memory_budget(const Machine *machine);
void machine_count_bytes(Machine *machine, size_t size);
// Memory within the budget. All but the first are zeroed, and the last two last for this attempt.
void *machine_reserve(Machine *machine, Arena *arena, size_t size);
void *machine_allocate_in(Machine *machine, Arena *arena, size_t size);
void *machine_allocate(Machine *machine, size_t size);
uint32_t *machine_plane(Machine *machine);
_Noreturn void machine_out_of_steps(Machine *machine);
static inline void machine_charge(Machine *machine, uint64_t steps) {
  // Another thread cancels a slice by taking its budget away.
  if ((machine->spent += steps) > __atomic_load_n(&machine->budget, __ATOMIC_RELAXED))
    machine_out_of_steps(machine);
}
// Notes that the case leans on these CAVEAT_ flags. False if what they give must be unknown.
static inline bool machine_leans_on(Machine *machine, unsigned caveats) {
  machine->expectation->caveats |= caveats;
  return !(machine->options->distrusted & caveats);
}

// The caveat that an instruction with FLAG_WRAPS raises if it overflows.
static inline unsigned wrapping_caveat(const Instruction *instruction) {
  return instruction->flags & FLAG_IN_BUILTIN ? CAVEAT_BUILTIN_OVERFLOW : CAVEAT_VECTOR_OVERFLOW;
}

// launch.c
void launch_prepare(Machine *machine);
void launch_next_group(const Machine *machine, Cursor *cursor, size_t id[3]);
void launch_run_batch(Machine *machine, Cursor *cursor);

// threads.c. Runs all the batches, on as many threads as the options allow.
void threads_run_launch(Machine *machine);

// windows.c
void window_cover(Machine *machine, Object *object, size_t first, size_t end);
// Whether the window has met no access of the object's own groups that it could race with.
bool window_is_apart(const Machine *machine, const Object *object, const Object *window);
size_t window_merge_bytes(const Object *object, const Object *window); // At most, of the budget.
void window_merge(Machine *machine, Object *object, const Object *window);

// sample.c. `step` begins at 0, and the caller asks for fewer groups than there are.
void sample_next_group(const Machine *machine, size_t *step, size_t id[3]);
// These start again with a sample, if one is allowed and would help: the first after a batch, if
// the steps will not last, and the second when a budget is spent.
void sample_check_pace(Machine *machine);
void sample_instead(Machine *machine, bool is_for_steps);
// Whether sample_check_pace would, after so many groups and steps.
bool sample_is_due(const Machine *machine, size_t groups, uint64_t spent);

// witness.c
void witness_choose(Machine *machine); // The results of the instruction that has just run.
const BuiltinCall *witness_builtin(const BuiltinCall *call, BuiltinCall *spare);
const char *witness_name(const Instruction *instruction, Arena *arena);

// work_items.c
void work_item_global_id(const Machine *machine, size_t lane, size_t id[3]);
// 1 + its global linear id.
uint32_t work_item_number(const Machine *machine, size_t lane);
const char *work_item_name(const Machine *machine, size_t lane);
// Faults unless every driver divides the groups of the batch in the same way.
unsigned work_item_sub_group_size(Machine *machine);

// schedule.c
enum { FINISHED = UINT32_MAX }; // Stands for the block after the last.
void schedule_run_batch(Machine *machine);
// Makes the lanes of `machine->mask` the active ones.
void schedule_activate(Machine *machine);
// Notes that some lane or fork waits at the block.
void schedule_await(Machine *machine, uint32_t block);

// packing.c
void packing_go_round(Machine *machine, uint32_t latch, uint32_t head); // At a loop's back edge.
// Both put the lanes back if they are packed: before a block that is outside their loop, and before
// anything that needs them at home.
void packing_leave(Machine *machine, uint32_t block);
void packing_give_up(Machine *machine);
static inline size_t packing_home(const Machine *machine, size_t lane) {
  return machine->packing.loop ? machine->packing.homes[lane] : lane;
}

// paths.c
static inline bool paths_is_unsure(const Machine *machine, size_t lane) {
  return machine->paths.count && machine->paths.forks[lane];
}
// At a branch on inexact conditions. Returns the way that each lane itself goes.
const Lanes *paths_fork(Machine *machine, const Lanes *condition);
// These change the active lanes: at the start of a block, and at a loop's back edge.
void paths_arrive(Machine *machine, uint32_t block);
void paths_go_round(Machine *machine, uint32_t latch, uint32_t head);
void paths_end_batch(Machine *machine);

// places.c. The pointers `first + i * stride` that one lane must try for an access.
typedef struct {
  uint64_t first, stride, count;
  bool are_all; // Otherwise what it reads is unknown.
  bool is_sure; // There is one, and a store to it replaces the old value.
} Places;
Places places_of(Machine *machine, size_t lane, size_t operand, Access access, bool writes);
// Stores that may not happen: of one scalar, and of unknown bytes.
void places_merge(Machine *machine, Region region, Value value, bool is_float);
void places_forget(Machine *machine, Region region);
// These take offsets in the object, and bear on all its copies.
void places_make_vague(Machine *machine, Object *object, size_t first, size_t end);
bool places_is_vague(const Object *object, size_t offset);
void places_blur_copies(Machine *machine, Object *object, size_t first, size_t end);
// Makes the vague bytes of the region unknown.
void places_blur(Machine *machine, Region region);

// counters.c. Notes an atomic, and gives what it may return in any order of work-items.
Value counters_update(Machine *machine, size_t lane, Region word, Value old, Value new,
                      bool is_contended);

// addresses.c
// The object, after those of the code, that stands for the private memory of other work-items.
static inline size_t addresses_foreign_object(const Machine *machine) {
  return machine->code->objects.count;
}
// A value of `bits`, as a work-item sees it that has it from another.
Value addresses_handed_over(const Machine *machine, Value value, unsigned bits);
// The same for the scalar that a lane has read from `from`, if another stored it.
Value addresses_read(const Machine *machine, size_t lane, Region from, Value value);
// And for the addresses that it has copied.
void addresses_copied(Machine *machine, size_t lane, Region to, Region from);
void addresses_note_owner(const Machine *machine, size_t lane, Region stored);

// registers.c
static inline Lanes *operand_of(const Machine *machine, size_t index) {
  return &machine->registers[machine->instruction->operands[index]];
}
static inline Lanes *result_of(const Machine *machine, size_t index) {
  return &machine->registers[machine->instruction->results[index]];
}
static inline uint64_t plane_get(const void *plane, bool wide, size_t lane) {
  return wide ? ((const uint64_t *)plane)[lane] : ((const uint32_t *)plane)[lane];
}
static inline void plane_set(void *plane, bool wide, size_t lane, uint64_t bits) {
  if (wide)
    ((uint64_t *)plane)[lane] = bits;
  else
    ((uint32_t *)plane)[lane] = (uint32_t)bits;
}
static inline Value lanes_get(const Lanes *lanes, size_t lane) {
  if (lanes->uniform)
    return lanes->value;
  if (lanes->is_progression)
    return value_exact(progression_at(&lanes->progression, lane));
  Value value = value_exact(plane_get(lanes->planes.low, lanes->wide, lane));
  value.state = lanes->states ? (uint8_t)lanes->planes.state[lane] : 0;
  if (value.state & LANE_HAS_HIGH)
    value.high = plane_get(lanes->planes.high, lanes->wide, lane);
  return value;
}
static inline void lanes_set_uniform(Lanes *lanes, Value value) {
  lanes->value = value;
  lanes->states = value.state;
  lanes->uniform = true;
  lanes->is_progression = lanes->filled = false;
}
// Once Lanes.progression is set.
static inline void lanes_mark_progression(Lanes *lanes) {
  lanes->states = 0;
  lanes->uniform = lanes->filled = false;
  lanes->is_progression = true;
}
static inline void lanes_set_progression(Lanes *lanes, const Progression *progression) {
  lanes->progression = *progression;
  lanes_mark_progression(lanes);
}
void lanes_make_planes(Machine *machine, Lanes *lanes);
// Gives a uniform register, or a progression, valid planes.
void lanes_fill(Machine *machine, Lanes *lanes);
// Readies a temporary to be written lane by lane, or by a loop; as yet it counts as exact.
static inline void lanes_open(Machine *machine, Lanes *lanes) {
  if (!lanes->planes.low)
    lanes_make_planes(machine, lanes);
  lanes->uniform = lanes->is_progression = false;
  lanes->states = 0;
}
void lanes_set(Machine *machine, Lanes *lanes, size_t lane, Value value);
// The planes from `lane` on, to write to; and to read from, where all three are valid.
static inline Planes lanes_output(const Lanes *lanes, size_t lane) {
  size_t offset = lane * sizeof(uint32_t) << lanes->wide;
  return (Planes){(char *)lanes->planes.low + offset, (char *)lanes->planes.high + offset,
                  lanes->planes.state + lane};
}
static inline Planes lanes_input(Machine *machine, Lanes *lanes, size_t lane) {
  if ((lanes->uniform || lanes->is_progression) && !lanes->filled)
    lanes_fill(machine, lanes);
  Planes planes = lanes_output(lanes, lane);
  planes.high = lanes->states & LANE_HAS_HIGH ? planes.high : planes.low;
  planes.state = lanes->states ? planes.state : machine->zeros;
  return planes;
}
// Readies a variable for a change of some of its lanes.
void lanes_spread(Machine *machine, Lanes *variable);
// Copies the active lanes. The others become meaningless, or with lanes_blend stay as they are.
void lanes_copy(Machine *machine, Lanes *to, const Lanes *from);
void lanes_blend(Machine *machine, Lanes *to, Lanes *from);
// Sets one lane of a variable, active or not.
void lanes_assign(Machine *machine, Lanes *variable, size_t lane, Value value);
// The lane's bits. If they are not exact, the case is undecided or undefined: `use` names their
// use.
uint64_t lanes_need(Machine *machine, const Lanes *lanes, size_t lane, const char *use);

// compute.c. NULL if the OP_CONVERT has no loop.
Loop *compute_conversion_loop(const Machine *machine, const Instruction *instruction);

// progressions.c. For exact operands that are uniform or progressions, in several lanes. False,
// with nothing done, unless the result is a progression or the check is passed.
bool progressions_compute(Machine *machine);
// The least and the greatest of the active lanes' values if it is linear, and else of all lanes'.
typedef struct {
  int64_t least, greatest;
} Bounds;
static inline Bounds progressions_bounds(const Machine *machine, const Progression *progression) {
  const uint64_t *steps = progression->steps;
  if (progression_is_linear(progression)) {
    int64_t first = (int64_t)(progression->start + machine->active.first * steps[0]),
            last = (int64_t)(progression->start + machine->active.last * steps[0]);
    return first < last ? (Bounds){first, last} : (Bounds){last, first};
  }
  const size_t row = (size_t)1 << progression->row_shift,
               group = (size_t)1 << progression->group_shift;
  int64_t along = (int64_t)((row - 1) * steps[0]);
  int64_t down = (int64_t)(progression_at(progression, group - row) - progression->start);
  int64_t across =
      (int64_t)(progression_at(progression, machine->lane_count - group) - progression->start);
  int64_t fall = (along < 0 ? along : 0) + (down < 0 ? down : 0) + (across < 0 ? across : 0);
  return (Bounds){(int64_t)progression->start + fall,
                  (int64_t)progression->start + (along + down + across - fall)};
}

// lane.c and lane_integers.c: the meaning of the instructions that compute one value, or check one.
Value lane_evaluate(Machine *machine, size_t lane, const Value *operands);
Value lane_combine(Combine combine, Scalar scalar, Value a, Value b);

// lane_combine for exact integers.
static inline uint64_t lane_combine_bits(Combine combine, Scalar scalar, uint64_t a, uint64_t b) {
  switch (combine) {
  case COMBINE_ADD: return (a + b) & scalar_mask(scalar);
  case COMBINE_SUBTRACT: return (a - b) & scalar_mask(scalar);
  case COMBINE_MULTIPLY: return a * b & scalar_mask(scalar);
  case COMBINE_MIN: return scalar_rank(scalar, a) < scalar_rank(scalar, b) ? a : b;
  case COMBINE_MAX: return scalar_rank(scalar, a) < scalar_rank(scalar, b) ? b : a;
  case COMBINE_AND: return a & b;
  case COMBINE_OR: return a | b;
  default: return a ^ b;
  }
}

// objects.c
void objects_create(Machine *machine);
uint64_t objects_argument_pointer(const Machine *machine, size_t argument);
// Gives the object its planes for this batch.
void object_prepare(Machine *machine, Object *object);
// A plane of `size` bytes for each 2^granule of the object, from Object.start to Object.total.
void *object_scratch_plane(Machine *machine, const Object *object, size_t size, unsigned granule,
                           bool is_zeroed);
void object_note_access(Machine *machine, Object *object, size_t first, size_t end, bool writes);
// Makes the planes that values with these states need.
void object_admit(Machine *machine, Object *object, uint32_t states);
Value object_get(const Object *object, size_t index, size_t size);
void object_note_writer(const Machine *machine, size_t lane, Region region);
void object_put(Machine *machine, Object *object, size_t index, size_t size, Value value);
void object_fill(Machine *machine, Region region, Value byte);
void object_copy(Machine *machine, Region to, Region from);

static inline size_t region_offset(Region region) {
  return region.object->stride ? region.index % region.object->stride : region.index;
}

// access.c: one lane's access, with every check but that for races.
uint64_t access_pointer(Machine *machine, const Lanes *pointers, size_t lane);
Region access_region(Machine *machine, size_t lane, uint64_t pointer, size_t size,
                     unsigned alignment, bool writes);
// The aliasing rule. False if there is no need to look at single accesses.
bool access_notes_types(Machine *machine, Object *object, Tag tag, bool writes);
void access_type(Machine *machine, size_t lane, Region region, Tag tag, bool writes);

// locate.c: the same for all active lanes at once. The first finds the object of their pointers in
// `operand`, and the indices of their bytes in it. An access is `count` scalars. NULL if some
// access may fault, or needs a look of its own.
Object *locate_all(Machine *machine, size_t operand, Access access, size_t count, bool writes,
                   Location *location);
// Notes the accesses, and applies the aliasing rule. False if one may break it.
bool locate_accept(Machine *machine, Object *object, const Location *location, Tag tag,
                   bool writes);
// Aims a transfer at the object's planes as they are now, `offset` bytes into each access.
static inline void locate_transfer(const Machine *machine, const Object *object,
                                   const Location *location, size_t offset, Transfer *transfer) {
  transfer->location = location;
  transfer->low = object->low + offset;
  transfer->high = object->high ? object->high + offset : NULL;
  transfer->states = object->states ? object->states + offset : NULL;
  transfer->scratch = machine->transfer_scratch;
}

// races.c
void races_begin_batch(Machine *machine);
// A barrier for `count` lanes: a whole group, or with `of_sub_group` a sub-group.
void races_synchronise(Machine *machine, size_t first, size_t count, EpochSpace space,
                       bool of_sub_group);
void races_next_epoch(Machine *machine);
// Makes the shadow, with granules fine enough for the offsets and sizes or-ed into `bits`.
uint32_t *races_shadow(Machine *machine, Object *object, Shadow shadow, size_t bits);
// Returns if the attempt goes on.
void races_fault(Machine *machine, size_t lane, Region region, const char *verb, Shadow other,
                 uint32_t token);
// Checks and records an access. With `same_bits`, a write changes nothing, and may be benign.
void races_access(Machine *machine, size_t lane, Region region, Shadow kind, bool same_bits);
// The same for a plain access of each active lane, at the location. False if stores race, and
// that may be benign or borne: the caller must then go lane by lane.
bool races_access_all(Machine *machine, Object *object, const Location *location, bool writes);

// handovers.c
void handovers_begin_batch(Machine *machine);
static inline bool handovers_logs(const Machine *machine, const Object *object) {
  return machine->handovers && object->lesson->is_handed_over;
}
// Whether release and acquire order this access after all those of the `other` kind. It may
// restart.
bool handovers_order(Machine *machine, size_t lane, Region region, Shadow kind, Shadow other);
// The rest need Machine.handovers.
void handovers_log(Machine *machine, size_t lane, Region region, Shadow kind);
void handovers_read(Machine *machine, size_t lane, Region word, uint64_t order, uint64_t scope);
void handovers_write(Machine *machine, size_t lane, Region word, bool is_store, uint64_t order,
                     uint64_t scope);
void handovers_barrier(Machine *machine, size_t first, size_t count, uint64_t flags,
                       uint64_t scope);

// restrict.c
uint64_t restrict_mark_argument(Machine *machine, size_t argument, uint64_t pointer);
void restrict_begin_batch(Machine *machine);
void restrict_access(Machine *machine, size_t lane, uint64_t pointer, Region region, bool writes);
// The same for each active lane, unless the object's views overlap.
void restrict_access_all(Machine *machine, Object *object, const Location *location, bool writes);
// For an object with a `reach`, and what a slice did to it.
bool restrict_can_merge(const Object *object, const Object *other);
void restrict_merge(Object *object, const Object *other);

// groups.c. Calls `act` for each group, or sub-group, that is active; all of its lanes must be.
typedef void TeamAction(Machine *machine, size_t first, size_t count);
void groups_each_team(Machine *machine, const char *what, TeamAction *act);
// The operand, which must be exact and the same for the team.
uint64_t groups_common_operand(Machine *machine, size_t index, size_t first, size_t count);

// float_atomics.c: what an atomic sum, minimum or maximum of floats leaves in its word.
Value float_atomics_update(Machine *machine, Region region, Value old, Value operand,
                           bool contends);

// images.c: what a fence does for them.
void images_fence(Machine *machine);

// async.c
void async_end_batch(Machine *machine);

// outputs.c, printf.c and trace.c
void outputs_collect(Machine *machine);
void printf_collect(Machine *machine);
void trace_begin(Machine *machine);
void trace_comparison(Machine *machine);
void trace_branch(Machine *machine, const Lanes *condition, size_t taken);
void trace_merge(Machine *machine, const Machine *other);
void trace_finish(Machine *machine);

Handler run_computation, run_builtin, run_work_item, run_load, run_store, run_copy, run_fill,
    run_lifetime, run_restrict_enter, run_restrict_leave, run_atomic, run_barrier, run_collective,
    run_ballot, run_async_copy, run_async_fence, run_async_wait, run_image_read, run_image_write,
    run_fence, run_image_query, run_printf;
