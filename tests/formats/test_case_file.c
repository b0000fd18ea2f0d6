// case.json: what is written reads back bit for bit, and what people type is read or explained.
#include "oracles/support/base/random.h"
#include "oracles/support/formats/case_file.h"
#include "tests/support/fixture.h"

#include <CL/cl.h>

static Argument random_argument(Random *random, Arena *arena) {
  Argument argument = {.kind = (ArgumentKind)random_below(random, ARGUMENT_SAMPLER + 1)};
  argument.scalar = (Scalar)random_below(random, SCALAR_COUNT);
  argument.size = 1 + random_below(random, 80);
  if (random_chance(random, 80))
    argument.size *= scalar_size(argument.scalar);
  if (argument.kind == ARGUMENT_SAMPLER) {
    argument.sampler = SAMPLER_LINEAR | (uint32_t)random_below(random, 10);
    argument.size = 0;
  } else if (argument.kind == ARGUMENT_IMAGE) {
    argument.image = (ImageShape){IMAGE_2D_ARRAY, {CL_RG, CL_HALF_FLOAT}, 3, 2, 1, 4};
    argument.size = image_size(&argument.image);
  }
  if (argument.kind == ARGUMENT_LOCAL || !argument.size)
    return argument;
  // Many 0xff bytes make NaNs with payloads, and short periods make patterns.
  size_t period = random_chance(random, 50) ? argument.size : 1 + random_below(random, 9);
  argument.bytes = arena_alloc(arena, argument.size);
  for (size_t i = 0; i < argument.size; i++)
    argument.bytes[i] = i >= period                 ? argument.bytes[i - period]
                        : random_chance(random, 40) ? 0xff
                                                    : (uint8_t)random_bits(random);
  return argument;
}

static void every_bit_survives_a_round_trip(void **state) {
  Fixture *fixture = *state;
  Random random = {1};
  for (int round = 0; round < 300; round++) {
    uint8_t four[4] = {1, 2, 3, 4};
    Argument arguments[8] = {{ARGUMENT_GLOBAL, .bytes = four, .size = 4},
                             {ARGUMENT_CONSTANT, .is_alias = true},
                             {ARGUMENT_GLOBAL, .size = 0}};
    for (size_t i = 3; i < COUNT_OF(arguments); i++)
      arguments[i] = random_argument(&random, &fixture->arena);
    NDRange range = {2, {6, 4, 1}, {round % 2 ? 3 : 0, 1, 1}, {random_bits(&random), 0, 0}};
    CaseFile file = {"a \"b\".cl", "-DX=\"\\\"", .input = {"k", range, arguments, 8}}, read;
    const char *text = case_file_format(&file, NULL, &fixture->arena);
    assert_ok(fixture,
              case_file_parse("case.json", text, NULL, &fixture->arena, &read, &fixture->error));
    assert_int_equal(case_hash(&read.input), case_hash(&file.input));
    assert_string_equal(read.source, file.source);
    assert_string_equal(read.options, file.options);
  }
}

static bool parse_argument(Fixture *fixture, const char *argument, CaseFile *file) {
  char *text = arena_printf(
      &fixture->arena,
      "{\"format\": 1, \"kernel\": \"k\", \"global_size\": 4, \"arguments\": [{%s}]}", argument);
  for (char *quote = NULL; (quote = strchr(text, '\''));)
    *quote = '"';
  return case_file_parse("my.json", text, NULL, &fixture->arena, file, &fixture->error);
}

static void numbers_may_be_written_in_any_exact_way(void **state) {
  Fixture *fixture = *state;
  CaseFile file;
  assert_ok(fixture, parse_argument(fixture,
                                    "'kind': 'global', 'type': 'float3', 'count': 2, 'repeat': [1, "
                                    "0.1, '0x1p-149', '-inf', -0.0, '2.5'], 'expected': {'repeat': "
                                    "7, 'ulp': 2}",
                                    &file));
  const uint32_t bits[] = {0x3f800000, 0x3dcccccd, 1, 0, 0xff800000, 0x80000000, 0x40200000, 0};
  assert_int_equal(file.input.arguments[0].size, sizeof bits);
  assert_memory_equal(file.input.arguments[0].bytes, bits, sizeof bits);
  assert_int_equal(file.input.range.local[0], 0);
  assert_int_equal(file.expected_count, 1);
  Value second = expected_value(file.expected, 4);
  assert_int_equal(second.low, 0x40e00000 - 2);
  assert_int_equal(second.high, 0x40e00000 + 2);
  assert_true(expected_value(file.expected, 12).state & VALUE_UNKNOWN);
}

static void mistakes_are_named(void **state) {
  static const char *const mistakes[][2] = {
      {"'kind': 'value', 'type': 'char', 'values': [128]", "128 is not a value of type char"},
      {"'kind': 'value', 'type': 'int', 'values': [1.5]", "1.5 is not a value of type int"},
      {"'kind': 'value', 'type': 'int', 'valeus': [1]", "argument 0: \"valeus\" is not a key"},
      {"'kind': 'value', 'type': 'int', 'values': [1,]", "trailing commas"},
      {"'kind': 'value', 'type': 'ulong', 'values': 18446744073709551615", "in quotes"},
      {"'kind': 'value', 'type': 'half', 'values': [70000]", "70000 is not a value of type half"},
      {"'kind': 'value', 'type': 'int', 'count values': [1]", "\"count values\" is not a key"},
      {"'kind': 'buffer'", "\"kind\" is value, global"},
      {"'kind': 'global', 'type': 'int', 'count': 3, 'values': [1]", "1 values where 3"},
      {"'kind': 'global', 'type': 'int', 'count': 1e15, 'repeat': 0", "--max-buffer-bytes"},
  };
  Fixture *fixture = *state;
  CaseFile file;
  for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
    assert_false(parse_argument(fixture, mistakes[i][0], &file));
    assert_contains(fixture->error.message, mistakes[i][1]);
    assert_contains(fixture->error.message, "my.json");
  }
  assert_false(
      case_file_parse("x", "{\"format\": 3}", NULL, &fixture->arena, &file, &fixture->error));
  assert_contains(fixture->error.message, "use a newer one");
}

static void only_a_large_buffer_or_an_offset_needs_format_2(void **state) {
  enum { SIZE = 1 << 20 };
  Fixture *fixture = *state;
  uint8_t *bytes = arena_alloc(&fixture->arena, SIZE);
  Argument arguments[] = {{ARGUMENT_GLOBAL, SCALAR_FLOAT, bytes, .size = SIZE},
                          {ARGUMENT_GLOBAL, .is_alias = true}};
  CaseFile file = {.input = {"k", {1, {1, 1, 1}, {1, 1, 1}, {0}}, arguments, 2}}, read;
  const char *path = fixture_path(fixture, "my.json");
  assert_ok(fixture, case_file_write(path, &file, NULL, &fixture->error));
  assert_contains(fixture_read(fixture, "my.json"), "\"format\": 1");
  bytes[SIZE / 2] = 7;
  arguments[1].offset = 12;
  assert_ok(fixture, case_file_write(path, &file, NULL, &fixture->error));
  assert_contains(fixture_read(fixture, "my.json"), "\"format\": 2");
  assert_in_range(strlen(fixture_read(fixture, "my.json")), 1, 1000);
  assert_ok(fixture, case_file_read(path, NULL, &fixture->arena, &read, &fixture->error));
  assert_int_equal(case_hash(&read.input), case_hash(&file.input));

  fixture_write(fixture, "my.data/0.bin", "short");
  assert_false(case_file_read(path, NULL, &fixture->arena, &read, &fixture->error));
  assert_contains(fixture->error.message, "0.bin has fewer than the 1048576 bytes");
  assert_null(side_file_read(path, "my.data/../../x", 1, &fixture->arena, &fixture->error));
  assert_contains(fixture->error.message, "outside");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(only_a_large_buffer_or_an_offset_needs_format_2),
      FIXTURE_TEST(every_bit_survives_a_round_trip),
      FIXTURE_TEST(numbers_may_be_written_in_any_exact_way),
      FIXTURE_TEST(mistakes_are_named),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
