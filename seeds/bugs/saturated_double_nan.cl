/*!
[config]
name: saturated_double_nan
require_device_extensions: cl_khr_fp64

[test]
name: saturated_double_nan
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[1] 0
arg_in: 1 buffer double[1] nan
!*/

// "Out-of-Range Behavior and Saturated Conversions": NaN is converted to zero. That is required from
// OpenCL 3.1 on. Earlier versions say "should", so on their devices it is only recommended.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(global uint *out, global const double *in) {
  out[0] = convert_uint_sat(in[0]);
}
