// Makes the values that go into arguments: edge values, the source's constants, and patterns for
// whole buffers. Each fill style is a function from a place in the buffer to a scalar. Each place
// has its own random stream, so any part of a buffer can be filled without the rest.
#include "fuzz/search/values.h"

#include <math.h>
#include <string.h>

static uint64_t integer_bits(Scalar scalar, uint64_t integer) {
  return scalar == SCALAR_BOOL ? integer & 1 : integer & scalar_mask(scalar);
}

static uint64_t real_bits(Scalar scalar, double real) {
  if (scalar != SCALAR_FLOAT)
    return scalar_round(scalar, real);
  float single = (float)real; // The common case, without a call.
  uint32_t bits = 0;
  memcpy(&bits, &single, sizeof bits);
  return bits;
}

static uint64_t whole_bits(Scalar scalar, int64_t whole) {
  return scalar_is_float(scalar) ? real_bits(scalar, (double)whole)
                                 : integer_bits(scalar, (uint64_t)whole);
}

uint64_t number_to_bits(Scalar scalar, long double number) {
  if (scalar_is_float(scalar))
    return real_bits(scalar, (double)number);
  long double magnitude = fabsl(number);
  uint64_t integer = magnitude < 0x1p62L   ? (uint64_t)(magnitude + 0.5L)
                     : magnitude < 0x1p64L ? (uint64_t)magnitude
                                           : UINT64_MAX;
  return integer_bits(scalar, number < 0 ? -integer : integer);
}

long double number_from_bits(Scalar scalar, uint64_t bits) {
  if (scalar_is_float(scalar))
    return scalar_to_double(scalar, bits);
  return scalar_is_signed(scalar) ? (long double)scalar_sign_extend(scalar, bits)
                                  : (long double)bits;
}

static uint64_t float_edge(Scalar scalar, unsigned index) {
  static const unsigned fraction_bits[] = {[2] = 10, [4] = 23, [8] = 52};
  unsigned fraction = fraction_bits[scalar_size(scalar)];
  uint64_t sign = scalar_sign_bit(scalar);
  uint64_t normal = (uint64_t)1 << fraction;
  uint64_t infinity = sign - normal;
  uint64_t one = infinity / 2 & infinity;
  uint64_t all_whole = one + fraction * normal; // From here on there are no fractions.
  const uint64_t edges[EDGE_COUNT] = {sign,
                                      0,
                                      infinity,
                                      infinity | normal / 2,
                                      sign | infinity,
                                      infinity - 1,
                                      1,
                                      sign | one,
                                      one,
                                      normal,
                                      normal - 1,
                                      sign | (infinity - 1),
                                      sign | 1,
                                      sign | normal,
                                      one - normal,
                                      sign | (one - normal),
                                      one + 1,
                                      one - 1,
                                      one - normal - 1,
                                      one + normal + normal / 4,
                                      all_whole - 1,
                                      all_whole + normal,
                                      real_bits(scalar, 0x1p31),
                                      real_bits(scalar, M_PI)};
  return edges[index];
}

uint64_t edge_value(Scalar scalar, unsigned index) {
  if (scalar_is_float(scalar))
    return float_edge(scalar, index);
  uint64_t sign = scalar_sign_bit(scalar);
  uint64_t width = (uint64_t)8 * scalar_size(scalar);
  uint64_t root = (uint64_t)1 << width / 2;
  const uint64_t edges[EDGE_COUNT] = {
      sign, sign - 1, UINT64_MAX, 0,    1,        sign + 1,    sign - 2,       UINT64_MAX - 1,
      2,    width,    width - 1,  root, root - 1, root / 2,    root / 2 - 1,   -(root / 2),
      127,  128,      255,        256,  sign / 2, 1 << 24 | 1, UINT64_MAX / 3, -root};
  return integer_bits(scalar, edges[index]);
}

uint64_t edge_choose(Scalar scalar, Random *random) {
  unsigned count = random_chance(random, 50) ? MAIN_EDGE_COUNT : EDGE_COUNT;
  return edge_value(scalar, (unsigned)random_below(random, count));
}

uint64_t constant_bits(Constant constant, Scalar scalar) {
  return scalar_is_float(scalar) ? real_bits(scalar, constant.real)
                                 : integer_bits(scalar, constant.integer);
}

uint64_t odd_inverse(uint64_t odd) {
  uint64_t inverse = odd;
  for (unsigned i = 0; i < 5; i++) // Newton's iteration doubles the correct bits each time.
    inverse *= 2 - odd * inverse;
  return inverse;
}

// A value that becomes the constant after one or two operations with its neighbours in the source.
// For `x * 3 == 21`, that is 7.
static uint64_t undo_operations(const Dictionary *dictionary, const Mention *mention,
                                Random *random) {
  uint64_t result = mention->constant.integer;
  uint64_t other = RANDOM_ITEM(random, mention->neighbours).integer;
  for (uint64_t count = random_between(random, 1, 2); count; count--) {
    switch (random_below(random, 6)) {
    case 0: result ^= other; break;
    case 1: result -= other; break;
    case 2: result += other; break;
    case 3: result <<= other % 64; break;
    case 4: result = result << 32 | (uint32_t)other; break;
    default: result = other % 2 ? result * odd_inverse(other) : result / size_max(other, 1); break;
    }
    other = mention_choose(dictionary, random)->constant.integer;
  }
  return result;
}

const Mention *mention_choose(const Dictionary *dictionary, Random *random) {
  static const Mention ones = {{1, 1}, {{1, 1}, {2, 2}}};
  bool rare = dictionary->rare_count && random_chance(random, 70);
  size_t index = random_below(random, rare ? dictionary->rare_count : dictionary->count);
  return dictionary->count ? &dictionary->mentions[index] : &ones;
}

uint64_t constant_choose(const Dictionary *dictionary, Scalar scalar, Random *random) {
  if (!dictionary->count)
    return edge_choose(scalar, random);
  const Mention *mention = mention_choose(dictionary, random);
  Constant constant = mention->constant;
  uint64_t bits = constant_bits(constant, scalar);
  switch (random_below(random, 16)) {
  case 0: return integer_bits(scalar, bits + 1);
  case 1: return integer_bits(scalar, bits - 1);
  case 2: return integer_bits(scalar, constant.integer); // A float's bit pattern.
  case 3:
  case 4:
    return scalar_is_float(scalar)
               ? bits
               : integer_bits(scalar, undo_operations(dictionary, mention, random));
  default: return bits;
  }
}

// One place of a buffer. `shared` gives the same draws at every place; `own` differs.
typedef struct {
  const Dictionary *dictionary;
  Scalar scalar;
  uint64_t index, bound;
  Random shared, own;
} Place;

static uint64_t fill_counts(Place *place) {
  return whole_bits(place->scalar, (int64_t)random_below(&place->own, place->bound));
}

static uint64_t fill_whole(Place *place) {
  int64_t whole = (int64_t)random_below(&place->own, 2 * place->bound + 1);
  return whole_bits(place->scalar, whole - (int64_t)place->bound);
}

// Half of the float buffers stay within 1, where most formulas are well behaved.
static double float_scale(Place *place) {
  return random_chance(&place->shared, 50) ? 1 : (double)place->bound;
}

static uint64_t fill_positive(Place *place) {
  if (!scalar_is_float(place->scalar))
    return integer_bits(place->scalar, 1 + random_below(&place->own, place->bound));
  return real_bits(place->scalar, (1 - random_fraction(&place->own)) * float_scale(place));
}

static uint64_t fill_signed(Place *place) {
  if (!scalar_is_float(place->scalar))
    return fill_whole(place);
  return real_bits(place->scalar, (2 * random_fraction(&place->own) - 1) * float_scale(place));
}

static uint64_t fill_bits(Place *place) {
  return integer_bits(place->scalar, random_bits(&place->own));
}

// Magnitudes far apart: a sum of these absorbs its small terms.
static uint64_t fill_wide(Place *place) {
  int width = 8 * (int)scalar_size(place->scalar);
  int exponent = (int)random_below(&place->own, (uint64_t)width);
  bool negative = random_chance(&place->shared, 50) && random_chance(&place->own, 50);
  if (scalar_is_float(place->scalar)) {
    double real = ldexp(1 + random_fraction(&place->own), exponent - width / 2);
    return real_bits(place->scalar, negative ? -real : real);
  }
  uint64_t integer = random_bits(&place->own) >> (63 - exponent);
  return integer_bits(place->scalar, negative ? -integer : integer);
}

// Large terms that cancel two places on, with small ones between them.
static uint64_t fill_cancelling(Place *place) {
  if (place->index % 2)
    return fill_signed(place);
  Random pair = {place->shared.state + place->index / 4};
  double large = ldexp(1 + random_fraction(&pair), 6 * (int)scalar_size(place->scalar));
  return number_to_bits(place->scalar, place->index % 4 ? -large : large);
}

static uint64_t fill_zeros(Place *place) {
  if (random_chance(&place->own, 25))
    return fill_whole(place);
  bool negative = scalar_is_float(place->scalar) && random_chance(&place->own, 50);
  return negative ? scalar_sign_bit(place->scalar) : 0;
}

static uint64_t fill_edges(Place *place) {
  unsigned percent = random_chance(&place->shared, 50) ? 25 : 90;
  return random_chance(&place->own, percent) ? edge_choose(place->scalar, &place->own)
                                             : fill_signed(place);
}

// Ordinary values, but for one edge value in the same lane of every vector.
static uint64_t fill_odd_lane(Place *place) {
  uint64_t width = (uint64_t)2 << random_below(&place->shared, 4);
  if (place->index % width == random_below(&place->shared, width))
    return edge_choose(place->scalar, &place->shared);
  return fill_positive(place);
}

static uint64_t fill_constants(Place *place) {
  unsigned percent = random_chance(&place->shared, 50) ? 20 : 100;
  return random_chance(&place->own, percent)
             ? constant_choose(place->dictionary, place->scalar, &place->own)
             : fill_counts(place);
}

static uint64_t fill_same(Place *place) {
  place->own = place->shared;
  return random_chance(&place->own, 50) ? fill_counts(place) : fill_positive(place);
}

static uint64_t fill_ramp(Place *place) {
  uint64_t step = random_chance(&place->shared, 60) ? 1 : random_between(&place->shared, 2, 8);
  return whole_bits(place->scalar, (int64_t)(place->index * step));
}

// A permutation within each block of 16: indices that scatter without a race.
static uint64_t fill_shuffled(Place *place) {
  uint64_t bits = random_bits(&place->shared);
  uint64_t within = (place->index * (bits | 1) + (bits >> 8)) % 16;
  return whole_bits(place->scalar, (int64_t)(place->index / 16 * 16 + within));
}

// Never decreasing, from near 0: the row starts of a sparse matrix, or keys with repeats.
static uint64_t fill_sorted(Place *place) {
  uint64_t step = random_between(&place->shared, 1, 8);
  uint64_t sorted = place->index * step + random_below(&place->own, step);
  return whole_bits(place->scalar, (int64_t)(sorted / random_between(&place->shared, 1, 4)));
}

static uint64_t fill_runs(Place *place) {
  uint64_t run = place->index / random_between(&place->shared, 2, 9);
  place->own.state = place->shared.state + run;
  return fill_counts(place);
}

// What no kernel is likely to store, so that a missing store shows. Never NaN, which matches any.
static uint64_t fill_canary(Place *place) {
  if (scalar_is_float(place->scalar))
    return real_bits(place->scalar, -7000 - 1000 * random_fraction(&place->own));
  return fill_bits(place);
}

static Place place_at(const Fill *fill, const Dictionary *dictionary, Scalar scalar, size_t index) {
  return (Place){.dictionary = dictionary,
                 .scalar = scalar,
                 .index = index,
                 .bound = fill->bound,
                 .shared = {fill->seed},
                 .own = {fill->seed ^ (index + 1) * 0xd1342543de82ef95}};
}

// Filling is a third of a small case's cost. A loop for each style, and in it for the commonest
// scalars, lets the compiler hoist the shared draws and the tests of the type.
#define FILL_LOOP(function, type)                                                                  \
  for (size_t i = 0; i < count; i++) {                                                             \
    Place place = place_at(&fill, dictionary, type, first + i);                                    \
    scalar_store(type, bytes + i * scalar_size(type), fill_##function(&place));                    \
  }
#define X(constant, function, ...)                                                                 \
  __attribute__((flatten)) static void run_##function(Fill fill, const Dictionary *dictionary,     \
                                                      Scalar scalar, size_t first, size_t count,   \
                                                      uint8_t *bytes) {                            \
    switch (scalar) {                                                                              \
    case SCALAR_FLOAT: FILL_LOOP(function, SCALAR_FLOAT) break;                                    \
    case SCALAR_INT:                                                                               \
    case SCALAR_UINT: FILL_LOOP(function, SCALAR_INT) break;                                       \
    default: FILL_LOOP(function, scalar) break;                                                    \
    }                                                                                              \
  }
FILL_STYLES(X)
#undef X

static const struct {
  void (*run)(Fill fill, const Dictionary *dictionary, Scalar scalar, size_t first, size_t count,
              uint8_t *bytes);
  uint8_t weights[4];
} styles[] = {
#define X(constant, function, ...) {run_##function, {__VA_ARGS__}},
    FILL_STYLES(X)
#undef X
};

Fill fill_choose(Random *random, bool modest, bool indices, size_t length) {
  static const uint32_t bounds[] = {2, 3, 4, 8, 10, 16, 100, 256, 1000, 30000, 1 << 20};
  enum { MODEST_BOUNDS = 8 };
  Fill fill = {.seed = random_bits(random)};
  uint64_t total = 0;
  for (uint32_t style = 0; style < COUNT_OF(styles); style++)
    if (random_prefers(random, styles[style].weights[2 * indices + !modest], &total))
      fill.style = style;
  fill.bound = bounds[random_below(random, modest || indices ? MODEST_BOUNDS : COUNT_OF(bounds))];
  if (indices && random_chance(random, 30))
    fill.bound = (uint32_t)size_min(size_max(length, 1), UINT16_MAX);
  return fill;
}

void fill_run(const Fill *fill, const Dictionary *dictionary, Scalar scalar, size_t first,
              size_t count, uint8_t *bytes) {
  styles[fill->style].run(*fill, dictionary, scalar, first, count, bytes);
}

uint64_t fill_value(const Fill *fill, const Dictionary *dictionary, Scalar scalar, size_t index) {
  uint8_t bytes[sizeof(uint64_t)] = {0};
  fill_run(fill, dictionary, scalar, index, 1, bytes);
  return scalar_load(scalar, bytes);
}
