/*!
[config]
name: local_id_through_two_calls

[test]
# route: spirv
name: local_id_through_two_calls
kernel_name: k
dimensions: 1
global_size: 16 0 0
local_size: 16 0 0
arg_out: 0 buffer uint[16] 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16
!*/

// Each work-item has its own copy of a parameter, also across a barrier. This fails only as SPIR-V.
uint wait_and_add(uint x) {
  barrier(CLK_GLOBAL_MEM_FENCE);
  return x + 1;
}
uint pass_on(uint x) { return wait_and_add(x); }
kernel void k(global uint *out) {
  uint own[] = {get_local_id(0)};
  out[get_global_id(0)] = pass_on(own[0]);
}
