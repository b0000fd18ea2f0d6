// What is known of integers and pointers that are not exact, such as the index `(int)(x / 40.f)`.
// An output that holds one is not checked; it serves to keep branches and accesses in their bounds.
#pragma once

#include "oracles/compiler/code/code.h"
#include "oracles/semantics/numeric/integer.h"

typedef struct {
  Wide low, high;
} Interval;

// The numbers that a value of `bits` may be. False if nothing may be assumed of it.
bool interval_of(Value value, unsigned bits, bool is_signed, Interval *interval);
// The numbers wrap to `bits`.
Value interval_value(Interval interval, unsigned bits);

// An integer operator, or a change of width, of which an operand is not exact.
Value interval_operate(const Instruction *instruction, Value a, Value b);
// As value_convert, but an integer may be an interval.
Value interval_convert(const FloatMode *mode, Scalar to, Scalar from, Value a, Rounding rounding,
                       bool saturate);

// The pointers `first + i * stride`, for each i below `count`.
typedef struct {
  uint64_t first, stride, count;
} Pointers;

// False unless the value is exact, or has the state VALUE_POINTERS.
bool pointers_of(Value value, Pointers *pointers);
// `pointer + index * scale`, of which one is not exact.
Value pointers_add(Value pointer, Value index, unsigned bits, int64_t scale);

bool value_same(Value a, Value b);
// A value that allows both. Registers have no types, so unless the caller knows that they are
// floats, their bits suggest which form is the sharpest; any form is right.
Value value_join(Value a, Value b, unsigned bits, bool are_floats);
// The same, but so coarse that a value that keeps changing soon allows all that it can become.
Value value_widen(Value earlier, Value later, unsigned bits);
