/*!
[config]
name: barrier_after_inner_loop

[test]
name: barrier_after_inner_loop
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[1] 1
arg_in: 1 uint 0
arg_in: 2 uint 0
!*/

// A uniform branch with a barrier follows an inner loop.
kernel void k(global uint *out, uint n, uint m) {
  uint acc = 1;
  out[0] = 1;
  while (n--) {
    for (uint i = (m & 3u) + 1u; i--;)
      acc ^= 1;
    if (acc)
      barrier(CLK_LOCAL_MEM_FENCE);
  }
}
