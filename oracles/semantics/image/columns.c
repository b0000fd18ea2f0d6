// sampling.c and pixel.c once more, a step at a time over all work-items, so that each loop is
// short and has no choice of format in it. tests/numeric/test_columns.c holds the two together.
#include "oracles/semantics/image/columns.h"

#include "oracles/semantics/image/lookup.h"
#include "oracles/semantics/numeric/integer.h"

#include <math.h>

enum { CHUNK = 256 };

static float float_of(uint32_t bits) {
  float number;
  memcpy(&number, &bits, sizeof number);
  return number;
}

static uint32_t bits_of(float number) {
  uint32_t bits;
  memcpy(&bits, &number, sizeof bits);
  return bits;
}

// A float that no rule treats specially: a normal number or a zero.
static uint32_t is_plain(uint32_t bits) {
  uint32_t size = bits & INT32_MAX;
  return (size == 0) | (size - 0x00800000 < 0x7f000000);
}

static bool has_columns(const ImageAccess *access, PixelFormat *format) {
  uint32_t sampler = access->has_sampler ? access->sampler : 0;
  const FloatMode *mode = access->mode;
  return pixel_format_of(access, format) && !format->srgb && format->colour != SCALAR_HALF &&
         format->stored != SCALAR_HALF && !(sampler & (SAMPLER_LINEAR | SAMPLER_NORMALISED)) &&
         (sampler & SAMPLER_ADDRESS_MASK) < SAMPLER_REPEAT && !mode->unsafe && !mode->embedded &&
         !mode->no_signed_zeros &&
         (access->coordinate == SCALAR_INT || !image_is_array(access->shape->kind));
}

static void floor_coordinates(Column column, size_t count, int32_t *restrict indices,
                              uint8_t *restrict unsettled) {
  for (size_t i = 0; i < count; i++) {
    uint32_t bits = column.low[i];
    uint32_t fits =
        (bits == column.high[i]) & is_plain(bits) & ((bits & INT32_MAX) < bits_of(0x1p31F));
    float number = float_of(bits & -fits);
    indices[i] = (int32_t)number - ((float)(int32_t)number > number);
    unsettled[i] |= !fits;
  }
}

// Finds the pixels of work-items from `first` on. The border is -1.
static void locate(const ImageAccess *access, const Column *coordinates, size_t first, size_t count,
                   int32_t *restrict pixels, uint8_t *restrict unsettled) {
  size_t sizes[IMAGE_MAX_AXES];
  memset(pixels, 0, count * sizeof *pixels);
  for (unsigned axis = image_axis_sizes(access->shape, sizes); axis-- > 0;) {
    uint32_t addressing = access->has_sampler ? access->sampler & SAMPLER_ADDRESS_MASK : 0;
    if (access->has_sampler && axis == image_axis_count(access->shape->kind))
      addressing = SAMPLER_CLAMP_TO_EDGE;
    Column column = {coordinates[axis].low + first, coordinates[axis].high + first};
    int32_t indices[CHUNK], size = (int32_t)sizes[axis];
    if (access->coordinate == SCALAR_FLOAT)
      floor_coordinates(column, count, indices, unsettled);
    else
      memcpy(indices, column.low, count * sizeof *indices);
    for (size_t i = 0; addressing == SAMPLER_ADDRESS_NONE && i < count; i++)
      unsettled[i] |= (uint32_t)indices[i] >= (uint32_t)size;
    int32_t below = addressing == SAMPLER_CLAMP_TO_EDGE ? 0 : -1;
    int32_t above = addressing == SAMPLER_CLAMP_TO_EDGE ? size - 1 : -1;
    for (size_t i = 0; i < count; i++) {
      int32_t index = indices[i] < 0 ? below : indices[i] >= size ? above : indices[i];
      pixels[i] = (pixels[i] * size + index) | (pixels[i] | index) >> 31;
    }
  }
}

// Copies whole pixels side by side, and then parts their channels. `channels` is a constant.
#define GATHER(name, Type)                                                                         \
  static inline __attribute__((always_inline)) void name(                                          \
      const uint8_t *bytes, const int32_t *pixels, size_t count, uint32_t *const words[4],         \
      size_t channels) {                                                                           \
    static const Type border[4];                                                                   \
    const size_t size = channels * sizeof(Type);                                                   \
    Type packed[4 * CHUNK];                                                                        \
    for (size_t i = 0; i < count; i++)                                                             \
      memcpy(packed + i * channels,                                                                \
             pixels[i] < 0 ? (const uint8_t *)border : bytes + (size_t)pixels[i] * size, size);    \
    uint32_t *a = words[0], *b = words[1], *c = words[2], *d = words[3];                           \
    _Pragma("omp simd") for (size_t i = 0; i < count; i++) {                                       \
      a[i] = (uint32_t)packed[i * channels];                                                       \
      if (channels > 1)                                                                            \
        b[i] = (uint32_t)packed[i * channels + 1];                                                 \
      if (channels > 2)                                                                            \
        c[i] = (uint32_t)packed[i * channels + 2], d[i] = (uint32_t)packed[i * channels + 3];      \
    }                                                                                              \
  }
GATHER(gather_chars, int8_t)
GATHER(gather_uchars, uint8_t)
GATHER(gather_shorts, int16_t)
GATHER(gather_ushorts, uint16_t)
GATHER(gather_words, uint32_t)

static inline __attribute__((always_inline)) void
gather_channels(Scalar stored, const uint8_t *bytes, const int32_t *pixels, size_t count,
                uint32_t *const words[4], size_t channels) {
  switch (stored) {
  case SCALAR_CHAR: gather_chars(bytes, pixels, count, words, channels); break;
  case SCALAR_UCHAR: gather_uchars(bytes, pixels, count, words, channels); break;
  case SCALAR_SHORT: gather_shorts(bytes, pixels, count, words, channels); break;
  case SCALAR_USHORT: gather_ushorts(bytes, pixels, count, words, channels); break;
  default: gather_words(bytes, pixels, count, words, channels);
  }
}

static void gather_quads(const uint8_t *bytes, const int32_t *pixels, size_t count,
                         uint32_t *const words[4]) {
  static const Quad border;
  uint32_t *const out[] = {words[0], words[1], words[2], words[3]};
  for (size_t i = 0; i < count; i += COLUMN_STEP) {
    Quad quads[4];
    for (size_t j = 0; j < 4; j++)
      quads[j] = *(pixels[i + j] < 0 ? &border : (const Quad *)bytes + pixels[i + j]);
    quads_transpose(quads);
    for (size_t j = 0; j < 4; j++)
      *(Quad *)(out[j] + i) = quads[j];
  }
}

static void gather(const PixelFormat *format, const uint8_t *bytes, const int32_t *pixels,
                   size_t count, uint32_t *const words[4]) {
  if (format->channel_count == 1)
    gather_channels(format->stored, bytes, pixels, count, words, 1);
  else if (format->channel_count == 2)
    gather_channels(format->stored, bytes, pixels, count, words, 2);
  else if (scalar_size(format->stored) < sizeof(uint32_t))
    gather_channels(format->stored, bytes, pixels, count, words, 4);
  else
    gather_quads(bytes, pixels, count, words);
}

// The mask on `count` lets the compiler vectorise the loop with no tail.
static void normalise(Scalar stored, size_t count, uint32_t *restrict low,
                      uint32_t *restrict high) {
  float greatest = (float)wide_greatest(stored);
  for (size_t i = 0; i < (count & -(size_t)COLUMN_STEP); i++)
    pixel_unscale((int32_t)low[i], greatest, &low[i], &high[i]);
}

static void leave_special_floats(const uint32_t *bits, size_t count, uint8_t *restrict unsettled) {
  uint32_t are_plain = 1;
  for (size_t i = 0; i < count; i++)
    are_plain &= is_plain(bits[i]);
  for (size_t i = 0; !are_plain && i < count; i++)
    unsettled[i] |= !is_plain(bits[i]);
}

static void decode(const PixelFormat *format, const uint8_t *bytes, const int32_t *pixels,
                   const ResultColumn colour[4], size_t count, uint8_t *restrict unsettled) {
  uint32_t *words[4] = {colour[0].low, colour[1].low, colour[2].low, colour[3].low};
  for (size_t channel = 0, first, end; channel < format->channel_count; channel++) {
    pixel_components(format->colours[channel], &first, &end);
    words[channel] = colour[first].low;
  }
  gather(format, bytes, pixels, count, words);
  unsigned filled = 0;
  for (size_t channel = 0, first, end; format->colours[channel]; channel++) {
    pixel_components(format->colours[channel], &first, &end);
    ResultColumn result = colour[first];
    if (format->normalised)
      normalise(format->stored, count, result.low, result.high);
    else
      memcpy(result.high, result.low, count * sizeof *result.low);
    if (format->stored == SCALAR_FLOAT)
      leave_special_floats(result.low, count, unsettled);
    for (filled |= 1U << first++; first < end; filled |= 1U << first++) {
      memcpy(colour[first].low, result.low, count * sizeof *result.low);
      memcpy(colour[first].high, result.high, count * sizeof *result.high);
    }
  }
  for (size_t component = 0; component < 4; component++) {
    uint32_t usual = component < 3 ? 0 : format->colour == SCALAR_FLOAT ? bits_of(1) : 1;
    for (size_t i = 0; !(filled >> component & 1) && i < count; i++)
      colour[component].low[i] = colour[component].high[i] = usual;
  }
}

// Any other sampler or format, one work-item after another.
static void read_singly(const ImageAccess *access, const uint8_t *bytes, const Column *coordinates,
                        const ResultColumn colour[4], size_t count, uint8_t *unsettled) {
  Lookup lookup;
  const char *why;
  if (access->colour == SCALAR_HALF || access->mode->unsafe ||
      lookup_prepare(&lookup, access, &why) != FAULT_NONE)
    return;
  lookup.bytes = bytes;
  for (size_t item = 0; item < count; item++) {
    Value at[IMAGE_MAX_AXES], result[4];
    for (unsigned i = 0; i < lookup.axis_count; i++) {
      uint32_t low = coordinates[i].low[item], high = coordinates[i].high[item];
      bool is_range = access->coordinate == SCALAR_FLOAT && float_of(low) <= float_of(high);
      at[i] = (Value){low, high, low == high ? 0 : is_range ? VALUE_RANGE : VALUE_UNKNOWN};
    }
    unsettled[item] = lookup_read(&lookup, at, result, &why) != FAULT_NONE;
    for (size_t i = 0; !unsettled[item] && i < 4; i++) {
      unsettled[item] = (result[i].state & ~VALUE_RANGE) != 0;
      colour[i].low[item] = (uint32_t)result[i].low;
      colour[i].high[item] = (uint32_t)result[i].high;
    }
  }
}

static void read_chunks(const ImageAccess *access, const PixelFormat *format, const uint8_t *bytes,
                        const Column *coordinates, const ResultColumn colour[4], size_t count,
                        uint8_t *unsettled) {
  for (size_t first = 0; first < count; first += CHUNK) {
    size_t length = count - first < CHUNK ? count - first : CHUNK;
    int32_t pixels[CHUNK];
    ResultColumn part[4];
    for (size_t i = 0; i < 4; i++)
      part[i] = (ResultColumn){colour[i].low + first, colour[i].high + first};
    locate(access, coordinates, first, length, pixels, unsettled + first);
    decode(format, bytes, pixels, part, length, unsettled + first);
  }
}

COLUMNS_FOR_AVX2 static void read_chunks_in_avx2(const ImageAccess *access,
                                                 const PixelFormat *format, const uint8_t *bytes,
                                                 const Column *coordinates,
                                                 const ResultColumn colour[4], size_t count,
                                                 uint8_t *unsettled) {
  read_chunks(access, format, bytes, coordinates, colour, count, unsettled);
}

bool image_read_columns(const ImageAccess *access, const uint8_t *bytes, const Column *coordinates,
                        const ResultColumn colour[4], size_t count, uint8_t *unsettled) {
  PixelFormat format;
  bool able = has_columns(access, &format);
  memset(unsettled, !able, count);
  if (able)
    (columns_have_avx2() ? read_chunks_in_avx2 : read_chunks)(access, &format, bytes, coordinates,
                                                              colour, count, unsettled);
  else
    read_singly(access, bytes, coordinates, colour, count, unsettled);
  return able && !format.normalised && !memchr(unsettled, 1, count);
}

// A zero at one end of a range may stand for both zeros, where subnormals are flushed.
static void leave_special_ranges(Column column, size_t count, uint8_t *restrict unsettled) {
  for (size_t i = 0; i < count; i++) {
    uint32_t low = column.low[i], high = column.high[i];
    uint32_t has_zero = ((low & INT32_MAX) == 0) | ((high & INT32_MAX) == 0);
    unsettled[i] |= (is_plain(low) & is_plain(high) & ~(has_zero & (low != high))) == 0;
  }
}

bool image_locate_writes(const ImageAccess *access, const Column *coordinates,
                         const Column colour[4], size_t count, PixelFormat *format, int32_t *pixels,
                         uint8_t *unsettled) {
  if (!has_columns(access, format))
    return false;
  memset(unsettled, 0, count);
  for (size_t first = 0; first < count; first += CHUNK)
    locate(access, coordinates, first, count - first < CHUNK ? count - first : CHUNK,
           pixels + first, unsettled + first);
  for (size_t i = 0; format->colour == SCALAR_FLOAT && i < 4; i++)
    leave_special_ranges(colour[i], count, unsettled);
  return true;
}

void image_encode_column(const PixelFormat *format, Column component, ResultColumn channel,
                         size_t count) {
  if (format->stored == SCALAR_FLOAT) {
    memcpy(channel.low, component.low, count * sizeof *channel.low);
    memcpy(channel.high, component.high, count * sizeof *channel.high);
    return;
  }
  const int64_t least = (int64_t)wide_least(format->stored),
                greatest = (int64_t)wide_greatest(format->stored);
  for (size_t i = 0; i < count; i++) {
    uint32_t low = component.low[i], high = component.high[i];
    int64_t first = format->colour == SCALAR_INT ? (int64_t)(int32_t)low : (int64_t)low,
            last = first;
    if (format->normalised && is_plain(low) && is_plain(high))
      pixel_scale(float_of(low), float_of(high), greatest, &first, &last);
    channel.low[i] = (uint32_t)(first < least ? least : first > greatest ? greatest : first);
    channel.high[i] = (uint32_t)(last < least ? least : last > greatest ? greatest : last);
  }
}
