// A driver that fills its cache as it starts does so here, once, and that cache is kept.
#include "harness/execute/opencl/inquiry.h"

#include "harness/execute/log.h"
#include "harness/execute/opencl/watchdog.h"
#include "harness/execute/scratch.h"

enum { CACHE_WORTH_KEEPING = 128 << 10, SECONDS_TO_ANSWER = 60 };

const char *inquiry_ask(const Target *blank, Arena *arena, Error *error) {
  Command command =
      worker_command(blank, blank->driver->caches_at_startup ? "describe-and-cache" : "describe",
                     blank->library, arena);
  command.timeout_seconds = SECONDS_TO_ANSWER;
  CommandResult result;
  Scratch scratch = {0};
  bool ran = scratch_make(&scratch, arena, error) &&
             (command.environment = scratch_prepare(&scratch, blank, NULL, arena, error));
  size_t size = ran ? scratch_size(&scratch) : 0;
  ran = ran && process_run(&command, arena, &result, error);
  bool has_answered = ran && result.output_size && !result.signal && !result.exit_status;
  if (has_answered && scratch_size(&scratch) > size + CACHE_WORTH_KEEPING)
    scratch_keep_startup_cache(&scratch, blank, arena);

  if (ran && !has_answered && !scratch_lacks_room(&scratch, error))
    error_set(error, "the driver %s as it was loaded. %s",
              result.timed_out
                  ? "hung"
                  : arena_printf(arena, "ended with %s",
                                 log_describe_end(result.signal, result.exit_status, arena)),
              log_complaint(result.errors, arena));
  scratch_remove(&scratch);
  return has_answered ? result.output : NULL;
}
