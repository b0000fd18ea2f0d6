// LLVM-C has few accessors for debug information, so nodes are read by the positions of their
// operands, as llvm/IR/DebugInfoMetadata.h lays them out.
#include "oracles/compiler/llvm/metadata.h"

#include "oracles/compiler/llvm/version.h"
#include "oracles/support/base/size.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

enum { SUBRANGE_COUNT = 0, EXPRESSION_VARIABLE = 0, VARIABLE_TYPE = 3, SUBPROGRAM_TYPE = 4 };
enum { BASE_TYPE = 0, SUBROUTINE_TYPES = 0, ELEMENTS = 1 }; // For type_operand.

// DWARF's tags.
enum {
  DW_ARRAY = 0x01,
  DW_MEMBER = 0x0d,
  DW_POINTER = 0x0f,
  DW_STRUCT = 0x13,
  DW_UNION = 0x17,
  DW_BASE = 0x24,
  DW_RESTRICT = 0x37
};

static const struct {
  const char *name;
  Scalar scalar;
} spellings[] = {{"signed char", SCALAR_CHAR},      {"unsigned char", SCALAR_UCHAR},
                 {"unsigned short", SCALAR_USHORT}, {"unsigned int", SCALAR_UINT},
                 {"unsigned long", SCALAR_ULONG},   {"__fp16", SCALAR_HALF},
                 {"_Float16", SCALAR_HALF},         {"_Bool", SCALAR_BOOL}};

LLVMValueRef metadata_named(LLVMValueRef owner, const char *kind) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(owner));
  unsigned id = LLVMGetMDKindIDInContext(context, kind, (unsigned)strlen(kind));
  if (LLVMIsAInstruction(owner))
    return LLVMGetMetadata(owner, id);
  size_t count;
  LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(owner, &count);
  LLVMValueRef found = NULL;
  for (unsigned i = 0; i < count; i++)
    if (LLVMValueMetadataEntriesGetKind(entries, i) == id)
      found = LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, i));
  LLVMDisposeValueMetadataEntries(entries);
  return found;
}

LLVMValueRef metadata_operand(LLVMValueRef node, size_t index) {
  if (!node || index >= LLVMGetMDNodeNumOperands(node))
    return NULL;
  return LLVMGetOperand(node, (unsigned)index);
}

const char *metadata_string(LLVMValueRef node, size_t index, Arena *arena) {
  LLVMValueRef operand = metadata_operand(node, index);
  unsigned length = 0;
  const char *text = operand ? LLVMGetMDString(operand, &length) : NULL;
  return text ? arena_string(arena, text, length) : "";
}

uint64_t metadata_number(LLVMValueRef node, size_t index) {
  LLVMValueRef operand = metadata_operand(node, index);
  return operand && LLVMIsAConstantInt(operand) ? LLVMConstIntGetZExtValue(operand) : 0;
}

LLVMAttributeRef metadata_attribute(LLVMValueRef owner, unsigned index, const char *name) {
  unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
  return LLVMIsAFunction(owner) ? LLVMGetEnumAttributeAtIndex(owner, index + 1, kind)
                                : LLVMGetCallSiteEnumAttribute(owner, index + 1, kind);
}

unsigned metadata_alignment(LLVMValueRef owner, unsigned index) {
  LLVMAttributeRef alignment = metadata_attribute(owner, index, "align");
  return alignment ? (unsigned)LLVMGetEnumAttributeValue(alignment) : 1;
}

const char *metadata_function_name(LLVMValueRef function, Arena *arena) {
  size_t length;
  const char *name = LLVMGetValueName2(function, &length);
  if (strncmp(name, "_Z", 2))
    return arena_string(arena, name, length);
  char *start;
  size_t plain_length = strtoul(name + 2 + (name[2] == 'L'), &start, 10);
  return arena_string(arena, start, strnlen(start, plain_length));
}

// From clang 20, each type of pointer has a tag of its own, below the one that all of them had.
const char *metadata_aliasing_type(LLVMValueRef tag, Arena *arena) {
  enum { ACCESSED_TYPE = 1, NAME = 0, PARENT = 1 };
  LLVMValueRef accessed = metadata_operand(tag, ACCESSED_TYPE);
  for (LLVMValueRef type = accessed; type; type = metadata_operand(type, PARENT))
    if (!strcmp(metadata_string(type, NAME, arena), "any pointer"))
      return "any pointer";
  return metadata_string(accessed, NAME, arena);
}

static LLVMValueRef type_operand(LLVMValueRef type, size_t index) {
  return metadata_operand(type, version_first_type_operand() + index);
}

static unsigned tag_of(LLVMValueRef type) {
  return type ? LLVMGetDINodeTag(LLVMValueAsMetadata(type)) : 0;
}

static size_t size_of(LLVMValueRef type) {
  return LLVMDITypeGetSizeInBits(LLVMValueAsMetadata(type)) / 8;
}

static size_t offset_of(LLVMValueRef member) {
  return LLVMDITypeGetOffsetInBits(LLVMValueAsMetadata(member)) / 8;
}

static bool is_vector(LLVMValueRef type) {
  return LLVMDITypeGetFlags(LLVMValueAsMetadata(type)) & LLVMDIFlagVector;
}

// Looks through typedefs, qualifiers and enumerations. NULL is void.
static LLVMValueRef underlying(LLVMValueRef type) {
  for (unsigned tag; (tag = tag_of(type)); type = type_operand(type, BASE_TYPE))
    if (tag == DW_ARRAY || tag == DW_POINTER || tag == DW_STRUCT || tag == DW_UNION ||
        tag == DW_BASE)
      break;
  return type;
}

static Scalar scalar_of(LLVMValueRef type) {
  size_t length;
  const char *name = LLVMDITypeGetName(LLVMValueAsMetadata(type), &length);
  for (size_t i = 0; i < COUNT_OF(spellings); i++)
    if (strlen(spellings[i].name) == length && !memcmp(spellings[i].name, name, length))
      return spellings[i].scalar;
  for (Scalar scalar = 0; scalar < SCALAR_COUNT; scalar++)
    if (strlen(scalar_name(scalar)) == length && !memcmp(scalar_name(scalar), name, length))
      return scalar;
  return size_of(type) == 4 ? SCALAR_UINT : SCALAR_ULONG;
}

static size_t element_count(LLVMValueRef array) {
  LLVMValueRef ranges = type_operand(array, ELEMENTS), range;
  size_t count = 1;
  for (size_t i = 0; (range = metadata_operand(ranges, i)); i++)
    count *= metadata_number(range, SUBRANGE_COUNT);
  return count;
}

typedef struct {
  Arena *arena;
  LIST(Field) fields;
  size_t members, depth;
} Layout;

// A type with more members, or deeper ones, is taken as bytes.
enum { MOST_MEMBERS = 1 << 18, DEEPEST_MEMBER = 256 };

static void add_scalars(Layout *layout, Scalar scalar, size_t offset, size_t count) {
  Field *last = layout->fields.count ? &layout->fields.items[layout->fields.count - 1] : NULL;
  if (last && last->scalar == scalar && last->offset + last->count * scalar_size(scalar) == offset)
    last->count += count;
  else
    LIST_PUSH(layout->arena, layout->fields, {offset, count, scalar});
}

static void flatten(Layout *layout, LLVMValueRef type, size_t offset);

static void flatten_array(Layout *layout, LLVMValueRef array, size_t offset) {
  LLVMValueRef element = underlying(type_operand(array, BASE_TYPE));
  size_t size = size_of(element);
  size_t count = is_vector(array) ? element_count(array) : size ? size_of(array) / size : 0;
  if (tag_of(element) == DW_BASE && count)
    add_scalars(layout, scalar_of(element), offset, count);
  else
    for (size_t i = 0; i < count && layout->members <= MOST_MEMBERS; i++)
      flatten(layout, element, offset + i * size);
}

static void flatten_members(Layout *layout, LLVMValueRef type, size_t offset) {
  LLVMValueRef members = type_operand(type, ELEMENTS), member, largest = NULL;
  for (size_t i = 0; (member = metadata_operand(members, i)); i++) {
    if (tag_of(member) != DW_MEMBER)
      continue;
    if (tag_of(type) == DW_STRUCT)
      flatten(layout, member, offset + offset_of(member));
    else if (!largest || size_of(member) > size_of(largest))
      largest = member;
  }
  if (largest)
    flatten(layout, largest, offset);
}

static void flatten(Layout *layout, LLVMValueRef type, size_t offset) {
  layout->members += layout->depth < DEEPEST_MEMBER ? 1 : MOST_MEMBERS;
  if (layout->members > MOST_MEMBERS)
    return;
  type = underlying(type);
  unsigned tag = tag_of(type);
  layout->depth++;
  if (tag == DW_ARRAY)
    flatten_array(layout, type, offset);
  else if (tag == DW_STRUCT || tag == DW_UNION)
    flatten_members(layout, type, offset);
  else if (tag)
    add_scalars(layout, scalar_of(type), offset, 1);
  layout->depth--;
}

// NULL for void, and for a function without debug information.
static LLVMValueRef parameter_node(LLVMValueRef function, size_t index, bool *is_pointer) {
  LLVMValueRef subroutine = metadata_operand(metadata_named(function, "dbg"), SUBPROGRAM_TYPE);
  LLVMValueRef type =
      underlying(metadata_operand(type_operand(subroutine, SUBROUTINE_TYPES), index + 1));
  *is_pointer = tag_of(type) == DW_POINTER;
  return *is_pointer ? underlying(type_operand(type, BASE_TYPE)) : type;
}

const Type *metadata_parameter_type(LLVMValueRef function, size_t index, const char *name,
                                    Arena *arena) {
  bool is_pointer;
  LLVMValueRef node = parameter_node(function, index, &is_pointer);
  Layout layout = {.arena = arena};
  flatten(&layout, node, 0);
  if (layout.members > MOST_MEMBERS) {
    layout.fields.count = 0;
    add_scalars(&layout, SCALAR_UCHAR, 0, size_of(node));
  }
  Type *type = arena_copy(arena, type_of_scalar(SCALAR_UCHAR), sizeof *type);
  type->name = name;
  if (!layout.fields.count)
    return type;
  bool vector = is_vector(node);
  type->size = size_of(node);
  type->width = vector ? (unsigned)element_count(node) : 1;
  type->is_aggregate = !vector && tag_of(node) != DW_BASE && tag_of(node) != DW_POINTER;
  type->fields = layout.fields.items;
  type->field_count = layout.fields.count;
  return type;
}

bool metadata_builtin_parameter(LLVMValueRef function, size_t index, Arena *arena,
                                BuiltinParameter *parameter) {
  if (!parameter_node(function, index, &parameter->is_pointer))
    return false;
  const Type *type = metadata_parameter_type(function, index, "", arena);
  parameter->scalar = type->fields[0].scalar;
  parameter->width = type->width;
  return !type->is_aggregate;
}

static LLVMValueRef member_at(LLVMValueRef type, size_t offset) {
  LLVMValueRef members = type_operand(type, ELEMENTS), member;
  for (size_t i = 0; (member = metadata_operand(members, i)); i++)
    if (tag_of(member) == DW_MEMBER && offset - offset_of(member) < size_of(member))
      return member;
  return NULL;
}

ByteOwner metadata_byte_owner(LLVMValueRef global, size_t offset) {
  LLVMValueRef variable = metadata_operand(metadata_named(global, "dbg"), EXPRESSION_VARIABLE);
  LLVMValueRef type = underlying(metadata_operand(variable, VARIABLE_TYPE));
  // Past the end of its type, the byte is of a flexible array member.
  for (size_t start = 0; type && offset - start < size_of(type); type = underlying(type)) {
    if (tag_of(type) == DW_UNION)
      return (ByteOwner){BYTE_OF_UNION, start, size_of(type)};
    if (tag_of(type) == DW_STRUCT) {
      if (!(type = member_at(type, offset - start)))
        return (ByteOwner){.kind = BYTE_OF_PADDING};
      start += offset_of(type);
    } else if (tag_of(type) == DW_ARRAY) {
      type = underlying(type_operand(type, BASE_TYPE));
      start = offset - (offset - start) % size_max(size_of(type), 1);
    } else {
      break;
    }
  }
  return (ByteOwner){.kind = BYTE_OF_MEMBER};
}

// The function's debug information lists its variables. clang names an alloca as its variable, with
// a number if that name is taken.
bool metadata_is_restrict_variable(LLVMValueRef marker, LLVMValueRef alloca, Arena *arena) {
  enum { RETAINED_NODES = 7, VARIABLE_SCOPE = 0, VARIABLE_NAME = 1, VARIABLE_TYPE = 3 };
  LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(marker));
  LLVMValueRef variables = metadata_operand(metadata_named(function, "dbg"), RETAINED_NODES),
               variable;
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(marker);
  size_t length;
  const char *numbered = LLVMGetValueName2(alloca, &length);
  LLVMValueRef type = NULL;
  size_t longest = 0;
  for (size_t i = 0; location && (variable = metadata_operand(variables, i)); i++) {
    LLVMMetadataRef node = LLVMValueAsMetadata(variable);
    if (LLVMGetMetadataKind(node) != LLVMDILocalVariableMetadataKind ||
        LLVMValueAsMetadata(metadata_operand(variable, VARIABLE_SCOPE)) !=
            LLVMDILocationGetScope(location))
      continue;
    const char *name = metadata_string(variable, VARIABLE_NAME, arena);
    size_t stem = strlen(name);
    if (stem > longest && !strncmp(numbered, name, stem) &&
        stem + strspn(numbered + stem, "0123456789") == length) {
      longest = stem;
      type = metadata_operand(variable, VARIABLE_TYPE);
    }
  }
  for (LLVMValueRef pointer = underlying(type); type != pointer;
       type = type_operand(type, BASE_TYPE))
    if (tag_of(type) == DW_RESTRICT)
      return true;
  return false;
}
