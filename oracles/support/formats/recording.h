// recording.json: what an application's own driver did with a captured launch. It lies beside the
// launch's case.json, which names it.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/base/file.h"
#include "oracles/support/model/case.h"
#include "oracles/support/model/source.h"

#include <jansson.h>

#define RECORDING_NAME "recording.json"

typedef enum {
  ENDING_UNSEEN,   // The application ended first.
  ENDING_COMPLETE, // Only then are there outputs.
  ENDING_REFUSED,  // The driver would not enqueue it,
  ENDING_FAILED,   // or reported an error afterwards.
  ENDING_HUNG,
  ENDING_COUNT
} Ending;

// What the flags of a memory object let a kernel do.
typedef enum { ACCESS_READ_WRITE, ACCESS_READ_ONLY, ACCESS_WRITE_ONLY, ACCESS_COUNT } Access;

typedef struct {
  Access access;
  bool overlaps;         // It shares memory with another argument, in a way that a case cannot say.
  const uint8_t *output; // Its bytes after the launch; NULL if they had not changed.
} RecordedArgument;

typedef struct {
  uint64_t key;    // As recording_key().
  uint64_t number; // Among the launches of kernels of this name, from 1.
  Ending ending;
  int error;               // Of a launch that was refused or failed.
  const char *device;      // JSON text, as the worker describes a device.
  const char *library;     // The driver's file.
  unsigned sub_group_size; // For the launch's local size; or 0.
  size_t largest_group;    // That the kernel allows; or 0.
  // Why wrong outputs would not prove a fault of the driver by themselves; or "".
  const char *doubt;
  bool follows_others; // Its program had been launched before.
  // The macros that the source tests and that only the driver can define: NAME=VALUE, or NAME for
  // one that it does not.
  bool has_macros;
  Strings macros;
  RecordedArgument *arguments; // One for each of the case's.
} Recording;

// Whether the folder is a captured launch: a case.json with a recording.
bool recording_is_in(const char *folder, Arena *arena);
// Changes with all that decides a launch's outputs, so that they are not judged by an edited case.
uint64_t recording_key(const char *source, const char *options, const Case *input);

// `input` is the case as its file has it. Errors begin with `path`.
bool recording_read(const char *path, const Case *input, Arena *arena, Recording *recording,
                    Error *error);
// It does not wait for the disk.
bool recording_write(const char *path, const Recording *recording, const Case *input, Error *error);
// Sets `macros` in the file, and changes nothing else.
bool recording_add_macros(const char *path, Strings macros, Error *error);
