// Properties of every route's scripts and names, over seeded details. No driver is needed.
#include "harness/routes/failures.h"
#include "harness/routes/script.h"
#include "oracles/compiler/clang/program.h"
#include "oracles/support/base/text.h"
#include "tests/support/command.h"

enum { DRAWS = 12 };

static const char PROLOGUE[] =
    "#define _POSIX_C_SOURCE 200809L\n#define CL_TARGET_OPENCL_VERSION 300\n"
    "#define CL_USE_DEPRECATED_OPENCL_1_2_APIS\n"
    "#include <CL/cl.h>\n#include <pthread.h>\n#include <stdlib.h>\n#include <string.h>\n"
    "#include <time.h>\n"
    "enum { WRONG, STRAY, UNABLE };\n"
    "void fault(int, const char *, ...), check(cl_int, const char *),\n"
    "    require(cl_int, cl_int, const char *);\n"
    "cl_device_id device; cl_context context; cl_command_queue queue; cl_program program;\n"
    "char *input0, *actual0, source[1], options[1];\n";

static const char *add_function(const char *functions, Delivery delivery, Leg leg, Arena *arena) {
  Itinerary itinerary = {0};
  itinerary.legs[leg.route->part] = leg;
  delivery.itinerary = &itinerary;
  Script script =
      (leg.route->part == PART_PROGRAM ? script_of_build : script_of_launch)(&delivery, arena);
  if (script.obstacle)
    fail_with("%s: %s", itinerary_text(&itinerary, arena), script.obstacle);
  return arena_printf(arena, "%svoid f%zu(void) {\n%s}\n", functions, strlen(functions),
                      script_print(script, arena));
}

static void every_script_is_c_that_gives_no_warning(void **state) {
  Fixture *fixture = *state;
  Arena *arena = &fixture->arena;
  Source source = source_of("api.cl", FAILURE_KERNEL);
  Profile profile = *profile_reference();
  Program *program = program_compile(&source, &profile, "", &fixture->error);
  assert_ok(fixture, program);
  for (ImageKind kind = 0; kind < COUNT_OF(profile.image_formats); kind++) {
    static const ImageFormat bytes = {0x10B5, 0x10DA}; // RGBA, UNSIGNED_INT8
    profile.image_formats[kind][0].formats = &bytes;
    profile.image_formats[kind][0].count = 1;
  }
  Runtime runtime = {300, 128, true, true, true, true, true, .command_buffer_version = 1U << 22};
  Delivery delivery = {NULL,
                       &profile,
                       &runtime,
                       &source,
                       "",
                       &program->kernels->signature,
                       .input = failure_case(arena)};
  const char *functions = "";
  Random random = {1};
  for (size_t i = 0; i < ROUTE_COUNT; i++)
    for (size_t draw = 0; draw < DRAWS && !routes[i]->recompiles; draw++)
      functions = add_function(functions, delivery, leg_draw(routes[i], &random), arena);
  for (const Route *route = failure_routes; route->name; route++)
    functions = add_function(functions, delivery, (Leg){.route = route}, arena);
  assert_contains(functions, "clEnqueueFillImage(");
  const char *text =
      arena_printf(arena, "%s%s%s", PROLOGUE, script_helpers(functions, arena), functions);
  assert_exit(RUN(fixture, "cc", "-std=c99", "-Wall", "-Wextra", "-Werror", "-fsyntax-only",
                  fixture_write(fixture, "all.c", text)),
              0);
  program_free(program);
}

static void an_itinerary_is_read_as_it_was_written(void **state) {
  Fixture *fixture = *state;
  Random random = {2};
  for (size_t draw = 0; draw < 500; draw++) {
    Itinerary written = {0}, read;
    for (size_t i = 0; i < PART_COUNT; i++) {
      const Route *route = routes[random_below(&random, ROUTE_COUNT)];
      written.legs[route->part] = leg_draw(route, &random);
    }
    assert_ok(fixture,
              itinerary_parse(itinerary_text(&written, &fixture->arena), &read, &fixture->error));
    assert_memory_equal(&read, &written, sizeof read);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(every_script_is_c_that_gives_no_warning),
      FIXTURE_TEST(an_itinerary_is_read_as_it_was_written),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
