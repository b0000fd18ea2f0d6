// Arithmetic on sizes and counts.
#pragma once

#include <stddef.h>

static inline size_t size_min(size_t left, size_t right) {
  return left < right ? left : right;
}

static inline size_t size_max(size_t left, size_t right) {
  return left > right ? left : right;
}

static inline size_t size_common_divisor(size_t left, size_t right) {
  while (right) {
    size_t rest = left % right;
    left = right;
    right = rest;
  }
  return left;
}

// The least multiple of `unit` that is not below `size`.
static inline size_t size_round_up(size_t size, size_t unit) {
  return (size + unit - 1) / unit * unit;
}
