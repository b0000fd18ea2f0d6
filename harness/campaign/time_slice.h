// Fuzzes one kernel for one time slice: loads its search, makes cases, and queues them for each
// target. The search is saved between slices, because its oracle is large.
#pragma once

#include "harness/campaign/job.h"

// Searches and posts until `cases` are found or `seconds` have passed. True if any was novel.
bool time_slice_run(Job *job, FuzzedKernel *kernel, uint64_t cases, double seconds);
// Frees what the kernel's slices kept.
void time_slice_forget(FuzzedKernel *kernel);

// A slice whose cases come from outside, through search_adopt(). NULL if the campaign has failed.
typedef struct TimeSlice TimeSlice;
TimeSlice *time_slice_begin(Job *job, FuzzedKernel *kernel);
Search *time_slice_search(const TimeSlice *slice);
// Runs the case on every target, and waits for them. True if it hit a finding.
bool time_slice_run_case(TimeSlice *slice, SearchCase *found);
void time_slice_end(TimeSlice *slice);
