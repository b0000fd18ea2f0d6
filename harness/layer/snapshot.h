// Turns a kernel's arguments into those of a case, and copies their memory from the device.
#pragma once

#include "harness/layer/layer.h"
#include "oracles/support/formats/recording.h"

typedef LIST(cl_event) Events;

// The memory behind one argument.
typedef struct {
  cl_mem memory;     // What the kernel was given; NULL for shared virtual memory.
  void *base;        // The buffer that it is a part of, or itself; or the allocation.
  size_t start, end; // In `base`.
} View;

typedef struct {
  Arena *arena;
  Case input;
  RecordedArgument *recorded;
  View *views;
  size_t bytes;     // Of all that memory.
  bool host_shares; // The host can write some of it during the launch.
} Snapshot;

// Fills all but the range, and the bytes of memory. False, with the reason, if no case can say it.
bool snapshot_plan(const KernelState *kernel, Arena *arena, Snapshot *snapshot, Error *why);
// Enqueues a read of each argument's memory to new bytes at `copies[i]`, behind `waits`. Also after
// a failure, the caller must wait for `reads`, and release them.
bool snapshot_read(const Snapshot *snapshot, cl_command_queue queue, Events waits, uint8_t **copies,
                   Events *reads, Error *why);
