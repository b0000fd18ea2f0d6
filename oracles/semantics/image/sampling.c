// OpenCL C, "Image Addressing and Filtering". Along each axis a coordinate becomes an interval of
// positions, in texels, and the result holds what any position in it gives.
//
// Only unnormalised coordinates with the nearest filter are "computed without any loss of
// precision". For the others the specification gives formulas and leaves their precision undefined.
// They get POSITION_SLACK, where texture units commonly keep 8 bits of a position's fraction.
#include "oracles/semantics/image/lookup.h"
#include "oracles/semantics/numeric/span.h"

#define POSITION_SLACK 0x1p-4

static FaultKind fault(FaultKind kind, const char **why, const char *phrase) {
  *why = phrase;
  return kind;
}

static FaultKind place_integer(Axis *axis, Value coordinate, const char **why) {
  if (!value_is_exact(coordinate))
    return fault(FAULT_UNKNOWN_ADDRESS, why, "an image coordinate is not known");
  axis->first = axis->last = scalar_sign_extend(SCALAR_INT, coordinate.low);
  if (axis->addressing == SAMPLER_ADDRESS_NONE && axis_address(axis, axis->first) < 0)
    return fault(FAULT_IMAGE, why, "a coordinate is outside the image");
  return FAULT_NONE;
}

// A texture unit may flush a subnormal coordinate on any device.
static bool read_coordinate(FloatMode mode, Value coordinate, Span *span) {
  double number = scalar_to_double(SCALAR_FLOAT, coordinate.low);
  *span = (Span){number, number, false};
  mode.single.subnormals = false;
  return (!coordinate.state && fabs(number) >= 0x1p-126 && isfinite(number)) ||
         span_operand(&mode, SCALAR_FLOAT, coordinate, span);
}

static double clamped(double number, double least, double greatest) {
  return number < least ? least : number > greatest ? greatest : number;
}

static FaultKind place_float(Axis *axis, const ImageAccess *access, bool is_layer, Value coordinate,
                             const char **why) {
  Span span;
  if (!read_coordinate(*access->mode, coordinate, &span))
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
  double reach = -low > high ? -low : high;
  if (reach >= 0x1p31) { // The formulas' conversion to int is out of range.
    axis->first = 0;
    axis->last = MAX_TAPS;
    return FAULT_NONE;
  }
  double slack = normalised || axis->linear ? POSITION_SLACK + (reach + size) * 0x1p-21 : 0;
  axis->low = low - slack - (axis->linear ? 0.5 : 0);
  axis->high = high + slack - (axis->linear ? 0.5 : 0);
  if (axis->addressing < SAMPLER_REPEAT) {
    axis->low = clamped(axis->low, -1, size);
    axis->high = clamped(axis->high, -1, size);
  }
  axis->first = (int64_t)floor(axis->low);
  axis->last = (int64_t)floor(axis->high) + axis->linear;
  return FAULT_NONE;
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

// The nearest filter over the first `count` axes, where the later ones have chosen `pixel`, or -1
// for the border.
static void pick(const Lookup *lookup, unsigned count, int64_t pixel, Value colour[4]) {
  if (count == 0) {
    Value channels[4];
    if (pixel >= 0)
      lookup_fetch(lookup, (size_t)pixel, channels);
    pixel_decode(&lookup->format, pixel >= 0 ? channels : NULL, colour);
    return;
  }
  const Axis *axis = &lookup->axes[count - 1];
  for (int64_t index = axis->first; index <= axis->last; index++) {
    Value other[4], *tap = index == axis->first ? colour : other;
    int64_t texel = axis_address(axis, index);
    if (texel < 0 && axis->addressing == SAMPLER_ADDRESS_NONE)
      make_unknown(tap);
    else
      pick(lookup, count - 1, pixel < 0 || texel < 0 ? -1 : pixel * axis->size + texel, tap);
    for (size_t i = 0; tap == other && i < 4; i++)
      colour[i] = either(lookup->format.colour, colour[i], other[i]);
  }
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

FaultKind lookup_prepare(Lookup *lookup, const ImageAccess *access, const char **why) {
  *lookup = (Lookup){.access = access, .filtered_axes = image_axis_count(access->shape->kind)};
  if (!pixel_format_of(access, &lookup->format))
    return fault(FAULT_IMAGE, why, "the function does not suit the image's channel type");
  const char *misuse = access->has_sampler ? misuse_of_sampler(access, &lookup->format) : NULL;
  if (misuse)
    return fault(FAULT_IMAGE, why, misuse);
  size_t sizes[IMAGE_MAX_AXES];
  lookup->axis_count = image_axis_sizes(access->shape, sizes);
  for (unsigned i = 0; i < lookup->axis_count; i++) {
    Axis *axis = &lookup->axes[i];
    bool is_layer = i == lookup->filtered_axes;
    axis->size = (int64_t)sizes[i];
    if (access->has_sampler) {
      axis->addressing = is_layer ? SAMPLER_CLAMP_TO_EDGE : access->sampler & SAMPLER_ADDRESS_MASK;
      axis->linear = !is_layer && (access->sampler & SAMPLER_LINEAR);
    }
  }
  return FAULT_NONE;
}

FaultKind lookup_read(Lookup *lookup, const Value *coordinates, Value colour[4], const char **why) {
  const ImageAccess *access = lookup->access;
  bool vague = false;
  for (unsigned i = 0; i < lookup->axis_count; i++) {
    Axis *axis = &lookup->axes[i];
    FaultKind kind =
        access->coordinate == SCALAR_INT
            ? place_integer(axis, coordinates[i], why)
            : place_float(axis, access, i == lookup->filtered_axes, coordinates[i], why);
    if (kind != FAULT_NONE)
      return kind;
    vague |= axis->last - axis->first >= MAX_TAPS;
  }
  if (vague)
    make_unknown(colour);
  else if (!lookup->axes[0].linear)
    pick(lookup, lookup->axis_count, 0, colour);
  else if (!lookup_filter(lookup, colour))
    return fault(FAULT_IMAGE, why, "the linear filter meets an infinite or NaN texel");
  return FAULT_NONE;
}

FaultKind image_read(const ImageAccess *access, const Value *coordinates, Value colour[4],
                     const char **why) {
  Lookup lookup;
  FaultKind kind = lookup_prepare(&lookup, access, why);
  return kind == FAULT_NONE ? lookup_read(&lookup, coordinates, colour, why) : kind;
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
