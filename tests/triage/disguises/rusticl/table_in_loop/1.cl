/*!
[config]
name: 1

[test]
name: 1
kernel_name: look_up
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer int[1] 0
!*/

constant int table[9] = {0, 93, 0x8000, 7, 95, 7, 1, 4, 0};

kernel void look_up(global int *out) {
  int value;
  uint i = 1;
  do
    value = table[i];
  while (++i < (get_global_id(0) & 7));
  out[0] = value;
}
