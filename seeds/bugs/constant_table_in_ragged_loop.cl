/*!
[config]
name: constant_table_in_ragged_loop

[test]
name: constant_table_in_ragged_loop
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 93
!*/

// The loop runs once, and reads table[1].
constant int table[9] = {0, 93, 0x8000, 7, 95, 7, 1, 4, 0};
kernel void k(global int *out) {
  int value;
  uint i = 1;
  do
    value = table[i];
  while (++i < (get_global_id(0) & 7));
  out[0] = value;
}
