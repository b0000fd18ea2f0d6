/*!
[config]
name: table_guards_barrier

[test]
name: table_guards_barrier
kernel_name: k
dimensions: 1
global_size: 9 0 0
local_size: 9 0 0
arg_out: 0 buffer uint[9] repeat 1
arg_in: 1 uint 0
!*/

// 0 >= table[0] is false for all nine work-items, so none enters the loop.
constant uint table[6] = {1u, 3u, 5u, 3u, 3u, 7u};
kernel void k(global uint *out, uint n) {
  if (n >= table[n])
    for (uint left = 0; 1; left = 1)
      barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = 1;
}
