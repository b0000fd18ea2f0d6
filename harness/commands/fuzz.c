// clverdict fuzz: checks what the user asked for before any work is done, and runs the campaign.
#include "harness/commands/fuzz.h"

#include "harness/campaign/providers/variants.h"
#include "harness/campaign/request.h"
#include "harness/commands/status.h"
#include "harness/commands/summary.h"
#include "oracles/support/base/json.h"
#include "oracles/support/base/process.h"
#include "oracles/support/base/size.h"

enum {
  KEY_TIME = 0x100,
  KEY_CASES,
  KEY_SEED,
  KEY_KERNEL,
  KEY_SHARD,
  KEY_BENIGN_RACES,
  KEY_PRELUDE,
  KEY_SPECIALIZE,
  KEY_SEEDS,
  KEY_PIN,
  KEY_BLIND,
  KEY_GENERATE,
  KEY_PROGRAMS,
  KEY_VARIANTS,
  KEY_ROUTE,
};
enum { MOST_JOBS = 1024, MOST_DEFAULT_JOBS = 4, MOST_SHARDS = 100000, USUAL_PROGRAMS = 10 };

static const struct argp_option options_table[] = {
    {"out", 'o', "OUT", 0, "the campaign's folder; the same OUT again resumes", 0},
    {"time", KEY_TIME, "SECONDS", 0, "stop after this long; each target goes at its own pace", 0},
    {"cases", KEY_CASES, "N", 0, "compare N cases of each kernel, on every target", 0},
    {"seed", KEY_SEED, "N", 0, "the same seed gives the same cases (default 1)", 0},
    {"kernel", KEY_KERNEL, "NAME", 0, "fuzz only the kernels of this name or pattern; repeatable",
     0},
    {"shard", KEY_SHARD, "I/N", 0, "do part I, from 0, of N; `clverdict merge` joins the parts", 0},
    {"jobs", 'j', "N", 0,
     "fuzz N programs at once, each with its own workers; 0 for as many as there are cores", 0},
    {"generate", KEY_GENERATE, NULL, 0, "fuzz generated programs instead of files", 0},
    {"programs", KEY_PROGRAMS, "N", 0,
     "generate N programs (default: 10 with --cases, else no end)", 0},
    {"variants", KEY_VARIANTS, NULL, 0, "also fuzz metamorphic variants of each program", 0},
    {"benign-races", KEY_BENIGN_RACES, NULL, 0, "allow work-items to race to store the same bits",
     0},
    {"prelude", KEY_PRELUDE, "FILE", 0, "put this text before each source", 0},
    {"specialize", KEY_SPECIALIZE, "ID=VALUE", 0,
     "set a specialization constant of each SPIR-V module; repeatable", 0},
    {"seeds", KEY_SEEDS, "PATH", 0,
     "start from these cases: a test, a folder of them, or an earlier OUT; repeatable", 0},
    {"pin", KEY_PIN, "TEXT", 0,
     "keep to the kernel's contract: n=64, n=1..64, data[256], local=8,2; repeatable", 0},
    {"route", KEY_ROUTE, "NAME", 0,
     "send each case through this route of the host API, or only the `plain` one; repeatable "
     "(default: with --cases plain, else all)",
     0},
    {"blind", KEY_BLIND, NULL, OPTION_HIDDEN, "random inputs, as a baseline for the search", 0},
    {0},
};

static void parse_shard(struct argp_state *state, const char *text, FuzzOptions *options) {
  const char *slash = strchr(text, '/');
  if (!slash) {
    argp_error(state, "--shard needs I/N, such as 0/4, not '%s'", text);
    return;
  }
  uint64_t count = cli_parse_number(state, "the N of --shard I/N", slash + 1, 1, MOST_SHARDS);
  const char *index = arena_string(&options->shared.arena, text, (size_t)(slash - text));
  options->campaign.shard =
      (unsigned)cli_parse_number(state, "the I of --shard I/N", index, 0, count - 1);
  options->campaign.shard_count = (unsigned)count;
}

static void parse_pin(struct argp_state *state, const char *text, FuzzOptions *options) {
  Pin pin;
  Error error;
  if (!pin_parse(text, &options->shared.arena, &pin, &error))
    argp_error(state, "%s", error.message);
  LIST_PUSH(&options->shared.arena, options->campaign.pins, pin);
}

static error_t parse(int key, char *value, struct argp_state *state) {
  FuzzOptions *options = state->input;
  CampaignOptions *campaign = &options->campaign;
  Arena *arena = &options->shared.arena;
  switch (key) {
  case ARGP_KEY_ARG: LIST_PUSH(arena, options->paths, value); break;
  case 'o': options->out = value; break;
  case 'j':
    options->jobs = (unsigned)cli_parse_number(state, "-j", value, 0, MOST_JOBS);
    options->jobs = options->jobs ? options->jobs : process_core_count();
    break;
  case KEY_TIME: campaign->seconds = cli_parse_seconds(state, "--time", value); break;
  case KEY_CASES:
    campaign->cases = cli_parse_number(state, "--cases", value, 1, UINT64_C(1) << 56);
    break;
  case KEY_SEED: campaign->seed = cli_parse_number(state, "--seed", value, 0, UINT64_MAX); break;
  case KEY_KERNEL: LIST_PUSH(arena, campaign->kernels, value); break;
  case KEY_SHARD: parse_shard(state, value, options); break;
  case KEY_BENIGN_RACES: campaign->benign_races = true; break;
  case KEY_SPECIALIZE:
    LIST_PUSH(&options->shared.arena, options->shared.specializations, value);
    break;
  case KEY_PRELUDE: options->files.options.prelude = value; break;
  case KEY_SEEDS: LIST_PUSH(arena, options->seed_paths, value); break;
  case KEY_PIN: parse_pin(state, value, options); break;
  case KEY_ROUTE: cli_parse_route(state, value, &campaign->routes, arena); break;
  case KEY_BLIND: campaign->blind = true; break;
  case KEY_GENERATE: options->generates = true; break;
  case KEY_VARIANTS: options->varies = true; break;
  case KEY_PROGRAMS:
    options->stream.count = cli_parse_number(state, "--programs", value, 1, STREAM_STRIDE);
    break;
  case ARGP_KEY_END:
    if (options->generates && (options->paths.count || options->files.options.prelude))
      argp_error(state, "--generate takes no PATH and no --prelude: fuzz files in another run");
    for (size_t i = 0; options->generates && i < campaign->kernels.count; i++)
      if (!program_stream_may_have_kernel(campaign->kernels.items[i]))
        argp_error(state, "--kernel %s: generated kernels are named k0, k1, ...",
                   campaign->kernels.items[i]);
    if (options->stream.count && !options->generates)
      argp_error(state, "--programs needs --generate");
    if (!options->out || !*options->out)
      argp_error(state, "-o OUT is needed: the folder for the campaign and its findings");
    if (campaign->cases && campaign->seconds > 0)
      argp_error(state, "give either --time or --cases");
    break;
  default: return ARGP_ERR_UNKNOWN;
  }
  return 0;
}

// One bad path does not stop the others. False if there was one.
static bool list_files(FuzzOptions *options) {
  Arena *arena = &options->shared.arena;
  SourceFiles *files = &options->files;
  bool ok = true;
  Error error;
  for (size_t i = 0; i < options->paths.count; i++)
    if (!source_files_add(files, options->paths.items[i], arena, &error))
      ok = cli_fail(false, "%s", error.message);
  source_files_drop_repeats(files, arena);
  if (!options->paths.count)
    source_files_add_captured(files, arena);
  if (!options->paths.count && !files->paths.count)
    source_files_add_bundled(files, arena);
  options->campaign.provider = source_files_provider(files);
  return ok;
}

static void choose_programs(FuzzOptions *options) {
  ProgramStream *stream = &options->stream;
  stream->seed = options->campaign.seed;
  stream->has_standard = strstr(options->files.options.build_options, "-cl-std=");
  if (!stream->count)
    stream->count = options->campaign.cases ? USUAL_PROGRAMS : SIZE_MAX;
  if (options->generates)
    options->campaign.provider = program_stream_provider(stream);
}

// Has an endless stream choose its programs. The programs of a finite one must not depend on
// timing, nor those that get variants or must suit pins.
static void steer_programs(FuzzOptions *options) {
  CampaignOptions *campaign = &options->campaign;
  if (options->generates && options->stream.count == SIZE_MAX && !options->varies &&
      !campaign->pins.count)
    campaign->provider =
        program_stream_steer(&options->stream, campaign->targets, &options->shared.arena);
}

// Steers away from the known bugs and OUT's own.
static void avoid_bugs(FuzzOptions *options, const Baseline *known, const Exhibits *own) {
  ProgramStream *stream = &options->stream;
  const Targets *targets = options->campaign.targets;
  for (size_t i = 0; i < known->bugs.count; i++)
    for (size_t e = 0; e < known->bugs.items[i].evidence.count && !known->bugs.items[i].is_fixed;
         e++)
      program_stream_avoid(stream, targets, &known->bugs.items[i].evidence.items[e]);
  for (size_t i = 0; i < own->count; i++)
    program_stream_avoid(stream, targets, &own->items[i].evidence);
}

static bool read_seeds(FuzzOptions *options, Error *error) {
  Arena *arena = &options->shared.arena;
  SourceFiles *files = &options->files;
  files->options = cli_source_options(&options->shared, files->options.prelude);
  Source prelude;
  SourceOptions alone = files->options;
  alone.specialization_texts = (Strings){0};
  bool ok = source_from_text("prelude", "", &alone, arena, &prelude, error);
  for (size_t i = 0; ok && i < options->seed_paths.count; i++)
    ok = seeds_read(&files->seeds, options->seed_paths.items[i], &files->options, arena, error);
  return ok;
}

static unsigned default_jobs(const Targets *targets) {
  return (unsigned)size_max(size_min(process_core_count() / targets->count, MOST_DEFAULT_JOBS), 1);
}

// The summary of --cases does not depend on timing, so it has none of these.
static json_t *with_times(json_t *summary, const CampaignOptions *campaign) {
  JSON_EACH(target, summary, "targets") {
    for (size_t t = 0; t < campaign->targets->count && !campaign->cases; t++) {
      const TargetTimes *times = &campaign->times[t];
      if (!strcmp(json_text(target, "id"), campaign->targets->items[t].about.id))
        json_object_set_new(target, "seconds",
                            json_pack("{sf sf sf sf}", "building", times->building, "running",
                                      times->running, "confirming", times->confirming, "waiting",
                                      times->waiting));
    }
  }
  return summary;
}

static int run_campaign(FuzzOptions *options, SummaryOptions *summary, double start) {
  CampaignOptions *campaign = &options->campaign;
  Error error;
  if (!(campaign->store = store_open(options->out, campaign->targets, &error)))
    return cli_refuse(&error);
  summary_warn(campaign->store);
  atomic_bool has_postponed = false;
  campaign->has_postponed = &has_postponed;
  campaign->times = ARENA_ARRAY(&summary->shared->arena, TargetTimes, campaign->targets->count);
  StatusDisplay display = status_begin(options->out, &summary->baseline);
  if (campaign->provider.steer)
    avoid_bugs(options, &summary->baseline, &display.docket.exhibits);
  campaign->on_progress = status_show;
  campaign->context = &display;
  bool ok = options->run ? options->run(options, &error) : campaign_run(campaign, &error);
  status_end(&display);
  campaign->has_postponed = NULL;
  summary_warn(campaign->store);
  if (ok && *campaign->interrupt)
    fputs("Stopped. The same command goes on from here.\n", stderr);
  int status;
  if (ok) {
    summary->seconds = process_clock() - start;
    summary->had_no_share = campaign->cases && campaign->cases <= campaign->shard;
    status =
        summary_print(options->out, with_times(store_summary(campaign->store), campaign), summary);
    if (has_postponed)
      status = cli_fail(status == EXIT_FINDINGS ? status : EXIT_BAD_INPUT,
                        "a fault of a machine left work undone, as said above.\n"
                        "Once that is put right, the same command resumes.");
  } else {
    status = cli_fail(EXIT_BAD_INPUT, "%s\nOnce that is put right, the same command resumes.",
                      error.message);
  }
  store_close(campaign->store);
  return status;
}

int fuzz_run(void *context) {
  FuzzOptions *options = context;
  double start = process_clock();
  CampaignOptions *campaign = &options->campaign;
  campaign->limits = options->shared.limits;
  campaign->interrupt = cli_catch_interrupts();
  Error error;
  if (!read_seeds(options, &error))
    return cli_refuse(&error);
  bool are_paths_good = list_files(options);
  choose_programs(options);
  if (!campaign->provider.count)
    return EXIT_BAD_INPUT;
  Targets targets;
  SummaryOptions summary = {&options->shared, .targets = &targets, .interrupt = campaign->interrupt,
                            .has_generated_kernels = options->generates};
  if (!program_self_test(&error))
    return cli_refuse(&error);
  int status = bug_list_read_known(&options->shared, &summary.baseline);
  status = status ? status : cli_find_targets(&options->shared, &targets);
  if (status == EXIT_NOTHING_CHECKED && options->shared.json)
    summary_print_without_targets(&targets);
  if (status)
    return status;
  campaign->targets = &targets;
  campaign->jobs = options->jobs ? options->jobs : default_jobs(&targets);
  if (!request_makes_sense(campaign, &error))
    return cli_refuse(&error);
  steer_programs(options);
  VariantProvider variants = {campaign->provider, .campaign = campaign};
  if (options->varies)
    campaign->provider = variants_provider(&variants);
  status = run_campaign(options, &summary, start);
  return are_paths_good || status == EXIT_FINDINGS ? status : EXIT_BAD_INPUT;
}

const struct argp fuzz_parser = {.options = options_table, .parser = parse};

int command_fuzz(int argc, char **argv) {
  static const CommandLine line = {
      .more = &fuzz_parser,
      .arguments = "[PATH...] -o OUT",
      .description = "Invents defined cases for the kernels in .cl files and folders, or for the "
                     "bundled kernels, runs them on every target, and keeps each fault as a "
                     "finding in OUT. With neither --time nor --cases it runs until it is stopped.",
      .example = "my-kernels/ -o out --time 600",
      .shows = SHOWS_TARGETS | SHOWS_LIMITS | SHOWS_KNOWN | SHOWS_JUNIT,
      .run = fuzz_run,
  };
  return cli_run(&line, argc, argv, &(FuzzOptions){FUZZ_DEFAULTS});
}
