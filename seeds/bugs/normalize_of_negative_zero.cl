/*!
[config]
name: normalize_of_negative_zero
require_device_extensions: cl_khr_fp64

[test]
name: normalize_of_negative_zero
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer double[1] -0.0
arg_out: 1 buffer double[1] -0.0
!*/

// "Additional Requirements Beyond C99 TC2": normalize(v) returns v if all of v is zero.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(global const double *in, global double *out) {
  out[0] = normalize(in[0]);
}
