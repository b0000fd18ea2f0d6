/*!
[config]
name: clang's own built-ins

[test]
name: counting and moving bits
kernel_name: bits
arg_out: 0 buffer uint[9] 7 4 39 3 0x30000001 0x0c000080 0x00003001 0x03000010 1
arg_in: 1 uint 0x01000030
# caveats: clang-maths

[test]
name: there is no count of the zeros of zero
kernel_name: zeros
arg_out: 0 buffer uint[2] 0 0
arg_in: 1 uint 0
# known: 0 unknown
# caveats: clang-maths

[test]
name: minima, maxima and magnitudes
kernel_name: extremes
arg_out: 0 buffer int[5] -3 2 2 -3 3
arg_in: 1 int -3
# caveats: clang-maths

[test]
name: an assumption that holds
kernel_name: assumes
global_size: 2
local_size: 2
arg_out: 0 buffer int[2] 1 2
arg_in: 1 int 2

[test]
name: and one that fails for one work-item
kernel_name: assumes
global_size: 2
local_size: 2
arg_in: 0 buffer int[2] repeat 0
arg_in: 1 int 1
# fault: unreachable code reached
# at: __builtin_assume
# message: work-item (1, 0, 0)

[test]
name: an assumption of alignment is not passed over
kernel_name: aligned
arg_in: 0 buffer int[2] repeat 0
# fault: misaligned access

[test]
name: unreachable code
kernel_name: never
arg_in: 0 buffer int[1] 1
# fault: unreachable code reached

[test]
name: memcpy may not overlap
kernel_name: copies
arg_in: 0 buffer int[4] 1 2 3 4
arg_in: 1 int 1
# fault: restrict violation

[test]
name: as memmove may
kernel_name: copies
arg_in: 0 buffer int[4] 1 2 3 4
arg_out: 0 buffer int[4] 1 1 2 2
arg_in: 1 int 2
!*/

kernel void bits(global uint *out, uint x) {
  out[0] = __builtin_clz(x);
  out[1] = __builtin_ctz(x);
  out[2] = __builtin_clzl(x);
  out[3] = __builtin_popcount(x);
  out[4] = __builtin_bswap32(x);
  out[5] = __builtin_bitreverse32(x);
  out[6] = __builtin_rotateleft32(x, 40);
  out[7] = __builtin_rotateright32(x, 0) ^ 0x02000020;
  out[8] = __builtin_expect(__builtin_rotateright32(x, 4) == 0x00100003, 0);
}

kernel void zeros(global uint *out, uint x) {
  out[0] = __builtin_clz(x);
  out[1] = __builtin_ctz(x);
}

kernel void extremes(global int *out, int x) {
  out[0] = __builtin_elementwise_min(x, 2);
  out[1] = __builtin_elementwise_max(x, 2);
  out[2] = __builtin_elementwise_min((uint)x, 2u);
  out[3] = __builtin_elementwise_max((uint)x, 2u);
  out[4] = __builtin_elementwise_abs(x);
}

kernel void assumes(global int *out, int n) {
  int id = get_global_id(0);
  __builtin_assume(id < n);
  out[id] = id + 1;
}

typedef global int *Aligned __attribute__((align_value(8)));

kernel void aligned(global int *out) {
  Aligned second = out + 1;
  *out = *second;
}

kernel void never(global int *out) {
  if (*out)
    __builtin_unreachable();
}

kernel void copies(global int *out, int distance) {
  __builtin_memcpy(out + distance, out, 8);
  __builtin_memmove(out + 1, out, 8);
}
