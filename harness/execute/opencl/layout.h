// Lays cases out in a worker's shared memory, and reads back what the worker left there.
#pragma once

#include "harness/execute/runner.h"
#include "harness/worker/protocol.h"

// The most in one request. Each has sub-buffers of one pool, and NVIDIA's driver takes longer over
// a launch the more of those there are.
enum { BATCH_CASES = 64 };

// The main program's own copy of the layout: a driver can write anywhere in the shared one.
typedef struct {
  Request request;
  const Launch *launches;
  SharedArgument *arguments;
  size_t memory_size; // What it needs.
  EncodedScript script;
} Layout;

// `guard` is 0 for plain buffers.
Layout layout_plan(const Signature *signature, const Launch *launches, size_t count, size_t guard,
                   size_t alignment, Arena *arena);
void layout_add_script(Layout *layout, EncodedScript script);
void layout_write(const Layout *layout, Mailbox *mailbox);
// What became of case `index`. Its outputs get `mode.check`.
Observation layout_read(const Layout *layout, const Mailbox *mailbox, size_t index,
                        const Signature *signature, RunMode mode, Arena *arena);

// The size of an argument's Actual.
size_t layout_output_size(const Case *input, size_t index, const Parameter *parameter);
// The observation of a launch that ran to its end, after `mode.check`. The bytes that it keeps are
// copies.
Observation layout_check(Actual *actuals, const Signature *signature, const Launch *launch,
                         RunMode mode, Arena *arena);

// A skip for a refusal, or else a failure: of `kind`, unless a script's own check has failed.
Observation observation_of_status(const Status *status, FailureKind kind, Arena *arena);
