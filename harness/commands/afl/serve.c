// The target of afl-fuzz is a campaign whose cases are afl-fuzz's inputs. So each goes the usual
// way, through the oracle, every target and triage, and a crash to AFL++ is a hit of a confirmed
// finding.
#include "fuzz/afl/job.h"
#include "fuzz/search/adopt.h"
#include "harness/campaign/state.h"
#include "harness/commands/afl/afl.h"
#include "harness/commands/afl/server.h"
#include "oracles/support/base/file.h"

#include <xxhash.h>

enum { LARGEST_INPUT = 64 << 20 };

typedef struct {
  AflJob job;
  AflKey *keys;    // For each of the job's kernels,
  bool *is_served; // and whether it has had its --cases.
  size_t served_count;
  uint64_t cases;
  Unit **units; // For each program, once an input has named it.
  Crew *crew;
  Subject *visited;
  Visit *visit;
  AflServer server; // It has no map without afl-fuzz.
  // afl-fuzz runs each new input several times over. The latest that passed, and its features.
  uint64_t passed_hash;
  Coverage passed;
  Arena arena, scratch;
} Service;

static Unit *open_unit(Service *service, size_t program) {
  Campaign *campaign = service->crew->campaign;
  if (program >= campaign->options->supply.count)
    return NULL;
  if (!service->units[program]) {
    Unit *unit = service->units[program] = unit_load(campaign, program, 0);
    if (unit->supplied.source.text)
      unit_compile(service->crew, unit);
  }
  return service->units[program];
}

// A search holds an oracle's memory, so only one is open. afl-fuzz stays long with one kernel.
static Visit *turn_to(Service *service, Subject *subject) {
  if (subject != service->visited) {
    if (service->visit)
      visit_end(service->visit);
    service->visit = subject ? visit_begin(service->crew, subject) : NULL;
    service->visited = subject;
  }
  return service->visit;
}

static void mark(Service *service, AflKey key, Coverage coverage) {
  for (size_t i = 0; service->server.map && i < coverage.count; i++)
    afl_server_mark(&service->server, key, coverage.features[i]);
}

static void note_served(Service *service, size_t kernel, const Subject *subject) {
  if (!service->cases || subject->produced < service->cases || service->is_served[kernel])
    return;
  service->is_served[kernel] = true;
  if (++service->served_count == service->job.kernels.count && service->server.map)
    afl_server_ask_to_end(&service->server);
}

static bool run_on(Service *service, size_t kernel, Subject *subject, const uint8_t *bytes,
                   size_t size) {
  AflKey key = service->keys[kernel];
  uint64_t hash = XXH3_64bits_withSeed(bytes, size, (uintptr_t)subject);
  if (hash == service->passed_hash && !service->server.is_shared) {
    mark(service, key, service->passed);
    return false;
  }
  note_served(service, kernel, subject);
  Visit *visit = service->is_served[kernel] ? NULL : turn_to(service, subject);
  arena_reset(&service->scratch);
  service->passed_hash = 0;
  SearchCase found;
  if (!visit || !search_adopt(visit_search(visit), bytes + sizeof key, size - sizeof key,
                              &service->scratch, &found, &service->passed))
    return false;
  mark(service, key, service->passed);
  bool has_hit = visit_run_case(visit, &found);
  service->passed_hash = has_hit ? 0 : hash;
  return has_hit;
}

static bool run_input(Service *service, const uint8_t *bytes, size_t size) {
  size_t kernel = 0;
  while (kernel < service->job.kernels.count && service->keys[kernel] != afl_input_key(bytes, size))
    kernel++;
  if (kernel == service->job.kernels.count)
    return false;
  const AflKernel *named = &service->job.kernels.items[kernel];
  Unit *unit = open_unit(service, named->program);
  bool has_hit = false;
  for (size_t i = 0; unit && i < unit->subjects.count; i++) {
    Subject *subject = unit->subjects.items[i];
    if (!subject->is_exhausted && strcmp(subject->record.name, named->name) == 0)
      has_hit |= run_on(service, kernel, subject, bytes, size);
  }
  return has_hit;
}

static bool serve_afl(Service *service, Error *error) {
  AflServer *server = &service->server;
  if (!afl_server_open(server, &service->arena, error))
    return false;
  for (size_t size = 0; afl_server_next(server, &service->crew->campaign->stop, &size);) {
    afl_server_mark(server, 0, 0); // To afl-fuzz an empty map means a broken target.
    afl_server_answer(run_input(service, server->input, size));
  }
  afl_server_close(server);
  return true;
}

static bool serve_once(Service *service, Error *error) {
  size_t size = 0;
  const char *bytes = file_read("/dev/stdin", LARGEST_INPUT, &service->arena, &size, error);
  if (!bytes)
    return false;
  run_input(service, (const uint8_t *)bytes, size);
  return service->visited ||
         error_set(error, "standard input is no input for a kernel of this job");
}

static void serve(Crew *crew, void *context) {
  Service *service = context;
  Campaign *campaign = crew->campaign;
  size_t program_count = campaign->next_program = campaign->options->supply.count;
  service->crew = crew;
  service->units = ARENA_ARRAY(&service->arena, Unit *, program_count);
  Error error;
  if (!(afl_server_is_wanted() ? serve_afl : serve_once)(service, &error))
    campaign_fail(campaign, error.message);
  turn_to(service, NULL);
  for (size_t i = 0; i < program_count; i++)
    if (service->units[i])
      unit_free(campaign, service->units[i]);
}

bool afl_serve(CampaignOptions options, const char *job_path, Error *error) {
  Service service = {.cases = options.cases};
  bool ok = afl_job_read(job_path, &service.arena, &service.job, error);
  if (ok) {
    size_t count = service.job.kernels.count;
    service.keys = ARENA_ARRAY(&service.arena, AflKey, count);
    service.is_served = ARENA_ARRAY(&service.arena, bool, count);
    for (size_t i = 0; i < count; i++)
      service.keys[i] =
          afl_key(&service.job.kernels.items[i].source, service.job.kernels.items[i].name);
    options.work = serve;
    options.work_context = &service;
    options.jobs = 1;
    options.cases = 0;
    options.seconds = 0;
    ok = campaign_run(&options, error);
  }
  arena_free(&service.scratch);
  arena_free(&service.arena);
  return ok;
}
