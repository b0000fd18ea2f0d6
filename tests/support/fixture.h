// What most tests start from: an arena and an empty folder, both gone when the test ends.
// Including this file brings in cmocka. The macros SOURCE_FOLDER and BUILD_FOLDER name the tree.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/base/error.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

// cmocka 2 deprecates assert_in_range for a name that cmocka 1 lacks.
#define CMOCKA_DISABLE_DEPRECATION_WARNINGS
#include <cmocka.h>

typedef struct {
  Arena arena;
  const char *folder;
  Error error;
} Fixture;

// A test in a cmocka table whose `*state` is a Fixture.
#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_set_up, fixture_tear_down)
int fixture_set_up(void **state);
int fixture_tear_down(void **state);

// Relative names are inside the fixture's folder.
const char *fixture_path(Fixture *fixture, const char *name);
// Writes the file, and the folders above it. Returns its path.
const char *fixture_write(Fixture *fixture, const char *name, const char *text);
const char *fixture_read(Fixture *fixture, const char *name);

// Ends the test. Unlike cmocka's fail_msg, it tells the compiler and the analyser so.
_Noreturn void fail_with(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Ends the test as skipped. `./bootstrap test` counts it so, and shows the reason.
_Noreturn void skip_with(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Fails with the fixture's error message unless `call` gave true or a pointer.
#define assert_ok(fixture, call)                                                                   \
  ((call) ? (void)0 : fail_with("%s:%d: %s", __FILE__, __LINE__, (fixture)->error.message))
#define assert_contains(text, piece) check_contains(text, piece, __FILE__, __LINE__)
void check_contains(const char *text, const char *piece, const char *file, int line);
