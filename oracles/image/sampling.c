// OpenCL C, "Image Addressing and Filtering". Along each axis a coordinate becomes an interval of
// positions, in texels, and the result holds what any position in it gives.
//
// Only unnormalised coordinates with the nearest filter are "computed without any loss of
// precision". For the others the specification gives formulas and leaves their precision undefined.
// They get POSITION_SLACK, where texture units commonly keep 8 bits of a position's fraction.
#include "oracles/image/pixel.h"
#include "oracles/numeric/span.h"

#define POSITION_SLACK 0x1p-4

enum { MAX_TAPS = 4 };

typedef struct {
  int64_t size;
  uint32_t addressing;
  bool linear;
  double low, high;    // With `linear`, measured from the centre of texel 0.
  int64_t first, last; // The texels that may contribute, before addressing.
} Axis;

typedef struct {
  const ImageAccess *access;
  PixelFormat format;
  Axis axes[IMAGE_MAX_AXES]; // An array's layer is the last.
  unsigned axis_count;
} Lookup;

static FaultKind fault(FaultKind kind, const char **why, const char *phrase) {
  *why = phrase;
  return kind;
}

// The texel that `index` stands for, or -1 if it is outside.
static int64_t address(const Axis *axis, int64_t index) {
  int64_t size = axis->size;
  if (index >= 0 && index < size)
    return index;
  switch (axis->addressing) {
  case SAMPLER_CLAMP_TO_EDGE: return index < 0 ? 0 : size - 1;
  case SAMPLER_REPEAT: return (index % size + size) % size;
  case SAMPLER_MIRRORED_REPEAT:
    index = (index % (2 * size) + 2 * size) % (2 * size);
    return index < size ? index : 2 * size - 1 - index;
  default: return -1;
  }
}

static FaultKind place_integer(Axis *axis, Value coordinate, const char **why) {
  if (!value_is_exact(coordinate))
    return fault(FAULT_UNKNOWN_ADDRESS, why, "an image coordinate is not known");
  axis->first = axis->last = scalar_sign_extend(SCALAR_INT, coordinate.low);
  if (axis->addressing == SAMPLER_ADDRESS_NONE && address(axis, axis->first) < 0)
    return fault(FAULT_IMAGE, why, "a coordinate is outside the image");
  return FAULT_NONE;
}

static FaultKind place_float(Axis *axis, const ImageAccess *access, bool is_layer, Value coordinate,
                             const char **why) {
  FloatMode flushing = *access->mode;
  flushing.single.subnormals = false;
  Span span;
  if (!span_operand(&flushing, SCALAR_FLOAT, coordinate, &span))
    return fault(FAULT_UNKNOWN_ADDRESS, why, "an image coordinate is not known");
  if (!span_is_finite(span))
    return fault(span.low < span.high ? FAULT_UNKNOWN_ADDRESS : FAULT_IMAGE, why,
                 "an image coordinate is infinite or NaN");
  double size = (double)axis->size;
  bool normalised = !is_layer && (access->sampler & SAMPLER_NORMALISED);
  double low = is_layer ? rint(span.low) : span.low * (normalised ? size : 1);
  double high = is_layer ? rint(span.high) : span.high * (normalised ? size : 1);
  if (axis->addressing == SAMPLER_ADDRESS_NONE && (high < 0 || low >= size))
    return fault(FAULT_IMAGE, why, "a coordinate is outside the image");
  if (axis->addressing == SAMPLER_ADDRESS_NONE && (low < 0 || high >= size))
    return fault(FAULT_UNKNOWN_ADDRESS, why, "a coordinate may be outside the image");
  double reach = fmax(-low, high);
  if (reach >= 0x1p31) { // The formulas' conversion to int is out of range.
    axis->last = MAX_TAPS;
    return FAULT_NONE;
  }
  double slack = normalised || axis->linear ? POSITION_SLACK + (reach + size) * 0x1p-21 : 0;
  axis->low = low - slack - (axis->linear ? 0.5 : 0);
  axis->high = high + slack - (axis->linear ? 0.5 : 0);
  if (axis->addressing < SAMPLER_REPEAT) {
    axis->low = fmin(fmax(axis->low, -1), size);
    axis->high = fmin(fmax(axis->high, -1), size);
  }
  axis->first = (int64_t)floor(axis->low);
  axis->last = (int64_t)floor(axis->high) + axis->linear;
  return FAULT_NONE;
}

// What one stage of a filter may lose: it may work in the precision of the stored channels.
static double filter_error(const PixelFormat *format, double magnitude) {
  Scalar coarsest = format->stored == SCALAR_HALF ? SCALAR_HALF : format->colour;
  double step = format->normalised ? 2.0 / (double)scalar_mask(format->stored) : 0;
  return step + 4 * float_format(coarsest)->epsilon * magnitude +
         float_format(coarsest)->least_normal;
}

// A blend is linear between texels, so its extremes lie at a texel or at an end of the interval.
static Value blend(const PixelFormat *format, const Axis *axis, const Value *taps) {
  Span spans[MAX_TAPS] = {0}, result = SPAN_EMPTY;
  double magnitude = 0;
  for (int64_t i = 0; i <= axis->last - axis->first; i++) {
    spans[i] = span_of(format->colour, taps[i]);
    if ((taps[i].state & VALUE_UNKNOWN) || !span_is_finite(spans[i]))
      return value_unknown();
    magnitude = fmax(magnitude, span_greatest_magnitude(spans[i]));
  }
  if (magnitude > float_format(format->colour)->greatest / 4)
    return value_unknown();
  for (int64_t i = 0; i < axis->last - axis->first; i++)
    for (int end = 0; end < 2; end++) {
      double weight = fmin(fmax((end ? axis->high : axis->low) - (double)(axis->first + i), 0), 1);
      span_include(&result, (1 - weight) * spans[i].low + weight * spans[i + 1].low);
      span_include(&result, (1 - weight) * spans[i].high + weight * spans[i + 1].high);
    }
  return span_to_value(format->colour, span_within_error(format->colour, result.low, result.high,
                                                         filter_error(format, magnitude)));
}

static Value either(Scalar scalar, Value a, Value b) {
  if (scalar_is_float(scalar))
    return float_hull(scalar, a, b);
  return value_is_exact(a) && value_is_exact(b) && a.low == b.low ? a : value_unknown();
}

static void make_unknown(Value colour[4]) {
  for (size_t i = 0; i < 4; i++)
    colour[i] = value_unknown();
}

// The colour over the first `count` axes, where the later ones have chosen `pixel`, or -1 for the
// border. False if a linear filter meets an infinity or a NaN.
static bool sample(const Lookup *lookup, unsigned count, int64_t pixel, Value colour[4]) {
  if (count == 0) {
    Value channels[4];
    if (pixel >= 0)
      lookup->access->fetch(lookup->access->context, (size_t)pixel, channels);
    pixel_decode(&lookup->format, pixel >= 0 ? channels : NULL, colour);
    for (size_t i = 0; lookup->axes[0].linear && i < 4; i++)
      if (!(colour[i].state & (VALUE_UNKNOWN | VALUE_RANGE)) &&
          !span_is_finite(span_of(lookup->format.colour, colour[i])))
        return false;
    return true;
  }
  const Axis *axis = &lookup->axes[count - 1];
  Value taps[4][MAX_TAPS] = {0};
  for (int64_t i = 0; i <= axis->last - axis->first; i++) {
    int64_t texel = address(axis, axis->first + i);
    if (texel < 0 && axis->addressing == SAMPLER_ADDRESS_NONE)
      make_unknown(colour);
    else if (!sample(lookup, count - 1, pixel < 0 || texel < 0 ? -1 : pixel * axis->size + texel,
                     colour))
      return false;
    for (size_t j = 0; j < 4; j++)
      taps[j][i] = colour[j];
  }
  for (size_t j = 0; j < 4; j++) {
    colour[j] = axis->linear ? blend(&lookup->format, axis, taps[j]) : taps[j][0];
    for (int64_t i = 1; !axis->linear && i <= axis->last - axis->first; i++)
      colour[j] = either(lookup->format.colour, colour[j], taps[j][i]);
  }
  return true;
}

// Why the sampler cannot be used for this read, or NULL.
static const char *misuse_of_sampler(const ImageAccess *access, const PixelFormat *format) {
  uint32_t sampler = access->sampler;
  bool repeats = (sampler & SAMPLER_ADDRESS_MASK) >= SAMPLER_REPEAT;
  if (repeats && !(sampler & SAMPLER_NORMALISED))
    return "a repeating sampler needs normalised coordinates";
  if (access->coordinate == SCALAR_INT && (sampler & (SAMPLER_NORMALISED | SAMPLER_LINEAR)))
    return "integer coordinates need an unnormalised sampler with the nearest filter";
  if ((sampler & SAMPLER_LINEAR) && !scalar_is_float(format->colour))
    return "an image of integers needs the nearest filter";
  if ((sampler & SAMPLER_LINEAR) && access->mode->embedded && !format->normalised)
    return "in the embedded profile an image of floats needs the nearest filter";
  return NULL;
}

FaultKind image_read(const ImageAccess *access, const Value *coordinates, Value colour[4],
                     const char **why) {
  Lookup lookup = {.access = access};
  if (!pixel_format_of(access, &lookup.format))
    return fault(FAULT_IMAGE, why, "the function does not suit the image's channel type");
  const char *misuse = access->has_sampler ? misuse_of_sampler(access, &lookup.format) : NULL;
  if (misuse)
    return fault(FAULT_IMAGE, why, misuse);
  size_t sizes[IMAGE_MAX_AXES];
  lookup.axis_count = image_axis_sizes(access->shape, sizes);
  bool vague = false;
  for (unsigned i = 0; i < lookup.axis_count; i++) {
    Axis *axis = &lookup.axes[i];
    bool is_layer = i == image_axis_count(access->shape->kind);
    axis->size = (int64_t)sizes[i];
    if (access->has_sampler) {
      axis->addressing = is_layer ? SAMPLER_CLAMP_TO_EDGE : access->sampler & SAMPLER_ADDRESS_MASK;
      axis->linear = !is_layer && (access->sampler & SAMPLER_LINEAR);
    }
    FaultKind kind = access->coordinate == SCALAR_INT
                         ? place_integer(axis, coordinates[i], why)
                         : place_float(axis, access, is_layer, coordinates[i], why);
    if (kind != FAULT_NONE)
      return kind;
    vague |= axis->last - axis->first >= MAX_TAPS;
  }
  if (vague)
    make_unknown(colour);
  else if (!sample(&lookup, lookup.axis_count, 0, colour))
    return fault(FAULT_IMAGE, why, "the linear filter meets an infinite or NaN texel");
  return FAULT_NONE;
}

FaultKind image_write(const ImageAccess *access, const Value *coordinates, const Value colour[4],
                      size_t *pixel, Value channels[4], const char **why) {
  PixelFormat format;
  if (!pixel_format_of(access, &format))
    return fault(FAULT_IMAGE, why, "the function does not suit the image's channel type");
  size_t sizes[IMAGE_MAX_AXES];
  *pixel = 0;
  for (unsigned i = image_axis_sizes(access->shape, sizes); i-- > 0;) {
    Axis axis = {.size = (int64_t)sizes[i]};
    FaultKind kind = place_integer(&axis, coordinates[i], why);
    if (kind != FAULT_NONE)
      return kind;
    *pixel = *pixel * sizes[i] + (size_t)axis.first;
  }
  pixel_encode(&format, colour, channels);
  return FAULT_NONE;
}
