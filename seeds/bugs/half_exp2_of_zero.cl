/*!
[config]
name: half_exp2_of_zero

[test]
name: half_exp2_of_zero
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer float[1] 1
arg_in: 1 buffer float[1] 0
!*/

// "Edge Case Behavior": the half_ functions must meet the same requirements of C99's F.9 as the
// plain ones, and there exp2 of a zero is exactly 1.
kernel void k(global float *out, global const float *in) {
  out[0] = half_exp2(in[0]);
}
