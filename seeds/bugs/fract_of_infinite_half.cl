/*!
[config]
name: fract_of_infinite_half
require_device_extensions: cl_khr_fp16

[test]
name: fract_of_infinite_half
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer float[1] -0.0
arg_in: 1 buffer float[1] -inf
!*/

// "Additional Requirements Beyond C99 TC2": fract(-infinity, iptr) returns -0.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global float *out, global const float *in) {
  half16 whole;
  out[0] = fract((half16)((half)in[0]), &whole).s4;
}
