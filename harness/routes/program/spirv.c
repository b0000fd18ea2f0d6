// The route `spirv`: gives the driver the source as a module of Khronos's translator.
// judge/translated.c sees to it that the driver is not blamed for the translator's faults.
#include "harness/routes/program/program.h"

#include "oracles/compiler/clang/to_module.h"

static const char *lacks_spirv(const Profile *profile, const Runtime *runtime) {
  enum { FIRST_WITH_IL = 210 };
  return !profile->spirv_versions || runtime->version < FIRST_WITH_IL ? "a device that takes SPIR-V"
         : !to_module_is_possible() ? "an llvm-spirv with a clang of its version"
                                    : NULL;
}

static void plan_spirv(Plan *plan) {
  const Delivery *delivery = &plan->delivery;
  Source *made = ARENA_NEW(plan->arena, Source);
  Error why;
  if (!delivery->module && !to_module(delivery->source, delivery->profile, delivery->options,
                                      plan_detail(plan, "optimised"), plan->arena, made, &why)) {
    plan_refuse(plan, arena_printf(plan->arena, "%s", why.message));
    return;
  }
  plan->translation = delivery->module ? delivery->module : made;
  plan->program = program_from_module(plan, plan->translation);
  program_build(plan, plan->program, term_text(delivery->options));
}

const Route route_spirv = {"spirv",     PART_PROGRAM,       {{"optimised", 1, 50}},
                           lacks_spirv, .plan = plan_spirv, .recompiles = true};
