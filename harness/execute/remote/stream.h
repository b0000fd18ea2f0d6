// The bytes between clverdict and a far worker. The worker first prints a greeting, which is a line
// of text that every version can read. After that both sides send frames. Whatever else is in the
// stream, such as a login banner, is passed over.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A queue of bytes, from `start` to `end`. A zeroed one is empty.
typedef struct {
  uint8_t *data;
  size_t start, end, capacity;
} Bytes;

// Room for `size` more at the end. Add what was used of it to `end`.
uint8_t *bytes_room(Bytes *bytes, size_t size);
void bytes_add(Bytes *bytes, const void *more, size_t size);
void bytes_free(Bytes *bytes);
static inline size_t bytes_size(const Bytes *bytes) {
  return bytes->end - bytes->start;
}

static inline const uint8_t *bytes_first(const Bytes *bytes) {
  return bytes->data ? bytes->data + bytes->start : (const uint8_t *)"";
}

#define GREETING_START "clverdict-worker speaks protocol "
enum { LONGEST_GREETING = 128 };

// Takes all up to the end of the greeting, if that has come, and gives what follows GREETING_START.
bool greeting_take(Bytes *stream, char rest[LONGEST_GREETING]);

// A frame is a mark of 8 bytes, the next three numbers, and the payload.
typedef struct {
  uint64_t
      serial; // Of a request, and of its reply. 0 for a heartbeat: the worker is still at work.
  uint64_t size, checksum;
  const uint8_t *payload;
} Frame;

Frame frame_of(uint64_t serial, const Bytes *payload);
void frame_add(Bytes *stream, Frame frame);

typedef enum { FRAME_NONE, FRAME_BEGUN, FRAME_TAKEN, FRAME_DAMAGED } FrameState;

// The payload lasts until more is added to the stream. One above `largest` counts as damaged.
FrameState frame_take(Bytes *stream, size_t largest, Frame *frame);
