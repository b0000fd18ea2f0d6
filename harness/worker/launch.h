// Runs a batch of cases on the device, and hashes what they leave behind.
#pragma once

#include "harness/worker/device.h"

// The device's copy of a batch's buffers, kept from one batch to the next.
typedef struct {
  cl_mem buffer;
  size_t size;
} Pool;

// Carries out the mailbox's REQUEST_RUN. An error in the mailbox's own status leaves the driver in
// an unknown state.
void launch_batch(const Device *device, Pool *pool, cl_kernel kernel, Mailbox *mailbox);
// The same for a request with a script. `kernel` only answers questions: the script makes its own.
void launch_script(const Device *device, cl_program program, cl_kernel kernel, Mailbox *mailbox);
