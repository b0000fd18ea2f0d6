/*!
[config]
name: length_of_two_halves
require_device_extensions: cl_khr_fp16

[test]
name: length_of_two_halves
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
arg_in: 1 buffer float[2] 3 4
!*/

// "Geometric Functions": with cl_khr_fp16, length takes halves.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global int *out, global const float *in) {
  out[0] = length(convert_half2(vload2(0, in))) > (half)4.5f;
}
