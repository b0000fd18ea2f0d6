/*!
[config]
name: long_lane_spread_over_shorts

[test]
# route: spirv,optimised
name: long_lane_spread_over_shorts
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer short8[1] repeat 1
arg_in: 1 buffer long8[1] 3 0 0 0 0 0 0 0
!*/

// "Implicit Conversions": a scalar is converted to the element type, and widened to a vector. This
// fails only as SPIR-V.
kernel void k(global short8 *out, global long8 *in) {
  int id = get_global_id(0);
  out[id] = in[id].s0 & 1;
}
