// Sorts a program's kernels and targets into fuzzed kernels, and picks the lead of each.
#include "harness/campaign/ledger.h"
#include "harness/campaign/scheduler.h"
#include "oracles/compiler/clang/options.h"
#include "oracles/support/base/text.h"

static bool is_same_type(const Type *left, const Type *right) {
  if (!left || !right)
    return left == right;
  bool is_same = left->size == right->size && left->field_count == right->field_count;
  for (size_t i = 0; is_same && i < left->field_count; i++)
    is_same = left->fields[i].scalar == right->fields[i].scalar;
  return is_same;
}

static bool is_same_signature(const Signature *left, const Signature *right) {
  bool is_same = left->parameter_count == right->parameter_count &&
                 !memcmp(left->required_group, right->required_group, sizeof left->required_group);
  for (size_t i = 0; is_same && i < left->parameter_count; i++)
    is_same = left->parameters[i].kind == right->parameters[i].kind &&
              is_same_type(left->parameters[i].type, right->parameters[i].type);
  return is_same;
}

static const Kernel *kernel_on(const FuzzedProgram *program, size_t target, const char *name) {
  const Program *compiled = program->builds[target].compilation.program;
  return compiled ? program_find_kernel(compiled, name) : NULL;
}

// Whether an earlier target has the kernel with this signature; or with any, if that is NULL.
static bool is_taken(const FuzzedProgram *program, size_t target, const char *name,
                     const Signature *signature) {
  for (size_t t = 0; t < target; t++) {
    const Kernel *kernel = kernel_on(program, t, name);
    if (kernel && (!signature || !program->campaign->targets[target].runs_kernels ||
                   is_same_signature(&kernel->signature, signature)))
      return true;
  }
  return false;
}

// Under unsafe maths few cases are decided, so such a target should not steer the others' search.
static bool has_unsafe_maths(FuzzedProgram *program, size_t target) {
  BuildOptions options;
  Error ignored;
  return options_parse(program->builds[target].compilation.options,
                       &program->campaign->targets[target].profile, &program->arena, &options,
                       &ignored) &&
         options.mode.unsafe;
}

// The first fuzzed kernel of a name also counts what the targets without that kernel skip.
static void add_kernel(FuzzedProgram *program, const Kernel *model, bool is_first) {
  const Campaign *campaign = program->campaign;
  FuzzedKernel *fuzzed = ARENA_NEW(&program->arena, FuzzedKernel);
  *fuzzed = (FuzzedKernel){program, model->signature.name,
                           ARENA_ARRAY(&program->arena, KernelInstance, campaign->target_count),
                           .lead = SIZE_MAX};
  for (size_t t = 0; t < campaign->target_count; t++) {
    const Kernel *kernel = kernel_on(program, t, fuzzed->name);
    const char *obstacle = program->builds[t].obstacle;
    if (!campaign->targets[t].runs_kernels || program->builds[t].sits_out ||
        (kernel ? !is_same_signature(&kernel->signature, &model->signature) : !is_first))
      continue;
    const char *why_not = kernel     ? kernel->unsupported
                          : obstacle ? obstacle
                                     : "the source has no such kernel for this device";
    fuzzed->instances[t] = (KernelInstance){true, why_not ? NULL : kernel, .why_not = why_not};
    if (!why_not && (fuzzed->lead == SIZE_MAX ||
                     (has_unsafe_maths(program, fuzzed->lead) && !has_unsafe_maths(program, t))))
      fuzzed->lead = t;
  }
  fuzzed->is_exhausted = fuzzed->lead == SIZE_MAX;
  fuzzed->ledger = ledger_open(fuzzed, model);
  LIST_PUSH(&program->arena, program->kernels, fuzzed);
}

void fuzzed_kernels_list(FuzzedProgram *program) {
  const CampaignOptions *options = program->campaign->options;
  const Provider *provider = &options->provider;
  for (size_t t = 0; t < program->campaign->target_count; t++) {
    const Program *compiled = program->builds[t].compilation.program;
    for (size_t i = 0; compiled && i < compiled->kernel_count; i++) {
      const Kernel *kernel = &compiled->kernels[i];
      const char *name = kernel->signature.name;
      if (text_is_selected(name, options->kernels) &&
          (!provider->wants || provider->wants(provider->context, &program->provided, name)) &&
          !is_taken(program, t, name, &kernel->signature))
        add_kernel(program, kernel, !is_taken(program, t, name, NULL));
    }
  }
}

bool fuzzed_kernel_runs_on(const FuzzedKernel *kernel, size_t target) {
  return kernel->instances[target].kernel && !kernel->program->builds[target].obstacle;
}

bool fuzzed_kernel_runs_anywhere(const FuzzedKernel *kernel) {
  for (size_t t = 0; t < kernel->program->campaign->target_count; t++)
    if (fuzzed_kernel_runs_on(kernel, t))
      return true;
  return false;
}

uint64_t fuzzed_kernel_wants(const FuzzedKernel *kernel) {
  const Campaign *campaign = kernel->program->campaign;
  if (kernel->is_exhausted || kernel->program->is_spoilt)
    return 0;
  uint64_t missing = campaign->goal > kernel->produced ? campaign->goal - kernel->produced : 0;
  return campaign->scheduler->cases_wanted(kernel, campaign->goal ? missing : UINT64_MAX);
}
