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
  bool filled; // The planes of a uniform register hold its value.
  Value value;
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

// What an earlier attempt at this case has shown of an object.
typedef struct {
  bool written, mixes_types, holds_addresses;
  uint32_t *contended; // For each word: the barrier counts, modulo 32, at which atomics contend.
} Lesson;

// A buffer, an image or a variable. The planes have a copy for each group of the batch if it is
// local, and for each lane if it is private.
typedef struct {
  const char *name;
  Space space;
  EpochSpace epoch_space;
  int argument; // Or -1.
  size_t size, stride, total;
  unsigned alignment;
  bool ready, is_constant;
  bool tracked;                 // It may be written, so its accesses are recorded.
  bool watched;                 // By a restrict scope.
  uint8_t *low, *high, *states; // As in Output; the last two are NULL until they are needed.
  uint8_t *tags;                // For each byte, the type of its last store; likewise.
  unsigned tags_stored;
  const Position **stores;
  uint32_t *writers;
  uint32_t *owners; // Where work-items share addresses: who stored each byte, as in `writers`.
  uint32_t *alive;  // A mask, for a private object.
  uint32_t *shadows[SHADOW_COUNT];
  unsigned shadows_made; // A bit for each.
  unsigned granule;      // log2 of the bytes that one token of a shadow stands for.
  uint32_t *operations;  // For each word, the kinds of atomic operation on it.
  Lesson *lesson;
  Extent extent;
} Object;

// Bytes of one lane's copy of an object.
typedef struct {
  Object *object;
  size_t index, size;
} Region;

typedef struct AsyncCopy AsyncCopy;

typedef struct {
  uint32_t *objects, *visits; // For each lane: what the scope watches, and which entry this is.
} RestrictScope;

typedef struct {
  const Kernel *kernel;
  const Code *code;
  const Case *input;
  const OracleOptions *options;
  const SimdLoops *simd;
  Arena *scratch, *lessons, *results; // For this attempt, for this case, and the caller's.
  size_t bytes_left;
  uint64_t budget, spent;
  Expectation *expectation;
  jmp_buf escape;
  bool must_restart;

  size_t local_size[3], group_counts[3];
  unsigned sub_group_size;     // 0 if not known.
  size_t capacity, max_groups; // Of a batch: lanes, rounded up to blocks, and groups.
  Group *groups;
  size_t group_count, lane_count;
  // For each lane: its number, 0, its group's place in `groups`, that group's lanes, its local id.
  uint32_t *numbers, *zeros, *slots, *group_first, *group_size, *local_ids[3];

  const Block *block;
  const Instruction *instruction; // NULL at a block's exit.
  uint32_t *mask, *parked;        // An inactive lane waits at the block that `parked` names.
  Census active;
  size_t begin, end;      // The active lanes, rounded out to blocks.
  LIST(uint32_t) pending; // The blocks at which lanes wait, the lowest last.
  Lanes *registers;
  uint32_t *indices;
  void *spare_plane;
  uint32_t *retry_masks; // Scratch planes for retry.c, and how many there are.
  size_t retry_mask_count;
  uint32_t *sure_lanes; // While some lanes finish a retry loop: a mask of the others,
  Lanes sure_condition; // and the condition that they branch on.

  Object *objects;
  Lesson *object_lessons;
  uint32_t epoch, batch_floor, lane_mask;
  uint32_t *lane_tokens, *tokens[EPOCH_COUNT]; // Each lane's, without and with its epoch.
  uint32_t *group_floors[EPOCH_COUNT];         // With sub-group barriers: the group's own epoch.
  uint32_t *unfenced_images; // A mask of the lanes that wrote an image since a fence.
  LIST(AsyncCopy *) copies;  // Those not yet waited for.
  uint32_t event_count;
  RestrictScope scopes[RESTRICT_SCOPES];
  uint32_t scope_visits;
  Map restrict_log;
  Map float_histories; // Of float_atomics.c.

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

// oracle.c
// The message is "KIND: work-item (X, Y, Z) " and then the text.
_Noreturn void machine_fault(Machine *machine, FaultKind kind, size_t lane, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
_Noreturn void machine_restart(Machine *machine);
// Memory within the budget. All but the first are zeroed, and the last two last for this attempt.
void *machine_reserve(Machine *machine, Arena *arena, size_t size);
void *machine_allocate_in(Machine *machine, Arena *arena, size_t size);
void *machine_allocate(Machine *machine, size_t size);
uint32_t *machine_plane(Machine *machine);
_Noreturn void machine_out_of_steps(Machine *machine);
static inline void machine_charge(Machine *machine, uint64_t steps) {
  if ((machine->spent += steps) > machine->budget)
    machine_out_of_steps(machine);
}
// Notes that the case leans on these CAVEAT_ flags. False if what they give must be unknown.
static inline bool machine_leans_on(Machine *machine, unsigned caveats) {
  machine->expectation->caveats |= caveats;
  return !(machine->options->distrusted & caveats);
}

// launch.c
void launch_run(Machine *machine);

// work_items.c
void work_item_global_id(const Machine *machine, size_t lane, size_t id[3]);
// 1 + its global linear id.
uint32_t work_item_number(const Machine *machine, size_t lane);
const char *work_item_name(const Machine *machine, size_t lane);
// Faults unless every driver divides the groups of the batch in the same way.
unsigned work_item_sub_group_size(Machine *machine);

// schedule.c
void schedule_run_batch(Machine *machine);
// Makes the lanes of `machine->mask` the active ones.
void schedule_activate(Machine *machine);
// Counts a block's steps, and makes it the current one.
void schedule_enter_block(Machine *machine, uint32_t number);
void schedule_run_instruction(Machine *machine, const Instruction *instruction);

// retry.c. Takes the lanes of `machine->mask` through all the trips that they may still make, and
// leaves them active at the loop's exit.
void retry_finish_loop(Machine *machine, const RetryLoop *loop);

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
static inline Value lanes_get(const Lanes *lanes, size_t lane) {
  if (lanes->uniform)
    return lanes->value;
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
  lanes->filled = false;
}
// Readies a temporary to be written lane by lane, or by a loop; as yet it counts as exact.
void lanes_open(Machine *machine, Lanes *lanes);
void lanes_set(Machine *machine, Lanes *lanes, size_t lane, Value value);
// The planes from `lane` on, to write to; and to read from, where all three are valid.
Planes lanes_output(const Lanes *lanes, size_t lane);
Planes lanes_input(Machine *machine, Lanes *lanes, size_t lane);
// Copies the active lanes. The others become meaningless, or with lanes_blend stay as they are.
void lanes_copy(Machine *machine, Lanes *to, const Lanes *from);
void lanes_blend(Machine *machine, Lanes *to, Lanes *from);
// Makes a variable unknown in the active lanes.
void lanes_forget(Machine *machine, Lanes *variable);
// The lane's bits. If they are not exact, the case is undecided or undefined: `use` names their
// use.
uint64_t lanes_need(Machine *machine, const Lanes *lanes, size_t lane, const char *use);

// lane.c and lane_integers.c: the meaning of the instructions that compute one value, or check one.
Value lane_evaluate(Machine *machine, size_t lane, const Value *operands);
Value lane_combine(Combine combine, Scalar scalar, Value a, Value b);

// objects.c
void objects_create(Machine *machine);
uint64_t objects_argument_pointer(const Machine *machine, size_t argument);
// Gives the object its planes for this batch.
void object_prepare(Machine *machine, Object *object);
void object_note_access(Machine *machine, Object *object, size_t first, size_t end, bool writes);
// Makes the planes that values with these states need.
void object_admit(Machine *machine, Object *object, uint32_t states);
Value object_get(const Object *object, size_t index, size_t size);
void object_note_writer(const Machine *machine, size_t lane, Region region);
void object_put(Machine *machine, Object *object, size_t index, size_t size, Value value);
void object_fill(Machine *machine, Region region, Value byte);
void object_copy(Machine *machine, Region to, Region from);

// access.c: one lane's access, with every check but that for races.
uint64_t access_pointer(Machine *machine, const Lanes *pointers, size_t lane);
Region access_region(Machine *machine, size_t lane, uint64_t pointer, size_t size,
                     unsigned alignment, bool writes);
// The aliasing rule. False if there is no need to look at single accesses.
bool access_notes_types(Machine *machine, Object *object, Tag tag, bool writes);
void access_type(Machine *machine, size_t lane, Region region, Tag tag, bool writes);

// races.c
void races_begin_batch(Machine *machine);
// A barrier for `count` lanes: a whole group, or with `of_sub_group` a sub-group.
void races_synchronise(Machine *machine, size_t first, size_t count, EpochSpace space,
                       bool of_sub_group);
void races_next_epoch(Machine *machine);
// Makes the shadow, with granules fine enough for the offsets and sizes or-ed into `bits`.
uint32_t *races_shadow(Machine *machine, Object *object, Shadow shadow, size_t bits);
// The SHARED_BY_ flag that tells how far apart the lane and an unordered access are, or 0.
uint32_t races_relation(const Machine *machine, const Object *object, size_t lane, uint32_t token);
uint32_t races_group_floor(const Machine *machine, const Object *object, size_t lane);
_Noreturn void races_fault(Machine *machine, size_t lane, Region region, const char *verb,
                           Shadow other, uint32_t token);
// Checks and records an access. With `same_bits`, a write changes nothing, and may be benign.
void races_access(Machine *machine, size_t lane, Region region, Shadow kind, bool same_bits);
// The same for a plain access of each active lane, at machine->indices. False if stores may race
// benignly: that depends on their values, so the caller must then go lane by lane.
bool races_access_all(Machine *machine, Object *object, const Location *location, bool writes);

// restrict.c
uint64_t restrict_mark_argument(Machine *machine, size_t argument, uint64_t pointer);
void restrict_access(Machine *machine, size_t lane, uint64_t pointer, Region region, bool writes);

// groups.c. Calls `act` for each group, or sub-group, that is active; all of its lanes must be.
typedef void TeamAction(Machine *machine, size_t first, size_t count);
void groups_each_team(Machine *machine, const char *what, TeamAction *act);
// The operand, which must be exact and the same for the team.
uint64_t groups_common_operand(Machine *machine, size_t index, size_t first, size_t count);

// float_atomics.c: what an atomic sum, minimum or maximum of floats leaves in its word.
Value float_atomics_update(Machine *machine, Region region, Value old, Value operand,
                           bool contends);

// async.c
void async_end_batch(Machine *machine);

// outputs.c and trace.c
void outputs_collect(Machine *machine);
void trace_begin(Machine *machine);
void trace_comparison(Machine *machine);
void trace_branch(Machine *machine, const Lanes *condition, size_t taken);
void trace_finish(Machine *machine);

// Each runs machine->instruction on the active lanes.
typedef void Handler(Machine *machine);
Handler run_computation, run_builtin, run_work_item, run_load, run_store, run_copy, run_fill,
    run_lifetime, run_restrict_enter, run_restrict_leave, run_atomic, run_barrier, run_collective,
    run_ballot, run_async_copy, run_async_fence, run_async_wait, run_image_read, run_image_write,
    run_image_fence, run_image_query, run_printf;
