// Runs the oracle on the case once more, this time noting each byte's last store.
#include "harness/triage/blame.h"

enum { MOST_MISMATCHES = 1 << 16, MOST_DRAWN = 1 << 14 };

typedef struct {
  const Position *first;
  char *items;
  size_t item_count;
} Tracing;

static bool comes_before(const Position *left, const Position *right) {
  if (left->line != right->line)
    return left->line < right->line;
  return left->column < right->column;
}

static void mark(Tracing *tracing, uint32_t writer, char digit) {
  if (writer && writer <= tracing->item_count && tracing->items[writer - 1] < digit)
    tracing->items[writer - 1] = digit;
}

static void trace_output(const Output *output, const uint8_t *actual, Tracing *tracing,
                         Arena *arena) {
  for (size_t i = 0; i < output->size; i++)
    mark(tracing, output->writers[i], '1');
  size_t capacity = output->size < MOST_MISMATCHES ? output->size : MOST_MISMATCHES;
  Mismatch *mismatches = arena_reserve(arena, capacity * sizeof *mismatches);
  size_t count = output_compare(output, actual, mismatches, capacity);
  for (size_t i = 0; i < count && i < capacity; i++) {
    const Position *store = output->stores[mismatches[i].offset];
    mark(tracing, output->writers[mismatches[i].offset], '2');
    if (store && store->file && (!tracing->first || comes_before(store, tracing->first)))
      tracing->first = store;
  }
}

Blame blame_find(const PreparedTest *test, const Observation *failure, Arena *arena) {
  if (!failure->mismatch_count || !test->kernel ||
      itinerary_tests_runtime(prepared_itinerary(test)))
    return (Blame){0};
  const Case *input = prepared_input(test);
  const NDRange *range = &input->range;
  Arena work = {0};
  OracleOptions options = test->oracle;
  options.trace_stores = true;
  options.sub_group_size = test->launches[test->launch_count - 1].sub_group_size;
  Oracle *oracle = oracle_create(test->kernel);
  const Expectation *traced = oracle_run(oracle, input, &options, &work, NULL);

  size_t count = ndrange_work_items(range) < MOST_DRAWN ? ndrange_work_items(range) : MOST_DRAWN;
  Tracing tracing = {NULL, arena_alloc(&work, count + 1), count};
  for (size_t i = 0; i < count; i++)
    tracing.items[i] = '0';
  for (size_t i = 0; traced->outcome == OUTCOME_DEFINED && i < traced->output_count; i++) {
    const Output *output = &traced->outputs[i];
    const uint8_t *actual = failure->actuals[output->argument].bytes;
    if (actual && output->stores && output->writers)
      trace_output(output, actual, &tracing, &work);
  }
  Blame blame = {0};
  if (tracing.first) {
    blame.store = *tracing.first;
    blame.store.file = arena_printf(arena, "%s", blame.store.file);
    blame.picture =
        arena_printf(arena, "{\"global\":[%zu,%zu,%zu],\"local\":[%zu,%zu,%zu],\"items\":\"%s\"}",
                     range->global[0], range->global[1], range->global[2], range->local[0],
                     range->local[1], range->local[2], tracing.items);
  }
  oracle_free(oracle);
  arena_free(&work);
  return blame;
}
