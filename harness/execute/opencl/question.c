// Asks a driver about a kernel. A search asks thousands of times, and an answer needs a build, so a
// program that gives none is left in peace for a while.
#include "harness/execute/opencl/session.h"

static const double RETRYING_PART = 0.02; // Of the time.

static const Mailbox *exchange(Call *call, const Slot *slot, const NDRange *range) {
  Session *session = call->session;
  const char *name = call->workload->signature->name;
  Request request = {.kind = REQUEST_KERNEL_LIMITS,
                     .slot = (unsigned)(slot - session->slots),
                     .cases = sizeof(Mailbox),
                     .case_count = 1,
                     .kernel = sizeof(Mailbox) + sizeof(SharedCase)};
  if (!call_reserve(call, request.kernel + strlen(name) + 1))
    return NULL;
  char *memory = (char *)session->worker.mailbox;
  *(SharedCase *)(memory + request.cases) = (SharedCase){.range = *range};
  memcpy(memory + request.kernel, name, strlen(name) + 1);
  worker_send(&session->worker, &request);
  return call_await(call, 0).kind == REPLY_ANSWERED ? session->worker.mailbox : NULL;
}

static bool try_asking(Call *call, const NDRange *range, KernelLimits *answer) {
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
    *answer = (KernelLimits){mailbox->largest_group, (unsigned)mailbox->sub_group_size};
  if (shape)
    shape->sub_group_size = answer->sub_group_size;
  return mailbox;
}

KernelLimits session_limits(Runner *runner, const Workload *workload, const NDRange *range) {
  Arena arena = {0};
  Call call = call_begin(runner, workload, &arena);
  Silence *silence = &call.session->silences[call.key / 2 % KNOWN_SILENCES];
  KernelLimits answer = {0};
  double start = process_clock();
  bool is_due = silence->key != call.key || start >= silence->until;
  if (is_due && !try_asking(&call, range, &answer))
    *silence = (Silence){call.key, start + (process_clock() - start) / RETRYING_PART};
  arena_free(&arena);
  return answer;
}
