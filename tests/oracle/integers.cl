/*!
[config]
name: integer rules

[test]
name: signed sums may not overflow
kernel_name: add
global_size: 2
local_size: 2
arg_in: 0 buffer int[4] repeat 0
arg_in: 1 int 2147483647
# fault: signed overflow
# message: 2147483647 + 1

[test]
name: a product may be the least int
kernel_name: multiply
arg_out: 0 buffer int[1] -2147483648
arg_in: 1 int -65536

[test]
name: but not its negation
kernel_name: multiply
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 int 65536
# fault: signed overflow

[test]
name: shorts multiply as ints
kernel_name: promoted
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 ushort 65535
# fault: signed overflow

[test]
name: overflow that clang folds
kernel_name: folded
arg_in: 0 buffer int[1] repeat 0
# fault: signed overflow
# at: INT_MAX + 1

[test]
name: unsequenced changes
kernel_name: unsequenced
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 int 1
# fault: unsequenced modification

[test]
name: signed vectors wrap, with a caveat
kernel_name: vector
arg_out: 0 buffer int[1] -2147483648
arg_in: 1 int 2147483647
# caveats: vector-overflow

[test]
name: division by zero leaves the rest known
kernel_name: divide
global_size: 3
local_size: 3
arg_out: 0 buffer int[3] 0 6 3
# known: 0 unknown exact exact
# caveats: division

[test]
name: so does the least int by -1
kernel_name: least
arg_out: 0 buffer int[1] 0
arg_in: 1 int -1
# known: 0 unknown
# caveats: division

[test]
name: a branch on it goes both ways
kernel_name: branch
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 int 0
# known: 0 unknown
# caveats: division

[test]
name: as an index it may be anything
kernel_name: address
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 int 0
# fault: out-of-bounds access
# message: if the result of the division

[test]
name: shift counts wrap
kernel_name: shifts
arg_out: 0 buffer int[3] 2 -2 256
arg_in: 1 int 33

[test]
name: conversions out of range are unknown without _sat
kernel_name: convert
arg_out: 0 buffer int[2] 0 2147483647
arg_in: 1 float 3e9
# known: 0 unknown exact

[test]
name: built-ins are unknown outside their domain
kernel_name: domains
arg_out: 0 buffer int[4] 0 0 -16777216 5
arg_in: 1 int 8388608
# known: 0 unknown unknown exact exact

[test]
name: addresses are unknown, their distance is not
kernel_name: addresses
arg_out: 0 buffer ulong[3] 0 16 0
# known: 0 unknown exact exact

[test]
name: as_ keeps the order of bytes
# caveats: reshaped-bits
kernel_name: reinterpret
arg_out: 0 buffer uint[2] 67305985 1027
!*/

kernel void add(global int *out, int n) { out[get_global_id(0)] = n + (int)get_global_id(0); }

kernel void multiply(global int *out, int n) { *out = n * 32768; }

kernel void promoted(global int *out, ushort n) { *out = n * n; }

kernel void folded(global int *out) { *out = INT_MAX + 1; }

kernel void unsequenced(global int *out, int n) { *out = n++ + n++; }

kernel void vector(global int *out, int n) { *out = ((int2)n + 1).y; }

kernel void divide(global int *out) { out[get_global_id(0)] = 6 / (int)get_global_id(0); }

kernel void least(global int *out, int n) { *out = INT_MIN % n; }

kernel void branch(global int *out, int n) {
  if (1 / n)
    *out = 1;
}

kernel void address(global int *out, int n) { out[1 / n] = 1; }

kernel void shifts(global int *out, int n) {
  out[0] = 1 << n, out[1] = -4 >> n, out[2] = (uchar)128 << n;
}

kernel void convert(global int *out, float x) { out[0] = x, out[1] = convert_int_sat(x); }

kernel void domains(global int *out, int n) {
  out[0] = mul24(n, 2), out[1] = clamp(1, n, 0), out[2] = mul24(-n, 2), out[3] = clamp(5, 0, n);
}

kernel void addresses(global ulong *out) {
  out[0] = (ulong)out, out[1] = (ulong)(out + 2) - (ulong)out;
  *(global ulong *)((ulong)out + 16) = (ulong)out & 7;
}

kernel void reinterpret(global uint *out) {
  uchar4 bytes = (uchar4)(1, 2, 3, 4);
  out[0] = as_uint(bytes), out[1] = as_ushort2(out[0]).y;
}
