// The fields of each message, in order. Each function both writes and reads, and writes to nothing
// of its caller's while it writes the message. A reply is held to its request: the worker cannot
// choose how many results there are or how large, and cannot say that a launch passed without them.
#include "harness/execute/remote/messages.h"

#include "harness/execute/opencl/layout.h"
#include "harness/execute/remote/wire.h"
#include "harness/worker/script.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <xxhash.h>

enum { MOST_TEXTS = 4096, MOST_DRIVERS = 128, MOST_ITEMS = 1 << 20 };
enum { LARGEST_SUB_GROUP = 1 << 16 };

void protocol_name(char name[LONGEST_PROTOCOL_NAME]) {
#define X(function, giving, type, api_function, ...) #function #giving #__VA_ARGS__
  static const char calls[] = SCRIPT_CALLS(X);
#undef X
  snprintf(name, LONGEST_PROTOCOL_NAME, PROTOCOL_VERSION "-%08" PRIx32,
           (uint32_t)XXH3_64bits_withSeed(calls, sizeof calls, sizeof(ScriptStep)));
}

#define WIRE_LIST(wire, list, count, most)                                                         \
  wire_list(wire, (const void *)(list), &(count), most, sizeof *(list))
// Sets a field only as the message is read.
#define READ_INTO(wire, field, value) ((wire)->out ? (void)0 : (void)((field) = (value)))

static void code_texts(Wire *wire, Strings *texts) {
  const char **items = (const char **)WIRE_LIST(wire, texts->items, texts->count, MOST_TEXTS);
  READ_INTO(wire, texts->items, items);
  for (size_t i = 0; i < texts->count; i++)
    wire_printable(wire, &items[i]);
}

static void code_blob(Wire *wire, const void **bytes, size_t *size) {
  wire_size(wire, size);
  const void *read = wire_bytes(wire, *bytes, *size);
  READ_INTO(wire, *bytes, read);
}

static const Driver *code_driver(Wire *wire, const Driver *given) {
  Driver *driver = wire_object(wire, given, sizeof *driver);
  wire_text(wire, &driver->name);
  code_texts(wire, &driver->caches);
  code_texts(wire, &driver->dump_files);
  wire_text(wire, &driver->fatal_message);
  wire_real(wire, &driver->slowness);
  WIRE_FLAG(wire, driver->compiles_before_running);
  WIRE_FLAG(wire, driver->caches_at_startup);
  return driver;
}

static const Target *code_target(Wire *wire, const Target *given) {
  Target *target = wire_object(wire, given, sizeof *target);
  const Driver *driver = code_driver(wire, target->driver);
  READ_INTO(wire, target->driver, driver);
  wire_text(wire, &target->library);
  WIRE_NUMBER(wire, target->device_index, UINT32_MAX);
  code_texts(wire, &target->about.environment);
  wire_size(wire, &target->profile.max_buffer_bytes);
  return target;
}

static const Signature *code_signature(Wire *wire, const Signature *given) {
  Signature *signature = wire_object(wire, given, sizeof *signature);
  wire_text(wire, &signature->name);
  WIRE_FLAG(wire, signature->uses_printf);
  WIRE_FLAG(wire, signature->keeps_state);
  Parameter *all = WIRE_LIST(wire, signature->parameters, signature->parameter_count, MOST_ITEMS);
  READ_INTO(wire, signature->parameters, all);
  for (size_t i = 0; i < signature->parameter_count; i++) {
    WIRE_FLAG(wire, all[i].image_readable);
    WIRE_FLAG(wire, all[i].image_writable);
  }
  return signature;
}

static void code_workload(Wire *wire, Workload *workload, bool has_kernel) {
  Source *source = wire_object(wire, workload->source, sizeof *source);
  wire_text(wire, &source->text);
  READ_INTO(wire, source->size, strlen(source->text));
  workload->source = source;
  wire_text(wire, &workload->options);
  WIRE_FLAG(wire, workload->makes_kernels);
  if (has_kernel)
    workload->signature = code_signature(wire, workload->signature);
}

static void code_range(Wire *wire, NDRange *range) {
  WIRE_NUMBER(wire, range->dimensions, 3);
  for (size_t i = 0; i < 3; i++) {
    wire_size(wire, &range->global[i]);
    wire_size(wire, &range->local[i]);
    wire_size(wire, &range->offset[i]);
  }
}

static void code_image(Wire *wire, ImageShape *image) {
  WIRE_NUMBER(wire, image->kind, IMAGE_KIND_COUNT - 1);
  WIRE_NUMBER(wire, image->format.order, UINT32_MAX);
  WIRE_NUMBER(wire, image->format.type, UINT32_MAX);
  wire_size(wire, &image->width);
  wire_size(wire, &image->height);
  wire_size(wire, &image->depth);
  wire_size(wire, &image->layers);
}

static void code_argument(Wire *wire, Argument *argument, size_t index) {
  WIRE_NUMBER(wire, argument->kind, ARGUMENT_SAMPLER);
  WIRE_FLAG(wire, argument->is_alias);
  if (argument->is_alias) {
    wire_size(wire, &argument->alias_of);
    wire_require(wire, argument->alias_of < index);
    return;
  }
  wire_size(wire, &argument->size);
  if (argument->kind == ARGUMENT_SAMPLER) {
    WIRE_NUMBER(wire, argument->sampler, UINT32_MAX);
  } else if (argument->kind != ARGUMENT_LOCAL) {
    const void *bytes = wire_bytes(wire, argument->bytes, argument->size);
    READ_INTO(wire, argument->bytes, (uint8_t *)bytes);
  }
  if (argument->kind == ARGUMENT_IMAGE)
    code_image(wire, &argument->image);
}

static const Case *code_case(Wire *wire, const Case *given, const Signature *signature) {
  Case *input = wire_object(wire, given, sizeof *input);
  code_range(wire, &input->range);
  Argument *all = WIRE_LIST(wire, input->arguments, input->argument_count, MOST_ITEMS);
  READ_INTO(wire, input->arguments, all);
  READ_INTO(wire, input->kernel, signature->name);
  wire_require(wire, input->argument_count == signature->parameter_count);
  for (size_t i = 0; i < input->argument_count; i++)
    code_argument(wire, &all[i], i);
  return input;
}

// A right result for an argument; NULL if the launch expects none.
static const uint8_t *expected_bytes(const Launch *launch, size_t argument, size_t size) {
  for (size_t i = 0; size && launch->expectation && i < launch->expectation->output_count; i++) {
    const Output *output = &launch->expectation->outputs[i];
    if (output->argument == argument && output->size == size)
      return output->low;
  }
  return NULL;
}

static void code_expectation(Wire *wire, Launch *launch, const Signature *signature) {
  size_t count = launch->input->argument_count;
  if (!wire_number(wire, launch->expectation != NULL, 1))
    return;
  uint64_t steps =
      wire_number(wire, launch->expectation ? launch->expectation->steps : 0, UINT64_MAX);
  HashedExpectation *read = wire->out ? NULL : ARENA_NEW(wire->arena, HashedExpectation);
  if (read) {
    *read =
        (HashedExpectation){{.steps = steps}, ARENA_ARRAY(wire->arena, struct ExpectedHash, count)};
    launch->expectation = &read->expectation;
  }
  for (size_t i = 0; i < count; i++) {
    size_t size = read ? 0 : layout_output_size(launch->input, i, &signature->parameters[i]);
    const uint8_t *bytes = expected_bytes(launch, i, size);
    if (!wire_number(wire, bytes != NULL, 1))
      continue;
    uint64_t hash = wire_number(wire, bytes ? output_hash(bytes, size) : 0, UINT64_MAX);
    if (read)
      read->hashes[i] = (struct ExpectedHash){true, hash};
  }
}

static const Scripts *code_scripts(Wire *wire, const Scripts *given) {
  if (!wire_number(wire, given != NULL, 1))
    return NULL;
  Scripts *scripts = wire_object(wire, given, sizeof *scripts);
  wire_optional(wire, &scripts->obstacle);
  code_blob(wire, &scripts->build.bytes, &scripts->build.size);
  code_blob(wire, &scripts->launch.bytes, &scripts->launch.size);
  WIRE_FLAG(wire, scripts->spoils_context);
  return scripts;
}

static void code_launches(Wire *wire, RemoteRequest *request) {
  WIRE_FLAG(wire, request->mode.plain);
  WIRE_FLAG(wire, request->mode.is_brisk);
  WIRE_NUMBER(wire, request->mode.loss_limit, UINT32_MAX);
  Launch *all = WIRE_LIST(wire, request->launches, request->count, MOST_ITEMS);
  request->launches = all;
  for (size_t i = 0; i < request->count && !wire->is_bad; i++) {
    Launch launch = all[i];
    launch.input = code_case(wire, launch.input, request->workload.signature);
    code_expectation(wire, &launch, request->workload.signature);
    launch.scripts = code_scripts(wire, launch.scripts);
    READ_INTO(wire, all[i], launch);
  }
}

static void code_request(Wire *wire, RemoteRequest *request) {
  WIRE_NUMBER(wire, request->kind, REMOTE_LAUNCH);
  if (request->kind == REMOTE_LIST) {
    code_texts(wire, &request->icds);
    return;
  }
  request->target = code_target(wire, request->target);
  if (request->kind == REMOTE_DESCRIBE)
    return;
  wire_optional(wire, &request->variable);
  wire_real(wire, &request->patience);
  WIRE_FLAG(wire, request->keeps_files);
  WIRE_FLAG(wire, request->restarts);
  code_workload(wire, &request->workload, request->kind != REMOTE_BUILD);
  if (request->kind == REMOTE_LIMITS)
    code_range(wire, &request->range);
  if (request->kind == REMOTE_LAUNCH)
    code_launches(wire, request);
}

static void code_machine(Wire *wire, RemoteReply *reply) {
  wire_printable(wire, &reply->host_name);
  wire_printable(wire, &reply->machine);
  code_texts(wire, &reply->environment);
  reply->icds.items = WIRE_LIST(wire, reply->icds.items, reply->icds.count, MOST_DRIVERS);
  for (size_t i = 0; i < reply->icds.count; i++) {
    Icd *icd = &reply->icds.items[i];
    wire_printable(wire, &icd->name);
    wire_printable(wire, &icd->library);
    wire_optional(wire, &icd->error);
  }
}

static void code_actual(Wire *wire, Actual *actual, const Launch *launch, size_t index,
                        const Parameter *parameter) {
  WIRE_FLAG(wire, actual->has_stray_write);
  if (actual->has_stray_write)
    WIRE_NUMBER(wire, actual->stray_offset, UINT64_MAX);
  size_t size = layout_output_size(launch->input, index, parameter);
  if (!size)
    return;
  const uint8_t *bytes = wire_number(wire, actual->bytes != NULL, 1)
                             ? wire_bytes(wire, actual->bytes, size)
                             : expected_bytes(launch, index, size);
  if (!wire->out && wire_require(wire, bytes)) {
    actual->size = size;
    actual->hash = output_hash(bytes, size);
    actual->bytes = bytes;
  }
}

// `launch` is NULL for a build.
static void code_observation(Wire *wire, Observation *seen, const Launch *launch,
                             const Signature *signature) {
  WIRE_NUMBER(wire, seen->result, OBSERVED_FAILURE);
  WIRE_NUMBER(wire, seen->kind, FAILURE_BUILD_REJECTS_VALID);
  WIRE_FLAG(wire, seen->is_host_trouble);
  WIRE_FLAG(wire, seen->is_transient);
  wire_printable(wire, &seen->summary);
  wire_printable(wire, &seen->log);
  wire_printable(wire, &seen->frames);
  wire_require(wire, seen->result != OBSERVED_NOTHING);
  wire_require(wire,
               seen->result == OBSERVED_SKIP || !(seen->is_host_trouble || seen->is_transient));
  if (!launch) {
    wire_require(wire, seen->result != OBSERVED_FAILURE || failure_is_about_build(seen->kind));
    return;
  }
  if (!wire_number(wire, seen->actuals != NULL, 1)) {
    wire_require(wire, seen->result != OBSERVED_PASS);
    return;
  }
  if (wire_number(wire, seen->printed != NULL, 1))
    wire_text(wire, &seen->printed);
  Actual *actuals = wire_object(wire, seen->actuals, signature->parameter_count * sizeof *actuals);
  seen->actuals = actuals;
  for (size_t i = 0; i < signature->parameter_count; i++)
    code_actual(wire, &actuals[i], launch, i, &signature->parameters[i]);
}

static void code_files(Wire *wire, RemoteReply *reply) {
  reply->files.items = WIRE_LIST(wire, reply->files.items, reply->files.count, MOST_KEPT_FILES);
  for (size_t i = 0; i < reply->files.count; i++) {
    KeptFile *file = &reply->files.items[i];
    wire_printable(wire, &file->name);
    wire_require(wire, *file->name && *file->name != '.' && !strchr(file->name, '/') &&
                           strlen(file->name) <= NAME_MAX);
    code_blob(wire, &file->bytes, &file->size);
  }
}

static void code_reply(Wire *wire, const RemoteRequest *request, RemoteReply *reply) {
  wire_optional(wire, &reply->error);
  wire_real(wire, &reply->seconds);
  size_t count = request->kind == REMOTE_LAUNCH ? request->count : request->kind == REMOTE_BUILD;
  reply->observations = wire_object(wire, reply->observations, count * sizeof(Observation));
  for (size_t i = 0; i < count && !wire->is_bad; i++)
    code_observation(wire, &reply->observations[i],
                     request->kind == REMOTE_LAUNCH ? &request->launches[i] : NULL,
                     request->workload.signature);
  if (request->kind == REMOTE_LIST)
    code_machine(wire, reply);
  if (request->kind == REMOTE_DESCRIBE)
    wire_optional(wire, &reply->description);
  if (request->kind == REMOTE_LIMITS) {
    wire_size(wire, &reply->limits.largest_group);
    WIRE_NUMBER(wire, reply->limits.sub_group_size, LARGEST_SUB_GROUP);
  }
  if (request->keeps_files)
    code_files(wire, reply);
}

static Wire reader_of(const Bytes *in, Arena *arena) {
  const uint8_t *start = bytes_first(in);
  return (Wire){.at = start, .end = start + bytes_size(in), .arena = arena};
}

void request_write(const RemoteRequest *request, Bytes *out) {
  RemoteRequest copy = *request;
  code_request(&(Wire){.out = out}, &copy);
}

void reply_write(const RemoteRequest *request, const RemoteReply *reply, Bytes *out) {
  RemoteReply copy = *reply;
  code_reply(&(Wire){.out = out}, request, &copy);
}

bool request_read(const Bytes *in, Arena *arena, RemoteRequest *request) {
  Wire wire = reader_of(in, arena);
  *request = (RemoteRequest){0};
  code_request(&wire, request);
  return wire_require(&wire, wire.at == wire.end);
}

bool reply_read(const RemoteRequest *request, const Bytes *in, Arena *arena, RemoteReply *reply) {
  Wire wire = reader_of(in, arena);
  *reply = (RemoteReply){0};
  code_reply(&wire, request, reply);
  return wire_require(&wire, wire.at == wire.end);
}
