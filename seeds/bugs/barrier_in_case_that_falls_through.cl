/*!
[config]
name: barrier_in_case_that_falls_through

[test]
name: barrier_in_case_that_falls_through
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[1] 1
!*/

// The whole group takes one case, and here that is none.
kernel void k(global uint *out) {
  uint x = get_local_size(0);
  switch (x) {
  case 0:
    x = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
  case 2: x -= 1;
  case 3: x += get_local_id(0);
  }
  out[0] = x;
}
