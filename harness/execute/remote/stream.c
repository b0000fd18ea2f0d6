// Finds the greeting and the frames in a stream. Stray bytes between frames do no harm, and those
// inside one spoil its checksum.
#include "harness/execute/remote/stream.h"

#include "oracles/support/base/size.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers travel as they lie in memory");

// No text in UTF-8 holds the first byte.
static const uint8_t mark[8] = {0xf8, 'c', 'l', 'v', 'e', 'r', 'd', 0x01};

typedef struct {
  uint8_t mark[sizeof mark];
  uint64_t serial, size, checksum;
} Header;

uint8_t *bytes_room(Bytes *bytes, size_t size) {
  size_t used = bytes_size(bytes);
  if (bytes->start && bytes->start >= used) {
    memmove(bytes->data, bytes->data + bytes->start, used);
    *bytes = (Bytes){bytes->data, 0, used, bytes->capacity};
  }
  if (!bytes->data || size > bytes->capacity - bytes->end) {
    bytes->capacity = size_max(bytes->end + size + 1, bytes->capacity + bytes->capacity / 2);
    uint8_t *data = realloc(bytes->data, bytes->capacity);
    if (!data) {
      fputs("clverdict: out of memory\n", stderr);
      _exit(2); // As an arena does.
    }
    bytes->data = data;
  }
  return bytes->data + bytes->end;
}

void bytes_add(Bytes *bytes, const void *more, size_t size) {
  uint8_t *room = bytes_room(bytes, size);
  if (size)
    memcpy(room, more, size);
  bytes->end += size;
}

void bytes_free(Bytes *bytes) {
  free(bytes->data);
  *bytes = (Bytes){0};
}

// Drops what comes before `word`. If that is not there, it keeps what may be its beginning.
static bool skip_to(Bytes *stream, const void *word, size_t length) {
  size_t size = bytes_size(stream);
  const uint8_t *found = size ? memmem(stream->data + stream->start, size, word, length) : NULL;
  stream->start = found ? (size_t)(found - stream->data) : stream->end - size_min(size, length - 1);
  return found;
}

bool greeting_take(Bytes *stream, char rest[LONGEST_GREETING]) {
  size_t length = strlen(GREETING_START);
  while (skip_to(stream, GREETING_START, length)) {
    const uint8_t *text = stream->data + stream->start + length;
    size_t size = size_min(bytes_size(stream) - length, LONGEST_GREETING);
    const uint8_t *end = memchr(text, '\n', size);
    if (!end && size < LONGEST_GREETING)
      return false;
    stream->start += length;
    if (end) {
      snprintf(rest, LONGEST_GREETING, "%.*s", (int)(end - text), text);
      stream->start += (size_t)(end + 1 - text);
      return true;
    }
  }
  return false;
}

Frame frame_of(uint64_t serial, const Bytes *payload) {
  size_t size = bytes_size(payload);
  const uint8_t *start = bytes_first(payload);
  return (Frame){serial, size, XXH3_64bits(start, size), start};
}

void frame_add(Bytes *stream, Frame frame) {
  Header header = {.serial = frame.serial, frame.size, frame.checksum};
  memcpy(header.mark, mark, sizeof mark);
  bytes_add(stream, &header, sizeof header);
  bytes_add(stream, frame.payload, (size_t)frame.size);
}

FrameState frame_take(Bytes *stream, size_t largest, Frame *frame) {
  Header header;
  if (!skip_to(stream, mark, sizeof mark))
    return FRAME_NONE;
  if (bytes_size(stream) < sizeof header)
    return FRAME_BEGUN;
  memcpy(&header, stream->data + stream->start, sizeof header);
  if (header.size > largest)
    return FRAME_DAMAGED;
  if (bytes_size(stream) - sizeof header < header.size)
    return FRAME_BEGUN;
  *frame = (Frame){header.serial, header.size, header.checksum,
                   stream->data + stream->start + sizeof header};
  stream->start += sizeof header + (size_t)header.size;
  return XXH3_64bits(frame->payload, (size_t)frame->size) == frame->checksum ? FRAME_TAKEN
                                                                             : FRAME_DAMAGED;
}
