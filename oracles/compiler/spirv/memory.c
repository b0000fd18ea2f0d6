// SPIR-V's "Memory Instructions" and "Composite Instructions".
#include "oracles/compiler/spirv/reader.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_GAPS = 256, MOST_COMPONENTS = 16 };

static Operand aligned(Reader *reader, Operand pointer, uint64_t alignment) {
  pointer.text = TEXT(reader, "align %" PRIu64 " %s", alignment, pointer.text);
  return pointer;
}

static Operand size_operand(Reader *reader, uint64_t size) {
  return (Operand){"i64", TEXT(reader, "%" PRIu64, size), "ulong"};
}

// A copy of an object need not copy its padding.
static void forget_padding(Reader *reader, Operand pointer, const Id *type) {
  const Type *flat = type_flatten(reader, type);
  size_t covered = 0, gaps = 0;
  for (size_t i = 0; i <= flat->field_count && !reader->lacks; i++) {
    size_t start = i < flat->field_count ? flat->fields[i].offset : type->size;
    if (start > covered) {
      Operand gap = pointer;
      gap.text =
          ir_value(reader, "getelementptr i8, %s %s, i64 %zu", pointer.type, pointer.text, covered);
      IR_CALL(reader, "llvm.memset", "void", gap, {"i8", "poison", "uchar"},
              size_operand(reader, start - covered));
      if (++gaps > MOST_GAPS)
        reader_lack(reader, "a copy of an object with very much padding");
    }
    if (i < flat->field_count)
      covered = start + flat->fields[i].count * scalar_size(flat->fields[i].scalar);
  }
}

static void emit_copy(Reader *reader, Operand to, Operand from, Operand size, uint64_t to_alignment,
                      uint64_t from_alignment) {
  IR_CALL(reader, "llvm.memcpy", "void", aligned(reader, to, to_alignment),
          aligned(reader, from, from_alignment), size);
}

void ir_store(Reader *reader, Operand pointer, Operand value, const Id *type, uint64_t alignment) {
  if (!is_aggregate(type)) {
    ir_statement(reader, "store %s %s, %s %s, align %" PRIu64, value.type, value.text, pointer.type,
                 pointer.text, alignment);
    return;
  }
  emit_copy(reader, pointer, value, size_operand(reader, type->size), alignment, 1);
  forget_padding(reader, pointer, type);
}

const char *ir_aggregate(Reader *reader, const Id *type, const Operand *source) {
  const char *copy = ir_value(reader, "alloca %s", type->text);
  if (source)
    emit_copy(reader, (Operand){"ptr", copy, "uchar*"}, *source, size_operand(reader, type->size),
              1, 1);
  return copy;
}

// The alignment that the memory operands at word `index` promise.
static uint64_t alignment_at(const Reader *reader, size_t index, const Id *type) {
  return word(reader, index) & SpvMemoryAccessAlignedMask ? word(reader, index + 1)
                                                          : type->alignment;
}

const char *ir_query(Reader *reader, const Id *variable, const char *dimension) {
  const char *space = strchr(dimension, ' ');
  Operand index = {arena_string(reader->arena, dimension, (size_t)(space - dimension)), space + 1,
                   "uint"};
  return IR_CALL(reader, variable->query, TEXT(reader, "i%u", reader->pointer_bits), index);
}

// A vector of ids is asked for only one dimension at a time, since the dimensions that a kernel
// uses decide how it is launched.
static void load_built_in(Reader *reader, Id *result, const Id *pointer) {
  bool has_dimensions = pointer->original->count == 3;
  if (has_dimensions && result->type->count == 3 && !pointer->dimension) {
    result->query = pointer->query;
    result->is_made_on_use = true;
  } else if (has_dimensions && result->type->count == 1 &&
             result->type->bits == reader->pointer_bits) {
    result->text = ir_query(reader, pointer, pointer->dimension ? pointer->dimension : "i32 0");
  } else if (result->type == pointer->original) {
    result->text = ir_call(reader, pointer->query, result->type->text, NULL, 0);
  } else {
    reader_lack(reader, "a load of a part of a built-in variable");
  }
}

static void read_load(Reader *reader) {
  Id *result = id_define(reader), *address = id_at(reader, 3);
  if (address->query) {
    load_built_in(reader, result, address);
    return;
  }
  Operand pointer = operand_at(reader, 3);
  result->text = is_aggregate(result->type)
                     ? ir_aggregate(reader, result->type, &pointer)
                     : ir_value(reader, "load %s, %s %s, align %" PRIu64, result->type->text,
                                pointer.type, pointer.text, alignment_at(reader, 4, result->type));
}

static const Id *pointee_before_casts(const Id *pointer) {
  return pointer->original ? pointer->original : pointer->type->element;
}

static void read_copy(Reader *reader) {
  bool is_sized = opcode(reader) == SpvOpCopyMemorySized;
  const Id *ends[] = {id_at(reader, 1), id_at(reader, 2)}, *type = ends[0]->type->element;
  size_t first = 3U + is_sized,
         second = first + 1 + ((word(reader, first) & SpvMemoryAccessAlignedMask) != 0);
  Operand to = operand_at(reader, 1), from = operand_at(reader, 2);
  emit_copy(
      reader, to, from, is_sized ? operand_at(reader, 3) : size_operand(reader, type->size),
      alignment_at(reader, first, type),
      alignment_at(reader, second < word_count(reader) ? second : first, ends[1]->type->element));
  uint64_t size = is_sized ? id_at(reader, 3)->value : type->size;
  for (size_t i = 0; i < COUNT_OF(ends); i++)
    if (size && pointee_before_casts(ends[i])->size == size) {
      forget_padding(reader, to, pointee_before_casts(ends[i]));
      break;
    }
}

static bool has_element(SpvOp op) {
  return op == SpvOpPtrAccessChain || op == SpvOpInBoundsPtrAccessChain;
}

const char *access_chain_indices(Reader *reader, const Id *base) {
  Strings indices = {0};
  LIST_PUSH(reader->arena, indices, has_element(opcode(reader)) ? "" : ", i32 0");
  const Id *type = base->type->element;
  for (size_t i = 4; i < word_count(reader); i++) {
    bool selects = i > 4 || !has_element(opcode(reader));
    Operand index = selects && type->op == SpvOpTypeStruct
                        ? operand_number(reader, number_at(reader, i))
                        : operand_at(reader, i);
    LIST_PUSH(reader->arena, indices, TEXT(reader, ", %s %s", index.type, index.text));
    type = selects ? type_member(reader, type, id_at(reader, i)->value) : type;
  }
  return text_join(indices, "", reader->arena);
}

// The last index picks a dimension: as a component, as an element, or as a number of bytes.
static void index_built_in(Reader *reader, Id *result, const Id *base) {
  size_t last = word_count(reader) - 1;
  Id *index = id_at(reader, last);
  const Id *element = result->type->element;
  bool is_simple =
      last == 4 || (last == 5 && id_at(reader, 4)->is_number && !id_at(reader, 4)->value);
  unsigned bytes = reader->pointer_bits / 8;
  if (is_simple && !base->dimension && element->size == bytes)
    result->dimension =
        TEXT(reader, "%s %s", index->type->text, operand_of(reader, index, true).text);
  else if (is_simple && !base->dimension && index->is_number &&
           index->value * element->size % bytes == 0)
    result->dimension = TEXT(reader, "i64 %" PRIu64, index->value * element->size / bytes);
  else
    reader_lack(reader, "the address of a built-in variable");
}

void id_alias(Id *result, const Id *pointer) {
  result->query = pointer->query;
  result->dimension = pointer->dimension;
  result->is_made_on_use = pointer->query;
  result->original = pointee_before_casts(pointer);
  result->root = pointer->root;
  if (result->root && !result->root->cast_to && result->type->element->size > 1)
    result->root->cast_to = result->type->element;
}

static void read_access_chain(Reader *reader) {
  Id *result = id_define(reader), *base = id_at(reader, 3);
  if (base->query) {
    id_alias(result, base);
    index_built_in(reader, result, base);
    return;
  }
  Operand pointer = operand_at(reader, 3);
  const Id *pointee = base->type->element;
  result->root = base->root;
  result->text = ir_value(reader, "getelementptr %s, %s %s%s", pointee->size ? pointee->text : "i8",
                          pointer.type, pointer.text, access_chain_indices(reader, base));
}

static void read_variable(Reader *reader) {
  Id *variable = id_define(reader);
  const Id *type = variable->type->element;
  const uint32_t *decorated = id_decoration(variable, SpvDecorationAlignment, -1);
  uint64_t alignment = decorated ? *decorated : type->alignment;
  variable->text = TEXT(reader, "%%\"%s.%u\"",
                        variable->name ? variable->name : TEXT(reader, "%%%u", variable->number),
                        variable->number);
  ir_statement(reader, "%s = alloca %s, align %" PRIu64, variable->text, type->text, alignment);
  if (word_count(reader) > 4)
    ir_store(reader, operand_of(reader, variable, true), operand_at(reader, 4), type, alignment);
}

// Only a variable itself, or a cast of it, has a text that is a name in quotes.
static void read_lifetime(Reader *reader) {
  const Id *pointer = id_at(reader, 1);
  const char *text = operand_at(reader, 1).text, *number = strrchr(text, '.');
  bool is_variable =
      !strncmp(text, "%\"", 2) && number &&
      id_numbered(reader, (uint32_t)strtoul(number + 1, NULL, 10))->op == SpvOpVariable;
  if (is_variable && (!word(reader, 2) || word(reader, 2) >= pointee_before_casts(pointer)->size))
    ir_statement(reader, "call void @llvm.lifetime.%s.p0(i64 -1, ptr %s)",
                 opcode(reader) == SpvOpLifetimeStart ? "start" : "end", text);
  else
    reader_lack(reader, "the lifetime of a part of a variable");
}

bool read_memory(Reader *reader) {
  switch (opcode(reader)) {
  case SpvOpVariable: read_variable(reader); return true;
  case SpvOpLoad: read_load(reader); return true;
  case SpvOpStore: {
    const Id *type = id_at(reader, 2)->type;
    Operand pointer = operand_at(reader, 1);
    ir_store(reader, pointer, operand_at(reader, 2), type, alignment_at(reader, 3, type));
    return true;
  }
  case SpvOpCopyMemory:
  case SpvOpCopyMemorySized: read_copy(reader); return true;
  case SpvOpLifetimeStart:
  case SpvOpLifetimeStop: read_lifetime(reader); return true;
  default:
    if (is_access_chain(opcode(reader)))
      read_access_chain(reader);
    return is_access_chain(opcode(reader));
  }
}

// The address of the part that the literals from word `first` on pick. `*type` becomes its type.
static Operand part_address(Reader *reader, const char *aggregate, const Id **type, size_t first) {
  Strings indices = {0};
  const char *whole = (*type)->text;
  for (size_t i = first; i < word_count(reader); i++) {
    LIST_PUSH(reader->arena, indices, TEXT(reader, ", i32 %u", word(reader, i)));
    *type = type_member(reader, *type, word(reader, i));
  }
  return (Operand){"ptr",
                   ir_value(reader, "getelementptr %s, ptr %s, i32 0%s", whole, aggregate,
                            text_join(indices, "", reader->arena)),
                   "uchar*"};
}

static const char *extract(Reader *reader, const Id *result) {
  const Id *composite = id_at(reader, 3), *type = composite->type;
  bool is_dynamic = opcode(reader) == SpvOpVectorExtractDynamic;
  Operand index = is_dynamic ? operand_at(reader, 4) : operand_number(reader, word(reader, 4));
  if (composite->query)
    return ir_query(reader, composite, TEXT(reader, "%s %s", index.type, index.text));
  Operand whole = operand_at(reader, 3);
  if (!is_aggregate(type))
    return ir_value(reader, "extractelement %s %s, %s %s", whole.type, whole.text, index.type,
                    index.text);
  const char *part = part_address(reader, whole.text, &type, 4).text;
  return is_aggregate(type)
             ? part
             : ir_value(reader, "load %s, ptr %s, align 1", result->type->text, part);
}

static const char *insert(Reader *reader, const Id *type) {
  bool is_dynamic = opcode(reader) == SpvOpVectorInsertDynamic;
  Operand part = operand_at(reader, is_dynamic ? 4 : 3),
          whole = operand_at(reader, is_dynamic ? 3 : 4);
  Operand index = is_dynamic ? operand_at(reader, 5) : operand_number(reader, word(reader, 5));
  if (!is_aggregate(type))
    return ir_value(reader, "insertelement %s %s, %s %s, %s %s", whole.type, whole.text, part.type,
                    part.text, index.type, index.text);
  const char *copy = ir_aggregate(reader, type, &whole);
  Operand address = part_address(reader, copy, &type, 5);
  ir_store(reader, address, part, type, 1);
  return copy;
}

const char *ir_members(Reader *reader, const Id *type, const Operand *members, size_t count) {
  const char *made = ir_aggregate(reader, type, NULL);
  for (size_t i = 0; i < count; i++) {
    Operand address = {
        "ptr", ir_value(reader, "getelementptr %s, ptr %s, i32 0, i32 %zu", type->text, made, i),
        "uchar*"};
    ir_store(reader, address, members[i], type_member(reader, type, i), 1);
  }
  return made;
}

static const char *construct(Reader *reader, const Id *type) {
  LIST(Operand) members = {0};
  Strings components = {0};
  for (size_t i = 3; i < word_count(reader); i++) {
    LIST_PUSH(reader->arena, members, operand_at(reader, i));
    for (size_t j = 0;
         !is_aggregate(type) && j < id_at(reader, i)->type->count && j < MOST_COMPONENTS; j++)
      LIST_PUSH(reader->arena, components, ir_component(reader, members.items[i - 3], j));
  }
  if (is_aggregate(type))
    return ir_members(reader, type, members.items, members.count);
  return components.count && components.count == type->count
             ? ir_vector(reader, type, components.items)
             : "";
}

// The two vectors may differ in length, which LLVM's shuffle does not allow.
static const char *shuffle(Reader *reader, const Id *type) {
  Operand vectors[] = {operand_at(reader, 3), operand_at(reader, 4)};
  uint64_t length = id_at(reader, 3)->type->count;
  const char *components[MOST_COMPONENTS];
  for (size_t i = 0; i < type->count && i < MOST_COMPONENTS; i++) {
    uint32_t index = word(reader, 5 + i);
    components[i] = index == UINT32_MAX ? "poison"
                                        : ir_component(reader, vectors[index >= length],
                                                       index >= length ? index - length : index);
  }
  return type->op == SpvOpTypeVector ? ir_vector(reader, type, components) : "";
}

bool read_composite(Reader *reader) {
  SpvOp op = opcode(reader);
  if ((op < SpvOpVectorExtractDynamic || op > SpvOpCopyObject) && op != SpvOpCopyLogical &&
      op != SpvOpExpectKHR)
    return false;
  Id *result = id_define(reader);
  switch (op) {
  case SpvOpVectorExtractDynamic:
  case SpvOpCompositeExtract: result->text = extract(reader, result); break;
  case SpvOpVectorInsertDynamic:
  case SpvOpCompositeInsert: result->text = insert(reader, result->type); break;
  case SpvOpVectorShuffle: result->text = shuffle(reader, result->type); break;
  case SpvOpCompositeConstruct: result->text = construct(reader, result->type); break;
  default: result->text = operand_at(reader, 3).text;
  }
  return true;
}
