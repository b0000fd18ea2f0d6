// The loops over lanes. They are written once, in plain C that the compiler vectorises, and
// compiled for each instruction set. They handle the ordinary lanes, and mark the rest as
// irregular: those are left to machine/lane*.c, which define what every instruction means.
#pragma once

#include "oracles/compiler/code/code.h"

enum {
  LANE_IRREGULAR = 256,                        // In a plane of states.
  LANE_HAS_HIGH = VALUE_RANGE | VALUE_POINTER, // States whose `high` differs from `low`.
};

// Lanes of up to 32 bits are uint32_t, and wider ones uint64_t.
typedef struct {
  void *low, *high;
  uint32_t *state;
} Planes;

// One instruction on `count` lanes. A mask is all ones in each active lane. What inactive lanes
// hold, and get, means nothing.
typedef struct {
  size_t count;
  const uint32_t *mask;
  const Instruction *instruction;
  Planes in[4], out;
  double ulps; // The error that a division may have.
} Sweep;

// An integer loop writes only `low`, and returns non-zero if an active lane is irregular. Any other
// writes all three planes, and returns the states of the active lanes, or-ed.
typedef uint32_t Loop(const Sweep *sweep);

typedef enum {
  FLOATS_EXACT,
  FLOATS_RANGES, // No operand has a state but VALUE_RANGE.
  FLOATS_ANY,
  FLOATS_FLUSHING,
  FLOATS_KIND_COUNT,
  FLOATS_EXACT_FACTORS // As FLOATS_RANGES, where only the third operand has any.
} FloatsKind;

// Values that follow from a lane's number, as ids do, and the indices and addresses made of them.
// A lane has start + lane * steps[0] + its row's number * steps[1] + its group's * steps[2].
typedef struct {
  uint64_t start, steps[3];
  uint8_t row_shift, group_shift; // log2 of the lanes in each.
} Progression;

static inline uint64_t progression_at(const Progression *progression, size_t lane) {
  return progression->start + lane * progression->steps[0] +
         (lane >> progression->row_shift) * progression->steps[1] +
         (lane >> progression->group_shift) * progression->steps[2];
}
static inline bool progression_is_linear(const Progression *progression) {
  return !(progression->steps[1] | progression->steps[2]);
}

// The active lanes.
typedef struct {
  uint32_t count, first, last;
} Census;

// How the accesses of neighbouring lanes lie. The two in the middle need all lanes to be active.
typedef enum {
  LAYOUT_CONTIGUOUS, // Lane i has first_index + i * width.
  LAYOUT_RUNS,       // Those of each RUN lanes are contiguous,
  LAYOUT_REPEATS,    // or are the same.
  LAYOUT_SCATTERED
} Layout;
enum { RUN = 8 };

// Turns pointers into indices of one object's planes.
typedef struct {
  size_t count;
  const uint32_t *mask, *copies; // A lane's copy of the object begins at copies[lane] * stride.
  const uint64_t *pointers;
  uint64_t origin, limit; // The pointer to the first byte, and the greatest offset allowed.
  uint32_t stride;
  uint32_t first_index, width;
  uint32_t *indices; // See location_index.
  bool is_full;      // All `count` lanes are active.
  // Found, of the offsets: the least, the greatest, and all or-ed.
  uint32_t least, greatest, bits;
  bool outside;
  Layout layout;
} Location;

// Of the access of lane i. Those of inactive lanes are inside the object too.
static inline uint32_t location_index(const Location *location, size_t i) {
  return location->layout == LAYOUT_CONTIGUOUS
             ? location->first_index + (uint32_t)i * location->width
             : location->indices[i];
}

enum { MOST_COMPONENTS = 4, TRANSFER_SCRATCH = 2 * MOST_COMPONENTS * sizeof(uint64_t) };

// Moves 1, 2 or 4 neighbouring components between memory and lanes.
typedef struct {
  const Location *location;
  Planes lanes[MOST_COMPONENTS];
  uint32_t found[MOST_COMPONENTS]; // A load's states, or-ed. Where 0, it gives only `low`.
  uint32_t stored;                 // Those of all that a store has.
  uint8_t *low, *high, *states; // At the first component of index 0. No `states` if all is exact.
  void *scratch;                // TRANSFER_SCRATCH bytes for each lane.
} Transfer;

// A token names an access: its epoch, its lane, and who else made one. See machine/races.c.
enum { SHARED_BY_ITEMS = 1, SHARED_BY_SUB_GROUPS = 2, SHARED_BY_GROUPS = 4, TOKEN_LANE_SHIFT = 3 };

// A plain access of each active lane against an object's shadows.
typedef struct {
  const Location *location;
  const uint32_t *tokens, *group_first, *group_size;
  uint32_t batch_floor, lane_mask; // The batch's least token, and the bits below a token's epoch.
  unsigned granule;
  uint32_t *own;          // The shadow of the accesses' kind.
  const uint32_t *others; // That of the writers for a read, and the reverse; or NULL.
} RaceSweep;

// Scalars of an output, of which `written` were written. The others have their first contents.
typedef struct {
  size_t count, written;
  const uint8_t *first_contents;
  uint8_t *low, *high, *states;
  size_t elements[SHARPNESS_COUNT], changed;
} Tally;

// Tables by width have the 32-bit lanes first; those by size go by log2 of the bytes.
typedef struct {
  Loop *integers[OPCODE_COUNT][2];
  Loop *floats[FLOATS_KIND_COUNT][OPCODE_COUNT][2];
  Loop *add_exact_product[2]; // OP_FLOAT_MULTIPLY_ADD with FLOATS_EXACT_FACTORS.
  Loop *halves[OPCODE_COUNT];
  Loop *conversions[SCALAR_COUNT][SCALAR_COUNT]; // From, to; see compute_conversion_loop.
  Loop *select_all[2];                           // OP_SELECT of inexact values.
  Loop *mark_inexact;                            // Writes only states: irregular, or exact.
  // Gives states to the ends in `out`, where in[0].state has those of the operands.
  uint32_t (*settle_ends[2])(const Sweep *sweep, const uint8_t *unsettled);
  void (*merge_states)(uint32_t *states, const uint32_t *more, size_t count);
  void (*fill[2])(void *plane, uint64_t bits, size_t count);
  void (*progression[2])(void *plane, const Progression *progression, size_t first, size_t count);
  void (*blend[2])(void *plane, const void *values, const uint32_t *mask, size_t count);
  void (*offset[2])(void *plane, const uint32_t *numbers, uint64_t base, size_t count);

  size_t (*count_set)(const uint32_t *mask, const uint32_t *bits, size_t count);
  // Parks at `block` the active lanes whose condition is not `stay`.
  Census (*split)(uint32_t *mask, uint32_t *parked, const uint32_t *conditions, uint32_t stay,
                  uint32_t block, size_t count);
  // Parks the active lanes at `block`, and then activates those parked at `next`.
  Census (*switch_to)(uint32_t *mask, uint32_t *parked, uint32_t block, uint32_t next,
                      size_t count);

  void (*locate)(Location *location);
  // By the size of a component, and then by log2 of their number.
  void (*load[4][3])(Transfer *transfer);
  void (*store[4][3])(const Transfer *transfer);
  // By whether the memory is local, and whether they write. These return how many lanes they have
  // checked and recorded: all, unless one of the rest races.
  size_t (*race[2][2])(const RaceSweep *sweep);
  size_t (*count_tokens)(const uint32_t *tokens, size_t count); // Those that are not 0.
  // Between a slice's planes and the whole launch's; see machine/windows.c.
  bool (*tokens_meet)(const uint32_t *tokens, const uint32_t *others, size_t count);
  void (*merge_tokens)(uint32_t *tokens, const uint32_t *others, size_t count);
  // Makes in `bytes` the changes that turned `before`, or zeroes for NULL, into `after`.
  void (*merge_changes)(uint8_t *bytes, const uint8_t *before, const uint8_t *after, size_t count);
  void (*merge_highs)(uint8_t *highs, const uint8_t *others, const uint8_t *states, size_t count);
  // Also puts the states in their final form. False, with no change, if some scalar is irregular.
  bool (*tally[4])(Tally *tally);
} SimdLoops;

extern const SimdLoops simd_portable, simd_avx2, simd_avx512;
