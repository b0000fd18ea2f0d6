// The linear filter (OpenCL C, "Addressing and Filter Modes"), one axis after another. A blend is
// linear between texels, so its extremes lie at a texel or at an end of the interval of positions.
// Texels enter with their nominal colours, and one error bound at the end covers their conversion.
#include "oracles/semantics/image/lookup.h"
#include "oracles/semantics/numeric/span.h"

typedef struct {
  double low[4], high[4];
} Blend;

// What the texels so far were like. A Blend and the magnitudes go by stored channel.
typedef struct {
  const Lookup *lookup;
  double magnitudes[4];
  bool is_unknown, is_finite;
} Filter;

static double nominal(const PixelFormat *format, size_t channel, uint64_t bits) {
  if (!format->normalised)
    return scalar_to_double(format->stored, bits);
  double number = scalar_is_signed(format->stored)
                      ? (double)scalar_sign_extend(format->stored, bits) * format->step
                      : (double)(int64_t)bits * format->step;
  if (format->srgb && format->colours[channel] != 'a')
    return pixel_srgb_to_linear(number);
  return number < -1 ? -1 : number;
}

// Every channel of the border is zero.
static void read_texel(Filter *filter, int64_t pixel, Blend *texel) {
  const PixelFormat *format = &filter->lookup->format;
  *texel = (Blend){0};
  if (pixel < 0)
    return;
  Value channels[4];
  lookup_fetch(filter->lookup, (size_t)pixel, channels);
  for (size_t i = 0; i < format->channel_count; i++) {
    double number = value_is_exact(channels[i]) ? nominal(format, i, channels[i].low) : 0;
    filter->is_unknown |= !value_is_exact(channels[i]);
    filter->is_finite &= isfinite(number) != 0;
    if (fabs(number) > filter->magnitudes[i])
      filter->magnitudes[i] = fabs(number);
    texel->low[i] = texel->high[i] = number;
  }
}

static void include_mixture(Blend *blend, const Blend *from, const Blend *to, double weight) {
  for (size_t i = 0; i < 4; i++) {
    double low = from->low[i] + (to->low[i] - from->low[i]) * weight;
    double high = from->high[i] + (to->high[i] - from->high[i]) * weight;
    blend->low[i] = low < blend->low[i] ? low : blend->low[i];
    blend->high[i] = high > blend->high[i] ? high : blend->high[i];
  }
}

// Over the first `count` axes, where the later ones have chosen `pixel`, or -1 for the border.
static void blend_axes(Filter *filter, unsigned count, int64_t pixel, Blend *blend) {
  const Axis *axis = &filter->lookup->axes[count - 1];
  size_t last = (size_t)(axis->last - axis->first);
  Blend taps[MAX_TAPS];
  for (size_t i = 0; i <= last; i++) {
    int64_t texel = axis_address(axis, axis->first + (int64_t)i);
    filter->is_unknown |= texel < 0 && axis->addressing == SAMPLER_ADDRESS_NONE;
    texel = pixel < 0 || texel < 0 ? -1 : pixel * axis->size + texel;
    if (count == 1)
      read_texel(filter, texel, &taps[i]);
    else
      blend_axes(filter, count - 1, texel, &taps[i]);
  }
  for (size_t i = 0; i < 4; i++) {
    blend->low[i] = INFINITY;
    blend->high[i] = -INFINITY;
  }
  bool blends = axis->linear && last > 0;
  for (size_t i = blends; i + blends <= last; i++)
    include_mixture(blend, &taps[i], &taps[i], 0);
  if (blends) {
    include_mixture(blend, &taps[0], &taps[1], axis->low - (double)axis->first);
    include_mixture(blend, &taps[last - 1], &taps[last], axis->high - (double)(axis->last - 1));
  }
}

// Each axis may work in the precision of the stored channels. An sRGB texel has more latitude.
static double filter_error(const Lookup *lookup, double magnitude) {
  const PixelFormat *format = &lookup->format;
  const FloatFormat *coarsest =
      float_format(format->stored == SCALAR_HALF ? SCALAR_HALF : format->colour);
  return (lookup->filtered_axes + format->srgb) *
         (2 * format->step + 4 * coarsest->epsilon * magnitude + coarsest->least_normal);
}

bool lookup_filter(const Lookup *lookup, Value colour[4]) {
  const PixelFormat *format = &lookup->format;
  Scalar scalar = format->colour;
  Filter filter = {.lookup = lookup, .is_finite = true};
  Blend blend;
  blend_axes(&filter, lookup->axis_count, 0, &blend);
  unsigned stored = 0;
  for (size_t i = 0, first, end; i < format->channel_count; i++) {
    double error = filter_error(lookup, filter.magnitudes[i]);
    Value value = {scalar_round(scalar, blend.low[i] - error),
                   scalar_round(scalar, blend.high[i] + error), VALUE_RANGE};
    if (filter.is_unknown || filter.magnitudes[i] > float_format(scalar)->greatest / 4)
      value = value_unknown();
    for (pixel_components(format->colours[i], &first, &end); first < end; stored |= 1U << first++)
      colour[first] = value;
  }
  // The components that no channel holds may go through the filter too.
  for (size_t i = 0; i < 4; i++) {
    double usual = i == 3, error = filter_error(lookup, usual);
    if (!(stored >> i & 1))
      colour[i] = filter.is_unknown ? value_unknown()
                                    : (Value){scalar_round(scalar, usual - error),
                                              scalar_round(scalar, usual + error), VALUE_RANGE};
  }
  return filter.is_finite;
}
