// Source to clang, its IR through LLVM's parser, and each kernel to the lowering. A program keeps
// nothing of LLVM's, so that it can be shared between threads.
#include "oracles/compiler/clang/program.h"

#include "oracles/compiler/clang/clang.h"
#include "oracles/compiler/clang/folded.h"
#include "oracles/compiler/clang/signature.h"
#include "oracles/compiler/llvm/version.h"
#include "oracles/support/base/process.h"

#include <xxhash.h>

// Whether the debug information names a vector of `element`, such as int4.
static bool names_vector_of(const char *ir, const char *element, Arena *arena) {
  const char *prefix = arena_printf(arena, "DW_TAG_typedef, name: \"%s", element);
  for (const char *at = ir; (at = strstr(at, prefix));) {
    at += strlen(prefix);
    if (*at >= '1' && *at <= '8')
      return true;
  }
  return false;
}

static Unit describe_unit(LLVMModuleRef module, const Translation *translation,
                          const Profile *profile, const BuildOptions *options, Arena *arena) {
  Unit unit = {.module = module,
               .profile = profile,
               .c_version = options->c_version,
               .mode = options->mode,
               .flagged = translation->flagged.items,
               .flagged_count = translation->flagged.count,
               .has_restrict = strstr(translation->ir, "DW_TAG_restrict_type"),
               .has_unions = strstr(translation->ir, "DW_TAG_union_type")};
  for (Scalar scalar = 0; scalar < SCALAR_COUNT; scalar++)
    if (scalar_is_signed(scalar) && names_vector_of(translation->ir, scalar_name(scalar), arena))
      unit.signed_vector_bits |= 8 * scalar_size(scalar);
  return unit;
}

static uint64_t fingerprint(uint64_t ir_hash, const Kernel *kernel, const FloatMode *mode,
                            const Lowered *lowered) {
  unsigned float_bits = lowered->float_bits;
  FloatMode relevant = float_bits ? *mode : (FloatMode){0};
  if (!(float_bits & 16))
    relevant.half = (FloatSupport){0};
  if (!(float_bits & 64))
    relevant.twice = (FloatSupport){0};
  const char *name = kernel->signature.name;
  uint64_t traits = 2 * (uint64_t)lowered->device_traits + kernel->signature.allows_ragged_groups;
  uint64_t hash = XXH3_64bits_withSeed(name, strlen(name), ir_hash + traits);
  return XXH3_64bits_withSeed(&relevant, sizeof relevant, hash);
}

static bool add_kernels(Program *program, const Source *source, const Unit *unit, uint64_t ir_hash,
                        const BuildOptions *options, Error *error) {
  bool ragged =
      unit->profile->ragged_groups && options->c_version >= 200 && !options->uniform_groups;
  const Limits *limits = &source->limits;
  double deadline = process_thread_clock() + (double)limit_of(limits, LIMIT_COMPILE_TIME);
  Arena *arena = &program->arena;
  LIST(Kernel) kernels = {0};
  const char *folded = folded_find(source->text, arena);
  const char *unclear =
      options->quoted ? arena_printf(arena, "the build option %s, since drivers differ on quoting",
                                     options->quoted)
                      : folded;
  for (LLVMValueRef function = LLVMGetFirstFunction(unit->module); function;
       function = LLVMGetNextFunction(function)) {
    if (LLVMGetFunctionCallConv(function) != LLVMSPIRKERNELCallConv || LLVMIsDeclaration(function))
      continue;
    Kernel kernel = {0};
    Parameter *parameters = signature_read(function, arena, &kernel.signature, &kernel.unsupported);
    kernel.unsupported = kernel.unsupported ? kernel.unsupported : unclear;
    kernel.signature.allows_ragged_groups = ragged;
    kernel.signature.limits = *limits;
    Lowered lowered = lower_kernel(unit, function, parameters, arena, &kernel);
    if (lowered.refusal)
      return error_set(error, "%s", lowered.refusal);
    if (arena_size(arena) > limit_of(limits, LIMIT_MEMORY))
      return limit_refuse(error, limits, LIMIT_MEMORY, "%s: its kernels need too much memory",
                          source->path);
    if (process_thread_clock() > deadline)
      return limit_refuse(error, limits, LIMIT_COMPILE_TIME,
                          "%s: inlining its kernels takes too many seconds", source->path);
    if (lowered.rejection) {
      program->rejection = lowered.rejection;
      program->rejection_is_optional = true;
      return true;
    }
    kernel.fingerprint = fingerprint(ir_hash, &kernel, &unit->mode, &lowered);
    LIST_PUSH(arena, kernels, kernel);
  }
  program->kernels = kernels.items;
  program->kernel_count = kernels.count;
  return true;
}

static bool read_ir(Program *program, const Source *source, const Translation *translation,
                    const Profile *profile, const BuildOptions *options, Arena *scratch,
                    Error *error) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef module =
      version_parse(context, translation->ir, translation->ir_size, scratch, error);
  bool ok = module;
  if (ok) {
    Unit unit = describe_unit(module, translation, profile, options, scratch);
    ok = add_kernels(program, source, &unit, XXH3_64bits(translation->ir, translation->ir_size),
                     options, error);
  }
  LLVMContextDispose(context);
  return ok;
}

static bool compile(Program *program, const Source *source, const Profile *profile,
                    const char *text, Arena *scratch, Error *error) {
  Arena *arena = &program->arena;
  BuildOptions options;
  if (!options_parse(text, profile, scratch, &options, error))
    return false;
  program->has_quoted_options = options.quoted;
  if (options.lacking) {
    program->rejection = arena_printf(arena, "the device lacks %s", options.lacking);
    program->rejection_is_optional = true;
    return true;
  }
  Translation translation;
  if (!clang_translate(source, profile, &options, scratch, &translation, error))
    return false;
  program->log = arena_printf(arena, "%s", translation.log);
  if (translation.ir)
    return read_ir(program, source, &translation, profile, &options, scratch, error);
  program->rejection = arena_printf(arena, "%s", translation.first_error);
  return true;
}

Program *program_compile(const Source *source, const Profile *profile, const char *options,
                         Error *error) {
  Arena arena = {0}, scratch = {0};
  Program *program = ARENA_NEW(&arena, Program);
  *program = (Program){.log = "", .arena = arena};
  bool compiled = compile(program, source, profile, options, &scratch, error);
  arena_free(&scratch);
  if (compiled)
    return program;
  program_free(program);
  return NULL;
}

void program_free(Program *program) {
  if (!program)
    return;
  Arena arena = program->arena;
  arena_free(&arena);
}

const Kernel *program_find_kernel(const Program *program, const char *name) {
  for (size_t i = 0; i < program->kernel_count; i++)
    if (!strcmp(program->kernels[i].signature.name, name))
      return &program->kernels[i];
  return NULL;
}
