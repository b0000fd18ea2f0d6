// OpenCL API, "Compiler Options". The maths options never reach clang, which would take them as
// leave to change the reference.
#include "oracles/compiler/clang/options.h"

#include "oracles/support/base/text.h"

#include <fnmatch.h>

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
  unsigned since; // The version of OpenCL that brought it, or 0.
} switches[] = {
    {"-cl-mad-enable", MAD, NULL, 0},
    {"-cl-no-signed-zeros", NO_SIGNED_ZEROS, NULL, 0},
    {"-cl-finite-math-only", FINITE, NULL, 0},
    {"-cl-unsafe-math-optimizations", UNSAFE | MAD | NO_SIGNED_ZEROS | FLUSH, NULL, 0},
    {"-cl-fast-relaxed-math", UNSAFE | MAD | NO_SIGNED_ZEROS | FLUSH | FINITE,
     "-D__FAST_RELAXED_MATH__=1", 0},
    {"-cl-denorms-are-zero", FLUSH, NULL, 0},
    {"-cl-fp32-correctly-rounded-divide-sqrt", EXACT_DIVIDE, NULL, 120},
    {"-cl-single-precision-constant", 0, "-cl-single-precision-constant", 0},
    {"-cl-uniform-work-group-size", UNIFORM, NULL, 200},
    {"-cl-opt-disable", 0, NULL, 0},
    {"-cl-strict-aliasing", 0, NULL, 0},
    {"-cl-no-subgroup-ifp", 0, NULL, 210},
    {"-cl-kernel-arg-info", 0, NULL, 120},
    {"-w", 0, NULL, 0},
    {"-Werror", 0, NULL, 0},
    {"-g", 0, NULL, 200},
};

// Vendors' options that only tune the optimiser, the log or the contents of a binary. A stranger's
// finding may carry these, so none names or writes a file.
static const char *const vendors_patterns[] = {"-O[0-5]",
                                               "-Wall",
                                               "-Wextra",
                                               "-f?(no-)bin-@(source|llvmir|amdil|hsail|exe|spir)",
                                               "-legacy",
                                               "-cl-nv-verbose",
                                               "-cl-nv-opt-level=[0-9]",
                                               "-cl-nv-maxrregcount=+([0-9])",
                                               "-cl-intel-greater-than-4GB-buffer-required",
                                               "-cl-intel-@(128|256)-GRF-per-thread",
                                               "-cl-intel-enable-auto-large-GRF-mode",
                                               "-cl-intel-no-prera-scheduling"};

static const struct {
  const char *name;
  unsigned version;
} standards[] = {{"-cl-std=CL1.0", 100}, {"-cl-std=CL1.1", 110}, {"-cl-std=CL1.2", 120},
                 {"-cl-std=CL2.0", 200}, {"-cl-std=CL3.0", 300}, {"-cl-std=CL3.1", 310}};

static bool take_switch(const char *word, const Profile *profile, Arena *arena,
                        BuildOptions *options, unsigned *effects) {
  for (size_t i = 0; i < COUNT_OF(standards); i++)
    if (!strcmp(word, standards[i].name)) {
      options->c_version = standards[i].version;
      return true;
    }
  for (size_t i = 0; i < COUNT_OF(switches); i++)
    if (!strcmp(word, switches[i].name)) {
      *effects |= switches[i].effects;
      if (profile->opencl_version < switches[i].since ||
          (switches[i].effects & EXACT_DIVIDE && !profile->exact_divide_sqrt))
        options->lacking = arena_printf(arena, "the build option %s", word);
      if (switches[i].for_clang)
        LIST_PUSH(arena, options->for_clang, switches[i].for_clang);
      return true;
    }
  for (size_t i = 0; i < COUNT_OF(vendors_patterns); i++)
    if (!fnmatch(vendors_patterns[i], word, FNM_EXTMATCH)) {
      options->vendors = word;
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

// The specification gives quotes a meaning only around the folder of -I. Elsewhere some drivers
// treat them and backslashes as a shell would, and some pass them on.
static bool has_quoting(const char *start, const char *end) {
  return start + strcspn(start, "\"'\\") < end;
}

bool options_parse(const char *text, const Profile *profile, Arena *arena, BuildOptions *options,
                   Error *error) {
  *options = (BuildOptions){.c_version = profile->c_version};
  unsigned effects = 0;
  text = text ? text : "";
  for (const char *word; (word = text_next_option(&text, arena));) {
    if (word[0] == '-' && word[1] && strchr("DUI", word[1])) {
      const char *start = text - strlen(word), *value = text_option_value(word, &text, arena);
      if (word[1] != 'I' && has_quoting(start, text))
        options->quoted = arena_string(arena, start, (size_t)(text - start));
      if (!value)
        return error_set(error, "the build option %s needs a value", word);
      LIST_PUSH(arena, options->for_clang, arena_printf(arena, "-%c%s", word[1], value));
    } else if (!take_switch(word, profile, arena, options, &effects)) {
      return error_set(error, "%s is not a build option of OpenCL, so its effect is unknown", word);
    }
  }
  if (!(profile->c_versions & C_VERSION_BIT(options->c_version)))
    options->lacking = arena_printf(arena, "OpenCL C %u.%u", options->c_version / 100,
                                    options->c_version / 10 % 10);
  options->uniform_groups = effects & UNIFORM;
  options->mode = float_mode(profile, effects);
  options->mode.unbounded = options->mode.unsafe && options->c_version < 200;
  return true;
}
