// What a driver did with a build or a launch. Nothing that a driver does is an error of ours.
#pragma once

#include "oracles/support/model/expectation.h"

// constant, name
#define FAILURE_KINDS(X)                                                                           \
  X(WRONG_RESULT, "wrong-result")                                                                  \
  X(STRAY_WRITE, "stray-write")                                                                    \
  X(CRASH, "crash")                                                                                \
  X(HANG, "hang")                                                                                  \
  X(API_ERROR, "api-error")                                                                        \
  X(BUILD_CRASH, "build-crash")                                                                    \
  X(BUILD_HANG, "build-hang")                                                                      \
  X(BUILD_REJECTS_VALID, "build-rejects-valid")                                                    \
  X(BUILD_ACCEPTS_INVALID, "build-accepts-invalid")

typedef enum {
#define X(constant, name) FAILURE_##constant,
  FAILURE_KINDS(X)
#undef X
      FAILURE_KIND_COUNT
} FailureKind;

static inline const char *failure_kind_name(FailureKind kind) {
#define X(constant, name) name,
  return (const char *const[]){FAILURE_KINDS(X)}[kind];
#undef X
}
static inline bool failure_is_about_build(FailureKind kind) {
  return kind >= FAILURE_BUILD_CRASH;
}
static inline bool failure_is_hang(FailureKind kind) {
  return kind == FAILURE_HANG || kind == FAILURE_BUILD_HANG;
}

typedef enum {
  OBSERVED_NOTHING, // Cancelled.
  OBSERVED_PASS,
  OBSERVED_SKIP, // Past a limit of the device, a failure with an excuse, or no worker would start.
  OBSERVED_FAILURE,
} Observed;

// A buffer or an image after the launch.
typedef struct {
  size_t size;          // 0 unless it is a global buffer or a writable image, and no alias.
  uint64_t hash;        // As output_hash().
  const uint8_t *bytes; // With RunMode.keep_bytes, or after a failure. Otherwise NULL.
  bool has_stray_write; // The guard zone around it has changed,
  int64_t stray_offset; // first at this byte from its start.
} Actual;

// How the summary of a crash begins if the driver printed that it gave up, but did not end.
#define FATAL_ERROR "a fatal error"

enum { FAILURE_MISMATCHES = 8 }; // How many wrong values are described.

typedef struct {
  Observed result;
  bool is_host_trouble; // A skip that is about this machine, such as a full disk.
  bool is_transient;    // A skip that another try may not meet, such as a worker that was killed.
  bool is_cut_off;      // A transient one, as the machine of a --worker is out of reach.
  bool is_fatal; // A skip of what ends a --worker or its machine. That is kept, but is no finding.
  FailureKind kind;
  const char *summary; // One line on a failure or a skip. Never NULL, nor are the next two.
  const char *log;     // The build log, or what the driver printed as it failed.
  const char *frames;  // The top of a crash's stack, one frame a line.

  const Actual *actuals; // One for each argument, if the launch ran to its end. Otherwise NULL.
  uint64_t hash;         // Of all the actuals' hashes.
  // What a lone launch of a kernel with printf wrote to standard output; otherwise NULL.
  const char *printed;
  // For a wrong result or a stray write: the first argument that is wrong, and how.
  size_t argument, mismatch_count;
  const Mismatch *mismatches;
} Observation;

static inline Observation observation_of(Observed result, FailureKind kind, const char *summary) {
  return (Observation){.result = result, .kind = kind, .summary = summary, .log = "", .frames = ""};
}
static inline Observation observation_skip(const char *why) {
  return observation_of(OBSERVED_SKIP, 0, why);
}
static inline Observation observation_host_trouble(const Error *why, Arena *arena) {
  Observation skip = observation_skip(arena_printf(arena, "%s", why->message));
  skip.is_host_trouble = true;
  return skip;
}
// What a failure costs in restarts and waiting, where a crash costs 1.
static inline unsigned observation_loss(const Observation *seen) {
  enum { HANG_LOSS = 8 };
  return seen->result != OBSERVED_FAILURE ? 0
         : seen->kind == FAILURE_HANG     ? HANG_LOSS
                                          : seen->kind == FAILURE_CRASH;
}
