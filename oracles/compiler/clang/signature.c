// The kernel_arg_ lists give names, spaces and qualifiers; debug information gives the layouts.
#include "oracles/compiler/clang/signature.h"

#include "oracles/compiler/code/code.h"
#include "oracles/compiler/llvm/metadata.h"

static const struct {
  const char *name;
  ImageKind kind;
  bool is_depth;
} images[] = {{"image1d_t", IMAGE_1D, false},
              {"image1d_buffer_t", IMAGE_1D_BUFFER, false},
              {"image1d_array_t", IMAGE_1D_ARRAY, false},
              {"image2d_t", IMAGE_2D, false},
              {"image2d_depth_t", IMAGE_2D, true},
              {"image2d_array_t", IMAGE_2D_ARRAY, false},
              {"image2d_array_depth_t", IMAGE_2D_ARRAY, true},
              {"image3d_t", IMAGE_3D, false}};

static const char *listed(LLVMValueRef function, const char *list, size_t index, Arena *arena) {
  return metadata_string(metadata_named(function, list), index, arena);
}

static bool read_handle(Parameter *parameter, const char *type, const char *access) {
  if (!strcmp(type, "sampler_t")) {
    parameter->kind = ARGUMENT_SAMPLER;
    return true;
  }
  for (size_t i = 0; i < COUNT_OF(images); i++)
    if (!strcmp(type, images[i].name)) {
      parameter->kind = ARGUMENT_IMAGE;
      parameter->image_kind = images[i].kind;
      parameter->image_is_depth = images[i].is_depth;
      parameter->image_readable = strcmp(access, "write_only") != 0;
      parameter->image_writable = strcmp(access, "read_only") != 0;
      parameter->image_colour = SCALAR_FLOAT;
      return true;
    }
  return false;
}

// NULL, or what is unsupported.
static const char *read_parameter(LLVMValueRef function, size_t index, Arena *arena,
                                  Parameter *parameter) {
  static const ArgumentKind kinds[] = {[SPACE_PRIVATE] = ARGUMENT_VALUE,
                                       [SPACE_GLOBAL] = ARGUMENT_GLOBAL,
                                       [SPACE_CONSTANT] = ARGUMENT_CONSTANT,
                                       [SPACE_LOCAL] = ARGUMENT_LOCAL};
  const char *qualifiers = listed(function, "kernel_arg_type_qual", index, arena);
  const char *base = listed(function, "kernel_arg_base_type", index, arena);
  parameter->name = listed(function, "kernel_arg_name", index, arena);
  parameter->is_const = strstr(qualifiers, "const");
  parameter->is_restrict = strstr(qualifiers, "restrict");
  LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(function, (unsigned)index));
  if (LLVMGetTypeKind(type) == LLVMTargetExtTypeKind) {
    if (read_handle(parameter, base, listed(function, "kernel_arg_access_qual", index, arena)))
      return NULL;
    parameter->type = type_of_scalar(SCALAR_ULONG);
    return strstr(qualifiers, "pipe") ? "pipes" : arena_printf(arena, "%s arguments", base);
  }
  parameter->kind =
      kinds[metadata_number(metadata_named(function, "kernel_arg_addr_space"), index) %
            COUNT_OF(kinds)];
  const char *name = listed(function, "kernel_arg_type", index, arena);
  size_t length = strlen(name);
  length -= length && name[length - 1] == '*';
  parameter->type =
      metadata_parameter_type(function, index, arena_string(arena, name, length), arena);
  return strstr(base, "**") ? "shared virtual memory (a pointer to pointers)" : NULL;
}

Parameter *signature_read(LLVMValueRef function, Arena *arena, Signature *signature,
                          const char **unsupported) {
  size_t count = LLVMCountParams(function);
  Parameter *parameters = ARENA_ARRAY(arena, Parameter, count);
  *signature = (Signature){.name = metadata_function_name(function, arena),
                           .parameters = parameters,
                           .parameter_count = count};
  *unsupported = NULL;
  for (size_t i = 0; i < count; i++) {
    const char *lack = read_parameter(function, i, arena, &parameters[i]);
    *unsupported = lack ? lack : *unsupported;
  }
  for (size_t i = 0; i < 3; i++)
    signature->required_group[i] =
        metadata_number(metadata_named(function, "reqd_work_group_size"), i);
  signature->required_sub_group =
      (unsigned)metadata_number(metadata_named(function, "intel_reqd_sub_group_size"), 0);
  return parameters;
}
