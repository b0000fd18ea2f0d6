/*!
[config]
name: unreached_barrier_in_loop

[test]
name: unreached_barrier_in_loop
kernel_name: k
dimensions: 1
global_size: 9 0 0
local_size: 9 0 0
arg_out: 0 buffer int[9] repeat 5
arg_in: 1 buffer int[9] 1 -4 -4 1 -4 1 -4 -4 -1
!*/

// No work-item reaches the barrier, so all nine store.
kernel void k(global int *out, global const int *in) {
  size_t id = get_global_id(0);
  int limit = in[id] >> 20;
  uint i = 4;
  while (i-- > 0)
    if (in[id] < limit)
      if (get_work_dim() > 3) barrier(CLK_LOCAL_MEM_FENCE);
  out[id] = 5;
}
