// OpenCL API, "Compiler Options". The maths options never reach clang, which would take them as
// leave to change the reference.
#include "oracles/compiler/clang/options.h"

#include "oracles/support/base/text.h"

enum {
  MAD = 1,
  NO_SIGNED_ZEROS = 2,
  FINITE = 4,
  UNSAFE = 8,
  FLUSH = 16,
  EXACT_DIVIDE = 32,
  UNIFORM = 64
};

static const struct {
  const char *name;
  unsigned effects;
  const char *for_clang;
} switches[] = {
    {"-cl-mad-enable", MAD, NULL},
    {"-cl-no-signed-zeros", NO_SIGNED_ZEROS, NULL},
    {"-cl-finite-math-only", FINITE, NULL},
    {"-cl-unsafe-math-optimizations", UNSAFE | MAD | NO_SIGNED_ZEROS | FLUSH, NULL},
    {"-cl-fast-relaxed-math", UNSAFE | MAD | NO_SIGNED_ZEROS | FLUSH | FINITE,
     "-D__FAST_RELAXED_MATH__=1"},
    {"-cl-denorms-are-zero", FLUSH, NULL},
    {"-cl-fp32-correctly-rounded-divide-sqrt", EXACT_DIVIDE, NULL},
    {"-cl-single-precision-constant", 0, "-cl-single-precision-constant"},
    {"-cl-uniform-work-group-size", UNIFORM, NULL},
    {"-cl-opt-disable", 0, NULL},
    {"-cl-strict-aliasing", 0, NULL},
    {"-cl-no-subgroup-ifp", 0, NULL},
    {"-cl-kernel-arg-info", 0, NULL},
    {"-w", 0, NULL},
    {"-Werror", 0, NULL},
    {"-g", 0, NULL},
};

static const struct {
  const char *name;
  unsigned version;
} standards[] = {{"-cl-std=CL1.0", 100},
                 {"-cl-std=CL1.1", 110},
                 {"-cl-std=CL1.2", 120},
                 {"-cl-std=CL2.0", 200},
                 {"-cl-std=CL3.0", 300}};

static bool take_switch(const char *word, Arena *arena, BuildOptions *options, unsigned *effects) {
  for (size_t i = 0; i < COUNT_OF(standards); i++)
    if (!strcmp(word, standards[i].name)) {
      options->c_version = standards[i].version;
      return true;
    }
  for (size_t i = 0; i < COUNT_OF(switches); i++)
    if (!strcmp(word, switches[i].name)) {
      *effects |= switches[i].effects;
      if (switches[i].for_clang)
        LIST_PUSH(arena, options->for_clang, switches[i].for_clang);
      return true;
    }
  return false;
}

static FloatMode float_mode(const Profile *profile, unsigned effects) {
  FloatMode mode = {.half = profile->half,
                    .single = profile->single,
                    .twice = profile->twice,
                    .embedded = profile->embedded,
                    .exact_divide_sqrt = effects & EXACT_DIVIDE,
                    .mad_enable = effects & MAD,
                    .no_signed_zeros = effects & NO_SIGNED_ZEROS,
                    .finite_only = effects & FINITE,
                    .unsafe = effects & UNSAFE};
  if (effects & FLUSH)
    mode.half.subnormals = mode.single.subnormals = mode.twice.subnormals = false;
  return mode;
}

bool options_parse(const char *text, const Profile *profile, Arena *arena, BuildOptions *options,
                   Error *error) {
  *options = (BuildOptions){.c_version = profile->c_version};
  unsigned effects = 0;
  text = text ? text : "";
  for (const char *word; (word = text_next_option(&text, arena));) {
    if (word[0] == '-' && word[1] && strchr("DUI", word[1])) {
      const char *value = text_option_value(word, &text, arena);
      if (!value)
        return error_set(error, "the build option %s needs a value", word);
      LIST_PUSH(arena, options->for_clang, arena_printf(arena, "-%c%s", word[1], value));
    } else if (!take_switch(word, arena, options, &effects)) {
      return error_set(error, "%s is not a build option of OpenCL, so its effect is unknown", word);
    }
  }
  options->uniform_groups = effects & UNIFORM;
  options->mode = float_mode(profile, effects);
  options->mode.unbounded = options->mode.unsafe && options->c_version < 200;
  return true;
}
