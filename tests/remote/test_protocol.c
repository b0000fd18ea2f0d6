// The stream and the messages between clverdict and a far worker, with no process at either end.
#include "harness/execute/remote/messages.h"
#include "tests/support/fixture.h"

static void add_text(Bytes *stream, const char *text) {
  bytes_add(stream, text, strlen(text));
}

static void add_frame(Bytes *stream, uint64_t serial, const char *text) {
  Bytes payload = {0};
  add_text(&payload, text);
  frame_add(stream, frame_of(serial, &payload));
  bytes_free(&payload);
}

static void banners_and_prints_are_passed_over_however_the_bytes_arrive(void **state) {
  Fixture *fixture = *state;
  Bytes sent = {0};
  add_text(&sent,
           arena_printf(&fixture->arena, "Welcome\n" GREETING_START "%200s\nno newline", ""));
  add_text(&sent, GREETING_START "7 (version 9)\n");
  add_frame(&sent, 1, "first");
  add_text(&sent, "libEGL warning \xf8"
                  "clv\n");
  add_frame(&sent, 2, "second");
  for (size_t piece = 1; piece < bytes_size(&sent); piece++) {
    Bytes stream = {0};
    char greeting[LONGEST_GREETING] = "";
    const char *heard = "";
    for (size_t at = 0; at < sent.end; at += piece) {
      bytes_add(&stream, sent.data + at, piece < sent.end - at ? piece : sent.end - at);
      if (!*greeting && !greeting_take(&stream, greeting))
        continue;
      for (Frame frame; frame_take(&stream, 100, &frame) == FRAME_TAKEN;)
        heard = arena_printf(&fixture->arena, "%s%d %.*s;", heard, (int)frame.serial,
                             (int)frame.size, frame.payload);
    }
    assert_string_equal(greeting, "7 (version 9)");
    assert_string_equal(heard, "1 first;2 second;");
    bytes_free(&stream);
  }
  bytes_free(&sent);
}

static void a_frame_that_is_changed_or_too_large_is_damaged(void **state) {
  (void)state;
  Bytes stream = {0};
  Frame frame;
  add_frame(&stream, 1, "payload");
  assert_int_equal(frame_take(&stream, 6, &frame), FRAME_DAMAGED);
  stream.data[stream.end - 1] ^= 1;
  assert_int_equal(frame_take(&stream, 100, &frame), FRAME_DAMAGED);
  bytes_free(&stream);
}

static const uint8_t first[4] = {1, 2, 3, 4}, right[4] = {5, 6, 7, 8}, wrong[4] = {9, 9, 9, 9};

static RemoteRequest launch_of(bool expects, Arena *arena) {
  static const Driver driver = {"d", .fatal_message = "", .slowness = 2.5};
  static const Target target = {.driver = &driver, .library = "libd.so"};
  static const Parameter parameter = {"out", .kind = ARGUMENT_GLOBAL};
  static const Signature signature = {"k", &parameter, .parameter_count = 1};
  static const Source source = {"k.cl", "text", .size = 4};
  static const Output output = {.size = sizeof right, .low = right};
  static const Expectation expectation = {.outputs = &output, .output_count = 1, .steps = 77};
  Argument argument = {ARGUMENT_GLOBAL, .bytes = (uint8_t *)first, .size = sizeof first};
  Case input = {"k", {1, {4, 1, 1}, {2, 1, 1}, {0}}, &argument, 1};
  Launch launch = {case_copy(&input, arena), .expectation = expects ? &expectation : NULL};
  return (RemoteRequest){REMOTE_LAUNCH, .target = &target,
                         .workload = {&source, "-w", .signature = &signature},
                         .launches = arena_copy(arena, &launch, sizeof launch), .count = 1};
}

static void a_request_carries_the_case_and_only_the_hash_of_what_is_expected(void **state) {
  Fixture *fixture = *state;
  RemoteRequest request = launch_of(true, &fixture->arena), read;
  Bytes bytes = {0};
  request_write(&request, &bytes);
  assert_true(request_read(&bytes, &fixture->arena, &read));
  assert_int_equal(case_hash(read.launches->input), case_hash(request.launches->input));
  assert_true(read.target->driver->slowness == 2.5);
  const HashedExpectation *expected = (const HashedExpectation *)read.launches->expectation;
  assert_int_equal(expected->expectation.steps, 77);
  assert_int_equal(expected->hashes->hash, output_hash(right, sizeof right));
  assert_null(memmem(bytes.data, bytes.end, right, sizeof right));
  while (bytes.end--)
    assert_false(request_read(&bytes, &fixture->arena, &read));
  bytes_free(&bytes);
}

// NULL if the reply is refused.
static const RemoteReply *pass_on(Fixture *fixture, RemoteRequest request, RemoteReply reply) {
  Bytes bytes = {0};
  reply_write(&request, &reply, &bytes);
  Bytes kept = {arena_copy(&fixture->arena, bytes.data, bytes.end), .end = bytes.end};
  bytes_free(&bytes);
  RemoteReply *read = ARENA_NEW(&fixture->arena, RemoteReply);
  return reply_read(&request, &kept, &fixture->arena, read) ? read : NULL;
}

static void a_worker_cannot_claim_a_pass_without_outputs(void **state) {
  Fixture *fixture = *state;
  RemoteRequest expecting = launch_of(true, &fixture->arena),
                forced = launch_of(false, &fixture->arena);
  Observation seen = observation_of(OBSERVED_PASS, 0, "");
  RemoteReply reply = {.observations = &seen};
  assert_null(pass_on(fixture, expecting, reply));

  Actual actual = {sizeof right, .hash = 0};
  seen.actuals = &actual;
  assert_null(pass_on(fixture, forced, reply));
  assert_ptr_equal(pass_on(fixture, expecting, reply)->observations->actuals->bytes, right);

  actual = (Actual){sizeof wrong, output_hash(right, sizeof right), .bytes = wrong};
  assert_int_equal(pass_on(fixture, expecting, reply)->observations->actuals->hash,
                   output_hash(wrong, sizeof wrong));
}

static void a_worker_cannot_steer_the_terminal_or_choose_where_files_go(void **state) {
  Fixture *fixture = *state;
  RemoteRequest request = {REMOTE_BUILD, .keeps_files = true};
  Observation seen = observation_skip("\033[2Jcleared");
  KeptFile file = {"program.bc", .size = 0};
  RemoteReply reply = {.observations = &seen, .files = {&file, 1, 1}};
  assert_string_equal(pass_on(fixture, request, reply)->observations->summary, " [2Jcleared");
  static const char *const names[] = {"", "..", "../up", "/etc/file", "a/b"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    file.name = names[i];
    assert_null(pass_on(fixture, request, reply));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(banners_and_prints_are_passed_over_however_the_bytes_arrive),
      FIXTURE_TEST(a_frame_that_is_changed_or_too_large_is_damaged),
      FIXTURE_TEST(a_request_carries_the_case_and_only_the_hash_of_what_is_expected),
      FIXTURE_TEST(a_worker_cannot_claim_a_pass_without_outputs),
      FIXTURE_TEST(a_worker_cannot_steer_the_terminal_or_choose_where_files_go),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
