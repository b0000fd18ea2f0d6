// What the files of the generator share. Code is written from the top down. It stays defined with
// no safe-arithmetic wrappers, because the generator tracks these facts about values and program
// points:
//
//   bits       An integer is in [-2^bits, 2^bits), or [0, 2^bits) if unsigned. A sum asks its
//              operands for one bit less, so signed arithmetic does not overflow.
//   uniform    A value is the same in all of a work-group. Only such values guard a barrier.
//   exact      The specification allows a float one value. Only such floats reach an integer.
//   converged  All of the work-group gets here together.
//   shared     Work-items may read each other's slots of a tile, and write none. Otherwise each has
//              its own slot alone. Only a barrier changes this.
//
// Expressions have no side effects, so no order of evaluation matters. The same goes for this code:
// two operands of one C expression must never both draw random numbers.
#pragma once

#include "fuzz/generate/generator.h"
#include "fuzz/generate/swarm.h"
#include "fuzz/search/choice.h"
#include "oracles/support/model/type.h"

typedef struct {
  Scalar scalar;
  unsigned width;
} ValueType;

static const ValueType TYPE_INT = {SCALAR_INT, 1}, TYPE_UINT = {SCALAR_UINT, 1};

// What an expression must be, or what a place always holds.
typedef struct {
  ValueType type;
  unsigned bits;
  bool is_uniform, is_exact;
} Promise;

// Something that can be read: a variable, a member, a buffer's element, a work-item's id.
typedef struct {
  const char *text;   // For an array, up to its index,
  const char *suffix; // and what follows that.
  unsigned length;    // 0 if it is no array.
  Promise holds;
  const char *space; // Such as "global ". NULL if its address must not be taken.
  bool is_writable, is_tile;
  bool is_unread; // Nothing would show if it were wrong.
  bool is_used;
  unsigned counts; // For a loop's counter, a number that it stays below.
} Place;

// A struct or union. The text of each member is its path from the whole.
typedef struct {
  const char *name;
  LIST(Place) members;
  const char *initialiser; // With a $ for each scalar or vector,
  LIST(ValueType) slots;   // which has this type.
} Record;

typedef struct {
  const char *text;
  const Record *record;
  const char *space;
  bool is_writable;
} Object;

typedef enum { JUMP_BREAK, JUMP_CONTINUE, JUMP_GOTO, JUMP_RETURN } JumpKind;

// Where a jump may go.
typedef struct {
  JumpKind kind;
  const char *label;
  bool is_converged; // The whole group must jump, or none of it.
  bool is_shared, is_used;
} Exit;

typedef struct {
  Strings parameters, head, body;
  LIST(Place) places; // The first is the sink, which takes in what nothing else reads.
  LIST(Object) objects;
  LIST(Exit) exits; // The first is the return.
  bool is_kernel, is_converged, is_shared;
  bool is_dead; // No case gets here, so barriers may stand anywhere.
  unsigned indent;
  unsigned trips; // How often this point may run, at most.
  int budget;     // Statements still to write.
} Function;

typedef struct Helper Helper;

// For one kernel, with its types, tables and helpers.
typedef struct {
  Random random;
  Arena *arena;
  FeatureSet features;
  uint64_t weight_bias; // Skews the weights of all productions.
  unsigned number, names;
  KernelSize size;
  bool has_extension;
  unsigned extension;  // A row of the table in extensions.c.
  unsigned depth;      // Of expressions.
  unsigned dimensions; // That the ids cover.
  unsigned group_size; // From reqd_work_group_size, or 0.
  ValueType id_type;
  const char *fence;
  const char *stale[2]; // The place being written and the last read: `x - x` tests nothing.
  LIST(ValueType) palette;
  LIST(Record *) records;
  LIST(Place) tables;
  LIST(Helper *) helpers;
  unsigned call_depth;
  Constructs constructs;
  unsigned builtin; // These two are as in Traits.
  Scalar scalar;
  Strings file;
  Function *function;
} Generator;

#define TEXT(generator, ...) ((const char *)arena_printf((generator)->arena, __VA_ARGS__))
#define PICK(generator, ...) RANDOM_ITEM(&(generator)->random, ((const char *const[]){__VA_ARGS__}))

static inline bool has(const Generator *generator, Feature feature) {
  return features_have(generator->features, feature);
}
static inline bool chance(Generator *generator, unsigned percent) {
  return random_chance(&generator->random, percent);
}
static inline unsigned below(Generator *generator, size_t limit) {
  return (unsigned)random_below(&generator->random, limit);
}
static inline unsigned between(Generator *generator, unsigned low, unsigned high) {
  return low + below(generator, high - low + 1);
}
// Whether a production replaces the one chosen so far. `row` is its place in its table.
static inline bool prefers(Generator *generator, Feature feature, unsigned weight, size_t row,
                           uint64_t *total) {
  unsigned skewed = weight << (generator->weight_bias >> 2 * (row % 32) & 3) / 2 * 2;
  return random_prefers(&generator->random, has(generator, feature) ? skewed : 0, total);
}

// types.c

static inline bool type_equal(ValueType left, ValueType right) {
  return left.scalar == right.scalar && left.width == right.width;
}
static inline bool type_is_float(ValueType type) {
  return scalar_is_float(type.scalar);
}
const char *type_name(Generator *generator, ValueType type);
Scalar scalar_integer(unsigned size, bool is_signed);
unsigned type_bits(ValueType type); // That any value of it has.
// Any value that may reach an integer.
Promise promise_any(ValueType type);
Promise promise_small(ValueType type, unsigned bits, bool is_uniform);
bool promise_is_full(Promise promise);
void palette_choose(Generator *generator);
ValueType palette_type(Generator *generator);
unsigned vector_width(Generator *generator);
const char *literal_of(Generator *generator, Scalar scalar, uint64_t number);
const char *literal(Generator *generator, Promise wanted);
// C widens narrow scalars to int: this undoes that.
const char *retyped(Generator *generator, ValueType type, const char *text);
const char *swizzle(Generator *generator, const char *text, unsigned from, unsigned to);
// Makes a value that keeps `given` into one of the type and the bits of `wanted`.
const char *adapt(Generator *generator, const char *text, Promise given, Promise wanted);
// Without brackets around the whole.
const char *bare(Generator *generator, const char *text);

// places.c

void emit(Generator *generator, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *fresh_name(Generator *generator, const char *stem);
// Valid until the next is added.
Place *place_add(Generator *generator, Place place);
// Declares a variable with this value.
void place_declare(Generator *generator, Promise holds, const char *value);
// Adds a parameter to the kernel, and gives its name.
const char *parameter_add(Generator *generator, const char *type, const char *stem);
bool parameters_have_room(const Generator *generator);
bool place_can_be_written(const Generator *generator, const Place *place);
// One of the places for which `suits` gives a weight. False if there is none.
typedef unsigned PlaceWeight(const Generator *generator, const Place *place, const void *context);
bool place_choose(Generator *generator, PlaceWeight *suits, const void *context, Place *chosen);
const char *place_text(Generator *generator, const Place *place, bool is_uniform);
const char *place_read(Generator *generator, Promise wanted);
const char *index_below(Generator *generator, unsigned length, bool is_uniform);
// Lets the places from `first` on reach an output, if nothing has read them.
void places_observe(Generator *generator, size_t first);
// `target` takes in a value of its own type, in a way that loses little and cannot overflow.
void emit_update(Generator *generator, const char *target, ValueType type, const char *value);

// expressions.c

const char *expression(Generator *generator, Promise wanted, unsigned depth);
// At the kernel's usual depth, and bare.
const char *full_expression(Generator *generator, Promise wanted);
const char *condition(Generator *generator, bool is_uniform, unsigned depth);

// builtins.c. Each gives NULL or false if it finds nothing that suits.

const char *builtin_expression(Generator *generator, Promise wanted, unsigned depth);
bool builtin_with_pointer(Generator *generator);

// tiny.c

// Sets the features too. Only with `may_be_optional` has it halves or doubles.
void tiny_kernel(Generator *generator, bool may_be_optional);

// statements.c

typedef struct {
  size_t places, objects;
  bool is_converged, is_shared;
} Scope;

Scope scope_open(Generator *generator, bool is_converged);
void scope_close(Generator *generator, Scope scope);
void statements(Generator *generator, unsigned count);
bool statement_assign(Generator *generator);
bool statement_declare(Generator *generator);

// Each of these writes one statement, or gives false, having written nothing.
typedef bool Production(Generator *generator);

// control.c
Production control_if, control_loop, control_ragged_loop, control_long_loop, control_switch,
    control_label, control_dead_code, control_break, control_continue, control_goto, control_return;
// The rest of a loop's or a function's body, which single work-items may leave by the last exit.
void control_tail(Generator *generator);

// groups.c
Production group_barrier, group_exchange, group_reduction, group_async_copy, group_atomic,
    group_sub_group_function, group_work_group_function;
void group_declare_tiles(Generator *generator);
// With a barrier, if that is a change.
void group_set_shared(Generator *generator, bool is_shared);

// extensions.c
Production extension_call;
unsigned extension_count(void);
const char *extension_macro(unsigned extension);

// memory.c
Production memory_array, memory_pointer, memory_vector_store, memory_half, memory_image;
const char *memory_vector_load(Generator *generator, Promise wanted, unsigned depth);
void memory_declare_inputs(Generator *generator);
void memory_declare_tables(Generator *generator);

// print.c
Production print_values;

// records.c
Production record_declare, record_copy;
void records_define(Generator *generator);
void record_declare_inputs(Generator *generator);
void object_add(Generator *generator, Object object);
// NULL if there is none. `record` may be NULL for any.
const Object *object_choose(Generator *generator, const Record *record, bool is_written);
const char *object_address(Generator *generator, const Object *object);

// functions.c
Production function_call;
void function_kernel(Generator *generator, unsigned least_statements, unsigned most_statements);
void function_fragment(Generator *generator, const char *buffer);
