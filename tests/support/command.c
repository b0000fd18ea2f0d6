// A thin layer over process_run that turns errors into test failures.
#include "tests/support/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

CommandResult run_arguments(Fixture *fixture, const char *const *arguments) {
  // The limit only ends a hang, so it must not be met on a busy machine.
  Command command = {.arguments = arguments, .timeout_seconds = 1200};
  CommandResult result;
  assert_ok(fixture, process_run(&command, &fixture->arena, &result, &fixture->error));
  if (result.timed_out)
    fail_with("%s timed out:\n%s", arguments[0], result.errors);
  return result;
}

void check_exit(CommandResult result, int status, const char *file, int line) {
  if (!result.signal && result.exit_status == status)
    return;
  fprintf(stderr, "%s%s", result.output, result.errors);
  fail_with("%s:%d: exit status %d and signal %d, where %d was expected", file, line,
            result.exit_status, result.signal, status);
}

json_t *command_json(CommandResult result) {
  json_error_t error;
  json_t *json = json_loads(result.output, 0, &error);
  if (!json)
    fail_with("no JSON (%s):\n%s%s", error.text, result.output, result.errors);
  return json;
}

void skip_without_program(Fixture *fixture, const char *name) {
  if (RUN(fixture, "sh", "-c", "command -v \"$0\"", name).exit_status)
    skip_with("%s is not installed", name);
}

void skip_without_driver(Fixture *fixture, const char *icd, const char *target) {
  CommandResult result = RUN(fixture, CLVERDICT, "devices", "--json", "--icd", icd);
  if (!strstr(result.output, arena_printf(&fixture->arena, "\"id\": \"%s\"", target)))
    skip_with("it needs a bug of %s", target);
}

void exit_with(const Error *error) {
  fprintf(stderr, "%s\n", error->message);
  exit(2);
}
