// clverdict-worker. With no arguments it is the far end of a --worker. With some, it is the process
// that loads a driver, which a clverdict on the same machine has started.
#include "harness/execute/remote/server.h"
#include "harness/worker/serve.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
  if (argc == 2 && !strcmp(argv[1], "--version")) {
    Arena arena = {0};
    fputs(server_greeting(&arena), stdout);
    arena_free(&arena);
    return 0;
  }
  if (argc == 1 && !isatty(STDIN_FILENO) && !isatty(STDOUT_FILENO))
    server_run();
  if (argc == 3)
    serve_main(argc, argv);
  fputs(
      "clverdict-worker runs OpenCL drivers for a clverdict on another machine:\n"
      "  clverdict devices --worker 'ssh HOST clverdict-worker'\n"
      "It takes no arguments but --version, and needs pipes: a terminal would change its bytes.\n",
      stderr);
  return 2;
}
