// A copy of what one work-item holds privately as it comes to a block.
#pragma once

#include "oracles/machine/machine.h"

// A zeroed one is empty. Its memory lasts for the attempt, and serves again for each capture.
typedef struct {
  const Block *block;
  uint8_t *bytes;
  size_t variable_count, size, capacity;
} Snapshot;

void snapshot_capture(Machine *machine, size_t lane, const Block *block, Snapshot *snapshot);
void snapshot_restore(Machine *machine, size_t lane, const Snapshot *snapshot);
// Makes `into` allow all that `from` does, which is of the same block. Returns whether it changed.
bool snapshot_join(Machine *machine, Snapshot *into, const Snapshot *from, bool widens);
// Whether some variable is exact in both and differs, as a loop's counter does.
bool snapshot_has_counter(const Snapshot *earlier, const Snapshot *later);
