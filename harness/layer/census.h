// The census of one run of an application: which launches to save, and how many each kernel had.
// It is a file that the command and every process of the application map, so the counts and the
// disk budget are shared among those, and survive a crash.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/base/error.h"

#include <stdatomic.h>
#include <stdint.h>

#define CAPTURE_VARIABLE "CLVERDICT_CAPTURE" // Names the folder for the captures.
#define CENSUS_NAME ".census"                // In that folder.

enum { CENSUS_KERNELS = 4096, CENSUS_COUNTERS = 1 << 16, CENSUS_NUMBERS = 64 };
enum { USUAL_LAUNCHES_A_SHAPE = 3, USUAL_DISK_BYTES = 1 << 30, USUAL_LAUNCH_SECONDS = 60 };

// A zero stands for the usual value.
typedef struct {
  char kernels[4096];               // Shell patterns, separated by spaces.
  uint64_t numbers[CENSUS_NUMBERS]; // Launches to save instead of the first few.
  uint64_t launches_a_shape, disk_bytes, launch_seconds;
} CaptureSettings;

// All kernels of one name.
typedef struct {
  _Atomic uint64_t key, launches;
  _Atomic uint64_t waiting;     // Launches that are to be saved once a user event lets them start.
  _Atomic uint64_t missed;      // Launches that were chosen and could not be saved,
  char name[1024], reason[512]; // and why the first could not.
} CensusKernel;

typedef struct {
  CaptureSettings settings;
  _Atomic uint64_t processes; // That loaded the layer.
  _Atomic uint64_t disk_bytes;
  _Atomic uint64_t left_out; // Further launches of a kernel, for which the disk budget had no room.
  _Atomic uint64_t latest;   // 1 + the index of the kernel that was launched last; or 0.
  _Atomic uint64_t unlisted; // Launches of kernels for which the table had no room.
  CensusKernel kernels[CENSUS_KERNELS];
  struct {
    _Atomic uint64_t key, count;
  } counters[CENSUS_COUNTERS];
} Census;

// Makes the file if it is not there. NULL on failure.
Census *census_open(const char *folder, Error *error);
void census_close(Census *census);
// Counts a launch. Gives its kernel, or NULL if there is no room; and its number, from 1.
CensusKernel *census_count_launch(Census *census, const char *name, uint64_t *number);
void census_note_missed(CensusKernel *kernel, const char *reason);
// Adds 1 to the counter with this key, and gives its new value; UINT64_MAX if there is no room.
uint64_t census_count(Census *census, uint64_t key);
// How the name of each saved launch's folder begins. The launch's number follows.
char *census_folder_prefix(const char *kernel, Arena *arena);
