// Runs the scripts of script.h.
#pragma once

#include "harness/worker/device.h"

// Runs the script of the mailbox's request. `status` gets the first thing that goes wrong.
// A script of a launch gets its `program` and its case's `arguments`. One of a build gets NULL for
// both, and gives its program, or NULL.
cl_program interpreter_run(const Device *device, Mailbox *mailbox, cl_program program,
                           const SharedArgument *arguments, Status *status);

// Puts the program's log in the mailbox.
void copy_build_log(const Device *device, cl_program program, Mailbox *mailbox);
