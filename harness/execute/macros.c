// Asks a compiler for its macros with a program that fails to build, and has their values in its
// error message. That needs no launch, so it serves targets that only compile.
#include "harness/execute/macros.h"

#include "oracles/support/base/text.h"
#include "oracles/support/base/tokenizer.h"
#include "oracles/support/model/module.h"
#include <ctype.h>

enum { MOST_NAMES = 200 };

static bool starts_with_any(const char *name, const char *const *prefixes) {
  for (; *prefixes; prefixes++)
    if (!strncmp(name, *prefixes, strlen(*prefixes)))
      return true;
  return false;
}

static bool is_reserved(const char *name, bool in_condition) {
  static const char *const tested[] = {"_",     "cl_",    "CL_",   "FP_FAST_FMA", "POCL_",
                                       "LLVM_", "CLANG_", "linux", "unix",        NULL};
  static const char *const used[] = {"__OPENCL_C_VERSION__", "__clang_m", "__clang_p", NULL};
  static const char *const computed[] = {"__has_", "__is_", "__LINE__", "__COUNTER__", NULL};
  return starts_with_any(name, in_condition ? tested : used) && !starts_with_any(name, computed);
}

static void add_once(Strings *names, const char *name, Arena *arena) {
  for (size_t i = 0; i < names->count; i++)
    if (!strcmp(names->items[i], name))
      return;
  if (names->count < MOST_NAMES)
    LIST_PUSH(arena, *names, name);
}

Strings macros_reserved_in(const Source *source, Arena *arena) {
  Strings names = {0};
  if (source_is_module(source))
    return names;
  for (PpToken token = pp_first(source->text); token.kind != PP_END; token = pp_next(token)) {
    bool in_condition = token.directive &&
                        starts_with_any(token.directive, (const char *const[]){"if", "elif", NULL});
    if (token.kind == PP_IDENTIFIER && is_reserved(token.start, in_condition))
      add_once(&names, arena_string(arena, token.start, (size_t)(token.end - token.start)), arena);
  }
  return names;
}

// The marks are split, so that a log which quotes the source does not seem to answer.
static Source write_question(const Strings *names, Arena *arena) {
  Text text;
  FILE *out = text_begin(&text);
  fputs("#define QUOTE(x) #x\n#define VALUE(x) QUOTE(x)\n", out);
  for (size_t i = 0; i < names->count; i++)
    fprintf(out,
            "#ifdef %1$s\n#define ANSWER%2$zu \"<\" \"%2$zu=\" VALUE(%1$s) \">\"\n"
            "#else\n#define ANSWER%2$zu \"\"\n#endif\n",
            names->items[i], i);
  fputs("#pragma GCC error \"macros\" \"-follow\"", out);
  for (size_t i = 0; i < names->count; i++)
    fprintf(out, " ANSWER%zu", i);
  fputc('\n', out);
  return source_of("macros.cl", text_end(&text, arena));
}

const char **macros_ask(Runner *runner, const Strings *names, const char *options, Arena *arena) {
  return macros_ask_observed(runner, names, options, arena, &(Observation){0});
}

const char **macros_ask_observed(Runner *runner, const Strings *names, const char *options,
                                 Arena *arena, Observation *asked) {
  Source question = write_question(names, arena);
  *asked = runner_build(runner, &(Workload){&question, .options = options}, arena);
  const char *answer = strstr(asked->log, "macros-follow");
  if (!answer)
    return NULL;
  const char **values = ARENA_ARRAY(arena, const char *, names->count);
  for (size_t i = 0; i < names->count; i++) {
    const char *mark = arena_printf(arena, "<%zu=", i), *value = strstr(answer, mark);
    if (value)
      values[i] = arena_string(arena, value + strlen(mark), strcspn(value + strlen(mark), ">\n"));
  }
  return values;
}

static bool is_plain(const char *text) {
  while (isalnum((unsigned char)*text) || (*text && strchr("_.+-", *text)))
    text++;
  return !*text;
}

const char *macros_as_options(const char *name, const char *value, Arena *arena) {
  if (!*name || !is_plain(name))
    return "";
  return value ? arena_printf(arena, " -U%1$s -D%1$s=%2$s", name, is_plain(value) ? value : "1")
               : arena_printf(arena, " -U%s", name);
}
