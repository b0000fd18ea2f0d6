/*!
[config]
name: fdim_of_zeros

[test]
name: fdim_of_zeros
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer float2[1] 0 0
arg_in: 1 buffer float2[2] -0.0 -0.0 0 0
!*/

// "Math Functions": fdim is +0 if x is less than or equal to y.
kernel void k(global float2 *out, global const float2 *in) {
  out[0] = fdim(in[0], in[1]);
}
