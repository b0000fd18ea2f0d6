/*!
[config]
name: folded_isless_of_3_vector

[test]
name: folded_isless_of_3_vector
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[1] 27
arg_in: 1 buffer uint3[1] 0 0 0
!*/

// The last component is 1 < 1, which is false, so the result is 27 + 0.
uint3 combine(uint3 x) {
  int zero = 0;
  uint3 acc = (uint3)(convert_uint_sat(zero)) % 27u;
  acc = acc * 31u + x;
  return acc;
}
kernel void k(global uint *out, global uint3 *in) {
  int gid = get_global_id(0);
  int one = 1;
  uint acc = 1;
  long wide_one = 1;
  uint zero = 0;
  uint3 less = combine(convert_uint3(isless(
      (float3)(convert_float_rte(zero % 1021u), (float)(in[gid].z & 1023u),
               convert_float_rtp(one % 1015)),
      (float3)(convert_float_rtp(wide_one % 1016L)))));
  out[0] = acc * 27u + less.z;
}
