// What is read may come from anyone. So no field is believed before the bytes for it are there, and
// no list is longer than the rest of the message.
#include "harness/execute/remote/wire.h"

#include <string.h>

static const double MILLION = 1e6;

bool wire_require(Wire *wire, bool holds) {
  wire->is_bad |= !holds;
  return !wire->is_bad;
}

const void *wire_bytes(Wire *wire, const void *bytes, size_t size) {
  if (wire->out) {
    bytes_add(wire->out, bytes, size);
    return bytes;
  }
  if (!wire_require(wire, size <= (size_t)(wire->end - wire->at)))
    return NULL;
  wire->at += size;
  return wire->at - size;
}

uint64_t wire_number(Wire *wire, uint64_t value, uint64_t most) {
  size_t width = most <= UINT8_MAX ? 1 : most <= UINT32_MAX ? 4 : 8;
  const void *bytes = wire_bytes(wire, &value, width);
  if (wire->out)
    return value;
  uint64_t read = 0;
  if (bytes)
    memcpy(&read, bytes, width);
  return wire_require(wire, read <= most) ? read : 0;
}

void wire_size(Wire *wire, size_t *size) {
  uint64_t value = wire_number(wire, *size, UINT64_MAX);
  if (!wire->out)
    *size = value < SIZE_MAX ? (size_t)value : SIZE_MAX;
}

void wire_real(Wire *wire, double *real) {
  double bounded = *real < MILLION ? *real : MILLION;
  uint64_t value = wire_number(wire, (uint64_t)(bounded * MILLION), (uint64_t)(MILLION * MILLION));
  if (!wire->out)
    *real = (double)value / MILLION;
}

void wire_text(Wire *wire, const char **text) {
  size_t size = (size_t)wire_number(wire, wire->out && *text ? strlen(*text) : 0, UINT32_MAX);
  const char *bytes = wire_bytes(wire, *text, size);
  if (!wire->out)
    *text = bytes && size ? arena_string(wire->arena, bytes, size) : "";
}

void wire_printable(Wire *wire, const char **text) {
  wire_text(wire, text);
  for (char *at = (char *)*text; !wire->out && *at; at++)
    if (((unsigned char)*at < ' ' && *at != '\n' && *at != '\t') || *at == 0x7f)
      *at = ' ';
}

void wire_optional(Wire *wire, const char **text) {
  wire_printable(wire, text);
  if (!wire->out && !**text)
    *text = NULL;
}

void *wire_object(Wire *wire, const void *pointer, size_t size) {
  return wire->out ? (void *)pointer : arena_alloc(wire->arena, size);
}

void *wire_list(Wire *wire, const void *items, size_t *count, size_t most, size_t item_size) {
  size_t length = (size_t)wire_number(wire, *count, UINT32_MAX);
  if (!wire->out)
    *count =
        wire_require(wire, length <= most && length <= (size_t)(wire->end - wire->at)) ? length : 0;
  return wire_object(wire, items, *count * item_size);
}
