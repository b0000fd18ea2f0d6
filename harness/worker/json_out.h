// Writes JSON to a stream. The worker builds with no library for that.
#pragma once

#include <stdio.h>

// In quotes, and as ASCII: what is not UTF-8 is taken as Latin-1. Each control character becomes a
// space.
void json_out_text(FILE *out, const char *text);
