/*!
[config]
name: 1

[test]
name: 1
kernel_name: spin
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[1] 0
arg_in: 1 uint 70000
!*/

kernel void spin(global uint *out, uint trips) {
  uint state = 1;
  for (uint i = 0; i < trips; i++)
    state = state * 3u + i;
  out[0] = state;
}
