// The commands on .spv files. The tests that need a driver for SPIR-V skip without PoCL 7.1.
#include "oracles/compiler/clang/to_module.h"
#include "oracles/support/base/file.h"
#include "oracles/support/formats/module_file.h"
#include "oracles/support/formats/source_file.h"
#include "tests/spirv/assemble.h"
#include "tests/support/command.h"
#include "tests/support/summary.h"

#include <stdlib.h>
#include <sys/stat.h>

#define FAULTY_MODULES                                                                             \
  ("OPENCL_LAYERS=" BUILD_FOLDER "/tests/libfaulty_layer.so"), "FAULTY_WORD=0x12345"

static const char specialized_case[] =
    "{\"format\": 2, \"source\": \"n.spv\", \"kernel\": \"k\", \"global_size\": [1],"
    " \"specializations\": [{\"id\": 5, \"type\": \"uint\", \"value\": 40}], \"arguments\": ["
    "{\"kind\": \"global\", \"type\": \"uint\", \"values\": [0], \"expected\": {\"values\": [42]}},"
    "{\"kind\": \"value\", \"type\": \"uint\", \"values\": [2]},"
    "{\"kind\": \"value\", \"type\": \"uint\", \"values\": [0]}]}";

static const char *assemble_sum(Fixture *fixture) {
  return assemble(fixture, "n",
                  module_around(fixture, "OpDecorate %n SpecId 5", "%n = OpSpecConstant %uint 1",
                                "%r = OpIAdd %uint %n %a"));
}

static void skip_without_pocl_7(Fixture *fixture) {
  if (!strstr(RUN(fixture, CLVERDICT, "devices", "--target", "pocl-7.1").output, "driver 7.1"))
    skip_with("PoCL 7.1 is not installed");
}

static const char *only_pocl_7(Fixture *fixture) {
  const char *added = path_in_added_drivers("pocl/etc/OpenCL/vendors", &fixture->arena);
  return arena_printf(&fixture->arena, "OCL_ICD_VENDORS=%s",
                      added && folder_exists(added) ? added : POCL_ICD);
}

static void skip_without_translator(void) {
  if (!to_module_is_possible())
    skip_with("no llvm-spirv is installed with a clang of its version");
}

static void assert_refused(Fixture *fixture, const char *path, const char *cause) {
  CommandResult result = RUN(fixture, CLVERDICT, "fuzz", path, "-o", fixture_path(fixture, "out"));
  assert_exit(result, 2);
  assert_contains(result.errors, cause);
  result = RUN(fixture, CLVERDICT, "run", "--oracle-only", path);
  assert_exit(result, 2);
  assert_contains(result.errors, cause);
}

static void a_bad_module_is_refused_with_its_cause(void **state) {
  Fixture *fixture = *state;
  size_t size;
  const char *bytes =
      file_read(assemble_sum(fixture), SIZE_MAX, &fixture->arena, &size, &fixture->error);
  const char *cut = fixture_path(fixture, "cut.spv");
  const size_t sizes[] = {8, size - 1, size - 4, size - 12};
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    assert_ok(fixture, file_write(cut, bytes, sizes[i], &fixture->error));
    assert_refused(fixture, cut, "truncated");
  }
  assert_refused(fixture, fixture_write(fixture, "text.spv", "kernel void k() {}\n"), "not SPIR-V");
  assert_refused(
      fixture, assemble(fixture, "shader", "OpCapability Shader\nOpMemoryModel Logical GLSL450\n"),
      "Vulkan");
  assert_refused(
      fixture,
      assemble(fixture, "invalid", module_around(fixture, "", "", "%r = OpFAdd %uint %a %b")),
      "spirv-val says");
}

static void constants_are_specialized(void **state) {
  Fixture *fixture = *state;
  assemble_sum(fixture);
  const char *path = fixture_write(fixture, "case.json", specialized_case);
  assert_exit(RUN(fixture, CLVERDICT, "run", "--oracle-only", path), 0);
  assert_int_not_equal(
      RUN(fixture, CLVERDICT, "run", "--oracle-only", path, "--specialize", "5=-1").exit_status, 0);
  CommandResult result =
      RUN(fixture, CLVERDICT, "run", "--oracle-only", path, "--specialize", "6=1");
  assert_exit(result, 2);
  assert_contains(result.errors, "no specialization constant with the id 6");
}

static void a_driver_gets_the_constants_too(void **state) {
  Fixture *fixture = *state;
  assemble_sum(fixture);
  skip_without_pocl_7(fixture);
  assert_exit(RUN(fixture, CLVERDICT, "run", "--target", "pocl-7.1",
                  fixture_write(fixture, "case.json", specialized_case)),
              0);
}

static void a_saved_module_keeps_its_constants(void **state) {
  Fixture *fixture = *state;
  SourceOptions options = {0};
  LIST_PUSH(&fixture->arena, options.specialization_texts, "5=0x70");
  Source source, again;
  assert_ok(fixture, source_load(assemble_sum(fixture), &options, &fixture->arena, &source,
                                 &fixture->error));
  assert_ok(fixture, source_save(fixture->folder, &source, &fixture->error));
  assert_ok(fixture, source_load_saved(fixture->folder, &(SourceOptions){0}, &fixture->arena,
                                       &again, &fixture->error));
  assert_string_equal(again.text, source.text);
  assert_int_equal(module_of_source(&again, &fixture->arena).specializations.items[0].bits, 0x70);
}

static void a_known_bug_is_found_and_reproduced_from_a_module(void **state) {
  Fixture *fixture = *state;
  Arena *arena = &fixture->arena;
  skip_without_pocl_7(fixture);
  skip_without_translator();
  Source source, module;
  assert_ok(fixture,
            source_load(SOURCE_FOLDER "/tests/formats/known_bugs/multi_exit_after_barrier.cl", NULL,
                        arena, &source, &fixture->error));
  assert_ok(fixture,
            to_module(&source, profile_reference(), "", true, arena, &module, &fixture->error));
  assert_ok(fixture, source_save(fixture->folder, &module, &fixture->error));
  CommandResult result =
      RUN(fixture, CLVERDICT, "fuzz", fixture_path(fixture, SAVED_MODULE), "--target", "pocl-7.1",
          "--cases", "8", "--json", "-o", fixture_path(fixture, "out"));
  assert_exit(result, 1);
  json_t *summary = command_json(result);
  const char *folder = arena_printf(arena, "%s/out/findings/%s", fixture->folder,
                                    summary_text(summary, "findings.0.id"));
  json_decref(summary);
  assert_contains(fixture_read(fixture, path_join(arena, folder, "report.md")), "OpControlBarrier");
  const char *program = fixture_path(fixture, "repro");
  assert_exit(RUN(fixture, "cc", "-std=c99", "-Wall", "-Werror",
                  path_join(arena, folder, "repro.c"), "-o", program, "-lOpenCL", "-lm"),
              0);
  assert_exit(RUN(fixture, "env", only_pocl_7(fixture), program), 1);
}

static const char *only_finding(Fixture *fixture) {
  const char *all = fixture_path(fixture, "out/findings");
  Strings names;
  assert_ok(fixture, folder_list(all, &fixture->arena, &names, &fixture->error));
  assert_int_equal(names.count, 1);
  return path_join(&fixture->arena, all, names.items[0]);
}

static void a_module_is_reduced_by_spirv_reduce(void **state) {
  Fixture *fixture = *state;
  assemble(fixture, "n",
           module_around(fixture, "OpDecorate %n SpecId 5",
                         "%n = OpSpecConstant %uint 1\n%word = OpConstant %uint 0x12345",
                         "%idle = OpIMul %uint %a %b\n%r = OpBitwiseXor %uint %word %n"));
  skip_without_pocl_7(fixture);
  if (!module_find_tool("spirv-reduce", &fixture->arena))
    skip_with("spirv-reduce is not installed");
  assert_exit(RUN(fixture, "env", FAULTY_MODULES, only_pocl_7(fixture), CLVERDICT, "run",
                  fixture_write(fixture, "case.json", specialized_case), "--target", "pocl-7.1",
                  "-o", fixture_path(fixture, "out")),
              1);
  const char *folder = only_finding(fixture),
             *text = path_join(&fixture->arena, folder, SAVED_DISASSEMBLY);
  assert_contains(fixture_read(fixture, text), "OpIMul");
  assert_exit(RUN(fixture, "env", FAULTY_MODULES, only_pocl_7(fixture), CLVERDICT, "reduce", folder,
                  "-j", "1"),
              0);
  assert_null(strstr(fixture_read(fixture, text), "OpIMul"));
  assert_contains(fixture_read(fixture, text), "74565");
}

static void an_application_with_a_module_is_checked_with_its_constants(void **state) {
  Fixture *fixture = *state;
  const char *module = assemble_sum(fixture);
  skip_without_pocl_7(fixture);
  CommandResult result = RUN(fixture, "env", only_pocl_7(fixture), CLVERDICT, "check", "--json",
                             "-o", fixture_path(fixture, "out"), "--",
                             (BUILD_FOLDER "/tests/application"), module, "module");
  assert_exit(result, 0);
  json_t *report = command_json(result);
  assert_string_equal(summary_text(report, "kernels.0.result"), "pass");
  json_decref(report);
  assert_contains(fixture_read(fixture, "out/captures/k-1/case.json"), "\"value\": \"0x28\"");
}

static const char planted_test[] =
    "/*!\n[config]\nname: planted\n[test]\nname: t\nkernel_name: k\nglobal_size: 2\nlocal_size: 2\n"
    "arg_in: 0 buffer int[2] 5 6\n!*/\n"
    "#ifndef STEP\n#define STEP 1\n#endif\n#ifndef PLACE\n#define PLACE get_global_id(0)\n#endif\n"
    "kernel void k(global int *p) { p[PLACE] += STEP * 0x12345; }\n";

// A setting of PATH with which the translator's clang, and no other, gets this option too.
static const char *spoil_translator(Fixture *fixture, const char *option) {
  Arena *arena = &fixture->arena;
  for (unsigned version = 15; version <= 30; version++) {
    const char *name = arena_printf(arena, "clang-%u", version),
               *real = module_find_tool(name, arena);
    if (real)
      chmod(fixture_write(fixture, path_join(arena, "bin", name),
                          arena_printf(arena,
                                       "#!/bin/sh\ncase $* in *-emit-llvm*-O[02]*) set -- %s "
                                       "\"$@\"; esac\nexec %s \"$@\"\n",
                                       option, real)),
            0700);
  }
  return arena_printf(arena, "PATH=%s/bin:%s", fixture->folder, getenv("PATH"));
}

static void the_driver_is_not_blamed_for_the_translator(void **state) {
  static const char *const faults[][2] = {{"-DSTEP=2", "may be the fault of clang or llvm-spirv"},
                                          {"-DPLACE=2", "the module is undefined: out-of-bounds"}};
  Fixture *fixture = *state;
  skip_without_pocl_7(fixture);
  skip_without_translator();
  const char *path = fixture_write(fixture, "planted.cl", planted_test);
  for (size_t i = 0; i < COUNT_OF(faults); i++) {
    CommandResult result =
        RUN(fixture, "env", spoil_translator(fixture, faults[i][0]), only_pocl_7(fixture),
            CLVERDICT, "run", path, "--target", "pocl-7.1", "--route", "spirv,optimised");
    assert_exit(result, 3);
    assert_contains(result.output, faults[i][1]);
  }
}

static void a_fault_that_needs_a_module_is_a_finding_of_the_route(void **state) {
  Fixture *fixture = *state;
  Arena *arena = &fixture->arena;
  skip_without_pocl_7(fixture);
  skip_without_translator();
  CommandResult result = RUN(fixture, "env", FAULTY_MODULES, only_pocl_7(fixture), CLVERDICT, "run",
                             fixture_write(fixture, "planted.cl", planted_test), "--target",
                             "pocl-7.1", "--route", "spirv", "-o", fixture_path(fixture, "out"));
  assert_exit(result, 1);
  const char *folder = only_finding(fixture);
  assert_contains(fixture_read(fixture, path_join(arena, folder, "report.md")),
                  "on the route spirv");
  assert_contains(fixture_read(fixture, path_join(arena, folder, "spirv/kernel.spvasm")),
                  "OpEntryPoint");
  const char *program = fixture_path(fixture, "repro");
  assert_exit(RUN(fixture, "cc", "-std=c99", "-Wall", "-Werror",
                  path_join(arena, folder, "repro.c"), "-o", program, "-lOpenCL", "-lm"),
              0);
  assert_exit(RUN(fixture, "env", FAULTY_MODULES, only_pocl_7(fixture), program), 1);
  assert_exit(RUN(fixture, "env", only_pocl_7(fixture), program), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(a_bad_module_is_refused_with_its_cause),
      FIXTURE_TEST(constants_are_specialized),
      FIXTURE_TEST(a_driver_gets_the_constants_too),
      FIXTURE_TEST(a_saved_module_keeps_its_constants),
      FIXTURE_TEST(a_module_is_reduced_by_spirv_reduce),
      FIXTURE_TEST(an_application_with_a_module_is_checked_with_its_constants),
      FIXTURE_TEST(the_driver_is_not_blamed_for_the_translator),
      FIXTURE_TEST(a_fault_that_needs_a_module_is_a_finding_of_the_route),
      FIXTURE_TEST(a_known_bug_is_found_and_reproduced_from_a_module)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
