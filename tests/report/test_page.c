// The page as a browser shows it, in headless Chromium.
#include "tests/support/command.h"

#include <string.h>

// The document after its script has run, without the script and its data.
static const char *render(Fixture *fixture, const char *page) {
  skip_without_program(fixture, "chromium");
  // It resolves no name, and so reaches no host.
  CommandResult browser =
      RUN(fixture, "chromium", "--headless", "--no-sandbox", "--disable-gpu",
          "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
          arena_printf(&fixture->arena, "--user-data-dir=%s", fixture_path(fixture, "profile")),
          "--dump-dom", arena_printf(&fixture->arena, "file://%s", page));
  assert_exit(browser, 0);
  assert_contains(browser.output, "</main>");
  *strstr(browser.output, "</main>") = '\0';
  return browser.output;
}

static void shows_a_finding_and_conformance_and_keeps_users_text_as_text(void **state) {
  Fixture *fixture = *state;
  fixture_write(fixture, "k/<b>bold.cl",
                "// </script><script>document.title = 'taken'</script> <!-- {{data}}\n"
                "kernel void shift(global uint *out) {\n"
                "  uint i = get_global_id(0), value = i;\n"
                "#ifdef PLANT\n  value += 100 * (i == 2 || i == 5);\n#endif\n"
                "  out[7 - i] = value;\n}\n");
  fixture_write(fixture, "k/broken.cl", "#error <img src=x>\n");
  const char *out = fixture_path(fixture, "out");
  assert_exit(RUN(fixture, "env", "POCL_EXTRA_BUILD_FLAGS=-DPLANT", CLVERDICT, "fuzz", "-o", out,
                  fixture_path(fixture, "k"), "--icd", POCL_ICD, "--cases", "1", "-j", "1", "--pin",
                  "global=8", "--pin", "local=4", "--pin", "global-offset=0"),
              1);
  assert_exit(RUN(fixture, "env", "POCL_EXTRA_BUILD_FLAGS=-DPLANT", CLVERDICT, "conform", "-o", out,
                  "--icd", POCL_ICD, "--only", "sqrt"),
              1);
  assert_exit(RUN(fixture, CLVERDICT, "report", out), 0);
  // The picture is of the work-items that stored, not of the elements.
  assert_contains(fixture_read(fixture, "out/index.html"), "11211211");

  const char *shown = render(fixture, fixture_path(fixture, "out/index.html"));
  assert_contains(shown, "<title>clverdict campaign</title>");
  assert_contains(shown, "<td>5</td><td>105</td>");
  assert_contains(shown, "2 of 8 wrong");
  assert_contains(shown, "pass</span> 0.5 of 3 ULP");
  assert_contains(shown, "the device lacks cl_khr_fp16");
  assert_contains(shown, "&lt;b&gt;bold.cl");
  assert_contains(shown, "// &lt;/script&gt;&lt;script&gt;");
  assert_contains(shown, "error: &lt;img src=x&gt;");
}

static void refuses_a_folder_that_is_no_campaign(void **state) {
  Fixture *fixture = *state;
  CommandResult result = RUN(fixture, CLVERDICT, "report", fixture->folder);
  assert_exit(result, 2);
  assert_contains(result.errors, "is not a campaign");
  fixture_write(fixture, "campaign.sqlite", "This is long enough to be taken for a header.\n");
  result = RUN(fixture, CLVERDICT, "report", fixture->folder);
  assert_exit(result, 2);
  assert_contains(result.errors, "not a database");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(shows_a_finding_and_conformance_and_keeps_users_text_as_text),
      FIXTURE_TEST(refuses_a_folder_that_is_no_campaign),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
