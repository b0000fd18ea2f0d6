/*!
[config]
name: mad_sat_across_work_items

[test]
name: mad_sat_across_work_items
kernel_name: k
dimensions: 1
global_size: 16 0 0
local_size: 16 0 0
arg_out: 0 buffer uint[16] repeat 4294967295
arg_in: 1 buffer uint[16] repeat 4294967168
arg_in: 2 buffer uint[16] repeat 1024
!*/

// The sum is beyond UINT_MAX, so it saturates.
kernel void k(global uint *out, global const uint *a, global const uint *c) {
  size_t i = get_global_id(0);
  out[i] = mad_sat(a[i], 1u, c[i]);
}
