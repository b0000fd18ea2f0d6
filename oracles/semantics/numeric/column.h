// One 32-bit scalar for each of many work-items, for the rules that take an array at a time.
#pragma once

#include <stdint.h>

// The ends of each value, as bits. They are equal where it is exact, and may be the same array.
// Other states have no form here: the caller ignores the results of such work-items.
typedef struct {
  const uint32_t *low, *high;
} Column;

// Its arrays overlap no other. A result is exact where its ends are equal, and else a range.
typedef struct {
  uint32_t *low, *high;
} ResultColumn;

// Arrays have room for a multiple of this many work-items, and counts are such multiples.
enum { COLUMN_STEP = 4 };
