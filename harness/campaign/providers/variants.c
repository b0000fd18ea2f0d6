// Provides variants. A variant is a program like any other: the oracle judges each of its cases
// afresh, on each target. Its search begins with the cases that it was made for.
#include "harness/campaign/providers/variants.h"

#include "fuzz/variants/variant.h"
#include "oracles/support/base/process.h"
#include "oracles/support/base/random.h"
#include "oracles/support/base/text.h"

enum { ROUNDS = VARIANTS_A_PROGRAM + 1, MOST_ATTEMPTS = 300, USUAL_SUB_GROUP = 8 };

static bool is_over(const VariantProvider *variants) {
  const CampaignOptions *campaign = variants->campaign;
  return (campaign->interrupt && *campaign->interrupt) ||
         (campaign->seconds > 0 && process_clock() > variants->start + campaign->seconds);
}

typedef struct {
  const VariantProvider *variants;
  unsigned attempts;
} Effort;

static bool has_tried_enough(void *context) {
  Effort *effort = context;
  return ++effort->attempts > MOST_ATTEMPTS || is_over(effort->variants);
}

// Each round takes a later case of a search of its own. NULL if there is none.
static const Case *find_case(const VariantProvider *variants, const VariantBase *base,
                             const Kernel *kernel, const Seeds *seeds, size_t round, Arena *arena) {
  const CampaignOptions *campaign = variants->campaign;
  Effort effort = {.variants = variants};
  SearchOptions options = {.kernel = kernel,
                           .source = base->source,
                           .profiles = &base->profile,
                           .profile_count = 1,
                           .seed = campaign->seed,
                           .stream = round,
                           .oracle = base->oracle,
                           .pins = campaign->pins.items,
                           .pin_count = campaign->pins.count,
                           .context = &effort,
                           .should_stop = has_tried_enough};
  Arena scratch = {0};
  seeds_select(seeds, &options, &scratch);
  Error ignored; // The original reports a pin that does not suit.
  Search *search = search_create(&options, &ignored);
  const Case *chosen = NULL;
  size_t seen = 0;
  for (SearchStatus status = SEARCH_MORE;
       search && status == SEARCH_MORE && (!chosen || seen < 3 * round - 2);) {
    SearchBatch batch;
    status = search_next(search, 1, &scratch, &batch);
    seen += batch.count;
    // For a case that changes nothing, all of the kernel could be pruned.
    if (batch.count && batch.cases->input->range.local[0] && batch.cases->expectation->changed)
      chosen = batch.cases->input;
  }
  chosen = chosen ? case_copy(chosen, arena) : NULL;
  search_free(search);
  arena_free(&scratch);
  return chosen;
}

// As a target does, it takes a later OpenCL C where the source needs that.
static Program *compile(VariantBase *base, Arena *arena) {
  Program *program = program_compile(base->source, base->profile, base->options, &(Error){0});
  if (!program || !program->rejection || strstr(base->options, "-cl-std="))
    return program;
  program_free(program);
  base->options = arena_printf(arena, "%s -cl-std=CL3.0", base->options);
  return compile(base, arena);
}

// One that the end of the campaign cuts short is left for the next run, so that it stays the same.
static bool vary(const VariantProvider *variants, size_t index, size_t round, Arena *arena,
                 Provided *provided) {
  const CampaignOptions *campaign = variants->campaign;
  Source layout = variant_layout(&provided->source, arena);
  layout.path = provided->file = arena_printf(arena, "%s#variant%zu", provided->file, round);
  VariantBase base = {
      &layout, profile_reference(),
      target_options(&campaign->targets->items[0], provided->options, arena),
      .oracle = {.benign_races = campaign->benign_races, .sub_group_size = USUAL_SUB_GROUP}};
  Program *program = compile(&base, arena);
  if (!program)
    return false;
  Witness *witnesses = ARENA_ARRAY(arena, Witness, program->kernel_count);
  GivenTest *tests = ARENA_ARRAY(arena, GivenTest, program->kernel_count);
  for (size_t i = 0; i < program->kernel_count; i++) {
    const Kernel *kernel = &program->kernels[i];
    const Case *input = text_is_selected(kernel->signature.name, campaign->kernels)
                            ? find_case(variants, &base, kernel, &provided->seeds, round, arena)
                            : NULL;
    if (input) {
      tests[base.witness_count].partial = *input;
      witnesses[base.witness_count++] = (Witness){kernel, input};
    }
  }
  base.witnesses = witnesses;
  Random random = {campaign->seed};
  bool is_made =
      !is_over(variants) &&
      variant_make(&base, random_bits(&random) + index * ROUNDS + round, arena, &provided->source);
  program_free(program);
  provided->seeds = (Seeds){0};
  LIST_PUSH(arena, provided->seeds.files,
            (Given){.path = provided->file, .tests = tests, .test_count = base.witness_count});
  return is_made;
}

// Of a finite provider, all the originals come first.
static bool load(void *context, size_t index, Arena *arena, Provided *provided, Error *error) {
  const VariantProvider *variants = context;
  const Provider *originals = &variants->originals;
  bool is_endless = originals->count == SIZE_MAX;
  size_t original = is_endless ? index / ROUNDS : index % originals->count;
  size_t round = is_endless ? index % ROUNDS : index / originals->count;
  bool is_read = originals->load(originals->context, original, arena, provided, error);
  if (!round)
    return is_read;
  provided->is_derived = true;
  provided->is_absent = !is_read || source_is_module(&provided->source) ||
                        !vary(variants, original, round, arena, provided);
  return !provided->is_absent || error_set(error, "%s has no such variant", provided->file);
}

Provider variants_provider(VariantProvider *variants) {
  variants->start = process_clock();
  size_t count = variants->originals.count;
  return (Provider){variants, count == SIZE_MAX ? count : count * ROUNDS,
                    variants->originals.cases_each, .load = load};
}
