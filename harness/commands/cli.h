// What every command shares: its entry in the table, the common options, and the exit statuses.
#pragma once

#include "harness/execute/target.h"
#include "oracles/support/formats/source_file.h"

#include <argp.h>
#include <jansson.h>
#include <stdatomic.h>

// name, summary
#define COMMANDS(X)                                                                                \
  X(devices, "list the targets, and the drivers that have none, with why")                         \
  X(fuzz, "invent cases for kernels, and run them on every target")                                \
  X(run, "run given cases: case.json, piglit .cl, Oclgrind .sim")                                  \
  X(check, "run an application, and judge the launches that it makes")                             \
  X(capture, "run an application, and only save its launches")                                     \
  X(conform, "test every built-in function against the specification")                             \
  X(gen, "print one generated program")                                                            \
  X(triage, "group a campaign's findings into bugs, and reduce one example of each")               \
  X(replay, "does a finding, or each of a campaign's, still fail?")                                \
  X(reduce, "shrink a finding in place, keeping the original")                                     \
  X(export, "write a finding as a piglit test or an Oclgrind .sim file")                           \
  X(afl, "the same job as fuzz, driven by afl-fuzz")                                               \
  X(report, "write a campaign as one HTML page")                                                   \
  X(merge, "join campaigns, such as shards")                                                       \
  /* One line for each command. */

// `argv[0]` is "clverdict NAME". The result is the exit status.
#define X(name, summary) int command_##name(int argc, char **argv);
COMMANDS(X)
#undef X

enum { EXIT_NOTHING_FOUND, EXIT_FINDINGS, EXIT_BAD_INPUT, EXIT_NOTHING_CHECKED };

typedef struct {
  Arena arena; // For whatever lives as long as the command, which frees it.
  TargetOptions targets;
  Limits limits;
  Strings known_paths;
  Strings specializations; // From --specialize, which the commands that load sources have.
  const char *junit;       // Or NULL.
  bool json;
} SharedOptions;

// The shared flags that act on a command, besides --json. Those for targets are accepted in any
// case.
enum { SHOWS_TARGETS = 1, SHOWS_LIMITS = 2, SHOWS_KNOWN = 4, SHOWS_JUNIT = 8 };

typedef struct {
  const char *arguments, *description, *example; // For --help.
  unsigned shows;
  const struct argp_option *flags; // Keys from 0x1000 on are taken. May be NULL,
  argp_parser_t parse;             // as may this. Its input is the command's options.
  const struct argp *more;         // Further flags, with the same input; or NULL.
  int (*run)(void *options);
} CommandLine;

// Parses the command line into `options`, a struct that begins with a SharedOptions, runs the
// command, and gives its exit status.
int cli_run(const CommandLine *line, int argc, char **argv, void *options);

// With the -I folders of every set of build options. `prelude` may be NULL.
SourceOptions cli_source_options(SharedOptions *options, const char *prelude);

// An option's value. Anything else ends the program with a usage error that names `option`.
uint64_t cli_parse_number(const struct argp_state *state, const char *option, const char *text,
                          uint64_t least, uint64_t most);
double cli_parse_seconds(const struct argp_state *state, const char *option, const char *text);
void cli_parse_route(const struct argp_state *state, const char *text, RouteRequests *requests,
                     Arena *arena);

// Prints "clverdict: MESSAGE" to standard error, and returns `status`.
int cli_fail(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));
int cli_refuse(const Error *error); // The same, for bad input.
// Finds the targets, and warns of those that were asked for and cannot be used. Gives 0, or the
// exit status after a message if there is none to use.
int cli_find_targets(SharedOptions *options, Targets *targets);
// {"exact", "bounded", "unchecked"}, from counts as in an Expectation.
json_t *cli_elements_json(const size_t *elements);
// Prints `label` and the items, with commas, on as many lines as they need.
void cli_print_list(const char *label, Strings items);
// Prints the object to standard output, and releases it.
void cli_print_json(json_t *object);
// From this call on, Ctrl-C, SIGTERM, SIGHUP and a closed pipe set the flag instead of ending the
// program; a second Ctrl-C ends it.
const atomic_bool *cli_catch_interrupts(void);
