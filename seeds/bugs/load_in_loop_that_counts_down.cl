/*!
[config]
name: load_in_loop_that_counts_down

[test]
name: load_in_loop_that_counts_down
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[1] 7
arg_in: 1 buffer uint[1] 7
arg_in: 2 uint 1
!*/

// The loop's body runs once, with i = 0. The counter then wraps, but nothing is loaded with it.
kernel void k(global uint *out, global const uint *in, uint count) {
  uint sum = 0;
  for (uint i = count; i-- > 0;) sum += in[i];
  out[0] = sum;
}
