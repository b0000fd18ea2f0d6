// OpenCL C, "Conversion Rules" and "Mapping Image Channels to Color Values". Every conversion is
// monotonic, so a range converts by its ends.
#include "oracles/semantics/image/pixel.h"

#include "oracles/semantics/numeric/integer.h"
#include "oracles/semantics/numeric/span.h"

bool pixel_format_of(const ImageAccess *access, PixelFormat *format) {
  ImageFormat image = access->shape->format;
  *format = (PixelFormat){.mode = access->mode,
                          .stored = image_channel_scalar(image),
                          .colour = access->colour,
                          .colours = image_channel_colours(image),
                          .normalised = image_is_normalised(image),
                          .srgb = image_is_srgb(image)};
  format->channel_count = strlen(format->colours);
  format->step = format->normalised ? 1 / (double)(int64_t)wide_greatest(format->stored) : 0;
  if (access->colour == SCALAR_HALF)
    return format->normalised || format->stored == SCALAR_HALF;
  return access->colour == image_colour_scalar(image);
}

static Span flushable(Scalar scalar, Span span) {
  if (span_has_numbers(span) && span_greatest_magnitude(span) > 0 &&
      span_least_magnitude(span) < float_format(scalar)->least_normal)
    span_include_zeros(&span);
  return span;
}

double pixel_srgb_to_linear(double c) {
  return c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4);
}

static double linear_to_srgb(double c) {
  return c > 1 ? 1 : c < 0 ? 0 : c < 0.0031308 ? 12.92 * c : 1.055 * pow(c, 1 / 2.4) - 0.055;
}

static Span decode_normalised(const PixelFormat *format, bool srgb, uint64_t bits) {
  double greatest = (double)(int64_t)wide_greatest(format->stored);
  double exact = scalar_to_double(format->stored, bits) / greatest;
  if (exact == 0 || fabs(exact) >= 1)
    return exact < -1 ? (Span){-1, -1, false} : (Span){exact, exact, false};
  if (srgb)
    return span_within_ulps(format->colour, pixel_srgb_to_linear(exact - 0.5 / greatest),
                            pixel_srgb_to_linear(exact + 0.5 / greatest), 1);
  return flushable(format->colour, span_within_ulps(format->colour, exact, exact,
                                                    format->mode->embedded ? 2 : 1.5));
}

static Value decode(const PixelFormat *format, char letter, Value channel) {
  if (channel.state & VALUE_UNKNOWN)
    return value_unknown();
  if (!scalar_is_float(format->colour))
    return value_exact(wide_wrap(format->colour, wide_of(format->stored, channel.low)));
  if (!format->normalised)
    return span_to_value(format->colour,
                         flushable(format->colour, span_of(format->stored, channel)));
  bool srgb = format->srgb && letter != 'a';
  if (format->colour == SCALAR_FLOAT && !srgb && !channel.state && !format->mode->embedded) {
    uint32_t low, high;
    pixel_unscale((int32_t)wide_of(format->stored, channel.low),
                  (float)(int32_t)wide_greatest(format->stored), &low, &high);
    return (Value){low, high, low == high ? 0 : VALUE_RANGE};
  }
  Span span = decode_normalised(format, srgb, channel.low);
  if (channel.state & VALUE_RANGE) {
    span_join(&span, decode_normalised(format, srgb, channel.high));
    span = span_widen(format->colour, span, 2); // An inner value reaches past an exact end.
  }
  return span_to_value(format->colour, span);
}

void pixel_components(char letter, size_t *first, size_t *end) {
  *first = letter == 'g' ? 1 : letter == 'b' ? 2 : letter == 'a' ? 3 : 0;
  *end = letter == 'i' ? 4 : letter == 'l' ? 3 : *first + 1;
}

void pixel_decode(const PixelFormat *format, const Value *channels, Value colour[4]) {
  colour[0] = colour[1] = colour[2] = value_exact(0);
  colour[3] = value_exact(scalar_is_float(format->colour) ? scalar_round(format->colour, 1) : 1);
  for (size_t i = 0, first, end; format->colours[i]; i++) {
    Value value = channels ? decode(format, format->colours[i], channels[i]) : value_exact(0);
    for (pixel_components(format->colours[i], &first, &end); first < end; first++)
      colour[first] = value;
  }
}

static Value encode_normalised(const PixelFormat *format, bool srgb, Span span) {
  if (span.nan)
    span_include(&span, 0);
  if (srgb)
    span = (Span){linear_to_srgb(span.low), linear_to_srgb(span.high), false};
  Scalar stored = format->stored;
  int64_t first, last;
  pixel_scale(span.low, span.high, (int64_t)wide_greatest(stored), &first, &last);
  uint64_t low = wide_wrap(stored, wide_clamp(stored, first));
  uint64_t high = wide_wrap(stored, wide_clamp(stored, last));
  return (Value){low, high, low != high ? VALUE_RANGE : 0};
}

// Halves may be rounded to nearest or towards zero.
static Value encode_float(Scalar stored, Span span) {
  Span rounded = SPAN_EMPTY;
  rounded.nan = span.nan;
  span = flushable(stored, span);
  for (Rounding rounding = ROUNDING_NEAREST; span_has_numbers(span) && rounding <= ROUNDING_ZERO;
       rounding++) {
    span_include(&rounded, float_round(stored, span.low, rounding));
    span_include(&rounded, float_round(stored, span.high, rounding));
  }
  return span_to_value(stored, rounded);
}

static Value encode(const PixelFormat *format, char letter, Value component) {
  if (!scalar_is_float(format->colour))
    return value_convert(format->mode, format->stored, format->colour, component, ROUNDING_DEFAULT,
                         true);
  Span span;
  if (!span_operand(format->mode, format->colour, component, &span))
    return value_unknown();
  return format->normalised ? encode_normalised(format, format->srgb && letter != 'a', span)
                            : encode_float(format->stored, span);
}

void pixel_encode(const PixelFormat *format, const Value colour[4], Value channels[4]) {
  for (size_t i = 0, first, end; format->colours[i]; i++) {
    pixel_components(format->colours[i], &first, &end);
    channels[i] = encode(format, format->colours[i], colour[first]);
  }
}
