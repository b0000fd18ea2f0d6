// Constants, with the values that the host specialises them to, and a module's variables.
#include "oracles/compiler/spirv/reader.h"

#include <inttypes.h>

static const struct {
  SpvBuiltIn variable;
  const char *function;
} queries[] = {{SpvBuiltInWorkDim, "get_work_dim"},
               {SpvBuiltInGlobalInvocationId, "get_global_id"},
               {SpvBuiltInGlobalSize, "get_global_size"},
               {SpvBuiltInGlobalOffset, "get_global_offset"},
               {SpvBuiltInGlobalLinearId, "get_global_linear_id"},
               {SpvBuiltInLocalInvocationId, "get_local_id"},
               {SpvBuiltInWorkgroupSize, "get_local_size"},
               {SpvBuiltInEnqueuedWorkgroupSize, "get_enqueued_local_size"},
               {SpvBuiltInLocalInvocationIndex, "get_local_linear_id"},
               {SpvBuiltInWorkgroupId, "get_group_id"},
               {SpvBuiltInNumWorkgroups, "get_num_groups"},
               {SpvBuiltInSubgroupId, "get_sub_group_id"},
               {SpvBuiltInSubgroupLocalInvocationId, "get_sub_group_local_id"},
               {SpvBuiltInSubgroupSize, "get_sub_group_size"},
               {SpvBuiltInSubgroupMaxSize, "get_max_sub_group_size"},
               {SpvBuiltInNumSubgroups, "get_num_sub_groups"},
               {SpvBuiltInNumEnqueuedSubgroups, "get_enqueued_num_sub_groups"},
               {SpvBuiltInSubgroupEqMask, "get_sub_group_eq_mask"},
               {SpvBuiltInSubgroupGeMask, "get_sub_group_ge_mask"},
               {SpvBuiltInSubgroupGtMask, "get_sub_group_gt_mask"},
               {SpvBuiltInSubgroupLeMask, "get_sub_group_le_mask"},
               {SpvBuiltInSubgroupLtMask, "get_sub_group_lt_mask"}};

// LLVM spells a float as the bits of the equal double.
static void set_number(Reader *reader, Id *constant, uint64_t bits) {
  const Id *type = constant->type;
  constant->is_number = true;
  constant->value = type->bits ? bits & UINT64_MAX >> (64 - type->bits) : 0;
  if (type->op != SpvOpTypeFloat) {
    constant->text = TEXT(reader, "%" PRIu64, constant->value);
    return;
  }
  double number = scalar_to_double(type_scalar(type, false), constant->value);
  constant->text =
      TEXT(reader, "0x%016" PRIX64,
           number == number ? scalar_round(SCALAR_DOUBLE, number) : 0x7ff8000000000000);
}

static uint64_t specialized(const Reader *reader, const Id *constant, uint64_t bits) {
  const uint32_t *id = id_decoration(constant, SpvDecorationSpecId, -1);
  const Specializations *given = &reader->module.specializations;
  for (size_t i = 0; id && i < given->count; i++)
    if (given->items[i].id == *id)
      bits = constant->type->op == SpvOpTypeBool ? given->items[i].bits != 0 : given->items[i].bits;
  return bits;
}

static void declare_composite(Reader *reader, Id *constant) {
  const Id *type = constant->type;
  Strings members = {0};
  for (size_t i = 3; i < word_count(reader); i++) {
    const Id *member = id_at(reader, i);
    constant->is_made_on_use |= member->is_made_on_use;
    if ((reader->spent += 4 * strlen(member->text)) > reader->memory_limit) {
      reader_lack(reader, "a constant that is too large");
      return;
    }
    LIST_PUSH(reader->arena, members, TEXT(reader, "%s %s", member->type->text, member->text));
  }
  bool is_packed = id_decoration(type, SpvDecorationCPacked, -1);
  constant->text = TEXT(reader,
                        type->op == SpvOpTypeVector  ? "<%s>"
                        : type->op == SpvOpTypeArray ? "[%s]"
                        : is_packed                  ? "<{%s}>"
                                                     : "{%s}",
                        text_join(members, ", ", reader->arena));
}

// The instruction that a constant stands for.
static const uint32_t *as_instruction(Reader *reader, const uint32_t *constant) {
  size_t length = instruction_length(constant);
  uint32_t *words = arena_copy(reader->arena, constant, length * sizeof *words);
  if (instruction_opcode(constant) != SpvOpSpecConstantOp || length < 4) {
    words[0] = (uint32_t)length << 16 | SpvOpCompositeConstruct;
    return words;
  }
  words[0] = (uint32_t)(length - 1) << 16 | (constant[3] & 0xffff);
  memcpy(words + 3, constant + 4, (length - 4) * sizeof *words);
  return words;
}

// What the length of an array is usually made of. Anything that may be undefined is left alone.
static bool fold_integers(Reader *reader, Id *constant) {
  const Id *a = id_at(reader, 3),
           *b = word_count(reader) > 4 ? id_numbered(reader, word(reader, 4)) : a;
  if (!a->is_number || !b->is_number || constant->decorations.count)
    return false;
  uint64_t x = a->value, y = b->value, result;
  switch (opcode(reader)) {
  case SpvOpUConvert: result = x; break;
  case SpvOpSConvert: result = (uint64_t)scalar_sign_extend(type_scalar(a->type, true), x); break;
  case SpvOpIAdd: result = x + y; break;
  case SpvOpISub: result = x - y; break;
  case SpvOpIMul: result = x * y; break;
  case SpvOpUDiv:
    if (!y)
      return false;
    result = x / y;
    break;
  default: return false;
  }
  set_number(reader, constant, result);
  return true;
}

// Addresses, as in the initialiser of a variable.
static bool fold_pointers(Reader *reader, Id *constant) {
  const Id *base = id_at(reader, 3);
  for (size_t i = 3; i < word_count(reader); i++)
    if (id_numbered(reader, word(reader, i))->is_made_on_use)
      return false;
  if (base->type->op != SpvOpTypePointer || constant->type->op != SpvOpTypePointer || base->query ||
      (reader->spent += 4 * strlen(base->text)) > reader->memory_limit)
    return false;
  if (opcode(reader) == SpvOpBitcast && !strcmp(base->type->text, constant->type->text))
    constant->text = base->text;
  else if (opcode(reader) == SpvOpPtrCastToGeneric)
    constant->text = TEXT(reader, "addrspacecast (%s %s to %s)", base->type->text, base->text,
                          constant->type->text);
  else if (is_access_chain(opcode(reader)))
    constant->text = TEXT(reader, "getelementptr (%s, %s %s%s)", base->type->element->text,
                          base->type->text, base->text, access_chain_indices(reader, base));
  else
    return false;
  constant->depth = base->depth + 1;
  return constant->depth < 64;
}

void declare_constant(Reader *reader) {
  Id *constant = id_define(reader);
  const uint32_t *instruction = reader->instruction;
  switch (constant->op) {
  case SpvOpUndef: constant->text = "poison"; break;
  case SpvOpConstantNull:
    constant->text = "zeroinitializer";
    constant->is_number = constant->type->op == SpvOpTypeInt;
    break;
  case SpvOpConstantTrue:
  case SpvOpSpecConstantTrue: set_number(reader, constant, specialized(reader, constant, 1)); break;
  case SpvOpConstantFalse:
  case SpvOpSpecConstantFalse:
  case SpvOpConstant:
  case SpvOpSpecConstant:
    set_number(reader, constant,
               specialized(reader, constant, (uint64_t)word(reader, 4) << 32 | word(reader, 3)));
    break;
  case SpvOpConstantComposite:
  case SpvOpSpecConstantComposite: declare_composite(reader, constant); break;
  case SpvOpSpecConstantOp:
    reader->instruction = as_instruction(reader, instruction);
    constant->is_made_on_use = !fold_integers(reader, constant) && !fold_pointers(reader, constant);
    reader->instruction = instruction;
    break;
  default: constant->is_made_on_use = true;
  }
}

const char *make_constant(Reader *reader, const Id *constant) {
  const uint32_t *definition = constant->definition, *current = reader->instruction;
  if (constant->op == SpvOpConstantSampler) {
    uint32_t flags = instruction_word(definition, 3) * SAMPLER_CLAMP_TO_EDGE |
                     (instruction_word(definition, 4) ? SAMPLER_NORMALISED : 0) |
                     (instruction_word(definition, 5) ? SAMPLER_LINEAR : SAMPLER_NEAREST);
    return IR_CALL(reader, "sampler_of", constant->type->text, operand_number(reader, flags));
  }
  Id before = *constant, *result = id_numbered(reader, constant->number);
  reader->instruction = as_instruction(reader, definition);
  read_operation(reader);
  reader->instruction = current;
  const char *text = result->text;
  *result = before;
  return text;
}

static void declare_built_in(Reader *reader, Id *variable, uint32_t built_in) {
  for (size_t i = 0; i < COUNT_OF(queries); i++)
    if (queries[i].variable == built_in)
      variable->query = queries[i].function;
  variable->is_made_on_use = true;
  variable->original = variable->type->element;
  if (!variable->query)
    reader_lack(reader, "a built-in variable that OpenCL has not");
  else if (strstr(variable->query, "sub_group"))
    require_of_device(reader, "__opencl_c_subgroups");
}

void declare_variable(Reader *reader) {
  Id *variable = id_define(reader);
  const uint32_t *built_in = id_decoration(variable, SpvDecorationBuiltIn, -1);
  if (built_in) {
    declare_built_in(reader, variable, *built_in);
    return;
  }
  const Id *type = variable->type->element,
           *first = word_count(reader) > 4 ? id_at(reader, 4) : NULL;
  uint32_t storage = word(reader, 3);
  if (storage == SpvStorageClassCrossWorkgroup)
    require_of_device(reader, "__opencl_c_program_scope_global_variables");
  if (!first && storage != SpvStorageClassWorkgroup &&
      id_decoration(variable, SpvDecorationLinkageAttributes, -1))
    reader_lack_import(reader, "variable", variable);
  if (first &&
      (first->is_made_on_use || (storage == SpvStorageClassWorkgroup && first->op != SpvOpUndef)))
    reader_lack(reader, "an initialiser that is computed, or is of local memory");
  if (reader->lacks)
    return;
  const uint32_t *alignment = id_decoration(variable, SpvDecorationAlignment, -1);
  bool is_constant = storage == SpvStorageClassUniformConstant ||
                     id_decoration(variable, SpvDecorationConstant, -1);
  variable->text = TEXT(reader, "@\"%u.%s\"", variable->number,
                        variable->name ? variable->name : TEXT(reader, "%%%u", variable->number));
  fprintf(reader->out, "%s = %s %s %s %s, align %u\n", variable->text,
          variable->type->text + strlen("ptr"), is_constant ? "constant" : "global", type->text,
          first ? first->text : "undef", alignment ? *alignment : (unsigned)type->alignment);
}
