// The reducer's edits, and the planner that groups them. No driver runs.
#include "harness/reduce/cuts.h"
#include "harness/reduce/planner.h"
#include "oracles/support/base/random.h"
#include "tests/support/fixture.h"

// On one line, with single spaces.
static const char *flat(Arena *arena, const char *text) {
  Syntax syntax = syntax_parse(text, arena);
  return syntax_spell(&syntax, (Stretch){0, syntax.token_count}, arena);
}

static Edits list(Arena *arena, const char *text, unsigned kinds) {
  Syntax *syntax = ARENA_NEW(arena, Syntax);
  *syntax = syntax_parse(text, arena);
  return edits_list(syntax, "k", kinds, arena);
}

static const char *made_with(const Edits *edits, Edit *const *chosen, size_t count) {
  TestCase proposal = {0};
  edits_apply(edits, chosen, count, edits->arena, &proposal);
  return flat(edits->arena, proposal.source.text);
}

// What each edit of the kind makes of the text, a line for each, with a newline before the first.
static const char *versions(void **state, const char *text, EditKind kind) {
  Arena *arena = &((Fixture *)*state)->arena;
  Edits edits = list(arena, text, 1U << kind);
  const char *all = "\n";
  for (size_t i = 0; i < edits.all.count; i++)
    all = arena_printf(arena, "%s%s\n", all, made_with(&edits, &edits.all.items[i], 1));
  return all;
}

static void a_name_means_its_innermost_declaration(void **state) {
  Arena *arena = &((Fixture *)*state)->arena;
  Syntax syntax = syntax_parse(
      "#define M a\nint a; int f(int a, int b) { { int b = a; s.b = b; } return b; }", arena);
  Names names = names_find(&syntax, arena);
  const char *uses = "";
  for (size_t i = 0; i < names.bindings.count; i++)
    uses = arena_printf(arena, "%s%s%zu ", uses, names.bindings.items[i]->declarator.name->text,
                        names.bindings.items[i]->uses.count);
  assert_string_equal(uses, "a1 f0 a2 b1 b1 ");
}

static void what_an_edit_leaves_unused_goes_with_it(void **state) {
  assert_contains(versions(state,
                           "constant int t[2] = {1, 2}; int f(int x) { return t[x]; }"
                           "void k() { int idle; int a = 1; int b = a + 1; *p = f(b); *q = 0; }",
                           EDIT_STATEMENT),
                  "\nvoid k() { int idle; *q = 0; }\n");
}

static void a_call_stays_when_its_result_loses_its_use(void **state) {
  assert_contains(
      versions(state, "int f() { g(); } void k() { int a = f(); *p = a; }", EDIT_STATEMENT),
      "void k() { int a = f(); }\n");
}

static void a_link_of_a_chain_passes_its_input_on(void **state) {
  assert_contains(
      versions(state, "void k() { int a = g(); int b = a * 2 + 1; h(b); }", EDIT_INFLOW),
      "int b = a;");
}

static void a_struct_keeps_a_member_and_those_in_use(void **state) {
  assert_string_equal(
      versions(state, "struct s { int a; int b; }; void k(struct s *p) {}", EDIT_STATEMENT),
      "\nstruct s { int b; }; void k(struct s *p) {}\nstruct s { int a; }; void k(struct s *p) "
      "{}\n");
  assert_string_equal(versions(state, "struct s { int a; };", EDIT_STATEMENT), "\n");
  assert_null(strstr(versions(state, "struct s { int a; int b; } v; int w = v.b;", EDIT_STATEMENT),
                     "{ int a; }"));
}

static void a_label_keeps_a_statement(void **state) {
  assert_contains(versions(state, "void k() { goto end; end: g(); }", EDIT_STATEMENT), "end: ; }");
}

static void a_branch_becomes_its_body(void **state) {
  assert_string_equal(versions(state, "void k() { if (c) a(); else b(); }", EDIT_CONTROL),
                      "\nvoid k() { a(); }\nvoid k() { b(); }\nvoid k() { if (c) a(); }\n");
}

static void a_conditional_becomes_one_of_its_branches(void **state) {
  const char *all = versions(state, "int z;\n#if A\nint a;\n#else\n#if B\n#endif\nint b;\n#endif\n",
                             EDIT_CONTROL);
  assert_contains(all, "\nint z;\nint z; int a;\n");
  assert_contains(all, "#endif\n int b;\n");
}

static void a_value_moves_to_where_it_is_read(void **state) {
  assert_string_equal(versions(state, "void k() { int v = a + b; *p = v * 2; }", EDIT_VARIABLE),
                      "\nvoid k() { *p = (a + b) * 2; }\n");
  assert_string_equal(versions(state, "void k() { int v = 1; v = q[0].x; *p = v; }", EDIT_VARIABLE),
                      "\nvoid k() { *p = q[0].x; }\n");
}

static void a_function_is_inlined_under_free_names(void **state) {
  assert_string_equal(
      versions(state,
               "int f(int x, int *q, int idle) { int acc = x; *q = 1; return acc + x; }"
               "void k(int *p) { int acc = 2; *p = f(acc - 1, p, 7) * 3; }",
               EDIT_FUNCTION),
      "\nvoid k(int *p) { int acc = 2; int x = acc - 1; int acc2 = x; *p = 1; *p = (acc2 + x) * 3; "
      "}\n");
}

static void parameters_go_from_calls_and_cases(void **state) {
  Arena *arena = &((Fixture *)*state)->arena;
  Edits edits =
      list(arena, "void f(int x, int y) { g(y); } void k(int a, int b, int c) { f(1, b); }",
           1 << EDIT_PARAMETER);
  Argument arguments[] = {{.size = 1}, {.size = 2}, {.size = 3}};
  Case input = {.arguments = arguments, .argument_count = COUNT_OF(arguments)};
  TestCase proposal = {.input = &input};
  edits_apply(&edits, edits.all.items, edits.all.count, arena, &proposal);
  assert_string_equal(flat(arena, proposal.source.text),
                      "void f(int y) { g(y); } void k(int b) { f(b); }");
  assert_int_equal(input.argument_count, 1);
  assert_int_equal(arguments[0].size, 2);
}

static void an_expression_becomes_an_operand_or_a_constant(void **state) {
  static const char text[] = "void k() { *p = (int)(aa + b) * 17u; barrier(CLK_A | CLK_B); }";
  const char *operands = versions(state, text, EDIT_OPERAND);
  assert_contains(operands, "*p = 17u;");
  assert_contains(operands, "*p = (aa + b) * 17u;");
  assert_contains(operands, "*p = (int)(b) * 17u;");
  assert_contains(operands, "barrier(CLK_B);");
  assert_contains(versions(state, "void k() { read(a, b, c); }", EDIT_OPERAND), "read(a, c);");
  const char *constants = versions(state, text, EDIT_CONSTANT);
  assert_contains(constants, "*p = 0;");
  assert_contains(constants, "(1 + b)");
  assert_null(strstr(constants, "barrier(1"));
}

static void an_element_becomes_its_first_value(void **state) {
  const char *all =
      versions(state, "int t[2] = {5, 6}; void k() { f(t[1], t[i]); }", EDIT_CONSTANT);
  assert_contains(all, "f(6, t[i])");
  assert_contains(all, "f(t[0], t[i])");
  assert_null(strstr(all, "f(5, t[i])"));
  assert_contains(all, "f(t[1], 5)");
  assert_contains(all, "f(t[1], 6)");
}

static void details_go(void **state) {
  const char *all =
      versions(state, "void k(const int *p) { int a[2] = {1, 5u}; a[0] ^= 1; }", EDIT_DETAIL);
  assert_contains(all, "k(int *p)");
  assert_contains(all, "{1}");
  assert_contains(all, "{1, 5}");
  assert_contains(all, "a[0] = 1");
}

static void a_range_is_folded_into_fewer_dimensions(void **state) {
  const Case square = {.range = {.dimensions = 2, .global = {4, 6, 1}, .local = {2, 3, 1}}};
  Case input = square;
  TestCase proposal = {.input = &input};
  for (size_t number = 0; input.range.dimensions == 2; number++) {
    input = square;
    assert_true(cut_range(NULL, number, &((Fixture *)*state)->arena, &proposal));
  }
  assert_true(input.range.global[0] == 24 && input.range.local[0] == 6);
  assert_true(weigh_cases(&proposal) < weigh_cases(&(TestCase){.input = &square}));
}

// Reduces `text` for a failure that needs each of `needed`, two groups a round, and counts builds.
static const char *plan(Arena *arena, const char *text, unsigned kinds, Strings needed,
                        size_t *builds) {
  Planner planner = {0};
  for (bool has_more = true; has_more;) {
    Edits edits = list(arena, text, kinds);
    planner_begin(&planner, &edits, (double)weigh_text(text));
    Group groups[2];
    size_t count = 0;
    while (count < COUNT_OF(groups) && planner_choose(&planner, &groups[count]))
      count++;
    const size_t *moves = NULL;
    for (size_t i = 0; i < count; i++, ++*builds) {
      TestCase proposal = {0};
      const size_t *places =
          edits_apply(&edits, groups[i].edits.items, groups[i].edits.count, arena, &proposal);
      bool fails = true;
      for (size_t j = 0; j < needed.count; j++)
        fails &= syntax_has_word(proposal.source.text, needed.items[j]);
      planner_report(&planner, &groups[i], fails ? HURDLE_COUNT : HURDLE_FAILS);
      if (fails && !moves) {
        moves = places;
        text = proposal.source.text;
      }
    }
    if (moves)
      planner_move(&planner, moves);
    has_more = count || planner_forgive(&planner);
  }
  planner_free(&planner);
  return text;
}

static void the_planner_finds_a_few_statements_among_many_in_few_builds(void **state) {
  enum { STATEMENTS = 300 };
  Arena *arena = &((Fixture *)*state)->arena;
  Random random = {1};
  for (unsigned most_needed = 1; most_needed <= 8; most_needed++) {
    const char *text = "void k() {", *least = text;
    Strings needed = {0};
    for (unsigned i = 0; i < STATEMENTS; i++) {
      text = arena_printf(arena, "%s s%u();", text, i);
      if (random_below(&random, STATEMENTS - i) >= most_needed - needed.count)
        continue;
      LIST_PUSH(arena, needed, arena_printf(arena, "s%u", i));
      least = arena_printf(arena, "%s s%u();", least, i);
    }
    size_t builds = 0;
    assert_string_equal(flat(arena, plan(arena, arena_printf(arena, "%s }", text),
                                         EDITS_OF_STATEMENTS, needed, &builds)),
                        arena_printf(arena, "%s }", least));
    assert_in_range(builds, 1, 25 + 12 * most_needed);
  }
}

static void a_long_chain_goes_in_fewer_builds_than_it_has_links(void **state) {
  enum { LINKS = 120 };
  Arena *arena = &((Fixture *)*state)->arena;
  const char *text = "void k(int *in) { int t0 = source;", *needed[] = {"source", "sink"};
  for (unsigned i = 1; i <= LINKS; i++)
    text = arena_printf(arena, "%s int t%u = t%u * %uu + in[%u];", text, i, i - 1, 2 * i + 1, i);
  text = arena_printf(arena, "%s sink = t%d; }", text, LINKS);
  size_t builds = 0;
  assert_string_equal(flat(arena, plan(arena, text, EDITS_ALL, (Strings){needed, 2, 2}, &builds)),
                      "void k() { sink = source; }");
  assert_in_range(builds, 1, LINKS - 1);
}

static void a_refused_edit_is_remembered_as_it_moves_until_much_has_gone(void **state) {
  Arena *arena = &((Fixture *)*state)->arena;
  Planner planner = {0};
  Edits edits =
      list(arena, "void k() { int idle; if (c) needed(); }", 1 << EDIT_UNUSED | 1 << EDIT_CONTROL);
  Edit *idle = edits.all.items[0];
  edits.all.items++, edits.all.count--;
  Group group;
  planner_begin(&planner, &edits, 100);
  assert_true(planner_choose(&planner, &group));
  planner_report(&planner, &group, HURDLE_FAILS);

  TestCase proposal = {0};
  planner_move(&planner, edits_apply(&edits, &idle, 1, arena, &proposal));
  edits = list(arena, proposal.source.text, 1 << EDIT_CONTROL);
  planner_begin(&planner, &edits, 99);
  assert_false(planner_choose(&planner, &group));
  assert_false(planner_forgive(&planner));
  planner_begin(&planner, &edits, 50);
  assert_true(planner_forgive(&planner));
  assert_true(planner_choose(&planner, &group));
  planner_free(&planner);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(a_name_means_its_innermost_declaration),
      FIXTURE_TEST(what_an_edit_leaves_unused_goes_with_it),
      FIXTURE_TEST(a_call_stays_when_its_result_loses_its_use),
      FIXTURE_TEST(a_link_of_a_chain_passes_its_input_on),
      FIXTURE_TEST(a_struct_keeps_a_member_and_those_in_use),
      FIXTURE_TEST(a_label_keeps_a_statement),
      FIXTURE_TEST(a_branch_becomes_its_body),
      FIXTURE_TEST(a_conditional_becomes_one_of_its_branches),
      FIXTURE_TEST(a_value_moves_to_where_it_is_read),
      FIXTURE_TEST(a_function_is_inlined_under_free_names),
      FIXTURE_TEST(parameters_go_from_calls_and_cases),
      FIXTURE_TEST(an_expression_becomes_an_operand_or_a_constant),
      FIXTURE_TEST(an_element_becomes_its_first_value),
      FIXTURE_TEST(details_go),
      FIXTURE_TEST(a_range_is_folded_into_fewer_dimensions),
      FIXTURE_TEST(the_planner_finds_a_few_statements_among_many_in_few_builds),
      FIXTURE_TEST(a_long_chain_goes_in_fewer_builds_than_it_has_links),
      FIXTURE_TEST(a_refused_edit_is_remembered_as_it_moves_until_much_has_gone),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
