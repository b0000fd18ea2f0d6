// Addressing, filtering and the conversion of channels, on images of a few pixels.
#include "oracles/semantics/image/sampling.h"
#include "tests/numeric/sample.h"

#include <CL/cl.h>

typedef struct {
  ImageShape shape;
  FloatMode mode;
  const double *channels;
  Value colour[4];
} Picture;

static void fetch(void *context, size_t pixel, Value *channels) {
  const Picture *picture = context;
  const ImageShape *shape = &picture->shape;
  assert_in_range(pixel, 0, shape->width * shape->height * shape->depth * shape->layers - 1);
  unsigned count = image_channel_count(shape->format);
  for (unsigned i = 0; i < count; i++)
    channels[i] =
        number_value(image_channel_scalar(shape->format), picture->channels[pixel * count + i]);
}

static Picture row_of(uint32_t order, uint32_t type, size_t width, const double *channels) {
  return (Picture){{IMAGE_1D, {order, type}, width, 1, 1, 1}, plain_mode(), channels, {{0}}};
}

static ImageAccess access_to(Picture *picture, uint32_t sampler, Scalar coordinate) {
  return (ImageAccess){.shape = &picture->shape,
                       .mode = &picture->mode,
                       .has_sampler = sampler != 0,
                       .sampler = sampler,
                       .coordinate = coordinate,
                       .colour = image_colour_scalar(picture->shape.format),
                       .fetch = fetch,
                       .context = picture};
}

static FaultKind read_at(Picture *picture, uint32_t sampler, Scalar type, double x, double y,
                         double z) {
  ImageAccess access = access_to(picture, sampler, type);
  const Value at[] = {number_value(type, x), number_value(type, y), number_value(type, z)};
  const char *why = NULL;
  FaultKind fault = image_read(&access, at, picture->colour, &why);
  assert_int_equal(fault != FAULT_NONE, why != NULL);
  return fault;
}

static Value red_at(Picture *picture, uint32_t sampler, double x) {
  assert_int_equal(read_at(picture, sampler, SCALAR_FLOAT, x, 0, 0), FAULT_NONE);
  return picture->colour[0];
}

static bool allows(Value value, double number) {
  return value_allows(value, SCALAR_FLOAT, scalar_round(SCALAR_FLOAT, number));
}

static bool is_exactly(Value value, double number) {
  return value_is_exact(value) && allows(value, number);
}

static const double ramp[] = {10, 20, 30, 40, 50, 60, 70, 80};

static void each_addressing_mode_picks_its_texel(void **state) {
  (void)state;
  Picture picture = row_of(CL_R, CL_FLOAT, 4, ramp);
  uint32_t normalised = SAMPLER_NEAREST | SAMPLER_NORMALISED;
  assert_true(is_exactly(red_at(&picture, SAMPLER_NEAREST, 1), 20));
  assert_true(is_exactly(red_at(&picture, SAMPLER_NEAREST | SAMPLER_CLAMP_TO_EDGE, 1e6), 40));
  assert_true(is_exactly(red_at(&picture, SAMPLER_NEAREST | SAMPLER_CLAMP, -0.25), 0));
  assert_true(is_exactly(picture.colour[3], 1));
  assert_true(is_exactly(red_at(&picture, normalised | SAMPLER_REPEAT, -0.125), 40));
  assert_true(is_exactly(red_at(&picture, normalised | SAMPLER_MIRRORED_REPEAT, -0.125), 10));
  assert_true(is_exactly(red_at(&picture, normalised | SAMPLER_MIRRORED_REPEAT, 1.375), 30));
}

static void a_normalised_coordinate_between_texels_may_give_either(void **state) {
  (void)state;
  Picture picture = row_of(CL_R, CL_FLOAT, 4, ramp);
  Value red = red_at(&picture, SAMPLER_NEAREST | SAMPLER_NORMALISED | SAMPLER_CLAMP_TO_EDGE, 0.5);
  assert_true(allows(red, 20) && allows(red, 30));
  assert_false(allows(red, 10) || allows(red, 40));
}

static void the_linear_filter_allows_coarse_weights_but_not_other_texels(void **state) {
  (void)state;
  Picture picture = row_of(CL_R, CL_FLOAT, 2, ramp);
  picture.shape.kind = IMAGE_3D;
  picture.shape.height = picture.shape.depth = 2;
  uint32_t sampler = SAMPLER_LINEAR | SAMPLER_CLAMP_TO_EDGE;
  Random random = {3};
  for (int i = 0; i < 500; i++) {
    double at[3], precise = 10, coarse = 10;
    for (int axis = 0; axis < 3; axis++) {
      at[axis] = (float)(3 * random_fraction(&random) - 0.5);
      double weight = fmin(fmax(at[axis] - 0.5, 0), 1);
      precise += (10 << axis) * weight;
      coarse += (10 << axis) * floor(weight * 256) / 256;
    }
    assert_int_equal(read_at(&picture, sampler, SCALAR_FLOAT, at[0], at[1], at[2]), FAULT_NONE);
    assert_true(allows(picture.colour[0], precise) && allows(picture.colour[0], coarse));
    assert_false(allows(picture.colour[0], precise + 5) || allows(picture.colour[0], precise - 5));
  }
}

static void an_array_rounds_and_clamps_its_layer(void **state) {
  (void)state;
  Picture picture = row_of(CL_R, CL_FLOAT, 2, ramp);
  picture.shape.kind = IMAGE_1D_ARRAY;
  picture.shape.layers = 4;
  uint32_t sampler = SAMPLER_NEAREST | SAMPLER_NORMALISED | SAMPLER_CLAMP;
  assert_int_equal(read_at(&picture, sampler, SCALAR_FLOAT, 0.75, 2.5, 0), FAULT_NONE);
  assert_true(is_exactly(picture.colour[0], 60));
  assert_int_equal(read_at(&picture, sampler, SCALAR_FLOAT, 0.25, 9, 0), FAULT_NONE);
  assert_true(is_exactly(picture.colour[0], 70));
  assert_int_equal(read_at(&picture, 0, SCALAR_INT, 0, 4, 0), FAULT_IMAGE);
}

static void misuse_is_a_fault(void **state) {
  (void)state;
  Picture picture = row_of(CL_R, CL_FLOAT, 2, (const double[]){1, INFINITY});
  uint32_t linear = SAMPLER_LINEAR | SAMPLER_CLAMP;
  assert_int_equal(read_at(&picture, 0, SCALAR_INT, 2, 0, 0), FAULT_IMAGE);
  assert_int_equal(read_at(&picture, linear, SCALAR_INT, 0, 0, 0), FAULT_IMAGE);
  assert_int_equal(read_at(&picture, linear, SCALAR_FLOAT, NAN, 0, 0), FAULT_IMAGE);
  assert_int_equal(read_at(&picture, linear, SCALAR_FLOAT, 1, 0, 0), FAULT_IMAGE);
  assert_int_equal(read_at(&picture, SAMPLER_NEAREST | SAMPLER_REPEAT, SCALAR_FLOAT, 0, 0, 0),
                   FAULT_IMAGE);
  ImageAccess access = access_to(&picture, 0, SCALAR_INT);
  const char *why;
  assert_int_equal(image_read(&access, (Value[]){value_unknown()}, picture.colour, &why),
                   FAULT_UNKNOWN_ADDRESS);
  access.colour = SCALAR_INT;
  assert_int_equal(image_read(&access, (Value[]){value_exact(0)}, picture.colour, &why),
                   FAULT_IMAGE);
}

static void normalised_channels_have_exact_ends(void **state) {
  (void)state;
  Picture picture = row_of(CL_BGRA, CL_UNORM_INT8, 1, (const double[]){0, 51, 255, 255});
  assert_true(is_exactly(red_at(&picture, SAMPLER_NEAREST, 0), 1));
  assert_true(is_exactly(picture.colour[2], 0));
  assert_true(allows(picture.colour[1], float_step(SCALAR_FLOAT, 0.2, 1)));
  assert_false(allows(picture.colour[1], float_step(SCALAR_FLOAT, 0.2, 2)));
  picture = row_of(CL_INTENSITY, CL_SNORM_INT8, 1, (const double[]){-128});
  assert_true(is_exactly(red_at(&picture, SAMPLER_NEAREST, 0), -1));
  assert_true(is_exactly(picture.colour[3], -1));
}

static void every_normalised_integer_reads_as_the_floats_within_the_bound(void **state) {
  (void)state;
  const uint32_t types[] = {CL_UNORM_INT8, CL_SNORM_INT8, CL_UNORM_INT16, CL_SNORM_INT16};
  for (size_t i = 0; i < COUNT_OF(types); i++) {
    double channel;
    Picture picture = row_of(CL_R, types[i], 1, &channel);
    Scalar stored = image_channel_scalar(picture.shape.format);
    int greatest = (int)wide_greatest(stored);
    for (int number = scalar_is_signed(stored) ? 1 - greatest : 1; number < greatest; number++) {
      channel = number;
      long double exact = (long double)number / greatest;
      Span allowed = span_within_ulps(SCALAR_FLOAT, exact, exact, number ? 1.5 : 0);
      Span span = span_of(SCALAR_FLOAT, red_at(&picture, SAMPLER_NEAREST, 0));
      assert_true(span.low == allowed.low && span.high == allowed.high);
    }
  }
}

static Value written(uint32_t order, uint32_t type, double number) {
  Picture picture = row_of(order, type, 4, NULL);
  ImageAccess access = access_to(&picture, 0, SCALAR_INT);
  Value colour[4] = {number_value(access.colour, number)}, channels[4];
  size_t pixel;
  const char *why;
  assert_int_equal(image_write(&access, (Value[]){value_exact(3)}, colour, &pixel, channels, &why),
                   FAULT_NONE);
  assert_int_equal(pixel, 3);
  return channels[0];
}

static bool spans(Value value, uint64_t low, uint64_t high) {
  return value.low == low && value.high == high && value.state == (low == high ? 0 : VALUE_RANGE);
}

static void writes_round_and_saturate(void **state) {
  (void)state;
  assert_true(spans(written(CL_R, CL_UNORM_INT8, 100.3 / 255), 100, 100));
  assert_true(spans(written(CL_R, CL_UNORM_INT8, 100.45 / 255), 100, 101));
  assert_true(spans(written(CL_R, CL_UNORM_INT16, INFINITY), 65535, 65535));
  assert_true(spans(written(CL_R, CL_UNORM_INT8, NAN), 0, 0));
  assert_true(spans(written(CL_R, CL_SNORM_INT8, -3), 0x80, 0x81));
  assert_true(spans(written(CL_R, CL_SIGNED_INT8, -300), 0x80, 0x80));
  assert_true(spans(written(CL_R, CL_HALF_FLOAT, 0x1.003p0), 0x3c00, 0x3c01));
  assert_true(spans(written(CL_sRGBA, CL_UNORM_INT8, 0.2), 123, 124));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_addressing_mode_picks_its_texel),
      cmocka_unit_test(a_normalised_coordinate_between_texels_may_give_either),
      cmocka_unit_test(the_linear_filter_allows_coarse_weights_but_not_other_texels),
      cmocka_unit_test(an_array_rounds_and_clamps_its_layer),
      cmocka_unit_test(misuse_is_a_fault),
      cmocka_unit_test(normalised_channels_have_exact_ends),
      cmocka_unit_test(every_normalised_integer_reads_as_the_floats_within_the_bound),
      cmocka_unit_test(writes_round_and_saturate)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
