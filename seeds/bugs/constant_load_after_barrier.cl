/*!
[config]
name: constant_load_after_barrier

[test]
name: constant_load_after_barrier
kernel_name: k
dimensions: 1
global_size: 24 0 0
local_size: 24 0 0
arg_out: 0 buffer int[24] 5 5 5 5 5 5 5 5 6 6 6 6 6 6 6 6 5 5 5 5 5 5 5 5
arg_in: 1 uint 1
arg_in: 2 buffer int[9] 5 0 0 0 0 0 0 0 6
!*/

// All work-items reach the barrier, and each reads element 0 or 8 of nine.
kernel void k(global int *out, uint go, constant int *table) {
  if (go) {
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_local_id(0)] = table[get_global_id(0) & 8];
  }
}
