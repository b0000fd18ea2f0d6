/*!
[config]
name: printed_double
require_device_extensions: cl_khr_fp64

[test]
name: printed_double
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
arg_in: 1 buffer double[1] 16777217
!*/

// "printf Format String": f converts a double. This one, 2^24 + 1, is no float.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(global int *out, global const double *in) {
  printf("%.1f\n", in[0]);
  out[0] = 1;
}
