// What the numeric tests share: float modes, and random values inside and outside of ranges.
#pragma once

#include "harness/commands/conform/operands.h"
#include "tests/support/fixture.h"

// A full-profile device with subnormals, and no build options.
FloatMode plain_mode(void);
FloatMode flushing_mode(void);

Value number_value(Scalar scalar, double number);
Value range_value(Scalar scalar, double low, double high);
// A range of any width around the float `bits`.
Value range_around(Scalar scalar, uint64_t bits, Random *random);
// Some float that `value` allows, with a liking for its ends. `value` is not unknown.
uint64_t member_of(Scalar scalar, Value value, Random *random);
