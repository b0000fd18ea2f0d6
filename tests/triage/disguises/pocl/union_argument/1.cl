/*!
[config]
name: 1

[test]
name: 1
kernel_name: toggle
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0
arg_in: 0 buffer uint[2] repeat 0
arg_in: 1 uint 0
!*/

typedef union {
  uint whole;
  uchar bytes[4];
} Both;

kernel void toggle(global uint *out, Both both) {
  both.whole ^= 6u;
  out[get_global_id(0)] = both.bytes[get_group_id(0)];
}
