// Interval arithmetic on integers and pointers. An interval's ends are bits, and it may wrap round
// from the greatest to the least, so it needs no sign; an operator views it as signed or unsigned.
#include "oracles/machine/intervals.h"

#include "oracles/semantics/numeric/arithmetic.h"
#include "oracles/support/base/size.h"

static Wide least(Wide a, Wide b) {
  return a < b ? a : b;
}

static Wide greatest(Wide a, Wide b) {
  return a > b ? a : b;
}

static Interval hull(Interval a, Interval b) {
  return (Interval){least(a.low, b.low), greatest(a.high, b.high)};
}

static Interval between(Wide a, Wide b) {
  return (Interval){least(a, b), greatest(a, b)};
}

static Interval every_number(unsigned bits, bool is_signed) {
  Wide low = is_signed ? -((Wide)1 << (bits - 1)) : 0;
  return (Interval){low, low + bits_mask(bits)};
}

static bool has_ends(Value value) {
  return value_is_exact(value) || value.state == VALUE_INTERVAL;
}

// The high end may be past the type's greatest.
static Interval ends_of(Value value, unsigned bits, bool is_signed) {
  Wide low = is_signed ? (Wide)bits_signed(value.low, bits) : (Wide)value.low;
  return (Interval){
      low, value_is_exact(value) ? low : low + ((value.high - value.low) & bits_mask(bits))};
}

// A driver may keep a char or a short in a wider register, and an unknown one need not fit its
// type: what `(uchar)1e9f` does is implementation-defined.
bool interval_of(Value value, unsigned bits, bool is_signed, Interval *interval) {
  *interval = every_number(bits, is_signed);
  if (!has_ends(value))
    return !(value.state & VALUE_UNINITIALISED) && (bits == 1 || bits >= 32);
  Interval ends = ends_of(value, bits, is_signed);
  if (ends.high <= interval->high)
    *interval = ends;
  return true;
}

Value interval_value(Interval interval, unsigned bits) {
  uint64_t mask = bits_mask(bits);
  if (interval.high - interval.low >= mask)
    return value_unknown();
  return (Value){(uint64_t)interval.low & mask, (uint64_t)interval.high & mask,
                 interval.low == interval.high ? 0 : VALUE_INTERVAL};
}

static Interval product(Interval a, Interval b) {
  return hull(between(a.low * b.low, a.low * b.high), between(a.high * b.low, a.high * b.high));
}

static Value arithmetic(Opcode op, unsigned bits, Value a, Value b) {
  if (!has_ends(a) || !has_ends(b))
    return value_unknown();
  Interval x = ends_of(a, bits, true), y = ends_of(b, bits, true), all = every_number(bits, true);
  bool wraps = op < OP_ADD_SIGNED;
  unsigned which = op - (wraps ? OP_ADD : OP_ADD_SIGNED);
  if ((!wraps || which == 2) && (x.high > all.high || y.high > all.high))
    return value_unknown();
  Interval result = which == 0   ? (Interval){x.low + y.low, x.high + y.high}
                    : which == 1 ? (Interval){x.low - y.high, x.high - y.low}
                                 : product(x, y);
  return wraps || (result.low >= all.low && result.high <= all.high) ? interval_value(result, bits)
                                                                     : value_unknown();
}

static Interval remainder_of(Interval x, Interval y) {
  if (y.low == y.high && x.low / y.low == x.high / y.low)
    return (Interval){x.low % y.low, x.high % y.low};
  return (Interval){greatest(least(x.low, 0), 1 - y.high), least(greatest(x.high, 0), y.high - 1)};
}

static Interval conjunction(Interval x, Interval y) {
  if (y.low == y.high && !(y.low & (y.low + 1)))
    return remainder_of(x, (Interval){y.low + 1, y.low + 1});
  return (Interval){0, least(x.high, y.high)};
}

static Wide ones_up_to(Wide number) {
  return number ? UINT64_MAX >> __builtin_clzll((uint64_t)number) : 0;
}

static bool are_disjoint(Value a, Value b, unsigned bits, bool is_signed) {
  Interval x, y;
  return interval_of(a, bits, is_signed, &x) && interval_of(b, bits, is_signed, &y) &&
         (x.high < y.low || y.high < x.low);
}

static Value resize(const Instruction *instruction, Value a) {
  Interval x;
  if (!has_ends(a) && instruction->bits > 1)
    return value_unknown();
  if (instruction->result_bits <= instruction->bits)
    x = ends_of(a, instruction->bits, false);
  else
    interval_of(a, instruction->bits, instruction->op == OP_SIGN_EXTEND, &x);
  return has_ends(a) || instruction->result_bits > 1 ? interval_value(x, instruction->result_bits)
                                                     : value_unknown();
}

Value interval_operate(const Instruction *instruction, Value a, Value b) {
  Opcode op = instruction->op;
  unsigned bits = instruction->bits, shift = (unsigned)(b.low & (bits - 1));
  uint64_t negated = (uint64_t)instruction->immediate;
  if ((a.state | b.state) & VALUE_UNINITIALISED)
    return (Value){0, 0, VALUE_UNKNOWN | VALUE_UNINITIALISED};
  if (op <= OP_MULTIPLY_SIGNED)
    return arithmetic(op, bits, a, b);
  if (op == OP_RESIZE || op == OP_SIGN_EXTEND)
    return resize(instruction, a);
  bool is_signed = op == OP_DIVIDE_SIGNED || op == OP_REMAINDER_SIGNED ||
                   op == OP_SHIFT_RIGHT_SIGNED || op == OP_LESS_SIGNED;
  Interval x, y;
  if (!interval_of(a, bits, is_signed, &x) || !interval_of(b, bits, is_signed, &y) ||
      (op <= OP_REMAINDER_SIGNED && y.low <= 0) ||
      (op >= OP_SHIFT_LEFT && op <= OP_SHIFT_RIGHT_SIGNED && y.low != y.high))
    return value_unknown();
  switch (op) {
  case OP_DIVIDE:
  case OP_DIVIDE_SIGNED:
    return interval_value(
        hull(between(x.low / y.low, x.low / y.high), between(x.high / y.low, x.high / y.high)),
        bits);
  case OP_REMAINDER:
  case OP_REMAINDER_SIGNED: return interval_value(remainder_of(x, y), bits);
  case OP_AND: return interval_value(x.low == x.high ? conjunction(y, x) : conjunction(x, y), bits);
  case OP_OR:
  case OP_XOR:
    return interval_value(
        (Interval){op == OP_OR ? greatest(x.low, y.low) : 0, ones_up_to(x.high | y.high)}, bits);
  case OP_SHIFT_LEFT: return arithmetic(OP_MULTIPLY, bits, a, value_exact((uint64_t)1 << shift));
  case OP_SHIFT_RIGHT:
  case OP_SHIFT_RIGHT_SIGNED:
    return interval_value((Interval){x.low >> shift, x.high >> shift}, bits);
  case OP_EQUAL:
    return are_disjoint(a, b, bits, false) || are_disjoint(a, b, bits, true) ? value_exact(negated)
                                                                             : value_unknown();
  default:
    return x.high < y.low    ? value_exact(!negated)
           : x.low >= y.high ? value_exact(negated)
                             : value_unknown();
  }
}

// Every conversion is monotonic, but that between integers which wraps.
Value interval_convert(const FloatMode *mode, Scalar to, Scalar from, Value a, Rounding rounding,
                       bool saturate) {
  bool is_range = scalar_is_float(from)
                      ? !scalar_is_float(to) && (a.state & ~VALUE_PRODUCT) == VALUE_RANGE
                      : a.state == VALUE_INTERVAL;
  if (!is_range)
    return value_convert(mode, to, from, a, rounding, saturate);
  Value ends[] = {{a.low, a.low, a.state & VALUE_PRODUCT},
                  {a.high, a.high, a.state & VALUE_PRODUCT}};
  if (!scalar_is_float(from)) {
    Interval x;
    interval_of(a, 8 * scalar_size(from), scalar_is_signed(from), &x);
    if (!scalar_is_float(to) && !saturate)
      return interval_value(x, 8 * scalar_size(to));
    ends[0] = value_exact(wide_wrap(from, x.low));
    ends[1] = value_exact(wide_wrap(from, x.high));
  }
  for (size_t i = 0; i < 2; i++)
    ends[i] = value_convert(mode, to, from, ends[i], rounding, saturate);
  if (scalar_is_float(to))
    return float_hull(to, ends[0], ends[1]);
  if (!value_is_exact(ends[0]) || !value_is_exact(ends[1]))
    return value_unknown();
  return interval_value(between(wide_of(to, ends[0].low), wide_of(to, ends[1].low)),
                        8 * scalar_size(to));
}

// A VALUE_POINTERS has the first in `low`, and the stride and the count in `high`.
enum { COUNT_BITS = 40, STRIDE_BITS = 23 };
#define FARTHEST ((Wide)1 << (POINTER_OFFSET_BITS - 2))

bool pointers_of(Value value, Pointers *pointers) {
  *pointers = value.state == VALUE_POINTERS ? (Pointers){value.low, value.high >> COUNT_BITS,
                                                         value.high & bits_mask(COUNT_BITS)}
                                            : (Pointers){value.low, 0, 1};
  return value.state == VALUE_POINTERS || value_is_exact(value);
}

static Interval offsets_of(Pointers pointers) {
  Wide first = pointer_offset(pointers.first);
  return (Interval){first, first + (Wide)(pointers.count - 1) * pointers.stride};
}

// Offsets that reach too far become all those that are aligned alike.
static Value pointers_value(uint64_t any_pointer, Interval offsets, uint64_t stride) {
  uint64_t origin = any_pointer - (uint64_t)pointer_offset(any_pointer);
  bool is_far = offsets.low < -FARTHEST || offsets.high >= FARTHEST;
  if (!stride)
    return is_far ? value_unknown() : value_exact(origin + (uint64_t)offsets.low);
  if (is_far || stride >> STRIDE_BITS)
    stride = (uint64_t)1 << __builtin_ctzll(stride | 1 << STRIDE_BITS);
  if (is_far) {
    Wide inside = offsets.low & (stride - 1);
    offsets = (Interval){inside - FARTHEST, inside + FARTHEST - stride};
  }
  uint64_t count = (uint64_t)(offsets.high - offsets.low) / stride + 1;
  return (Value){origin + (uint64_t)offsets.low, stride << COUNT_BITS | count, VALUE_POINTERS};
}

Value pointers_add(Value pointer, Value index, unsigned bits, int64_t scale) {
  Pointers pointers;
  Interval indices;
  if ((pointer.state | index.state) & VALUE_UNINITIALISED)
    return (Value){0, 0, VALUE_UNKNOWN | VALUE_UNINITIALISED};
  if (!pointers_of(pointer, &pointers))
    return value_unknown();
  if (!interval_of(index, bits, true, &indices))
    indices = every_number(64, true);
  Interval from = offsets_of(pointers), by = between(indices.low * scale, indices.high * scale);
  uint64_t step = by.low == by.high ? 0 : (uint64_t)(scale < 0 ? -scale : scale);
  return pointers_value(pointers.first, (Interval){from.low + by.low, from.high + by.high},
                        size_common_divisor(pointers.stride, step));
}

bool value_same(Value a, Value b) {
  if (a.state != b.state)
    return false;
  if (a.state & (VALUE_RANGE | VALUE_POINTER))
    return a.low == b.low && a.high == b.high;
  return a.state & (VALUE_UNKNOWN | VALUE_NAN) || a.low == b.low;
}

static bool looks_like_pointer(Value value, Pointers *pointers) {
  enum { MOST_OBJECTS = 1 << 10 }; // Above that begin the doubles that programs use.
  return pointers_of(value, pointers) &&
         (value.state == VALUE_POINTERS ||
          (pointer_object(value.low) - 1 < MOST_OBJECTS && offsets_of(*pointers).low >= -FARTHEST &&
           offsets_of(*pointers).low < FARTHEST));
}

static bool looks_like_float(Value value, unsigned bits) {
  if (!value_is_exact(value) || value.state)
    return !(value.state & VALUE_UNKNOWN);
  int64_t top = bits < 32 ? 0 : bits_signed(value.low, bits) >> (bits - 4);
  return top != 0 && top != -1;
}

Value value_join(Value a, Value b, unsigned bits, bool are_floats) {
  if (value_same(a, b))
    return a;
  uint8_t states = a.state | b.state;
  Pointers p, q;
  if (bits == 64 && !are_floats && looks_like_pointer(a, &p) && looks_like_pointer(b, &q) &&
      p.first >> POINTER_OFFSET_BITS == q.first >> POINTER_OFFSET_BITS) {
    uint64_t apart = p.first > q.first ? p.first - q.first : q.first - p.first;
    return pointers_value(p.first, hull(offsets_of(p), offsets_of(q)),
                          size_common_divisor(size_common_divisor(p.stride, q.stride), apart));
  }
  if (bits >= 16 && !(states & VALUE_UNKNOWN) &&
      (are_floats || looks_like_float(a, bits) || looks_like_float(b, bits)))
    return float_hull(scalar_with_bits(bits, true, false), a, b);
  if (!has_ends(a) || !has_ends(b))
    return (Value){0, 0, VALUE_UNKNOWN | (states & VALUE_UNINITIALISED)};
  Interval views[2], other;
  for (size_t is_signed = 0; is_signed < 2; is_signed++) {
    interval_of(a, bits, is_signed, &views[is_signed]);
    interval_of(b, bits, is_signed, &other);
    views[is_signed] = hull(views[is_signed], other);
  }
  return interval_value(views[views[1].high - views[1].low < views[0].high - views[0].low], bits);
}

Value value_widen(Value earlier, Value later, unsigned bits) {
  Value both = value_join(earlier, later, bits, false);
  Pointers pointers;
  if (value_same(both, earlier))
    return earlier;
  if (both.state == VALUE_POINTERS && pointers_of(both, &pointers))
    return pointers_add(both, value_unknown(), 64, (int64_t)pointers.stride);
  if (both.state != VALUE_INTERVAL)
    return (Value){0, 0, VALUE_UNKNOWN | (both.state & VALUE_UNINITIALISED)};
  Interval before, after, all = every_number(bits, true);
  interval_of(earlier, bits, true, &before);
  interval_of(both, bits, true, &after);
  if (after.low == before.low && after.high == before.high)
    return value_unknown();
  return interval_value((Interval){after.low < before.low ? all.low : after.low,
                                   after.high > before.high ? all.high : after.high},
                        bits);
}
