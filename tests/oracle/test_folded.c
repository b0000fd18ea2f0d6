// Uses of the CLK_ constants that clang folds away, and those that are fine.
#include "oracles/compiler/clang/folded.h"
#include "tests/support/fixture.h"

static void a_constants_number_is_not_relied_on(void **state) {
  Fixture *fixture = *state;
  static const char *const hidden[] = {"#if CLK_ADDRESS_CLAMP==4\n", "x;\n # elif CLK_R\n",
                                       "x = CLK_RGBA * 2;",          "x = 2*(CLK_RGBA);",
                                       "x = CLK_R == 0x10b0;",       "x = 0x10b0 != CLK_R;",
                                       "x = CLK_FLOAT + 1;",         "x = ~CLK_LOCAL_MEM_FENCE;"};
  static const char *const fine[] = {
      "barrier(CLK_LOCAL_MEM_FENCE + CLK_GLOBAL_MEM_FENCE); /* CLK_R * 2 */ *p = 1; // -CLK_R",
      "barrier(CLK_LOCAL_MEM_FENCE /* a */ | CLK_GLOBAL_MEM_FENCE);",
      "sampler_t s2 = CLK_FILTER_LINEAR | CLK_ADDRESS_NONE;",
      "#ifdef CLK_DEPTH\n#endif\n#if defined(CLK_R)\n",
      "if (order2 == CLK_R) x = CLK_RATE * 2 + MY_CLK_R * 2;",
      "if (order == CLK_R) *out = 1; else if (CLK_A == order) ++count;",
      "x = read_imagef(in, CLK_FILTER_LINEAR, at) * 2;",
      "CLK_R"};
  for (size_t i = 0; i < COUNT_OF(hidden); i++)
    assert_non_null(folded_find(hidden[i], &fixture->arena));
  for (size_t i = 0; i < COUNT_OF(fine); i++)
    assert_null(folded_find(fine[i], &fixture->arena));
}

int main(void) {
  const struct CMUnitTest tests[] = {FIXTURE_TEST(a_constants_number_is_not_relied_on)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
