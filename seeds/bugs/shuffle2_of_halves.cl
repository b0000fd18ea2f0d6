/*!
[config]
name: shuffle2_of_halves
require_device_extensions: cl_khr_fp16

[test]
name: shuffle2_of_halves
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer float2[1] 4 1
arg_in: 1 buffer float4[1] 1 2 3 4
arg_in: 2 buffer ushort2[1] 3 0
!*/

// With cl_khr_fp16, shuffle2 takes halves.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global float2 *out, global const float4 *in, global const ushort2 *mask) {
  half4 all = convert_half4(in[0]);
  out[0] = convert_float2(shuffle2(all.lo, all.hi, mask[0]));
}
