// A name in the text may be in a comment, an unused macro or a dead #if. So clang compiles the
// source with that name defined as nonsense, and rejects it only if the name is really used.
#include "harness/judge/features.h"

#include "oracles/compiler/clang/program.h"
#include "oracles/support/base/text.h"
#include "oracles/support/base/tokenizer.h"
#include "oracles/support/model/module.h"

#include <fnmatch.h>

// In a probe, $ stands for the name as the source spells it.
#define HAS_BUILTIN "#if !__has_builtin($)\n#error $\n#endif"
#define VECTOR_OF(size) "typedef int clverdict_t __attribute__(($(" size ")));"

// A pattern that begins with * is an attribute's, which counts only inside __attribute__.
static const struct {
  const char *pattern, *declarations, *body;
  bool is_function, reaches_back_end;
} extensions[] = {
    {"__builtin_*", HAS_BUILTIN, "", true, true},
    {"__sync_*", HAS_BUILTIN, "", true, true},
    {"__atomic_*", HAS_BUILTIN, "", true, true},
    {"__c11_atomic_*", HAS_BUILTIN, "", true, true},
    {"__opencl_atomic_*", HAS_BUILTIN, "", true, true},
    {"__asm*", NULL, NULL, false, true},
    {"asm", NULL, NULL, false, true},
    {"__int128*", "", "$ clverdict_x = *clverdict_p; *clverdict_p = clverdict_x << 65 >> 66;",
     false, true},
    {"__uint128_t", "", "$ clverdict_x = *clverdict_p; *clverdict_p = clverdict_x << 65 >> 66;",
     false, true},
    {"_BitInt", "", "*clverdict_p = ($(7))*clverdict_p;", false, true},
    {"*vector_size*", VECTOR_OF("16"), "*clverdict_p = (*(__global clverdict_t *)clverdict_p)[1];",
     false, true},
    {"*ext_vector_type*", VECTOR_OF("4"),
     "*clverdict_p = ((__global clverdict_t *)clverdict_p)->y;", false, true},
    {"*overloadable*",
     "__attribute__(($)) int clverdict_f(int clverdict_x) { return 1; }\n"
     "__attribute__(($)) int clverdict_f(float clverdict_x) { return 2; }",
     "*clverdict_p = clverdict_f(*clverdict_p);", false, false},
    {"__typeof*", "", "$(1) clverdict_x = 1; *clverdict_p = clverdict_x;", false, false},
    {"__auto_type", "", "$ clverdict_x = 1; *clverdict_p = clverdict_x;", false, false},
    {"__has_*", "#ifndef $\n#error $\n#endif", "", false, false},
};

const char *features_probe(const char *declarations, const char *body, Arena *arena) {
  return arena_printf(arena,
                      "%s\n__kernel void clverdict_probe(__global int *clverdict_p) {\n%s\n}\n",
                      declarations, body);
}

Observation features_run_probe(Runner *runner, const char *body, Arena *arena) {
  static const Parameter parameter = {.name = "clverdict_p", .kind = ARGUMENT_GLOBAL};
  Signature signature = {"clverdict_probe", &parameter, .parameter_count = 1,
                         .uses_printf = strstr(body, "printf")};
  Source source = source_of("probe.cl", features_probe("", body, arena));
  uint8_t bytes[sizeof(int32_t)] = {0};
  Argument buffer = {ARGUMENT_GLOBAL, .bytes = bytes, .size = sizeof bytes};
  Case input = {signature.name, {1, {1, 1, 1}, {1, 1, 1}, {0}}, &buffer, 1};
  Observation seen;
  runner_launch(runner, &(Workload){&source, "", .signature = &signature},
                &(Launch){.input = &input}, 1, (RunMode){.plain = true}, arena, &seen);
  return seen;
}

static const char *spell_out(const char *probe, const char *name, Arena *arena) {
  Text text;
  FILE *out = text_begin(&text);
  for (; *probe; probe++)
    if (*probe == '$')
      fputs(name, out);
    else
      fputc(*probe, out);
  return text_end(&text, arena);
}

// clang's errors at the uses of `name`, or NULL if there is none.
static const char *find_uses(const char *name, const Workload *workload, const Profile *profile,
                             Arena *arena) {
  Source poisoned = *workload->source;
  poisoned.text =
      arena_printf(arena, "#undef %1$s\n#define %1$s @\n#line 1\n%2$s", name, poisoned.text);
  poisoned.size = strlen(poisoned.text);
  Error ignored;
  Program *program = program_compile(&poisoned, profile, workload->options, &ignored);
  const char *uses = !program             ? "" // In doubt, it is used.
                     : program->rejection ? arena_printf(arena, "%s", program->log)
                                          : NULL;
  program_free(program);
  return uses;
}

Features features_used(const Workload *workload, const Profile *profile, Arena *arena) {
  Features features = {0};
  if (source_is_module(workload->source))
    return features;
  Strings tried = {0};
  unsigned depth = 0; // Of brackets, from 1 at __attribute__; 0 outside one.
  for (PpToken token = pp_first(workload->source->text); token.kind != PP_END;
       token = pp_next(token)) {
    if (depth && pp_is(token, "("))
      depth++;
    else if (depth && pp_is(token, ")"))
      depth = depth > 2 ? depth - 1 : 0;
    else if (pp_is(token, "__attribute__") || pp_is(token, "__attribute"))
      depth = 1;
    char name[128];
    if (token.kind != PP_IDENTIFIER || token.end - token.start >= (long)sizeof name)
      continue;
    pp_copy(token, name);
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
      if (fnmatch(extensions[i].pattern, name, 0) || text_is_among(name, tried) ||
          (*extensions[i].pattern == '*' && !depth))
        continue;
      Feature feature = {arena_printf(arena, "%s", name), NULL, extensions[i].is_function,
                         extensions[i].reaches_back_end, find_uses(name, workload, profile, arena)};
      LIST_PUSH(arena, tried, feature.name);
      if (extensions[i].body)
        feature.probe = spell_out(
            features_probe(extensions[i].declarations, extensions[i].body, arena), name, arena);
      if (feature.uses)
        LIST_PUSH(arena, features, feature);
    }
  }
  return features;
}
