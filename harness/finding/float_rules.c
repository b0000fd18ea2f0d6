// Lists the specification's rules for the float operations that a kernel has, with the bounds that
// the oracle uses for them.
#include "fuzz/syntax/syntax.h"
#include "harness/finding/documents.h"
#include "oracles/semantics/builtins/table.h"
#include "oracles/semantics/numeric/arithmetic.h"
#include "oracles/support/base/text.h"

#include <math.h>

static bool calls(const Syntax *syntax, const char *name) {
  for (const Token *token = syntax->tokens; token < syntax->tokens + syntax->token_count; token++)
    if (token_is(token, name) ? token_is(token + 1, "(")
                              : token->kind == TOKEN_DIRECTIVE && strstr(token->text, name))
      return true;
  return false;
}

// Whether one of `operators` joins two operands, outside a subscript and a loop's header.
static bool computes(const Syntax *syntax, const char *operators) {
  const Token *tokens = syntax->tokens;
  for (size_t i = 1; i < syntax->token_count; i++) {
    bool declares = token_is(&tokens[i], "*") &&
                    (token_is_among(&tokens[i + 2], " , ) ") || token_is(&tokens[i + 1], ")")) &&
                    tokens[i - 1].kind == TOKEN_WORD &&
                    (i < 2 || tokens[i - 2].kind == TOKEN_WORD || token_is(&tokens[i + 1], ")"));
    if (token_is(&tokens[i], "[") || token_is(&tokens[i - 1], "for"))
      i = tokens[i].next - 1;
    else if (token_is_among(&tokens[i], operators) && !declares &&
             (tokens[i - 1].kind != TOKEN_SIGN || token_is_among(&tokens[i - 1], " ) ] ")))
      return true;
  }
  return false;
}

static const char *bound(const char *name, Scalar scalar, double ulps, Arena *arena) {
  return arena_printf(
      arena, "- `%s` of a %s is %s, in the full profile.", name, scalar_name(scalar),
      ulps > 0.5 ? arena_printf(arena, "within %g ULP", ulps) : "correctly rounded");
}

const char *float_rules_of(const Finding *finding, const char *code, Arena *arena) {
  Scalar scalar = finding->mismatches[0].scalar;
  if (finding->kind != FAILURE_WRONG_RESULT || !scalar_is_float(scalar))
    return "";
  Syntax syntax = syntax_parse(code, arena);
  const char *options = finding->test.options ? finding->test.options : "";
  bool adds = computes(&syntax, " + - += -= "), multiplies = computes(&syntax, " * *= ");
  Strings rules = {0};
  if (strstr(options, "-cl-fast-relaxed-math") || strstr(options, "-cl-unsafe-math"))
    LIST_PUSH(arena, rules,
              "- The build options relax the bounds, and the expected values allow for that.");
  else if (adds || multiplies)
    LIST_PUSH(arena, rules,
              "- `+`, `-` and `*` are correctly rounded, in the source's order: no build option "
              "here allows reordering.");
  if (adds && multiplies)
    LIST_PUSH(arena, rules,
              "- Where contraction is on, a product that feeds a sum may be fused or not.");
  FloatMode mode = {.exact_divide_sqrt = strstr(options, "-cl-fp32-correctly-rounded-divide-sqrt")};
  if (computes(&syntax, " / /= "))
    LIST_PUSH(arena, rules, bound("/", scalar, float_divide_ulps(&mode, scalar), arena));
  if (calls(&syntax, "sqrt"))
    LIST_PUSH(arena, rules, bound("sqrt", scalar, float_sqrt_ulps(&mode, scalar), arena));
  if (calls(&syntax, "fma"))
    LIST_PUSH(arena, rules, bound("fma", scalar, 0, arena));
  size_t general = rules.count;
  for (const Builtin *builtin = builtin_table; builtin < builtin_table + builtin_count; builtin++) {
    const Accuracy *accuracy = &builtin->accuracy;
    double ulps = scalar == SCALAR_HALF    ? accuracy->half
                  : scalar == SCALAR_FLOAT ? accuracy->single
                                           : accuracy->twice;
    const char *rule = ulps > 0.5 && calls(&syntax, builtin->name)
                           ? bound(builtin->name, scalar, ulps, arena)
                           : NULL;
    if (rule && !text_is_among(rule, rules))
      LIST_PUSH(arena, rules, rule);
  }
  const Mismatch *first = finding->mismatches;
  double expected = scalar_to_double(scalar, first->expected.low);
  bool is_edge = !(first->expected.state & VALUE_RANGE) &&
                 (expected == 0 || !isfinite(expected) || isinf(gravity_ulps(first)));
  if (is_edge || (rules.count > general && !first->expected.state))
    LIST_PUSH(arena, rules,
              "- Results for zeros, infinities and NaNs are prescribed exactly, by \"Edge Case "
              "Behavior\" and C99's annex F.");
  return text_join(rules, "\n", arena);
}
