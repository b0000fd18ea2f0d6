/*!
[config]
name: rsqrt_of_halves
require_device_extensions: cl_khr_fp16

[test]
name: rsqrt_of_halves
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
arg_in: 1 buffer float[1] 1172
!*/

// "Relative Error as ULPs": rsqrt of a half is within 1 ULP. The exact result is 0x1.de95p-6, so it
// may not be 0x1.de4p-6.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global int *out, global const float *in) {
  out[0] = rsqrt((half8)((half)in[0])).s5 > (half)0x1.de4p-6f;
}
