/*!
[config]
name: padded_part_of_string

[test]
name: padded_part_of_string
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
!*/

// "printf Format String": the precision takes two characters of the string, and the width pads them
// to five. So the text is "[   ab]".
kernel void k(global int *out) {
  printf("[%5.2s]\n", "abc");
  out[0] = 1;
}
