// Drivers' names and messages may hold any bytes, and must still give valid JSON.
#include "harness/worker/json_out.h"

#include <stdint.h>

// A character of two or three bytes of UTF-8, or else one byte.
static uint32_t next_character(const unsigned char **text) {
  const unsigned char *at = (*text)++;
  size_t length = at[0] >= 0xf0 || at[0] < 0xc2 ? 1 : at[0] >= 0xe0 ? 3 : 2;
  uint32_t code = at[0] & (0xffU >> (length + 1));
  for (size_t i = 1; i < length; i++) {
    if ((at[i] & 0xc0) != 0x80)
      return at[0];
    code = code << 6 | (at[i] & 0x3fU);
  }
  if (length == 1 || (code >= 0xd800 && code < 0xe000))
    return at[0];
  *text = at + length;
  return code;
}

void json_out_text(FILE *out, const char *text) {
  fputc('"', out);
  for (const unsigned char *at = (const unsigned char *)text; *at;) {
    uint32_t code = next_character(&at);
    if (code > '~' || code == '"' || code == '\\')
      fprintf(out, "\\u%04x", (unsigned)code);
    else
      fputc(code < ' ' ? ' ' : (int)code, out);
  }
  fputc('"', out);
}
