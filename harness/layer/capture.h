// One launch that is being saved: whether it is chosen, its share of the disk, and its folder.
#pragma once

#include "harness/layer/snapshot.h"

typedef struct {
  Arena arena;
  CensusKernel *entry;
  // It was not chosen. It is saved only while it runs, in case the application does not survive it.
  bool is_precaution;
  Snapshot snapshot;
  Build build;
  Recording recording;
  uint8_t **before, **after; // For each argument: its memory, or NULL.
  uint64_t reserved;         // Of the disk budget.
  const char *folder;        // Once it is made.
} Capture;

// Counts the launch. NULL unless it is to be saved, and can be.
Capture *capture_begin(cl_command_queue queue, cl_kernel kernel, const NDRange *range);
// Saves the case, with `before` as its arguments' contents.
bool capture_save_case(Capture *capture, Error *error);
// Saves the recording; for ENDING_COMPLETE, with `after`.
bool capture_save_ending(Capture *capture, Ending ending, int code, Error *error);
// With `failure`, or for a precaution that was not needed, nothing stays on the disk.
void capture_end(Capture *capture, const Error *failure);
