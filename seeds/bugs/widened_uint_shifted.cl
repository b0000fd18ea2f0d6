/*!
[config]
name: widened_uint_shifted

[test]
name: widened_uint_shifted
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer long4[1] 0 0 0 36028797018963968
arg_in: 1 buffer uint4[1] 0 0 0 2147483648
!*/

// "Explicit Conversions": a uint keeps its value as a long.
kernel void k(global long4 *out, global const uint4 *in) {
  out[0] = convert_long4(in[0]) << 24;
}
