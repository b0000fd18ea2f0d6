// Each route has a fault planted in a real driver, which a plain `fuzz --time` must find and put
// down to that route. Faults share a campaign, as starting drivers is most of the cost.
//
// With the name of a fault as its argument, this tries that one alone, and says how long it took.
#include "harness/routes/route.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/json.h"
#include "oracles/support/base/text.h"
#include "tests/routes/planted.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

// rusticl starts sooner, but lacks some routes, and its 25.0 fails the route `image` by itself. A
// fault of sub-buffers spoils every case.
typedef enum { ON_RUSTICL, ON_POCL, IN_SUB_BUFFERS } Company;

typedef struct {
  const char *route, *name;
  Company company;
} Planting;

static const Planting faults[] = {
    {"binary", "binary-loses-options", ON_RUSTICL},
    {"link", "compile-loses-options", ON_RUSTICL},
    {"library", "library-loses-object", ON_POCL},
    {"write-read", "read-overruns-host", ON_RUSTICL},
    {"sub-buffer", "origin-ignored", IN_SUB_BUFFERS},
    {"map", "unmap-writes-nothing", ON_RUSTICL},
    {"copy-host-ptr", "tail-not-copied", ON_RUSTICL},
    {"use-host-ptr", "host-pointer-rounded", ON_RUSTICL},
    {"fill", "pattern-cut-short", ON_RUSTICL},
    {"copy", "copy-loses-tail", ON_RUSTICL},
    {"rect", "slice-pitch-ignored", ON_RUSTICL},
    {"image", "image-offset-ignored", ON_POCL},
    {"svm", "interior-pointer-rounded", ON_POCL},
    {"events", "marker-drops-waits", ON_RUSTICL},
    {"out-of-order", "one-wait-only", ON_POCL},
    {"two-queues", "other-queue-ignored", ON_POCL},
    {"set-again", "launch-forgets-value", ON_POCL},
    {"clone", "clone-loses-value", ON_RUSTICL},
    {"command-buffer", "replayed-once", ON_POCL},
    {"rebuild", "built-only-once", ON_POCL},
    {"native", "native-kernel-skipped", ON_POCL},
    {"query", "wrong-answer", ON_RUSTICL},
    {"release", "retain-ignored", ON_POCL},
};

typedef struct {
  Fixture *fixture;
  const char *icd;
  bool is_missing[COUNT_OF(faults)];
  Strings seen; // The findings that have been looked at.
  double start;
} Hunt;

// The driver has bugs of its own, whose repro.c fails without the layer too.
static bool shows(const Hunt *hunt, const char *finding, const Planting *fault) {
  Fixture *fixture = hunt->fixture;
  const char *route = route_of_finding(fixture, finding);
  if (strchr(route, '+') ||
      strcmp(arena_string(&fixture->arena, route, strcspn(route, ",")), fault->route))
    return false;
  double seconds = process_clock() - hunt->start;
  const char *program = repro_compile(fixture, finding);
  CommandResult sound = repro_run(fixture, program, hunt->icd, "");
  if (sound.signal || sound.exit_status)
    return false;
  CommandResult faulty = repro_run(fixture, program, hunt->icd, fault->name);
  if (!faulty.signal && faulty.exit_status != 1)
    return false;
  assert_contains(fixture_read(fixture, path_join(&fixture->arena, finding, "report.md")), route);
  printf("%s: %s, after %.1f s\n", fault->name, route, seconds);
  return true;
}

// The first fault that is still missing, or NULL.
static const char *look(Hunt *hunt) {
  Arena *arena = &hunt->fixture->arena;
  const char *folder = fixture_path(hunt->fixture, "out/findings"), *missing = NULL;
  Strings names = {0};
  folder_list(folder, arena, &names, &hunt->fixture->error);
  for (size_t n = 0; n < names.count; n++) {
    if (text_is_among(names.items[n], hunt->seen))
      continue;
    LIST_PUSH(arena, hunt->seen, names.items[n]);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
      hunt->is_missing[i] =
          hunt->is_missing[i] && !shows(hunt, path_join(arena, folder, names.items[n]), &faults[i]);
  }
  for (size_t i = COUNT_OF(faults); i--;)
    missing = hunt->is_missing[i] ? faults[i].name : missing;
  return missing;
}

// The routes that a driver can take depend on how it was built.
static Strings routes_of(Fixture *fixture, const char *icd) {
  json_t *devices = command_json(RUN(fixture, CLVERDICT, "devices", "--json", "--icd", icd));
  Strings names = json_copy_texts(json_array_get(json_object_get(devices, "targets"), 0), "routes",
                                  &fixture->arena);
  json_decref(devices);
  assert_true(text_is_among("binary", names));
  return names;
}

// It stops the campaign once all are found; the time allows for a busy machine.
static void find(Fixture *fixture, Company company, const char *only) {
  Hunt hunt = {fixture, company == ON_POCL ? POCL_ICD : RUSTICL_ICD, .start = process_clock()};
  const char *names = "", *missing;
  Strings offered = routes_of(fixture, hunt.icd);
  const char *left_out = NULL;
  for (size_t i = 0; i < COUNT_OF(faults); i++) {
    if (only ? strcmp(only, faults[i].name) != 0 : faults[i].company != company)
      continue;
    if ((hunt.is_missing[i] = text_is_among(faults[i].route, offered)))
      names = arena_printf(&fixture->arena, "%s %s", names, faults[i].name);
    else
      left_out = faults[i].route;
  }
  const char *kernel =
      fixture_write(fixture, "k.cl",
                    "kernel void k(global int *out, global const int *in, int add) {\n"
                    "  size_t i = get_global_id(0);\n"
                    "  out[i] ^= in[i] / 2 + add / 2;\n}\n");
  Command command = {(const char *[]){CLVERDICT, "fuzz", kernel, "-o", fixture_path(fixture, "out"),
                                      "--time", "300", "--icd", hunt.icd, NULL},
                     .environment = (const char *[]){
                         PLANTED_LAYER, planted(fixture, names),
                         arena_printf(&fixture->arena, "TMPDIR=%s", fixture->folder), NULL}};
  int log = open(fixture_path(fixture, "log"), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  Process process;
  assert_ok(fixture, process_start(&command, (int[]){-1, log, log}, 3, &process, &fixture->error));
  close(log);
  for (bool has_ended = false; (missing = look(&hunt)) && !has_ended; usleep(50000))
    has_ended = process_has_ended(&process);
  process_finish(&process, NULL);
  if (missing)
    fail_with("%s was not found:\n%s", missing, fixture_read(fixture, "log"));
  if (left_out)
    skip_with("the other faults were found, but this driver lacks the route %s", left_out);
}

static void every_route_has_a_fault(void **state) {
  (void)state;
  for (size_t route = 0; route < ROUTE_COUNT; route++) {
    bool has_fault = routes[route]->recompiles; // tests/spirv has that one's.
    for (size_t i = 0; i < COUNT_OF(faults); i++)
      has_fault |= !strcmp(faults[i].route, routes[route]->name);
    if (!has_fault)
      fail_with("no fault is planted for the route %s", routes[route]->name);
  }
}

static void faults_in_rusticl_are_put_down_to_their_routes(void **state) {
  find(*state, ON_RUSTICL, NULL);
}

static void faults_in_pocl_are_put_down_to_their_routes(void **state) {
  find(*state, ON_POCL, NULL);
}

static void a_fault_of_sub_buffers_is_not_the_plain_routes(void **state) {
  find(*state, IN_SUB_BUFFERS, NULL);
}

static void one_fault_is_found_alone(void **state) {
  const char *name = *state;
  fixture_set_up(state);
  find(*state, ON_POCL, name);
}

int main(int argc, char **argv) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_route_has_a_fault),
      FIXTURE_TEST(faults_in_rusticl_are_put_down_to_their_routes),
      FIXTURE_TEST(faults_in_pocl_are_put_down_to_their_routes),
      FIXTURE_TEST(a_fault_of_sub_buffers_is_not_the_plain_routes),
  };
  const struct CMUnitTest alone[] = {cmocka_unit_test_prestate_setup_teardown(
      one_fault_is_found_alone, NULL, fixture_tear_down, argv[argc - 1])};
  return argc > 1 ? cmocka_run_group_tests(alone, NULL, NULL)
                  : cmocka_run_group_tests(tests, NULL, NULL);
}
