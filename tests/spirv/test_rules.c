// The oracle on small modules, where SPIR-V's rules are not those of OpenCL C or of LLVM.
#include "oracles/machine/oracle.h"
#include "oracles/support/formats/source_file.h"
#include "tests/spirv/assemble.h"

#define FLOATS "%x = OpBitcast %float %a\n%y = OpBitcast %float %b\n"
#define PAIR "%pair = OpTypeStruct %uchar %uint\n%seven = OpConstant %uchar 7\n"
// (1 + 2^-12)^2 - (1 + 2^-11) is 2^-24 if it is fused, and otherwise 0.
#define RESIDUE FLOATS "%p = OpFMul %float %x %x\n%d = OpFSub %float %p %y\n%r = OpBitcast %uint %d"

// `gives` is a number, "unknown", or a part of the fault's message.
static const struct {
  const char *name, *annotations, *declarations, *body;
  uint32_t a, b;
  const char *gives;
} rules[] = {
    {"a shift within the width", "", "", "%r = OpShiftLeftLogical %uint %a %b", 3, 4, "48"},
    {"a shift's count does not wrap", "", "", "%r = OpShiftLeftLogical %uint %a %b", 3, 32,
     "unknown"},
    {"nor does a wider count", "", "%big = OpConstant %ulong 4294967297",
     "%r = OpShiftRightLogical %uint %a %big", 4, 0, "unknown"},
    {"a plain sum wraps", "", "", "%r = OpIAdd %uint %a %b", INT32_MAX, 1, "2147483648"},
    {"NoSignedWrap", "OpDecorate %r NoSignedWrap", "", "%r = OpIAdd %uint %a %b", INT32_MAX, 1,
     "signed overflow"},
    {"NoUnsignedWrap kept", "OpDecorate %r NoUnsignedWrap", "", "%r = OpIAdd %uint %a %b",
     INT32_MAX, 1, "2147483648"},
    {"NoUnsignedWrap", "OpDecorate %r NoUnsignedWrap", "", "%r = OpISub %uint %a %b", 1, 2,
     "NoUnsignedWrap"},
    {"a decorated shift", "OpDecorate %r NoSignedWrap", "", "%r = OpShiftLeftLogical %uint %a %b",
     1, 31, "NoSignedWrap"},
    {"a division by zero", "", "", "%r = OpUDiv %uint %a %b", 1, 0, "division is by zero"},
    {"a division that overflows", "", "", "%r = OpSRem %uint %a %b", 1U << 31, UINT32_MAX,
     "or overflows"},
    {"a modulus has its divisor's sign", "", "", "%r = OpSMod %uint %a %b", (uint32_t)-7, 3, "2"},
    {"memory has no type", "", "%floats = OpTypePointer CrossWorkgroup %float",
     FLOATS
     "%p = OpBitcast %floats %out\nOpStore %p %x\n%v = OpLoad %uint %out\n%r = OpIAdd %uint %v %b",
     0x3f800000, 1, "1065353217"},
    {"a product may be fused", "", "", RESIDUE, 0x3f800800, 0x3f801000, "unknown"},
    {"but not with ContractionOff", "OpExecutionMode %k ContractionOff", "", RESIDUE, 0x3f800800,
     0x3f801000, "0"},
    {"a saturated, rounded conversion",
     "OpDecorate %c SaturatedConversion\nOpDecorate %c FPRoundingMode RTP", "",
     FLOATS "%c = OpConvertFToU %uchar %x\n%r = OpUConvert %uint %c", 0x437e8000, 0, "255"},
    {"NotNaN", "OpDecorate %e FPFastMathMode NotNaN", "",
     FLOATS "%e = OpFOrdEqual %bool %x %y\n%r = OpSelect %uint %e %one %two", 0x7fc00000, 0,
     "unknown"},
    {"an undefined value", "", "%u = OpUndef %uint", "%r = OpIAdd %uint %u %a", 1, 1, "unknown"},
    {"a struct as a value", "", PAIR "%c = OpConstantComposite %pair %seven %two",
     "%s = OpCompositeInsert %pair %a %c 1\n%new = OpCompositeExtract %uint %s 1\n%old = "
     "OpCompositeExtract %uint %c 1\n%r = OpIMul %uint %new %old",
     21, 0, "42"},
    {"its padding is unknown", "",
     PAIR "%c = OpConstantComposite %pair %seven %two\n%pp = OpTypePointer Function %pair\n%up = "
          "OpTypePointer Function %uint",
     "%v = OpVariable %pp Function\nOpStore %v %c\n%w = OpBitcast %up %v\n%r = OpLoad %uint %w", 0,
     0, "unknown"},
    {"two phis of structs that swap", "", "%both = OpTypeStruct %uint %uint",
     "%s = OpCompositeConstruct %both %a %a\n%t = OpCompositeConstruct %both %b %b\nOpBranch "
     "%loop\n"
     "%loop = OpLabel\n%x = OpPhi %both %s %entry %y %loop\n%y = OpPhi %both %t %entry %x %loop\n"
     "%old = OpPhi %both %s %entry %new %loop\n%i = OpPhi %uint %zero %entry %j %loop\n"
     "%j = OpIAdd %uint %i %one\n%new = OpCompositeConstruct %both %j %j\n%again = OpULessThan "
     "%bool %j %two\n"
     "OpBranchConditional %again %loop %end\n%end = OpLabel\n%p = OpCompositeExtract %uint %x 0\n"
     "%q = OpCompositeExtract %uint %y 1\n%o = OpCompositeExtract %uint %old 1\n%d = OpISub %uint "
     "%p %q\n%r = OpIAdd %uint %d %o",
     10, 50, "41"},
    {"the size of what is pointed to", "", "", "%r = OpSizeOf %uint %out", 0, 0, "4"},
    {"a carry", "", "%both = OpTypeStruct %uint %uint",
     "%s = OpIAddCarry %both %a %b\n%r = OpCompositeExtract %uint %s 1", UINT32_MAX, 1, "1"},
    {"a component out of range", "", "%v2 = OpTypeVector %uint 2",
     "%v = OpCompositeConstruct %v2 %a %a\n%r = OpVectorExtractDynamic %uint %v %b", 1, 2,
     "index out of range"},
    {"specialization, and what is computed from it", "OpDecorate %n SpecId 5",
     "%n = OpSpecConstant %uint 1\n%m = OpSpecConstantOp %uint IMul %n %two\n%s = OpSpecConstantOp "
     "%uint ShiftLeftLogical %m %two\n"
     "%array = OpTypeArray %uint %m\n%ap = OpTypePointer Function %array\n%up = OpTypePointer "
     "Function %uint",
     "%v = OpVariable %ap Function\n%e = OpAccessChain %up %v %a\nOpStore %e %s\n%r = OpLoad %uint "
     "%e",
     5, 0, "24"},
    {"an instruction that the oracle lacks", "", "",
     FLOATS "%m = OpFMod %float %x %y\n%r = OpBitcast %uint %m", 0, 0, "the instruction OpFMod"},
};

static const char *run(Fixture *fixture, const Kernel *kernel, uint32_t a, uint32_t b) {
  uint32_t words[] = {0, a, b};
  Argument arguments[3];
  for (size_t i = 0; i < COUNT_OF(arguments); i++)
    arguments[i] = (Argument){i ? ARGUMENT_VALUE : ARGUMENT_GLOBAL, SCALAR_UINT,
                              (uint8_t *)&words[i], .size = sizeof *words};
  Case input = {"k", {1, {1, 1, 1}, {1, 1, 1}, {0}}, arguments, COUNT_OF(arguments)};
  Oracle *oracle = oracle_create(kernel);
  const Expectation *result =
      oracle_run(oracle, &input, &(OracleOptions){0}, &fixture->arena, NULL);
  oracle_free(oracle);
  if (result->outcome != OUTCOME_DEFINED)
    return result->fault.message;
  Scalar scalar;
  Value value = output_value(result->outputs, 0, &scalar);
  return value.state || scalar_size(scalar) != 4
             ? "unknown"
             : arena_printf(&fixture->arena, "%u", (unsigned)value.low);
}

static void each_rule_holds(void **state) {
  Fixture *fixture = *state;
  size_t failures = 0;
  for (size_t i = 0; i < COUNT_OF(rules); i++) {
    const char *path = assemble(
        fixture, "rule",
        module_around(fixture, rules[i].annotations, rules[i].declarations, rules[i].body));
    SourceOptions options = {0};
    if (strstr(rules[i].annotations, "SpecId"))
      LIST_PUSH(&fixture->arena, options.specialization_texts, "5=3");
    Source source;
    assert_ok(fixture, source_load(path, &options, &fixture->arena, &source, &fixture->error));
    Program *program = program_compile(&source, profile_reference(), "", &fixture->error);
    assert_ok(fixture, program);
    const char *gives = run(fixture, program->kernels, rules[i].a, rules[i].b);
    if ((strchr(gives, ':') ? !strstr(gives, rules[i].gives) || *rules[i].gives <= '9'
                            : strcmp(gives, rules[i].gives) != 0) &&
        ++failures)
      print_error("%s: gives %s\n", rules[i].name, gives);
    program_free(program);
  }
  assert_int_equal(failures, 0);
}

static void a_device_gets_only_what_it_offers(void **state) {
  Fixture *fixture = *state;
  static const struct {
    unsigned versions, address_bits;
    const char *extensions, *rejection;
  } devices[] = {{0, 64, "", "the device lacks SPIR-V"},
                 {7, 64, "", "the device lacks SPIR-V 1.4"},
                 {31, 32, "__opencl_c_int64", "the device lacks pointers of 64 bits"},
                 {31, 64, "", "the device lacks __opencl_c_int64"},
                 {31, 64, "__opencl_c_int64", ""}};
  Source source;
  assert_ok(fixture,
            source_load(
                assemble(fixture, "sum", module_around(fixture, "", "", "%r = OpIAdd %uint %a %b")),
                NULL, &fixture->arena, &source, &fixture->error));
  for (size_t i = 0; i < COUNT_OF(devices); i++) {
    Profile profile = *profile_reference();
    profile.spirv_versions = devices[i].versions;
    profile.address_bits = devices[i].address_bits;
    profile.extensions = devices[i].extensions;
    Program *program = program_compile(&source, &profile, "", &fixture->error);
    assert_ok(fixture, program);
    assert_string_equal(program->rejection ? program->rejection : "", devices[i].rejection);
    program_free(program);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {FIXTURE_TEST(each_rule_holds),
                                     FIXTURE_TEST(a_device_gets_only_what_it_offers)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
