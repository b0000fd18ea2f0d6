// The oracle's verdict on a case: the results that a correct driver may give, or why there are
// none.
#pragma once

#include "oracles/support/model/case.h"
#include "oracles/support/model/printout.h"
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
  X(NOT_ITS_MEMORY, UNDEFINED, "access to another's private memory")                               \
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
  X(INVALID_ARGUMENT, UNDEFINED, "invalid argument")                                               \
  X(UNREACHABLE, UNDEFINED, "unreachable code reached")                                            \
  X(UNKNOWN_BRANCH, UNDECIDED, "branch on an inexact value")                                       \
  X(UNKNOWN_ADDRESS, UNDECIDED, "address from an inexact value")                                   \
  X(DRIVER_CHOICE, UNDECIDED, "depends on the driver's choice")                                    \
  X(STEP_BUDGET, UNDECIDED, "step budget spent")                                                   \
  X(MEMORY_BUDGET, UNDECIDED, "memory budget spent")                                               \
  X(UNSUPPORTED, UNSUPPORTED, "unsupported")                                                       \
  X(ATOMIC_ORDER, UNDECIDED, "depends on the order of atomics")

typedef enum {
#define X(constant, ...) FAULT_##constant,
  FAULTS(X)
#undef X
      FAULT_COUNT
} FaultKind;

// A change that would surely remove one fault, and leave what the kernel means.
typedef enum {
  REPAIR_NONE,
  REPAIR_FENCES,    // The race would be none if every barrier had all the fence flags.
  REPAIR_RESTRICT,  // Take `restrict` away.
  REPAIR_SAME_BITS, // The racing stores are of the same bits: OracleOptions.benign_races allows it.
} Repair;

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
  Repair repair;
  FaultKind suspected; // For an undecided case: the fault that could not be ruled out, if any.
  const char *object;  // The name of the buffer, image or variable that was accessed, or NULL.
} Fault;

// How firmly the specification supports a rule, from the firmest down.
typedef enum { GROUND_REQUIRED, GROUND_RECOMMENDED, GROUND_UNCLEAR } Ground;

// A caveat is something in a defined case that a report must mention: mostly a rule that the case
// leaned on, and that the specification does not plainly require. It bears on the VALUES that the
// rule gave, or on the whole CASE, so that even a crash is in doubt. Stored campaigns hold these
// flags, so add new ones at the end.
// constant, name, ground, what it bears on, the sentence for a report
#define CAVEATS(X)                                                                                 \
  X(DIVISION, "division", REQUIRED, VALUES,                                                        \
    "An integer division by zero or an overflowing one occurs: its result is unspecified and is "  \
    "not checked, but it must not affect anything else.")                                          \
  X(VECTOR_OVERFLOW, "vector-overflow", UNCLEAR, VALUES,                                           \
    "Vector arithmetic overflows, and is taken to wrap: if its type is signed, a compiler may "    \
    "treat that as undefined.")                                                                    \
  X(BENIGN_RACE, "benign-race", UNCLEAR, CASE,                                                     \
    "Several work-items store the same bits to one place without synchronising, which is "         \
    "formally a data race.")                                                                       \
  X(SATURATED_NAN, "saturated-nan", RECOMMENDED, VALUES,                                           \
    "A NaN is converted to an integer with saturation: before OpenCL 3.1 the specification says "  \
    "only that it \"should\" become 0.")                                                           \
  X(LARGE_PRIVATE, "large-private-memory", UNCLEAR, CASE,                                          \
    "The kernel needs much private memory: OpenCL promises no amount, and a driver that lacks it " \
    "should give CL_OUT_OF_RESOURCES.")                                                            \
  X(OTHER_SPACE, "other-address-space", UNCLEAR, VALUES,                                           \
    "to_global, to_local or to_private gets a pointer into another address space, and is taken "   \
    "to give NULL: the specification asks that only if it cannot cast the pointer.")               \
  X(RESHAPED_BITS, "reshaped-bits", UNCLEAR, VALUES,                                               \
    "An as_ operator changes the number of components, and is taken to keep the order of bytes "   \
    "in memory: the specification lets an implementation define another.")                         \
  X(SAMPLING, "sampling-precision", UNCLEAR, VALUES,                                               \
    "An image is read with normalised coordinates or the linear filter, whose precision the "      \
    "specification does not define: any position within 1/16 of a texel is allowed.")              \
  X(SRGB_WRITE, "srgb-write", RECOMMENDED, VALUES,                                                 \
    "An sRGB image is written: the specification says only that the result \"should\" be within "  \
    "0.6 of a step.")                                                                              \
  X(DOUBLE_MAD, "double-mad", UNCLEAR, VALUES,                                                     \
    "mad of doubles is taken to be fused or not, as its description says: the table of ULPs "      \
    "allows any value.")                                                                           \
  X(ROUNDED_INTO_RANGE, "rounded-into-range", UNCLEAR, VALUES,                                     \
    "A float just outside an integer type is converted with a rounding mode that brings it "       \
    "inside: the specification does not say whether it counts as out of range.")                   \
  X(RSQRT_OF_ZERO, "rsqrt-of-negative-zero", UNCLEAR, VALUES,                                      \
    "rsqrt(-0) is taken to be minus infinity, as in IEEE 754: the specification is silent.")       \
  X(ACTIVE_WORK_ITEMS, "active-work-items", RECOMMENDED, VALUES,                                   \
    "Only a part of a sub-group reaches a sub-group function, and all that reach it in the same "  \
    "iteration are taken to be active together: the specification implies that, but does not "     \
    "define it.")                                                                                  \
  X(CLANG_MATHS, "clang-maths", UNCLEAR, VALUES,                                                   \
    "A function such as __builtin_bswap64 is taken to compute what it does in our clang, and one " \
    "such as __builtin_sinf to be as accurate as OpenCL C's: no specification covers them.")       \
  X(BUILTIN_OVERFLOW, "built-in-overflow", UNCLEAR, VALUES,                                        \
    "A signed product or sum inside mul24, mad24 or mad_hi overflows, and is taken to wrap: the "  \
    "specification is silent, and a driver may treat it as any other signed overflow.")            \
  X(SOME_EXECUTIONS, "some-executions", UNCLEAR, CASE,                                             \
    "Paths or addresses depend on inexact values or on the order of atomics. The checked outputs " \
    "do not, but only some of the legal executions were shown to be defined and to end.")          \
  X(SOME_GROUPS, "some-groups", UNCLEAR, CASE,                                                     \
    "The launch is too long to check whole, so only a sample of its work-groups was: the others "  \
    "may be undefined.")                                                                           \
  X(VOLATILE_READ, "volatile-read", UNCLEAR, CASE,                                                 \
    "A word is read through a volatile pointer while other work-items change it with "             \
    "atomic_cmpxchg: the value is not checked, but since OpenCL 2.0 that is formally a data "      \
    "race.")

enum {
#define X(constant, ...) CAVEAT_BIT_##constant,
  CAVEATS(X)
#undef X
      CAVEAT_COUNT
};
enum {
#define X(constant, ...) CAVEAT_##constant = 1 << CAVEAT_BIT_##constant,
  CAVEATS(X)
#undef X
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
  // None for a defined case. Otherwise `fault` and, with OracleOptions.lists_faults, the further
  // undefined operations that differ from it and from each other in kind or position.
  const Fault *faults;
  size_t fault_count;
  // The first is the smaller only if OracleOptions.samples_groups made the oracle take a sample.
  size_t groups_run, groups_total;
  // The rest is for a defined case.
  const Output *outputs; // One for each global buffer and writable image, except aliases and NULL.
  size_t output_count;
  size_t elements[SHARPNESS_COUNT]; // Written scalars, by how sharply they are known.
  size_t changed;   // The exact or bounded ones that their first contents would fail.
  unsigned caveats; // CAVEAT_ flags.
  const Position *uninitialised_store; // The first that put such a value in a buffer, or NULL.
  Printout printout;
  uint64_t steps; // Instructions, summed over work-items: how long a driver may take.
} Expectation;

const char *outcome_name(Outcome outcome);
const char *fault_name(FaultKind kind);
Outcome fault_outcome(FaultKind kind);
const char *ground_name(Ground ground);

// The name in JSON, and the sentence for a report, of one CAVEAT_ flag.
const char *caveat_name(unsigned caveat);
const char *caveat_text(unsigned caveat);
// The least firm ground among these CAVEAT_ flags; GROUND_REQUIRED for none.
Ground caveats_ground(unsigned caveats);
// Those of these flags that bear on the whole case, and not just on some of its values.
unsigned caveats_of_whole_case(unsigned caveats);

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
