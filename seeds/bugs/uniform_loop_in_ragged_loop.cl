/*!
[config]
name: uniform_loop_in_ragged_loop

[test]
name: uniform_loop_in_ragged_loop
kernel_name: k
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer uint[2] 25 625
!*/

// The first work-item makes one outer trip, and the second two. Each of those has one inner trip.
kernel void k(global uint *out) {
  int gid = get_global_id(0);
  uint power = 1, i = 0;
  do
    for (int j = 0; j < 1 + get_group_id(0); j++)
      power *= 25u;
  while (++i < (gid & 3) + 1);
  out[gid] = power;
}
