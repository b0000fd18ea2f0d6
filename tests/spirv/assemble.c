// One small kernel has the types and constants that most tests need.
#include "tests/spirv/assemble.h"

#include "tests/support/command.h"

const char *assemble(Fixture *fixture, const char *name, const char *assembly) {
  skip_without_program(fixture, "spirv-as");
  const char *text = fixture_write(fixture, "module.spvasm", assembly);
  const char *path = fixture_path(fixture, arena_printf(&fixture->arena, "%s.spv", name));
  assert_exit(RUN(fixture, "spirv-as", "--target-env", "spv1.4", text, "-o", path), 0);
  return path;
}

const char *module_around(Fixture *fixture, const char *annotations, const char *declarations,
                          const char *body) {
  return arena_printf(
      &fixture->arena,
      "OpCapability Addresses\nOpCapability Kernel\nOpCapability Int64\nOpCapability Int8\n"
      "%%std = OpExtInstImport \"OpenCL.std\"\nOpMemoryModel Physical64 OpenCL\n"
      "OpEntryPoint Kernel %%k \"k\"\n%s\n"
      "%%void = OpTypeVoid\n%%bool = OpTypeBool\n%%uchar = OpTypeInt 8 0\n%%uint = OpTypeInt 32 0\n"
      "%%ulong = OpTypeInt 64 0\n%%float = OpTypeFloat 32\n%%pointer = OpTypePointer "
      "CrossWorkgroup %%uint\n"
      "%%zero = OpConstant %%uint 0\n%%one = OpConstant %%uint 1\n%%two = OpConstant %%uint 2\n"
      "%%type = OpTypeFunction %%void %%pointer %%uint %%uint\n%s\n"
      "%%k = OpFunction %%void None %%type\n%%out = OpFunctionParameter %%pointer\n"
      "%%a = OpFunctionParameter %%uint\n%%b = OpFunctionParameter %%uint\n%%entry = OpLabel\n%s\n"
      "OpStore %%out %%r\nOpReturn\nOpFunctionEnd\n",
      annotations, declarations, body);
}
