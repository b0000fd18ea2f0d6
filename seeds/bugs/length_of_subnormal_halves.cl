/*!
[config]
name: length_of_subnormal_halves
require_device_extensions: cl_khr_fp16

[test]
name: length_of_subnormal_halves
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 0
arg_in: 1 buffer float[4] 0x1p-24 0x1p-24 0.125 0x1p-24
!*/

// "Geometric Functions": length is the root of a sum of squares, here about 0.125, whether or not
// subnormal halves are flushed to zero. distance fails alike.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global int *out, global const float4 *in) {
  out[0] = length(convert_half4(in[0])) > (half)1.0f;
}
