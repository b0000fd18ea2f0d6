// Asks a compiler for its macros with a program that fails to build, and has their values in its
// error message. That needs no launch, so it serves targets that only compile.
#include "harness/execute/macros.h"

#include "oracles/support/base/text.h"
#include "oracles/support/base/tokenizer.h"
#include "oracles/support/model/module.h"
#include <ctype.h>

enum { MOST_NAMES = 200 };

// What __has_builtin(NAME) gives depends on the compiler's target. It is asked for, and given to
// clang, as a macro of this name followed by NAME.
#define HAS_BUILTIN "__has_builtin_"

static const char *builtin_of(const char *name) {
  return strncmp(name, HAS_BUILTIN, strlen(HAS_BUILTIN)) ? NULL : name + strlen(HAS_BUILTIN);
}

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

// A macro of the source's own may stand for __has_builtin, so any reserved name counts that is a
// call's only argument.
static void add_tested_builtin(Strings *names, PpToken callee, Arena *arena) {
  PpToken open = pp_next(callee), name = pp_next(open);
  if (pp_is(open, "(") && name.kind == PP_IDENTIFIER && pp_is(pp_next(name), ")") &&
      !pp_is(callee, "defined") &&
      (pp_is(callee, "__has_builtin") || !strncmp(name.start, "__", 2)))
    add_once(names,
             arena_printf(arena, HAS_BUILTIN "%.*s", (int)(name.end - name.start), name.start),
             arena);
}

Strings macros_reserved_in(const Source *source, Arena *arena) {
  Strings names = {0};
  if (source_is_module(source))
    return names;
  bool tests_builtins = strstr(source->text, "__has_builtin");
  for (PpToken token = pp_first(source->text); token.kind != PP_END; token = pp_next(token)) {
    bool in_condition = token.directive &&
                        starts_with_any(token.directive, (const char *const[]){"if", "elif", NULL});
    if (token.kind == PP_IDENTIFIER && is_reserved(token.start, in_condition))
      add_once(&names, arena_string(arena, token.start, (size_t)(token.end - token.start)), arena);
    if (tests_builtins && token.kind == PP_IDENTIFIER)
      add_tested_builtin(&names, token, arena);
  }
  return names;
}

// The marks are split, so that a log which quotes the source does not seem to answer.
static Source write_question(const Strings *names, Arena *arena) {
  Text text;
  FILE *out = text_begin(&text);
  fputs("#define QUOTE(x) #x\n#define VALUE(x) QUOTE(x)\n", out);
  for (size_t i = 0; i < names->count; i++) {
    if (builtin_of(names->items[i]))
      fprintf(out, "#ifdef __has_builtin\n#if __has_builtin(%s)\n#define %s 1\n#endif\n#endif\n",
              builtin_of(names->items[i]), names->items[i]);
    fprintf(out,
            "#ifdef %1$s\n#define ANSWER%2$zu \"<\" \"%2$zu=\" VALUE(%1$s) \">\"\n"
            "#else\n#define ANSWER%2$zu \"\"\n#endif\n",
            names->items[i], i);
  }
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
  if (builtin_of(name))
    return arena_printf(arena, " -U__has_builtin -D__has_builtin(x)=" HAS_BUILTIN "##x -D%s=%d",
                        name, value != NULL);
  return value ? arena_printf(arena, " -U%1$s -D%1$s=%2$s", name, is_plain(value) ? value : "1")
               : arena_printf(arena, " -U%s", name);
}
