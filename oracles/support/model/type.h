// The types of kernel arguments, flattened to the scalars that they hold.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// constant, name in OpenCL C, bytes, signed integer, floating point
#define SCALARS(X)                                                                                 \
  X(CHAR, "char", 1, true, false)                                                                  \
  X(UCHAR, "uchar", 1, false, false)                                                               \
  X(SHORT, "short", 2, true, false)                                                                \
  X(USHORT, "ushort", 2, false, false)                                                             \
  X(INT, "int", 4, true, false)                                                                    \
  X(UINT, "uint", 4, false, false)                                                                 \
  X(LONG, "long", 8, true, false)                                                                  \
  X(ULONG, "ulong", 8, false, false)                                                               \
  X(HALF, "half", 2, false, true)                                                                  \
  X(FLOAT, "float", 4, false, true)                                                                \
  X(DOUBLE, "double", 8, false, true)                                                              \
  X(BOOL, "bool", 1, false, false)

typedef enum {
#define X(constant, ...) SCALAR_##constant,
  SCALARS(X)
#undef X
      SCALAR_COUNT
} Scalar;

typedef struct {
  const char *name;
  unsigned size;
  bool is_signed, is_float;
} ScalarTraits;

static const ScalarTraits scalar_traits[] = {
#define X(constant, ...) {__VA_ARGS__},
    SCALARS(X)
#undef X
};

static inline const char *scalar_name(Scalar scalar) {
  return scalar_traits[scalar].name;
}
static inline unsigned scalar_size(Scalar scalar) {
  return scalar_traits[scalar].size;
}
static inline bool scalar_is_signed(Scalar scalar) {
  return scalar_traits[scalar].is_signed;
}
static inline bool scalar_is_float(Scalar scalar) {
  return scalar_traits[scalar].is_float;
}
// The scalar that is `bits` wide; a uchar if there is none, as for one bit.
static inline Scalar scalar_with_bits(unsigned bits, bool is_float, bool is_signed) {
  for (Scalar scalar = 0; scalar < SCALAR_COUNT; scalar++)
    if (8 * scalar_size(scalar) == bits && scalar_is_float(scalar) == is_float &&
        (is_float || scalar_is_signed(scalar) == is_signed))
      return scalar;
  return SCALAR_UCHAR;
}
// A scalar's bits are kept zero-extended in 64; these are the ones in use.
static inline uint64_t scalar_mask(Scalar scalar) {
  return UINT64_MAX >> (64 - 8 * scalar_size(scalar));
}
static inline int64_t scalar_sign_extend(Scalar scalar, uint64_t bits) {
  unsigned unused = 64 - 8 * scalar_size(scalar);
  return (int64_t)(bits << unused) >> unused;
}
// Memory is little-endian, and need not be aligned.
static inline uint64_t scalar_load(Scalar scalar, const uint8_t *bytes) {
  uint64_t bits = 0;
  switch (scalar_size(scalar)) {
  case 1: return *bytes;
  case 2: memcpy(&bits, bytes, 2); return bits;
  case 4: memcpy(&bits, bytes, 4); return bits;
  default: memcpy(&bits, bytes, 8); return bits;
  }
}
static inline void scalar_store(Scalar scalar, uint8_t *bytes, uint64_t bits) {
  memcpy(bytes, &bits, scalar_size(scalar));
}

static inline uint64_t scalar_sign_bit(Scalar scalar) {
  return (uint64_t)1 << (8 * scalar_size(scalar) - 1);
}
// The bits of a half, float or double +infinity. Greater magnitudes are NaNs.
static inline uint64_t scalar_infinity(Scalar scalar) {
  return scalar == SCALAR_HALF ? 0x7c00 : scalar == SCALAR_FLOAT ? 0x7f800000 : 0x7ff0000000000000;
}
static inline bool scalar_is_nan(Scalar scalar, uint64_t bits) {
  return scalar_is_float(scalar) && (bits & ~scalar_sign_bit(scalar)) > scalar_infinity(scalar);
}
// Numbers in their order, neighbours one apart. For floats, +0 is 0 and -0 is -1.
static inline int64_t scalar_rank(Scalar scalar, uint64_t bits) {
  uint64_t sign = scalar_sign_bit(scalar);
  if (scalar_is_float(scalar))
    return (int64_t)(bits & sign ? ~(bits ^ sign) : bits);
  if (scalar_is_signed(scalar))
    return scalar_sign_extend(scalar, bits);
  return (int64_t)(scalar == SCALAR_ULONG ? bits ^ sign : bits);
}
// The bits of the half, float or double with this rank.
static inline uint64_t scalar_of_rank(Scalar scalar, int64_t rank) {
  return rank < 0 ? ~(uint64_t)rank | scalar_sign_bit(scalar) : (uint64_t)rank;
}

// The number that `bits` stand for. Exact for floats of every width.
double scalar_to_double(Scalar scalar, uint64_t bits);
// The bits of the half, float or double that is nearest to `number`, ties to even.
uint64_t scalar_round(Scalar scalar, double number);

// `count` scalars side by side: a scalar, a vector or an array.
typedef struct {
  size_t offset, count;
  Scalar scalar;
} Field;

// Fields are in order and do not overlap: a union is its largest member. What no field covers is
// padding, the fourth lane of a 3-vector too. `void` is a uchar, and a pointer an integer.
typedef struct {
  const char *name; // As the source spells it.
  size_t size;
  unsigned width; // The lanes of a vector; 1 for anything else.
  bool is_aggregate;
  const Field *fields;
  size_t field_count;
} Type;

// The type of one `scalar`.
const Type *type_of_scalar(Scalar scalar);
