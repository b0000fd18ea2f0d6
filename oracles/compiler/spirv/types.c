// SPIR-V's types. A kernel's module gives no offsets: they are those of OpenCL C. Nor have its
// integers a sign.
#include "oracles/compiler/spirv/reader.h"

#include "oracles/support/base/size.h"

enum { DEEPEST = 256, MOST_FIELDS = 1 << 16 };
#define LARGEST ((uint64_t)1 << 36)

static const char *pointer_text(Reader *reader, SpvStorageClass storage) {
  switch (storage) {
  case SpvStorageClassInput: // Built-in variables, which have no address in the IR.
  case SpvStorageClassFunction: return "ptr";
  case SpvStorageClassCrossWorkgroup: return "ptr addrspace(1)";
  case SpvStorageClassUniformConstant: return "ptr addrspace(2)";
  case SpvStorageClassWorkgroup: return "ptr addrspace(3)";
  case SpvStorageClassGeneric: return "ptr addrspace(4)";
  default: reader_lack(reader, "a storage class that OpenCL has not"); return "ptr";
  }
}

static void set_scalar(Id *type, const char *text, unsigned bits) {
  type->text = text;
  type->bits = bits;
  type->size = type->alignment = size_max(bits / 8, 1);
}

static void declare_number(Reader *reader, Id *type) {
  unsigned bits = word(reader, 2);
  if (__builtin_popcount(bits) != 1 || bits < 8 || bits > 64 ||
      (type->op == SpvOpTypeFloat && (bits == 8 || word_count(reader) > 3))) {
    reader_lack(reader, TEXT(reader, "an unusual number of %u bits", bits));
    bits = 32;
  }
  set_scalar(type,
             type->op == SpvOpTypeInt ? TEXT(reader, "i%u", bits)
                                      : scalar_name(scalar_with_bits(bits, true, false)),
             bits);
}

static void declare_sequence(Reader *reader, Id *type) {
  const Id *element = type->element = id_at(reader, 2);
  bool is_vector = type->op == SpvOpTypeVector;
  type->count = is_vector ? word(reader, 3) : number_at(reader, 3);
  type->depth = element->depth + 1;
  if (type->depth > DEEPEST ||
      type->count > (is_vector ? 16 : LARGEST / size_max(element->size, 1))) {
    reader_lack(reader, "a type that is too large or too deep");
    type->count = 1;
  }
  type->bits = is_vector ? element->bits : 0;
  type->size = element->size * (type->count + (is_vector && type->count == 3));
  type->alignment = is_vector ? size_max(type->size, 1) : element->alignment;
  type->text = reader->lacks ? "[1 x i8]"
                             : TEXT(reader, is_vector ? "<%llu x %s>" : "[%llu x %s]",
                                    (unsigned long long)type->count, element->text);
}

static uint64_t member_alignment(const Id *type, const Id *member) {
  return id_decoration(type, SpvDecorationCPacked, -1) ? 1 : member->alignment;
}

static void declare_struct(Reader *reader, Id *type) {
  bool is_packed = id_decoration(type, SpvDecorationCPacked, -1);
  Strings members = {0};
  type->count = type->op == SpvOpTypeStruct ? word_count(reader) - 2 : 0;
  for (size_t i = 0; i < type->count; i++) {
    const Id *member = id_at(reader, 2 + i);
    type->size = size_round_up(type->size, member_alignment(type, member)) + member->size;
    type->alignment = size_max(type->alignment, member_alignment(type, member));
    type->depth = (unsigned)size_max(type->depth, member->depth + 1);
    LIST_PUSH(reader->arena, members, member->text);
  }
  type->size = size_round_up(type->size, type->alignment);
  if (type->depth > DEEPEST || type->size > LARGEST)
    reader_lack(reader, "a type that is too large or too deep");
  type->text = TEXT(reader, "%%s%u", type->number);
  fprintf(reader->out, "%s = type %s{%s}%s\n", type->text, is_packed ? "<" : "",
          reader->lacks ? "" : text_join(members, ", ", reader->arena), is_packed ? ">" : "");
}

void declare_type(Reader *reader) {
  Id *type = id_numbered(reader, word(reader, 1));
  type->definition = reader->instruction;
  type->op = opcode(reader);
  type->count = 1;
  switch (type->op) {
  case SpvOpTypeVoid: type->text = "void"; break;
  case SpvOpTypeBool: set_scalar(type, "i1", 1); break;
  case SpvOpTypeInt:
  case SpvOpTypeFloat: declare_number(reader, type); break;
  case SpvOpTypeVector:
  case SpvOpTypeArray: declare_sequence(reader, type); break;
  case SpvOpTypeStruct:
  case SpvOpTypeOpaque: declare_struct(reader, type); break;
  case SpvOpTypePointer: type->element = id_at(reader, 3); __attribute__((fallthrough));
  case SpvOpTypeForwardPointer:
    set_scalar(type, pointer_text(reader, word(reader, 2)), reader->pointer_bits);
    break;
  case SpvOpTypeImage:
  case SpvOpTypeSampler:
  case SpvOpTypeEvent: set_scalar(type, "target(\"spirv.Event\")", reader->pointer_bits); break;
  case SpvOpTypeSampledImage:
  case SpvOpTypeFunction: type->text = "i8"; break;
  default:
    set_scalar(type, "i8", 8);
    reader_lack(reader, type->op == SpvOpTypePipe || type->op == SpvOpTypeReserveId ? "pipes"
                        : type->op == SpvOpTypeQueue || type->op == SpvOpTypeDeviceEvent
                            ? "device-side enqueue"
                            : NULL);
    reader_lack_instruction(reader);
  }
}

Scalar type_scalar(const Id *type, bool is_signed) {
  type = scalar_type(type);
  return scalar_with_bits(type->bits, type->op == SpvOpTypeFloat, is_signed);
}

const char *type_spelling(Reader *reader, const Id *type, bool is_signed) {
  bool is_pointer = type->op == SpvOpTypePointer;
  const Id *named = is_pointer ? type->element : type;
  // With a precision of zero, a zero prints as nothing.
  return TEXT(reader, "%s%.0u%s", scalar_name(type_scalar(named, is_signed)),
              named->op == SpvOpTypeVector ? (unsigned)named->count : 0, is_pointer ? "*" : "");
}

const char *type_of_value(const Id *type) {
  return is_aggregate(type) ? "ptr" : type->text;
}

const char *type_like(Reader *reader, const Id *type, const char *element) {
  return type->op == SpvOpTypeVector ? TEXT(reader, "<%u x %s>", (unsigned)type->count, element)
                                     : element;
}

const Id *type_member(Reader *reader, const Id *type, uint64_t index) {
  return type->op == SpvOpTypeStruct
             ? id_numbered(reader, instruction_word(type->definition, 2 + index))
             : type->element;
}

typedef struct {
  Reader *reader;
  LIST(Field) fields;
  size_t visits;
} Layout;

// The search draws better values for signed integers, but bytes are more often unsigned.
static void add_scalars(Layout *layout, const Id *type, size_t offset, size_t count) {
  Scalar scalar = type_scalar(type, type->bits > 8);
  Field *last = layout->fields.count ? &layout->fields.items[layout->fields.count - 1] : NULL;
  if (last && last->scalar == scalar && last->offset + last->count * scalar_size(scalar) == offset)
    last->count += count;
  else
    LIST_PUSH(layout->reader->arena, layout->fields, {offset, count, scalar});
}

static void flatten(Layout *layout, const Id *type, size_t offset) {
  if (!is_aggregate(type)) {
    add_scalars(layout, type, offset, type->count);
    return;
  }
  if (type->op == SpvOpTypeArray && type->element->count == 1 && type->element->bits) {
    add_scalars(layout, type->element, offset, type->count);
    return;
  }
  for (uint64_t i = 0, at = 0; i < type->count && ++layout->visits < MOST_FIELDS; i++) {
    const Id *member = type_member(layout->reader, type, i);
    at = size_round_up(at, member_alignment(type, member));
    flatten(layout, member, offset + at);
    at += member->size;
  }
}

// A type with no size is a byte, and one with too many members is its bytes.
Type *type_flatten(Reader *reader, const Id *type) {
  Type *flat = arena_copy(reader->arena, type_of_scalar(SCALAR_UCHAR), sizeof *flat);
  if (!type->size || type->lacks)
    return flat;
  Layout layout = {.reader = reader};
  flatten(&layout, type, 0);
  if (layout.visits >= MOST_FIELDS || !layout.fields.count) {
    layout.fields.count = 0;
    LIST_PUSH(reader->arena, layout.fields, {0, type->size, SCALAR_UCHAR});
  }
  *flat = (Type){.name = !is_aggregate(type) ? type_spelling(reader, type, type->bits > 8)
                         : type->name        ? TEXT(reader, "%s", type->name)
                                             : "struct",
                 .size = type->size,
                 .width = type->op == SpvOpTypeVector ? (unsigned)type->count : 1,
                 .is_aggregate = is_aggregate(type),
                 .fields = layout.fields.items,
                 .field_count = layout.fields.count};
  return flat;
}
