// The entry to the lowering: a kernel's arguments, source positions, and the passes that follow.
#include "oracles/compiler/lower/lowering.h"

#include "oracles/compiler/code/passes.h"
#include "oracles/compiler/llvm/metadata.h"
#include "oracles/support/base/size.h"

#include <llvm-c/DebugInfo.h>

enum { INSTRUCTIONS_A_BLOCK = 40 }; // What a basic block costs the passes.

void lower_unsupported(Lowering *lowering, const char *what) {
  const Position *at = lowering->builder.position;
  lowering->unsupported = arena_printf(lowering->arena, "%s (%s:%u)", what, at->file, at->line);
  longjmp(lowering->escape, 1);
}

void lower_reject(Lowering *lowering, const char *why, const char *name) {
  const Position *at = lowering->builder.position;
  lowering->rejection = arena_printf(lowering->arena, "%s:%u:%u: error: %s '%s'", at->file,
                                     at->line, at->column, why, name);
  longjmp(lowering->escape, 1);
}

void lower_refuse(Lowering *lowering, Limit limit, const char *what) {
  const Position *at = lowering->builder.position;
  Error error;
  limit_refuse(&error, &lowering->signature->limits, limit, "%s:%u: kernel %s has %s", at->file,
               at->line, lowering->signature->name, what);
  lowering->refusal = arena_printf(lowering->arena, "%s", error.message);
  longjmp(lowering->escape, 1);
}

void lower_fault(Lowering *lowering, FaultKind kind, const char *detail) {
  Instruction *fault = builder_emit(&lowering->builder, OP_FAULT, NULL, 0);
  fault->immediate = kind;
  fault->detail = arena_printf(lowering->arena, "%s", detail);
}

void lower_require(Lowering *lowering, Register holds, FaultKind kind, const char *detail) {
  Builder *builder = &lowering->builder;
  Label fails = builder_label(builder), passes = builder_label(builder);
  builder_branch(builder, holds, passes, fails, NO_BRANCH);
  builder_place(builder, fails, false);
  lower_fault(lowering, kind, detail);
  builder_return(builder);
  builder_place(builder, passes, false);
}

void lower_require_alignment(Lowering *lowering, Register pointer, uint64_t alignment) {
  Builder *builder = &lowering->builder;
  EMIT(builder, OP_POINTER_TO_INTEGER, pointer);
  Register address = builder_result(builder, 64);
  Register excess =
      builder_binary(builder, OP_AND, address, builder_constant(builder, 64, alignment - 1));
  lower_require(lowering,
                builder_compare(builder, OP_EQUAL, excess, builder_constant(builder, 64, 0), false),
                FAULT_MISALIGNED,
                arena_printf(lowering->scratch, "a pointer must be aligned to %llu bytes",
                             (unsigned long long)alignment));
}

void lower_note_version(Lowering *lowering) {
  if (lowering->code->opencl_version >= 310)
    lowering->device_traits |= TRAIT_OPENCL_310;
}

Parts lower_caveat(Lowering *lowering, Parts values, unsigned caveat) {
  Builder *builder = &lowering->builder;
  for (size_t i = 0; i < values.count; i++) {
    EMIT(builder, OP_CAVEAT, values.at[i])->immediate = caveat;
    values.at[i] = builder_result(builder, builder_bits(builder, values.at[i]));
  }
  return values;
}

// LLVM keeps one copy of each string, so its address names the file.
static const char *file_of(Lowering *lowering, LLVMValueRef value) {
  unsigned length = 0;
  const char *name = LLVMGetDebugLocFilename(value, &length);
  if (!length)
    return "";
  MapValue *copy = map_at(&lowering->files, map_key(name), lowering->scratch);
  if (!copy->pointer)
    copy->pointer = arena_string(lowering->arena, name, length);
  return copy->pointer;
}

// Of an instruction or a function. In a module, it is a line of the disassembly.
static Position position_of(Lowering *lowering, LLVMValueRef value) {
  if (lowering->unit->module_path)
    return (Position){lowering->unit->module_path,
                      (unsigned)metadata_number(metadata_named(value, "line"), 0), 1};
  return (Position){file_of(lowering, value), LLVMGetDebugLocLine(value),
                    LLVMIsAInstruction(value) ? LLVMGetDebugLocColumn(value) : 0};
}

static void enter_line(Lowering *lowering, const Position *position) {
  Map *lines = map_get(&lowering->line_numbers, map_key(position->file)).pointer;
  if (!lines)
    lines = map_at(&lowering->line_numbers, map_key(position->file), lowering->scratch)->pointer =
        ARENA_NEW(lowering->scratch, Map);
  MapValue *number = map_at(lines, position->line, lowering->scratch);
  if (!number->number) {
    LIST_PUSH(lowering->arena, lowering->lines, {position->file, position->line, 0});
    number->number = lowering->lines.count;
  }
  uint32_t index = (uint32_t)number->number - 1;
  Block *block = builder_block(&lowering->builder);
  if (block->lines.count && block->lines.items[block->lines.count - 1] == index)
    return;
  LIST_PUSH(lowering->arena, block->lines, index);
  for (size_t i = 0; i < lowering->unit->flagged_count; i++) {
    const FlaggedLine *flagged = &lowering->unit->flagged[i];
    if (flagged->line == position->line && !strcmp(flagged->file, position->file))
      lower_fault(lowering, flagged->fault, flagged->warning);
  }
}

void lower_position(Lowering *lowering, LLVMValueRef instruction) {
  uint64_t most = limit_of(&lowering->signature->limits, LIMIT_INSTRUCTIONS);
  if (lowering->builder.instruction_count > most || ++lowering->visited > most ||
      lowering->code->blocks.count * INSTRUCTIONS_A_BLOCK > most)
    lower_refuse(lowering, LIMIT_INSTRUCTIONS, "too many instructions after inlining");
  const void *location = lowering->unit->module_path
                             ? (void *)metadata_named(instruction, "line")
                             : (void *)LLVMInstructionGetDebugLoc(instruction);
  if (!location)
    return;
  Position *position = map_get(&lowering->positions, map_key(location)).pointer;
  if (!position) {
    position = ARENA_NEW(lowering->arena, Position);
    *position = position_of(lowering, instruction);
    map_at(&lowering->positions, map_key(location), lowering->scratch)->pointer = position;
  }
  if (!position->line)
    return;
  lowering->builder.position = position;
  enter_line(lowering, position);
}

// The inlined copies of a function share its branches.
uint32_t lower_branch_number(Lowering *lowering, const void *source) {
  MapValue *number = map_at(&lowering->branch_numbers, map_key(source), lowering->scratch);
  if (!number->number) {
    LIST_PUSH(lowering->arena, lowering->branches, {.position = *lowering->builder.position});
    number->number = lowering->branches.count;
  }
  return (uint32_t)number->number - 1;
}

static Parts bind_argument(Lowering *lowering, LLVMValueRef function, unsigned index) {
  LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(function, index));
  const Parameter *parameter = &lowering->signature->parameters[index];
  static const Space spaces[] = {
      [ARGUMENT_VALUE] = SPACE_CONSTANT,    [ARGUMENT_GLOBAL] = SPACE_GLOBAL,
      [ARGUMENT_CONSTANT] = SPACE_CONSTANT, [ARGUMENT_LOCAL] = SPACE_LOCAL,
      [ARGUMENT_IMAGE] = SPACE_GLOBAL,      [ARGUMENT_SAMPLER] = SPACE_CONSTANT};
  // A buffer is as aligned as the largest built-in type; local memory only as its element needs.
  LIST_PUSH(lowering->arena, lowering->code->objects,
            {.name = parameter->name, .space = spaces[parameter->kind], .alignment = 128});
  if (parameter->kind == ARGUMENT_LOCAL) {
    lowering->code->objects.items[index + 1].alignment = metadata_alignment(function, index);
    lowering->signature->observes_groups = true;
  }
  Parts parts = {.count = part_count(lowering, type)};
  unsigned bits = part_bits(lowering, type);
  for (size_t i = 0; i < parts.count; i++) {
    parts.at[i] = builder_register(&lowering->builder, REGISTER_ARGUMENT, bits);
    RegisterInfo *info = &lowering->code->registers.items[parts.at[i]];
    info->argument = index;
    info->offset = (uint32_t)(i * bits / 8);
  }
  return parts;
}

static void lower_body(Lowering *lowering, LLVMValueRef function, Parameter *parameters) {
  size_t count = lowering->signature->parameter_count;
  Parts *arguments = ARENA_ARRAY(lowering->scratch, Parts, count);
  LIST_PUSH(lowering->arena, lowering->code->objects, {.name = "null"});
  for (unsigned i = 0; i < count; i++)
    arguments[i] = bind_argument(lowering, function, i);
  lower_function(lowering, function, NULL, arguments);
  builder_return(&lowering->builder);
  builder_finish(&lowering->builder);
  lower_settle_float_copies(lowering);

  code_simplify(lowering->code, lowering->arena);
  code_trace_dependence(lowering->code, parameters, count, lowering->branches.items,
                        lowering->scratch);
  code_allocate_registers(lowering->code, lowering->arena);
  const char *flaw = code_validate(lowering->code, lowering->scratch);
  if (flaw)
    lower_unsupported(lowering, arena_printf(lowering->scratch, "a fault in clverdict: %s", flaw));
  code_find_retry_loops(lowering->code);
}

static bool try_lowering(Lowering *lowering, LLVMValueRef function, Parameter *parameters) {
  if (setjmp(lowering->escape))
    return false;
  lower_body(lowering, function, parameters);
  return true;
}

Lowered lower_kernel(const Unit *unit, LLVMValueRef function, Parameter *parameters, Arena *arena,
                     Kernel *kernel) {
  Arena scratch = {0};
  Lowering *lowering = ARENA_NEW(&scratch, Lowering);
  *lowering = (Lowering){.unit = unit,
                         .layout = LLVMGetModuleDataLayout(unit->module),
                         .arena = arena,
                         .scratch = &scratch,
                         .code = ARENA_NEW(arena, Code),
                         .signature = &kernel->signature,
                         .next_scope = KERNEL_SCOPES,
                         .unsupported = kernel->unsupported};
  lowering->code->mode = unit->mode;
  // Only the reference device offers a language that is newer than itself.
  lowering->code->opencl_version =
      (unsigned)size_max(unit->profile->opencl_version, unit->c_version);
  lowering->code->c_version = unit->c_version;
  lowering->signature->allows_empty_locals = unit->c_version >= 310;
  lowering->code->pointer_size = LLVMPointerSize(lowering->layout);
  builder_start(&lowering->builder, lowering->code, arena);
  kernel->position = position_of(lowering, function);
  lowering->builder.position = arena_copy(arena, &kernel->position, sizeof kernel->position);
  if (!kernel->unsupported && try_lowering(lowering, function, parameters)) {
    kernel->code = lowering->code;
    // A sub-group's block reads and writes ask for more than their loads and stores show.
    if (!kernel->signature.uses_sub_groups)
      kernel->signature.pointer_alignment = code_pointer_alignment(lowering->code);
    kernel->branches = lowering->branches.items;
    kernel->branch_count = lowering->branches.count;
    kernel->lines = lowering->lines.items;
    kernel->line_count = lowering->lines.count;
  }
  kernel->unsupported = lowering->unsupported;
  Lowered lowered = {lowering->rejection, lowering->refusal, lowering->float_bits,
                     lowering->device_traits};
  arena_free(&scratch);
  return lowered;
}
