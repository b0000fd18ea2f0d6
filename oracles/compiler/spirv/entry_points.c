// A kernel's signature, from its function's parameters and its execution modes.
#include "oracles/compiler/spirv/reader.h"

static bool has_attribute(const Id *parameter, SpvFunctionParameterAttribute attribute) {
  return id_decoration(parameter, SpvDecorationFuncParamAttr, attribute);
}

bool parameter_is_copied(const Id *parameter) {
  return is_aggregate(parameter->type) ||
         has_attribute(parameter, SpvFunctionParameterAttributeByVal);
}

bool parameter_is_restrict(const Id *parameter) {
  return !has_attribute(parameter, SpvFunctionParameterAttributeSret) &&
         (has_attribute(parameter, SpvFunctionParameterAttributeNoAlias) ||
          id_decoration(parameter, SpvDecorationRestrict, -1));
}

// Each of these gives NULL, or what is unsupported.
static const char *describe_image(const uint32_t *type, Parameter *parameter) {
  enum { DIMENSIONS = 3, DEPTH, ARRAYED, MULTISAMPLED, ACCESS = 9 };
  uint32_t dimensions = instruction_word(type, DIMENSIONS);
  bool is_array = instruction_word(type, ARRAYED);
  parameter->kind = ARGUMENT_IMAGE;
  parameter->image_kind = dimensions == SpvDim1D   ? (is_array ? IMAGE_1D_ARRAY : IMAGE_1D)
                          : dimensions == SpvDim2D ? (is_array ? IMAGE_2D_ARRAY : IMAGE_2D)
                          : dimensions == SpvDim3D ? IMAGE_3D
                                                   : IMAGE_1D_BUFFER;
  parameter->image_is_depth = instruction_word(type, DEPTH) == 1;
  parameter->image_readable = instruction_word(type, ACCESS) != SpvAccessQualifierWriteOnly;
  parameter->image_writable = instruction_word(type, ACCESS) != SpvAccessQualifierReadOnly;
  parameter->image_colour = SCALAR_FLOAT;
  return instruction_word(type, MULTISAMPLED) ? "multi-sample images" : NULL;
}

static const Id *element_of(const Id *parameter) {
  enum { MOST_CALLS = 8 };
  const Id *declared = parameter->type->element, *use = parameter;
  for (int calls = 0; calls < MOST_CALLS && !use->cast_to && use->callee &&
                      use->callee_parameter < use->callee->parameters.count;
       calls++)
    use = use->callee->parameters.items[use->callee_parameter];
  return declared->size == 1 && use->cast_to && use->cast_to->op != SpvOpTypePointer ? use->cast_to
                                                                                     : declared;
}

static const char *describe_pointer(Reader *reader, const Id *id, Parameter *parameter) {
  uint32_t storage = instruction_word(id->type->definition, 2);
  parameter->kind = storage == SpvStorageClassWorkgroup         ? ARGUMENT_LOCAL
                    : storage == SpvStorageClassUniformConstant ? ARGUMENT_CONSTANT
                                                                : ARGUMENT_GLOBAL;
  parameter->type = type_flatten(reader, element_of(id));
  parameter->is_const = parameter->kind == ARGUMENT_CONSTANT ||
                        has_attribute(id, SpvFunctionParameterAttributeNoWrite);
  parameter->is_restrict = parameter_is_restrict(id);
  if (storage == SpvStorageClassFunction || storage == SpvStorageClassGeneric)
    return "a kernel that takes a private or generic pointer";
  return id->type->element->op == SpvOpTypePointer ? "shared virtual memory (a pointer to pointers)"
                                                   : NULL;
}

static const char *describe_parameter(Reader *reader, const Id *id, Parameter *parameter) {
  const Id *type = id->type;
  if (type->op == SpvOpTypeImage)
    return describe_image(type->definition, parameter);
  if (type->op == SpvOpTypeSampler) {
    parameter->kind = ARGUMENT_SAMPLER;
    return NULL;
  }
  if (type->op == SpvOpTypePointer && !parameter_is_copied(id))
    return describe_pointer(reader, id, parameter);
  Type *flat = type_flatten(reader, type->op == SpvOpTypePointer ? type->element : type);
  flat->is_aggregate = parameter_is_copied(id);
  parameter->kind = ARGUMENT_VALUE;
  parameter->type = flat;
  return type->bits == 1 || type->op == SpvOpTypeEvent ? "a kernel that takes a bool or an event"
                                                       : type->lacks;
}

static const char *apply_mode(Reader *reader, const uint32_t *mode, EntryPoint *entry) {
  switch (instruction_word(mode, 2)) {
  case SpvExecutionModeContractionOff: entry->allows_contraction = false; return NULL;
  case SpvExecutionModeSubgroupSize:
    entry->signature.required_sub_group = instruction_word(mode, 3);
    return NULL;
  case SpvExecutionModeLocalSize:
  case SpvExecutionModeLocalSizeId:
    for (size_t i = 0; i < 3; i++) {
      uint32_t size = instruction_word(mode, 3 + i);
      entry->signature.required_group[i] =
          instruction_opcode(mode) == SpvOpExecutionMode ? size : id_numbered(reader, size)->value;
      if (!entry->signature.required_group[i])
        return "a local size that is 0, or is computed";
    }
    return NULL;
  case SpvExecutionModeLocalSizeHint:
  case SpvExecutionModeLocalSizeHintId:
  case SpvExecutionModeVecTypeHint: return NULL;
  case SpvExecutionModeInitializer:
  case SpvExecutionModeFinalizer:
    return reader->module_lacks = "a module's initializer or finalizer";
  default: return TEXT(reader, "the execution mode %u", instruction_word(mode, 2));
  }
}

static EntryPoint describe(Reader *reader, const uint32_t *instruction) {
  const Id *function = id_numbered(reader, instruction_word(instruction, 2));
  size_t count = function->parameters.count;
  Parameter *parameters = ARENA_ARRAY(reader->arena, Parameter, count);
  EntryPoint entry = {.function = TEXT(reader, "f%u", function->number),
                      .signature = {.name = string_at(reader, instruction, 3),
                                    .parameters = parameters,
                                    .parameter_count = count},
                      .parameters = parameters,
                      .allows_contraction = true};
  for (size_t i = 0; i < count; i++) {
    const Id *id = function->parameters.items[i];
    parameters[i].name = id->name ? TEXT(reader, "%s", id->name) : TEXT(reader, "arg%zu", i);
    const char *lacks = describe_parameter(reader, id, &parameters[i]);
    entry.unsupported = lacks ? lacks : entry.unsupported;
  }
  for (size_t i = 0; i < reader->execution_modes.count; i++) {
    const uint32_t *mode = reader->execution_modes.items[i];
    const char *lacks =
        instruction_word(mode, 1) == function->number ? apply_mode(reader, mode, &entry) : NULL;
    entry.unsupported = lacks ? lacks : entry.unsupported;
  }
  return entry;
}

void describe_entry_points(Reader *reader) {
  ModuleTranslation *translation = reader->translation;
  for (size_t i = 0; i < reader->entry_points.count; i++)
    LIST_PUSH(reader->arena, translation->entry_points,
              describe(reader, reader->entry_points.items[i]));
  for (size_t i = 0; i < translation->entry_points.count; i++) {
    const char **unsupported = &translation->entry_points.items[i].unsupported;
    const char *lacks = reader->module_lacks ? reader->module_lacks : *unsupported;
    *unsupported = lacks ? TEXT(reader, "%s", lacks) : NULL;
  }
}
