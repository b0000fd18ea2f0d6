/*!
[config]
name: saturated_nan_to_int

[test]
name: saturated_nan_to_int
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 0
arg_in: 1 buffer float[1] nan
!*/

// "Out-of-Range Behavior and Saturated Conversions": NaN is converted to zero. That is required from
// OpenCL 3.1 on. Earlier versions say "should", so on their devices it is only recommended.
kernel void k(global int *out, global const float *in) {
  out[0] = convert_int_sat(in[0]);
}
