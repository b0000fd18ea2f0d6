// The rules for one work-item, by the type that they work on. Each is for machine->instruction.
#pragma once

#include "oracles/machine/intervals.h"
#include "oracles/machine/machine.h"

static inline Value unknown_from(Value a, Value b) {
  return (Value){0, 0, VALUE_UNKNOWN | ((a.state | b.state) & VALUE_UNINITIALISED)};
}

// An integer that was made of a pointer.
static inline bool is_address(Value value) {
  return value.state == (VALUE_UNKNOWN | VALUE_POINTER);
}

static inline uint64_t address_of(Value value, unsigned bits) {
  return bits == 32 ? value.low | value.high << 32 : value.low;
}

// lane_integers.c
Value lane_exceeds(const Instruction *instruction, Value a, Value b);
Value lane_integers(Machine *machine, size_t lane, Value left, Value right);

// lane_floats.c, with the conversions.
Value lane_floats(const Instruction *instruction, const FloatMode *mode, const Value *operands);

// lane_pointers.c
Value lane_pointers(Machine *machine, size_t lane, const Value *operands);
// A sum or a difference, of which an operand is not exact.
Value lane_address_arithmetic(const Instruction *instruction, Value a, Value b);
Value lane_mask_address(const Machine *machine, Value address, uint64_t mask, unsigned bits);
