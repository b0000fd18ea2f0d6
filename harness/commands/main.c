// Picks the command from the table, and hands it the rest of the command line.
#include "harness/commands/cli.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

static const struct {
  const char *name, *title, *summary;
  int (*run)(int argc, char **argv);
} commands[] = {
#define X(name, summary) {#name, "clverdict " #name, summary, command_##name},
    COMMANDS(X)
#undef X
};

static void print_usage(FILE *stream) {
  fputs("Usage: clverdict COMMAND [OPTION...]\n"
        "Runs OpenCL kernels on every driver at once, and says which driver is wrong.\n\n",
        stream);
  for (size_t i = 0; i < COUNT_OF(commands); i++)
    fprintf(stream, "  %-9s %s\n", commands[i].name, commands[i].summary);
  fputs("\n`clverdict COMMAND --help` lists a command's options.\n"
        "Exit status: 0 nothing found, 1 findings or failed tests, 2 bad usage or input,\n"
        "3 nothing could be checked, or a target asked for by name ran nothing.\n",
        stream);
}

static int dispatch(int argc, char **argv) {
  if (argc < 2) {
    print_usage(stderr);
    return EXIT_BAD_INPUT;
  }
  if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h")) {
    print_usage(stdout);
    return EXIT_NOTHING_FOUND;
  }
  if (!strcmp(argv[1], "--version")) {
    puts("clverdict " CLVERDICT_VERSION);
    return EXIT_NOTHING_FOUND;
  }
  for (size_t i = 0; i < COUNT_OF(commands); i++)
    if (!strcmp(argv[1], commands[i].name)) {
      argv[1] = (char *)commands[i].title;
      return commands[i].run(argc - 1, argv + 1);
    }
  return cli_fail(EXIT_BAD_INPUT, "there is no command '%s'; `clverdict --help` lists them",
                  argv[1]);
}

int main(int argc, char **argv) {
  argp_err_exit_status = EXIT_BAD_INPUT;
  signal(SIGXFSZ, SIG_IGN); // A write past `ulimit -f` then fails as on a full disk.
  // Each worker takes five descriptors, and a large -j starts hundreds.
  struct rlimit files;
  if (!getrlimit(RLIMIT_NOFILE, &files))
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
  int status = dispatch(argc, argv);
  if (fflush(stdout) || ferror(stdout))
    return cli_fail(EXIT_BAD_INPUT, "cannot write to standard output: %m");
  return status;
}
