// The target of afl-fuzz is a campaign whose cases are afl-fuzz's inputs. So each goes the usual
// way, through the oracle, every target and confirmation, and a crash to AFL++ is a hit of a
// confirmed finding.
#include "fuzz/afl/job.h"
#include "fuzz/search/adopt.h"
#include "harness/campaign/time_slice.h"
#include "harness/commands/afl/afl.h"
#include "harness/commands/afl/server.h"
#include "oracles/support/base/file.h"

#include <math.h>
#include <xxhash.h>

enum { LARGEST_INPUT = 64 << 20 };

typedef struct {
  AflJob listing;
  AflKey *keys;    // For each of the job's kernels,
  bool *is_served; // and whether it has had its --cases.
  size_t served_count;
  uint64_t cases;
  FuzzedProgram **programs; // For each program, once an input has named it.
  Job *job;
  FuzzedKernel *current;
  TimeSlice *slice;
  AflServer server; // It has no map without afl-fuzz.
  bool is_marked;   // Whether we have written to the map in this run.
  // afl-fuzz runs each new input several times over. The latest that passed, and its features,
  // which are all of its coverage unless a driver is instrumented.
  uint64_t passed_hash;
  Coverage passed;
  Arena arena, scratch;
} Service;

static FuzzedProgram *open_program(Service *service, size_t index) {
  Campaign *campaign = job_campaign(service->job);
  if (index >= campaign->options->provider.count)
    return NULL;
  if (!service->programs[index]) {
    FuzzedProgram *program = service->programs[index] = fuzzed_program_load(campaign, index, 0);
    if (program->provided.source.text)
      fuzzed_program_compile(program, job_runners(service->job));
  }
  return service->programs[index];
}

// A search holds an oracle's memory, so only one is open. afl-fuzz stays long with one kernel.
static TimeSlice *turn_to(Service *service, FuzzedKernel *fuzzed) {
  if (fuzzed != service->current) {
    if (service->slice)
      time_slice_end(service->slice);
    service->slice = fuzzed ? time_slice_begin(service->job, fuzzed) : NULL;
    service->current = fuzzed;
  }
  return service->slice;
}

static void mark(Service *service, AflKey key, Coverage coverage) {
  service->is_marked = true;
  for (size_t i = 0; service->server.map && i < coverage.count; i++)
    afl_server_mark(&service->server, key, coverage.features[i]);
}

static void note_served(Service *service, size_t kernel, const FuzzedKernel *fuzzed) {
  if (!service->cases || fuzzed->produced < service->cases || service->is_served[kernel])
    return;
  service->is_served[kernel] = true;
  if (++service->served_count == service->listing.kernels.count && service->server.map)
    afl_server_ask_to_end(&service->server);
}

static bool run_on(Service *service, size_t kernel, FuzzedKernel *fuzzed, const uint8_t *bytes,
                   size_t size) {
  AflKey key = service->keys[kernel];
  uint64_t hash = XXH3_64bits_withSeed(bytes, size, (uintptr_t)fuzzed);
  if (hash == service->passed_hash && !service->server.is_shared) {
    mark(service, key, service->passed);
    return false;
  }
  note_served(service, kernel, fuzzed);
  TimeSlice *slice = service->is_served[kernel] ? NULL : turn_to(service, fuzzed);
  arena_reset(&service->scratch);
  service->passed_hash = 0;
  SearchCase found;
  if (!slice || !search_adopt(time_slice_search(slice), bytes + sizeof key, size - sizeof key,
                              &service->scratch, &found, &service->passed))
    return false;
  bool has_hit = time_slice_run_case(slice, &found);
  if (!service->is_marked)
    afl_server_look_for_driver(&service->server);
  mark(service, key, service->passed);
  service->passed_hash = has_hit ? 0 : hash;
  return has_hit;
}

static bool run_input(Service *service, const uint8_t *bytes, size_t size) {
  size_t kernel = 0;
  while (kernel < service->listing.kernels.count &&
         service->keys[kernel] != afl_input_key(bytes, size))
    kernel++;
  if (kernel == service->listing.kernels.count)
    return false;
  const AflKernel *named = &service->listing.kernels.items[kernel];
  FuzzedProgram *program = open_program(service, named->program);
  bool has_hit = false;
  for (size_t i = 0; program && i < program->kernels.count; i++) {
    FuzzedKernel *fuzzed = program->kernels.items[i];
    if (!fuzzed->is_exhausted && strcmp(fuzzed->name, named->name) == 0)
      has_hit |= run_on(service, kernel, fuzzed, bytes, size);
  }
  return has_hit;
}

static bool serve_afl(Service *service, Error *error) {
  AflServer *server = &service->server;
  if (!afl_server_open(server, &service->arena, error))
    return false;
  for (size_t size = 0; afl_server_next(server, &job_campaign(service->job)->stop, &size);) {
    service->is_marked = false;
    bool has_hit = run_input(service, server->input, size);
    afl_server_mark(server, 0, 0); // To afl-fuzz an empty map means a broken target.
    afl_server_answer(has_hit);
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
  return service->current ||
         error_set(error, "standard input is no input for a kernel of this job");
}

static void serve(Job *job, void *context) {
  Service *service = context;
  Campaign *campaign = job_campaign(job);
  size_t program_count = campaign->options->provider.count;
  for (size_t index; campaign_take_program(campaign, &index);)
    continue; // Preparing has listed them all.
  service->job = job;
  service->programs = ARENA_ARRAY(&service->arena, FuzzedProgram *, program_count);
  Error error;
  if (!(afl_server_is_wanted() ? serve_afl : serve_once)(service, &error))
    campaign_fail(campaign, error.message);
  turn_to(service, NULL);
  for (size_t i = 0; i < program_count; i++)
    if (service->programs[i] && job_await_settled(job, service->programs[i], INFINITY))
      fuzzed_program_free(service->programs[i]);
}

bool afl_serve(CampaignOptions options, const char *job_path, Error *error) {
  if (afl_server_is_wanted())
    afl_server_outlive_fuzzer();
  Service service = {.cases = options.cases};
  bool ok = afl_job_read(job_path, &service.arena, &service.listing, error);
  if (ok) {
    size_t count = service.listing.kernels.count;
    service.keys = ARENA_ARRAY(&service.arena, AflKey, count);
    service.is_served = ARENA_ARRAY(&service.arena, bool, count);
    for (size_t i = 0; i < count; i++)
      service.keys[i] =
          afl_key(&service.listing.kernels.items[i].source, service.listing.kernels.items[i].name);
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
