/*!
[config]
name: saturated_half_nan
require_device_extensions: cl_khr_fp16

[test]
name: saturated_half_nan
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[1] 0
arg_in: 1 buffer float[1] nan
!*/

// "Out-of-Range Behavior and Saturated Conversions": NaN is converted to zero. That is required
// from OpenCL 3.1 on.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global uint *out, global const float *in) {
  out[0] = convert_uint2_sat((half2)((half)in[0])).y;
}
