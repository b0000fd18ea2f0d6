// Each function takes its input as far as the product would before clang or a driver is needed.
// The sanitizers find most faults; the assertions add what must hold of whatever is accepted.
#include "tests/parsers/parsers.h"

#include "fuzz/afl/job.h"
#include "fuzz/search/packing.h"
#include "fuzz/syntax/declaration.h"
#include "fuzz/variants/variant.h"
#include "harness/execute/log.h"
#include "harness/execute/macros.h"
#include "harness/execute/opencl/layout.h"
#include "harness/execute/opencl/opencl.h"
#include "harness/execute/remote/messages.h"
#include "harness/finding/documents.h"
#include "harness/triage/baseline.h"
#include "oracles/compiler/clang/options.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/text.h"
#include "oracles/support/formats/advice.h"
#include "oracles/support/formats/case_file.h"
#include "oracles/support/formats/given.h"
#include "oracles/support/formats/units.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>

typedef struct {
  const char *folder;
  const char *text; // With a terminator, but it may hold others.
  size_t size;
  Arena arena;
  Error error;
} Input;

// Small, so that the fuzzer reaches them.
static const SourceOptions options = {.build_options = "-I .",
                                      .limits.chosen = {[LIMIT_SOURCE] = 1 << 16,
                                                        [LIMIT_BUFFERS] = 1 << 14,
                                                        [LIMIT_MEMORY] = 1 << 24,
                                                        [LIMIT_NESTING] = 2}};

// Unlike file_write(), it does not wait for the disk, as ext4 would also for a file written over.
static const char *save(Input *input, const char *name, const char *bytes, size_t size) {
  const char *path = path_join(&input->arena, input->folder, name);
  remove(path);
  FILE *file = fopen(path, "we");
  assert(file);
  fwrite(bytes, 1, size, file);
  fclose(file);
  return path;
}

static const char *save_whole(Input *input, const char *name) {
  return save(input, name, input->text, input->size);
}

// The first `count` parameters of one kernel.
static Kernel kernel_with(size_t count, Arena *arena) {
  const Parameter parameters[] = {{"out", ARGUMENT_GLOBAL, .type = type_of_scalar(SCALAR_INT)},
                                  {"in", ARGUMENT_CONSTANT, .type = type_of_scalar(SCALAR_FLOAT)},
                                  {"scratch", ARGUMENT_LOCAL, .type = type_of_scalar(SCALAR_HALF)},
                                  {"n", ARGUMENT_VALUE, .type = type_of_scalar(SCALAR_LONG)},
                                  {"picture", ARGUMENT_IMAGE, .image_kind = IMAGE_2D,
                                   .image_readable = true, .image_colour = SCALAR_FLOAT},
                                  {"sampler", .kind = ARGUMENT_SAMPLER}};
  return (Kernel){.signature = {"k", arena_copy(arena, parameters, sizeof parameters),
                                size_min(count, COUNT_OF(parameters)), .limits = options.limits}};
}

static void check_round_trip(const Case *input, Arena *arena) {
  CaseFile read;
  Error error;
  const char *text = case_file_format(&(CaseFile){.input = *input}, NULL, arena);
  bool is_read = case_file_parse("case.json", text, NULL, arena, &read, &error);
  if (!is_read || case_hash(&read.input) != case_hash(input)) {
    fprintf(stderr, "%s\n%s", is_read ? "it reads back as another case" : error.message, text);
    abort();
  }
}

static bool make_case(Input *input, const GivenTest *test) {
  Arena *arena = &input->arena;
  Kernel kernel = kernel_with(test->partial.argument_count, arena);
  Case made;
  if (!given_case(test, &kernel.signature, arena, &made, &input->error))
    return false;
  given_warning(&made, &kernel.signature, arena);
  check_round_trip(&made, arena);
  for (size_t i = 0; i < test->expected_count; i++) {
    Output output = expected_output(&test->expected[i], &made, &(Expectation){0});
    Mismatch first;
    expected_conflicts(&test->expected[i], &output, &first);
    size_t failures = expected_compare(&test->expected[i], test->expected[i].bytes, &first);
    assert(!failures);
  }
  return profile_admits(profile_reference(), &kernel.signature, &made, &input->error);
}

static bool read_test(Input *input, const char *name) {
  Given given;
  save(input, "kernel.cl", "\n", 1);
  if (!given_read(save_whole(input, name), &options, &input->arena, &given, &input->error))
    return false;
  given_options(&given, profile_reference(), &input->arena);
  bool ok = given_suits(&given, profile_reference(), "platform", "device", &input->error);
  for (size_t i = 0; i < given.test_count; i++)
    ok &= make_case(input, &given.tests[i]);
  return ok;
}

static bool read_case(Input *input) {
  return read_test(input, "case.json");
}

static bool read_piglit(Input *input) {
  return read_test(input, strstr(input->text, "/*") ? "test.cl" : "test.program_test");
}

static bool read_sim(Input *input) {
  return read_test(input, "test.sim");
}

static bool read_finding(Input *input) {
  Finding finding;
  json_t *record = text_parse_json("finding.json", input->text, &input->error);
  bool ok = record && record_from_json(record, &input->arena, &finding, &input->error);
  json_decref(record);
  if (ok) {
    finding.test.history_count = 0; // Those cases are in other files.
    record = record_to_json(&finding, &input->arena);
    bool is_read = record_from_json(record, &input->arena, &finding, &input->error);
    assert(is_read);
    json_decref(record);
  }
  return ok;
}

// A source and then the files a, b and c, with a backquote between each two.
static bool read_includes(Input *input) {
  static const char *const names[] = {"k.cl", "a", "b", "c"};
  Arena *arena = &input->arena;
  char *rest = arena_printf(arena, "%s", input->text);
  const char *paths[COUNT_OF(names)];
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    const char *part = rest ? strsep(&rest, "`") : "";
    paths[i] = save(input, names[i], part, strlen(part));
  }
  SourceOptions with_prelude = options;
  with_prelude.prelude = input->size % 2 ? paths[3] : NULL;
  Source source;
  if (!source_load(paths[0], &with_prelude, arena, &source, &input->error))
    return false;
  for (size_t i = 0; i < COUNT_OF(names); i++)
    source_show(&source, (Position){names[i], 2, 5}, "here", arena);
  return true;
}

// All that looks at a source without clang.
static bool read_text_of_kernel(Input *input) {
  Arena *arena = &input->arena;
  Source source = source_of("k.cl", input->text);
  Syntax syntax = syntax_parse(source.text, arena);
  for (size_t i = 1; i < syntax.statements.count; i++) {
    const Statement *statement = syntax.statements.items[i];
    assert(statement->tokens.first < statement->tokens.end &&
           statement->tokens.end <= statement->parent->tokens.end);
    if (declaration_is(&syntax, statement))
      declaration_name(&syntax, statement);
  }
  declaration_keep_needed(&syntax, "k", arena);
  variant_layout(&source, arena);
  AflKernel kernel = {.source = source};
  afl_dictionary(&(AflJob){.kernels = {&kernel, 1, 1}}, arena);
  macros_reserved_in(&source, arena);
  advice_add(&source, "undeclared", arena);
  Unit joined;
  units_join((Unit[]){{source.text, "-DA=1"}, {source.text, ""}}, 2, arena, &joined, &input->error);
  return true;
}

static bool read_options(Input *input) {
  BuildOptions parsed;
  Source source;
  return source_from_text("k.cl", "", &(SourceOptions){.build_options = input->text}, &input->arena,
                          &source, &input->error) &&
         options_parse(input->text, profile_reference(), &input->arena, &parsed, &input->error);
}

static bool make_space(Input *input, const Pin *pins, size_t pin_count, Space *space) {
  Kernel kernel = kernel_with(SIZE_MAX, &input->arena);
  const Profile *profile = profile_reference();
  SearchOptions search = {.kernel = arena_copy(&input->arena, &kernel, sizeof kernel),
                          .profiles = arena_copy(&input->arena, &profile, sizeof profile),
                          .profile_count = 1,
                          .pins = pins,
                          .pin_count = pin_count};
  return space_init(space, &search, &input->arena, &input->error);
}

// The values of --pin, with a space between each two.
static bool read_values_of_pins(Input *input) {
  LIST(Pin) pins = {0};
  for (char *rest = arena_printf(&input->arena, "%s", input->text); rest;) {
    Pin pin;
    if (!pin_parse(strsep(&rest, " \n"), &input->arena, &pin, &input->error))
      return false;
    LIST_PUSH(&input->arena, pins, pin);
    rest = rest && *rest ? rest : NULL;
  }
  Space space;
  return make_space(input, pins.items, pins.count, &space);
}

static size_t next_number(const char **text) {
  char *end = NULL;
  size_t number = strtoull(*text, &end, 0);
  *text = end;
  return number;
}

// No fuzzer guesses the checksum of a packed head, so the input is the numbers that go under it.
static bool read_afl_input(Input *input) {
  enum { MOST_BYTES = 1 << 12 };
  Space space;
  const char *text = input->text;
  if (!make_space(input, NULL, 0, &space))
    return false;
  NDRange range = {.dimensions = (unsigned)next_number(&text)};
  for (size_t i = 0; i < 9; i++)
    (size_t *[]){range.global, range.local, range.offset}[i / 3][i % 3] = next_number(&text);
  Candidate candidate = candidate_empty(&space, &range, &input->arena), read;
  for (size_t i = 0; i < candidate.input.argument_count; i++) {
    Argument *argument = &candidate.input.arguments[i];
    ImageShape *image = &argument->image;
    argument->size = next_number(&text) % MOST_BYTES;
    argument->bytes = arena_alloc(&input->arena, argument->size);
    argument->alias_of = argument->sampler = (uint32_t)next_number(&text);
    argument->is_alias = argument_is_buffer(argument) && argument->alias_of;
    if (argument->is_alias || argument->kind == ARGUMENT_SAMPLER)
      argument->size = 0;
    if (argument->kind != ARGUMENT_IMAGE)
      continue;
    image->format.order = (uint32_t)next_number(&text);
    image->format.type = (uint32_t)next_number(&text);
    for (size_t axis = 0; axis < 4; axis++)
      *(size_t *[]){&image->width, &image->height, &image->depth, &image->layers}[axis] =
          next_number(&text);
  }
  size_t size = packing_size(&candidate);
  uint8_t *packed = arena_alloc(&input->arena, size);
  packing_write(&candidate, packed);
  size -= size_min(size, next_number(&text));
  if (!packing_read(&space, arena_copy(&input->arena, packed, size), size, &input->arena, &read))
    return error_set(&input->error, "it is no input for this kernel");
  candidate_conform(&read);
  if (!space_admits(&space, &read.input, &input->error))
    return false;
  check_round_trip(&read.input, &input->arena);
  return true;
}

// What is only a few lines of code each: known ids, an .icd file, a driver's log, a limit.
static bool read_lines(Input *input) {
  Arena *arena = &input->arena;
  const char *path = save_whole(input, "lines.icd");
  Baseline known = {0};
  log_normalise(log_explain("", input->text, arena), arena);
  limit_choose(&(Limits){0}, LIMIT_STEPS, input->text, &input->error);
  return icd_library(path, arena, &input->error) &&
         baseline_read(path, arena, &known, &input->error);
}

// So that a sample can be text, %XX stands for one byte. In the arena, ASan sees a read past its
// end.
static Bytes unescape(Input *input) {
  char *bytes = arena_alloc(&input->arena, input->size), *out = bytes;
  for (const char *at = input->text; at < input->text + input->size; at++)
    if (*at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
      *out++ = (char)strtoul((char[]){at[1], at[2], '\0'}, NULL, 16);
      at += 2;
    } else if (*at != '\n') {
      *out++ = *at;
    }
  size_t size = (size_t)(out - bytes);
  return (Bytes){arena_copy(&input->arena, bytes, size), .end = size};
}

// What a --worker prints: its greeting, and then frames.
static bool read_greeting_and_frames(Input *input) {
  Bytes stream = unescape(input);
  char greeting[LONGEST_GREETING];
  if (!greeting_take(&stream, greeting))
    return error_set(&input->error, "it has no greeting");
  Frame frame;
  FrameState state;
  while ((state = frame_take(&stream, 1 << 10, &frame)) == FRAME_TAKEN)
    assert(frame.payload + frame.size <= stream.data + stream.end);
  return state != FRAME_DAMAGED || error_set(&input->error, "a frame is damaged");
}

static void check_reply(const RemoteRequest *request, const RemoteReply *reply, Arena *arena) {
  for (size_t i = 0; i < reply->files.count; i++)
    assert(!strchr(reply->files.items[i].name, '/'));
  for (size_t i = 0; request->kind == REMOTE_LAUNCH && i < request->count; i++) {
    const Observation *seen = &reply->observations[i];
    assert(seen->actuals ? seen->actuals->size == request->launches[i].input->arguments->size
                         : seen->result != OBSERVED_PASS);
    if (seen->actuals)
      layout_check((Actual *)seen->actuals, request->workload.signature, &request->launches[i],
                   (RunMode){.keep_bytes = true}, arena);
  }
}

// A frame's payload, as the reply to each kind of request, and as a request.
static bool read_worker_message(Input *input) {
  Bytes message = unescape(input);
  Arena *arena = &input->arena;
  Kernel kernel = kernel_with(1, arena);
  uint8_t bytes[sizeof(int32_t)] = {0};
  Case given = {"k",
                {1, {1, 1, 1}, {0}, {0}},
                &(Argument){ARGUMENT_GLOBAL, .bytes = bytes, .size = sizeof bytes},
                1};
  Expectation expectation = {.outputs = &(Output){.size = sizeof bytes, .low = bytes},
                             .output_count = 1};
  RemoteRequest request;
  bool ok = request_read(&message, arena, &request);
  request = (RemoteRequest){
      .workload.signature = &kernel.signature,
      .launches = (Launch[]){{&given, .expectation = &expectation}, {.input = &given}},
      .count = 2};
  for (request.kind = REMOTE_LIST; request.kind <= REMOTE_LAUNCH; request.kind++) {
    RemoteReply reply;
    request.keeps_files = request.kind == REMOTE_BUILD;
    if (reply_read(&request, &message, arena, &reply)) {
      check_reply(&request, &reply, arena);
      ok = true;
    }
  }
  return ok || error_set(&input->error, "it is no message");
}

// What a worker says of a driver's devices.
static bool read_devices(Input *input) {
  static const Driver driver = {"d", .no_device = ""};
  Target blank = target_blank(&opencl_kind, &driver, &input->arena);
  const Target *first =
      opencl_read_devices(&blank, input->text, &input->error, &input->arena).items;
  assert(!strchr(target_base_id(first, &input->arena), '/'));
  return !first->error || error_set(&input->error, "it is not usable: %s", first->error);
}

bool parsers_feed(const char *folder, const void *bytes, size_t size) {
  static bool (*const parsers[256])(Input *) = {
      ['a'] = read_afl_input,      ['c'] = read_case,
      ['f'] = read_finding,        ['i'] = read_includes,
      ['l'] = read_lines,          ['o'] = read_options,
      ['p'] = read_piglit,         ['s'] = read_sim,
      ['t'] = read_text_of_kernel, ['v'] = read_values_of_pins,
      ['w'] = read_worker_message, ['g'] = read_greeting_and_frames,
      ['d'] = read_devices};
  const char *line_end = size ? memchr(bytes, '\n', size) : NULL;
  if (!line_end || !parsers[*(const uint8_t *)bytes])
    return false;
  Input input = {folder, .size = size - (size_t)(line_end + 1 - (const char *)bytes)};
  input.text = arena_string(&input.arena, line_end + 1, input.size);
  bool ok = parsers[*(const uint8_t *)bytes](&input);
  assert(ok || *input.error.message);
  arena_free(&input.arena);
  return ok;
}
