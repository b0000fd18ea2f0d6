// Asks a driver about a kernel. A search asks thousands of times, and an answer needs a build, so a
// program that gives none is left in peace for a while.
#include "harness/execute/call.h"

static const double RETRYING_PART = 0.02; // Of the time.

static const Mailbox *exchange(Call *call, const Slot *slot, const NDRange *range) {
  Runner *runner = call->runner;
  const char *name = call->job->signature->name;
  Request request = {.kind = REQUEST_KERNEL_LIMITS,
                     .slot = (unsigned)(slot - runner->slots),
                     .cases = sizeof(Mailbox),
                     .case_count = 1,
                     .kernel = sizeof(Mailbox) + sizeof(SharedCase)};
  if (!call_reserve(call, request.kernel + strlen(name) + 1))
    return NULL;
  char *memory = (char *)runner->worker.mailbox;
  *(SharedCase *)(memory + request.cases) = (SharedCase){.range = *range};
  memcpy(memory + request.kernel, name, strlen(name) + 1);
  worker_send(&runner->worker, &request);
  return call_await(call, 0).kind == REPLY_ANSWERED ? runner->worker.mailbox : NULL;
}

// Zeroes if the target has no answer.
typedef struct {
  size_t largest_group;
  unsigned sub_group_size;
} Answer;

static bool try_asking(Call *call, const NDRange *range, Answer *answer) {
  const Slot *slot = call_ensure_program(call);
  if (!slot)
    return false;
  Shape *shape = range->local[0] ? call_find_shape(call, slot, range) : NULL;
  if (shape && shape->sub_group_size) {
    answer->sub_group_size = shape->sub_group_size;
    return true;
  }
  const Mailbox *mailbox = exchange(call, slot, range);
  if (mailbox)
    *answer = (Answer){mailbox->largest_group, (unsigned)mailbox->sub_group_size};
  if (shape)
    shape->sub_group_size = answer->sub_group_size;
  return mailbox;
}

static Answer ask(Runner *runner, const Job *job, const NDRange *range) {
  Arena arena = {0};
  Call call = call_begin(runner, job, &arena);
  Silence *silence = &runner->silences[call.key / 2 % KNOWN_SILENCES];
  Answer answer = {0};
  double start = process_clock();
  bool is_due = silence->key != call.key || start >= silence->until;
  if (is_due && !try_asking(&call, range, &answer))
    *silence = (Silence){call.key, start + (process_clock() - start) / RETRYING_PART};
  call_end(&call);
  arena_free(&arena);
  return answer;
}

unsigned runner_sub_group_size(Runner *runner, const Job *job, const NDRange *range) {
  if (!range->local[0] || target_only_builds(runner->target))
    return 0;
  return ask(runner, job, range).sub_group_size;
}

size_t runner_largest_group(Runner *runner, const Job *job) {
  return ask(runner, job, &(NDRange){0}).largest_group;
}
