// The oracle's verdict on a case: the results that a correct driver may give, or why there are
// none.
#pragma once

#include "oracles/support/model/case.h"
#include "oracles/support/model/source.h"
#include "oracles/support/model/value.h"

typedef enum {
  OUTCOME_DEFINED,
  OUTCOME_UNDEFINED,
  OUTCOME_UNDECIDED,
  OUTCOME_UNSUPPORTED,
} Outcome;

// constant, outcome, name
#define FAULTS(X)                                                                                  \
  X(NONE, DEFINED, "none")                                                                         \
  X(OUT_OF_BOUNDS, UNDEFINED, "out-of-bounds access")                                              \
  X(ARRAY_INDEX, UNDEFINED, "index out of range")                                                  \
  X(MISALIGNED, UNDEFINED, "misaligned access")                                                    \
  X(NULL_POINTER, UNDEFINED, "null pointer")                                                       \
  X(LIFETIME, UNDEFINED, "access outside a lifetime")                                              \
  X(READ_ONLY, UNDEFINED, "write to constant memory")                                              \
  X(RACE, UNDEFINED, "data race")                                                                  \
  X(DIVERGENT_BARRIER, UNDEFINED, "divergent barrier")                                             \
  X(GROUP_ARGUMENTS, UNDEFINED, "arguments differ within a group")                                 \
  X(ASYNC_COPY, UNDEFINED, "misused async copy")                                                   \
  X(SIGNED_OVERFLOW, UNDEFINED, "signed overflow")                                                 \
  X(UNSEQUENCED, UNDEFINED, "unsequenced modification")                                            \
  X(UNINITIALISED, UNDEFINED, "uninitialised value")                                               \
  X(MISSING_RETURN, UNDEFINED, "missing return value")                                             \
  X(INVALID_BOOL, UNDEFINED, "invalid bool")                                                       \
  X(ALIASING, UNDEFINED, "incompatible type")                                                      \
  X(RESTRICT, UNDEFINED, "restrict violation")                                                     \
  X(IMAGE, UNDEFINED, "invalid image access")                                                      \
  X(PRINTF, UNDEFINED, "invalid printf")                                                           \
  X(UNREACHABLE, UNDEFINED, "unreachable code reached")                                            \
  X(UNKNOWN_BRANCH, UNDECIDED, "branch on an inexact value")                                       \
  X(UNKNOWN_ADDRESS, UNDECIDED, "address from an inexact value")                                   \
  X(DRIVER_CHOICE, UNDECIDED, "depends on the driver's choice")                                    \
  X(STEP_BUDGET, UNDECIDED, "step budget spent")                                                   \
  X(MEMORY_BUDGET, UNDECIDED, "memory budget spent")                                               \
  X(UNSUPPORTED, UNSUPPORTED, "unsupported")

typedef enum {
#define X(constant, ...) FAULT_##constant,
  FAULTS(X)
#undef X
      FAULT_COUNT
} FaultKind;

// Why a case is not defined.
typedef struct {
  FaultKind kind;
  const char *message; // One line: the kind's name, the work-items and the object. No position.
  Position position;
  size_t work_item[3]; // A global id.
  int argument;        // The buffer, local or image argument that was accessed, or -1.
  // Out of bounds: the bytes that the faulting instruction wanted, over all its work-items.
  int64_t first_byte, end_byte;
  ArgumentSet inputs; // What the faulting address, operand, branch or loop depends on.
} Fault;

// Things in a defined case that a report must mention.
enum {
  CAVEAT_DIVISION = 1,        // An integer division by zero, or of the least value by -1.
  CAVEAT_VECTOR_OVERFLOW = 2, // Vector arithmetic that overflowed, if its type is signed.
  CAVEAT_BENIGN_RACE = 4,     // Work-items raced to store the same bits.
  CAVEAT_COUNT = 3,
};

// What a global buffer or an image holds after the launch. The three planes have `size` bytes each.
typedef struct {
  size_t argument, size;
  const Type *type;      // Of an element; for an image, of a channel.
  bool is_image;         // If so, ranges are of `type`. In a buffer they are of floats.
  bool written;          // Otherwise `low` is the argument's own bytes.
  const uint8_t *low;    // Exact bytes, or the low end of a range.
  const uint8_t *high;   // The high end of a range. Read it only where the state has VALUE_RANGE.
  const uint8_t *states; // As in value.h, without VALUE_PRODUCT. NULL when every byte is exact.
  // With OracleOptions.trace_stores: for each byte, the position of its last store, or NULL.
  const Position *const *stores;
  const uint32_t *writers; // And who made it: 1 + a global linear id, or 0.
} Output;

typedef struct {
  Outcome outcome;
  Fault fault;
  // The rest is for a defined case.
  const Output *outputs; // One for each global buffer and writable image, except aliases and NULL.
  size_t output_count;
  size_t elements[SHARPNESS_COUNT]; // Written scalars, by how sharply they are known.
  size_t changed; // The exact or bounded ones that their first contents would fail.
  unsigned caveats;
  const Position *uninitialised_store; // The first that put such a value in a buffer, or NULL.
  uint64_t steps; // Instructions, summed over work-items: how long a driver may take.
} Expectation;

const char *outcome_name(Outcome outcome);
const char *fault_name(FaultKind kind);
Outcome fault_outcome(FaultKind kind);
// One sentence for one CAVEAT_ flag.
const char *caveat_text(unsigned caveat);

// XXH3 of `size` bytes: the hash that workers report. A driver whose hash is that of `low` is
// right.
uint64_t output_hash(const uint8_t *bytes, size_t size);

typedef struct {
  size_t offset; // In bytes.
  Scalar scalar;
  Value expected;
  uint64_t actual;
} Mismatch;

// What `output` allows in the scalar that begins at byte `offset`. To visit all, begin at 0 and
// step by the size of each `scalar`. Where the type's scalar is only partly known, it gives single
// bytes.
Value output_value(const Output *output, size_t offset, Scalar *scalar);

// Counts the scalars of `actual` that `output` does not allow, and describes the first `capacity`.
size_t output_compare(const Output *output, const uint8_t *actual, Mismatch *mismatches,
                      size_t capacity);
