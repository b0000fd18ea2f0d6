/*!
[config]
name: text_before_printed_vector

[test]
name: text_before_printed_vector
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
arg_in: 1 buffer int2[1] 3 4
!*/

// "printf Format String": characters that are no part of a conversion are copied unchanged. So the
// text is "at 3,4".
kernel void k(global int *out, global const int2 *in) {
  printf("at %v2hld\n", in[0]);
  out[0] = 1;
}
