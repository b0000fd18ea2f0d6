// Keeps one fuzzed kernel's record: adds up its batches, and says why it is or is not checked.
// Once batches are in flight, call these with the campaign's lock held.
#pragma once

#include "harness/campaign/batch.h"

typedef struct Ledger Ledger;

// Loads the kernel's record or begins one, and sets where the kernel goes on from. `model` is a
// target's reading of it.
Ledger *ledger_open(FuzzedKernel *kernel, const Kernel *model);
const KernelRecord *ledger_record(const Ledger *ledger);

void ledger_add_cases(Ledger *ledger, Batch *batch);
void ledger_add_hits(Ledger *ledger, const Task *task);
void ledger_add_snapshot(Ledger *ledger, const Snapshot *snapshot);
// With the state of the search, unless `snapshot` is NULL.
void ledger_save(const Ledger *ledger, const Snapshot *snapshot);
// Saves that no target could build it, if that is so and no skipped case has said it yet.
void ledger_note_obstacle(Ledger *ledger);
