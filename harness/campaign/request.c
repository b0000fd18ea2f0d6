// Checks a campaign's options against its programs. A name is looked for first in the programs
// whose text has it, so this usually costs one compile.
#include "harness/campaign/request.h"

#include "oracles/compiler/clang/program.h"

#include <fnmatch.h>

typedef bool Test(const Signature *signature, const char *name);

static bool is_named(const Signature *signature, const char *pattern) {
  return !fnmatch(pattern, signature->name, 0);
}

static bool has_parameter(const Signature *signature, const char *name) {
  for (size_t i = 0; i < signature->parameter_count; i++)
    if (!strcmp(signature->parameters[i].name, name))
      return true;
  return false;
}

// A program that has the name in its text but does not compile here gets the benefit of the doubt.
static bool may_have(const CampaignOptions *options, const Provided *provided, Test *test,
                     const char *name, Arena *arena) {
  const Target *target = &options->targets->items[0];
  Error ignored;
  Program *program = program_compile(&provided->source, profile_reference(),
                                     target_options(target, provided->options, arena), &ignored);
  bool has = (!program || program->rejection) && strstr(provided->source.text, name);
  for (size_t i = 0; program && i < program->kernel_count && !has; i++)
    has = test(&program->kernels[i].signature, name);
  program_free(program);
  return has;
}

static bool is_somewhere(const CampaignOptions *options, Test *test, const char *name) {
  const Provider *provider = &options->provider;
  Arena arena = {0};
  bool is_found = provider->count == SIZE_MAX;
  for (int in_text = 1; in_text >= 0; in_text--)
    for (size_t i = 0; !is_found && i < provider->count; i++) {
      arena_reset(&arena);
      Provided provided;
      Error ignored;
      is_found = (options->interrupt && *options->interrupt) ||
                 (provider->load(provider->context, i, &arena, &provided, &ignored) &&
                  in_text == (strstr(provided.source.text, name) != NULL) &&
                  may_have(options, &provided, test, name, &arena));
    }
  arena_free(&arena);
  return is_found;
}

static bool are_options_valid(const Target *target, Error *error) {
  Program *program = program_compile(&(Source){"empty.cl", "\n", .size = 1}, profile_reference(),
                                     target->options, error);
  if (!program)
    return error_set(error, "--build-options '%s': %s", target->options, error->message);
  program_free(program);
  return true;
}

bool request_makes_sense(const CampaignOptions *options, Error *error) {
  for (size_t t = 0; t < options->targets->count; t++)
    if (*options->targets->items[t].options &&
        !are_options_valid(&options->targets->items[t], error))
      return false;
  for (size_t i = 0; i < options->kernels.count; i++)
    if (!is_somewhere(options, is_named, options->kernels.items[i]))
      return error_set(error, "--kernel %s: no file has such a kernel", options->kernels.items[i]);
  for (const Pin *pin = options->pins.items; pin && pin < options->pins.items + options->pins.count;
       pin++)
    if (!pin_is_shape(pin) && !is_somewhere(options, has_parameter, pin->name))
      return error_set(error, "--pin %s: no kernel has a parameter named %s", pin->text, pin->name);
  return true;
}
