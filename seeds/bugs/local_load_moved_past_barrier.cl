/*!
[config]
name: local_load_moved_past_barrier

[test]
name: local_load_moved_past_barrier
kernel_name: k
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0
arg_out: 0 buffer int[4] 13 12 11 10
!*/

// The group reverses its numbers through local memory, and then uses that memory again, as the
// passes of a Fourier transform do. Each load is over before the second barrier, so none sees a -1.
kernel void k(global int *out) {
  local int exchange[4];
  uint me = get_local_id(0);
  exchange[me] = 10 + me;
  barrier(CLK_LOCAL_MEM_FENCE);
  int received = exchange[3 - me];
  barrier(CLK_LOCAL_MEM_FENCE);
  exchange[3 - me] = -1;
  out[me] = received;
}
