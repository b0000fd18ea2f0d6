// Asks why a driver rejected a source that clang accepts, mostly by experiment: the driver builds a
// tiny probe of one feature, or the same source with one thing changed.
#include "harness/judge/excuse.h"

#include "harness/execute/log.h"
#include "harness/execute/macros.h"
#include "harness/judge/features.h"
#include "oracles/support/base/text.h"

enum { LONG_SOURCE = 32 << 10, ANY_DEVICES_GROUP = 64 };

typedef struct {
  Runner *runner;
  const Compilation *compilation;
  const Profile *profile;
  const Observation *rejection;
  unsigned line;            // Of its first error; 0 if that came after the source was parsed.
  const char *options;      // Without -Werror.
  Observation interruption; // A pass, unless an experiment was cancelled or met a passing fault.
  Arena *arena;
} Inquiry;

static bool builds(Inquiry *inquiry, Observation built) {
  if (built.result == OBSERVED_NOTHING || built.is_transient || built.is_host_trouble)
    inquiry->interruption = built;
  return built.result == OBSERVED_PASS;
}

static bool builds_probe(Inquiry *inquiry, const char *text, const char *options) {
  return builds(inquiry, runner_probe(inquiry->runner, text, options, inquiry->arena));
}

static bool builds_empty_kernel(Inquiry *inquiry) {
  return builds_probe(inquiry, features_probe("", "", inquiry->arena), "");
}

// A compiler that rejects everything has shown nothing about one feature.
static bool lacks(Inquiry *inquiry, const char *probe, const char *options) {
  return !builds_probe(inquiry, probe, options) && builds_empty_kernel(inquiry);
}

static bool builds_source_after(Inquiry *inquiry, const char *preamble) {
  Source source = *inquiry->compilation->source;
  source.text = arena_printf(inquiry->arena, "%s%s", preamble, source.text);
  source.size = strlen(source.text);
  Workload workload = {.source = &source, .options = inquiry->options};
  return builds(inquiry, runner_build(inquiry->runner, &workload, inquiry->arena));
}

// Whether `places` has the line of the driver's error, as in "k.cl:12:" or "(k.cl:12)".
static bool has_line(const Inquiry *inquiry, const char *places, char after) {
  return strstr(places, arena_printf(inquiry->arena, ":%u%c", inquiry->line, after));
}

static Strings offered_extensions(const Inquiry *inquiry) {
  Strings names = {0};
  const char *rest = inquiry->profile->extensions;
  for (const char *name; (name = text_next_option(&rest, inquiry->arena));)
    LIST_PUSH(inquiry->arena, names, name);
  return names;
}

// The first error of clang for a device with this profile, or NULL.
static const char *clang_objects(const Inquiry *inquiry, const Profile *profile) {
  Error ignored;
  Program *program =
      program_compile(inquiry->compilation->source, profile, inquiry->options, &ignored);
  const char *error = !program             ? "clang could not check it"
                      : program->rejection ? arena_printf(inquiry->arena, "%s", program->rejection)
                                           : NULL;
  program_free(program);
  return error;
}

static const char *machine_is_unable(Inquiry *inquiry) {
  if (inquiry->line ||
      !(excuse_blames_machine(inquiry->rejection) || log_shows_starvation(inquiry->rejection->log)))
    return NULL;
  // Not a probe, whose answer is kept: this one changes.
  Source empty = source_of("probe.cl", features_probe("", "", inquiry->arena));
  Workload workload = {.source = &empty, .options = ""};
  runner_restart(inquiry->runner);
  return builds(inquiry, runner_build(inquiry->runner, &workload, inquiry->arena))
             ? excuse_memory_limit()
             : "the driver cannot build even an empty kernel";
}

static const char *warning_is_error(Inquiry *inquiry) {
  return strcmp(inquiry->options, inquiry->compilation->options) && builds_source_after(inquiry, "")
             ? "it builds without -Werror, and a compiler may warn of anything"
             : NULL;
}

static const char *lacks_option(Inquiry *inquiry) {
  return *inquiry->options &&
                 lacks(inquiry, features_probe("", "", inquiry->arena), inquiry->options)
             ? "with these options the driver rejects even an empty kernel"
             : NULL;
}

static const char *lacks_clangs_extension(Inquiry *inquiry) {
  Workload workload = compilation_workload(inquiry->compilation, NULL);
  Features features = features_used(&workload, inquiry->profile, inquiry->arena);
  for (size_t i = 0; i < features.count; i++) {
    const Feature *feature = &features.items[i];
    bool is_named = strstr(inquiry->rejection->log, feature->name);
    // A probe tries one form of a feature, and cannot speak for the others.
    bool is_about_it =
        inquiry->line ? has_line(inquiry, feature->uses, ':') : feature->reaches_back_end;
    if (is_about_it || !feature->probe)
      return arena_printf(inquiry->arena, "%s is no part of OpenCL C", feature->name);
    if ((is_named || !feature->is_function) && lacks(inquiry, feature->probe, inquiry->options))
      return arena_printf(inquiry->arena, "the driver rejects even a probe of clang's %s",
                          feature->name);
  }
  return NULL;
}

// A probe that is only one kernel with this attribute.
static bool lacks_attribute(Inquiry *inquiry, const char *attribute) {
  Arena *arena = inquiry->arena;
  return lacks(inquiry,
               features_probe(arena_printf(arena, "__attribute__((%s))", attribute), "", arena),
               inquiry->options);
}

static const char *lacks_group(Inquiry *inquiry, const Signature *signature) {
  Arena *arena = inquiry->arena;
  const size_t *group = signature->required_group;
  if (group[0] &&
      lacks_attribute(inquiry, arena_printf(arena, "reqd_work_group_size(%zu, %zu, %zu)", group[0],
                                            group[1], group[2])))
    return "the driver rejects even an empty kernel with this reqd_work_group_size";
  if (signature->required_sub_group &&
      lacks_attribute(inquiry, arena_printf(arena, "intel_reqd_sub_group_size(%u)",
                                            signature->required_sub_group)))
    return "the driver rejects even an empty kernel with this intel_reqd_sub_group_size";
  bool may_be_about_them = !inquiry->line || strstr(inquiry->rejection->log, "sub_group");
  if (signature->uses_sub_groups && may_be_about_them &&
      lacks(inquiry,
            features_probe("", "*clverdict_p = sub_group_reduce_add(get_sub_group_local_id());",
                           arena),
            inquiry->options))
    return "the driver rejects even a probe of sub-groups";
  return NULL;
}

// A driver adds to what a kernel asks for, so half of a limit is near enough to it.
static const char *is_too_large(const Inquiry *inquiry, const Signature *signature) {
  static const char *const complaints[] = {
      "too much",   "too many", "too large", "too big", "exceed",       "out of res", "out_of_",
      "out of mem", "register", "spill",     "scratch", "insufficient", NULL};
  const Profile *profile = inquiry->profile;
  const Observation *rejection = inquiry->rejection;
  bool complains =
      log_mentions(rejection->summary, complaints) || log_mentions(rejection->log, complaints);
  if (inquiry->line && !complains)
    return NULL;
  size_t share = complains ? 2 : 1, parameter_bytes = 0, constants = 0;
  for (size_t i = 0; i < signature->parameter_count; i++) {
    const Parameter *parameter = &signature->parameters[i];
    parameter_bytes += parameter->kind == ARGUMENT_VALUE && parameter->type
                           ? parameter->type->size
                           : profile->address_bits / 8;
    constants += parameter->kind == ARGUMENT_CONSTANT;
  }
  const size_t *group = signature->required_group;
  size_t items = group[0] * group[1] * group[2];
  if (signature->local_bytes > profile->local_bytes / share)
    return "a kernel needs much of the device's local memory, or more";
  if (signature->static_bytes > profile->constant_bytes / share ||
      constants > profile->max_constant_arguments / share)
    return "a kernel needs much of the device's constant memory, or more";
  if (parameter_bytes > profile->max_parameter_bytes / share)
    return "a kernel's arguments are near the device's limit, or past it";
  if (items > profile->max_group_size)
    return "a kernel requires a larger group than the device has";
  if (signature->private_bytes > MUCH_PRIVATE_MEMORY)
    return "a kernel needs much private memory, of which OpenCL promises no amount";
  if (!complains || inquiry->line)
    return NULL;
  if (items > ANY_DEVICES_GROUP || signature->required_sub_group)
    return "the group that a kernel requires limits its registers";
  return inquiry->compilation->source->size > LONG_SOURCE
             ? "the source is long, and OpenCL promises no size of program"
             : NULL;
}

static const char *kernel_asks_too_much(Inquiry *inquiry) {
  const Program *program = inquiry->compilation->program;
  const char *excuse = NULL;
  for (size_t i = 0; i < program->kernel_count && !excuse; i++) {
    const Kernel *kernel = &program->kernels[i];
    const char *unknown = kernel->unsupported;
    // The oracle read no further than that, so it would have missed recursion or a function that
    // nothing defines. What it names without a line may change the whole source.
    if (unknown &&
        (!inquiry->line || has_line(inquiry, unknown, ')') || unknown[strlen(unknown) - 1] != ')'))
      return arena_printf(inquiry->arena, "the oracle cannot vouch for %s", unknown);
    excuse = is_too_large(inquiry, &kernel->signature);
    excuse = excuse ? excuse : lacks_group(inquiry, &kernel->signature);
  }
  return excuse;
}

static const char *is_not_strict(Inquiry *inquiry) {
  Profile strict = *inquiry->profile;
  strict.macros = arena_printf(inquiry->arena,
                               "%s -pedantic-errors -Wno-newline-eof -Wno-extra-semi "
                               "-Wno-strict-prototypes -Wno-overlength-strings "
                               // Declared ahead, as drivers have them, built-ins' names are taken.
                               "-cl-no-stdinc -include opencl-c.h",
                               strict.macros);
  const char *error = clang_objects(inquiry, &strict);
  return error ? arena_printf(inquiry->arena, "the source is not strict OpenCL C: %s", error)
               : NULL;
}

// A device may list an extension that its compiler has only in some versions of OpenCL C.
static const char *extension_is_off(Inquiry *inquiry) {
  Arena *arena = inquiry->arena;
  Strings names = offered_extensions(inquiry);
  const char **values = macros_ask(inquiry->runner, &names, inquiry->options, arena);
  if (!values)
    return NULL;
  Profile fewer = *inquiry->profile;
  fewer.extensions = "";
  for (size_t i = 0; i < names.count; i++)
    if (values[i])
      fewer.extensions = arena_printf(arena, "%s %s", fewer.extensions, names.items[i]);
  const char *error = clang_objects(inquiry, &fewer);
  return error ? arena_printf(arena,
                              "the source needs an extension whose macro the driver does not "
                              "define with these options: %s",
                              error)
               : NULL;
}

// clang has dropped most demands for the pragma, but the specification has not.
static const char *lacks_pragma(Inquiry *inquiry) {
  Strings names = offered_extensions(inquiry);
  const char *pragmas = "";
  for (size_t i = 0; i < names.count; i++)
    if (!strncmp(names.items[i], "cl_", 3))
      pragmas = arena_printf(inquiry->arena, "%s#pragma OPENCL EXTENSION %s : enable\n", pragmas,
                             names.items[i]);
  return inquiry->line && builds_source_after(inquiry, pragmas)
             ? "it builds once #pragma OPENCL EXTENSION enables what it uses"
             : NULL;
}

static const char *without_werror(const char *options, Arena *arena) {
  char *rest = arena_printf(arena, "%s", options);
  for (char *at; (at = strstr(rest, "-Werror"));)
    memset(at, ' ', strlen("-Werror"));
  return rest;
}

Observation excuse_rejection(Runner *runner, const Compilation *compilation, Observation rejection,
                             Arena *arena) {
  static const char *(*const reasons[])(Inquiry *) = {
      machine_is_unable,    warning_is_error, lacks_option,     lacks_clangs_extension,
      kernel_asks_too_much, is_not_strict,    extension_is_off, lacks_pragma};
  Inquiry inquiry = {runner,
                     compilation,
                     &compilation->target->profile,
                     &rejection,
                     log_error_line(rejection.log),
                     without_werror(compilation->options, arena),
                     observation_of(OBSERVED_PASS, 0, ""),
                     arena};
  const char *excuse = NULL;
  for (size_t i = 0; i < COUNT_OF(reasons) && !excuse; i++) {
    excuse = reasons[i](&inquiry);
    if (inquiry.interruption.result != OBSERVED_PASS)
      return inquiry.interruption;
  }
  return excuse_apply(rejection, excuse, arena);
}
