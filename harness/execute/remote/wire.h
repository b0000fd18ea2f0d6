// The fields of a message, little-endian and of fixed width. Each call writes a field or reads it,
// as the Wire goes, so one function describes a message for both ends.
#pragma once

#include "harness/execute/remote/stream.h"
#include "oracles/support/base/arena.h"

// Set `out` to write, or else the next three to read. After a bad field, all that is read is zero.
typedef struct {
  Bytes *out;
  const uint8_t *at, *end;
  Arena *arena;
  bool is_bad;
} Wire;

// From 0 to `most`, which also decides the width: 1, 4 or 8 bytes.
uint64_t wire_number(Wire *wire, uint64_t value, uint64_t most);
#define WIRE_NUMBER(wire, field, most)                                                             \
  ((wire)->out ? (void)wire_number(wire, (uint64_t)(field), most)                                  \
               : (void)((field) = (__typeof__(field))wire_number(wire, 0, most)))
#define WIRE_FLAG(wire, field) WIRE_NUMBER(wire, field, 1)
// One that a 32-bit machine cannot hold becomes SIZE_MAX.
void wire_size(Wire *wire, size_t *size);
// From 0 to a million, in millionths.
void wire_real(Wire *wire, double *real);

// Both ends know `size`. What is read points into the message.
const void *wire_bytes(Wire *wire, const void *bytes, size_t size);
void wire_text(Wire *wire, const char **text);
// For a text that may be printed: as it is read, control characters but \n and \t become spaces.
void wire_printable(Wire *wire, const char **text);
// The same for one that is NULL or not empty.
void wire_optional(Wire *wire, const char **text);

// The count of a list. Gives its items, which are zeroed if they are to be read.
void *wire_list(Wire *wire, const void *items, size_t *count, size_t most, size_t item_size);
// `pointer` itself, or else a zeroed object to read into.
void *wire_object(Wire *wire, const void *pointer, size_t size);
// Marks the message as bad unless `holds`.
bool wire_require(Wire *wire, bool holds);
