// The drivers keep their caches in the fixture's folder, so that only the first repro.c compiles.
#include "tests/routes/planted.h"

#include "oracles/support/base/file.h"
#include "oracles/support/base/json.h"

const char *planted(Fixture *fixture, const char *faults) {
  return arena_printf(&fixture->arena, "PLANTED= %s ", faults);
}

const char *repro_compile(Fixture *fixture, const char *finding) {
  const char *program = path_join(&fixture->arena, finding, "repro");
  assert_exit(RUN(fixture, "cc", "-std=c99", "-Wall", "-Wextra", "-Werror",
                  path_join(&fixture->arena, finding, "repro.c"), "-o", program, "-lOpenCL", "-lm"),
              0);
  return program;
}

CommandResult repro_run(Fixture *fixture, const char *program, const char *icd,
                        const char *faults) {
  Arena *arena = &fixture->arena;
  return RUN(fixture, "env", arena_printf(arena, "OCL_ICD_VENDORS=%s", icd),
             arena_printf(arena, "XDG_CACHE_HOME=%s", fixture->folder),
             *faults ? PLANTED_LAYER : "OPENCL_LAYERS=", planted(fixture, faults), program);
}

const char *route_of_finding(Fixture *fixture, const char *finding) {
  json_t *record = json_load_file(path_join(&fixture->arena, finding, "finding.json"), 0, NULL);
  const char *route = arena_printf(&fixture->arena, "%s", json_text(record, "route"));
  json_decref(record);
  return route;
}
