/*!
[config]
name: branch_in_case_beside_barrier

[test]
name: branch_in_case_beside_barrier
kernel_name: k
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer ulong[2] 0 0
!*/

// The whole group takes one case, and here that is none.
kernel void k(global ulong *out) {
  if (get_local_size(1)) {
    uint x = get_group_id(0);
    switch (get_local_size(0)) {
    case 0:
      if (get_group_id(0) >= 2) x *= 9; else x ^= 4;
      break;
    case 6: barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = x;
  }
}
