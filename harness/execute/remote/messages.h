// What clverdict asks of a far worker, and the replies. A request is one call of runner.h, or one
// step of discovery. It is complete in itself, so after a lost connection it is just sent again.
#pragma once

#include "harness/execute/opencl/icd.h"
#include "harness/execute/remote/stream.h"
#include "harness/execute/runner.h"

// Raise it with any change to messages.c, or to what a script means.
#define PROTOCOL_VERSION "1"
enum { LONGEST_PROTOCOL_NAME = 32, MOST_KEPT_FILES = 64 };

// The version, and a digest of the calls that a script can make, such as "1-5e0f21c7".
void protocol_name(char name[LONGEST_PROTOCOL_NAME]);

typedef enum {
  REMOTE_LIST,
  REMOTE_DESCRIBE,
  REMOTE_BUILD,
  REMOTE_LIMITS,
  REMOTE_LAUNCH
} RemoteKind;

// Of a target, a workload and a launch, only the fields that a Session uses arrive.
typedef struct {
  RemoteKind kind;
  Strings icds;         // For a list: as in TargetOptions.
  const Target *target; // For all but a list,
  // and the rest for all but those two.
  const char *variable;
  double patience;
  bool keeps_files, restarts;
  Workload workload;
  NDRange range; // For limits.
  const Launch *launches;
  size_t count;
  RunMode mode;
} RemoteRequest;

// How an expectation arrives: as its steps, and the hash of a right result for each argument.
typedef struct {
  Expectation expectation;
  struct ExpectedHash {
    bool is_known;
    uint64_t hash;
  } *hashes;
} HashedExpectation;

typedef struct {
  const char *name; // With no folder.
  const void *bytes;
  size_t size;
} KeptFile;

typedef struct {
  // For a list or a description: why there is none. Otherwise as runner_error(). Or NULL.
  const char *error;
  double seconds; // That the worker spent on it.

  const char *host_name, *machine; // These four are for a list.
  Strings environment;
  Icds icds;
  const char *description; // As inquiry_ask().
  KernelLimits limits;
  // One for a build, or for each launch. An output with the expected hash is written with no
  // bytes, and is read with those of the request's expectation. Nothing is checked yet.
  Observation *observations;
  LIST(KeptFile) files; // With `keeps_files`.
} RemoteReply;

void request_write(const RemoteRequest *request, Bytes *out);
void reply_write(const RemoteRequest *request, const RemoteReply *reply, Bytes *out);
// False if the bytes are no such message. What is read points into them, and into `arena`.
bool request_read(const Bytes *in, Arena *arena, RemoteRequest *request);
bool reply_read(const RemoteRequest *request, const Bytes *in, Arena *arena, RemoteReply *reply);
