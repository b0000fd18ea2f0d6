/*!
[config]
name: load_repeated_after_barrier
build_options: -cl-std=CL3.0

[test]
name: load_repeated_after_barrier
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[1] 0
arg_in: 1 buffer uint[1] 7
!*/

// The one work-item reaches the barrier, and loads only the first element.
uint wait(uint unused) {
  switch (1) {
  case 1: barrier(CLK_LOCAL_MEM_FENCE);
  }
  return 0;
}
static uint load_twice(uint unused, global uint *in) {
  int i = 0;
  uint zero = wait(-in[i] >> 8);
  return 1 * in[i];
}
kernel void k(global uint *out, global uint *in) {
  load_twice(0, in);
  out[0] = 0;
}
