// Source to clang, or a SPIR-V module to its reader; the IR through LLVM's parser, and each kernel
// to the lowering. A program keeps nothing of LLVM's, so that it can be shared between threads.
#include "oracles/compiler/clang/program.h"

#include "oracles/compiler/clang/clang.h"
#include "oracles/compiler/clang/folded.h"
#include "oracles/compiler/clang/signature.h"
#include "oracles/compiler/llvm/version.h"
#include "oracles/compiler/spirv/spirv.h"
#include "oracles/support/base/file.h"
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

// A program whose kernels are being lowered.
typedef struct {
  Program *program;
  const Source *source;
  uint64_t ir_hash;
  bool allows_ragged_groups;
  double deadline;
  LIST(Kernel) kernels;
} Growth;

static Growth begin_kernels(Program *program, const Source *source, const char *ir) {
  return (Growth){program, source, XXH3_64bits(ir, strlen(ir)),
                  .deadline = process_thread_clock() +
                              (double)limit_of(&source->limits, LIMIT_COMPILE_TIME)};
}

// `kernel` has its signature, and what that shows to be unsupported.
static bool add_kernel(Growth *growth, const Unit *unit, LLVMValueRef function,
                       Parameter *parameters, Kernel kernel, Error *error) {
  Program *program = growth->program;
  const Source *source = growth->source;
  const Limits *limits = &source->limits;
  Arena *arena = &program->arena;
  kernel.signature.allows_ragged_groups = growth->allows_ragged_groups;
  kernel.signature.limits = *limits;
  Lowered lowered = lower_kernel(unit, function, parameters, arena, &kernel);
  if (lowered.refusal)
    return error_set(error, "%s", lowered.refusal);
  if (arena_size(arena) > limit_of(limits, LIMIT_MEMORY))
    return limit_refuse(error, limits, LIMIT_MEMORY, "%s: its kernels need too much memory",
                        source->path);
  if (process_thread_clock() > growth->deadline)
    return limit_refuse(error, limits, LIMIT_COMPILE_TIME,
                        "%s: inlining its kernels takes too many seconds", source->path);
  kernel.fingerprint = fingerprint(growth->ir_hash, &kernel, &unit->mode, &lowered);
  LIST_PUSH(arena, growth->kernels, kernel);
  program->rejection = lowered.rejection;
  program->rejection_is_optional = lowered.rejection;
  program->kernels = growth->kernels.items;
  program->kernel_count = lowered.rejection ? 0 : growth->kernels.count;
  return true;
}

static bool add_kernels(Growth *growth, const Unit *unit, const BuildOptions *options,
                        Error *error) {
  Arena *arena = &growth->program->arena;
  growth->allows_ragged_groups =
      unit->profile->ragged_groups && options->c_version >= 200 && !options->uniform_groups;
  const char *folded = folded_find(growth->source->text, arena);
  const char *unclear =
      options->quoted ? arena_printf(arena, "the build option %s, since drivers differ on quoting",
                                     options->quoted)
                      : folded;
  for (LLVMValueRef function = LLVMGetFirstFunction(unit->module);
       function && !growth->program->rejection; function = LLVMGetNextFunction(function)) {
    if (LLVMGetFunctionCallConv(function) != LLVMSPIRKERNELCallConv || LLVMIsDeclaration(function))
      continue;
    Kernel kernel = {0};
    Parameter *parameters = signature_read(function, arena, &kernel.signature, &kernel.unsupported);
    kernel.unsupported = kernel.unsupported ? kernel.unsupported : unclear;
    if (!add_kernel(growth, unit, function, parameters, kernel, error))
      return false;
  }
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
    Growth growth = begin_kernels(program, source, translation->ir);
    ok = add_kernels(&growth, &unit, options, error);
  }
  LLVMContextDispose(context);
  return ok;
}

static bool refuse_device(Program *program, const char *lacking) {
  program->rejection = arena_printf(&program->arena, "the device lacks %s", lacking);
  program->rejection_is_optional = true;
  return true;
}

static const char *excuse_of(const BuildOptions *options, Arena *arena) {
  if (options->vendors)
    return arena_printf(arena, "%s is one vendor's build option", options->vendors);
  return options->quoted ? "OpenCL gives quotes in -D no meaning" : NULL;
}

// Whether a module's work-groups may be non-uniform depends on what it was made from, so they are
// not.
static bool add_entry_points(Growth *growth, Unit *unit, const ModuleTranslation *translation,
                             Error *error) {
  for (size_t i = 0; i < translation->entry_points.count && !growth->program->rejection; i++) {
    const EntryPoint *entry = &translation->entry_points.items[i];
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, entry->function);
    if (!function)
      return error_set(error, "%s: the entry point %s is no function", growth->source->path,
                       entry->signature.name);
    unit->allows_contraction = entry->allows_contraction;
    if (!add_kernel(growth, unit, function, entry->parameters,
                    (Kernel){entry->signature, .unsupported = entry->unsupported}, error))
      return false;
  }
  return true;
}

static bool compile_module(Program *program, const Source *source, const Profile *profile,
                           const char *text, Arena *scratch, Error *error) {
  Arena *arena = &program->arena;
  ModuleTranslation translation = spirv_translate(source, profile, arena, scratch);
  BuildOptions options;
  if (!options_parse(arena_printf(scratch, "%s%s", text ? text : "", translation.float_options),
                     profile, scratch, &options, error))
    return false;
  if (translation.lacking || options.lacking)
    return refuse_device(program, translation.lacking ? translation.lacking : options.lacking);
  program->build_excuse = excuse_of(&options, arena);
  if (translation.doubtful)
    program->build_excuse =
        arena_printf(arena, "the device need not have %s", translation.doubtful);
  LLVMContextRef context = LLVMContextCreate();
  Unit unit = {.module =
                   version_parse_plain(context, translation.ir, strlen(translation.ir), error),
               .profile = profile,
               .c_version = profile->opencl_version,
               .mode = options.mode,
               .module_path = arena_printf(arena, "%s", path_name(source->path))};
  Growth growth = begin_kernels(program, source, translation.ir);
  bool ok =
      unit.module
          ? add_entry_points(&growth, &unit, &translation, error)
          : error_set(error, "%s: cannot read the module, whose types may not fit together: %s",
                      source->path, error->message);
  LLVMContextDispose(context);
  return ok;
}

static bool compile(Program *program, const Source *source, const Profile *profile,
                    const char *text, Arena *scratch, Error *error) {
  Arena *arena = &program->arena;
  BuildOptions options;
  if (!options_parse(text, profile, scratch, &options, error))
    return false;
  program->build_excuse = excuse_of(&options, arena);
  if (options.lacking)
    return refuse_device(program, options.lacking);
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
  bool compiled = (source_is_module(source) ? compile_module : compile)(program, source, profile,
                                                                        options, &scratch, error);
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
