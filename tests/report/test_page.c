// The page as a reader meets it, in headless Chromium. The tests share one browser, and one
// campaign whose faults are planted: only the driver is given -DPLANT.
#include "oracles/support/base/file.h"
#include "oracles/support/base/json.h"
#include "tests/report/browser.h"

#include <stdlib.h>
#include <string.h>

#define PLANTED "env", "POCL_EXTRA_BUILD_FLAGS=-DPLANT", CLVERDICT
#define OUT "it's out"

static const char *const sources[][2] = {
    {"k/<b>bold.cl", "// </script><script>document.title = 'taken'</script> <!-- {{data}}\n"
                     "kernel void sound(global uint *out) {\n"
                     "  uint i = get_global_id(0), value = i;\n"
                     "  out[7 - i] = value;\n"
                     "}\n"
                     "\n"
                     "kernel void shift(global uint *out) {\n"
                     "  uint i = get_global_id(0), value = i;\n"
                     "#ifdef PLANT\n"
                     "  value += 100 * (i == 2 || i == 5);\n"
                     "#endif\n"
                     "  out[7 - i] = value;\n"
                     "}\n"},
    {"k/put.h", "void put(global float4 *to, float value) {\n"
                "#ifdef PLANT\n"
                "  value = as_float(as_uint(value) + 3);\n"
                "#endif\n"
                "  to[get_global_id(0)] = (float4)(1, 1, value, 1);\n"
                "}\n"},
    {"k/included.cl", "#include \"put.h\"\n"
                      "kernel void spread(global float4 *lanes) {\n"
                      "  put(lanes, 2);\n"
                      "}\n"},
    {"k/broken.cl",
     "#error <img src=x> "
     "a_reason_in_one_word_that_is_wider_than_any_window_a_reason_in_one_word_that_is_wider_"
     "than_any_window_a_reason_in_one_word_that_is_wider_than_any_window_and_its_end\n"},
    {"k/racy.cl", "kernel void racy(global int *out) {\n"
                  "  local int last;\n"
                  "  last = get_local_id(0);\n"
                  "  out[get_global_id(0)] = last;\n"
                  "}\n"},
    {"paint.cl", "kernel void paint(write_only image2d_t picture) {\n"
                 "  int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
                 "  uint4 colour = 7;\n"
                 "#ifdef PLANT\n"
                 "  colour.y += at.x == 3 && at.y == 1;\n"
                 "#endif\n"
                 "  write_imageui(picture, at, colour);\n"
                 "}\n"},
    {"paint.json",
     "{\"format\": 1, \"source\": \"paint.cl\", \"kernel\": \"paint\", \"global_size\": [4, 2],\n"
     " \"arguments\": [{\"kind\": \"image\", \"image\": \"2d\", \"order\": \"RGBA\",\n"
     "   \"channel_type\": \"UNSIGNED_INT8\", \"width\": 4, \"height\": 2, \"repeat\": [0]}]}\n"},
};

typedef struct {
  Fixture *fixture;
  Browser browser;
  const char *page; // NULL until the campaign has been made.
} Shared;

static int set_up(void **state) {
  Shared *shared = *state = calloc(1, sizeof *shared);
  return shared ? fixture_set_up((void **)&shared->fixture) : -1;
}

static int tear_down(void **state) {
  Shared *shared = *state;
  browser_stop(&shared->browser);
  fixture_tear_down((void **)&shared->fixture);
  free(shared);
  return 0;
}

static const char *write_page(Fixture *fixture, const char *name, const char *option) {
  assert_exit(RUN(fixture, CLVERDICT, "report", fixture_path(fixture, name), option), 0);
  return path_join(&fixture->arena, fixture_path(fixture, name), "index.html");
}

static void make_campaign(Fixture *fixture) {
  const char *out = fixture_path(fixture, OUT);
  for (size_t i = 0; i < COUNT_OF(sources); i++)
    fixture_write(fixture, sources[i][0], sources[i][1]);
  assert_exit(RUN(fixture, PLANTED, "fuzz", "-o", out, fixture_path(fixture, "k"), "--icd",
                  POCL_ICD, "--cases", "1", "-j", "1", "--pin", "global=8", "--pin", "local=4",
                  "--pin", "global-offset=0"),
              1);
  assert_exit(RUN(fixture, PLANTED, "run", "-o", out, fixture_path(fixture, "paint.json"), "--icd",
                  POCL_ICD),
              1);
  assert_exit(RUN(fixture, PLANTED, "conform", "-o", out, "--icd", POCL_ICD, "--only", "sqrt"), 1);
}

// Gives the browser, on the campaign's page.
static Browser *visit(Shared *shared) {
  if (!shared->browser.process.id)
    browser_start(&shared->browser, shared->fixture);
  if (!shared->page) {
    make_campaign(shared->fixture);
    shared->page = write_page(shared->fixture, OUT, NULL);
  }
  browser_resize(&shared->browser, 1280);
  browser_open(&shared->browser, shared->page, "");
  return &shared->browser;
}

static const char *finding_id(Browser *browser, const char *kernel) {
  return browser_ask(browser,
                     arena_printf(browser->arena,
                                  "campaign.findings.find((one) => one.detail.kernel === '%s').id",
                                  kernel));
}

// For a test that changes the campaign.
static const char *copy_campaign(Fixture *fixture, const char *from, const char *name) {
  assert_exit(RUN(fixture, "cp", "-R", fixture_path(fixture, from), fixture_path(fixture, name)),
              0);
  return fixture_path(fixture, name);
}

static void set_in_finding(Browser *browser, const char *out, const char *kernel, const char *key,
                           const char *value) {
  const char *path =
      arena_printf(browser->arena, "%s/findings/%s/finding.json", out, finding_id(browser, kernel));
  json_t *record = json_load_file(path, 0, NULL);
  assert_false(json_object_set_new(record, key, json_string(value)) ||
               json_dump_file(record, path, 0));
  json_decref(record);
}

static void opens_on_each_drivers_bugs_with_the_new_ones_first(void **state) {
  Shared *shared = *state;
  Fixture *fixture = shared->fixture;
  Browser *browser = visit(shared);
  const char *out = copy_campaign(fixture, OUT, "night");
  set_in_finding(browser, out, "shift", "ground", "unclear");
  set_in_finding(browser, out, "paint", "guilty_pass", "GVNPass");
  fixture_write(
      fixture, "night/grouping.json",
      arena_printf(
          &fixture->arena,
          "{\"format\": 1, \"split\": [{\"findings\": [\"%s\"]}, {\"findings\": [\"%s\"]}]}",
          finding_id(browser, "shift"), finding_id(browser, "paint")));
  fixture_write(fixture, "night/bugs.json",
                arena_printf(&fixture->arena,
                             "{\"format\": 1, \"bugs\": [\n"
                             " {\"key\": \"rusticl:wrong-code:needs=union\", \"state\": \"known\", "
                             "\"title\": \"Absent\"},\n"
                             " {\"key\": \"pocl:wrong-code:needs=packed\", \"state\": \"fixed\", "
                             "\"title\": \"<i>Gone\"},\n"
                             " {\"key\": \"pocl:wrong-code:needs=vector\", \"state\": \"known\", "
                             "\"findings\": [\"%s\"]}]}",
                             finding_id(browser, "spread")));
  const char *page = write_page(fixture, "night", NULL);
  // Whatever seeds/bugs holds, only the first bug is to look like one of them.
  assert_exit(RUN(fixture, "sed", "-Ei",
                  "s/(\"looks_like\":\")[^\"]*/\\1/g; s/\"looks_like\":\"/&twin/", page),
              0);
  browser_open(browser, page, "");
  assert_string_equal(browser_texts(browser, "section:first-of-type h2, h3"),
                      "Bugs|pocl 2 new, 1 known, 1 fixed|rusticl 1 known");
  assert_string_equal(browser_texts(browser, "h4 .tag"), "new|new|known|fixed|known");
  assert_string_equal(
      browser_ask(browser, "all('.bug').map((bug) => /cl, (\\w+)|$/.exec(bug.innerText)[1])"),
      "paint,shift,spread,,");
  assert_string_equal(browser_texts(browser, ".facts > *"),
                      "1 finding|Guilty: GVNPass|Looks like our known bug twin|1 finding|"
                      "The specification is unclear here|1 finding|"
                      "Its saved examples now pass|Not met in this run");
  assert_string_equal(browser_texts(browser, ".fixed h4, .fixed .key"),
                      "fixed <i>Gone|pocl:wrong-code:needs=packed");

  browser_focus(browser, "[name='bugs.state']");
  browser_type(browser, "k");
  assert_string_equal(browser_texts(browser, "h3, #bugs [role=status]"),
                      "2 of 5|pocl 1 known|rusticl 1 known");

  const char *known = arena_printf(&fixture->arena, "--known=%s", fixture_path(fixture, OUT));
  copy_campaign(fixture, OUT, "again");
  browser_open(browser, write_page(fixture, "again", known), "");
  assert_string_equal(
      browser_ask(browser, "[all('.bug.new').length, all('.bug.known .finding').length]"), "0,3");
}

static void marks_the_line_of_the_store_and_not_its_twin_in_another_kernel(void **state) {
  Browser *browser = visit(*state);
  browser_click(browser, ".finding", "shift");
  const char *lines = "all('.listing > span').map((line) => line.dataset.line + line.className)";
  assert_string_equal(browser_ask(browser, lines), "7,8,9,10,11,12blamed,13");
  browser_click(browser, ".fold", "Show lines 1 to 6");
  assert_string_equal(browser_ask(browser, lines), "1,2,3,4,5,6,7,8,9,10,11,12blamed,13");

  browser_click(browser, ".finding", "spread");
  assert_string_equal(browser_texts(browser, ".blamed"),
                      "  to[get_global_id(0)] = (float4)(1, 1, value, 1);");
  assert_contains(browser_texts(browser, ".detail"), "Line 7 (put.h:5) stores");
}

static void marks_the_line_in_a_reduced_finding(void **state) {
  Shared *shared = *state;
  Fixture *fixture = shared->fixture;
  Browser *browser = visit(shared);
  // Oclgrind builds the reducer's many candidates fastest.
  skip_without_program(fixture, "oclgrind");
  const char *out = fixture_path(fixture, "reduced"), *plant = "OCLGRIND_BUILD_OPTIONS=-DPLANT";
  const char *source = fixture_write(fixture, "tiny.cl",
                                     "// Reduction removes this line,\n// and this one.\n"
                                     "#ifndef PLANT\n#define PLANT 0\n#endif\n"
                                     "kernel void tiny(global int *out) {\n  *out = PLANT;\n}\n");
  assert_exit(RUN(fixture, "env", plant, CLVERDICT, "fuzz", "-o", out, source, "--icd",
                  OCLGRIND_LIBRARY, "--cases", "1", "--pin", "global=1"),
              1);
  assert_exit(RUN(fixture, "env", plant, CLVERDICT, "reduce", out), 0);
  browser_open(browser, write_page(fixture, "reduced", NULL), "");
  browser_click(browser, ".finding", "tiny");
  assert_contains(browser_texts(browser, "h5"), "Kernel tiny, reduced");
  assert_null(strstr(browser_texts(browser, ".listing"), "Reduction removes"));
  assert_contains(browser_texts(browser, ".blamed"), "*out = PLANT;");
}

static void shows_the_launch_the_values_and_the_switches(void **state) {
  Shared *shared = *state;
  Browser *browser = visit(shared);
  browser_click(browser, ".finding", "shift");
  assert_contains(browser_texts(browser, ".launch > *"),
                  "global size 8, local size 4|out: global uint[8] = ");
  assert_contains(browser_texts(browser, ".detail td"),
                  "out[2]|5|105|0x69|out[5]|2|102|0x66|-cl-opt-disable\n");
  assert_contains(browser_texts(browser, ".detail p"), "2 of 8 values are wrong");
  // The picture is of the work-items that stored, not of the elements.
  assert_contains(fixture_read(shared->fixture, OUT "/index.html"), "11211211");
  assert_contains(browser_texts(browser, ".detail canvas + *"), "2 of 8 wrong");

  browser_click(browser, ".finding", "spread");
  assert_contains(browser_texts(browser, ".detail td"), "lanes[1].s2|2|2.0000007 (3 ULP outside)|");
  browser_click(browser, ".finding", "paint");
  assert_contains(browser_texts(browser, ".detail td"), "picture(3, 1).g|7|8|");
  assert_contains(browser_texts(browser, ".launch > *"),
                  "global size 4 x 2, local size NULL|picture: image");
}

static void the_command_that_it_copies_replays_the_finding(void **state) {
  Shared *shared = *state;
  Fixture *fixture = shared->fixture;
  Browser *browser = visit(shared);
  browser_click(browser, ".finding", "paint");
  browser_click(browser, ".copy", "Copy");
  browser_focus(browser, "[name='kernels.find']");
  browser_paste(browser);
  const char *command = browser_ask(browser, "document.activeElement.value");
  CommandResult result =
      RUN(fixture, "env", arena_printf(&fixture->arena, "PATH=%s:%s", BUILD_FOLDER, getenv("PATH")),
          "sh", "-c", command);
  assert_exit(result, 1);
  assert_contains(result.output, "picture(3, 1).g is 8");
}

// The controls' values / the open finding's kernel / how many findings show / whether the kernel
// that was not checked shows.
static const char *view(Browser *browser) {
  return browser_ask(
      browser,
      "[all('input, select').map((one) => one.value).filter(Boolean),"
      " all('.detail h5').map((one) => /^Kernel (.*)|$/.exec(one.innerText)[1]).filter(Boolean),"
      " all('.finding').length, all('#kernels')[0].innerText.includes('broken.cl')].join('/')");
}

static void links_and_back_and_forward_restore_the_filters_and_the_open_finding(void **state) {
  Shared *shared = *state;
  Browser *browser = visit(shared);
  static const char *const views[] = {"//3/true", "wrong-result//3/true",
                                      "bold,wrong-result//1/true", "bold,wrong-result/shift/1/true",
                                      "bold,wrong-result,checked/shift/1/false"};
  browser_focus(browser, "[name='bugs.kind']");
  browser_type(browser, "w");
  browser_focus(browser, "[name='bugs.find']");
  browser_type(browser, "bold");
  browser_click(browser, ".finding", "shift");
  browser_click(browser, "nav a", "Kernels");
  browser_focus(browser, "[name='kernels.status']");
  browser_type(browser, "ch");
  assert_string_equal(view(browser), views[4]);
  const char *fragment = browser_ask(browser, "location.hash");
  for (size_t step = 4; step--;) {
    browser_go(browser, -1);
    assert_string_equal(view(browser), views[step]);
  }
  for (size_t step = 1; step <= 4; step++) {
    browser_go(browser, 1);
    assert_string_equal(view(browser), views[step]);
  }
  browser_open(browser, shared->page, fragment);
  assert_string_equal(view(browser), views[4]);
  assert_string_equal(
      browser_ask(browser, "all('.finding').map((one) => "
                           "one.getBoundingClientRect().top).map((top) => top >= 0 && top < 200)"),
      "true");

  browser_open(browser, shared->page, "#finding=%3Cb%3Egone&bugs.kind=crash");
  assert_string_equal(view(browser), "crash//0/true");
  assert_contains(browser_texts(browser, "#bugs"),
                  "names a finding that is not on this page: <b>gone");
}

static void a_link_opens_a_finding_that_is_not_among_its_bugs_first(void **state) {
  Shared *shared = *state;
  Fixture *fixture = shared->fixture;
  Browser *browser = visit(shared);
  const char *out = copy_campaign(fixture, OUT, "many"), *id = finding_id(browser, "paint");
  set_in_finding(browser, out, "paint", "id", "");
  for (int i = 0; i < 5; i++)
    copy_campaign(fixture, arena_printf(&fixture->arena, "many/findings/%s", id),
                  arena_printf(&fixture->arena, "many/findings/z%d", i));
  const char *page = write_page(fixture, "many", NULL);
  browser_open(browser, page, "#bugs.find=paint");
  assert_contains(view(browser), "paint//3/");
  browser_click(browser, ".bug .more", "3 left");
  assert_contains(view(browser), "paint//6/");
  browser_open(browser, page, "#bugs.find=paint&finding=z4");
  assert_contains(view(browser), "paint/paint/6/");
  assert_contains(browser_texts(browser, ".command"), "many/findings/z4");
}

static void assert_nothing_is_cut_off(Browser *browser) {
  static const int widths[] = {360, 640, 1280};
  for (size_t i = 0; i < COUNT_OF(widths); i++) {
    browser_resize(browser, widths[i]);
    assert_string_equal(
        browser_ask(browser,
                    "all('html, main :not(input, select, option, svg *)').filter((one) =>"
                    " one.scrollWidth > one.clientWidth + 1 && one.clientWidth ||"
                    " one.getBoundingClientRect().right > document.documentElement.clientWidth)"
                    ".map((one) => `${innerWidth}: ${one.tagName}.${one.className}`)"),
        "");
  }
}

static void nothing_is_cut_off_in_a_narrow_window(void **state) {
  Browser *browser = visit(*state);
  assert_contains(browser_texts(browser, "#kernels .prose"), "and_its_end");
  assert_nothing_is_cut_off(browser);
  assert_string_equal(browser_ask(browser, "all('.stacked').length"), "0");
  browser_resize(browser, 360);
  browser_click(browser, ".finding", "spread");
  browser_click(browser, "#conformance .opener", "sqrt");
  browser_click(browser, "#kernels .opener", "racy");
  assert_string_equal(browser_ask(browser, "all('.detail').length"), "3");
  assert_nothing_is_cut_off(browser);
  browser_click(browser, "#kernels .opener", "broken");
  assert_nothing_is_cut_off(browser);
}

static void shows_conformance_and_kernels_problems(void **state) {
  Browser *browser = visit(*state);
  assert_contains(browser_texts(browser, "#conformance td"), "pass 0.5 of 3 ULP");
  assert_contains(browser_texts(browser, "#conformance td"), "the device lacks cl_khr_fp16");
  assert_contains(browser_texts(browser, "#kernels .prose"), "It may be at fault itself");
  browser_click(browser, "#kernels .opener", "racy");
  assert_contains(browser_texts(browser, ".detail td"), "kernel|racy.cl:3|");
}

static void keeps_users_text_as_text(void **state) {
  Browser *browser = visit(*state);
  browser_click(browser, ".finding", "<b>bold.cl, shift");
  browser_click(browser, "#kernels .opener", "sound");
  assert_contains(browser_texts(browser, "#kernels .listing"),
                  "// </script><script>document.title = 'taken'</script> <!-- {{data}}");
  assert_contains(browser_texts(browser, "#kernels .prose"), "error: <img src=x>");
  assert_string_equal(
      browser_ask(browser, "[document.title, all('img, .finding b').length, all('script').length]"),
      "clverdict campaign,0,2");
}

static void a_keyboard_is_enough(void **state) {
  Browser *browser = visit(*state);
  const char *open =
      "[all('.detail').length, document.activeElement.getAttribute('aria-expanded')]";
  browser_focus(browser, "[name='bugs.target']");
  browser_type(browser, "\t\r");
  assert_string_equal(browser_ask(browser, open), "1,true");
  browser_type(browser, " ");
  assert_string_equal(browser_ask(browser, open), "0,false");
  browser_type(browser, " \t");
  assert_string_equal(browser_texts(browser, ":focus"), "report.md");
}

// WCAG 2's level AA asks for a ratio of 4.5 between text and its background.
static void all_text_has_enough_contrast(void **state) {
  Browser *browser = visit(*state);
  browser_click(browser, ".finding", "shift");
  browser_click(browser, "#kernels .opener", "racy");
  for (int is_dark = 1; is_dark >= 0; is_dark--) {
    browser_set_dark(browser, is_dark);
    const char *least = browser_ask(
        browser,
        "(() => {"
        " const light = (colour) => colour.match(/\\d+/g).map((part) => part / 255)"
        "   .map((part) => part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4)"
        "   .reduce((sum, part, i) => sum + part * [0.2126, 0.7152, 0.0722][i], 0.05);"
        " const behind = (one, colour = getComputedStyle(one).backgroundColor) =>"
        "   colour.startsWith('rgba') ? behind(one.parentElement) : colour;"
        " return Math.min(...all('header *, main *').map((one) => "
        "light(getComputedStyle(one).color) / light(behind(one)))"
        "   .map((ratio) => Math.max(ratio, 1 / ratio))); })()");
    if (!(strtod(least, NULL) >= 4.5))
      fail_with("the least contrast is %s", least);
  }
}

static void shows_a_campaign_of_the_first_release(void **state) {
  Shared *shared = *state;
  Fixture *fixture = shared->fixture;
  Browser *browser = visit(shared);
  copy_campaign(fixture, SOURCE_FOLDER "/tests/released/1", "released");
  fixture_write(fixture, "released/findings/a-bad-one/finding.json", "{");
  browser_open(browser, write_page(fixture, "released", NULL), "");
  assert_string_equal(browser_texts(browser, "h3"), "pocl 1 new");
  assert_contains(browser_texts(browser, "#bugs > p"), "a-bad-one");
  browser_click(browser, ".finding", "marks[2] is 21181015");
  assert_contains(browser_texts(browser, ".blamed"), "marks[");
  assert_contains(browser_texts(browser, ".launch"), "marks: global");
}

static void refuses_a_folder_that_is_no_campaign(void **state) {
  Fixture *fixture = ((Shared *)*state)->fixture;
  const char *folder = path_folder(&fixture->arena, fixture_write(fixture, "other/notes", ""));
  CommandResult result = RUN(fixture, CLVERDICT, "report", folder);
  assert_exit(result, 2);
  assert_contains(result.errors, "is not a campaign");
  fixture_write(fixture, "other/campaign.sqlite",
                "This is long enough to be taken for a header.\n");
  result = RUN(fixture, CLVERDICT, "report", folder);
  assert_exit(result, 2);
  assert_contains(result.errors, "not a database");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(opens_on_each_drivers_bugs_with_the_new_ones_first),
      cmocka_unit_test(marks_the_line_of_the_store_and_not_its_twin_in_another_kernel),
      cmocka_unit_test(marks_the_line_in_a_reduced_finding),
      cmocka_unit_test(shows_the_launch_the_values_and_the_switches),
      cmocka_unit_test(the_command_that_it_copies_replays_the_finding),
      cmocka_unit_test(links_and_back_and_forward_restore_the_filters_and_the_open_finding),
      cmocka_unit_test(a_link_opens_a_finding_that_is_not_among_its_bugs_first),
      cmocka_unit_test(nothing_is_cut_off_in_a_narrow_window),
      cmocka_unit_test(shows_conformance_and_kernels_problems),
      cmocka_unit_test(keeps_users_text_as_text),
      cmocka_unit_test(a_keyboard_is_enough),
      cmocka_unit_test(all_text_has_enough_contrast),
      cmocka_unit_test(shows_a_campaign_of_the_first_release),
      cmocka_unit_test(refuses_a_folder_that_is_no_campaign),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
