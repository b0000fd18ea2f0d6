// Finds the loops that retry a compare-and-exchange until it succeeds, as a float sum does:
//
//   do { want = seen; seen = atomic_cmpxchg(p, want, f(want)); } while (seen != want);
//
// How often a work-item goes round depends on the others, so the machine cannot see it end, and a
// spin lock, which looks much the same, need not. So this file proves that the loop is lock-free:
// from any state, a
// work-item that nobody disturbs leaves within a few trips, having changed shared memory at most
// once. The proof follows every path with symbols for values. Equal symbols are equal values.
#include "oracles/compiler/code/passes.h"

#include "oracles/support/base/map.h"

#include <xxhash.h>

enum { MOST_BLOCKS = 64, MOST_TRIPS = 4, MOST_STEPS = 50000 };

typedef struct {
  uint64_t name; // A constant's value, or else a hash of how the value was made.
  bool is_constant;
} Symbol;

// What a path has put in a register or in private memory. The latest comes first.
typedef struct Binding {
  const struct Binding *earlier;
  uint64_t place; // A register, or a pointer.
  unsigned size;  // In memory; 0 for a register.
  Symbol symbol;
} Binding;

typedef struct {
  const Binding *bindings;
  unsigned trips;
  bool has_swapped;
} Path;

typedef struct {
  const Code *code;
  Arena *arena;
  uint32_t first, last; // The loop's blocks.
  uint64_t steps;
} Proof;

enum { OF_ENTRY = OPCODE_COUNT, OF_MEMORY, OF_NOTHING }; // Besides opcodes: where a symbol is from.

static Symbol constant(uint64_t value) {
  return (Symbol){value, true};
}

static Symbol derived(uint64_t origin, Symbol from) {
  return (Symbol){XXH3_64bits_withSeed(&from.name, sizeof from.name, 2 * origin + from.is_constant),
                  false};
}

static Symbol fresh(Proof *proof) {
  return derived(OF_NOTHING, constant(proof->steps++));
}

static bool same(Symbol a, Symbol b) {
  return a.name == b.name && a.is_constant == b.is_constant;
}

static void bind(Proof *proof, Path *path, uint64_t place, unsigned size, Symbol symbol) {
  Binding binding = {path->bindings, place, size, symbol};
  path->bindings = arena_copy(proof->arena, &binding, sizeof binding);
}

static Symbol in_register(const Proof *proof, const Path *path, Register reg) {
  const RegisterInfo *info = &proof->code->registers.items[reg];
  if (info->kind == REGISTER_CONSTANT && !info->value.state)
    return constant(info->value.low);
  for (const Binding *binding = path->bindings; binding; binding = binding->earlier)
    if (!binding->size && binding->place == reg)
      return binding->symbol;
  return derived(OF_ENTRY, constant(reg));
}

static Symbol in_memory(Proof *proof, const Path *path, Symbol address, unsigned size) {
  for (const Binding *at = path->bindings; at && address.is_constant; at = at->earlier)
    if (at->size && at->place < address.name + size && address.name < at->place + at->size)
      return at->place == address.name && at->size == size ? at->symbol : fresh(proof);
  return path->has_swapped ? fresh(proof) : derived(size, derived(OF_MEMORY, address));
}

static bool is_zero(const Code *code, Register reg) {
  const RegisterInfo *info = &code->registers.items[reg];
  return info->kind == REGISTER_CONSTANT && !info->value.state && !info->value.low;
}

// Such as atomic_or(p, 0) and atomic_cmpxchg(p, 0, 0), since OpenCL C 1.x has no atomic load.
static bool only_reads(const Code *code, const Instruction *atomic) {
  switch (atomic->combine) {
  case COMBINE_LOAD: return true;
  case COMBINE_ADD:
  case COMBINE_SUBTRACT:
  case COMBINE_OR:
  case COMBINE_XOR: return is_zero(code, atomic->operands[1]);
  case COMBINE_COMPARE_EXCHANGE: return atomic->operands[1] == atomic->operands[2];
  default: return false;
  }
}

static bool is_swap(const Code *code, const Instruction *instruction) {
  return instruction->op == OP_ATOMIC && instruction->combine == COMBINE_COMPARE_EXCHANGE &&
         !only_reads(code, instruction);
}

// Knows copies, and the operations by which a test's result reaches a branch.
static Symbol evaluate(Proof *proof, const Path *path, const Instruction *instruction) {
  Symbol in[6] = {0}, made = derived(instruction->op, constant((uint64_t)instruction->immediate));
  if (instruction->operand_count > COUNT_OF(in) || instruction->result_count > 1)
    return fresh(proof);
  for (size_t i = 0; i < instruction->operand_count; i++)
    made = derived(made.name, in[i] = in_register(proof, path, instruction->operands[i]));
  made = derived((uint64_t)instruction->bits << 8 | instruction->result_bits, made);
  bool are_constant = in[0].is_constant && in[1].is_constant;
  switch (instruction->op) {
  case OP_MOVE:
  case OP_ASSIGN:
  case OP_FLOAT_BITS: return in[0];
  case OP_RESIZE:
    return in[0].is_constant ? constant(in[0].name & bits_mask(instruction->result_bits)) : made;
  case OP_XOR: return are_constant ? constant(in[0].name ^ in[1].name) : made;
  case OP_AND: return instruction->flags & FLAG_WEAK ? in[0] : made;
  case OP_SELECT: return in[2].is_constant ? in[!in[2].name] : made;
  case OP_EQUAL:
    return are_constant || same(in[0], in[1])
               ? constant(same(in[0], in[1]) ^ (uint64_t)instruction->immediate)
               : made;
  case OP_LOAD: return in_memory(proof, path, in[0], instruction->access.size);
  case OP_ATOMIC: return in_memory(proof, path, in[0], scalar_size(instruction->scalar));
  case OP_WORK_ITEM:
  case OP_POINTER_ADD:
  case OP_SIGN_EXTEND: return made;
  default: return instruction->op <= OP_LESS_SIGNED ? made : fresh(proof);
  }
}

static bool always_leaves(Proof *proof, Path path, uint32_t number, size_t next);

// Follows the path on which the swap succeeds. It must, if it expects what the word holds.
static bool leaves_after_swap(Proof *proof, Path path, uint32_t number, size_t index) {
  const Instruction *swap = &proof->code->blocks.items[number].instructions.items[index];
  bind(proof, &path, swap->results[0], 0, in_register(proof, &path, swap->operands[2]));
  path.has_swapped = true;
  return always_leaves(proof, path, number, index + 1);
}

static void execute(Proof *proof, Path *path, const Instruction *instruction) {
  for (size_t i = 1; instruction->op == OP_STORE && i < instruction->operand_count; i++)
    bind(proof, path,
         in_register(proof, path, instruction->operands[0]).name +
             (i - 1) * instruction->access.size,
         instruction->access.size, in_register(proof, path, instruction->operands[i]));
  for (size_t i = 0; i < instruction->result_count; i++)
    bind(proof, path, instruction->results[i], 0, evaluate(proof, path, instruction));
}

// Whether every path from instruction `next` of the block on leaves the loop in time.
static bool always_leaves(Proof *proof, Path path, uint32_t number, size_t next) {
  if (number > proof->last)
    return true;
  const Block *block = &proof->code->blocks.items[number];
  proof->steps += block->instructions.count + 1;
  if (proof->steps > MOST_STEPS || (number == proof->first && !next && ++path.trips > MOST_TRIPS))
    return false;
  for (size_t i = next; i < block->instructions.count; i++) {
    const Instruction *instruction = &block->instructions.items[i];
    if (is_swap(proof->code, instruction)) {
      if (path.has_swapped || !leaves_after_swap(proof, path, number, i))
        return false;
      if (same(evaluate(proof, &path, instruction),
               in_register(proof, &path, instruction->operands[2])))
        return true;
    }
    execute(proof, &path, instruction);
  }
  Symbol condition =
      block->exit == EXIT_JUMP ? constant(0) : in_register(proof, &path, block->condition);
  for (size_t way = 0; way < block_target_count(block); way++)
    if ((!condition.is_constant || condition.name == way) &&
        !always_leaves(proof, path, block->targets[way], 0))
      return false;
  return true;
}

static bool stores_privately(const Code *code, const Instruction *store) {
  const RegisterInfo *address = &code->registers.items[store->operands[0]];
  const ObjectInfo *object = &code->objects.items[pointer_object(address->value.low)];
  size_t offset = (size_t)pointer_offset(address->value.low);
  return address->kind == REGISTER_CONSTANT && !address->value.state &&
         object->space == SPACE_PRIVATE && offset < object->size &&
         (size_t)store->access.size * (store->operand_count - 1U) <= object->size - offset;
}

// Whether no other work-item can tell how often the instruction runs, but for a swap.
static bool may_repeat(const Code *code, const Instruction *instruction) {
  switch (instruction->op) {
  case OP_ASSIGN:
  case OP_CHECK_INITIALISED:
  case OP_CHECK_RETURNED:
  case OP_WORK_ITEM:
  case OP_LOAD:
  case OP_LIFETIME_START:
  case OP_LIFETIME_END:
  case OP_FENCE: return true;
  case OP_STORE: return stores_privately(code, instruction);
  case OP_ATOMIC: return is_swap(code, instruction) || only_reads(code, instruction);
  default: return opcode_traits[instruction->op].class != EFFECT;
  }
}

// Whether the loop has a swap, no inner loop, and nothing that a retry may not do.
static bool is_retry(const Code *code, uint32_t first, uint32_t last) {
  bool has_swap = false;
  for (uint32_t i = first; i <= last; i++) {
    const Block *block = &code->blocks.items[i];
    for (size_t way = 0; i < last && way < block_target_count(block); way++)
      if (block->targets[way] <= i)
        return false;
    for (size_t j = 0; j < block->instructions.count; j++) {
      if (!may_repeat(code, &block->instructions.items[j]))
        return false;
      has_swap |= is_swap(code, &block->instructions.items[j]);
    }
  }
  return has_swap;
}

void code_find_retry_loops(Code *code) {
  Arena scratch = {0};
  for (uint32_t last = 0; code->uses_atomic_results && last < code->blocks.count; last++) {
    Block *latch = &code->blocks.items[last];
    uint32_t first = latch->targets[0];
    arena_reset(&scratch);
    Proof proof = {code, &scratch, first, last, 0};
    latch->ends_lock_free_loop = latch->exit == EXIT_JUMP && first <= last &&
                                 last - first < MOST_BLOCKS && is_retry(code, first, last) &&
                                 always_leaves(&proof, (Path){0}, first, 0);
  }
  arena_free(&scratch);
}
