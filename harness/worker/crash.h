// Leaves the signal and the top of the stack in the mailbox when the driver crashes.
#pragma once

#include "harness/worker/protocol.h"

// Call it before the driver is loaded: drivers handle some signals themselves, and pass on the
// rest. `mailbox` must stay mapped.
void crash_report_to(Mailbox *mailbox);
