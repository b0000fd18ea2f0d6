/*!
[config]
name: fma_of_floats

[test]
name: fma_of_floats
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer float[1] 10
arg_in: 1 buffer float[3] 2 3 4
!*/

// "Math Functions": every device has fma.
kernel void k(global float *out, global const float *in) {
  out[0] = fma(in[0], in[1], in[2]);
}
