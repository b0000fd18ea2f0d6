// Runs a candidate on the oracle within a step budget, and copies a defined one out as a case. The
// cost of a run is counted in steps and bytes, never in seconds, so that the search can depend on
// it and still be repeatable.
#include "fuzz/search/probe.h"

#include "fuzz/search/generate.h"
#include "fuzz/search/shape.h"

enum {
  LEAST_STEPS = 1000000,
  LEAST_ITEM_STEPS = 2000,
  MOST_USUAL_STEPS = 200000000,
  WORK_PER_RUN = 8000,
  WORK_PER_BYTE = 2
};

Probe probe_create(const SearchOptions *options) {
  return (Probe){.options = options, .oracle = oracle_create(options->kernel)};
}

void probe_free(Probe *probe) {
  oracle_free(probe->oracle);
  arena_free(&probe->arena);
}

static OracleOptions options_for(Probe *probe, const NDRange *range) {
  const SearchOptions *search = probe->options;
  OracleOptions options = search->oracle;
  size_t limit = options.step_budget ? options.step_budget
                                     : limit_of(&search->kernel->signature.limits, LIMIT_STEPS);
  size_t each = size_max(LEAST_ITEM_STEPS, 3 * probe->item_steps);
  size_t usual = size_min(size_max(LEAST_STEPS, 3 * probe->case_steps) +
                              each * size_min(ndrange_work_items(range), 8192),
                          MOST_USUAL_STEPS);
  options.step_budget = probe->step_budget = size_min(usual << probe->doublings, limit);
  if (search->sub_group_size && search->kernel->signature.uses_sub_groups) {
    if (probe->asked.dimensions != range->dimensions || !shape_shares_build(&probe->asked, range)) {
      probe->asked = *range;
      probe->sub_group_size = search->sub_group_size(search->context, range);
    }
    options.sub_group_size = probe->sub_group_size;
  }
  return options;
}

static const Expectation *refusal(const char *why, Arena *arena) {
  Expectation *expectation = ARENA_NEW(arena, Expectation);
  expectation->outcome = OUTCOME_UNDECIDED;
  expectation->fault = (Fault){.kind = FAULT_MEMORY_BUDGET,
                               .message = arena_printf(arena, "no device takes the case: %s", why),
                               .argument = -1};
  return expectation;
}

bool probe_run(Probe *probe, Candidate *candidate) {
  arena_reset(&probe->arena);
  candidate_conform(candidate);
  probe->trace = (Trace){0};
  probe->work += WORK_PER_RUN + WORK_PER_BYTE * case_bytes(&candidate->input);
  Error why;
  if (!space_admits(candidate->space, &candidate->input, &why)) {
    probe->expectation = refusal(why.message, &probe->arena);
    return false;
  }
  OracleOptions options = options_for(probe, &candidate->input.range);
  const Expectation *expectation = probe->expectation =
      oracle_run(probe->oracle, &candidate->input, &options, &probe->arena, &probe->trace);
  probe->work += probe->trace.spent;
  probe->undefined += expectation->outcome == OUTCOME_UNDEFINED;
  probe->undecided += expectation->outcome == OUTCOME_UNDECIDED;
  if (expectation->outcome == OUTCOME_UNDEFINED && probe->on_undefined)
    probe->on_undefined(probe->context, candidate, &expectation->fault);
  return expectation->outcome == OUTCOME_DEFINED;
}

static bool has_free_size(const Candidate *candidate, size_t argument) {
  const Argument *given = &candidate->input.arguments[argument];
  return (argument_is_buffer(given) || given->kind == ARGUMENT_LOCAL) && given->size &&
         !given->is_alias && !candidate->space->constraints[argument].elements;
}

// The least size from `size` on at which the run stays the same.
static size_t sufficient_size(const Probe *probe, const Candidate *candidate, size_t argument,
                              size_t size) {
  size_t element = size_max(candidate_element_type(candidate, argument)->size, 1);
  size = size_max(size, probe->trace.extents[argument].compared);
  return size_min(size_round_up(size, element), candidate->input.arguments[argument].size);
}

// The size to trim a buffer to, with some slack past its last access: the driver's build may have
// code that ours lacks.
static size_t roomy_size(const Probe *probe, const Candidate *candidate, size_t argument) {
  size_t end = probe->trace.extents[argument].end;
  return sufficient_size(probe, candidate, argument,
                         size_max(end + end / 2, generate_size(candidate, argument)));
}

void probe_trim(const Probe *probe, Candidate *candidate) {
  for (size_t i = 0; i < candidate->input.argument_count; i++)
    if (has_free_size(candidate, i))
      candidate->input.arguments[i].size = roomy_size(probe, candidate, i);
}

static void *copy_plane(const void *plane, size_t size, Arena *arena) {
  return plane ? memcpy(arena_reserve(arena, size), plane, size) : NULL;
}

// Copies the expected output for a buffer that has been trimmed. A kernel cannot see where a buffer
// ends, so the expectation is simply cut at the same place.
static Output copy_output(Output output, const Case *input, Arena *arena) {
  const Argument *argument = &input->arguments[output.argument];
  output.size = argument->size;
  output.low = output.written ? copy_plane(output.low, output.size, arena) : argument->bytes;
  output.states = copy_plane(output.states, output.size, arena);
  output.high = output.states ? copy_plane(output.high, output.size, arena) : output.low;
  output.stores = copy_plane(output.stores, output.size * sizeof *output.stores, arena);
  output.writers = copy_plane(output.writers, output.size * sizeof *output.writers, arena);
  return output;
}

void probe_export(const Probe *probe, const Candidate *candidate, Arena *arena,
                  SearchCase *result) {
  Case *input = arena_copy(arena, &candidate->input, sizeof *input);
  input->kernel = candidate->space->signature->name; // The candidate's own copy dies with it.
  input->arguments = arena_copy(arena, input->arguments, input->argument_count * sizeof(Argument));
  for (size_t i = 0; i < input->argument_count; i++) {
    Argument *argument = &input->arguments[i];
    const Extent *extent = &probe->trace.extents[i];
    if (has_free_size(candidate, i))
      argument->size = extent->written && argument->kind == ARGUMENT_GLOBAL
                           ? sufficient_size(probe, candidate, i, extent->end)
                           : roomy_size(probe, candidate, i);
    argument->bytes = copy_plane(argument->bytes, argument->size, arena);
  }
  Expectation *expectation = arena_copy(arena, probe->expectation, sizeof *expectation);
  expectation->printout = printout_copy(expectation->printout, arena);
  Output *outputs = ARENA_ARRAY(arena, Output, expectation->output_count);
  for (size_t i = 0; i < expectation->output_count; i++)
    outputs[i] = copy_output(expectation->outputs[i], input, arena);
  expectation->outputs = outputs;
  const char **patterns = ARENA_ARRAY(arena, const char *, expectation->printout.count);
  for (size_t i = 0; i < expectation->printout.count; i++)
    patterns[i] = arena_printf(arena, "%s", expectation->printout.patterns[i]);
  expectation->printout.patterns = patterns;
  expectation->fault = (Fault){.message = "", .argument = -1};
  result->input = input;
  result->expectation = expectation;
}
