/*!
[config]
name: return_between_barriers

[test]
name: return_between_barriers
kernel_name: k
dimensions: 1
global_size: 14 0 0
local_size: 7 0 0
arg_out: 0 buffer uint[14] 1 1 1 1 1 1 1 9 9 9 9 9 9 9
arg_in: 0 buffer uint[14] repeat 9
!*/

// All of the first group returns between the barriers, and none of the second.
kernel void k(global uint *out) {
  int i = (get_global_id(1) - get_global_offset(1)) * get_global_size(0) + get_global_id(0) -
          get_global_offset(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  if ((get_group_id(0) & 1) != 1) {
    out[i] = 1;
    return;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}
