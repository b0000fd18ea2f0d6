// A driver may define `barrier` as a macro of its own, so each call is rewritten where it stands.
#include "harness/commands/check/repair.h"

#include "oracles/support/base/text.h"
#include "oracles/support/base/tokenizer.h"
#include "oracles/support/model/module.h"

static const struct {
  const char *done, *advice;
} repair_words[] = {
    [REPAIR_FENCES] = {"every barrier fences local and global memory",
                       "give the barrier between the two accesses the fence flag of their memory, "
                       "such as CLK_GLOBAL_MEM_FENCE"},
    [REPAIR_RESTRICT] = {"restrict is taken away",
                         "take restrict away, or pass buffers that do not overlap"},
    [REPAIR_SAME_BITS] = {"racing stores of the same bits are allowed",
                          "let only one work-item make the store, or use an atomic one"},
};

static const char *const fault_advice[FAULT_COUNT] = {
    [FAULT_OUT_OF_BOUNDS] =
        "test the index before the access, or pass a larger buffer or a smaller range",
    [FAULT_ARRAY_INDEX] = "test the index before the access, or make the array larger",
    [FAULT_MISALIGNED] = "use vload and vstore, or align the pointer to its type",
    [FAULT_NULL_POINTER] = "pass a buffer, or test the pointer first",
    [FAULT_LIFETIME] = "declare the variable in a scope that lasts as long as the pointer",
    [FAULT_NOT_ITS_MEMORY] = "share the data through local memory",
    [FAULT_READ_ONLY] = "write to a copy",
    [FAULT_RACE] =
        "put a barrier between the accesses, use atomics, or give each work-item its own element",
    [FAULT_DIVERGENT_BARRIER] = "move the barrier out of the branch, and do not return before it",
    [FAULT_GROUP_ARGUMENTS] = "pass the same arguments in every work-item of the group",
    [FAULT_ASYNC_COPY] = "wait for the copy with wait_group_events before its memory is used",
    [FAULT_SIGNED_OVERFLOW] = "compute in an unsigned or a wider type",
    [FAULT_UNSEQUENCED] = "split the expression into statements",
    [FAULT_UNINITIALISED] = "give the variable or the local memory a value first",
    [FAULT_MISSING_RETURN] = "return a value on every path",
    [FAULT_INVALID_BOOL] = "keep the flag in an integer type",
    [FAULT_ALIASING] = "convert with as_type, or through a union",
    [FAULT_IMAGE] = "test the coordinates against the image's size, or launch a range that fits it",
    [FAULT_PRINTF] = "make the format agree with its arguments",
    [FAULT_INVALID_ARGUMENT] = "keep the built-in's argument in the range that OpenCL C allows",
    [FAULT_UNREACHABLE] = "remove the assumption, or make it hold",
};

const char *repair_advice(const Fault *fault) {
  if (strstr(fault->message, " as OpenCL allows"))
    return "do not rely on that result being exact: compute it in integers, or correct it "
           "afterwards";
  if (fault->kind == FAULT_RACE && !fault->repair && strstr(fault->message, "atomically writes") &&
      strstr(fault->message, " reads"))
    return "make the read atomic too: atomic_load, or in OpenCL C 1.x atomic_or(p, 0)";
  const char *advice =
      fault->repair ? repair_words[fault->repair].advice : fault_advice[fault->kind];
  return advice ? advice : "";
}

// The others rewrite OpenCL C.
Repairs repairs_for(const Fault *fault, const Source *source) {
  return fault->repair == REPAIR_SAME_BITS || (fault->repair && !source_is_module(source))
             ? 1U << fault->repair
             : 0;
}

const char *repairs_describe(Repairs repairs, Arena *arena) {
  Strings done = {0};
  for (unsigned repair = REPAIR_NONE + 1; repair < COUNT_OF(repair_words); repair++)
    if (repairs >> repair & 1)
      LIST_PUSH(arena, done, repair_words[repair].done);
  return text_join(done, "; ", arena);
}

// The token after the first argument of the call whose "(" is `token`.
static PpToken after_first_argument(PpToken token) {
  int depth = 0;
  for (token = pp_next(token);
       token.kind != PP_END && (depth || !(pp_is(token, ")") || pp_is(token, ",")));
       token = pp_next(token))
    depth += pp_is(token, "(") - pp_is(token, ")");
  return token;
}

static void widen_fences(const char *text, FILE *out) {
  PpToken before = pp_first("");
  for (PpToken token = pp_first(text); token.kind != PP_END;
       before = token, token = pp_next(token)) {
    bool is_barrier = pp_is(token, "barrier") || pp_is(token, "work_group_barrier") ||
                      pp_is(token, "sub_group_barrier");
    if (!is_barrier || !pp_is(pp_next(token), "(") || pp_is(before, "define") ||
        pp_is(before, "void"))
      continue;
    const char *start = pp_next(token).end;
    token = after_first_argument(pp_next(token));
    fprintf(out, "%.*sCLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE | (%.*s)", (int)(start - text),
            text, (int)(token.start - start), start);
    text = token.start;
  }
  fputs(text, out);
}

void repairs_apply(Repairs repairs, TestCase *test, Arena *arena) {
  Text text;
  FILE *out = text_begin(&text);
  if (repairs >> REPAIR_RESTRICT & 1)
    fputs("#define restrict\n#define __restrict\n#define __restrict__\n#line 1 \"kernel.cl\"\n",
          out);
  if (repairs >> REPAIR_FENCES & 1)
    widen_fences(test->source.text, out);
  else
    fputs(test->source.text, out);
  test->source.text = text_end(&text, arena);
  test->source.size = strlen(test->source.text);
  test->benign_races |= repairs >> REPAIR_SAME_BITS & 1;
}
