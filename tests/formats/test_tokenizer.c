// C text becomes the preprocessing tokens that a compiler would see.
#include "oracles/support/base/text.h"
#include "oracles/support/base/tokenizer.h"
#include "tests/support/fixture.h"

#include <string.h>

// Each token as a letter for its kind and its spelling in brackets, a newline as a slash.
static const char *tokens_of(Fixture *fixture, const char *text) {
  Text shown;
  FILE *out = text_begin(&shown);
  char *spelling = arena_alloc(&fixture->arena, strlen(text) + 1);
  for (PpToken token = pp_first(text); token.kind != PP_END; token = pp_next(token)) {
    pp_copy(token, spelling);
    if (token.kind == PP_NEWLINE)
      fputc('/', out);
    else
      fprintf(out, "%c[%s]", "incsp"[token.kind - PP_IDENTIFIER], spelling);
  }
  return text_end(&shown, &fixture->arena);
}

#define assert_tokens(text, expected) assert_string_equal(tokens_of(*state, text), expected)

static void comments_are_blanks(void **state) {
  assert_tokens("a/* \" \n // */b // c /* \nd", "i[a]i[b]/i[d]");
  assert_tokens("a/*/ b */c/ /d", "i[a]i[c]p[/]p[/]i[d]");
  assert_true(pp_next(pp_first("a/**/b")).is_spaced);
  assert_false(pp_next(pp_first("a+")).is_spaced);
}

static void quotes_hide_what_is_in_them(void **state) {
  assert_tokens("\"/* \\\" ' \\\\\"x", "s[\"/* \\\" ' \\\\\"]i[x]");
  assert_tokens("'\"' '\\'' 'ab'", "c['\"']c['\\'']c['ab']");
}

static void numbers_are_pp_numbers(void **state) {
  assert_tokens("1.5e-3f-.5+0x1p+2 1u", "n[1.5e-3f]p[-]n[.5]p[+]n[0x1p+2]n[1u]");
  assert_tokens("0xe+1 1..2 v.s0 x1", "n[0xe+1]n[1..2]i[v]p[.]i[s0]i[x1]");
}

static void the_longest_token_wins(void **state) {
  assert_tokens("a+++b<<=...##@", "i[a]p[++]p[+]i[b]p[<<=]p[...]p[##]p[@]");
  assert_tokens("_a$\xc3\xa9", "i[_a$\xc3\xa9]");
}

static void a_splice_may_stand_anywhere(void **state) {
  assert_tokens("\\\nab\\\nc 1e\\\n+2 <\\\n< \"a\\\nb\"\\\n", "i[abc]n[1e+2]p[<<]s[\"ab\"]");
  assert_tokens("/\\\n* a *\\\n/ b // c \\\n d\ne", "i[b]/i[e]");
  assert_true(pp_is(pp_first("ab\\\nc"), "abc"));
  assert_false(pp_is(pp_first("ab\\\nc"), "ab"));
  assert_false(pp_next(pp_first("a\\\n+")).is_spaced);
}

static void a_directive_lasts_for_its_logical_line(void **state) {
  (void)state;
  const char *text = "/* a */ # define X \\\n /*\n*/ #\nb # if\n";
  PpToken token = pp_first(text);
  assert_false(pp_is_directive(token, "def"));
  assert_string_equal(pp_next_line(text), "b # if\n");
  for (unsigned i = 0; i < 8; i++, token = pp_next(token)) {
    assert_int_equal(pp_is_directive(token, "define"), i < 4);
    assert_int_equal(token.begins_line, i == 0 || i == 5);
    assert_false(pp_is_directive(token, "if"));
  }
}

static void what_is_not_closed_still_ends(void **state) {
  assert_tokens("don't /*\nb", "i[don]c['t /*]/i[b]");
  assert_tokens("\"a\\\\\n\nb", "s[\"a\\]/i[b]");
  assert_tokens("\"a\\", "s[\"a\\]");
  assert_tokens("a /* b\n*", "i[a]");
  assert_tokens("\\", "p[\\]");
  assert_int_equal(pp_next(pp_first("")).kind, PP_END);
  assert_string_equal(pp_next_line("a // b"), "");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(comments_are_blanks),
      FIXTURE_TEST(quotes_hide_what_is_in_them),
      FIXTURE_TEST(numbers_are_pp_numbers),
      FIXTURE_TEST(the_longest_token_wins),
      FIXTURE_TEST(a_splice_may_stand_anywhere),
      FIXTURE_TEST(a_directive_lasts_for_its_logical_line),
      FIXTURE_TEST(what_is_not_closed_still_ends),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
