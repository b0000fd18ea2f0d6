// Runs C-Vise or spirv-reduce. Its test script writes its folder's name to a pipe of ours, and
// reads our verdict from a pipe of its own.
#include "harness/reduce/cvise.h"

#include "oracles/support/base/embedded.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/process.h"
#include "oracles/support/formats/module_file.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

extern const EmbeddedFile cvise_files[];

// C-Vise kills a test that it no longer needs, and removes its folder.
static void answer(const char *folder, const CviseClient *client) {
  Arena arena = {0};
  Error ignored;
  size_t size;
  const char *text =
      file_read(path_join(&arena, folder, "kernel.cl"), SIZE_MAX, &arena, &size, &ignored);
  int reply = open(path_join(&arena, folder, "reply"), O_RDWR | O_CLOEXEC);
  if (reply >= 0) {
    dprintf(reply, "%s\n",
            text && client->is_interesting(client->context, text, size) ? "yes" : "no");
    close(reply);
  }
  arena_free(&arena);
}

static bool serve(const Process *cvise, int requests, const CviseClient *client) {
  char line[PATH_MAX];
  size_t used = 0;
  while (!process_has_ended(cvise)) {
    if (!used && client->should_stop(client->context))
      return true;
    if (poll(&(struct pollfd){requests, POLLIN, 0}, 1, 100) <= 0 ||
        read(requests, line + used, 1) != 1)
      continue;
    if (line[used] != '\n' && used + 1 < sizeof line) {
      used++;
      continue;
    }
    line[used] = '\0';
    used = 0;
    answer(line, client);
  }
  return false;
}

static bool run_in(const char *folder, const Source *source, const CviseClient *client,
                   Arena *arena, Error *error) {
  for (const EmbeddedFile *file = cvise_files; file->name; file++)
    if (!file_write(path_join(arena, folder, file->name), file->text, file->size, error))
      return false;
  const char *pipe_path = path_join(arena, folder, "requests");
  if (!source_save(folder, source, error))
    return false;
  if (chmod(path_join(arena, folder, "ask.sh"), 0700) ||
      chmod(path_join(arena, folder, "ask-module.sh"), 0700) || mkfifo(pipe_path, 0600))
    return error_set(error, "cannot prepare %s: %m", folder);
  bool is_module = source_is_module(source);
  const char *name = is_module ? "spirv-reduce" : "cvise", *tool = module_find_tool(name, arena);
  if (!tool)
    return error_set(error, "%s is not installed (Debian's package is %s)", name,
                     is_module ? "spirv-tools" : name);
  const char *const for_text[] = {tool,
                                  "--n",
                                  "1",
                                  "--tidy",
                                  "--shaddap",
                                  "--skip-key-off",
                                  "--pass-group-file",
                                  client->is_thorough ? "thorough.json" : "quick.json",
                                  "ask.sh",
                                  SAVED_SOURCE,
                                  NULL};
  const char *const for_module[] = {tool, "--step-limit=1000000", SAVED_MODULE, "-o", "reduced.spv",
                                    "--", "./ask-module.sh",      NULL};
  Command command = {
      .arguments = is_module ? for_module : for_text,
      .environment = (const char *const[]){arena_printf(arena, "CLVERDICT_REQUESTS=%s", pipe_path),
                                           arena_printf(arena, "TMPDIR=%s", folder), NULL},
      .directory = folder};
  int requests = open(pipe_path, O_RDWR | O_CLOEXEC);
  if (requests < 0)
    return error_set(error, "cannot open %s: %m", pipe_path);
  Process cvise;
  bool ok = process_start(&command, (const int[]){-1, -1, -1}, 3, &cvise, error);
  if (ok) {
    CommandResult end;
    bool was_stopped = serve(&cvise, requests, client);
    process_finish(&cvise, &end);
    ok = was_stopped || (!end.signal && !end.exit_status) ||
         error_set(error, "%s failed, with status %d", name,
                   end.signal ? 128 + end.signal : end.exit_status);
  }
  close(requests);
  return ok;
}

bool cvise_run(const Source *source, const CviseClient *client, Error *error) {
  Arena arena = {0};
  const char *folder = folder_make_temporary(&arena, error);
  bool ok = folder && run_in(folder, source, client, &arena, error);
  if (folder)
    folder_remove(folder);
  arena_free(&arena);
  return ok;
}
