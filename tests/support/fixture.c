// Helpers here fail the running test rather than return an error.
#include "tests/support/fixture.h"

#include "oracles/support/base/file.h"

#include <stdlib.h>
#include <string.h>

int fixture_set_up(void **state) {
  Fixture *fixture = *state = calloc(1, sizeof *fixture);
  if (!fixture)
    return -1;
  fixture->folder = folder_make_temporary(&fixture->arena, &fixture->error);
  // Commands note there each driver that --icd names.
  return fixture->folder ? setenv("XDG_STATE_HOME", fixture_path(fixture, ".state"), 1) : -1;
}

int fixture_tear_down(void **state) {
  Fixture *fixture = *state;
  folder_remove(fixture->folder);
  arena_free(&fixture->arena);
  free(fixture);
  return 0;
}

const char *fixture_path(Fixture *fixture, const char *name) {
  return path_join(&fixture->arena, fixture->folder, name);
}

const char *fixture_write(Fixture *fixture, const char *name, const char *text) {
  const char *path = fixture_path(fixture, name);
  assert_ok(fixture, folder_make(path_folder(&fixture->arena, path), &fixture->error));
  assert_ok(fixture, file_write(path, text, strlen(text), &fixture->error));
  return path;
}

const char *fixture_read(Fixture *fixture, const char *name) {
  const char *path = fixture_path(fixture, name);
  const char *text = file_read(path, SIZE_MAX, &fixture->arena, NULL, &fixture->error);
  assert_ok(fixture, text);
  return text;
}

void skip_with(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_message("skipped: ");
  vprint_message(format, arguments);
  va_end(arguments);
  print_message("\n");
  skip();
  abort();
}

void fail_with(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vprint_error(format, arguments);
  va_end(arguments);
  print_error("\n");
  fail();
  abort();
}

void check_contains(const char *text, const char *piece, const char *file, int line) {
  if (!text || !strstr(text, piece))
    fail_with("%s:%d: \"%s\" is not in:\n%s", file, line, piece, text ? text : "(null)");
}
