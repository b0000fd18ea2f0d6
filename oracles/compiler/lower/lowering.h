// What the files of the lowering share. Each IR value becomes one register for each component.
#pragma once

#include "oracles/compiler/code/builder.h"
#include "oracles/compiler/lower/lower.h"
#include "oracles/support/base/map.h"

#include <llvm-c/Target.h>
#include <setjmp.h>

enum { MAX_PARTS = 16 };

typedef struct {
  size_t count;
  Register at[MAX_PARTS];
} Parts;

// One inlined call.
typedef struct Frame Frame;
struct Frame {
  LLVMValueRef function, call; // A kernel that the host launches has no call.
  Frame *caller;
  Map values;           // From an instruction or an argument to its Parts.
  Map variables;        // From a phi, or an alloca that needs no memory, to the Parts that hold it.
  Map only_values;      // From the alloca of a pointer that keeps its first value, to that value.
  Map scopes;           // From the alloca of a local restrict pointer to its restrict scope.
  LIST(size_t) objects; // The private objects that die when it returns.
};

typedef struct {
  const Unit *unit;
  LLVMTargetDataRef layout;
  Arena *arena, *scratch; // The first outlives the lowering.
  Builder builder;
  Code *code;
  Signature *signature;
  Frame *frame;
  unsigned next_scope;                // The first restrict scope that no open call uses.
  unsigned float_bits, compared_bits; // Widths, or-ed: of the floats in use, and of those compared.
  unsigned device_traits;             // As in Lowered.
  unsigned ways_out; // How many of the open calls are at a block with Place.is_way_out.
  size_t visited;    // Instructions of the IR, in all inlined copies.
  Map objects, orders, positions, files, line_numbers, branch_numbers;
  LIST(Branch) branches;
  LIST(Position) lines;
  const char *unsupported, *rejection, *refusal;
  jmp_buf escape;
} Lowering;

// A call of a built-in function.
typedef struct {
  LLVMValueRef instruction, callee;
  const char *name;
  size_t count;
  const Parts *arguments;
} Call;

// lower.c. The first two end the lowering.
_Noreturn void lower_unsupported(Lowering *lowering, const char *what);
_Noreturn void lower_refuse(Lowering *lowering, Limit limit, const char *what);
_Noreturn void lower_reject(Lowering *lowering, const char *why, const char *name);
// Makes the instruction's position the current one.
void lower_position(Lowering *lowering, LLVMValueRef instruction);
void lower_fault(Lowering *lowering, FaultKind kind, const char *detail);
// The fault, for each work-item whose bit `holds` is 0. If that is unknown, the case is undecided.
void lower_require(Lowering *lowering, Register holds, FaultKind kind, const char *detail);
void lower_require_alignment(Lowering *lowering, Register pointer, uint64_t alignment);
// Says that the code being lowered has a rule that changed with OpenCL 3.1.
void lower_note_version(Lowering *lowering);
// The same values, marked as resting on the rule of a CAVEAT_ flag.
Parts lower_caveat(Lowering *lowering, Parts values, unsigned caveat);
uint32_t lower_branch_number(Lowering *lowering, const void *source);

// function.c
Parts lower_function(Lowering *lowering, LLVMValueRef function, LLVMValueRef call,
                     const Parts *arguments);

// values.c
static inline Parts one_part(Register reg) {
  return (Parts){1, {reg}};
}
LLVMTypeRef element_type(LLVMTypeRef type);
size_t part_count(Lowering *lowering, LLVMTypeRef type);
unsigned part_bits(Lowering *lowering, LLVMTypeRef type);
bool is_float_type(LLVMTypeRef type);
bool is_pointer_type(LLVMTypeRef type);
Parts parts_filled(Lowering *lowering, LLVMTypeRef type, uint8_t state);
Parts parts_of(Lowering *lowering, LLVMValueRef value);
Parts operand_parts(Lowering *lowering, LLVMValueRef instruction, unsigned index);
// For a built-in that takes flags or a scope: the number that a constant of named.h stands for.
Register lower_named_number(Lowering *lowering, Register reg);
void parts_bind(Lowering *lowering, Map *map, LLVMValueRef value, Parts parts);
Parts parts_new_variables(Lowering *lowering, size_t count, unsigned bits);
Parts parts_read(Lowering *lowering, const Parts *variables);
void parts_write(Lowering *lowering, const Parts *variables, const Parts *values);
void parts_check_initialised(Lowering *lowering, const Parts *parts);

// expressions.c: an instruction or a constant expression that only computes.
Parts lower_expression(Lowering *lowering, LLVMValueRef value, LLVMOpcode opcode);

// floats.c. `operation` is an IR mnemonic such as "fadd". False if it is none of floats.
bool lower_float(Lowering *lowering, LLVMValueRef instruction, const char *operation,
                 Parts *result);
Register lower_float_operation(Lowering *lowering, Opcode op, const Register *operands,
                               size_t count, unsigned flags);
// `orders` is a set of ORDER_ flags.
Register lower_float_comparison(Lowering *lowering, Register a, Register b, unsigned orders);
Register lower_conversion(Lowering *lowering, Register value, Scalar from, Scalar to,
                          Rounding rounding, unsigned flags);
// For floats whose bits are about to be seen, in memory or as integers.
Parts lower_float_copy(Lowering *lowering, Parts values);
// Once the whole kernel is lowered: undoes those copies that can change nothing.
void lower_settle_float_copies(Lowering *lowering);

// variables.c
void lower_alloca(Lowering *lowering, LLVMValueRef alloca);
void lower_lifetime(Lowering *lowering, LLVMValueRef marker, bool starts);
// What the variable takes when `value` is assigned to it: a restrict pointer is marked.
Parts lower_assigned(Lowering *lowering, LLVMValueRef alloca, Parts value);
// The callee's own copy of a struct that is passed by value.
Register lower_private_copy(Lowering *lowering, LLVMValueRef parameter, LLVMTypeRef type,
                            unsigned alignment, Register original);
Register lower_global(Lowering *lowering, LLVMValueRef global);

// accesses.c
Parts lower_load(Lowering *lowering, LLVMValueRef load);
void lower_store(Lowering *lowering, LLVMValueRef store);
Register lower_element_pointer(Lowering *lowering, LLVMValueRef pointer);
void lower_copy(Lowering *lowering, const Call *call, bool may_overlap);
void lower_fill(Lowering *lowering, const Call *call);
Parts emit_load(Lowering *lowering, Register address, size_t count, Access access);
void emit_store(Lowering *lowering, Register address, const Parts *values, Access access);
void emit_unknown_bytes(Lowering *lowering, Register base, uint64_t from, uint64_t to);
Tag tag_of_scalar(const Lowering *lowering, Scalar scalar);

// atomics.c. False unless it is a volatile read of memory that the function gives to
// atomic_cmpxchg.
bool lower_volatile_guess(Lowering *lowering, LLVMValueRef load, Access access, Parts *result);

// members.c: the rules for members of structs and unions that the IR shows only by its types.
// Each takes the address and the type of an access.
void check_member_array(Lowering *lowering, LLVMValueRef pointer, LLVMTypeRef type);
void forget_rest_of_unions(Lowering *lowering, LLVMValueRef pointer, LLVMTypeRef member);

// calls.c
Parts lower_call(Lowering *lowering, LLVMValueRef instruction);
BuiltinParameter call_parameter(Lowering *lowering, const Call *call, size_t index);
static inline Register call_argument(const Call *call, size_t index) {
  return call->arguments[index].at[0];
}
// NULL unless `text` starts with `prefix`; otherwise the rest.
const char *after_prefix(const char *text, const char *prefix);
// The index of `name`, which may be NULL; or -1.
int find_name(const char *const *names, size_t count, const char *name);
bool lower_computed(Lowering *lowering, const Call *call, const BuiltinParameter *parameters,
                    Parts *result);

// arguments.c: the memory orders, scopes and fence flags that each built-in may be given.
// `first` is the index of the call's first order; a scope may follow the orders.
void check_atomic_arguments(Lowering *lowering, const Call *call, Combine combine, bool is_store,
                            size_t first);
void check_barrier_arguments(Lowering *lowering, const Call *call, bool of_sub_group);
void check_fence_arguments(Lowering *lowering, const Call *call);

// groups.c: a query that takes no dimension, in 32 bits.
Register lower_query(Lowering *lowering, Query query);
void lower_note_handover(Lowering *lowering);

// overflow.c. `name` is an intrinsic's, such as "sadd". Both return false for what is not theirs.
bool lower_overflow(Lowering *lowering, const Call *call, const char *name, Parts *result);
bool lower_odd_width(Lowering *lowering, LLVMValueRef value, LLVMOpcode opcode, Parts *result);
bool has_odd_width(LLVMValueRef value);

// module_rules.c. `signed_op` is 0 unless `op` is a sum, a difference or a product.
Register lower_module_operator(Lowering *lowering, LLVMValueRef value, Opcode op, Opcode signed_op,
                               Register a, Register b);
bool module_call_parameter(Lowering *lowering, const Call *call, size_t index,
                           BuiltinParameter *parameter);

// shortcuts.c. `scalar` is the first parameter's. False if the built-in has no shortcut.
bool lower_shortcut(Lowering *lowering, const Call *call, Scalar scalar, Parts *result);

// Each family of built-ins has a file, and returns false for a name that is not its own.
typedef bool LowerFamily(Lowering *lowering, const Call *call, Parts *result);
LowerFamily lower_intrinsic, lower_work_item, lower_synchronisation, lower_collective,
    lower_async_copy, lower_atomic, lower_vector_data, lower_image_function, lower_module_call;
