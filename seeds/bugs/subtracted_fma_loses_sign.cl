/*!
[config]
name: subtracted_fma_loses_sign

[test]
name: subtracted_fma_loses_sign
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[1] 0x80000000
arg_in: 1 buffer float[4] -0.0 0.0 -3.0 0.0
!*/

// fma(0, -3, 0) is +0, and -0 - +0 is -0.
kernel void k(global uint *out, global const float *in) {
  out[0] = as_uint(in[0] - fma(in[1], in[2], in[3]));
}
