// The register code that the machine runs: one kernel, with every call inlined and every vector
// split into scalars. A register holds one scalar for each work-item.
//
// Temporaries live within a block, so they are written without regard to the lane mask. Whatever
// outlives a block is a variable, and only OP_ASSIGN, at the end of a block, writes to one.
#pragma once

#include "oracles/compiler/code/kernel.h"
#include "oracles/semantics/builtins/builtin.h"
#include "oracles/semantics/numeric/arithmetic.h"
#include "oracles/support/model/expectation.h"

typedef enum {
  PURE,    // Each lane's result follows from its operands. Dropped when unused.
  CHECKED, // The same, but it may fault, so it always runs.
  EFFECT,  // Touches memory, other lanes or variables.
} OpcodeClass;

enum { ANY = -1 };

// Integers are zero-extended from `bits`. Operands are a, b, c.
// name, class, operands, results
#define OPCODES(X)                                                                                 \
  X(MOVE, PURE, 1, 1)                                                                              \
  X(ADD, PURE, 2, 1)                                                                               \
  X(SUBTRACT, PURE, 2, 1)                                                                          \
  X(MULTIPLY, PURE, 2, 1)                                                                          \
  X(ADD_SIGNED, CHECKED, 2, 1) /* Overflow faults; with FLAG_WRAPS it is a caveat. */              \
  X(SUBTRACT_SIGNED, CHECKED, 2, 1)                                                                \
  X(MULTIPLY_SIGNED, CHECKED, 2, 1)                                                                \
  X(DIVIDE, CHECKED, 2, 1)                                                                         \
  X(REMAINDER, CHECKED, 2, 1)                                                                      \
  X(DIVIDE_SIGNED, CHECKED, 2, 1)                                                                  \
  X(REMAINDER_SIGNED, CHECKED, 2, 1)                                                               \
  X(AND, PURE, 2, 1)                                                                               \
  X(OR, PURE, 2, 1)                                                                                \
  X(XOR, PURE, 2, 1)                                                                               \
  X(SHIFT_LEFT, PURE, 2, 1)                                                                        \
  X(SHIFT_RIGHT, PURE, 2, 1)                                                                       \
  X(SHIFT_RIGHT_SIGNED, PURE, 2, 1)                                                                \
  X(EQUAL, PURE, 2, 1) /* Each comparison is negated if `immediate` is 1. */                       \
  X(LESS, PURE, 2, 1)                                                                              \
  X(LESS_SIGNED, PURE, 2, 1)                                                                       \
  X(SELECT, PURE, 3, 1) /* c ? a : b */                                                            \
  X(RESIZE, PURE, 1, 1) /* To `result_bits`. */                                                    \
  X(SIGN_EXTEND, PURE, 1, 1)                                                                       \
  X(NAMED_NUMBER, PURE, 1, 1) /* A VALUE_NAMED as its number; anything else as it is. */           \
  X(EXCEEDS, PURE, 2, 1)      /* Whether the exact a `combine` b does not fit in `scalar`. */      \
  X(CAVEAT, PURE, 1, 1)       /* a, which rests on the CAVEAT_ flag `immediate`. */                \
  X(FLOAT_ADD, PURE, 2, 1)                                                                         \
  X(FLOAT_MULTIPLY, PURE, 2, 1)                                                                    \
  X(FLOAT_FMA, PURE, 3, 1)                                                                         \
  X(FLOAT_MULTIPLY_ADD, PURE, 3, 1) /* Fused or not. */                                            \
  X(FLOAT_DIVIDE, PURE, 2, 1)                                                                      \
  X(FLOAT_ABSOLUTE, PURE, 1, 1)                                                                    \
  X(FLOAT_COPY, PURE, 1, 1) /* a, with the latitude of the FloatMode. */                           \
  X(FLOAT_NEGATE, PURE, 1, 1)                                                                      \
  X(FLOAT_TWO_PRODUCTS, PURE, 4, 1) /* a * b + c * d, with either fused or neither. */             \
  X(FLOAT_COMPARE, PURE, 2, 1)      /* `immediate` is a set of ORDER_ flags. */                    \
  X(FLOAT_BITS, PURE, 1, 1)         /* As an integer: a NaN's bits are the driver's. */            \
  X(CONVERT, PURE, 1, 1)                                                                           \
  X(BUILTIN, PURE, ANY, ANY)        /* `immediate` has a bit for each integer operand. */          \
  X(POINTER_ADD, CHECKED, 2, 1)     /* a + b * `immediate`; b is signed and has `bits`. */         \
  X(POINTER_COMPARE, CHECKED, 2, 1) /* As FLOAT_COMPARE. */                                        \
  X(POINTER_TO_INTEGER, PURE, 1, 1)                                                                \
  X(INTEGER_TO_POINTER, PURE, 1, 1) /* A zero is null, or unknown if `immediate` is 1. */          \
  X(POINTER_IN_SPACE, PURE, 1, 1)   /* a if it is in space `immediate`, else null. */              \
  X(CHECK_SPACE, CHECKED, 1, 0)     /* a is null or in space `immediate`. */                       \
  X(CHECK_INDEX, CHECKED, 1, 0)     /* a < `immediate` */                                          \
  X(CHECK_BOOL, CHECKED, 1, 0)                                                                     \
  X(CHECK_ARGUMENT, CHECKED, 1, 0) /* Bit a of `immediate` is set; else the fault is `detail`. */  \
  X(CHECK_INITIALISED, EFFECT, ANY, 0) /* Every operand. */                                        \
  X(CHECK_RETURNED, EFFECT, ANY, 0)    /* Some operand is initialised. */                          \
  X(FAULT, EFFECT, 0, 0)               /* `immediate` is the FaultKind. */                         \
  X(ASSIGN, EFFECT, 1, 1)                                                                          \
  X(WORK_ITEM, EFFECT, 1, 1) /* The Query `immediate`, for dimension a. */                         \
  X(LOAD, EFFECT, 1, ANY)                                                                          \
  X(STORE, EFFECT, ANY, 0)        /* The address, then the components. */                          \
  X(COPY, EFFECT, 3, 0)           /* c bytes from b to a. */                                       \
  X(FILL, EFFECT, 3, 0)           /* c bytes of value b at a. */                                   \
  X(LIFETIME_START, EFFECT, 0, 0) /* Of the private object `immediate`. */                         \
  X(LIFETIME_END, EFFECT, 0, 0)                                                                    \
  X(RESTRICT_ENTER, EFFECT, ANY,                                                                   \
    1) /* a, marked for scope `immediate`; then the other pointers. */                             \
  X(RESTRICT_LEAVE, EFFECT, 0, 0)                                                                  \
  /* Address, operand, comparand, scope, order, order on failure. Gives the old value. */          \
  X(ATOMIC, EFFECT, 6, 1)                                                                          \
  X(FENCE, EFFECT, 3, 0)        /* Flags, order and scope. */                                      \
  X(BARRIER, EFFECT, 2, 0)      /* Flags and scope. */                                             \
  X(COLLECTIVE, EFFECT, ANY, 1) /* The arguments of the Collective `immediate`. */                 \
  X(BALLOT, EFFECT, ANY, ANY)   /* The Ballot `immediate`. */                                      \
  X(ASYNC_COPY, EFFECT, ASYNC_OPERANDS, 1)                                                         \
  X(ASYNC_FENCE, EFFECT, 1, 0)                                                                     \
  X(ASYNC_WAIT, EFFECT, 2, 0)    /* The number of events and their address. */                     \
  X(PRINTF, EFFECT, ANY, 0)      /* The format, then the components of the arguments. */           \
  X(IMAGE_READ, EFFECT, ANY, 4)  /* Image, sampler, coordinates. */                                \
  X(IMAGE_WRITE, EFFECT, ANY, 0) /* Image, four colours, coordinates. */                           \
  X(IMAGE_QUERY, EFFECT, 1, 1)

// The operands of OP_ASYNC_COPY. Lengths and pitches count elements.
enum {
  ASYNC_TO,
  ASYNC_FROM,
  ASYNC_ELEMENT_BYTES,
  ASYNC_LINE_LENGTH,
  ASYNC_LINES,
  ASYNC_PLANES,
  ASYNC_TO_LINE_PITCH,
  ASYNC_TO_PLANE_PITCH,
  ASYNC_FROM_LINE_PITCH,
  ASYNC_FROM_PLANE_PITCH,
  ASYNC_EVENT,
  ASYNC_OPERANDS
};

typedef enum {
#define X(name, ...) OP_##name,
  OPCODES(X)
#undef X
      OPCODE_COUNT
} Opcode;

typedef struct {
  const char *name;
  OpcodeClass class;
  int operands, results;
} OpcodeTraits;

static const OpcodeTraits opcode_traits[] = {
#define X(name, ...) {#name, __VA_ARGS__},
    OPCODES(X)
#undef X
};

// Through its first operand.
static inline bool opcode_writes_memory(Opcode op) {
  return op == OP_STORE || op == OP_COPY || op == OP_FILL || op == OP_ATOMIC ||
         op == OP_ASYNC_COPY || op == OP_IMAGE_WRITE;
}
// Whether all work-items of a group or a sub-group must run it together.
static inline bool opcode_needs_team(Opcode op) {
  return op == OP_BARRIER || op == OP_COLLECTIVE || op == OP_BALLOT || op == OP_ASYNC_COPY ||
         op == OP_ASYNC_FENCE || op == OP_ASYNC_WAIT;
}

typedef enum {
  QUERY_DIMENSIONS,
  QUERY_GLOBAL_ID,
  QUERY_GLOBAL_SIZE,
  QUERY_GLOBAL_OFFSET,
  QUERY_GLOBAL_LINEAR_ID,
  QUERY_LOCAL_ID, // From here on, the answer depends on the local size,
  QUERY_LOCAL_SIZE,
  QUERY_ENQUEUED_LOCAL_SIZE,
  QUERY_LOCAL_LINEAR_ID,
  QUERY_GROUP_ID,
  QUERY_GROUP_COUNT,
  QUERY_SUB_GROUP_ID, // and from here on the sub-groups too.
  QUERY_SUB_GROUP_LOCAL_ID,
  QUERY_SUB_GROUP_SIZE,
  QUERY_MAX_SUB_GROUP_SIZE,
  QUERY_SUB_GROUP_COUNT,
  QUERY_ENQUEUED_SUB_GROUP_COUNT,
} Query;

typedef enum {
  IMAGE_QUERY_WIDTH,
  IMAGE_QUERY_HEIGHT,
  IMAGE_QUERY_DEPTH,
  IMAGE_QUERY_LAYERS,
  IMAGE_QUERY_ORDER,
  IMAGE_QUERY_TYPE,
} ImageQuery;

// What an atomic or a collective does with two values. Those before COMBINE_EXCHANGE commute.
typedef enum {
  COMBINE_ADD,
  COMBINE_SUBTRACT,
  COMBINE_MULTIPLY,
  COMBINE_MIN,
  COMBINE_MAX,
  COMBINE_AND,
  COMBINE_OR,
  COMBINE_XOR,
  COMBINE_EXCHANGE,
  COMBINE_COMPARE_EXCHANGE,
  COMBINE_LOAD,
} Combine;

typedef enum {
  COLLECTIVE_REDUCE, // A second operand is the size of a cluster.
  COLLECTIVE_SCAN_INCLUSIVE,
  COLLECTIVE_SCAN_EXCLUSIVE,
  COLLECTIVE_SAME, // Only checks that the team agrees on its operand.
  COLLECTIVE_BROADCAST,
  COLLECTIVE_BROADCAST_FIRST,
  COLLECTIVE_SHUFFLE,
  COLLECTIVE_SHUFFLE_XOR,
  COLLECTIVE_SHUFFLE_UP, // With three operands, these two are Intel's: two values and a distance.
  COLLECTIVE_SHUFFLE_DOWN,
  COLLECTIVE_ROTATE, // A third operand is the size of a cluster.
} Collective;

enum { BALLOT_WORDS = 4 };

typedef enum {
  BALLOT_VOTE, // These give a ballot's words,
  BALLOT_EQUAL_MASK,
  BALLOT_GREATER_EQUAL_MASK,
  BALLOT_GREATER_MASK,
  BALLOT_LESS_EQUAL_MASK,
  BALLOT_LESS_MASK,
  BALLOT_OWN_BIT, // and these take them.
  BALLOT_BIT,
  BALLOT_COUNT,
  BALLOT_INCLUSIVE_COUNT,
  BALLOT_EXCLUSIVE_COUNT,
  BALLOT_LOWEST,
  BALLOT_HIGHEST,
} Ballot;

// SPIR's numbering.
typedef enum { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_LOCAL, SPACE_GENERIC } Space;

// clang's values of CLK_*_MEM_FENCE and memory_scope_*.
enum { FENCE_LOCAL = 1, FENCE_GLOBAL = 2, FENCE_IMAGE = 4 };
enum { SCOPE_WORK_ITEM, SCOPE_WORK_GROUP, SCOPE_DEVICE, SCOPE_ALL_DEVICES, SCOPE_SUB_GROUP };
// And those of memory_order_*.
enum {
  MEMORY_RELAXED,
  MEMORY_ACQUIRE = 2,
  MEMORY_RELEASE,
  MEMORY_ACQUIRE_RELEASE,
  MEMORY_SEQUENTIAL
};
// The scope of the atomics of OpenCL C 1.x, which name none.
enum { SCOPE_UNNAMED = SCOPE_SUB_GROUP + 1 };

// The type of an access, for the aliasing rule. TAG_ANY goes with every type.
typedef enum {
  TAG_ANY,
  TAG_SHORT,
  TAG_INT,
  TAG_LONG,
  TAG_HALF,
  TAG_FLOAT,
  TAG_DOUBLE,
  TAG_POINTER
} Tag;

// A pointer is its object's number, marks for the restrict pointers that it is based on, and an
// offset that is biased so that it may be negative. Null is 0: object 0 does not exist.
enum { POINTER_OFFSET_BITS = 40, RESTRICT_SCOPES = 10, POINTER_OBJECT_SHIFT = 50 };
enum { MAX_OBJECTS = (1 << 14) - 1 }; // The machine adds one of its own.
// The first bits number a restrict argument of the kernel. Each other is a called function's scope.
enum { KERNEL_SCOPES = 3 };
#define POINTER_BIAS ((uint64_t)1 << (POINTER_OFFSET_BITS - 1))
#define POINTER_SCOPE(scope) ((uint64_t)1 << (POINTER_OFFSET_BITS + (scope)))
#define POINTER_SCOPES (POINTER_SCOPE(RESTRICT_SCOPES) - POINTER_SCOPE(0))

static inline uint64_t pointer_to(size_t object) {
  return (uint64_t)object << POINTER_OBJECT_SHIFT | POINTER_BIAS;
}
static inline size_t pointer_object(uint64_t pointer) {
  return pointer >> POINTER_OBJECT_SHIFT;
}
static inline int64_t pointer_offset(uint64_t pointer) {
  return (int64_t)(pointer & (2 * POINTER_BIAS - 1)) - (int64_t)POINTER_BIAS;
}

// What a pointer looks like as an integer, or in memory. 32 bits need both ends of the value.
static inline Value pointer_as_integer(uint64_t pointer, unsigned bits) {
  const uint8_t state = VALUE_UNKNOWN | VALUE_POINTER;
  if (bits == 32)
    return (Value){(uint32_t)pointer, pointer >> 32, state};
  return bits == 64 ? (Value){pointer, pointer, state} : value_unknown();
}

// An integer that is only known not to be zero, as a vote gives. No float has this state.
enum { VALUE_SOME_TRUTH = VALUE_UNKNOWN | VALUE_NAN };

// A constant of lower/named.h, with clang's number for it in both ends. No float has this state.
enum { VALUE_NAMED = VALUE_UNKNOWN | VALUE_RANGE };
static inline Value value_named(uint64_t number) {
  return (Value){number, number, VALUE_NAMED};
}

// An integer from `low` to `high`, and one of several pointers: see machine/intervals.h.
enum {
  VALUE_INTERVAL = VALUE_UNKNOWN | VALUE_RANGE | VALUE_NAN,
  VALUE_POINTERS = VALUE_UNKNOWN | VALUE_RANGE | VALUE_POINTER
};

// The state of each byte of a scalar in memory.
static inline uint8_t state_in_memory(unsigned state, size_t size) {
  return state ? (uint8_t)(state | (unsigned)__builtin_ctzl(size) << VALUE_SIZE_SHIFT) : 0;
}

static inline uint64_t bits_mask(unsigned bits) {
  return UINT64_MAX >> (64 - bits);
}
static inline int64_t bits_signed(uint64_t value, unsigned bits) {
  return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

typedef uint32_t Register;

typedef enum {
  REGISTER_TEMPORARY,
  REGISTER_VARIABLE,
  REGISTER_CONSTANT,
  REGISTER_ARGUMENT, // Constant for a launch: the component at byte `offset` of `argument`.
} RegisterKind;

typedef struct {
  RegisterKind kind;
  unsigned bits; // Pointers have 64; images, samplers and events 32.
  Value value;
  uint32_t argument, offset;
} RegisterInfo;

enum {
  FLAG_CONTRACT = 1,   // May be fused with its neighbours.
  FLAG_WRAPS = 2,      // Signed overflow wraps, with a caveat. The IR shows no vector as signed.
  FLAG_FLOAT = 4,      // OP_SELECT chooses between floats.
  FLAG_LAST_USE = 8,   // OP_ASSIGN may take its operand's storage.
  FLAG_SUB_GROUP = 16, // A barrier or collective of the sub-group, not the work-group.
  FLAG_SAMPLER = 32,   // OP_IMAGE_READ has a sampler.
  FLAG_TRACED = 64,    // A comparison of the source.
  FLAG_STORAGE_HALF = 128, // A conversion of vload_half or vstore_half.
  FLAG_DISJOINT = 256,     // OP_COPY is from the same place, or from one that does not overlap.
  FLAG_WEAK = 512,      // A weak compare-and-exchange; OP_AND's b is whether it does not fail idly.
  FLAG_SIGNED_A = 1024, // Of the operands of OP_EXCEEDS.
  FLAG_SIGNED_B = 2048,
  FLAG_NON_UNIFORM = 4096, // A collective that need not be met by all of the sub-group.
  FLAG_WAY_OUT = 8192,     // Such a one on the way to a `break` or `return` in a loop.
  FLAG_STORE = 16384,      // An exchange that does not read.
  FLAG_IN_BUILTIN = 32768, // With FLAG_WRAPS: it is a step of mul24 or mad24.
};

// The type of an argument of printf, after the default promotions.
typedef struct {
  enum { PRINTED_INTEGER, PRINTED_FLOAT, PRINTED_POINTER } kind;
  unsigned bits, width;
} Printed;

typedef struct {
  unsigned size; // Of one component, in memory.
  unsigned alignment;
  Tag tag;
} Access;

typedef struct {
  Opcode op;
  uint8_t bits, result_bits; // Of the first operand and the first result, unless OPCODES says.
  uint16_t flags;
  uint16_t operand_count, result_count;
  Scalar scalar; // Of floats, conversions (the source), atomics, collectives and colours.
  Register *operands, *results;
  int64_t immediate;
  union {
    Access access;
    unsigned alignments[2]; // Of the addresses of OP_COPY and OP_FILL.
    const BuiltinCall *builtin;
    struct {
      Scalar to;
      Rounding rounding;
      bool saturate;
    } conversion;
    Combine combine;
    Scalar coordinate;
    const char *detail;     // Of OP_FAULT and OP_CHECK_ARGUMENT; of OP_CHECK_INDEX, or NULL.
    const Printed *printed; // For each operand of OP_PRINTF.
    uint32_t comparison;    // Numbers the traced comparisons.
  };
  const Position *position;
  ArgumentSet inputs[2]; // What a fault here depends on; for a comparison, what each side does.
} Instruction;

typedef enum { EXIT_JUMP, EXIT_BRANCH, EXIT_RETURN } BlockExit;

enum { NO_BRANCH = UINT32_MAX };

// Blocks are in the order of execution: every edge goes forward, except one from each loop's last
// block to its first.
typedef struct {
  LIST(Instruction) instructions;
  BlockExit exit;
  Register condition;
  uint32_t targets[2]; // False and true; a jump uses the first.
  uint32_t branch;     // In Kernel.branches; NO_BRANCH for one that clang made up.
  const Position *position;
  ArgumentSet inputs;       // What the condition and the enclosing loops depend on.
  LIST(uint32_t) lines;     // In Kernel.lines.
  const uint64_t *live_in;  // A bit for each variable that is read before it is assigned.
  bool ends_lock_free_loop; // Its loop retries a compare-and-exchange, and always ends.
} Block;

// A variable in memory. Object i + 1 stands for argument i, whose size the case gives.
typedef struct {
  const char *name;
  Space space;
  size_t size;
  unsigned alignment;
  const uint8_t *low, *high, *states; // First contents, of program-scope variables.
  bool is_constant;
  bool is_literal; // A string literal, at one place in the source.
} ObjectInfo;

struct Code {
  LIST(Block) blocks;
  LIST(RegisterInfo) registers; // In finished code the variables come first.
  size_t variable_count;
  LIST(ObjectInfo) objects;
  FloatMode mode;
  unsigned pointer_size;
  unsigned opencl_version, c_version; // Of the device, and of the program's language.
  uint32_t comparison_count;
  bool loads_pointers, uses_atomic_results;
  bool has_printf_buffer; // It prints, on a device whose buffer has a useful size.
  bool orders_sub_groups; // By a barrier, or by an atomic's scope.
  bool hands_over;        // It has an atomic load, or something that may release or acquire.
};

static inline size_t block_target_count(const Block *block) {
  return block->exit == EXIT_BRANCH ? 2 : block->exit == EXIT_JUMP;
}
static inline bool block_needs(const Block *block, Register variable) {
  return block->live_in[variable / 64] >> variable % 64 & 1;
}
