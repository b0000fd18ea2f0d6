// Lays cases out in a worker's shared memory, and judges what the worker left there.
#pragma once

#include "harness/execute/runner.h"
#include "harness/worker/protocol.h"

// The main program's own copy of the layout: a driver can write anywhere in the shared one.
typedef struct {
  Request request;
  const Launch *launches;
  SharedArgument *arguments;
  size_t memory_size; // What it needs.
} Layout;

// `guard` is 0 for plain buffers.
Layout batch_lay_out(const Signature *signature, const Launch *launches, size_t count, size_t guard,
                     size_t alignment, Arena *arena);
void batch_write(const Layout *layout, Mailbox *mailbox);
Observation batch_judge(const Layout *layout, const Mailbox *mailbox, size_t index,
                        const Signature *signature, bool keep_bytes, Arena *arena);

// An observation with these fields, and empty strings for the rest.
Observation observation_of(Observed result, FindingKind kind, const char *summary);
// A skip for a refusal, or else a failure of `kind`.
Observation observation_of_status(const Status *status, FindingKind kind, Arena *arena);
