/*!
[config]
name: store_missed_by_chosen_pointer

[test]
name: store_missed_by_chosen_pointer
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[1] 1
!*/

// The pointer is that of `chosen`, so the second read through it sees the store to `chosen`.
kernel void k(global uint *out) {
  int never = 0;
  uint chosen = 0, other[4];
  uint *p = never ? &other[0] : &chosen;
  chosen = *p <= 3;
  out[0] = *p;
}
