// Cuts that leave the source alone, and so cost no build.
#include "harness/reduce/cuts.h"
#include "harness/routes/views.h"
#include "oracles/support/base/size.h"
#include "oracles/support/formats/contents.h"

#include <math.h>

static Case *own_case(TestCase *proposal) {
  return (Case *)proposal->input;
}

static uint64_t weigh_case(const Case *input) {
  const NDRange *range = &input->range;
  uint64_t weight = ndrange_work_items(range) + range->dimensions +
                    range->local[0] * range->local[1] * range->local[2];
  for (unsigned d = 0; d < 3; d++)
    weight += size_min(range->offset[d], 2);
  for (const Argument *at = input->arguments; at < input->arguments + input->argument_count; at++) {
    Scalar scalar = contents_scalar(at);
    weight += 1 + (at->is_alias ? 0 : at->size) + at->offset;
    for (size_t offset = 0; at->bytes && offset < at->size; offset += scalar_size(scalar)) {
      uint64_t bits = scalar_load(scalar, at->bytes + offset);
      double number = scalar_to_double(scalar, bits);
      weight += !bits ? 0 : number == 1 ? 1 : fabs(number) < 100 && number == floor(number) ? 2 : 4;
    }
  }
  return weight;
}

uint64_t weigh_cases(const TestCase *test) {
  uint64_t weight = test->input ? weigh_case(test->input) + itinerary_weight(&test->itinerary) : 0;
  for (size_t i = 0; i < test->history_count; i++)
    weight += weigh_case(&test->history[i]);
  return weight;
}

// All of the earlier cases, their first half, and then each one.
bool cut_history(const CutInput *best, size_t number, Arena *arena, TestCase *proposal) {
  (void)best, (void)arena;
  size_t count = proposal->history_count;
  if (!count || number >= count + 2)
    return false;
  size_t first = number < 2 ? 0 : number - 2, length = number < 2 ? count >> number : 1;
  Case *history = (Case *)proposal->history;
  memmove(history + first, history + first + length, (count - first - length) * sizeof(Case));
  proposal->history_count -= length;
  return true;
}

bool cut_itinerary(const CutInput *best, size_t number, Arena *arena, TestCase *proposal) {
  (void)best, (void)arena;
  return itinerary_simplify(&proposal->itinerary, number, true);
}

// To 1, to 2, to half, and then in single steps once few are left.
enum { SHRINKS = 4 };
static size_t shrink(size_t size, size_t way) {
  const size_t sizes[SHRINKS] = {1, 2, (size + 1) / 2, size <= 16 ? size - 1 : size - size / 4};
  return sizes[way] && sizes[way] < size ? sizes[way] : size;
}

bool cut_range(const CutInput *best, size_t number, Arena *arena, TestCase *proposal) {
  (void)best, (void)arena;
  enum { WAYS = 2 * SHRINKS + 3 };
  if (!proposal->input || number >= 3 * WAYS)
    return false;
  NDRange *range = &own_case(proposal)->range;
  size_t d = 2 - number / WAYS, way = number % WAYS;
  size_t local = range->local[0] ? range->local[d] : 1;
  size_t groups = (range->global[d] + local - 1) / local;
  if (way < SHRINKS) {
    range->global[d] -= (groups - shrink(groups, way)) * local;
  } else if (way < 2 * SHRINKS) {
    if (range->local[0])
      range->global[d] = groups * (range->local[d] = shrink(local, way - SHRINKS));
  } else if (way < WAYS - 1) {
    range->offset[d] = range->offset[d] ? way - 2 * SHRINKS : 0;
  } else if (d && d + 1 == range->dimensions && !range->offset[d]) {
    // The last dimension is folded into the one before it, which keeps the size of a group.
    range->global[d - 1] *= range->global[d];
    range->global[d] = 1;
    if (range->local[0]) {
      range->local[d - 1] *= local;
      range->local[d] = 1;
    }
    range->dimensions--;
  }
  return true;
}

static void resize(Case *input, size_t owner, size_t size) {
  for (size_t i = owner; i < input->argument_count; i++)
    if (view_owner(input, i) == owner)
      input->arguments[i].size = size;
}

// For each argument: its buffer loses the unused bytes before the first pointer into it; or its own
// pointer moves to the start, or half way there. Alignments stay as they are.
bool cut_offsets(const CutInput *best, size_t number, Arena *arena, TestCase *proposal) {
  (void)arena;
  enum { WAYS = 3, LARGEST_TYPE = 128 };
  Case *input = own_case(proposal);
  if (!input || number >= WAYS * input->argument_count)
    return false;
  size_t index = number / WAYS, way = number % WAYS;
  Argument *argument = &input->arguments[index];
  if (way)
    argument->offset = way == 1 ? 0 : argument->offset / 2 / LARGEST_TYPE * LARGEST_TYPE;
  if (way || argument->is_alias || !argument->offset)
    return true;
  const Extent *used = &best->attempt->trace.extents[index];
  size_t unused = used->end ? used->first : argument->size - 1;
  for (size_t i = index; i < input->argument_count; i++)
    if (view_owner(input, i) == index)
      unused = size_min(unused, input->arguments[i].offset);
  unused -= unused % LARGEST_TYPE;
  argument->bytes += unused;
  resize(input, index, argument->size - unused);
  for (size_t i = index; i < input->argument_count; i++)
    input->arguments[i].offset -= view_owner(input, i) == index ? unused : 0;
  return true;
}

// Each buffer ends after the last element that the oracle saw in use, or that an argument points
// to.
bool cut_buffers(const CutInput *best, size_t number, Arena *arena, TestCase *proposal) {
  (void)arena;
  Case *input = own_case(proposal);
  if (!input || number >= input->argument_count)
    return false;
  Argument *argument = &input->arguments[number];
  const Type *type = best->attempt->test.kernel->signature.parameters[number].type;
  if (!type || !type->size || argument->kind == ARGUMENT_VALUE || argument->is_alias)
    return true;
  size_t end = size_max(best->attempt->trace.extents[number].end, 1);
  for (size_t i = number; i < input->argument_count; i++)
    if (view_owner(input, i) == number)
      end = size_max(end, input->arguments[i].offset + 1);
  resize(input, number, size_min(size_round_up(end, type->size), argument->size));
  return true;
}

// An argument, its halves, quarters and so on become 0, 1, or 1, 2, 3...
bool cut_values(const CutInput *best, size_t number, Arena *arena, TestCase *proposal) {
  (void)best, (void)arena;
  enum { FILLS = 3, PARTS = 31 };
  Case *input = own_case(proposal);
  if (!input || number >= input->argument_count * FILLS * PARTS)
    return false;
  Argument *argument = &input->arguments[number / (FILLS * PARTS)];
  Scalar scalar = contents_scalar(argument);
  size_t part = number / FILLS % PARTS + 1, fill = number % FILLS, unit = scalar_size(scalar);
  size_t parts = (size_t)1 << (63 - __builtin_clzl(part));
  size_t count = argument->bytes ? argument->size / unit : 0;
  for (size_t i = (part - parts) * count / parts; i < (part - parts + 1) * count / parts; i++) {
    uint64_t value = fill < 2 ? fill : 1 + i % 64;
    scalar_store(scalar, argument->bytes + i * unit,
                 scalar_is_float(scalar) ? scalar_round(scalar, (double)value) : value);
  }
  return true;
}
