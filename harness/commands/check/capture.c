// clverdict capture: saves an application's launches, to be judged later or elsewhere. It needs no
// clang.
#include "harness/commands/check/application.h"

#include "oracles/support/base/text.h"

#include <inttypes.h>

static void print_json(const ApplicationRun *run) {
  json_t *kernels = json_array();
  for (size_t i = 0; i < run->kernels.count; i++) {
    const CapturedKernel *kernel = &run->kernels.items[i];
    json_array_append_new(kernels, json_pack("{so sI so so}", "name", text_to_json(kernel->name),
                                             "launches", (json_int_t)kernel->launches, "cases",
                                             json_of_texts(kernel->cases), "reason",
                                             text_to_json(kernel->reason)));
  }
  cli_print_json(json_pack("{si si sI so so}", "format", 1, "command_status", run->status,
                           "launches", (json_int_t)run->launches, "kernels", kernels, "notes",
                           json_of_texts(run->notes)));
}

static void print_for_people(const char *folder, const ApplicationRun *run, Arena *arena) {
  printf("\nThe application ended with status %d. %" PRIu64 " of its %" PRIu64
         " launches were saved.\n",
         run->status, run->saved, run->launches);
  for (size_t i = 0; i < run->kernels.count; i++) {
    const CapturedKernel *kernel = &run->kernels.items[i];
    printf("  %s: %zu of %" PRIu64 "\n", text_printable(kernel->name, arena), kernel->cases.count,
           kernel->launches);
    if (kernel->missed)
      printf("    %" PRIu64 " more could not be: %s\n", kernel->missed,
             text_printable(kernel->reason, arena));
  }
  for (size_t i = 0; i < run->notes.count; i++)
    puts(text_printable(run->notes.items[i], arena));
  if (run->saved)
    printf("They hold the application's kernels and data, so share them as you would those.\n"
           "Next: clverdict run %s --oracle-only    judges them, on any machine\n",
           text_shell_word(folder, arena));
}

static int run_capture(void *context) {
  ApplicationOptions *options = context;
  ApplicationRun run;
  Error error;
  if (!application_run(options, options->out, false, &run, &error))
    return cli_refuse(&error);
  application_meet_drivers(options, &run, false, &(Targets){0});
  if (options->shared.json)
    print_json(&run);
  else
    print_for_people(options->out, &run, &options->shared.arena);
  fflush(stdout);
  return run.saved ? EXIT_NOTHING_FOUND : cli_fail(EXIT_NOTHING_CHECKED, "no launch was saved");
}

int command_capture(int argc, char **argv) {
  static const CommandLine line = {
      .arguments = "-o OUT -- COMMAND...",
      .description = "Runs an application, and saves its launches as OUT/NAME/case.json, with the "
                     "outputs that its driver gave. "
                     "`clverdict run` judges them, also on a machine without that driver.",
      .example = "-o launches -- ./my-application input.dat",
      .more = &application_parser,
      .run = run_capture,
  };
  return cli_run(&line, argc, argv, &(ApplicationOptions){0});
}
