// The order of a batch in shared memory: the mailbox, the kernel's name, the cases, their
// arguments, the by-value arguments, the pool of buffers and images, room for the pool as it
// comes back, and any script.
#include "harness/execute/opencl/layout.h"

#include "harness/worker/script.h"
#include "oracles/support/base/size.h"

#include <xxhash.h>

enum { LEAST_ALIGNMENT = 128 }; // That of a long16.

Observation observation_of_status(const Status *status, FailureKind kind, Arena *arena) {
  kind = status->code == SCRIPT_WRONG   ? FAILURE_WRONG_RESULT
         : status->code == SCRIPT_STRAY ? FAILURE_STRAY_WRITE
                                        : kind;
  return observation_of(status->refused ? OBSERVED_SKIP : OBSERVED_FAILURE, kind,
                        arena_printf(arena, "%.*s", (int)sizeof status->message, status->message));
}

static size_t take(size_t *end, size_t size, size_t alignment) {
  size_t place = size_round_up(*end, alignment);
  *end = place + size;
  return place;
}

static bool is_in_pool(const SharedArgument *argument) {
  return argument->size &&
         (argument_kind_is_buffer(argument->kind) || argument->kind == ARGUMENT_IMAGE);
}

static SharedArgument share(const Case *input, size_t index, const Parameter *parameter) {
  const Argument *argument = &input->arguments[index];
  bool is_global = argument->kind == ARGUMENT_GLOBAL;
  for (size_t i = index + 1; !is_global && i < input->argument_count; i++)
    is_global = input->arguments[i].is_alias && input->arguments[i].alias_of == index &&
                input->arguments[i].kind == ARGUMENT_GLOBAL;
  size_t size = argument->is_alias ? 0 : argument->size;
  return (SharedArgument){
      .kind = argument->kind,
      .size = size,
      .alias_of = argument->is_alias ? (int)argument->alias_of : -1,
      .is_output =
          size && (is_global || (argument->kind == ARGUMENT_IMAGE && parameter->image_writable)),
      .image_readable = parameter->image_readable,
      .sampler = argument->sampler,
      .image = argument->image,
  };
}

size_t layout_output_size(const Case *input, size_t index, const Parameter *parameter) {
  SharedArgument shared = share(input, index, parameter);
  return shared.is_output ? shared.size : 0;
}

Layout layout_plan(const Signature *signature, const Launch *launches, size_t count, size_t guard,
                   size_t alignment, Arena *arena) {
  size_t each = signature->parameter_count, all = each * count, end = sizeof(Mailbox);
  alignment = alignment > LEAST_ALIGNMENT ? alignment : LEAST_ALIGNMENT;
  Request request = {
      .kind = REQUEST_RUN, .case_count = count, .argument_count = each, .guard = guard};
  request.kernel = take(&end, strlen(launches[0].input->kernel) + 1, 1);
  request.cases = take(&end, count * sizeof(SharedCase), LEAST_ALIGNMENT);
  request.arguments = take(&end, all * sizeof(SharedArgument), LEAST_ALIGNMENT);

  SharedArgument *arguments = arena_reserve(arena, all * sizeof *arguments);
  for (size_t i = 0; i < all; i++) {
    arguments[i] = share(launches[i / each].input, i % each, &signature->parameters[i % each]);
    if (arguments[i].kind == ARGUMENT_VALUE)
      arguments[i].place = take(&end, arguments[i].size, LEAST_ALIGNMENT);
  }
  request.pool = take(&end, 0, alignment);
  for (size_t i = 0; i < all; i++)
    if (is_in_pool(&arguments[i])) {
      end += guard;
      arguments[i].place = take(&end, arguments[i].size + guard, alignment);
      arguments[i].guard_end = end;
    }
  request.pool_size = size_round_up(end - request.pool, alignment);
  return (Layout){request, launches, arguments,
                  .memory_size = request.pool + 2 * request.pool_size};
}

void layout_add_script(Layout *layout, EncodedScript script) {
  layout->script = script;
  layout->request.script = take(&layout->memory_size, layout->script.size, LEAST_ALIGNMENT);
}

void layout_write(const Layout *layout, Mailbox *mailbox) {
  const Request *request = &layout->request;
  uint8_t *memory = (uint8_t *)mailbox;
  size_t each = request->argument_count, all = each * request->case_count;
  const char *name = layout->launches[0].input->kernel;
  memcpy(memory + request->kernel, name, strlen(name) + 1);
  if (layout->script.size)
    memcpy(memory + request->script, layout->script.bytes, layout->script.size);
  memcpy(memory + request->arguments, layout->arguments, all * sizeof(SharedArgument));
  for (size_t i = 0; i < request->case_count; i++)
    ((SharedCase *)(memory + request->cases))[i] =
        (SharedCase){.range = layout->launches[i].input->range};

  for (size_t i = 0; i < all; i++) {
    const SharedArgument *argument = &layout->arguments[i];
    uint8_t *place = memory + argument->place;
    if (is_in_pool(argument)) {
      memset(place - request->guard, guard_byte(i % each), request->guard);
      memset(place + argument->size, guard_byte(i % each), request->guard);
    }
    if (argument->place && argument->size)
      memcpy(place, layout->launches[i / each].input->arguments[i % each].bytes, argument->size);
  }
}

Observation layout_read(const Layout *layout, const Mailbox *mailbox, size_t index,
                        const Signature *signature, RunMode mode, Arena *arena) {
  const Request *request = &layout->request;
  const uint8_t *memory = (const uint8_t *)mailbox;
  const Status *status = &((const SharedCase *)(memory + request->cases))[index].status;
  if (status->code)
    return observation_of_status(status, FAILURE_API_ERROR, arena);

  size_t each = request->argument_count;
  const SharedArgument *arguments = &layout->arguments[index * each];
  const SharedArgument *answers =
      &((const SharedArgument *)(memory + request->arguments))[index * each];
  Actual *actuals = ARENA_ARRAY(arena, Actual, each);
  for (size_t i = 0; i < each; i++) {
    if (arguments[i].is_output)
      actuals[i] = (Actual){arguments[i].size, answers[i].hash,
                            .bytes = memory + arguments[i].place + request->pool_size};
    actuals[i].has_stray_write = answers[i].has_stray;
    actuals[i].stray_offset = answers[i].stray_offset;
  }
  return layout_check(actuals, signature, &layout->launches[index], mode, arena);
}

Observation layout_check(Actual *actuals, const Signature *signature, const Launch *launch,
                         RunMode mode, Arena *arena) {
  Observation observation = observation_of(OBSERVED_PASS, 0, "");
  observation.actuals = actuals;
  for (size_t i = 0; i < signature->parameter_count; i++)
    if (actuals[i].size)
      observation.hash = XXH3_64bits_withSeed(&actuals[i].hash, sizeof(uint64_t), observation.hash);
  if (mode.check)
    mode.check(signature, launch, &observation, arena);

  bool keeps = mode.keep_bytes || observation.result == OBSERVED_FAILURE;
  for (size_t i = 0; i < signature->parameter_count; i++)
    if (actuals[i].bytes)
      actuals[i].bytes = keeps ? arena_copy(arena, actuals[i].bytes, actuals[i].size) : NULL;
  return observation;
}
