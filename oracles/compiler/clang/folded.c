// Looks for a CLK_ constant in an #if, or next to an arithmetic operator. Only the operators that
// stand beside the name count, so arithmetic that a macro of the source adds is not seen.
// It also looks for sizeof with the name of a type whose size is the driver's.
#include "oracles/compiler/clang/folded.h"

#include "oracles/compiler/lower/named.h"
#include "oracles/support/base/tokenizer.h"

#include <string.h>

// Whether the operator `sign`, whose other operand is `other`, is arithmetic or a test against a
// number. `edge` is its character that faces the constant.
static bool is_arithmetic(PpToken sign, char edge, PpToken other) {
  bool needs_number = pp_is(sign, "+") || pp_is(sign, "==") || pp_is(sign, "!=");
  return sign.kind == PP_PUNCTUATOR &&
         (needs_number ? other.kind == PP_NUMBER : strchr("*/%^~<>-", edge) != NULL);
}

// What comes before a token.
typedef struct {
  size_t brackets;     // The opening ones that stand right before it.
  PpToken sign, other; // The two tokens before those.
} Before;

static bool is_computed_with(Before before, PpToken name) {
  PpToken after = pp_next(name);
  for (; before.brackets && pp_is(after, ")"); before.brackets--)
    after = pp_next(after);
  return is_arithmetic(after, *after.start, pp_next(after)) ||
         (!before.brackets && before.sign.kind == PP_PUNCTUATOR &&
          is_arithmetic(before.sign, before.sign.end[-1], before.other));
}

// OpenCL C, "The sizeof Operator". The size of a bool is left out: it is 1 on every known driver.
static bool has_open_size(PpToken type) {
  static const char *const names[] = {"event_t",
                                      "sampler_t",
                                      "queue_t",
                                      "ndrange_t",
                                      "clk_event_t",
                                      "reserve_id_t",
                                      "image1d_t",
                                      "image1d_buffer_t",
                                      "image1d_array_t",
                                      "image2d_t",
                                      "image2d_array_t",
                                      "image2d_depth_t",
                                      "image2d_array_depth_t",
                                      "image3d_t"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (pp_is(type, names[i]))
      return true;
  return false;
}

const char *folded_find(const char *text, Arena *arena) {
  Arena scratch = {0};
  const char *use = NULL;
  Before before = {0};
  bool in_condition = false;
  for (PpToken token = pp_first(strstr(text, "CLK_") || strstr(text, "sizeof") ? text : "");
       !use && token.kind != PP_END; token = pp_next(token)) {
    in_condition = (in_condition || token.begins_line) && !pp_is(token, "defined") &&
                   (pp_is_directive(token, "if") || pp_is_directive(token, "elif"));
    int length = (int)(token.end - token.start);
    if (!strncmp(token.start, "CLK_", 4) && (in_condition || is_computed_with(before, token)) &&
        named_is_name(token.start, (size_t)length, &scratch))
      use = arena_printf(arena, "a use of the number of %.*s, which is the driver's", length,
                         token.start);
    if (before.brackets && pp_is(before.sign, "sizeof") && has_open_size(token))
      use = arena_printf(arena, "the size of %.*s, which is the driver's", length, token.start);
    if (pp_is(token, "("))
      before.brackets++;
    else
      before = (Before){0, token, before.brackets ? (PpToken){0} : before.sign};
  }
  arena_free(&scratch);
  return use;
}
