// The options that every command takes, and the few ways in which commands talk to the user.
#include "harness/commands/cli.h"

#include "harness/finding/trust.h"
#include "oracles/support/model/value.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <time.h>

enum {
  KEY_ICD = 0x1000,
  KEY_TARGET,
  KEY_WORKER,
  KEY_BUILD_OPTIONS,
  KEY_JSON,
  KEY_KNOWN,
  KEY_JUNIT,
  KEY_FIRST_LIMIT
};

static const struct argp_option shared_flags[] = {
    {"icd", KEY_ICD, "FILE", 0,
     "use this .icd file or driver library instead of the installed drivers; repeatable", 90},
    {"target", KEY_TARGET, "GLOB", 0,
     "use only the targets whose id, platform or device matches; repeatable", 90},
    {"worker", KEY_WORKER, "COMMAND", 0,
     "use the drivers of the machine on which this shell command starts clverdict-worker, or with "
     "`" LOCAL_WORKER "` those of this one; repeatable",
     90},
    {"build-options", KEY_BUILD_OPTIONS, "STRING", 0,
     "build with these options; repeatable, and each set makes a target of each device", 90},
    {"json", KEY_JSON, NULL, 0, "print one JSON object to standard output", 90},
    {"known", KEY_KNOWN, "PATH", 0,
     "bugs that do not fail the run: an earlier OUT, or a file of bugs' keys and findings' ids; "
     "repeatable",
     80},
    {"junit", KEY_JUNIT, "FILE", 0, "write JUnit XML, with a test for each bug", 80},
    {NULL, 0, NULL, 0, "Limits, in which K, M and G are powers of 1024:", 99},
#define X(constant, name, usual, unit, most, help)                                                 \
  {"max-" name, KEY_FIRST_LIMIT + LIMIT_##constant, "N", 0, help " (" #usual #unit ")", 99},
    LIMITS(X)
#undef X
        {0},
};

static error_t parse_shared(int key, char *value, struct argp_state *state) {
  SharedOptions *options = state->input;
  TargetOptions *targets = &options->targets;
  Error error;
  switch (key) {
  case ARGP_KEY_INIT:
    for (size_t i = 0; state->root_argp->children[0].argp->children[i].argp; i++)
      state->child_inputs[i] = options;
    return 0;
  case KEY_ICD: LIST_PUSH(&options->arena, targets->icds, value); return 0;
  case KEY_TARGET: LIST_PUSH(&options->arena, targets->patterns, value); return 0;
  case KEY_WORKER: LIST_PUSH(&options->arena, targets->workers, value); return 0;
  case KEY_BUILD_OPTIONS: LIST_PUSH(&options->arena, targets->build_options, value); return 0;
  case KEY_KNOWN: LIST_PUSH(&options->arena, options->known_paths, value); return 0;
  case KEY_JUNIT: options->junit = value; return 0;
  case KEY_JSON: options->json = true; return 0;
  }
  if (key < KEY_FIRST_LIMIT || key >= KEY_FIRST_LIMIT + LIMIT_COUNT)
    return ARGP_ERR_UNKNOWN;
  if (!limit_choose(&options->limits, (Limit)(key - KEY_FIRST_LIMIT), value, &error))
    argp_error(state, "%s", error.message);
  return 0;
}

static unsigned kind_of(int key) {
  return key == KEY_KNOWN                   ? SHOWS_KNOWN
         : key == KEY_JUNIT                 ? SHOWS_JUNIT
         : key >= KEY_ICD && key < KEY_JSON ? SHOWS_TARGETS
                                            : SHOWS_LIMITS;
}

int cli_run(const CommandLine *line, int argc, char **argv, void *options) {
  Arena *arena = &((SharedOptions *)options)->arena;
  struct argp_option *flags = ARENA_ARRAY(arena, struct argp_option, COUNT_OF(shared_flags)),
                     *next = flags;
  for (const struct argp_option *flag = shared_flags; flag->doc; flag++) {
    bool is_shown = flag->key == KEY_JSON || line->shows & kind_of(flag->key);
    if (is_shown || kind_of(flag->key) == SHOWS_TARGETS) {
      *next = *flag;
      next++->flags |= is_shown ? 0 : OPTION_HIDDEN;
    }
  }
  const struct argp own = {line->flags, .parser = line->parse};
  const struct argp parser = {
      flags, parse_shared, line->arguments,
      arena_printf(arena, "%s\vExample:\n  %s %s", line->description, argv[0], line->example),
      .children = (const struct argp_child[]){{.argp = &own}, {.argp = line->more}, {0}}};
  argp_parse(&parser, argc, argv, 0, NULL, options);
  if (line->shows & SHOWS_TARGETS)
    trust_remember(((SharedOptions *)options)->targets.icds);
  int status = line->run(options);
  arena_free(arena);
  return status;
}

SourceOptions cli_source_options(SharedOptions *options, const char *prelude) {
  SourceOptions source = {prelude, "", .limits = options->limits,
                          .specialization_texts = options->specializations};
  const Strings *sets = &options->targets.build_options;
  for (size_t i = 0; i < sets->count; i++)
    source.build_options =
        arena_printf(&options->arena, "%s %s", source.build_options, sets->items[i]);
  return source;
}

uint64_t cli_parse_number(const struct argp_state *state, const char *option, const char *text,
                          uint64_t least, uint64_t most) {
  char *end;
  errno = 0;
  uint64_t number = strtoull(text, &end, text[0] == '0' && tolower(text[1]) == 'x' ? 16 : 10);
  if (!isdigit((unsigned char)*text) || *end || errno || number < least || number > most)
    argp_error(state, "%s needs a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", option,
               least, most, text);
  return number;
}

double cli_parse_seconds(const struct argp_state *state, const char *option, const char *text) {
  char *end;
  double seconds = strtod(text, &end);
  if (*end || !isfinite(seconds) || seconds <= 0)
    argp_error(state, "%s needs a number of seconds above 0, not '%s'", option, text);
  return seconds;
}

void cli_parse_route(const struct argp_state *state, const char *text, RouteRequests *requests,
                     Arena *arena) {
  Error error;
  if (!route_request_add(requests, text, arena, &error))
    argp_error(state, "--route: %s", error.message);
}

int cli_fail(int status, const char *format, ...) {
  char message[2048];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  fprintf(stderr, "clverdict: %s\n", message);
  return status;
}

int cli_refuse(const Error *error) {
  return cli_fail(EXIT_BAD_INPUT, "%s", error->message);
}

int cli_find_targets(SharedOptions *options, Targets *targets) {
  Error error;
  if (!targets_discover(&options->targets, &options->arena, targets, &error))
    return cli_fail(EXIT_BAD_INPUT, "%s", error.message);
  for (size_t i = targets->count; i < targets->count_with_errors; i++) {
    const Target *target = &targets->items[i];
    if (!target->lacks_device && !target->requests && !options->targets.patterns.count)
      cli_fail(0, "%s is left out: %s", target->about.icd, target->error);
  }
  if (targets_answer_requests(targets, NULL, &error))
    return 0;
  return cli_fail(targets->count ? 0 : EXIT_NOTHING_CHECKED, "%s", error.message);
}

json_t *cli_elements_json(const size_t *elements) {
  return json_pack("{sI sI sI}", "exact", (json_int_t)elements[SHARPNESS_EXACT], "bounded",
                   (json_int_t)elements[SHARPNESS_BOUNDED], "unchecked",
                   (json_int_t)elements[SHARPNESS_UNCHECKED]);
}

void cli_print_list(const char *label, Strings items) {
  enum { WIDTH = 100 };
  int column = printf("%s", label), indent = (int)strspn(label, " ") + 1;
  for (size_t i = 0; i < items.count; i++) {
    if (column + (int)strlen(items.items[i]) + 2 > WIDTH)
      column = printf("\n%*s", indent, "") - 1;
    column += printf(" %s%s", items.items[i], i + 1 < items.count ? "," : "\n");
  }
}

void cli_print_json(json_t *object) {
  json_dumpf(object, stdout, JSON_INDENT(1) | JSON_REAL_PRECISION(9));
  putchar('\n');
  json_decref(object);
}

// A signal handler has no other way to reach the program.
static atomic_bool interrupted;     // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
static _Atomic time_t first_signal; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

// `timeout` and batch systems send one signal twice in a row, which is not the user insisting.
static void note_interrupt(int number) {
  time_t now = time(NULL);
  if (!atomic_exchange(&interrupted, true)) {
    first_signal = now;
  } else if (number == SIGINT && now > first_signal + 1) {
    signal(number, SIG_DFL);
    raise(number);
  }
}

const atomic_bool *cli_catch_interrupts(void) {
  struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
  sigaction(SIGPIPE, &action, NULL);
  struct sigaction hangup;
  if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN) // As under `nohup`.
    sigaction(SIGHUP, &action, NULL);
  return &interrupted;
}
