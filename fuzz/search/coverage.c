// Turns the oracle's trace of a case into features. They are the directions that branches took,
// loops' trip counts, divergence, how compared operands were ordered, the classes of the stored
// values, and the kind of shape. Drivers tend to have a separate code path for each of these.
#include "fuzz/search/coverage.h"

#include "fuzz/search/shape.h"

#include <math.h>

typedef enum { OF_WAY, OF_DIVERGENCE, OF_TRIPS, OF_ORDER, OF_STORE, OF_RESULT, OF_SHAPE } Topic;

enum { STORE_SAMPLES = 8, SHAPE_FEATURES = 3 };

static Feature feature(Topic topic, uint64_t place, uint64_t detail) {
  Random hash = {(uint64_t)topic << 56 ^ place << 16 ^ detail};
  return (Feature)random_bits(&hash);
}

Order comparison_order(const Comparison *comparison) {
  Scalar scalar = comparison->scalar;
  if (!scalar_is_float(scalar)) {
    int64_t left = scalar_rank(scalar, comparison->left);
    int64_t right = scalar_rank(scalar, comparison->right);
    return left < right ? ORDER_LESS : left == right ? ORDER_EQUAL : ORDER_GREATER;
  }
  double left = scalar_to_double(scalar, comparison->left);
  double right = scalar_to_double(scalar, comparison->right);
  if (isunordered(left, right))
    return ORDER_NONE;
  return left < right ? ORDER_LESS : left == right ? ORDER_EQUAL : ORDER_GREATER;
}

Feature comparison_feature(const Comparison *comparison, Order order) {
  return feature(OF_ORDER, comparison->site, order);
}

typedef enum {
  STORED_UNKNOWN,
  STORED_NAN,
  STORED_INFINITY,
  STORED_ZERO,
  STORED_SUBNORMAL,
  STORED_NORMAL,
  STORED_NEGATIVE = 8,
} StoredClass;

static unsigned classify(Value value, Scalar scalar) {
  if (value.state & VALUE_UNKNOWN)
    return STORED_UNKNOWN;
  if (value.state & VALUE_NAN || scalar_is_nan(scalar, value.low))
    return STORED_NAN;
  uint64_t magnitude = value.low & ~scalar_sign_bit(scalar);
  unsigned sign = magnitude == value.low ? 0 : STORED_NEGATIVE;
  if (!magnitude)
    return sign | STORED_ZERO;
  if (!scalar_is_float(scalar))
    return sign | STORED_NORMAL;
  if (magnitude == scalar_infinity(scalar))
    return sign | STORED_INFINITY;
  return sign | (magnitude & scalar_infinity(scalar) ? STORED_NORMAL : STORED_SUBNORMAL);
}

// Looks at a few of the elements that changed. False if all of those are NaN or infinite.
static bool sample_stores(const Output *output, Extent extent, const uint8_t *before,
                          Feature **next) {
  size_t element = size_max(output->type->size, 1);
  size_t first = extent.end ? extent.first / element : 0;
  size_t count = (extent.end ? size_min(extent.end, output->size) : output->size) / element;
  bool is_finite = false;
  bool has_changed = false;
  for (size_t i = first; i < count; i += (count - first) / STORE_SAMPLES + 1) {
    Scalar scalar = SCALAR_UCHAR;
    Value value = output_value(output, i * element, &scalar);
    if (value_is_exact(value) && value.low == scalar_load(scalar, before + i * element))
      continue;
    unsigned class = classify(value, scalar);
    *(*next)++ = feature(OF_STORE, output->argument, class);
    has_changed = true;
    is_finite |= class != STORED_NAN && (class & ~(unsigned)STORED_NEGATIVE) != STORED_INFINITY;
  }
  return is_finite || !has_changed;
}

static Feature *describe_shape(const Case *input, Feature *next) {
  const NDRange *range = &input->range;
  size_t group = shape_group_size(range);
  bool is_ragged = false;
  for (unsigned axis = 0; axis < 3; axis++)
    is_ragged |= range->global[axis] % shape_local(range, axis) != 0;
  bool shares = false;
  for (size_t i = 0; i < input->argument_count; i++)
    shares |= input->arguments[i].is_alias;
  *next++ = feature(OF_SHAPE, range->dimensions, 2U * shape_has_offset(range) + is_ragged);
  *next++ = feature(OF_SHAPE, 4 + (range->local[0] ? bit_length(group) : 0),
                    2 * (group % 2) + (ndrange_work_items(range) > group));
  *next++ = feature(OF_SHAPE, 0, shares);
  return next;
}

Coverage coverage_collect(const Probe *probe, const Candidate *candidate, Arena *arena) {
  const Kernel *kernel = probe->options->kernel;
  const Trace *trace = &probe->trace;
  const Expectation *expectation = probe->expectation;
  size_t most = 4 * kernel->branch_count + trace->comparison_count +
                STORE_SAMPLES * expectation->output_count + SHAPE_FEATURES + 1;
  Feature *features = arena_reserve(arena, most * sizeof *features);
  Feature *next = features;
  for (size_t i = 0; i < kernel->branch_count; i++) {
    const BranchTrace *branch = &trace->branches[i];
    for (unsigned way = 0; way < 2; way++)
      if (branch->taken[way])
        *next++ = feature(OF_WAY, i, way);
    if (branch->diverged)
      *next++ = feature(OF_DIVERGENCE, i, 0);
    if (kernel->branches[i].leaves_loop)
      *next++ = feature(OF_TRIPS, i, bit_length(branch->visits));
  }
  for (size_t i = 0; i < trace->comparison_count; i++)
    *next++ = comparison_feature(&trace->comparisons[i], comparison_order(&trace->comparisons[i]));
  bool is_finite = true;
  for (size_t i = 0; i < expectation->output_count; i++) {
    const Output *output = &expectation->outputs[i];
    if (output->written)
      is_finite &= sample_stores(output, trace->extents[output->argument],
                                 candidate->input.arguments[output->argument].bytes, &next);
  }
  next = describe_shape(&candidate->input, next);
  bool is_sharp = !expectation->elements[SHARPNESS_UNCHECKED];
  *next++ =
      feature(OF_RESULT, (bit_length(expectation->changed) + 2) / 3, 2U * is_sharp + is_finite);
  return (Coverage){features, (size_t)(next - features), is_finite};
}

bool feature_set_has(const FeatureSet *set, Feature feature) {
  return set->words[feature / 64 % COUNT_OF(set->words)] >> feature % 64 & 1;
}

bool feature_set_add(FeatureSet *set, Feature feature) {
  bool is_new = !feature_set_has(set, feature);
  set->words[feature / 64 % COUNT_OF(set->words)] |= (uint64_t)1 << feature % 64;
  return is_new;
}
