// Where the rules for whole columns settle a work-item, they give what the plain rules give.
#include "oracles/semantics/builtins/columns.h"
#include "oracles/semantics/builtins/pairs.h"
#include "oracles/semantics/image/columns.h"
#include "oracles/support/formats/number.h"
#include "tests/numeric/sample.h"

#include <math.h>

enum { ITEMS = 1024, MAX_COLUMNS = 9 };

typedef struct {
  uint32_t low[MAX_COLUMNS][ITEMS], high[MAX_COLUMNS][ITEMS];
  Column in[MAX_COLUMNS];
  ResultColumn out[MAX_COLUMNS];
} Table;

static Table *new_table(Arena *arena) {
  Table *table = ARENA_NEW(arena, Table);
  for (size_t i = 0; i < MAX_COLUMNS; i++) {
    table->in[i] = (Column){table->low[i], table->high[i]};
    table->out[i] = (ResultColumn){table->low[i], table->high[i]};
  }
  return table;
}

static void put(Table *table, size_t column, size_t item, uint64_t bits, Random *random) {
  Value value = item >= ITEMS / 2 && random_chance(random, 60)
                    ? range_around(SCALAR_FLOAT, bits, random)
                    : value_exact(bits);
  table->low[column][item] = (uint32_t)value.low;
  table->high[column][item] = (uint32_t)value.high;
}

static Value get(const Table *table, size_t column, size_t item) {
  uint32_t low = table->in[column].low[item], high = table->in[column].high[item];
  return (Value){low, high, low == high ? 0 : VALUE_RANGE};
}

static void check_same(const char *what, Scalar scalar, Value quick, Value plain, Arena *arena) {
  if (plain.state != quick.state || plain.low != quick.low || plain.high != quick.high)
    fail_with("%s: %s in columns, and %s alone", what, number_describe(scalar, quick, arena),
              number_describe(scalar, plain, arena));
}

static size_t check_call(const BuiltinCall *call, const FloatMode *mode, bool is_exact,
                         Arena *arena) {
  Table *inputs = new_table(arena), *outputs = new_table(arena);
  Random random = {5};
  size_t input_count = 0, output_count = call->result.width, settled = 0;
  for (size_t i = 0; i < call->parameter_count; i++)
    *(call->parameters[i].is_pointer ? &output_count : &input_count) += call->parameters[i].width;
  for (size_t item = 0; item < ITEMS; item++) {
    uint64_t bits[BUILTIN_MAX_INPUTS];
    operands_draw(call, 3, random_below(&random, 4 * OPERANDS_EDGE_SAMPLES), bits);
    for (size_t i = 0; i < input_count; i++)
      put(inputs, i, item, bits[i], &random);
  }
  for (size_t i = 0; is_exact && i < input_count; i++)
    inputs->in[i].high = inputs->low[i];
  uint8_t unsettled[ITEMS];
  builtin_evaluate_columns(call, mode, inputs->in, outputs->out, ITEMS, unsettled);
  for (size_t item = 0; item < ITEMS; item++) {
    Value x[MAX_COLUMNS], plain[MAX_COLUMNS];
    for (size_t i = 0; i < input_count; i++)
      x[i] = get(inputs, i, item);
    builtin_evaluate(call, mode, x, plain);
    for (size_t i = 0; !unsettled[item] && i < output_count; i++)
      check_same(call->builtin->name, SCALAR_FLOAT, get(outputs, i, item), plain[i], arena);
    settled += !unsettled[item];
  }
  return settled;
}

static void builtins_agree(void **state) {
  Arena *arena = &((Fixture *)*state)->arena;
  const FloatMode modes[] = {plain_mode(), flushing_mode()};
  size_t settled = 0;
  for (size_t i = 0; i < builtin_count; i++) {
    size_t count;
    const BuiltinCall *calls = builtin_overloads(&builtin_table[i], arena, &count);
    for (size_t j = 0; j < count; j++)
      for (size_t k = 0; k < COUNT_OF(modes); k++)
        if (calls[j].width <= 3 && builtin_has_columns(&calls[j], &modes[k]))
          settled += check_call(&calls[j], &modes[k], false, arena) +
                     check_call(&calls[j], &modes[k], true, arena);
  }
  if (!settled)
    skip_with("the processor has no AVX2");
  assert_in_range(settled, 60000, SIZE_MAX);
}

// Of any likely size, and often next to a place where a reduction changes its step or cancels.
static double random_double(Random *random) {
  static const double steps[] = {M_PI_4, M_LN2 / 2, M_SQRT1_2, 1};
  double sign = random_chance(random, 30) ? -1 : 1;
  double number = ldexp(1 + random_fraction(random), (int)random_below(random, 36) - 14);
  if (random_chance(random, 50))
    return sign * number;
  double step = steps[random_below(random, COUNT_OF(steps))];
  return sign * step * (floor(number) + 1) *
         (1 + ldexp(random_fraction(random) - 0.5, -(int)random_below(random, 60)));
}

static void pairs_are_as_close_as_they_claim(void **state) {
  (void)state;
  const Reference *const references[] = {&reference_exp, &reference_log, &reference_sin,
                                         &reference_cos};
  if (!pairs_function(references[0]))
    skip_with("the processor has no AVX2");
  Random random = {7};
  size_t checked = 0;
  for (size_t round = 0; round < 16 * COUNT_OF(references); round++) {
    const Reference *reference = references[round % COUNT_OF(references)];
    double x[ITEMS], high[ITEMS], low[ITEMS];
    for (size_t i = 0; i < ITEMS; i++)
      x[i] = random_double(&random);
    pairs_function(reference)(x, high, low, ITEMS);
    for (size_t i = 0; i < ITEMS; i++) {
      if (isnan(high[i]))
        continue;
      MPFR_DECL_INIT(rest, 128);
      mpfr_set_d(rest, x[i], MPFR_RNDN);
      reference->mpfr1(rest, rest, MPFR_RNDN);
      mpfr_sub_d(rest, rest, high[i], MPFR_RNDN);
      if (!(fabs(mpfr_get_d(rest, MPFR_RNDN) - low[i]) <= fabs(high[i]) * PAIRS_ERROR))
        fail_with("function %zu of %a is not %a + %a", round % COUNT_OF(references), x[i], high[i],
                  low[i]);
      checked++;
    }
  }
  assert_in_range(checked, 45000, SIZE_MAX);
}

static size_t check_doubles(const BuiltinCall *call, const FloatMode *mode, bool is_exact,
                            Arena *arena) {
  Random random = {8 + is_exact};
  Value x[ITEMS][2];
  uint64_t low[3][ITEMS], high[3][ITEMS];
  for (size_t item = 0; item < ITEMS; item++)
    for (size_t i = 0; i < 2; i++) {
      uint64_t bits = random_chance(&random, 20)
                          ? operand_draw(SCALAR_DOUBLE, &random)
                          : scalar_round(SCALAR_DOUBLE, random_double(&random));
      x[item][i] = is_exact || random_chance(&random, 40)
                       ? value_exact(bits)
                       : range_around(SCALAR_DOUBLE, bits, &random);
      low[i][item] = x[item][i].low;
      high[i][item] = x[item][i].high;
    }
  Column inputs[2];
  for (size_t i = 0; i < 2; i++)
    inputs[i] = (Column){(uint32_t *)low[i], (uint32_t *)(is_exact ? low : high)[i]};
  uint8_t unsettled[ITEMS];
  builtin_evaluate_double_columns(
      call, inputs, &(ResultColumn){(uint32_t *)low[2], (uint32_t *)high[2]}, ITEMS, unsettled);
  size_t settled = 0;
  for (size_t item = 0; item < ITEMS; item++) {
    if (unsettled[item] || (x[item][0].state | x[item][1].state) & VALUE_NAN)
      continue;
    Value plain,
        quick = {low[2][item], high[2][item], low[2][item] == high[2][item] ? 0 : VALUE_RANGE};
    builtin_evaluate(call, mode, x[item], &plain);
    check_same(call->builtin->name, SCALAR_DOUBLE, quick, plain, arena);
    settled++;
  }
  return settled;
}

static void builtins_of_doubles_agree(void **state) {
  Arena *arena = &((Fixture *)*state)->arena;
  const FloatMode modes[] = {plain_mode(), flushing_mode()};
  size_t settled = 0;
  for (size_t i = 0; i < builtin_count; i++) {
    size_t count;
    const BuiltinCall *calls = builtin_overloads(&builtin_table[i], arena, &count);
    for (size_t j = 0; j < count; j++)
      for (size_t k = 0; k < 2 * COUNT_OF(modes); k++)
        if (calls[j].width == 1 && builtin_has_double_columns(&calls[j], &modes[k / 2]))
          settled += check_doubles(&calls[j], &modes[k / 2], k % 2, arena);
  }
  assert_in_range(settled, 50000, SIZE_MAX);
}

typedef struct {
  ImageShape shape;
  uint8_t *bytes;
} Picture;

static void fetch(void *context, size_t pixel, Value *channels) {
  const Picture *picture = context;
  Scalar scalar = image_channel_scalar(picture->shape.format);
  size_t count = image_channel_count(picture->shape.format);
  for (size_t i = 0; i < count; i++)
    channels[i] = value_exact(
        scalar_load(scalar, picture->bytes + (pixel * count + i) * scalar_size(scalar)));
}

static Table *random_coordinates(Scalar scalar, Random *random, Arena *arena) {
  Table *table = new_table(arena);
  for (size_t axis = 0; axis < IMAGE_MAX_AXES; axis++)
    for (size_t item = 0; item < ITEMS; item++) {
      uint64_t near = number_value(scalar, (double)random_below(random, 40) / 4 - 1).low;
      table->low[axis][item] = table->high[axis][item] =
          (uint32_t)(random_chance(random, 90) ? near : operand_draw(scalar, random));
    }
  return table;
}

static size_t check_reads(const ImageAccess *access, Random *random, Arena *arena) {
  Table *at = random_coordinates(access->coordinate, random, arena), *colours = new_table(arena);
  uint8_t unsettled[ITEMS];
  const Picture *picture = access->context;
  image_read_columns(access, picture->bytes, at->in, colours->out, ITEMS, unsettled);
  size_t settled = 0;
  for (size_t item = 0; item < ITEMS; item++) {
    if (unsettled[item])
      continue;
    Value x[] = {get(at, 0, item), get(at, 1, item), get(at, 2, item)}, plain[4];
    const char *why;
    assert_int_equal(image_read(access, x, plain, &why), FAULT_NONE);
    for (size_t i = 0; i < 4; i++)
      check_same("a read", access->colour, get(colours, i, item), plain[i], arena);
    settled++;
  }
  return settled;
}

static void images_agree(void **state) {
  Arena *arena = &((Fixture *)*state)->arena;
  ImageFormat formats[IMAGE_MAX_FORMATS];
  size_t format_count = image_known_formats(formats), reads = 0;
  FloatMode mode = plain_mode();
  Random random = {6};
  for (size_t i = 0; i < 4 * format_count; i++) {
    ImageKind kind = (ImageKind)random_below(&random, IMAGE_KIND_COUNT);
    unsigned axes = image_axis_count(kind);
    Picture picture = {
        {kind, formats[i / 4], 8, axes > 1 ? 7 : 1, axes > 2 ? 6 : 1, image_is_array(kind) ? 5 : 1},
        NULL};
    Scalar stored = image_channel_scalar(formats[i / 4]);
    picture.bytes = arena_alloc(arena, image_size(&picture.shape));
    for (size_t at = 0; at < image_size(&picture.shape); at += scalar_size(stored))
      scalar_store(stored, picture.bytes + at, operand_draw(stored, &random));
    ImageAccess access = {.shape = &picture.shape,
                          .mode = &mode,
                          .has_sampler = i % 4 < 3,
                          .sampler = SAMPLER_NEAREST | (uint32_t)(i % 4 * 2),
                          .coordinate =
                              i % 4 < 3 && random_chance(&random, 50) ? SCALAR_FLOAT : SCALAR_INT,
                          .colour = image_colour_scalar(formats[i / 4]),
                          .fetch = fetch,
                          .context = &picture};
    reads += check_reads(&access, &random, arena);
    access.sampler ^=
        random_chance(&random, 50) ? SAMPLER_NORMALISED : SAMPLER_NEAREST | SAMPLER_LINEAR;
    reads += check_reads(&access, &random, arena);
    arena_reset(arena);
  }
  assert_in_range(reads, 100000, SIZE_MAX);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(builtins_agree), FIXTURE_TEST(pairs_are_as_close_as_they_claim),
      FIXTURE_TEST(builtins_of_doubles_agree), FIXTURE_TEST(images_agree)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
